//! What each variable stands for, in words.

use std::fmt::{self, Display};

use gridproof_program::{Question, Var};

use super::Ground;
use super::gates::Query;
use crate::board::Board;
use crate::model::Model;

impl Ground {
    /// A name that no other variable has: `lamp_r2_c3`, `special_r2_c3_t90`, `F_r1_c2_t0m`,
    /// `digit_r1_c2_n5`, `room_r1_c1_s2` for the second shape there, `aux1`, or in a program's file `x7` or its own name.
    pub fn var_name(&self, model: &Model, board: &Board, var: Var) -> String {
        let Some(placement) = self.placements().get(var.index()) else {
            return format!("aux{}", var.index() - self.placements().len() + 1);
        };
        if let Some(file) = model.program_file() {
            let own = file.names().map(|names| names[var.index()].to_string());
            return own.unwrap_or_else(|| format!("x{}", var.index() + 1));
        }
        let (piece, kind) = (model.piece_of(placement.kind), model.kind(placement.kind));
        let (row, col) = board.position(placement.cell);
        let mut name = format!("{}_r{}_c{}", piece.name, row + 1, col + 1);
        if piece.kinds.len() > 1 || kind.turn != 0 {
            name += &format!("_t{}{}", kind.turn, if kind.mirrored { "m" } else { "" });
        }
        if placement.shape > 0 {
            let alike =
                &self.placements().mixed[self.placements().first_like(placement)..=var.index()];
            name += &format!("_s{}", alike.chunk_by(|a, b| a.shape == b.shape).count());
        }
        if piece.numbers.is_some() {
            name += &format!("_n{}", placement.number).replace('-', "m");
        }
        name
    }

    /// For each auxiliary variable of a model, the terms that add up to at most this number exactly when it is true.
    /// A [gate](Self::gate_meaning) has none.
    pub fn auxiliary_conditions(&self) -> Vec<(&[(Var, i64)], i64)> {
        let mut all = vec![
            Default::default();
            self.tables.definitions.len().max(self.tables.conditions.len())
        ];
        for (form, var) in &self.tables.conditions {
            all[var.index() - self.placements().len()] = (&form.terms[..], -form.constant);
        }
        all
    }

    /// What an auxiliary variable stands for, given its number among them: an inequality over earlier variables.
    pub fn auxiliary_meanings<'a>(
        &'a self,
        model: &'a Model,
        board: &'a Board,
    ) -> impl Fn(usize) -> String + 'a {
        let conditions = self.auxiliary_conditions();
        move |at| {
            if model.program_file().is_some() {
                return self.soft_clause_meaning(at);
            }
            if let Some(meaning) =
                self.gate_meaning(board, Var::new(self.placements().len() + at), true)
            {
                return meaning;
            }
            let (terms, most) = conditions[at];
            let is_lower = terms.iter().all(|&(_, weight)| weight < 0);
            let (sign, relation) = if is_lower { (-1, ">=") } else { (1, "<=") };
            let terms = terms.iter().map(|&(var, weight)| (var, sign * weight));
            format!("{} {relation} {}", self.sum_text(model, board, terms), sign * most)
        }
    }

    /// What it says of a group that a variable has this value, if it is a gate.
    pub fn gate_meaning(&self, board: &Board, var: Var, value: bool) -> Option<String> {
        let groups = &self.tables.groups;
        let Query { network, measure, gate } = groups.query(var)?;
        let [cell, other] = [gate.node, gate.other]
            .map(|it| board.cell_name(groups.networks[network].cells[it as usize]));
        let (noun, number) = (measure.map_or("", |it| groups.measures[it].noun), gate.number);
        let (not, compared) = if value { ("", "at least") } else { (" not", "less than") };
        Some(match gate.question {
            Question::AtLeast => format!("the group of {cell} has a {noun} of {compared} {number}"),
            Question::Heavier => {
                let less = if number == 0 { String::new() } else { format!(", less {}", -number) };
                format!("the {noun} of the group of {cell} is {compared} that of {other}{less}")
            }
            Question::Bit => {
                format!("bit {number} of the {noun} of the group of {cell} is{not} set")
            }
            Question::Joined => format!("{cell} and {other} are{not} in one group"),
            Question::First => format!("{cell} is{not} the first cell of a group"),
        })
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
