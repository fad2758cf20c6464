//! The proof's own variables, which say that the tail of a row reaches a threshold.

use rustc_hash::FxHashMap;

use crate::certify::log::{Id, Log};
use crate::problem::Lit;

/// Hands out the proof's own variables. The checker spends time on each that it has ever seen, for every
/// clause, so those that no constraint mentions any more are used again.
#[derive(Default)]
pub(super) struct Names {
    count: usize,
    spare: Vec<Lit>,
}

impl Names {
    fn take(&mut self, log: &Log<'_>) -> Lit {
        self.spare.pop().unwrap_or_else(|| {
            self.count += 1;
            log.own_variable(self.count)
        })
    }
}

/// A variable that is true exactly when a tail reaches some need.
#[derive(Clone, Copy)]
pub(super) struct Threshold {
    pub lit: Lit,
    /// `tail >= need·lit`.
    pub implies: Id,
    /// `tail < need`, unless `lit`.
    pub implied: Id,
}

/// A tail as a short sum, with the thresholds that are defined on it.
#[derive(Default)]
pub(super) struct Tail {
    terms: Vec<(Lit, i64)>,
    pub total: i64,
    thresholds: FxHashMap<i64, Threshold>,
}

/// The two halves of the equation between a sum and its binary digits.
#[derive(Clone, Copy)]
pub(super) struct Fold {
    /// `sum >= digits`.
    pub above: Id,
    /// `digits >= sum`.
    pub below: Id,
}

impl Tail {
    /// The tail that begins one term earlier.
    pub fn extended(&self, lit: Lit, weight: i64) -> Self {
        let terms = self.terms.iter().copied().chain([(lit, weight)]).collect();
        Self { terms, total: self.total + weight, thresholds: FxHashMap::default() }
    }

    /// How many terms [`fold`](Self::fold) would save.
    pub fn excess(&self) -> usize {
        self.terms.len().saturating_sub((i64::BITS - self.total.leading_zeros()) as usize)
    }

    /// Replaces the terms by binary digits, or else defining thresholds would take quadratic time. Each
    /// digit takes half of the range that the digits before it have left.
    pub fn fold(&mut self, log: &mut Log<'_>, names: &mut Names) -> Fold {
        let mut digits = Vec::new();
        let (mut range, mut fold) = (self.total, Fold { above: 0, below: 0 });
        while range > 0 {
            let (digit, weight) = (names.take(log), range - range / 2);
            digits.push((digit, weight));
            range -= weight;
            let excess = self.terms.iter().copied().chain(negated(&digits));
            fold.above = log.redundant(excess, self.total - range, &[!digit]);
            let shortfall = negated(&self.terms).chain(digits.iter().copied());
            fold.below = log.redundant(shortfall, self.total - range, &[digit]);
        }
        self.terms = digits;
        fold
    }

    /// The threshold for a need from 1 to the total.
    pub fn threshold(&mut self, need: i64, log: &mut Log<'_>, names: &mut Names) -> Threshold {
        *self.thresholds.entry(need).or_insert_with(|| {
            let (lit, miss) = (names.take(log), self.total - need + 1);
            let reached = self.terms.iter().copied().chain([(!lit, need)]);
            let implies = log.redundant(reached, need, &[!lit]);
            let implied = log.redundant(negated(&self.terms).chain([(lit, miss)]), miss, &[lit]);
            Threshold { lit, implies, implied }
        })
    }

    /// Gives up the thresholds. Their variables are free once `garbage` has been deleted.
    pub fn retire(self, names: &mut Names, garbage: &mut Vec<Id>) {
        for threshold in self.thresholds.into_values() {
            names.spare.push(threshold.lit);
            garbage.extend([threshold.implies, threshold.implied]);
        }
    }
}

fn negated(terms: &[(Lit, i64)]) -> impl Iterator<Item = (Lit, i64)> + '_ {
    terms.iter().map(|&(lit, weight)| (!lit, weight))
}
