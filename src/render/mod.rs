//! Answers and programs as text, for people and for other programs.

mod borders;
mod clues;
mod competition;
pub(crate) mod figure;
pub(crate) mod grid;
mod headline;
mod json;
pub(crate) mod looks;
mod margins;
mod marked;
pub(crate) mod notation;
mod picture;
pub(crate) mod program;
mod report;
pub(crate) mod sides;
mod signs;

use std::fmt::Display;
use std::sync::Arc;

use anstyle::Style;
pub(crate) use competition::{competition_lines, placed_line, program_line};
pub(crate) use headline::headline;
pub(crate) use json::{answer_line, json_line};
pub(crate) use marked::marked;
pub(crate) use picture::Picture;
pub(crate) use report::{duration, report, symmetric, verdict};
use serde::{Serialize, Serializer};

/// Where a board stands in the input.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Place {
    #[serde(serialize_with = "as_str")]
    pub file: Arc<str>,
    /// Counted from 1, across all files.
    pub board: usize,
    /// The line on which it begins, unless it comes from no file.
    #[serde(skip)]
    pub line: Option<usize>,
    /// It is the whole of a program's file.
    #[serde(skip)]
    pub is_program: bool,
}

fn as_str<S: Serializer>(text: &Arc<str>, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(text)
}

impl Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let file = gridproof_puzzle::text::file_name(&self.file);
        match self.line {
            _ if self.is_program => write!(out, "{file}"),
            Some(line) => write!(out, "{file}:{line}: board {}", self.board),
            None => write!(out, "board {}", self.board),
        }
    }
}

/// Applies styles where colour is wanted.
#[derive(Clone, Copy)]
pub(crate) struct Paint {
    pub has_colour: bool,
}

impl Paint {
    pub fn apply(self, style: Style, text: impl Display) -> String {
        if self.has_colour { format!("{style}{text}{style:#}") } else { text.to_string() }
    }
}

/// `0:1 1:4 2:2`: each value with the number of its solutions.
pub(crate) fn counts_by_value(
    counts: &std::collections::BTreeMap<i64, num_bigint::BigUint>,
) -> String {
    Vec::from_iter(counts.iter().map(|(value, count)| format!("{value}:{count}"))).join(" ")
}
