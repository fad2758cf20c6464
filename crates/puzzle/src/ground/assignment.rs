//! From a solution on the board to one of the program.

use gridproof_program::{Assignment, Closure, Graph, RowId, Var};
use rustc_hash::FxHashMap;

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
        if placement.shape > 0 {
            return None;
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
        let (groups, mut answers) = (&self.tables.groups, FxHashMap::default());
        let mut asked = FxHashMap::<_, Vec<_>>::default();
        groups.queries.iter().for_each(|(var, it)| {
            asked.entry((it.network, it.measure)).or_default().push((*var, it.gate))
        });
        for (var, rows) in (self.placements().len()..).zip(&self.tables.definitions) {
            if let Some(query) = groups.query(Var::new(var)) {
                if let Some(gates) = asked.remove(&(query.network, query.measure)) {
                    let (network, weights) = groups.weighted(query.network, query.measure);
                    let graph = Graph::new(network.nodes, network.edges).with_gates(weights, []);
                    let closure = Closure::new(&graph, &|node| {
                        graph.value(node, |var| Some(assignment[var]))
                    });
                    answers
                        .extend(gates.into_iter().map(|(var, gate)| (var, closure.answer(gate))));
                }
                assignment[Var::new(var)] = answers[&Var::new(var)]?;
                continue;
            }
            let holds = |row| self.program.row(RowId::new(row as usize)).holds(&assignment);
            let may_be_false = rows.clone().all(holds);
            assignment[Var::new(var)] = !may_be_false;
        }
        self.program.accepts(&assignment).then_some(assignment)
    }
}
