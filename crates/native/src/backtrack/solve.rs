//! Settles one task: a short plain search, and if that is not enough, everything else.

use gridproof_program::Limit;

use super::branch_and_bound::BranchAndBound;
use super::driver::Driver;
use super::index::Index;
use super::plan::Planner;
use super::symmetry::{Stabiliser, Symmetries};
use super::tree::{Search, SearchMode, Step, Tree};
use super::{Progress, Settings, cliques};
use crate::certify::Justification;
use crate::task::{Halt, Task};
use crate::thresholds::MOST_SYMMETRY_EFFORT;

pub(super) fn solve(
    task: &mut Task<'_>,
    settings: &Settings,
    effort: u64,
    progress: &mut Progress,
) -> Result<(), Halt> {
    let index = Index::new(task.problem);
    let threads = task
        .request
        .threads
        .max(1)
        .min(task.request.memory_limit / Index::bytes_for(task.problem).max(1));
    if threads == 0 {
        return Err(Halt::Limit(Limit::Memory));
    }
    let mut setup_work = search_plainly(task, &index, settings, effort);
    if task.is_settled() {
        return Ok(());
    }
    task.check_time()?;
    let merged = settings.cliques.then(|| cliques::merge(&index)).flatten();
    let index = merged.as_ref().map_or(index, Index::new);
    if merged.is_some() {
        setup_work += search_plainly(task, &index, settings, effort);
    }

    let mut driver = Driver::new(task, &index, progress, settings, threads, effort);
    driver.charge(setup_work + 20 * index.size());
    if driver.open(&index)? {
        return Ok(());
    }
    let symmetries = match settings.symmetry {
        true => {
            Symmetries::find(&index, (effort / 4).min(MOST_SYMMETRY_EFFORT), driver.task.request)
        }
        false => Symmetries::default(),
    };
    driver.task.stats.raise("symmetries", symmetries.len() as u64);
    let (request, stabiliser) = (driver.task.request, Stabiliser::new(&symmetries));
    let planner =
        Planner { index: &index, settings, request, stabiliser, mode: SearchMode::Optimum };
    let plan = planner.plan(driver.task.cutoff(), effort / 2);
    driver.charge(plan.work);
    driver.task.raise(
        index.round_up(plan.bound.max(driver.task.known().bound)),
        Justification::Search(*settings),
    );
    let rises = settings.deepening && driver.task.known().best.is_some();
    driver.deepen(plan, if rises { index.grain } else { i64::MAX })
}

/// Most parts are tiny, and are settled before any costlier technique could be set up.
/// Returns its work.
fn search_plainly(task: &mut Task<'_>, index: &Index<'_>, settings: &Settings, effort: u64) -> u64 {
    if !settings.plain_search_first {
        return 0;
    }
    let effort = effort.min(30_000 + 10 * index.size());
    let mut tree = BranchAndBound::new(index, settings, SearchMode::Optimum, Stabiliser::default());
    let mut values = Vec::new();
    while !task.is_settled() {
        match tree.advance(task.cutoff(), effort, &mut values) {
            Step::Found(_) => task.offer(&values),
            Step::Exhausted => task.settle(Justification::Search(*settings)),
            Step::Paused => break,
        }
        task.raise(tree.root_bound(), Justification::Search(*settings));
    }
    task.raise(tree.root_bound(), Justification::Search(*settings));
    task.stats.add("nodes", tree.take_nodes());
    tree.work()
}
