//! Refutes a problem without costs whose rows need more in all than its variables can give, as when tiles lack area.
//!
//! Neither propagation nor learning sees that, but the linear relaxation does. One tableau for the root is affordable where
//! a tableau for each node is not.

use super::branch_and_bound::BranchAndBound;
use crate::problem::index::Index;
use crate::proof::{Id, Justification, Log, Obligation, Unproved};
use crate::search::writer::Writer;
use crate::search::{Search, SearchMode, Tree, write_all};
use crate::settings::Settings;
use crate::subsolver::Instance;
use crate::symmetry::Stabiliser;
use crate::task::{Halt, Task};
use crate::thresholds::LARGEST_ROOT_TABLEAU;

fn entries(instance: &Instance) -> u64 {
    instance.problem.num_constraints() as u64 * (instance.problem.num_vars() as u64 + 8)
}

/// About the work of looking for one, if the problem suits that.
pub(crate) fn cost(instance: &Instance) -> Option<u64> {
    let Instance { problem, settings, has_costs, .. } = instance;
    let is_on = settings.propagate && settings.dual && settings.simplex;
    let suits = is_on && !has_costs && entries(instance) <= LARGEST_ROOT_TABLEAU;
    suits.then(|| entries(instance) * (problem.num_constraints() as u64 + 8) / 4)
}

/// The search whose root has the argument, if there is one.
fn tree<'a>(index: &'a Index<'a>) -> BranchAndBound<'a> {
    BranchAndBound::new(index, &Settings::default(), SearchMode::Optimum, Stabiliser::default())
        .relaxed(true)
}

pub(crate) fn look_for(instance: &Instance, task: &mut Task<'_>) -> Result<u64, Halt> {
    if 32 * entries(instance) > task.request.memory_limit as u64 {
        return Ok(0);
    }
    let mut tree = tree(instance.index());
    tree.solve_root(task.cutoff(), u64::MAX);
    task.raise(tree.root_bound(), CountingArgument);
    Ok(tree.work())
}

/// A sum of the rows cannot hold.
struct CountingArgument;

impl Justification for CountingArgument {
    fn derive(&self, log: &mut Log<'_>, obligation: Obligation<'_>) -> Result<Id, Unproved> {
        let index = Index::new(obligation.problem);
        let writer = Writer::new(log, obligation, &index);
        log.stats.add("counting arguments", 1);
        write_all(log, obligation, writer, &mut tree(&index))
    }
}
