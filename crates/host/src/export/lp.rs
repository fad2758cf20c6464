//! The CPLEX LP format. A column is named `x`, its number and its label, and a row likewise with `r`.

use std::io;

use gridproof_program::{Relation, RowId, Sense, Var};

use super::Export;
use super::text::{Subject, Text};

/// Keeps lines within the 255 characters that the strictest readers take.
const TERMS_PER_LINE: usize = 2;

pub(super) fn write(export: &Export<'_>, text: &mut Text<'_>) -> io::Result<()> {
    let Export { program, objective, .. } = *export;
    let vars = || (0..program.num_vars()).map(Var::new);
    let has_one = export.needs_a_one();

    text.put(if objective.sense == Sense::Maximize { "Maximize" } else { "Minimize" })
        .end_line()?;
    // A column that costs nothing is listed too, or a reader would not know one that is in no row.
    let costs = vars().map(|var| (var, objective.sign() * program.costs()[var.index()]));
    sum(export, costs, text.put(" value:"))?;
    if has_one {
        coefficient(objective.offset, text).put("one");
    }
    text.put("\nSubject To").end_line()?;
    for (at, row) in program.rows().enumerate() {
        text.put(" r").number(at + 1);
        if let Some(labels) = export.labels {
            text.suffix(labels, Subject::Row(RowId::new(at)));
        }
        sum(export, row.terms(), text.put(":"))?;
        text.put(if row.vars().is_empty() { " one" } else { "" }).put(match row.relation() {
            Relation::AtMost => " <= ",
            Relation::AtLeast => " >= ",
            Relation::Equal => " = ",
        });
        text.number(row.rhs() + i64::from(row.vars().is_empty())).end_line()?;
    }
    text.put(if has_one { " constant: one = 1\nBinary\n one" } else { "Binary" }).end_line()?;
    vars().try_for_each(|var| name(export, var, text.put(" ")).end_line())?;
    text.put("End").end_line()
}

fn sum(
    export: &Export<'_>,
    terms: impl Iterator<Item = (Var, i64)>,
    text: &mut Text<'_>,
) -> io::Result<()> {
    for (at, (var, weight)) in terms.enumerate() {
        if at % TERMS_PER_LINE == TERMS_PER_LINE - 1 {
            text.end_line()?;
            text.put("   ");
        }
        name(export, var, coefficient(weight, text));
    }
    Ok(())
}

fn coefficient<'t, 'a>(weight: i64, text: &'t mut Text<'a>) -> &'t mut Text<'a> {
    text.put(if weight < 0 { " - " } else { " + " });
    if weight.abs() == 1 { text } else { text.number(weight.abs()).put(" ") }
}

fn name<'t, 'a>(export: &Export<'_>, var: Var, text: &'t mut Text<'a>) -> &'t mut Text<'a> {
    text.put("x").number(var.index() + 1);
    match export.labels {
        Some(labels) => text.suffix(labels, Subject::Variable(var)),
        None => text,
    }
}
