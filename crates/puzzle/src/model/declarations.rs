//! Shapes and pieces.

use super::error::{Fault, Parsed};
use super::parser::Parser;
use super::resolve::Scope;
use super::rules::*;
use super::syntax::Syntax;
use super::tokens::Token;
use super::{Kind, Look, Piece};
use crate::board::Offset;
use crate::limits::{MAX_KINDS, MAX_OFFSET, grouped};
use gridproof_program::Relation;

impl Parser<'_> {
    pub fn named_shape(&mut self) -> Parsed<()> {
        let name = self.new_name("shape")?;
        self.tokens.expect("=")?;
        let offsets = self.offsets()?;
        self.shapes.push((name, offsets));
        Ok(())
    }

    /// One or more offsets, returned in row-major order and each once.
    fn offsets(&mut self) -> Parsed<Vec<Offset>> {
        let mut offsets = Vec::new();
        while offsets.is_empty() || self.tokens.peek().text == "(" {
            let first = self.tokens.peek();
            self.tokens.expect("(")?;
            let row = self.tokens.integer()?;
            self.tokens.expect(",")?;
            let col = self.tokens.integer()?;
            self.tokens.expect(")")?;
            if row.abs().max(col.abs()) > MAX_OFFSET {
                let cause = format!("this offset is past the limit of {}", grouped(MAX_OFFSET));
                return Err(Fault::new(self.tokens.span_from(first), cause));
            }
            offsets.push((row as i32, col as i32));
        }
        offsets.sort_unstable();
        offsets.dedup();
        Ok(offsets)
    }

    fn shape(&mut self) -> Parsed<Vec<Offset>> {
        if self.tokens.peek().text == "(" {
            return self.offsets();
        }
        let name = self.name("shape")?;
        Ok(self.shapes[self.resolve("shape", name)?].1.clone())
    }

    /// A shape, or `rays(SHAPE) through TILES`.
    fn reach(&mut self) -> Parsed<(Vec<Offset>, Option<TilesId>)> {
        if !self.tokens.eat_call("rays") {
            return Ok((self.shape()?, None));
        }
        let mut shape = self.shape()?;
        // A ray that stands still adds no cell.
        shape.retain(|&offset| offset != (0, 0));
        self.tokens.expect(")")?;
        self.tokens.expect("through")?;
        Ok((shape, Some(self.tiles()?)))
    }

    pub fn piece(&mut self) -> Parsed<()> {
        let token = self.tokens.peek();
        let name = self.new_name("piece")?.to_owned();
        let numbers = self.piece_numbers(token)?;
        self.tokens.expect("on")?;
        let on = self.tiles()?;
        let fills = self.tokens.eat("fills");
        let choices = if fills { self.choices()? } else { None };
        let has_reach = fills && choices.is_none() || !fills && self.tokens.eat("reaches");
        let (shape, through) = if has_reach { self.reach()? } else { (vec![(0, 0)], None) };
        let (lattice, turned) = (self.model.lattice, self.tokens.peek());
        let orientations = self.orientations()?;
        if choices.is_some() && orientations != [(0, false)] {
            return Err(turned.fault("a piece that fills the cells of a loop has no turns"));
        }
        let (mut is_helper, look) = (self.tokens.eat("helper"), self.look()?);
        is_helper = is_helper || self.tokens.eat("helper");
        let is_edge = fills && through.is_none() && shape.len() == 2;
        if look == Some(Look::Line) && !is_edge {
            return Err(token.fault("only a piece that fills two cells is drawn as a line"));
        }
        let is_link = is_edge
            && lattice.sides().contains(&(shape[1].0 - shape[0].0, shape[1].1 - shape[0].1));
        if look == Some(Look::Merged) && !is_link {
            return Err(token.fault("only a piece that fills two neighbours is drawn `merged`"));
        }
        if self.lets.iter().any(|it| it.name.text == name && it.parameters.is_empty()) {
            return Err(token.fault(format!("there is already a `let` `{name}`")));
        }

        let (kinds, first) = (&mut self.model.kinds, self.model.pieces.len());
        let mut piece = Piece {
            name,
            on,
            fills,
            through,
            choices,
            numbers,
            is_helper,
            look,
            kinds: kinds.len()..kinds.len(),
        };
        for (turn, mirrored) in orientations {
            let offsets = piece.orient(&shape, lattice.orientation(turn, mirrored));
            if kinds[piece.kinds.clone()].iter().all(|known| known.offsets != offsets) {
                kinds.push(Kind { piece: first, turn, mirrored, offsets });
                piece.kinds.end += 1;
            }
        }
        if kinds.len() > MAX_KINDS {
            let limit = grouped(MAX_KINDS);
            return Err(
                token.fault(format!("the pieces and their turns are past the limit of {limit}"))
            );
        }
        if piece.numbers.is_some() {
            let rule = one_number(&piece, self.new_binding());
            self.model.rules.push(rule);
        }
        self.model.pieces.push(piece);
        Ok(())
    }

    /// `CELLS LOOPS`, if that follows `fills`.
    fn choices(&mut self) -> Parsed<Option<Box<(Loops, Cells)>>> {
        let (start, nesting) = (self.tokens.at, self.nesting);
        let Some(set) = self.range().ok().filter(|_| self.tokens.peek().text == "for") else {
            (self.tokens.at, self.nesting) = (start, nesting);
            return Ok(None);
        };
        let written = self.loops()?;
        self.chosen_cells(&set, &written).map(|it| Some(Box::new(it)))
    }

    /// `A..B`, if it stands before `on`.
    fn piece_numbers(&mut self, name: Token<'_>) -> Parsed<Option<Box<[Expr; 2]>>> {
        if self.tokens.peek().text == "on" {
            return Ok(None);
        }
        let (fault, range) = (self.tokens.expected("`on`", &["on"]), self.range());
        let Ok(Syntax::Binary("..", ends)) = range.as_ref().map(|range| &*range.syntax) else {
            return Err(fault);
        };
        self.check_function_name(name)?;
        self.known_pair(ends, &Scope::default()).map(Some)
    }

    fn look(&mut self) -> Parsed<Option<Look>> {
        const LOOKS: [(&str, Look); 4] = [
            ("shaded", Look::Shaded),
            ("line", Look::Line),
            ("outline", Look::Outline),
            ("merged", Look::Merged),
        ];
        if !self.tokens.eat("drawn") {
            return Ok(None);
        }
        if let Some((_, look)) = LOOKS.into_iter().find(|(word, _)| self.tokens.eat(word)) {
            return Ok(Some(look));
        }
        let token = self.tokens.peek();
        let sign = self
            .tokens
            .string("`shaded`, `line`, `outline`, `merged` or a character")?
            .parse::<char>()
            .ok();
        let is_free = |&sign: &char| {
            !sign.is_control()
                && !self.model.alphabet.is_separator(sign)
                && !sign.is_ascii_digit()
                && self.model.alphabet.symbol(sign).is_none()
        };
        match sign.filter(is_free) {
            Some(sign) => Ok(Some(Look::Sign(sign))),
            None => Err(token
                .fault("a piece is drawn as one character, which is no digit, separator or tile")),
        }
    }
}

