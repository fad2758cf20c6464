//! Linear rows, each with a count of the weight that it can still lose. The limit on the cost is the last of them.

use std::cmp::Reverse;

use super::by_lit::ByLit;
use super::trail::{Conflict, Propagated, Reason, Trail};
use crate::problem::{Constraint, Lit, Problem};

struct Row {
    /// The heaviest first.
    terms: Box<[(Lit, i64)]>,
    /// The weight that may be false.
    allowance: i64,
}

#[derive(Clone, Copy)]
struct Counter {
    slack: i64,
    heaviest: i64,
}

pub(super) struct Rows {
    rows: Vec<Row>,
    counters: Vec<Counter>,
    occurrences: ByLit<(u32, i64)>,
}

impl Row {
    fn new(terms: impl Iterator<Item = (Lit, i64)>, allowance: i64) -> Self {
        let mut terms: Box<[_]> = terms.collect();
        terms.sort_by_key(|&(_, weight)| Reverse(weight));
        Self { terms, allowance }
    }

    fn enforce(&self, trail: &mut Trail, id: u32, slack: i64) -> Propagated {
        if slack < 0 {
            return Err(Conflict(Reason::Row(id), None));
        }
        for &(lit, _) in self.terms.iter().take_while(|&&(_, weight)| weight > slack) {
            trail.work += 2;
            if trail.is_free(lit) {
                trail.assign(lit, Reason::Row(id));
            }
        }
        Ok(())
    }
}

impl Rows {
    pub fn new(problem: &Problem, num_vars: usize, constraints: &[Constraint<'_>]) -> Self {
        let savings = (0..problem.num_vars()).map(|var| (Lit::new(var, false), problem.costs[var]));
        let limit = Row::new(savings.filter(|&(_, cost)| cost > 0), problem.ceiling() - 1);
        let rows = constraints.iter().map(|row| Row::new(row.terms(), row.slack));
        let rows: Vec<_> = rows.chain([limit]).collect();
        let counter = |row: &Row| Counter {
            slack: row.allowance,
            heaviest: row.terms.first().map_or(0, |term| term.1),
        };
        let entries = (0..)
            .zip(&rows)
            .flat_map(|(id, row)| row.terms.iter().map(move |&(lit, weight)| (lit, (id, weight))));
        let occurrences = ByLit::new(num_vars, entries);
        Self { counters: rows.iter().map(counter).collect(), occurrences, rows }
    }

    pub fn add_var(&mut self) {
        self.occurrences.add_var();
    }

    /// Assigns what the rows force by themselves.
    pub fn start(&self, trail: &mut Trail) -> Propagated {
        (0..).zip(&self.rows).try_for_each(|(id, row)| row.enforce(trail, id, row.allowance))
    }

    /// Solutions cost less than this.
    fn limit(&self) -> i64 {
        self.rows[self.rows.len() - 1].allowance + 1
    }

    /// What the literals that are counted cost.
    pub fn cost(&self) -> i64 {
        self.limit() - 1 - self.counters[self.rows.len() - 1].slack
    }

    /// The trail must be at the root.
    pub fn lower_limit(&mut self, trail: &mut Trail, limit: i64) -> Propagated {
        let (id, fall) = (self.rows.len() - 1, self.limit() - limit);
        self.rows[id].allowance -= fall;
        self.counters[id].slack -= fall;
        self.rows[id].enforce(trail, id as u32, self.counters[id].slack)
    }

    /// Counts a false literal in all its rows, even after a conflict.
    #[inline]
    pub fn propagate(&mut self, trail: &mut Trail, fallen: Lit) -> Propagated {
        let mut ended = Ok(());
        for &(id, weight) in self.occurrences.of(fallen) {
            trail.work += 6;
            let counter = &mut self.counters[id as usize];
            counter.slack -= weight;
            if counter.slack < counter.heaviest && ended.is_ok() {
                ended = self.rows[id as usize].enforce(trail, id, counter.slack);
            }
        }
        ended
    }

    #[inline]
    pub fn undo(&mut self, fallen: Lit) {
        for &(id, weight) in self.occurrences.of(fallen) {
            self.counters[id as usize].slack += weight;
        }
    }

    /// Adds false literals that weigh enough to imply a literal, or to break the row. The lightest are left out first.
    pub fn explain(&self, trail: &mut Trail, id: u32, implied: Option<Lit>, out: &mut Vec<Lit>) {
        let (row, len) = (&self.rows[id as usize], trail.len_before(implied));
        trail.work += 5 * row.terms.len() as u64;
        let lost =
            row.terms.iter().filter(|term| trail.was_false(term.0, len) || implied == Some(term.0));
        let mut spare = lost.map(|term| term.1).sum::<i64>() - row.allowance - 1;
        debug_assert!(spare >= 0);
        for &(lit, weight) in row.terms.iter().rev() {
            if trail.was_false(lit, len) && trail.place(lit).level > 0 {
                if weight <= spare { spare -= weight } else { out.push(lit) }
            }
        }
    }
}
