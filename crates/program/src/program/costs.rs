//! What each variable costs.

use std::collections::TryReserveError;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

/// Most objectives count pieces, so equal costs are not written out until somebody asks for a slice.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Costs {
    len: usize,
    /// What each variable costs while `various` is empty.
    common: i64,
    various: Vec<i64>,
    #[serde(skip)]
    written_out: OnceLock<Vec<i64>>,
}

impl Costs {
    pub fn len(&self) -> usize {
        self.len
    }

    /// The cost of every variable, if there is one and they were set together.
    #[inline]
    pub fn common(&self) -> Option<i64> {
        (self.various.is_empty() && self.len > 0).then_some(self.common)
    }

    #[inline]
    pub fn as_slice(&self) -> &[i64] {
        match self.common() {
            Some(cost) => self.written_out.get_or_init(|| vec![cost; self.len]),
            None => &self.various,
        }
    }

    pub fn as_mut_slice(&mut self) -> &mut [i64] {
        self.written_out.take();
        self.various.resize(self.len, self.common);
        &mut self.various
    }

    /// Makes the room that [`as_mut_slice`](Self::as_mut_slice) takes.
    pub fn try_reserve(&mut self) -> Result<(), TryReserveError> {
        self.various.try_reserve(self.len - self.various.len())
    }

    /// Makes them `len` variables that each cost `common`.
    pub fn reset(&mut self, len: usize, common: i64) {
        self.written_out.take();
        self.various.clear();
        (self.len, self.common) = (len, common);
    }

    /// Adds variables that cost nothing.
    pub fn grow(&mut self, count: usize) {
        let len = self.len + count;
        if self.len == 0 || self.common() == Some(0) {
            return self.reset(len, 0);
        }
        self.as_mut_slice();
        self.various.resize(len, 0);
        self.len = len;
    }
}

impl PartialEq for Costs {
    fn eq(&self, other: &Self) -> bool {
        self.as_slice() == other.as_slice()
    }
}

impl Eq for Costs {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_behave_as_a_vector_does() {
        let (mut rng, mut costs, mut plain) =
            (fastrand::Rng::with_seed(1), Costs::default(), Vec::new());
        for _ in 0..5000 {
            let (count, cost) = (rng.usize(..3), rng.usize(..3) as i64 - 1);
            match rng.usize(..3) {
                0 => {
                    costs.reset(count, cost);
                    plain = vec![cost; count];
                }
                1 if count < plain.len() => {
                    (costs.as_mut_slice()[count], plain[count]) = (cost, cost)
                }
                _ => {
                    costs.grow(count);
                    plain.resize(plain.len() + count, 0);
                }
            }
            assert_eq!((costs.len(), costs.as_slice()), (plain.len(), &plain[..]));
            assert!(costs.common().is_none_or(|common| plain.iter().all(|&cost| cost == common)));
        }
    }
}
