//! A square board on one line, perhaps beside its solution, its name or its rating.

use super::Grammar;
use crate::board::row::Spelling;
use crate::board::{Board, BoardError};
use crate::text::{counted, excerpt};

/// A line with fewer cells is a row, whatever else it could be.
pub(super) const FEWEST_CELLS: usize = 16;
/// No row has so many cells without separators, where boards are square and a cell is one character.
const LONGER_THAN_A_ROW: usize = 49;

fn side_of(cells: usize) -> Option<usize> {
    Some(cells.isqrt()).filter(|side| side * side == cells)
}

impl Grammar {
    fn fields<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let is_gap = |next| {
            self.alphabet.is_separator(next)
                || "|:".contains(next) && !self.alphabet.is_in_cells(next)
        };
        text.split(is_gap).filter(|word| !word.is_empty()).collect()
    }

    fn is_mostly_cells(&self, word: &str) -> bool {
        let strange = word.chars().filter(|&it| self.alphabet.symbol(it).is_none()).count();
        strange <= word.len() / 8
    }

    /// Whether a line can only be a whole board.
    pub(super) fn is_board_on_a_line(&self, line: &[u8]) -> bool {
        let is_board = |word: &&str| {
            let cells = word.chars().count();
            cells >= LONGER_THAN_A_ROW && side_of(cells).is_some() && self.is_mostly_cells(word)
        };
        line.len() >= LONGER_THAN_A_ROW
            && self.fields(&String::from_utf8_lossy(line)).iter().any(is_board)
    }

    pub(super) fn board_on_line(
        &mut self,
        number: usize,
        line: &[u8],
    ) -> Result<Board, BoardError> {
        let text = String::from_utf8_lossy(line);
        let mut words = self.fields(&text);
        words.retain(|word| word.chars().count() >= FEWEST_CELLS && self.is_mostly_cells(word));
        let longest = words.iter().map(|word| word.len()).max().unwrap_or(0);
        words.retain(|word| 2 * word.len() > longest);
        let board = if words.is_empty() {
            self.folded(number, line)?
        } else {
            let boards = words.iter().map(|word| self.folded(number, word.as_bytes()));
            let boards = boards.collect::<Result<_, _>>()?;
            self.puzzle_among(boards).ok_or_else(|| {
                let (first, second) = (excerpt(words[0]), excerpt(words[words.len() - 1]));
                let cause = format!(
                    "this line holds `{first}` and `{second}`, and neither is the other filled in; \
                     put each board on a line of its own"
                );
                BoardError::new(number, cause)
            })?
        };
        self.check(&board).map_err(|unmet| unmet.at(&board, number, |_| None))?;
        Ok(board)
    }

    /// The square that the cells of a text fill.
    fn folded(&mut self, number: usize, text: &[u8]) -> Result<Board, BoardError> {
        let (mut board, mut first_fault) = (self.blank(), None);
        for spelling in self.spellings(Spelling::Packed) {
            board.clear();
            let fault = match self.push_row(&mut board, text, spelling).map(|row| row.width) {
                Ok(cells) if let Some(side) = side_of(cells).filter(|&side| side > 0) => {
                    (board.rows, board.cols) = (side as u32, side as u32);
                    return Ok(board);
                }
                Ok(cells) => {
                    format!("this line has {}, which fill no square", counted(cells, "cell")).into()
                }
                Err(fault) => fault,
            };
            first_fault.get_or_insert(fault);
        }
        Err(first_fault.expect("there is a spelling").at(number))
    }

    /// The board of which all others are solutions: they differ from it only where it is blank.
    fn puzzle_among(&self, mut boards: Vec<Board>) -> Option<Board> {
        let is_blank = |board: &Board, cell| self.layouts.blanks.contains(&board.symbol(cell));
        let blanks = |board: &Board| board.cells().filter(|&cell| is_blank(board, cell)).count();
        boards.sort_by_cached_key(blanks);
        let puzzle = boards.pop()?;
        let fills_it = |other: &Board| {
            let agrees = |cell| is_blank(&puzzle, cell) || puzzle.label(cell) == other.label(cell);
            other.size() == puzzle.size() && blanks(other) == 0 && puzzle.cells().all(agrees)
        };
        boards.iter().all(fills_it).then_some(puzzle)
    }
}
