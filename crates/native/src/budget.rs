//! Prices a global budget, "at most k of these many variables", into the costs.
//!
//! A budgeted variable could go almost anywhere, so it keeps everything else from being forced. But no
//! solution costs less than its cost plus `price·(used − k)`, and under those dearer costs most budgeted
//! variables are dominated. The other packing constraints are left out until a solution breaks them.
//! That relaxation's optimum is a lower bound, and spending what it left of the budget usually meets it.

use std::sync::Arc;

use gridproof_program::Stats;

use super::certify::{Id, Justification, Log, Obligation, Unproved};
use super::neighbourhood;
use super::pipeline::{Method, Preparation, solve_by_parts};
use super::problem::{Constraint, Problem};
use super::task::{Halt, Known, Task};
use crate::thresholds::{BUDGET_SCARCITY, RELAXED_ATTEMPTS, SHORTEST_PRICED_ROW};

fn is_packing(constraint: Constraint<'_>) -> bool {
    constraint.lits.iter().all(|lit| !lit.is_positive())
}

/// A budget of a covering problem.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    constraint: usize,
    price: i64,
}

impl Budget {
    pub fn find(problem: &Problem) -> Option<Self> {
        let packings = problem.constraints().enumerate().filter(|(_, c)| is_packing(*c));
        let (id, longest) = packings.max_by_key(|(_, constraint)| constraint.lits.len())?;
        let len = longest.lits.len();
        let is_covering =
            |c: Constraint<'_>| c.is_clause() && c.lits.iter().all(|lit| lit.is_positive());
        let price = longest.lits.iter().map(|lit| problem.costs[lit.var()]).min()?;
        let fits = (SHORTEST_PRICED_ROW..problem.num_vars()).contains(&len)
            && longest.degree + longest.slack == len as i64
            && longest.slack * BUDGET_SCARCITY <= len as i64
            && price > 0
            && problem.costs.iter().sum::<i64>() <= gridproof_program::MAX_MAGNITUDE / 4
            && problem.constraints().all(|c| is_packing(c) || is_covering(c));
        fits.then_some(Self { constraint: id, price })
    }

    /// Settles the task. `method` solves the relaxations.
    pub fn settle(self, task: &mut Task<'_>, method: &dyn Method) -> Result<(), Halt> {
        let mut enforced: Vec<bool> = task.problem.constraints().map(|c| !is_packing(c)).collect();
        enforced[self.constraint] = true;
        self.solve_lazily(task, &mut enforced, method)?;
        // Without a price, the relaxation's optimum is the problem's.
        Self { price: 0, ..self }.solve_lazily(task, &mut enforced, method)
    }

    /// Costs with half the price, under which a region spends the budget only where that pays.
    fn thrifty_costs(self, problem: &Problem) -> Vec<i64> {
        let mut costs: Vec<i64> = problem.costs.iter().map(|cost| 2 * cost).collect();
        problem
            .constraint(self.constraint)
            .lits
            .iter()
            .for_each(|lit| costs[lit.var()] += self.price);
        costs
    }

    fn solve_lazily(
        self,
        task: &mut Task<'_>,
        enforced: &mut [bool],
        method: &dyn Method,
    ) -> Result<(), Halt> {
        let thrifty = self.thrifty_costs(task.problem);
        for attempt in 1.. {
            if task.is_settled() {
                break;
            }
            let Some(optimum) = self.solve_relaxation(task, enforced, method)?.best else {
                break;
            };
            let is_legal = task.problem.accepts(&optimum.values);
            if !is_legal {
                neighbourhood::mend(task, &optimum.values, &thrifty, method)?;
            }
            neighbourhood::improve(task, &thrifty, method)?;
            if is_legal {
                break;
            }
            for (enforced, constraint) in enforced.iter_mut().zip(task.problem.constraints()) {
                *enforced |= attempt >= RELAXED_ATTEMPTS || !constraint.holds(&optimum.values);
            }
        }
        Ok(())
    }

    fn relaxation(self, problem: &Problem, enforced: &[bool]) -> Problem {
        let mut relaxed = Problem::over(problem.costs.clone(), problem.origins.clone());
        problem
            .constraint(self.constraint)
            .lits
            .iter()
            .for_each(|lit| relaxed.costs[lit.var()] += self.price);
        for (id, constraint) in
            (0..).zip(problem.constraints()).filter(|&(id, _)| enforced[id as usize])
        {
            relaxed.add(constraint.terms(), constraint.degree, id);
        }
        relaxed
    }

    /// Adds the price times the budget to the relaxation's bound.
    pub fn derive(
        self,
        log: &mut Log<'_>,
        obligation: Obligation<'_>,
        enforced: &[bool],
        justification: &Justification,
    ) -> Result<Id, Unproved> {
        let problem = &self.relaxation(obligation.problem, enforced);
        let rows: &Vec<_> =
            &problem.constraints().map(|row| obligation.rows[row.source as usize]).collect();
        let bound =
            obligation.bound + self.price * obligation.problem.constraint(self.constraint).slack;
        let relaxed =
            justification.derive(log, Obligation { problem, rows, bound, ..obligation })?;
        log.stats.add("priced rows", 1);
        Ok(log.sum([(relaxed, 1), (obligation.rows[self.constraint], self.price.into())]))
    }

    fn solve_relaxation(
        self,
        task: &mut Task<'_>,
        enforced: &[bool],
        method: &dyn Method,
    ) -> Result<Known, Halt> {
        let (problem, request) = (task.problem, task.request);
        let budget = problem.constraint(self.constraint);
        let (relaxed, enforced) =
            (self.relaxation(problem, enforced), Arc::<[bool]>::from(enforced));

        let mut stats: Stats = std::mem::take(task.stats);
        let mut heard = i64::MAX;
        let mut listener = |known: &Known| {
            if let Some(best) = known.best.as_ref().filter(|best| best.cost < heard) {
                heard = best.cost;
                if problem.accepts(&best.values) {
                    task.offer(&best.values);
                }
            }
            let justification =
                Justification::Priced(self, enforced.clone(), known.justification.clone().into());
            task.raise(known.bound - self.price * budget.slack, justification);
        };
        let mut inner = Task::new(&relaxed, Known::default(), request, &mut stats, &mut listener);
        let ended = solve_by_parts(&mut inner, Preparation::FULL, method);
        let known = inner.into_known();
        *task.stats = stats;
        ended.map(|()| known)
    }
}
