//! Drives a tree search in rounds, while the local search and the learner take turns with it.

use std::sync::atomic::Ordering::Relaxed;

use super::bitsets::Estimate;
use super::index::Index;
use super::local::Local;
use super::parallel::{ParallelSearch, StopOnDrop, Turn};
use super::plan::{Challenger, TreeChoice, should_yield};
use super::tree::{AnyTree, Step};
use super::{Progress, Settings};
use crate::certify::Justification;
use crate::task::{Halt, Task};
use crate::thresholds::{CHALLENGER_SHARE, LEARNING_SHARE, WORK_BEFORE_THREADS, WORK_PER_SLICE};

pub(super) struct Driver<'r, 't> {
    pub task: &'r mut Task<'t>,
    local: Option<Local<'r>>,
    index: &'r Index<'r>,
    progress: &'r mut Progress,
    has_conditions: bool,
    mostly_counts: bool,
    settings: Settings,
    threads: u64,
    setup_work: u64,
    learning_work: u64,
    /// The leading thread's alone.
    tree_work: u64,
    /// How much of that the specialists have kept pace with.
    paced_work: u64,
    /// That of the challenger, the specialists and the quotients.
    other_work: u64,
    effort: u64,
}

/// A challenger in one round.
struct Challenge<'c, 'a> {
    challenger: &'c mut Challenger<'a>,
    /// Its work before the round.
    start: u64,
    has_won: bool,
}

impl<'c, 'a> Challenge<'c, 'a> {
    fn new(challenger: &'c mut Challenger<'a>) -> Self {
        Self { start: challenger.tree.work(), challenger, has_won: false }
    }
}

impl<'r, 't> Driver<'r, 't> {
    pub fn new(
        task: &'r mut Task<'t>,
        index: &'r Index<'r>,
        progress: &'r mut Progress,
        settings: &Settings,
        threads: usize,
        effort: u64,
    ) -> Self {
        Self {
            local: settings.local.then(|| Local::new(index, task)),
            index,
            progress,
            has_conditions: index.has_conditions(),
            mostly_counts: index.mostly_counts(),
            task,
            settings: *settings,
            threads: threads as u64,
            setup_work: 0,
            learning_work: 0,
            tree_work: 0,
            paced_work: 0,
            other_work: 0,
            effort,
        }
    }

    /// Counts work that was done outside the run against its effort.
    pub fn charge(&mut self, work: u64) {
        self.setup_work += work;
    }

    /// Looks for a good solution, on which the choice of tree depends. True if that settles the task.
    pub fn open(&mut self, index: &Index<'_>) -> Result<bool, Halt> {
        if let Some(local) = &mut self.local {
            local.run(self.task, (self.effort / 4).min(60 * index.size()));
        }
        self.learn((self.effort / 4).min(1_000_000 + 100 * index.size()))?;
        if self.task.is_settled() { Ok(true) } else { self.check_limits().map(|()| false) }
    }

    /// Searches under limits that rise from the bound, at first by `stride`.
    pub fn deepen(&mut self, mut plan: TreeChoice<'_>, mut stride: i64) -> Result<(), Halt> {
        let mut last_work = 0;
        if self.task.known().best.is_some() {
            plan.adapt(self.task.known().bound.saturating_add(stride).min(self.task.aim()));
        }
        while !self.task.is_settled() {
            let start = self.tree_work;
            let limit = self.task.known().bound.saturating_add(stride).min(self.task.aim());

            self.refute(&mut plan, limit)?;
            // Rounds that grow slowly would repeat each other's work.
            if self.tree_work - start < 3 * last_work {
                stride = stride.saturating_mul(2);
            }
            last_work = self.tree_work - start;
        }
        Ok(())
    }

    /// Searches all that costs less than `limit`, with the tree or with its rival.
    fn refute(&mut self, plan: &mut TreeChoice<'_>, limit: i64) -> Result<(), Halt> {
        if let Some(rival) = &mut plan.rival {
            let (mut estimate, start) = (Estimate::new(limit), self.tree_work);
            // Where the rival won the last round, it will most likely win this one.
            let bias = if plan.rival_won { 4 } else { 1 };
            let mut yields =
                |work, busy| should_yield(work, bias * busy, rival.as_mut(), &mut estimate);
            plan.rival_won = !self.round(&mut plan.tree, None, limit, &mut yields)?;
            if !plan.rival_won {
                return Ok(());
            }
            let patience = 40 * bias * (self.tree_work - start) * self.threads;
            if self
                .round(&mut rival.fork(), None, limit, &mut |work, busy| work * busy > patience)?
            {
                return Ok(());
            }
            // Its estimates are not to be trusted on this problem.
            plan.rival = None;
        }
        let mut challenge = plan.challenger.as_mut().map(Challenge::new);
        let start = self.tree_work;
        self.round(&mut plan.tree, challenge.as_mut(), limit, &mut |_, _| false)?;
        if let Some(mut challenge) = challenge {
            // A round is short beside the next, so it pays to find out which would have been quicker.
            self.challenge(&mut challenge, limit, (self.tree_work - start) * self.threads)?;
            challenge.challenger.tree.restart();
            if challenge.has_won {
                std::mem::swap(&mut plan.tree, &mut challenge.challenger.tree);
            }
        }
        Ok(())
    }

    /// Lets the challenger go on until it has done this much work in the round.
    fn challenge(
        &mut self,
        challenge: &mut Challenge<'_, '_>,
        limit: i64,
        work: u64,
    ) -> Result<(), Halt> {
        let (tree, mut values) = (&mut challenge.challenger.tree, Vec::new());
        while tree.work() - challenge.start < work && !challenge.has_won && !self.task.is_settled()
        {
            self.check_limits()?;
            let (before, limit) = (tree.work(), limit.min(self.task.cutoff()));
            match tree.advance(limit, before + WORK_PER_SLICE, &mut values) {
                Step::Found(_) => self.task.offer(&values),
                Step::Paused => {}
                Step::Exhausted => challenge.has_won = true,
            }
            self.other_work += tree.work() - before;
            self.task.stats.add("nodes", tree.take_nodes());
        }
        Ok(())
    }

