//! The linear relaxation of a whole problem, solved until its bound can rise no more.
//!
//! The gradient method circles around the optimum. So it restarts from its average, after ever longer runs, and then
//! balances its two step sizes by how far each side has moved (Applegate and others' PDLP).

use super::gradient::{BALANCE, Gradient};
use super::lagrange::Lagrange;
use crate::problem::index::Index;
use crate::proof::{Id, Justification, Log, Obligation, Unproved};
use crate::search::journal::Event;
use crate::search::with_cliques;
use crate::search::writer::Writer;
use crate::simplex::Multiplier;
use crate::subsolver::{Instance, Portfolio, Started, Subsolver, Turn};
use crate::task::{Halt, Task};
use crate::tree::state::State;

const SHORTEST_RUN: u64 = 64;
/// A run takes this share of the steps before it.
const RUN_SHARE: u64 = 5;
/// A point is taken for feasible if what the rows lack is worth no more than this share of the objective.
const TOLERANCE: f64 = 1e-6;

struct RootBound<'a> {
    index: &'a Index<'a>,
    run: Run,
    bound: i64,
    merges_cliques: bool,
}

/// A sum of the rows with these multipliers bounds the cost.
struct ByMultipliers {
    multipliers: Vec<Multiplier>,
    merges_cliques: bool,
}

impl Justification for ByMultipliers {
    fn derive(&self, log: &mut Log<'_>, obligation: Obligation<'_>) -> Result<Id, Unproved> {
        with_cliques(log, obligation, self.merges_cliques, |log, obligation, index| {
            let (mut writer, state) =
                (Writer::new(log, obligation, index), &mut State::new(index, false));
            state.journal.0 = Some(Vec::new());
            Lagrange::new(index).tighten(state, &self.multipliers, obligation.bound);
            state.journal.note(|| Event::Refuted);
            writer.write(log, state.journal.0.take().unwrap_or_default());
            log.stats.add("root relaxations", 1);
            Ok(writer.finish(log))
        })
    }
}

struct Run {
    gradient: Gradient,
    point: Vec<f32>,
    balance: f32,
    /// For the point and for the multipliers: where the run began, and their sums since.
    origins: [Vec<f32>; 2],
    sums: [Vec<f64>; 2],
    steps: u64,
    earlier_steps: u64,
}

pub(crate) fn start<'a>(instance: &'a Instance, task: &mut Task<'_>, _: Portfolio) -> Started<'a> {
    let index = instance.search_index(task.request)?;
    let (run, merges_cliques) = (Run::new(index), instance.settings.cliques);
    Ok(Some(Box::new(RootBound { index, run, bound: 0, merges_cliques })))
}

impl Subsolver for RootBound<'_> {
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
        let (Self { index, run, bound, merges_cliques }, mut turn) = (self, Turn::default());
        while !turn.is_done && turn.work < work && !task.is_settled() {
            task.check_time()?;
            turn.work += run.step();
            if run.steps >= SHORTEST_RUN.max(run.earlier_steps / RUN_SHARE) {
                turn.work += 20 * index.size();
                let (multipliers, state) = (run.restart(index), &mut State::new(index, false));
                let reached =
                    Lagrange::new(index).tighten(state, &multipliers, index.problem.ceiling());
                task.raise(reached, ByMultipliers { multipliers, merges_cliques: *merges_cliques });
                *bound = reached.min(task.cutoff()).max(*bound);
                turn.is_done = run.is_below(index, task.known().bound);
            }
        }
        Ok(Turn { bound: Some(*bound).filter(|&bound| bound > 0), ..turn })
    }
}

impl Run {
    fn new(index: &Index<'_>) -> Self {
        let lens = [index.problem.num_vars(), index.problem.num_constraints()];
        let (mut gradient, point) = (Gradient::new(index), vec![0.0; lens[0]]);
        gradient.start(&State::new(index, false), &point, BALANCE);
        let (origins, sums) = (lens.map(|len| vec![0.0; len]), lens.map(|len| vec![0.0; len]));
        Self { gradient, point, balance: BALANCE, origins, sums, steps: 0, earlier_steps: 0 }
    }

