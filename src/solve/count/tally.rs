//! What counting comes to.

use std::collections::BTreeMap;

use gridproof_program::Limit;
use gridproof_puzzle::board::Board;
use gridproof_puzzle::check::{Crosscheck, Status};
use gridproof_puzzle::model::{Model, Placement, Symmetry};
use num_bigint::BigUint;
use serde::{Serialize, Serializer};

use super::attempts::Attempt;
use super::census::{Census, Fault};
use crate::engine::{Family, Unfinished};
use crate::solve::{Answer, PlacedPiece};
use crate::{Error, WorkReport};

/// The number of a board's optimal solutions, with each engine's part in it. Counts serialise as strings.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// The board's rows.
    pub rows: usize,
    /// The board's columns.
    pub cols: usize,
    /// How far the search for the optimum got.
    pub status: Status,
    /// The value of the best solutions.
    pub value: Option<i64>,
    /// The answer to the [`Question`](super::Question), unless no engine finished or they disagreed.
    #[serde(serialize_with = "count_as_text")]
    pub count: Option<BigUint>,
    /// The number of all optimal solutions, where it is known.
    #[serde(serialize_with = "count_as_text")]
    pub total: Option<BigUint>,
    /// For each value that a solution has, how many have it, if that was asked and found.
    #[serde(serialize_with = "counts_as_text", skip_serializing_if = "Option::is_none")]
    pub by_value: Option<BTreeMap<i64, BigUint>>,
    /// The turns and reflections up to which distinct solutions were counted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub symmetries: Vec<&'static str>,
    /// The one or two solutions that answer whether there is only one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub solutions: Vec<Vec<PlacedPiece>>,
    /// What all of them share, if that was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub common: Option<Common>,
    /// Whether independent engines stand behind the count.
    pub crosscheck: Crosscheck,
    /// What is wrong, where the engines disagreed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub disagreements: Vec<String>,
    /// Where the model [requires symmetries](crate::Model::require_symmetry), all else speaks only of solutions that have them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub symmetric: Vec<Symmetry>,
    /// Each engine's own count. There is none where the board has no proved optimum.
    pub engines: Vec<TallyReport>,
    /// How far its durable run has got, if it had one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub work: Option<WorkReport>,
    /// Why that run could not go on.
    #[serde(skip)]
    pub(crate) error: Option<Error>,
    #[serde(skip)]
    pub(crate) examples: Vec<Vec<Placement>>,
}

/// The placements on which all optimal solutions agree. Helpers are left out.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Common {
    /// Those that are in every one.
    pub always: Vec<PlacedPiece>,
    /// Those that are in none.
    pub never: Vec<PlacedPiece>,
    #[serde(skip)]
    pub(crate) placements: (Vec<Placement>, Vec<Placement>),
}

/// What one engine counted.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TallyReport {
    /// The engine's name, with its options.
    pub name: String,
    /// Its family.
    pub family: Family,
    /// `Optimal` if it finished; else `Unknown`, `Declined` or `Failed`.
    pub status: Status,
    /// Its count.
    #[serde(serialize_with = "count_as_text")]
    pub count: Option<BigUint>,
    /// What stopped it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<Limit>,
    /// Why it declined or failed, or why its claim was refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// How long it counted.
    pub seconds: f64,
}

pub(crate) fn count_as_text<S: Serializer>(
    count: &Option<BigUint>,
    to: S,
) -> Result<S::Ok, S::Error> {
    count.as_ref().map(BigUint::to_string).serialize(to)
}

/// As a list, in ascending order of value.
pub(crate) fn counts_as_text<S: Serializer>(
    counts: &Option<BTreeMap<i64, BigUint>>,
    to: S,
) -> Result<S::Ok, S::Error> {
    let entry = |(value, count): (&i64, &BigUint)| serde_json::json!({ "value": value, "count": count.to_string() });
    to.collect_seq(counts.iter().flatten().map(entry))
}

impl Tally {
    pub(super) fn new(answer: Answer) -> Self {
        let Answer {
            rows, cols, status, value, crosscheck, disagreements, symmetric, work, ..
        } = answer;
        Self {
            rows,
            cols,
            status,
            value,
            count: None,
            total: None,
            by_value: None,
            symmetries: Vec::new(),
            solutions: Vec::new(),
            common: None,
            crosscheck,
            disagreements,
            symmetric,
            engines: Vec::new(),
            work,
            error: None,
            examples: Vec::new(),
        }
    }

    /// Holds the engines' counts against each other.
    pub(super) fn conclude(&mut self, attempts: Vec<Attempt<'_>>, model: &Model, board: &Board) {
        self.engines = attempts.iter().map(TallyReport::new).collect();
        let mut finished = Vec::new();
        for Attempt { engine, ended, .. } in attempts {
            match ended {
                Ok(census) => finished.push((engine, census)),
                Err(Fault::Refused(why)) => {
                    self.disagreements.push(format!("{}: {why}", engine.name()));
                }
                Err(Fault::Unfinished(_)) => {}
            }
        }
        if let [(first, census), others @ ..] = &finished[..] {
            for (other, claim) in others.iter().filter(|(_, claim)| !claim.is_same(census)) {
                let (first, other) = (first.name(), other.name());
                self.disagreements
                    .push(format!("{first} counts {census}, but {other} counts {claim}"));
            }
            if others.iter().any(|(other, _)| other.family() != first.family()) {
                self.crosscheck = Crosscheck::Agreed;
            }
        }
        if !self.disagreements.is_empty() {
            (self.crosscheck, self.status, self.value) =
                (Crosscheck::Disagreed, Status::Unknown, None);
        } else if let Some((_, census)) = finished.into_iter().next() {
            let Census { count, total, by_value, symmetries, examples, common } = census;
            let placed = |&placement: &Placement| PlacedPiece::new(model, board, placement);
            self.solutions = examples.iter().map(|all| all.iter().map(placed).collect()).collect();
            (self.count, self.total, self.examples) = (Some(count), total, examples);
            (self.symmetries, self.by_value) = (symmetries, by_value);
            self.common = common.map(|placements| Common {
                always: placements.0.iter().map(placed).collect(),
                never: placements.1.iter().map(placed).collect(),
                placements,
            });
        }
    }
}

impl TallyReport {
    fn new(Attempt { engine, ended, time }: &Attempt<'_>) -> Self {
        let (status, limit, message) = match ended {
            Ok(_) => (Status::Optimal, None, None),
            Err(Fault::Refused(why)) => (Status::Unknown, None, Some(why)),
            Err(Fault::Unfinished(unfinished)) => match unfinished {
                Unfinished::Stopped(limit) => (Status::Unknown, Some(*limit), None),
                Unfinished::Declined(why) => (Status::Declined, None, Some(why)),
                Unfinished::Failed(why) => (Status::Failed, None, Some(why)),
                _ => (Status::Unknown, None, None),
            },
        };
        Self {
            name: engine.name().to_owned(),
            family: engine.family(),
            status,
            count: ended.as_ref().ok().map(|census| census.count.clone()),
            limit,
            message: message.cloned(),
            seconds: time.as_secs_f64(),
        }
    }
}
