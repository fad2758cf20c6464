//! A board that is divided into parts, drawn as collections do: with a number in each cell that tells its part.

use std::collections::{BTreeMap, BTreeSet};

use gridproof_puzzle::board::{Board, Cell};
use gridproof_puzzle::model::Placement;

use super::lines::Lines;
use super::pieces::filling;
use crate::render::looks::{Looks, Shown};
use crate::render::notation::bodies;
use crate::render::sides::neighbour;
use crate::submission::Submission;

/// Reads the next drawing if it is one such, and the model's only piece makes parts. Neighbours with one number share theirs.
pub(super) fn read(lines: &mut Lines<'_>, looks: &Looks<'_>, board: &Board) -> Option<Submission> {
    let (model, mut rest, mut labels) = (looks.model, lines.clone(), BTreeMap::<Cell, u64>::new());
    let mut shown = (0..model.pieces.len()).filter(|&piece| looks.shown[piece] != Shown::Not);
    let only = shown.next().filter(|&piece| looks.divides(piece) && shown.next().is_none())?;
    let piece = Some(&model.pieces[only]).filter(|piece| piece.numbers.is_none())?;
    rest.skip_header(board);
    for row in 0..board.rows() {
        let line = rest.take(board, false)?;
        for (cell, word) in rest.cells(line, board, row).ok()? {
            labels.insert(cell, word.parse().ok()?);
        }
    }
    // A board that is full of clues says nothing by them.
    labels.iter().find(|&(&cell, label)| board.text(cell) != label.to_string())?;
    let mut submission = Submission::default();
    if looks.shown[only] == Shown::Line {
        for (&cell, kind) in
            labels.keys().flat_map(|cell| piece.kind_ids().map(move |kind| (cell, kind)))
        {
            let other = neighbour(board, cell, model.kind(kind).offsets[1]);
            let is_joined = other.is_some_and(|other| labels[&other] == labels[&cell]);
            submission.placements.extend(is_joined.then(|| Placement::new(cell, kind)));
        }
    } else {
        let mut alike = BTreeMap::<_, BTreeSet<_>>::new();
        labels.iter().for_each(|(&cell, label)| _ = alike.entry(label).or_default().insert(cell));
        for body in alike.into_values().flat_map(|cells| bodies(model, board, cells)) {
            match filling(model, board, piece, &body) {
                Some(placement) => submission.placements.push(placement),
                None => submission.misfits.push(format!(
                    "the part at {} is no `{}`",
                    board.cell_name(body[0]),
                    piece.name
                )),
            }
        }
        submission.placements.sort_unstable();
    }
    *lines = rest;
    Some(submission)
}
