//! `solve --proof` and `--require certified`.

use std::path::PathBuf;
use std::sync::Arc;

use tempfile::TempDir;

use super::{Entry, Exit, Refusal};
use crate::engine::{self, Engine, Family};
use crate::model::Model;
use crate::proof::{Certifier, Checker, Failure, Subject};
use crate::solve::{Settings, Solver};
use crate::text::printable;

/// The engine whose answers are proved.
const SOLVER: &str = "auto";

/// What is to be done about certificates.
pub(super) struct Proofs {
    folder: PathBuf,
    /// The folder, if certificates are only checked and not kept.
    temporary: Option<TempDir>,
    checker: Option<Checker>,
    solver: Arc<dyn Engine>,
}

/// What became of a board's certificate.
pub(super) struct Receipt {
    pub exit: Exit,
    pub is_certified: bool,
    /// For people.
    pub line: String,
}

impl Proofs {
    /// `None` if no certificate is asked for.
    pub fn new(
        folder: Option<PathBuf>,
        must_check: bool,
        settings: &Settings,
    ) -> Result<Option<Self>, Refusal> {
        if folder.is_none() && !must_check {
            return Ok(None);
        }
        let option = if folder.is_some() { "`--proof`" } else { "`--require certified`" };
        if settings.engines.iter().all(|engine| engine.family() != Family::Native) {
            return Err(Refusal(format!(
                "{option} needs a native engine, since the others write no proofs\n\
                 hint: add `{SOLVER}` to `--engine`"
            )));
        }
        if settings.shuffle.is_some() {
            return Err(Refusal(format!(
                "{option} cannot go with `--shuffle`: a proof is of the program as it was grounded"
            )));
        }
        let checker = must_check.then(Checker::find).transpose()?;
        let (folder, temporary) = match folder {
            Some(folder) => (folder, None),
            None => TempDir::with_prefix("gridproof-").map(|it| (it.path().into(), Some(it)))?,
        };
        Certifier::prepare(&folder)?;
        Ok(Some(Self { folder, temporary, checker, solver: engine::by_name(SOLVER)? }))
    }

    /// One worker's solver, among whose engines is the one that writes proofs.
    pub fn solver(&self, model: Arc<Model>, mut settings: Settings) -> (Solver, Prover<'_>) {
        let certifier =
            Arc::new(Certifier::new(self.solver.clone(), &self.folder, settings.cancel.clone()));
        settings.engines.retain(|engine| engine.name() != self.solver.name());
        (
            Solver::with_prover(model, settings, Some(certifier.clone())),
            Prover { proofs: self, certifier },
        )
    }
}

/// One worker's part in writing certificates.
pub(super) struct Prover<'a> {
    proofs: &'a Proofs,
    certifier: Arc<Certifier>,
}

impl Prover<'_> {
    /// Files, and perhaps checks, the certificate of the board that `solver` has decided early.
    pub fn conclude(&self, (model, solver): (&Model, &mut Solver), entry: &Entry) -> Receipt {
        let subject = Subject { model, board: &entry.board, ground: solver.ground() };
        let is_checked = self.proofs.checker.is_some();
        let filed = self.file_and_check(subject, solver, entry.place.board);
        let verdict = solver.confirm(&entry.board);
        let held_against_engines = filed.and_then(|(line, proved)| match proved {
            Some(proved) if !verdict.status.is_proved() || solver.value() != proved => {
                let optimum = proved.map_or("no solution".into(), |it| format!("the optimum {it}"));
                Err(Failure::Refused(format!("VeriPB finds {optimum}, but not all engines do")))
            }
            _ => Ok(line),
        });
        let failure = match held_against_engines {
            Ok(line) => return Receipt { exit: Exit::Done, is_certified: is_checked, line },
            Err(failure) => failure,
        };
        let exit = match Exit::from(&failure) {
            Exit::Unproved if is_checked => Exit::CheckFailed,
            exit => exit,
        };
        let lack = if is_checked { "not certified" } else { "no certificate" };
        let line = format!("{lack}: {}", printable(&failure.to_string()));

        Receipt { exit, is_certified: false, line }
    }

    /// The line for people, and what VeriPB has found if it was asked.
    fn file_and_check(
        &self,
        subject: Subject<'_>,
        solver: &Solver,
        number: usize,
    ) -> Result<(String, Option<Option<i64>>), Failure> {
        let certificate = self.certifier.file(subject, number, solver.meter())?;
        let files = printable(&certificate.to_string());
        let Some(checker) = &self.proofs.checker else {
            return Ok((format!("certificate written, not checked: {files}"), None));
        };
        let proved = certificate.verify(subject, checker, solver.meter());
        if self.proofs.temporary.is_some() {
            certificate.remove()?;
        }
        let line = match self.proofs.temporary {
            Some(_) => "certified by VeriPB".into(),
            None => format!("certified by VeriPB: {files}"),
        };
        Ok((line, Some(proved?)))
    }
}

impl From<&Failure> for Exit {
    fn from(failure: &Failure) -> Self {
        match failure {
            Failure::Unfinished(_) => Self::Unproved,
            Failure::Refused(_) => Self::CheckFailed,
            Failure::Unusable(_) => Self::BadInput,
        }
    }
}
