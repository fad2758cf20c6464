//! A program with graphs, written with the rows that stand for them.

use std::io::{self, Write};

use gridproof_program::meter::io_error;
use gridproof_program::spanning::Spanned;
use gridproof_program::{RowId, Var};

use super::{Export, Format, Labels};

pub(super) fn write(export: &Export<'_>, format: Format, out: &mut dyn Write) -> io::Result<()> {
    let mut meter = export.meter;
    let spanned = &Spanned::new(export.program, &mut meter).map_err(io_error)?;
    let labels = export.labels.map(|original| Extended { original, spanned });
    let labels = labels.as_ref().map(|labels| labels as &dyn Labels);
    let program = &spanned.program;
    Export { program, labels, objective: export.objective, meter }.write(format, out)
}

/// Also names what was added.
struct Extended<'a> {
    original: &'a dyn Labels,
    spanned: &'a Spanned,
}

impl Labels for Extended<'_> {
    fn variable(&self, var: Var, text: &mut String) {
        match self.spanned.role(var) {
            Some((graph, role)) => text.push_str(&format!("tree{}_{role}", graph + 1)),
            None => self.original.variable(var, text),
        }
    }

    fn row(&self, row: RowId, text: &mut String) {
        match self.spanned.graph_of(row) {
            Some(graph) => text.push_str(&format!("graph {} has its trees", graph + 1)),
            None => self.original.row(row, text),
        }
    }
}
