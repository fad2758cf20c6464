//! A variable that costs more than the best solution is false in any better one. Where many are, as with soft clauses that are
//! meant as hard, the problem without them is another one, which is reduced and solved anew.

use std::sync::Arc;

use super::components::Components;
use crate::problem::{Lit, Problem};
use crate::proof::{Id, Justification, Log, Obligation, Unproved, Why, named};
use crate::subsolver::{Instance, Portfolio, Restated, Restatement, Started, Subsolver, Turn};
use crate::task::{Halt, Task};

/// One variable in so many must go.
const FEWEST_HARDENED: usize = 4;

struct Hardened {
    /// The rows, and then a unit for each heavy variable.
    problem: Arc<Problem>,
    heavy: Vec<Lit>,
    /// A solution that costs less than any of them.
    solution: Vec<bool>,
}

/// It waits for a solution below `threshold`.
struct Hardening {
    threshold: i64,
    portfolio: Portfolio,
    restated: Option<Restated<Arc<Hardened>>>,
}

pub(crate) fn start<'a>(
    instance: &'a Instance,
    _: &mut Task<'_>,
    portfolio: Portfolio,
) -> Started<'a> {
    let mut costs = instance.problem.costs.clone();
    let at = costs.len() - costs.len().div_ceil(FEWEST_HARDENED);
    let threshold = *costs.select_nth_unstable(at).1;
    let is_possible = costs[..at].iter().any(|cost| (1..threshold).contains(cost));
    Ok(is_possible.then(|| Box::new(Hardening { threshold, portfolio, restated: None }) as _))
}

impl Subsolver for Hardening {
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
        if let Some(restated) = &mut self.restated {
            return restated.step(task, work);
        }
        let Some(best) = task.known().best.as_ref().filter(|best| best.cost < self.threshold)
        else {
            return Ok(Turn::default().done_if(task.known().bound >= self.threshold));
        };
        let hardened = Hardened::new(task.problem, best.cost + 1, best.values.clone());
        task.stats.add("hardened", hardened.heavy.len() as u64);
        self.restated =
            Some(Restated::new(Arc::new(hardened), |_| Box::new(Components::new(self.portfolio))));
        Ok(Turn::of(2 * task.problem.size()))
    }
}

impl Hardened {
    fn new(problem: &Problem, least_heavy: i64, solution: Vec<bool>) -> Self {
        let heavy = (0..problem.num_vars()).filter(|&var| problem.costs[var] >= least_heavy);
        let (heavy, mut problem) =
            (Vec::from_iter(heavy.map(|var| Lit::new(var, true))), problem.clone());
        heavy.iter().for_each(|&lit| problem.add([(!lit, 1)].into_iter(), 1, 0));
        Self { problem: problem.into(), heavy, solution }
    }
}

impl Restatement for Arc<Hardened> {
    fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    fn lift(&self, values: &[bool]) -> Vec<bool> {
        values.to_vec()
    }

    fn lift_bound(&self, bound: i64, why: &Why) -> Option<(i64, Why)> {
        Some((bound, ByHardening(self.clone(), why.clone()).into()))
    }

    fn lower(&self, values: &[bool]) -> Option<Vec<bool>> {
        Some(values.to_vec())
    }
}

/// Each variable gets a copy. The copies are the known solution where a heavy variable is true, and so they never have one.
struct ByHardening(Arc<Hardened>, Why);

