//! Every optimum, by branching. A branch is entered only once an optimum is known to lie in it.
//!
//! Only columns that tell solutions apart are branched on, so optima that differ in others alone share a leaf.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::blocks;
use super::domains::Domains;
use super::job::{Abort, Job, Optimum};
use super::master::optimise;
use super::model::{Model, Range};

/// The product of the counts of the blocks.
pub(super) fn count(model: &Model, tells: &[bool], job: &mut Job<'_>) -> Result<BigUint, Abort> {
    let reduced = Domains::new(model).and_then(Domains::into_remainder);
    let Ok((_, rest)) = reduced else { return Ok(BigUint::ZERO) };
    let mut product = BigUint::from(1_u8);
    for block in blocks::find(rest.model, false).0 {
        let tells: Vec<bool> =
            block.sub.origins.iter().map(|&at| tells[rest.origins[at]]).collect();
        let mut optima = 0_u64;
        each_optimum(&block.sub.model, &tells, job, &mut |_| {
            optima += 1;
            ControlFlow::Continue(())
        })?;
        product *= optima;
    }
    Ok(product)
}

pub(super) fn each_optimum(
    model: &Model,
    tells: &[bool],
    job: &mut Job<'_>,
    visit: &mut dyn FnMut(&[bool]) -> ControlFlow<()>,
) -> Result<(), Abort> {
    let Some(mut optimum) = optimise(model, true, job, &mut |_| {})? else { return Ok(()) };
    // The cost as a row lets propagation close most branches.
    let terms = model.costs.iter().copied().enumerate().filter(|&(_, cost)| cost != 0).collect();
    let least = model.cost(&optimum);
    let mut capped = model.clone();
    capped.rows.push(Range { terms, lower: None, upper: Some(least) });

    // Each decision is a column, its value, and whether the other value has been tried.
    let mut path: Vec<(usize, bool, bool)> = Vec::new();
    while visit(&optimum).is_continue() {
        let lost = || Abort::Failed("propagation refutes a solution".into());
        let mut domains = follow(&capped, &path).ok_or_else(lost)?;
        for value in [true, false] {
            for column in (0..model.width()).filter(|&column| optimum[column] == value) {
                if tells[column] && domains.is_free(column) {
                    path.push((column, value, false));
                    domains.fix(column, value).map_err(|_| lost())?;
                }
            }
        }
        optimum = loop {
            job.check_time()?;
            let Some((column, value, exhausted)) = path.pop() else { return Ok(()) };
            if !exhausted {
                path.push((column, !value, true));
                match best_under(&capped, &path, job)? {
                    Some(next) if model.cost(&next) == least => break next,
                    _ => {}
                }
            }
        };
    }
    Ok(())
}

fn follow<'a>(model: &'a Model, path: &[(usize, bool, bool)]) -> Option<Domains<'a>> {
    let mut domains = Domains::new(model).ok()?;
    for &(column, value, _) in path {
        domains.fix(column, value).ok()?;
    }
    Some(domains)
}

fn best_under(capped: &Model, path: &[(usize, bool, bool)], job: &mut Job<'_>) -> Optimum {
    let Some(mut domains) = follow(capped, path) else { return Ok(None) };
    // The cap would tie all blocks together.
    domains.release(capped.rows.len() - 1);
    let Ok((mut point, rest)) = domains.into_remainder() else { return Ok(None) };
    Ok(optimise(&rest.model, true, job, &mut |_| {})?.map(|values| {
        rest.lift(&values, &mut point);
        point
    }))
}
