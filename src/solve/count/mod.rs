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
use std::time::Instant;

use num_bigint::BigUint;

use super::review::Case;
use super::{PlacedPiece, SolveError, Solver, shuffle};
use crate::board::Board;
use crate::check::{Crosscheck, Status};
use crate::engine::Request;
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
        let started = Instant::now();
        let verdict = self.decide(board, threads)?;
        let mut tally = Tally::new(self.summary(board));
        let (Status::Optimal, Some(optimum)) = (verdict.status, verdict.bound) else {
            if verdict.status == Status::Infeasible {
                (tally.count, tally.total) = (Some(BigUint::ZERO), Some(BigUint::ZERO));
            }
            return Ok(tally);
        };

        let (model, settings, ground) = (&*self.model, &self.settings, &self.ground);
        let shuffle = settings.shuffle.map(|seed| shuffle::shuffled(ground.program(), seed));
        let case = Case {
            model,
            board,
            program: shuffle.as_ref().map_or(ground.program().as_ref(), |(program, _)| program),
            placements: ground.placement_list(),
            moved: shuffle.as_ref().map(|(_, moved)| &moved[..]),
        };
        let known = self.solution().unwrap_or_default();
        let inquiry = Inquiry::new(case, question, optimum, known);
        let request = Request {
            deadline: settings.time_limit.and_then(|limit| started.checked_add(limit)),
            cancel: Some(&settings.cancel),
            memory_limit: settings.memory_limit,
            threads: (threads / settings.engines.len()).max(1),
            seed: settings.seed,
            ..Request::default()
        };
        tally.crosscheck = Crosscheck::Unconfirmed;
        tally.conclude(race::run(&inquiry, settings, request, reader), model, board);
        Ok(tally)
    }
}
