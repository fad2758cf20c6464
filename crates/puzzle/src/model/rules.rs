//! Rules, with every name resolved and every `let` written out.

use gridproof_program::Relation;

use super::{KindId, Matrix};
use crate::board::Offset;

/// Names one of [`Model::tile_sets`](super::Model::tile_sets).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TilesId(pub usize);

/// A variable of a `for`. Those of one statement are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding(pub usize);

#[derive(Clone, Debug)]
pub struct Rule {
    pub name: String,
    pub source: RuleSource,
    pub over: Loops,
    pub demand: Demand,
    /// It says that a piece has one number, which the rows of other rules rely on.
    pub is_implicit: bool,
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
    /// [`Model::require_symmetry`](crate::model::Model::require_symmetry), or `--symmetric`.
    Symmetric,
}

#[derive(Clone, Debug)]
pub enum Demand {
    Holds(Condition),
    /// Its nodes, and perhaps the board's surround, are one group.
    Connected {
        graph: Graph,
        has_outside: bool,
    },
    Acyclic(Graph),
}

/// What `connected`, `acyclic` and `groups` take.
#[derive(Clone, Debug)]
pub struct Graph {
    pub nodes: Nodes,
    /// The variables around it that it depends on.
    pub inputs: Vec<Binding>,
}

#[derive(Clone, Debug)]
pub enum Nodes {
    /// The cells of one variable that pass its filter. They are joined by their sides, or to the cells of a second variable.
    Cells { members: Box<Loops>, joined: Option<Box<Loops>> },
    /// The cells of placements, each of which joins its own.
    Pieces(PieceList),
}

/// `for x in F, y in G if COND`. Without variables it runs once.
#[derive(Clone, Debug, Default)]
pub struct Loops {
    pub variables: Vec<Variable>,
    pub filter: Option<Condition>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub binding: Binding,
    pub family: Family,
}

/// What a variable ranges over.
#[derive(Clone, Debug)]
pub enum Family {
    /// One cell at a time.
    Cells(Cells),
    Groups(Grouping, TilesId),
    /// The cells with the same label in a layer.
    Regions(usize),
    Lines(TilesId),
    /// Of this height and width.
    Blocks(Box<[Expr; 2]>),
    /// In each of these orientations. Without any, a copy that a torus repeats comes again.
    Windows(Shape, Vec<Matrix>),
    /// Those that hold a cell, and perhaps have this area.
    Rectangles(Point, Option<Box<Expr>>),
    /// The groups that the placements make.
    Components(Box<Graph>),
    Pieces,
    /// From the first number to the second.
    Range(Box<[Expr; 2]>),
    /// The numbers of a margin's list, for a row or column from 1.
    List(usize, Box<Expr>),
    Offsets(Shape),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    Segments,
    Diagonals,
    Rows,
    Cols,
    Regions,
}

/// Rows downwards and columns to the right.
pub type Step = [Expr; 2];

#[derive(Clone, Debug)]
pub enum Shape {
    /// In row-major order, and each once.
    Fixed(Vec<Offset>),
    Computed(Vec<Step>),
}

/// One cell, or a place off the board.
#[derive(Clone, Debug)]
pub struct Point {
    /// The variable whose first cell it starts from. Without one, that is the board's first.
    pub origin: Option<Binding>,
    pub step: Option<Box<Step>>,
}

/// A set of cells.
#[derive(Clone, Debug)]
pub enum Cells {
    Bound(Binding),
    Shifted(Point, Shape),
    Rays(Point, Shape, TilesId),
    Tiles(TilesId),
    /// A row and a column, from 0, which the board must have.
    Fixed(usize, usize),
    Union(Vec<Cells>),
    Between(Point, Point),
    /// Those with the same label in a layer as this one.
    Region(usize, Point),
    /// Only the first may be a group.
    Both(Box<[Cells; 2]>),
    Without(Box<[Cells; 2]>),
    /// The cells of one variable that pass a filter which the board decides.
    Filtered(Box<Loops>),
    /// The board decides which.
    Choice(Box<(Condition, [Cells; 2])>),
    /// The cells of the second set, while a variable holds each of the first.
    Moved(Box<(Cells, Binding, Cells)>),
    /// The group that a variable holds.
    Component(Binding),
    /// The group that holds a cell.
    Group(Box<Graph>, Point),
}

#[derive(Clone, Debug)]
pub enum Condition {
    Compare(Comparison),
    Not(Box<Condition>),
    /// These two are read from the left, and only until the board has decided them.
    And(Vec<Condition>),
    Or(Vec<Condition>),
    Implies(Box<[Condition; 2]>),
    Iff(Box<[Condition; 2]>),
    All(Box<(Loops, Condition)>),
    Among(Point, Cells),
    Has(Entry),
    /// Each is a layer and a cell.
    SameLabel([(usize, Point); 2]),
    /// No two of these placements have the same number.
    Distinct(Count),
    Runs(Box<Runs>),
    Memoized(Box<(Memo, Condition)>),
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub left: Expr,
    pub relation: Relation,
    pub right: Expr,
}

#[derive(Clone, Debug)]
pub struct Runs {
    pub pieces: PieceList,
    pub line: Cells,
    pub lengths: List,
}

