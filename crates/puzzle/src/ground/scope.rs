//! The values of the variables in scope, and the lists of cells that a board's rules share.

use super::graph_loops::Anchored;
use crate::board::{Board, Cell};
use crate::model::{Binding, Model, TilesId};

/// A member of a family in four bytes: a piece, a cell, or a group's first cell and its axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Member(pub u32);

impl Member {
    pub const NONE: Self = Self(u32::MAX);

    #[inline]
    pub fn new(cell: Cell, axis: usize) -> Self {
        Self(cell.0 << 2 | axis as u32)
    }

    #[inline]
    pub fn cell(self) -> Cell {
        Cell(self.0 >> 2)
    }

    #[inline]
    pub fn axis(self) -> usize {
        self.0 as usize & 3
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a variable holds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Held {
    pub member: Member,
    /// An offset, or a number and 0.
    pub numbers: [i64; 2],
    /// Where its cells begin and end in a list of them.
    pub span: (u32, u32),
    pub anchored: Anchored,
}

impl Held {
    #[inline]
    pub fn cells_in(self, all: &[Cell]) -> &[Cell] {
        &all[self.span.0 as usize..self.span.1 as usize]
    }
}

#[derive(Default)]
pub(super) struct Scope {
    /// By binding.
    pub held: Vec<Held>,
    /// The cells of all variables, the innermost last.
    pub cells: Vec<Cell>,
    /// For each set of tiles, its cells on this board once they have been asked for.
    tiles: Vec<(bool, Vec<Cell>)>,
    /// The same for each layer: all cells, in the order of their labels.
    layers: Vec<Vec<Cell>>,
}

impl Scope {
    pub fn reset(&mut self, model: &Model) {
        self.held.resize(model.num_bindings, Held::default());
        self.cells.clear();
        self.tiles.resize_with(model.tile_sets.len(), Default::default);
        self.tiles.iter_mut().for_each(|(is_known, _)| *is_known = false);
        self.layers.clear();
    }

    /// The number of cells on some tiles, if they have been listed.
    pub fn num_listed(&self, tiles: TilesId) -> Option<usize> {
        let (is_known, cells) = &self.tiles[tiles.0];
        is_known.then_some(cells.len())
    }

    pub fn cells_on(&mut self, model: &Model, board: &Board, tiles: TilesId) -> &[Cell] {
        let (is_known, cells) = &mut self.tiles[tiles.0];
        if !std::mem::replace(is_known, true) {
            cells.clear();
            board.cells_on(model.tile_set(tiles), cells);
        }
        cells
    }

    /// All cells, with those of one of a layer's `labels` together.
    pub fn cells_by_label(&mut self, layer: usize, labels: &[u32]) -> &[Cell] {
        self.layers.resize_with(self.layers.len().max(layer + 1), Vec::new);
        let cells = &mut self.layers[layer];
        if cells.is_empty() {
            cells.extend((0..labels.len() as u32).map(Cell));
            cells.sort_by_key(|cell| labels[cell.index()]);
        }
        cells
    }

    #[inline]
    pub fn member(&self, binding: Binding) -> Member {
        self.held[binding.0].member
    }

    #[inline]
    pub fn cells(&self, binding: Binding) -> &[Cell] {
        self.held[binding.0].cells_in(&self.cells)
    }
}
