//! What an engine is asked, beyond the program: limits, and who is listening.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crate::Assignment;

/// A flag that stops a run from another thread. Clones share the flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    parent: Option<Arc<Cancel>>,
}

impl Cancel {
    /// A flag that is not yet raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// A flag that is raised with this one, and can also be raised alone.
    #[doc(hidden)]
    pub fn child(&self) -> Self {
        Self { flag: Arc::default(), parent: Some(Arc::new(self.clone())) }
    }

    /// Raises the flag.
    pub fn cancel(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    /// Whether the flag is raised.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.flag.load(Ordering::Relaxed) || self.parent.as_deref().is_some_and(Self::is_cancelled)
    }
}

/// Hears of an engine's progress while it runs.
pub trait Observer: Sync {
    /// The engine has a solution of the whole program that costs this much.
    fn solution(&self, cost: i64, assignment: &Assignment);

    /// The engine has proved that no solution costs less than this.
    fn bound(&self, cost: i64);

    /// Whether the method that is ahead keeps [checkpoints](Request::checkpoints), so that the run is best left to go on.
    #[doc(hidden)]
    fn checkpointing(&self, _is_ahead: bool) {}
}

/// The limits of one run. They are cooperative: the engine keeps to them itself.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Request<'a> {
    /// When to stop.
    pub deadline: Option<Instant>,
    /// Stops the run at once.
    pub cancel: Option<&'a Cancel>,
    /// How many bytes the engine may hold.
    pub memory_limit: usize,
    /// How many threads the engine may keep busy.
    pub threads: usize,
    /// Seeds every random choice.
    pub seed: u64,
    /// Hears of solutions and bounds as they are found.
    pub observer: Option<&'a dyn Observer>,
    /// A known solution of the program, which the engine may begin from.
    pub start: Option<&'a Assignment>,
    /// A folder in which the engine may keep its state, for a later run on the same program to go on from.
    pub checkpoints: Option<&'a Path>,
    /// The bound at which the caller will stop the run, so that a search need not aim higher.
    #[doc(hidden)]
    pub sufficient_bound: Option<i64>,
    /// Whether the process is killed if the engine does not stop, so that it need not pause to look.
    #[doc(hidden)]
    pub is_supervised: bool,
    /// Whether the caller will go on to ask for a second optimal solution, which the same search may find.
    #[doc(hidden)]
    pub wants_second: bool,
    /// Whether the caller will go on to count, and so minds little by which technique a first solution is found.
    #[doc(hidden)]
    pub will_count: bool,
}

impl Default for Request<'_> {
    fn default() -> Self {
        Self {
            deadline: None,
            cancel: None,
            memory_limit: Self::DEFAULT_MEMORY_LIMIT,
            threads: 1,
            seed: 0,
            observer: None,
            start: None,
            checkpoints: None,
            sufficient_bound: None,
            is_supervised: false,
            wants_second: false,
            will_count: false,
        }
    }
}

impl<'a> Request<'a> {
    /// 4 GiB, or the address space if that is less.
    pub const DEFAULT_MEMORY_LIMIT: usize = 4_usize.saturating_mul(1 << 30);

    /// The same request with another deadline.
    #[must_use]
    pub fn with_deadline(self, deadline: Option<Instant>) -> Self {
        Self { deadline, ..self }
    }

    /// The same request with another flag to stop it.
    #[must_use]
    pub fn with_cancel(self, cancel: Option<&'a Cancel>) -> Self {
        Self { cancel, ..self }
    }

    /// The same request with another limit, in bytes.
    #[must_use]
    pub fn with_memory_limit(self, memory_limit: usize) -> Self {
        Self { memory_limit, ..self }
    }

    /// The same request with another number of threads.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// The same request with another seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The same request with another observer.
    #[must_use]
    pub fn with_observer(self, observer: Option<&'a dyn Observer>) -> Self {
        Self { observer, ..self }
    }

    /// The same request with another solution to begin from.
    #[must_use]
    pub fn with_start(self, start: Option<&'a Assignment>) -> Self {
        Self { start, ..self }
    }

    /// The same request with another folder for the engine's state.
    #[must_use]
    pub fn with_checkpoints(self, checkpoints: Option<&'a Path>) -> Self {
        Self { checkpoints, ..self }
    }

    /// Whether the run was cancelled or its deadline has passed.
    #[inline]
    pub fn should_stop(&self) -> bool {
        self.cancel.is_some_and(Cancel::is_cancelled)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Tells the observer, if there is one, of a solution.
    pub fn publish_solution(&self, cost: i64, assignment: &Assignment) {
        if let Some(observer) = self.observer {
            observer.solution(cost, assignment);
        }
    }

    /// Tells the observer, if there is one, of a lower bound on the cost.
    pub fn publish_bound(&self, cost: i64) {
        if let Some(observer) = self.observer {
            observer.bound(cost);
        }
    }
}
