//! A board's program in other solvers' formats.

use std::io::{self, BufWriter, Write};

use gridproof_host::export::{Export, Format, Labels};
use gridproof_program::meter::limit_behind;
use gridproof_program::{Meter, RowId, Sense, Var};
use gridproof_puzzle::board::Board;
use gridproof_puzzle::model::{Model, RuleSource};

use crate::subject::Subject;
use crate::{Error, ErrorKind, Solver};

impl Solver {
    /// Writes a board's program for another solver. No engine runs. After an error, what was written is a part of
    /// the program, and so a program with another answer: discard it.
    ///
    /// ```
    /// use gridproof::{ExportFormat, Model, Settings, Solver};
    ///
    /// let model = Model::embedded("kings")?;
    /// let (board, mut lp) = (model.blank_board(3, 3)?, Vec::new());
    /// Solver::new(model, Settings::default()).export(&board, ExportFormat::Lp, &mut lp)?;
    /// assert!(String::from_utf8(lp)?.contains("Maximize"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn export(&self, board: &Board, format: Format, out: impl Write) -> Result<(), Error> {
        if !can_state(format, self.model()) {
            return Err(Error::bad_input("CNF has no objective: bound the model, or use WCNF"));
        }
        self.write_program(board, out, |subject, meter, out| {
            Export::labelled(subject.ground.program(), &subject, meter).write(format, out)
        })
    }

    /// Writes what `write` makes of a board's program, within the limits.
    pub(crate) fn write_program(
        &self,
        board: &Board,
        out: impl Write,
        write: impl FnOnce(Subject<'_>, Meter<'_>, &mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        self.with_program(board, |subject, meter| {
            let mut out = BufWriter::new(meter.writer(out));
            let written = write(subject, meter, &mut out).and_then(|()| out.flush());
            written.map_err(|cause| match limit_behind(&cause) {
                Some(limit) => Error::stopped(&meter, limit),
                None => Error::new(ErrorKind::Io(cause.kind()), cause),
            })
        })
    }
}

/// Whether the format can put the model's question.
pub(crate) fn can_state(format: Format, model: &Model) -> bool {
    format != Format::Cnf
        || model.sense() == Sense::Satisfy
        || model.rules.iter().any(|rule| rule.source == RuleSource::Bound)
}

/// Names a variable by its placement, and a row by its rule and the place that the rule is about.
impl Labels for Subject<'_> {
    fn variable(&self, var: Var, text: &mut String) {
        text.push_str(&self.ground.var_name(self.model, self.board, var));
    }

    fn row(&self, row: RowId, text: &mut String) {
        if let Some(auxiliary) = self.ground.defined_by(row) {
            text.push_str("defines ");
            return self.variable(auxiliary, text);
        }
        if let Some(place) =
            self.model.program_file().and_then(|file| self.ground.place_in_file(file, row))
        {
            return text.push_str(&place);
        }
        let origin = self.ground.origin(row);
        text.push_str(origin.rule_name(self.model));
        if let Some(instance) = origin.instance(self.model, self.board) {
            text.extend([", ", &instance]);
        }
    }
}
