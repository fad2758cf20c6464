//! Warnings about boards that were read without fault, but may not be what the user meant.

use gridproof_puzzle::model::Model;
use gridproof_puzzle::text::printable;

use super::boards::{Entry, Warn};
use crate::render::Place;

/// Gives each of its warnings once, however many boards and files there are.
#[derive(Default)]
pub(crate) struct Assumptions {
    has_named_defaults: bool,
    has_named_closed_board: bool,
    has_seen_open_board: bool,
    /// A contest's first board, while none of them has room for a piece.
    closed_board: Option<Place>,
}

impl Assumptions {
    /// Contests test on boards that are all wall, so there one such board means nothing.
    #[inline]
    pub fn check(&mut self, model: &Model, entry: &Entry, is_contest: bool, warn: Warn<'_>) {
        if !self.has_named_defaults {
            self.name_defaults(model, entry, warn);
        }
        if self.has_named_closed_board || is_contest && self.has_seen_open_board {
            return;
        }
        let mut stood_on = model.pieces.iter().map(|piece| model.tile_set(piece.on));
        if stood_on.any(|tiles| entry.board.first_on(tiles, |_| true).is_some()) {
            (self.has_seen_open_board, self.closed_board) = (true, None);
            return;
        }
        self.closed_board.get_or_insert_with(|| entry.place.clone());
        if !is_contest {
            self.end_file(model, warn);
        }
    }

    pub fn end_file(&mut self, model: &Model, warn: Warn<'_>) {
        self.has_seen_open_board = false;
        let Some(place) = self.closed_board.take() else { return };
        self.has_named_closed_board = true;
        let is_stood_on =
            |symbol| model.pieces.iter().any(|it| model.tile_set(it.on).contains(symbol));
        let open =
            model.tiles.iter().filter(|(_, id)| model.tile_set(*id).symbols().all(is_stood_on));
        let names: Vec<_> = open.map(|(name, _)| format!("`{name}`")).collect();
        warn(&format!(
            "{place}: no cell can take a piece, since none is {}; `--tile NAME=CHARS` adds \
             characters to a tile",
            names.join(" or ")
        ));
    }

    fn name_defaults(&mut self, model: &Model, Entry { board, place }: &Entry, warn: Warn<'_>) {
        for param in model.params.iter().filter(|param| param.is_missing_on(board)) {
            self.has_named_defaults = true;
            let (name, value) = (&param.name, param.value);
            let advice =
                param.advice.as_ref().map(|it| format!("; {}", printable(it))).unwrap_or_default();
            warn(&format!(
                "{place}: the file does not give `{name}`, so it is the default, {value}; \
                 `--set {name}=N` changes it{advice}"
            ));
        }
    }
}
