//! Shapes on a board, in whole units.

use gridproof_puzzle::board::{Board, Cell};

use gridproof_puzzle::model::Model;

use super::shapes::{Colour, Form, Ink, Shape};
use super::{INK, hexagons};
use crate::render::sides::beside;

/// The side of a cell.
pub(super) const CELL: i64 = 40;
pub(super) const HALF: i64 = CELL / 2;
/// On a board with a longer side, letters and grid lines would only blur.
pub(crate) const LONGEST_FINE_SIDE: usize = 150;

pub(super) struct Canvas<'a> {
    pub board: &'a Board,
    pub is_hexagonal: bool,
    /// The top left of the first cell.
    origin: (i64, i64),
    /// The board's width and height.
    pub extent: (i64, i64),
    pub shapes: Vec<Shape>,
}

impl<'a> Canvas<'a> {
    pub fn new(model: &Model, board: &'a Board) -> Self {
        let (is_hexagonal, size) =
            (model.lattice.is_hexagonal, (board.cols() as i64 * CELL, board.rows() as i64 * CELL));
        let [origin, extent] = if is_hexagonal { hexagons::frame(board) } else { [(0, 0), size] };
        Self { board, is_hexagonal, origin, extent, shapes: Vec::new() }
    }

    /// An offset, to the right and down.
    pub fn vector(&self, (down, right): (i64, i64)) -> (i64, i64) {
        if self.is_hexagonal {
            hexagons::vector((down, right))
        } else {
            (right * CELL, down * CELL)
        }
    }

    pub fn is_fine(&self) -> bool {
        self.board.rows().max(self.board.cols()) <= LONGEST_FINE_SIDE
    }

    /// The top left of a square cell, or of that square around a hexagon's middle.
    pub fn corner(&self, cell: Cell) -> (i64, i64) {
        let (row, col) = self.board.position(cell);
        let (x, y) = self.vector((row as i64, col as i64));
        (self.origin.0 + x, self.origin.1 + y)
    }

    fn add(&mut self, form: Form, style: &[Ink]) {
        self.shapes.push(Shape { form, style: style.to_vec() });
    }

    pub fn path(&mut self, steps: &str, style: &[Ink]) {
        if !steps.is_empty() {
            self.add(Form::Path(steps.to_owned()), style);
        }
    }

    /// Writes at some distance from a cell's corner.
    pub fn label(&mut self, cell: Cell, (right, down): (i64, i64), words: &str, style: &[Ink]) {
        if self.is_fine() && !words.is_empty() {
            let (x, y) = self.corner(cell);
            self.add(Form::Text((x + right, y + down), words.to_owned()), style);
        }
    }

    /// Writes in a cell's middle, in letters of at most this size.
    pub fn centred(&mut self, cell: Cell, words: &str, size: i64, style: &[Ink]) {
        let size = size.min(56 / words.chars().count().max(1) as i64);
        let style = [&[Ink::FontSize(size), Ink::Centred], style].concat();
        self.label(cell, (HALF, HALF + size / 3), words, &style);
    }

    pub fn disc(&mut self, cell: Cell, radius: i64, fill: Colour) {
        let ((x, y), style) =
            (self.corner(cell), [Ink::Fill(fill), Ink::Stroke(INK), Ink::Width(2)]);
        self.add(Form::Circle((x + HALF, y + HALF), radius), &style);
    }

    /// Strokes around each group of wanted cells that are joined, `inset` within its border.
    pub fn rims(
        &self,
        inset: i64,
        is_wanted: impl Fn(Cell) -> bool,
        is_joined: impl Fn(Cell, Cell) -> bool,
    ) -> String {
        if self.is_hexagonal {
            return self.hexagon_sides(inset, |cell, other| {
                is_wanted(cell) && other.is_none_or(|it| !is_joined(cell, it))
            });
        }
        const OUTWARDS: [(i64, i64); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];
        let next =
            |cell, side| beside(self.board, cell, side, false).filter(|&to| is_joined(cell, to));
        let mut steps = String::new();
        for cell in self.board.cells().filter(|&cell| is_wanted(cell)) {
            for side in (0..4).filter(|&side| next(cell, side).is_none()) {
                let [from, to] = [(side + 3) % 4, (side + 1) % 4].map(|along| {
                    // The rim turns inwards at this end, turns outwards, or goes straight on.
                    let length = match next(cell, along) {
                        None => HALF - inset,
                        Some(other) if next(other, side).is_some() => HALF + inset,
                        Some(_) => HALF,
                    };
                    let ((x, y), out, on) = (self.corner(cell), OUTWARDS[side], OUTWARDS[along]);
                    let x = x + HALF + out.0 * (HALF - inset) + on.0 * length;
                    format!("{x} {}", y + HALF + out.1 * (HALF - inset) + on.1 * length)
                });
                steps += &format!("M{from}L{to}");
            }
        }
        steps
    }

    /// The outline of the cells that are wanted, run by run.
    pub fn area(&self, is_wanted: impl Fn(Cell) -> bool) -> String {
        if self.is_hexagonal {
            let cells = self.board.cells().filter(|&cell| self.board.has(cell) && is_wanted(cell));
            return cells.map(|cell| self.hexagon(cell, 0)).collect();
        }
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
        if self.is_hexagonal {
            return self.hexagon_blob(&sorted, inset);
        }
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
