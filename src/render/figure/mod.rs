//! A board as a picture: painted once as shapes, which `svg` and `tikz` write out.

mod canvas;
mod clues;
mod hexagons;
mod lines;
mod pieces;
mod shapes;
mod svg;
mod tikz;
mod tiles;

use std::collections::{BTreeMap, BTreeSet};
#[cfg(feature = "cli")]
pub(crate) use tikz::escaped as tex_escaped;

pub(crate) use canvas::LONGEST_FINE_SIDE;
use canvas::{CELL, Canvas};
use gridproof_puzzle::board::{Board, Cell};
use gridproof_puzzle::ground::Geometry;
use gridproof_puzzle::model::{Model, Placement};
use shapes::Ink::{Class, Fill, FontSize, Halo, Opacity};
use shapes::{Figure, Key};

use super::clues::givens;
use super::looks::{Looks, Shown};

/// A larger picture is more than a browser will show.
pub(crate) const MOST_CELLS: usize = 1_000_000;

const INK: &str = "#343a42";
const COLOURS: [&str; 12] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c564b", "#6a3d9a",
    "#9a9a00", "#a6006b", "#00676b", "#777777",
];
const TEXT: &str = "#1d2228";
const MARKS: [&str; 5] = ["#d7191c", "#7b3294", "#008837", "#e66101", "#0571b0"];

/// Cells that an explanation speaks of.
pub(crate) struct Highlight {
    pub cells: Vec<Cell>,
    /// What it is an instance of. Equal topics share a colour and a line of the legend.
    pub topic: String,
    /// Its number in the explanation, or 0 for none.
    pub number: usize,
}

impl Highlight {
    /// Rows and columns count from 1, and cells that the board lacks are left out.
    pub fn of_rule(board: &Board, rule: &str, cells: &[(u32, u32)], number: usize) -> Self {
        let cells = (cells.iter().map(|&(row, col)| (row as usize, col as usize)))
            .filter(|(row, col)| {
                (1..=board.rows()).contains(row) && (1..=board.cols()).contains(col)
            })
            .map(|(row, col)| board.cell(row - 1, col - 1));
        Self { cells: cells.collect(), topic: rule.to_owned(), number }
    }
}

/// What one picture shows.
pub(crate) struct Scene<'a> {
    pub model: &'a Model,
    pub board: &'a Board,
    pub placements: &'a [Placement],
    pub highlights: &'a [Highlight],
    pub caption: &'a str,
}

/// A scene while it is painted.
struct Sketch<'a> {
    model: &'a Model,
    board: &'a Board,
    looks: &'a Looks<'a>,
    /// Without helpers.
    placements: Vec<Placement>,
    /// The cells whose clue is the number of a piece there.
    given: BTreeSet<Cell>,
    /// Whether what pieces reach is drawn.
    has_rays: bool,
}

impl<'a> Sketch<'a> {
    fn new(
        looks: &'a Looks<'a>,
        board: &'a Board,
        placements: &[Placement],
        has_rays: bool,
    ) -> Self {
        let (placements, given) = (looks.visible(placements), givens(looks, board, placements));
        Self { model: looks.model, board, looks, placements, given, has_rays }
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
            _ if self.looks.divides(piece) => INK,
            _ => COLOURS[(at - usize::from(dark.is_some_and(|dark| dark < at))) % COLOURS.len()],
        }
    }
}

impl Scene<'_> {
    pub fn svg(&self) -> String {
        self.paint(true).captioned_svg(self.caption)
    }

    pub fn plain_svg(&self) -> String {
        self.paint(false).bare_svg()
    }

    pub fn tikz(&self) -> String {
        self.paint(false).tikz()
    }

    fn paint(&self, has_rays: bool) -> Figure {
        let (looks, canvas) = (&Looks::new(self.model), &mut Canvas::new(self.model, self.board));
        let sketch = &Sketch::new(looks, self.board, self.placements, has_rays);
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
        let extent = canvas.extent;
        Figure { shapes: std::mem::take(&mut canvas.shapes), extent, margins, keys }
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
            let style = [Class("explained"), Fill(keys[at].0), Opacity(40)];
            canvas.path(&canvas.blob(cells, 4), &style);
        }
        keys
    }

    fn number_highlights(&self, canvas: &mut Canvas<'_>) {
        let mut numbers = BTreeMap::<Cell, Vec<String>>::new();
        for highlight in self.highlights {
            if let Some(&first) = highlight.cells.first().filter(|_| highlight.number > 0) {
                numbers.entry(first).or_default().push(highlight.number.to_string());
            }
        }
        let style = &[FontSize(11), Halo];
        for (cell, numbers) in numbers {
            canvas.label(cell, (3, CELL - 3), &numbers.join(","), style);
        }
    }
}
