//! A board from its solving to the end of the checks that were asked for.

use std::sync::Arc;

use gridproof_puzzle::text::printable;

use super::proofs::{Proofs, Receipt};
use super::{Checks, Examined, Faults, Requirement};
use crate::solve::{Call, Effort, Stragglers};
use crate::{
    Board, Crosscheck, Error, ErrorKind, Model, Question, Settings, Solved, Solver, Tally, Until,
    Work, WorkProofs,
};

/// [`Checks`] that go together. Several solvers may share it.
#[derive(Default)]
pub(crate) struct Policy {
    needs_agreement: bool,
    /// That for a certificate where there is no other check. It is unbounded if one is required.
    effort: Option<Effort>,
    proofs: Option<Proofs>,
    /// Its folder is that of all boards.
    pub work: Option<Work>,
}

/// Has the engines run until two families have a proof.
fn race_for_agreement(settings: &mut Settings) {
    settings.until = Until::Agreed;
    if let [only] = &settings.engines[..]
        && only.name() == "auto"
    {
        let (family, all) = (only.family(), settings.isolation.all());
        settings.engines.extend(all.into_iter().filter(|other| other.family() != family));
    }
}

impl Policy {
    /// Also fits the `settings` to the checks.
    pub fn new(checks: Checks, settings: &mut Settings) -> Result<Self, Error> {
        let Checks { required, proofs: folder, mut work } = checks;
        let [needs_agreement, must_certify, asks_either] =
            [Requirement::Agreed, Requirement::Certified, Requirement::Checked]
                .map(|it| required.contains(&it));
        let needs_either = asks_either && !needs_agreement && !must_certify;
        let is_default =
            required.is_empty() && work.is_none() && matches!(settings.until, Until::Patience(_));
        let effort =
            needs_either.then_some(Effort::Unbounded).or(is_default.then_some(Effort::Bounded));
        if needs_agreement || needs_either {
            race_for_agreement(settings);
        }
        let discards = work.as_ref().is_some_and(|work| work.proofs == WorkProofs::Discard);
        if work.is_some() && asks_either {
            return Err(Error::bad_input(
                "with `--work`, say which check it is to be: `--require agreed` or `--require certified`",
            ));
        }
        if discards && folder.is_none() {
            return Err(Error::bad_input(
                "there are no proofs to discard without a folder for them",
            ));
        }
        if discards && must_certify {
            return Err(Error::bad_input(
                "`--require certified` needs the proofs that `--discard-proofs` removes",
            ));
        }
        let mut proofs = Proofs::new(folder, must_certify, settings)?;
        if let Some((proofs, work)) = proofs.as_mut().zip(work.as_mut()) {
            proofs.entrust(work, discards, settings)?;
        }
        Ok(Self { needs_agreement, effort, proofs, work })
    }

    fn needs_either(&self) -> bool {
        self.effort == Some(Effort::Unbounded)
    }

    /// Refuses a question that they cannot be made on.
    pub fn admit(&self, question: Option<Question>) -> Result<(), Error> {
        if question.is_some() && (self.needs_either() || self.proofs.is_some()) {
            return Err(Error::bad_input(
                "a count has no certificate; `--require agreed` checks it",
            ));
        }
        if question == Some(Question::ByValue) && self.work.is_some() {
            return Err(Error::bad_input(
                "a folder of work keeps single counts, and none by value",
            ));
        }
        Ok(())
    }

    pub fn solver(&self, model: Arc<Model>, settings: Settings) -> Solver {
        match &self.proofs {
            Some(proofs) => proofs.solver(model, settings),
            None => Solver::new(model, settings),
        }
    }

    /// How to solve board `number`. Under a time limit that leaves time for what [follows](Self::conclude).
    #[inline]
    pub fn call(&self, number: usize) -> Call {
        self.call_in(format_args!("board-{number}"))
    }

    /// As [`call`](Self::call), with any durable work in this subfolder.
    #[inline]
    pub fn call_in(&self, subfolder: std::fmt::Arguments<'_>) -> Call {
        let stragglers = match self.proofs {
            Some(_) if self.needs_either() => Stragglers::Stop,
            Some(_) => Stragglers::Postpone,
            None => Stragglers::Await,
        };
        let work = self.work.as_ref().map(|work| Arc::new(work.within(subfolder)));
        // A certificate that is to be kept is checked once it is filed.
        Call {
            work,
            check: self.effort.filter(|_| self.proofs.is_none()),
            ..Call::with(stragglers)
        }
    }

    /// Writes and checks the certificate `board-NAME`, as far as that is asked for, and finds the faults.
    pub fn conclude(
        &self,
        solved: &mut Solved<'_>,
        name: std::fmt::Arguments<'_>,
    ) -> (Option<Receipt>, Faults) {
        let receipt = self.proofs.as_ref().map(|it| it.conclude(solved, name, self.effort));
        // Most boards have no fault, and a tiny one is solved sooner than its summary is made.
        let verdict = solved.verdict();
        let is_settled = verdict.status.is_proved()
            && (!self.needs_agreement || verdict.crosscheck == Crosscheck::Agreed);
        let mut faults = Faults::default();
        if !is_settled || solved.has_failure() {
            let cancel = &solved.settings().cancel;
            faults = Faults::of(&solved.summary(), None, self.needs_agreement, cancel);
        }
        faults.errors.extend(receipt.as_ref().and_then(Receipt::error));
        if self.needs_either() && solved.passed_check().is_none()
            || solved.uncertified.as_ref().is_some_and(|it| it.kind() == ErrorKind::Refuted)
        {
            let cause = solved
                .uncertified
                .clone()
                .or(solved.require_proof().err())
                .map(|it| it.to_string());
            let cause = printable(&cause.unwrap_or_default().replace('\n', "; "));
            faults
                .errors
                .push(Error::refuted(format!("not checked: there is no certificate: {cause}")));
        }
        (receipt, faults)
    }

    /// What is wrong with the answer to a question about a board's solutions.
    pub fn count_faults(&self, solved: &Solved<'_>, count: (Question, &Tally)) -> Faults {
        Faults::of(&solved.summary(), Some(count), self.needs_agreement, &solved.settings().cancel)
    }

    /// The flag that would check an unconfirmed answer, or nothing if that has been tried.
    pub fn remedy(&self) -> &'static str {
        match self.work {
            Some(_) if !self.needs_agreement => "--require agreed",
            _ if self.needs_either() => "",
            _ => "--require checked",
        }
    }

    /// Solves the board of this `name`, or with a `question` counts.
    pub fn examine(
        &self,
        solver: &mut Solver,
        (board, name): (&Board, std::fmt::Arguments<'_>),
        question: Option<Question>,
        call: Call,
    ) -> Result<Examined, Error> {
        self.admit(question)?;
        let stragglers = question.map_or(call.stragglers, |_| Stragglers::Postpone);
        let mut solved = solver.run(
            board,
            Call { stragglers, question, check: call.check.filter(|_| question.is_none()), ..call },
        )?;
        let (tally, (receipt, faults)) = match question {
            Some(question) => {
                let tally = solved.tally(question, None);
                tally.error.clone().map_or(Ok(()), Err)?;
                let faults = self.count_faults(&solved, (question, &tally));
                (Some(tally), (None, faults))
            }
            None => (None, self.conclude(&mut solved, name)),
        };
        let answer = solved.answer();
        solver.recycle(solved);
        Ok(Examined { answer, tally, certificate: receipt.and_then(|it| it.written), faults })
    }
}
