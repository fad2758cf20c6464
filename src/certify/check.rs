//! A second family of engines and VeriPB, side by side.

use std::thread::Builder;

use gridproof_host::veripb::Checker;
use gridproof_program::Meter;
use tempfile::TempDir;

use super::{Certificate, Prover, verify};
use crate::error::unchecked;
use crate::subject::Subject;
use crate::{Crosscheck, Error, ErrorKind, Settings, Solved, Until};

/// What the main thread has, since the prover solves on it.
const STACK_BYTES: usize = 8 << 20;

impl Solved<'_> {
    /// Goes on until engines of two families agree on the answer, or VeriPB accepts a certificate of it. Both are tried at
    /// once, and the [`answer`](Self::answer) then says which it was. If neither comes about, the error is why there
    /// is no certificate.
    pub fn check(&mut self) -> Result<(), Error> {
        self.check_with(None)
    }

    /// As [`check`](Self::check), with a certificate that is already written.
    pub(crate) fn check_with(&mut self, written: Option<&Certificate>) -> Result<(), Error> {
        self.require_proof()?;
        let is_agreed = |solved: &Self| solved.verdict().crosscheck == Crosscheck::Agreed;
        if is_agreed(self) || self.is_certified {
            return Ok(());
        }
        let done = &self.settings().cancel.child();
        let settings = Settings { cancel: done.clone(), ..self.settings().clone() };
        let (model, board, ground) = self.shared_subject();
        let meter = Meter::new(self.limits().with_cancel(Some(done)), ground.bytes());
        let certify = || {
            let proved = prove(
                written,
                Subject { model: &model, board: &board, ground: &ground },
                &settings,
                meter,
            );
            if proved.as_ref().err().is_none_or(|error| error.kind() == ErrorKind::Refuted) {
                done.cancel();
            }
            proved
        };
        let proved = std::thread::scope(|scope| {
            let certifying = Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, certify);
            self.resume_race(Until::Agreed, Some(done));
            if self.verdict().crosscheck != Crosscheck::Unconfirmed {
                done.cancel();
            }
            let certifying = certifying
                .map_err(|cause| Error::unproved(format!("the prover got no thread: {cause}")))?;
            certifying.join().unwrap_or_else(|_| Err(Error::unproved("the prover panicked")))
        });
        match proved {
            Ok(proved) => self.accept(proved),
            Err(error) if error.kind() != ErrorKind::Refuted && is_agreed(self) => Ok(()),
            Err(error) => self.require_proof().and(Err(error)),
        }
    }
}

/// The value that VeriPB confirms.
fn prove(
    written: Option<&Certificate>,
    subject: Subject<'_>,
    settings: &Settings,
    meter: Meter<'_>,
) -> Result<Option<i64>, Error> {
    let checker = Checker::find().map_err(unchecked)?;
    if let Some(certificate) = written {
        return verify(certificate, subject, &checker, (settings, meter));
    }
    let folder = TempDir::with_prefix("gridproof-")
        .map_err(|cause| Error::cannot("write to", &std::env::temp_dir(), cause))?;
    let (_, proof) = Prover::new(settings, folder.path())
        .solve_and_prove(subject.ground.program(), &meter.request);
    let certificate = Certificate::of_board(&folder, 1);
    certificate.write(folder.path(), subject, proof, meter)?;
    verify(&certificate, subject, &checker, (settings, meter))
}
