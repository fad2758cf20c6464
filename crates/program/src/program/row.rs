//! Variables, and the rows over them.

use serde::{Deserialize, Serialize};

use crate::Assignment;

macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(u32);

        impl $name {
            /// The one at `index`, counting from 0.
            #[inline]
            pub fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// Its position in the program, counting from 0.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

index_type! {
    /// A 0-1 variable.
    Var
}
index_type! {
    /// Names a row of a program.
    RowId
}

/// How a row's sum compares with its right-hand side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Relation {
    /// `<=`
    AtMost,
    /// `>=`
    AtLeast,
    /// `==`
    Equal,
}

/// One linear constraint.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    pub(super) vars: &'a [Var],
    pub(super) weights: Option<&'a [i64]>,
    pub(super) relation: Relation,
    pub(super) rhs: i64,
}

impl<'a> Row<'a> {
    /// Its variables, in ascending order.
    #[inline]
    pub fn vars(self) -> &'a [Var] {
        self.vars
    }

    /// Whether every weight is 1.
    #[inline]
    pub fn is_unit(self) -> bool {
        self.weights.is_none()
    }

    /// Each variable with its weight.
    #[inline]
    pub fn terms(self) -> impl ExactSizeIterator<Item = (Var, i64)> + Clone + 'a {
        let weight = move |at: usize| self.weights.map_or(1, |weights| weights[at]);
        self.vars.iter().enumerate().map(move |(at, &var)| (var, weight(at)))
    }

    /// How the sum compares with [`rhs`](Self::rhs).
    #[inline]
    pub fn relation(self) -> Relation {
        self.relation
    }

    /// The right-hand side.
    #[inline]
    pub fn rhs(self) -> i64 {
        self.rhs
    }

    /// Whether an assignment meets the row.
    #[inline]
    pub fn holds(self, assignment: &Assignment) -> bool {
        let sum: i64 = self.terms().map(|(var, weight)| weight * i64::from(assignment[var])).sum();
        match self.relation {
            Relation::AtMost => sum <= self.rhs,
            Relation::AtLeast => sum >= self.rhs,
            Relation::Equal => sum == self.rhs,
        }
    }
}
