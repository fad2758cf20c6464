//! What kind of thing an expression is.

use super::{Function, Meaning, Scope};
use crate::model::error::{Parsed, suggest};
use crate::model::parser::Parser;
use crate::model::syntax::{Call, Node, Syntax};
use crate::text::excerpt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    Number,
    Condition,
    Connectivity,
    Cell,
    Cells,
    Offset,
    Shape,
    Rays,
    Pieces,
    Range,
    Groups,
    List,
    Runs,
}

const BUILTINS: [(&str, Type); 30] = [
    ("count", Type::Number),
    ("value", Type::Number),
    ("sum", Type::Number),
    ("row", Type::Number),
    ("col", Type::Number),
    ("size", Type::Number),
    ("abs", Type::Number),
    ("min", Type::Number),
    ("max", Type::Number),
    ("product", Type::Number),
    ("all", Type::Condition),
    ("any", Type::Condition),
    ("distinct", Type::Condition),
    ("connected", Type::Connectivity),
    ("acyclic", Type::Connectivity),
    ("group", Type::Cells),
    ("groups", Type::Groups),
    ("rectangles", Type::Groups),
    ("runs", Type::Runs),
    ("cell", Type::Cell),
    ("between", Type::Cells),
    ("region", Type::Cells),
    ("segments", Type::Groups),
    ("diagonals", Type::Groups),
    ("rows", Type::Groups),
    ("cols", Type::Groups),
    ("regions", Type::Groups),
    ("lines", Type::Groups),
    ("blocks", Type::Groups),
    ("windows", Type::Groups),
];

impl Type {
    pub fn may_stand_for(self, wanted: Self) -> bool {
        let is_either = |a, b| [self, wanted].iter().all(|&it| it == a || it == b);
        self == wanted || is_either(Self::Cell, Self::Cells) || is_either(Self::Offset, Self::Shape)
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Condition | Self::Connectivity => "a condition",
            Self::Cell => "a cell",
            Self::Cells => "cells",
            Self::Offset => "an offset",
            Self::Shape => "a shape",
            Self::Rays => "rays without a cell to start from",
            Self::Pieces => "a piece",
            Self::Range => "a range, which only `for` takes",
            Self::Groups => "groups of cells, which only `for` takes",
            Self::List => "a list of numbers",
            Self::Runs => "runs, which are compared with a list",
        }
    }
}

impl<'a> Parser<'a> {
    /// Where a name has several meanings, `wanted` chooses.
    pub(super) fn type_of(
        &mut self,
        node: &Node<'a>,
        scope: &Scope<'a>,
        wanted: Type,
    ) -> Parsed<Type> {
        self.written_out((node, scope), wanted, |this, node, scope, wanted| {
            Ok(match &*node.syntax {
                Syntax::Name(name) => match this.meaning(*name, scope, wanted)? {
                    Meaning::Unknown => return Err(this.unknown_name(*name, scope, wanted)),
                    meaning => this.type_of_meaning(&meaning, wanted)?,
                },
                Syntax::Call(call) => this.type_of_call(call)?,
                Syntax::Integer(_) | Syntax::Binary("/" | "%", _) => Type::Number,
                Syntax::Binary("&" | "without", _) | Syntax::Filtered(_) => Type::Cells,
                Syntax::Choice([_, first, _]) => match this.type_of(first, scope, wanted)? {
                    Type::Cell => Type::Cells,
                    other => other,
                },
                Syntax::Numbered(..) => Type::Pieces,
                Syntax::List(_) => Type::List,
                Syntax::Offsets(offsets) if offsets.len() == 1 => Type::Offset,
                Syntax::Offsets(_) => Type::Shape,
                Syntax::Rays(_) => Type::Rays,
                Syntax::Binary("..", _) => Type::Range,
                Syntax::Prefix("-", inner) => this.type_of(inner, scope, wanted)?,
                Syntax::Chain("*", factors) => this.type_of_product(factors, scope, wanted)?,
                Syntax::Chain("+", terms) => this.type_of_sum(terms, scope, wanted)?,
                Syntax::Chain("|", parts) => match this.type_of(&parts[0], scope, wanted)? {
                    Type::Offset | Type::Shape => Type::Shape,
                    _ => Type::Cells,
                },
                Syntax::Prefix(..) | Syntax::Binary(..) | Syntax::Chain(..) => Type::Condition,
            })
        })
    }

    pub(super) fn type_of_meaning(&mut self, meaning: &Meaning<'a>, wanted: Type) -> Parsed<Type> {
        Ok(match meaning {
            Meaning::Variable(variable) => variable.holds,
            Meaning::Written(node, scope) => self.type_of(node, scope, wanted)?,
            Meaning::Param(_) | Meaning::Side(_) => Type::Number,
            Meaning::Tiles(_) => Type::Cells,
            Meaning::Shape(at) if self.shapes[*at].1.len() == 1 => Type::Offset,
            Meaning::Shape(_) => Type::Shape,
            Meaning::Piece(_) | Meaning::AllPieces => Type::Pieces,
            Meaning::Unknown => wanted,
        })
    }

    fn type_of_call(&self, Call { name, .. }: &Call<'a>) -> Parsed<Type> {
        match self.function(name.text) {
            Function::Margin(at) if self.margins[at].1.has_lists => return Ok(Type::List),
            Function::Builtin(_) => {}
            _ => return Ok(Type::Number),
        }
        if let Some(&(_, found)) = BUILTINS.iter().find(|builtin| builtin.0 == name.text) {
            return Ok(found);
        }
        let declared =
            ["`let`", "field", "layer", "margin"].into_iter().flat_map(|noun| self.names(noun));
        let known: Vec<_> = declared.chain(BUILTINS.map(|(name, _)| name)).collect();
        let help = match self.noun_of(name.text) {
            Some("piece") => "this piece has no numbers; count it with `count(…)`".into(),
            Some(noun) => format!("this is a {noun}, and takes no arguments"),
            None => suggest("choice", name.text, &known),
        };
        Err(name.fault(format!("there is no `{}(…)`", excerpt(name.text))).help(help))
    }

    fn type_of_product(
        &mut self,
        factors: &[Node<'a>],
        scope: &Scope<'a>,
        wanted: Type,
    ) -> Parsed<Type> {
        let mut product = Type::Number;
        for factor in factors {
            if product == Type::Number {
                product = self.type_of(
                    factor,
                    scope,
                    if wanted == Type::Shape { Type::Number } else { wanted },
                )?;
            }
        }
        Ok(product)
    }

    fn type_of_sum(&mut self, terms: &[Node<'a>], scope: &Scope<'a>, wanted: Type) -> Parsed<Type> {
        let (one, several) = match self.type_of(&terms[0], scope, wanted)? {
            Type::Cell => (Type::Cell, Type::Cells),
            Type::Offset => (Type::Offset, Type::Shape),
            other => return Ok(other),
        };
        for term in &terms[1..] {
            if self.type_of(term, scope, Type::Shape)? != Type::Offset {
                return Ok(several);
            }
        }
        Ok(one)
    }
}
