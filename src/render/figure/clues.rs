//! The clues in the cells of a framed board, and the numbers around it.

use gridproof_puzzle::board::Cell;

use super::canvas::{CELL, Canvas, HALF};
use super::shapes::Ink::{Centred, Class, Fill, FlushRight, FontSize, Halo, Stroke};
use super::{INK, Key, Sketch};
use crate::render::clues::{Clue, Clues};
use crate::render::looks::Shown;
use crate::render::margins::Margins;
use crate::render::sides::{EAST, NORTH, SOUTH, WEST};

/// A tile with one of these names is a stone of that colour.
const STONES: [(&str, &str); 8] = [
    ("white", "#ffffff"),
    ("black", INK),
    ("grey", "#b9bfc7"),
    ("gray", "#b9bfc7"),
    ("red", "#f19a94"),
    ("green", "#9fd49a"),
    ("blue", "#9cc3ee"),
    ("yellow", "#ffe27a"),
];
const TOKENS: [&str; 4] = ["#b5dcaa", "#f5cf9b", "#b9d4f1", "#dcc6ea"];
/// From one number of a margin to the next behind it.
const MARGIN_STEP: i64 = 24;

/// What covers the cells of a board.
struct Cover {
    is_dark: Vec<bool>,
    /// A piece takes the cell's middle.
    is_taken: Vec<bool>,
}

/// Paints what lies over the lines and under the pieces.
pub(super) fn paint_tokens(sketch: &Sketch<'_>, canvas: &mut Canvas<'_>) -> Vec<Key> {
    let Sketch { model, board, looks, .. } = *sketch;
    let (clues, mut keys) = (Clues::new(looks, board), Vec::<Key>::new());
    let is_shaded = sketch.cells_of(|piece| looks.shown[piece] == Shown::Shaded);
    for cell in board.cells().take(if canvas.is_fine() { usize::MAX } else { 0 }) {
        let may_hold = |piece: usize| board.is_on(cell, model.tile_set(model.pieces[piece].on));
        match clues.at(cell) {
            Clue::Token(_, tile) if !clues.is_closed(cell) => {
                let name = &model.tiles[tile].0;
                let at = keys.iter().position(|(_, known)| known == name).unwrap_or_else(|| {
                    keys.push((
                        stone(name).unwrap_or(TOKENS[keys.len() % TOKENS.len()]),
                        name.clone(),
                    ));
                    keys.len() - 1
                });
                canvas.disc(cell, 13, keys[at].0);
            }
            Clue::Text(_)
                if looks
                    .pieces(Shown::Line)
                    .any(|piece| looks.is_stroked(piece) && may_hold(piece))
                    && !is_shaded[cell.index()] =>
            {
                canvas.disc(cell, 15, "#ffffff");
            }
            _ => {}
        }
    }
    keys
}

fn stone(tile: &str) -> Option<&'static str> {
    STONES.iter().find(|(name, _)| *name == tile).map(|&(_, colour)| colour)
}

/// A clue moves to its cell's corner where a piece takes the middle.
pub(super) fn paint_texts(sketch: &Sketch<'_>, canvas: &mut Canvas<'_>) {
    let Sketch { model, board, looks, .. } = *sketch;
    if !canvas.is_fine() {
        return;
    }
    let (clues, cover) = (Clues::new(looks, board), Cover::new(sketch));
    for cell in board.cells() {
        let is_dark = cover.is_dark[cell.index()]
            || clues.is_shaded(cell)
            || clues.is_closed(cell) && !looks.has(Shown::Shaded);
        let style: &[_] = if is_dark { &[Class("clue"), Fill("#fff")] } else { &[Class("clue")] };
        let text = match clues.at(cell) {
            Clue::Text(text) if !sketch.given.contains(&cell) => text,
            Clue::Token(character, tile)
                if !clues.is_closed(cell) && stone(&model.tiles[tile].0).is_none() =>
            {
                character.into()
            }
            Clue::Sums(sums) => {
                paint_sums(canvas, cell, sums, is_dark);
                String::new()
            }
            _ => String::new(),
        };
        if cover.is_taken[cell.index()] {
            canvas.label(cell, (3, 13), &text, &[Class("clue"), FontSize(11), Halo]);
        } else {
            canvas.centred(cell, &text, 21, style);
        }
        let data = clues.data(cell).join(",");
        let style = [Class("clue"), FontSize(10), FlushRight, Halo];
        canvas.label(cell, (CELL - 3, CELL - 4), &data, &style);
    }
}

impl Cover {
    fn new(sketch: &Sketch<'_>) -> Self {
        let (shown, pieces) = (&sketch.looks.shown, &sketch.model.pieces);
        let takes_middle = |piece: usize| match shown[piece] {
            Shown::Sign | Shown::Number => true,
            Shown::Shaded | Shown::Outline | Shown::Rooms => pieces[piece].numbers.is_some(),
            Shown::Line | Shown::Not => false,
        };
        Self {
            is_dark: sketch.cells_of(|piece| shown[piece] == Shown::Shaded),
            is_taken: sketch.cells_of(takes_middle),
        }
    }
}

/// The sum down below the cell's diagonal, and the sum across above it.
fn paint_sums(canvas: &mut Canvas<'_>, cell: Cell, sums: [Option<i64>; 2], is_dark: bool) {
    let ((x, y), colour) = (canvas.corner(cell), if is_dark { "#fff" } else { INK });
    canvas.path(&format!("M{x} {y}l{CELL} {CELL}"), &[Stroke(colour)]);
    let style = [Class("clue"), FontSize(13), Centred, Fill(colour)];
    for (sum, spot) in sums.into_iter().zip([(12, CELL - 5), (CELL - 12, 15)]) {
        if let Some(sum) = sum {
            canvas.label(cell, spot, &sum.to_string(), &style);
        }
    }
}

/// Returns how far the margins stand out at each side.
pub(super) fn paint_margins(sketch: &Sketch<'_>, canvas: &mut Canvas<'_>) -> [i64; 4] {
    let (board, margins) = (sketch.board, Margins::new(sketch.board));
    let (last_row, last_col) = (board.rows() - 1, board.cols() - 1);
    [NORTH, EAST, SOUTH, WEST].map(|side| {
        let depth = if canvas.is_fine() { margins.depth(side) as i64 } else { 0 };
        let length = margins.widest(side).max(1) as i64;
        let (step, size) = match side {
            NORTH | SOUTH => (MARGIN_STEP, (56 / length).min(17)),
            _ => (MARGIN_STEP.max(11 * length + 6), 17),
        };
        let style = [Class("margin"), FontSize(size), Centred];
        for (line, entries) in margins.0[side].iter().enumerate() {
            for (at, entry) in (0..).zip(entries) {
                let (before, after) =
                    ((at - depth) * step + step / 2 - 2, CELL + at * step + step / 2 + 2);
                let (cell, (x, y)) = match side {
                    NORTH => (board.cell(0, line), (HALF, before)),
                    EAST => (board.cell(line, last_col), (after, HALF)),
                    SOUTH => (board.cell(last_row, line), (HALF, after)),
                    _ => (board.cell(line, 0), (before, HALF)),
                };
                canvas.label(cell, (x, y + size / 3), entry, &style);
            }
        }
        depth * step
    })
}
