//! Pieces, their turns and what they reach.

use std::collections::BTreeMap;

use gridproof_puzzle::board::Cell;
use gridproof_puzzle::ground::Geometry;
use gridproof_puzzle::model::{Look, Placement};

use super::canvas::{CELL, Canvas, HALF};
use super::shapes::Ink::{
    self, Bold, Cap, Centred, Class, Fill, FontSize, Opacity, Stroke, Turned, Width,
};
use super::{INK, Key, Sketch, tiles};
use crate::render::looks::Shown;

const REACHED: &str = "#ffe27a";
const RADIUS: i64 = 12;
const GLYPH_SIZE: i64 = 23;
const INITIAL: &[Ink] = &[Centred, FontSize(14), Bold(true), Fill("#fff")];

/// Tints the cells that pieces reach without filling them.
pub(super) fn paint_reach(sketch: &Sketch<'_>, canvas: &mut Canvas<'_>) -> Option<Key> {
    let Sketch { model, board, looks, .. } = *sketch;
    let (geometry, mut is_reached) = (Geometry::new(model, board), vec![false; board.num_cells()]);
    for &placement in sketch.placements.iter().filter(|_| looks.shows_reach && sketch.has_rays) {
        if !model.piece_of(placement.kind).fills {
            geometry
                .cells_reached(placement)
                .iter()
                .for_each(|cell| is_reached[cell.index()] = true);
        }
    }
    let solids = tiles::solids(model);
    for (is_dark, opacity) in [(false, 50), (true, 25)] {
        let is_wanted = |cell: Cell| {
            is_reached[cell.index()] && solids[usize::from(board.symbol(cell))] == is_dark
        };
        let style = [Class("reached"), Fill(REACHED), Opacity(opacity)];
        canvas.path(&canvas.area(is_wanted), &style);
    }
    is_reached.contains(&true).then(|| (REACHED, "reached".into()))
}

pub(super) fn paint(sketch: &Sketch<'_>, canvas: &mut Canvas<'_>) -> Vec<Key> {
    let Sketch { model, looks, .. } = *sketch;
    let (signs, others): (Vec<Placement>, Vec<_>) = sketch
        .placements
        .iter()
        .partition(|&&it| matches!(looks.of(it), Shown::Sign | Shown::Number));
    let (filling, standing): (Vec<_>, Vec<_>) =
        signs.into_iter().partition(|placed| model.piece_of(placed.kind).fills);
    paint_filling(sketch, &filling, canvas);
    if canvas.is_fine() {
        standing
            .iter()
            .filter(|_| sketch.has_rays)
            .for_each(|&placement| paint_spokes(sketch, placement, canvas));
        paint_standing(sketch, standing, canvas);
    } else {
        paint_dots(sketch, &standing, canvas);
    }
    for placed in others.into_iter().filter(|it| model.piece_of(it.kind).numbers.is_some()) {
        let colour: &[_] = match looks.of(placed) {
            Shown::Shaded => &[Fill("#fff")],
            Shown::Outline | Shown::Rooms => &[],
            _ => continue,
        };
        canvas.centred(placed.cell, &placed.number.to_string(), GLYPH_SIZE, colour);
    }
    keys(sketch)
}

/// Pieces that share a colour share a key. Lines and numbers are not counted.
fn keys(sketch: &Sketch<'_>) -> Vec<Key> {
    let mut counts = BTreeMap::<usize, usize>::new();
    let pieces = sketch.placements.iter().map(|placement| sketch.model.kind(placement.kind).piece);
    for piece in pieces.filter(|&piece| !sketch.looks.divides(piece)) {
        *counts.entry(piece).or_default() += 1;
    }
    let mut names = BTreeMap::<usize, Vec<String>>::new();
    for (piece, count) in counts {
        let name = &sketch.model.pieces[piece].name;
        let is_counted =
            count > 1 && matches!(sketch.looks.shown[piece], Shown::Sign | Shown::Shaded);
        let words = if is_counted { format!("{name} ×{count}") } else { name.clone() };
        names.entry(sketch.looks.colour(piece)).or_default().push(words);
    }
    names.into_iter().map(|(piece, names)| (sketch.colour(piece), names.join(", "))).collect()
}

/// A piece's sign and number. Without a sign of its own it has its initial where there are others, since colour
/// alone does not tell them apart for every reader.
fn lettering(sketch: &Sketch<'_>, placement: Placement) -> String {
    let (looks, piece) = (sketch.looks, sketch.model.piece_of(placement.kind));
    let number = piece.numbers.as_ref().map(|_| placement.number.to_string()).unwrap_or_default();
    let has_likes = looks.pieces(looks.of(placement)).nth(1).is_some();
    match (piece.look, piece.name.chars().next()) {
        (Some(Look::Sign(sign)), _) => format!("{sign}{number}"),
        (_, Some(initial)) if has_likes => format!("{}{number}", initial.to_uppercase()),
        _ => number,
    }
}

