//! Pieces, their turns and what they reach.

use std::collections::BTreeMap;

use gridproof_puzzle::board::Cell;
use gridproof_puzzle::ground::Geometry;
use gridproof_puzzle::model::Placement;

use super::canvas::{CELL, Canvas, HALF};
use super::{Key, Scene, tiles};

const COLOURS: [&str; 12] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c564b", "#6a3d9a",
    "#9a9a00", "#a6006b", "#00676b", "#777777",
];
const REACHED: &str = "#ffe27a";
const RADIUS: i64 = 12;
const INITIAL: &str = r##"text-anchor="middle" font-size="14" font-weight="bold" fill="#fff""##;

fn colour(piece: usize) -> &'static str {
    COLOURS[piece % COLOURS.len()]
}

/// Tints the cells that pieces reach without filling them.
pub(super) fn paint_reach(scene: &Scene<'_>, canvas: &mut Canvas<'_>) -> Option<Key> {
    let Scene { model, board, placements, .. } = *scene;
    let (geometry, mut is_reached) = (Geometry::new(model, board), vec![false; board.num_cells()]);
    for &placement in placements.iter().filter(|_| model.speaks_of_reach) {
        if !model.piece_of(placement.kind).fills {
            geometry
                .cells_reached(placement)
                .iter()
                .for_each(|cell| is_reached[cell.index()] = true);
        }
    }
    let solids = tiles::solids(model);
    for (is_dark, opacity) in [(false, ".5"), (true, ".25")] {
        let is_wanted = |cell: Cell| {
            is_reached[cell.index()] && solids[usize::from(board.symbol(cell))] == is_dark
        };
        let style = format!(r#"class="reached" fill="{REACHED}" opacity="{opacity}""#);
        canvas.path(&canvas.area(is_wanted), &style);
    }
    is_reached.contains(&true).then(|| (REACHED, "reached".into()))
}

pub(super) fn paint(scene: &Scene<'_>, canvas: &mut Canvas<'_>) -> Vec<Key> {
    let model = scene.model;
    let (filling, standing): (Vec<_>, Vec<_>) =
        scene.placements.iter().partition(|placed| model.piece_of(placed.kind).fills);
    paint_filling(scene, &filling, canvas);
    if canvas.is_fine() {
        standing.iter().for_each(|&placement| paint_spokes(scene, placement, canvas));
        paint_standing(scene, standing, canvas);
    } else {
        paint_dots(scene, &standing, canvas);
    }

    let mut counts = BTreeMap::<usize, usize>::new();
    for placement in scene.placements {
        *counts.entry(model.kind(placement.kind).piece).or_default() += 1;
    }
    let key = |(piece, count): (usize, usize)| {
        let name = &model.pieces[piece].name;
        (colour(piece), if count == 1 { name.clone() } else { format!("{name} ×{count}") })
    };
    counts.into_iter().map(key).collect()
}

/// Colour alone does not tell several pieces apart for every reader.
fn initial(scene: &Scene<'_>, placement: Placement) -> Option<String> {
    let letter = scene.model.piece_of(placement.kind).name.chars().next();
    letter.filter(|_| scene.model.pieces.len() > 1).map(|letter| letter.to_uppercase().collect())
}

/// Pieces that overlap are drawn slim, and let each other show through.
fn paint_filling(scene: &Scene<'_>, placements: &[Placement], canvas: &mut Canvas<'_>) {
    let geometry = Geometry::new(scene.model, scene.board);
    let bodies: Vec<_> = placements.iter().map(|&placed| geometry.cells_held(placed)).collect();
    let mut cells = bodies.concat();
    cells.sort_unstable();
    let overlaps = cells.windows(2).any(|pair| pair[0] == pair[1]);
    let (inset, opacity) = if overlaps { (9, ".6") } else { (3, "1") };
    for (&placement, body) in placements.iter().zip(&bodies) {
        let fill = colour(scene.model.kind(placement.kind).piece);
        let style = format!(r#"class="piece" fill="{fill}" opacity="{opacity}""#);
        canvas.path(&canvas.blob(body, inset), &style);
        if let Some(letter) = initial(scene, placement) {
            canvas.label(body[0], (HALF, HALF + 5), &letter, INITIAL);
        }
    }
}

/// A line along each offset or ray, as far as it goes without crossing the board's edge.
fn paint_spokes(scene: &Scene<'_>, placement: Placement, canvas: &mut Canvas<'_>) {
    let Scene { model, board, .. } = *scene;
    let (kind, through) = (model.kind(placement.kind), model.piece_of(placement.kind).through);
    let ((row, col), (x, y)) = (board.position(placement.cell), canvas.corner(placement.cell));
    let mut steps = String::new();
    for &(down, right) in kind.offsets.iter().filter(|&&offset| offset != (0, 0)) {
        let (down, right) = (i64::from(down), i64::from(right));
        let is_reached = |&times: &i64| {
            let (row, col) = (row as i64 + times * down, col as i64 + times * right);
            let is_inside =
                (0..board.rows() as i64).contains(&row) && (0..board.cols() as i64).contains(&col);
            let is_on =
                |tiles| board.is_on(board.cell(row as usize, col as usize), model.tile_set(tiles));
            is_inside && through.map_or(times == 1, is_on)
        };
        if let Some(times) = (1..).take_while(is_reached).last() {
            let length = times * CELL;
            steps += &format!("M{} {}l{} {}", x + HALF, y + HALF, right * length, down * length);
        }
    }
    let pen = r#"stroke-width="3" stroke-linecap="round" opacity=".4""#;
    canvas.path(&steps, &format!(r#"stroke="{}" {pen}"#, colour(kind.piece)));
}

/// One path for each piece, so that a board of a million cells stays a handful of elements.
fn paint_dots(scene: &Scene<'_>, placements: &[Placement], canvas: &mut Canvas<'_>) {
    let mut dots = vec![String::new(); scene.model.pieces.len()];
    for placement in placements {
        let (x, y) = canvas.corner(placement.cell);
        dots[scene.model.kind(placement.kind).piece] += &format!("M{} {}h0", x + HALF, y + HALF);
    }
    for (piece, steps) in dots.iter().enumerate() {
        let pen = format!(r#"stroke-width="{CELL}" stroke-linecap="round""#);
        canvas.path(steps, &format!(r#"class="piece" stroke="{}" {pen}"#, colour(piece)));
    }
}

/// A disc for each piece. One that can turn has a nose, which points up at 0°, and a fin if it is mirrored.
fn paint_standing(scene: &Scene<'_>, mut placements: Vec<Placement>, canvas: &mut Canvas<'_>) {
    placements.sort_unstable();
    for sharing in placements.chunk_by(|a, b| a.cell == b.cell) {
        let gaps = sharing.len() as i64 - 1;
        for (at, &placement) in (0..).zip(sharing) {
            let (kind, piece) =
                (scene.model.kind(placement.kind), scene.model.piece_of(placement.kind));
            let centre = if gaps == 0 { HALF } else { HALF - 7 + 14 * at / gaps };
            let (x, y) = canvas.corner(placement.cell);
            let (x, y, fill) = (x + centre, y + centre, colour(kind.piece));
            if piece.kinds.len() > 1 || kind.turn != 0 {
                let nose = if kind.mirrored {
                    "M-9-7L0-19 9-7zM-7-8L-18-8-11 3z"
                } else {
                    "M-9-7L0-19 9-7z"
                };
                let turn = format!("translate({x} {y}) rotate({})", kind.turn);
                canvas.path(nose, &format!(r#"class="turn" fill="{fill}" transform="{turn}""#));
            }
            let pen = format!(r#"stroke-width="{}" stroke-linecap="round""#, 2 * RADIUS);
            canvas.path(&format!("M{x} {y}h0"), &format!(r#"class="piece" stroke="{fill}" {pen}"#));
            if let Some(letter) = initial(scene, placement) {
                canvas.label(placement.cell, (centre, centre + 5), &letter, INITIAL);
            }
        }
    }
}
