//! The comments of a certificate's formula. Those on the variables belong to the stored format: they are
//! how a later release, whatever its order of variables, finds each one again.

use gridproof_host::export::Labels;
use gridproof_program::{RowId, Var};

use super::Subject;

/// Stands between an auxiliary variable's name and its meaning.
const MEANS: &str = " means ";

/// A comment may be cut short, but not before so many bytes.
const SIGNIFICANT_BYTES: usize = 160;

pub(super) struct Legend<'a> {
    subject: Subject<'a>,
    meaning_of: Box<dyn Fn(usize) -> String + 'a>,
}

impl<'a> Legend<'a> {
    pub fn new(subject: Subject<'a>) -> Self {
        let Subject { model, board, ground } = subject;
        Self { subject, meaning_of: Box::new(ground.auxiliary_meanings(model, board)) }
    }
}

/// What identifies a variable in its label: its placement, or what it means if it is auxiliary.
pub(super) fn identity(label: &str) -> &str {
    let label = label.split_once(MEANS).map_or(label, |(_, meaning)| meaning);
    label[..label.floor_char_boundary(SIGNIFICANT_BYTES)].trim_end()
}

impl Labels for Legend<'_> {
    fn variable(&self, var: Var, text: &mut String) {
        let Subject { model, board, ground } = self.subject;
        if let Some(added) = var.index().checked_sub(ground.program().num_vars()) {
            return text.extend(["for the graphs, number ", &(added + 1).to_string()]);
        }
        *text += &ground.var_name(model, board, var);
        if let Some(auxiliary) = var.index().checked_sub(ground.placements().len()) {
            text.extend([MEANS, &(self.meaning_of)(auxiliary)]);
        }
    }

    fn row(&self, row: RowId, text: &mut String) {
        if row.index() >= self.subject.ground.program().num_rows() {
            return text.push_str("for the graphs");
        }
        // The prefix keeps a rule's name from passing for a variable's comment.
        *text += "rule: ";
        self.subject.row(row, text);
    }
}
