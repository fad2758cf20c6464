//! The searches that take turns with the tree, and keep their state from one call of the engine to the next.
//!
//! Each earns a share of the tree's work, and starts in debt for its setting up. So a part that is soon settled pays nothing.

use super::bitsets::stable_sets;
use super::branch_and_bound::RootBound;
use super::connected::Relaxed;
use super::index::Index;
use super::learning::{Learner, Learning};
use super::symmetry::Quotients;
use super::tighten::Packings;
use super::tree::{Search, Step};
use super::{Settings, counting_argument};
use crate::certify::Justification;
use crate::task::{Halt, Task};
use crate::thresholds::{
    QUOTIENT_SHARE, SPECIALIST_SHARE, WORK_BEFORE_QUOTIENTS, WORK_BEFORE_SPECIALISTS_PER_ITEM,
    WORK_PER_SLICE,
};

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

/// A search for a structure that few problems have, and on which it is far quicker than the tree.
struct Specialist {
    search: Box<dyn Search + Send>,
    /// It looks only for solutions that cost less.
    limit: i64,
    justification: Justification,
}

impl Progress {
    /// Gives the learner a turn, unless memory is short, and the searches that need no tree their share of it.
    pub fn assist(&mut self, task: &mut Task<'_>, effort: u64) -> Result<(), Halt> {
        let settings = &Settings::default();
        for _ in 0..8 {
            self.learning.assist(task, settings, effort / 8)?;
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
        if let Some(earned) =
            self.clock.checked_sub(WORK_BEFORE_SPECIALISTS_PER_ITEM * index.size())
        {
            let specialists =
                self.specialists.get_or_insert_with(|| specialists(task, index, settings));
            for specialist in specialists.iter_mut() {
                work += specialist.run(task, SPECIALIST_SHARE * earned)?;
            }
            specialists.retain(|specialist| specialist.limit > task.known().bound);
        }
        self.specialist_work += work;
        Ok(work + self.take_side_turns(task, settings)?)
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

fn specialists(task: &mut Task<'_>, index: &Index<'_>, settings: &Settings) -> Vec<Specialist> {
    let (mut specialists, memory) = (Vec::new(), task.request.memory_limit / 4);
    if settings.packing
        && settings.learning
        && index.has_costs()
        && Learner::bytes(index.problem) < memory
    {
        let (packings, justification) =
            (Packings::find(index), Justification::Tightening(*settings));
        task.raise(packings.bound, justification.clone());
        if packings.bound > 0 && packings.bound == task.known().bound && !task.is_settled() {
            let search =
                Box::new(Learner::simplified(&packings.without_costs(index.problem), memory / 2));
            specialists.push(Specialist {
                search,
                limit: packings.bound + index.grain,
                justification,
            });
        }
    }
    if settings.bitsets
        && !task.wants_proof
        && let Some(search) = stable_sets(index)
    {
        specialists.push(Specialist {
            search,
            limit: i64::MAX,
            justification: Justification::Unwritten,
        });
    }
    specialists
}

impl Specialist {
    /// Searches until its work reaches `until`, and returns how much that was.
    fn run(&mut self, task: &mut Task<'_>, until: u64) -> Result<u64, Halt> {
        let (before, mut values) = (self.search.work(), Vec::new());
        while self.search.work() < until && task.known().bound < self.limit.min(task.cutoff()) {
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
