//! A line of `gridproof solve --format json`, as far as the lab reads it.

use gridproof_puzzle::check::{Crosscheck, Status};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::solve::EngineReport;

#[derive(Debug, Deserialize)]
pub(super) struct Answer {
    pub status: Status,
    pub value: Option<i64>,
    pub bound: Option<i64>,
    /// Left as text: a large board has a million of them.
    #[serde(alias = "true_variables")]
    pub placements: Box<RawValue>,
    pub crosscheck: Crosscheck,
    #[serde(default)]
    pub disagreements: Vec<String>,
    pub ground_seconds: f64,
    pub engines: Vec<EngineReport>,
}

impl Answer {
    /// The answers in a child's output, up to the first line that is not one.
    pub fn all_in(output: &[u8]) -> impl Iterator<Item = Self> + '_ {
        serde_json::Deserializer::from_slice(output).into_iter().map_while(Result::ok)
    }

    pub fn is_disagreed(&self) -> bool {
        self.crosscheck == Crosscheck::Disagreed
    }
}

/// What an engine says, in a few words.
pub(super) fn claim(status: Status, value: Option<i64>, bound: Option<i64>) -> String {
    let mut words = status.name().to_owned();
    words.extend(value.map(|value| format!(" {value}")));
    words.extend(bound.filter(|_| !status.is_proved()).map(|bound| format!(", bound {bound}")));
    words
}
