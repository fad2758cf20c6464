//! `board-N.json`: what a certificate is about, and what it claims.

use std::fs::File;
use std::path::Path;

use gridproof_program::elimination::Elimination;
use gridproof_program::{Demand, Objective, Program, Sense, Var};
use gridproof_puzzle::check::Status;
use serde::{Deserialize, Serialize};

use super::certificate::{conversion, unread};
use super::graphs::{Shape, on_one_line};
use super::split::Split;
use super::{Puzzle, Subject};
use crate::Error;

/// Covers all three files. Every release verifies every earlier version.
const PLAIN_VERSION: u64 = 1;
/// That of a program with graphs, of which VeriPB alone does not confirm the optimum.
const CONNECTED_VERSION: u64 = 2;
/// That of a program's file, which has neither a model nor a board.
const PROGRAM_FILE_VERSION: u64 = 3;
/// That of a board in subproblems, whose proof is that they cover it.
const SPLIT_VERSION: u64 = 4;
/// That of any of these if it has the clauses of an elimination.
const LINKED_VERSION: u64 = 5;
/// That of any of these if a graph asks for more than to be connected.
const GROUPS_VERSION: u64 = 6;

fn least_version(program: &Program) -> u64 {
    let asks_more = program.graphs().iter().any(|graph| graph.demand() != Demand::Connected);
    if asks_more { GROUPS_VERSION } else { PLAIN_VERSION }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    format_version: u64,
    written_by: String,
    status: Status,
    value: Option<i64>,
    objective: Conversion,
    #[serde(flatten)]
    pub puzzle: Puzzle,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub split: Option<Split>,
    /// Earlier releases left it out.
    #[serde(flatten)]
    shape: Option<Shape>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "on_one_line")]
    pub eliminations: Vec<Elimination>,
}

/// The model's value is `sign` times the formula's objective, plus `offset`.
#[derive(PartialEq, Serialize, Deserialize)]
struct Conversion {
    sense: Sense,
    sign: i64,
    offset: i64,
}

impl From<Objective> for Conversion {
    fn from(objective: Objective) -> Self {
        Self { sense: objective.sense, sign: objective.sign(), offset: objective.offset }
    }
}

impl Record {
    /// `cost` is the least, or `None` where there is no solution.
    pub fn new(subject: Subject<'_>, cost: Option<i64>, eliminations: Vec<Elimination>) -> Self {
        let program = subject.ground.program();
        let objective = program.objective();
        Self {
            format_version: if least_version(program) == GROUPS_VERSION {
                GROUPS_VERSION
            } else if !eliminations.is_empty() {
                LINKED_VERSION
            } else if subject.model.program_file().is_some() {
                PROGRAM_FILE_VERSION
            } else if program.graphs().is_empty() {
                PLAIN_VERSION
            } else {
                CONNECTED_VERSION
            },
            written_by: concat!("gridproof ", env!("CARGO_PKG_VERSION")).to_owned(),
            status: status(cost),
            value: cost.map(|cost| objective.value(cost)),
            objective: conversion(subject).into(),
            puzzle: Puzzle::new(subject.model, subject.board),
            split: None,
            shape: Some(Shape::of(program, |var| var)),
            eliminations,
        }
    }

    /// Its formula is always the grounded program.
    pub fn of_split(subject: Subject<'_>, cost: Option<i64>, split: Split) -> Self {
        let objective = subject.ground.program().objective().into();
        Self {
            format_version: least_version(subject.ground.program()).max(if split.is_linked() {
                LINKED_VERSION
            } else {
                SPLIT_VERSION
            }),
            objective,
            split: Some(split),
            ..Self::new(subject, cost, Vec::new())
        }
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u64,
        }
        let text =
            File::open(path).map(gridproof_puzzle::text::decoded).and_then(std::io::read_to_string);
        let text = text.map_err(|cause| unread(path, cause))?;
        let malformed = |cause| Error::refuted(format!("{}: {cause}", path.display()));
        match serde_json::from_str(&text).map_err(malformed)? {
            Versioned { format_version: PLAIN_VERSION..=GROUPS_VERSION } => {
                serde_json::from_str(&text).map_err(malformed)
            }
            Versioned { format_version } => Err(Error::bad_input(format!(
                "{}: format version {format_version} is unknown to this release, which reads \
                 versions {PLAIN_VERSION} to {GROUPS_VERSION}",
                path.display()
            ))),
        }
    }

    /// How the puzzle that it was written for differs from `subject`.
    pub fn difference(&self, subject: Subject<'_>) -> Option<&'static str> {
        self.puzzle.difference(&Puzzle::new(subject.model, subject.board))
    }

    /// Whether its graphs, if it holds any, are the program's. `places` has the place of each variable in the formula.
    pub fn holds_graphs_of(&self, program: &Program, places: Option<&[Var]>) -> bool {
        let Some(shape) =
            self.shape.as_ref().filter(|it| it.has_graphs() || !program.graphs().is_empty())
        else {
            return true;
        };
        places.is_some_and(|places| {
            places.len() >= program.num_vars()
                && *shape == Shape::of(program, |var| places[var.index()])
        })
    }

    /// How its claim differs from what was proved.
    pub fn disagreement(&self, objective: Objective, value: Option<i64>) -> Option<String> {
        if self.objective != objective.into() {
            return Some("the objective's sense, sign or offset is not the model's".into());
        }
        let proved =
            value.map_or("there is no solution".into(), |it| format!("the optimum is {it}"));
        ((self.status, self.value) != (status(value), value))
            .then(|| format!("its claim is not what the proof shows, which is that {proved}"))
    }
}

fn status(optimum: Option<i64>) -> Status {
    if optimum.is_some() { Status::Optimal } else { Status::Infeasible }
}
