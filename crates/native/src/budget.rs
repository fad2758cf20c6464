//! Prices the few rows that link a whole problem, such as "at most k of these many variables", into the costs.
//!
//! A budgeted variable could go almost anywhere, so it keeps everything else from being forced. But no
//! solution costs less than its cost plus `price·(used − k)`, and under those costs most budgeted
//! variables are dominated. In a covering, the other packing constraints are left out until a solution breaks them.
//! That relaxation's optimum is a lower bound, and spending what it left of the budgets usually meets it.

use std::cmp::Reverse;
use std::sync::Arc;

use gridproof_program::{MAX_MAGNITUDE, Request};

use super::certify::{Id, Justification, Log, Obligation, Unproved};
use super::neighbourhood;
use super::pipeline::{Method, Preparation, solve_by_parts};
use super::problem::{Constraint, Problem};
use super::reduce::{Keep, reduce};
use super::task::{Halt, Known, Task};
use crate::thresholds::{BUDGET_SCARCITY, MOST_PRICED_ROWS, RELAXED_ATTEMPTS, SHORTEST_PRICED_ROW};

fn is_packing(constraint: Constraint<'_>) -> bool {
    constraint.lits.iter().all(|lit| !lit.is_positive())
}

fn is_covering(constraint: Constraint<'_>) -> bool {
    constraint.lits.iter().all(|lit| lit.is_positive())
}

/// Linking constraints, each with its price for a unit of weight.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    rows: Arc<[(usize, i64)]>,
}

