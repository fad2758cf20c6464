//! The engine `prover`: it solves a program with another engine, and then writes the proof.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use gridproof_host::files::draft;
use gridproof_native::{Proved, Unproved, certify};
use gridproof_program::threshold::WithoutCutoff;
use gridproof_program::{
    Cancel, Claim, Engine, Family, Limit, Meter, Outcome, Program, Relaxation, Request,
};
use tempfile::NamedTempFile;

use super::certificate::unwritten;
use crate::engine::Isolation;
use crate::{Error, Listener, Phase, Progress, Settings};

/// A whole proof that is not yet in its place.
pub(crate) struct Proof {
    pub(super) file: NamedTempFile,
    /// The least cost, if there is a solution.
    pub cost: Option<i64>,
    pub(super) relaxation: Relaxation,
}

pub(crate) struct Prover {
    engine: WithoutCutoff,
    folder: PathBuf,
    /// Takes the place of a request's flag, which a race raises once it has an answer.
    cancel: Cancel,
    listener: Option<Listener>,
    pub(super) isolation: Isolation,
    /// A longer proof is given up.
    pub most_bytes: Option<u64>,
}

impl Prover {
    /// The engine whose answers are proved.
    pub const ENGINE: &str = "auto";

    /// Its proofs grow in `folder`.
    pub fn new(settings: &Settings, folder: &Path) -> Self {
        let engine = WithoutCutoff(settings.isolation.native(Self::ENGINE));
        Self {
            engine,
            folder: folder.to_owned(),
            cancel: settings.cancel.clone(),
            listener: settings.listener.clone(),
            isolation: settings.isolation.clone(),
            most_bytes: None,
        }
    }

    /// Creates the folder, and makes sure that files can be written there.
    pub fn prepare(folder: &Path) -> Result<(), Error> {
        let tried = fs::create_dir_all(folder).and_then(|()| draft(folder));
        tried.map(drop).map_err(|cause| Error::cannot("write to", folder, cause))
    }

    pub fn solve_and_prove(
        &self,
        program: &Program,
        request: &Request<'_>,
    ) -> (Outcome, Result<Proof, Error>) {
        let request = request.with_cancel(Some(&self.cancel));
        let (mut outcome, meter) = (self.solve(program, &request), Meter::new(request, 0));
        let proof = self.prove_or_fail(program, &mut outcome, meter);
        (outcome, proof)
    }

    /// The proof of an outcome, or without one of its own answer.
    pub fn prove(
        &self,
        program: &Program,
        outcome: Option<Outcome>,
        meter: Meter<'_>,
    ) -> Result<Proof, Error> {
        let mut outcome = outcome.unwrap_or_else(|| self.solve(program, &meter.request));
        self.prove_or_fail(program, &mut outcome, meter)
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    fn prove_or_fail(
        &self,
        program: &Program,
        outcome: &mut Outcome,
        meter: Meter<'_>,
    ) -> Result<Proof, Error> {
        self.write_proof(program, outcome, meter).map_err(|cause| match cause {
            Unproved::Io(cause) => unwritten(&self.folder, &meter, cause),
            Unproved::Refuted => {
                *outcome = Claim::Failed(cause.to_string()).into();
                Error::refuted(cause)
            }
            _ if self.cancel.is_cancelled() => Error::stopped(&meter, Limit::Time),
            Unproved::Stopped(limit) => Error::stopped(&meter, limit),
            Unproved::Unsolved(cause) => Error::unproved(cause),
        })
    }

    fn write_proof(
        &self,
        program: &Program,
        outcome: &mut Outcome,
        meter: Meter<'_>,
    ) -> Result<Proof, Unproved> {
        let mut file = draft(&self.folder)?;
        let mut out = Reporting {
            out: meter.with_grace().writer(file.as_file_mut()),
            bytes: 0,
            most_bytes: self.most_bytes,
            listener: &self.listener,
        };
        report_phase(&self.listener, Phase::Writing, 0);
        let Proved { stats, relaxation } = certify(program, outcome, &meter.request, &mut out)?;
        drop(out);
        outcome.stats = stats;
        outcome.stats.add("proof bytes", file.as_file().metadata()?.len());
        let cost = match &outcome.claim {
            Claim::Optimal(solution) => Some(program.cost(solution)),
            _ => None,
        };
        Ok(Proof { file, cost, relaxation })
    }
}

pub(super) fn report_phase(listener: &Option<Listener>, phase: Phase, proof_bytes: u64) {
    if let Some(listener) = listener {
        listener(Progress { phase, proof_bytes, ..Progress::default() });
    }
}

/// Tells a listener how far a proof has grown.
struct Reporting<'a, W> {
    out: W,
    bytes: u64,
    most_bytes: Option<u64>,
    listener: &'a Option<Listener>,
}

impl<W: Write> Write for Reporting<'_, W> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        if let Some(most) = self.most_bytes.filter(|&most| self.bytes > most) {
            return Err(io::Error::other(format!(
                "the proof would take more than {} GB",
                most / 1_000_000_000
            )));
        }
        let written = self.out.write(text)?;
        self.bytes += written as u64;
        report_phase(self.listener, Phase::Writing, self.bytes);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl Engine for Prover {
    fn name(&self) -> &str {
        "prover"
    }

    fn family(&self) -> Family {
        self.engine.family()
    }

    fn takes_graphs(&self) -> bool {
        self.engine.takes_graphs()
    }

    fn solve(&self, program: &Program, request: &Request<'_>) -> Outcome {
        self.engine.solve(program, request)
    }
}
