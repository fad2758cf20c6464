//! `--proof` and `--require certified`.

use std::path::PathBuf;
use std::sync::Arc;

use gridproof_puzzle::model::Model;
use gridproof_puzzle::text::printable;
use tempfile::TempDir;

use crate::engine::Family;
use crate::proof::{Certificate, Prover};
use crate::solve::{Effort, Solved, Solver, Work, WorkProofs};
use crate::{Error, ErrorKind, Settings};

/// What is to be done about certificates.
pub(super) struct Proofs {
    folder: PathBuf,
    /// The folder, if certificates are only checked and not kept.
    temporary: Option<TempDir>,
    must_check: bool,
    /// What a durable run does about its subproblems.
    parts: WorkProofs,
}

/// What became of a board's certificate.
pub(crate) struct Receipt {
    /// Why it falls short, if it does.
    failure: Option<ErrorKind>,
    /// For people.
    pub line: String,
    /// Its files, if they are kept.
    pub(super) written: Option<Certificate>,
}

impl Receipt {
    pub(super) fn error(&self) -> Option<Error> {
        self.failure.map(|kind| Error::new(kind, &self.line))
    }
}

impl Proofs {
    /// `None` if no certificate is asked for.
    pub fn new(
        folder: Option<PathBuf>,
        must_check: bool,
        settings: &Settings,
    ) -> Result<Option<Self>, Error> {
        if folder.is_none() && !must_check {
            return Ok(None);
        }
        let option = if folder.is_some() { "`--proof`" } else { "`--require certified`" };
        if settings.engines.iter().all(|engine| engine.family() != Family::Native) {
            return Err(Error::bad_input(format!(
                "{option} needs a native engine, since the others write no proofs\n\
                 hint: add `{}` to `--engine`",
                Prover::ENGINE
            )));
        }
        if settings.shuffle.is_some() {
            return Err(Error::bad_input(format!(
                "{option} cannot go with `--shuffle`: a proof is of the program as it was grounded"
            )));
        }
        must_check.then(|| settings.isolation.checker()).transpose()?;
        let (folder, temporary) = match folder {
            Some(folder) => (folder, None),
            None => TempDir::with_prefix("gridproof-")
                .map(|it| (it.path().into(), Some(it)))
                .map_err(|cause| Error::cannot("write to", &std::env::temp_dir(), cause))?,
        };
        Prover::prepare(&folder)?;
        Ok(Some(Self { folder, temporary, must_check, parts: WorkProofs::None }))
    }

    /// Has a durable run prove its subproblems, in the place of a prover in the race.
    pub fn entrust(
        &mut self,
        work: &mut Work,
        discards: bool,
        settings: &Settings,
    ) -> Result<(), Error> {
        discards.then(|| settings.isolation.checker()).transpose()?;
        self.parts = if discards { WorkProofs::Discard } else { WorkProofs::Keep };
        work.proofs = self.parts;
        Ok(())
    }

    pub fn solver(&self, model: Arc<Model>, settings: Settings) -> Solver {
        let prover = (self.parts == WorkProofs::None).then(|| Prover::new(&settings, &self.folder));
        Solver::with_prover(model, settings, prover)
    }

    /// Files, and perhaps checks, the certificate of a board that was decided early. With an `effort` it is the check of an
    /// answer that has no other.
    pub fn conclude(
        &self,
        solved: &mut Solved<'_>,
        name: std::fmt::Arguments<'_>,
        effort: Option<Effort>,
    ) -> Receipt {
        let certificate = Certificate::named(&self.folder, name);
        let filed = match self.must_check {
            true => solved.certify_as(&self.folder, &certificate),
            false => solved.write_as(&self.folder, &certificate),
        };
        if self.temporary.is_some() {
            // Whatever is left goes with the folder.
            let _ = certificate.remove();
        }
        let filed = filed.map(|()| certificate);
        let written = filed.as_ref().ok().cloned().filter(|_| self.temporary.is_none());
        if let Some(effort) = effort.filter(|&it| written.is_some() || it == Effort::Unbounded) {
            solved.check_with(effort, written.as_ref());
        }
        solved.confirm();
        let files = |certificate: Certificate| printable(&certificate.to_string());
        let (failure, line) = match (filed, self.must_check || solved.is_certified) {
            (Ok(_), _) if self.temporary.is_some() => (None, String::new()),
            (Ok(filed), true) => (None, format!("certified by VeriPB: {}", files(filed))),
            (Ok(filed), false) if self.parts == WorkProofs::Discard && filed.parts().is_dir() => (
                None,
                format!(
                    "VeriPB accepted each subproblem's proof; only their cover is kept: {}",
                    files(filed)
                ),
            ),
            (Ok(filed), false) => {
                (None, format!("certificate written, not checked: {}", files(filed)))
            }
            (Err(error), _) if self.must_check => (
                Some(match error.kind() {
                    ErrorKind::Stopped(_) | ErrorKind::Unproved => ErrorKind::Refuted,
                    kind => kind,
                }),
                format!("not certified: {}", printable(&error.to_string())),
            ),
            (Err(error), _) => {
                (Some(error.kind()), format!("no certificate: {}", printable(&error.to_string())))
            }
        };
        Receipt { failure, line, written }
    }
}
