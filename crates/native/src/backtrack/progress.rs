//! The searches that take turns with the tree, and keep their state from one call of the engine to the next.
//!
//! Each earns a share of the tree's work, and starts in debt for its setting up. So a part that is soon settled pays nothing.

use super::branch_and_bound::RootBound;
use super::connected::Relaxed;
use super::index::Index;
use super::learning::Learning;
use super::specialists::{Specialist, specialists};
use super::symmetry::Quotients;
use super::{Settings, counting_argument};
use crate::task::{Halt, Task};
use crate::thresholds::{QUOTIENT_SHARE, WORK_BEFORE_QUOTIENTS, WORK_BEFORE_SPECIALISTS_PER_ITEM};

#[derive(Default)]
pub(crate) struct Progress {
    pub(super) learning: Learning,
    /// For a problem with graphs.
    pub(super) relaxed: Option<Box<Relaxed>>,
    /// The work of all searches so far.
    pub(super) work: u64,
    /// The work of the tree, which the others earn their shares of.
    clock: u64,
    specialists: Option<Vec<Specialist>>,
    root_bound: RootBound,
    specialist_work: u64,
    /// The work from which a counting argument is worth a look, once that is known.
    counting_due: Option<u64>,
    quotients: Quotients,
    quotient_work: u64,
}

impl Progress {
    /// Gives the learner a turn, unless memory is short, and the searches that need no tree their share of it.
    pub fn assist(&mut self, task: &mut Task<'_>, effort: u64) -> Result<(), Halt> {
        let settings = &Settings::default();
        for _ in 0..8 {
            self.learning.assist(task, settings, effort / 8)?;
            if !task.problem.has_costs() {
                self.run_specialists(task, None, settings)?;
            }
            self.take_side_turns(task, settings)?;
        }
        Ok(())
    }

    /// Lets the specialists and the quotients catch up with so much more work of the tree. Returns their work.
    pub(super) fn keep_pace(
        &mut self,
        task: &mut Task<'_>,
        index: &Index<'_>,
        settings: &Settings,
        tree_work: u64,
    ) -> Result<u64, Halt> {
        self.clock += tree_work;
        let mut work =
            if settings.dual { self.root_bound.keep_pace(task, index, self.clock)? } else { 0 };
        work += self.run_specialists(task, Some(index), settings)?;
        Ok(work + self.take_side_turns(task, settings)?)
    }

    /// Without an index, they are set up on the task's own problem. Returns their work.
    fn run_specialists(
        &mut self,
        task: &mut Task<'_>,
        index: Option<&Index<'_>>,
        settings: &Settings,
    ) -> Result<u64, Halt> {
        let (clock, problem) = (self.clock.max(self.learning.work() / 2), task.problem);
        let earned = clock.saturating_sub(
            WORK_BEFORE_SPECIALISTS_PER_ITEM * index.map_or(problem.size(), Index::size),
        );
        if earned == 0 || task.is_settled() {
            return Ok(0);
        }
        let specialists = self.specialists.get_or_insert_with(|| match index {
            Some(index) => specialists(task, index, settings),
            None => specialists(task, &Index::new(problem), settings),
        });
        let work = specialists
            .iter_mut()
            .map(|it| it.keep_pace(task, earned))
            .sum::<Result<u64, Halt>>()?;
        specialists.retain(|specialist| !specialist.is_done(task));
        self.specialist_work += work;
        Ok(work)
    }

    /// The counting argument and the quotients earn their shares of all the other work. Returns their own.
    fn take_side_turns(&mut self, task: &mut Task<'_>, settings: &Settings) -> Result<u64, Halt> {
        let others = self.clock + self.specialist_work + self.learning.work();
        let price = || counting_argument::price(task.problem, settings, task.request.memory_limit);
        if others >= *self.counting_due.get_or_insert_with(|| price().unwrap_or(u64::MAX))
            && !task.is_settled()
        {
            self.counting_due = Some(u64::MAX);
            counting_argument::look_for(task);
        }
        let debt = WORK_BEFORE_QUOTIENTS + WORK_BEFORE_SPECIALISTS_PER_ITEM * task.problem.size();
        let share = if task.known().best.is_some() { QUOTIENT_SHARE } else { 1 };
        let (earned, before) = (others.saturating_sub(debt) / share, self.quotient_work);
        while settings.symmetry
            && self.quotient_work < earned
            && !self.quotients.is_done()
            && !task.is_settled()
        {
            task.check_time()?;
            self.quotient_work += self.quotients.take_turn(task, settings)?;
        }
        Ok(self.quotient_work - before)
    }
}
