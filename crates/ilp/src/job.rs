//! What the stages of one run share.

use gridproof_program::{Limit, Request, Stats};

use super::backend::Backend;

/// The engine's options.
#[derive(Clone, Copy)]
pub(super) struct IlpOptions {
    pub backend: Backend,
    pub textbook: bool,
    pub reductions: bool,
    pub parts: bool,
    pub start: bool,
    pub probing: bool,
    pub backend_presolve: bool,
}

pub(super) struct Job<'a> {
    pub options: IlpOptions,
    pub request: &'a Request<'a>,
    pub stats: Stats,
}

impl Job<'_> {
    pub fn check_time(&self) -> Result<(), Abort> {
        if self.request.should_stop() { Err(Abort::Limit(Limit::Time)) } else { Ok(()) }
    }

    pub fn check_memory(&self, bytes: usize) -> Result<(), Abort> {
        if bytes > self.request.memory_limit { Err(Abort::Limit(Limit::Memory)) } else { Ok(()) }
    }
}

/// Why there is no answer.
pub(super) enum Abort {
    Limit(Limit),
    Declined(String),
    Failed(String),
}

/// An optimum, or `None` if the model is infeasible.
pub(super) type Optimum = Result<Option<Vec<bool>>, Abort>;

/// What a stage has learnt about the model that it was given.
#[derive(Clone, Copy)]
pub(super) enum Improvement<'a> {
    Incumbent(&'a [bool]),
    DualBound(i64),
}

pub(super) type Listener<'a> = dyn FnMut(Improvement<'_>) + 'a;
