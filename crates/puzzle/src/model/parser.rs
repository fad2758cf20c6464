//! Statements, and the names that they declare.
//!
//! A reserved word starts each statement, so they can be read in any order. Declarations go first,
//! and every name is then resolved where it stands.

use std::collections::BTreeMap;

use gridproof_program::Sense;

use super::error::{Fault, Parsed, suggest};
use super::resolve::{Let, Scope};
use super::syntax::Node;
use super::tokens::{Class, Token, Tokens};
use super::{Demand, Model, Part, Rule, RuleSource, layouts};
use crate::board::{Margin, Offset};
use crate::text::excerpt;

/// The words that begin statements. A statement uses only names declared by statements of earlier rounds.
const ROUNDS: [&[&str]; 5] = [
    &["puzzle", "tile", "param", "shape"],
    &["judge", "let"],
    &["piece"],
    &["board", "layout"],
    &["rule", "expect", "maximize", "minimize", "satisfy"],
];

/// These begin a statement only before what they take, and are else free as names.
const UNRESERVED: [&str; 3] = ["let", "expect", "layout"];

/// What a model may declare.
const NOUNS: [&str; 8] =
    ["tile", "parameter", "shape", "piece", "`let`", "field", "layer", "margin"];

/// Words that may go on where a statement could also end.
const CONTINUATIONS: [&str; 11] = [
    "helper",
    "drawn",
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
    pub lets: Vec<Let<'a>>,
    /// The default of each parameter, until all that it may name is declared.
    pub defaults: Vec<Option<Node<'a>>>,
    pub layers: Vec<&'a str>,
    pub margins: Vec<(&'a str, Margin)>,
    pub nesting: usize,
    /// How many expressions have been resolved.
    pub expressions: usize,
    /// How many variables this statement has.
    pub bindings: usize,
    /// How many conditions must have let pass what is being resolved.
    pub guards: usize,
    /// The call of `product` that is a whole side of the comparison being resolved.
    pub compared_product: Option<Node<'a>>,
    /// The places of the tiles of `labels`, until they have their letters.
    pub labelled: Vec<usize>,
    /// Which of the statements that a model has only one of were seen.
    seen: Vec<&'a str>,
}

fn is_reserved(token: Token<'_>) -> bool {
    !UNRESERVED.contains(&token.text) && ROUNDS.iter().any(|round| round.contains(&token.text))
}

pub(super) fn parse(source: &str, added_tiles: BTreeMap<String, String>) -> Parsed<Model> {
    let mut parser = Parser {
        tokens: Tokens::new(source)?,
        model: Model { added_tiles, ..Model::default() },
        shapes: Vec::new(),
        lets: Vec::new(),
        defaults: Vec::new(),
        layers: Vec::new(),
        margins: Vec::new(),
        nesting: 0,
        expressions: 0,
        bindings: 0,
        guards: 0,
        compared_product: None,
        labelled: Vec::new(),
        seen: Vec::new(),
    };
    parser.end_of_statement()?;
    while parser.tokens.peek().class != Class::End {
        if parser.tokens.advance().text == "board" {
            parser.lattice()?;
        }
    }
    for round in ROUNDS {
        parser.tokens.at = 0;
        while parser.tokens.peek().class != Class::End {
            let (begins, keyword) = (parser.is_at_end_of_statement(), parser.tokens.advance());
            if begins && round.contains(&keyword.text) {
                (parser.bindings, parser.guards) = (0, 0);
                parser.statement(keyword)?;
                parser.end_of_statement()?;
            }
        }
        parser.complete_tiles();
    }
    parser.resolve_defaults()?;
    let end = parser.tokens.peek();
    if parser.model.outline().is_some()
        && (parser.model.layout.is_some() || parser.seen.contains(&"layout"))
    {
        let help = "its files are bare grids, with rows of different lengths";
        return Err(end
            .fault("a board with an `outline` takes no `header` and no `layout`")
            .help(help));
    }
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
            "rule" => return self.rule().map(|rule| self.model.rules.push(rule)),
            "expect" => return self.expectation(),
            "let" => return self.definition(),
            "puzzle" => self.model.title = Some(self.tokens.string("a title")?),
            "board" => self.board()?,
            "layout" => self.layouts()?,
            "judge" => self.judge(keyword)?,
            "maximize" => self.objective(Sense::Maximize)?,
            "minimize" => self.objective(Sense::Minimize)?,
            _ => self.model.sense = Sense::Satisfy,
        }
        let what = if ROUNDS[4].contains(&keyword.text) { "objective" } else { keyword.text };
        if self.seen.contains(&what) {
            return Err(keyword.fault(format!("a model has only one {what} statement")));
        }
        self.seen.push(what);
        Ok(())
    }

    pub fn is_at_end_of_statement(&self) -> bool {
        self.tokens.peek().class == Class::End
            || is_reserved(self.tokens.peek())
            || self.is_at_let()
            || self.is_at_unreserved()
    }

    /// `expect` begins a statement only before a string, and `layout` before the name of one.
    fn is_at_unreserved(&self) -> bool {
        let (word, next) = (self.tokens.peek().text, self.tokens.ahead(1));
        let begins = word == "expect" && next.class == Class::Quoted
            || word == "layout" && layouts::CLAUSES.contains(&next.text);
        begins && self.tokens.previous().is_none_or(|it| it.text != "tile")
    }

    /// `let` begins a statement only before `NAME =` or `NAME(NAME, …) =`.
    fn is_at_let(&self) -> bool {
        let text = |distance| self.tokens.ahead(distance).text;
        let is_name = |distance| {
            self.tokens.ahead(distance).class == Class::Word
                && !is_reserved(self.tokens.ahead(distance))
        };
        if text(0) != "let" || !is_name(1) {
            return false;
        }
        let mut next = 2;
        while text(next) == if next == 2 { "(" } else { "," } && is_name(next + 1) {
            next += 2;
        }
        if next == 2 { text(2) == "=" } else { text(next) == ")" && text(next + 1) == "=" }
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

    fn rule(&mut self) -> Parsed<Rule> {
        let name = self.tokens.string("the rule's name")?;
        let has_loops = self.tokens.peek().text == "for" && self.tokens.ahead(2).text == "in";
        let has_filter = self.tokens.peek().text == "if" && self.noun_of("if").is_none();
        let mut loops = Default::default();
        if has_loops || has_filter {
            let start = self.tokens.at;
            loops = self.loops()?;
            if has_filter && self.tokens.peek().text == "then" {
                (self.tokens.at, loops) = (start, Default::default());
            } else {
                self.tokens.expect(":")?;
            }
        }
        let demand = self.whole_expression()?;
        let (over, demand) = self.demand(&loops, &demand)?;
        Ok(Rule { name, source: RuleSource::Model, over, demand, is_implicit: false })
    }

    fn expectation(&mut self) -> Parsed<()> {
        let (name, rule) = (self.tokens.peek(), self.rule()?);
        let is_of_pieces =
            |part: Part<'_>| part.is_open() || matches!(part, Part::Family(super::Family::Pieces));
        if !matches!(rule.demand, Demand::Holds(_)) || rule.mentions(is_of_pieces) {
            let help = "`expect` is about the board alone; what a solution must meet is a `rule`";
            return Err(name.fault("this depends on the placements").help(help));
        }
        self.model.expectations.push(rule);
        Ok(())
    }

    /// An expression that ends its statement.
    fn whole_expression(&mut self) -> Parsed<Node<'a>> {
        let expression = self.expression()?;
        self.end_of_statement().map(|()| expression)
    }

    fn objective(&mut self, sense: Sense) -> Parsed<()> {
        let written = self.whole_expression()?;
        let (objective, model) = (self.number(&written, &Scope::default())?, &mut self.model);
        if Part::Number(&objective)
            .contains(|part| matches!(part, Part::Pieces(list) if model.has_helper_in(list)))
        {
            return Err(written
                .fault("a helper may not be in the objective")
                .help("name only the other pieces"));
        }
        (model.sense, model.objective) = (sense, objective);
        Ok(())
    }

    /// `let NAME = …` or `let NAME(a, b) = …`
    fn definition(&mut self) -> Parsed<()> {
        let (name, mut parameters) = (self.tokens.advance(), Vec::new());
        while self.tokens.eat("(") || self.tokens.eat(",") {
            let parameter = self.tokens.advance();
            if parameters.contains(&parameter.text) {
                return Err(parameter.fault(format!("`{}` stands twice", parameter.text)));
            }
            parameters.push(parameter.text);
        }
        if !parameters.is_empty() {
            self.tokens.expect(")")?;
            self.check_function_name(name)?;
        }
        if let Some(noun) =
            self.noun_of(name.text).filter(|&noun| parameters.is_empty() || noun == "`let`")
        {
            return Err(name.fault(format!("there is already a {noun} `{}`", name.text)));
        }
        self.tokens.expect("=")?;
        let body = self.expression()?;
        self.lets.push(Let { name, parameters, body });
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
        match self.noun_of(name.text) {
            Some(other) => fault.help(format!("this is a {other}")),
            None => fault.help(suggest(noun, name.text, &self.names(noun).collect::<Vec<_>>())),
        }
    }

    /// What the model declares by a name.
    pub fn noun_of(&self, name: &str) -> Option<&'static str> {
        NOUNS.into_iter().find(|noun| self.find(noun, name).is_some())
    }

    pub fn names(&self, noun: &str) -> Box<dyn Iterator<Item = &str> + '_> {
        match noun {
            "tile" => Box::new(self.model.tiles.iter().map(|(name, _)| name.as_str())),
            "parameter" => Box::new(self.model.params.iter().map(|param| param.name.as_str())),
            "shape" => Box::new(self.shapes.iter().map(|&(name, _)| name)),
            "piece" => Box::new(self.model.pieces.iter().map(|piece| piece.name.as_str())),
            "`let`" => Box::new(self.lets.iter().map(|it| it.name.text)),
            "field" => Box::new(self.model.alphabet.fields().iter().map(String::as_str)),
            "layer" => Box::new(self.layers.iter().copied()),
            "margin" => Box::new(self.margins.iter().map(|&(name, _)| name)),
            _ => Box::new(std::iter::empty()),
        }
    }
}
