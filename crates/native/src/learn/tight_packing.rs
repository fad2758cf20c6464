//! CDCL on a tight packing: it finds a solution at the packing's bound, or raises that bound.

use super::Learner;
use super::subsolver::write_learning;
use crate::proof::{Id, Justification, Log, Obligation, Unproved};
use crate::search::journal::Event;
use crate::search::writer::Writer;
use crate::search::{Searcher, with_cliques};
use crate::simplify::packings::Packings;
use crate::subsolver::{Decision, Instance, Portfolio, Started};
use crate::task::Task;

#[derive(Clone, Copy)]
struct Tightening {
    merges_cliques: bool,
}

pub(crate) fn start<'a>(instance: &'a Instance, task: &mut Task<'_>, _: Portfolio) -> Started<'a> {
    let (memory, why) =
        (task.request.memory_limit / 8, Tightening { merges_cliques: instance.settings.cliques });
    if Learner::bytes(&instance.problem) > memory {
        return Ok(None);
    }
    let Some(Decision { problem, elimination, bound, limit }) = instance.decision(task)? else {
        return Ok(None);
    };
    task.raise(*bound, why);
    let search = Learner::new(problem, memory).after(elimination.clone());
    Ok(Some(Box::new(Searcher::new(Box::new(search), *limit, why))))
}

impl Justification for Tightening {
    fn derive(&self, log: &mut Log<'_>, obligation: Obligation<'_>) -> Result<Id, Unproved> {
        with_cliques(log, obligation, self.merges_cliques, |log, obligation, index| {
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
}
