//! A short plain search. Most components are tiny, and it settles them before anything dearer could be set up.

use super::branch_and_bound::BranchAndBound;
use super::proof::ByTree;
use crate::problem::index::Index;
use crate::search::{Search, SearchMode, Step, Tree};
use crate::settings::Settings;
use crate::subsolver::Instance;
use crate::symmetry::Stabiliser;
use crate::task::{Halt, Task};

/// Returns its work.
pub(crate) fn glance(instance: &Instance, task: &mut Task<'_>) -> Result<u64, Halt> {
    instance.check_memory(task.request)?;
    let work = search(instance.index(), &instance.settings, task);
    let with_cliques = (!task.is_settled()).then(|| instance.clique_index()).flatten();
    Ok(work + with_cliques.map_or(0, |index| search(index, &instance.settings, task)))
}

fn search(index: &Index<'_>, settings: &Settings, task: &mut Task<'_>) -> u64 {
    let (effort, why) = (30_000 + 10 * index.size(), ByTree(*settings, 0));
    let mut tree = BranchAndBound::new(index, settings, SearchMode::Optimum, Stabiliser::default());
    let mut values = Vec::new();
    while !task.is_settled() {
        match tree.advance(task.cutoff(), effort, &mut values) {
            Step::Found(_) => task.offer(&values),
            Step::Exhausted => task.settle(why),
            Step::Paused => break,
        }
        task.raise(tree.root_bound(), why);
    }
    task.raise(tree.root_bound(), why);
    task.stats.add("nodes", tree.take_nodes());
    tree.work() + 10 * index.size()
}
