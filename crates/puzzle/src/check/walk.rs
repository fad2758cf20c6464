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

    /// Visits each group of the cells on some tiles. `buffers` are for reuse.
    #[inline]
    pub fn groups(
        self,
        grouping: Grouping,
        tiles: &TileSet,
        buffers: &mut LineBuffers,
        mut visit: impl FnMut(&[Cell]),
    ) {
        let offsets = match grouping {
            Grouping::Segments => [(0, 1), (1, 0)],
            Grouping::Diagonals => [(1, 1), (1, -1)],
            Grouping::Rows | Grouping::Cols | Grouping::Regions => {
                let mut groups: BTreeMap<_, Vec<Cell>> = BTreeMap::new();
                for cell in self.cells_on(tiles) {
                    let (row, col) = self.board.position(cell);
                    let line = if grouping == Grouping::Rows { row } else { col };
                    let key = if grouping == Grouping::Regions {
                        Ok(self.board.label(cell))
                    } else {
                        Err(line)
                    };
                    groups.entry(key).or_default().push(cell);
                }
                return groups.values().for_each(|group| visit(group));
            }
        };
        for offset in offsets {
            if self.model.wraps {
                self.runs_on_torus(offset, tiles, &mut visit);
                continue;
            }
            for (first, length) in self.lines(offset) {
                let (cells, ends) = buffers.cut(self.board, tiles, (first, offset, length));
                for ends in ends.windows(2) {
                    visit(&cells[ends[0] as usize..ends[1] as usize]);
                }
            }
        }
    }

    fn cells_on(self, tiles: &TileSet) -> Vec<Cell> {
        let mut cells = Vec::new();
        self.board.cells_on(tiles, &mut cells);
        cells
    }

    /// Each line of the board in one direction: the cell on the edge where it enters, and its length.
    fn lines(self, (down, right): Offset) -> impl Iterator<Item = (Cell, usize)> {
        let (rows, cols) = (self.board.rows(), self.board.cols());
        let from_top = (0..cols).filter(move |_| down != 0).map(|col| (0, col));
        let side = if right > 0 { 0 } else { cols - 1 };
        let from_side =
            (down as usize..rows).filter(move |_| right != 0).map(move |row| (row, side));
        from_top.chain(from_side).map(move |(row, col)| {
            let across = [col + 1, usize::MAX, cols - col][(right + 1) as usize];
            (self.board.cell(row, col), if down == 0 { across } else { across.min(rows - row) })
        })
    }

    fn runs_on_torus(
        self,
        (down, right): Offset,
        tiles: &TileSet,
        visit: &mut impl FnMut(&[Cell]),
    ) {
        let mut is_taken = vec![false; self.board.num_cells()];
        for cell in self.cells_on(tiles) {
            if is_taken[cell.index()] {
                continue;
            }
            let mut run = vec![cell];
            self.ray(cell, (down, right), tiles, &mut run);
            self.ray(cell, (-down, -right), tiles, &mut run);
            run.retain(|cell| !std::mem::replace(&mut is_taken[cell.index()], true));
            visit(&run);
        }
    }
}

/// Room for one line of a board.
#[derive(Default)]
pub(super) struct LineBuffers {
    cells: Vec<Cell>,
    ends: Vec<u32>,
}

impl LineBuffers {
    /// A line's cells on `tiles`, and their number before the first run and after each.
    #[inline(never)]
    fn cut(
        &mut self,
        board: &Board,
        tiles: &TileSet,
        (mut cell, (down, right), length): (Cell, Offset, usize),
    ) -> (&[Cell], &[u32]) {
        if self.cells.len() < length {
            self.cells.resize(length, Cell(0));
            self.ends.resize(length + 1, 0);
        }
        let (cells, ends) = (&mut self.cells[..], &mut self.ends[..]);
        let stride = (down * board.cols() as i32 + right) as u32;
        let (mut num_cells, mut num_ends, mut is_inside) = (0, 1, false);
        // Without branches, which walls at random would defeat.
        for _ in 0..length {
            let is_on = board.is_on(cell, tiles);
            cells[num_cells] = cell;
            num_cells += usize::from(is_on);
            ends[num_ends] = num_cells as u32;
            num_ends += usize::from(is_inside & !is_on);
            (cell, is_inside) = (Cell(cell.0.wrapping_add(stride)), is_on);
        }
        (cells, &ends[..num_ends + usize::from(is_inside)])
    }
}
