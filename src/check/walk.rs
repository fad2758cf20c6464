//! The referee's own walks over a board. They repeat the grounder's on purpose: a slip in one of the two
//! must show as a difference.

use std::collections::BTreeMap;

use crate::board::{Board, Cell, Offset, TileSet};
use crate::model::{Grouping, Model, Placement};

#[derive(Clone, Copy)]
pub(super) struct Walker<'a> {
    pub model: &'a Model,
    pub board: &'a Board,
}

impl Walker<'_> {
    /// The cell `times` offsets away from a row and a column.
    #[inline]
    fn away(self, (row, col): (usize, usize), (down, right): Offset, times: i64) -> Option<Cell> {
        let (rows, cols) = (self.board.rows() as i64, self.board.cols() as i64);
        let mut row = row as i64 + times * i64::from(down);
        let mut col = col as i64 + times * i64::from(right);
        if self.model.wraps {
            (row, col) = (row.rem_euclid(rows), col.rem_euclid(cols));
        }
        let is_inside = (0..rows).contains(&row) && (0..cols).contains(&col);
        is_inside.then(|| self.board.cell(row as usize, col as usize))
    }

    #[inline]
    pub fn shifted(self, cell: Cell, offset: Offset) -> Option<Cell> {
        self.away(self.board.position(cell), offset, 1)
    }

    /// Appends the cells of a ray, without its origin.
    #[inline]
    pub fn ray(self, origin: Cell, offset: Offset, tiles: &TileSet, cells: &mut Vec<Cell>) {
        let position = self.board.position(origin);
        for times in 1.. {
            match self.away(position, offset, times) {
                Some(cell) if cell != origin && self.board.is_on(cell, tiles) => cells.push(cell),
                _ => break,
            }
        }
    }

    /// Appends what a placement reaches, and says whether none of it fell off the board.
    pub fn reach(self, Placement { cell, kind }: Placement, cells: &mut Vec<Cell>) -> bool {
        let (offsets, before) = (&self.model.kind(kind).offsets, cells.len());
        let Some(tiles) = self.model.piece_of(kind).through else {
            cells.extend(offsets.iter().filter_map(|&offset| self.shifted(cell, offset)));
            return cells.len() - before == offsets.len();
        };
        cells.push(cell);
        offsets
            .iter()
            .for_each(|&offset| self.ray(cell, offset, self.model.tile_set(tiles), cells));
        true
    }

    /// Appends the groups of the cells `on` some tiles to `cells`, and where each ends to `ends`.
    pub fn groups(
        self,
        grouping: Grouping,
        tiles: &TileSet,
        on: &[Cell],
        cells: &mut Vec<Cell>,
        ends: &mut Vec<u32>,
    ) {
        let offsets = match grouping {
            Grouping::Segments => [(0, 1), (1, 0)],
            Grouping::Diagonals => [(1, 1), (1, -1)],
            Grouping::Rows | Grouping::Cols | Grouping::Regions => {
                let mut groups: BTreeMap<_, Vec<Cell>> = BTreeMap::new();
                for &cell in on {
                    let (row, col) = self.board.position(cell);
                    let line = if grouping == Grouping::Rows { row } else { col };
                    let key = if grouping == Grouping::Regions {
                        Ok(self.board.label(cell))
                    } else {
                        Err(line)
                    };
                    groups.entry(key).or_default().push(cell);
                }
                for group in groups.values() {
                    cells.extend_from_slice(group);
                    ends.push(cells.len() as u32);
                }
                return;
            }
        };
        for offset in offsets {
            if self.model.wraps {
                self.runs_on_torus(offset, tiles, on, cells, ends);
            } else {
                self.runs(offset, tiles, cells, ends);
            }
        }
    }

    /// Follows each line of the board from the edge where it enters, and cuts it where the tiles end.
    fn runs(
        self,
        (down, right): Offset,
        tiles: &TileSet,
        cells: &mut Vec<Cell>,
        ends: &mut Vec<u32>,
    ) {
        let (rows, cols) = (self.board.rows(), self.board.cols());
        let stride = (down as isize * cols as isize + right as isize) as usize;
        let (mut num_cells, mut num_ends) = (cells.len(), ends.len());
        let mut follow = |row: usize, col: usize| {
            let across = [col + 1, usize::MAX, cols - col][(right + 1) as usize];
            let length = if down == 0 { across } else { across.min(rows - row) };
            if cells.len() < num_cells + length || ends.len() <= num_ends + length {
                cells.resize(cells.len().max(num_cells + length + 64), Cell(0));
                ends.resize(ends.len().max(num_ends + length + 64), 0);
            }
            // Without branches, which walls at random would defeat.
            let (mut cell, mut is_inside) = (self.board.cell(row, col), false);
            for _ in 0..length {
                let is_on = self.board.is_on(cell, tiles);
                (cells[num_cells], ends[num_ends]) = (cell, num_cells as u32);
                num_cells += usize::from(is_on);
                num_ends += usize::from(is_inside && !is_on);
                (cell, is_inside) = (Cell(cell.0.wrapping_add(stride as u32)), is_on);
            }
            ends[num_ends] = num_cells as u32;
            num_ends += usize::from(is_inside);
        };
        if down != 0 {
            (0..cols).for_each(|col| follow(0, col));
        }
        if right != 0 {
            (down as usize..rows).for_each(|row| follow(row, if right > 0 { 0 } else { cols - 1 }));
        }
        cells.truncate(num_cells);
        ends.truncate(num_ends);
    }

    fn runs_on_torus(
        self,
        (down, right): Offset,
        tiles: &TileSet,
        on: &[Cell],
        cells: &mut Vec<Cell>,
        ends: &mut Vec<u32>,
    ) {
        let mut is_taken = vec![false; self.board.num_cells()];
        for &cell in on {
            if is_taken[cell.index()] {
                continue;
            }
            let mut run = vec![cell];
            self.ray(cell, (down, right), tiles, &mut run);
            self.ray(cell, (-down, -right), tiles, &mut run);
            run.retain(|cell| !std::mem::replace(&mut is_taken[cell.index()], true));
            cells.append(&mut run);
            ends.push(cells.len() as u32);
        }
    }
}
