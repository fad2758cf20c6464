//! A result that was kept as JSON, as Python keeps it, back in the library's hands to be drawn.

use gridproof_puzzle::board::Cell;
use gridproof_puzzle::ground::Geometry;
use gridproof_puzzle::model::{Piece, Placement};
use gridproof_puzzle::text::excerpt;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::draw::Drawing;
use crate::render::figure::Highlight;
use crate::render::looks::Looks;
use crate::render::{self, Paint, grid};
use crate::subject::{check_tiles, require_board};
use crate::submission::of_pieces;
use crate::{Answer, Board, Error, Model, PlacedPiece, Status};

/// What a picture shows of an answer, a solution or an explanation.
#[derive(Deserialize)]
struct Record {
    status: Option<Status>,
    value: Option<i64>,
    #[serde(default)]
    placements: Vec<PlacedPiece>,
    #[serde(default)]
    members: Vec<Member>,
}

#[derive(Deserialize)]
struct Member {
    rule: String,
    cells: Vec<(u32, u32)>,
}

/// A board with what a record says of it.
pub struct Shown<'a> {
    model: &'a Model,
    board: &'a Board,
    record: Record,
    placements: Vec<Placement>,
}

impl<'a> Shown<'a> {
    pub fn new(model: &'a Model, board: &'a Board, record: &str) -> Result<Self, Error> {
        check_tiles(model, board)?;
        let record: Record = serde_json::from_str(record).map_err(Error::bad_input)?;
        let mut submission =
            of_pieces(&record.placements, model, board).map_err(Error::bad_input)?;
        submission.misfits.pop().map_or(Ok(()), |misfit| Err(Error::bad_input(misfit)))?;
        Ok(Self { model, board, record, placements: submission.placements })
    }

    fn drawing(&self) -> Drawing<'_> {
        Drawing { model: self.model, board: self.board, placements: &self.placements }
    }

    pub fn text(&self) -> String {
        self.drawing().text()
    }

    pub fn svg(&self) -> Result<String, Error> {
        let Record { status, value, members, .. } = &self.record;
        let mark = |(number, it): (usize, &Member)| {
            Highlight::of_rule(self.board, &it.rule, &it.cells, number)
        };
        self.drawing().svg(
            status.map(|status| (status, *value)),
            &Vec::from_iter((1..).zip(members).map(mark)),
        )
    }

    pub fn plain_svg(&self) -> Result<String, Error> {
        self.drawing().plain_svg()
    }

    pub fn tikz(&self) -> Result<String, Error> {
        self.drawing().tikz()
    }

    pub fn grid(&self) -> Result<String, Error> {
        require_board(self.model, "drawn")?;
        Ok(grid::grid(&Looks::new(self.model), self.board, &self.placements))
    }

    pub fn competition_output(&self) -> Result<String, Error> {
        let file = self
            .model
            .program_file()
            .ok_or_else(|| Error::bad_input("a board has no competition"))?;
        let Record { status, value, .. } = self.record;
        let best = value.map(|value| (&self.placements[..], value));
        Ok(render::competition_lines(file, best, status.is_some_and(Status::is_proved)))
    }

    /// The picture, the table of the engines and the verdict, for the JSON of an answer.
    pub fn report(&self, answer: &str) -> Result<String, Error> {
        let answer: Answer = serde_json::from_str(answer).map_err(Error::bad_input)?;
        let report = render::report(&answer, self.model.sense(), "", Paint { has_colour: false });
        let has_picture = answer.value.is_some() || self.model.program_file().is_none();
        Ok(if has_picture { format!("{}\n{report}", self.text()) } else { report })
    }

    /// For each cell 0, or the number of the piece there, or else that piece's place among the [coded](coded_pieces) ones.
    pub fn numbers(&self, piece: Option<&str>) -> Result<Vec<i64>, Error> {
        let (pieces, geometry) =
            (coded_pieces(self.model, piece)?, Geometry::new(self.model, self.board));
        let mut numbers = vec![None; self.board.num_cells()];
        for &placement in &self.placements {
            let own = self.model.piece_of(placement.kind);
            let Some(at) = pieces.iter().position(|it| it.name == own.name) else { continue };
            let number = own.numbers.as_ref().map_or(at as i64 + 1, |_| placement.number.into());
            let cells: Vec<Cell> =
                if own.fills { geometry.cells_held(placement) } else { vec![placement.cell] };
            for cell in cells {
                if numbers[cell.index()].replace(number).is_some_and(|other| other != number) {
                    let cell = self.board.cell_name(cell);
                    return Err(Error::bad_input(format!(
                        "several pieces are at {cell}, so name the one for the array"
                    )));
                }
            }
        }
        Ok(numbers.into_iter().map(Option::unwrap_or_default).collect())
    }
}

/// The pieces that an array of numbers can tell apart: the one that is named, or all but the helpers.
fn coded_pieces<'m>(model: &'m Model, name: Option<&str>) -> Result<Vec<&'m Piece>, Error> {
    let is_coded = |piece: &&Piece| name.map_or(!piece.is_helper, |name| piece.name == name);
    let pieces: Vec<_> = model.pieces.iter().filter(is_coded).collect();
    let names = || Vec::from_iter(model.pieces.iter().map(|piece| piece.name.as_str())).join(", ");
    match name {
        Some(name) if pieces.is_empty() => Err(Error::bad_input(format!(
            "`{}` is no piece of the model, which has {}",
            excerpt(name),
            names()
        ))),
        _ if pieces.len() > 1 && pieces.iter().any(|piece| piece.numbers.is_some()) => {
            Err(Error::bad_input(format!(
                "one array cannot hold all of {}, as some have numbers",
                names()
            )))
        }
        _ => Ok(pieces),
    }
}

/// The solution that an array of [`Shown::numbers`] stands for, in JSON.
pub fn pieces_of_numbers(model: &Model, rows: &[Vec<i64>]) -> Result<String, Error> {
    let (pieces, mut placements) = (coded_pieces(model, None)?, Vec::<Value>::new());
    let is_lost = |piece: &&&Piece| piece.fills || piece.kinds.len() > 1;
    if let Some(piece) = pieces.iter().find(is_lost) {
        return Err(Error::bad_input(format!(
            "numbers cannot say how a `{}` lies; give the placements",
            piece.name
        )));
    }
    if rows.iter().any(|row| row.len() != rows[0].len()) {
        return Err(Error::bad_input("the rows of the solution differ in length"));
    }
    for (row, numbers) in (1..).zip(rows) {
        for (col, &number) in (1..).zip(numbers).filter(|it| *it.1 != 0) {
            let placed = usize::try_from(number).ok().and_then(|at| pieces.get(at - 1));
            placements.push(match (&pieces[..], placed) {
                ([only], _) if only.numbers.is_some() => {
                    json!({ "piece": only.name, "row": row, "col": col, "number": number })
                }
                (_, Some(piece)) => json!({ "piece": piece.name, "row": row, "col": col }),
                _ => {
                    return Err(Error::bad_input(format!(
                        "{number} at ({row},{col}) stands for no piece"
                    )));
                }
            });
        }
    }
    Ok(json!({ "rows": rows.len(), "cols": rows.first().map(Vec::len), "placements": placements })
        .to_string())
}
