//! OPB, the format of the pseudo-Boolean competitions. It has only `>=` and `=`, and only minimises.

use std::io::{self, Write};

use gridproof_program::{Meter, Program, Relation, Row, RowId, Sense, Var};

use super::text::{Subject, Text};
use super::{Export, Format, Labels};

/// The formula that a certificate speaks of, in the dialect of VeriPB.
///
/// Variable `i` is `x{i+1}`. Each row is one line, in order, with `<=` negated into `>=`; VeriPB counts
/// an `=` as two constraints. The objective is the program's cost, and is there even if it is empty.
pub fn write_for_certificate(
    program: &Program,
    labels: Option<&dyn Labels>,
    meter: Meter<'_>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let export = Export { labels, meter, ..Export::bare(program, meter.request) };
    let mut text = Text::new(out, meter);
    let mut header = Header::new(program.num_vars(), export.costs());
    program.rows().for_each(|row| header.count(row.terms(), row.relation(), row.rhs()));
    header.write(Format::Opb2024, &mut text)?;
    legend(&export, program.objective().offset, &mut text)?;
    terms(export.costs(), 1, text.put("min: "))?.put(";").end_line()?;
    for (at, row) in program.rows().enumerate() {
        rule(&export, at, &mut text)?;
        constraint(row.terms(), row.relation(), row.rhs(), &mut text)?;
    }
    text.finish()
}

/// The formula in the strict form that every reader takes, where no sum is empty.
pub(super) fn write(export: &Export<'_>, format: Format, text: &mut Text<'_>) -> io::Result<()> {
    let program = export.program;
    let one = export.needs_a_one().then(|| Var::new(program.num_vars()));
    let constant = export.objective.sign() * export.objective.offset;
    let objective = export.costs().chain(one.filter(|_| constant != 0).map(|one| (one, constant)));
    let lines = |row| lines(row, one);
    let mut header =
        Header::new(program.num_vars() + usize::from(one.is_some()), objective.clone());
    for (left, side, rhs) in program.rows().flat_map(lines) {
        header.count(left, side, rhs);
    }
    if let Some(one) = one {
        header.count([(one, 1)].into_iter(), Relation::AtLeast, 1);
    }
    header.write(format, text)?;
    legend(export, 0, text)?;
    if objective.clone().next().is_some() {
        terms(objective, 1, text.put("min: "))?.put(";").end_line()?;
    }
    for (at, row) in program.rows().enumerate() {
        rule(export, at, text)?;
        for (left, side, rhs) in lines(row) {
            constraint(left, side, rhs, text)?;
        }
    }
    let Some(one) = one else { return Ok(()) };
    text.put("* the constant 1").end_line()?;
    constraint([(one, 1)].into_iter(), Relation::AtLeast, 1, text)
}

/// The constraints that stand for a row. An empty row gets `one` on both sides.
fn lines(
    row: Row<'_>,
    one: Option<Var>,
) -> impl Iterator<Item = (impl Iterator<Item = (Var, i64)>, Relation, i64)> {
    let filler = one.filter(|_| row.vars().is_empty()).map(|one| (one, 1));
    let rhs = row.rhs() + i64::from(filler.is_some());
    sides(row).iter().map(move |&side| (row.terms().chain(filler), side, rhs))
}

/// A weighted equality is written as two inequalities, because clasp 3.3 solves `2 x1 + 2 x2 = 3`.
fn sides(row: Row<'_>) -> &'static [Relation] {
    match row.relation() {
        Relation::AtMost => &[Relation::AtMost],
        Relation::AtLeast => &[Relation::AtLeast],
        Relation::Equal if row.is_unit() => &[Relation::Equal],
        Relation::Equal => &[Relation::AtLeast, Relation::AtMost],
    }
}

/// What the first line says of the rest.
struct Header {
    variables: usize,
    constraints: usize,
    equalities: usize,
    /// The largest sum of the numbers in one line, without their signs.
    largest_sum: u64,
}

impl Header {
    fn new(variables: usize, objective: impl Iterator<Item = (Var, i64)>) -> Self {
        Self { variables, constraints: 0, equalities: 0, largest_sum: magnitude(objective) }
    }

    fn count(&mut self, left: impl Iterator<Item = (Var, i64)>, relation: Relation, rhs: i64) {
        self.constraints += 1;
        self.equalities += usize::from(relation == Relation::Equal);
        self.largest_sum = self.largest_sum.max(magnitude(left) + rhs.unsigned_abs());
    }

    fn write(&self, format: Format, text: &mut Text<'_>) -> io::Result<()> {
        text.put("* #variable= ").number(self.variables);
        text.put(" #constraint= ").number(self.constraints);
        // clasp refuses the fields of 2024 unless a comment hides them, and RoundingSat if one does.
        text.put(if format == Format::Opb2024 { "" } else { " *" });
        text.put(" #equal= ").number(self.equalities);
        text.put(" intsize= ").number(1 + self.largest_sum.max(1).ilog2()).end_line()
    }
}

fn magnitude(terms: impl Iterator<Item = (Var, i64)>) -> u64 {
    terms.map(|(_, weight)| weight.unsigned_abs()).sum()
}

/// `offset` is what the objective leaves out of the model's value.
fn legend(export: &Export<'_>, offset: i64, text: &mut Text<'_>) -> io::Result<()> {
    let Some(labels) = export.labels else { return Ok(()) };
    let sign = if export.program.objective().sense == Sense::Maximize { " - " } else { " + " };
    text.put("* value = ").number(offset).put(sign).put("objective").end_line()?;
    text.legend("* x", labels, export.program.num_vars())
}

fn rule(export: &Export<'_>, row: usize, text: &mut Text<'_>) -> io::Result<()> {
    let Some(labels) = export.labels else { return Ok(()) };
    text.put("* ").comment(labels, Subject::Row(RowId::new(row))).end_line()
}

fn constraint(
    left: impl Iterator<Item = (Var, i64)>,
    relation: Relation,
    rhs: i64,
    text: &mut Text<'_>,
) -> io::Result<()> {
    let (sign, relation) = match relation {
        Relation::AtMost => (-1, ">= "),
        Relation::AtLeast => (1, ">= "),
        Relation::Equal => (1, "= "),
    };
    terms(left, sign, text)?.put(relation).number(sign * rhs).put(" ;").end_line()
}

fn terms<'t, 'a>(
    terms: impl Iterator<Item = (Var, i64)>,
    sign: i64,
    text: &'t mut Text<'a>,
) -> io::Result<&'t mut Text<'a>> {
    for (var, weight) in terms {
        text.signed(sign * weight).put(" x").number(var.index() + 1).put(" ").drain()?;
    }
    Ok(text)
}
