//! A board as a picture that needs no other file.

mod canvas;
mod clues;
mod lines;
mod pieces;
mod tiles;

use std::collections::{BTreeMap, BTreeSet};

use canvas::{CELL, Canvas, escaped};
use gridproof_puzzle::board::{Board, Cell};
use gridproof_puzzle::ground::Geometry;
use gridproof_puzzle::model::{Model, Placement};

use super::clues::givens;
use super::looks::{Looks, Shown};

/// A larger picture is more than a browser will show.
pub(crate) const MOST_CELLS: usize = 1_000_000;

/// The board is scaled to at most this many pixels a side, and a cell to at most `CELL`.
const LONGEST_SIDE: f64 = 1000.0;
const LEAST_WIDTH: f64 = 300.0;
const MARGIN: f64 = 16.0;
const LINE_HEIGHT: f64 = 20.0;
/// A generous guess, since the reader's font is not known.
const LETTER_WIDTH: f64 = 7.4;
const INK: &str = "#343a42";
const COLOURS: [&str; 12] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c564b", "#6a3d9a",
    "#9a9a00", "#a6006b", "#00676b", "#777777",
];
/// Keeps small letters legible on any ground.
const HALO: &str = r##"stroke="#fff" stroke-width="3" paint-order="stroke""##;
const MARKS: [&str; 5] = ["#d7191c", "#7b3294", "#008837", "#e66101", "#0571b0"];

/// Cells that an explanation speaks of.
pub(crate) struct Highlight {
    pub cells: Vec<Cell>,
    /// What it is an instance of. Equal topics share a colour and a line of the legend.
    pub topic: String,
    /// Its number in the explanation.
    pub number: usize,
}

/// What one picture shows.
pub(crate) struct Scene<'a> {
    pub model: &'a Model,
    pub board: &'a Board,
    pub placements: &'a [Placement],
    pub highlights: &'a [Highlight],
    pub caption: &'a str,
}

/// A colour, and what it stands for.
type Key = (&'static str, String);

/// A scene while it is painted.
struct Sketch<'a> {
    model: &'a Model,
    board: &'a Board,
    looks: &'a Looks<'a>,
    /// Without helpers.
    placements: Vec<Placement>,
    /// The cells whose clue is the number of a piece there.
    given: BTreeSet<Cell>,
}

impl<'a> Sketch<'a> {
    fn new(looks: &'a Looks<'a>, board: &'a Board, placements: &[Placement]) -> Self {
        let (placements, given) = (looks.visible(placements), givens(looks, board, placements));
        Self { model: looks.model, board, looks, placements, given }
    }

    /// For each cell, whether one of the pieces that are wanted is at it.
    fn cells_of(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<bool> {
        let geometry = Geometry::new(self.model, self.board);
        let mut is_held = vec![false; self.board.num_cells()];
        for &placement in
            self.placements.iter().filter(|it| is_wanted(self.model.kind(it.kind).piece))
        {
            geometry.cells_held(placement).iter().for_each(|cell| is_held[cell.index()] = true);
        }
        is_held
    }

    /// The first shaded piece is dark, and leaves its colour to the next piece.
    fn colour(&self, piece: usize) -> &'static str {
        let (dark, at) = (self.looks.pieces(Shown::Shaded).next(), self.looks.colour(piece));
        match dark {
            Some(dark) if dark == at => INK,
            _ => COLOURS[(at - usize::from(dark.is_some_and(|dark| dark < at))) % COLOURS.len()],
        }
    }
}

