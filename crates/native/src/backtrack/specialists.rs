//! Searches for structures that few problems have, and on which they are far quicker than the tree.

use super::Settings;
use super::bitsets::stable_sets;
use super::index::Index;
use super::learning::{Learner, eliminate};
use super::local::Walk;
use super::tighten::Packings;
use super::tree::{Search, Step};
use crate::certify::Justification;
use crate::task::{Halt, Task};
use crate::thresholds::{SPECIALIST_SHARE, WORK_PER_SLICE};

pub(super) struct Specialist {
    search: Box<dyn Search + Send>,
    /// It gets this many times the tree's work.
    share: u64,
    /// It looks only for solutions that cost less.
    limit: i64,
    justification: Justification,
}

/// Those that suit the problem. It may raise the bound to a packing's.
pub(super) fn specialists(
    task: &mut Task<'_>,
    index: &Index<'_>,
    settings: &Settings,
) -> Vec<Specialist> {
    let (mut specialists, memory) = (Vec::new(), task.request.memory_limit / 4);
    if settings.bitsets
        && !task.wants_proof
        && let Some(search) = stable_sets(index)
    {
        let justification = Justification::Unwritten;
        specialists.push(Specialist {
            search,
            share: SPECIALIST_SHARE,
            limit: i64::MAX,
            justification,
        });
    }
    if Learner::bytes(index.problem) > memory / 2 {
        return specialists;
    }
    let justification = Justification::Tightening(*settings);
    let (tight, limit) = match index.has_costs() {
        true if settings.packing && settings.learning => {
            let packings = Packings::find(index);
            task.raise(packings.bound, justification.clone());
            if packings.bound == 0 || packings.bound < task.known().bound || task.is_settled() {
                return specialists;
            }
            (Some(packings.without_costs(index.problem)), packings.bound + index.grain)
        }
        false if settings.local && index.problem.constraints().all(|row| row.is_clause()) => {
            (None, i64::MAX)
        }
        _ => return specialists,
    };
    let problem = tight.as_ref().unwrap_or(index.problem);
    let (smaller, elimination) = eliminate(problem, task.request).unzip();
    let problem = smaller.as_ref().unwrap_or(problem);
    if settings.local
        && let Some(walk) = Walk::new(problem, elimination.clone(), task.request.seed)
    {
        // It never ends without a solution, and so raises no bound.
        specialists.push(Specialist {
            search: Box::new(walk),
            share: 1,
            limit,
            justification: Justification::Zero,
        });
    }
    if tight.is_some() {
        let search = Box::new(Learner::new(problem, memory / 2).after(elimination));
        specialists.push(Specialist { search, share: SPECIALIST_SHARE, limit, justification });
    }
    specialists
}

impl Specialist {
    pub fn is_done(&self, task: &Task<'_>) -> bool {
        task.known().bound >= self.limit.min(task.cutoff())
    }

    /// Searches until it has had its share of the `clock`, and returns the work of that.
    pub fn keep_pace(&mut self, task: &mut Task<'_>, clock: u64) -> Result<u64, Halt> {
        let (before, mut values) = (self.search.work(), Vec::new());
        while self.search.work() < self.share * clock && !self.is_done(task) {
            task.check_time()?;
            let (limit, pause) =
                (self.limit.min(task.cutoff()), self.search.work() + WORK_PER_SLICE);
            match self.search.advance(limit, pause, &mut values) {
                Step::Found(_) => task.offer(&values),
                Step::Exhausted => task.raise(limit, self.justification.clone()),
                Step::Paused => {}
            }
        }
        task.stats.add("nodes", self.search.take_nodes());
        Ok(self.search.work() - before)
    }
}
