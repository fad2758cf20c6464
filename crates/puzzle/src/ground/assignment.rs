//! From a solution on the board to one of the program.

use gridproof_program::{Assignment, RowId, Var};

use super::{Geometry, Ground};
use crate::board::{Board, Cell};
use crate::model::{Model, Placement};

impl Ground {
    /// The listed placement that means the same: a piece may fill the same cells from another anchor or turn.
    pub fn listed(&self, model: &Model, board: &Board, placement: Placement) -> Option<Placement> {
        let is_listed = |&placement: &Placement| self.placements().position(placement).is_some();
        if is_listed(&placement) {
            return Some(placement);
        }
        let cells = |placement| {
            let mut cells: Vec<Cell> = Geometry::new(model, board).cells_held(placement);
            cells.sort_unstable();
            cells
        };
        let (piece, own) = (model.piece_of(placement.kind), cells(placement));
        let turns = |&cell| piece.kind_ids().map(move |kind| Placement { cell, kind, ..placement });
        own.iter()
            .flat_map(turns)
            .filter(is_listed)
            .find(|&other| piece.fills && cells(other) == own)
    }

    /// These placements, with each auxiliary variable as its definition demands, if the program accepts that.
    pub fn assignment(&self, placements: &[Placement]) -> Option<Assignment> {
        let mut assignment = Assignment::all_false(self.program.num_vars());
        for &placement in placements {
            assignment[Var::new(self.placements().position(placement)?)] = true;
        }
        // A definition is an equivalence, and speaks only of earlier variables.
        for (var, rows) in (self.placements().len()..).zip(&self.tables.definitions) {
            let holds = |row| self.program.row(RowId::new(row as usize)).holds(&assignment);
            let may_be_false = rows.clone().all(holds);
            assignment[Var::new(var)] = !may_be_false;
        }
        self.program.accepts(&assignment).then_some(assignment)
    }
}
