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
use crate::subsolver::{Instance, Portfolio, Started, Subsolver, Turn};
use crate::symmetry::Stabiliser;
use crate::task::{Halt, Task};

fn entries(instance: &Instance) -> u64 {
    instance.problem.num_constraints() as u64 * (instance.problem.num_vars() as u64 + 8)
}

pub(crate) fn applies(instance: &Instance) -> bool {
    let Instance { settings, has_costs, .. } = instance;
    settings.propagate && settings.dual && settings.simplex && !has_costs
}

/// About the work of looking for one.
pub(crate) fn cost(instance: &Instance) -> u64 {
    entries(instance).saturating_mul(instance.problem.num_constraints() as u64 + 8) / 4
}

/// The search whose root has the argument, if there is one.
fn tree<'a>(index: &'a Index<'a>) -> BranchAndBound<'a> {
    BranchAndBound::new(index, &Settings::default(), SearchMode::Optimum, Stabiliser::default())
        .relaxed(true)
}

struct Root<'a>(BranchAndBound<'a>);

pub(crate) fn start<'a>(instance: &'a Instance, task: &mut Task<'_>, _: Portfolio) -> Started<'a> {
    let fits = entries(instance) <= task.request.memory_limit as u64 / 32;
    Ok(fits.then(|| Box::new(Root(tree(instance.index()))) as _))
}

impl Subsolver for Root<'_> {
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
        let before = self.0.work();
        let is_solved = self.0.solve_root(task.cutoff(), before.saturating_add(work));
        task.raise(self.0.root_bound(), CountingArgument);
        Ok(Turn::of(self.0.work() - before).done_if(is_solved))
    }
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
