//! What each variable stands for, in words.

use std::fmt::{self, Display};

use gridproof_program::Var;

use super::Ground;
use crate::board::Board;
use crate::model::Model;

impl Ground {
    /// A name that no other variable has: `lamp_r2_c3`, `special_r2_c3_t90`, `F_r1_c2_t0m`,
    /// `digit_r1_c2_n5`, `aux1`, or in a program's file `x7` or its own name.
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
        if piece.numbers.is_some() {
            name += &format!("_n{}", placement.number).replace('-', "m");
        }
        name
    }

    /// For each auxiliary variable of a model, the terms that add up to at most this number exactly when it is true.
    pub fn auxiliary_conditions(&self) -> Vec<(&[(Var, i64)], i64)> {
        let mut all = vec![Default::default(); self.tables.conditions.len()];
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
            let (terms, most) = conditions[at];
            let is_lower = terms.iter().all(|&(_, weight)| weight < 0);
            let (sign, relation) = if is_lower { (-1, ">=") } else { (1, "<=") };
            let terms = terms.iter().map(|&(var, weight)| (var, sign * weight));
            format!("{} {relation} {}", self.sum_text(model, board, terms), sign * most)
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
