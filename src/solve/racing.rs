//! The engines on a solved board's program, and the check that runs beside them.

use std::cell::RefCell;
use std::time::Instant;

use gridproof_program::{Claim, Outcome};
use gridproof_puzzle::check::Crosscheck;

use super::checking::{Certifier, Effort, FirstProof};
use super::engine_run::{Audience, EngineRun};
use super::patience::Patience;
use super::race::Finish;
use super::{Check, Setup, Solved};
use crate::proof::Certificate;
use crate::subject::Subject;
use crate::{Error, ErrorKind, Settings, Until};

/// The proved outcome that a certificate is best written from.
fn best_reasoned(runs: &[EngineRun]) -> Option<&Outcome> {
    let proved = runs.iter().filter(|run| run.is_proved());
    proved
        .min_by_key(|it| (it.outcome.witness.is_none(), it.outcome.reasoning.is_none(), it.time))
        .map(|it| &it.outcome)
}

fn are_agreed(settings: &Settings, runs: &[EngineRun]) -> bool {
    let proved = settings.engines.iter().zip(runs).filter(|it| it.1.is_proved());
    let mut families = proved.map(|it| it.0.family());
    families.next().is_some_and(|first| families.any(|other| other != first))
}

impl Solved<'_> {
    /// Goes on until engines of two families agree on the answer, or VeriPB accepts a certificate of it. Both are tried at
    /// once, unless a witness has been checked already. The [`answer`](Self::answer) then says which it was. If none comes
    /// about, the error is why there is no certificate.
    pub fn check(&mut self) -> Result<(), Error> {
        self.check_with(Effort::Unbounded, None);
        self.require_proof()?;
        self.uncertified.clone().map_or(Ok(()), Err)
    }

    /// The same with any effort, and perhaps a certificate that is already written. It does nothing if the answer has passed a check.
    pub(crate) fn check_with(&mut self, effort: Effort, written: Option<&Certificate>) {
        if self.passed_check().is_none() && self.require_proof().is_ok() {
            self.resume_race(Until::Agreed, Some((effort, written)));
        }
    }

    /// Gives the engines that were [postponed](super::Stragglers::Postpone) their time.
    pub(crate) fn confirm(&mut self) {
        if self.is_race_postponed {
            self.resume_race(self.settings().until, None);
        }
    }

    /// Starts the engines again that were stopped after another's proof.
    fn resume_race(&mut self, until: Until, check: Option<(Effort, Option<&Certificate>)>) {
        // A bounded check goes before the engines that were postponed, and after those that have had their time.
        let is_bounded = check.is_some_and(|it| it.0 == Effort::Bounded);
        self.is_race_postponed &= is_bounded;
        let mut patience = Patience::new(until);
        let runs = self.settings().engines.iter().zip(&self.buffers.runs);
        for (engine, run) in runs.filter(|(_, run)| run.is_proved()) {
            patience.note_answer(engine.family(), run.time);
        }
        let are_over = self.whole.is_some()
            || self.meter().request.should_stop()
            || !patience.has_answer()
            || is_bounded;
        self.race((!are_over).then_some(patience), check);
    }

    /// Runs the engines whose time ran out or has not begun, unless there is no `patience` for them, and reviews their claims.
    pub(super) fn race(
        &mut self,
        patience: Option<Patience>,
        check: Option<(Effort, Option<&Certificate>)>,
    ) {
        let Some((effort, written)) = check else {
            self.run_engines(patience, &self.setup.clone().settings.cancel, |_, _| {});
            return self.review();
        };
        let (setup, board, ground, limits) =
            (self.setup.clone(), self.board.clone(), self.buffers.ground.clone(), self.limits());
        let (settings, is_shuffled) = (&setup.settings, self.shuffled.is_some());
        let (stop, decided) = (&settings.cancel.child(), &settings.cancel.child());
        let subject = Subject { model: &setup.model, board: &board, ground: &ground };
        let certifier = Certifier { subject, settings, limits, effort, written, stop };
        // A patience that the user gave is the engines', whatever else happens.
        let ends_race = Some(decided)
            .filter(|_| effort == Effort::Unbounded || settings.until == Until::Patience(None));
        let certified = std::thread::scope(|scope| {
            let (mut first, mut certifying) = (None, None);
            let mut watch = |runs: &[EngineRun], is_due: bool| {
                let took = runs.iter().filter(|run| run.is_proved()).map(|run| run.time).min();
                let Some(took) = took.or(is_due.then_some(Default::default())) else { return };
                let (first, best) = (
                    *first.get_or_insert_with(|| FirstProof { at: Instant::now(), took }),
                    best_reasoned(runs),
                );
                if are_agreed(settings, runs) {
                    stop.cancel();
                } else if is_due && best.is_some_and(|it| it.witness.is_some()) {
                    ends_race.inspect(|flag| flag.cancel());
                } else if is_due && certifying.is_none() {
                    certifying = certifier.spawn(
                        scope,
                        (first, best.filter(|_| !is_shuffled).cloned()),
                        ends_race,
                    );
                }
            };
            self.run_engines(patience.map(Patience::with_lull), decided, &mut watch);
            self.review();
            if self.passed_check().is_some() || self.require_proof().is_err() {
                stop.cancel();
            } else {
                watch(&self.buffers.runs, true);
            }
            certifying.map(|thread| {
                thread.join().unwrap_or_else(|_| Err(Error::unproved("the prover panicked")))
            })
        });
        let is_open = self.passed_check().is_none() && self.require_proof().is_ok();
        self.uncertified = match certified {
            Some(Ok(value)) => self.accept(value).err(),
            Some(Err(error)) => {
                Some(error).filter(|error| is_open || error.kind() == ErrorKind::Refuted)
            }
            None => is_open.then(|| Error::unproved("the prover got no thread")),
        };
    }

    /// `watch` sees the runs after each has ended, and once more, with `true`, at the patience's lull.
    fn run_engines(
        &mut self,
        patience: Option<Patience>,
        cancel: &crate::engine::Cancel,
        watch: impl FnMut(&[EngineRun], bool),
    ) {
        let Some(patience) = patience else { return };
        let limits = self.limits();
        let Setup { settings, prover, pool, .. } = &*self.setup;
        let audience = Audience { trace: settings.trace, listener: settings.listener.clone() };
        let (program, prover) = (self.program().clone(), prover.clone());
        let (runs, start) = (&mut self.buffers.runs, self.first_solution.clone());
        let entrants: smallvec::SmallVec<[_; 8]> =
            (0..runs.len()).filter(|&at| runs[at].wants_time()).collect();
        let shared = RefCell::new((runs, watch));
        pool.race_with_lull(
            &entrants,
            (limits, cancel),
            patience,
            move |at, engine, request| {
                let prover = prover.as_deref().filter(|_| at == 0);
                EngineRun::new(
                    engine,
                    prover,
                    &program,
                    request.with_start(start.as_deref()),
                    &audience,
                )
            },
            |at, Finish { result, time }| {
                let (runs, watch) = &mut *shared.borrow_mut();
                let run = result.unwrap_or_else(|cause| Claim::Failed(cause).into());
                runs[at] = EngineRun { time, ..run };
                watch(runs, false);
                runs[at].is_proved()
            },
            || {
                let (runs, watch) = &mut *shared.borrow_mut();
                watch(runs, true);
            },
        );
    }

    /// Holds the engines' answer against the value that VeriPB has confirmed.
    pub(crate) fn accept(&mut self, proved: Option<i64>) -> Result<(), Error> {
        if !self.verdict().status.is_proved() || self.value() != proved {
            let optimum = proved.map_or("no solution".into(), |it| format!("the optimum {it}"));
            return Err(Error::refuted(format!("VeriPB finds {optimum}, but not all engines do")));
        }
        (self.is_certified, self.uncertified) = (true, None);
        Ok(())
    }

    /// The strongest check that the answer has passed.
    pub(crate) fn passed_check(&self) -> Option<Check> {
        let has_witness =
            || self.buffers.runs.iter().any(|run| run.is_proved() && run.outcome.witness.is_some());
        match self.verdict().crosscheck {
            Crosscheck::Disagreed => None,
            _ if self.is_certified => Some(Check::Certified),
            Crosscheck::Agreed => Some(Check::Agreed),
            _ => (self.whole.is_none() && has_witness()).then_some(Check::Witness),
        }
    }

    /// An engine's outcome on the grounded program, from which a certificate can be written.
    pub(crate) fn reasoned_outcome(&self) -> Option<Outcome> {
        best_reasoned(&self.buffers.runs)
            .filter(|_| self.shuffled.is_none() && self.whole.is_none())
            .cloned()
    }
}