impl Justification for ByHardening {
    fn derive(&self, log: &mut Log<'_>, obligation: Obligation<'_>) -> Result<Id, Unproved> {
        let (Hardened { problem, heavy, solution }, is_light) = (&*self.0, log.fresh());
        let own = |lit: Lit| named(obligation.names, lit);
        let refusals =
            heavy.iter().map(|&lit| log.redundant([(!is_light, 1), (!own(lit), 1)], 1, !is_light));
        let refusals = Vec::from_iter(refusals);
        log.redundant(heavy.iter().map(|&lit| (own(lit), 1)).chain([(is_light, 1)]), 1, is_light);

        // By literal: the clause that it implies its copy if all is light. By variable: that the copy else has the known value.
        let (mut names, mut carries, mut defaults) = (Vec::new(), Vec::new(), Vec::new());
        for (var, &value) in solution.iter().enumerate() {
            let (lit, copy) = (own(Lit::new(var, value)), log.fresh());
            let definition = log.define(copy, &[(lit, 1), (!is_light, 1)], 1);
            let carry = log.clause([!lit, copy], &[definition.if_false]);
            carries.extend(if value {
                [carry, definition.if_true]
            } else {
                [definition.if_true, carry]
            });
            names.push(if value { copy } else { !copy });
            defaults.push(definition.if_false);
        }
        let mut rows = Vec::with_capacity(problem.num_constraints());
        for (row, &id) in obligation.problem.constraints().zip(obligation.rows) {
            log.check(obligation.request)?;
            let terms = row.terms().map(|(lit, weight)| (named(&names, lit), weight.into()));
            rows.push(log.by_contradiction(terms, row.degree.into(), |log, negation| {
                let carried =
                    row.terms().map(|(lit, weight)| (carries[lit.index()], weight.into()));
                let is_heavy = log.sum(carried.chain([(id, 1), (negation, 1)]));
                let held = row
                    .lits
                    .iter()
                    .filter(|lit| lit.holds(solution))
                    .map(|lit| defaults[lit.var()]);
                log.clause(
                    [],
                    &Vec::from_iter([is_heavy].into_iter().chain(held).chain([negation])),
                )
            }));
        }
        for (&lit, refusal) in heavy.iter().zip(refusals) {
            rows.push(log.clause([!named(&names, lit)], &[defaults[lit.var()], refusal]));
        }
        log.stats.add("hardened", heavy.len() as u64);

        let bound =
            self.1.derive(log, Obligation { problem, names: &names, rows: &rows, ..obligation })?;
        Ok(log.by_contradiction(
            obligation.cost_terms(),
            obligation.bound.into(),
            |log, cheaper| {
                let costs = problem.costs.iter().enumerate();
                let carried =
                    costs.map(|(var, &cost)| (carries[Lit::new(var, false).index()], cost.into()));
                log.sum(carried.chain([(bound, 1), (cheaper, 1)]));
                log.clause([], &[])
            },
        ))
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use gridproof_conformance::programs::with_costs;
    use gridproof_program::{Program, Relation, Var};

    use super::*;
    use crate::certify::tests::{banded, is_accepted, prove_many};
    use crate::learn::subsolver::Learned;
    use crate::restate::components::settle;
    use crate::tests::support::{only, run_row};

    /// Each row can be bought out, for far more than anything else costs.
    fn softened(rng: &mut Rng) -> Program {
        let hard = banded(rng);
        let mut program = with_costs(hard.costs().iter().copied().chain(hard.rows().map(|_| 1000)));
        for (at, row) in hard.rows().enumerate() {
            let (sign, buyout) =
                (if row.relation() == Relation::AtMost { -1 } else { 1 }, Var::new(24 + at));
            let terms = row.terms().map(|(var, weight)| (var, sign * weight)).chain([(buyout, 40)]);
            program.add_row(&Vec::from_iter(terms), Relation::AtLeast, sign * row.rhs());
        }
        program
    }

    #[test]
    fn its_proofs_are_accepted() {
        let first = &|task: &mut Task<'_>| {
            run_row("local", only(&[]), task, 200_000);
            run_row("hardening", only(&["tree"]), task, 10_000_000);
            settle(task, only(&["tree"]))
        };
        prove_many(first, &[softened], 40, &["hardened"]);
    }

    #[test]
    fn hardening_a_variable_of_the_optimum_is_refused() {
        if !gridproof_conformance::veripb::is_installed() {
            return;
        }
        // The first variable does for the two others.
        let verdict = |first| {
            let mut program = with_costs([first, 2, 2]);
            [1, 2].iter().for_each(|&other| {
                _ = program.add_unit_row(&[0, other].map(Var::new), Relation::AtLeast, 1)
            });
            is_accepted(&program, 4, |log, obligation| {
                let hardened = Hardened::new(obligation.problem, first, vec![false, true, true]);
                ByHardening(hardened.into(), Learned::default().into()).derive(log, obligation).ok()
            })
        };
        assert_eq!([5, 3].map(verdict), [Some(true), Some(false)]);
    }
}