/// Pieces that overlap are drawn slim, and let each other show through.
fn paint_filling(sketch: &Sketch<'_>, placements: &[Placement], canvas: &mut Canvas<'_>) {
    let geometry = Geometry::new(sketch.model, sketch.board);
    let bodies: Vec<_> = placements.iter().map(|&placed| geometry.cells_held(placed)).collect();
    let mut cells = bodies.concat();
    cells.sort_unstable();
    let overlaps = cells.windows(2).any(|pair| pair[0] == pair[1]);
    let (inset, opacity) = if overlaps { (9, 60) } else { (3, 100) };
    for (&placement, body) in placements.iter().zip(&bodies) {
        let fill = sketch.colour(sketch.model.kind(placement.kind).piece);
        let style = [Class("piece"), Fill(fill), Opacity(opacity)];
        canvas.path(&canvas.blob(body, inset), &style);
        canvas.label(body[0], (HALF, HALF + 5), &lettering(sketch, placement), INITIAL);
    }
}

/// A line along each offset or ray, as far as it goes without crossing the board's edge.
fn paint_spokes(sketch: &Sketch<'_>, placement: Placement, canvas: &mut Canvas<'_>) {
    let Sketch { model, board, .. } = *sketch;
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
            is_inside
                && board.has(board.cell(row as usize, col as usize))
                && through.map_or(times == 1, is_on)
        };
        if let Some(times) = (1..).take_while(is_reached).last() {
            let (wide, high) = canvas.vector((times * down, times * right));
            steps += &format!("M{} {}l{wide} {high}", x + HALF, y + HALF);
        }
    }

    canvas.path(&steps, &[Stroke(sketch.colour(kind.piece)), Width(3), Cap("round"), Opacity(40)]);
}

/// One path for each piece, so that a board of a million cells stays a handful of elements.
fn paint_dots(sketch: &Sketch<'_>, placements: &[Placement], canvas: &mut Canvas<'_>) {
    let mut dots = vec![String::new(); sketch.model.pieces.len()];
    for placement in placements {
        let (x, y) = canvas.corner(placement.cell);
        dots[sketch.model.kind(placement.kind).piece] += &format!("M{} {}h0", x + HALF, y + HALF);
    }
    for (piece, steps) in dots.iter().enumerate() {
        canvas.path(
            steps,
            &[Class("piece"), Stroke(sketch.colour(piece)), Width(CELL), Cap("round")],
        );
    }
}

/// Whether a piece that has its cell to itself needs no disc.
fn is_glyph(sketch: &Sketch<'_>, placement: Placement) -> bool {
    let piece = sketch.model.kind(placement.kind).piece;
    let has_sign = sketch.model.pieces[piece].look.is_some();
    (has_sign || sketch.looks.shown[piece] == Shown::Number) && !sketch.looks.is_turned(piece)
}

fn paint_glyph(
    sketch: &Sketch<'_>,
    placement: Placement,
    is_shaded: bool,
    canvas: &mut Canvas<'_>,
) {
    let (fill, is_bold) = match () {
        () if is_shaded => ("#fff", false),
        () if sketch.given.contains(&placement.cell) => (INK, true),
        () => (sketch.colour(sketch.model.kind(placement.kind).piece), false),
    };
    let style = [Class("piece"), Fill(fill), Bold(is_bold)];
    canvas.centred(placement.cell, &lettering(sketch, placement), GLYPH_SIZE, &style);
}

/// A disc for each piece. One that can turn has a nose, which points up at 0°, and a fin if it is mirrored.
fn paint_standing(sketch: &Sketch<'_>, mut placements: Vec<Placement>, canvas: &mut Canvas<'_>) {
    let is_shaded = sketch.cells_of(|piece| sketch.looks.shown[piece] == Shown::Shaded);
    placements.sort_unstable();
    for sharing in placements.chunk_by(|a, b| a.cell == b.cell) {
        if let [only] = *sharing
            && is_glyph(sketch, only)
        {
            paint_glyph(sketch, only, is_shaded[only.cell.index()], canvas);
            continue;
        }
        let gaps = sharing.len() as i64 - 1;
        for (at, &placement) in (0..).zip(sharing) {
            let kind = sketch.model.kind(placement.kind);
            let centre = if gaps == 0 { HALF } else { HALF - 7 + 14 * at / gaps };
            let (x, y) = canvas.corner(placement.cell);
            let (x, y, fill) = (x + centre, y + centre, sketch.colour(kind.piece));
            if sketch.looks.is_turned(kind.piece) {
                let nose = if kind.mirrored {
                    "M-9-7L0-19 9-7zM-7-8L-18-8-11 3z"
                } else {
                    "M-9-7L0-19 9-7z"
                };

                canvas.path(nose, &[Class("turn"), Fill(fill), Turned(kind.turn, (x, y))]);
            }
            let pen = [Class("piece"), Stroke(fill), Width(2 * RADIUS), Cap("round")];
            canvas.path(&format!("M{x} {y}h0"), &pen);
            canvas.label(
                placement.cell,
                (centre, centre + 5),
                &lettering(sketch, placement),
                INITIAL,
            );
        }
    }
}
