//! The runs that an experiment consists of, each under a key that depends only on what it does.

use std::collections::BTreeMap;

use gridproof_host::batch::journal::Journal;
use gridproof_program::Sense;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::lab::hash;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Direction {
    Minimize,
    Maximize,
    Satisfy,
}

impl From<Sense> for Direction {
    fn from(sense: Sense) -> Self {
        match sense {
            Sense::Minimize => Self::Minimize,
            Sense::Maximize => Self::Maximize,
            Sense::Satisfy => Self::Satisfy,
        }
    }
}

/// Where a board came from: a file, or the generator.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    /// The name alone, so that it is the same wherever the file lies.
    pub file: Option<String>,
    /// As the experiment writes it. It tells files of one name apart, and is in no key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// Its place in the file, from 1.
    pub board: Option<usize>,
    pub density: Option<f64>,
    pub seed: Option<u64>,
    pub planted: Option<bool>,
    pub max_open: Option<usize>,
}

/// A question with one right answer: a model, a board, and a value for each parameter.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Case {
    #[serde(rename = "case")]
    pub key: String,
    pub model: String,
    pub model_hash: String,
    pub goal: Direction,
    pub board_hash: String,
    pub rows: usize,
    pub cols: usize,
    #[serde(flatten)]
    pub origin: Origin,
    pub parameters: BTreeMap<String, i64>,
    /// The characters added to the model's tiles.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub tiles: BTreeMap<String, String>,
    /// Its board is a program's file, its model that file's format, and its columns the variables.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_program: bool,
}

impl Case {
    pub(super) fn with_key(self) -> Self {
        let Origin { file, board, density, seed, planted, max_open, path: _ } = &self.origin;
        let origin = json!([file, board, density, seed, planted, max_open]);
        let mut identity =
            vec![json!(self.model_hash), json!(self.board_hash), origin, json!(self.parameters)];
        // Stored results without tiles keep their keys.
        identity.extend((!self.tiles.is_empty()).then(|| json!(self.tiles)));
        Self { key: hash(&json!(identity).to_string()), ..self }
    }

    /// Each as `--tile` takes it.
    pub fn tile_settings(&self) -> impl Iterator<Item = String> {
        self.tiles.iter().map(|(name, characters)| format!("{name}={characters}"))
    }

    /// The case in a line, for people.
    pub fn label(&self) -> String {
        if let Some(file) = self.origin.file.as_ref().filter(|_| self.is_program) {
            return file.clone();
        }
        let mut label = format!("{} {}x{}", self.model, self.rows, self.cols);
        let origin = &self.origin;
        label.extend(origin.file.as_ref().map(|file| format!(", {file}")));
        label.extend(origin.board.map(|board| format!(" board {board}")));
        label.extend(origin.density.map(|density| format!(", density {density}")));
        label.extend(origin.seed.map(|seed| format!(", seed {seed}")));
        label.extend((origin.planted == Some(true)).then_some(", planted"));
        label.extend(origin.max_open.map(|most| format!(", max_open {most}")));
        label.extend(self.parameters.iter().map(|(name, value)| format!(", {name}={value}")));
        label.extend(self.tile_settings().map(|setting| format!(", tile {setting}")));
        label
    }
}

/// How a case is run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Setup {
    pub engine: String,
    /// The solver behind the engine when the run was planned. It only enters the run's key.
    #[serde(skip)]
    pub planned_backend: Option<String>,
    /// The run writes and checks a certificate, and takes no part in the race.
    pub certify: bool,
    pub repeat: u32,
    pub shuffle: Option<u32>,
    pub time_limit: f64,
    pub memory_limit_mb: u32,
    pub threads: u32,
}

/// A case and a setup of a [`Plan`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Run {
    pub key: String,
    pub case: usize,
    pub setup: usize,
}

/// Runs that the report plots together.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Series {
    pub name: String,
    pub runs: Vec<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub format: u32,
    pub title: String,
    pub series: Vec<Series>,
    pub cases: Vec<Case>,
    pub setups: Vec<Setup>,
    pub runs: Vec<Run>,
    /// What was assumed where the file is silent.
    #[serde(default)]
    pub assumptions: Vec<String>,
}

impl Plan {
    /// The runs that are left, repeat by repeat: a stopped experiment is of most use with one of everything.
    pub(super) fn missing(&self, journal: &Journal<super::Record>) -> Vec<&Run> {
        let mut runs: Vec<_> = self.runs.iter().filter(|run| !journal.has(&run.key)).collect();
        runs.sort_by_key(|run| self.setups[run.setup].repeat);
        runs
    }
}

pub(super) fn run_key(case: &Case, setup: &Setup) -> String {
    let Setup {
        engine,
        planned_backend,
        certify,
        repeat,
        shuffle,
        time_limit,
        memory_limit_mb,
        threads,
    } = setup;
    let limits = json!([time_limit, memory_limit_mb, threads]);
    hash(&json!([case.key, engine, planned_backend, certify, repeat, shuffle, limits]).to_string())
}