impl Scene<'_> {
    pub fn svg(&self) -> String {
        let (looks, canvas) = (&Looks::new(self.model), &mut Canvas::new(self.board));
        let sketch = &Sketch::new(looks, self.board, self.placements);
        let paint_tiles = if looks.is_framed { tiles::paint_closed } else { tiles::paint };
        let mut keys = paint_tiles(sketch, canvas);
        keys.extend(pieces::paint_reach(sketch, canvas));
        lines::paint_shading(sketch, canvas);
        lines::paint_grid(sketch, canvas);
        let topics = self.paint_highlights(canvas);
        lines::paint_outlines(sketch, canvas);
        lines::paint_links(sketch, canvas);
        if looks.is_framed {
            keys.extend(clues::paint_tokens(sketch, canvas));
        }
        keys.splice(..0, pieces::paint(sketch, canvas));
        let paint_clues = if looks.is_framed { clues::paint_texts } else { tiles::paint_numbers };
        paint_clues(sketch, canvas);
        let margins = clues::paint_margins(sketch, canvas);
        self.number_highlights(canvas);
        keys.extend(topics);
        self.frame(canvas.text(), margins, &keys)
    }

    fn paint_highlights(&self, canvas: &mut Canvas<'_>) -> Vec<Key> {
        let mut keys: Vec<Key> = Vec::new();
        for Highlight { cells, topic, .. } in
            self.highlights.iter().filter(|it| !it.cells.is_empty())
        {
            let at = keys.iter().position(|(_, known)| known == topic).unwrap_or_else(|| {
                keys.push((MARKS[keys.len() % MARKS.len()], topic.clone()));
                keys.len() - 1
            });
            let style = format!(r#"class="explained" fill="{}" opacity=".4""#, keys[at].0);
            canvas.path(&canvas.blob(cells, 4), &style);
        }
        keys
    }

    fn number_highlights(&self, canvas: &mut Canvas<'_>) {
        let mut numbers = BTreeMap::<Cell, Vec<String>>::new();
        for highlight in self.highlights {
            if let Some(&first) = highlight.cells.first() {
                numbers.entry(first).or_default().push(highlight.number.to_string());
            }
        }
        let style = &format!(r#"font-size="11" {HALO}"#);
        for (cell, numbers) in numbers {
            canvas.label(cell, (3, CELL - 3), &numbers.join(","), style);
        }
    }

    /// The board with its margins, between the caption and the legend.
    fn frame(&self, drawing: &str, margins: [i64; 4], keys: &[Key]) -> String {
        let [above, right, below, left] = margins.map(|margin| margin as f64 / CELL as f64);
        let wide = left + self.board.cols() as f64 + right;
        let high = above + self.board.rows() as f64 + below;
        let cell = (LONGEST_SIDE / wide.max(high)).min(CELL as f64);
        let text_width = |text: &str| text.chars().count() as f64 * LETTER_WIDTH;
        let texts = keys.iter().map(|(_, words)| text_width(words) + LINE_HEIGHT);
        let inner =
            texts.fold((wide * cell).max(LEAST_WIDTH).max(text_width(self.caption)), f64::max);

        let top = MARGIN + LINE_HEIGHT + 4.0;
        let (mut x, mut y, mut legend) = (0.0, top + (high * cell).ceil() + 12.0, String::new());
        for (colour, words) in keys {
            let length = text_width(words) + LINE_HEIGHT;
            if x + length > inner {
                (x, y) = (0.0, y + LINE_HEIGHT);
            }
            legend += &format!(
                r##"<g transform="translate({:.0} {y})"><rect width="13" height="13" fill="{colour}" stroke="#888"/><text x="18" y="11">{}</text></g>"##,
                MARGIN + x,
                escaped(words)
            );
            x += length + 10.0;
        }
        let (width, height) = ((inner + 2.0 * MARGIN).ceil(), y + LINE_HEIGHT + 8.0);
        let (caption, scale) = (escaped(self.caption), cell / CELL as f64);
        let (left, top) = (MARGIN + (left * cell).round(), top + (above * cell).round());
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" font-size="13" fill="#1d2228">
<title>{caption}</title>
<rect width="{width}" height="{height}" fill="#fff"/>
<text x="{MARGIN}" y="{}">{caption}</text>
<g transform="translate({left} {top}) scale({scale})">
{drawing}</g>
{legend}
</svg>
"##,
            MARGIN + 12.0
        )
    }
}
