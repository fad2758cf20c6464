//! Answers as boards with the pieces drawn in.

mod labels;
mod lines;
mod pieces;
#[cfg(test)]
mod tests;
mod words;

use gridproof_puzzle::board::{Board, Cell};
use gridproof_puzzle::check::Status;
use gridproof_puzzle::model::Model;
use gridproof_puzzle::text::counted;
use lines::{Line, Lines};
pub(super) use pieces::filling;
use words::Reader;

use super::{Submission, Unreadable};
use crate::render::grid::{INFEASIBLE, UNKNOWN};
use crate::render::looks::Looks;
use crate::render::notation::Notation;

/// One drawing for each board, in their order. Headers and lines of prose between them mean nothing.
pub(super) fn read(
    text: &str,
    model: &Model,
    boards: &[&Board],
) -> Result<Vec<Vec<Submission>>, Unreadable> {
    let looks = &Looks::new(model);
    let lines = Lines::new(text, looks, boards)?;
    // Among numbers, a header or a margin can pass for a row. Then rows are left over, and that decides it.
    read_all(lines.clone(), looks, boards, false).or_else(|bare| {
        let progress = |fault: &Unreadable| fault.line.unwrap_or(usize::MAX);
        match looks.is_framed.then(|| read_all(lines, looks, boards, true)) {
            Some(Ok(all)) => Ok(all),
            Some(Err(whole)) if progress(&whole) > progress(&bare) => Err(whole),
            _ => Err(bare),
        }
    })
}

/// With `has_parts`, a drawing may stand in its board's file, in the place of the tiles.
fn read_all(
    mut lines: Lines<'_>,
    looks: &Looks<'_>,
    boards: &[&Board],
    has_parts: bool,
) -> Result<Vec<Vec<Submission>>, Unreadable> {
    let (mut all, mut own_mark) = (Vec::new(), None);
    for (number, board) in (1..).zip(boards) {
        let mut reader = Reader::new(Notation::new(looks, board), own_mark);
        all.push(vec![read_one(&mut lines, &mut reader, number, has_parts)?]);
        own_mark = reader.own_mark;
    }
    match lines.surplus() {
        Some(line) => Err(line.fault(format!(
            "there are more rows than {} can hold",
            counted(boards.len(), "board")
        ))),
        None => Ok(all),
    }
}

fn read_one(
    lines: &mut Lines<'_>,
    reader: &mut Reader<'_>,
    number: usize,
    has_parts: bool,
) -> Result<Submission, Unreadable> {
    let (board, mut rows) = (reader.notation.board, Vec::<Line<'_>>::new());
    if let Some(submission) = labels::read(lines, reader.notation.looks, board) {
        return Ok(submission);
    }
    let [before, after] = if has_parts { lines::around_tiles(board) } else { Default::default() };
    if has_parts {
        lines.skip_header(board);
        lines.skip_all(&before);
    }
    while rows.len() < board.rows() {
        let Some(line) = lines.take(board, rows.is_empty()) else {
            let (found, wanted) = (counted(rows.len(), "row"), board.rows());
            return Err(Unreadable::whole(format!(
                "it ends after {found} of the {wanted} of board {number}"
            )));
        };
        match lines.cells(line, board, rows.len()).and_then(|cells| reader.row(&cells)) {
            Ok(()) => rows.push(line),
            Err(cause) if !rows.is_empty() => return Err(line.fault(cause)),
            Err(_) if line.text.trim() == INFEASIBLE => {
                return Ok(Submission { status: Some(Status::Infeasible), ..Default::default() });
            }
            Err(_) if line.text.trim() == UNKNOWN => {
                return Err(line.fault(format!("it has no solution for board {number}")));
            }
            Err(_) if lines.is_aside(line, Some(board)) => {}
            Err(cause) => return Err(line.fault(cause)),
        }
    }
    lines.skip_all(&after);
    let blame = |(cell, cause): (Cell, String)| rows[board.position(cell).0].fault(cause);
    pieces::submission(&reader.notation, &reader.marks).map_err(blame)
}
