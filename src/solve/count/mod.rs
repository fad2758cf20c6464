//! Counts and lists a board's optimal solutions, once [`Solver::decide`] has found their value.

mod fold;
mod inquiry;
mod race;
mod symmetry;
mod tally;
#[cfg(test)]
mod tests;

pub use tally::{Tally, TallyReport};

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::review::Case;
use super::{PlacedPiece, SolveError, Solver, Until};
use crate::board::Board;
use crate::check::{Crosscheck, Status};

use crate::model::Placement;
use inquiry::Inquiry;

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
        self.tally(board, question, self.settings.threads, None)
    }

    /// Shows `visit` the solutions that [`count`](Self::count) counts, each approved by the referee. If
    /// it breaks, the tally has no count.
    pub fn list(
        &mut self,
        board: &Board,
        question: Question,
        mut visit: impl FnMut(Vec<PlacedPiece>) -> ControlFlow<()>,
    ) -> Result<Tally, SolveError> {
        let model = self.model.clone();
        let mut read = |placements: &[Placement], _| {
            visit(
                placements.iter().map(|&placed| PlacedPiece::new(&model, board, placed)).collect(),
            )
        };
        self.tally(board, question, self.settings.threads, Some(&mut read))
    }

    pub(crate) fn tally(
        &mut self,
        board: &Board,
        question: Question,
        threads: usize,
        reader: Option<&mut Reader<'_>>,
    ) -> Result<Tally, SolveError> {
        let verdict = self.decide_early(board, threads)?;
        let mut counted = None;
        if let (Status::Optimal, Some(optimum)) = (verdict.status, verdict.bound) {
            let case = Case::new((&self.model, board), &self.ground, self.shuffled.as_ref());
            let known = self.solution().unwrap_or_default();
            let attempts = match Inquiry::new(case, question, (optimum, known), self.meter()) {
                Ok(inquiry) => race::run(&inquiry, &self.settings, self.request(), reader),
                Err(limit) => race::stopped(&self.settings, limit),
            };
            let mut tally =
                Tally { crosscheck: Crosscheck::Unconfirmed, ..Tally::new(self.summary(board)) };
            tally.conclude(attempts, &self.model, board);
            counted = Some(tally);
        }
        let verdict = self.confirm(board);
        let mut tally = counted
            .filter(|_| verdict.status == Status::Optimal)
            .unwrap_or_else(|| Tally::new(self.summary(board)));
        if verdict.status == Status::Infeasible {
            (tally.count, tally.total) = (Some(BigUint::ZERO), Some(BigUint::ZERO));
        }
        // A count is of the solutions at the optimum, so agreement that is asked for takes in the optimum.
        if self.settings.until == Until::Agreed && tally.crosscheck == Crosscheck::Agreed {
            tally.crosscheck = verdict.crosscheck;
        }
        Ok(tally)
    }
}
