//! The `layout` statement: the forms in which collections keep a puzzle's boards.

use std::sync::Arc;

use super::error::Parsed;
use super::parser::Parser;
use super::tokens::{Class, Token};
use crate::board::{FilePart, Key, Layouts, Symbol};

pub(super) const CLAUSES: [&str; 5] = ["packed", "ruled", "lines", "fields", "keyed"];

impl Parser<'_> {
    pub fn layouts(&mut self) -> Parsed<()> {
        let blanks = self.model.tile_set(self.model.tiles[0].1).symbols().collect();
        let (mut layouts, mut seen) = (Layouts { blanks, ..Layouts::default() }, Vec::new());
        while seen.is_empty() || self.tokens.eat(",") {
            let clause = self.tokens.peek();
            if !CLAUSES.contains(&clause.text) {
                return Err(self
                    .tokens
                    .expected("`packed`, `ruled`, `lines`, `fields` or `keyed`", &CLAUSES));
            }
            if seen.contains(&clause.text) {
                return Err(clause.fault(format!("`{}` stands twice", clause.text)));
            }
            seen.push(self.tokens.advance().text);
            match clause.text {
                "packed" => layouts.is_packed = true,
                "ruled" => layouts.is_ruled = true,
                "lines" if self.model.has_parts() => {
                    return Err(
                        clause.fault("a board with layers or margins does not fit on a line")
                    );
                }
                "lines" => layouts.has_lines = true,
                "fields" => layouts.empty_field = Some(self.empty_field()?),
                _ => layouts.keys = self.keys(clause)?,
            }
        }
        self.model.layouts = Arc::new(layouts);
        Ok(())
    }

    fn empty_field(&mut self) -> Parsed<Symbol> {
        let name = self.name("tile")?;
        let tile = self.resolve("tile", name)?;
        let symbol = self.model.recipe.first_symbols[tile];
        if self.model.alphabet.is_patterned(symbol)
            || self.model.tile_set(self.model.tiles[tile].1).has_numbers()
        {
            return Err(name.fault("an empty field is a tile of characters"));
        }
        Ok(symbol)
    }

    /// `"KEY" WHAT …`, for each side and each part of a board.
    fn keys(&mut self, clause: Token<'_>) -> Parsed<Vec<(String, Key)>> {
        let Some(layout) = self.model.layout.clone() else {
            return Err(clause
                .fault("keys stand for what a header has")
                .help("add `judge header rows cols`"));
        };
        let parts = layout.parts.iter().map(|part| match part {
            FilePart::Tiles => "grid",
            FilePart::Layer(name) | FilePart::Margin(name, _) => name,
        });
        let mut lacking: Vec<_> = [("rows", Key::Side(0)), ("cols", Key::Side(1))].into();
        lacking.extend(parts.zip((0..).map(Key::Part)));
        let mut keys: Vec<(String, Key)> = Vec::new();
        while self.tokens.peek().class == Class::Quoted {
            let (token, word) = (self.tokens.peek(), self.tokens.string("a key")?.to_lowercase());
            let is_word = word.starts_with(|it: char| it.is_ascii_alphabetic())
                && word.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
            if !is_word || keys.iter().any(|known| known.0 == word) {
                return Err(token.fault("a key is a word that no other key has"));
            }
            let names: Vec<_> = lacking.iter().map(|it| it.0).collect();
            let at = names.iter().position(|name| self.tokens.eat(name));
            let at =
                at.ok_or_else(|| self.tokens.expected("a side or a part without a key", &names))?;
            keys.push((word, lacking.remove(at).1));
        }
        match lacking.first() {
            Some((name, _)) => Err(clause
                .fault(format!("`{name}` has no key"))
                .help(format!("add `\"KEY\" {name}`"))),
            None => Ok(keys),
        }
    }
}
