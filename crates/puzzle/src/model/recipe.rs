//! The `board` statement: its [lattice](super::lattice), and how boards are generated.

use super::error::Parsed;
use super::parser::Parser;
use super::tokens::Class;
use super::{Expr, TilesId};
use crate::board::Symbol;

const CLAUSES: [&str; 6] = ["wraps", "hexagonal", "outline", "scatters", "carves", "reveals"];

/// What the generator knows of a puzzle. It has no bearing on any answer.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// For each tile, the character that is written first, or `1` for `numbers`.
    pub first_symbols: Vec<Symbol>,
    /// The places of the tiles whose share of the board is the density. If none are named, all but the first.
    pub scatters: Vec<usize>,
    pub carves: Vec<Carving>,
    /// Planted boards get the numbers here that their solution calls for.
    pub reveals: Option<TilesId>,
}

/// Pieces that open up the cells of a planted board.
#[derive(Clone, Debug)]
pub struct Carving {
    pub piece: usize,
    /// An integer or a parameter.
    pub most: Option<Expr>,
}

impl Parser<'_> {
    pub fn board(&mut self) -> Parsed<()> {
        let mut seen = Vec::new();
        while seen.is_empty() || self.tokens.eat(",") {
            let clause = self.tokens.peek();
            if !CLAUSES.contains(&clause.text) {
                return Err(self.tokens.expected(
                    "`wraps`, `hexagonal`, `outline`, `scatters`, `carves` or `reveals`",
                    &CLAUSES,
                ));
            }
            if clause.text != "carves" && seen.contains(&clause.text) {
                return Err(clause.fault(format!("`{}` stands twice", clause.text)));
            }
            seen.push(self.tokens.advance().text);
            match clause.text {
                "scatters" => self.scatters()?,
                "carves" => self.carves()?,
                "reveals" => self.reveals()?,
                _ => self.lattice_clause(clause)?,
            }
            if seen.contains(&"carves") && seen.contains(&"reveals") {
                return Err(clause.fault("a board either `carves` or `reveals`"));
            }
        }
        Ok(())
    }

    fn scatters(&mut self) -> Parsed<()> {
        while self.model.recipe.scatters.is_empty() || self.tokens.eat("|") {
            let name = self.name("tile")?;
            let tile = self.resolve("tile", name)?;
            self.model.recipe.scatters.push(tile);
        }
        Ok(())
    }

    fn carves(&mut self) -> Parsed<()> {
        let name = self.name("piece")?;
        let pieces = match self.resolve("piece", name) {
            Err(_) if name.text == "pieces" => 0..self.model.pieces.len(),
            resolved => resolved.map(|piece| piece..piece + 1)?,
        };
        if self.model.pieces[pieces.clone()].iter().any(|piece| piece.through.is_some()) {
            return Err(name.fault("a piece with rays cannot carve, because rays have no end"));
        }
        if self.model.pieces[pieces.clone()].iter().any(|piece| piece.choices.is_some()) {
            return Err(name.fault("a piece that fills cells of the board's choosing cannot carve"));
        }
        let mut most = None;
        if self.tokens.eat("up") {
            self.tokens.expect("to")?;
            most = Some(if self.tokens.peek().class == Class::Word {
                let param = self.name("parameter")?;
                Expr::Param(self.resolve("parameter", param)?)
            } else {
                Expr::Integer(self.tokens.integer()?)
            });
        }
        self.model.recipe.carves.extend(pieces.map(|piece| Carving { piece, most: most.clone() }));
        Ok(())
    }

    fn reveals(&mut self) -> Parsed<()> {
        let first = self.tokens.peek();
        let tiles = self.tiles()?;
        if !self.model.tile_set(tiles).is_numeric() {
            return Err(first.fault(
                "a cell without a number cannot be revealed; name a tile of digits or `numbers`",
            ));
        }
        self.model.recipe.reveals = Some(tiles);
        Ok(())
    }
}
