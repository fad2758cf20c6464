//! A row that bounds the cost itself, as `--bound` adds one.

use super::{Program, Relation, RowId, Var};

/// A row that says no more than that the cost is at most `most`.
#[derive(Clone, Copy, Debug)]
pub struct Cutoff {
    pub row: RowId,
    pub most: i64,
}

impl Program {
    /// All such rows, in their order.
    #[doc(hidden)]
    pub fn cutoffs(&self) -> impl Iterator<Item = Cutoff> {
        let cost = |at: usize| self.common_cost().unwrap_or_else(|| self.costs()[at]);
        let costs = (0..self.num_vars()).map(move |at| (Var::new(at), cost(at)));
        let costs = costs.filter(|&(_, cost)| cost != 0);
        let length = costs.clone().count();
        self.rows().enumerate().filter_map(move |(at, row)| {
            let sign = match row.relation() {
                _ if length == 0 || row.vars().len() != length => return None,
                Relation::AtMost => 1,
                Relation::AtLeast => -1,
                Relation::Equal => return None,
            };
            let is_cost = row.terms().map(|(var, weight)| (var, sign * weight)).eq(costs.clone());
            is_cost.then(|| Cutoff { row: RowId::new(at), most: sign * row.rhs() })
        })
    }

    /// The tightest of the [`cutoffs`](Self::cutoffs).
    #[doc(hidden)]
    pub fn cutoff(&self) -> Option<Cutoff> {
        self.cutoffs().min_by_key(|cutoff| cutoff.most)
    }

    /// The same variables, costs and graphs with only some of the rows.
    pub(crate) fn with_rows(&self, rows: &[RowId]) -> Self {
        let mut copy = Self {
            costs: self.costs.clone(),
            objective: self.objective,
            graphs: self.graphs.clone(),
            distinguishing: self.distinguishing.clone(),
            ..Self::default()
        };
        copy.vars.reserve(self.num_terms());
        for row in rows.iter().map(|&id| self.row(id)) {
            if row.is_unit() {
                copy.add_unit_row(row.vars(), row.relation(), row.rhs());
            } else {
                copy.add_row(&row.terms().collect::<Vec<_>>(), row.relation(), row.rhs());
            }
        }
        copy
    }
}
