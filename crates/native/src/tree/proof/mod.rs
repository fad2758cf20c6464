//! The tree searches in a proof.

#[cfg(test)]
mod tests;
mod trial;

use super::branch_and_bound::BranchAndBound;
use super::plan::Planner;
use crate::problem::index::Index;
use crate::proof::{Id, Justification, Log, Obligation, Unproved};
use crate::search::writer::Writer;
use crate::search::{SearchMode, advance, with_cliques, write_all};
use crate::settings::Settings;
use crate::symmetry::{Stabiliser, Symmetries};
use crate::thresholds::{MOST_SYMMETRY_EFFORT, ONSETS};

/// A tree search with these techniques has found nothing cheaper, with so much work.
#[derive(Clone, Copy)]
pub(crate) struct ByTree(pub Settings, pub u64);

impl Justification for ByTree {
    fn derive(&self, log: &mut Log<'_>, obligation: Obligation<'_>) -> Result<Id, Unproved> {
        let settings = &self.0;
        if let Some(bound) = derive_plainly(log, obligation, settings, ONSETS.plainly_proved_work)?
        {
            return Ok(bound);
        }
        with_cliques(log, obligation, settings.cliques, |log, obligation, index| {
            let symmetries = match settings.symmetry {
                true => Symmetries::find_group(
                    index,
                    MOST_SYMMETRY_EFFORT.max(self.1),
                    obligation.request,
                ),
                false => Symmetries::default(),
            };
            derive_by_tree(log, obligation, index, settings, &symmetries)
        })
    }
}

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
