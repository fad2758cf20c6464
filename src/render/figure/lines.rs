//! The grid, the borders of regions, and the pieces that are lines, outlines or shading.

use gridproof_puzzle::board::Cell;
use gridproof_puzzle::ground::Geometry;

use super::canvas::{CELL, Canvas, HALF};
use super::shapes::Colour;
use super::shapes::Ink::{
    self, Cap, Class, Dashes, Fill, FontSize, Halo, Hollow, Opacity, Stroke, Width,
};
use super::{INK, Sketch};
use crate::render::borders::{cuts, divisions};
use crate::render::looks::Shown;
use crate::render::sides::{NORTH, WEST, beside};

/// For the divisions of a board after the first.
const CAGES: [&str; 3] = [INK, "#b2182b", "#1b7837"];
/// From the middle of one stroke of a double line to that of the other.
const SPACING: i64 = 8;
const MOST_STROKES: i32 = 4;

/// The grid, the borders of regions, and the board's edge, which is dashed where the board wraps.
pub(super) fn paint_grid(sketch: &Sketch<'_>, canvas: &mut Canvas<'_>) {
    let Sketch { model, board, looks, .. } = *sketch;
    let (width, height) = (board.cols() as i64 * CELL, board.rows() as i64 * CELL);
    let has_outline = looks.has(Shown::Outline);
    if canvas.is_hexagonal {
        let is_drawn =
            |cell, other: Option<Cell>| canvas.is_fine() && other.is_none_or(|other| cell < other);
        canvas.path(&canvas.hexagon_sides(0, is_drawn), &[Stroke("#b9bfc7")]);
    } else if canvas.is_fine() && has_outline {
        let rows = (0..=board.rows() as i64).map(|row| format!("M0 {}h{}", row * CELL, width + 1));
        let dots = [Stroke(INK), Width(5), Cap("round"), Dashes(0, CELL)];
        canvas.path(&rows.collect::<String>(), &dots);
    } else if canvas.is_fine() {
        let across = (1..board.rows() as i64).map(|row| format!("M0 {}h{width}", row * CELL));
        let down = (1..board.cols() as i64).map(|col| format!("M{} 0v{height}", col * CELL));
        canvas.path(&across.chain(down).collect::<String>(), &[Stroke("#b9bfc7")]);
    }
    let pen = [Hollow, Stroke(INK), Width(3)];
    let cuts = cuts(looks, board, &sketch.placements);
    for (at, division) in divisions(model, board, cuts.as_ref()).into_iter().enumerate() {
        if at == 0 && !has_outline {
            let steps = borders(sketch, canvas, |a, b| division.separates(board, a, b));
            canvas.path(&steps, &[&[Class("regions"), Cap("square")], &pen[..]].concat());
        } else if canvas.is_fine() {
            let at = at.saturating_sub(1) % CAGES.len();
            let pen = [Class("cages"), Hollow, Stroke(CAGES[at]), Dashes(3, 2)];
            let is_joined = |from, to| !division.separates(board, from, to);
            let steps = canvas.rims(4 + 2 * at as i64, |_| true, is_joined);
            canvas.path(&steps, &pen);
        }
    }
    let (dashed, capped) =
        ([&pen[..], &[Dashes(7, 6)]].concat(), [&pen[..], &[Cap("round")]].concat());
    match model.lattice.wraps {
        [false, false] if has_outline => {}
        _ if canvas.is_hexagonal => {
            canvas.path(&canvas.hexagon_sides(0, |_, other| other.is_none()), &capped)
        }
        [down, across] if down == across => {
            canvas.path(&format!("M0 0h{width}v{height}H0z"), if down { &dashed } else { &pen })
        }
        [down, _] => {
            let edges = [
                format!("M0 0h{width}M0 {height}h{width}"),
                format!("M0 0v{height}M{width} 0v{height}"),
            ];
            canvas.path(&edges[usize::from(!down)], &dashed);
            canvas.path(&edges[usize::from(down)], &pen);
        }
    }
}

