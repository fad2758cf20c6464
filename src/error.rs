//! What can go wrong once a model and its board have been read.

use std::fmt::Display;
use std::io;
use std::path::Path;

use gridproof_host::batch::BatchError;
use gridproof_host::veripb::Unchecked;
use gridproof_program::{Limit, Meter};

/// Why a question about a board has no answer. Match on its [`kind`](Self::kind); its words may change.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The cause of an [`Error`] or a [`SolveError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// This limit of the [`Settings`](crate::Settings) came first. Cancelling counts as [`Limit::Time`].
    Stopped(Limit),
    /// The board's answer is not proved, or an engine or the checker gave up.
    Unproved,
    /// A check failed: engines contradict each other, or a certificate is missing or does not hold.
    Refuted,
    /// The input is past one of the fixed [`limits`](crate::limits), or too large to draw.
    TooLarge,
    /// The input is malformed, or does not go with the model or the question.
    BadInput,
    /// VeriPB is not installed, or cannot be run.
    NoChecker,
    /// A file could not be read or written.
    Io(io::ErrorKind),
}

/// A board cannot be solved under this model: its program would be past a [limit](crate::limits), or it
/// lacks a cell that is given, or it was read for a model with other tiles. Or the folder of its [`Work`](crate::Work) cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct SolveError(pub(crate) Error);

impl SolveError {
    /// [`ErrorKind::TooLarge`] or [`ErrorKind::BadInput`], and any kind for a durable run.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }
}

impl Error {
    /// Its cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    pub(crate) fn bad_input(message: impl Display) -> Self {
        Self::new(ErrorKind::BadInput, message)
    }

    pub(crate) fn refuted(message: impl Display) -> Self {
        Self::new(ErrorKind::Refuted, message)
    }

    pub(crate) fn unproved(message: impl Display) -> Self {
        Self::new(ErrorKind::Unproved, message)
    }

    pub(crate) fn stopped(meter: &Meter<'_>, limit: Limit) -> Self {
        Self::new(ErrorKind::Stopped(limit), meter.cause(limit))
    }

    pub(crate) fn cannot(verb: &str, path: &Path, cause: io::Error) -> Self {
        Self::new(ErrorKind::Io(cause.kind()), format!("cannot {verb} {}: {cause}", path.display()))
    }

    /// The same error, with words before its own.
    pub(crate) fn after(self, words: &str) -> Self {
        Self::new(self.kind, format!("{words}: {self}"))
    }
}

impl From<SolveError> for Error {
    fn from(SolveError(error): SolveError) -> Self {
        error
    }
}

impl From<BatchError> for Error {
    fn from(cause: BatchError) -> Self {
        Self::new(ErrorKind::Io(io::ErrorKind::Other), cause)
    }
}

pub(crate) fn unchecked(cause: Unchecked) -> Error {
    let kind = match cause {
        Unchecked::NotInstalled | Unchecked::Unusable(_) => ErrorKind::NoChecker,
        Unchecked::Stopped(limit, _) => ErrorKind::Stopped(limit),
        Unchecked::Died(_) => ErrorKind::Unproved,
        Unchecked::Refused(_) => ErrorKind::Refuted,
    };
    Error::new(kind, cause)
}
