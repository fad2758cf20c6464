//! What a listener hears while a board is worked on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Hears, from the engines' threads, each time one of them gets further.
pub type Listener = Arc<dyn Fn(Progress) + Send + Sync>;

/// The best that an engine had at some moment. The referee has not seen it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Progress {
    /// The time since the engine started.
    pub seconds: f64,
    /// The value of its best solution.
    pub value: Option<i64>,
    /// Its bound.
    pub bound: Option<i64>,
    /// What is being done. Past solving, there is neither a time nor a value nor a bound.
    #[serde(skip)]
    pub phase: Phase,
    /// The size of the proof so far.
    #[serde(skip)]
    pub proof_bytes: u64,
    /// How far a durable run has got.
    #[serde(skip)]
    pub work: Option<WorkReport>,
    /// An estimate of the time that it still needs.
    #[serde(skip)]
    pub seconds_left: Option<f64>,
}

/// The steps to a certified answer, in their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Phase {
    /// The engines look for the optimum.
    #[default]
    Solving,
    /// The proof is being written.
    Writing,
    /// The certificate is being checked.
    Checking,
}

/// How far the [`Work`](crate::Work) on a board has got, over all its runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WorkReport {
    /// The subproblems that cover the board.
    pub subproblems: usize,
    /// Those of them that are finished.
    pub finished: usize,
    /// An estimate of their share of the search, from 0 to 1.
    pub share_done: f64,
    /// The time of all workers together.
    pub seconds: f64,
}
