//! Any search as a subsolver.

use super::{Search, Step};
use crate::proof::Why;
use crate::subsolver::{Subsolver, Turn};
use crate::task::{Halt, Task};
use crate::thresholds::WORK_PER_SLICE;

pub(crate) struct Searcher<'a> {
    search: Box<dyn Search + 'a>,
    /// It looks only for solutions that cost less.
    limit: i64,
    why: Why,
    /// The work that the scheduler has been told of, so that its setting up counts too.
    reported: u64,
}

impl<'a> Searcher<'a> {
    pub fn new(search: Box<dyn Search + 'a>, limit: i64, why: impl Into<Why>) -> Self {
        Self { search, limit, why: why.into(), reported: 0 }
    }
}

impl Subsolver for Searcher<'_> {
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
        let (until, mut values) = (self.search.work().saturating_add(work), Vec::new());
        let is_done = |task: &Task<'_>| task.known().bound >= self.limit.min(task.cutoff());
        // A search without costs would find the same solution for ever.
        let mut is_spent = false;
        while self.search.work() < until && !is_done(task) && !is_spent {
            task.check_time()?;
            let limit = self.limit.min(task.cutoff());
            match self.search.advance(limit, self.search.work() + WORK_PER_SLICE, &mut values) {
                Step::Found(_) => {
                    is_spent = task.problem.cost(&values) >= limit;
                    task.offer(&values);
                }
                Step::Exhausted => task.raise(limit, self.why.clone()),
                Step::Paused => {}
            }
        }
        task.stats.add("nodes", self.search.take_nodes());
        let before = std::mem::replace(&mut self.reported, self.search.work());
        Ok(Turn::of(self.reported - before).done_if(is_spent || is_done(task)))
    }
}
