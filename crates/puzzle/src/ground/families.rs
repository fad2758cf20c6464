//! What a `for` ranges over, and the values of the variables in scope.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::budget::{Grounded, Table};
use super::{Geometry, Halt, Pass};
use crate::board::{Board, Cell, Offset, TileSet};
use crate::model::{Binding, Cells, Family, Grouping, Model, TilesId};

/// A member of a family in four bytes: a piece, a cell, or a group's first cell and its axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Member(u32);

impl Member {
    pub const NONE: Self = Self(u32::MAX);

    #[inline]
    pub fn new(cell: Cell, axis: usize) -> Self {
        Self(cell.0 << 1 | axis as u32)
    }

    #[inline]
    pub fn cell(self) -> Cell {
        Cell(self.0 >> 1)
    }

    #[inline]
    pub fn axis(self) -> usize {
        self.0 as usize & 1
    }

    pub fn piece(self) -> usize {
        self.0 as usize
    }
}

/// Up to this size a board's lists of cells are too small to be worth measuring first.
const UNCOUNTED_CELLS: usize = 1 << 12;

#[derive(Default)]
pub(super) struct Scope {
    /// Each variable's member and its part of `cells`, the innermost last.
    bound: Vec<(Member, Range<usize>)>,
    cells: Vec<Cell>,
    /// For each set of tiles, its cells on this board once they have been asked for.
    tiles: Vec<(bool, Vec<Cell>)>,
}

impl Scope {
    pub fn reset(&mut self, model: &Model) {
        self.bound.clear();
        self.cells.clear();
        self.tiles.resize_with(model.tile_sets.len(), Default::default);
        self.tiles.iter_mut().for_each(|(is_known, _)| *is_known = false);
    }

    pub fn knows(&self, tiles: TilesId) -> bool {
        self.tiles[tiles.0].0
    }

    pub fn cells_on(&mut self, model: &Model, board: &Board, tiles: TilesId) -> &[Cell] {
        let (is_known, cells) = &mut self.tiles[tiles.0];
        if !std::mem::replace(is_known, true) {
            cells.clear();
            board.cells_on(model.tile_set(tiles), cells);
        }
        cells
    }

    #[inline]
    pub fn member(&self, binding: Binding) -> Member {
        self.bound[self.bound.len() - 1 - binding.0].0
    }

    #[inline]
    pub fn cells(&self, binding: Binding) -> &[Cell] {
        &self.cells[self.bound[self.bound.len() - 1 - binding.0].1.clone()]
    }
}

/// The two directions of the runs of `segments` or `diagonals`.
pub(super) fn axes(grouping: Grouping) -> [Offset; 2] {
    if grouping == Grouping::Segments { [(0, 1), (1, 0)] } else { [(1, 1), (1, -1)] }
}

/// Appends the cells of the run that a member starts.
#[inline(always)]
pub(super) fn run(
    geometry: Geometry<'_>,
    grouping: Grouping,
    tiles: &TileSet,
    member: Member,
    cells: &mut Vec<Cell>,
) {
    geometry.run(member.cell(), axes(grouping)[member.axis()], tiles, |cell| cells.push(cell));
}

/// Appends each cell on `tiles` that does not follow another, on a board with edges.
fn flat_run_starts(board: &Board, tiles: &TileSet, (down, right): Offset, starts: &mut Vec<Cell>) {
    let cols = board.cols();
    let stride = down as isize * cols as isize + right as isize;
    // The next cell of the column in which lines enter from the side.
    let mut entry = [cols - 1, usize::MAX, 0][(right + 1) as usize];
    for (first, on) in board.masks_on(tiles) {
        let mut entries = 0;
        while entry < first.index() + 64 {
            entries |= 1 << (entry - first.index());
            entry += cols;
        }
        if on != 0 {
            let following = board.mask_on(tiles, first.index() as isize - stride) & !entries;
            starts.extend(first.and_after(on & !following));
        }
    }
}

/// Equal for two cells exactly when they are in the same row, column or region.
pub(super) fn group_key(board: &Board, grouping: Grouping, cell: Cell) -> (u8, i64) {
    match grouping {
        Grouping::Rows => (0, board.position(cell).0 as i64),
        Grouping::Cols => (0, board.position(cell).1 as i64),
        _ => board.label(cell),
    }
}

