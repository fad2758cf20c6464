//! Lets many conditions on almost the same count share one variable.
//!
//! In the clause "x, or at least k of S", the count may as well take in x. Where a line is counted from each of its cells,
//! without that cell, all those conditions thus become one. What a search learns of it then holds for the whole line.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::components::Components;
use crate::problem::{Constraint, Lit, Occurrences, Problem};
use crate::proof::{Unwritten, Why};
use crate::subsolver::{Instance, Portfolio, Restated, Restatement, Started};
use crate::task::Task;
use crate::thresholds::LONG_ROW;

/// A free literal that is true exactly where `least` of the `counted` are, and that one clause alone makes use of.
struct Condition {
    lit: Lit,
    counted: Vec<Lit>,
    least: i64,
    definition: [usize; 2],
    clause: usize,
}

pub(crate) struct SharedCounts {
    restated: Arc<Problem>,
    /// Their values there mean nothing here.
    replaced: Vec<Condition>,
}

/// The other literals of a constraint that `excuse` alone meets, if each of those counts once.
fn counted_unless(constraint: Constraint<'_>, excuse: Lit) -> Option<Vec<Lit>> {
    let fits = constraint
        .terms()
        .all(|(lit, weight)| weight == if lit == excuse { constraint.degree } else { 1 });
    (fits && constraint.degree > 1)
        .then(|| constraint.lits.iter().copied().filter(|&lit| lit != excuse).collect())
}

impl Condition {
    fn of(lit: Lit, problem: &Problem, occurrences: &Occurrences) -> Option<Self> {
        let (&[if_true], &[one, other]) = (occurrences.of(!lit), occurrences.of(lit)) else {
            return None;
        };
        let row = |id: u32| problem.constraint(id as usize);
        let (clause, if_false) = if row(one).is_clause() { (one, other) } else { (other, one) };
        let (counted, least) = (counted_unless(row(if_true), !lit)?, row(if_true).degree);
        let is_converse =
            counted_unless(row(if_false), lit)?.into_iter().eq(counted.iter().map(|&lit| !lit))
                && row(if_false).degree == counted.len() as i64 - least + 1;
        let is_used = row(clause).is_clause() && row(clause).lits.len() <= LONG_ROW;
        let definition = [if_true as usize, if_false as usize];
        (is_converse && is_used && problem.costs[lit.var()] == 0).then_some(Self {
            lit,
            counted,
            least,
            definition,
            clause: clause as usize,
        })
    }
}

impl SharedCounts {
    /// `None` unless some conditions can share.
    pub fn find(problem: &Problem) -> Option<Self> {
        if problem.has_graphs()
            || problem.constraints().all(|row| row.weights.iter().all(|&weight| weight == 1))
        {
            return None;
        }
        let (occurrences, mut is_condition) =
            (Occurrences::new(problem), vec![false; problem.num_vars()]);
        let lits = (0..2 * problem.num_vars() as u32).map(Lit::from_index);
        let mut conditions: Vec<_> = lits
            .map(|lit| Condition::of(lit, problem, &occurrences))
            .filter(Option::is_some)
            .collect();
        conditions.iter().flatten().for_each(|it| is_condition[it.lit.var()] = true);
        let mut sharers = BTreeMap::<(Vec<Lit>, i64), Vec<usize>>::new();
        for (at, it) in conditions.iter().flatten().enumerate() {
            let is_new = |other: &&Lit| {
                !is_condition[other.var()] && it.counted.iter().all(|lit| lit.var() != other.var())
            };
            for &other in problem.constraint(it.clause).lits.iter().filter(is_new) {
                let mut wider = [&it.counted[..], &[other]].concat();
                wider.sort_unstable();
                sharers.entry((wider, it.least)).or_default().push(at);
            }
        }
        // The first of those that share lends its variable.
        let (mut stand_ins, mut rows, mut replaced) = (BTreeMap::new(), Vec::new(), Vec::new());
        for ((counted, least), members) in
            sharers.into_iter().filter(|(_, members)| members.len() > 1)
        {
            let first = replaced.len();
            replaced.extend(members.into_iter().filter_map(|at| conditions[at].take()));
            let Some(shared) = replaced.get(first).map(|it: &Condition| it.lit) else { continue };
            stand_ins.extend(replaced[first..].iter().map(|it| (it.lit, shared)));
            let most_false = counted.len() as i64 - least;
            rows.push((
                counted.iter().map(|&lit| (!lit, 1)).chain([(shared, most_false + 1)]).collect(),
                most_false + 1,
            ));
            rows.push((
                counted.iter().map(|&lit| (lit, 1)).chain([(!shared, least)]).collect::<Vec<_>>(),
                least,
            ));
        }
        replaced.first()?;
        let mut is_kept = vec![true; problem.num_constraints()];
        replaced.iter().flat_map(|it| it.definition).for_each(|id| is_kept[id] = false);
        let kept =
            problem.constraints().zip(is_kept).filter(|&(_, is_kept)| is_kept).map(|(row, _)| {
                (
                    row.terms()
                        .map(|(lit, weight)| (*stand_ins.get(&lit).unwrap_or(&lit), weight))
                        .collect(),
                    row.degree,
                )
            });
        let mut restated = problem.without_constraints();
        for (source, (mut terms, degree)) in (0..).zip(kept.chain(rows)) {
            terms.sort_unstable();
            terms.dedup();
            restated.add(terms.into_iter(), degree, source);
        }
        Some(Self { restated: restated.into(), replaced })
    }
}

