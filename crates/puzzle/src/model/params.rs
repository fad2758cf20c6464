//! Parameters: their statements, and where each gets its value on a board.

use super::error::Parsed;
use super::parser::Parser;
use super::resolve::Scope;
use super::tokens::Class;
use super::{Condition, Entry, Expr, Part};
use crate::board::Board;

/// A number with a name.
#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    /// What the model has to say to those whose file leaves it out.
    pub advice: Option<String>,
    default: Option<Expr>,
    pub(super) set: Option<i64>,
    /// Its place among the numbers that follow the size in a board's header.
    pub(crate) setting: Option<usize>,
    /// A file that leaves it out has none, and its default serves only boards that are made.
    pub is_optional: bool,
}

/// Where a parameter's value on a board comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Default,
    Header,
    Set,
}

pub enum Value<'a> {
    Known(i64),
    /// From the board, and the parameters before it.
    Computed(&'a Expr),
    Absent,
}

impl Param {
    #[inline]
    pub fn on(&self, board: &Board) -> (Value<'_>, Origin) {
        let in_header = self.setting.and_then(|at| board.settings().get(at));
        match (self.set, in_header, self.default.as_ref().filter(|_| !self.is_optional)) {
            (Some(number), ..) => (Value::Known(number), Origin::Set),
            (_, Some(&number), _) => (Value::Known(number), Origin::Header),
            (.., Some(&Expr::Integer(number))) => (Value::Known(number), Origin::Default),
            (.., default) => (default.map_or(Value::Absent, Value::Computed), Origin::Default),
        }
    }

    /// Its value on a board that is made, unless that depends on the board or there is none.
    pub fn constant(&self) -> Option<i64> {
        self.set.or(if let Some(Expr::Integer(number)) = self.default {
            Some(number)
        } else {
            None
        })
    }

    /// The value that a header which leaves it out gets without the board's having a say.
    pub(crate) fn assumed(&self) -> Option<i64> {
        self.constant().filter(|_| self.set.is_none() && !self.is_optional)
    }
}

impl Part<'_> {
    /// The parameter that it reads or asks for.
    pub(crate) fn param(self) -> Option<usize> {
        match self {
            Self::Number(Expr::Param(at)) | Self::Condition(Condition::Has(Entry::Param(at))) => {
                Some(*at)
            }
            _ => None,
        }
    }
}

impl Parser<'_> {
    pub fn param(&mut self) -> Parsed<()> {
        let name = self.new_name("parameter")?.to_owned();
        let has_default =
            !self.is_at_end_of_statement() && self.tokens.peek().class != Class::Quoted;
        let default =
            has_default.then(|| self.tokens.expect("=").and_then(|()| self.range())).transpose()?;
        let has_advice = self.tokens.peek().class == Class::Quoted;
        let advice = has_advice.then(|| self.tokens.string("advice")).transpose()?;
        self.defaults.push(default);
        self.model.params.push(Param {
            name,
            advice,
            default: None,
            set: None,
            setting: None,
            is_optional: false,
        });
        Ok(())
    }

    pub fn resolve_defaults(&mut self) -> Parsed<()> {
        for (at, written) in std::mem::take(&mut self.defaults).into_iter().enumerate() {
            let Some(written) = written else { continue };
            (self.bindings, self.guards) = (0, 0);
            let default = self.known(&written, &Scope::default())?;
            if Part::Number(&default).contains(|part| part.param() >= Some(at)) {
                return Err(written.fault("a default may use only the parameters above it"));
            }
            if self.model.params[at].is_optional && !matches!(default, Expr::Integer(_)) {
                return Err(written.fault("the default of a parameter with `?` is a whole number"));
            }
            self.model.params[at].default = Some(default);
        }
        Ok(())
    }
}
