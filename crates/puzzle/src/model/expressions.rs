//! Comparisons, sums, counts and the families that they range over.

use gridproof_program::Relation;

use super::error::{Fault, Parsed, suggest};
use super::parser::Parser;
use super::rules::*;
use super::tokens::{Class, Token};
use crate::limits::MAX_NESTING;
use crate::text::excerpt;

const GROUPINGS: [(&str, Grouping); 5] = [
    ("segments", Grouping::Segments),
    ("diagonals", Grouping::Diagonals),
    ("rows", Grouping::Rows),
    ("cols", Grouping::Cols),
    ("regions", Grouping::Regions),
];

/// A variable of a `for`.
#[derive(Clone, Copy)]
pub(super) struct Variable<'a> {
    pub name: &'a str,
    holds: Holds,
    /// The tiles that its cells lie on, where that is known.
    tiles: Option<TilesId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    Cell,
    Cells,
    Piece,
}

impl<'a> Parser<'a> {
    pub fn comparison(&mut self) -> Parsed<Comparison> {
        let left = self.sum()?;
        let relation = match self.tokens.peek().text {
            "<=" => Relation::AtMost,
            ">=" => Relation::AtLeast,
            "==" => Relation::Equal,
            _ => return Err(self.tokens.expected("`<=`, `>=` or `==`", &[])),
        };
        self.tokens.advance();
        Ok(Comparison { left, relation, right: self.sum()? })
    }

    pub fn sum(&mut self) -> Parsed<Expr> {
        let mut terms = vec![self.product()?];
        loop {
            if self.tokens.eat("+") {
                terms.push(self.product()?);
            } else if self.tokens.eat("-") {
                terms.push(negated(self.product()?));
            } else {
                return Ok(if terms.len() == 1 { terms.remove(0) } else { Expr::Add(terms) });
            }
        }
    }

    fn product(&mut self) -> Parsed<Expr> {
        let first = self.tokens.peek();
        let mut factors = vec![self.factor()?];
        while self.tokens.eat("*") {
            factors.push(self.factor()?);
        }
        if factors.len() == 1 {
            return Ok(factors.remove(0));
        }
        factors.sort_by_cached_key(Expr::has_count);
        if factors[factors.len() - 2].has_count() {
            let fault =
                Fault::new(self.tokens.span_from(first), "a product has at most one count in it");
            return Err(fault);
        }
        Ok(Expr::Product(factors))
    }

    fn factor(&mut self) -> Parsed<Expr> {
        if self.nesting == MAX_NESTING {
            let cause = format!("this is nested past the limit of {MAX_NESTING} levels");
            return Err(self.tokens.peek().fault(cause));
        }
        self.nesting += 1;
        let factor = if self.tokens.peek().class == Class::Number {
            Expr::Integer(self.tokens.integer()?)
        } else if self.tokens.eat("-") {
            negated(self.factor()?)
        } else if let Some(inner) = self.bracketed()? {
            self.tokens.expect(")")?;
            inner
        } else {
            self.param_use()?
        };
        self.nesting -= 1;
        Ok(factor)
    }

    /// A factor that ends with a bracket, up to that bracket.
    fn bracketed(&mut self) -> Parsed<Option<Expr>> {
        Ok(Some(if self.tokens.eat("(") {
            self.sum()?
        } else if self.tokens.eat_call("count") {
            Expr::Count(self.count()?)
        } else if self.tokens.eat_call("value") {
            self.value()?
        } else if self.tokens.eat_call("sum") {
            Expr::Sum(Box::new(self.sum_over_family()?))
        } else {
            return Ok(None);
        }))
    }

    fn param_use(&mut self) -> Parsed<Expr> {
        if self.tokens.peek().class != Class::Word || self.is_at_end_of_statement() {
            return Err(self.tokens.expected("a number, a parameter or `count(…)`", &[]));
        }
        let name = self.tokens.advance();
        if self.tokens.peek().text == "(" {
            return Err(unknown_function(name, &["count", "value", "sum"]));
        }
        Ok(Expr::Param(self.resolve("parameter", name)?))
    }

    fn value(&mut self) -> Parsed<Expr> {
        let name = self.tokens.peek();
        let (binding, variable) = self.one_cell()?;
        let is_numeric = |tiles| self.model.tile_set(tiles).is_numeric();
        let is_all_numeric = || self.model.tiles.iter().all(|&(_, tiles)| is_numeric(tiles));
        if !variable.tiles.map_or_else(is_all_numeric, is_numeric) {
            let fault = name.fault(format!("`{}` may be a cell without a number", name.text));
            return Err(fault.help("let it range over a tile of digits only, or of `numbers`"));
        }
        Ok(Expr::Value(binding))
    }

    /// `TERM for x in FAMILY [if COMPARISON]`. The term uses `x`, so the loop is read first.
    fn sum_over_family(&mut self) -> Parsed<Sum> {
        let term_start = self.tokens.at;
        let mut depth = 0;
        while depth > 0 || self.tokens.peek().text != "for" || self.tokens.ahead(2).text != "in" {
            depth += i32::from(self.tokens.peek().text == "(");
            depth -= i32::from(self.tokens.peek().text == ")");
            if depth < 0 || self.is_at_end_of_statement() {
                return Err(self.tokens.expected("`for NAME in FAMILY` inside `sum(…)`", &[]));
            }
            self.tokens.advance();
        }
        let loop_start = self.tokens.at;
        let family = self.enter_loop()?;
        let condition = if self.tokens.eat("if") { Some(self.comparison()?) } else { None };
        let end = std::mem::replace(&mut self.tokens.at, term_start);
        let term = self.sum()?;
        if self.tokens.at != loop_start {
            return Err(self.tokens.expected("`for`", &[]));
        }
        self.tokens.at = end;
        self.scope.pop();
        Ok(Sum { term, family, condition })
    }

