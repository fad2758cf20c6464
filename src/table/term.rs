//! One line of a table.

use std::collections::BTreeMap;
use std::time::Duration;

use num_bigint::{BigInt, BigUint};
use serde::Serialize;

use crate::program::Sense;
use crate::solve::{count_as_text, counts_as_text};
use crate::{Answer, Check, Crosscheck, PlacedPiece, Status, Symmetry, Tally};

/// What is known about one size. Counts serialise as strings.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Term {
    /// Its [place](super::Sizes::index) in the sequence.
    pub n: Option<usize>,
    /// The board's rows.
    pub rows: usize,
    /// The board's columns.
    pub cols: usize,
    /// How far the search for the optimum got.
    pub status: Status,
    /// The value of the best solution.
    pub value: Option<i64>,
    /// No solution is better than this.
    pub bound: Option<i64>,
    /// The number of optimal solutions, if that was asked and found.
    #[serde(serialize_with = "count_as_text")]
    pub count: Option<BigUint>,
    /// For each value that a solution has, how many have it, if that was asked and found.
    #[serde(serialize_with = "counts_as_text", skip_serializing_if = "Option::is_none")]
    pub by_value: Option<BTreeMap<i64, BigUint>>,
    /// Whether independent engines stand behind the term.
    pub crosscheck: Crosscheck,
    /// Whether a proof checker has accepted a certificate of the term.
    pub certified: bool,
    /// The strongest check that the term has passed.
    pub check: Option<Check>,
    /// The best solution, which the referee has approved.
    pub placements: Vec<PlacedPiece>,
    /// Where the model [requires symmetries](crate::Model::require_symmetry), all else speaks only of solutions that have them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub symmetric: Vec<Symmetry>,
    /// The time taken for it, checks included.
    pub seconds: f64,
    #[serde(skip)]
    pub(crate) is_count: bool,
    #[serde(skip)]
    pub(crate) maximizes: bool,
}

impl Term {
    pub(crate) fn new(
        answer: &Answer,
        sense: Sense,
        tally: Option<&Tally>,
        time: Duration,
    ) -> Self {
        let Answer { rows, cols, status, value, bound, crosscheck, certified, .. } = *answer;
        let (status, value, crosscheck) =
            tally.map_or((status, value, crosscheck), |it| (it.status, it.value, it.crosscheck));
        Self {
            n: None,
            rows,
            cols,
            status,
            value,
            bound: bound.filter(|_| crosscheck != Crosscheck::Disagreed),
            count: tally.and_then(|tally| tally.count.clone()),
            by_value: tally.and_then(|tally| tally.by_value.clone()),
            crosscheck,
            certified: certified && tally.is_none(),
            check: tally.map_or(answer.check, |_| {
                (crosscheck == Crosscheck::Agreed).then_some(Check::Agreed)
            }),
            placements: Vec::new(),
            symmetric: answer.symmetric.clone(),
            seconds: time.as_secs_f64(),
            is_count: tally.is_some(),
            maximizes: sense == Sense::Maximize,
        }
    }

    /// The term itself, if it is proved: the count where that was asked, and else the optimum.
    pub fn proved(&self) -> Option<BigInt> {
        if self.is_count {
            return self.count.clone().map(BigInt::from);
        }
        self.value.filter(|_| self.status == Status::Optimal).map(BigInt::from)
    }

    /// The least and the greatest value that the optimum can have.
    pub(crate) fn range(&self) -> (Option<i64>, Option<i64>) {
        if self.maximizes { (self.value, self.bound) } else { (self.bound, self.value) }
    }

    /// Whether the question about this size is answered, if only by its having no solution.
    pub fn is_settled(&self) -> bool {
        if self.is_count { self.count.is_some() } else { self.status.is_proved() }
    }

    /// How it was checked, in a word or two.
    pub(crate) fn check_in_words(&self) -> &'static str {
        match self.crosscheck {
            Crosscheck::Disagreed => "disagreed",
            _ if !self.is_settled() => "not proved",
            _ if self.certified => "certified",
            Crosscheck::Agreed => "agreed",
            _ if self.check == Some(Check::Witness) => "witness",
            _ => "unconfirmed",
        }
    }
}
