//! Turns and reflections, and what they do to pieces.

use super::{KindId, Model};
use crate::board::Offset;

/// Swaps rows and columns if `transposes`, and then multiplies them by `signs`.
#[derive(Clone, Copy)]
pub struct Matrix {
    pub transposes: bool,
    pub signs: Offset,
}

pub const MATRICES: [(&str, Matrix); 7] = [
    ("turn 90", Matrix { transposes: true, signs: (1, -1) }),
    ("turn 180", Matrix { transposes: false, signs: (-1, -1) }),
    ("turn 270", Matrix { transposes: true, signs: (-1, 1) }),
    ("mirror left-right", Matrix { transposes: false, signs: (1, -1) }),
    ("mirror top-bottom", Matrix { transposes: false, signs: (-1, 1) }),
    ("mirror diagonal", Matrix { transposes: true, signs: (1, 1) }),
    ("mirror antidiagonal", Matrix { transposes: true, signs: (-1, -1) }),
];

impl Matrix {
    pub fn apply(self, (down, right): Offset) -> Offset {
        let (down, right) = if self.transposes { (right, down) } else { (down, right) };
        (down * self.signs.0, right * self.signs.1)
    }

    /// What each kind becomes. A piece keeps its name if it has the turns for all of `group`.
    pub fn kind_images(self, model: &Model, group: &[Self]) -> Vec<Option<KindId>> {
        let is_closed = |kind| group.iter().all(|it| it.own_image(model, kind).is_some());
        let open_pieces = model
            .pieces
            .iter()
            .filter(|piece| !piece.is_helper && !piece.kind_ids().all(is_closed));
        let open: Vec<_> = open_pieces.flat_map(|piece| piece.kind_ids()).collect();
        (0..model.kinds.len() as u32)
            .map(|kind| kind_image(model, &open, self, KindId(kind)))
            .collect()
    }

    /// The kind of the same piece that looks like this one moved.
    fn own_image(self, model: &Model, kind: KindId) -> Option<KindId> {
        let moved = self.offsets(model, kind);
        model.piece_of(kind).kind_ids().find(|&other| model.kind(other).offsets == moved)
    }

    fn offsets(self, model: &Model, kind: KindId) -> Vec<Offset> {
        let (piece, offsets) = (model.piece_of(kind), &model.kind(kind).offsets);
        let mut moved: Vec<_> = offsets.iter().map(|&offset| self.apply(offset)).collect();
        moved.sort_unstable();
        if piece.fills && piece.through.is_none() {
            let (top, left) = moved[0];
            moved.iter_mut().for_each(|(row, col)| (*row, *col) = (*row - top, *col - left));
        }
        moved
    }
}

/// A piece that has all its turns stays that piece. The `open` kinds, of the other pieces, turn into each
/// other: the second of one look becomes the second of the moved look.
fn kind_image(model: &Model, open: &[KindId], matrix: Matrix, kind: KindId) -> Option<KindId> {
    if open.binary_search(&kind).is_err() {
        return matrix.own_image(model, kind);
    }
    let manner = |kind| (model.piece_of(kind).fills, model.piece_of(kind).through.is_some());
    let looking = |offsets: Vec<Offset>| {
        let is_alike = move |&other: &KindId| {
            manner(other) == manner(kind) && model.kind(other).offsets == offsets
        };
        open.iter().copied().filter(is_alike)
    };
    let rank = looking(model.kind(kind).offsets.clone()).position(|other| other == kind)?;
    looking(matrix.offsets(model, kind)).nth(rank)
}
