//! From what the cells of a drawing say to placements.

use std::collections::{BTreeMap, BTreeSet};

use gridproof_puzzle::board::{Board, Cell};
use gridproof_puzzle::ground::Geometry;
use gridproof_puzzle::model::{Model, Piece, Placement};

use super::words::Mark;
use crate::render::notation::{Notation, Term, bodies};
use crate::render::sides::{EAST, SOUTH, opposite};
use crate::submission::Submission;

/// The cell to blame, and why.
type Fault = (Cell, String);

pub(super) fn submission(
    notation: &Notation<'_>,
    marks: &BTreeMap<Cell, Mark>,
) -> Result<Submission, Fault> {
    let Notation { model, board, .. } = *notation;
    let mut submission = Submission { placements: lines(notation, marks)?, ..Default::default() };
    let mut filled = BTreeMap::<_, BTreeSet<_>>::new();
    for (&cell, mark) in marks {
        for &Term { piece: at, number, turn, body } in &mark.terms {
            let (piece, number) = (&model.pieces[at], number.unwrap_or(0));
            let fault = |cause| format!("`{}` at {} {cause}", piece.name, board.cell_name(cell));
            let has_turn = |&id: &_| {
                turn.is_none_or(|it| (model.kind(id).turn, model.kind(id).mirrored) == it)
            };
            if piece.fills {
                if !filled.entry((at, number, body)).or_default().insert(cell) {
                    return Err((
                        cell,
                        fault("stands twice; tell the two apart with `:1` and `:2`"),
                    ));
                }
            } else if let Some(kind) = piece.kind_ids().find(has_turn) {
                submission.placements.push(Placement { cell, kind, number, shape: 0 });
            } else {
                submission.misfits.push(fault("has a turn that the piece does not have"));
            }
        }
    }
    for ((piece, number, body), cells) in filled {
        let bodies =
            if body.is_some() { vec![Vec::from_iter(cells)] } else { bodies(model, board, cells) };
        let placements = fill_all(model, board, &model.pieces[piece], &bodies)?;
        submission.placements.extend(placements.into_iter().map(|it| Placement { number, ..it }));
    }
    submission.placements.sort_unstable();
    Ok(submission)
}

/// A line is drawn where one of its cells shows it. Two cells that both show their sides must agree.
fn lines(notation: &Notation<'_>, marks: &BTreeMap<Cell, Mark>) -> Result<Vec<Placement>, Fault> {
    let Notation { model, board, .. } = *notation;
    let mut lines = BTreeSet::new();
    for (&cell, sides) in marks.iter().filter_map(|(cell, mark)| Some((cell, mark.sides?))) {
        for (side, strength) in sides.0.into_iter().enumerate().filter(|&(_, it)| it > 0) {
            let fault =
                |cause: &str| (cell, format!("the line at {} {cause}", board.cell_name(cell)));
            let other = notation.beside(cell, side).ok_or_else(|| fault("leaves the board"))?;
            let answer = marks.get(&other).and_then(|mark| mark.sides);
            if answer.is_some_and(|it| it.0[opposite(side)] != strength) {
                return Err(fault(&format!("does not go on in {}", board.cell_name(other))));
            }
            let kind = notation.link(side).ok_or_else(|| fault("runs as no piece does"))?;
            let number = match model.piece_of(kind).numbers {
                Some(_) => strength.into(),
                None if strength == 1 => 0,
                None => return Err(fault("is double, but the piece has no numbers")),
            };
            let first = if side == EAST || side == SOUTH { cell } else { other };
            lines.insert(Placement { cell: first, kind, number, shape: 0 });
        }
    }
    Ok(lines.into_iter().collect())
}

/// One placement for each body.
fn fill_all(
    model: &Model,
    board: &Board,
    piece: &Piece,
    bodies: &[Vec<Cell>],
) -> Result<Vec<Placement>, Fault> {
    let mut placements = Vec::new();
    for (at, body) in bodies.iter().enumerate() {
        if let Some(placement) = filling(model, board, piece, body) {
            placements.push(placement);
            continue;
        }
        // A shape may have gaps, or go round a torus.
        let mut rest = bodies[at..].concat();
        rest.sort_unstable();
        let cause = format!(
            "the cells of `{}` from {} on are not one such piece; where equal pieces touch, write `:1`, `:2` \
             and so on after them, as `--format grid` does",
            piece.name,
            board.cell_name(body[0])
        );
        placements.push(filling(model, board, piece, &rest).ok_or((body[0], cause))?);
        break;
    }
    Ok(placements)
}

/// The placement that fills exactly these cells, which are in row-major order. It has no number.
pub(in crate::submission) fn filling(
    model: &Model,
    board: &Board,
    piece: &Piece,
    cells: &[Cell],
) -> Option<Placement> {
    if piece.choices.is_some() {
        return piece.kind_ids().next().map(|kind| model.filling(board, kind, cells));
    }
    let geometry = Geometry::new(model, board);
    let is_whole = |placed: &Placement| {
        model.lattice.has_seam()
            || piece.through.is_some()
            || model.kind(placed.kind).offsets.len() == cells.len()
    };
    let all =
        cells.iter().flat_map(|&cell| piece.kind_ids().map(move |kind| Placement::new(cell, kind)));
    all.filter(is_whole).find(|&placement| geometry.cells_held(placement) == cells)
}
