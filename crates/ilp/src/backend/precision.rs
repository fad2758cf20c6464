//! How large a model's numbers may be before a back end's tolerances could hide a difference of 1.

use crate::model::Model;

/// The size of a model's numbers, without their signs.
#[derive(Clone, Copy)]
pub(super) struct Magnitude {
    /// The largest weight or cost.
    pub number: i64,
    /// The largest sum of one row's weights, or of the costs.
    pub sum: i64,
}

impl Magnitude {
    /// With the costs divided by `unit`.
    pub fn of(model: &Model, unit: i64) -> Self {
        let mut largest = Self { number: 0, sum: 0 };
        largest.include(model.costs.iter().map(|cost| cost / unit));
        for row in &model.rows {
            largest.include(row.terms.iter().map(|&(_, weight)| weight));
        }
        largest
    }

    fn include(&mut self, numbers: impl Iterator<Item = i64>) {
        let mut sum = 0_i64;
        for number in numbers.map(i64::abs) {
            self.number = self.number.max(number);
            sum = sum.saturating_add(number);
        }
        self.sum = self.sum.max(sum);
    }

    pub fn is_within(self, limit: Self) -> bool {
        self.number <= limit.number && self.sum <= limit.sum
    }
}
