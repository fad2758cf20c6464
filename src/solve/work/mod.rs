//! Durable runs: a program is split into subproblems, and a journal keeps what is known of each.
//!
//! A line of the journal is a fact about a [`Cube`], true whichever run found it. So a line that comes twice does no
//! harm, and one that is lost costs only its time.

mod attempt;
mod best;
mod cluster;
mod conclusion;
mod counter;
mod cover;
mod fact;
mod local;
mod optimum;
mod owner;
mod residual;
mod run;
mod slice;
mod split;
#[cfg(test)]
mod tests;
mod tree;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use cluster::{TASK_COMMAND, run_task};
pub(super) use counter::Counter;
pub(super) use optimum::Whole;
pub(crate) use run::fingerprint;
use serde::{Deserialize, Serialize};

use super::Solver;
use crate::WorkReport;
use crate::cube::Cube;

/// Where and how a [`Solver`] keeps its work on one board, so that a stopped run carries on.
///
/// ```
/// use gridproof::{Model, Settings, Solver, Work};
///
/// let model = Model::embedded("queen-domination")?;
/// let (board, folder) = (model.blank_board(6, 6)?, tempfile::tempdir()?);
/// let mut solver = Solver::new(model, Settings::default());
/// solver.keep_work(Some(Work::new(folder.path())));
/// assert_eq!(solver.solve(&board)?.value, Some(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Work {
    /// It belongs to the first program that is solved in it. If that came from the text that an embedded model had in an
    /// earlier release, and today's gives another, the work carries on with the earlier text, and `notes` hears of it.
    pub folder: PathBuf,
    /// How long a part of the board may take before it is split again. The whole board first gets a thirtieth of
    /// this, and each further level of splitting gets this much more.
    pub slice: Duration,
    /// Whether each subproblem gets a proof, for [`Solved::write_certificate`](crate::Solved::write_certificate).
    pub proofs: WorkProofs,
    /// Has a cluster solve the subproblems.
    pub slurm: Option<Slurm>,
    /// Hears, in words, of jobs that are submitted, of reasons to wait, and of what is made of the folder's contents.
    pub notes: Option<Notes>,
}

type Notes = Arc<dyn Fn(&str) + Send + Sync>;

impl Work {
    /// On this machine, without proofs, in slices of a minute.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let (slice, proofs) = (Duration::from_secs(60), WorkProofs::None);
        Self { folder: folder.into(), slice, proofs, slurm: None, notes: None }
    }

    fn note(&self, text: &str) {
        self.notes.iter().for_each(|notes| notes(text));
    }

    /// The same in a subfolder.
    pub(crate) fn within(&self, name: std::fmt::Arguments<'_>) -> Self {
        Self { folder: self.folder.join(name.to_string()), ..self.clone() }
    }
}

/// What is done about the proofs of subproblems.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum WorkProofs {
    /// None is written.
    None,
    /// Each is written and kept.
    Keep,
    /// VeriPB checks each as it ends, and it is then removed.
    Discard,
}

/// A Slurm cluster whose nodes see the folder of the [`Work`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Slurm {
    /// The `gridproof` program, of the same version as this library. It finds the engines by their names.
    pub executable: PathBuf,
    /// Further arguments of `sbatch`.
    pub options: Vec<String>,
}

impl Slurm {
    /// Without further options.
    pub fn new(executable: impl Into<PathBuf>) -> Self {
        Self { executable: executable.into(), options: Vec::new() }
    }
}

impl Solver {
    /// From now on the optimum, and the count of all or of distinct solutions, are found durably. Each board needs a
    /// folder of its own.
    pub fn keep_work(&mut self, work: Option<Work>) {
        self.work = work.map(Arc::new);
    }
}
