//! Experiments, for a caller that is not the gridproof binary.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;

use super::Venue;
use crate::Error;
use crate::engine::Cancel;
use crate::lab::experiment::{Experiment, Folder, Progress, Runner};
use crate::lab::report::{self, Results};

struct Listeners<Recorded, Note>(Recorded, Note);

impl<Recorded: Fn(usize, usize), Note: Fn(&str)> Progress for Listeners<Recorded, Note> {
    fn recorded(&self, done: usize, total: usize) {
        self.0(done, total);
    }

    fn note(&self, text: &str) {
        self.1(text);
    }
}

/// Has `executable` make the runs of `file` that `folder` lacks. `recorded` hears how many are done, of how many.
pub fn run_experiment(
    (file, folder): (&Path, &Path),
    (venue, executable): (Venue, &Path),
    cancel: &Cancel,
    recorded: impl Fn(usize, usize),
    note: impl Fn(&str),
) -> Result<(), Error> {
    let runner =
        Runner { folder: &Folder::new(folder), cancel, progress: &Listeners(recorded, note) };
    let ran =
        Experiment::read(file).and_then(|experiment| runner.run(&experiment, venue, executable));
    ran.map(drop).map_err(Error::bad_input)
}

/// What an experiment's folder holds.
#[derive(Serialize)]
pub struct Overview {
    summary: String,
    missing: usize,
    has_conflicts: bool,
    columns: Vec<String>,
    rows: Vec<Vec<Value>>,
}

impl Overview {
    /// With `is_of_all`, the runs of earlier versions of the experiment are among them.
    pub fn read(folder: &Path, is_of_all: bool) -> Result<Self, Error> {
        let results = Results::latest(&Folder::new(folder), is_of_all).map_err(Error::bad_input)?;
        let ((columns, rows), summary) = (report::table(&results), report::summary(&results));
        Ok(Self {
            summary,
            missing: results.missing,
            has_conflicts: results.has_conflicts(),
            columns,
            rows: rows.collect(),
        })
    }

    /// Returns the page's path.
    pub fn write_report(folder: &Path, is_of_all: bool) -> Result<PathBuf, Error> {
        let folder = Folder::new(folder);
        Ok(report::write(&folder, &Results::latest(&folder, is_of_all).map_err(Error::bad_input)?)?)
    }
}
