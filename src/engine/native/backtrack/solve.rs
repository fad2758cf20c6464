//! Settles one task: a short plain search, and if that is not enough, everything else.

use std::sync::atomic::Ordering::Relaxed;

use super::Settings;
use super::crew::{Crew, Dismissal, Turn};
use super::general::General;
use super::index::Index;
use super::local::Local;
use super::tree::{Goal, SLICE, Search, Step, Tree};
use crate::engine::native::task::{Halt, Task};

/// A tree is shared among threads once it has taken this much work.
const WORTH_SHARING: u64 = 1_000_000;

pub(super) fn solve(task: &mut Task<'_>, settings: &Settings, effort: u64) -> Result<(), Halt> {
    let index = Index::new(task.problem);
    let mut plain = General::new(&index, settings, Goal::Optimum);
    glance(task, &mut plain, effort.min(30_000 + 10 * index.size()));
    if task.is_settled() {
        return Ok(());
    }
    let local = settings.local.then(|| Local::new(&index, task));
    let mut run = Run { task, local, tree_work: plain.work(), effort };
    plain.restart();
    run.deepen(Box::new(plain), false)
}

/// Most parts are tiny, and are settled before any costlier technique could be set up.
fn glance(task: &mut Task<'_>, tree: &mut General<'_>, effort: u64) {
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
}

/// A tree search, and the searches that take turns with it.
struct Run<'r, 't> {
    task: &'r mut Task<'t>,
    local: Option<Local<'r>>,
    tree_work: u64,
    effort: u64,
}

impl Run<'_, '_> {
    /// Searches the tree under rising limits, or else once, under the best solution's cost.
    fn deepen<'a>(&mut self, mut tree: Box<dyn Tree<'a> + 'a>, rising: bool) -> Result<(), Halt> {
        let (mut stride, mut last_work) = (1_i64, 0);
        while !self.task.is_settled() {
            let (bound, start) = (self.task.known().bound, self.tree_work);
            let limit = if rising { bound.saturating_add(stride) } else { i64::MAX };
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
    fn lead<'a>(&mut self, tree: &mut Box<dyn Tree<'a> + 'a>, crew: &Crew<'a>) -> Result<(), Halt> {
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
        let mut spent = self.tree_work;
        if let Some(local) = &mut self.local {
            // It gets as much as the tree while it keeps improving, and then less and less.
            let share = (self.tree_work / 8).max(self.tree_work.min(4 * local.fruitful_work));
            local.run(self.task, share);
            spent += local.work();
        }
        if self.task.is_settled() {
            return Ok(());
        }
        self.task.check_time()?;
        if spent >= self.effort { Err(Halt::Effort) } else { Ok(()) }
    }
}
