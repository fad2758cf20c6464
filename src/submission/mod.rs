//! Somebody's answers to some boards, as JSON, drawn in, or as a competition wants them.

mod competition;
mod drawing;
mod json;
mod judgement;
mod start;

use std::io::Read;

use gridproof_puzzle::board::Board;
use gridproof_puzzle::check::Status;
use gridproof_puzzle::limits::grouped;
use gridproof_puzzle::model::{Model, Placement};
use gridproof_puzzle::text;
pub(crate) use json::of_pieces;
pub(crate) use judgement::Basis;
pub use judgement::{Judgement, Violation};

use crate::Error;

const MAX_BYTES: usize = 256 << 20;

/// One answer to one board.
#[derive(Clone, Default)]
pub(crate) struct Submission {
    pub placements: Vec<Placement>,
    /// Pieces that are no placement at all, in words.
    pub misfits: Vec<String>,
    /// What its author claims.
    pub status: Option<Status>,
    pub value: Option<i64>,
}

/// Why the answers cannot be read, and on which line if one is to blame.
pub(crate) struct Unreadable {
    pub line: Option<usize>,
    pub cause: String,
}

impl Unreadable {
    fn whole(cause: impl ToString) -> Self {
        Self { line: None, cause: cause.to_string() }
    }
}

impl From<Unreadable> for Error {
    fn from(Unreadable { line, cause }: Unreadable) -> Self {
        Self::bad_input(line.map(|line| format!("line {line}: ")).unwrap_or_default() + &cause)
    }
}

/// For each board its answers, of which it has at least one.
pub(crate) fn read(
    source: impl Read,
    model: &Model,
    boards: &[&Board],
) -> Result<Vec<Vec<Submission>>, Unreadable> {
    let mut bytes = Vec::new();
    let mut limited = text::decoded(source).take(MAX_BYTES as u64 + 1);
    limited.read_to_end(&mut bytes).map_err(Unreadable::whole)?;
    if bytes.len() > MAX_BYTES {
        return Err(Unreadable::whole(format!(
            "it is past the limit of {} bytes",
            grouped(MAX_BYTES)
        )));
    }
    let text = text::with_plain_line_ends(&String::from_utf8_lossy(&bytes));
    let text = text.trim_end_matches(|last: char| last.is_whitespace() || last == '\u{1a}');
    match text.trim_start().chars().next() {
        None => Err(Unreadable::whole("it is empty")),
        Some(first @ ('{' | '[')) if !model.alphabet.has(first) => json::read(text, model, boards),
        _ if let Some(file) = model.program_file() => {
            Ok(vec![vec![competition::read(text, file)?]])
        }
        _ if text.contains("\":") => json::read(text, model, boards),
        _ => drawing::read(text, model, boards),
    }
}
