//! Answers and programs as text, for people and for other programs.

mod marked;
mod picture;
pub(crate) mod program;
mod report;
pub(crate) mod svg;

pub(crate) use marked::marked;
pub(crate) use picture::Picture;
pub(crate) use report::{duration, headline, report, verdict};

use std::fmt::Display;
use std::sync::Arc;

use anstyle::Style;
use serde::{Serialize, Serializer};

use crate::solve::{Answer, PlacedPiece};

/// Where a board stands in the input.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Place {
    #[serde(serialize_with = "as_str")]
    pub file: Arc<str>,
    /// Counted from 1, across all files.
    pub board: usize,
    /// The line on which it begins, unless it comes from no file.
    #[serde(skip)]
    pub line: Option<usize>,
}

fn as_str<S: Serializer>(text: &Arc<str>, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(text)
}

impl Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let file = crate::text::file_name(&self.file);
        match self.line {
            Some(line) => write!(out, "{file}:{line}: board {}", self.board),
            None => write!(out, "board {}", self.board),
        }
    }
}

/// Writes one line of JSON: the board's place, and then the fields of `body`.
pub(crate) fn json_line(
    place: &Place,
    body: &impl Serialize,
    out: &mut impl std::io::Write,
) -> std::io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a, Body> {
        #[serde(flatten)]
        place: &'a Place,
        #[serde(flatten)]
        body: &'a Body,
    }
    serde_json::to_writer(&mut *out, &Line { place, body })?;
    out.write_all(b"\n")
}

/// The [`json_line`] of an answer without placements, with these written in. A large board has too many to
/// list them first.
pub(crate) fn answer_line(
    place: &Place,
    summary: &Answer,
    placements: impl Iterator<Item = PlacedPiece>,
    out: &mut Vec<u8>,
) -> std::io::Result<()> {
    // No string holds this, as its quotes would be escaped there.
    const KEY: &[u8] = br#""placements":"#;
    let start = out.len();
    json_line(place, summary, out)?;
    let key = memchr::memmem::find(&out[start..], KEY).expect("an answer has placements");
    let rest = out.split_off(start + key + KEY.len());
    serde_json::Serializer::new(&mut *out).collect_seq(placements)?;
    out.extend_from_slice(&rest["[]".len()..]);
    Ok(())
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
