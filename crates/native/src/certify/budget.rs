//! Moves a row that spans much of a problem into the costs, so that the rest can fall into parts.
//!
//! If every solution of the other rows has `cost − price·sum >= bound`, then adding `price` times the
//! row `sum >= degree` bounds the cost. That is of use only at a price where nothing is lost.

use gridproof_program::MAX_MAGNITUDE;

use super::Unproved;
use super::log::cost_terms;
use crate::parts::split;
use crate::problem::{Constraint, Lit, Problem};
use crate::reduce::Reduction;

/// What is left of a problem once one of its constraints has a price instead.
pub(super) struct Priced {
    pub parts: Vec<Problem>,
    /// What each part must be shown to cost, or `None` if one of them has no solution.
    pub targets: Option<Vec<i64>>,
    pub price: i64,
}

/// What values of a problem cost in each of its parts.
pub(super) fn costs_of(parts: &[Problem], problem: &Problem, values: &[bool]) -> Vec<i64> {
    let value = |origin: Lit| values[problem.origins.partition_point(|&own| own < origin)];
    let paid = |part| cost_terms(part).filter(|&(lit, _)| value(lit)).map(|term| term.1).sum();
    parts.iter().map(paid).collect()
}

/// Whether a constraint counts over so many variables that it hides the problem's shape.
pub(super) fn is_global(problem: &Problem, constraint: Constraint<'_>, shortest: usize) -> bool {
    let len = constraint.lits.len();
    !constraint.is_clause() && len >= shortest && 4 * len >= problem.num_vars()
}

/// Looks for a price of the constraint `id` at which the bound reaches `target`. The bound is concave in
/// the price, and rises while the optimum breaks the constraint.
pub(super) fn find_price(
    problem: &Problem,
    id: usize,
    target: i64,
    solve: impl Fn(&Problem) -> Result<Option<Vec<bool>>, Unproved>,
) -> Result<Option<Priced>, Unproved> {
    let (constraint, total_cost) = (problem.constraint(id), problem.costs.iter().sum::<i64>());
    let total_weight = constraint.degree + constraint.slack;
    let (mut low, mut high) = (0, (MAX_MAGNITUDE - total_cost) / total_weight);
    let (mut price, mut is_bracketed) = (high.min(1), false);
    while low <= high {
        let priced = with_price(problem, id, price);
        let parts = split(&priced, &Reduction::none(&priced), true);
        if total_cost == 0 && price == 1 && parts.len() == 1 {
            // There is no solution, so the other constraints take more than this one's slack.
            return Ok(Some(Priced { parts, targets: Some(vec![constraint.slack + 1]), price }));
        }
        let Some(optimum) = solve(&priced)? else {
            return Ok(Some(Priced { parts, targets: None, price }));
        };
        let is_flipped = priced.origins.iter().zip(&problem.origins).map(|(new, old)| new != old);
        let values: Vec<bool> = is_flipped.zip(&optimum).map(|(flip, &it)| flip != it).collect();
        let lacking = constraint.degree - constraint.true_weight(&values);
        let mut surplus = problem.cost(&values) + price * lacking - target;
        if surplus >= 0 {
            // The largest parts are spared what need not be proved.
            let mut targets = costs_of(&parts, &priced, &optimum);
            for target in targets.iter_mut().rev() {
                let spared = surplus.min(*target);
                (*target, surplus) = (*target - spared, surplus - spared);
            }
            return Ok(Some(Priced { parts, targets: Some(targets), price }));
        }
        if lacking > 0 {
            low = price + 1;
        } else {
            (high, is_bracketed) = (price - 1, true);
        }
        price = if is_bracketed { low + (high - low) / 2 } else { high.min(2 * price) };
    }
    Ok(None)
}

fn with_price(problem: &Problem, id: usize, price: i64) -> Problem {
    let mut costs = problem.costs.clone();
    for (lit, weight) in problem.constraint(id).terms() {
        costs[lit.var()] += if lit.is_positive() { -price * weight } else { price * weight };
    }
    let turned = |lit: Lit, var: usize| if costs[var] < 0 { !lit } else { lit };
    let origins = problem.origins.iter().enumerate().map(|(var, &it)| turned(it, var));
    let mut priced = Problem::over(costs.iter().map(|it| it.abs()).collect(), origins.collect());
    for (_, constraint) in problem.constraints().enumerate().filter(|&(other, _)| other != id) {
        let terms = constraint.terms().map(|(lit, weight)| (turned(lit, lit.var()), weight));
        priced.add(terms, constraint.degree, constraint.source);
    }
    priced
}
