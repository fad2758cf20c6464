//! Gives each constraint to the propagator that suits it, and runs the cheapest first.

use super::clauses::Clauses;
use super::components::Components;
use super::graphs::Graphs;
use super::groups::Grouper;
use super::pairs::Pairs;
use super::rows::Rows;
use super::sums::Sums;
use super::trail::{Propagated, Reason, Trail};
use crate::problem::{Constraint, Lit, Problem};
use crate::simplify::Counters;

pub(super) struct Propagators {
    pub pairs: Pairs,
    pub clauses: Clauses,
    pub rows: Rows,
    sums: Sums,
    components: Components,
    pub graphs: Graphs,
    /// How much of the trail the pairs have seen, and how much the others.
    paired: usize,
    counted: usize,
}

fn is_long_clause(constraint: Constraint<'_>) -> bool {
    constraint.is_clause() && constraint.lits.len() > 2
}

impl Propagators {
    pub fn new(problem: &Problem, counters: &Counters) -> Self {
        let num_vars = problem.num_vars() + counters.added.len();
        let (mut grouper, mut rows, mut sums) = (None, Vec::new(), Vec::new());
        for (id, constraint) in (0..).zip(problem.constraints()) {
            if constraint.is_at_most_one() || is_long_clause(constraint) {
                continue;
            }
            let group = || grouper.get_or_insert_with(|| Grouper::new(problem)).group(id);
            match (constraint.slack > 0).then(group).flatten() {
                Some(sum) => sums.push(sum),
                None => rows.push(constraint),
            }
        }
        let clauses = problem.constraints().filter(|&it| is_long_clause(it)).map(|it| it.lits);
        let (mut pairs, mut triples) = (Pairs::new(problem, num_vars), Vec::new());
        for addition in &counters.additions {
            match Vec::from_iter(addition.clause())[..] {
                [one, other] => pairs.add(one, other),
                ref lits => triples.extend_from_slice(lits),
            }
        }
        Self {
            pairs,
            clauses: Clauses::new(num_vars, clauses.chain(triples.chunks(3))),
            rows: Rows::new(problem, num_vars, &rows),
            sums: Sums::new(num_vars, sums),
            components: Components::new(problem, num_vars),
            graphs: Graphs::new(problem, num_vars),
            paired: 0,
            counted: 0,
        }
    }

    pub fn add_var(&mut self) {
        self.pairs.add_var();
        self.clauses.add_var();
        self.rows.add_var();
        self.sums.add_var();
        self.components.add_var();
        self.graphs.add_var();
    }

    /// Extends the trail until nothing more is implied, or up to a conflict.
    pub fn propagate(&mut self, trail: &mut Trail) -> Propagated {
        loop {
            self.propagate_rows(trail)?;
            self.components.propagate(trail)?;
            if self.counted == trail.lits.len() {
                self.graphs.propagate(trail)?;
            }
            if self.counted == trail.lits.len() {
                return Ok(());
            }
        }
    }

    /// The same without the graphs.
    pub fn propagate_rows(&mut self, trail: &mut Trail) -> Propagated {
        loop {
            while let Some(&lit) = trail.lits.get(self.paired) {
                self.paired += 1;
                self.pairs.propagate(trail, !lit)?;
            }
            if let Some(&lit) = trail.lits.get(self.counted) {
                self.counted += 1;
                self.sums.wake(!lit);
                self.components.wake(!lit);
                self.graphs.wake(!lit);
                self.rows.propagate(trail, !lit)?;
                self.clauses.propagate(trail, !lit)?;
                continue;
            }
            self.sums.propagate(trail)?;
            if self.counted == trail.lits.len() {
                return Ok(());
            }
        }
    }

    /// To be called before the trail is cut back to the start of a level, at this length.
    pub fn undo(&mut self, trail: &Trail, len: usize) {
        trail.lits[len..self.counted].iter().for_each(|&lit| self.rows.undo(!lit));
        self.sums.undo();
        self.components.undo(len);
        self.graphs.undo(len);
        (self.paired, self.counted) = (len, len);
    }

    /// Adds the other literals of the clause that implied a literal, or all of one that failed. They were false before,
    /// and those that are false at the root may be left out.
    #[inline]
    pub fn explain(
        &mut self,
        trail: &mut Trail,
        reason: Reason,
        implied: Option<Lit>,
        out: &mut Vec<Lit>,
    ) {
        match reason {
            Reason::None => {}
            Reason::Pair(lit) => out.push(lit),
            Reason::Clause(id) => {
                out.extend(self.clauses.lits(id).filter(|&lit| implied != Some(lit)))
            }
            Reason::Row(id) => self.rows.explain(trail, id, implied, out),
            Reason::Sum(id) => self.sums.explain(trail, id, implied, out),
            Reason::Component(id) => self.components.explain(trail, id, implied, out),
            Reason::Cut(id) => self.graphs.explain(trail, id, implied, out),
        }
    }
}
