//! The rows as the dynamic program meets them, and how a state records what each still needs.
//!
//! The cost is one more row: `Σ cost·¬variable` must be so large that the target is beaten. The *tail* of
//! a row at a layer is the sum of its terms from that layer's variable on.

use smallvec::SmallVec;

use crate::certify::multipliers::Multipliers;
use crate::problem::{Lit, Occurrences, Problem};

/// The needs of the open rows at a layer, and what the variables before it cost.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct State {
    pub needs: u128,
    pub cost: i64,
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub degree: i64,
    pub total: i64,
    pub multiplier: i128,
    /// Its bits in [`State::needs`] while it is open. They hold the need beyond the least possible.
    pub shift: u32,
    pub mask: u64,
}

/// A variable's term in a row.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub row: usize,
    pub lit: Lit,
    pub weight: i64,
    /// The weight of the row's later terms.
    pub later: i64,
    pub is_first: bool,
}

/// One variable, and the step from its layer to the next.
pub(super) struct Step {
    pub var: usize,
    pub terms: SmallVec<[Term; 6]>,
    /// No assignment brings the open rows' tails at the next layer, times their multipliers, above this.
    pub capacity: i128,
    /// How much more the multipliers give the variable when it is true than when it is false.
    pub lean: i128,
}

pub(super) struct Layout {
    /// The problem's constraints, and then the cost.
    pub rows: Vec<Row>,
    pub steps: Vec<Step>,
}

impl Layout {
    /// `None` if a state would have more than `widest` bits.
    pub fn new(
        problem: &Problem,
        target: i64,
        multipliers: &Multipliers,
        order: &[usize],
        widest: u32,
    ) -> Option<Self> {
        let row = |degree: i64, total: i64, multiplier: i128| {
            let range = degree.min(total - degree).max(0) as u64;
            Row { degree, total, multiplier, shift: 0, mask: (range + 1).next_power_of_two() - 1 }
        };
        let constraints = problem.constraints().enumerate();
        let mut rows: Vec<Row> = constraints
            .map(|(id, it)| row(it.degree, it.degree + it.slack, multipliers.rounded(id)))
            .collect();
        let (cost_row, total_cost) = (rows.len(), problem.costs.iter().sum::<i64>());
        rows.push(row(total_cost - (target - 1), total_cost, multipliers.scale));

        let occurrences = Occurrences::new(problem);
        let mut later: Vec<i64> = rows.iter().map(|row| row.total).collect();
        let (mut steps, mut taken) = (Vec::with_capacity(order.len()), 0_u128);
        for &var in order {
            let held = [true, false].map(|value| Lit::new(var, value)).into_iter();
            let held = held.flat_map(|lit| occurrences.weighted(lit).map(move |it| (lit, it)));
            let cost = (Lit::new(var, false), (cost_row, problem.costs[var]));
            let mut terms = SmallVec::<[Term; 6]>::new();
            for (lit, (row, weight)) in held.chain([cost]).filter(|(_, (_, weight))| *weight > 0) {
                let is_first = row != cost_row && later[row] == rows[row].total;
                later[row] -= weight;
                terms.push(Term { row, lit, weight, later: later[row], is_first });
            }
            let local = || terms.iter().filter(|term| term.row != cost_row);
            for term in local().filter(|term| term.later == 0 && !term.is_first) {
                taken &= !(u128::from(rows[term.row].mask) << rows[term.row].shift);
            }
            for term in local().filter(|term| term.later > 0 && term.is_first) {
                let mask = u128::from(rows[term.row].mask);
                let shifts = 0..=widest.checked_sub(mask.count_ones().max(1))?;
                rows[term.row].shift = shifts.into_iter().find(|&by| taken & mask << by == 0)?;
                taken |= mask << rows[term.row].shift;
            }
            steps.push(Step { var, terms, capacity: 0, lean: 0 });
        }

        let mut capacity = 0;
        for step in steps.iter_mut().rev() {
            step.capacity = capacity;
            let mut gains = [0, 0];
            for term in &step.terms {
                let Row { multiplier, degree, .. } = rows[term.row];
                gains[usize::from(term.lit.is_positive())] += multiplier * i128::from(term.weight);
                capacity -= if term.is_first { multiplier * i128::from(degree) } else { 0 };
            }
            step.lean = gains[1] - gains[0];
            capacity += gains[0].max(gains[1]);
        }
        Some(Self { rows, steps })
    }

    pub fn cost_row(&self) -> usize {
        self.rows.len() - 1
    }

    /// What a row that is open, or the cost, needs of its tail of weight `rest`.
    #[inline]
    pub fn need(&self, state: State, id: usize, rest: i64) -> i64 {
        let row = &self.rows[id];
        let least = row.degree - (row.total - rest);
        if id == self.cost_row() {
            return (least + state.cost).max(0);
        }
        least.max(0) + ((state.needs >> row.shift) as u64 & row.mask) as i64
    }

    /// What a term's row needs of the tail that begins with it.
    #[inline]
    pub fn need_before(&self, state: State, term: &Term) -> i64 {
        match term.is_first {
            true => self.rows[term.row].degree,
            false => self.need(state, term.row, term.later + term.weight),
        }
    }

    /// The state at the next layer, and the change in the sum of the needs times their multipliers.
    /// The error is a term whose row can no longer be met.
    #[inline]
    pub fn advance<'a>(
        &self,
        step: &'a Step,
        state: State,
        value: bool,
    ) -> Result<(State, i128), &'a Term> {
        let (mut cleared, mut set, mut cost, mut change) = (0, 0, state.cost, 0);
        for term in &step.terms {
            let (row, before) = (&self.rows[term.row], self.need_before(state, term));
            let is_met = term.lit.is_positive() == value;
            let mut after = (before - if is_met { term.weight } else { 0 }).max(0);
            if term.row == self.cost_row() {
                cost += if is_met { 0 } else { term.weight };
            } else if after <= term.later {
                let least = (row.degree - (row.total - term.later)).max(0);
                cleared |= if term.is_first { 0 } else { u128::from(row.mask) << row.shift };
                after = after.max(least);
                set |= ((after - least) as u128) << row.shift;
            }
            if after > term.later {
                return Err(term);
            }
            change += row.multiplier * i128::from(after - if term.is_first { 0 } else { before });
        }
        Ok((State { needs: state.needs & !cleared | set, cost }, change))
    }
}
