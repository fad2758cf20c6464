//! What a technique needs to write its reasoning as steps of a VeriPB proof.

mod justification;
mod log;
mod obligation;
mod order;

use gridproof_program::Limit;
pub(crate) use justification::{Justification, Why};
pub(crate) use log::{Definition, Id, Linked, Log, Multiple, TRIVIAL, Term};
pub(crate) use obligation::{Cheaper, Obligation, named};
pub(crate) use order::Lexicographic;

/// Why a proof was left unfinished.
#[derive(Debug, thiserror::Error)]
pub enum Unproved {
    #[error("the {} limit came first", if *.0 == Limit::Memory { "memory" } else { "time" })]
    Stopped(Limit),
    #[error("{0}")]
    Unsolved(String),
    #[error("the answer to be proved is wrong")]
    Refuted,
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl From<Limit> for Unproved {
    fn from(limit: Limit) -> Self {
        Self::Stopped(limit)
    }
}
