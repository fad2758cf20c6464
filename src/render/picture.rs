//! A board with its pieces, drawn in characters.

use anstyle::{AnsiColor, Style};
use gridproof_puzzle::board::{Board, Cell};
use gridproof_puzzle::ground::Geometry;
use gridproof_puzzle::model::{Model, Placement};

use super::Paint;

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
    model: &'a Model,
    paint: Paint,
    /// For each piece a letter that no tile has and, while letters last, no other piece.
    letters: Vec<char>,
    pub reached_mark: char,
}

impl<'a> Picture<'a> {
    pub fn new(model: &'a Model, paint: Paint) -> Self {
        let mut letters = Vec::new();
        for piece in &model.pieces {
            let own = piece
                .name
                .chars()
                .filter(char::is_ascii_alphabetic)
                .map(|letter| letter.to_ascii_uppercase());
            let is_free = |letter: &char| !letters.contains(letter) && !model.alphabet.has(*letter);
            let initial_in_lower_case =
                own.clone().take(1).map(|letter| letter.to_ascii_lowercase());
            let mut choices = own.chain(initial_in_lower_case).chain('A'..='Z').chain('a'..='z');
            letters.push(choices.find(is_free).unwrap_or('?'));
        }
        let reached_mark = "+*~'".chars().find(|&mark| !model.alphabet.has(mark)).unwrap_or('+');
        Self { model, paint, letters, reached_mark }
    }

    /// What stands for each piece. Among labels that are letters, signs do.
    pub fn letters_on(&self, board: &Board) -> Vec<char> {
        let alphabet = &self.model.alphabet;
        let is_lettered = alphabet.has_labels()
            && board.cells().any(|cell| alphabet.is_label(board.symbol(cell).into()));
        if !is_lettered {
            return self.letters.clone();
        }
        let mut signs =
            "*%$=!@#/".chars().filter(|&sign| !alphabet.has(sign) && sign != self.reached_mark);
        self.letters.iter().map(|_| signs.next().unwrap_or('?')).collect()
    }

    /// The board, and under it what its marks mean.
    pub fn draw(&self, board: &Board, placements: &[Placement]) -> String {
        if board.rows().max(board.cols()) > LONGEST_SIDE {
            return format!(
                "  (not drawn past {LONGEST_SIDE} cells a side; `--format json` lists the pieces)\n"
            );
        }
        let (model, geometry) = (self.model, Geometry::new(self.model, board));
        let mut standing = vec![Vec::new(); board.num_cells()];
        let mut is_reached = vec![false; board.num_cells()];
        for &placement in placements {
            geometry
                .cells_held(placement)
                .iter()
                .for_each(|cell| standing[cell.index()].push(placement));
            if model.speaks_of_reach {
                geometry
                    .cells_reached(placement)
                    .iter()
                    .for_each(|cell| is_reached[cell.index()] = true);
            }
        }
        let letters = self.letters_on(board);
        let look =
            |at: usize| self.look(board, &letters, Cell(at as u32), &standing[at], is_reached[at]);
        let looks: Vec<_> = (0..board.num_cells()).map(look).collect();
        let width = looks.iter().map(|(text, _)| text.chars().count()).max().unwrap_or(1);

        let mut picture = String::new();
        for row in looks.chunks(board.cols()) {
            let padded = |(text, style): &(String, Style)| {
                self.paint.apply(*style, text) + &" ".repeat(width - text.chars().count())
            };
            picture +=
                format!("  {}", row.iter().map(padded).collect::<Vec<_>>().join(" ")).trim_end();
            picture.push('\n');
        }
        let shows_reach =
            (0..board.num_cells()).any(|at| is_reached[at] && standing[at].is_empty());
        picture
            + &self.legend(
                &letters,
                placements,
                shows_reach,
                standing.iter().any(|all| all.len() > 1),
            )
    }

    fn look(
        &self,
        board: &Board,
        letters: &[char],
        cell: Cell,
        standing: &[Placement],
        is_reached: bool,
    ) -> (String, Style) {
        if let [first, others @ ..] = standing {
            let (kind, piece) = (self.model.kind(first.kind), self.model.piece_of(first.kind));
            let mut text = letters[kind.piece].to_string();
            if !piece.fills && (piece.kinds.len() > 1 || kind.turn != 0) {
                text.push(['↑', '→', '↓', '←'][usize::from(kind.turn / 90)]);
                text.extend(kind.mirrored.then_some('\''));
            }
            text.extend((!others.is_empty()).then_some('&'));
            return (text, piece_style(kind.piece));
        }
        let (text, model) = (board.text(cell), self.model);
        let can_hold = model.pieces.iter().any(|piece| board.is_on(cell, model.tile_set(piece.on)));
        match is_reached {
            true if can_hold && (text == "." || text == "-") => (self.reached_mark.into(), REACHED),
            true => (format!("{text}{}", self.reached_mark), REACHED),
            false if can_hold => (text, Style::new()),
            false => (text, Style::new().dimmed()),
        }
    }

    fn legend(
        &self,
        letters: &[char],
        placements: &[Placement],
        shows_reach: bool,
        shows_sharing: bool,
    ) -> String {
        let mut pieces: Vec<_> =
            placements.iter().map(|placed| self.model.kind(placed.kind).piece).collect();
        pieces.sort_unstable();
        pieces.dedup();
        let mut entries = Vec::new();
        for piece in pieces {
            let (letter, name) = (letters[piece], &self.model.pieces[piece].name);
            if *name != letter.to_string() {
                entries.push(format!("{} {name}", self.paint.apply(piece_style(piece), letter)));
            }
        }
        let is_turned = |placed: &Placement| {
            let piece = self.model.piece_of(placed.kind);
            !piece.fills && (piece.kinds.len() > 1 || self.model.kind(placed.kind).turn != 0)
        };
        entries.extend(
            placements.iter().any(is_turned).then(|| "↑→↓← turned by 0, 90, 180, 270".into()),
        );
        entries.extend(
            shows_reach
                .then(|| format!("{} reached", self.paint.apply(REACHED, self.reached_mark))),
        );
        entries.extend(shows_sharing.then(|| "& and another piece".into()));
        if entries.is_empty() { String::new() } else { format!("\n  {}\n", entries.join("   ")) }
    }
}

fn piece_style(piece: usize) -> Style {
    COLOURS[piece % COLOURS.len()].on_default().bold()
}
