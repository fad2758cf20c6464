//! Steps and rays on a board, which may wrap or have an outline.

use crate::board::{Board, Cell, Offset, TileSet};
use crate::model::{Lattice, Model, Placement};

/// A row and a column.
pub(super) type Spot = (i32, i32);

/// The same, as far off the board as a model's numbers go.
pub(super) type Place = [i64; 2];

pub(super) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[derive(Clone, Copy)]
pub struct Geometry<'a> {
    model: &'a Model,
    board: &'a Board,
    rows: i32,
    cols: i32,
    pub(super) lattice: Lattice,
    has_outline: bool,
}

impl<'a> Geometry<'a> {
    pub fn new(model: &'a Model, board: &'a Board) -> Self {
        Self {
            model,
            board,
            rows: board.rows() as i32,
            cols: board.cols() as i32,
            lattice: model.lattice,
            has_outline: model.outline().is_some(),
        }
    }

    #[inline]
    pub(super) fn spot(self, cell: Cell) -> Spot {
        let (row, col) = self.board.position(cell);
        (row as i32, col as i32)
    }

    #[inline]
    pub(super) fn cell(self, (row, col): Spot) -> Cell {
        Cell((row * self.cols + col) as u32)
    }

    #[inline]
    pub(super) fn step(self, (row, col): Spot, (down, right): Offset) -> Option<Spot> {
        let (row, col) = (row + down, col + right);
        if (row as u32) < self.rows as u32 && (col as u32) < self.cols as u32 {
            return Some((row, col))
                .filter(|&it| !self.has_outline || self.board.has(self.cell(it)));
        }
        let place =
            self.lattice.has_seam().then(|| self.moved([row.into(), col.into()], [0; 2]))?;
        self.cell_at(place).map(|_| (place[0] as i32, place[1] as i32))
    }

    pub(super) fn place(self, cell: Cell) -> Place {
        let (row, col) = self.spot(cell);
        [row.into(), col.into()]
    }

    pub(super) fn moved(self, [row, col]: Place, [down, right]: [i64; 2]) -> Place {
        let along = |axis: usize, at: i64, extent: i32| {
            if self.lattice.wraps[axis] { at.rem_euclid(extent.into()) } else { at }
        };
        [along(0, row + down, self.rows), along(1, col + right, self.cols)]
    }

    pub(super) fn cell_at(self, [row, col]: Place) -> Option<Cell> {
        let is_inside =
            (0..self.rows.into()).contains(&row) && (0..self.cols.into()).contains(&col);
        is_inside.then(|| self.cell((row as i32, col as i32))).filter(|&cell| self.board.has(cell))
    }

    /// One step, if it ends on these tiles.
    #[inline]
    pub(super) fn step_on(self, from: Spot, offset: Offset, tiles: &TileSet) -> Option<Spot> {
        self.step(from, offset).filter(|&to| self.board.is_on(self.cell(to), tiles))
    }

    /// The cells of a ray, without its origin.
    #[inline]
    pub(super) fn ray(
        self,
        origin: Spot,
        offset: Offset,
        tiles: &TileSet,
        mut visit: impl FnMut(Cell),
    ) {
        let mut spot = origin;
        while let Some(next) = self.step_on(spot, offset, tiles).filter(|&next| next != origin) {
            visit(self.cell(next));
            spot = next;
        }
    }

    /// A cell on `tiles` and its ray, where the offset leads to a neighbour that is not above it.
    #[inline(always)]
    pub(super) fn run(
        self,
        first: Cell,
        offset: Offset,
        tiles: &TileSet,
        mut visit: impl FnMut(Cell),
    ) {
        let ((row, col), (down, right)) = (self.spot(first), offset);
        if self.lattice.has_seam() {
            visit(first);
            return self.ray((row, col), offset, tiles, visit);
        }
        let across = [col + 1, i32::MAX, self.cols - col][(right + 1) as usize];
        let to_edge = if down == 0 { across } else { across.min(self.rows - row) };
        let (stride, mut cell) = ((down * self.cols + right) as u32, first);
        for _ in 0..to_edge {
            if !self.board.is_on(cell, tiles) {
                break;
            }
            visit(cell);
            cell.0 += stride;
        }
    }

    /// The cells at some offsets from a cell or, given tiles, on the rays along them. Some may come twice.
    #[inline]
    pub(super) fn around(
        self,
        cell: Cell,
        offsets: &[Offset],
        through: Option<&TileSet>,
        mut visit: impl FnMut(Cell),
    ) {
        let origin = self.spot(cell);
        for &offset in offsets {
            match through {
                Some(tiles) => self.ray(origin, offset, tiles, &mut visit),
                None => self.step(origin, offset).into_iter().for_each(|to| visit(self.cell(to))),
            }
        }
    }

    /// The cells that a placement reaches. Some may come twice.
    #[inline]
    pub(super) fn reach(
        self,
        placement @ Placement { cell, kind, .. }: Placement,
        mut visit: impl FnMut(Cell),
    ) {
        let through = self.model.piece_of(kind).through.map(|tiles| self.model.tile_set(tiles));
        if through.is_some() {
            visit(cell);
        }
        self.model.with_offsets(placement, |offsets| self.around(cell, offsets, through, visit));
    }

    /// The cells that a placement reaches, in row-major order.
    pub fn cells_reached(self, placement: Placement) -> Vec<Cell> {
        let mut cells = Vec::new();
        self.reach(placement, |cell| cells.push(cell));
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// The cells that a placement is at, in row-major order.
    pub fn cells_held(self, placement: Placement) -> Vec<Cell> {
        let fills = self.model.piece_of(placement.kind).fills;
        if fills { self.cells_reached(placement) } else { vec![placement.cell] }
    }
}
