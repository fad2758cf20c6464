//! `--work`, and what goes with it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::engines::isolation;
use super::{Exit, Refusal, interrupt, output};
use crate::frontend::parse_slice;
use crate::solve::run_task;
use crate::{Slurm, Work, WorkReport, render};

#[derive(clap::Args)]
pub(crate) struct WorkArgs {
    /// Split each board into subproblems and keep the work in this folder; the same command carries on
    #[arg(long, value_name = "DIR")]
    work: Option<PathBuf>,
    /// How long a subproblem may take before it is split again [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = parse_slice, requires = "work")]
    slice: Option<Duration>,
    /// Submit the subproblems as Slurm job arrays, and wait for them
    #[arg(long, requires = "work")]
    slurm: bool,
    /// A further argument of `sbatch`, as in `--sbatch=--partition=long`
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true, requires = "slurm")]
    sbatch: Vec<String>,
}

impl WorkArgs {
    /// Its folder is that of all boards.
    pub fn work(&self) -> Result<Option<Work>, Refusal> {
        let Some(folder) = &self.work else { return Ok(None) };
        let mut work = Work::new(folder);
        work.slice = self.slice.unwrap_or(work.slice);
        work.notes = Some(Arc::new(|text| output::say(text)));
        if self.slurm {
            work.slurm =
                Some(Slurm { executable: std::env::current_exe()?, options: self.sbatch.clone() });
        }
        Ok(Some(work))
    }
}

/// How many boards go side by side. A durable board takes all threads.
pub(crate) fn side_by_side(work: Option<&Work>, threads: usize) -> usize {
    if work.is_some() { 1 } else { threads }
}

/// A line for people, or nothing.
pub(crate) fn summary(report: Option<WorkReport>) -> String {
    let Some(WorkReport { subproblems, finished, share_done, seconds }) = report else {
        return String::new();
    };
    let time = render::duration(seconds);
    if finished == subproblems {
        return format!("subproblems: {subproblems}, all finished, in {time} of work\n");
    }
    format!(
        "subproblems: {finished} of {subproblems} finished, about {:.1}% of the search, in {time} of work; \
         the same command carries on\n",
        100.0 * share_done
    )
}

/// One task of a Slurm job array.
#[derive(clap::Args)]
pub(super) struct TaskArgs {
    folder: PathBuf,
    array: String,
    task: usize,
}

impl TaskArgs {
    pub fn run(self) -> Result<Exit, Refusal> {
        run_task((&self.folder, &self.array, self.task), isolation()?, interrupt())?;
        Ok(if interrupt().is_cancelled() { Exit::Unproved } else { Exit::Done })
    }
}
