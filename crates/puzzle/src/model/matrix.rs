//! Turns and reflections, and what they do to pieces.

use std::collections::BTreeSet;

use super::{KindId, Model, Piece};
use crate::board::{Board, Offset, Outline};

/// A linear map of rows and columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Matrix(pub [[i32; 2]; 2]);

const IDENTITY: Matrix = Matrix::IDENTITY;

/// Each is a name, a turn, and whether a reflection from left to right comes before it.
const OF_SQUARES: &[(&str, u16, bool)] = &[
    ("turn 90", 90, false),
    ("turn 180", 180, false),
    ("turn 270", 270, false),
    ("mirror left-right", 0, true),
    ("mirror top-bottom", 180, true),
    ("mirror diagonal", 270, true),
    ("mirror antidiagonal", 90, true),
];
/// A further reflection is named by the clockwise angle of its axis from the vertical.
const OF_HEXAGONS: &[(&str, u16, bool)] = &[
    ("turn 60", 60, false),
    ("turn 120", 120, false),
    ("turn 180", 180, false),
    ("turn 240", 240, false),
    ("turn 300", 300, false),
    ("mirror left-right", 0, true),
    ("mirror 30", 60, true),
    ("mirror antidiagonal", 120, true),
    ("mirror top-bottom", 180, true),
    ("mirror 120", 240, true),
    ("mirror diagonal", 300, true),
];

impl Model {
    /// The turns and reflections that map a board's outline onto itself, but for the identity. Each comes with its
    /// name, and with the offset that it adds last.
    #[doc(hidden)]
    pub fn motions(&self, board: &Board) -> Vec<(&'static str, Matrix, Offset)> {
        let all = if self.lattice.is_hexagonal { OF_HEXAGONS } else { OF_SQUARES };
        let (last_row, last_col) = (board.rows() as i32 - 1, board.cols() as i32 - 1);
        let corners = BTreeSet::from_iter(
            self.corners().iter().map(|it| (it.0 * last_row / 2, it.1 * last_col / 2)),
        );
        // On a board of one cell every motion fits, but only those of its outline are meant.
        let general = BTreeSet::from_iter(self.corners().iter().copied());
        let fitted = |matrix: Matrix, corners: &BTreeSet<Offset>| {
            let moved = corners.iter().map(|&corner| matrix.apply(corner));
            let shift =
                (-moved.clone().map(|it| it.0).min()?, -moved.clone().map(|it| it.1).min()?);
            (BTreeSet::from_iter(moved.map(|it| (it.0 + shift.0, it.1 + shift.1))) == *corners)
                .then_some(shift)
        };
        let motion = |&(name, turn, mirrored)| {
            let matrix = self.lattice.orientation(turn, mirrored);
            Some((name, matrix, fitted(matrix, &general).and(fitted(matrix, &corners))?))
        };
        all.iter().filter_map(motion).collect()
    }

    /// Those of its boards, in halves of the last row and of the last column.
    pub(super) fn corners(&self) -> &'static [Offset] {
        match self.outline() {
            None => &[(0, 0), (0, 2), (2, 0), (2, 2)],
            Some(Outline::Triangle) => &[(0, 0), (2, 0), (2, 2)],
            Some(Outline::Hexagon) => &[(0, 0), (0, 1), (1, 0), (1, 2), (2, 1), (2, 2)],
        }
    }
}

impl Matrix {
    pub const IDENTITY: Self = Self([[1, 0], [0, 1]]);

    pub fn apply(self, (down, right): Offset) -> Offset {
        let [down, right] = self.0.map(|[of_down, of_right]| of_down * down + of_right * right);
        (down, right)
    }

    pub fn after(self, first: Self) -> Self {
        let [down, right] = [(1, 0), (0, 1)].map(|unit| self.apply(first.apply(unit)));
        Self([[down.0, right.0], [down.1, right.1]])
    }

    pub fn reflects(self) -> bool {
        self.0[0][0] * self.0[1][1] < self.0[0][1] * self.0[1][0]
    }

    /// Whether it turns rows into columns.
    pub fn transposes(self) -> bool {
        self.0[0][0] == 0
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
            let view = View::new(model, piece, board.filter(|_| model.lattice.has_seam()));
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
            model.lattice.wraps == [true; 2]
                && board.cells().all(|cell| board.is_on(cell, model.tile_set(through)))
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
        let Some((rows, cols)) = self.sides else { return (row, col) };
        let [down, across] = self.model.lattice.wraps;
        (
            if down { row.rem_euclid(rows) } else { row },
            if across { col.rem_euclid(cols) } else { col },
        )
    }
}
