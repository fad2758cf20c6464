//! A board of hexagons in characters. Each row is set off by half a cell from the one above.

use anstyle::Style;
use gridproof_puzzle::board::Cell;

use super::Sketch;
use crate::render::looks::Shown;
use crate::render::sides::neighbour;

impl Sketch<'_> {
    /// Lines between neighbours get rows of their own.
    pub(super) fn hexagons(&self) -> (String, Vec<String>) {
        let (board, looks) = (self.notation.board, self.notation.looks);
        let cells = Vec::from_iter(board.cells().filter(|&cell| board.has(cell)));
        let faces = Vec::from_iter(cells.iter().map(|&cell| self.face(cell)));
        let width = faces.iter().map(|(text, _)| text.chars().count()).max().unwrap_or(1);
        let (height, half) = match looks.has(Shown::Line) {
            true => (2, (width + 3).div_ceil(4) * 2),
            false => (1, (width + 1).div_ceil(2)),
        };
        let spot = |cell: Cell| {
            let (row, col) = board.position(cell);
            (row * height, (2 * col + board.rows() - row) * half)
        };
        let mut marks: Vec<((usize, usize), String, Style)> = Vec::new();
        for (&cell, (text, style)) in cells.iter().zip(faces) {
            marks.push((spot(cell), text, style));
        }
        for &placed in self.placements.iter().filter(|&&it| self.is_stroke(it)) {
            let kind = looks.model.kind(placed.kind);
            let (y, x) = spot(placed.cell);
            let (spot, stroke) = match kind.offsets[1] {
                (0, _) => ((y, x + width), "─".repeat(2 * half - width)),
                (_, 0) => ((y + 1, x - half / 2), "╱".into()),
                _ => ((y + 1, x + half / 2), "╲".into()),
            };
            marks.push((spot, stroke, self.style(kind.piece)));
        }
        marks.sort_by_key(|mark| mark.0);
        let (left, mut picture) =
            (marks.iter().map(|mark| mark.0.1).min().unwrap_or(0), String::new());
        for y in 0..(board.rows() - 1) * height + 1 {
            let (row, mut next) = (&marks[marks.partition_point(|mark| mark.0.0 < y)..], left);
            for (at, ((_, x), text, style)) in
                row.iter().take_while(|mark| mark.0.0 == y).enumerate()
            {
                let indent = if at == 0 { 2 } else { 0 };
                picture += &(" ".repeat(indent + x.saturating_sub(next))
                    + &self.paint.apply(*style, text));
                next = next.max(*x) + text.chars().count();
            }
            picture.push('\n');
        }
        (picture, self.sharing())
    }

    /// Whether it is a line between two neighbouring hexagons.
    pub(super) fn is_stroke(&self, placed: gridproof_puzzle::model::Placement) -> bool {
        let (model, board) = (self.notation.model, self.notation.board);
        model.lattice.is_hexagonal && self.notation.looks.of(placed) == Shown::Line && {
            let offset = model.kind(placed.kind).offsets[1];
            model.lattice.sides().contains(&offset)
                && neighbour(board, placed.cell, offset).is_some()
        }
    }
}
