//! Settles one task: a short plain search, and if that is not enough, everything else.

use std::sync::atomic::Ordering::Relaxed;

use super::Settings;
use super::cliques;
use super::crew::{Crew, Dismissal, Turn};
use super::general::General;
use super::index::Index;
use super::learning::Learner;
use super::local::Local;
use super::plan::Planner;
use super::symmetry::{Stabiliser, Symmetries};
use super::tree::{AnyTree, Goal, SLICE, Search, Step, Tree};
use crate::engine::native::task::{Halt, Task};

/// A tree is shared among threads once it has taken this much work.
const WORTH_SHARING: u64 = 1_000_000;
const SYMMETRY_EFFORT: u64 = 20_000_000;

pub(super) fn solve(task: &mut Task<'_>, settings: &Settings, effort: u64) -> Result<(), Halt> {
    let index = Index::new(task.problem);
    let mut setup_work = 0;
    if settings.glance {
        setup_work = glance(task, &index, settings, effort.min(30_000 + 10 * index.size()));
    }
    let local = (settings.local && !task.is_settled()).then(|| Local::new(&index, task));
    let mut run = Run { task, local, learner: None, setup_work, tree_work: 0, effort };
    if let Some(local) = &mut run.local {
        // The plan depends on the best solution, so that should be a good one.
        local.run(run.task, (effort / 4).min(super::knob(9, 100.0) as u64 * index.size()));
    }
    if run.task.is_settled() {
        return Ok(());
    }
    run.check_limits()?;

    let merged = settings.cliques.then(|| cliques::merge(&index)).flatten();
    let merged_index = merged.as_ref().map(Index::new);
    let index = merged_index.as_ref().unwrap_or(&index);
    let symmetries = match settings.symmetry {
        true => Symmetries::find(index, (effort / 4).min(SYMMETRY_EFFORT)),
        false => Symmetries::default(),
    };
    run.task.stats.raise("symmetries", symmetries.len() as u64);
    let (request, stabiliser) = (run.task.request, Stabiliser::new(&symmetries));
    let planner = Planner { index, settings, request, stabiliser, goal: Goal::Optimum };
    let plan = planner.plan(run.task.cutoff(), effort / 2);
    run.setup_work += plan.work + 20 * index.size();
    run.task.raise(index.round_up(plan.bound.max(run.task.known().bound)));
    if settings.learning && run.task.known().best.is_none() {
        run.learner = Some(Learner::new(index, request.memory_limit / 4));
    }
    let has_solution = run.task.known().best.is_some();
    run.deepen(plan.tree, (settings.deepening && has_solution).then_some(index.grain))
}

/// Most parts are tiny, and are settled before any costlier technique could be set up.
fn glance(task: &mut Task<'_>, index: &Index<'_>, settings: &Settings, effort: u64) -> u64 {
    let mut tree = General::new(index, settings, Goal::Optimum, Stabiliser::default());
    let mut values = Vec::new();
    while !task.is_settled() {
        match tree.advance(task.cutoff(), effort, &mut values) {
            Step::Found(_) => task.offer(&values),
            Step::Exhausted => task.settle(),
            Step::Paused => break,
        }
        task.raise(tree.root_bound());
    }
    task.raise(tree.root_bound());
    task.stats.add("nodes", tree.take_nodes());
    tree.work()
}

/// A tree search, and the searches that take turns with it.
struct Run<'r, 't> {
    task: &'r mut Task<'t>,
    local: Option<Local<'r>>,
    /// It runs until there is a solution.
    learner: Option<Learner<'r>>,
    setup_work: u64,
    tree_work: u64,
    effort: u64,
}

impl Run<'_, '_> {
    /// Searches the tree under rising limits, or else once, under the best solution's cost.
    fn deepen<'a>(&mut self, mut tree: AnyTree<'a>, first_stride: Option<i64>) -> Result<(), Halt> {
        let (mut stride, mut last_work) = (first_stride.unwrap_or(i64::MAX), 0);
        while !self.task.is_settled() {
            let (bound, start) = (self.task.known().bound, self.tree_work);
            let limit = bound.saturating_add(stride);
            let crew = Crew::new(limit.min(self.task.cutoff()));
            let ended = self.lead(&mut tree, &crew);
            self.collect(&crew);
            self.task.stats.add("nodes", tree.take_nodes() + crew.nodes.load(Relaxed));
            ended?;
            self.task.raise(limit);
            tree.restart();
            // Rounds that grow slowly would repeat each other's work.
            if self.tree_work - start < 3 * last_work {
                stride = stride.saturating_mul(2);
            }
            last_work = self.tree_work - start;
        }
        Ok(())
    }

    /// Returns `Ok` when the tree is exhausted or the task is settled.
    fn lead<'a>(&mut self, tree: &mut AnyTree<'a>, crew: &Crew<'a>) -> Result<(), Halt> {
        std::thread::scope(|scope| {
            let _dismissal = Dismissal(crew);
            let mut unhired = self.task.request.threads.saturating_sub(1);
            let hiring_time = self.tree_work + WORTH_SHARING;
            let (mut values, mut has_job) = (Vec::new(), true);
            loop {
                self.collect(crew);
                self.take_turns()?;
                if self.task.is_settled() {
                    return Ok(());
                }
                let limit = crew.limit.fetch_min(self.task.cutoff(), Relaxed);
                if !has_job {
                    // A helper leaves early only by a panic, which the scope passes on.
                    match crew.ask() {
                        Turn::Job(job) => {
                            crew.nodes.fetch_add(tree.take_nodes(), Relaxed);
                            (*tree, has_job) = (job, true);
                        }
                        Turn::Wait if !crew.is_dismissed() => {}
                        Turn::Wait | Turn::AllDone => return Ok(()),
                    }
                    continue;
                }
                let (limit, before) = (limit.min(self.task.cutoff()), tree.work());
                let step = tree.advance(limit, before + SLICE, &mut values);
                self.tree_work += tree.work() - before;
                match step {
                    Step::Found(_) => self.task.offer(&values),
                    Step::Paused => crew.share(tree.as_mut()),
                    Step::Exhausted => {
                        crew.finish_job();
                        has_job = false;
                    }
                }
                self.collect(crew);
                self.task.raise(tree.root_bound().min(limit));
                while unhired > 0 && self.tree_work > hiring_time {
                    // Where the system has no thread to give, the others do the work.
                    let hired = std::thread::Builder::new().spawn_scoped(scope, || crew.help());
                    unhired = if hired.is_ok() { unhired - 1 } else { 0 };
                }
            }
        })
    }

    fn collect(&mut self, crew: &Crew<'_>) {
        for values in crew.take_solutions() {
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
        if let Some(learner) = self.learner.as_mut().filter(|_| self.task.known().best.is_none()) {
            let mut values = Vec::new();
            match learner.advance(i64::MAX, 2 * self.tree_work, &mut values) {
                Step::Found(_) => self.task.offer(&values),
                Step::Exhausted => self.task.settle(),
                Step::Paused => {}
            }
            self.task.stats.add("nodes", learner.take_nodes());
        }
        if self.task.is_settled() { Ok(()) } else { self.check_limits() }
    }

    fn check_limits(&self) -> Result<(), Halt> {
        self.task.check_time()?;
        let local_work = self.local.as_ref().map_or(0, Local::work);
        let learner_work = self.learner.as_ref().map_or(0, Learner::work);
        let spent = self.setup_work + self.tree_work + local_work + learner_work;
        if spent >= self.effort { Err(Halt::Effort) } else { Ok(()) }
    }
}
