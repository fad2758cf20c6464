//! The searches in a proof. A tree runs at the known limit and keeps a journal, which becomes sums and clauses.

mod orbits;
#[cfg(test)]
mod tests;
mod trial;
mod writer;

use writer::Writer;

use super::branch_and_bound::BranchAndBound;
use super::index::Index;
use super::journal::Event;
use super::learning::{Counters, Learner, eliminate};
use super::plan::Planner;
use super::symmetry::{Stabiliser, Symmetries};
use super::tighten::Packings;
use super::tree::{Search, SearchMode, Step};
use super::{Settings, cliques, counting_argument};
use crate::certify::{Id, Log, Obligation, Unproved};
use crate::problem::Problem;
use crate::thresholds::{MOST_COUNTER_CLAUSES, MOST_SYMMETRY_EFFORT, ONSETS, WORK_PER_SLICE};

/// Meets an obligation by the plain search, if that takes no more than `effort` beyond a few passes over the problem.
pub(crate) fn derive_plainly(
    log: &mut Log<'_>,
    obligation: Obligation<'_>,
    settings: &Settings,
    effort: u64,
) -> Result<Option<Id>, Unproved> {
    if effort == 0 || !settings.plain_search_first {
        return Ok(None);
    }
    let index = Index::new(obligation.problem);
    let mut tree =
        BranchAndBound::new(&index, settings, SearchMode::Optimum, Stabiliser::default());
    let (events, is_done) = advance(&mut tree, obligation.bound, effort + 10 * index.size())?;
    Ok(is_done.then(|| {
        let mut writer = Writer::new(log, obligation, &index);
        writer.write(log, events);
        writer.finish(log)
    }))
}

pub(crate) fn derive(
    log: &mut Log<'_>,
    obligation: Obligation<'_>,
    settings: &Settings,
) -> Result<Id, Unproved> {
    if let Some(bound) = derive_plainly(log, obligation, settings, ONSETS.plainly_proved_work)? {
        return Ok(bound);
    }
    with_cliques(log, obligation, settings, |log, obligation, index| {
        let symmetries = match settings.symmetry {
            true => Symmetries::find_group(index, MOST_SYMMETRY_EFFORT, obligation.request),
            false => Symmetries::default(),
        };
        derive_by_tree(log, obligation, index, settings, &symmetries)
    })
}

pub(crate) fn derive_by_learning(
    log: &mut Log<'_>,
    obligation: Obligation<'_>,
    has_counters: bool,
    eliminates: bool,
) -> Result<Id, Unproved> {
    let index = Index::new(obligation.problem);
    let writer = Writer::new(log, obligation, &index);
    write_learning(log, obligation, writer, obligation.problem, has_counters, eliminates)
}

/// The writer has the names and the rows of `problem`.
fn write_learning(
    log: &mut Log<'_>,
    obligation: Obligation<'_>,
    mut writer: Writer<'_>,
    problem: &Problem,
    has_counters: bool,
    eliminates: bool,
) -> Result<Id, Unproved> {
    let eliminated = eliminates.then(|| eliminate(problem, obligation.request)).flatten();
    if let Some((smaller, elimination)) = &eliminated {
        writer.eliminate(log, elimination, smaller);
    }
    let problem = eliminated.as_ref().map_or(problem, |(smaller, _)| smaller);
    let counters =
        has_counters.then(|| Counters::new(problem, obligation.bound, MOST_COUNTER_CLAUSES));
    let counters = counters.flatten().unwrap_or_default();
    writer.define_counters(log, &counters, &problem.costs, obligation.bound);
    let learner =
        &mut Learner::with_counters(problem, &counters, obligation.request.memory_limit / 4);
    write_all(log, obligation, writer, learner)
}

pub(crate) fn derive_by_counting(
    log: &mut Log<'_>,
    obligation: Obligation<'_>,
) -> Result<Id, Unproved> {
    let index = Index::new(obligation.problem);
    let writer = Writer::new(log, obligation, &index);
    log.stats.add("counting arguments", 1);
    write_all(log, obligation, writer, &mut counting_argument::tree(&index))
}

pub(crate) fn derive_by_tightening(
    log: &mut Log<'_>,
    obligation: Obligation<'_>,
    settings: &Settings,
) -> Result<Id, Unproved> {
    with_cliques(log, obligation, settings, |log, obligation, index| {
        let packings = Packings::find(index);
        let tight = packings.without_costs(index.problem);
        let mut writer = Writer::new(log, obligation, index);
        writer.tighten(log, &packings, &tight);
        if obligation.bound <= packings.bound {
            writer.write(log, vec![Event::Refuted]);
            return Ok(writer.finish(log));
        }
        write_learning(log, obligation, writer, &tight, false, true)
    })
}

fn with_cliques(
    log: &mut Log<'_>,
    obligation: Obligation<'_>,
    settings: &Settings,
    derive: impl FnOnce(&mut Log<'_>, Obligation<'_>, &Index<'_>) -> Result<Id, Unproved>,
) -> Result<Id, Unproved> {
    let index = Index::new(obligation.problem);
    let Some(problem) = &settings.cliques.then(|| cliques::merge(&index)).flatten() else {
        return derive(log, obligation, &index);
    };
    let rows = &cliques::derive(log, obligation, &index, problem)?;
    log.stats.add("parts with cliques", 1);
    derive(log, Obligation { problem, rows, ..obligation }, &Index::new(problem))
}

fn derive_by_tree(
    log: &mut Log<'_>,
    obligation: Obligation<'_>,
    index: &Index<'_>,
    settings: &Settings,
    symmetries: &Symmetries,
) -> Result<Id, Unproved> {
    let (request, stabiliser) = (obligation.request, Stabiliser::new(symmetries));
    let planner = Planner { index, settings, request, stabiliser, mode: SearchMode::Optimum };
    let (mut tree, clauses) = trial::cheapest_tree(planner, symmetries, obligation.bound)?;
    let mut writer = Writer::new(log, obligation, index);
    writer.break_symmetries(log, &clauses);
    write_all(log, obligation, writer, tree.as_mut())
}

fn write_all(
    log: &mut Log<'_>,
    obligation: Obligation<'_>,
    mut writer: Writer<'_>,
    search: &mut dyn Search,
) -> Result<Id, Unproved> {
    loop {
        log.check(obligation.request)?;
        let (events, is_done) = advance(search, obligation.bound, WORK_PER_SLICE)?;
        writer.write(log, events);
        if is_done {
            return Ok(writer.finish(log));
        }
    }
}

/// The events of so much more work, and whether the search is at its end.
fn advance(search: &mut dyn Search, limit: i64, work: u64) -> Result<(Vec<Event>, bool), Unproved> {
    search.journal().0 = Some(Vec::new());
    let step = search.advance(limit, search.work() + work, &mut Vec::new());
    let events = search.journal().0.take().unwrap_or_default();
    match step {
        Step::Found(_) => Err(Unproved::Refuted),
        step => Ok((events, step == Step::Exhausted)),
    }
}
