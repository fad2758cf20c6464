//! A first assignment in near-linear time. It breaks no constraint that holds, but may leave some unmet.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::problem::Lit;
use crate::problem::index::Index;

struct Greedy<'a> {
    index: &'a Index<'a>,
    values: Vec<bool>,
    /// Each constraint's true weight, less its degree.
    surpluses: Vec<i64>,
}

/// The values, and whether they are a solution.
pub(super) fn greedy(index: &Index<'_>) -> (Vec<bool>, bool) {
    let problem = index.problem;
    let values: Vec<bool> = problem.origins.iter().map(|origin| !origin.is_positive()).collect();
    let mut greedy = Greedy { index, surpluses: surpluses(index, &values), values };
    if !greedy.is_solution() {
        greedy.meet_demands();
    }
    greedy.shed_costs();
    let is_solution = greedy.is_solution();
    (greedy.values, is_solution)
}

pub(super) fn surpluses(index: &Index<'_>, values: &[bool]) -> Vec<i64> {
    let surpluses = index.problem.constraints().map(|constraint| {
        let held = constraint.terms().map(|(lit, weight)| weight * i64::from(lit.holds(values)));
        held.sum::<i64>() - constraint.degree
    });
    surpluses.collect()
}

impl Greedy<'_> {
    fn is_solution(&self) -> bool {
        self.surpluses.iter().all(|&surplus| surplus >= 0)
    }

    /// Makes the most useful choice again and again. Merits only fall, so a stale one is an upper bound.
    fn meet_demands(&mut self) {
        let choices = (0..self.values.len()).map(|var| self.index.chosen(var));
        let mut heap: BinaryHeap<_> = choices.map(|lit| (self.merit(lit), Reverse(lit))).collect();
        while let Some((stale, Reverse(lit))) = heap.pop() {
            let merit = self.merit(lit);
            if merit == 0 || !self.is_harmless(lit) {
                continue;
            }
            if merit < stale {
                heap.push((merit, Reverse(lit)));
            } else {
                self.make_true(lit);
            }
        }
    }

    /// The demand that a literal meets for its price, as the bits of a float, which sort like it.
    fn merit(&self, lit: Lit) -> u32 {
        let met = self.index.occurrences.weighted(lit).filter(|&(id, _)| self.surpluses[id] < 0);
        let shares = met.map(|(id, weight)| {
            weight.min(-self.surpluses[id]) as f32 / self.index.heaviest[id] as f32
        });
        let price = self.index.problem.price(lit).max(0) as f32;
        (shares.fold(0.0, |sum, share| sum + share) / (price + 0.01)).to_bits()
    }

    /// Makes variables false while nothing breaks, first those that save most for the rows they use.
    fn shed_costs(&mut self) {
        let (problem, occurrences) = (self.index.problem, &self.index.occurrences);
        let paid = (0..self.values.len()).filter(|&var| self.values[var] && problem.costs[var] > 0);
        let burden = |var: usize| {
            let rows = occurrences.of(Lit::new(var, true)).iter();
            let rivals: usize = rows.map(|&id| problem.constraint(id as usize).lits.len()).sum();
            (rivals as f32 / problem.costs[var] as f32).to_bits()
        };
        let mut order: Vec<_> = paid.map(|var| (burden(var), Lit::new(var, false))).collect();
        order.sort_unstable();
        for (_, lit) in order {
            if self.is_harmless(lit) {
                self.make_true(lit);
            }
        }
    }

    fn is_harmless(&self, lit: Lit) -> bool {
        self.index.occurrences.weighted(!lit).all(|(id, weight)| self.surpluses[id] >= weight)
    }

    fn make_true(&mut self, lit: Lit) {
        self.values[lit.var()] = lit.is_positive();
        for (id, weight) in self.index.occurrences.weighted(lit) {
            self.surpluses[id] += weight;
        }
        for (id, weight) in self.index.occurrences.weighted(!lit) {
            self.surpluses[id] -= weight;
        }
    }
}