impl Budget {
    pub fn find(problem: &Problem, request: &Request<'_>) -> Option<Self> {
        let is_budget = |row: &Constraint<'_>| {
            (SHORTEST_PRICED_ROW..problem.num_vars()).contains(&row.lits.len())
                && row.slack * (BUDGET_SCARCITY - 1) <= row.degree
                && (is_packing(*row) || is_covering(*row))
        };
        let mut links: Vec<_> =
            problem.constraints().enumerate().filter(|(_, row)| is_budget(row)).collect();
        links.sort_by_key(|(_, row)| Reverse(row.lits.len()));
        let longest = links.first()?.1.lits.len();
        links.retain(|(_, row)| BUDGET_SCARCITY as usize * row.lits.len() >= longest);
        if links.len() > MOST_PRICED_ROWS
            || problem.ceiling() > MAX_MAGNITUDE / 4
            || problem.has_graphs()
        {
            return None;
        }
        // The prices on a variable add up to no more than its cost, so no cost falls below 0.
        let (mut unspent, mut rows) = (problem.costs.clone(), Vec::new());
        for (id, row) in links {
            let price = row.terms().map(|(lit, weight)| unspent[lit.var()] / weight).min()?;
            row.terms().for_each(|(lit, weight)| unspent[lit.var()] -= price * weight);
            rows.extend((price > 0).then_some((id, price)));
        }
        let budget = Some(Self { rows: rows.into() }).filter(|budget| !budget.rows.is_empty())?;
        (is_plain_covering(problem) || budget.frees_reductions(problem, request)).then_some(budget)
    }

    /// Whether the prices let the reductions fix most budgeted variables, without which they only weaken the bound.
    fn frees_reductions(&self, problem: &Problem, request: &Request<'_>) -> bool {
        let relaxed = self.relaxation(problem, &self.first_rows(problem));
        let values = reduce(&relaxed, Keep::AnOptimum, request).values;
        let budgeted = || self.rows.iter().flat_map(|&(id, _)| problem.constraint(id).lits);
        2 * budgeted().filter(|lit| values[lit.var()].is_some()).count() > budgeted().count()
    }

    /// Which constraints the first relaxation keeps.
    fn first_rows(&self, problem: &Problem) -> Vec<bool> {
        let is_lazy = is_plain_covering(problem);
        let mut enforced: Vec<bool> =
            problem.constraints().map(|row| !(is_lazy && is_packing(row))).collect();
        self.rows.iter().for_each(|&(id, _)| enforced[id] = true);
        enforced
    }

    /// Settles the task. `method` solves the relaxations.
    pub fn settle(&self, task: &mut Task<'_>, method: &dyn Method) -> Result<(), Halt> {
        task.stats.raise("priced rows", self.rows.len() as u64);
        let mut enforced = self.first_rows(task.problem);
        self.solve_lazily(task, &mut enforced, method)?;
        // Without prices, the relaxation's optimum is the problem's.
        Self { rows: [].into() }.solve_lazily(task, &mut enforced, method)
    }

    /// The costs, `times` as large, with the prices. At twice, a region spends a budget only where that pays.
    fn costs(&self, problem: &Problem, times: i64) -> Vec<i64> {
        let mut costs: Vec<i64> = problem.costs.iter().map(|cost| times * cost).collect();
        for &(id, price) in self.rows.iter() {
            for (lit, weight) in problem.constraint(id).terms() {
                costs[lit.var()] += if lit.is_positive() { -price } else { price } * weight;
            }
        }
        costs
    }

    /// No solution costs less than this and its cost under the prices.
    fn offset(&self, problem: &Problem) -> i64 {
        let rows = self.rows.iter().map(|&(id, price)| (problem.constraint(id), price));
        rows.map(|(row, price)| price * if is_covering(row) { row.degree } else { -row.slack })
            .sum()
    }

    fn solve_lazily(
        &self,
        task: &mut Task<'_>,
        enforced: &mut [bool],
        method: &dyn Method,
    ) -> Result<(), Halt> {
        let thrifty = self.costs(task.problem, 2);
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

    fn relaxation(&self, problem: &Problem, enforced: &[bool]) -> Problem {
        let mut relaxed = Problem::over(self.costs(problem, 1), problem.origins.clone());
        for (id, constraint) in
            (0..).zip(problem.constraints()).filter(|&(id, _)| enforced[id as usize])
        {
            relaxed.add(constraint.terms(), constraint.degree, id);
        }
        relaxed
    }

    /// Adds the prices times their rows to the relaxation's bound.
    pub fn derive(
        &self,
        log: &mut Log<'_>,
        obligation: Obligation<'_>,
        enforced: &[bool],
        justification: &Justification,
    ) -> Result<Id, Unproved> {
        let problem = &self.relaxation(obligation.problem, enforced);
        let rows: &Vec<_> =
            &problem.constraints().map(|row| obligation.rows[row.source as usize]).collect();
        let bound = obligation.bound - self.offset(obligation.problem);
        let relaxed =
            justification.derive(log, Obligation { problem, rows, bound, ..obligation })?;
        log.stats.add("priced rows", self.rows.len() as u64);
        let priced = self.rows.iter().map(|&(id, price)| (obligation.rows[id], price.into()));
        Ok(log.sum(priced.chain([(relaxed, 1)])))
    }

    fn solve_relaxation(
        &self,
        task: &mut Task<'_>,
        enforced: &[bool],
        method: &dyn Method,
    ) -> Result<Known, Halt> {
        let problem = task.problem;
        let offset = self.offset(problem);
        let (relaxed, enforced) =
            (self.relaxation(problem, enforced), Arc::<[bool]>::from(enforced));

        let mut heard = i64::MAX;
        let hear = |task: &mut Task<'_>, known: &Known| {
            if let Some(best) = known.best.as_ref().filter(|best| best.cost < heard) {
                heard = best.cost;
                if problem.accepts(&best.values) {
                    task.offer(&best.values);
                }
            }
            let justification = Justification::Priced(
                self.clone(),
                enforced.clone(),
                known.justification.clone().into(),
            );
            task.raise(known.bound + offset, justification);
        };
        let solve = |inner: &mut Task<'_>| solve_by_parts(inner, Preparation::FULL, method);
        let (known, ended) = task.delegate((&relaxed, Known::default()), hear, solve);
        ended.map(|()| known)
    }
}

fn is_plain_covering(problem: &Problem) -> bool {
    problem.constraints().all(|row| is_packing(row) || row.is_clause() && is_covering(row))
}
