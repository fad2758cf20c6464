//! A bound in linear time, so that a run stopped early on a large part has one.
//!
//! Each variable shares its cost among the constraints that it helps, by weight. A constraint then costs
//! at least its degree times the least share of its variables.

use super::problem::Constraint;
use super::task::Task;
use super::thresholds::Onsets;

const SCALE: u128 = 1 << 20;

pub(super) fn raise_bound(task: &mut Task<'_>, onsets: Onsets) {
    let problem = task.problem;
    if problem.num_vars() < onsets.cost_splitting_vars {
        return;
    }
    let is_demand = |it: &Constraint<'_>| it.lits.iter().all(|lit| lit.is_positive());
    let mut shares = vec![0_u128; problem.num_vars()];
    for (lit, weight) in problem.constraints().filter(is_demand).flat_map(Constraint::terms) {
        shares[lit.var()] += weight as u128;
    }
    for (share, &cost) in shares.iter_mut().zip(&problem.costs) {
        *share = cost as u128 * SCALE / (*share).max(1);
    }
    let least_costs = problem.constraints().filter(is_demand).map(|constraint| {
        let least_share = constraint.lits.iter().map(|lit| shares[lit.var()]).min().unwrap_or(0);
        // Only a constraint that cannot hold overflows, and then any bound is true.
        least_share.saturating_mul(constraint.degree as u128)
    });
    let bound = least_costs.fold(0, u128::saturating_add).div_ceil(SCALE);
    task.raise(bound.try_into().unwrap_or(i64::MAX));
}
