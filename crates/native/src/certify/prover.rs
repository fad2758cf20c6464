//! Chooses how to bound a program: reductions, independent parts, and a method for each part.

use std::time::{Duration, Instant};

use gridproof_program::{Limit, Program, Relation, Request, Stats};

use super::budget::{Priced, costs_of, find_price, is_global};
use super::frontier::Frontier;
use super::log::{Id, Log, cost_terms};
use super::multipliers::Multipliers;
use super::rows::{RowIds, Units};
use super::{Obligation, Techniques, Unproved, search};
use crate::parts::split;
use crate::problem::{Problem, Source, least_cost};
use crate::reduce::{Keep, Reason, Reduction, reduce};
use crate::thresholds::{
    FIRST_PRICING_TURN, LARGEST_DRAFT, LONGEST_CUTOFF_WITH_DOMINANCE, STATES_HEAD_START,
};

/// About what one state of the dynamic program adds to a proof.
const BYTES_PER_STATE: usize = 128;

/// Finds an optimal solution of a problem, or `None` if there is none.
type Solver<'a> = dyn Fn(&Problem, &Request<'_>) -> Result<Option<Vec<bool>>, Unproved> + 'a;

pub(super) struct Prover<'a, 'b> {
    pub log: &'a mut Log<'b>,
    pub ids: RowIds,
    pub request: &'a Request<'a>,
    pub solve: &'a Solver<'a>,
    pub techniques: Techniques,
    pub stats: &'a mut Stats,
}

impl Prover<'_, '_> {
    /// Derives that no solution costs less than `optimum`, or without one a contradiction.
    pub fn program(&mut self, program: &Program, optimum: Option<&[bool]>) -> Result<Id, Unproved> {
        let cutoffs: Vec<_> = program.cutoffs().map(|cutoff| cutoff.row).collect();
        let problem = Problem::from_rows(program, |row| !cutoffs.contains(&row));
        let is_paid = |values| cost_terms(&problem).any(|(lit, _)| lit.holds(values));
        if optimum.is_some_and(|optimum| !is_paid(optimum)) {
            return Ok(self.log.sum([]));
        }
        // The checker holds each dominance step against the whole of a cutoff.
        let cutoff_terms: usize = cutoffs.iter().map(|&row| program.row(row).vars().len()).sum();
        let keep = match cutoff_terms {
            ..=LONGEST_CUTOFF_WITH_DOMINANCE => Keep::AnOptimumProvably,
            _ => Keep::Everything,
        };
        let reduction = match self.techniques.reduce {
            true => reduce(&problem, keep, self.request),
            false => Reduction::none(&problem),
        };
        self.stats.add("fixed", reduction.steps.len() as u64);
        let units = Units::derive(self.log, &self.ids, program, &problem, &reduction)?;
        if reduction.conflict.is_some() {
            return optimum
                .map_or_else(|| Ok(self.log.clause([], &[])), |_| Err(Unproved::Refuted));
        }
        units.restate(self.log, &mut self.ids, program, &problem, &reduction)?;
        let parts = split(&problem, &reduction, true);
        let Some(optimum) = optimum else {
            let Some(cutoff) = program.cutoff() else { return self.refute_one(parts) };
            let paid = (0..problem.num_vars()).filter(|&var| reduction.values[var] == Some(true));
            let spare =
                cutoff.most - least_cost(program) - paid.map(|var| problem.costs[var]).sum::<i64>();
            let targets = self.targets_above(&parts, spare)?;
            let at_most = program.row(cutoff.row).relation() == Relation::AtMost;
            let mut multiples = units.costs(&problem, &reduction);
            multiples.push((self.ids.of(Source { row: cutoff.row, at_most }), 1));
            return self.add_up(parts, targets, multiples);
        };
        let targets = costs_of(&parts, &problem, &follow(&problem, &reduction, optimum));
        self.add_up(parts, targets, units.costs(&problem, &reduction))
    }

    /// For parts that cannot cost `most` or less together: what each must cost for that. The largest is not solved.
    fn targets_above(&self, parts: &[Problem], most: i64) -> Result<Vec<i64>, Unproved> {
        let (mut targets, mut needed) = (Vec::new(), most + 1);
        for (at, part) in parts.iter().enumerate() {
            let best = if needed > 0 && at + 1 < parts.len() {
                (self.solve)(part, self.request)?
            } else {
                None
            };
            let target = best.map_or(needed, |best| part.cost(&best).min(needed));
            targets.push(target);
            needed -= target;
        }
        if needed > 0 { Err(Unproved::Refuted) } else { Ok(targets) }
    }

    /// Derives a contradiction from the smallest part that has no solution.
    fn refute_one(&mut self, mut parts: Vec<Problem>) -> Result<Id, Unproved> {
        // Without costs, only a contradiction shows that the cost is at least 1.
        parts.iter_mut().for_each(|part| part.costs.fill(0));
        let (largest, others) = parts.split_last().ok_or(Unproved::Refuted)?;
        for part in others {
            if (self.solve)(part, self.request)?.is_none() {
                return self.part(part, 1);
            }
        }
        self.part(largest, 1)
    }