fn borders(
    sketch: &Sketch<'_>,
    canvas: &Canvas<'_>,
    differ: impl Fn(Cell, Cell) -> bool,
) -> String {
    if canvas.is_hexagonal {
        return canvas
            .hexagon_sides(0, |cell, other| other.is_some_and(|it| cell < it && differ(cell, it)));
    }
    let mut steps = String::new();
    for cell in sketch.board.cells() {
        for (side, stroke) in [(WEST, 'v'), (NORTH, 'h')] {
            if beside(sketch.board, cell, side, false).is_some_and(|other| differ(cell, other)) {
                let (x, y) = canvas.corner(cell);
                steps += &format!("M{x} {y}{stroke}{CELL}");
            }
        }
    }
    steps
}

pub(super) fn paint_shading(sketch: &Sketch<'_>, canvas: &mut Canvas<'_>) {
    for (shown, opacity) in [(Shown::Rooms, 12), (Shown::Outline, 12), (Shown::Shaded, 100)] {
        for piece in sketch.looks.pieces(shown) {
            let (is_held, fill) = (sketch.cells_of(|it| it == piece), sketch.colour(piece));
            if shown == Shown::Rooms
                && sketch.board.cells().all(|it| is_held[it.index()] || !sketch.board.has(it))
            {
                continue;
            }
            let style = [Class("shaded"), Fill(fill), Opacity(opacity)];
            canvas.path(&canvas.area(|cell| is_held[cell.index()]), &style);
        }
    }
}

pub(super) fn paint_outlines(sketch: &Sketch<'_>, canvas: &mut Canvas<'_>) {
    for piece in sketch.looks.pieces(Shown::Outline) {
        let is_held = sketch.cells_of(|it| it == piece);
        let steps = canvas.rims(0, |cell| is_held[cell.index()], |_, to| is_held[to.index()]);
        canvas.path(&steps, &pen("outline", sketch.colour(piece), 5));
    }
}

fn pen(class: &'static str, colour: Colour, width: i64) -> [Ink; 5] {
    [Class(class), Hollow, Stroke(colour), Width(width), Cap("round")]
}

/// As many strokes as a line's number says, or else the number beside one stroke. On a torus, a line that
/// crosses the edge is drawn in two halves.
pub(super) fn paint_links(sketch: &Sketch<'_>, canvas: &mut Canvas<'_>) {
    let Sketch { model, board, looks, .. } = *sketch;
    let (geometry, mut steps) =
        (Geometry::new(model, board), vec![String::new(); model.pieces.len()]);
    let mut labels = Vec::new();
    for &placement in
        sketch.placements.iter().filter(|it| looks.is_stroked(model.kind(it.kind).piece))
    {
        let (kind, from) = (model.kind(placement.kind), placement.cell);
        let to = geometry.cells_held(placement).into_iter().find(|&it| it != from).unwrap_or(from);
        let (down, right) = (i64::from(kind.offsets[1].0), i64::from(kind.offsets[1].1));
        let (wide, high) = canvas.vector((down, right));
        let ((x, y), end) = (canvas.corner(from), canvas.corner(to));
        let strokes =
            if (1..=MOST_STROKES).contains(&placement.number) { placement.number } else { 1 };
        if model.pieces[kind.piece].numbers.is_some() && strokes != placement.number {
            labels.push((from, (HALF + wide / 2 + 4, HALF + high / 2 - 4), placement.number));
        }
        let mut parts = vec![((x, y), CELL)];
        if end != (x + wide, y + high) {
            parts = vec![((x, y), HALF), (end, -HALF)];
        }
        for stroke in 0..i64::from(strokes) {
            let shift = (2 * stroke + 1 - i64::from(strokes)) * SPACING / 2;
            for &((x, y), length) in &parts {
                let (x, y) = (x + HALF + shift * high.signum(), y + HALF - shift * wide.signum());
                steps[kind.piece] +=
                    &format!("M{x} {y}l{} {}", wide * length / CELL, high * length / CELL);
            }
        }
    }
    for (piece, steps) in steps.iter().enumerate() {
        let width = if model.pieces[piece].numbers.is_some() { 3 } else { 5 };
        canvas.path(steps, &pen("line", sketch.colour(piece), width));
    }
    for (cell, spot, number) in labels {
        canvas.label(cell, spot, &number.to_string(), &[FontSize(12), Halo]);
    }
}
