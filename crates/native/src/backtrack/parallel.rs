//! Work sharing: a thread without work asks, and a busy one gives away its shallowest branch.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::tree::{AnyTree, Step, Tree};
use crate::thresholds::WORK_PER_SLICE;

/// The threads that search one tree. The leader, who owns the task, is one of them.
pub(super) struct ParallelSearch<'a> {
    queue: Mutex<JobQueue<'a>>,
    changed: Condvar,
    /// Whether more threads wait than there are jobs.
    hungry: AtomicBool,
    dismissed: AtomicBool,
    pub limit: AtomicI64,
    pub nodes: AtomicU64,
}

struct JobQueue<'a> {
    jobs: Vec<AnyTree<'a>>,
    /// The jobs that wait or run.
    unfinished: usize,
    waiting: usize,
    solutions: Vec<Vec<bool>>,
}

/// What a thread without work is told.
pub(super) enum Turn<'a> {
    Job(AnyTree<'a>),
    Wait,
    AllDone,
}

/// Sends the helpers home when it is dropped, so that a panic leaves nobody waiting.
pub(super) struct StopOnDrop<'c, 'a>(pub &'c ParallelSearch<'a>);

impl Drop for StopOnDrop<'_, '_> {
    fn drop(&mut self) {
        self.0.dismissed.store(true, Relaxed);
        self.0.changed.notify_all();
    }
}

impl<'a> ParallelSearch<'a> {
    /// The leader holds the one job.
    pub fn new(limit: i64) -> Self {
        let queue = JobQueue { jobs: Vec::new(), unfinished: 1, waiting: 0, solutions: Vec::new() };
        Self {
            queue: Mutex::new(queue),
            changed: Condvar::new(),
            hungry: AtomicBool::new(false),
            dismissed: AtomicBool::new(false),
            limit: AtomicI64::new(limit),
            nodes: AtomicU64::new(0),
        }
    }

    fn queue(&self) -> MutexGuard<'_, JobQueue<'a>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_dismissed(&self) -> bool {
        self.dismissed.load(Relaxed)
    }

    /// A helper's whole life.
    pub fn help(&self) {
        let _stop_on_drop = StopOnDrop(self);
        let mut values = Vec::new();
        while !self.is_dismissed() {
            let mut tree = match self.ask() {
                Turn::Job(tree) => tree,
                Turn::Wait => continue,
                Turn::AllDone => return,
            };
            while !self.is_dismissed() {
                match tree.advance(
                    self.limit.load(Relaxed),
                    tree.work() + WORK_PER_SLICE,
                    &mut values,
                ) {
                    Step::Found(cost) => {
                        self.queue().solutions.push(values.clone());
                        self.limit.fetch_min(cost, Relaxed);
                    }
                    Step::Paused => self.share(tree.as_mut()),
                    Step::Exhausted => {
                        self.finish_job();
                        break;
                    }
                }
            }
            self.nodes.fetch_add(tree.take_nodes(), Relaxed);
        }
    }

    /// Splits a tree if a thread waits for work.
    pub fn share(&self, tree: &mut (dyn Tree<'a> + 'a)) {
        if self.hungry.load(Relaxed)
            && let Some(job) = tree.split()
        {
            let mut queue = self.queue();
            queue.jobs.push(job);
            queue.unfinished += 1;
            self.hungry.store(queue.waiting > queue.jobs.len(), Relaxed);
            self.changed.notify_one();
        }
    }

    pub fn finish_job(&self) {
        let mut queue = self.queue();
        queue.unfinished -= 1;
        if queue.unfinished == 0 {
            self.changed.notify_all();
        }
    }

    /// Waits briefly for a job.
    pub fn ask(&self) -> Turn<'a> {
        let mut queue = self.queue();
        if queue.jobs.is_empty() && queue.unfinished > 0 {
            queue.waiting += 1;
            self.hungry.store(true, Relaxed);
            let woken = self.changed.wait_timeout(queue, Duration::from_millis(2));
            queue = woken.unwrap_or_else(PoisonError::into_inner).0;
            queue.waiting -= 1;
        }
        let job = queue.jobs.pop();
        self.hungry.store(queue.waiting > queue.jobs.len(), Relaxed);
        job.map_or(if queue.unfinished == 0 { Turn::AllDone } else { Turn::Wait }, Turn::Job)
    }

    /// The solutions that the helpers have found since this was last asked.
    pub fn take_solutions(&self) -> Vec<Vec<bool>> {
        std::mem::take(&mut self.queue().solutions)
    }
}
