//! Rules and sums, with every name resolved.

use gridproof_program::Relation;

use super::KindId;
use crate::board::Offset;

/// Names one of [`Model::tile_sets`](super::Model::tile_sets).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TilesId(pub usize);

/// A variable of a `for`: 0 is the innermost one in scope, 1 the one around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding(pub usize);

#[derive(Clone, Debug)]
pub struct Rule {
    pub name: String,
    pub source: RuleSource,
    pub family: Option<Family>,
    /// What stands before `implies`.
    pub premise: Option<Comparison>,
    pub demand: Comparison,
}

/// Who asked for a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RuleSource {
    /// The model's text.
    Model,
    /// [`Model::give`](crate::model::Model::give), or `--given`.
    Given,
    /// [`Model::bound`](crate::model::Model::bound), or `--bound`.
    Bound,
}

/// What a `for` ranges over.
#[derive(Clone, Debug)]
pub enum Family {
    /// One cell at a time.
    Cells(Cells),
    Groups(Grouping, TilesId),
    Pieces,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    Segments,
    Diagonals,
    Rows,
    Cols,
    Regions,
}

/// A set of cells.
#[derive(Clone, Debug)]
pub enum Cells {
    Bound(Binding),
    Shifted(Binding, Vec<Offset>),
    Rays(Binding, Vec<Offset>, TilesId),
    Tiles(TilesId),
    /// A row and a column, from 0.
    Fixed(usize, usize),
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub left: Expr,
    pub relation: Relation,
    pub right: Expr,
}

#[derive(Clone, Debug)]
pub enum Expr {
    Integer(i64),
    Param(usize),
    Value(Binding),
    Count(Count),
    Add(Vec<Expr>),
    /// Only the last factor may depend on the placements.
    Product(Vec<Expr>),
    Sum(Box<Sum>),
}

impl Default for Expr {
    fn default() -> Self {
        Self::Integer(0)
    }
}

#[derive(Clone, Debug)]
pub struct Sum {
    pub term: Expr,
    pub family: Family,
    pub condition: Option<Comparison>,
}

#[derive(Clone, Debug)]
pub struct Count {
    pub pieces: PieceList,
    pub place: Option<(Contact, Cells)>,
}

/// How a placement must meet some cell of a set to be counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contact {
    At,
    Reaching,
}

#[derive(Clone, Debug)]
pub enum PieceList {
    All,
    Some {
        /// In ascending order.
        kinds: Vec<KindId>,
        /// Variables that range over the pieces.
        bound: Vec<Binding>,
    },
}

impl Expr {
    /// Shows `look` this expression and all those inside it.
    pub fn visit(&self, look: &mut impl FnMut(&Self)) {
        look(self);
        match self {
            Self::Add(parts) | Self::Product(parts) => {
                parts.iter().for_each(|part| part.visit(look))
            }
            Self::Sum(sum) => {
                sum.term.visit(look);
                sum.condition.iter().for_each(|condition| condition.visit(look));
            }
            Self::Integer(_) | Self::Param(_) | Self::Value(_) | Self::Count(_) => {}
        }
    }

    pub fn has_count(&self) -> bool {
        let mut found = false;
        self.visit(&mut |expr| found |= matches!(expr, Self::Count(_)));
        found
    }
}

impl Comparison {
    pub fn visit(&self, look: &mut impl FnMut(&Expr)) {
        self.left.visit(look);
        self.right.visit(look);
    }
}

impl Rule {
    pub fn visit(&self, look: &mut impl FnMut(&Expr)) {
        self.premise.iter().chain([&self.demand]).for_each(|comparison| comparison.visit(look));
    }
}
