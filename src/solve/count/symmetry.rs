//! The turns and reflections of a board, and what they do to placements.

use rustc_hash::FxHashMap;

use crate::board::{Cell, Offset};
use crate::ground::Geometry;
use crate::model::{KindId, Model, Placement};
use crate::program::Var;
use crate::solve::review::Case;

/// Swaps rows and columns if `transposes`, and then multiplies them by `signs`.
#[derive(Clone, Copy)]
struct Matrix {
    transposes: bool,
    signs: Offset,
}

const MATRICES: [(&str, Matrix); 7] = [
    ("turn 90", Matrix { transposes: true, signs: (1, -1) }),
    ("turn 180", Matrix { transposes: false, signs: (-1, -1) }),
    ("turn 270", Matrix { transposes: true, signs: (-1, 1) }),
    ("mirror left-right", Matrix { transposes: false, signs: (1, -1) }),
    ("mirror top-bottom", Matrix { transposes: false, signs: (-1, 1) }),
    ("mirror diagonal", Matrix { transposes: true, signs: (1, 1) }),
    ("mirror antidiagonal", Matrix { transposes: true, signs: (-1, -1) }),
];

impl Matrix {
    fn apply(self, (down, right): Offset) -> Offset {
        let (down, right) = if self.transposes { (right, down) } else { (down, right) };
        (down * self.signs.0, right * self.signs.1)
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

/// One turn or reflection.
pub(super) struct Motion {
    pub name: &'static str,
    /// For each placement, the position of its image, if that is a placement too.
    images: Vec<Option<u32>>,
}

impl Motion {
    pub const IDENTITY: &'static str = "identity";

    /// Those that fit the board's rectangle, but for the identity.
    pub fn all(case: Case<'_>) -> impl Iterator<Item = Self> {
        let Case { model, board, placements, .. } = case;
        let matrices: Vec<_> = (MATRICES.into_iter())
            .filter(|(_, matrix)| !matrix.transposes || board.rows() == board.cols())
            .collect();
        let is_closed = |kind| matrices.iter().all(|(_, it)| it.own_image(model, kind).is_some());
        let open_pieces = model.pieces.iter().filter(|piece| !piece.kind_ids().all(is_closed));
        let open: Vec<_> = open_pieces.flat_map(|piece| piece.kind_ids()).collect();

        let geometry = Geometry::new(model, board);
        // A filling piece is known by its cells alone, whichever turn put it there.
        let name_of = move |kind: KindId| match model.piece_of(kind) {
            piece if piece.fills => piece.kinds.start,
            _ => kind.index(),
        };
        let keys = placements.iter().map(|it| (name_of(it.kind), geometry.cells_held(it)));
        let positions: FxHashMap<_, u32> = keys.zip(0..).collect();

        matrices.into_iter().map(move |(name, matrix)| {
            let all_kinds = (0..model.kinds.len() as u32).map(KindId);
            let kinds: Vec<_> =
                all_kinds.map(|kind| kind_image(model, &open, matrix, kind)).collect();
            let moved = |cell: Cell| {
                let (row, col) = board.position(cell);
                let (row, col) = matrix.apply((row as i32, col as i32));
                let back = |at: i32, sign: i32, side: usize| {
                    at + if sign < 0 { side as i32 - 1 } else { 0 }
                };
                let row = back(row, matrix.signs.0, board.rows());
                board.cell(row as usize, back(col, matrix.signs.1, board.cols()) as usize)
            };
            let image = |placement: Placement| {
                let mut cells: Vec<_> =
                    geometry.cells_held(placement).into_iter().map(moved).collect();
                cells.sort_unstable();
                positions.get(&(name_of(kinds[placement.kind.index()]?), cells)).copied()
            };
            let mut images: Vec<_> = placements.iter().map(image).collect();
            // On a torus, or along short rays, two turns can fill the same cells and so share an image.
            let mut is_taken = vec![false; images.len()];
            for image in &mut images {
                image.take_if(|at| std::mem::replace(&mut is_taken[*at as usize], true));
            }
            Self { name, images }
        })
    }

    /// The image of some of `all` placements, in order.
    pub fn apply(&self, all: &[Placement], some: &[Placement]) -> Option<Vec<Placement>> {
        let image = |placed| Some(all[self.images[all.binary_search(placed).ok()?]? as usize]);
        let mut image: Vec<_> = some.iter().map(image).collect::<Option<_>>()?;
        image.sort_unstable();
        Some(image)
    }

    /// What becomes of each variable of the program.
    pub fn on_variables(&self, case: Case<'_>) -> Vec<Image> {
        let var = |at: usize| case.moved.map_or(Var::new(at), |moved| moved[at]);
        let mut images = vec![Image::Auxiliary; case.program.num_vars()];
        for (at, image) in self.images.iter().enumerate() {
            images[var(at).index()] = image.map_or(Image::Lost, |to| Image::At(var(to as usize)));
        }
        images
    }
}

/// Where a motion takes a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Image {
    At(Var),
    /// What its placement becomes is no placement.
    Lost,
    /// It is no placement, and follows from them.
    Auxiliary,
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
