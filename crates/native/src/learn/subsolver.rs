//! CDCL as a subsolver, and in a proof.

use std::sync::Arc;

use gridproof_program::Limit;

use super::Learner;
use crate::problem::Problem;
use crate::problem::index::Index;
use crate::proof::{Id, Justification, Log, Obligation, Unproved};
use crate::search::writer::Writer;
use crate::search::{Search, Step, write_all};
use crate::settings::Settings;
use crate::simplify::{Counters, eliminate};
use crate::subsolver::{Instance, Portfolio, Started, Subsolver, Turn};
use crate::symmetry::{self, Leaders};
use crate::task::{Halt, Task};
use crate::thresholds::{
    FAVOUR, MOST_COUNTER_CLAUSES, WORK_BEFORE_COUNTERS, WORK_BEFORE_SIMPLIFYING_PER_ITEM,
    WORK_PER_SLICE,
};

const BYTES_PER_COUNTER_CLAUSE: usize = 250;
/// Those of a square.
const FEW_SYMMETRIES: usize = 7;

/// It is set up at its first turn.
#[derive(Default)]
pub(crate) struct Learning {
    pub(super) learner: Option<Box<Learner>>,
    has_counters: bool,
    /// Counters that were too many may suit a lower limit.
    counters_tried_at: u64,
    has_simplified: bool,
    eliminates: bool,
    /// The problem that keeps only the first of symmetric solutions.
    leaders: Option<Arc<Leaders>>,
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
        let mut values = Vec::new();
        while self.work() < until && !task.is_settled() {
            task.check_time()?;
            self.strengthen(task, settings);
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
            let (step, is_refuted) =
                (learner.advance(task.cutoff(), pause, &mut values), learner.is_refuted);
            task.stats.add("nodes", learner.take_nodes());
            match step {
                Step::Found(_) => task.offer(&values[..task.problem.num_vars()]),
                Step::Exhausted => match self.ascent.limit.filter(|_| !is_refuted) {
                    Some(limit) => task.raise(limit, self.justification()),
                    None => task.settle(self.justification()),
                },
                Step::Paused => {}
            }
        }
        Ok(())
    }

    fn justification(&self) -> Learned {
        let Self { has_counters, eliminates, .. } = *self;
        Learned { has_counters, eliminates, leaders: self.leaders.clone() }
    }

    /// Starts again with counters, or without symmetric solutions or eliminated variables, once the work so far shows that to be worth it.
    fn strengthen(&mut self, task: &mut Task<'_>, settings: &Settings) {
        let (work, memory) = (self.work(), task.request.memory_limit / 4);
        let is_late = settings.onsets.has_debts;
        if is_late && work < WORK_BEFORE_COUNTERS {
            return;
        }
        let simplifies = !self.has_simplified
            && (!is_late || work >= WORK_BEFORE_SIMPLIFYING_PER_ITEM * task.problem.size());
        let lacks_counters = !self.has_counters && task.cutoff() < task.problem.ceiling();
        if !(simplifies || lacks_counters && work >= 2 * self.counters_tried_at) {
            return;
        }
        self.counters_tried_at = work;
        self.has_simplified |= simplifies;
        if simplifies && settings.symmetry {
            self.leaders =
                symmetry::lex_leaders(&Index::new(task.problem), task.request).map(Arc::new);
        }
        let problem = self.leaders.as_ref().map_or(task.problem, |it| &it.problem);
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
            None if work >= self.until => self.until = work + work / 4 / FAVOUR,
            _ => return,
        }
        self.stride = self.stride.min((task.cutoff() - bound) / 4).max(1);
        self.limit =
            learner.assume_below(Some(bound + self.stride).filter(|&limit| limit < task.cutoff()));
    }
}

struct Cdcl<'a> {
    learning: Learning,
    settings: &'a Settings,
    /// Its share before the first solution, and after it.
    shares: [f64; 2],
    /// Whether it is a covering, packing or partitioning with costs.
    suits_relaxation: bool,
}

pub(crate) fn start<'a>(instance: &'a Instance, task: &mut Task<'_>, _: Portfolio) -> Started<'a> {
    if Learner::bytes(task.problem) > task.request.memory_limit {
        return Err(Halt::Limit(Limit::Memory));
    }
    // A clause says little of rows that count, and bounds say little of conditions and graphs.
    let problem = task.problem;
    let first = if problem.mostly_counts() && !problem.has_graphs() { 1.0 } else { 4.0 };
    let later = if problem.has_conditions() { 0.5 } else { 0.0625 };
    let shares = [first, if problem.has_graphs() { 1.0 } else { later }];
    Ok(Some(Box::new(Cdcl {
        learning: Learning::default(),
        settings: &instance.settings,
        shares,
        suits_relaxation: instance.has_costs && !problem.has_graphs() && !problem.has_conditions(),
    })))
}

impl Subsolver for Cdcl<'_> {
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
        let before = self.learning.work();
        self.learning.run(task, self.settings, work)?;
        // Where it does not soon find a first solution, a relaxation may lead to one.
        let is_late = self.suits_relaxation && before > 1000 * task.problem.size();
        let first = if is_late { self.shares[0].min(1.0) } else { self.shares[0] };
        // The other searches can use little of a group with many generators.
        let has_leaders =
            self.learning.leaders.as_ref().is_some_and(|it| it.permutations.len() > FEW_SYMMETRIES);
        let later = if has_leaders { self.shares[1].max(1.0) } else { self.shares[1] };
        let share = Some(if task.known().best.is_some() { later } else { first });
        Ok(Turn { share, ..Turn::of(self.learning.work() - before) })
    }
}

/// Clause learning has found nothing cheaper.
#[derive(Default)]
pub(crate) struct Learned {
    pub has_counters: bool,
    pub eliminates: bool,
    pub leaders: Option<Arc<Leaders>>,
}

impl Justification for Learned {
    fn derive(&self, log: &mut Log<'_>, obligation: Obligation<'_>) -> Result<Id, Unproved> {
        let index = Index::new(obligation.problem);
        let mut writer = Writer::new(log, obligation, &index);
        self.leaders.iter().for_each(|leaders| writer.keep_leaders(log, leaders));
        let problem = self.leaders.as_ref().map_or(obligation.problem, |it| &it.problem);
        write_learning(log, obligation, writer, problem, self.has_counters, self.eliminates)
    }
}

/// The writer has the names and the rows of `problem`.
pub(super) fn write_learning(
    log: &mut Log<'_>,
    obligation: Obligation<'_>,
    mut writer: Writer<'_>,
    problem: &Problem,
    has_counters: bool,
    eliminates: bool,
) -> Result<Id, Unproved> {
    let eliminated = eliminates.then(|| eliminate(problem, obligation.request)).flatten();
    if let Some((smaller, elimination)) = &eliminated {
        writer.eliminate(log, elimination, smaller);
    }
    let problem = eliminated.as_ref().map_or(problem, |(smaller, _)| smaller);
    let counters =
        has_counters.then(|| Counters::new(problem, obligation.bound, MOST_COUNTER_CLAUSES));
    let counters = counters.flatten().unwrap_or_default();
    writer.define_counters(log, &counters, &problem.costs, obligation.bound);
    let learner =
        &mut Learner::with_counters(problem, &counters, obligation.request.memory_limit / 4);
    write_all(log, obligation, writer, learner)
}
