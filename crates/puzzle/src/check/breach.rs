//! What the referee objects to.

use super::evaluate::Scope;
use super::groups::Flaw;
use super::program_file::FileFault;
use crate::board::{Board, Cell};
use crate::model::{Family, Model, Placement, Rule};
use crate::text::printable;

/// A broken instance of a rule, or a placement that cannot be.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Breach {
    /// The position in the model's rules. None for a placement that does not fit, or stands twice.
    pub rule_index: Option<usize>,
    /// The cells that the rule's variables hold, or the placement's cell.
    pub cells: Vec<Cell>,
    /// What each variable holds.
    pub held: Vec<Held>,
    pub flaw: Option<Flaw>,
    /// A placement's number, and the least and the greatest that its piece has, if it is not between them.
    pub out_of_range: Option<Box<[i64; 3]>>,
    /// All that there is to say, where a program's file is broken.
    pub in_file: Option<FileFault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Held {
    Piece(usize),
    /// The first and the last.
    Cells(Cell, Cell),
    /// By its first cell.
    Group(Cell),
    Number(i64),
    Offset([i64; 2]),
}

impl Breach {
    pub(super) fn of_placement(model: &Model, Placement { cell, kind, .. }: Placement) -> Self {
        let held = vec![Held::Piece(model.kind(kind).piece), Held::Cells(cell, cell)];
        Self { rule_index: None, cells: vec![cell], held, ..Self::default() }
    }

    pub(super) fn in_file(fault: FileFault) -> Self {
        Self { in_file: Some(fault), ..Self::default() }
    }

    #[cold]
    pub(super) fn of_rule(
        (rule_index, rule): (usize, &Rule),
        scope: &Scope<'_>,
        flaw: Option<Flaw>,
    ) -> Self {
        let (mut cells, mut held) = (Vec::new(), Vec::new());
        for variable in &rule.over.variables {
            let scope = scope.get(variable.binding);
            cells.extend_from_slice(scope.cells);
            held.push(match (scope.piece, scope.cells, &variable.family) {
                (Some(piece), ..) => Held::Piece(piece),
                (_, &[first, ..], Family::Components(_)) => Held::Group(first),
                (_, &[first, .., last] | &[first @ last], _) => Held::Cells(first, last),
                (.., Family::Range(_) | Family::List(..)) => Held::Number(scope.numbers[0]),
                _ => Held::Offset(scope.numbers),
            });
        }
        Self { rule_index: Some(rule_index), cells, held, flaw, ..Self::default() }
    }

    pub fn describe(&self, model: &Model, board: &Board) -> String {
        if let Some((fault, file)) = self.in_file.zip(model.program_file()) {
            return fault.describe(file);
        }
        let rule = self.rule_index.map(|rule| &model.rules[rule]);
        let words = |(at, &held): (usize, &Held)| {
            let name = rule.map_or("", |rule| &rule.over.variables[at].name);
            match held {
                Held::Piece(piece) => format!(" for `{}`", model.pieces[piece].name),
                Held::Cells(first, last) if first == last => {
                    format!(" at {}", board.cell_name(first))
                }
                Held::Cells(first, last) => {
                    format!(" from {} to {}", board.cell_name(first), board.cell_name(last))
                }
                Held::Group(first) => format!(" for the group at {}", board.cell_name(first)),
                Held::Number(number) => format!(" for {name} = {number}"),
                Held::Offset([down, right]) => format!(" for {name} = ({down},{right})"),
            }
        };
        let place: Vec<_> = self.held.iter().enumerate().map(words).collect();
        let Some(rule) = rule else {
            let cause = match self.out_of_range.as_deref() {
                Some([number, least, most]) if least <= most => {
                    format!(
                        "has the number {number}, but the piece's numbers are {least} to {most}"
                    )
                }
                Some([number, ..]) => {
                    format!("has the number {number}, but the piece has none on this board")
                }
                None => "does not fit the board, or stands twice".into(),
            };
            return format!("the placement{} {cause}", place.concat());
        };
        let gap = self.flaw.as_ref().map(|flaw| match flaw {
            Flaw::CutOff(cells, from) => {
                let from = from.map_or("the outside".into(), |cell| board.cell_name(cell));
                format!(": {} is cut off from {from}", board.cell_name(cells[0]))
            }
            Flaw::Cycle(cells) => {
                format!(": {} lies on a cycle of {} cells", board.cell_name(cells[0]), cells.len())
            }
        });
        format!(
            "the rule \"{}\" is broken{}{}",
            printable(&rule.name),
            place.join(","),
            gap.unwrap_or_default()
        )
    }
}
