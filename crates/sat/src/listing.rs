//! Every optimal solution, each ruled out by a clause once it is seen.

use std::ops::ControlFlow;

use gridproof_program::{Assignment, Var, Visitor};
use num_bigint::BigUint;
use rustsat::types::Lit;

use super::assemble::prepare;
use super::context::{Context, Halt, Progress};
use super::oracle::Verdict;
use super::problem::{Problem, literal};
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
    context: &mut Context<'_>,
    visit: &mut Visitor<'_>,
) -> Result<(), Halt> {
    let Some(fixed) = prepare(&mut problem, Keep::All, context)? else { return Ok(()) };
    let mut whole = Assignment::from(fixed.iter().map(|&v| v == Some(true)).collect::<Vec<_>>());
    let rest = split(problem, &fixed, Cut::Nothing).pop();
    let (vars, problem) = rest.map(|part| (part.vars, part.problem)).unwrap_or_default();
    each_optimum(&problem, context, &mut |values| {
        vars.iter().zip(values).for_each(|(&var, &value)| whole[Var::new(var)] = value);
        visit(&whole)
    })
}

/// The product of the counts of the independent parts.
pub(super) fn count(mut problem: Problem, context: &mut Context<'_>) -> Result<BigUint, Halt> {
    let Some(fixed) = prepare(&mut problem, Keep::All, context)? else { return Ok(BigUint::ZERO) };
    let cut = if context.settings.parts { Cut::Independent } else { Cut::Nothing };
    let mut product = BigUint::from(1_u8);
    for part in split(problem, &fixed, cut) {
        let mut count = 0_u64;
        each_optimum(&part.problem, context, &mut |_| {
            count += 1;
            ControlFlow::Continue(())
        })?;
        product *= count;
    }
    Ok(product)
}

fn each_optimum(
    problem: &Problem,
    context: &mut Context<'_>,
    visit: &mut dyn FnMut(&[bool]) -> ControlFlow<()>,
) -> Result<(), Halt> {
    let mut formula = optimal_formula(problem, context, &mut Unheard)?;
    while let Verdict::Satisfiable = formula.out.sink.solve(&[])? {
        let values = formula.out.sink.model(problem.num_vars());
        if visit(&values).is_break() {
            break;
        }
        context.go_on()?;
        let clause = blocking_clause(&problem.costs, &values);
        // Eight literals take about the room of one more short clause.
        formula.out.clauses += clause.len() / 8;
        formula.reserve(1)?;
        formula.clause(&clause);
    }
    Ok(())
}

/// Another solution of the same cost either flips a variable that costs nothing, or has both a flip
/// that saves and a flip that costs. It is enough to ask for the rarer kind.
fn blocking_clause(costs: &[i64], values: &[bool]) -> Vec<Lit> {
    let flips = |sign: i64| -> Vec<Lit> {
        let change = |var: usize| if values[var] { -costs[var] } else { costs[var] };
        let vars = (0..costs.len()).filter(|&var| sign * change(var) >= 0);
        vars.map(|var| literal(var, !values[var])).collect()
    };
    std::cmp::min_by_key(flips(1), flips(-1), Vec::len)
}
