//! A 0-1 linear program: all that an engine sees of a puzzle.
//!
//! A program always *minimises* its cost. [`Objective`] turns a cost into the value that the model's
//! author asked about.

mod closure;
mod costs;
mod cutoff;
mod graph;
mod row;

use std::collections::TryReserveError;

pub use closure::Closure;
use costs::Costs;
pub use graph::{Cut, Demand, Gate, Graph, Literal, Node, Question};
pub use row::{Relation, Row, RowId, Var};
use serde::{Deserialize, Serialize};

use crate::Assignment;

/// No row's weights and right-hand side, nor the costs and their offset, add up to more than this in
/// absolute value, so an engine may add and subtract a few such sums in an `i64`.
pub const MAX_MAGNITUDE: i64 = 1_000_000_000_000_000_000;

/// What the model asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sense {
    /// The least value.
    Minimize,
    /// The greatest value.
    Maximize,
    /// Any solution.
    #[default]
    Satisfy,
}

/// The way from a program's cost to the model's value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Objective {
    /// What the model asks for.
    pub sense: Sense,
    /// The value of the assignment that costs nothing.
    pub offset: i64,
}

impl Objective {
    /// The program's cost itself, to be minimised.
    #[doc(hidden)]
    pub const COST: Self = Self { sense: Sense::Minimize, offset: 0 };

    /// `-1` where the model maximises, else `1`.
    pub fn sign(self) -> i64 {
        if self.sense == Sense::Maximize { -1 } else { 1 }
    }

    /// The model's value for a cost.
    pub fn value(self, cost: i64) -> i64 {
        self.offset.saturating_add(cost.saturating_mul(self.sign()))
    }
}

/// A row's terms begin where those of the row before it end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct RowHead {
    end: u32,
    form: u32,
}

/// All of a row but its variables. Rows that follow each other mostly share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct RowForm {
    /// Where its weights begin, or `UNIT` where every weight is 1 and none is stored.
    weights: u32,
    relation: Relation,
    rhs: i64,
}

const UNIT: u32 = u32::MAX;

/// Minimise a sum of costs over 0-1 variables, subject to linear rows.
///
/// Within a row each variable stands once, in ascending order, with a weight other than 0.
/// A row may be empty, and a program may have no variables or no rows.
///
/// Its serialised form is for passing it between processes of one release. To keep one, use `gridproof export`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    costs: Costs,
    objective: Objective,
    heads: Vec<RowHead>,
    forms: Vec<RowForm>,
    vars: Vec<Var>,
    weights: Vec<i64>,
    graphs: Vec<Graph>,
    distinguishing: Option<Vec<Var>>,
}

impl Program {
    /// The number of variables.
    #[inline]
    pub fn num_vars(&self) -> usize {
        self.costs.len()
    }

    /// The number of rows.
    #[inline]
    pub fn num_rows(&self) -> usize {
        self.heads.len()
    }

    /// The number of terms in all rows together.
    #[inline]
    pub fn num_terms(&self) -> usize {
        self.vars.len()
    }

    /// The bytes that its rows take.
    #[doc(hidden)]
    pub fn bytes_of_rows(&self) -> usize {
        size_of_val(&self.heads[..])
            + size_of_val(&self.forms[..])
            + size_of_val(&self.vars[..])
            + size_of_val(&self.weights[..])
    }

    /// The bytes that it takes, with its costs written out.
    #[doc(hidden)]
    pub fn bytes(&self) -> usize {
        let graphs: usize = self.graphs.iter().map(Graph::bytes).sum();
        self.bytes_of_rows() + self.num_vars() * size_of::<i64>() + graphs
    }

    /// What is asked of connected groups. Only an engine that [says so](crate::Engine::takes_graphs) is handed any.
    #[inline]
    #[doc(hidden)]
    pub fn graphs(&self) -> &[Graph] {
        &self.graphs
    }

    /// The variables that tell solutions apart, in ascending order, where not all do. No other has a cost
    /// that these leave open.
    #[inline]
    #[doc(hidden)]
    pub fn distinguishing(&self) -> Option<&[Var]> {
        self.distinguishing.as_deref()
    }

    /// What each variable costs when it is true.
    #[inline]
    pub fn costs(&self) -> &[i64] {
        self.costs.as_slice()
    }

    /// The cost of every variable, where that is known to be the same without a look at each.
    #[inline]
    #[doc(hidden)]
    pub fn common_cost(&self) -> Option<i64> {
        self.costs.common()
    }

    /// The way from a cost to the model's value.
    #[inline]
    pub fn objective(&self) -> Objective {
        self.objective
    }

