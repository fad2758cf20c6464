//! The learner's turns on a task. It keeps its clauses from one to the next, whatever runs between them.

use gridproof_program::Limit;

use super::{Counters, Learner, eliminate};
use crate::backtrack::Settings;
use crate::backtrack::index::Index;
use crate::backtrack::symmetry;
use crate::backtrack::tree::{Search, Step};
use crate::certify::Justification;
use crate::problem::Problem;
use crate::task::{Halt, Task};
use crate::thresholds::{
    ASCENT_SHARE, MOST_COUNTER_CLAUSES, WORK_BEFORE_COUNTERS, WORK_BEFORE_SIMPLIFYING_PER_ITEM,
    WORK_PER_SLICE,
};

const BYTES_PER_COUNTER_CLAUSE: usize = 250;

/// It is set up at its first turn.
#[derive(Default)]
pub(in crate::backtrack) struct Learning {
    pub(super) learner: Option<Box<Learner>>,
    has_counters: bool,
    /// Counters that were too many may suit a lower limit.
    counters_tried_at: u64,
    has_simplified: bool,
    eliminates: bool,
    /// The problem that keeps only the first of symmetric solutions.
    leaders: Option<Problem>,
    /// The cost of the solution that the learner steers for.
    guide: Option<i64>,
    ascent: Ascent,
}

/// Stretches in which the learner assumes a limit just above the bound, so that a stopped run has a better bound.
#[derive(Default)]
struct Ascent {
    limit: Option<i64>,
    stride: i64,
    /// The work at which the current stretch ends, or the next begins.
    until: u64,
}

impl Learning {
    pub fn work(&self) -> u64 {
        self.learner.as_ref().map_or(0, |learner| learner.work())
    }

    /// Looks for ever cheaper solutions, until the task is settled or about `effort` is spent.
    pub fn run(
        &mut self,
        task: &mut Task<'_>,
        settings: &Settings,
        effort: u64,
    ) -> Result<(), Halt> {
        if effort == 0 || task.is_settled() {
            return Ok(());
        }
        let (until, memory) = (self.work().saturating_add(effort), task.request.memory_limit);
        if self.learner.is_none() && Learner::bytes(task.problem) > memory {
            return Err(Halt::Limit(Limit::Memory));
        }
        let mut values = Vec::new();
        while self.work() < until && !task.is_settled() {
            task.check_time()?;
            self.strengthen(task, settings);
            let justification = self.justification();
            let learner = self
                .learner
                .get_or_insert_with(|| Box::new(Learner::new(task.problem, memory / 4)));
            if let Some(best) =
                task.known().best.as_ref().filter(|best| self.guide != Some(best.cost))
            {
                self.guide = Some(best.cost);
                learner.guide(&best.values);
            }
            if self.has_counters && settings.deepening {
                self.ascent.steer(learner, task);
            }
            let pause = until.min(learner.work() + WORK_PER_SLICE);
            match learner.advance(task.cutoff(), pause, &mut values) {
                Step::Found(_) => task.offer(&values[..task.problem.num_vars()]),
                Step::Exhausted => match self.ascent.limit.filter(|_| !learner.is_refuted) {
                    Some(limit) => task.raise(limit, justification),
                    None => task.settle(justification),
                },
                Step::Paused => {}
            }
            task.stats.add("nodes", learner.take_nodes());
        }
        Ok(())
    }

    /// The same beside other methods, which may do without it where memory is short.
    pub fn assist(
        &mut self,
        task: &mut Task<'_>,
        settings: &Settings,
        effort: u64,
    ) -> Result<(), Halt> {
        match self.run(task, settings, effort) {
            Err(Halt::Limit(Limit::Memory)) => Ok(()),
            ended => ended,
        }
    }

    fn justification(&self) -> Justification {
        match self.leaders {
            Some(_) => Justification::Unwritten,
            None => Justification::Learning {
                has_counters: self.has_counters,
                eliminates: self.eliminates,
            },
        }
    }

    /// Starts again with counters, or without symmetric solutions or eliminated variables, once the work so far shows that to be worth it.
    fn strengthen(&mut self, task: &mut Task<'_>, settings: &Settings) {
        let (work, memory) = (self.work(), task.request.memory_limit / 4);
        if work < WORK_BEFORE_COUNTERS {
            return;
        }
        let simplifies =
            !self.has_simplified && work >= WORK_BEFORE_SIMPLIFYING_PER_ITEM * task.problem.size();
        let lacks_counters = !self.has_counters && task.cutoff() < task.problem.ceiling();
        if !(simplifies || lacks_counters && work >= 2 * self.counters_tried_at) {
            return;
        }
        self.counters_tried_at = work;
        self.has_simplified |= simplifies;
        if simplifies && settings.symmetry && !task.wants_proof {
            self.leaders = symmetry::lex_leaders(&Index::new(task.problem), task.request);
        }
        let problem = self.leaders.as_ref().unwrap_or(task.problem);
        let (smaller, elimination) = (simplifies || self.eliminates)
            .then(|| eliminate(problem, task.request))
            .flatten()
            .unzip();
        let problem = smaller.as_ref().unwrap_or(problem);
        let counters = Counters::new(
            problem,
            task.cutoff(),
            MOST_COUNTER_CLAUSES.min(memory / BYTES_PER_COUNTER_CLAUSE),
        );
        if simplifies && (self.leaders.is_some() || smaller.is_some())
            || !self.has_counters && counters.is_some()
        {
            (self.has_counters, self.eliminates) = (counters.is_some(), smaller.is_some());
            (self.guide, self.ascent) = Default::default();
            let mut learner =
                Learner::with_counters(problem, &counters.unwrap_or_default(), memory)
                    .after(elimination);
            learner.trail.work += work;
            self.learner = Some(Box::new(learner));
        }
    }
}

impl Ascent {
    /// Begins or ends a stretch, or raises a limit that the bound has reached.
    fn steer(&mut self, learner: &mut Learner, task: &Task<'_>) {
        let (work, bound) = (learner.work(), task.known().bound);
        match self.limit {
            Some(limit) if limit <= bound => self.stride = self.stride.saturating_mul(2),
            Some(limit) if work >= self.until || limit >= task.cutoff() => {
                (self.stride, self.until) = (self.stride / 4, work + work / 4);
                self.limit = learner.assume_below(None);
                return;
            }
            None if work >= self.until => self.until = work + work / 4 / ASCENT_SHARE,
            _ => return,
        }
        self.stride = self.stride.min((task.cutoff() - bound) / 4).max(1);
        self.limit =
            learner.assume_below(Some(bound + self.stride).filter(|&limit| limit < task.cutoff()));
    }
}