    fn step(&mut self) -> u64 {
        self.gradient.step(&mut self.point);
        for (sums, values) in self.sums.iter_mut().zip([&self.point, &self.gradient.multipliers]) {
            sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum += f64::from(value));
        }
        self.steps += 1;
        self.gradient.step_work()
    }

    /// Moves to the run's average, and returns its multipliers.
    fn restart(&mut self, index: &Index<'_>) -> Vec<Multiplier> {
        let steps = std::mem::take(&mut self.steps);
        self.earlier_steps += steps;
        for (sums, values) in
            self.sums.iter_mut().zip([&mut self.point, &mut self.gradient.multipliers])
        {
            values
                .iter_mut()
                .zip(sums)
                .for_each(|(value, sum)| *value = (std::mem::take(sum) / steps as f64) as f32);
        }
        let (ends, origins) = ([&self.point, &self.gradient.multipliers], &self.origins);
        let moved = |side: usize| move |at: usize| ends[side][at] - origins[side][at];
        let [by_point, by_multipliers] = self.gradient.lengths(moved(0), moved(1));
        if by_point > 0.0 && by_multipliers > 0.0 {
            self.balance *= (by_multipliers / by_point).sqrt().clamp(0.25, 4.0);
            self.balance = self.balance.clamp(1e-6, 1e4);
        }
        self.origins = ends.map(Vec::clone);
        self.gradient.start(&State::new(index, false), &self.point, self.balance);
        (0..).zip(self.gradient.multipliers.iter().map(|&it| it.into())).collect()
    }

    /// Whether the point shows, as far as floating point can, that the relaxation's optimum is at most `bound`.
    fn is_below(&self, index: &Index<'_>, bound: i64) -> bool {
        let value = |var: usize| f64::from(self.point[var]);
        let cost: f64 = index
            .problem
            .costs
            .iter()
            .enumerate()
            .map(|(var, &cost)| cost as f64 * value(var))
            .sum();
        let lacking = index.problem.constraints().enumerate().map(|(id, row)| {
            let held = row.terms().map(|(lit, weight)| {
                weight as f64
                    * if lit.is_positive() { value(lit.var()) } else { 1.0 - value(lit.var()) }
            });
            let share =
                (row.degree as f64 - held.sum::<f64>()).max(0.0) / index.heaviest[id] as f64;
            share * (1.0 + f64::from(self.gradient.multipliers[id])) * index.dearest as f64
        });
        (cost + lacking.sum::<f64>()) * (1.0 - TOLERANCE) <= bound as f64
    }
}

#[cfg(test)]
mod tests {
    use gridproof_conformance::programs::with_costs;
    use gridproof_program::{Relation, Var};

    use super::*;
    use crate::certify::tests::is_accepted;
    use crate::tests::support::{only, run_row, with_task};

    /// Half of each row of a triangle gives a bound of 1.5.
    #[test]
    fn a_bound_beyond_the_multipliers_is_refused() {
        if !gridproof_conformance::veripb::is_installed() {
            return;
        }
        let mut program = with_costs([1; 3]);
        for pair in [[0, 1], [1, 2], [0, 2]] {
            program.add_unit_row(&pair.map(Var::new), Relation::AtLeast, 1);
        }
        let why = ByMultipliers {
            multipliers: vec![(0, 0.5), (1, 0.5), (2, 0.5)],
            merges_cliques: false,
        };
        let verdict = |bound| {
            is_accepted(&program, bound, |log, obligation| why.derive(log, obligation).ok())
        };
        assert_eq!([2, 3].map(verdict), [Some(true), Some(false)]);
    }

    /// On a ring where each row wants `need` of `len` neighbours, equal values are optimal, as equal multipliers show.
    #[test]
    fn it_reaches_the_relaxations_optimum_and_stops() {
        for (ring, len, need, cost) in [(101, 2, 1, 1), (200, 7, 3, 1), (64, 5, 2, 1000)] {
            // Each row may also be bought out, for more than its multiplier.
            let mut program = with_costs(
                (0..2 * ring)
                    .map(|var| if var < ring { cost } else { cost * (1 + var as i64 % 7) }),
            );
            for first in 0..ring {
                let mut vars: Vec<_> = (first..first + len)
                    .map(|var| Var::new(var % ring))
                    .chain([Var::new(ring + first)])
                    .collect();
                vars.sort();
                program.add_unit_row(&vars, Relation::AtLeast, need);
            }
            with_task(&program, |task| {
                let work = run_row("relaxation", only(&[]), task, u64::MAX);
                let optimum = cost * (ring as u64 * need as u64).div_ceil(len as u64) as i64;
                assert_eq!(task.known().bound, optimum);
                assert!(work < 10_000 * task.problem.size(), "{work}");
            });
        }
    }
}
