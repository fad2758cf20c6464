//! The tiles of a board, as colours and numbers.

use gridproof_puzzle::board::{Symbol, TileSet};
use gridproof_puzzle::model::{Family, Model};

use super::canvas::Canvas;
use super::shapes::Ink::{Class, Fill, FontSize, Halo};
use super::{Key, Sketch};
use crate::render::clues::{Clue, Clues, is_closed, reads_values, smallest_tiles};
use crate::render::looks::Shown;

const LIGHT: [&str; 5] = ["#ffffff", "#cfe6c8", "#cfe0f3", "#ecd9c6", "#e3d5ec"];
const DARK: [&str; 4] = ["#343a42", "#5f6b7a", "#6b4f3f", "#3f5f4f"];
/// In their place, where dark cells are shaded ones.
const PALE: [&str; 4] = ["#d5d9de", "#c3cfdd", "#ddcfc3", "#c6d8cb"];

/// Whether no piece stands on a tile, and no rule puts it together with one that pieces stand on.
fn is_solid(model: &Model, symbol: Symbol) -> bool {
    let holds_pieces = |tiles: &TileSet| {
        let mut stood_on = model.pieces.iter().flat_map(|piece| model.tile_set(piece.on).symbols());
        stood_on.any(|other| tiles.contains(other))
    };
    let is_mixed = |tiles: &TileSet| tiles.contains(symbol) && holds_pieces(tiles);
    let mut rays = model.pieces.iter().filter_map(|piece| piece.through);
    let mut groups =
        model.rules.iter().filter_map(|rule| match rule.over.variables.first()?.family {
            Family::Groups(_, tiles) => Some(tiles),
            _ => None,
        });
    is_closed(model, symbol)
        && !rays.any(|tiles| is_mixed(model.tile_set(tiles)))
        && !groups.any(|tiles| is_mixed(model.tile_set(tiles)))
}

/// For each symbol, whether it is drawn dark.
pub(super) fn solids(model: &Model) -> Vec<bool> {
    (0..=Symbol::MAX).map(|symbol| is_solid(model, symbol)).collect()
}

/// A cell has the colour of the smallest tile that it lies on.
pub(super) fn paint(sketch: &Sketch<'_>, canvas: &mut Canvas<'_>) -> Vec<Key> {
    let Sketch { model, board, .. } = *sketch;
    let looks: Vec<_> = smallest_tiles(model).into_iter().zip(solids(model)).collect();
    let (mut keys, mut colours) = (Vec::new(), [LIGHT.iter().cycle(), DARK.iter().cycle()]);
    for (at, (name, _)) in model.tiles.iter().enumerate() {
        for is_dark in [false, true].into_iter().filter(|&dark| looks.contains(&(Some(at), dark))) {
            let colour = *colours[usize::from(is_dark)].next().unwrap_or(&LIGHT[0]);
            let area =
                canvas.area(|cell| looks[usize::from(board.symbol(cell))] == (Some(at), is_dark));
            canvas.path(&area, &[Class("tile"), Fill(colour)]);
            keys.extend((!area.is_empty()).then(|| (colour, name.clone())));
        }
    }
    keys
}

/// On a framed board only the cells that take no piece have a colour, and those with clues all have the same.
pub(super) fn paint_closed(sketch: &Sketch<'_>, canvas: &mut Canvas<'_>) -> Vec<Key> {
    let Sketch { model, board, looks, .. } = *sketch;
    let (clues, colours) =
        (Clues::new(looks, board), if looks.has(Shown::Shaded) { PALE } else { DARK });
    let (mut tiles, mut shades) = (Vec::new(), vec![None; board.num_cells()]);
    for cell in board.cells().filter(|&cell| clues.is_closed(cell)) {
        let shade = if let Clue::Token(_, tile) = clues.at(cell) {
            tiles.extend(Some(tile).filter(|tile| !tiles.contains(tile)));
            tiles.iter().take_while(|&&known| known != tile).count()
        } else {
            0
        };
        shades[cell.index()] = Some(shade % colours.len());
    }
    for (at, colour) in colours.iter().enumerate() {
        let area = canvas.area(|cell| shades[cell.index()] == Some(at));
        canvas.path(&area, &[Class("tile"), Fill(colour)]);
    }
    canvas.path(&canvas.area(|cell| clues.is_shaded(cell)), &[Class("tile"), Fill(DARK[0])]);
    let names = tiles.into_iter().map(|tile| model.tiles[tile].0.clone());
    colours.into_iter().cycle().zip(names).collect()
}

/// Numbers are written where the model reads them, and move to a corner where a piece stands.
pub(super) fn paint_numbers(sketch: &Sketch<'_>, canvas: &mut Canvas<'_>) {
    let Sketch { model, board, .. } = *sketch;
    if !reads_values(model) || !canvas.is_fine() {
        return;
    }
    let (is_held, solids, numbers) = (sketch.cells_of(|_| true), solids(model), TileSet::numbers());
    for cell in board.cells().filter(|&cell| board.is_on(cell, &numbers)) {
        let (text, is_dark) = (board.text(cell), solids[usize::from(board.symbol(cell))]);
        if is_held[cell.index()] {
            let size = (56 / text.len()).min(12);
            canvas.label(cell, (2, 12), &text, &[FontSize(size as i64), Halo]);
        } else {
            canvas.centred(cell, &text, 21, is_dark.then_some(Fill("#fff")).as_slice());
        }
    }
}
