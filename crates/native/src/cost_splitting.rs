//! A bound in linear time, so that a run stopped early on a large part has one.
//!
//! Each variable shares its cost among the constraints that it helps, by weight. A constraint then costs
//! at least its degree times the least share of its variables.

use crate::problem::{Constraint, Problem};
use crate::proof::{Id, Justification, Log, Obligation, Unproved};
use crate::subsolver::Instance;
use crate::task::{Halt, Task};

const SCALE: u128 = 1 << 20;

struct CostSplitting;

pub(crate) fn raise_bound(_: &Instance, task: &mut Task<'_>) -> Result<u64, Halt> {
    let problem = task.problem;
    // Only a constraint that cannot hold overflows, and then any bound is true.
    let least_costs = multipliers(problem)
        .map(|(id, share)| share.saturating_mul(problem.constraint(id).degree as u128));
    let bound = least_costs.fold(0, u128::saturating_add).div_ceil(SCALE);
    task.raise(bound.try_into().unwrap_or(i64::MAX), CostSplitting);
    Ok(5 * problem.size())
}

impl Justification for CostSplitting {
    fn derive(&self, log: &mut Log<'_>, obligation: Obligation<'_>) -> Result<Id, Unproved> {
        let multiples =
            multipliers(obligation.problem).map(|(id, share)| (obligation.rows[id], share as i128));
        Ok(obligation.by_sum(log, multiples, SCALE as i128))
    }
}

/// Each constraint that only true variables help, with the least share of its variables, scaled.
fn multipliers(problem: &Problem) -> impl Iterator<Item = (usize, u128)> {
    let is_demand = |it: &Constraint<'_>| it.lits.iter().all(|lit| lit.is_positive());
    let mut shares = vec![0_u128; problem.num_vars()];
    for (lit, weight) in problem.constraints().filter(is_demand).flat_map(Constraint::terms) {
        shares[lit.var()] += weight as u128;
    }
    for (share, &cost) in shares.iter_mut().zip(&problem.costs) {
        *share = cost as u128 * SCALE / (*share).max(1);
    }
    let demands = problem.constraints().enumerate().filter(move |(_, it)| is_demand(it));
    demands
        .map(move |(id, it)| (id, it.lits.iter().map(|lit| shares[lit.var()]).min().unwrap_or(0)))
}
