//! Tiles: their statements, their unions, and the characters that a user adds to them.

use std::sync::Arc;

use super::error::{Parsed, suggest};
use super::parser::{self, Parser};
use super::tokens::Class;
use super::{Condition, Demand, Look, Model, ModelError, RuleSource, TilesId};
use crate::board::{Alphabet, Symbol, TileSet};
use crate::text::excerpt;

impl Model {
    /// Adds characters to a tile, for files that spell it another way. A character that another tile has
    /// stays in that tile too. Call it before reading boards.
    ///
    /// ```
    /// # use gridproof_puzzle::model as gridproof;
    /// let mut model = gridproof::Model::embedded("firenet")?;
    /// model.add_to_tile("wall", "#*")?;
    /// assert!(model.board([".#", "*X"]).is_ok());
    /// # Ok::<(), gridproof::ModelError>(())
    /// ```
    pub fn add_to_tile(&mut self, name: &str, chars: &str) -> Result<(), ModelError> {
        let known: Vec<_> = self.tiles.iter().map(|(name, _)| name.as_str()).collect();
        if !known.contains(&name) {
            let (name, help) = (excerpt(name), suggest("tile", name, &known));
            return Err(ModelError::plain(format!("the model has no tile `{name}`; {help}")));
        }
        let refusal = |cause: &str| {
            ModelError::plain(format!("cannot add `{}` to `{name}`: {cause}", excerpt(chars)))
        };
        check_characters(chars).map_err(refusal)?;
        let mut added_tiles = self.added_tiles.clone();
        let added = added_tiles.entry(name.to_owned()).or_default();
        let sorted: std::collections::BTreeSet<_> = added.chars().chain(chars.chars()).collect();
        *added = sorted.into_iter().collect();

        // Equal sets of tiles are one in a compiled model, so only the text knows which of them grow.
        let mut model =
            parser::parse(&self.source, added_tiles).map_err(|fault| refusal(&fault.cause))?;
        let added = self.rules.drain(model.rules.len()..);
        for mut rule in added.filter(|rule| rule.source != RuleSource::Symmetric) {
            if rule.source == RuleSource::Bound
                && let Demand::Holds(Condition::Compare(bound)) = &mut rule.demand
            {
                bound.left = model.objective.clone();
            }
            model.rules.push(rule);
        }
        self.symmetries.iter().try_for_each(|&symmetry| model.require_symmetry(symmetry))?;
        model.params.iter_mut().zip(&self.params).for_each(|(param, old)| param.set = old.set);
        *self = Self { source: std::mem::take(&mut self.source), ..model };
        Ok(())
    }

    /// The names of the tiles that hold a symbol.
    #[doc(hidden)]
    pub fn tiles_with(&self, symbol: Symbol) -> impl Iterator<Item = &str> {
        let holders = self.tiles.iter().filter(move |(_, id)| self.tile_set(*id).contains(symbol));
        holders.map(|(name, _)| name.as_str())
    }
}

fn check_characters(characters: &str) -> Result<(), &'static str> {
    if characters.is_empty() || characters.contains(char::is_control) {
        return Err("a tile has one or more printable characters");
    }
    if characters.contains(char::REPLACEMENT_CHARACTER) {
        return Err("this is not text; save the file as UTF-8");
    }
    Ok(())
}

