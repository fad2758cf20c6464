//! Whole numbers in a proof, as sums of literals.

use smallvec::SmallVec;

use crate::problem::Lit;
use crate::proof::{Id, Log, TRIVIAL, Term};

/// Its weights are positive.
#[derive(Clone, Default)]
pub(super) struct Sum {
    pub terms: SmallVec<[Term; 1]>,
    pub constant: i128,
}

/// The two halves of the equality between a sum and its restatement.
#[derive(Clone, Copy)]
pub(super) struct Restatement {
    pub at_most_old: Id,
    pub at_least_old: Id,
}

/// Few weights that add up to `total`, and from which greedy choice makes each number up to that. Each comes with the sum of the later ones.
pub(super) fn halving_weights(total: i128) -> impl Iterator<Item = (i128, i128)> {
    let rests = std::iter::successors(Some(total), |rest| Some(rest / 2));
    rests.take_while(|&rest| rest > 0).map(|rest| (rest - rest / 2, rest / 2))
}

impl Sum {
    pub fn of(lit: Lit, weight: i128) -> Self {
        Self { terms: (weight > 0).then_some((lit, weight)).into_iter().collect(), constant: 0 }
    }

    pub fn plus(&self, other: &Self) -> Self {
        let terms = self.terms.iter().chain(&other.terms).copied().collect();
        Self { terms, constant: self.constant + other.constant }
    }

    pub fn most(&self) -> i128 {
        self.constant + self.terms.iter().map(|term| term.1).sum::<i128>()
    }

    /// Its terms, times a factor of either sign.
    pub fn times(&self, factor: i128) -> impl Iterator<Item = Term> + Clone + '_ {
        self.terms.iter().map(move |&(lit, weight)| (lit, weight * factor))
    }

    /// The same number in binary. The proof must have, term for term, that it is not negative.
    pub fn in_binary(&self, log: &mut Log<'_>) -> (Self, Restatement) {
        let (mut binary, mut rest, mut steps) = (Self::default(), self.terms.to_vec(), Vec::new());
        let mut equality = Restatement { at_most_old: TRIVIAL, at_least_old: TRIVIAL };
        for (weight, later) in halving_weights(self.most()) {
            let bit = log.fresh();
            binary.terms.push((bit, weight));
            rest.push((bit, -weight));
            steps.extend([equality.at_most_old, equality.at_least_old]);
            equality.at_most_old = log.redundant(rest.iter().copied(), -self.constant, !bit);
            let negated = rest.iter().map(|&(lit, weight)| (lit, -weight));
            equality.at_least_old = log.redundant(negated, self.constant - later, bit);
        }
        log.delete(&mut steps);
        (binary, equality)
    }
}
