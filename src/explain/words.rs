//! Rows and arguments as sentences.

use gridproof_program::{
    Cut, Demand, Literal, Objective, Program, Relation, Row, RowId, Sense, Witness,
};
use gridproof_puzzle::board::{Board, Cell};
use gridproof_puzzle::ground::Ground;
use gridproof_puzzle::limits::grouped;
use gridproof_puzzle::model::Model;
use gridproof_puzzle::text::counted;

use super::conditions::{Vocabulary, abridged};

const MOST_ROWS: usize = 3;

/// What a member says, and the cells that it names beside those of its rule's variables.
pub(super) type Wording = (String, Vec<Cell>);

pub(super) struct RowWording<'a> {
    board: &'a Board,
    ground: &'a Ground,
    vocabulary: Vocabulary<'a>,
}

impl<'a> RowWording<'a> {
    pub fn new(model: &'a Model, board: &'a Board, ground: &'a Ground) -> Self {
        Self { board, ground, vocabulary: Vocabulary::new(model, board, ground) }
    }

    pub fn rows(&self, ids: &[RowId]) -> Wording {
        let rows = || ids.iter().map(|&id| self.ground.program().row(id));
        let vars = || rows().flat_map(|row| row.vars().iter().copied());
        // The weights of such rows, or a few of many conditions, show the encoding of logic and not the rule.
        if ids.len() > 1 && rows().any(|row| !row.is_unit() && !is_clause(row))
            || ids.len() > MOST_ROWS && vars().any(|var| self.vocabulary.is_auxiliary(var))
        {
            let names = self.vocabulary.placements_behind(vars());
            return (format!("allows only some choices of {names}"), Vec::new());
        }
        let said = ids.iter().take(MOST_ROWS).map(|&id| self.row(self.ground.program().row(id)));
        let mut said: Vec<_> = said.collect();
        said.extend((ids.len() > MOST_ROWS).then(|| format!("and {} more", ids.len() - MOST_ROWS)));
        (said.join("; "), Vec::new())
    }

    /// With the cut that the other members force, if it is one of this graph.
    pub fn graph(&self, graph: usize, cut: Option<&Cut>) -> Wording {
        if self.ground.program().graphs()[graph].demand() == Demand::Acyclic {
            return ("allows no cycle, and the rest leaves no way to avoid one".into(), Vec::new());
        }
        let own = cut.filter(|cut| cut.graph == graph);
        let Some(([from, to], separator)) = own.map(|cut| (&cut.holding[..], &cut.failing)) else {
            return (
                "needs one connected group, and the rest leaves no way to join it".into(),
                Vec::new(),
            );
        };
        let cell = |node: &u32| self.ground.node_cell(graph, *node);
        let name =
            |node: &u32| cell(node).map_or("the outside".into(), |cell| self.board.cell_name(cell));
        let mut between: Vec<_> = separator.iter().map(name).collect();
        between.dedup();
        let (from_name, to_name) = (name(from), name(to));
        let says = match between.len() {
            0 => format!("nothing can join {from_name} and {to_name}"),
            1 => format!("the cell {} cuts {to_name} off from {from_name}", between[0]),
            _ => format!("the cells {} cut {to_name} off from {from_name}", between.join(", ")),
        };
        (says, [from, to].into_iter().chain(separator).filter_map(cell).collect())
    }

    fn row(&self, row: Row<'_>) -> String {
        let (length, rhs) = (row.vars().len(), row.rhs());
        let amount = match row.relation() {
            Relation::AtMost => "at most",
            Relation::AtLeast => "at least",
            Relation::Equal => "exactly",
        };
        if length == 0 {
            return "no placement counts here, and without one it fails".into();
        }
        let terms = Vec::from_iter(row.terms());
        let words = |var, value| self.vocabulary.literal(Literal { var, value });
        if !row.is_unit() && is_clause(row) {
            let literals = abridged(terms.iter().map(|&(var, weight)| words(var, weight > 0)));
            return format!("needs {}", literals.join(" or "));
        }
        if !row.is_unit() {
            let terms = abridged(
                terms.iter().map(|&(var, weight)| format!("{weight} for {}", words(var, true))),
            );
            return format!("a total of {amount} {rhs}, counting {}", terms.join(", "));
        }
        let (names, is_one) = (self.vocabulary.names(row.vars()), length == 1);
        match (row.relation(), rhs) {
            (Relation::AtMost | Relation::Equal, 0) if is_one => format!("rules out {names}"),
            (Relation::AtMost | Relation::Equal, 0) => format!("rules out each of {names}"),
            (Relation::AtLeast | Relation::Equal, 1) if is_one => format!("needs {names}"),
            (Relation::AtMost, _) => format!("allows {amount} {rhs} of {names}"),
            _ => format!("needs {amount} {rhs} of {names}"),
        }
    }
}

