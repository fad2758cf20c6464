//! Every optimal solution, each ruled out by a clause once it is seen.

use std::ops::ControlFlow;

use gridproof_program::{Assignment, Var, Visitor};
use num_bigint::BigUint;
use rustsat::types::Lit;

use super::assemble::prepare;
use super::context::{Context, Halt, Progress};
use super::problem::{Problem, literal};
use super::refine::{Reply, solve_connected};
use super::search::optimal_formula;
use super::simplify::Keep;
use super::split::{Cut, split};

struct Unheard;

impl Progress for Unheard {
    fn solution(&mut self, _: i64, _: &[bool]) {}
    fn bound(&mut self, _: i64) {}
}

pub(super) fn enumerate(
    mut problem: Problem,
    distinguishing: Option<&[Var]>,
    context: &mut Context<'_>,
    visit: &mut Visitor<'_>,
) -> Result<(), Halt> {
    let Some(fixed) = prepare(&mut problem, Keep::All, context)? else { return Ok(()) };
    let mut whole = Assignment::from(fixed.iter().map(|&v| v == Some(true)).collect::<Vec<_>>());
    let rest = split(problem, &fixed, Cut::Nothing).pop();
    let (vars, problem) = rest.map(|part| (part.vars, part.problem)).unwrap_or_default();
    each_optimum(&problem, &places(distinguishing, &vars), context, &mut |values| {
        vars.iter().zip(values).for_each(|(&var, &value)| whole[Var::new(var)] = value);
        visit(&whole)
    })
}

/// The product of the counts of the independent parts.
pub(super) fn count(
    mut problem: Problem,
    distinguishing: Option<&[Var]>,
    context: &mut Context<'_>,
) -> Result<BigUint, Halt> {
    let Some(fixed) = prepare(&mut problem, Keep::All, context)? else { return Ok(BigUint::ZERO) };
    let cut = if context.settings.parts { Cut::Independent } else { Cut::Nothing };
    let mut product = BigUint::from(1_u8);
    for part in split(problem, &fixed, cut) {
        let mut count = 0_u64;
        each_optimum(&part.problem, &places(distinguishing, &part.vars), context, &mut |_| {
            count += 1;
            ControlFlow::Continue(())
        })?;
        product *= count;
    }
    Ok(product)
}

/// Where a part has the variables that tell solutions apart.
fn places(distinguishing: Option<&[Var]>, vars: &[usize]) -> Vec<usize> {
    let tells = |var| distinguishing.is_none_or(|all| all.binary_search(&Var::new(var)).is_ok());
    (0..vars.len()).filter(|&at| tells(vars[at])).collect()
}

/// Visits one optimum for each way in which they set the `telling` variables.
fn each_optimum(
    problem: &Problem,
    telling: &[usize],
    context: &mut Context<'_>,
    visit: &mut dyn FnMut(&[bool]) -> ControlFlow<()>,
) -> Result<(), Halt> {
    let mut formula = optimal_formula(problem, context, &mut Unheard)?;
    while let Reply::Solution(values) = solve_connected(&mut formula, problem, &[], context)? {
        if visit(&values).is_break() {
            break;
        }
        formula.long_clause(&blocking_clause(&problem.costs, telling, &values))?;
    }
    Ok(())
}

/// Another solution of the same cost either flips a variable that costs nothing, or has both a flip
/// that saves and a flip that costs. It is enough to ask for the rarer kind, unless a variable that
/// does not tell could be the one to make up for it.
fn blocking_clause(costs: &[i64], telling: &[usize], values: &[bool]) -> Vec<Lit> {
    let flips = |sign: i64| -> Vec<Lit> {
        let change = |var: usize| if values[var] { -costs[var] } else { costs[var] };
        let vars = telling.iter().copied().filter(|&var| sign * change(var) >= 0);
        vars.map(|var| literal(var, !values[var])).collect()
    };
    let priced = costs.iter().filter(|&&cost| cost != 0).count();
    if telling.iter().filter(|&&var| costs[var] != 0).count() < priced {
        return flips(0);
    }
    std::cmp::min_by_key(flips(1), flips(-1), Vec::len)
}
