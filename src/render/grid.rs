//! A solved board with one word for each cell, which says all that is needed to read the solution back.

use std::collections::BTreeMap;
use std::iter::repeat_n;

use gridproof_puzzle::board::{Board, Cell};
use gridproof_puzzle::model::Placement;

use super::clues::{Clue, Clues};
use super::looks::Looks;
use super::notation::Notation;
use super::sides::{Sides, opposite};

/// These stand in the place of a board without a solution, and of one for which none was found.
pub(crate) const INFEASIBLE: &str = "infeasible";
pub(crate) const UNKNOWN: &str = "unknown";

pub(crate) fn grid(looks: &Looks<'_>, board: &Board, placements: &[Placement]) -> String {
    let notation = &Notation::new(looks, board);
    let words = words(notation, placements);
    let word = |cell| words.get(&cell).cloned().unwrap_or_else(|| bare(notation, cell));

    let is_spaced = looks.model.alphabet.is_separator(' ');
    let mut widths = vec![0; board.cols()];
    for cell in board.cells().filter(|_| is_spaced) {
        let width = &mut widths[board.position(cell).1];
        *width = word(cell).chars().count().max(*width);
    }
    let mut text = String::new();
    for cell in board.cells().filter(|&cell| board.has(cell)) {
        let (word, (row, col)) = (word(cell), board.position(cell));
        text += &word;
        match () {
            () if col + 1 == board.cols() || !board.has(board.cell(row, col + 1)) => {
                text.push('\n')
            }
            () if is_spaced => text.extend(repeat_n(' ', widths[col] + 1 - word.chars().count())),
            () => text.push('\t'),
        }
    }
    text
}

/// A cell without a piece: as the board has it, unless that would be read as a piece, as JSON or as padding.
fn bare(notation: &Notation<'_>, cell: Cell) -> String {
    let text = notation.board.text(cell);
    let misleads = |it: char| it.is_whitespace() || matches!(it, '[' | '"');
    if notation.is_bare(cell, &text) && !text.contains(misleads) { text } else { ".".into() }
}

/// The words of the cells that have something to say.
fn words(notation: &Notation<'_>, placements: &[Placement]) -> BTreeMap<Cell, String> {
    let (lines, others) = lines(notation, notation.looks.visible(placements));
    let spelt = |terms: Vec<_>| terms.into_iter().map(|term| notation.spelt(term)).collect();
    let mut terms: BTreeMap<_, Vec<_>> =
        notation.terms(&others).into_iter().map(|(cell, terms)| (cell, spelt(terms))).collect();

    // A clue on a line stays in view, since its neighbours tell where the line goes.
    let clues = (!lines.is_empty()).then(|| Clues::new(notation.looks, notation.board));
    let stays = |cell: Cell| {
        clues.as_ref().is_some_and(|clues| clues.at(cell) != Clue::None)
            && !terms.contains_key(&cell)
            && bare(notation, cell) == notation.board.text(cell)
    };
    let (on_clues, elsewhere): (BTreeMap<_, _>, _) =
        lines.into_iter().partition(|&(cell, _)| stays(cell));
    let mut words = BTreeMap::new();
    for (&cell, sides) in &on_clues {
        let mut joined = (0..4).filter(|&side| sides.0[side] > 0);
        if joined
            .any(|side| notation.beside(cell, side).is_some_and(|it| on_clues.contains_key(&it)))
        {
            let gap = if sides.double().is_some() { "" } else { "&" };
            words.insert(cell, format!("{}{gap}{}", notation.board.text(cell), sides.word()));
        }
    }
    for (cell, sides) in elsewhere {
        terms.entry(cell).or_default().push(sides.word());
    }
    for (cell, terms) in terms {
        let word = terms.join("&");
        let is_like_clue = notation.is_bare(cell, &word) || notation.past_clue(cell, &word) != word;
        words.insert(cell, if is_like_clue { format!(".&{word}") } else { word });
    }
    words
}

/// The placements that can be written as the sides of cells, and the others.
fn lines(
    notation: &Notation<'_>,
    mut placements: Vec<Placement>,
) -> (BTreeMap<Cell, Sides>, Vec<Placement>) {
    let mut lines = BTreeMap::<Cell, Sides>::new();
    placements.retain(|&placement| {
        let Placement { cell, kind, .. } = placement;
        let side = notation.side(kind).filter(|&side| notation.link(side) == Some(kind));
        let Some((side, other)) = side.and_then(|it| Some((it, notation.beside(cell, it)?))) else {
            return true;
        };
        let strength = notation.term(placement).number.unwrap_or(1);
        if !(1..=2).contains(&strength) || lines.get(&cell).is_some_and(|it| it.0[side] > 0) {
            return true;
        }
        lines.entry(cell).or_default().0[side] = strength as u8;
        lines.entry(other).or_default().0[opposite(side)] = strength as u8;
        false
    });
    (lines, placements)
}
