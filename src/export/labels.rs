//! The way back from a program to its board, in words.

use crate::board::Board;
use crate::ground::Ground;
use crate::model::Model;
use crate::program::{RowId, Var};

/// Each method appends to `text`.
pub(crate) trait Labels {
    fn variable(&self, var: Var, text: &mut String);
    fn row(&self, row: RowId, text: &mut String);
}

/// Names a variable by its placement, and a row by its rule and the place that the rule is about.
pub(crate) struct BoardLabels<'a> {
    pub model: &'a Model,
    pub board: &'a Board,
    pub ground: &'a Ground,
}

impl Labels for BoardLabels<'_> {
    fn variable(&self, var: Var, text: &mut String) {
        text.push_str(&self.ground.var_name(self.model, self.board, var));
    }

    fn row(&self, row: RowId, text: &mut String) {
        if let Some(auxiliary) = self.ground.defined_by(row) {
            text.push_str("defines ");
            return self.variable(auxiliary, text);
        }
        let origin = self.ground.origin(row);
        text.push_str(origin.rule_name(self.model));
        if let Some(instance) = origin.instance(self.model, self.board) {
            text.extend([", ", &instance]);
        }
    }
}
