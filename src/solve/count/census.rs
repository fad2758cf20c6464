//! What one engine finds out about the optimal solutions, or why it does not.

use std::collections::BTreeMap;
use std::fmt;

use gridproof_program::{Limit, Unfinished};
use gridproof_puzzle::model::Placement;
use num_bigint::BigUint;

#[derive(Clone, Default)]
pub(super) struct Census {
    pub count: BigUint,
    pub total: Option<BigUint>,
    pub symmetries: Vec<&'static str>,
    pub by_value: Option<BTreeMap<i64, BigUint>>,
    pub examples: Vec<Vec<Placement>>,
    /// The placements that are in every solution, and those that are in none.
    pub common: Option<(Vec<Placement>, Vec<Placement>)>,
}

impl Census {
    pub fn of_all(count: BigUint) -> Self {
        Self { total: Some(count.clone()), count, ..Self::default() }
    }

    /// The only solution, or two of several.
    pub fn of_examples(examples: Vec<Vec<Placement>>) -> Self {
        let count = BigUint::from(examples.len());
        Self {
            total: (examples.len() == 1).then(|| count.clone()),
            count,
            examples,
            ..Self::default()
        }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (&self.count, &self.total, &self.symmetries, &self.common)
            == (&other.count, &other.total, &other.symmetries, &other.common)
            && self.by_value == other.by_value
    }
}

impl fmt::Display for Census {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.total, self.symmetries.len()) {
            _ if let Some((always, never)) = &self.common => {
                write!(
                    out,
                    "{} placements in every solution and {} in none",
                    always.len(),
                    never.len()
                )
            }
            _ if let Some(counts) = &self.by_value => {
                let counts =
                    counts.iter().map(|(value, count)| format!("{count} of value {value}"));
                out.write_str(&Vec::from_iter(counts).join(", "))
            }
            (Some(total), many @ 1..) => {
                write!(out, "{} of {total} under {many} symmetries", self.count)
            }
            _ => write!(out, "{}", self.count),
        }
    }
}

pub(super) enum Fault {
    Unfinished(Unfinished),
    /// The engine's claim cannot be true, for this reason.
    Refused(String),
}

impl From<Unfinished> for Fault {
    fn from(unfinished: Unfinished) -> Self {
        Self::Unfinished(unfinished)
    }
}

impl From<Limit> for Fault {
    fn from(limit: Limit) -> Self {
        Unfinished::Stopped(limit).into()
    }
}
