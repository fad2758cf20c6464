//! Somebody's solution as the one to begin from.

use std::io::Read;

use gridproof_program::Sense;
use gridproof_puzzle::board::Board;
use gridproof_puzzle::check::Referee;
use gridproof_puzzle::text::counted;

use super::{Judgement, Submission, json};
use crate::solve::{Call, Start};
use crate::subject::check_tiles;
use crate::{Error, PlacedPiece, Solved, Solver};

impl Solver {
    /// The best solution of one board in a text that [`verify_solutions`](Self::verify_solutions) reads. An illegal one
    /// is [`Refuted`](crate::ErrorKind::Refuted).
    pub fn read_start(&self, board: &Board, text: impl Read) -> Result<Vec<PlacedPiece>, Error> {
        check_tiles(self.model(), board)?;
        let start = self.best_start(board, &super::read(text, self.model(), &[board])?[0])?;
        Ok(start.placements.iter().map(|&it| PlacedPiece::new(self.model(), board, it)).collect())
    }

    /// As [`decide`](Self::decide), from a known solution that the referee checks first. The answer is never worse.
    ///
    /// ```
    /// use gridproof::{Model, Settings, Solver};
    ///
    /// let model = Model::embedded("kings")?;
    /// let board = model.blank_board(3, 3)?;
    /// let mut solver = Solver::new(model, Settings::default());
    /// let start = solver.read_start(&board, "K.K\n...\n.K.\n".as_bytes())?;
    /// let answer = solver.decide_from(&board, &start)?.answer();
    /// assert_eq!((answer.start, answer.value), (Some(3), Some(4)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn decide_from<'b>(
        &mut self,
        board: &'b Board,
        start: &[PlacedPiece],
    ) -> Result<Solved<'b>, Error> {
        let call = Call { start: Some(self.start_of_pieces(board, start)?), ..Call::default() };
        Ok(self.run(board, call)?.with_time_for_each_question())
    }

    pub(crate) fn start_of_pieces(
        &self,
        board: &Board,
        start: &[PlacedPiece],
    ) -> Result<Start, Error> {
        check_tiles(self.model(), board)?;
        let submission = json::of_pieces(start, self.model(), board).map_err(Error::bad_input)?;
        self.best_start(board, &[submission])
    }

    /// All of the submissions must be legal.
    pub(crate) fn best_start(
        &self,
        board: &Board,
        submissions: &[Submission],
    ) -> Result<Start, Error> {
        self.check_rules_apply(board)?;
        let (mut referee, mut starts) = (Referee::default(), Vec::new());
        for submission in submissions {
            let submission = self.with_helpers(board, submission, &mut referee)?;
            let judgement = Judgement::by_referee(self.model(), board, &submission, &mut referee);
            match (&judgement.broken[..], judgement.false_claims.first(), judgement.value) {
                ([first, ..], ..) => {
                    let (faults, first) =
                        (counted(judgement.broken.len(), "fault"), &first.message);
                    return Err(Error::refuted(format!(
                        "the start is illegal, with {faults}: {first}"
                    )));
                }
                (_, Some(claim), _) => return Err(Error::refuted(claim)),
                (.., Some(value)) => {
                    starts.push(Start { placements: submission.placements.clone(), value })
                }
                (.., None) => {}
            }
        }
        let sign = if self.model().sense() == Sense::Maximize { -1 } else { 1 };
        let best = starts.into_iter().min_by_key(|start| sign * start.value);
        best.ok_or_else(|| Error::bad_input("the start holds no solution"))
    }
}
