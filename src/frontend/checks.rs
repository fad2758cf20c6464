//! A board from its solving to the end of the checks that were asked for.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use super::Exit;
use super::faults::faults;
use super::proofs::{Proofs, Receipt, check_either};
use crate::table::blank_board;
use crate::{
    Answer, Board, Certificate, Crosscheck, Error, Model, PlacedPiece, Question, Settings, Sizes,
    SolveError, Solved, Solver, Tally, Term, Work,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Requirement {
    /// Engines of two families prove the same answer
    Agreed,
    /// VeriPB accepts a certificate of the answer
    Certified,
    /// Either of these, whichever comes first
    Checked,
}

impl Requirement {
    /// Whether the engines run until two families have a proof.
    pub fn needs_two_families(required: &[Self]) -> bool {
        required.contains(&Self::Agreed)
            || required.contains(&Self::Checked) && !required.contains(&Self::Certified)
    }
}

/// How each board is checked, and where its proof and its work are kept.
#[derive(Default)]
pub struct Checks {
    needs_agreement: bool,
    /// Agreement or a certificate.
    needs_either: bool,
    proofs: Option<Proofs>,
    /// Its folder is that of all boards.
    pub(crate) work: Option<Work>,
}

/// What a board has come to.
pub struct Examined {
    pub answer: Answer,
    pub tally: Option<Tally>,
    pub certificate: Option<Certificate>,
    /// Each with the exit code that it calls for. A warning has [`Exit::Done`].
    pub faults: Vec<(Exit, String)>,
}

impl Checks {
    /// Certificates go to `folder`, and those of subproblems are removed once checked if it `discards`.
    pub fn new(
        required: &[Requirement],
        (folder, discards): (Option<PathBuf>, bool),
        mut work: Option<Work>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let [needs_agreement, must_certify, asks_either] =
            [Requirement::Agreed, Requirement::Certified, Requirement::Checked]
                .map(|it| required.contains(&it));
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
            proofs.entrust(work, discards)?;
        }
        Ok(Self {
            needs_agreement,
            needs_either: asks_either && !needs_agreement && !must_certify,
            proofs,
            work,
        })
    }

    /// Refuses a question that they cannot be made on.
    pub fn admit(&self, question: Option<Question>) -> Result<(), Error> {
        if question.is_some() && (self.needs_either || self.proofs.is_some()) {
            return Err(Error::bad_input(
                "a count has no certificate; `--require agreed` checks it",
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

    /// Under a time limit it leaves time for what [follows](Self::conclude).
    pub(crate) fn decide<'b>(
        &self,
        solver: &mut Solver,
        board: &'b Board,
        threads: usize,
    ) -> Result<Solved<'b>, SolveError> {
        match self.proofs {
            _ if self.needs_either => solver.decide_briefly(board, threads),
            Some(_) => solver.decide_early(board, threads),
            None => solver.decide_on(board, threads),
        }
    }

    /// Writes and checks the certificate of board `number`, as far as that is asked for, and finds the faults.
    pub(crate) fn conclude(
        &self,
        solved: &mut Solved<'_>,
        tally: Option<&Tally>,
        number: usize,
    ) -> (Option<Receipt>, Vec<(Exit, String)>) {
        let mut receipt = self.proofs.as_ref().map(|it| it.conclude(solved, number));
        if self.needs_either {
            receipt = check_either(solved, receipt);
        }
        // Most boards have no fault, and a tiny one is solved sooner than its summary is made.
        let verdict = solved.verdict();
        let is_settled = verdict.status.is_proved()
            && (!self.needs_agreement || verdict.crosscheck == Crosscheck::Agreed);
        let mut found = Vec::new();
        if !is_settled || solved.has_failure() || tally.is_some() {
            found =
                faults(&solved.summary(), tally, self.needs_agreement, &solved.settings().cancel);
        }
        found.extend(
            receipt.iter().filter(|it| it.exit != Exit::Done).map(|it| (it.exit, it.line.clone())),
        );
        (receipt, found)
    }

    /// The flag that would check an unconfirmed answer, or nothing if that has been tried.
    pub(crate) fn remedy(&self) -> &'static str {
        match self.work {
            Some(_) if !self.needs_agreement => "--require agreed",
            _ if self.needs_either => "",
            _ => "--require checked",
        }
    }

    /// Solves or counts board `number`, from a `start` if there is one.
    pub fn board(
        &self,
        solver: &mut Solver,
        (board, number): (&Board, usize),
        question: Option<Question>,
        start: Option<&[PlacedPiece]>,
    ) -> Result<Examined, Error> {
        start.map(|start| solver.begin_from_pieces(board, start)).transpose()?;
        solver.keep_work(self.work.as_ref().map(|work| work.of_board(number)));
        self.examine(solver, (board, number), question)
    }

    /// The term of one of a table's `sizes`, and its faults.
    pub fn term(
        &self,
        solver: &mut Solver,
        (sizes, size): (&Sizes, (usize, usize)),
        question: Option<Question>,
    ) -> Result<(Term, Vec<(Exit, String)>), Error> {
        let (board, started) = (blank_board(solver.model(), size)?, Instant::now());
        solver.keep_work(
            self.work.as_ref().map(|work| work.within(format_args!("{}x{}", size.0, size.1))),
        );
        let Examined { answer, tally, faults, .. } = self.examine(solver, (&board, 1), question)?;
        let term = Term::new(&answer, solver.model().sense(), tally.as_ref(), started.elapsed());
        Ok((Term { n: sizes.index(size), ..term }, faults))
    }

    fn examine(
        &self,
        solver: &mut Solver,
        (board, number): (&Board, usize),
        question: Option<Question>,
    ) -> Result<Examined, Error> {
        let threads = solver.settings().threads;
        let mut solved = match question {
            Some(_) => solver.decide_early(board, threads)?,
            None => self.decide(solver, board, threads)?,
        };
        let tally = question.map(|question| solved.tally(question, None));
        tally.iter().try_for_each(|tally| tally.error.clone().map_or(Ok(()), Err))?;
        let (receipt, faults) = self.conclude(&mut solved, tally.as_ref(), number);
        let answer = solved.answer();
        solver.recycle(solved);
        Ok(Examined { answer, tally, certificate: receipt.and_then(|it| it.written), faults })
    }
}
