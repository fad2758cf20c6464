//! Counts a program's optimal solutions part by part.

use gridproof_program::{Limit, Program, Request, Unfinished};
use num_bigint::BigUint;

use super::parts::split;
use super::pipeline::{Method, Preparation, solve_by_parts};
use super::problem::{Problem, least_cost};
use super::reduce::{Keep, reduce};
use super::task::{Halt, Known, Task};

/// `method` finds each part's optimum, and `count_part` the number of solutions that cost that much.
pub(super) fn count(
    program: &Program,
    optimum: i64,
    request: &Request<'_>,
    method: &dyn Method,
    count_part: impl Fn(&Problem, i64) -> Result<BigUint, Halt>,
) -> Result<BigUint, Unfinished> {
    if program.distinguishing().is_some() {
        let reason = "its tables cannot count solutions that differ only in helpers as one";
        return Err(Unfinished::Declined(reason.into()));
    }
    let problem = Problem::from_program(program);
    let reduction = reduce(&problem, Keep::Everything, request);
    if reduction.conflict.is_some() {
        return Ok(BigUint::ZERO);
    }
    let parts = split(&problem, &reduction, true);
    let mut left = optimum - least_cost(program) - reduction.cost(&problem);
    let mut product = BigUint::from(1_u8);
    for (at, part) in parts.iter().enumerate() {
        // The last part is the largest, and its optimum is what the others leave.
        let least =
            if at + 1 == parts.len() { Ok(Some(left)) } else { least_of(part, request, method) };
        let Some(least) = least.map_err(unfinished)? else { return Ok(BigUint::ZERO) };
        product *= count_part(part, least).map_err(unfinished)?;
        left -= least;
    }
    Ok(product)
}

fn least_of(
    part: &Problem,
    request: &Request<'_>,
    method: &dyn Method,
) -> Result<Option<i64>, Halt> {
    let (mut stats, mut listener) = (Default::default(), |_: &Known| {});
    let mut task = Task::new(part, Known::default(), request, &mut stats, &mut listener);
    solve_by_parts(&mut task, Preparation::FULL, method)?;
    Ok(task.into_known().best.map(|best| best.cost))
}

fn unfinished(halt: Halt) -> Unfinished {
    match halt {
        Halt::Limit(limit) => Unfinished::Stopped(limit),
        Halt::Effort => Unfinished::Stopped(Limit::Time),
        Halt::Declined(reason) => Unfinished::Declined(reason),
    }
}
