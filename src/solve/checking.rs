//! A certificate beside the race, for an answer that no second family confirms soon.

use std::path::Path;
use std::thread::{Builder, Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};

use gridproof_program::{Cancel, Limit, Meter, Outcome, Request};
use tempfile::TempDir;

use super::race::STACK_BYTES;
use crate::proof::{Certificate, Prover};
use crate::subject::Subject;
use crate::{Error, ErrorKind, Settings, Until};

/// A check that nobody asked for gets this many times the first proof's time, within these bounds.
const TIMES_THE_PROOF: u32 = 50;
const SHORTEST: Duration = Duration::from_secs(10);
const LONGEST: Duration = Duration::from_secs(60);
const LARGEST_PROOF: u64 = 2_000_000_000;

/// How far a certificate is pursued.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    Bounded,
    /// Up to the limits of the settings.
    Unbounded,
}

/// The value that VeriPB has confirmed, or why there is none.
pub(super) type Certified = Result<Option<i64>, Error>;

/// The engines' first proof.
#[derive(Clone, Copy)]
pub(super) struct FirstProof {
    pub at: Instant,
    pub took: Duration,
}

#[derive(Clone, Copy)]
pub(super) struct Certifier<'a> {
    pub subject: Subject<'a>,
    pub settings: &'a Settings,
    pub limits: Request<'static>,
    pub effort: Effort,
    /// One that needs only the check.
    pub written: Option<&'a Certificate>,
    pub stop: &'a Cancel,
}

impl<'a> Certifier<'a> {
    /// Runs it on a thread of its own. A verdict, either way, raises `decided`.
    pub fn spawn<'s>(
        self,
        scope: &'s Scope<'s, '_>,
        (first, outcome): (FirstProof, Option<Outcome>),
        decided: Option<&'s Cancel>,
    ) -> Option<ScopedJoinHandle<'s, Certified>>
    where
        'a: 's,
    {
        let run = move || {
            let certified = self.run(first, outcome);
            let has_verdict =
                certified.as_ref().err().is_none_or(|it| it.kind() == ErrorKind::Refuted);
            decided.filter(|_| has_verdict).inspect(|flag| flag.cancel());
            certified
        };
        Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run).ok()
    }

    /// Without an `outcome` of the grounded program, it solves that itself.
    fn run(self, first: FirstProof, outcome: Option<Outcome>) -> Certified {
        let allowed = (self.effort == Effort::Bounded).then(|| {
            let usual = first.took.saturating_mul(TIMES_THE_PROOF).clamp(SHORTEST, LONGEST);
            if let Until::Patience(Some(given)) = self.settings.until {
                usual.min(given)
            } else {
                usual
            }
        });
        let own_end = allowed
            .map(|it| first.at + it)
            .filter(|&end| self.limits.deadline.is_none_or(|it| end < it));
        let request = self
            .limits
            .with_deadline(own_end.or(self.limits.deadline))
            .with_cancel(Some(self.stop));
        self.certify(outcome, Meter::new(request, self.subject.ground.bytes())).map_err(|error| {
            match allowed {
                Some(allowed)
                    if error.kind() == ErrorKind::Stopped(Limit::Time)
                        && own_end.is_some()
                        && !self.stop.is_cancelled() =>
                {
                    Error::new(
                        error.kind(),
                        format!("it would take more than {:.1} s", allowed.as_secs_f64()),
                    )
                }
                _ => error,
            }
        })
    }

    fn certify(self, outcome: Option<Outcome>, mut meter: Meter<'_>) -> Certified {
        meter.check().map_err(|limit| Error::stopped(&meter, limit))?;
        let checker = self.settings.isolation.checker()?;
        let verify = |it: &Certificate| {
            it.verify(self.subject, (&checker, &self.settings.listener), meter)?.certified()
        };
        if let Some(certificate) = self.written {
            return verify(certificate);
        }
        let folder = TempDir::with_prefix("gridproof-")
            .map_err(|cause| Error::cannot("write to", &std::env::temp_dir(), cause))?;
        let (folder, certificate): (&Path, _) = (folder.path(), Certificate::of_board(&folder, 1));
        let mut prover =
            Prover::new(&Settings { cancel: self.stop.clone(), ..self.settings.clone() }, folder);
        prover.most_bytes = (self.effort == Effort::Bounded).then_some(LARGEST_PROOF);
        certificate.write(
            folder,
            self.subject,
            prover.prove(self.subject.ground.program(), outcome, meter),
            meter,
        )?;
        verify(&certificate)
    }
}
