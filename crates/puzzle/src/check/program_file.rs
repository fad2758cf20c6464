//! Judges a solution by the statements of a program's file, as they were written.

use gridproof_program::Relation;

use super::Breach;
use crate::model::{Model, Placement};
use crate::program_file::{Literal, ProgramFile, ProgramFormat, Role};

/// Reports every breach, and returns the value.
pub(super) fn examine(
    model: &Model,
    file: &ProgramFile,
    placements: &[Placement],
    report: &mut dyn FnMut(Breach),
) -> i64 {
    let mut is_true = vec![false; file.num_vars()];
    for placement in placements {
        if std::mem::replace(&mut is_true[placement.cell.index()], true) {
            report(Breach::in_file(FileFault::Repeated(placement.cell.index())));
        }
    }
    let holds = |literal: Literal| is_true[literal.index()] == literal.is_positive();
    let mut value = if file.format().is_pace() { placements.len() as i64 } else { 0 };
    let is_graph = file.format() == ProgramFormat::DominatingSet;
    let mut is_dominated = if is_graph { is_true.clone() } else { Vec::new() };
    for statement in file.statements() {
        let sum = || statement.terms().filter(|term| holds(term.0)).map(|term| term.1).sum::<i64>();
        let has_true = || statement.literals.iter().any(|&literal| holds(literal));
        match statement.role {
            Role::Constraint(relation, rhs) if compares(sum(), relation, rhs) => {}
            Role::Clause | Role::SoftClause(_) | Role::Edge if has_true() => {
                let ends = statement.literals.iter().filter(|_| is_graph);
                ends.for_each(|end| is_dominated[end.index()] = true);
            }
            Role::Constraint(..) | Role::Clause => {
                report(Breach::in_file(FileFault::Line(statement.line)))
            }
            Role::SoftClause(weight) => value += weight,
            Role::Objective => value = sum(),
            Role::Edge => {}
        }
    }
    for (vertex, _) in is_dominated.iter().enumerate().filter(|&(_, &is_dominated)| !is_dominated) {
        report(Breach::in_file(FileFault::Undominated(vertex)));
    }
    for (rule, (relation, bound)) in model.bounds().enumerate() {
        if !compares(value, relation, bound) {
            report(Breach { rule_index: Some(rule), ..Breach::default() });
        }
    }
    value
}

fn compares(left: i64, relation: Relation, right: i64) -> bool {
    match relation {
        Relation::AtMost => left <= right,
        Relation::AtLeast => left >= right,
        Relation::Equal => left == right,
    }
}

/// What a solution does wrong in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFault {
    /// It breaks the statement that begins on this line.
    Line(usize),
    /// These two hold a variable's position.
    Undominated(usize),
    Repeated(usize),
}

impl FileFault {
    pub(super) fn describe(self, file: &ProgramFile) -> String {
        let format = file.format();
        match (self, format) {
            (Self::Line(line), ProgramFormat::HittingSet) => {
                format!("the set on line {line} is not hit")
            }
            (Self::Line(line), _) => {
                format!("the {} on line {line} is broken", format.statement_noun())
            }
            (Self::Undominated(at), _) => format!("vertex {} is not dominated", at + 1),
            (Self::Repeated(at), _) => format!("{} stands twice", file.variable_name(at)),
        }
    }
}
