//! The packing bound: rows take turns to claim the variables' costs, and no cost is claimed twice.
//!
//! A row that needs `k` more variables claims up to the `k`-th smallest unclaimed cost from each of
//! its own. Any `k` of them then pay at least the `k` smallest claims. With equal costs this counts
//! disjoint covering rows, or the at-most-one rows that cover a packing.

use crate::problem::Lit;
use crate::problem::index::Index;
use crate::search::journal::Event;
use crate::tree::state::{State, UNFORCED};

#[derive(Clone)]
pub(super) struct Packing {
    order: Vec<u32>,
    unclaimed: Vec<i64>,
    offers: Vec<i64>,
    /// The rows that overlap earlier claims, and so wait for those that do not.
    postponed: Vec<u32>,
    /// The rows that raised the latest bound.
    pub claimants: Vec<u32>,
}

impl Packing {
    pub fn new(index: &Index<'_>) -> Self {
        let order = index.tightest_first();
        Self {
            claimants: Vec::with_capacity(order.len()),
            order,
            unclaimed: index.problem.costs.clone(),
            postponed: Vec::new(),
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
        self.postponed.clear();
        for at in 0.. {
            let is_first_turn = at < self.order.len();
            let waiting = || self.postponed.get(at - self.order.len());
            let Some(&id) = self.order.get(at).or_else(waiting) else { break };
            if state.is_open(id as usize) {
                bound += self.claim(state, id as usize, is_first_turn);
                if bound >= limit {
                    state.journal.note(|| Event::Sum(state.index.grain.into()));
                    return bound;
                }
            }
        }
        let known = state.trail.len();
        for (var, &unclaimed) in self.unclaimed.iter().enumerate() {
            if bound + unclaimed >= limit && state.is_free(Lit::new(var, false)) {
                state.assign(Lit::new(var, false), UNFORCED);
            }
        }
        if state.trail.len() > known {
            state.journal.note(|| Event::Sum(state.index.grain.into()));
        } else {
            state.journal.drop_rows();
        }
        bound
    }

    fn claim(&mut self, state: &mut State<'_>, id: usize, is_first_turn: bool) -> i64 {
        let constraint = state.index.problem.constraint(id);
        let mut need = state.residuals[id].need;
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
        if is_first_turn && need < state.residuals[id].need {
            self.postponed.push(id as u32);
            return 0;
        }
        self.claimants.push(id as u32);
        let last = if need == 1 { 0 } else { (need - 1) / state.index.heaviest[id] };
        let (smaller, &mut level, _) = self.offers.select_nth_unstable(last as usize);
        if state.journal.is_kept() {
            let offers =
                |lit: Lit| state.is_free(lit) && lit.is_positive() && self.unclaimed[lit.var()] > 0;
            let given = constraint
                .lits
                .iter()
                .copied()
                .filter(|&lit| !offers(lit) && state.value(lit) != Some(false));
            let claim = match state.index.heaviest[id] {
                1 => Event::Row(id as u32, level),
                _ => Event::RoundedRow(id as u32, level, given.collect()),
            };
            state.journal.note(|| claim);
        }
        for lit in constraint.lits.iter().filter(|lit| lit.is_positive()) {
            self.unclaimed[lit.var()] = (self.unclaimed[lit.var()] - level).max(0);
        }
        state.work += 20 + 2 * constraint.lits.len() as u64;
        smaller.iter().sum::<i64>() + level
    }
}
