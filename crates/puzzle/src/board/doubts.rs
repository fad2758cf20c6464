//! Warnings about files that were read one way, and may have been meant another.

use super::{Board, BoardError, Symbol};

/// A kind of warning. A file gets each once, however many boards it holds.
#[derive(Clone, Copy)]
pub(super) enum Doubt {
    Digits,
    EmptyRow,
    Ending,
    Flattened,
    Header,
    LoneRows,
    MixedLabels,
}

#[derive(Default)]
pub(super) struct Warnings {
    pub all: Vec<BoardError>,
    given: u32,
}

impl Warnings {
    pub fn once(&mut self, doubt: Doubt, line: usize, cause: impl FnOnce() -> String) {
        let bit = 1 << doubt as u32;
        if self.given & bit == 0 {
            self.given |= bit;
            self.all.push(BoardError::new(line, cause()));
        }
    }

    /// Doubts a bare grid that looks like boards without their line breaks.
    #[inline]
    pub fn check_shape(&mut self, board: &Board, line: usize) {
        let (rows, cols) = (board.rows(), board.cols());
        if rows == 1 || cols == 1 {
            let which = if rows == 1 { "row" } else { "column" };
            let advice = match folded(rows * cols) {
                Some((high, wide)) => {
                    format!("if it is {high}x{wide}, put each row on a line of its own")
                }
                None if rows == 1 && cols > 2 && board.alphabet.has_labels() => {
                    "if that is a title, remove it".to_owned()
                }
                None => return,
            };
            self.once(Doubt::Flattened, line, || {
                format!("the board was read as one {which}, {rows}x{cols}; {advice}")
            });
        } else if board.alphabet.has_labels() && has_a_board_on_each_row(board) {
            self.once(Doubt::Flattened, line, || format!(
                "these lines were read as one board, {rows}x{cols}; if each is a board of {0}x{0}, put \
                 each row on a line of its own and blank lines between boards",
                cols.isqrt()
            ));
        }
    }

    /// A spreadsheet's column heads, an `X` for a hole and a slip of the shift key all pass for labels.
    #[inline]
    pub fn check_labels(&mut self, board: &Board, line: usize) {
        if !board.alphabet.has_labels() {
            return;
        }
        let is_letter = |symbol: &Symbol| board.alphabet.is_label(char::from(*symbol));
        let mut letters = board.symbols.iter().copied().filter(is_letter);
        let Some(first) = letters.next() else { return };
        let other = letters.find(|it| it.is_ascii_uppercase() != first.is_ascii_uppercase());
        let other = other.or_else(|| board.symbols.iter().copied().find(Symbol::is_ascii_digit));
        if let Some(other) = other {
            self.once(Doubt::MixedLabels, line, || format!(
                "the board mixes labels such as `{}` and `{}`; each number, and each letter in each case, \
                 was read as a label of its own",
                char::from(first), char::from(other)
            ));
        }
    }
}

/// The rows and columns of a board of ordinary proportions with so many cells.
fn folded(cells: usize) -> Option<(usize, usize)> {
    if cells < 16 {
        return (cells == 9).then_some((3, 3));
    }
    let heights = (1..=cells.isqrt()).rev().take_while(|high| cells <= 2 * high * high);
    heights.map(|high| (high, cells / high)).find(|(high, wide)| high * wide == cells)
}

/// Whether each row has as many cells and labels as a square board with a region for each of its rows.
fn has_a_board_on_each_row(board: &Board) -> bool {
    let side = board.cols().isqrt();
    let has_all_labels = |row| {
        let labels = (0..board.cols()).map(|col| board.label(board.cell(row, col)));
        labels.collect::<std::collections::BTreeSet<_>>().len() == side
    };
    side > 3 && side * side == board.cols() && (0..board.rows()).all(has_all_labels)
}
