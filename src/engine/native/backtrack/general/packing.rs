//! The packing bound: rows take turns to claim the variables' costs, and no cost is claimed twice.
//!
//! A row that needs `k` more variables claims up to the `k`-th smallest unclaimed cost from each of
//! its own. Any `k` of them then pay at least the `k` smallest claims. With equal costs this counts
//! disjoint covering rows, or the at-most-one rows that cover a packing.

use super::super::index::Index;
use super::super::state::{State, UNFORCED};
use crate::engine::native::problem::Lit;

#[derive(Clone)]
pub(super) struct Packing {
    /// The rows that can claim anything, those that need the largest share of their weight first.
    order: Vec<u32>,
    unclaimed: Vec<i64>,
    offers: Vec<i64>,
    /// The rows that raised the latest bound.
    pub claimants: Vec<u32>,
}

impl Packing {
    pub fn new(index: &Index<'_>) -> Self {
        let problem = index.problem;
        let row = |id: u32| problem.constraint(id as usize);
        let mut order: Vec<u32> = (0..problem.num_constraints() as u32).collect();
        order.retain(|&id| row(id).lits.iter().any(|&lit| problem.price(lit) > 0));
        let spare = |id: u32| (row(id).slack as f32 / row(id).degree as f32).to_bits();
        order.sort_by_key(|&id| spare(id));
        Self {
            claimants: Vec::with_capacity(order.len()),
            order,
            unclaimed: problem.costs.clone(),
            offers: Vec::new(),
        }
    }

    /// Bounds the cost below a propagated state, and makes false what would take it to `limit`.
    pub fn tighten(&mut self, state: &mut State<'_>, limit: i64) -> i64 {
        let problem = state.index.problem;
        self.unclaimed.copy_from_slice(&problem.costs);
        self.claimants.clear();
        state.work += (self.order.len() + 2 * problem.num_vars()) as u64;
        let mut bound = state.cost;
        for at in 0..self.order.len() {
            let id = self.order[at];
            if state.is_open(id as usize) {
                let claimed = self.claim(state, id as usize);
                if claimed > 0 {
                    self.claimants.push(id);
                    bound += claimed;
                    if bound >= limit {
                        return bound;
                    }
                }
            }
        }
        for (var, &unclaimed) in self.unclaimed.iter().enumerate() {
            if bound + unclaimed >= limit && state.is_free(Lit::new(var, false)) {
                state.assign(Lit::new(var, false), UNFORCED);
            }
        }
        bound
    }

    fn claim(&mut self, state: &mut State<'_>, id: usize) -> i64 {
        let constraint = state.index.problem.constraint(id);
        let mut need = state.tallies[id].need;
        self.offers.clear();
        for (lit, weight) in constraint.terms() {
            state.work += 3;
            if !state.is_free(lit) {
                continue;
            }
            if lit.is_positive() && self.unclaimed[lit.var()] > 0 {
                self.offers.push(self.unclaimed[lit.var()]);
            } else {
                need -= weight;
                if need <= 0 {
                    return 0;
                }
            }
        }
        let last = if need == 1 { 0 } else { (need - 1) / state.index.heaviest[id] };
        let (smaller, &mut level, _) = self.offers.select_nth_unstable(last as usize);
        for lit in constraint.lits.iter().filter(|lit| lit.is_positive()) {
            self.unclaimed[lit.var()] = (self.unclaimed[lit.var()] - level).max(0);
        }
        state.work += 20 + 2 * constraint.lits.len() as u64;
        smaller.iter().sum::<i64>() + level
    }
}
