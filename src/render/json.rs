//! Lines of JSON.

use std::io;

use gridproof_puzzle::board::Board;
use gridproof_puzzle::model::{Model, Placement};
use memchr::memmem;
use serde::Serialize;

use super::Place;
use crate::solve::{Answer, PlacedPiece};

/// Writes one line of JSON: the board's place, and then the fields of `body`.
pub(crate) fn json_line(
    place: &Place,
    body: &impl Serialize,
    out: &mut impl io::Write,
) -> io::Result<()> {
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
    (model, board): (&Model, &Board),
    placements: &[Placement],
    out: &mut Vec<u8>,
) -> io::Result<()> {
    let start = out.len();
    json_line(place, summary, out)?;
    let rest = out.split_off(start + after(&out[start..], br#""placements":["#));
    let (mut stencils, mut digits) = (vec![None; model.kinds.len()], itoa::Buffer::new());
    for (at, &placement) in placements.iter().enumerate() {
        out.extend((at > 0).then_some(b','));
        let stencil = &mut stencils[placement.kind.index()];
        if let Some(Stencil { head, tail }) = stencil {
            let (row, col) = board.position(placement.cell);
            out.extend_from_slice(head);
            out.extend_from_slice(digits.format(row + 1).as_bytes());
            out.extend_from_slice(br#","col":"#);
            out.extend_from_slice(digits.format(col + 1).as_bytes());
            out.extend_from_slice(tail);
        } else {
            let (piece, start) = (PlacedPiece::new(model, board, placement), out.len());
            serde_json::to_writer(&mut *out, &piece)?;
            *stencil = (piece.cells.is_empty() && piece.number.is_none())
                .then(|| Stencil::of(&out[start..]));
        }
    }
    out.extend_from_slice(&rest);
    Ok(())
}

/// A piece's JSON around its row and column, which serves the others of its kind at a fraction of the cost.
#[derive(Clone)]
struct Stencil {
    head: Vec<u8>,
    tail: Vec<u8>,
}

impl Stencil {
    fn of(piece: &[u8]) -> Self {
        const TURN: &[u8] = br#","turn":"#;
        let (head, tail) = (after(piece, br#""row":"#), after(piece, TURN) - TURN.len());
        Self { head: piece[..head].to_vec(), tail: piece[tail..].to_vec() }
    }
}

/// Where a key ends. No string holds one, as its quotes would be escaped there.
fn after(json: &[u8], key: &[u8]) -> usize {
    memmem::find(json, key).expect("the key is a field's name") + key.len()
}

#[cfg(test)]
mod tests {
    use gridproof_puzzle::ground::Ground;
    use gridproof_puzzle::model::random::random_puzzle;

    use super::*;

    #[test]
    fn an_answer_is_written_as_serde_writes_it() {
        let place = Place { file: r#""placements":[.in"#.into(), board: 1, ..Place::default() };
        for seed in 0..300 {
            let puzzle = random_puzzle(seed);
            let model = Model::parse(&puzzle.model).unwrap();
            let board = model.stored_board(&puzzle.board).unwrap();
            let ground = Ground::new(&model, &board).unwrap();
            let placed = |&placement| PlacedPiece::new(&model, &board, placement);
            let all: Vec<_> = ground.placements().iter().collect();
            let placements = all.iter().map(placed).collect();
            let whole = Answer { placements, ..Answer::default() };

            let (mut expected, mut found) = (Vec::new(), Vec::new());
            json_line(&place, &whole, &mut expected).unwrap();
            let subject = (&model, &board);
            answer_line(&place, &Answer::default(), subject, &all, &mut found).unwrap();
            assert_eq!(String::from_utf8(found), String::from_utf8(expected), "seed {seed}");
        }
    }
}