/// Of a piece's placements on the same cell with the same turn, at most one is made.
fn one_number(piece: &Piece, binding: Binding) -> Rule {
    let at_most_one = |kind| {
        let pieces = PieceList::Some { kinds: vec![kind], selected: Vec::new() };
        let left =
            Expr::Count(Count { pieces, place: Some((Contact::Anchored, Cells::Bound(binding))) });
        Condition::Compare(Comparison { left, relation: Relation::AtMost, right: Expr::Integer(1) })
    };
    if let Some((over, set)) = piece.choices.as_deref() {
        let pieces = PieceList::Some { kinds: piece.kind_ids().collect(), selected: Vec::new() };
        let left = Expr::Count(Count { pieces, place: Some((Contact::Exactly, set.clone())) });
        let comparison = Comparison { left, relation: Relation::AtMost, right: Expr::Integer(1) };
        let rule = Rule::plain(
            format!("each {} has one number", piece.name),
            RuleSource::Model,
            comparison,
        );
        return Rule { over: over.clone(), is_implicit: true, ..rule };
    }
    let variable =
        Variable { name: "c".into(), binding, family: Family::Cells(Cells::Tiles(piece.on)) };
    Rule {
        name: format!("each {} has one number", piece.name),
        source: RuleSource::Model,
        over: Loops { variables: vec![variable], filter: None },
        demand: Demand::Holds(Condition::And(piece.kind_ids().map(at_most_one).collect())),
        is_implicit: true,
    }
}
