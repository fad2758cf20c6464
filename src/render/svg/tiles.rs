//! The board itself: its tiles, lines and numbers.

use gridproof_puzzle::board::{Cell, Symbol, TileSet};
use gridproof_puzzle::ground::Geometry;
use gridproof_puzzle::model::{Expr, Family, Grouping, Model};

use super::canvas::{CELL, Canvas, HALF};
use super::{Key, Scene};

const LIGHT: [&str; 5] = ["#ffffff", "#cfe6c8", "#cfe0f3", "#ecd9c6", "#e3d5ec"];
const DARK: [&str; 4] = ["#343a42", "#5f6b7a", "#6b4f3f", "#3f5f4f"];

/// Whether no piece stands on a tile, and no rule puts it together with one that pieces stand on.
fn is_solid(model: &Model, symbol: Symbol) -> bool {
    let holds_pieces = |tiles: &TileSet| {
        let mut stood_on = model.pieces.iter().flat_map(|piece| model.tile_set(piece.on).symbols());
        stood_on.any(|other| tiles.contains(other))
    };
    let is_mixed = |tiles: &TileSet| tiles.contains(symbol) && holds_pieces(tiles);
    let mut rays = model.pieces.iter().filter_map(|piece| piece.through);
    let mut groups = model.rules.iter().filter_map(|rule| match rule.family {
        Some(Family::Groups(_, tiles)) => Some(tiles),
        _ => None,
    });
    !(model.pieces.iter().any(|piece| model.tile_set(piece.on).contains(symbol))
        || rays.any(|tiles| is_mixed(model.tile_set(tiles)))
        || groups.any(|tiles| is_mixed(model.tile_set(tiles))))
}

/// For each symbol, whether it is drawn dark.
pub(super) fn solids(model: &Model) -> Vec<bool> {
    (0..=Symbol::MAX).map(|symbol| is_solid(model, symbol)).collect()
}

/// A cell has the colour of the smallest tile that it lies on.
pub(super) fn paint(scene: &Scene<'_>, canvas: &mut Canvas<'_>) -> Vec<Key> {
    let Scene { model, board, .. } = *scene;
    let smallest = |symbol| {
        let tiles = model.tiles.iter().map(|&(_, id)| model.tile_set(id)).enumerate();
        let holders = tiles.filter(|(_, tiles)| tiles.contains(symbol));
        holders.min_by_key(|(_, tiles)| tiles.symbols().count()).map(|(at, _)| at)
    };
    let looks: Vec<_> = (0..=Symbol::MAX).map(smallest).zip(solids(model)).collect();
    let (mut keys, mut colours) = (Vec::new(), [LIGHT.iter().cycle(), DARK.iter().cycle()]);
    for (at, (name, _)) in model.tiles.iter().enumerate() {
        for is_dark in [false, true].into_iter().filter(|&dark| looks.contains(&(Some(at), dark))) {
            let colour = *colours[usize::from(is_dark)].next().unwrap_or(&LIGHT[0]);
            let area =
                canvas.area(|cell| looks[usize::from(board.symbol(cell))] == (Some(at), is_dark));
            canvas.path(&area, &format!(r#"class="tile" fill="{colour}""#));
            keys.extend((!area.is_empty()).then(|| (colour, name.clone())));
        }
    }
    keys
}

/// The tiles whose labels name regions.
fn regions(model: &Model) -> Option<&TileSet> {
    model.rules.iter().find_map(|rule| match rule.family {
        Some(Family::Groups(Grouping::Regions, tiles)) => Some(model.tile_set(tiles)),
        _ => None,
    })
}

/// The grid, the borders of regions, and the board's edge, which is dashed on a torus.
pub(super) fn paint_lines(scene: &Scene<'_>, canvas: &mut Canvas<'_>) {
    let Scene { model, board, .. } = *scene;
    let (width, height) = (board.cols() as i64 * CELL, board.rows() as i64 * CELL);
    if canvas.is_fine() {
        let across = (1..board.rows() as i64).map(|row| format!("M0 {}h{width}", row * CELL));
        let down = (1..board.cols() as i64).map(|col| format!("M{} 0v{height}", col * CELL));
        canvas.path(&across.chain(down).collect::<String>(), r##"stroke="#b9bfc7""##);
    }
    let pen = r##"fill="none" stroke="#343a42" stroke-width="3""##;
    if let Some(tiles) = regions(model) {
        let region = |cell| board.is_on(cell, tiles).then(|| board.label(cell));
        let mut borders = String::new();
        for cell in (0..board.num_cells() as u32).map(Cell) {
            let ((row, col), (x, y)) = (board.position(cell), canvas.corner(cell));
            if col > 0 && region(cell) != region(board.cell(row, col - 1)) {
                borders += &format!("M{x} {y}v{CELL}");
            }
            if row > 0 && region(cell) != region(board.cell(row - 1, col)) {
                borders += &format!("M{x} {y}h{CELL}");
            }
        }
        canvas.path(&borders, &format!(r#"class="regions" stroke-linecap="square" {pen}"#));
    }
    let dashes = if model.wraps { r#" stroke-dasharray="7 6""# } else { "" };
    canvas.path(&format!("M0 0h{width}v{height}H0z"), &format!("{pen}{dashes}"));
}

/// Numbers are written where the model reads them, and move to a corner where a piece stands.
pub(super) fn paint_numbers(scene: &Scene<'_>, canvas: &mut Canvas<'_>) {
    let Scene { model, board, placements, .. } = *scene;
    let mut reads_values = false;
    let mut look = |expr: &Expr| reads_values |= matches!(expr, Expr::Value(_));
    model.rules.iter().for_each(|rule| rule.visit(&mut look));
    model.objective.visit(&mut look);
    if !reads_values || !canvas.is_fine() {
        return;
    }
    let (geometry, solids, numbers) =
        (Geometry::new(model, board), solids(model), TileSet::numbers());
    let mut is_held = vec![false; board.num_cells()];
    for &placement in placements {
        geometry.cells_held(placement).iter().for_each(|cell| is_held[cell.index()] = true);
    }
    for cell in (0..board.num_cells() as u32).map(Cell).filter(|&cell| board.is_on(cell, &numbers))
    {
        let text = board.text(cell);
        let size = (56 / text.len() as i64).min(if is_held[cell.index()] { 12 } else { 21 });
        let (spot, look) = match (is_held[cell.index()], solids[usize::from(board.symbol(cell))]) {
            (true, _) => ((2, 12), r##"stroke="#fff" stroke-width="3" paint-order="stroke""##),
            (false, true) => ((HALF, HALF + size / 3), r##"text-anchor="middle" fill="#fff""##),
            (false, false) => ((HALF, HALF + size / 3), r#"text-anchor="middle""#),
        };
        canvas.label(cell, spot, &text, &format!(r#"font-size="{size}" {look}"#));
    }
}
