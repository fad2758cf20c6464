//! The cost as a tree of partial sums, after the generalised totalizer of Joshi, Martins and Manquinho.
//!
//! A clause that rests on the limit as one row names every piece that it counted. With variables for "these pieces cost at
//! least so much", one clause serves for all ways to spend that much there.

use std::ops::Range;

use crate::problem::{Lit, Problem};

/// A literal that is true if some of the problem's variables cost at least `cost` together.
#[derive(Clone)]
pub(crate) struct Counter {
    pub lit: Lit,
    pub vars: Range<usize>,
    pub cost: i64,
}

/// The counter of a sum is true where one of each half is, or one of only one half.
#[derive(Clone, Copy)]
pub(crate) struct Addition {
    pub halves: [Option<Lit>; 2],
    pub sum: Lit,
}

impl Addition {
    pub fn clause(self) -> impl Iterator<Item = Lit> {
        self.halves.into_iter().flatten().map(|half| !half).chain([self.sum])
    }
}

#[derive(Default)]
pub(crate) struct Counters {
    /// Their variables follow the problem's, in this order.
    pub added: Vec<Counter>,
    pub additions: Vec<Addition>,
    /// Those of the whole cost.
    pub totals: Vec<Counter>,
}

impl Counters {
    /// They count up to `limit`. None if that excludes nothing, or takes more than `most` additions.
    pub fn new(problem: &Problem, limit: i64, most: usize) -> Option<Self> {
        let costly: Vec<_> =
            (0..problem.num_vars()).filter(|&var| problem.costs[var] > 0).collect();
        if !(1..problem.ceiling()).contains(&limit) {
            return None;
        }
        let mut counters = Self::default();
        counters.totals = counters.count(problem, &costly, limit, most)?;
        // So that one literal can stand for a lower limit.
        let steps = counters.totals.windows(2);
        let steps =
            steps.map(|pair| Addition { halves: [Some(pair[1].lit), None], sum: pair[0].lit });
        counters.additions.extend(steps);
        Some(counters)
    }

    fn count(
        &mut self,
        problem: &Problem,
        vars: &[usize],
        limit: i64,
        most: usize,
    ) -> Option<Vec<Counter>> {
        let span = vars[0]..vars[vars.len() - 1] + 1;
        if let [var] = *vars {
            return Some(vec![Counter {
                lit: Lit::new(var, true),
                vars: span,
                cost: problem.costs[var],
            }]);
        }
        let (left, right) = vars.split_at(vars.len() / 2);
        let (left, right) =
            (self.count(problem, left, limit, most)?, self.count(problem, right, limit, most)?);
        if self.additions.len() + (left.len() + 1) * (right.len() + 1) > most {
            return None;
        }
        let or_none = |half: Vec<Counter>| {
            half.into_iter().map(|it| (it.cost, Some(it.lit))).chain([(0, None)])
        };
        let (left, right) = (or_none(left), or_none(right));
        let pairs = left.flat_map(|one| {
            right.clone().map(move |other| ((one.0 + other.0).min(limit), [one.1, other.1]))
        });
        let mut pairs: Vec<_> = pairs.filter(|&(cost, _)| cost > 0).collect();
        pairs.sort_unstable();
        let first = self.added.len();
        for alike in pairs.chunk_by(|one, other| one.0 == other.0) {
            let sum = Lit::new(problem.num_vars() + self.added.len(), true);
            self.added.push(Counter { lit: sum, vars: span.clone(), cost: alike[0].0 });
            self.additions.extend(alike.iter().map(|&(_, halves)| Addition { halves, sum }));
        }
        Some(self.added[first..].to_vec())
    }
}
