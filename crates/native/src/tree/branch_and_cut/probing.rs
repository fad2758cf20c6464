//! Presolve by probing (Savelsbergh): each literal of a weighted row is made true in turn.
//!
//! If propagation then fails, the literal is false. If it leaves one of the variable's rows with a surplus, that row can ask for
//! the surplus whenever the literal is true, which tightens its coefficient.

use super::pool::{Inequality, Pool};
use crate::problem::index::Index;
use crate::problem::{Lit, Problem};
use crate::tree::state::{State, UNFORCED};

/// The work that it may take for each item of the problem.
const EFFORT: u64 = 200;

struct Prober<'a, 'p> {
    state: State<'a>,
    pool: &'p mut Pool,
    /// The latest form of each row, unless it always holds.
    forms: Vec<Option<u32>>,
    /// So many literals of the trail have a row of their own.
    stated: usize,
}

/// Gives a pool of the index's rows their tighter forms, and returns the work.
pub(super) fn tighten(index: &Index<'_>, pool: &mut Pool) -> u64 {
    let forms = (0..index.problem.num_constraints() as u32).map(Some).collect();
    let mut prober = Prober { state: State::new(index, true), pool, forms, stated: 0 };
    if !(prober.state.reset() && prober.state.propagate() && prober.probe_all()) {
        prober.pool.add_propagated(Inequality { terms: Vec::new(), degree: 1 }, None);
    }
    prober.state.work + 4 * index.size()
}

impl Prober<'_, '_> {
    /// False if there is no solution.
    fn probe_all(&mut self) -> bool {
        let index = self.state.index;
        let is_weighted =
            |lit: Lit| index.occurrences.of(lit).iter().any(|&id| index.heaviest[id as usize] > 1);
        for lit in (0..2 * index.problem.num_vars() as u32).map(Lit::from_index) {
            let is_worth =
                self.state.work < EFFORT * index.size() && (is_weighted(lit) || is_weighted(!lit));
            if is_worth && self.state.is_free(lit) && !self.probe(lit) {
                self.state.assign(!lit, UNFORCED);
                self.state_units();
                if !self.state.propagate() {
                    return false;
                }
            }
        }
        self.state_units();
        (0..self.forms.len()).for_each(|id| self.drop_fixed(id));
        true
    }

    /// False if the literal fails.
    fn probe(&mut self, lit: Lit) -> bool {
        let (index, len) = (self.state.index, self.state.trail.len());
        self.state.assign(lit, UNFORCED);
        let holds = self.state.propagate();
        let rows =
            [lit, !lit].into_iter().flat_map(|it| index.occurrences.of(it)).map(|&id| id as usize);
        for id in rows.filter(|&id| holds && index.heaviest[id] > 1) {
            let Some(form) = self.forms[id].filter(|_| self.state.residuals[id].need < 0) else {
                continue;
            };
            let row = self.pool.problem.constraint(form as usize);
            let held: i64 =
                row.terms().filter(|it| self.state.value(it.0) == Some(true)).map(|it| it.1).sum();
            self.state.work += 2 * row.lits.len() as u64;
            // No weight grows past those of the given row, so that sums stay in range.
            if held > row.degree
                && held <= index.problem.constraint(id).degree + index.problem.constraint(id).slack
            {
                let terms = row.terms().chain([(!lit, held - row.degree)]).collect();
                let (terms, degree) = Problem::merge_terms(terms, held);
                self.state.work += 40 * terms.len() as u64;
                self.replace(id, Inequality { terms, degree });
            }
        }
        self.state.undo(len);
        holds
    }

    fn replace(&mut self, id: usize, inequality: Inequality) {
        self.forms[id].inspect(|&old| self.pool.is_needed[old as usize] = false);
        self.forms[id] = self.pool.add_propagated(inequality, self.forms[id]);
    }

    fn state_units(&mut self) {
        for &lit in &self.state.trail[self.stated..] {
            self.pool.add_propagated(Inequality { terms: vec![(lit, 1)], degree: 1 }, None);
        }
        self.stated = self.state.trail.len();
    }

    fn drop_fixed(&mut self, id: usize) {
        let Some(row) = self.forms[id].map(|form| self.pool.problem.constraint(form as usize))
        else {
            return;
        };
        if !row.lits.iter().all(|&lit| self.state.is_free(lit)) {
            let held: i64 =
                row.terms().filter(|it| self.state.value(it.0) == Some(true)).map(|it| it.1).sum();
            let terms = row.terms().filter(|it| self.state.is_free(it.0)).collect();
            self.replace(id, Inequality { terms, degree: row.degree - held });
        }
    }
}
