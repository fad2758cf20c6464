//! What an engine says about a program.

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Assignment, RowId};

/// An engine's answer. Nothing in it is trusted until it has been checked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// What the engine claims.
    pub claim: Claim,
    /// A short reason for the claimed bound, where the engine has one.
    pub witness: Option<Witness>,
    /// How much work it was.
    pub stats: Stats,
    /// What the engine's family needs to write a proof of the claim. It does not leave this process.
    #[doc(hidden)]
    #[serde(skip)]
    pub reasoning: Option<Arc<dyn Any + Send + Sync>>,
    /// Where the engine has looked for one: another optimal solution, or that there is none.
    #[doc(hidden)]
    #[serde(skip)]
    pub second: Option<Option<Assignment>>,
    /// The time to report in place of that of the call, where this includes the start of an interpreter.
    #[doc(hidden)]
    #[serde(skip)]
    pub own_time: Option<std::time::Duration>,
}

impl Outcome {
    /// The same outcome with these counters.
    #[must_use]
    pub fn with_stats(self, stats: Stats) -> Self {
        Self { stats, ..self }
    }
}

impl From<Claim> for Outcome {
    fn from(claim: Claim) -> Self {
        Self {
            claim,
            witness: None,
            stats: Stats::default(),
            reasoning: None,
            second: None,
            own_time: None,
        }
    }
}

/// What an engine claims. Bounds are on the program's cost, which is minimised.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Claim {
    /// This is a solution, and none costs less.
    Optimal(Assignment),
    /// There is no solution.
    Infeasible,
    /// A limit came before a proof.
    Stopped {
        /// The limit.
        limit: Limit,
        /// The cheapest solution found.
        best: Option<Assignment>,
        /// No solution costs less than this.
        bound: Option<i64>,
    },
    /// The engine does not take this kind of program, for this reason.
    Declined(String),
    /// The engine broke, in this way.
    Failed(String),
}

/// What stopped an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Limit {
    /// The deadline passed, or the run was cancelled.
    Time,
    /// Going on would take more memory than allowed.
    Memory,
    /// The engine ended by itself without a proof, as an incomplete solver does.
    Own,
}

/// A lower bound on the cost as a weighted sum of rows, which anyone can check in linear time.
///
/// Each row is read as `sum >= rhs` if its multiplier is positive and as `sum <= rhs` if it is negative,
/// which the row's relation must allow. With multipliers `y`, weights `a` and scale `D`, every solution has
/// `D·cost >= Σ y·rhs + Σ min(0, D·cost(v) − Σ y·a(v))`. A König cover is the case where every `|y|` and
/// `D` are 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Witness {
    /// The rows used, each with its multiplier.
    pub multipliers: Vec<(RowId, i64)>,
    /// The common denominator of the multipliers, at least 1.
    pub scale: i64,
}

impl Witness {
    /// A witness from its multipliers and their common denominator.
    pub fn new(multipliers: Vec<(RowId, i64)>, scale: i64) -> Self {
        Self { multipliers, scale }
    }
}

/// Named counters, in the order in which they were first touched.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stats(Vec<(Cow<'static, str>, u64)>);

impl Stats {
    /// Adds to a counter, which starts at 0.
    pub fn add(&mut self, name: &'static str, amount: u64) {
        *self.counter(name) += amount;
    }

    /// Raises a counter to at least `value`.
    pub fn raise(&mut self, name: &'static str, value: u64) {
        let counter = self.counter(name);
        *counter = value.max(*counter);
    }

    /// A counter's value, if it was ever touched.
    pub fn get(&self, name: &str) -> Option<u64> {
        self.iter().find(|&(known, _)| known == name).map(|(_, value)| value)
    }

    /// Every counter with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u64)> {
        self.0.iter().map(|(name, value)| (name.as_ref(), *value))
    }

    fn counter(&mut self, name: &'static str) -> &mut u64 {
        let at = self.0.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
            self.0.push((Cow::Borrowed(name), 0));
            self.0.len() - 1
        });
        &mut self.0[at].1
    }
}
