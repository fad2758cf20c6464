//! Bare grids, whose size only their rows tell.

use super::doubts::{Doubt, Warnings};
use super::notation::is_digits;
use super::row::{Digits, Fault};
use super::split::Margins;
use super::{Board, BoardError, check_size};
use crate::text::{counted, excerpt};

/// A longer column of numbers is not held back to see what follows.
const LONGEST_COLUMN: usize = 1000;

/// Gathers the rows of one grid after another.
#[derive(Default)]
pub(super) struct Grid {
    /// The line on which the grid begins.
    pub line: usize,
    /// Its first lines, while each is one run of digits: a column of numbers, or rows without separators.
    runs: Vec<DigitRun>,
    margins: Option<Margins>,
}

struct DigitRun {
    line: Vec<u8>,
    digits: String,
}

impl Grid {
    pub fn has_begun(&self, board: &Board) -> bool {
        board.rows > 0 || !self.runs.is_empty()
    }

    /// Whether the last grid came in a spreadsheet's fields.
    pub fn has_fields(&self) -> bool {
        self.margins.is_some_and(|margins| margins.span > 1)
    }

    /// Takes a line, which follows the grid's last one directly.
    #[inline]
    pub fn feed(
        &mut self,
        board: &mut Board,
        number: usize,
        line: &[u8],
    ) -> Result<(), BoardError> {
        if !self.has_begun(board) {
            (self.line, self.margins) = (number, None);
        }
        if board.alphabet.has_numbers() && board.rows == 0 {
            let text = String::from_utf8_lossy(line);
            let digits = text.trim_matches(|next| board.alphabet.is_separator(next));
            if is_digits(digits) && self.runs.len() < LONGEST_COLUMN {
                self.runs.push(DigitRun { line: line.to_vec(), digits: digits.to_owned() });
                return Ok(());
            }
            // A row of several labels settles what the runs above it are.
            let mut next = Board::empty(board.alphabet.clone());
            let mut is_wide =
                || next.push_cells(line, Digits::Never).is_ok_and(|row| row.width > 1);
            let are_rows = !self.runs.is_empty() && board.alphabet.has_labels() && is_wide();
            self.push_runs(board, are_rows)?;
        }
        let is_wide = board.alphabet.has_labels() && board.rows > 0 && board.cols > 1;
        let digits = if is_wide { Digits::Always } else { Digits::Never };
        self.push_row(board, line, digits).map_err(|fault| fault.at(number))
    }

    /// Completes a grid that has begun.
    #[inline]
    pub fn end(&mut self, board: &mut Board, warnings: &mut Warnings) -> Result<(), BoardError> {
        if self.runs.is_empty() {
            return Ok(());
        }
        let (rows, has_labels) = (self.runs.len(), board.alphabet.has_labels());
        let longest = self.runs.iter().rev().map(|run| &run.digits).max_by_key(|it| it.len());
        let longest = longest.cloned().unwrap_or_default();
        let cols = longest.len();
        let alike = self.runs.iter().filter(|run| run.digits.len() == cols).count();
        // Nobody labels regions so, but any number may be a value.
        let is_no_label = |run: &DigitRun| {
            run.digits.len() > 3 || run.digits.len() > 1 && run.digits.starts_with('0')
        };
        let are_rows =
            has_labels && (alike == rows && rows == cols || self.runs.iter().any(is_no_label));
        let could_be_rows = match cols {
            1 => false,
            2 => has_labels || alike == rows && rows > 1,
            _ => has_labels || 2 * alike > rows,
        };
        if could_be_rows && !are_rows {
            warnings.once(Doubt::Digits, self.line, || format!(
                "`{}` was read as one number, so the board is {rows}x1; if each digit is a cell, as on a \
                 board of {alike}x{cols}, put spaces between them",
                excerpt(&longest)
            ));
        }
        self.push_runs(board, are_rows)
    }

    fn push_runs(&mut self, board: &mut Board, are_rows: bool) -> Result<(), BoardError> {
        let digits = if are_rows { Digits::Always } else { Digits::Never };
        for (number, run) in (self.line..).zip(std::mem::take(&mut self.runs)) {
            self.push_row(board, &run.line, digits).map_err(|fault| fault.at(number))?;
        }
        Ok(())
    }

    /// Adds a row as wide as those before it.
    #[inline]
    fn push_row(&mut self, board: &mut Board, line: &[u8], digits: Digits) -> Result<(), Fault> {
        let row = board.push_cells(line, digits)?;
        let cols = if board.rows == 0 { row.width } else { board.cols() };
        row.check_edges(cols, &mut self.margins)?;
        if row.width != cols {
            let found = counted(row.width, "cell");
            return Err(format!("this row has {found}, but the rows above it have {cols}").into());
        }
        check_size(board.rows() + 1, cols)?;
        (board.rows, board.cols) = (board.rows + 1, cols as u32);
        Ok(())
    }
}
