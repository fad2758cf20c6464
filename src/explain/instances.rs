//! A program's rows, grouped by the instance of a rule that asks for them.

use std::collections::BTreeSet;

use crate::ground::Ground;
use crate::model::{Model, RuleSource};
use crate::program::{Program, Relation, RowId, Var};

pub(super) struct Instances<'a> {
    pub program: &'a Program,
    /// The rows of one instance after the other, and where each instance's begin.
    rows: Vec<RowId>,
    starts: Vec<usize>,
    /// For each auxiliary variable, the rows that define it. They hold whichever instances do.
    definitions: Vec<Vec<RowId>>,
    num_placements: usize,
    /// The row of `--bound`.
    goal: Option<RowId>,
}

/// Some instances as a program over their own variables.
pub(super) struct Excerpt {
    pub program: Program,
    /// For each row, its instance, unless it defines a variable.
    pub owners: Vec<Option<usize>>,
    /// The instance that has become the cost, and the most that it allows.
    pub goal: Option<(usize, i64)>,
}

impl<'a> Instances<'a> {
    pub fn new(model: &Model, ground: &'a Ground) -> Self {
        let (program, num_placements) = (&**ground.program(), ground.placements().len());
        let mut definitions = vec![Vec::new(); program.num_vars() - num_placements];
        let (mut rows, mut starts, mut goal) = (Vec::new(), Vec::new(), None);
        for row in (0..program.num_rows()).map(RowId::new) {
            if let Some(var) = ground.defined_by(row) {
                definitions[var.index() - num_placements].push(row);
                continue;
            }
            let origin = ground.origin(row);
            if rows.last().is_none_or(|&last| ground.origin(last) != origin) {
                starts.push(rows.len());
            }
            if origin.rule(model).is_some_and(|rule| rule.source == RuleSource::Bound) {
                goal = Some(row);
            }
            rows.push(row);
        }
        starts.push(rows.len());
        Self { program, rows, starts, definitions, num_placements, goal }
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn has_goal(&self) -> bool {
        self.goal.is_some()
    }

    pub fn rows(&self, instance: usize) -> &[RowId] {
        &self.rows[self.starts[instance]..self.starts[instance + 1]]
    }

    /// With `lifts_goal`, a bound on the objective is minimised against, which engines do far better than
    /// they refute it as a row.
    pub fn excerpt(&self, chosen: &[usize], lifts_goal: bool) -> Excerpt {
        let owned =
            chosen.iter().flat_map(|&at| self.rows(at).iter().map(move |&row| (row, Some(at))));
        let mut rows: Vec<_> = owned.collect();
        let (mut vars, mut defined, mut next) = (Vec::new(), BTreeSet::new(), 0);
        while let Some(&(row, _)) = rows.get(next) {
            for &var in self.program.row(row).vars() {
                vars.push(var);
                if let Some(at) = var.index().checked_sub(self.num_placements)
                    && defined.insert(at)
                {
                    rows.extend(self.definitions[at].iter().map(|&row| (row, None)));
                }
            }
            next += 1;
        }
        vars.sort_unstable();
        vars.dedup();

        let mut excerpt = Excerpt { program: Program::default(), owners: Vec::new(), goal: None };
        excerpt.program.add_vars(vars.len());
        let mut terms = Vec::new();
        for (id, owner) in rows {
            let row = self.program.row(id);
            terms.clear();
            let renamed = |var: Var| Var::new(vars.partition_point(|&other| other < var));
            terms.extend(row.terms().map(|(var, weight)| (renamed(var), weight)));
            if let Some(owner) = owner.filter(|_| lifts_goal && self.goal == Some(id)) {
                let sign = if row.relation() == Relation::AtLeast { -1 } else { 1 };
                excerpt.program.set_objective(self.program.objective().sense, 0);
                let costs = excerpt.program.costs_mut();
                terms.iter().for_each(|&(var, weight)| costs[var.index()] = sign * weight);
                excerpt.goal = Some((owner, sign * row.rhs()));
            } else {
                excerpt.program.add_row(&terms, row.relation(), row.rhs());
                excerpt.owners.push(owner);
            }
        }
        excerpt
    }
}

impl Excerpt {
    /// The instances behind some rows, in ascending order.
    pub fn owners_of(&self, rows: impl IntoIterator<Item = RowId>) -> Vec<usize> {
        let owners: BTreeSet<_> =
            rows.into_iter().filter_map(|row| self.owners[row.index()]).collect();
        owners.into_iter().collect()
    }
}
