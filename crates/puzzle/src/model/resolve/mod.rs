//! From expressions as they are written to rules. A name is looked up by what is wanted in its place, and a
//! `let` is written out wherever it is used.

mod cells;
mod conditions;
mod graphs;
mod memo;
mod numbers;
mod pieces;
mod types;

use std::rc::Rc;

use types::Type;

use super::error::{Fault, Parsed, suggest};
use super::parser::Parser;
use super::syntax::{Call, Node, Syntax, too_deep};
use super::tokens::Token;
use super::{Binding, TilesId};
use crate::limits::{MAX_EXPRESSIONS, MAX_NESTING, grouped};
use crate::text::{counted, excerpt};

/// A level of nesting is at most so many nodes deep.
const NODES_PER_LEVEL: usize = 6;

/// These keep their meaning before a bracket, whatever a model declares.
const FIXED_FUNCTIONS: [&str; 8] =
    ["count", "value", "sum", "segments", "diagonals", "rows", "cols", "regions"];

#[derive(Clone)]
pub(super) struct Let<'a> {
    pub name: Token<'a>,
    pub parameters: Vec<&'a str>,
    pub body: Node<'a>,
}

/// The variables and arguments in view.
#[derive(Clone, Default)]
pub(super) struct Scope<'a> {
    innermost: Option<Rc<Local<'a>>>,
    /// The `let`s that are being written out here.
    callers: Rc<Vec<usize>>,
}

struct Local<'a> {
    name: &'a str,
    meaning: Meaning<'a>,
    outer: Option<Rc<Local<'a>>>,
}

#[derive(Clone, Copy)]
struct Variable {
    binding: Binding,
    holds: Type,
    /// The tiles that its cells lie on, where that is known.
    tiles: Option<TilesId>,
    /// The axis along which its cells all have one position.
    axis: Option<usize>,
    /// Whether its cells depend on the placements.
    is_group: bool,
}

#[derive(Clone)]
enum Meaning<'a> {
    Variable(Variable),
    /// An argument or the body of a `let`.
    Written(Node<'a>, Scope<'a>),
    Param(usize),
    Side(usize),
    Tiles(TilesId),
    Shape(usize),
    Piece(usize),
    AllPieces,
    Unknown,
}

/// What a name before a bracket stands for.
#[derive(Clone, Copy)]
enum Function<'a> {
    Let(usize),
    Piece(usize),
    Field(usize),
    Layer(usize),
    Margin(usize),
    Builtin(&'a str),
}

impl<'a> Scope<'a> {
    fn with(&self, name: &'a str, meaning: Meaning<'a>) -> Self {
        let local = Local { name, meaning, outer: self.innermost.clone() };
        Self { innermost: Some(Rc::new(local)), callers: self.callers.clone() }
    }

    fn locals(&self) -> impl Iterator<Item = &Local<'a>> {
        std::iter::successors(self.innermost.as_deref(), |local| local.outer.as_deref())
    }
}

impl<'a> Parser<'a> {
    /// Calls `resolve` with what a node stands for, once arguments and `let`s are written out.
    fn written_out<T>(
        &mut self,
        (node, scope): (&Node<'a>, &Scope<'a>),
        wanted: Type,
        resolve: fn(&mut Self, &Node<'a>, &Scope<'a>, Type) -> Parsed<T>,
    ) -> Parsed<T> {
        (self.nesting, self.expressions) = (self.nesting + 1, self.expressions + 1);
        if self.nesting > NODES_PER_LEVEL * MAX_NESTING {
            return Err(too_deep(node.span.clone()));
        }
        if self.expressions > MAX_EXPRESSIONS {
            let limit = grouped(MAX_EXPRESSIONS);
            return Err(node.fault(format!(
                "with each `let` written out, the model is past the limit of {limit} expressions"
            )));
        }
        let meaning = match &*node.syntax {
            Syntax::Name(name) => self.meaning(*name, scope, wanted)?,
            Syntax::Call(call) if let Function::Let(at) = self.function(call.name.text) => {
                if call.loops.is_written() || call.joined.is_some() || !call.orientations.is_empty()
                {
                    return Err(
                        node.fault(format!("`{}(…)` takes no `for` or `if`", call.name.text))
                    );
                }
                self.body(at, call.name, &call.arguments, scope)?
            }
            _ => Meaning::Unknown,
        };
        let resolved = match meaning {
            Meaning::Written(node, scope) => self.written_out((&node, &scope), wanted, resolve),
            _ => resolve(self, node, scope, wanted),
        };
        self.nesting -= 1;
        resolved
    }

