//! Which engines run, and for how long.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::Listener;
use crate::engine::{self, Cancel, Engine, Isolation, Request};

/// When the engines that are still running are stopped, short of the time limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Until {
    /// Never.
    AllFinish,
    /// So long after the first proof. Without a time: 2 s, or twice what that proof took if that is longer.
    Patience(Option<Duration>),
    /// Once two families have a proof.
    Agreed,
}

/// How boards are solved. The default races every built-in engine, without a time limit.
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// The engines, in the order in which their solutions are preferred. They run side by side.
    pub engines: Vec<Arc<dyn Engine>>,
    /// When the slower engines are stopped.
    pub until: Until,
    /// The time for one board, grounding included. Engines keep to it themselves.
    pub time_limit: Option<Duration>,
    /// The bytes that the program, and each engine, may hold.
    pub memory_limit: usize,
    /// The threads that the engines share. Each has at least one.
    pub threads: usize,
    /// Seeds the engines' random choices.
    pub seed: u64,
    /// Seeds a permutation of the variables and rows, made before the engines see them.
    pub shuffle: Option<u64>,
    /// Stops the work from another thread. The answer then has the best that was found.
    pub cancel: Cancel,
    /// Whether each engine's values and bounds over time are recorded.
    pub trace: bool,
    /// Hears of values and bounds as they are found.
    pub listener: Option<Listener>,
    /// Where the engines run that explaining and certifying call on. Those in `engines` have their own.
    pub isolation: Isolation,
}

impl Settings {
    /// These engines, each run to its end.
    pub fn with_engines(engines: Vec<Arc<dyn Engine>>) -> Self {
        Self {
            engines,
            until: Until::AllFinish,
            time_limit: None,
            memory_limit: Request::DEFAULT_MEMORY_LIMIT,
            threads: 1,
            seed: 0,
            shuffle: None,
            cancel: Cancel::new(),
            trace: false,
            listener: None,
            isolation: Isolation::default(),
        }
    }

    /// The limits of work that has `started`, without the flag that cancels it.
    pub(crate) fn request(&self, started: Instant) -> Request<'static> {
        let deadline = self.time_limit.and_then(|limit| started.checked_add(limit));
        Request::default()
            .with_deadline(deadline)
            .with_memory_limit(self.memory_limit)
            .with_seed(self.seed)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self { until: Until::Patience(None), ..Self::with_engines(engine::all()) }
    }
}
