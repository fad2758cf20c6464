//! How grave a fault is, and so how a command ends.

use std::process::ExitCode;

use crate::{Error, ErrorKind};

/// The exit codes. Where boards differ, the greatest one stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    Done,
    Unproved,
    CheckFailed,
    BadInput,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Done => 0,
            Exit::CheckFailed => 1,
            Exit::BadInput => 2,
            Exit::Unproved => 3,
        })
    }
}

impl From<&Error> for Exit {
    fn from(error: &Error) -> Self {
        match error.kind() {
            ErrorKind::Stopped(_) | ErrorKind::Unproved => Self::Unproved,
            ErrorKind::Refuted => Self::CheckFailed,
            ErrorKind::TooLarge | ErrorKind::BadInput | ErrorKind::NoChecker | ErrorKind::Io(_) => {
                Self::BadInput
            }
        }
    }
}
