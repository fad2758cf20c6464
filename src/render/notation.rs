//! Pieces as words in the cells of a board. Pictures, `--format grid` and the reader of drawings share them.

use std::collections::{BTreeMap, BTreeSet};

use gridproof_puzzle::board::{Board, Cell, TileSet};
use gridproof_puzzle::ground::Geometry;
use gridproof_puzzle::model::{Expr, KindId, Model, Placement};

use super::looks::{Looks, Shown};
use super::sides::{EAST, SOUTH, Sides, beside, neighbour};
use super::signs::Signs;

pub(crate) const ARROWS: [char; 4] = ['↑', '→', '↓', '←'];
pub(crate) const HEXAGON_ARROWS: [char; 6] = ['↑', '↗', '↘', '↓', '↙', '↖'];
/// These stand for "no piece" on any tile.
pub(crate) const BLANKS: [&str; 4] = [".", "-", "_", "·"];
/// A word that began with one of these would be taken for something else.
const RESERVED: &str = ".-_·&([{";

/// A piece in one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Term {
    pub piece: usize,
    pub number: Option<i32>,
    /// In degrees, and whether it is mirrored.
    pub turn: Option<(u16, bool)>,
    /// Tells apart the placements of a piece that fills, where its cells alone do not.
    pub body: Option<usize>,
}

pub(crate) struct Notation<'a> {
    pub looks: &'a Looks<'a>,
    pub model: &'a Model,
    pub board: &'a Board,
    pub signs: Signs,
    /// The piece that is written as its number alone.
    pub numeral: Option<usize>,
    /// For each axis of the sides, the one kind that a line along it can be.
    links: [Option<KindId>; 2],
}

impl<'a> Notation<'a> {
    pub fn new(looks: &'a Looks<'a>, board: &'a Board) -> Self {
        let numeral = looks.pieces(Shown::Number).next();
        let numeral = numeral.filter(|_| looks.pieces(Shown::Number).count() == 1);
        let (model, signs) = (looks.model, Signs::new(looks, board));
        let mut notation = Self { looks, model, board, signs, numeral, links: [None; 2] };
        for piece in looks.pieces(Shown::Line).filter(|_| looks.is_one_network) {
            for kind in model.pieces[piece].kind_ids() {
                if let Some(side) = notation.side(kind) {
                    notation.links[side % 2] = Some(kind);
                }
            }
        }
        notation
    }

    /// The side by which a line leaves its first cell for the neighbour there. On a torus that is two cells
    /// across, both ways round are the same line, which no side stands for.
    pub fn side(&self, kind: KindId) -> Option<usize> {
        let kind = self.model.kind(kind);
        let (side, extent) = match kind.offsets[..] {
            _ if self.looks.shown[kind.piece] != Shown::Line || self.model.lattice.is_hexagonal => {
                return None;
            }
            [_, (0, 1)] => (EAST, self.board.cols()),
            [_, (1, 0)] => (SOUTH, self.board.rows()),
            _ => return None,
        };
        (!self.model.lattice.wraps[side % 2] || extent > 2).then_some(side)
    }

    /// What a line that is drawn at a side stands for.
    pub fn link(&self, side: usize) -> Option<KindId> {
        self.links[side % 2]
    }

    pub fn has_links(&self) -> bool {
        self.links != [None; 2]
    }

    pub fn beside(&self, cell: Cell, side: usize) -> Option<Cell> {
        beside(self.board, cell, side, self.model.lattice.wraps[side % 2])
    }

