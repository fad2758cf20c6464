//! The Lagrangian bound, in exact integers.
//!
//! For any multipliers `y >= 0`, a solution costs at least its cost plus `Σ y·(need − true weight)`,
//! in which each variable can be minimised alone. So the floating-point methods that suggest
//! multipliers can make the bound weak, but never wrong.

use crate::problem::Lit;
use crate::problem::index::Index;
use crate::search::journal::Event;
use crate::simplex::Multiplier;
use crate::tree::state::{State, UNFORCED};

/// With this cap, no term passes 2^74, and 2^32 of them fit in an `i128`.
const LARGEST_MULTIPLIER: f64 = 16384.0;

#[derive(Clone)]
pub(super) struct Lagrange {
    /// The number of binary places in the sums.
    places: u32,
    /// What the multipliers pay each literal for being true.
    rewards: Vec<i128>,
}

impl Lagrange {
    pub fn new(index: &Index<'_>) -> Self {
        let places = 59_u32.saturating_sub(index.dearest.ilog2()).min(44);
        Self { places, rewards: vec![0; 2 * index.problem.num_vars()] }
    }

    /// Bounds the cost below a propagated state, and fixes what would take it to `limit`.
    pub fn tighten(
        &mut self,
        state: &mut State<'_>,
        multipliers: &[Multiplier],
        limit: i64,
    ) -> i64 {
        let (index, places) = (state.index, self.places);
        let mut total = self.reward(state, multipliers) + (i128::from(state.cost) << places);
        let sides = |var: usize| {
            let [yes, no] = [true, false].map(|value| self.rewards[Lit::new(var, value).index()]);
            ((i128::from(index.problem.costs[var]) << places) - yes, -no)
        };
        for (if_true, if_false) in state.free_lits().map(|lit| sides(lit.var())) {
            total += if_true.min(if_false);
        }
        let room = (i128::from(index.round_up(limit) - index.grain) << places) - total;
        let (of_limit, known) = (Event::Sum(i128::from(index.grain) << places), state.trail.len());
        if room < 0 {
            state.journal.note(|| of_limit);
            return limit;
        }
        for var in 0..index.problem.num_vars() {
            if state.is_free(Lit::new(var, true)) {
                let (if_true, if_false) = sides(var);
                if (if_true - if_false).abs() > room {
                    state.assign(Lit::new(var, if_true < if_false), UNFORCED);
                }
            }
        }
        if state.trail.len() > known {
            state.journal.note(|| of_limit);
        } else {
            state.journal.drop_rows();
        }
        index.round_up(((total.max(0) + (1 << places) - 1) >> places) as i64)
    }

    /// Whether the rows, added up with these multipliers, need more than the free variables can give.
    pub fn refutes(&mut self, state: &mut State<'_>, multipliers: &[Multiplier]) -> bool {
        let needed = self.reward(state, multipliers);
        let best = |lit: Lit| self.rewards[lit.index()].max(self.rewards[(!lit).index()]);
        let is_refuted = state.free_lits().map(best).sum::<i128>() < needed;
        if is_refuted {
            state.journal.note(|| Event::Sum(0));
        } else {
            state.journal.drop_rows();
        }
        is_refuted
    }

    /// Fills in the rewards, and returns the weighted sum of the needs.
    fn reward(&mut self, state: &mut State<'_>, multipliers: &[Multiplier]) -> i128 {
        let index = state.index;
        let unit = index.dearest as f64 * (1_u64 << self.places) as f64;
        self.rewards.fill(0);
        state.work += 3 * self.rewards.len() as u64;
        let mut needed = 0;
        for &(id, multiplier) in multipliers {
            let id = id as usize;
            if multiplier > 0.0 && state.is_open(id) {
                let scaled = multiplier.min(LARGEST_MULTIPLIER) * unit;
                let exact = i128::from((scaled / index.heaviest[id] as f64) as i64);
                state.journal.note(|| Event::Row(id as u32, exact as i64));
                let constraint = index.problem.constraint(id);
                needed += exact * i128::from(state.residuals[id].need);
                for (lit, weight) in constraint.terms() {
                    self.rewards[lit.index()] += exact * i128::from(weight);
                }
                state.work += 8 + 2 * constraint.lits.len() as u64;
            }
        }
        needed
    }
}
