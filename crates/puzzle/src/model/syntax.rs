//! Expressions as they are written. What a name means is decided later, by the place where it stands.
//!
//! A word is an operator only after an operand, so any word but the reserved ones can be a name.

use std::ops::Range;
use std::rc::Rc;

use super::error::{Fault, Parsed};
use super::parser::Parser;
use super::tokens::{Class, Token};
use crate::limits::MAX_NESTING;

const COMPARISONS: [&str; 10] =
    ["<=", ">=", "==", "!=", "<", ">", "at", "in", "reaching", "within"];

#[derive(Clone, Debug)]
pub(super) struct Node<'a> {
    pub syntax: Rc<Syntax<'a>>,
    pub span: Range<usize>,
}

#[derive(Debug)]
pub(super) enum Syntax<'a> {
    Integer(i64),
    Name(Token<'a>),
    Call(Call<'a>),
    /// `digit[v]`
    Numbered(Token<'a>, Node<'a>),
    /// `[1, 2]`
    List(Vec<Node<'a>>),
    /// `(0,1) (1,0)`
    Offsets(Vec<[Node<'a>; 2]>),
    /// `rays(SHAPE) through TILES`
    Rays([Node<'a>; 2]),
    /// After `-`, `not` or `has`.
    Prefix(&'static str, Node<'a>),
    Binary(&'static str, [Node<'a>; 2]),
    /// `if … then … else …`
    Choice([Node<'a>; 3]),
    /// `(c in CELLS if COND)`
    Filtered(Loops<'a>),
    /// Two or more operands of `or`, `and`, `|`, `+` or `*`. What is subtracted has the prefix `-`.
    Chain(&'static str, Vec<Node<'a>>),
}

#[derive(Debug)]
pub(super) struct Call<'a> {
    pub name: Token<'a>,
    pub arguments: Vec<Node<'a>>,
    /// What follows the first argument.
    pub loops: Loops<'a>,
    /// `joined d in CELLS if COND`
    pub joined: Option<Loops<'a>>,
    /// Each turn of a `turned` or `mirrored` after the first argument, and whether it is mirrored.
    pub orientations: Vec<(u16, bool)>,
}

/// `for x in F, y in G if COND`, of which each part may be missing.
#[derive(Debug, Default)]
pub(super) struct Loops<'a> {
    pub variables: Vec<(Token<'a>, Node<'a>)>,
    pub filter: Option<Node<'a>>,
}

impl Loops<'_> {
    pub fn is_written(&self) -> bool {
        !self.variables.is_empty() || self.filter.is_some()
    }
}

impl Node<'_> {
    pub fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault::new(self.span.clone(), cause)
    }
}

type Level<'a> = fn(&mut Parser<'a>) -> Parsed<Node<'a>>;

impl<'a> Parser<'a> {
    pub fn expression(&mut self) -> Parsed<Node<'a>> {
        self.right_associative("iff", Self::implication)
    }

    fn implication(&mut self) -> Parsed<Node<'a>> {
        let disjunction: Level<'a> =
            |this| this.chain("or", |this| this.chain("and", Self::negation));
        self.right_associative("implies", disjunction)
    }

    fn negation(&mut self) -> Parsed<Node<'a>> {
        let (first, next) = (self.tokens.peek(), self.tokens.ahead(1));
        let is_operand =
            matches!(next.class, Class::Word | Class::Number) || ["(", "-"].contains(&next.text);
        let is_declared =
            || ["parameter", "`let`"].iter().any(|noun| self.find(noun, first.text).is_some());
        let prefix = ["not", "has"].into_iter().find(|&word| word == first.text);
        match prefix.filter(|_| is_operand && !COMPARISONS.contains(&next.text) && !is_declared()) {
            Some(prefix) => {
                self.tokens.advance();
                let operand = self.nested(Self::negation)?;
                Ok(self.node(first, Syntax::Prefix(prefix, operand)))
            }
            None => self.comparison(),
        }
    }

    fn comparison(&mut self) -> Parsed<Node<'a>> {
        let (first, left) = (self.tokens.peek(), self.range()?);
        if self.tokens.peek().text == "=" {
            return Err(self.tokens.peek().fault("numbers are compared with `==`"));
        }
        let Some(operator) = COMPARISONS.into_iter().find(|it| self.tokens.eat(it)) else {
            return Ok(left);
        };
        let right = self.range()?;
        if COMPARISONS[..6].contains(&self.tokens.peek().text) {
            return Err(self
                .tokens
                .peek()
                .fault("comparisons do not chain")
                .help("join two with `and`"));
        }
        Ok(self.node(first, Syntax::Binary(operator, [left, right])))
    }

    /// An expression that is no condition, unless it stands in brackets.
    pub fn range(&mut self) -> Parsed<Node<'a>> {
        self.right_associative("..", |this| this.chain("|", Self::intersection))
    }

    fn intersection(&mut self) -> Parsed<Node<'a>> {
        let (first, nesting, mut left) = (self.tokens.peek(), self.nesting, self.addition()?);
        while let Some(operator) = ["&", "without"].into_iter().find(|it| self.tokens.eat(it)) {
            let right = self.nested(Self::addition)?;
            left = self.node(first, Syntax::Binary(operator, [left, right]));
            self.nesting += 1;
        }
        self.nesting = nesting;
        Ok(left)
    }

    /// `if` is free as a name unless a `then` follows in its statement.
    fn is_at_choice(&mut self) -> bool {
        let start = self.tokens.at;
        if self.tokens.peek().text != "if" || self.noun_of("if").is_some() {
            return false;
        }
        while !self.is_at_end_of_statement() && self.tokens.peek().text != "then" {
            self.tokens.advance();
        }
        let found = self.tokens.peek().text == "then";
        self.tokens.at = start;
        found
    }

    fn choice(&mut self) -> Parsed<Syntax<'a>> {
        let mut part = |word| self.tokens.expect(word).and_then(|()| self.expression());
        Ok(Syntax::Choice([part("if")?, part("then")?, part("else")?]))
    }

    fn addition(&mut self) -> Parsed<Node<'a>> {
        let (first, mut terms) = (self.tokens.peek(), vec![self.multiplication()?]);
        loop {
            let sign = self.tokens.peek();
            if self.tokens.eat("+") {
                terms.push(self.multiplication()?);
            } else if self.tokens.eat("-") {
                let term = self.multiplication()?;
                terms.push(self.node(sign, Syntax::Prefix("-", term)));
            } else {
                return Ok(self.joined(first, "+", terms));
            }
        }
    }

    fn multiplication(&mut self) -> Parsed<Node<'a>> {
        let (first, nesting) = (self.tokens.peek(), self.nesting);
        let mut factors = vec![self.nested(Self::operand)?];
        while let Some(operator) = ["*", "/", "%"].into_iter().find(|it| self.tokens.eat(it)) {
            let right = self.nested(Self::operand)?;
            if operator == "*" {
                factors.push(right);
                continue;
            }
            let left = self.joined(first, "*", factors);
            factors = vec![self.node(first, Syntax::Binary(operator, [left, right]))];
            self.nesting += 1;
        }
        self.nesting = nesting;
        Ok(self.joined(first, "*", factors))
    }

    fn operand(&mut self) -> Parsed<Node<'a>> {
        let first = self.tokens.peek();
        let syntax = if first.class == Class::Number {
            Syntax::Integer(self.tokens.integer()?)
        } else if self.tokens.eat("-") {
            Syntax::Prefix("-", self.nested(Self::operand)?)
        } else if self.tokens.eat("(") {
            return self.bracketed(first);
        } else if self.tokens.eat("[") {
            Syntax::List(self.list()?)
        } else if first.class != Class::Word || self.is_at_end_of_statement() {
            return Err(self.tokens.expected("a number, a name or `count(…)`", &[]));
        } else if self.is_at_choice() {
            self.choice()?
        } else if self.tokens.eat_call("rays") {
            self.rays()?
        } else if self.tokens.eat_call(first.text) {
            Syntax::Call(self.call(first)?)
        } else {
            self.tokens.advance();
            if self.tokens.eat("[") {
                let number = self.expression()?;
                self.tokens.expect("]")?;
                Syntax::Numbered(first, number)
            } else {
                Syntax::Name(first)
            }
        };
        Ok(self.node(first, syntax))
    }

    /// After `(`: an expression, or one or more offsets.
    fn bracketed(&mut self, first: Token<'a>) -> Parsed<Node<'a>> {
        let mut offsets = Vec::new();
        loop {
            let row = self.expression()?;
            if let (Syntax::Binary("in", [variable, cells]), true) =
                (&*row.syntax, offsets.is_empty())
                && let Syntax::Name(name) = *variable.syntax
                && self.tokens.eat("if")
            {
                let loops = Loops {
                    variables: vec![(name, cells.clone())],
                    filter: Some(self.expression()?),
                };
                self.tokens.expect(")")?;
                return Ok(self.node(first, Syntax::Filtered(loops)));
            }
            if offsets.is_empty() && self.tokens.peek().text != "," {
                self.tokens.expect(")")?;
                return Ok(Node { span: self.tokens.span_from(first), ..row });
            }
            self.tokens.expect(",")?;
            offsets.push([row, self.expression()?]);
            self.tokens.expect(")")?;
            if !self.tokens.eat("(") {
                return Ok(self.node(first, Syntax::Offsets(offsets)));
            }
        }
    }

    fn list(&mut self) -> Parsed<Vec<Node<'a>>> {
        let mut entries = Vec::new();
        while !self.tokens.eat("]") {
            if !entries.is_empty() {
                self.tokens.expect(",")?;
            }
            entries.push(self.expression()?);
        }
        Ok(entries)
    }

    fn rays(&mut self) -> Parsed<Syntax<'a>> {
        let shape = self.expression()?;
        self.tokens.expect(")")?;
        self.tokens.expect("through")?;
        Ok(Syntax::Rays([shape, self.chain("|", |this| this.nested(Self::operand))?]))
    }

    fn call(&mut self, name: Token<'a>) -> Parsed<Call<'a>> {
        let (mut arguments, mut joined) = (vec![self.expression()?], None);
        let is_turned =
            name.text == "windows" && ["turned", "mirrored"].contains(&self.tokens.peek().text);
        let orientations = if is_turned { self.orientations()? } else { Vec::new() };
        let (loops, takes_graph) =
            (self.loops()?, ["connected", "acyclic", "groups"].contains(&name.text));
        while self.tokens.eat(",") {
            if takes_graph
                && joined.is_none()
                && self.tokens.ahead(2).text == "in"
                && self.tokens.eat("joined")
            {
                let variable = self.name("variable")?;
                self.tokens.expect("in")?;
                let variables = vec![(variable, self.range()?)];
                let filter = self.tokens.eat("if").then(|| self.expression()).transpose()?;
                joined = Some(Loops { variables, filter });
            } else {
                arguments.push(self.expression()?);
            }
        }
        if name.text == "count" && self.tokens.peek().text != ")" {
            return Err(self
                .tokens
                .expected("`at`, `in`, `reaching`, `within` or `)`", &COMPARISONS[6..]));
        }
        self.tokens.expect(")")?;
        Ok(Call { name, arguments, loops, joined, orientations })
    }

    pub fn loops(&mut self) -> Parsed<Loops<'a>> {
        let mut loops = Loops::default();
        while if loops.variables.is_empty() {
            self.tokens.eat("for")
        } else {
            self.tokens.eat(",") || self.tokens.eat("for")
        } {
            let name = self.name("variable")?;
            if loops.variables.len() == MAX_NESTING {
                return Err(too_deep(name.span()));
            }
            self.tokens.expect("in")?;
            loops.variables.push((name, self.range()?));
        }
        loops.filter = self.tokens.eat("if").then(|| self.expression()).transpose()?;
        Ok(loops)
    }

    fn right_associative(
        &mut self,
        operator: &'static str,
        operand: Level<'a>,
    ) -> Parsed<Node<'a>> {
        let (mut earlier, mut last) = (Vec::new(), (self.tokens.peek(), operand(self)?));
        while self.tokens.eat(operator) {
            if earlier.len() == MAX_NESTING {
                return Err(too_deep(self.tokens.peek().span()));
            }
            earlier.push(std::mem::replace(&mut last, (self.tokens.peek(), operand(self)?)));
        }
        let join = |right, (first, left)| self.node(first, Syntax::Binary(operator, [left, right]));
        Ok(earlier.into_iter().rev().fold(last.1, join))
    }

    fn chain(&mut self, operator: &'static str, operand: Level<'a>) -> Parsed<Node<'a>> {
        let (first, mut operands) = (self.tokens.peek(), vec![operand(self)?]);
        while self.tokens.eat(operator) {
            operands.push(operand(self)?);
        }
        Ok(self.joined(first, operator, operands))
    }

    fn joined(
        &self,
        first: Token<'_>,
        operator: &'static str,
        mut operands: Vec<Node<'a>>,
    ) -> Node<'a> {
        if operands.len() == 1 {
            operands.remove(0)
        } else {
            self.node(first, Syntax::Chain(operator, operands))
        }
    }

    fn node(&self, first: Token<'_>, syntax: Syntax<'a>) -> Node<'a> {
        Node { syntax: Rc::new(syntax), span: self.tokens.span_from(first) }
    }

    fn nested(&mut self, level: Level<'a>) -> Parsed<Node<'a>> {
        if self.nesting >= MAX_NESTING {
            return Err(too_deep(self.tokens.peek().span()));
        }
        self.nesting += 1;
        let node = level(self)?;
        self.nesting -= 1;
        Ok(node)
    }
}

pub(super) fn too_deep(span: Range<usize>) -> Fault {
    Fault::new(span, format!("this is nested past the limit of {MAX_NESTING} levels"))
}
