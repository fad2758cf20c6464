//! The way back: what each variable stands for, and which rule each row comes from.

use std::fmt::{self, Display};

use gridproof_program::{RowId, Var};

use super::families::{Member, axes, group_key, run};
use super::{Geometry, Ground};
use crate::board::{Board, Cell};
use crate::model::{Family, Grouping, Model, Rule};

/// One instance of a rule. Rows with equal origins come from the same instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The position in the model's rules, or their number for a condition in the objective.
    pub rule_index: usize,
    member: Member,
}

impl Origin {
    /// None for the objective.
    pub fn rule(self, model: &Model) -> Option<&Rule> {
        model.rules.get(self.rule_index)
    }

    pub fn rule_name(self, model: &Model) -> &str {
        self.rule(model).map_or("the objective", |rule| &rule.name)
    }

    /// The cells that the rule's variable holds, in the order of their run or else of the board.
    pub fn cells(self, model: &Model, board: &Board) -> Vec<Cell> {
        let (mut cells, first) = (Vec::new(), self.member.cell());
        match self.family(model) {
            None | Some(Family::Pieces) => {}
            Some(Family::Cells(_)) => cells.push(first),
            Some(&Family::Groups(grouping @ (Grouping::Segments | Grouping::Diagonals), tiles)) => {
                run(
                    Geometry::new(model, board),
                    grouping,
                    model.tile_set(tiles),
                    self.member,
                    &mut cells,
                );
            }
            Some(&Family::Groups(grouping, tiles)) => {
                let ((row, col), key) = (board.position(first), group_key(board, grouping, first));
                let is_in = |&cell: &Cell| {
                    board.is_on(cell, model.tile_set(tiles))
                        && group_key(board, grouping, cell) == key
                };
                match grouping {
                    Grouping::Rows => cells
                        .extend((0..board.cols()).map(|col| board.cell(row, col)).filter(is_in)),
                    Grouping::Cols => cells
                        .extend((0..board.rows()).map(|row| board.cell(row, col)).filter(is_in)),
                    _ => cells.extend(board.cells().filter(is_in)),
                }
            }
        }
        cells
    }

    /// The member of the family in words, such as `row 3`, or nothing where the rule has no `for`.
    pub fn instance(self, model: &Model, board: &Board) -> Option<String> {
        let first = self.member.cell();
        Some(match *self.family(model)? {
            Family::Pieces => format!("piece {}", model.pieces[self.member.piece()].name),
            Family::Cells(_) => format!("cell {}", board.cell_name(first)),
            Family::Groups(Grouping::Rows, _) => format!("row {}", board.position(first).0 + 1),
            Family::Groups(Grouping::Cols, _) => format!("column {}", board.position(first).1 + 1),
            Family::Groups(Grouping::Regions, _) => format!("region {}", board.text(first)),
            Family::Groups(grouping, _) => {
                let heading = match axes(grouping)[self.member.axis()] {
                    (0, _) => "right",
                    (_, 0) => "down",
                    (_, 1) => "down and right",
                    _ => "down and left",
                };
                format!("from {} {heading}", board.cell_name(first))
            }
        })
    }

    fn family(self, model: &Model) -> Option<&Family> {
        self.rule(model)?.family.as_ref()
    }
}

impl Ground {
    /// The first instance that asked for a row.
    pub fn origin(&self, row: RowId) -> Origin {
        let rules_begun =
            self.tables.first_rows.partition_point(|&first| first as usize <= row.index());
        Origin { rule_index: rules_begun - 1, member: self.tables.members[row.index()] }
    }

    /// The auxiliary variable that a row helps to define. Such rows forbid no set of placements, and
    /// other rules may rely on them.
    pub fn defined_by(&self, row: RowId) -> Option<Var> {
        let definitions = &self.tables.definitions;
        let at = definitions.partition_point(|rows| rows.end as usize <= row.index());
        let is_inside = definitions.get(at)?.contains(&(row.index() as u32));
        is_inside.then(|| Var::new(self.placements().len() + at))
    }

    /// A name that no other variable has: `lamp_r2_c3`, `special_r2_c3_t90`, `F_r1_c2_t0m` or `aux1`.
    pub fn var_name(&self, model: &Model, board: &Board, var: Var) -> String {
        let Some(placement) = self.placements().get(var.index()) else {
            return format!("aux{}", var.index() - self.placements().len() + 1);
        };
        let (piece, kind) = (model.piece_of(placement.kind), model.kind(placement.kind));
        let (row, col) = board.position(placement.cell);
        let mut name = format!("{}_r{}_c{}", piece.name, row + 1, col + 1);
        if piece.kinds.len() > 1 || kind.turn != 0 {
            name += &format!("_t{}{}", kind.turn, if kind.mirrored { "m" } else { "" });
        }
        name
    }

    /// What an auxiliary variable stands for, given its number among them: an inequality over earlier variables.
    pub fn auxiliary_meanings<'a>(
        &'a self,
        model: &'a Model,
        board: &'a Board,
    ) -> impl Fn(usize) -> String + 'a {
        let mut forms = vec![None; self.tables.conditions.len()];
        for (form, var) in &self.tables.conditions {
            forms[var.index() - self.placements().len()] = Some(form);
        }
        move |at| {
            let form = forms[at].expect("each auxiliary variable has a condition");
            let is_lower = form.terms.iter().all(|&(_, weight)| weight < 0);
            let (sign, relation) = if is_lower { (-1, ">=") } else { (1, "<=") };
            let terms = form.terms.iter().map(|&(var, weight)| (var, sign * weight));
            format!("{} {relation} {}", self.sum_text(model, board, terms), -sign * form.constant)
        }
    }

    /// Weighted variables as `a + 2 b - c`.
    pub fn sum_text(
        &self,
        model: &Model,
        board: &Board,
        terms: impl Iterator<Item = (Var, i64)> + Clone,
    ) -> impl Display {
        fmt::from_fn(move |out| {
            let mut is_first = true;
            for (var, weight) in terms.clone() {
                out.write_str(match (std::mem::take(&mut is_first), weight < 0) {
                    (true, false) => "",
                    (true, true) => "-",
                    (false, false) => " + ",
                    (false, true) => " - ",
                })?;
                if weight.abs() != 1 {
                    write!(out, "{} ", weight.abs())?;
                }
                out.write_str(&self.var_name(model, board, var))?;
            }
            out.write_str(if is_first { "0" } else { "" })
        })
    }
}
