//! OPB, the format of the pseudo-Boolean competitions. It has only `>=` and `=`, and only minimises.

use std::io::{self, Write};

use super::text::{Subject, Text};
use super::{Export, Labels};
use crate::engine::Request;
use crate::program::{Program, Relation, RowId, Sense, Var};

/// The formula that a certificate speaks of, in the dialect of VeriPB.
///
/// Variable `i` is `x{i+1}`. Each row is one line, in order, with `<=` negated into `>=`; VeriPB counts
/// an `=` as two constraints. The objective is the program's cost, and is there even if it is empty.
pub(crate) fn write_for_certificate(
    program: &Program,
    labels: Option<&dyn Labels>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let export = Export { labels, ..Export::bare(program, Request::default()) };
    let mut text = Text::new(out, export.request);
    preamble(&export, 0, program.objective().offset, &mut text)?;
    terms(export.costs(), 1, text.put("min: ")).put(";").end_line()?;
    rows(&export, None, &mut text)?;
    text.finish()
}

/// The formula in the strict form that every reader takes, where no sum is empty.
pub(super) fn write(export: &Export<'_>, text: &mut Text<'_>) -> io::Result<()> {
    let one = export.needs_a_one().then(|| Var::new(export.program.num_vars()));
    preamble(export, usize::from(one.is_some()), 0, text)?;
    let constant = export.objective.sign() * export.objective.offset;
    let objective = export.costs().chain(one.filter(|_| constant != 0).map(|one| (one, constant)));
    if objective.clone().next().is_some() {
        terms(objective, 1, text.put("min: ")).put(";").end_line()?;
    }
    rows(export, one, text)?;
    let Some(one) = one else { return Ok(()) };
    text.put("* the constant 1").end_line()?;
    terms([(one, 1)].into_iter(), 1, text).put(">= 1 ;").end_line()
}

/// `extra` variables and rows follow the program's, and `offset` is left out of the objective.
fn preamble(export: &Export<'_>, extra: usize, offset: i64, text: &mut Text<'_>) -> io::Result<()> {
    let program = export.program;
    text.put("* #variable= ").number(program.num_vars() + extra);
    text.put(" #constraint= ").number(program.num_rows() + extra).end_line()?;
    let Some(labels) = export.labels else { return Ok(()) };
    let sign = if program.objective().sense == Sense::Maximize { " - " } else { " + " };
    text.put("* value = ").number(offset).put(sign).put("objective").end_line()?;
    text.legend("* x", labels, program.num_vars())
}

fn rows(export: &Export<'_>, one: Option<Var>, text: &mut Text<'_>) -> io::Result<()> {
    for (at, row) in export.program.rows().enumerate() {
        if let Some(labels) = export.labels {
            text.put("* ").comment(labels, Subject::Row(RowId::new(at))).end_line()?;
        }
        let (sign, relation) = match row.relation() {
            Relation::AtMost => (-1, ">= "),
            Relation::AtLeast => (1, ">= "),
            Relation::Equal => (1, "= "),
        };
        let filler = one.filter(|_| row.vars().is_empty()).map(|one| (one, 1));
        let rhs = row.rhs() + i64::from(filler.is_some());
        terms(row.terms().chain(filler), sign, text).put(relation).number(sign * rhs);
        text.put(" ;").end_line()?;
    }
    Ok(())
}

fn terms<'t, 'a>(
    terms: impl Iterator<Item = (Var, i64)>,
    sign: i64,
    text: &'t mut Text<'a>,
) -> &'t mut Text<'a> {
    for (var, weight) in terms {
        text.signed(sign * weight).put(" x").number(var.index() + 1).put(" ");
    }
    text
}
