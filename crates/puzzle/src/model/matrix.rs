//! Turns and reflections, and what they do to pieces.

use super::{KindId, Model, Piece};
use crate::board::{Board, Offset};

/// Swaps rows and columns if `transposes`, and then multiplies them by `signs`.
#[derive(Clone, Copy)]
pub struct Matrix {
    pub transposes: bool,
    pub signs: Offset,
}

const IDENTITY: Matrix = Matrix { transposes: false, signs: (1, 1) };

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

    /// What each kind becomes. A piece keeps its name if it has the turns for all of `group`. The kinds of the other
    /// pieces turn into each other: the second of one look becomes the second of the moved look.
    ///
    /// With a `board`, shapes that its torus does not tell apart look the same.
    pub fn kind_images(
        self,
        model: &Model,
        group: &[Self],
        board: Option<&Board>,
    ) -> Vec<Option<KindId>> {
        let mut images = vec![None; model.kinds.len()];
        let mut open = Vec::new();
        for piece in model.pieces.iter().filter(|piece| !piece.is_helper) {
            let view = View::new(model, piece, board.filter(|_| model.wraps));
            let looks = view.looks(IDENTITY);
            let is_closed =
                group.iter().all(|&it| view.looks(it).iter().all(|it| looks.contains(it)));
            let first = |look: &Look| Some(piece.kind_ids().zip(&looks).find(|it| it.1 == look)?.0);
            for ((kind, look), moved) in piece.kind_ids().zip(&looks).zip(view.looks(self)) {
                if is_closed {
                    images[kind.index()] = first(&moved);
                } else {
                    // Turns that fill the same cells are one.
                    open.push((kind, first(look).unwrap_or(kind), look.clone(), moved));
                }
            }
        }
        for (kind, first, look, moved) in &open {
            let looking =
                |look| open.iter().filter(move |it| it.0 == it.1 && &it.2 == look).map(|it| it.0);
            let rank = looking(look).position(|other| other == *first);
            images[kind.index()] = rank.and_then(|rank| looking(moved).nth(rank));
        }
        images
    }
}

/// All that a turn or reflection can tell of a kind.
#[derive(Clone, PartialEq)]
struct Look {
    fills: bool,
    has_rays: bool,
    is_wrapped: bool,
    offsets: Vec<Offset>,
}

/// How a piece's kinds look on a board.
struct View<'a> {
    model: &'a Model,
    piece: &'a Piece,
    /// The sides of the torus.
    sides: Option<Offset>,
    /// Nothing stops its rays, so they are a shape like any other.
    has_whole_rays: bool,
}

impl<'a> View<'a> {
    fn new(model: &'a Model, piece: &'a Piece, torus: Option<&Board>) -> Self {
        let sides = torus.map(|board| (board.rows() as i32, board.cols() as i32));
        let has_whole_rays = torus.zip(piece.through).is_some_and(|(board, through)| {
            board.cells().all(|cell| board.is_on(cell, model.tile_set(through)))
        });
        let view = Self { model, piece, sides, has_whole_rays };
        // Turns that reach the same cells are still different placements, which only their offsets tell apart.
        let has_twins = || {
            let looks = view.looks(IDENTITY);
            (1..looks.len()).any(|at| looks[..at].contains(&looks[at]))
        };
        if sides.is_some() && !piece.fills && has_twins() {
            return Self { sides: None, has_whole_rays: false, ..view };
        }
        view
    }

    /// Of each kind, once it is moved.
    fn looks(&self, matrix: Matrix) -> Vec<Look> {
        let look = |kind| Look {
            fills: self.piece.fills,
            has_rays: self.piece.through.is_some(),
            is_wrapped: self.sides.is_some(),
            offsets: self.offsets(kind, matrix),
        };
        self.piece.kind_ids().map(look).collect()
    }

    fn offsets(&self, kind: KindId, matrix: Matrix) -> Vec<Offset> {
        let mut moved =
            Vec::from_iter(self.model.kind(kind).offsets.iter().map(|&it| matrix.apply(it)));
        if self.has_whole_rays {
            let ray = |&step: &Offset| {
                let next = move |&(row, col): &Offset| {
                    Some(self.wrapped((row + step.0, col + step.1))).filter(|&it| it != (0, 0))
                };
                std::iter::successors(Some((0, 0)), next)
            };
            moved = moved.iter().flat_map(ray).chain([(0, 0)]).collect();
        }
        let seen_from = |&(top, left): &Offset| {
            let mut all = Vec::from_iter(
                moved.iter().map(|&(row, col)| self.wrapped((row - top, col - left))),
            );
            all.sort_unstable();
            all.dedup();
            all
        };
        // A filled shape has no cell of its own. On a torus it has no first cell either, so each is tried.
        match self.sides {
            _ if !self.piece.fills || self.piece.through.is_some() && !self.has_whole_rays => {
                Some(seen_from(&(0, 0)))
            }
            None => moved.iter().min().map(seen_from),
            Some(_) => moved.iter().map(seen_from).min(),
        }
        .unwrap_or_default()
    }

    fn wrapped(&self, (row, col): Offset) -> Offset {
        self.sides.map_or((row, col), |(rows, cols)| (row.rem_euclid(rows), col.rem_euclid(cols)))
    }
}
