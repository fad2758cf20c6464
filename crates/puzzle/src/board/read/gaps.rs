//! Blank lines that may part two boards, or stand inside one.

use super::doubts::{is_ruled_out, size};
use super::{Found, Grammar};
use crate::board::row::Spelling;
use crate::board::{Board, BoardError};
use crate::text::counted;

/// So many rows with blank lines between them are refused without waiting for more.
const MOST_LONE_ROWS: usize = 10_000;

/// A line without cells after a spreadsheet's rows.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub line: usize,
    /// It has delimiters too.
    pub is_empty_row: bool,
}

/// Holds boards back while they and the next may be one.
#[derive(Default)]
pub(super) struct Gaps {
    /// What ends the next board, if that is doubtful.
    pub next: Option<Gap>,
    /// The same for the last one.
    last: Option<Gap>,
    /// The file's boards while each is one row, or else the last one.
    held: Found,
    /// Whether blank lines are known to stand between boards, and not after each row.
    is_single_spaced: bool,
}

/// Whether the model rejects these boards as one.
fn are_apart<'a>(grammar: &mut Grammar, boards: impl Iterator<Item = &'a Board>) -> bool {
    let text: String = boards.map(Board::to_string).collect();
    is_ruled_out(grammar, text.lines().map(str::as_bytes), Spelling::Words)
}

impl Gaps {
    #[inline]
    pub fn push(
        &mut self,
        grammar: &mut Grammar,
        found: &mut Found,
        (board, line): (Board, usize),
    ) -> Result<(), BoardError> {
        if let Some((gap, (above, _))) = self.last.take().zip(self.held.back())
            && above.cols() == board.cols()
            && [above, &board].iter().any(|it| it.rows() != it.cols())
            && !are_apart(grammar, [above, &board].into_iter())
        {
            let cause = format!(
                "this row is empty, and may part boards of {} and {}, or stand inside one; add `--input grid` for \
                 the two, or remove it",
                size(above),
                size(&board)
            );
            return Err(BoardError::new(gap.line, cause));
        }
        let ends_lone_row =
            || self.held.back().is_some_and(|it| it.0.cols() != board.cols()) && !self.has_run();
        self.is_single_spaced = self.is_single_spaced
            || !grammar.has_doubts()
            || board.rows() > 1
            || board.cols() == 1
            || ends_lone_row();
        let is_doubtful =
            |gap: &Gap| grammar.has_doubts() && (gap.is_empty_row || board.rows() < board.cols());
        self.last = self.next.filter(is_doubtful);
        if self.is_single_spaced {
            found.extend(self.held.drain(..));
        }
        let is_held = !self.is_single_spaced || self.last.is_some();
        if is_held { &mut self.held } else { &mut *found }.push_back((board, line));
        if self.held.len() == MOST_LONE_ROWS { self.finish(grammar, found) } else { Ok(()) }
    }

    /// Whether the last two boards that are held are equally wide.
    fn has_run(&self) -> bool {
        let width = |back| self.held.iter().nth_back(back).map(|it| it.0.cols());
        width(1).is_some() && width(0) == width(1)
    }

    pub fn finish(&mut self, grammar: &mut Grammar, found: &mut Found) -> Result<(), BoardError> {
        if self.has_run() {
            let (cols, line) = (self.held[0].0.cols(), self.held[0].1);
            let run = || self.held.iter().map(|it| &it.0).take_while(|it| it.cols() == cols);
            if !are_apart(grammar, run()) {
                let rows = run().count();
                let cause = format!(
                    "a blank line follows each row, so these may be {} of 1x{cols}, or one of {rows}x{cols}; add \
                     `--input grid` for the first, or remove the blank lines",
                    counted(rows, "board")
                );
                return Err(BoardError::new(line, cause));
            }
        }
        self.is_single_spaced = true;
        found.extend(self.held.drain(..));
        Ok(())
    }
}