#[derive(Clone, Debug)]
pub enum List {
    Written(Vec<Expr>),
    /// A margin, and the row or column in it from 1.
    Margin(usize, Expr),
}

/// A number that a board may hold.
#[derive(Clone, Debug)]
pub enum Entry {
    Value(Point),
    /// A field of a pattern.
    Field(usize, Point),
    Layer(usize, Point),
    /// A margin, and the row or column in it from 1.
    Margin(usize, Box<Expr>),
    Param(usize),
}

/// An axis is 0 for rows and 1 for columns.
#[derive(Clone, Debug)]
pub enum Expr {
    Integer(i64),
    Param(usize),
    Read(Entry),
    Count(Count),
    /// The sum of the numbers that these placements carry.
    Numbers(Count),
    Add(Vec<Expr>),
    /// Only the last factor may depend on the placements.
    Product(Vec<Expr>),
    Sum(Box<(Loops, Expr)>),
    /// Along an axis, the offset that a variable holds. A number is held on axis 0.
    Held(Binding, usize),
    /// The board's extent along an axis.
    Side(usize),
    /// Along an axis, from 1.
    Position(usize, Point),
    Size(Cells),
    Abs(Box<Expr>),
    /// The greatest if the flag is set, and else the least, over some loops that the board decides.
    Extreme(bool, Vec<(Loops, Expr)>),
    /// One that depends on the placements is a whole side of a comparison, whose other side does not.
    ProductOver(Box<(Loops, Expr)>),
    Choice(Box<(Condition, [Expr; 2])>),
    /// The board decides the divisor, here and in the next.
    Quotient(Box<[Expr; 2]>),
    Remainder(Box<[Expr; 2]>),
    Memoized(Box<(Memo, Expr)>),
}

/// Marks a loop in a `let` that the board alone decides, so that it need not be run twice with the same inputs.
#[derive(Clone, Debug)]
pub struct Memo {
    /// Loops with the same id differ only in their inputs.
    pub id: [usize; 2],
    /// All that it takes from the variables around it: these numbers, and the cells that these hold.
    pub numbers: Vec<Expr>,
    pub groups: Vec<Binding>,
}

impl Default for Expr {
    fn default() -> Self {
        Self::Integer(0)
    }
}

#[derive(Clone, Debug)]
pub struct Count {
    pub pieces: PieceList,
    pub place: Option<(Contact, Cells)>,
}

/// How a placement must meet a set of cells to be counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contact {
    At,
    Reaching,
    /// It is at no other cell.
    Within,
    /// It is at all of them, and at no other.
    Exactly,
    /// Its row and column are those of one of the cells.
    Anchored,
}

#[derive(Clone, Debug)]
pub enum PieceList {
    All,
    Some {
        /// In ascending order.
        kinds: Vec<KindId>,
        /// Those that depend on variables or on the board.
        selected: Vec<Selector>,
    },
}

/// The placements of a piece, perhaps only those with one number.
#[derive(Clone, Debug)]
pub struct Selector {
    pub piece: PieceRef,
    pub number: Option<Expr>,
}

#[derive(Clone, Copy, Debug)]
pub enum PieceRef {
    Named(usize),
    /// In one of its turns.
    Kind(KindId),
    Bound(Binding),
}

impl Condition {
    /// Whether it looks at no cell but through its parts.
    pub fn is_connective_or_comparison(&self) -> bool {
        matches!(
            self,
            Self::Compare(_)
                | Self::Not(_)
                | Self::And(_)
                | Self::Or(_)
                | Self::Implies(_)
                | Self::Iff(_)
        )
    }
}

impl Cells {
    /// Whether it depends on the placements.
    #[inline]
    pub fn is_group(&self) -> bool {
        match self {
            Self::Both(parts) => parts[0].is_group(),
            other => matches!(other, Self::Component(_) | Self::Group(..)),
        }
    }

    /// The variable that holds the group which it is, or is a part of.
    pub fn holder(&self) -> Option<Binding> {
        match self {
            Self::Both(parts) => parts[0].holder(),
            Self::Component(binding) => Some(*binding),
            _ => None,
        }
    }
}

impl Family {
    /// Whether its members depend on the placements.
    #[inline]
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Components(_)) || matches!(self, Self::Cells(set) if set.is_group())
    }
}

impl Loops {
    #[inline]
    pub fn is_open(&self) -> bool {
        self.variables.iter().any(|it| it.family.is_open())
    }
}

impl Point {
    pub fn of(binding: Binding) -> Self {
        Self { origin: Some(binding), step: None }
    }
}

impl Rule {
    /// A rule without variables that compares two numbers.
    pub(super) fn plain(name: String, source: RuleSource, comparison: Comparison) -> Self {
        Self {
            name,
            source,
            over: Loops::default(),
            demand: Demand::Holds(Condition::Compare(comparison)),
            is_implicit: false,
        }
    }

    /// Its variable, if it has one and no other, and no `if`.
    pub fn only_variable(&self) -> Option<&Variable> {
        match (&self.over.variables[..], &self.over.filter) {
            ([only], None) if !only.family.is_open() => Some(only),
            _ => None,
        }
    }

    /// Its demand, if that is one comparison.
    pub fn comparison(&self) -> Option<&Comparison> {
        if let Demand::Holds(Condition::Compare(comparison)) = &self.demand {
            Some(comparison)
        } else {
            None
        }
    }
}
