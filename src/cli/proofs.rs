//! `solve --proof` and `--require certified`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use tempfile::TempDir;

use super::pipeline::Printed;
use super::{Entry, Exit, Refusal};
use crate::engine::{self, Engine, Family, Request};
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

    /// Adds the engine that writes proofs to one worker's settings.
    pub fn enlist(&self, settings: &mut Settings) -> Prover<'_> {
        let certifier = Certifier::new(self.solver.clone(), &self.folder, settings.cancel.clone());
        let certifier = Arc::new(certifier);
        settings.engines.retain(|engine| engine.name() != self.solver.name());
        settings.engines.insert(0, certifier.clone());
        Prover { proofs: self, certifier, settings: settings.clone() }
    }
}

/// One worker's part in writing certificates.
pub(super) struct Prover<'a> {
    proofs: &'a Proofs,
    certifier: Arc<Certifier>,
    settings: Settings,
}

impl Prover<'_> {
    /// Files, and perhaps checks, the certificate of the board that `solver` began at `started`.
    pub fn conclude(
        &self,
        (model, solver): (&Model, &Solver),
        entry: &Entry,
        started: Instant,
        printed: &mut Printed,
    ) -> Receipt {
        let subject = Subject { model, board: &entry.board, ground: solver.ground() };
        let is_checked = self.proofs.checker.is_some();
        let failure = match self.file_and_check(subject, solver, entry.place.board, started) {
            Ok(line) => return Receipt { exit: Exit::Done, is_certified: is_checked, line },
            Err(failure) => failure,
        };
        let exit = match Exit::from(&failure) {
            Exit::Unproved if is_checked => Exit::CheckFailed,
            exit => exit,
        };
        let lack = if is_checked { "not certified" } else { "no certificate" };
        let line = format!("{lack}: {}", printable(&failure.to_string()));
        printed.fail(exit, format!("{}: {line}", entry.place));
        Receipt { exit, is_certified: false, line }
    }

    fn file_and_check(
        &self,
        subject: Subject<'_>,
        solver: &Solver,
        number: usize,
        started: Instant,
    ) -> Result<String, Failure> {
        let certificate = self.certifier.file(subject, number)?;
        let files = printable(&certificate.to_string());
        let Some(checker) = &self.proofs.checker else {
            return Ok(format!("certificate written, not checked: {files}"));
        };
        let request = Request {
            deadline: self.settings.time_limit.and_then(|limit| started.checked_add(limit)),
            cancel: Some(&self.settings.cancel),
            ..Request::default()
        };
        let proved = certificate.verify(subject, checker, &request);
        if self.proofs.temporary.is_some() {
            certificate.remove()?;
        }
        let (proved, answer) = (proved?, solver.summary(subject.board));
        if !answer.status.is_proved() || answer.value != proved {
            let optimum = proved.map_or("no solution".into(), |it| format!("the optimum {it}"));
            return Err(Failure::Refused(format!(
                "VeriPB finds {optimum}, but not all engines do"
            )));
        }
        Ok(match self.proofs.temporary {
            Some(_) => "certified by VeriPB".into(),
            None => format!("certified by VeriPB: {files}"),
        })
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