pub(crate) fn start<'a>(
    instance: &'a Instance,
    task: &mut Task<'_>,
    portfolio: Portfolio,
) -> Started<'a> {
    let Some(shared) = SharedCounts::find(&instance.problem) else { return Ok(None) };
    task.stats.add("shared conditions", shared.replaced.len() as u64);
    Ok(Some(Box::new(Restated::new(shared, |_| Box::new(Components::new(portfolio))))))
}

impl Restatement for SharedCounts {
    fn problem(&self) -> &Arc<Problem> {
        &self.restated
    }

    fn lift(&self, own: &[bool]) -> Vec<bool> {
        let mut values = own.to_vec();
        for Condition { lit, counted, least, .. } in &self.replaced {
            let count = counted.iter().filter(|lit| lit.holds(own)).count() as i64;
            values[lit.var()] = (count >= *least) == lit.is_positive();
        }
        values
    }

    fn lift_bound(&self, bound: i64, _: &Why) -> Option<(i64, Why)> {
        Some((bound, Unwritten.into()))
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use gridproof_conformance::programs::with_costs;
    use gridproof_conformance::{audit_solve, engine};
    use gridproof_program::Relation::{AtLeast, AtMost};
    use gridproof_program::{Request, Var};

    use crate::BUILTINS;

    const CELLS: usize = 12;

    /// Each cell is taken, or enough others on one of its lines are. No line is full.
    #[test]
    fn shared_conditions_keep_the_optimum_of_the_statement() {
        let mut shared = 0;
        for seed in 0..40 {
            let rng = &mut Rng::with_seed(seed);
            let lines: Vec<_> = (0..5)
                .map(|_| {
                    let mut line = rng.choose_multiple(0..CELLS, 5);
                    line.sort();
                    (line, rng.i64(2..=3))
                })
                .collect();
            let costs: Vec<_> = (0..CELLS).map(|_| rng.i64(1..=4)).collect();
            let mut program = with_costs(costs.iter().copied());
            for cell in 0..CELLS {
                let mut clause = vec![(Var::new(cell), 1)];
                for (line, least) in lines.iter().filter(|(line, _)| line.contains(&cell)) {
                    let (holds, others) =
                        (program.add_vars(1), line.iter().filter(|&&other| other != cell));
                    let with = |weight| {
                        Vec::from_iter(
                            others
                                .clone()
                                .map(|&other| (Var::new(other), 1))
                                .chain([(holds, weight)]),
                        )
                    };
                    program.add_row(&with(-least), AtLeast, 0);
                    program.add_row(&with(least - 5), AtMost, least - 1);
                    clause.push((holds, 1));
                }
                program.add_row(&clause, AtLeast, 1);
            }
            lines.iter().for_each(|(line, _)| {
                _ = program.add_unit_row(
                    &Vec::from_iter(line.iter().copied().map(Var::new)),
                    AtMost,
                    4,
                )
            });
            let taken = |set: usize, line: &[usize]| {
                line.iter().filter(|&cell| set >> cell & 1 == 1).count() as i64
            };
            let is_legal = |&set: &usize| {
                let is_met = |cell| {
                    set >> cell & 1 == 1
                        || lines
                            .iter()
                            .any(|(line, least)| line.contains(&cell) && taken(set, line) >= *least)
                };
                (0..CELLS).all(is_met) && lines.iter().all(|(line, _)| taken(set, line) < 5)
            };
            let cost =
                |set: usize| (0..CELLS).map(|cell| costs[cell] * (set >> cell & 1) as i64).sum();
            let (auto, request) = (engine(BUILTINS, "auto"), Request::default());
            audit_solve(
                auto.as_ref(),
                &program,
                (0..1 << CELLS).filter(is_legal).map(cost).min(),
                request,
                None,
            );
            shared += usize::from(
                auto.solve(&program, &request).stats.get("shared conditions").is_some(),
            );
        }
        assert!(shared >= 30, "only {shared} programs shared a condition");
    }
}
