//! Writes certificates. Files grow under temporary names, and get their own only once all are whole.

use std::fs;
use std::io::{self, BufWriter, Write};

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::NamedTempFile;

use super::legend::Legend;
use super::record::Record;
use super::{Certificate, Failure, Subject};
use crate::engine::cutoff::WithoutCutoff;
use crate::engine::meter::limit_behind;
use crate::engine::native::{Unproved, certify};
use crate::engine::{Cancel, Engine, Family, Meter, Request};
use crate::export::write_certificate_opb;
use crate::files::draft;
use crate::program::{Claim, Outcome, Program};

/// A whole proof that is not yet in its place.
struct Proof {
    file: NamedTempFile,
    /// The least cost, if there is a solution.
    cost: Option<i64>,
}

/// The engine `prover`: it solves a program with another engine, and then writes the proof. It serves one
/// board at a time, and [`file`](Self::file) completes that board's certificate.
pub(crate) struct Certifier {
    solver: Arc<dyn Engine>,
    folder: PathBuf,
    /// Takes the place of a request's flag, which a race raises once it has an answer.
    cancel: Cancel,
    proof: Mutex<Option<Result<Proof, Failure>>>,
}

impl Certifier {
    pub fn new(solver: Arc<dyn Engine>, folder: &Path, cancel: Cancel) -> Self {
        Self {
            solver: Arc::new(WithoutCutoff(solver)),
            folder: folder.to_owned(),
            cancel,
            proof: Mutex::default(),
        }
    }

    /// Creates the folder, and makes sure that files can be written there.
    pub fn prepare(folder: &Path) -> Result<(), Failure> {
        let tried = fs::create_dir_all(folder).and_then(|()| draft(folder));
        tried.map(drop).map_err(|cause| Failure::cannot("write to", folder, cause))
    }

    /// Puts the certificate of the board that was solved last in its place. Without a proof, an earlier
    /// certificate under that number stays only if it is of the same puzzle.
    pub fn file(
        &self,
        subject: Subject<'_>,
        number: usize,
        meter: Meter<'_>,
    ) -> Result<Certificate, Failure> {
        let certificate = Certificate::of_board(&self.folder, number);
        let proof = self.proof.lock().unwrap_or_else(PoisonError::into_inner).take();
        let proof = proof.unwrap_or_else(|| Err(Failure::Unfinished("no proof was begun".into())));
        let drafts = proof.and_then(|proof| {
            let described = self.describe(subject, proof.cost, meter.with_grace());
            Ok((described.map_err(|cause| self.unwritten(cause))?, proof))
        });
        let ([formula, record], proof) = drafts.or_else(|failure| {
            if Record::read(&certificate.record).is_ok_and(|it| it.difference(subject).is_some()) {
                certificate.remove()?;
            }
            Err(failure)
        })?;

        certificate.remove()?;
        let Certificate { formula: opb, proof: pbp, record: json } = &certificate;
        for (file, path) in [(formula, opb), (record, json), (proof.file, pbp)] {
            file.persist(path).map_err(|failed| Failure::cannot("write", path, failed.error))?;
        }
        Ok(certificate)
    }

    /// The formula and the record.
    fn describe(
        &self,
        subject: Subject<'_>,
        cost: Option<i64>,
        meter: Meter<'_>,
    ) -> io::Result<[NamedTempFile; 2]> {
        let (mut formula, record) = (draft(&self.folder)?, draft(&self.folder)?);
        write_certificate_opb(
            subject.ground.program(),
            Some(&Legend::new(subject)),
            meter,
            formula.as_file_mut(),
        )?;
        let mut out = BufWriter::new(record);
        serde_json::to_writer_pretty(&mut out, &Record::new(subject, cost))?;
        writeln!(out)?;
        Ok([formula, out.into_inner()?])
    }

    fn unwritten(&self, cause: io::Error) -> Failure {
        match limit_behind(&cause) {
            Some(_) if self.cancel.is_cancelled() => Failure::Unfinished("interrupted".into()),
            Some(limit) => Failure::Unfinished(Unproved::Stopped(limit).to_string()),
            None => Failure::cannot("write to", &self.folder, cause),
        }
    }

    fn prove(
        &self,
        program: &Program,
        outcome: &mut Outcome,
        request: &Request<'_>,
    ) -> Result<Proof, Unproved> {
        let mut file = draft(&self.folder)?;
        let mut out = Meter::new(*request, 0).with_grace().writer(file.as_file_mut());
        let stats = certify(program, outcome, &*self.solver, request, &mut out)?;
        drop(out);
        outcome.stats = stats;
        outcome.stats.add("proof bytes", file.as_file().metadata()?.len());
        let cost = match &outcome.claim {
            Claim::Optimal(solution) => Some(program.cost(solution)),
            _ => None,
        };
        Ok(Proof { file, cost })
    }
}

impl Engine for Certifier {
    fn name(&self) -> &str {
        "prover"
    }

    fn family(&self) -> Family {
        self.solver.family()
    }

    fn solve(&self, program: &Program, request: &Request<'_>) -> Outcome {
        let request = Request { cancel: Some(&self.cancel), ..*request };
        let mut outcome = self.solver.solve(program, &request);
        let proof = self.prove(program, &mut outcome, &request).map_err(|cause| match cause {
            Unproved::Io(cause) => self.unwritten(cause),
            Unproved::Refuted => {
                outcome = Claim::Failed(cause.to_string()).into();
                Failure::Refused(cause.to_string())
            }
            _ if self.cancel.is_cancelled() => Failure::Unfinished("interrupted".into()),
            _ => Failure::Unfinished(cause.to_string()),
        });
        *self.proof.lock().unwrap_or_else(PoisonError::into_inner) = Some(proof);
        outcome
    }
}
