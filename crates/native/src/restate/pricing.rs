//! Prices the few rows that link a whole problem, such as "at most k of these many variables", into the costs.
//!
//! A budgeted variable could go almost anywhere, so it keeps everything else from being forced. But no
//! solution costs less than its cost plus `price·(used − k)`, and under those costs most budgeted
//! variables are dominated. In a covering, the other packing constraints are left out until a solution breaks them.
//! That relaxation's optimum is a lower bound, and spending what it left of the budgets usually meets it.

use std::cmp::Reverse;
use std::sync::Arc;

use gridproof_program::{MAX_MAGNITUDE, Request};

use super::components::Components;
use super::neighbourhoods;
use crate::problem::{Constraint, Problem};
use crate::proof::{Id, Justification, Log, Obligation, Unproved, Why};
use crate::reduce::{Keep, reduce};
use crate::subsolver::{Instance, Portfolio, Restated, Restatement, Started, Subsolver, Turn};
use crate::task::{Halt, Task};
use crate::thresholds::{BUDGET_SCARCITY, LONG_ROW, MOST_PRICED_ROWS, RELAXED_ATTEMPTS};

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
            (LONG_ROW..problem.num_vars()).contains(&row.lits.len())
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

    /// The costs, `times` as large, with the prices. Doubled costs outweigh the prices, so that a region which is solved
    /// under them uses a budgeted variable only where that lowers its true cost.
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

    fn relaxation(&self, problem: &Problem, enforced: &[bool]) -> Problem {
        let mut relaxed = Problem::over(self.costs(problem, 1), problem.origins.clone());
        for (id, constraint) in
            (0..).zip(problem.constraints()).filter(|&(id, _)| enforced[id as usize])
        {
            relaxed.add(constraint.terms(), constraint.degree, id);
        }
        relaxed
    }
}

/// The relaxation under a budget's prices, which keeps the constraints that are marked.
#[derive(Clone)]
struct Priced {
    budget: Budget,
    enforced: Arc<[bool]>,
    problem: Arc<Problem>,
    offset: i64,
}

impl Restatement for Priced {
    fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    fn lift(&self, values: &[bool]) -> Vec<bool> {
        values.to_vec()
    }

    fn lift_bound(&self, bound: i64, why: &Why) -> Option<(i64, Why)> {
        Some((bound + self.offset, ByPrices(self.clone(), why.clone()).into()))
    }
}

/// Adds the prices times their rows to the relaxation's bound.
struct ByPrices(Priced, Why);

impl Justification for ByPrices {
    fn derive(&self, log: &mut Log<'_>, obligation: Obligation<'_>) -> Result<Id, Unproved> {
        let Self(Priced { budget, problem, offset, .. }, why) = self;
        let rows: &Vec<_> =
            &problem.constraints().map(|row| obligation.rows[row.source as usize]).collect();
        let relaxed = why.derive(
            log,
            Obligation { problem, rows, bound: obligation.bound - offset, ..obligation },
        )?;
        log.stats.add("priced rows", budget.rows.len() as u64);
        let priced = budget.rows.iter().map(|&(id, price)| (obligation.rows[id], price.into()));
        Ok(log.sum(priced.chain([(relaxed, 1)])))
    }
}

/// Solves one relaxation after another, each with the constraints that the last one's optimum broke. The last have no
/// prices, so that their optimum is the problem's.
struct Pricing {
    portfolio: Portfolio,
    relaxation: Restated<Priced>,
    attempts: usize,
}

fn relax(
    problem: &Problem,
    budget: Budget,
    enforced: Arc<[bool]>,
    portfolio: Portfolio,
) -> Restated<Priced> {
    let (relaxed, offset) = (budget.relaxation(problem, &enforced).into(), budget.offset(problem));
    Restated::new(Priced { budget, enforced, problem: relaxed, offset }, |_| {
        Box::new(Components::new(portfolio))
    })
}

pub(crate) fn start<'a>(
    instance: &'a Instance,
    task: &mut Task<'_>,
    portfolio: Portfolio,
) -> Started<'a> {
    let problem = &instance.problem;
    let Some(budget) = Budget::find(problem, task.request) else { return Ok(None) };
    task.stats.raise("priced rows", budget.rows.len() as u64);
    let enforced = budget.first_rows(problem).into();
    Ok(Some(Box::new(Pricing {
        portfolio,
        relaxation: relax(problem, budget, enforced, portfolio),
        attempts: 0,
    })))
}

impl Subsolver for Pricing {
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
        let Turn { mut work, is_done, .. } = self.relaxation.step(task, work)?;
        if !is_done || task.is_settled() {
            return Ok(Turn::of(work));
        }
        let (problem, Priced { budget, enforced, .. }) =
            (task.problem, &self.relaxation.restatement);
        let (mut budget, mut enforced) = (budget.clone(), enforced.to_vec());
        let optimum = self.relaxation.known.best.as_ref().map(|best| &best.values);
        let broken = optimum.filter(|values| !problem.accepts(values));
        if optimum.is_some() {
            let thrifty = budget.costs(problem, 2);
            work += broken.map_or(Ok(0), |values| {
                neighbourhoods::mend(task, values, &thrifty, self.portfolio)
            })?;
            work += neighbourhoods::improve(task, &thrifty, self.portfolio)?;
        }
        self.attempts += 1;
        if let Some(values) = broken {
            for (enforced, constraint) in enforced.iter_mut().zip(problem.constraints()) {
                *enforced |= self.attempts >= RELAXED_ATTEMPTS || !constraint.holds(values);
            }
        } else {
            (budget, self.attempts) = (Budget { rows: [].into() }, 0);
        }
        // The problem as it stands is for the other subsolvers.
        let is_done = task.is_settled() || budget.rows.is_empty() && !enforced.contains(&false);
        if !is_done {
            self.relaxation = relax(problem, budget, enforced.into(), self.portfolio);
        }
        Ok(Turn::of(work).done_if(is_done))
    }
}

fn is_plain_covering(problem: &Problem) -> bool {
    problem.constraints().all(|row| is_packing(row) || row.is_clause() && is_covering(row))
}
