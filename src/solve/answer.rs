//! What solving a board comes to.

use gridproof_program::{Limit, Stats};
use gridproof_puzzle::board::Board;
use gridproof_puzzle::check::{Crosscheck, Status};
use gridproof_puzzle::ground::Geometry;
use gridproof_puzzle::model::{Model, Placement, Symmetry};
use serde::{Deserialize, Serialize};

use crate::engine::Family;
use crate::{Progress, WorkReport};

/// A board's answer, with each engine's part in it. Values and bounds are in the model's terms.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    /// The board's rows.
    pub rows: usize,
    /// The board's columns.
    pub cols: usize,
    /// How far the engines got together.
    pub status: Status,
    /// The value of the best solution.
    pub value: Option<i64>,
    /// No solution is better than this.
    pub bound: Option<i64>,
    /// The best solution, which the referee has approved.
    pub placements: Vec<PlacedPiece>,
    /// Whether independent engines stand behind the answer.
    pub crosscheck: Crosscheck,
    /// Whether a proof checker has accepted a certificate of the answer.
    #[serde(default)]
    pub certified: bool,
    /// The strongest check that the answer has passed.
    #[serde(default)]
    pub check: Option<Check>,
    /// Why there is no certificate, where one was tried as the check.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unchecked: Option<String>,
    /// What is wrong, where the engines disagreed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub disagreements: Vec<String>,
    /// Where the model [requires symmetries](crate::Model::require_symmetry), all else speaks only of solutions that have them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub symmetric: Vec<Symmetry>,
    /// The value of the solution that the engines [began from](crate::Solver::decide_from).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<i64>,
    /// The time taken to turn the board into a program.
    pub ground_seconds: f64,
    /// Each engine's own claim.
    pub engines: Vec<EngineReport>,
    /// How far its durable run has got, if it had one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work: Option<WorkReport>,
}

/// What stands behind a proved answer, beyond the engine that proved it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Check {
    /// Engines of two families prove it.
    Agreed,
    /// VeriPB has accepted a certificate of it.
    Certified,
    /// The engine's [witness](crate::program::Witness), a sum of rows, was added up and reaches the optimum.
    Witness,
}

impl Answer {
    /// The numbers of the variables that are true in the best solution of a [program](Model::read_program). Variables
    /// with [names](Self::true_names) are numbered in the order of these.
    pub fn true_variables(&self) -> Vec<usize> {
        self.placements.iter().filter_map(|placed| placed.variable).collect()
    }

    /// The names of those variables, if the program has others than `x1`, `x2` and so on.
    pub fn true_names(&self) -> Vec<&str> {
        self.placements.iter().filter_map(|placed| placed.variable_name.as_deref()).collect()
    }
}

/// One piece of a solution. Rows and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlacedPiece {
    /// The piece's name.
    pub piece: String,
    /// Its row.
    pub row: usize,
    /// Its column.
    pub col: usize,
    /// Its clockwise turn in degrees.
    pub turn: u16,
    /// Whether it was reflected left to right before the turn.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub mirrored: bool,
    /// The number that it carries, if its piece has numbers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<i64>,
    /// The row and column of each of its cells, if the piece `fills`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<(usize, usize)>,
    /// The number of the variable that it makes true, in a [program](Model::read_program).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variable: Option<usize>,
    /// That variable's name, if the program has others than `x1`, `x2` and so on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variable_name: Option<String>,
}

impl PlacedPiece {
    pub(crate) fn new(model: &Model, board: &Board, placement: Placement) -> Self {
        let (piece, kind) = (model.piece_of(placement.kind), model.kind(placement.kind));
        let counted_from_one = |cell| {
            let (row, col) = board.position(cell);
            (row + 1, col + 1)
        };
        let (row, col) = counted_from_one(placement.cell);
        let filled = piece.fills.then(|| Geometry::new(model, board).cells_held(placement));
        let cells = filled.into_iter().flatten().map(counted_from_one).collect();
        Self {
            piece: piece.name.clone(),
            row,
            col,
            turn: kind.turn,
            mirrored: kind.mirrored,
            number: piece.numbers.as_ref().map(|_| placement.number.into()),
            cells,
            variable: model.program_file().map(|_| col),
            variable_name: model
                .program_file()
                .and_then(|it| Some(it.names()?[col - 1].to_string())),
        }
    }
}

/// What one engine claimed about a board.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EngineReport {
    /// The engine's name, with its options.
    pub name: String,
    /// Its family.
    pub family: Family,
    /// The name and version of the solver behind it, if that is not this crate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub backend: Option<String>,
    /// How far it got.
    pub status: Status,
    /// The value of its best solution.
    pub value: Option<i64>,
    /// Its bound.
    pub bound: Option<i64>,
    /// What stopped it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<Limit>,
    /// Why it declined or failed, or why its claim was refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// How long it ran.
    pub seconds: f64,
    /// Its counters.
    #[serde(with = "counters")]
    pub stats: Vec<(String, u64)>,
    /// Its progress, if [`Settings::trace`](crate::Settings::trace) asked for it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trace: Vec<Progress>,
}

impl EngineReport {
    pub(super) fn counters(stats: &Stats) -> Vec<(String, u64)> {
        stats.iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }
}

/// Counters as a map from their names.
mod counters {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(stats: &[(String, u64)], to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(stats.iter().map(|(name, value)| (name, value)))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<(String, u64)>, D::Error> {
        BTreeMap::deserialize(from).map(|map: BTreeMap<String, u64>| map.into_iter().collect())
    }
}
