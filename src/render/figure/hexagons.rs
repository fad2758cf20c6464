//! The shapes of a board of hexagons, which stand on a corner.

use gridproof_puzzle::board::{Board, Cell, Offset};

use super::canvas::{CELL, Canvas, HALF};
use crate::render::sides::neighbour;

/// From one row to the next.
const PITCH: i64 = 35;
/// Clockwise from the top. Side `n` runs from corner `n` to the next, and has this neighbour.
const CORNERS: [(i64, i64); 6] =
    [(0, -23), (HALF, -12), (HALF, 12), (0, 23), (-HALF, 12), (-HALF, -12)];
const SIDES: [Offset; 6] = [(-1, 0), (0, 1), (1, 1), (1, 0), (0, -1), (-1, -1)];
/// How far a hexagon stands out above the square around its middle.
const TIP: i64 = 3;

/// To the right and down.
pub(super) fn vector((down, right): (i64, i64)) -> (i64, i64) {
    (right * CELL - down * HALF, down * PITCH)
}

/// Where the square around the first cell's middle begins, and the size of the whole board.
pub(super) fn frame(board: &Board) -> [(i64, i64); 2] {
    let positions = board.cells().filter(|&cell| board.has(cell)).map(|cell| board.position(cell));
    let lefts = positions.map(|(row, col)| vector((row as i64, col as i64)).0);
    let (left, right) = lefts.fold((0, 0), |(left, right), x| (x.min(left), x.max(right)));
    [(-left, TIP), (right - left + CELL, (board.rows() as i64 - 1) * PITCH + CELL + 2 * TIP)]
}

impl Canvas<'_> {
    fn vertex(&self, cell: Cell, corner: usize, inset: i64) -> String {
        let ((x, y), (right, down)) = (self.corner(cell), CORNERS[corner % 6]);
        let shrunk = |length: i64| length * (HALF - inset) / HALF;
        format!("{} {}", x + HALF + shrunk(right), y + HALF + shrunk(down))
    }

    pub(super) fn hexagon(&self, cell: Cell, inset: i64) -> String {
        format!(
            "M{}z",
            Vec::from_iter((0..6).map(|corner| self.vertex(cell, corner, inset))).join("L")
        )
    }

    /// Strokes along the wanted sides. Each is given by its cell, and its neighbour if it has one.
    pub(super) fn hexagon_sides(
        &self,
        inset: i64,
        is_wanted: impl Fn(Cell, Option<Cell>) -> bool,
    ) -> String {
        let mut steps = String::new();
        for cell in self.board.cells().filter(|&cell| self.board.has(cell)) {
            for side in
                (0..6).filter(|&side| is_wanted(cell, neighbour(self.board, cell, SIDES[side])))
            {
                steps += &format!(
                    "M{}L{}",
                    self.vertex(cell, side, inset),
                    self.vertex(cell, side + 1, inset)
                );
            }
        }
        steps
    }

    /// Small hexagons, with a bridge between each two neighbours. The cells are in order.
    pub(super) fn hexagon_blob(&self, cells: &[Cell], inset: i64) -> String {
        let mut steps = String::new();
        for &cell in cells {
            steps += &self.hexagon(cell, inset);
            let held = |side: usize| {
                neighbour(self.board, cell, SIDES[side])
                    .filter(|it| cells.binary_search(it).is_ok())
            };
            for (side, other) in (1..4).filter_map(|side| Some((side, held(side)?))) {
                let mut corners = vec![(cell, side), (other, side + 4), (other, side + 3)];
                corners.extend(held(side + 1).filter(|_| side < 3).map(|third| (third, side + 5)));
                corners.push((cell, side + 1));
                let corners =
                    corners.into_iter().map(|(cell, corner)| self.vertex(cell, corner, inset));
                steps += &format!("M{}z", Vec::from_iter(corners).join("L"));
            }
        }
        steps
    }
}
