//! Shapes on a board, in whole units.

use gridproof_puzzle::board::{Board, Cell};
use gridproof_puzzle::text::printable;

/// The side of a cell.
pub(super) const CELL: i64 = 40;
pub(super) const HALF: i64 = CELL / 2;
/// On a board with a longer side, letters and grid lines would only blur.
const LONGEST_FINE_SIDE: usize = 150;

pub(super) struct Canvas<'a> {
    board: &'a Board,
    text: String,
}

/// A user's words as the text of an element. XML allows neither control characters nor these two.
pub(super) fn escaped(words: &str) -> String {
    html_escape::encode_text(&printable(words)).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

impl<'a> Canvas<'a> {
    pub fn new(board: &'a Board) -> Self {
        Self { board, text: String::new() }
    }

    pub fn finish(self) -> String {
        self.text
    }

    pub fn is_fine(&self) -> bool {
        self.board.rows().max(self.board.cols()) <= LONGEST_FINE_SIDE
    }

    /// The top left of a cell.
    pub fn corner(&self, cell: Cell) -> (i64, i64) {
        let (row, col) = self.board.position(cell);
        (col as i64 * CELL, row as i64 * CELL)
    }

    pub fn path(&mut self, steps: &str, attributes: &str) {
        if !steps.is_empty() {
            self.text += &format!("<path {attributes} d=\"{steps}\"/>\n");
        }
    }

    /// Writes at some distance from a cell's corner.
    pub fn label(&mut self, cell: Cell, (right, down): (i64, i64), words: &str, attributes: &str) {
        if self.is_fine() {
            let ((x, y), words) = (self.corner(cell), escaped(words));
            let (x, y) = (x + right, y + down);
            self.text += &format!("<text x=\"{x}\" y=\"{y}\" {attributes}>{words}</text>\n");
        }
    }

    /// The outline of the cells that are wanted, run by run.
    pub fn area(&self, is_wanted: impl Fn(Cell) -> bool) -> String {
        let mut steps = String::new();
        for row in 0..self.board.rows() {
            let cells: Vec<_> =
                (0..self.board.cols()).map(|col| self.board.cell(row, col)).collect();
            for run in cells.chunk_by(|&a, &b| is_wanted(a) == is_wanted(b)) {
                if is_wanted(run[0]) {
                    steps += &rectangle(self.corner(run[0]), run.len() as i64 * CELL, CELL);
                }
            }
        }
        steps
    }

    /// The outline of cells as one body, which keeps `inset` away from all other cells.
    pub fn blob(&self, cells: &[Cell], inset: i64) -> String {
        let mut sorted = cells.to_vec();
        sorted.sort_unstable();
        let has = |row: usize, col: usize| {
            let is_inside = row < self.board.rows() && col < self.board.cols();
            is_inside && sorted.binary_search(&self.board.cell(row, col)).is_ok()
        };
        let (mut steps, side) = (String::new(), CELL - 2 * inset);
        for &cell in cells {
            let ((row, col), (x, y)) = (self.board.position(cell), self.corner(cell));
            let (corner, right, below) =
                ((x + inset, y + inset), has(row, col + 1), has(row + 1, col));
            let extent = |goes_on| if goes_on { CELL + 1 } else { side };
            if right && below && !has(row + 1, col + 1) {
                steps += &(rectangle(corner, CELL + 1, side) + &rectangle(corner, side, CELL + 1));
            } else {
                steps += &rectangle(corner, extent(right), extent(below));
            }
        }
        steps
    }
}

fn rectangle((x, y): (i64, i64), width: i64, height: i64) -> String {
    format!("M{x} {y}h{width}v{height}h-{width}z")
}
