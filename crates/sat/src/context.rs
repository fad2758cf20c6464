//! What every stage of one run shares.

use gridproof_program::{Limit, Request, Stats};

use super::encode::AtMostOne;
use super::oracle::Backend;

/// The engine's options, as [`OPTIONS`](super::OPTIONS) describes them.
#[derive(Clone, Copy)]
pub(super) struct Settings {
    pub backend: Backend,
    pub textbook: bool,
    pub linear: bool,
    pub at_most_one: AtMostOne,
    pub grouping: Grouping,
    pub minimize: bool,
    pub exhaust: bool,
    pub stratify: bool,
    pub disjoint: bool,
    pub start: bool,
    pub reductions: bool,
    pub parts: bool,
    pub caching: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grouping {
    Matching,
    Greedy,
    Off,
}

pub(super) struct Context<'a> {
    pub settings: Settings,
    pub request: Request<'a>,
    pub stats: Stats,
}

/// Why a run ends without an answer.
#[derive(Debug)]
pub(crate) enum Halt {
    Limit(Limit),
    Broken(String),
}

impl Context<'_> {
    pub fn go_on(&self) -> Result<(), Halt> {
        if self.request.should_stop() { Err(Halt::Limit(Limit::Time)) } else { Ok(()) }
    }
}

/// An optimal solution, or `None` where there is no solution.
pub(super) type Answer = Result<Option<Vec<bool>>, Halt>;

/// Hears from a stage of the solutions and bounds of the problem that it was given.
pub(super) trait Progress {
    fn solution(&mut self, cost: i64, values: &[bool]);
    fn bound(&mut self, cost: i64);
}
