//! Cells with a gap between each two and around them all, and the margins outside.

use anstyle::Style;
use gridproof_puzzle::board::{Board, Cell};

use crate::render::Paint;
use crate::render::margins::Margins;
use crate::render::sides::{EAST, NORTH, SOUTH, WEST};

/// A row and a column of the lattice. Those of a cell are both odd, and those of a corner both even.
pub(super) type Spot = (usize, usize);

/// What stands in a cell, a gap or a corner.
#[derive(Clone)]
pub(super) struct Face {
    pub text: String,
    pub style: Style,
    /// What fills the room at the text's left and right.
    pub fill: [char; 2],
    pub fill_style: Style,
    /// Whether the text stands at the left, and not in the middle.
    pub is_note: bool,
}

impl Face {
    pub fn text(text: impl ToString, style: Style) -> Self {
        Self { text: text.to_string(), style, ..Self::filled(' ', Style::new()) }
    }

    pub fn filled(fill: char, style: Style) -> Self {
        Self { text: String::new(), style, fill: [fill; 2], fill_style: style, is_note: false }
    }

    fn len(&self) -> usize {
        self.text.chars().count()
    }

    fn is_blank(&self) -> bool {
        self.text.is_empty() && self.fill == [' '; 2]
    }

    fn draw(&self, width: usize, paint: Paint) -> String {
        let room = width - self.len();
        let left = if self.is_note { 0 } else { room.div_ceil(2) };
        let painted = |style, text: String| {
            if text.trim().is_empty() { text } else { paint.apply(style, text) }
        };
        let fill = |fill: char, times| painted(self.fill_style, fill.to_string().repeat(times));
        fill(self.fill[0], left)
            + &painted(self.style, self.text.clone())
            + &fill(self.fill[1], room - left)
    }
}

pub(super) struct Lattice<'a> {
    board: &'a Board,
    faces: Vec<Vec<Face>>,
    /// Whether gaps stay that have nothing in them.
    pub is_spread: bool,
}

/// The spot at a side of another, which must not be the lattice's own edge.
pub(super) fn at_side((y, x): Spot, side: usize) -> Spot {
    [(y.wrapping_sub(1), x), (y, x + 1), (y + 1, x), (y, x.wrapping_sub(1))][side]
}

impl<'a> Lattice<'a> {
    pub fn new(board: &'a Board) -> Self {
        let row = vec![Face::text("", Style::new()); 2 * board.cols() + 1];
        Self { board, faces: vec![row; 2 * board.rows() + 1], is_spread: false }
    }

    pub fn spots(&self) -> impl Iterator<Item = Spot> + use<> {
        let (high, wide) = (self.faces.len(), self.faces[0].len());
        (0..high).flat_map(move |y| (0..wide).map(move |x| (y, x)))
    }

    pub fn spot(&self, cell: Cell) -> Spot {
        let (row, col) = self.board.position(cell);
        (2 * row + 1, 2 * col + 1)
    }

    /// The cells on both sides of a gap, where the board has them. Other spots have none.
    pub fn cells_at(&self, gap @ (y, x): Spot) -> [Option<Cell>; 2] {
        let cell = |(y, x): Spot| {
            let is_inside = y / 2 < self.board.rows() && x / 2 < self.board.cols();
            (is_inside && y % 2 == 1 && x % 2 == 1).then(|| self.board.cell(y / 2, x / 2))
        };
        let sides = if y % 2 == 0 && x % 2 == 1 { [NORTH, SOUTH] } else { [WEST, EAST] };
        sides.map(|side| cell(at_side(gap, side)))
    }

    pub fn face(&mut self, (y, x): Spot) -> &mut Face {
        &mut self.faces[y][x]
    }

    /// The width of each column, which is 0 for a gap that is left out.
    fn widths(&self, margins: &Margins) -> Vec<usize> {
        let across = || self.faces.iter().flat_map(|row| row.iter().skip(1).step_by(2));
        let needed = |face: &Face| match &*face.text {
            "" | "·" if !self.is_spread => 2,
            _ if face.is_note => face.len(),
            _ => face.len().max(1) + 2,
        };
        let numbers = margins.widest(NORTH).max(margins.widest(SOUTH)) + 1;
        let cell = across().map(needed).fold(numbers, usize::max);
        let has_gap = |x: usize| {
            self.is_spread || self.faces.iter().skip(1).step_by(2).any(|row| !row[x].is_blank())
        };
        (0..self.faces[0].len())
            .map(|x| if x % 2 == 1 { cell } else { has_gap(x).into() })
            .collect()
    }

    pub fn draw(&self, margins: &Margins, paint: Paint) -> String {
        let widths = self.widths(margins);
        let beside = |side: usize, row: Option<usize>| {
            let entries = row.and_then(|row| margins.0[side].get(row));
            let entry = |at: usize| entries.map_or("", |entries| &entries[at]);
            let padded = |at| format!("{:>1$} ", entry(at), margins.widest(side));
            (0..margins.depth(side)).map(padded).collect::<String>()
        };
        let line = |faces: &[Face], row: Option<usize>| {
            let shown = faces.iter().zip(&widths).filter(|(_, width)| **width > 0);
            let middle: String = shown.map(|(face, &width)| face.draw(width, paint)).collect();
            let line = format!("  {}{middle} {}", beside(WEST, row), beside(EAST, row));
            line.trim_end().to_owned() + "\n"
        };
        let along = |side: usize| {
            let numbers = |depth: usize| {
                let entry =
                    |x: usize| if x % 2 == 1 { &*margins.0[side][x / 2][depth] } else { "" };
                let faces: Vec<_> =
                    (0..widths.len()).map(|x| Face::text(entry(x), Style::new())).collect();
                line(&faces, None)
            };
            (0..margins.depth(side)).map(numbers).collect::<String>()
        };
        let mut text = along(NORTH);
        for (y, faces) in self.faces.iter().enumerate() {
            let has_marks = faces.iter().skip(1).step_by(2).any(|face| !face.is_blank());
            if y % 2 == 1 || self.is_spread || has_marks {
                text += &line(faces, (y % 2 == 1).then_some(y / 2));
            }
        }
        text + &along(SOUTH)
    }
}
