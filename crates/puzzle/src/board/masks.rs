//! The cells on some tiles, found 64 at a time. Walls fall at random, so a test of each cell would often be
//! mispredicted, and a stretch without any costs next to nothing.

use super::{Board, Cell, TileSet};

impl Board {
    /// Bit `i` says whether there is a cell `first + i`, and it lies on `tiles`.
    #[inline]
    pub(crate) fn mask_on(&self, tiles: &TileSet, first: isize) -> u64 {
        let (start, missing) = (first.max(0) as usize, first.min(0).unsigned_abs());
        let symbols = self.symbols.get(start..).unwrap_or_default();
        tiles.mask(symbols).unbounded_shl(missing.min(64) as u32)
    }

    /// Stretches of 64 cells that hold all on `tiles`, each as its first cell and the mask of those.
    #[inline]
    pub(crate) fn masks_on(&self, tiles: &TileSet) -> impl Iterator<Item = (Cell, u64)> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let rest = self.symbols.get(next..).filter(|rest| !rest.is_empty())?;
            let (first, mask) = (Cell(next as u32), tiles.mask(rest));
            next += if mask == 0 { tiles.position(rest).unwrap_or(rest.len()) } else { 64 };
            Some((first, mask))
        })
    }

    /// The first cell on `tiles` that `is_wanted`.
    pub(crate) fn first_on(
        &self,
        tiles: &TileSet,
        is_wanted: impl Fn(Cell) -> bool,
    ) -> Option<Cell> {
        let mut cells = self.masks_on(tiles).flat_map(|(first, mask)| first.and_after(mask));
        cells.find(|&cell| is_wanted(cell))
    }

    /// Appends the cells that lie on `tiles`, in row-major order.
    pub(crate) fn cells_on(&self, tiles: &TileSet, cells: &mut Vec<Cell>) {
        for (first, mask) in self.masks_on(tiles) {
            cells.extend(first.and_after(mask));
        }
    }
}

impl Cell {
    /// The cells of a mask whose lowest bit stands for this one.
    #[inline]
    pub fn and_after(self, mut mask: u64) -> impl Iterator<Item = Self> {
        (0..mask.count_ones()).map(move |_| {
            let cell = Self(self.0 + mask.trailing_zeros());
            mask &= mask - 1;
            cell
        })
    }
}