impl Parser<'_> {
    pub fn tile(&mut self) -> Parsed<()> {
        let name = self.new_name("tile")?;
        let token = self.tokens.peek();
        let (mut symbols, mut characters) = (Vec::new(), String::new());
        if self.tokens.eat("numbers") || self.tokens.eat("labels") {
            Arc::make_mut(&mut self.model.alphabet).add_numbers();
            symbols.push(b'1');
            symbols.extend(TileSet::numbers().symbols());
            self.labelled.extend((token.text == "labels").then_some(self.model.tiles.len()));
        } else if self.tokens.eat("like") {
            while symbols.is_empty() || self.tokens.peek().class == Class::Quoted {
                symbols.push(self.pattern()?);
            }
        } else {
            characters =
                self.tokens.string("`numbers`, `labels`, `like` or the tile's characters")?;
            check_characters(&characters).map_err(|cause| token.fault(cause))?;
        }
        characters.extend(self.model.added_tiles.get(name).map(String::as_str));
        for character in characters.chars() {
            symbols.push(Arc::make_mut(&mut self.model.alphabet).add(character).ok_or_else(
                || {
                    let limit = Alphabet::MAX_WIDE;
                    token.fault(format!(
                        "the tiles are past the limit of {limit} characters beyond ASCII"
                    ))
                },
            )?);
        }
        let look = self.tile_look()?;
        self.model.tile_looks.push(look);
        self.model.recipe.first_symbols.push(symbols[0]);
        let id = self.intern(symbols.into_iter().collect());
        self.model.tiles.push((name.to_owned(), id));
        Ok(())
    }

    fn tile_look(&mut self) -> Parsed<Option<Look>> {
        if !self.tokens.eat("drawn") {
            return Ok(None);
        } else if self.tokens.eat("shaded") {
            return Ok(Some(Look::Shaded));
        }
        let token = self.tokens.peek();
        let sign = self.tokens.string("`shaded` or a character")?.parse::<char>().ok();
        let sign = sign.filter(|sign| !sign.is_control());
        sign.map(|sign| Some(Look::Sign(sign)))
            .ok_or_else(|| token.fault("a tile is drawn as one character"))
    }

    fn pattern(&mut self) -> Parsed<Symbol> {
        let (token, text) = (self.tokens.peek(), self.tokens.string("a pattern")?);
        let known = self.model.alphabet.fields().len();
        let symbol = Arc::make_mut(&mut self.model.alphabet)
            .add_pattern(&text)
            .map_err(|cause| token.fault(cause))?;
        let fields = self.model.alphabet.fields()[known..].iter();
        fields.into_iter().try_for_each(|field| super::resolve::check_not_fixed(token, field))?;
        Ok(symbol)
    }

    /// Gives the tiles of `labels` the letters that no tile has named, and a model without tiles a blank one.
    pub fn complete_tiles(&mut self) {
        if self.model.tiles.is_empty() {
            let blank = ['.', '-'].map(|it| Arc::make_mut(&mut self.model.alphabet).add(it));
            let id = self.intern(blank.into_iter().flatten().collect());
            self.model.recipe.first_symbols.extend(blank[0]);
            self.model.tiles.push(("cells".into(), id));
        }
        for tile in std::mem::take(&mut self.labelled) {
            let letters = Arc::make_mut(&mut self.model.alphabet).add_labels();
            let own = self.model.tile_set(self.model.tiles[tile].1);
            let all = own.symbols().chain(letters.symbols()).collect();
            self.model.tiles[tile].1 = self.intern(all);
        }
    }

    fn intern(&mut self, tiles: TileSet) -> TilesId {
        let sets = &mut self.model.tile_sets;
        TilesId(sets.iter().position(|known| *known == tiles).unwrap_or_else(|| {
            sets.push(tiles);
            sets.len() - 1
        }))
    }

    pub fn united(&mut self, tiles: &[TilesId]) -> TilesId {
        self.intern(tiles.iter().flat_map(|&id| self.model.tile_set(id).symbols()).collect())
    }

    pub fn shared(&mut self, one: TilesId, other: TilesId) -> TilesId {
        let both = self
            .model
            .tile_set(one)
            .symbols()
            .filter(|&it| self.model.tile_set(other).contains(it));
        self.intern(both.collect())
    }

    /// What `cells` stands for.
    pub fn all_tiles(&mut self) -> TilesId {
        self.united(&self.model.tiles.iter().map(|&(_, id)| id).collect::<Vec<_>>())
    }

    /// `a | b | …`
    pub fn tiles(&mut self) -> Parsed<TilesId> {
        let mut all = Vec::new();
        loop {
            let name = self.name("tile")?;
            all.push(match self.resolve("tile", name) {
                Err(_) if name.text == "cells" => self.all_tiles(),
                tile => self.model.tiles[tile?].1,
            });
            if !self.tokens.eat("|") {
                return Ok(self.united(&all));
            }
        }
    }
}