    /// One for each turn.
    pub fn arrows(&self) -> &'static [char] {
        if self.model.lattice.is_hexagonal { &HEXAGON_ARROWS } else { &ARROWS }
    }

    /// A piece's sign, if that can be read as nothing else.
    pub fn exact_sign(&self, piece: usize) -> Option<char> {
        let (signs, sign) = (&self.signs.of_pieces, self.signs.of_pieces[piece]);
        let is_exact = self.looks.shown[piece] != Shown::Not
            && signs.iter().filter(|&&other| other == sign).count() == 1
            && !RESERVED.contains(sign)
            && !self.model.alphabet.has(sign)
            && !(self.has_links() && Sides::of_character(sign).is_some());
        is_exact.then_some(sign)
    }

    /// A placement, as it shows in each of its cells.
    pub fn term(&self, placement: Placement) -> Term {
        let kind = self.model.kind(placement.kind);
        Term {
            piece: kind.piece,
            number: self.model.pieces[kind.piece].numbers.is_some().then_some(placement.number),
            turn: self.looks.is_turned(kind.piece).then_some((kind.turn, kind.mirrored)),
            body: None,
        }
    }

    /// The terms in each cell that has any.
    pub fn terms(&self, placements: &[Placement]) -> BTreeMap<Cell, Vec<Term>> {
        let (geometry, mut terms) = (Geometry::new(self.model, self.board), BTreeMap::new());
        let mut put = |cell, term| terms.entry(cell).or_insert_with(Vec::new).push(term);
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for &placement in placements {
            let term = self.term(placement);
            if self.model.pieces[term.piece].fills {
                alike
                    .entry((term.piece, term.number))
                    .or_default()
                    .push(geometry.cells_held(placement));
            } else {
                put(placement.cell, term);
            }
        }
        for ((piece, number), mut all) in alike {
            all.sort_unstable();
            let are_apart =
                bodies(self.model, self.board, all.concat().into_iter().collect()) == all;
            for (body, cells) in (1..).zip(all) {
                let term = Term { piece, number, turn: None, body: (!are_apart).then_some(body) };
                cells.into_iter().for_each(|cell| put(cell, term));
            }
        }
        terms
    }

    /// `D5→':2`, for a picture.
    pub fn shown(&self, term: Term) -> String {
        self.with_head(self.signs.of_pieces[term.piece].into(), term)
    }

    /// The same for a reader, with the piece's name in brackets where its sign would not do.
    pub fn spelt(&self, term: Term) -> String {
        let name = || format!("({})", self.model.pieces[term.piece].name);
        self.with_head(self.exact_sign(term.piece).map_or_else(name, String::from), term)
    }

    fn with_head(&self, head: String, Term { piece, number, turn, body }: Term) -> String {
        let mut word = if self.numeral == Some(piece) { String::new() } else { head };
        word.extend(number.map(|number| number.to_string()));
        if let Some((turn, mirrored)) = turn {
            word.push(self.arrows()[usize::from(turn / self.model.lattice.least_turn())]);
            word.extend(mirrored.then_some('\''));
        }
        word.extend(body.map(|body| format!(":{body}")));
        word
    }

    /// Whether a word says that a cell holds no piece. Where a number can be a piece, it is one.
    pub fn is_bare(&self, cell: Cell, word: &str) -> bool {
        let Self { model, board, .. } = *self;
        if let (Some(piece), Ok(number)) = (self.numeral, word.parse::<i32>()) {
            let piece = &model.pieces[piece];
            let is_positive = matches!(piece.numbers.as_deref(), Some([Expr::Integer(1..), _]));
            if number == 0 && is_positive {
                return true;
            } else if board.is_on(cell, model.tile_set(piece.on)) {
                return false;
            }
        }
        let unmarked = word.strip_suffix(self.signs.reached).filter(|_| self.looks.shows_reach);
        let (bare, text) = (unmarked.unwrap_or(word), board.text(cell));
        let is_same_tile = |only: char| {
            let is_alike = |symbol| {
                let agrees = |tiles: &TileSet| tiles.contains(symbol) == board.is_on(cell, tiles);
                model.tile_sets.iter().all(agrees)
            };
            !only.is_ascii_digit()
                && !model.alphabet.is_label(only)
                && !self.signs.of_pieces.contains(&only)
                && model.alphabet.symbol(only).is_some_and(is_alike)
        };
        bare.is_empty()
            || BLANKS.contains(&bare)
            || word == text
            || bare == text
            || bare.parse().is_ok_and(is_same_tile)
    }

    /// A word without the clue or the blank that may stand before its pieces.
    pub fn past_clue<'w>(&self, cell: Cell, word: &'w str) -> &'w str {
        let text = self.board.text(cell);
        let is_line = |rest: &&str| {
            self.has_links() && rest.parse().is_ok_and(|only| Sides::of_character(only).is_some())
        };
        let after_clue = word.strip_prefix(&text).filter(|_| self.is_bare(cell, &text));
        let after_clue =
            after_clue.and_then(|it| it.strip_prefix('&').or(Some(it).filter(is_line)));
        word.strip_prefix(".&").or(after_clue).unwrap_or(word)
    }
}

/// The groups of cells that hang together by their sides. They, and the cells of each, are in row-major order.
pub(crate) fn bodies(model: &Model, board: &Board, mut cells: BTreeSet<Cell>) -> Vec<Vec<Cell>> {
    let mut bodies = Vec::new();
    while let Some(first) = cells.pop_first() {
        let (mut body, mut next) = (vec![first], 0);
        while let Some(&cell) = body.get(next) {
            let neighbours =
                model.lattice.sides().iter().filter_map(|&side| neighbour(board, cell, side));
            body.extend(neighbours.filter(|neighbour| cells.remove(neighbour)));
            next += 1;
        }
        body.sort_unstable();
        bodies.push(body);
    }
    bodies
}
