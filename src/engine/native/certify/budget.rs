//! Moves a row that spans much of a problem into the costs, so that the rest can fall into parts.
//!
//! If every solution of the other rows has `cost − price·sum >= bound`, then adding `price` times the
//! row `sum >= degree` bounds the cost. That is of use only at a price where nothing is lost.

use super::Unproved;
use crate::engine::native::problem::{Constraint, Lit, Problem};
use crate::program::MAX_MAGNITUDE;

/// Finds an optimal solution of a problem, or `None` if there is none.
pub(super) type Solver<'a> = dyn Fn(&Problem) -> Result<Option<Vec<bool>>, Unproved> + 'a;

/// A problem without one of its constraints, which has a price instead.
pub(super) struct Priced {
    pub problem: Problem,
    pub optimum: Option<Vec<bool>>,
    pub price: i64,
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
    solve: &Solver<'_>,
) -> Result<Option<Priced>, Unproved> {
    let constraint = problem.constraint(id);
    let room = MAX_MAGNITUDE - problem.costs.iter().sum::<i64>();
    let (mut low, mut high) = (0, room / (constraint.degree + constraint.slack));
    let (mut price, mut is_bracketed) = (high.min(1), false);
    while low <= high {
        let priced = with_price(problem, id, price);
        let Some(optimum) = solve(&priced)? else {
            return Ok(Some(Priced { problem: priced, optimum: None, price }));
        };
        let is_flipped = priced.origins.iter().zip(&problem.origins).map(|(new, old)| new != old);
        let values: Vec<bool> = is_flipped.zip(&optimum).map(|(flip, &it)| flip != it).collect();
        let lacking = constraint.degree - constraint.true_weight(&values);
        if problem.cost(&values) + price * lacking >= target {
            return Ok(Some(Priced { problem: priced, optimum: Some(optimum), price }));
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
