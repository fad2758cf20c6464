//! Certificates: the files that let VeriPB confirm a board's answer, how they are written, and how they
//! are checked.

mod checker;
mod formula;
mod legend;
mod record;
#[cfg(test)]
mod tests;
mod writer;

pub(crate) use checker::Checker;
pub(crate) use writer::Certifier;

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

use crate::board::Board;
use crate::engine::Meter;
use crate::ground::Ground;
use crate::model::Model;
use crate::program::Limit;
use record::Record;

/// A board with its program.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub model: &'a Model,
    pub board: &'a Board,
    pub ground: &'a Ground,
}

/// Why a board has no certificate that VeriPB accepts.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    /// A limit came first, or the engine gave up.
    #[error("{0}")]
    Unfinished(String),
    /// The certificate is missing, or does not show what it should.
    #[error("{0}")]
    Refused(String),
    /// A file or the checker cannot be used.
    #[error("{0}")]
    Unusable(String),
}

impl Failure {
    fn cannot(verb: &str, path: &Path, cause: io::Error) -> Self {
        Self::Unusable(format!("cannot {verb} {}: {cause}", path.display()))
    }

    pub fn stopped(meter: &Meter<'_>, limit: Limit) -> Self {
        Self::Unfinished(meter.cause(limit).into())
    }

    fn unread(path: &Path, cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::NotFound => Self::Refused(format!("there is no {}", path.display())),
            io::ErrorKind::InvalidData => Self::Refused(format!("{}: {cause}", path.display())),
            _ => Self::cannot("read", path, cause),
        }
    }
}

/// The files of one board's certificate.
pub(crate) struct Certificate {
    formula: PathBuf,
    proof: PathBuf,
    record: PathBuf,
}

impl Certificate {
    /// Boards count from 1.
    pub fn of_board(folder: &Path, number: usize) -> Self {
        let [formula, proof, record] =
            ["opb", "pbp", "json"].map(|ending| folder.join(format!("board-{number}.{ending}")));
        Self { formula, proof, record }
    }

    /// The optimal value that the certificate proves for `subject`, or `None` if it proves that there is
    /// no solution. Nothing in the files is taken on trust.
    pub fn verify(
        &self,
        subject: Subject<'_>,
        checker: &Checker,
        meter: Meter<'_>,
    ) -> Result<Option<i64>, Failure> {
        let (record, objective) =
            (Record::read(&self.record)?, subject.ground.program().objective());
        formula::compare(&self.formula, subject, meter).map_err(|failure| {
            match (failure, record.difference(subject)) {
                (Failure::Refused(cause), Some(hint)) => {
                    Failure::Refused(format!("{hint}: {cause}"))
                }
                (failure, _) => failure,
            }
        })?;
        std::fs::File::open(&self.proof).map_err(|cause| Failure::unread(&self.proof, cause))?;
        let cost = checker.optimum(&self.formula, &self.proof, &meter.request)?;
        let value = cost.map(|cost| objective.value(cost));
        match record.disagreement(objective, value) {
            Some(cause) => Err(Failure::Refused(format!("{}: {cause}", self.record.display()))),
            None => Ok(value),
        }
    }

    /// Removes whichever of the files exist, the proof first.
    pub fn remove(&self) -> Result<(), Failure> {
        [&self.proof, &self.formula, &self.record].into_iter().try_for_each(|path| {
            match std::fs::remove_file(path) {
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                    Err(Failure::cannot("remove", path, cause))
                }
                _ => Ok(()),
            }
        })
    }
}

impl Display for Certificate {
    /// The two paths that VeriPB takes.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [formula, proof] = [&self.formula, &self.proof].map(|path| path.to_string_lossy());
        out.write_str(&shell_words::join([formula, proof]))
    }
}
