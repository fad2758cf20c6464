//! What rules read from a board: values, fields, labels and margins.

use super::budget::Grounded;
use super::{Halt, Pass};
use crate::board::Cell;
use crate::model::{Entry, Expr, Point};
use crate::text::excerpt;

impl<'a> Pass<'a> {
    #[inline]
    pub fn read(&mut self, entry: &Entry) -> Grounded<i64> {
        if let Entry::Value(Point { origin: Some(binding), step: None }) = *entry {
            let cell = self.tables.scope.member(binding).cell();
            if self.board.has_value(cell) {
                return Ok(self.board.value(cell));
            }
        }
        self.look_up(entry)
    }

    fn look_up(&mut self, entry: &Entry) -> Grounded<i64> {
        let (model, board) = (self.model, self.board);
        let lacks = |cell: Cell, what: String| {
            let (name, text) = (board.cell_name(cell), excerpt(&board.text(cell)));
            Halt::misfit(format!("the cell {name} holds `{text}`, and has no {what}"))
        };
        match *entry {
            Entry::Value(ref point) => {
                let cell = self.cell_to_read("value", point)?;
                if board.has_value(cell) {
                    Ok(board.value(cell))
                } else {
                    Err(lacks(cell, "`value`".into()))
                }
            }
            Entry::Field(field, ref point) => {
                let name = &model.alphabet.fields()[field];
                let cell = self.cell_to_read(name, point)?;
                board
                    .field(cell, field)
                    .ok_or_else(|| lacks(cell, format!("`{name}`; ask `has {name}(…)` first")))
            }
            Entry::Layer(layer, ref point) => {
                let name = model.part_name(false, layer);
                let cell = self.cell_to_read(name, point)?;
                let word = board.word(self.labels(layer)?[cell.index()]);
                word.parse().map_err(|_| {
                    let (cell, word) = (board.cell_name(cell), excerpt(word));
                    Halt::misfit(format!(
                        "the `{name}` of the cell {cell} is `{word}`, which is no number"
                    ))
                })
            }
            Entry::Param(param) => self.param(param),
            Entry::Margin(margin, ref index) => match self.margin_list(margin, index)? {
                [number, ..] => Ok(*number),
                [] => {
                    let (name, index) = (model.part_name(true, margin), self.number(index)?);
                    Err(Halt::misfit(format!(
                        "entry {index} of `{name}` is `-`; ask `has {name}(…)` first"
                    )))
                }
            },
        }
    }

    pub fn has(&mut self, entry: &Entry) -> Grounded<bool> {
        let board = self.board;
        let point = match *entry {
            Entry::Value(ref point) | Entry::Field(_, ref point) | Entry::Layer(_, ref point) => {
                point
            }
            Entry::Param(param) => return Ok(self.tables.params[param].is_some()),
            Entry::Margin(margin, ref index) => {
                let (lists, index) = (self.margin(margin)?, self.number(index)?);
                return Ok(lists
                    .get(index.wrapping_sub(1) as usize)
                    .is_some_and(|list| !list.is_empty()));
            }
        };
        let Some(cell) = self.geometry.cell_at(self.locate(point)?) else { return Ok(false) };
        Ok(match *entry {
            Entry::Field(field, _) => board.field(cell, field).is_some(),
            Entry::Layer(layer, _) => {
                !["-", "."].contains(&board.word(self.labels(layer)?[cell.index()]))
            }
            _ => board.has_value(cell),
        })
    }

    /// Each cell's label in a layer.
    pub fn labels(&self, layer: usize) -> Grounded<&'a [u32]> {
        let name = || self.model.part_name(false, layer);
        self.board
            .layer(layer)
            .ok_or_else(|| Halt::misfit(format!("the board has no layer `{}`", name())))
    }

    pub fn label(&mut self, layer: usize, point: &Point) -> Grounded<u32> {
        let model = self.model;
        let cell = self.cell_to_read(model.part_name(false, layer), point)?;
        Ok(self.labels(layer)?[cell.index()])
    }

    fn margin(&self, margin: usize) -> Grounded<&'a [Vec<i64>]> {
        let name = || self.model.part_name(true, margin);
        self.board
            .margin(margin)
            .ok_or_else(|| Halt::misfit(format!("the board has no margin `{}`", name())))
    }

    /// What a margin has for a row or column.
    pub fn margin_list(&mut self, margin: usize, index: &Expr) -> Grounded<&'a [i64]> {
        let (lists, index) = (self.margin(margin)?, self.number(index)?);
        lists.get(index.wrapping_sub(1) as usize).map(Vec::as_slice).ok_or_else(|| {
            let name = self.model.part_name(true, margin);
            Halt::misfit(format!(
                "`{name}` has the entries 1 to {}, and none at {index}",
                lists.len()
            ))
        })
    }

    fn cell_to_read(&mut self, name: &str, point: &Point) -> Grounded<Cell> {
        let place @ [row, col] = self.locate(point)?;
        self.geometry.cell_at(place).ok_or_else(|| {
            let cause =
                format!("`{name}` is read at ({},{}), which is off the board", row + 1, col + 1);
            Halt::misfit(cause + "; ask `… in cells` first")
        })
    }
}
