//! Experiments, and what their folders hold.

use std::num::NonZero;
use std::path::PathBuf;

use gridproof::frontend::{self, Overview, Venue};
use pyo3::prelude::*;

use crate::errors::of_library;
use crate::job::Job;

#[pyfunction]
pub fn run_experiment(
    file: PathBuf,
    folder: PathBuf,
    executable: PathBuf,
    jobs: NonZero<u16>,
    slurm: bool,
    waits: bool,
) -> PyResult<Job> {
    let venue = if slurm { Venue::Slurm { waits } } else { Venue::Here { jobs } };
    Job::start(move |reporter| {
        let recorded =
            |done, total| _ = reporter.send_text("progress", format!("{done} of {total} runs"));
        let note = |text: &str| _ = reporter.send_text("note", text);
        frontend::run_experiment(
            (&file, &folder),
            (venue, &executable),
            &reporter.cancel,
            recorded,
            note,
        )
        .map_err(of_library)?;
        reporter.send("results", &Overview::read(&folder, false).map_err(of_library)?);
        Ok(())
    })
}

#[pyfunction]
pub fn read_results(folder: PathBuf, is_of_all: bool) -> PyResult<Job> {
    Job::start(move |reporter| {
        reporter.send("results", &Overview::read(&folder, is_of_all).map_err(of_library)?);
        Ok(())
    })
}

#[pyfunction]
pub fn write_report(folder: PathBuf, is_of_all: bool) -> PyResult<Job> {
    Job::start(move |reporter| {
        reporter.send_text(
            "page",
            Overview::write_report(&folder, is_of_all).map_err(of_library)?.to_string_lossy(),
        );
        Ok(())
    })
}
