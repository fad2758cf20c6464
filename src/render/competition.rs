//! The answer to a program: as its competition wants it, for people, and in JSON.

use std::fmt::Write;
use std::io;

use gridproof_program::Sense;
use gridproof_puzzle::limits::grouped;
use gridproof_puzzle::model::{Model, Placement};
use gridproof_puzzle::program_file::{ProgramFile, ProgramFormat};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Place, json_line};
use crate::Solved;

const LITERALS_PER_LINE: usize = 16;
const MOST_VARIABLES_SHOWN: usize = 200;

impl Solved<'_> {
    /// The answer to a [program](Model::read_program) as its competition wants it, which `gridproof solve --format
    /// judge` prints. `None` for a board.
    pub fn competition_output(&self) -> Option<String> {
        self.competition_lines(self.verdict().status.is_proved())
    }

    /// Only an answer that `is_settled` is called optimal or infeasible.
    pub(crate) fn competition_lines(&self, is_settled: bool) -> Option<String> {
        let file = self.model().program_file()?;
        Some(competition_lines(file, self.solution().zip(self.value()), is_settled))
    }
}

/// `best` is a solution with its value.
pub(crate) fn competition_lines(
    file: &ProgramFile,
    best: Option<(&[Placement], i64)>,
    is_settled: bool,
) -> String {
    match (best, file.format().is_pace()) {
        (None, false) if is_settled => "s UNSATISFIABLE\n".into(),
        (None, false) => "s UNKNOWN\n".into(),
        (Some((solution, value)), false) => lines(file, solution, value, is_settled),
        // PACE's exact tracks have no way to say less than "optimal".
        (_, true) if !is_settled => String::new(),
        (None, true) => "c there is no solution\n".into(),
        (Some((solution, size)), true) => {
            let vertices = numbers(solution).map(|vertex| format!("{vertex}\n"));
            format!("{size}\n{}", vertices.collect::<String>())
        }
    }
}

fn numbers(solution: &[Placement]) -> impl Iterator<Item = usize> {
    solution.iter().map(|placement| placement.cell.index() + 1)
}

/// The `o`, `s` and `v` lines of a solution.
fn lines(file: &ProgramFile, solution: &[Placement], value: i64, is_optimal: bool) -> String {
    let mut text = match file.sense() {
        Sense::Satisfy => "s SATISFIABLE\n".to_owned(),
        _ if is_optimal => format!("o {value}\ns OPTIMUM FOUND\n"),
        _ => format!("o {value}\ns SATISFIABLE\n"),
    };
    let mut values = vec![false; file.num_vars()];
    numbers(solution).for_each(|number| values[number - 1] = true);
    if file.format() == ProgramFormat::Wcnf {
        text += "v ";
        text.extend(values.iter().map(|&value| if value { '1' } else { '0' }));
    } else {
        text += "v";
        for (at, &value) in values.iter().enumerate() {
            text += if at > 0 && at % LITERALS_PER_LINE == 0 { "\nv" } else { "" };
            let _ = write!(text, " {}{}", if value { "" } else { "-" }, file.variable_name(at));
        }
        text += if file.format() == ProgramFormat::Cnf { " 0" } else { "" };
    }
    text + "\n"
}

/// What stands in the place of a board's picture.
pub(super) fn true_variables(file: &ProgramFile, solution: &[Placement]) -> String {
    let shown = numbers(solution).take(MOST_VARIABLES_SHOWN);
    let mut words: Vec<_> =
        shown.map(|number| file.variable_name(number - 1).to_string()).collect();
    match solution.len() - words.len() {
        _ if words.is_empty() => words.push("none".into()),
        0 => {}
        rest => words.push(format!("and {} more; `--format json` lists them all", grouped(rest))),
    }
    format!("  {}: {}\n", if file.format().is_pace() { "chosen" } else { "true" }, words.join(" "))
}

/// The [`json_line`] of something with placements in it. That of a program has variables for them, and no size.
pub(crate) fn placed_line(
    model: &Model,
    place: &Place,
    body: &impl Serialize,
    out: &mut impl io::Write,
) -> io::Result<()> {
    if model.program_file().is_none() {
        return json_line(place, body, out);
    }
    let mut body = serde_json::to_value(body)?;
    if let Value::Object(fields) = &mut body {
        fields.retain(|key, _| key != "rows" && key != "cols");
        let placements = fields.remove("placements");
        fields.extend(placements.map(|placements| ("true_variables".into(), placements)));
    }
    pieces_to_variables(&mut body);
    json_line(place, &body, out)
}

/// Leaves of each piece its variable's name, or else its number.
fn pieces_to_variables(value: &mut Value) {
    match value {
        Value::Object(piece) if piece.contains_key("piece") => {
            *value = piece.remove("variable_name").unwrap_or_else(|| piece["variable"].take());
        }
        Value::Object(fields) => fields.values_mut().for_each(pieces_to_variables),
        Value::Array(items) => items.iter_mut().for_each(pieces_to_variables),
        _ => {}
    }
}

/// The line of `solve --format json`.
pub(crate) fn program_line(
    place: &Place,
    solved: &Solved<'_>,
    out: &mut impl io::Write,
) -> io::Result<()> {
    let mut body = serde_json::to_value(solved.summary())?;
    let names = solved.model().program_file().and_then(ProgramFile::names);
    let variable = |number: usize| names.map_or(json!(number), |names| json!(names[number - 1]));
    body["placements"] =
        json!(solved.solution().map(|it| Vec::from_iter(numbers(it).map(variable))));
    placed_line(solved.model(), place, &body, out)
}
