//! Batch work that survives its processes: a folder with a journal and a lock, and Slurm job arrays over it.
//!
//! Experiments and durable runs both use it. It knows neither what a record says nor what a task does.

mod arrays;
mod client;
mod folder;
pub mod journal;
mod options;
mod queue;

use std::fmt::Display;
use std::path::Path;
use std::time::Duration;

pub use arrays::Array;
pub use client::Client;
pub use folder::{Folder, Writer};
pub use options::SbatchOptions;
pub use queue::{MOST_LOSSES, Queue};

use crate::slurm::SlurmError;

/// A signal for a whole job may reach the child this much sooner than the runner.
pub const SIGNAL_LAG: Duration = Duration::from_millis(200);

/// Why the work cannot start or go on.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BatchError(pub String);

pub type Result<T> = std::result::Result<T, BatchError>;

impl From<SlurmError> for BatchError {
    fn from(cause: SlurmError) -> Self {
        Self(cause.to_string())
    }
}

/// Says which action on which file an error belongs to.
pub trait AtPath<T> {
    fn at(self, action: &str, path: &Path) -> Result<T>;
}

impl<T, E: Display> AtPath<T> for std::result::Result<T, E> {
    fn at(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| BatchError(format!("cannot {action} {}: {cause}", path.display())))
    }
}

/// Writes a file so that no reader, on this machine or another, ever sees a part of it.
pub fn write_whole(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let made = std::fs::create_dir_all(path.parent().unwrap_or(Path::new("")));
    made.and_then(|()| crate::files::write_whole(path, contents)).at("write", path)
}
