//! One tree on several threads: a thread without work asks, and a busy one gives away its shallowest branch.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::search::{AnyTree, Step};
use crate::task::Task;
use crate::thresholds::WORK_PER_SLICE;

/// The pieces of a tree under one limit, between two slices of work.
#[derive(Default)]
pub(super) struct Forest<'a> {
    /// Those that were split off, and are not finished.
    pieces: Vec<AnyTree<'a>>,
    is_trunk_done: bool,
    pub is_exhausted: bool,
    pub work: u64,
}

struct Team<'t, 'a, 'k> {
    shared: Mutex<Shared<'t, 'a, 'k>>,
    changed: Condvar,
    /// Whether more threads wait than there are pieces.
    is_hungry: AtomicBool,
    limit: AtomicI64,
    work: AtomicU64,
    until: u64,
}

struct Shared<'t, 'a, 'k> {
    pieces: &'t mut Vec<AnyTree<'a>>,
    task: &'t mut Task<'k>,
    busy: usize,
    waiting: usize,
}

impl<'a> Forest<'a> {
    /// One without a trunk.
    pub fn of(tree: AnyTree<'a>) -> Self {
        Self { pieces: vec![tree], is_trunk_done: true, ..Self::default() }
    }

    /// Searches below `limit` for about so much work on so many threads. The `trunk` is the tree that it began with.
    pub fn advance(
        &mut self,
        trunk: Option<&mut AnyTree<'a>>,
        task: &mut Task<'_>,
        limit: i64,
        (until, threads): (u64, usize),
    ) {
        let (trunk, limit) =
            (trunk.filter(|_| !self.is_trunk_done), limit.min(task.cutoff()).into());
        let shared =
            Shared { pieces: &mut self.pieces, task, busy: trunk.is_some().into(), waiting: 0 };
        let (changed, is_hungry, work) = Default::default();
        let team = Team { shared: Mutex::new(shared), changed, is_hungry, limit, work, until };
        let lead = || {
            let is_trunk_done = trunk.is_none_or(|trunk| team.search(trunk));
            team.help();
            is_trunk_done
        };
        self.is_trunk_done = if threads == 1 {
            lead()
        } else {
            std::thread::scope(|scope| {
                // Where the system has no thread to give, the others do the work.
                (1..threads).for_each(|_| {
                    drop(std::thread::Builder::new().spawn_scoped(scope, || team.help()))
                });
                lead()
            })
        };
        self.work += team.work.into_inner();
        self.is_exhausted = self.is_trunk_done && self.pieces.is_empty();
    }
}

/// Tells the team that a thread has no piece any more, also after a panic, so that nobody is left waiting.
struct Busy<'b, 't, 'a, 'k>(&'b Team<'t, 'a, 'k>);

impl Drop for Busy<'_, '_, '_, '_> {
    fn drop(&mut self) {
        let mut shared = self.0.lock();
        shared.busy -= 1;
        if shared.waiting > 0 {
            self.0.changed.notify_all();
        }
    }
}

impl<'t, 'a, 'k> Team<'t, 'a, 'k> {
    fn lock(&self) -> MutexGuard<'_, Shared<'t, 'a, 'k>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_over(&self) -> bool {
        self.work.load(Relaxed) >= self.until
    }

    /// Whether the tree is exhausted before the team's work is done.
    fn search(&self, tree: &mut AnyTree<'a>) -> bool {
        let (_busy, mut values, mut is_exhausted) = (Busy(self), Vec::new(), false);
        while !is_exhausted && !self.is_over() {
            let before = tree.work();
            let step = tree.advance(
                self.limit.load(Relaxed),
                before + WORK_PER_SLICE.min(self.until),
                &mut values,
            );
            self.work.fetch_add(tree.work() - before, Relaxed);
            match step {
                Step::Found(cost) => {
                    self.lock().task.offer(&values);
                    self.limit.fetch_min(cost, Relaxed);
                }
                Step::Paused if self.is_hungry.load(Relaxed) => self.share(tree),
                Step::Paused => {}
                Step::Exhausted => is_exhausted = true,
            }
        }
        self.lock().task.stats.add("nodes", tree.take_nodes());
        is_exhausted
    }

    fn share(&self, tree: &mut AnyTree<'a>) {
        if let Some(piece) = tree.split() {
            let mut shared = self.lock();
            shared.pieces.push(piece);
            self.is_hungry.store(shared.waiting > shared.pieces.len(), Relaxed);
            self.changed.notify_one();
        }
    }

    /// Takes pieces, and waits for them while another thread is busy.
    fn help(&self) {
        let mut shared = self.lock();
        while !self.is_over() && (shared.busy > 0 || !shared.pieces.is_empty()) {
            let Some(mut piece) = shared.pieces.pop() else {
                shared.waiting += 1;
                self.is_hungry.store(true, Relaxed);
                shared = self.changed.wait(shared).unwrap_or_else(PoisonError::into_inner);
                shared.waiting -= 1;
                continue;
            };
            shared.busy += 1;
            self.is_hungry.store(shared.waiting > shared.pieces.len(), Relaxed);
            drop(shared);
            let is_exhausted = self.search(&mut piece);
            shared = self.lock();
            shared.pieces.extend((!is_exhausted).then_some(piece));
        }
    }
}