    /// One row.
    #[inline(always)]
    pub fn row(&self, id: RowId) -> Row<'_> {
        let start = id.index().checked_sub(1).map_or(0, |before| self.heads[before].end);
        let RowHead { end, form } = self.heads[id.index()];
        let RowForm { weights, relation, rhs } = self.forms[form as usize];
        let vars = &self.vars[start as usize..end as usize];
        let weights = (weights != UNIT).then(|| &self.weights[weights as usize..][..vars.len()]);
        Row { vars, weights, relation, rhs }
    }

    /// Every row, in the order of their ids.
    #[inline]
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (0..self.num_rows()).map(
            #[inline(always)]
            |at| self.row(RowId::new(at)),
        )
    }

    /// The cost of an assignment.
    pub fn cost(&self, assignment: &Assignment) -> i64 {
        let values = assignment.values();
        match self.common_cost() {
            Some(cost) => cost * values.iter().filter(|&&value| value).count() as i64,
            None => self.costs().iter().zip(values).map(|(cost, &it)| cost * i64::from(it)).sum(),
        }
    }

    /// Whether an assignment has one value for each variable and meets every constraint.
    pub fn accepts(&self, assignment: &Assignment) -> bool {
        assignment.len() == self.num_vars()
            && self.rows().all(|row| row.holds(assignment))
            && self.graphs.iter().all(|graph| graph.holds(assignment))
    }
}

/// Building. The caller keeps to the order of terms and to [`MAX_MAGNITUDE`].
impl Program {
    /// Empties the program and keeps its buffers.
    #[doc(hidden)]
    pub fn clear(&mut self) {
        self.costs.reset(0, 0);
        self.objective = Objective::default();
        self.heads.clear();
        self.forms.clear();
        self.vars.clear();
        self.weights.clear();
        self.graphs.clear();
        self.distinguishing = None;
    }

    #[doc(hidden)]
    pub fn add_graph(&mut self, graph: Graph) {
        self.graphs.push(graph);
    }

    #[doc(hidden)]
    pub fn take_graphs(&mut self) -> Vec<Graph> {
        std::mem::take(&mut self.graphs)
    }

    #[doc(hidden)]
    pub fn set_distinguishing(&mut self, vars: Option<Vec<Var>>) {
        self.distinguishing = vars;
    }

    /// Adds the row that one of some literals is true. They are in the order of their variables.
    #[doc(hidden)]
    pub fn add_clause(&mut self, any: &[Literal]) -> RowId {
        let terms: Vec<_> = any.iter().map(|it| (it.var, if it.value { 1 } else { -1 })).collect();
        let negated = any.iter().filter(|it| !it.value).count();
        self.add_row(&terms, Relation::AtLeast, 1 - negated as i64)
    }

    /// Makes room for more rows and terms, where running out of memory must not end the process.
    #[inline]
    #[doc(hidden)]
    pub fn try_reserve(&mut self, rows: usize, terms: usize) -> Result<(), TryReserveError> {
        self.heads.try_reserve(rows)?;
        self.forms.try_reserve(rows)?;
        self.vars.try_reserve(terms)
    }

    #[doc(hidden)]
    pub fn try_reserve_costs(&mut self) -> Result<(), TryReserveError> {
        self.costs.try_reserve()
    }

    #[inline]
    #[doc(hidden)]
    pub fn try_reserve_weights(&mut self, terms: usize) -> Result<(), TryReserveError> {
        self.weights.try_reserve(terms)
    }

    #[doc(hidden)]
    pub fn set_objective(&mut self, sense: Sense, offset: i64) {
        self.objective = Objective { sense, offset };
    }

    /// Adds `count` variables that cost nothing, and returns the first.
    #[inline]
    #[doc(hidden)]
    pub fn add_vars(&mut self, count: usize) -> Var {
        let first = Var::new(self.costs.len());
        self.costs.grow(count);
        first
    }

    #[inline]
    #[doc(hidden)]
    pub fn costs_mut(&mut self) -> &mut [i64] {
        self.costs.as_mut_slice()
    }

    /// Gives every variable the same cost.
    #[doc(hidden)]
    pub fn set_common_cost(&mut self, cost: i64) {
        self.costs.reset(self.num_vars(), cost);
    }

    /// Adds a row in which every weight is 1.
    #[inline]
    #[doc(hidden)]
    pub fn add_unit_row(&mut self, vars: &[Var], relation: Relation, rhs: i64) -> RowId {
        let start = self.vars.len();
        self.vars.extend_from_slice(vars);
        self.close_row(start, UNIT, relation, rhs)
    }

    #[doc(hidden)]
    pub fn add_row(&mut self, terms: &[(Var, i64)], relation: Relation, rhs: i64) -> RowId {
        debug_assert!(terms.iter().all(|&(_, weight)| weight != 0));
        let start = self.vars.len();
        self.vars.extend(terms.iter().map(|&(var, _)| var));
        let mut weights = UNIT;
        if terms.iter().any(|&(_, weight)| weight != 1) {
            weights = self.weights.len() as u32;
            self.weights.extend(terms.iter().map(|&(_, weight)| weight));
        }
        self.close_row(start, weights, relation, rhs)
    }

    #[inline]
    fn close_row(&mut self, start: usize, weights: u32, relation: Relation, rhs: i64) -> RowId {
        debug_assert!(self.vars[start..].is_sorted_by(|a, b| a < b));
        let form = RowForm { weights, relation, rhs };
        if self.forms.last() != Some(&form) {
            self.forms.push(form);
        }
        self.heads.push(RowHead { end: self.vars.len() as u32, form: self.forms.len() as u32 - 1 });
        RowId::new(self.heads.len() - 1)
    }
}
