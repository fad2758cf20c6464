//! Refutes a problem without costs whose rows need more in all than its variables can give, as when tiles lack area.
//!
//! Neither propagation nor learning sees that, but the linear relaxation does. One tableau for the root is affordable where
//! a tableau for each node is not.

use super::Settings;
use super::branch_and_bound::BranchAndBound;
use super::index::Index;
use super::symmetry::Stabiliser;
use super::tree::{SearchMode, Tree};
use crate::certify::Justification;
use crate::problem::Problem;
use crate::task::Task;
use crate::thresholds::LARGEST_ROOT_TABLEAU;

/// About the work of looking for one, if the problem suits that.
pub(super) fn price(problem: &Problem, settings: &Settings, memory: usize) -> Option<u64> {
    let rows = problem.num_constraints() as u64;
    let entries = rows * (problem.num_vars() as u64 + 8);
    let fits = entries <= LARGEST_ROOT_TABLEAU.min(memory as u64 / 32);
    let is_on = settings.propagate && settings.dual && settings.simplex;
    (fits && is_on && !problem.has_costs()).then(|| entries * (rows + 8) / 4)
}

/// The search whose root has the argument, if there is one.
pub(super) fn tree<'a>(index: &'a Index<'a>) -> BranchAndBound<'a> {
    BranchAndBound::new(index, &Settings::default(), SearchMode::Optimum, Stabiliser::default())
        .relaxed(true)
}

pub(super) fn look_for(task: &mut Task<'_>) {
    let index = Index::new(task.problem);
    let mut tree = tree(&index);
    tree.solve_root(task.cutoff(), u64::MAX);
    task.raise(tree.root_bound(), Justification::CountingArgument);
}
