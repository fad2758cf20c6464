//! Answers as `solve --format json` and `count --list` write them.

use gridproof_puzzle::board::Board;
use gridproof_puzzle::check::Status;
use gridproof_puzzle::model::{Model, Piece, Placement};
use gridproof_puzzle::text::{counted, excerpt};
use serde::Deserialize;
use serde_json::Deserializer;

use super::drawing::filling;
use super::{Submission, Unreadable};
use crate::PlacedPiece;

#[derive(Default, Deserialize)]
struct Record {
    board: Option<usize>,
    rows: Option<usize>,
    cols: Option<usize>,
    status: Option<Status>,
    value: Option<i64>,
    placements: Option<Vec<Placed>>,
    /// In the place of a program's placements.
    true_variables: Option<Vec<Variable>>,
    /// Marks the line that ends a list.
    count: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a variable is a whole number or a name")]
enum Variable {
    Number(i64),
    Name(String),
}

#[derive(Deserialize)]
struct Placed {
    piece: String,
    row: i64,
    col: i64,
    turn: Option<i64>,
    #[serde(default)]
    mirrored: bool,
    number: Option<i64>,
    #[serde(default)]
    cells: Vec<(i64, i64)>,
}

pub(super) fn read(
    text: &str,
    model: &Model,
    boards: &[&Board],
) -> Result<Vec<Vec<Submission>>, Unreadable> {
    let mut records = parse(text).map_err(|error| {
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&cause[..], |(cause, _)| cause);
        Unreadable {
            line: Some(error.line()),
            cause: format!("this is no solution in JSON: {cause}"),
        }
    })?;
    records.retain(|record| record.count.as_ref().is_none_or(|count| count == "0"));

    // Lines that were picked from a longer output keep the numbers that their boards had there.
    let is_numbered =
        records.iter().all(|it| it.board.is_some_and(|at| (1..=boards.len()).contains(&at)));
    if !is_numbered && records.len() != boards.len() {
        let (solutions, boards) =
            (counted(records.len(), "solution"), counted(boards.len(), "board"));
        return Err(Unreadable::whole(format!("it has {solutions} for {boards}")));
    }
    let mut all = vec![Vec::new(); boards.len()];
    for (at, record) in records.iter().enumerate() {
        let at = record.board.filter(|_| is_numbered).map_or(at, |number| number - 1);
        let submission = record.resolve(model, boards[at]);
        all[at].push(
            submission.map_err(|cause| Unreadable::whole(format!("board {}: {cause}", at + 1)))?,
        );
    }
    match all.iter().position(Vec::is_empty) {
        Some(at) => Err(Unreadable::whole(format!("it has no solution for board {}", at + 1))),
        None => Ok(all),
    }
}

pub(crate) fn of_pieces(
    pieces: &[PlacedPiece],
    model: &Model,
    board: &Board,
) -> Result<Submission, String> {
    let signed = |&(row, col): &(usize, usize)| (row as i64, col as i64);
    let placed = |it: &PlacedPiece| Placed {
        piece: it.piece.clone(),
        row: it.row as i64,
        col: it.col as i64,
        turn: Some(it.turn.into()),
        mirrored: it.mirrored,
        number: it.number,
        cells: it.cells.iter().map(signed).collect(),
    };
    Record { placements: Some(pieces.iter().map(placed).collect()), ..Record::default() }
        .resolve(model, board)
}

/// Records one after the other, or in an array; or a bare array of placements.
fn parse(text: &str) -> serde_json::Result<Vec<Record>> {
    if !text.trim_start().starts_with('[') {
        Deserializer::from_str(text).into_iter().collect()
    } else if text.contains("\"placements\"") || text.contains("\"true_variables\"") {
        serde_json::from_str(text)
    } else {
        let record = |placements| Record { placements: Some(placements), ..Record::default() };
        Deserializer::from_str(text).into_iter().map(|placements| placements.map(record)).collect()
    }
}

