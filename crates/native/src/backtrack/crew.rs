//! Work sharing: a thread without work asks, and a busy one gives away its shallowest branch.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::tree::{AnyTree, SLICE, Step, Tree};

/// The threads that search one tree. The leader, who owns the task, is one of them.
pub(super) struct Crew<'a> {
    board: Mutex<Board<'a>>,
    changed: Condvar,
    /// Whether more threads wait than there are jobs.
    hungry: AtomicBool,
    dismissed: AtomicBool,
    pub limit: AtomicI64,
    pub nodes: AtomicU64,
}

struct Board<'a> {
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
pub(super) struct Dismissal<'c, 'a>(pub &'c Crew<'a>);

impl Drop for Dismissal<'_, '_> {
    fn drop(&mut self) {
        self.0.dismissed.store(true, Relaxed);
        self.0.changed.notify_all();
    }
}

impl<'a> Crew<'a> {
    /// The leader holds the one job.
    pub fn new(limit: i64) -> Self {
        let board = Board { jobs: Vec::new(), unfinished: 1, waiting: 0, solutions: Vec::new() };
        Self {
            board: Mutex::new(board),
            changed: Condvar::new(),
            hungry: AtomicBool::new(false),
            dismissed: AtomicBool::new(false),
            limit: AtomicI64::new(limit),
            nodes: AtomicU64::new(0),
        }
    }

    fn board(&self) -> MutexGuard<'_, Board<'a>> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_dismissed(&self) -> bool {
        self.dismissed.load(Relaxed)
    }

    /// A helper's whole life.
    pub fn help(&self) {
        let _dismissal = Dismissal(self);
        let mut values = Vec::new();
        while !self.is_dismissed() {
            let mut tree = match self.ask() {
                Turn::Job(tree) => tree,
                Turn::Wait => continue,
                Turn::AllDone => return,
            };
            while !self.is_dismissed() {
                match tree.advance(self.limit.load(Relaxed), tree.work() + SLICE, &mut values) {
                    Step::Found(cost) => {
                        self.board().solutions.push(values.clone());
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
            let mut board = self.board();
            board.jobs.push(job);
            board.unfinished += 1;
            self.hungry.store(board.waiting > board.jobs.len(), Relaxed);
            self.changed.notify_one();
        }
    }

    pub fn finish_job(&self) {
        let mut board = self.board();
        board.unfinished -= 1;
        if board.unfinished == 0 {
            self.changed.notify_all();
        }
    }

    /// Waits briefly for a job.
    pub fn ask(&self) -> Turn<'a> {
        let mut board = self.board();
        if board.jobs.is_empty() && board.unfinished > 0 {
            board.waiting += 1;
            self.hungry.store(true, Relaxed);
            let woken = self.changed.wait_timeout(board, Duration::from_millis(2));
            board = woken.unwrap_or_else(PoisonError::into_inner).0;
            board.waiting -= 1;
        }
        let job = board.jobs.pop();
        self.hungry.store(board.waiting > board.jobs.len(), Relaxed);
        job.map_or(if board.unfinished == 0 { Turn::AllDone } else { Turn::Wait }, Turn::Job)
    }

    /// The solutions that the helpers have found since this was last asked.
    pub fn take_solutions(&self) -> Vec<Vec<bool>> {
        std::mem::take(&mut self.board().solutions)
    }
}
