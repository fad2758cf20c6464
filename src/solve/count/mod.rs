//! Counts and lists a board's optimal solutions, once [`Solver::decide`] has found their value.

mod attempts;
mod census;
mod fold;
mod inquiry;
mod others;
mod symmetry;
mod tally;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use attempts::Attempt;
use gridproof_program::Sense;
use gridproof_puzzle::board::Board;
use gridproof_puzzle::check::{Crosscheck, Status};
use gridproof_puzzle::model::Placement;
use inquiry::Inquiry;
use num_bigint::BigUint;
pub use tally::{Common, Tally, TallyReport};
pub(crate) use tally::{count_as_text, counts_as_text};

use super::race::Finish;
use super::work::Counter;
use super::{Call, PlacedPiece, Solved, Solver, Stragglers};
use crate::{SolveError, Until};

/// What is asked about a board's optimal solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Question {
    /// How many are there? Mirror images count apart.
    #[default]
    All,
    /// How many are there, up to the turns and reflections of the board that map them onto themselves?
    Distinct,
    /// Is there none, one or more? The count stops at 2, and the solutions seen are kept.
    Unique,
    /// Which placements are in all of them, and which in none? The count stops at 2 here too.
    Common,
    /// How many solutions are there of each value, optimal or not? The count is that of all of them.
    ByValue,
}

/// Receives solutions that the referee has approved, each with its value.
pub(crate) type Reader<'a> = dyn FnMut(&[Placement], i64) -> ControlFlow<()> + 'a;

impl Solver {
    /// Counts the optimal solutions of a board exactly, with each engine that can.
    ///
    /// ```
    /// use gridproof::{Model, Question, Settings, Solver};
    ///
    /// let model = Model::embedded("queens")?;
    /// let board = model.blank_board(5, 5)?;
    /// let mut solver = Solver::new(model, Settings::default());
    /// assert_eq!(solver.count(&board, Question::All)?.count, Some(10_u8.into()));
    /// assert_eq!(solver.count(&board, Question::Distinct)?.count, Some(2_u8.into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn count(&mut self, board: &Board, question: Question) -> Result<Tally, SolveError> {
        self.tally_and_recycle(board, question, None)
    }

    /// Shows `visit` the solutions that [`count`](Self::count) counts, each approved by the referee. If
    /// it breaks, the tally has no count.
    pub fn list(
        &mut self,
        board: &Board,
        question: Question,
        mut visit: impl FnMut(Vec<PlacedPiece>) -> ControlFlow<()>,
    ) -> Result<Tally, SolveError> {
        let model = self.setup.model.clone();
        let mut read = |placements: &[Placement], _| {
            visit(
                placements.iter().map(|&placed| PlacedPiece::new(&model, board, placed)).collect(),
            )
        };
        self.tally_and_recycle(board, question, Some(&mut read))
    }

    fn tally_and_recycle(
        &mut self,
        board: &Board,
        question: Question,
        reader: Option<&mut Reader<'_>>,
    ) -> Result<Tally, SolveError> {
        let mut solved =
            self.run(board, Call { question: Some(question), ..Call::with(Stragglers::Postpone) })?;
        let tally = solved.tally(question, reader);
        self.recycle(solved);
        tally.error.clone().map_or(Ok(tally), |error| Err(SolveError(error)))
    }
}

impl Solved<'_> {
    /// As [`Solver::count`], without finding the optimum again.
    pub fn count(&self, question: Question) -> Tally {
        self.hold_against_optimum(question, self.count_at_optimum(question, None))
    }

    /// Counts first, and then lets the slower engines confirm the optimum.
    pub(crate) fn tally(&mut self, question: Question, reader: Option<&mut Reader<'_>>) -> Tally {
        let counted = self.count_at_optimum(question, reader);
        self.confirm();
        self.hold_against_optimum(question, counted)
    }

    /// `None` where there is no proved optimum.
    fn count_at_optimum(
        &self,
        question: Question,
        reader: Option<&mut Reader<'_>>,
    ) -> Option<Tally> {
        let optimum = self.verdict().bound.filter(|_| self.verdict().status == Status::Optimal)?;
        let limits = self.limits();
        let is_count = matches!(question, Question::All | Question::Distinct) && reader.is_none();
        let counter = self
            .work
            .as_deref()
            .filter(|_| is_count)
            .map(|work| Counter::new(work, self.settings(), limits));
        let attempts = match Inquiry::new(self, question, optimum) {
            Ok(inquiry) if let Some(counter) = &counter => {
                let request = limits.with_cancel(Some(&self.settings().cancel));
                vec![Attempt::new(counter, Finish::of(|| inquiry.census(counter, &request)))]
            }
            Ok(inquiry) => attempts::run(inquiry, &self.setup, limits, reader),
            Err(limit) => attempts::stopped(self.settings(), limit),
        };
        let mut tally = Tally { crosscheck: Crosscheck::Unconfirmed, ..Tally::new(self.summary()) };
        tally.conclude(attempts, self.model(), self.board());
        counter.inspect(|counter| counter.complete(&mut tally));
        Some(tally)
    }

    fn hold_against_optimum(&self, question: Question, counted: Option<Tally>) -> Tally {
        let verdict = self.verdict();
        let mut tally = counted
            .filter(|_| verdict.status == Status::Optimal)
            .unwrap_or_else(|| Tally::new(self.summary()));
        if verdict.status == Status::Infeasible {
            (tally.count, tally.total) = (Some(BigUint::ZERO), Some(BigUint::ZERO));
            tally.by_value = (question == Question::ByValue).then(Default::default);
        }
        // A count is of the solutions at the optimum, so agreement that is asked for takes in the optimum, if there is an objective.
        let has_objective = self.model().sense() != Sense::Satisfy;
        if has_objective
            && self.settings().until == Until::Agreed
            && tally.crosscheck == Crosscheck::Agreed
        {
            tally.crosscheck = verdict.crosscheck;
        }
        tally
    }
}
