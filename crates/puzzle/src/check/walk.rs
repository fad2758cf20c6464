//! The referee's own walks over a board. They repeat the grounder's on purpose: a slip in one of the two
//! must show as a difference.

use std::collections::{BTreeMap, BTreeSet};

use crate::board::{Board, Cell, Offset, TileSet};
use crate::model::{Grouping, Model, Placement};

/// A row and a column from 0, which may be off the board.
pub(super) type Position = [i128; 2];

pub(super) fn added(a: Position, b: Position) -> Position {
    [a[0].wrapping_add(b[0]), a[1].wrapping_add(b[1])]
}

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
        if self.model.lattice.wraps[0] {
            row = row.rem_euclid(rows);
        }
        if self.model.lattice.wraps[1] {
            col = col.rem_euclid(cols);
        }
        let is_inside = (0..rows).contains(&row) && (0..cols).contains(&col);
        is_inside
            .then(|| self.board.cell(row as usize, col as usize))
            .filter(|&it| self.board.has(it))
    }

    #[inline]
    pub fn shifted(self, cell: Cell, offset: Offset) -> Option<Cell> {
        self.away(self.board.position(cell), offset, 1)
    }

    pub fn position(self, cell: Cell) -> Position {
        let (row, col) = self.board.position(cell);
        [row as i128, col as i128]
    }

    pub fn wrapped(self, position: Position) -> Position {
        let (sides, wraps) = ([self.board.rows(), self.board.cols()], self.model.lattice.wraps);
        [0, 1].map(|axis| {
            if wraps[axis] {
                position[axis].rem_euclid(sides[axis] as i128)
            } else {
                position[axis]
            }
        })
    }

    pub fn cell_at(self, position: Position) -> Option<Cell> {
        let [row, col] = self.wrapped(position).map(|it| usize::try_from(it).unwrap_or(usize::MAX));
        (row < self.board.rows() && col < self.board.cols())
            .then(|| self.board.cell(row, col))
            .filter(|&it| self.board.has(it))
    }

    /// The cells strictly between two positions: one for each row, or else column, in which the line meets a middle.
    pub fn between(self, from: Position, to: Position) -> Vec<Cell> {
        let (along, side) =
            if from[0] == to[0] { (1, self.board.cols()) } else { (0, self.board.rows()) };
        let (first, last) = (from[along].min(to[along]), from[along].max(to[along]));
        let (run, rise) =
            (to[along].wrapping_sub(from[along]), to[1 - along].wrapping_sub(from[1 - along]));
        let cell = |at: i128| {
            let (mut position, risen) = ([at; 2], rise.wrapping_mul(at.wrapping_sub(from[along])));
            position[1 - along] = from[1 - along].wrapping_add(risen.wrapping_div(run));
            self.cell_at(position).filter(|_| risen.wrapping_rem(run) == 0)
        };
        (first.saturating_add(1).max(0)..last.min(side as i128)).filter_map(cell).collect()
    }

    pub fn is_next_in_line(self, cell: Cell, other: Cell) -> bool {
        self.between(self.position(cell), self.position(other)).is_empty()
    }

    /// Each largest set of two or more cells on `tiles` that lie on one straight line. It is found from its first two.
    pub fn straight_lines(self, tiles: &TileSet) -> Vec<Vec<Cell>> {
        let (cells, mut lines) = (self.cells_on(tiles), Vec::new());
        for &first in &cells {
            let mut by_direction: BTreeMap<_, Vec<Cell>> = BTreeMap::new();
            for &other in cells.iter().filter(|&&other| other != first) {
                let ([row, col], [other_row, other_col]) =
                    (self.position(first.min(other)), self.position(first.max(other)));
                let parts = self.between([row, col], [other_row, other_col]).len() as i128 + 1;
                let direction = ((other_row - row) / parts, (other_col - col) / parts);
                by_direction.entry(direction).or_insert_with(|| vec![first]).push(other);
            }
            lines.extend(by_direction.into_values().filter(|line| line.is_sorted()));
        }
        lines
    }

    /// Each shifted copy of some offsets that fits on the board.
    pub fn windows(self, steps: &[Position]) -> Vec<Vec<Cell>> {
        let last = steps.last().map_or([0; 2], |last| last.map(i128::wrapping_neg));
        let window = |cell: Cell| -> Option<BTreeSet<Cell>> {
            steps
                .iter()
                .map(|&step| self.cell_at(added(added(self.position(cell), last), step)))
                .collect()
        };
        self.board.cells().filter_map(window).map(Vec::from_iter).collect()
    }

    /// Those that hold a cell, found from their top left corners.
    pub fn rectangles(self, cell: Cell, area: Option<i128>) -> Vec<Vec<Cell>> {
        let (board, (row, col), mut rectangles) =
            (self.board, self.board.position(cell), Vec::new());
        let most = area.map_or(usize::MAX, |area| area.clamp(0, i64::MAX.into()) as usize);
        for top in (0..=row).rev().take(most) {
            for bottom in (row..board.rows()).take(most) {
                let height = bottom - top + 1;
                for left in (0..=col).rev().take(most / height) {
                    for right in (col..board.cols()).take(most / height) {
                        if area.is_none() || height * (right - left + 1) == most {
                            let rows = (top..=bottom)
                                .map(|row| (left..=right).map(move |col| board.cell(row, col)));
                            rectangles.push(rows.flatten().collect());
                        }
                    }
                }
            }
        }
        rectangles
    }

    /// The cells that a placement is at. One may come twice.
    pub fn held(self, placement: Placement) -> Vec<Cell> {
        let mut cells = vec![placement.cell];
        if self.model.piece_of(placement.kind).fills {
            self.reach(placement, &mut cells);
        }
        cells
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
    pub fn reach(
        self,
        placement @ Placement { cell, kind, .. }: Placement,
        cells: &mut Vec<Cell>,
    ) -> bool {
        let (offsets, before) = (&self.model.kind(kind).offsets, cells.len());
        let Some(tiles) = self.model.piece_of(kind).through else {
            return self.model.with_offsets(placement, |offsets| {
                cells.extend(offsets.iter().filter_map(|&offset| self.shifted(cell, offset)));
                cells.len() - before == offsets.len()
            });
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
            Grouping::Segments if self.model.lattice.is_hexagonal => &[(0, 1), (1, 0), (1, 1)][..],
            Grouping::Segments => &[(0, 1), (1, 0)],
            Grouping::Diagonals => &[(1, 1), (1, -1)],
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
        for &offset in offsets {
            if self.model.lattice.has_seam() {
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
