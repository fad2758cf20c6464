//! How a table remembers what it shares with other tables: as a few bits of each state's key.

use gridproof_program::Demand;

use super::table::Key;
use crate::problem::{Constraint, Lit};

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A constraint's true weight, which must reach the limit and is not counted beyond it.
    Need,
    /// A constraint's false weight, which must not pass the limit.
    Cap,
    /// A variable, on which all tables that hold it must agree.
    Value,
    /// A node of this graph. It takes no bits, but a place in the state's [partition](super::partition).
    Node(u8, Demand),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Field {
    pub kind: Kind,
    pub limit: i64,
    pub bits: u32,
    /// For a clause, its cheapest literal that nothing minds being true, with that price.
    /// The clause may then be left unmet for this price, which lets a state with fewer clauses met
    /// dominate a dearer one.
    pub repair: Option<(Lit, i64)>,
}

impl Field {
    pub const VALUE: Self = Self { kind: Kind::Value, limit: 0, bits: 1, repair: None };

    pub fn node(graph: u8, demand: Demand) -> Self {
        Self { kind: Kind::Node(graph, demand), bits: 0, ..Self::VALUE }
    }

    /// The field of the kind that takes fewer values.
    pub fn counting(constraint: Constraint<'_>) -> Self {
        let (kind, limit) = match constraint.degree <= constraint.slack.max(1) {
            true => (Kind::Need, constraint.degree),
            false => (Kind::Cap, constraint.slack),
        };
        Self { kind, limit, bits: limit.max(1).ilog2() + 1, repair: None }
    }

    /// Whether it is a clause or an at-most-one constraint, which are joined by bitwise operations.
    #[inline]
    pub fn is_flag(&self) -> bool {
        self.limit == 1
    }

    /// Whether it holds a constraint that takes more than a flag.
    pub fn is_counter(&self) -> bool {
        matches!(self.kind, Kind::Need | Kind::Cap) && !self.is_flag()
    }

    #[inline]
    pub fn is_node(&self) -> bool {
        matches!(self.kind, Kind::Node(..))
    }

    /// What it adds to the width of a table, in flags. No value dominates another, so it counts twice.
    pub fn width(&self) -> u32 {
        match self.kind {
            Kind::Need | Kind::Cap => self.bits,
            Kind::Value => 2,
            Kind::Node(..) => 1,
        }
    }

    /// Its bits, where it starts at bit `shift` of a key.
    #[inline]
    pub fn mask(&self, shift: u32) -> Key {
        Key::from((1_u64 << self.bits) - 1).unbounded_shl(shift)
    }
}
