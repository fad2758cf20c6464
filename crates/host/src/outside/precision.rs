//! How large a program's numbers may be before a solver's tolerances or integers could change its answer.

use gridproof_program::limits::grouped;
use gridproof_program::{Program, Row};

/// The size of a program's numbers, without their signs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Magnitude {
    /// The largest weight or cost.
    pub number: i64,
    /// The largest [`span`] of a row.
    pub row_sum: i64,
    pub cost_sum: i64,
}

/// The tolerance with which HiGHS and SCIP come.
pub(super) const USUAL_TOLERANCE: f64 = 1e-6;

/// With larger weights a tiny fraction passes for a whole piece. A better node is kept by a margin of
/// the tolerance, which is 8 units in the last place of this sum.
pub(super) const HIGHS: Magnitude =
    Magnitude { number: 10_000, row_sum: 1_000_000_000, cost_sum: 1_000_000_000 };

/// SCIP's tolerance is relative, so at this sum [`Magnitude::scip_tolerance`] is down to 10⁻⁹, which is
/// what SCIP takes for zero.
pub(super) const SCIP: Magnitude =
    Magnitude { number: 10_000, row_sum: 100_000_000, cost_sum: 100_000_000 };

/// clasp adds up a row in 32 bits, and the costs in 64.
pub(super) const CLASP: Magnitude =
    Magnitude { number: i32::MAX as i64, row_sum: i32::MAX as i64, cost_sum: i64::MAX };

/// CP-SAT computes in 64 bits, and gives its bounds as floats.
pub(super) const CP_SAT: Magnitude =
    Magnitude { number: i64::MAX, row_sum: i64::MAX, cost_sum: (1 << 53) - 1 };

impl Magnitude {
    pub fn of(program: &Program) -> Self {
        let weights = program.rows().filter(|row| !row.is_unit()).flat_map(|row| row.terms());
        let costs = program.costs().iter().map(|cost| cost.abs());
        Self {
            number: weights.map(|(_, weight)| weight.abs()).chain(costs.clone()).fold(0, i64::max),
            row_sum: program.rows().map(span).fold(0, i64::max),
            cost_sum: costs.sum(),
        }
    }

    /// Why a solver with this limit must not have the program, if it must not.
    pub fn excess_over(self, limit: Self) -> Option<String> {
        let measures = [
            (self.number, limit.number, "a weight or cost"),
            (self.row_sum, limit.row_sum, "a row whose sum can be"),
            (self.cost_sum, limit.cost_sum, "a sum of costs"),
        ];
        let (_, most, what) = measures.into_iter().find(|(size, most, _)| size > most)?;
        Some(format!("it is not exact with {what} above {}", grouped(most)))
    }

    pub fn largest_sum(self) -> f64 {
        self.row_sum.max(self.cost_sum) as f64
    }

    /// A relative tolerance that comes to at most 0.1 on any sum.
    pub fn scip_tolerance(self) -> f64 {
        (0.1 / self.largest_sum()).min(USUAL_TOLERANCE)
    }
}

/// The width of the range that holds every sum of a row, and its right-hand side.
fn span(row: Row<'_>) -> i64 {
    let weights = row.terms().map(|(_, weight)| weight);
    let least: i64 = weights.clone().map(|weight| weight.min(0)).sum();
    let greatest: i64 = weights.map(|weight| weight.max(0)).sum();
    greatest.max(row.rhs()) - least.min(row.rhs())
}
