//! The learner's turns on a task. It keeps its clauses from one to the next, whatever runs between them.

use gridproof_program::Limit;

use super::Learner;
use crate::backtrack::tree::{Search, Step};
use crate::certify::Justification;
use crate::task::{Halt, Task};
use crate::thresholds::WORK_PER_SLICE;

/// It is set up at its first turn.
#[derive(Default)]
pub(crate) struct Learning<'a>(Option<Box<Learner<'a>>>);

impl<'a> Learning<'a> {
    pub fn work(&self) -> u64 {
        self.0.as_ref().map_or(0, |learner| learner.work())
    }

    /// Looks for ever cheaper solutions, until the task is settled or about `effort` is spent.
    pub fn run(&mut self, task: &mut Task<'a>, effort: u64) -> Result<(), Halt> {
        if effort == 0 || task.is_settled() {
            return Ok(());
        }
        let (until, memory) = (self.work().saturating_add(effort), task.request.memory_limit);
        if self.0.is_none() && Learner::bytes(task.problem) > memory {
            return Err(Halt::Limit(Limit::Memory));
        }
        let learner =
            self.0.get_or_insert_with(|| Box::new(Learner::new(task.problem, memory / 4)));
        let mut values = Vec::new();
        while learner.work() < until && !task.is_settled() {
            task.check_time()?;
            let pause = until.min(learner.work() + WORK_PER_SLICE);
            match learner.advance(task.cutoff(), pause, &mut values) {
                Step::Found(_) => task.offer(&values),
                Step::Exhausted => task.settle(Justification::Learning),
                Step::Paused => {}
            }
            task.stats.add("nodes", learner.take_nodes());
        }
        Ok(())
    }

    /// The same beside other methods, which may do without it where memory is short.
    pub fn assist(&mut self, task: &mut Task<'a>, effort: u64) -> Result<(), Halt> {
        match self.run(task, effort) {
            Err(Halt::Limit(Limit::Memory)) => Ok(()),
            ended => ended,
        }
    }
}
