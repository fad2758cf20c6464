//! Pieces, their turns and their placements.

use std::ops::Range;

use super::TilesId;
use crate::board::{Cell, Offset};

#[derive(Clone, Debug)]
pub struct Piece {
    pub name: String,
    pub on: TilesId,
    /// It stands on every cell of its reach.
    pub fills: bool,
    /// Its offsets are rays, which go on while they stay on these tiles.
    pub through: Option<TilesId>,
    /// Its part of [`Model::kinds`](super::Model::kinds).
    pub kinds: Range<usize>,
}

/// A piece in one of its turns.
#[derive(Clone, Debug)]
pub struct Kind {
    pub piece: usize,
    /// Clockwise, in degrees.
    pub turn: u16,
    /// Reflected left to right before it was turned.
    pub mirrored: bool,
    /// In row-major order. Those of a filled shape are moved so that the first is `(0, 0)`.
    pub offsets: Vec<Offset>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KindId(pub u32);

impl KindId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A piece, a turn and a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement {
    pub cell: Cell,
    pub kind: KindId,
}

impl Piece {
    pub fn kind_ids(&self) -> impl Iterator<Item = KindId> + use<> {
        self.kinds.clone().map(|kind| KindId(kind as u32))
    }

    /// The offsets of `shape` in one turn.
    pub(super) fn orient(&self, shape: &[Offset], turn: u16, mirrored: bool) -> Vec<Offset> {
        let orient = |&(row, col): &Offset| {
            let col = if mirrored { -col } else { col };
            (0..turn / 90).fold((row, col), |(row, col), _| (col, -row))
        };
        let mut offsets: Vec<_> = shape.iter().map(orient).collect();
        offsets.sort_unstable();
        if self.fills && self.through.is_none() {
            let (top, left) = offsets[0];
            offsets.iter_mut().for_each(|(row, col)| (*row, *col) = (*row - top, *col - left));
        }
        offsets
    }
}