    /// Reads `for x in FAMILY`, and brings `x` into scope.
    pub fn enter_loop(&mut self) -> Parsed<Family> {
        self.tokens.expect("for")?;
        let name = self.name("variable")?.text;
        self.tokens.expect("in")?;
        let (family, holds, tiles) = if self.tokens.ahead(1).text == "(" {
            let function = self.tokens.advance();
            let Some(&(_, grouping)) = GROUPINGS.iter().find(|(name, _)| *name == function.text)
            else {
                return Err(unknown_function(function, &GROUPINGS.map(|(name, _)| name)));
            };
            self.tokens.advance();
            let tiles = self.tiles()?;
            self.tokens.expect(")")?;
            (Family::Groups(grouping, tiles), Holds::Cells, Some(tiles))
        } else if self.find("tile", "pieces").is_none() && self.tokens.eat("pieces") {
            (Family::Pieces, Holds::Piece, None)
        } else {
            let (cells, tiles) = self.cells()?;
            (Family::Cells(cells), Holds::Cell, tiles)
        };
        self.scope.push(Variable { name, holds, tiles });
        Ok(family)
    }

    fn count(&mut self) -> Parsed<Count> {
        let pieces = self.piece_list()?;
        let place = if self.tokens.eat("at") {
            Some((Contact::At, Cells::Bound(self.one_cell()?.0)))
        } else if self.tokens.eat("in") {
            Some((Contact::At, self.cells()?.0))
        } else if self.tokens.eat("reaching") {
            self.model.speaks_of_reach = true;
            Some((Contact::Reaching, self.cells()?.0))
        } else if self.tokens.peek().text == ")" {
            None
        } else {
            return Err(self
                .tokens
                .expected("`at`, `in`, `reaching` or `)`", &["at", "in", "reaching"]));
        };
        Ok(Count { pieces, place })
    }

    fn piece_list(&mut self) -> Parsed<PieceList> {
        let (mut kinds, mut bound) = (Vec::new(), Vec::new());
        loop {
            let name = self.name("piece")?;
            match (self.variable(name.text), self.find("piece", name.text)) {
                (Some((binding, Variable { holds: Holds::Piece, .. })), _) => bound.push(binding),
                (_, Some(piece)) => kinds.extend(self.model.pieces[piece].kind_ids()),
                _ if name.text == "pieces" => {
                    kinds = self.model.pieces.iter().flat_map(|piece| piece.kind_ids()).collect();
                }
                _ => return Err(self.unknown("piece", name)),
            }
            if !self.tokens.eat(",") {
                break;
            }
        }
        kinds.sort_unstable();
        kinds.dedup();
        let is_all = kinds.len() == self.model.kinds.len();
        Ok(if is_all { PieceList::All } else { PieceList::Some { kinds, bound } })
    }

    /// A set of cells, and the tiles that they are known to lie on.
    fn cells(&mut self) -> Parsed<(Cells, Option<TilesId>)> {
        if self.tokens.ahead(1).text == "+" {
            let (binding, _) = self.one_cell()?;
            self.tokens.advance();
            return Ok(match self.reach()? {
                (shape, Some(tiles)) => (Cells::Rays(binding, shape, tiles), Some(tiles)),
                (shape, None) => (Cells::Shifted(binding, shape), None),
            });
        }
        let name = self.tokens.peek();
        match self.variable(name.text) {
            Some((binding, variable)) if variable.holds != Holds::Piece => {
                self.tokens.advance();
                Ok((Cells::Bound(binding), variable.tiles))
            }
            None if name.class == Class::Word && self.find("tile", name.text).is_none() => {
                let tiles = self.model.tiles.iter().map(|(name, _)| name.as_str());
                let known: Vec<_> =
                    self.scope.iter().map(|known| known.name).chain(tiles).collect();
                let cause = format!("there is no tile or variable `{}`", excerpt(name.text));
                Err(name.fault(cause).help(suggest("name", name.text, &known)))
            }
            _ => self.tiles().map(|tiles| (Cells::Tiles(tiles), Some(tiles))),
        }
    }

    fn one_cell(&mut self) -> Parsed<(Binding, Variable<'a>)> {
        let name = self.name("variable")?;
        let found = self.variable(name.text).ok_or_else(|| self.unknown("variable", name))?;
        let fault = || name.fault(format!("`{}` is not a single cell", name.text));
        match found.1.holds {
            Holds::Cell => Ok(found),
            Holds::Cells => Err(fault().help("it holds several, which `in` and `reaching` take")),
            Holds::Piece => Err(fault().help("it is a piece")),
        }
    }

    fn variable(&self, name: &str) -> Option<(Binding, Variable<'a>)> {
        let depth = self.find("variable", name)?;
        Some((Binding(depth), self.scope[self.scope.len() - 1 - depth]))
    }
}

fn negated(expr: Expr) -> Expr {
    match expr {
        Expr::Integer(number) => Expr::Integer(-number),
        other => Expr::Product(vec![Expr::Integer(-1), other]),
    }
}

fn unknown_function(name: Token<'_>, known: &[&str]) -> Fault {
    let fault = name.fault(format!("there is no `{}(…)` here", excerpt(name.text)));
    fault.help(suggest("choice", name.text, known))
}
