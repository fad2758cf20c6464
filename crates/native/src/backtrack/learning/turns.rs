//! The learner's turns on a task. It keeps its clauses from one to the next, whatever runs between them.

use gridproof_program::Limit;

use super::{Counters, Learner};
use crate::backtrack::tree::{Search, Step};
use crate::certify::Justification;
use crate::task::{Halt, Task};
use crate::thresholds::{MOST_COUNTER_CLAUSES, WORK_BEFORE_COUNTERS, WORK_PER_SLICE};

const BYTES_PER_COUNTER_CLAUSE: usize = 250;

/// It is set up at its first turn.
#[derive(Default)]
pub(crate) struct Learning<'a> {
    learner: Option<Box<Learner<'a>>>,
    has_counters: bool,
    /// Counters that were too many may suit a lower limit.
    counters_tried_at: u64,
}

impl<'a> Learning<'a> {
    pub fn work(&self) -> u64 {
        self.learner.as_ref().map_or(0, |learner| learner.work())
    }

    /// Looks for ever cheaper solutions, until the task is settled or about `effort` is spent.
    pub fn run(&mut self, task: &mut Task<'a>, effort: u64) -> Result<(), Halt> {
        if effort == 0 || task.is_settled() {
            return Ok(());
        }
        let (until, memory) = (self.work().saturating_add(effort), task.request.memory_limit);
        if self.learner.is_none() && Learner::bytes(task.problem) > memory {
            return Err(Halt::Limit(Limit::Memory));
        }
        let learner =
            self.learner.get_or_insert_with(|| Box::new(Learner::new(task.problem, memory / 4)));
        let mut values = Vec::new();
        while learner.work() < until && !task.is_settled() {
            task.check_time()?;
            let work = learner.work();
            if !self.has_counters && work >= WORK_BEFORE_COUNTERS.max(2 * self.counters_tried_at) {
                self.counters_tried_at = work;
                let most = MOST_COUNTER_CLAUSES.min(memory / 4 / BYTES_PER_COUNTER_CLAUSE);
                if let Some(counters) = Counters::new(task.problem, task.cutoff(), most) {
                    **learner = Learner::with_counters(task.problem, &counters, memory / 4);
                    learner.trail.work += work;
                    self.has_counters = true;
                }
            }
            let pause = until.min(learner.work() + WORK_PER_SLICE);
            match learner.advance(task.cutoff(), pause, &mut values) {
                Step::Found(_) => task.offer(&values),
                Step::Exhausted => {
                    task.settle(Justification::Learning { has_counters: self.has_counters })
                }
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
