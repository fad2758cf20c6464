//! Depth-first searches: branch and bound for any rows, and searches on bitsets for some.

pub(crate) mod bitsets;
mod branch_and_bound;
pub(crate) mod branch_and_cut;
mod deepening;
mod glance;
mod parallel;
pub(crate) mod plan;
pub(crate) mod proof;
mod state;

pub(crate) use deepening::start;
pub(crate) use glance::glance;

use crate::search::Searcher;
use crate::subsolver::{Instance, Portfolio, Started};
use crate::task::Task;

pub(crate) fn start_on_stable_sets<'a>(
    instance: &'a Instance,
    task: &mut Task<'_>,
    _: Portfolio,
) -> Started<'a> {
    let search = bitsets::stable_sets(instance.search_index(task.request)?);
    Ok(search.map(|search| Box::new(Searcher::new(search, i64::MAX, bitsets::ByStableSets)) as _))
}
