//! A solver that holds each board to its checks.

use std::sync::Arc;

use super::{Checks, Faults, Policy};
use crate::solve::Call;
use crate::{
    Answer, Board, Certificate, Error, Model, PlacedPiece, Question, Settings, Solver, Tally,
};

/// Solves and counts as the command does, also with `--require`, `--proof` and `--work`. It goes on until the [`Checks`] are
/// met or a limit comes, and says what is missing.
///
/// Boards have numbers from 1, which name their certificates and their folders of work.
///
/// ```
/// use gridproof::{CheckedSolver, Checks, ErrorKind, Model, Question, Requirement, Settings, engine};
///
/// let model = Model::embedded("queens")?;
/// let board = model.blank_board(6, 6)?;
/// let checks = Checks::requiring([Requirement::Agreed]);
///
/// let mut solver = CheckedSolver::new(model.clone(), Settings::default(), checks.clone())?;
/// let solved = solver.solve(&board, 1)?;
/// assert!(solved.faults.errors.is_empty());
/// assert_eq!(solved.answer.value, Some(6));
/// let counted = solver.count(&board, 1, Question::All)?;
/// assert!(counted.faults.errors.is_empty());
/// assert_eq!(counted.tally.unwrap().count, Some(4_u8.into()));
///
/// // One family cannot agree with itself.
/// let alone = Settings::with_engines(vec![engine::by_name("sat")?]);
/// let solved = CheckedSolver::new(model, alone, checks)?.solve(&board, 1)?;
/// assert_eq!(solved.answer.value, Some(6));
/// assert_eq!(solved.faults.errors[0].kind(), ErrorKind::Refuted);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct CheckedSolver {
    pub(crate) policy: Policy,
    pub(crate) solver: Solver,
}

/// What a board has come to under a [`CheckedSolver`]. It has met its checks if its `faults` hold no error.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use = "a check that is not met shows only in its `faults`"]
pub struct Examined {
    /// The best that was found, whether or not it met the checks.
    pub answer: Answer,
    /// The count, if one was asked for.
    pub tally: Option<Tally>,
    /// The files in [`Checks::proofs`], if they were written.
    pub certificate: Option<Certificate>,
    /// What is wrong with it.
    pub faults: Faults,
}

impl CheckedSolver {
    /// Where two families must agree, the engines run until they do, whatever [`Settings::until`] says, and `auto`
    /// alone is joined by the engines of the other families.
    ///
    /// It fails for checks that do not go together or with the settings, and if they need VeriPB and it is missing.
    pub fn new(
        model: impl Into<Arc<Model>>,
        mut settings: Settings,
        checks: Checks,
    ) -> Result<Self, Error> {
        let policy = Policy::new(checks, &mut settings)?;
        Ok(Self { solver: policy.solver(model.into(), settings), policy })
    }

    /// Solves board `number`. A check that is not met is among the result's faults, and is no `Err`.
    pub fn solve(&mut self, board: &Board, number: usize) -> Result<Examined, Error> {
        self.policy.examine(
            &mut self.solver,
            (board, format_args!("{number}")),
            None,
            self.policy.call(number),
        )
    }

    /// As [`solve`](Self::solve), from a known solution as in [`Solver::decide_from`].
    pub fn solve_from(
        &mut self,
        board: &Board,
        number: usize,
        start: &[PlacedPiece],
    ) -> Result<Examined, Error> {
        let start = Some(self.solver.start_of_pieces(board, start)?);
        let call = Call { start, ..self.policy.call(number) };
        self.policy.examine(&mut self.solver, (board, format_args!("{number}")), None, call)
    }

    /// Counts the optimal solutions of board `number`. It fails if the checks ask for a certificate.
    pub fn count(
        &mut self,
        board: &Board,
        number: usize,
        question: Question,
    ) -> Result<Examined, Error> {
        let call = self.policy.call(number);
        self.policy.examine(
            &mut self.solver,
            (board, format_args!("{number}")),
            Some(question),
            call,
        )
    }

    /// The solver inside, for what needs no check, such as [`Solver::read_start`].
    pub fn solver(&self) -> &Solver {
        &self.solver
    }
}
