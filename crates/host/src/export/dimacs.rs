//! DIMACS CNF and weighted CNF, with the clauses that the `sat` engine would make of each row.

use std::io;

use gridproof_program::RowId;
use gridproof_program::meter::io_error;
use gridproof_sat::Clauses;

use super::text::{Subject, Text};
use super::{Export, Format};

pub(super) fn write(export: &Export<'_>, format: Format, text: &mut Text<'_>) -> io::Result<()> {
    let Export { program, objective, mut meter, .. } = *export;
    meter.take(program.num_rows() * size_of::<usize>()).map_err(io_error)?;
    let mut clauses = Clauses::new(program.num_vars(), meter.bytes_left());
    let mut ends = Vec::with_capacity(program.num_rows());
    for row in program.rows() {
        meter.spend(64 * row.vars().len()).map_err(io_error)?;
        clauses.add_row(row)?;
        ends.push(clauses.num_clauses());
    }
    let softs = export.costs().filter(|_| format != Format::Cnf);

    if let Some(labels) = export.labels {
        if format != Format::Cnf {
            let floor = softs.clone().map(|(_, cost)| cost.min(0)).sum();
            text.put("c value = ").number(objective.value(floor));
            text.put(if objective.sign() < 0 { " - cost" } else { " + cost" }).end_line()?;
        }
        text.legend("c variable ", labels, program.num_vars())?;
        for (at, (&end, &start)) in ends.iter().zip([&0].into_iter().chain(&ends)).enumerate() {
            if start < end {
                text.put("c clauses ").number(start + 1).put(" to ").number(end).put(": ");
                text.comment(labels, Subject::Row(RowId::new(at))).end_line()?;
            }
        }
    }

    let top = 1 + softs.clone().map(|(_, cost)| cost.abs()).sum::<i64>();
    let (num_vars, num_clauses) =
        (clauses.num_vars(), clauses.num_clauses() + softs.clone().count());
    let (header, hard) = match format {
        Format::Wcnf => (format!("p wcnf {num_vars} {num_clauses} {top}\n"), format!("{top} ")),
        Format::Wcnf2022 => (String::new(), "h ".to_owned()),
        _ => (format!("p cnf {num_vars} {num_clauses}\n"), String::new()),
    };
    text.put(&header);
    for clause in clauses.iter() {
        text.put(&hard);
        for &literal in clause {
            text.number(literal).put(" ").drain()?;
        }
        text.put("0").end_line()?;
    }
    for (var, cost) in softs {
        text.number(cost.abs()).put(if cost > 0 { " -" } else { " " }).number(var.index() + 1);
        text.put(" 0").end_line()?;
    }
    Ok(())
}
