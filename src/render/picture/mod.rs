//! A board with its pieces, drawn in characters.

mod framed;
mod hexagons;
mod lattice;

use std::collections::BTreeSet;

use anstyle::{AnsiColor, Style};
use gridproof_puzzle::board::{Board, Cell};
use gridproof_puzzle::ground::Geometry;
use gridproof_puzzle::model::{Model, Placement};

use super::Paint;
use super::clues::{Clue, Clues, givens, is_closed};
use super::looks::{Looks, Shown};
use super::notation::{Notation, Term};

/// A larger board fits no screen.
const LONGEST_SIDE: usize = 200;
const COLOURS: [AnsiColor; 6] = [
    AnsiColor::Green,
    AnsiColor::Magenta,
    AnsiColor::Cyan,
    AnsiColor::Red,
    AnsiColor::Blue,
    AnsiColor::Yellow,
];
const REACHED: Style = AnsiColor::Yellow.on_default();

pub(crate) struct Picture<'a> {
    pub looks: Looks<'a>,
    paint: Paint,
}

/// One solution while it is drawn.
struct Sketch<'a> {
    notation: Notation<'a>,
    paint: Paint,
    placements: Vec<Placement>,
    /// For each cell, the placements at it.
    standing: Vec<Vec<Placement>>,
    is_reached: Vec<bool>,
    /// The cells whose clue is the number of a piece there.
    given: BTreeSet<Cell>,
    /// For hexagons that are drawn as on paper.
    clues: Option<Clues<'a>>,
}

impl<'a> Picture<'a> {
    pub fn new(model: &'a Model, paint: Paint) -> Self {
        Self { looks: Looks::new(model), paint }
    }

    /// The board, and under it what its marks mean.
    pub fn draw(&self, board: &Board, placements: &[Placement]) -> String {
        if let Some(file) = self.looks.model.program_file() {
            return super::competition::true_variables(file, placements);
        }
        if board.rows().max(board.cols()) > LONGEST_SIDE {
            return format!(
                "  (not drawn past {LONGEST_SIDE} cells a side; `--format json` lists the pieces)\n"
            );
        }
        let (looks, geometry) = (&self.looks, Geometry::new(self.looks.model, board));
        let placements = looks.visible(placements);
        let mut standing = vec![Vec::new(); board.num_cells()];
        let mut is_reached = vec![false; board.num_cells()];
        for &placement in &placements {
            for cell in geometry.cells_held(placement) {
                standing[cell.index()].push(placement);
            }
            if looks.shows_reach {
                for cell in geometry.cells_reached(placement) {
                    is_reached[cell.index()] = true;
                }
            }
        }
        let (notation, given) = (Notation::new(looks, board), givens(looks, board, &placements));
        let clues =
            (looks.is_framed && looks.model.lattice.is_hexagonal).then(|| Clues::new(looks, board));
        let sketch =
            Sketch { notation, paint: self.paint, placements, standing, is_reached, given, clues };
        let (picture, keys) = match (looks.model.lattice.is_hexagonal, looks.is_framed) {
            (true, _) => sketch.hexagons(),
            (_, true) => sketch.framed(),
            _ => sketch.table(),
        };
        let entries = [sketch.legend(), keys].concat();
        if entries.is_empty() { picture } else { format!("{picture}\n  {}\n", entries.join("   ")) }
    }
}

impl Sketch<'_> {
    /// The cells side by side, and what that adds to the legend.
    fn table(&self) -> (String, Vec<String>) {
        let board = self.notation.board;
        let faces: Vec<_> = board.cells().map(|cell| self.face(cell)).collect();
        let width = faces.iter().map(|(text, _)| text.chars().count()).max().unwrap_or(1);
        let mut picture = String::new();
        for row in faces.chunks(board.cols()) {
            let padded = |(text, style): &(String, Style)| {
                self.paint.apply(*style, text) + &" ".repeat(width - text.chars().count())
            };
            picture +=
                format!("  {}", row.iter().map(padded).collect::<Vec<_>>().join(" ")).trim_end();
            picture.push('\n');
        }
        (picture, self.sharing())
    }

    fn sharing(&self) -> Vec<String> {
        let is_shared =
            |all: &Vec<Placement>| all.iter().filter(|&&it| !self.is_stroke(it)).count() > 1;
        Vec::from_iter(self.standing.iter().any(is_shared).then(|| "& and another piece".into()))
    }

    fn face(&self, cell: Cell) -> (String, Style) {
        let Notation { model, board, .. } = self.notation;
        let mut standing = self.standing[cell.index()].iter().filter(|&&it| !self.is_stroke(it));
        if let Some(&first) = standing.next() {
            let is_room = self.notation.looks.of(first) == Shown::Rooms;
            let body =
                is_room.then(|| self.placements.iter().take_while(|&&it| it != first).count() + 1);
            let term = Term { body, ..self.notation.term(first) };
            let sharing = if standing.next().is_none() { "" } else { "&" };
            return (self.notation.shown(term) + sharing, self.style(term.piece));
        }
        let text = match self.clues.as_ref().map(|clues| (clues.at(cell), clues.is_shaded(cell))) {
            Some((Clue::Text(text), _)) => text,
            Some((_, true)) => "█".into(),
            _ => board.text(cell),
        };
        let mark = self.notation.signs.reached;
        let can_hold = !is_closed(model, board.symbol(cell));
        match self.is_reached[cell.index()] {
            true if can_hold && (text == "." || text == "-") => (mark.into(), REACHED),
            true => (format!("{text}{mark}"), REACHED),
            false if can_hold => (text, Style::new()),
            false => (text, Style::new().dimmed()),
        }
    }

    fn style(&self, piece: usize) -> Style {
        COLOURS[self.notation.looks.colour(piece) % COLOURS.len()].on_default().bold()
    }

    /// The pieces that show as signs, their turns and their reach.
    fn legend(&self) -> Vec<String> {
        let Notation { model, looks, ref signs, numeral, .. } = self.notation;
        let is_written = |placed: &&Placement| match looks.of(**placed) {
            _ if model.lattice.is_hexagonal => !self.is_stroke(**placed),
            Shown::Line => {
                self.notation.side(placed.kind).is_none()
                    && looks.is_stroked(model.kind(placed.kind).piece)
            }
            Shown::Shaded | Shown::Outline | Shown::Rooms => {
                let term = self.notation.term(**placed);
                term.number.is_some() || term.turn.is_some()
            }
            _ => true,
        };
        let written = self.placements.iter().filter(is_written);
        let mut pieces: Vec<_> = written.map(|placed| model.kind(placed.kind).piece).collect();
        pieces.sort_unstable();
        pieces.dedup();
        let mut entries = Vec::new();
        for &piece in &pieces {
            let (sign, name) = (signs.of_pieces[piece], &model.pieces[piece].name);
            if *name != sign.to_string() && numeral != Some(piece) {
                entries.push(format!("{} {name}", self.paint.apply(self.style(piece), sign)));
            }
        }
        if pieces.iter().any(|&piece| looks.is_turned(piece)) {
            let arrows = self.notation.arrows();
            let turns =
                (0..arrows.len() as u16).map(|at| (at * model.lattice.least_turn()).to_string());
            entries.push(format!(
                "{} turned by {}",
                String::from_iter(arrows),
                Vec::from_iter(turns).join(", ")
            ));
        }
        if self.is_reached.iter().zip(&self.standing).any(|(&is, all)| is && all.is_empty()) {
            entries.push(format!("{} reached", self.paint.apply(REACHED, signs.reached)));
        }
        entries
    }
}