fn is_clause(row: Row<'_>) -> bool {
    let negated = row.terms().filter(|&(_, weight)| weight == -1).count() as i64;
    row.terms().all(|(_, weight)| weight.abs() == 1)
        && (row.relation(), row.rhs()) == (Relation::AtLeast, 1 - negated)
}

pub(super) fn conflict(members: usize, is_minimal: bool) -> String {
    let number = grouped(members);
    match (members, is_minimal) {
        (1, _) => "This rule instance cannot hold, whatever the others say.".into(),
        (_, true) => format!(
            "These {number} rule instances cannot hold together. Without any one of them, the rest can."
        ),
        (_, false) => format!(
            "These {number} rule instances cannot hold together. A limit came before each was shown to be needed."
        ),
    }
}

fn conclusion(objective: Objective, optimum: i64) -> String {
    let side = if objective.sense == Sense::Maximize { "above" } else { "below" };
    format!("no solution has a value {side} {}", objective.value(optimum))
}

pub(super) fn witness(
    program: &Program,
    num_placements: usize,
    witness: &Witness,
    optimum: i64,
) -> String {
    let conclusion = conclusion(program.objective(), optimum);
    if program.objective().sense == Sense::Satisfy {
        return "The board has a solution, and the model asks for no more.".into();
    }
    if witness.multipliers.is_empty() {
        return format!("Even without any rule, {conclusion}.");
    }
    let is_plain = program.num_vars() == num_placements
        && witness.scale == 1
        && witness
            .multipliers
            .iter()
            .all(|&(id, times)| times.abs() == 1 && program.row(id).is_unit());
    let plain = is_plain.then(|| cover(program, witness).or_else(|| demands(program, witness)));
    let argument = plain.flatten().unwrap_or_else(|| {
        let these = counted(witness.multipliers.len(), "condition");
        format!(
            "Add up the {these} below, each times its weight, and compare the sum with the objective, \
             given that each placement is made once or not at all and that values are whole."
        )
    });
    format!("{argument} So {conclusion}.")
}

/// Limits that between them hold the placements that count.
fn cover(program: &Program, witness: &Witness) -> Option<String> {
    let mut is_free: Vec<_> = program.costs().iter().map(|&cost| cost < 0).collect();
    let mut allowed = 0;
    for &(id, _) in &witness.multipliers {
        program.row(id).vars().iter().for_each(|var| is_free[var.index()] = false);
        allowed += program.row(id).rhs();
    }
    let free = is_free.iter().filter(|&&is_free| is_free).count();
    let rest = match free {
        0 => String::new(),
        1 => ", apart from one that can add 1".into(),
        _ => format!(", apart from {} that can add 1 each", grouped(free)),
    };
    let fits = program.costs().iter().all(|cost| matches!(cost, 0 | -1))
        && witness.multipliers.iter().all(|&(_, times)| times < 0);
    fits.then(|| {
        let these = counted(witness.multipliers.len(), "limit");
        format!("Every placement that counts is among those of the {these} below{rest}. The limits add up to {allowed}.")
    })
}

/// Demands of which no placement serves two, unless it is ruled out.
fn demands(program: &Program, witness: &Witness) -> Option<String> {
    let (mut rests, mut needed, mut bans) = (program.costs().to_vec(), 0, 0);
    for &(id, times) in &witness.multipliers {
        let row = program.row(id);
        if times < 0 && row.rhs() != 0 {
            return None;
        }
        let change = if times < 0 { i64::from(i32::MAX) } else { -1 };
        row.vars().iter().for_each(|var| rests[var.index()] += change);
        (needed, bans) = (needed + row.rhs(), bans + usize::from(times < 0));
    }
    let fits = program.costs().iter().all(|cost| matches!(cost, 0 | 1))
        && rests.iter().all(|&rest| rest >= 0);
    if fits && witness.multipliers.len() == 1 {
        return Some(format!("The demand below alone needs {needed}."));
    }
    let unless = if bans == 0 { "" } else { ", unless it is ruled out there" };
    fits.then(|| {
        let these = counted(witness.multipliers.len() - bans, "demand");
        format!("No placement serves more than one of the {these} below{unless}. Together they need {needed}.")
    })
}

pub(super) fn no_witness(objective: Objective, optimum: i64, relaxed: Option<f64>) -> String {
    let finding = match relaxed {
        Some(cost) => {
            let value = objective.offset as f64 + objective.sign() as f64 * cost;
            format!(
                "There is no short witness: weighted sums of the rules bound the value only by {value:.2}"
            )
        }
        None => "No short witness was found".into(),
    };
    format!(
        "{finding}. That {} takes a search, for which `solve --proof DIR` writes a certificate.",
        conclusion(objective, optimum)
    )
}
