//! Experiments: from a file to a plan of runs, and from runs to records in a folder.

mod adopt;
mod conflicts;
mod execute;
mod file;
mod folder;
mod plan;
mod programs;
mod record;
mod runner;
mod slurm;
mod sources;
mod sweep;

pub(crate) use conflicts::{Conflict, conflicts};
pub(crate) use file::Experiment;
pub(crate) use folder::Folder;
pub(crate) use plan::{Case, Direction, Origin, Plan};
pub(crate) use record::{Limits, Outcome, Record};
pub use runner::Venue;
pub(crate) use runner::{Progress, Runner};
pub(crate) use slurm::run_task;

/// The version of every file in an experiment's folder, and of the experiment file.
const FORMAT: u32 = 1;