    /// The node itself that [`written_out`](Self::written_out) arrives at.
    fn expanded(
        &mut self,
        node: &Node<'a>,
        scope: &Scope<'a>,
        wanted: Type,
    ) -> Parsed<(Node<'a>, Scope<'a>)> {
        self.written_out((node, scope), wanted, |_, node, scope, _| {
            Ok((node.clone(), scope.clone()))
        })
    }

    fn meaning(&mut self, name: Token<'a>, scope: &Scope<'a>, wanted: Type) -> Parsed<Meaning<'a>> {
        let declared = self.declared(name.text, wanted);
        if let Some(Local { meaning, .. }) = scope.locals().find(|local| local.name == name.text) {
            // A variable hides only what could stand in the same place.
            let hides =
                declared.is_none() || self.type_of_meaning(meaning, wanted)?.may_stand_for(wanted);
            if hides {
                return Ok(meaning.clone());
            }
        }
        if let Some(declared) = declared {
            return Ok(declared);
        }
        if let Some(at) = self.find("`let`", name.text) {
            return self.body(at, name, &[], scope);
        }
        let builtin = match name.text {
            "rows" => (Type::Number, Meaning::Side(0)),
            "cols" => (Type::Number, Meaning::Side(1)),
            "cells" => (Type::Cells, Meaning::Tiles(self.all_tiles())),
            "pieces" => (Type::Pieces, Meaning::AllPieces),
            _ => (wanted, Meaning::Unknown),
        };
        if builtin.0.may_stand_for(wanted) && !matches!(builtin.1, Meaning::Unknown) {
            return Ok(builtin.1);
        }
        let mut others = [Type::Number, Type::Cells, Type::Shape, Type::Pieces].into_iter();
        Ok(others.find_map(|other| self.declared(name.text, other)).unwrap_or(builtin.1))
    }

    fn declared(&self, name: &str, wanted: Type) -> Option<Meaning<'a>> {
        match wanted {
            Type::Number => self.find("parameter", name).map(Meaning::Param),
            Type::Cells => self.find("tile", name).map(|at| Meaning::Tiles(self.model.tiles[at].1)),
            Type::Shape | Type::Offset => self.find("shape", name).map(Meaning::Shape),
            Type::Pieces => self.find("piece", name).map(Meaning::Piece),
            _ => None,
        }
    }

    fn body(
        &self,
        at: usize,
        name: Token<'a>,
        arguments: &[Node<'a>],
        scope: &Scope<'a>,
    ) -> Parsed<Meaning<'a>> {
        let Let { parameters, body, .. } = &self.lets[at];
        if scope.callers.contains(&at) {
            return Err(name.fault(format!("`{}` is defined through itself", name.text)));
        }
        if arguments.len() != parameters.len() {
            return Err(name.fault(format!(
                "`{}` takes {}",
                name.text,
                counted(parameters.len(), "argument")
            )));
        }
        let mut inner =
            Scope { innermost: None, callers: Rc::new([&scope.callers[..], &[at]].concat()) };
        for (name, argument) in parameters.iter().zip(arguments) {
            inner = inner.with(name, Meaning::Written(argument.clone(), scope.clone()));
        }
        Ok(Meaning::Written(body.clone(), inner))
    }

    fn function(&self, name: &'a str) -> Function<'a> {
        let find = |noun| self.find(noun, name).filter(|_| !FIXED_FUNCTIONS.contains(&name));
        let has_parameters = |&at: &usize| !self.lets[at].parameters.is_empty();
        let is_numbered = |&at: &usize| self.model.pieces[at].numbers.is_some();
        (find("`let`").filter(has_parameters).map(Function::Let))
            .or_else(|| find("piece").filter(is_numbered).map(Function::Piece))
            .or_else(|| find("field").map(Function::Field))
            .or_else(|| find("layer").map(Function::Layer))
            .or_else(|| find("margin").map(Function::Margin))
            .unwrap_or(Function::Builtin(name))
    }

    /// Refuses a name that `function` would not find, or would find twice.
    pub fn check_function_name(&self, name: Token<'_>) -> Parsed<()> {
        let text = name.text;
        check_not_fixed(name, text)?;
        let taken = ["`let`", "field", "layer", "margin"]
            .into_iter()
            .find(|noun| self.find(noun, text).is_some());
        taken.map_or(Ok(()), |noun| Err(name.fault(format!("there is already a {noun} `{text}`"))))
    }

    /// Why a node that has been written out cannot stand where `wanted` is.
    fn misplaced(&mut self, node: &Node<'a>, scope: &Scope<'a>, wanted: Type) -> Fault {
        let found = match self.type_of(node, scope, wanted) {
            Ok(found) => found,
            Err(fault) => return fault,
        };
        let fault = node.fault(format!("expected {}, found {}", wanted.words(), found.words()));
        let name = if let Syntax::Name(name) = *node.syntax { Some(name) } else { None };
        let word =
            if let Syntax::Call(call) = &*node.syntax { call.name.text } else { "connected" };
        match (wanted, found) {
            (Type::Cell, Type::Cells) => {
                let subject = name.map_or("this".into(), |name| format!("`{}`", name.text));
                node.fault(format!("{subject} is not a single cell")).help("it holds several, which `in` and `reaching` take")
            }
            (Type::Condition, Type::Cells) if matches!(*node.syntax, Syntax::Binary("&", _)) => {
                fault.help("conditions are joined with `and`, `or` and `not`")
            }
            (_, Type::Connectivity) => node
                .fault(format!("`{word}` must hold as a whole rule"))
                .help("give it a rule of its own; it cannot stand under `not`, `or`, `and`, `implies` or in a sum"),
            (Type::Number, Type::Condition) => fault.help("`sum(1 for … if …)` counts the members that meet one"),
            (Type::Number, Type::Pieces) => fault.help("`count(…)` gives their number"),
            (Type::Number, Type::Cells) => fault.help("`size(…)` gives their number"),
            (Type::Number, Type::Cell) => fault.help("`value(…)`, `row(…)` and `col(…)` are numbers"),
            (Type::Condition, Type::Number) => fault.help("compare it with `<=`, `>=` or `==`"),
            (Type::Cell | Type::Cells, Type::Number) => fault.help("`cell(ROW, COL)` is the cell at a position"),
            _ => match name.and_then(|name| self.noun_of(name.text)) {
                Some(noun) => fault.help(format!("this is a {noun}")),
                None => fault,
            },
        }
    }

    fn unknown_name(&self, name: Token<'a>, scope: &Scope<'a>, wanted: Type) -> Fault {
        let (noun, declared) = match wanted {
            Type::Number => ("parameter", "parameter"),
            Type::Cell => ("variable", ""),
            Type::Cells => ("tile or variable", "tile"),
            Type::Offset | Type::Shape => ("shape", "shape"),
            Type::Pieces => ("piece", "piece"),
            _ => ("name", "parameter"),
        };
        let fault = name.fault(format!("there is no {noun} `{}`", excerpt(name.text)));
        if let Some(noun) = self.noun_of(name.text) {
            return fault.help(format!("this is a {noun}, which is read as `{}(…)`", name.text));
        }
        let locals = scope.locals().map(|local| local.name);
        let known: Vec<_> = locals.chain(self.names(declared)).chain(self.names("`let`")).collect();
        fault.help(suggest("name", name.text, &known))
    }
}

pub(super) fn check_not_fixed(place: Token<'_>, name: &str) -> Parsed<()> {
    if FIXED_FUNCTIONS.contains(&name) || name == "rays" {
        return Err(place.fault(format!("`{name}(…)` is built in; choose another name")));
    }
    Ok(())
}

/// The arguments of a call that takes so many, and no `for` or `if`.
fn arguments<'n, 'a, const N: usize>(call: &'n Call<'a>) -> Parsed<&'n [Node<'a>; N]> {
    let arguments = call.arguments[..].try_into().ok().filter(|_| !call.loops.is_written());
    arguments.ok_or_else(|| {
        call.name.fault(format!("`{}(…)` takes {}", call.name.text, counted(N, "argument")))
    })
}
