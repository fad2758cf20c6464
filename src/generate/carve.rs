//! Planting by carving: pieces fall on a solid board, and the cells that they reach become their tile.

use gridproof_puzzle::board::{Board, Cell, Face, face_of_symbol};
use gridproof_puzzle::dice::Dice;
use gridproof_puzzle::ground::Geometry;
use gridproof_puzzle::model::{Carving, Expr, KindId, Model, Placement};

use super::{BoardSpec, Palette};
use crate::Error;

/// A piece that may still carve.
struct CarvingPiece {
    kinds: Vec<KindId>,
    fills: bool,
    face: Face,
    /// How many more of it there may be.
    left: Option<i64>,
}

impl CarvingPiece {
    fn new(model: &Model, board: &Board, Carving { piece, most }: &Carving) -> Self {
        let piece = &model.pieces[*piece];
        let symbol = model
            .recipe
            .first_symbols
            .iter()
            .find(|&&symbol| model.tile_set(piece.on).contains(symbol));
        let left = match most {
            Some(Expr::Param(param)) => model.param_values(board)[*param],
            Some(Expr::Integer(number)) => Some(*number),
            _ => None,
        };
        let face = face_of_symbol(*symbol.expect("a piece stands on whole tiles"));
        Self { kinds: piece.kind_ids().collect(), fills: piece.fills, face, left }
    }
}

pub(super) fn carve(
    model: &Model,
    mut board: Board,
    palette: &Palette,
    spec: &BoardSpec,
    dice: &mut Dice,
) -> Result<(Board, Vec<Placement>), Error> {
    let solid = palette
        .closed
        .ok_or_else(|| Error::bad_input("`carves` needs a tile that takes no piece"))?;
    board.cells().for_each(|cell| board.put(cell, solid));
    let mut room =
        (board.num_cells() - spec.scattered_cells()).min(spec.max_open.unwrap_or(usize::MAX));
    let mut carvers: Vec<_> = model
        .recipe
        .carves
        .iter()
        .map(|carving| CarvingPiece::new(model, &board, carving))
        .collect();
    let (mut cells, mut solution) = (board.cells().collect::<Vec<_>>(), Vec::new());
    dice.shuffle(&mut cells);
    for cell in cells {
        carvers.retain(|carver| carver.left.is_none_or(|left| left > 0));
        if room == 0 || carvers.is_empty() {
            break;
        }
        // Scarce pieces go first, while there is room for them.
        let mut turns: Vec<_> = (0..carvers.len())
            .flat_map(|at| carvers[at].kinds.iter().map(move |&kind| (at, kind)))
            .collect();
        dice.shuffle(&mut turns);
        turns.sort_by_key(|&(at, _)| carvers[at].left.is_none());
        for (at, kind) in turns {
            let (carver, placement) = (&mut carvers[at], Placement::new(cell, kind));
            let opened = opened_by(model, &board, placement, carver.fills, solid);
            if (1..=room).contains(&opened.len()) {
                opened.iter().for_each(|&cell| board.put(cell, carver.face));
                room -= opened.len();
                carver.left = carver.left.map(|left| left - 1);
                solution.push(placement);
                break;
            }
        }
    }
    Ok((board, solution))
}

/// The solid cells that a placement needs. None for a filling piece that would overlap or hang over.
fn opened_by(
    model: &Model,
    board: &Board,
    placement: Placement,
    fills: bool,
    solid: Face,
) -> Vec<Cell> {
    let mut cells = Geometry::new(model, board).cells_reached(placement);
    if !cells.contains(&placement.cell) {
        cells.push(placement.cell);
    }
    cells.retain(|&cell| board.label(cell) == solid);
    if fills && cells.len() < model.kind(placement.kind).offsets.len() {
        cells.clear();
    }
    cells
}
