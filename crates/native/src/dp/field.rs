//! How a table remembers a constraint that is still open: as a few bits of each state's key.

use crate::problem::{Constraint, Lit, Occurrences, Problem};

/// What a field adds up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The true weight, which must reach the limit and is not counted beyond it.
    Need,
    /// The false weight, which must not pass the limit.
    Cap,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Field {
    pub kind: Kind,
    pub limit: i64,
    pub bits: u32,
    /// For a clause, its cheapest literal that no constraint minds being true, with that price.
    /// The clause may then be left unmet for this price, which lets a state with fewer clauses met
    /// dominate a dearer one.
    pub repair: Option<(Lit, i64)>,
}

impl Field {
    /// One field for each constraint, of the kind that takes fewer values.
    pub fn all(problem: &Problem, occurrences: &Occurrences, repairs: bool) -> Vec<Self> {
        let field = |constraint: Constraint<'_>| {
            let (kind, limit) = match constraint.degree <= constraint.slack.max(1) {
                true => (Kind::Need, constraint.degree),
                false => (Kind::Cap, constraint.slack),
            };
            let harmless = constraint.lits.iter().filter(|&&lit| occurrences.of(!lit).is_empty());
            let priced = harmless.map(|&lit| (lit, problem.price(lit).max(0)));
            let repair = (repairs && constraint.is_clause()).then(|| priced.min_by_key(|at| at.1));
            Self { kind, limit, bits: limit.max(1).ilog2() + 1, repair: repair.flatten() }
        };
        problem.constraints().map(field).collect()
    }

    /// Whether it is a clause or an at-most-one constraint, which are joined by bitwise operations.
    #[inline]
    pub fn is_flag(&self) -> bool {
        self.limit == 1
    }

    /// Its bits, where it starts at bit `shift` of a key.
    #[inline]
    pub fn mask(&self, shift: u32) -> u64 {
        ((1 << self.bits) - 1) << shift
    }
}