    /// Derives that each part costs at least its target, and adds all that to `multiples`.
    fn add_up(
        &mut self,
        parts: Vec<Problem>,
        targets: Vec<i64>,
        mut multiples: Vec<(Id, i128)>,
    ) -> Result<Id, Unproved> {
        for (mut part, target) in parts.into_iter().zip(targets).filter(|&(_, target)| target > 0) {
            // In the largest unit that the costs allow, rounding a bound up gains the most.
            let unit = part.costs.iter().fold(0, |unit, &cost| gcd(unit, cost)).max(1);
            part.costs.iter_mut().for_each(|cost| *cost /= unit);
            multiples.push((self.part(&part, (target + unit - 1) / unit)?, unit.into()));
        }
        Ok(self.log.sum(multiples))
    }

    /// Derives that a connected problem costs at least `target`. The methods take turns, with more
    /// effort each time, so that the proof is not much longer than the shortest of theirs.
    fn part(&mut self, problem: &Problem, target: i64) -> Result<Id, Unproved> {
        let started = Instant::now();
        let mut global = (0..problem.num_constraints())
            .filter(|&id| {
                is_global(problem, problem.constraint(id), self.techniques.shortest_global_row)
            })
            .max_by_key(|&id| problem.constraint(id).lits.len());
        let mut multipliers = None;
        let (mut frontier, mut is_too_wide) = (None, false);
        let mut effort = self.techniques.first_effort.saturating_mul(problem.num_terms() + 64);
        loop {
            let patience = FIRST_PRICING_TURN.max(2 * started.elapsed());
            if let Some(bound) = self.try_pricing(problem, &mut global, target, patience)? {
                return Ok(bound);
            }

            let obligation = Obligation { problem, ids: &self.ids, target, request: self.request };
            let multipliers = multipliers.get_or_insert_with(|| Multipliers::for_goal(&obligation));
            let is_last = is_too_wide && (global.is_none() || effort > LARGEST_DRAFT);
            if is_last || effort <= LARGEST_DRAFT && self.techniques.draft_searches {
                let allowed = (!is_last).then_some(effort);
                if let Some(bound) = search::derive(self.log, &obligation, multipliers, allowed)? {
                    self.stats.add("parts by search", 1);
                    return Ok(bound);
                }
            }

            effort = effort.saturating_mul(4);
            if frontier.is_none() && !is_too_wide {
                frontier = Frontier::new(&obligation, multipliers, self.techniques);
            }
            let most = (self.request.memory_limit / Frontier::PEAK_BYTES_PER_STATE).min(1 << 30);
            let states = (STATES_HEAD_START * (effort / BYTES_PER_STATE)).min(most);
            if let Some(frontier) = &mut frontier
                && frontier.explore(&obligation, states)?
            {
                self.stats.add("parts by dp", 1);
                self.stats.add("states", frontier.states() as u64);
                return frontier.derive(self.log, &obligation);
            }
            frontier = frontier.filter(|_| states < most);
            is_too_wide = frontier.is_none();
        }
    }

    /// Bounds a problem through a price on the constraint `global`, which it clears if no price will do.
    /// Without that constraint a problem can be far harder, so the search for a price has a time limit.
    fn try_pricing(
        &mut self,
        problem: &Problem,
        global: &mut Option<usize>,
        target: i64,
        patience: Duration,
    ) -> Result<Option<Id>, Unproved> {
        let Some(id) = *global else { return Ok(None) };
        let deadline = self.request.deadline.into_iter().chain([Instant::now() + patience]).min();
        let hurried = self.request.with_deadline(deadline);
        let found = find_price(problem, id, target, |priced| (self.solve)(priced, &hurried));
        let Ok(Some(Priced { parts, targets, price })) = found else {
            *global = global.filter(|_| matches!(found, Err(Unproved::Stopped(Limit::Time))));
            return Ok(None);
        };
        self.stats.add("priced rows", 1);
        let row = (self.ids.of(problem.constraint(id).source), price.into());
        match targets {
            Some(targets) => self.add_up(parts, targets, vec![row]).map(Some),
            None => {
                // The caller may add the bound to others, so it needs the terms of the cost.
                let contradiction = self.refute_one(parts)?;
                Ok(Some(self.log.implied(cost_terms(problem).collect(), target, contradiction)))
            }
        }
    }
}

fn gcd(one: i64, other: i64) -> i64 {
    if other == 0 { one } else { gcd(other, one % other) }
}

/// Turns an optimum of the program into one of the problem that agrees with the reduction.
fn follow(problem: &Problem, reduction: &Reduction, optimum: &[bool]) -> Vec<bool> {
    let mut values: Vec<bool> = problem.origins.iter().map(|lit| lit.holds(optimum)).collect();
    for (lit, reason) in &reduction.steps {
        if let Reason::Dominated(substitutes) = reason
            && !lit.holds(&values)
        {
            substitutes.iter().chain([lit]).for_each(|lit| values[lit.var()] = lit.is_positive());
        }
    }
    values
}
