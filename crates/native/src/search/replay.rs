//! A search in a proof. It runs at the known limit and keeps a journal, which becomes sums and clauses.

use super::journal::Event;
use super::writer::Writer;
use super::{Search, Step};
use crate::problem::index::Index;
use crate::proof::{Id, Log, Obligation, Unproved};
use crate::simplify::cliques;
use crate::thresholds::WORK_PER_SLICE;

/// Has `derive` meet the obligation, for the problem with its cliques merged if it `merges` them.
pub(crate) fn with_cliques(
    log: &mut Log<'_>,
    obligation: Obligation<'_>,
    merges: bool,
    derive: impl FnOnce(&mut Log<'_>, Obligation<'_>, &Index<'_>) -> Result<Id, Unproved>,
) -> Result<Id, Unproved> {
    let index = Index::new(obligation.problem);
    let Some(problem) = &merges.then(|| cliques::merge(&index)).flatten() else {
        return derive(log, obligation, &index);
    };
    let rows = &cliques::derive(log, obligation, &index, problem)?;
    log.stats.add("parts with cliques", 1);
    derive(log, Obligation { problem, rows, ..obligation }, &Index::new(problem))
}

pub(crate) fn write_all(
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
pub(crate) fn advance(
    search: &mut dyn Search,
    limit: i64,
    work: u64,
) -> Result<(Vec<Event>, bool), Unproved> {
    search.journal().0 = Some(Vec::new());
    let step = search.advance(limit, search.work() + work, &mut Vec::new());
    let events = search.journal().0.take().unwrap_or_default();
    match step {
        Step::Found(_) => Err(Unproved::Refuted),
        step => Ok((events, step == Step::Exhausted)),
    }
}
