//! Pieces, their turns and their placements.

use std::ops::Range;

use super::{Cells, Expr, Loops, Matrix, Model, PieceList, PieceRef, TilesId};
use crate::board::{Board, Cell, Offset};

#[derive(Clone, Debug)]
pub struct Piece {
    pub name: String,
    pub on: TilesId,
    /// It stands on every cell of its reach.
    pub fills: bool,
    /// Its offsets are rays, which go on while they stay on these tiles.
    pub through: Option<TilesId>,
    /// With `fills CELLS LOOPS`, each of these sets is a placement with a shape of its own.
    pub choices: Option<Box<(Loops, Cells)>>,
    /// The least and the greatest number that a placement carries, if it carries one.
    pub numbers: Option<Box<[Expr; 2]>>,
    /// It only serves the rules, and tells no solutions apart.
    pub is_helper: bool,
    pub look: Option<Look>,
    /// Its part of [`Model::kinds`](super::Model::kinds).
    pub kinds: Range<usize>,
}

/// How a model asks for a piece to be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Shaded,
    /// Between the middles of its two cells, and as many times as its number says.
    Line,
    /// Around all cells that it is at.
    Outline,
    /// As a border between all neighbours that it does not join.
    Merged,
    Sign(char),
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

/// A piece, a turn, a cell and a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placement {
    pub cell: Cell,
    pub kind: KindId,
    /// 0 where the piece carries none.
    pub number: i32,
    /// 0, or the number that its model has for the [cells that it fills](Model::filling).
    pub shape: u32,
}

impl Placement {
    /// One without a number.
    #[inline]
    pub fn new(cell: Cell, kind: KindId) -> Self {
        Self { cell, kind, number: 0, shape: 0 }
    }
}

impl Model {
    #[doc(hidden)]
    pub fn has_helpers(&self) -> bool {
        self.pieces.iter().any(|piece| piece.is_helper)
    }

    #[inline]
    #[doc(hidden)]
    pub fn is_helper(&self, placement: Placement) -> bool {
        self.piece_of(placement.kind).is_helper
    }

    /// `lamp (2,3)`, `digit[5] (1,1)` or `special (2,1) 90°`.
    #[doc(hidden)]
    pub fn placement_name(&self, board: &Board, placement: Placement) -> String {
        if let Some(file) = self.program_file() {
            return file.variable_name(placement.cell.index()).to_string();
        }
        let (piece, kind) = (self.piece_of(placement.kind), self.kind(placement.kind));
        let number =
            piece.numbers.as_ref().map(|_| format!("[{}]", placement.number)).unwrap_or_default();
        let mut name = format!("{}{number} {}", piece.name, board.cell_name(placement.cell));
        if piece.kinds.len() > 1 || kind.turn != 0 {
            name += &format!(" {}°{}", kind.turn, if kind.mirrored { " mirrored" } else { "" });
        }
        if placement.shape > 0 {
            let cells = crate::ground::Geometry::new(self, board).cells_held(placement);
            let [(top, left), (bottom, right)] =
                [cells[0], cells[cells.len() - 1]].map(|it| board.position(it));
            let is_rectangle =
                cells.iter().all(|&it| (left..=right).contains(&board.position(it).1))
                    && cells.len() == (bottom + 1 - top) * (right + 1).saturating_sub(left);
            let shown = if is_rectangle && cells.len() > 1 {
                &cells[cells.len() - 1..]
            } else {
                &cells[1..]
            };
            for &cell in shown {
                name +=
                    &format!("{} {}", if is_rectangle { " to" } else { "" }, board.cell_name(cell));
            }
        }
        name
    }

    /// Whether a piece's placements may be links between two cells.
    pub(super) fn may_fill_two(&self, piece: &Piece) -> bool {
        let is_open = piece.through.is_some() || piece.choices.is_some();
        piece.fills && (is_open || self.kinds[piece.kinds.start].offsets.len() == 2)
    }

    /// Whether a list may hold a helper.
    #[doc(hidden)]
    pub fn has_helper_in(&self, list: &PieceList) -> bool {
        let is_open = matches!(list, PieceList::Some { selected, .. } if selected.iter().any(|it| matches!(it.piece, PieceRef::Bound(_))));
        is_open && self.has_helpers()
            || self.named_pieces(list).any(|piece| self.pieces[piece].is_helper)
    }

    /// The pieces of a list, but for those that variables hold.
    #[doc(hidden)]
    pub fn named_pieces(&self, list: &PieceList) -> impl Iterator<Item = usize> {
        (0..self.pieces.len()).filter(move |&piece| match list {
            PieceList::All => true,
            PieceList::Some { kinds, selected } => {
                kinds.iter().any(|&kind| self.kind(kind).piece == piece)
                    || selected
                        .iter()
                        .any(|it| matches!(it.piece, PieceRef::Named(named) if named == piece))
            }
        })
    }
}

impl Piece {
    pub fn kind_ids(&self) -> impl Iterator<Item = KindId> + use<> {
        self.kinds.clone().map(|kind| KindId(kind as u32))
    }

    /// The offsets of `shape` in one turn.
    pub(super) fn orient(&self, shape: &[Offset], matrix: Matrix) -> Vec<Offset> {
        let mut offsets: Vec<_> = shape.iter().map(|&offset| matrix.apply(offset)).collect();
        offsets.sort_unstable();
        if self.fills && self.through.is_none() {
            let (top, left) = offsets[0];
            offsets.iter_mut().for_each(|(row, col)| (*row, *col) = (*row - top, *col - left));
        }
        offsets
    }
}