impl Pass<'_> {
    /// At least the number of cells on some tiles.
    #[inline]
    pub fn most_cells_on(&self, tiles: TilesId) -> usize {
        if self.board.num_cells() <= UNCOUNTED_CELLS {
            return self.board.num_cells();
        }
        let masks = self.board.masks_on(self.model.tile_set(tiles));
        masks.map(|(_, on)| on.count_ones() as usize).sum()
    }

    /// Before the cells on some tiles are listed, copied and perhaps sorted.
    fn hold_cells(&mut self, tiles: TilesId) -> Grounded {
        let known =
            self.tables.scope.knows(tiles).then(|| self.tables.scope.tiles[tiles.0].1.len());
        let cells = known.unwrap_or_else(|| self.most_cells_on(tiles));
        self.budget.hold(Table::Cells, 3 * cells * size_of::<Cell>())
    }

    /// Calls `body` with a new variable bound to each member of a family in turn.
    pub fn for_each(
        &mut self,
        family: &Family,
        mut body: impl FnMut(&mut Self, Member) -> Grounded,
    ) -> Grounded {
        let mut cells = self.tables.spare.cells.take();
        match *family {
            Family::Pieces => {
                for piece in 0..self.model.pieces.len() {
                    self.bind(Member(piece as u32), |_| {}, &mut body)?;
                }
            }
            Family::Cells(ref set) => {
                self.list_cells(set, &mut cells)?;
                self.for_cells(&cells, body)?;
            }
            Family::Groups(grouping @ (Grouping::Segments | Grouping::Diagonals), tiles) => {
                let (geometry, set) = (self.geometry, self.model.tile_set(tiles));
                for axis in 0..2 {
                    self.run_starts(grouping, tiles, axis, &mut cells);
                    for &start in &cells {
                        let member = Member::new(start, axis);
                        self.bind(
                            member,
                            |into| run(geometry, grouping, set, member, into),
                            &mut body,
                        )?;
                    }
                }
            }
            Family::Groups(grouping, tiles) => {
                self.hold_cells(tiles)?;
                let board = self.board;
                let key = |&cell: &Cell| group_key(board, grouping, cell);
                cells.extend_from_slice(self.tables.scope.cells_on(self.model, board, tiles));
                cells.sort_by_key(key);
                for group in cells.chunk_by(|a, b| key(a) == key(b)) {
                    self.bind(
                        Member::new(group[0], 0),
                        |into| into.extend_from_slice(group),
                        &mut body,
                    )?;
                }
            }
        }
        self.tables.spare.cells.give(cells);
        Ok(())
    }

    pub fn for_cells(
        &mut self,
        cells: &[Cell],
        mut body: impl FnMut(&mut Self, Member) -> Grounded,
    ) -> Grounded {
        cells.iter().try_for_each(|&cell| {
            self.bind(Member::new(cell, 0), |into| into.push(cell), &mut body)
        })
    }

    #[inline(always)]
    fn bind(
        &mut self,
        member: Member,
        list: impl FnOnce(&mut Vec<Cell>),
        body: &mut impl FnMut(&mut Self, Member) -> Grounded,
    ) -> Grounded {
        let scope = &mut self.tables.scope;
        let start = scope.cells.len();
        list(&mut scope.cells);
        scope.bound.push((member, start..scope.cells.len()));
        // Entering a member costs about as much as visiting a few cells.
        self.budget.spend(4 + scope.cells.len() - start)?;
        body(self, member)?;
        self.tables.scope.bound.pop();
        self.tables.scope.cells.truncate(start);
        Ok(())
    }

    /// Puts the first cell of each run along one axis in `starts`.
    pub fn run_starts(
        &mut self,
        grouping: Grouping,
        tiles: TilesId,
        axis: usize,
        starts: &mut Vec<Cell>,
    ) {
        let (geometry, set) = (self.geometry, self.model.tile_set(tiles));
        let (down, right) = axes(grouping)[axis];
        starts.clear();
        if !self.model.wraps {
            return flat_run_starts(self.board, set, (down, right), starts);
        }
        let cells = self.tables.scope.cells_on(self.model, self.board, tiles);
        let is_first =
            |&&cell: &&Cell| geometry.step_on(geometry.spot(cell), (-down, -right), set).is_none();
        starts.extend(cells.iter().filter(is_first));
        let found = starts.len();
        // A run that goes all the way round has no first cell yet.
        let (mut seen, mut walked) = (FxHashSet::default(), Vec::new());
        for (at, &cell) in starts.clone().iter().chain(cells).enumerate() {
            if !seen.contains(&cell) {
                run(geometry, grouping, set, Member::new(cell, axis), &mut walked);
                seen.extend(walked.drain(..));
                starts.extend((at >= found).then_some(cell));
            }
        }
    }

    /// Puts a set's cells, each once, in the empty `cells`.
    pub fn list_cells(&mut self, set: &Cells, cells: &mut Vec<Cell>) -> Grounded {
        if let Cells::Tiles(tiles) = *set {
            self.hold_cells(tiles)?;
        }
        let (model, board, scope) = (self.model, self.board, &mut self.tables.scope);
        let (binding, offsets, through) = match *set {
            Cells::Shifted(binding, ref offsets) => (binding, offsets, None),
            Cells::Rays(binding, ref offsets, tiles) => {
                (binding, offsets, Some(model.tile_set(tiles)))
            }
            Cells::Bound(binding) => {
                cells.extend_from_slice(scope.cells(binding));
                return Ok(());
            }
            Cells::Tiles(tiles) => {
                cells.extend_from_slice(scope.cells_on(model, board, tiles));
                return Ok(());
            }
            Cells::Fixed(row, col) if row < board.rows() && col < board.cols() => {
                cells.push(board.cell(row, col));
                return Ok(());
            }
            Cells::Fixed(..) => {
                let (rows, cols) = (board.rows(), board.cols());
                return Err(Halt::misfit(format!(
                    "that cell is not on the board of {rows}x{cols}"
                )));
            }
        };
        self.geometry
            .around(scope.member(binding).cell(), offsets, through, |cell| cells.push(cell));
        self.budget.spend(offsets.len() + cells.len())?;
        if model.wraps || through.is_some() {
            cells.sort_unstable();
            cells.dedup();
        }
        Ok(())
    }
}