    /// True when the tree is exhausted or the task is settled, and false when `give_up` says so of the
    /// leader's work in this round and the number of busy threads.
    fn round<'a>(
        &mut self,
        tree: &mut AnyTree<'a>,
        challenge: Option<&mut Challenge<'_, 'a>>,
        limit: i64,
        give_up: &mut dyn FnMut(u64, u64) -> bool,
    ) -> Result<bool, Halt> {
        let team = ParallelSearch::new(limit);
        let ended = self.lead(tree, challenge, &team, give_up);
        self.collect(&team);
        self.task.stats.add("nodes", tree.take_nodes() + team.nodes.load(Relaxed));
        tree.restart();
        if ended == Ok(true) {
            self.task.raise(limit, Justification::Search(self.settings));
        }
        ended
    }

    fn lead<'a>(
        &mut self,
        tree: &mut AnyTree<'a>,
        mut challenge: Option<&mut Challenge<'_, 'a>>,
        team: &ParallelSearch<'a>,
        give_up: &mut dyn FnMut(u64, u64) -> bool,
    ) -> Result<bool, Halt> {
        std::thread::scope(|scope| {
            let _stop_on_drop = StopOnDrop(team);
            let (mut busy, mut wanted) = (1, self.threads);
            let start = self.tree_work;
            let (mut values, mut has_job) = (Vec::new(), true);
            loop {
                self.collect(team);
                self.take_turns()?;
                let limit =
                    team.limit.fetch_min(self.task.cutoff(), Relaxed).min(self.task.cutoff());
                if let Some(challenge) = &mut challenge {
                    self.challenge(challenge, limit, (self.tree_work - start) / CHALLENGER_SHARE)?;
                }
                // Another search may have raised the bound to the limit.
                if self.task.known().bound >= limit
                    || self.task.is_settled()
                    || challenge.as_ref().is_some_and(|it| it.has_won)
                {
                    return Ok(true);
                }
                if !has_job {
                    // A helper leaves early only by a panic, which the scope passes on.
                    match team.ask() {
                        Turn::Job(job) => {
                            team.nodes.fetch_add(tree.take_nodes(), Relaxed);
                            (*tree, has_job) = (job, true);
                        }
                        Turn::Wait if !team.is_dismissed() => {}
                        Turn::Wait | Turn::AllDone => return Ok(true),
                    }
                    continue;
                }
                let (limit, before) = (limit.min(self.task.cutoff()), tree.work());
                let step = tree.advance(limit, before + WORK_PER_SLICE, &mut values);
                self.tree_work += tree.work() - before;
                match step {
                    Step::Found(_) => self.task.offer(&values),
                    Step::Paused if give_up(self.tree_work - start, busy) => return Ok(false),
                    Step::Paused => team.share(tree.as_mut()),
                    Step::Exhausted => {
                        team.finish_job();
                        has_job = false;
                    }
                }
                self.collect(team);
                self.task.raise(tree.root_bound().min(limit), Justification::Search(self.settings));
                while busy < wanted && self.tree_work - start > WORK_BEFORE_THREADS {
                    // Where the system has no thread to give, the others do the work.
                    let hired = std::thread::Builder::new().spawn_scoped(scope, || team.help());
                    if hired.is_ok() { busy += 1 } else { wanted = busy }
                }
            }
        })
    }

    fn collect(&mut self, team: &ParallelSearch<'_>) {
        for values in team.take_solutions() {
            self.task.offer(&values);
        }
    }

    /// Lets the other searches catch up with the tree's work, and checks the limits.
    fn take_turns(&mut self) -> Result<(), Halt> {
        if let Some(local) = &mut self.local {
            // It gets as much as the tree while it keeps improving, and then less and less.
            let eager = (4 * local.fruitful_work).min(self.tree_work + self.setup_work);
            local.run(self.task, eager.max(self.tree_work / 8));
        }
        let share = if self.task.known().best.is_none() && !self.mostly_counts {
            LEARNING_SHARE
        } else {
            1
        };
        self.learn(share * self.tree_work)?;
        let lead = self.setup_work + self.tree_work - self.paced_work;
        self.paced_work += lead;
        self.other_work += self.progress.keep_pace(self.task, self.index, &self.settings, lead)?;
        if self.task.is_settled() { Ok(()) } else { self.check_limits() }
    }

    /// Lets the learner go on until it has done this much work in this run. Once there is a solution, it stays only
    /// where rows are conditions, on which the bounds are weak.
    fn learn(&mut self, until: u64) -> Result<(), Halt> {
        if !self.settings.learning || self.task.known().best.is_some() && !self.has_conditions {
            return Ok(());
        }
        let learning = &mut self.progress.learning;
        let before = learning.work();
        let ended =
            learning.assist(self.task, &self.settings, until.saturating_sub(self.learning_work));
        self.learning_work += learning.work() - before;
        ended
    }

    fn check_limits(&self) -> Result<(), Halt> {
        self.task.check_time()?;
        if self.spent() >= self.effort { Err(Halt::Effort) } else { Ok(()) }
    }

    fn spent(&self) -> u64 {
        let local_work = self.local.as_ref().map_or(0, Local::work);
        self.setup_work + self.tree_work + local_work + self.learning_work + self.other_work
    }
}

impl Drop for Driver<'_, '_> {
    fn drop(&mut self) {
        self.progress.work += self.spent();
    }
}
