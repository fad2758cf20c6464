//! Tools for research: generated boards, experiments, their reports, and stress tests.
//!
//! Engines run here only as `gridproof solve` in a child process, so that whatever goes wrong in one is
//! a result and not the end of the work.

mod answer;
pub(crate) mod experiment;
pub(crate) mod generate;
pub(crate) mod report;
pub(crate) mod stress;

use std::fmt::Display;
use std::path::Path;
use std::time::Duration;

use gridproof_host::slurm::SlurmError;
use gridproof_host::supervisor::{Signal, Supervision};

use crate::engine::{Cancel, Request};
use crate::files::hash;

/// Why the work cannot start or go on.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct LabError(String);

pub(crate) type Result<T> = std::result::Result<T, LabError>;

impl From<SlurmError> for LabError {
    fn from(cause: SlurmError) -> Self {
        Self(cause.to_string())
    }
}

impl From<LabError> for crate::Error {
    fn from(cause: LabError) -> Self {
        Self::new(crate::ErrorKind::Io(std::io::ErrorKind::Other), cause)
    }
}

/// For a child that is gridproof itself. As an orphan it is asked to stop, so that it clears up after its solvers.
fn supervision(time: Duration, memory: u64, cancel: &Cancel) -> Supervision<'_> {
    let request = Request::default().with_cancel(Some(cancel));
    Supervision { time, memory, orphan_signal: Signal::TERM, ..Supervision::of(&request) }
}

/// Says which action on which file an error belongs to.
trait AtPath<T> {
    fn at(self, action: &str, path: &Path) -> Result<T>;
}

impl<T, E: Display> AtPath<T> for std::result::Result<T, E> {
    fn at(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| LabError(format!("cannot {action} {}: {cause}", path.display())))
    }
}

/// Writes a file so that no reader, on this machine or another, ever sees a part of it.
fn write_whole(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let made = std::fs::create_dir_all(path.parent().unwrap_or(Path::new("")));
    made.and_then(|()| crate::files::write_whole(path, contents)).at("write", path)
}

/// The running program, which serves as its own child.
fn own_program() -> Result<std::path::PathBuf> {
    std::env::current_exe().at("find", Path::new("the running program"))
}
