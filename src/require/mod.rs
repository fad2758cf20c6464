//! The policy of `--require`: which checks an answer or a count must pass, and what is wrong if it does not.

mod faults;
mod policy;
mod proofs;
mod solver;

use std::path::PathBuf;

pub use faults::Faults;
pub(crate) use policy::Policy;
pub(crate) use proofs::Receipt;
pub use solver::{CheckedSolver, Examined};

use crate::Work;

/// A check that an answer must pass, as `--require` names it. A count can only be agreed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Requirement {
    /// Engines of two families prove the same answer
    Agreed,
    /// VeriPB accepts a certificate of the answer
    Certified,
    /// Either of these or a matching's witness, whichever comes first
    Checked,
}

/// How a [`CheckedSolver`] checks each board, and where it keeps proofs and work. The default asks only that some
/// engine proves the answer and nothing contradicts it. Under [`Until::Patience`](crate::Until::Patience) it also tries a
/// certificate, for a bounded time, where no second family agrees.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Checks {
    /// All of these must be met.
    pub required: Vec<Requirement>,
    /// The folder to which each board's certificate is written, as with `--proof`.
    pub proofs: Option<PathBuf>,
    /// Makes the runs durable, each board's in a subfolder of its own. Where a certificate is asked for, the proofs
    /// of subproblems are kept unless this says to [discard](crate::WorkProofs::Discard) them.
    pub work: Option<Work>,
}

impl Checks {
    /// These requirements, without files.
    pub fn requiring(required: impl IntoIterator<Item = Requirement>) -> Self {
        Self { required: required.into_iter().collect(), ..Self::default() }
    }
}
