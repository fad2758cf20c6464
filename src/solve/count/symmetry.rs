//! The turns and reflections of a board, and what they do to placements.

use gridproof_program::{Limit, Meter, Var};
use gridproof_puzzle::board::{Board, Cell};
use gridproof_puzzle::ground::{Geometry, PlacementList};
use gridproof_puzzle::model::{KindId, Matrix, Model, Piece, Placement};
use rustc_hash::FxHashMap;

use crate::solve::review::Case;

const NO_IMAGE: u32 = u32::MAX;
/// An entry of the table of filling placements, beside its cells.
const BYTES_PER_FILLING: usize = 96;

/// One turn or reflection.
pub(super) struct Motion {
    pub name: &'static str,
    /// For each placement, the position of its image, or `NO_IMAGE` if that is no placement. A helper has none.
    images: Vec<u32>,
}

impl Motion {
    pub const IDENTITY: &'static str = "identity";

    /// Those that fit the board's outline and are wanted, but for the identity.
    pub fn all(
        case: Case<'_>,
        meter: &mut Meter<'_>,
        mut is_wanted: impl FnMut(&Self) -> bool,
    ) -> Result<Vec<Self>, Limit> {
        let Case { model, board, placements, .. } = case;
        let matrices = model.motions(board);
        let group: Vec<_> = matrices.iter().map(|motion| motion.1).collect();

        let geometry = Geometry::new(model, board);
        // A filling piece is known by its cells alone, whichever turn put it there.
        let filling = |kind: KindId| {
            Some(model.piece_of(kind)).filter(|it| it.fills).map(|it| it.kinds.start)
        };
        let mut positions = FxHashMap::default();
        for (at, placement) in placements.iter().enumerate() {
            if let Some(piece) = filling(placement.kind) {
                let cells = geometry.cells_held(placement);
                meter.spend(16 * cells.len())?;
                meter.take(BYTES_PER_FILLING + size_of_val(&cells[..]))?;
                positions.try_reserve(1).map_err(|_| Limit::Memory)?;
                positions.insert((piece, placement.number, cells), at);
            }
        }

        let mut motions = Vec::new();
        for ((name, matrix, shift), kinds) in
            matrices.into_iter().zip(kind_images(model, board, &group))
        {
            let moved = |cell: Cell| {
                let (row, col) = board.position(cell);
                let (row, col) = matrix.apply((row as i32, col as i32));
                board.cell((row + shift.0) as usize, (col + shift.1) as usize)
            };
            let image = |placement: Placement| {
                let kind = kinds[placement.kind.index()]?;
                let Some(piece) = filling(kind) else {
                    return placements.position(Placement {
                        cell: moved(placement.cell),
                        kind,
                        ..placement
                    });
                };
                let mut cells: Vec<_> =
                    geometry.cells_held(placement).into_iter().map(moved).collect();
                cells.sort_unstable();
                positions.get(&(piece, placement.number, cells)).copied()
            };
            let mut with_it = *meter;
            with_it.take(placements.len() * (size_of::<u32>() + size_of::<bool>()))?;
            let (mut images, mut is_taken) =
                (Vec::with_capacity(placements.len()), vec![false; placements.len()]);
            for placement in placements.iter() {
                with_it.spend(16)?;
                // Along short rays, two turns can fill the same cells and so share an image.
                let image =
                    image(placement).filter(|&at| !std::mem::replace(&mut is_taken[at], true));
                images.push(image.map_or(NO_IMAGE, |at| at as u32));
            }
            let motion = Self { name, images };
            if is_wanted(&motion) {
                motions.push(motion);
                *meter = with_it;
            }
        }
        Ok(motions)
    }

    fn image_of(&self, position: usize) -> Option<usize> {
        Some(self.images[position]).filter(|&image| image != NO_IMAGE).map(|image| image as usize)
    }

    /// The image of some of `all` placements, in order.
    pub fn apply(&self, all: &PlacementList, some: &[Placement]) -> Option<Vec<Placement>> {
        let image = |&placed| Some(all.at(self.image_of(all.position(placed)?)?));
        let mut image: Vec<_> = some.iter().map(image).collect::<Option<_>>()?;
        image.sort_unstable();
        Some(image)
    }

    /// What becomes of each variable of the program.
    pub fn on_variables(&self, case: Case<'_>, meter: &mut Meter<'_>) -> Result<Vec<Image>, Limit> {
        meter.take(case.program.num_vars() * size_of::<Image>())?;
        let mut images = vec![Image::Auxiliary; case.program.num_vars()];
        for at in (0..self.images.len()).filter(|&at| !case.model.is_helper(case.placements.at(at)))
        {
            meter.spend(0)?;
            images[case.var(at).index()] =
                self.image_of(at).map_or(Image::Lost, |to| Image::At(case.var(to)));
        }
        Ok(images)
    }
}

/// The ways in which the motions can swap two pieces and still compose as they do on the board.
/// Only the first and the last suit hexagons.
const SWAPS: [fn(&Matrix) -> bool; 4] =
    [|_| false, |it| it.transposes(), |it| it.transposes() != it.reflects(), |it| it.reflects()];

/// For each of the `group`, what each kind becomes.
///
/// Rays that end at walls can fill cells that none of their directions suggests: a whole row is its own mirror image.
/// So where the known images show that such a piece stays itself, or swaps with one other, the missing images follow
/// suit, and the cells decide.
fn kind_images(model: &Model, board: &Board, group: &[Matrix]) -> Vec<Vec<Option<KindId>>> {
    let mut all = Vec::from_iter(group.iter().map(|it| it.kind_images(model, group, Some(board))));
    let fills_rays = |piece: &&Piece| piece.fills && piece.through.is_some() && !piece.is_helper;
    for piece in model.pieces.iter().filter(fills_rays) {
        let mut images = all.iter().flat_map(|images| &images[piece.kinds.clone()]).flatten();
        let foreign = images.find(|image| !piece.kinds.contains(&image.index()));
        let pair = [piece, foreign.map_or(piece, |&kind| model.piece_of(kind))];
        let moves =
            |is_swapped: bool| [0, 1].map(|at| (pair[at], pair[at ^ usize::from(is_swapped)]));
        let agrees = |(from, to): (&Piece, &Piece), images: &[Option<KindId>]| {
            images[from.kinds.clone()].iter().flatten().all(|it| to.kinds.contains(&it.index()))
        };
        let Some(swaps) = SWAPS
            .into_iter()
            .step_by(if model.lattice.is_hexagonal { 3 } else { 1 })
            .find(|swaps| {
                let mut motions = group.iter().zip(&all);
                motions
                    .all(|(it, images)| moves(swaps(it)).into_iter().all(|it| agrees(it, images)))
            })
        else {
            continue;
        };
        for (matrix, images) in group.iter().zip(&mut all) {
            for (from, to) in moves(swaps(matrix)) {
                images[from.kinds.clone()].fill(to.kind_ids().next());
            }
        }
    }
    all
}

/// Where a motion takes a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Image {
    At(Var),
    /// What its placement becomes is no placement.
    Lost,
    /// It tells no solutions apart: a helper, or no placement.
    Auxiliary,
}
