//! Every optimal solution, each ruled out by a clause once it is seen. A count takes turns with the `Counter`.

use std::ops::ControlFlow;
use std::time::Instant;

use gridproof_program::{Assignment, CountsByCost, Limit, Var, Visitor};
use num_bigint::BigUint;
use rustsat::types::Lit;

use super::assemble::prepare;
use super::context::{Context, Halt, Progress};
use super::counter::Counter;
use super::network;
use super::problem::{Problem, literal};
use super::refine::{Reply, solve_connected};
use super::search::optimal_formula;
use super::simplify::Keep;
use super::split::{Cut, split};

/// Listing goes first, as it learns from conflicts and the counter does not. It pauses whenever its count has doubled.
const LISTED_ALONE: u64 = 32;
/// The counter then gets so many times the time that listing has had since.
const COUNTER_SHARE: u32 = 8;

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
        let (telling, request) = (places(distinguishing, &part.vars), context.request);
        let caches = context.settings.caching && telling.len() == part.vars.len();
        let mut counter = caches.then(|| Counter::new(&part.problem, false)).flatten();
        let (mut listed, mut counted, mut since) = (0_u64, None, Instant::now());
        each_optimum(&part.problem, &telling, context, &mut |_| {
            listed += 1;
            let Some(own) =
                counter.as_mut().filter(|_| listed >= LISTED_ALONE && listed.is_power_of_two())
            else {
                return ControlFlow::Continue(());
            };
            match own.count(&request, Some(Instant::now() + COUNTER_SHARE * since.elapsed())) {
                Ok(optima) => counted = Some(optima.into_iter().map(|it| it.1).sum()),
                Err(Limit::Memory) => counter = None,
                Err(_) => since = Instant::now(),
            }
            if counted.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        product *= counted.unwrap_or(BigUint::from(listed));
    }
    Ok(product)
}

/// `None` if the problem is too large for the counter. The reductions stay off, as they may settle a variable by its cost.
pub(super) fn count_by_cost(
    mut problem: Problem,
    context: &Context<'_>,
) -> Option<Result<CountsByCost, Halt>> {
    if !network::substitute(&mut problem.networks, &vec![None; problem.costs.len()]) {
        return Some(Ok(CountsByCost::new()));
    }
    let counted = Counter::new(&problem, true)?.count(&context.request, None);
    Some(counted.map(CountsByCost::from_iter).map_err(Halt::Limit))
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