impl Record {
    fn resolve(&self, model: &Model, board: &Board) -> Result<Submission, String> {
        let size = (self.rows.unwrap_or(board.rows()), self.cols.unwrap_or(board.cols()));
        if size != (board.rows(), board.cols()) {
            let (rows, cols) = (board.rows(), board.cols());
            return Err(format!(
                "the solution is for {}x{}, but the board is {rows}x{cols}",
                size.0, size.1
            ));
        }
        let mut submission =
            Submission { status: self.status, value: self.value, ..Default::default() };
        if let Some((variables, file)) = self.true_variables.as_ref().zip(model.program_file()) {
            for variable in variables {
                match variable {
                    Variable::Number(number) if let Some([first, ..]) = file.names() => {
                        let first = excerpt(first);
                        return Err(format!(
                            "the program's variables have names, such as \"{first}\", and {number} is none"
                        ));
                    }
                    Variable::Number(number) => submission.choose(&number.to_string(), file),
                    Variable::Name(name) => submission.choose(name, file),
                }
            }
        } else if self.placements.is_none() && self.status != Some(Status::Infeasible) {
            let field = model.program_file().map_or("placements", |_| "true_variables");
            return Err(format!("the solution has no `{field}`"));
        }
        for placed in self.placements.iter().flatten() {
            match placed.resolve(model, board, piece_named(model, &placed.piece)?) {
                Ok(placement) => submission.placements.push(placement),
                Err(why) => {
                    let Placed { piece, row, col, .. } = placed;
                    submission.misfits.push(format!("`{}` at ({row},{col}) {why}", excerpt(piece)));
                }
            }
        }
        Ok(submission)
    }
}

fn piece_named<'a>(model: &'a Model, name: &str) -> Result<&'a Piece, String> {
    let exact = model.pieces.iter().find(|piece| piece.name == name);
    let alike = || model.pieces.iter().find(|piece| piece.name.eq_ignore_ascii_case(name.trim()));
    exact.or_else(alike).ok_or_else(|| {
        let names: Vec<_> = model.pieces.iter().map(|piece| &piece.name[..]).collect();
        format!("`{}` is no piece of the model, which has {}", excerpt(name), names.join(", "))
    })
}

impl Placed {
    fn resolve(
        &self,
        model: &Model,
        board: &Board,
        piece: &Piece,
    ) -> Result<Placement, &'static str> {
        let cell = |&(row, col): &(i64, i64)| {
            let is_inside = (1..=board.rows() as i64).contains(&row)
                && (1..=board.cols() as i64).contains(&col);
            let cell = is_inside.then(|| board.cell(row as usize - 1, col as usize - 1));
            cell.filter(|&cell| board.has(cell))
                .ok_or("is off the board, whose rows and columns count from 1")
        };
        let number = match (self.number, &piece.numbers) {
            (None, None) => 0,
            (None, Some(_)) => return Err("lacks its `number`"),
            (Some(_), None) => return Err("has a number, though its piece has none"),
            (Some(number), Some(_)) => {
                number.try_into().map_err(|_| "has a number that its piece does not have")?
            }
        };
        let anchor = cell(&(self.row, self.col))?;
        if piece.fills && !self.cells.is_empty() {
            let mut cells = self.cells.iter().map(cell).collect::<Result<Vec<_>, _>>()?;
            cells.sort_unstable();
            if piece.choices.is_some() {
                cells.dedup();
            }
            let placement =
                filling(model, board, piece, &cells).filter(|_| cells.contains(&anchor));
            return placement
                .map(|it| Placement { number, ..it })
                .ok_or("has cells that are not its shape");
        }
        if piece.choices.is_some() {
            return Err("lacks its `cells`");
        }
        let wanted = (self.turn.unwrap_or(0).rem_euclid(360), self.mirrored);
        let mut kinds = piece.kind_ids();
        let named =
            kinds.find(|&id| (i64::from(model.kind(id).turn), model.kind(id).mirrored) == wanted);
        Ok(Placement {
            cell: anchor,
            number,
            shape: 0,
            kind: named.ok_or("has a turn that the piece does not have")?,
        })
    }
}
