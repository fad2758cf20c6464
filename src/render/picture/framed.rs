//! A board in characters as it is printed on paper: with its borders, clues, shading and lines.

use std::collections::{BTreeMap, BTreeSet};

use anstyle::Style;
use gridproof_puzzle::board::Cell;
use gridproof_puzzle::model::Placement;
use gridproof_puzzle::text::printable;

use super::lattice::{Face, Lattice, Spot, at_side};
use super::{REACHED, Sketch};
use crate::render::borders::{Division, cuts, divisions};
use crate::render::clues::{Clue, Clues};
use crate::render::looks::Shown;
use crate::render::margins::Margins;
use crate::render::notation::{BLANKS, Notation, Term};
use crate::render::sides::{EAST, NORTH, SOUTH, Sides, WEST, opposite};

const SHADES: [char; 3] = ['█', '▓', '▒'];
const CLOSED: char = '░';
const FAINT: Style = Style::new().dimmed();
/// The tiles with these names show as these stones.
const STONES: [(&str, char); 2] = [("white", '○'), ("black", '●')];

/// A border in a gap.
#[derive(Clone, Copy)]
struct Wall {
    strength: u8,
    /// A region of the second division goes on across it.
    is_dashed: bool,
    style: Style,
}

impl Sketch<'_> {
    /// The picture, and what it adds to the legend.
    pub(super) fn framed(&self) -> (String, Vec<String>) {
        let Notation { model, board, looks, .. } = self.notation;
        let cuts = cuts(looks, board, &self.placements);
        let (clues, divisions) = (Clues::new(looks, board), divisions(model, board, cuts.as_ref()));
        let mut lattice = Lattice::new(board);
        lattice.is_spread = looks.has(Shown::Line)
            || looks.has(Shown::Outline)
            || looks.has(Shown::Rooms)
            || divisions.iter().any(|it| !matches!(it, Division::Boxes(_)));
        self.draw_walls(&mut lattice, &divisions);

        let is_marked = |placed: &&Placement| {
            let piece = model.kind(placed.kind).piece;
            !looks.divides(piece)
                || looks.shown[piece] == Shown::Rooms && model.pieces[piece].numbers.is_some()
        };
        let (lines, others): (Vec<_>, Vec<_>) = self
            .placements
            .iter()
            .filter(is_marked)
            .partition(|placed| self.notation.side(placed.kind).is_some());
        let (mut terms, mut keys) = (self.notation.terms(&others), BTreeSet::new());
        for cell in board.cells() {
            let terms = terms.remove(&cell).unwrap_or_default();
            self.draw_cell(&mut lattice, &clues, cell, &terms, &mut keys);
        }
        self.draw_lines(&mut lattice, &lines);
        (lattice.draw(&Margins::new(board), self.paint), keys.into_iter().collect())
    }

    fn draw_walls(&self, lattice: &mut Lattice<'_>, divisions: &[Division<'_>]) {
        let wall = |spot| Some((spot, self.wall(lattice.cells_at(spot), divisions)?));
        let walls: BTreeMap<Spot, Wall> = lattice.spots().filter_map(wall).collect();
        let has_outline = self.notation.looks.has(Shown::Outline);
        for spot @ (y, x) in lattice.spots() {
            if let Some(&Wall { strength, is_dashed, style }) = walls.get(&spot) {
                let whole = Sides::through(if y % 2 == 0 { EAST } else { SOUTH }, strength).heavy();
                let fill = if is_dashed { ['╍', '╏'][y % 2] } else { whole.unwrap_or(' ') };
                *lattice.face(spot) = Face::filled(fill, style);
            } else if y % 2 == 0 && x % 2 == 0 {
                let arms = [NORTH, EAST, SOUTH, WEST].map(|side| walls.get(&at_side(spot, side)));
                let junction = Sides(arms.map(|arm| arm.map_or(0, |it| it.strength))).heavy();
                let strongest = arms.into_iter().flatten().max_by_key(|arm| arm.strength);
                let fill = junction.unwrap_or(if has_outline { '·' } else { ' ' });
                *lattice.face(spot) = Face::filled(fill, strongest.map_or(FAINT, |it| it.style));
            }
        }
    }

    /// Heavy lines are for outlines where the model has any, and else for the frame and the first division.
    fn wall(&self, cells: [Option<Cell>; 2], divisions: &[Division<'_>]) -> Option<Wall> {
        let Notation { model, board, looks, .. } = self.notation;
        let holds = |cell: Option<Cell>, piece| {
            let is_it = |placed: &Placement| model.kind(placed.kind).piece == piece;
            cell.is_some_and(|cell| self.standing[cell.index()].iter().any(is_it))
        };
        let wall = |strength, style| Wall { strength, is_dashed: false, style };
        let ends_here = |&piece: &usize| holds(cells[0], piece) != holds(cells[1], piece);
        if let Some(piece) = looks.pieces(Shown::Outline).find(ends_here) {
            return Some(wall(2, self.style(piece)));
        }
        let has_outline = looks.has(Shown::Outline);
        let [Some(a), Some(b)] = cells else {
            return (cells != [None; 2] && !has_outline).then(|| wall(2, Style::new()));
        };
        let first = divisions.iter().position(|it| it.separates(board, a, b))?;
        if first > 0 || has_outline {
            return Some(wall(1, FAINT));
        }
        let is_dashed = divisions.get(1).is_some_and(|it| !it.separates(board, a, b));
        Some(Wall { is_dashed, ..wall(2, Style::new()) })
    }

    /// A clue that a piece covers moves into the gap above its cell.
    fn draw_cell(
        &self,
        lattice: &mut Lattice<'_>,
        clues: &Clues<'_>,
        cell: Cell,
        terms: &[Term],
        keys: &mut BTreeSet<String>,
    ) {
        let Notation { model, looks, .. } = self.notation;
        let is_written = |term: &&Term| {
            let is_area = matches!(looks.shown[term.piece], Shown::Shaded | Shown::Outline);
            !is_area || term.number.is_some() || term.turn.is_some()
        };
        let words: Vec<_> =
            terms.iter().filter(is_written).map(|&term| self.notation.shown(term)).collect();
        let (clue, mut notes) = (self.clue(clues, cell, keys), clues.data(cell));
        let is_reached = self.is_reached[cell.index()] && self.standing[cell.index()].is_empty();
        let shade = (looks.pieces(Shown::Shaded).enumerate())
            .find(|&(_, piece)| terms.iter().any(|term| term.piece == piece));

        let mut face = match terms.iter().find(is_written) {
            Some(_) if self.given.contains(&cell) => Face::text(words.join("&"), Style::new()),
            Some(first) => {
                notes.splice(..0, (!clue.is_empty()).then_some(clue));
                Face::text(words.join("&"), self.style(first.piece))
            }
            None if is_reached => {
                Face::text(format!("{clue}{}", self.notation.signs.reached), REACHED)
            }
            None if !clue.is_empty() || clues.is_closed(cell) => Face::text(clue, Style::new()),
            None if shade.is_some() || clues.is_shaded(cell) || looks.has(Shown::Outline) => {
                Face::text("", Style::new())
            }
            None => Face::text('·', FAINT),
        };
        if let Some((at, piece)) = shade {
            let fill = SHADES[at % SHADES.len()];
            (face.fill, face.fill_style) = ([fill; 2], self.style(piece));
            let sign = self.paint.apply(self.style(piece), fill);
            keys.insert(format!("{sign} {}", model.pieces[piece].name));
        } else if clues.is_shaded(cell) {
            face.fill = [SHADES[0]; 2];
        } else if clues.is_closed(cell) && (face.text.is_empty() || face.text.contains('\\')) {
            (face.fill, face.fill_style) = ([CLOSED; 2], FAINT);
        }
        let spot = lattice.spot(cell);
        *lattice.face(spot) = face;
        if !notes.is_empty() {
            lattice.is_spread = true;
            let above = lattice.face(at_side(spot, NORTH));
            (above.text, above.style, above.is_note) =
                (printable(&notes.join(",")), Style::new(), true);
        }
    }

    fn clue(&self, clues: &Clues<'_>, cell: Cell, keys: &mut BTreeSet<String>) -> String {
        match clues.at(cell) {
            Clue::None => String::new(),
            Clue::Text(text) => text,
            Clue::Sums(sums) => {
                sums.map(|sum| sum.map(|sum| sum.to_string()).unwrap_or_default()).join("\\")
            }
            Clue::Token(character, _) if BLANKS.contains(&&*character.to_string()) => String::new(),
            Clue::Token(character, tile) => {
                let name = &self.notation.model.tiles[tile].0;
                let stone = STONES.iter().find(|it| it.0 == name && !clues.is_closed(cell));
                let sign = stone.map_or(character, |it| it.1);
                keys.insert(format!("{sign} {name}"));
                sign.into()
            }
        }
    }

    /// A line is double for the number 2, and shows any other number but 1 halfway.
    fn draw_lines(&self, lattice: &mut Lattice<'_>, lines: &[Placement]) {
        let mut ends = BTreeMap::<Cell, (Sides, Style)>::new();
        for &placement in lines {
            let (term, Some(side)) =
                (self.notation.term(placement), self.notation.side(placement.kind))
            else {
                continue;
            };
            let (strength, style) = (1 + u8::from(term.number == Some(2)), self.style(term.piece));
            let stroke = Sides::through(side, strength).double().unwrap_or(' ');
            let text = match term.number {
                None | Some(1 | 2) => stroke,
                Some(number) => char::from_digit(number as u32, 10).unwrap_or('*'),
            };
            let other = self.notation.beside(placement.cell, side).map(|it| (it, opposite(side)));
            for (cell, side) in [(placement.cell, side)].into_iter().chain(other) {
                ends.entry(cell).or_insert((Sides::default(), style)).0.0[side] = strength;
                let gap = lattice.face(at_side(lattice.spot(cell), side));
                if !gap.is_note {
                    (gap.text, gap.style) = (text.into(), style);
                }
            }
        }
        for (cell, (sides, style)) in ends {
            let face = lattice.face(lattice.spot(cell));
            if face.text == "·" || face.text.is_empty() {
                let single = || Sides(sides.0.map(|strength| strength.min(1))).double();
                (face.text, face.style) =
                    (sides.double().or_else(single).into_iter().collect(), style);
            }
            if face.fill == [' '; 2] {
                let arm = |side: usize| Sides::through(side, sides.0[side]).double().unwrap_or(' ');
                (face.fill, face.fill_style) = ([arm(WEST), arm(EAST)], style);
            }
        }
    }
}
