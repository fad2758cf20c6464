//! Statements, and the names that they declare.
//!
//! A reserved word starts each statement, so they can be read in any order. Declarations go first,
//! and every name is then resolved where it stands.

use std::collections::BTreeMap;

use gridproof_program::Sense;

use super::error::{Fault, Parsed, suggest};
use super::expressions::Variable;
use super::tokens::{Class, Token, Tokens};
use super::{Model, Rule, RuleSource};
use crate::board::Offset;
use crate::text::excerpt;

/// The reserved words. A statement uses only names declared by statements of earlier rounds.
const ROUNDS: [&[&str]; 4] = [
    &["puzzle", "tile", "param", "shape"],
    &["judge", "piece"],
    &["rule", "maximize", "minimize", "satisfy"],
    &["board"],
];

/// Words that may go on where a statement could also end.
const CONTINUATIONS: [&str; 9] = [
    "reaches",
    "fills",
    "turned",
    "mirrored",
    "implies",
    "ends",
    "counted",
    "impossible",
    "prints",
];

pub(super) struct Parser<'a> {
    pub tokens: Tokens<'a>,
    pub model: Model,
    pub shapes: Vec<(&'a str, Vec<Offset>)>,
    /// The variables in scope, the innermost last.
    pub scope: Vec<Variable<'a>>,
    pub nesting: usize,
    /// The places of the tiles of `labels`, until they have their letters.
    pub labelled: Vec<usize>,
    /// Which of the statements that a model has only one of were seen.
    seen: Vec<&'a str>,
}

fn is_reserved(token: Token<'_>) -> bool {
    ROUNDS.iter().any(|round| round.contains(&token.text))
}

pub(super) fn parse(source: &str, added_tiles: BTreeMap<String, String>) -> Parsed<Model> {
    let mut parser = Parser {
        tokens: Tokens::new(source)?,
        model: Model { added_tiles, ..Model::default() },
        shapes: Vec::new(),
        scope: Vec::new(),
        nesting: 0,
        labelled: Vec::new(),
        seen: Vec::new(),
    };
    parser.end_of_statement()?;
    for round in ROUNDS {
        parser.tokens.at = 0;
        while parser.tokens.peek().class != Class::End {
            let keyword = parser.tokens.advance();
            if round.contains(&keyword.text) {
                parser.statement(keyword)?;
                parser.end_of_statement()?;
            }
        }
        parser.hand_out_letters();
    }
    let end = parser.tokens.peek();
    if parser.model.pieces.is_empty() {
        return Err(end.fault("the model has no piece").help("add `piece NAME on TILES`"));
    }
    if !parser.seen.contains(&"objective") {
        let help = "add `maximize SUM`, `minimize SUM` or `satisfy`";
        return Err(end.fault("the model has no objective").help(help));
    }
    Ok(parser.model)
}

impl<'a> Parser<'a> {
    fn statement(&mut self, keyword: Token<'a>) -> Parsed<()> {
        match keyword.text {
            "tile" => return self.tile(),
            "param" => return self.param(),
            "shape" => return self.named_shape(),
            "piece" => return self.piece(),
            "rule" => return self.rule(),
            "puzzle" => self.model.title = Some(self.tokens.string("a title")?),
            "board" => self.board()?,
            "judge" => self.judge(keyword)?,
            "maximize" => (self.model.sense, self.model.objective) = (Sense::Maximize, self.sum()?),
            "minimize" => (self.model.sense, self.model.objective) = (Sense::Minimize, self.sum()?),
            _ => self.model.sense = Sense::Satisfy,
        }
        let what = if ROUNDS[2].contains(&keyword.text) { "objective" } else { keyword.text };
        if self.seen.contains(&what) {
            return Err(keyword.fault(format!("a model has only one {what} statement")));
        }
        self.seen.push(what);
        Ok(())
    }

    pub fn is_at_end_of_statement(&self) -> bool {
        self.tokens.peek().class == Class::End || is_reserved(self.tokens.peek())
    }

    fn end_of_statement(&self) -> Parsed<()> {
        if self.is_at_end_of_statement() {
            return Ok(());
        }
        let words = [ROUNDS.concat(), CONTINUATIONS.to_vec()].concat();
        let others: Vec<_> =
            words.into_iter().filter(|&word| word != self.tokens.peek().text).collect();
        Err(self.tokens.expected("the next statement", &others))
    }

    fn rule(&mut self) -> Parsed<()> {
        let name = self.tokens.string("the rule's name")?;
        let mut family = None;
        if self.tokens.peek().text == "for" && self.tokens.ahead(1).class == Class::Word {
            family = Some(self.enter_loop()?);
            self.tokens.expect(":")?;
        }
        let (mut premise, mut demand) = (None, self.comparison()?);
        if self.tokens.eat("implies") {
            premise = Some(std::mem::replace(&mut demand, self.comparison()?));
        }
        self.scope.clear();
        self.model.rules.push(Rule { name, source: RuleSource::Model, family, premise, demand });
        Ok(())
    }

    /// A word that is not reserved.
    pub fn name(&mut self, noun: &str) -> Parsed<Token<'a>> {
        if self.tokens.peek().class == Class::Word && !is_reserved(self.tokens.peek()) {
            return Ok(self.tokens.advance());
        }
        let fault = self.tokens.expected(&format!("the name of a {noun}"), &[]);
        Err(if is_reserved(self.tokens.peek()) {
            fault.help("this word begins a statement")
        } else {
            fault
        })
    }

    /// A name that no other tile, parameter, shape or piece has, whichever `noun` says.
    pub fn new_name(&mut self, noun: &str) -> Parsed<&'a str> {
        let name = self.name(noun)?;
        if self.names(noun).any(|known| known == name.text) {
            return Err(name.fault(format!("there is already a {noun} `{}`", name.text)));
        }
        Ok(name.text)
    }

    /// The position of a name among those of its `noun`.
    pub fn resolve(&self, noun: &str, name: Token<'_>) -> Parsed<usize> {
        self.find(noun, name.text).ok_or_else(|| self.unknown(noun, name))
    }

    pub fn find(&self, noun: &str, name: &str) -> Option<usize> {
        self.names(noun).position(|known| known == name)
    }

    pub fn unknown(&self, noun: &str, name: Token<'_>) -> Fault {
        let fault = name.fault(format!("there is no {noun} `{}`", excerpt(name.text)));
        let nouns = ["variable", "tile", "parameter", "shape", "piece"];
        match nouns.iter().find(|other| self.find(other, name.text).is_some()) {
            Some(other) => fault.help(format!("this is a {other}")),
            None => fault.help(suggest(noun, name.text, &self.names(noun).collect::<Vec<_>>())),
        }
    }

    fn names(&self, noun: &str) -> Box<dyn Iterator<Item = &str> + '_> {
        match noun {
            "tile" => Box::new(self.model.tiles.iter().map(|(name, _)| name.as_str())),
            "parameter" => Box::new(self.model.params.iter().map(|param| param.name.as_str())),
            "shape" => Box::new(self.shapes.iter().map(|&(name, _)| name)),
            "piece" => Box::new(self.model.pieces.iter().map(|piece| piece.name.as_str())),
            _ => Box::new(self.scope.iter().rev().map(|variable| variable.name)),
        }
    }
}
