//! What is printed in the cells of a board before it is solved.

use std::collections::BTreeSet;

use gridproof_puzzle::board::{Board, Cell, Symbol, TileSet};
use gridproof_puzzle::model::{Entry, Expr, Look, Model, Part, Placement};

use super::borders;
use super::looks::{Looks, Shown};
use super::notation::{ARROWS, BLANKS};

/// A pattern's tile with one of these names points that way.
const DIRECTIONS: [[&str; 2]; 4] =
    [["north", "up"], ["east", "right"], ["south", "down"], ["west", "left"]];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Clue {
    None,
    Text(String),
    /// The character of a tile, and the tile's place in the model.
    Token(char, usize),
    /// The fields `down` and `across`.
    Sums([Option<i64>; 2]),
}

pub(super) struct Clues<'a> {
    model: &'a Model,
    board: &'a Board,
    /// For each symbol, the smallest tile that has it.
    tiles: Vec<Option<usize>>,
    looks: Vec<Option<Look>>,
    /// For each tile, whether it is the paper that the puzzle is printed on.
    is_background: Vec<bool>,
    reads_values: bool,
    regions: Option<&'a TileSet>,
    /// The layers that hold numbers and not regions.
    data: Vec<usize>,
}

/// For each symbol, the smallest tile that has it.
pub(super) fn smallest_tiles(model: &Model) -> Vec<Option<usize>> {
    let mut tiles: Vec<_> = model.tiles.iter().map(|it| model.tile_set(it.1)).enumerate().collect();
    tiles.sort_by_cached_key(|(_, tiles)| tiles.symbols().count());
    let smallest = |symbol| tiles.iter().find(|(_, tiles)| tiles.contains(symbol)).map(|it| it.0);
    (0..=Symbol::MAX).map(smallest).collect()
}

pub(super) fn reads_values(model: &Model) -> bool {
    model.contains(|part| matches!(part, Part::Number(Expr::Read(Entry::Value(_)))))
}

/// The cells whose clues only repeat the numbers placed on them. If one clue does not, the others do by chance.
pub(super) fn givens(looks: &Looks<'_>, board: &Board, placements: &[Placement]) -> BTreeSet<Cell> {
    let numbers = placements.iter().filter(|&&placed| looks.of(placed) == Shown::Number);
    let clues = looks.has(Shown::Number).then(|| Clues::new(looks, board));
    let has_clue = |cell| clues.as_ref().is_some_and(|it| matches!(it.at(cell), Clue::Text(_)));
    let on_clues = numbers.filter(|it| board.has_value(it.cell) && has_clue(it.cell));
    let given = |it: &Placement| (board.value(it.cell) == i64::from(it.number)).then_some(it.cell);
    on_clues.map(given).collect::<Option<_>>().unwrap_or_default()
}

/// Whether no piece can stand on a symbol, not even a helper.
pub(super) fn is_closed(model: &Model, symbol: Symbol) -> bool {
    !model.pieces.iter().any(|piece| model.tile_set(piece.on).contains(symbol))
}

/// The open tiles that have a blank character or, without any, the first tile if that holds no clues.
fn backgrounds(model: &Model) -> Vec<bool> {
    let has_blank = |&(_, id): &(_, _)| {
        let blanks = BLANKS.iter().filter_map(|blank| model.alphabet.symbol(blank.parse().ok()?));
        blanks.into_iter().any(|it| model.tile_set(id).contains(it) && !is_closed(model, it))
    };
    let mut is_background: Vec<_> = model.tiles.iter().map(has_blank).collect();
    let (first, symbol) = (model.tile_set(model.tiles[0].1), model.recipe.first_symbols[0]);
    let has_clues = first.has_numbers() || first.is_numeric() && first.symbols().count() > 1;
    is_background[0] |= !is_background.contains(&true) && !has_clues && !is_closed(model, symbol);
    is_background
}

impl<'a> Clues<'a> {
    pub fn new(looks: &Looks<'a>, board: &'a Board) -> Self {
        let model = looks.model;
        let look = |symbol| {
            let drawn = model
                .tiles
                .iter()
                .zip(&model.tile_looks)
                .filter_map(|it| Some((model.tile_set(it.0.1), (*it.1)?)));
            drawn
                .filter(|it| it.0.contains(symbol))
                .min_by_key(|it| it.0.symbols().count())
                .map(|it| it.1)
        };
        Self {
            model,
            board,
            tiles: smallest_tiles(model),
            looks: (0..=Symbol::MAX).map(look).collect(),
            is_background: backgrounds(model),
            reads_values: reads_values(model),
            regions: borders::labelled_tiles(model),
            data: borders::data_layers(model),
        }
    }

    pub fn is_closed(&self, cell: Cell) -> bool {
        is_closed(self.model, self.board.symbol(cell))
    }

    /// That of the smallest tile that has one.
    fn look(&self, cell: Cell) -> Option<Look> {
        self.looks[usize::from(self.board.symbol(cell))]
    }

    pub fn is_shaded(&self, cell: Cell) -> bool {
        self.look(cell) == Some(Look::Shaded)
    }

    pub fn at(&self, cell: Cell) -> Clue {
        let (model, board, symbol) = (self.model, self.board, self.board.symbol(cell));
        let Some(tile) = self.tiles[usize::from(symbol)] else { return Clue::None };
        let is_number = board.has_value(cell)
            && (self.reads_values || model.tile_set(model.tiles[tile].1).has_numbers());
        let is_label = self.regions.is_some_and(|tiles| tiles.contains(symbol))
            && !(self.reads_values && is_number);
        match model.alphabet.character(symbol) {
            _ if let Some(Look::Sign(sign)) = self.look(cell) => Clue::Text(sign.into()),
            Some(_) if self.is_shaded(cell) && !is_number => Clue::None,
            _ if model.alphabet.is_patterned(symbol) => self.patterned(cell, &model.tiles[tile].0),
            _ if is_label => Clue::None,
            _ if self.is_background[tile] => Clue::None,
            Some(character) if !is_number => Clue::Token(character, tile),
            _ => Clue::Text(board.text(cell)),
        }
    }

    fn patterned(&self, cell: Cell, tile: &str) -> Clue {
        let names = self.model.alphabet.fields();
        let field = |at: usize| Some((names[at].as_str(), self.board.field(cell, at)?));
        let fields: Vec<_> = (0..names.len()).filter_map(field).collect();
        let named = |name: &str| fields.iter().find(|it| it.0 == name).map(|it| it.1);
        let sums = [named("down"), named("across")];
        let has_sums = ["down", "across"].iter().all(|name| names.iter().any(|it| it == name));
        match (&fields[..], DIRECTIONS.iter().position(|names| names.contains(&tile))) {
            ([(_, number)], Some(side)) => Clue::Text(format!("{number}{}", ARROWS[side])),
            _ if has_sums && sums.iter().flatten().count() == fields.len() => Clue::Sums(sums),
            _ => Clue::Text(self.board.text(cell)),
        }
    }

    /// What the layers of numbers have in a cell.
    pub fn data(&self, cell: Cell) -> Vec<String> {
        let layers = self.data.iter().filter_map(|&layer| self.board.layer(layer));
        let words = layers.map(|labels| self.board.word(labels[cell.index()]));
        words.filter(|word| !BLANKS.contains(word)).map(String::from).collect()
    }
}
