//! A known solution, from which the engines begin and against which their claims are held.

use std::sync::Arc;

use gridproof_program::{Assignment, Family, Objective, Sense};
use gridproof_puzzle::board::Board;
use gridproof_puzzle::check::{Finding, Status};
use gridproof_puzzle::ground::Ground;
use gridproof_puzzle::model::{Model, Placement};

use super::shuffle::Shuffled;

/// A solution that the referee has approved, helpers included.
#[derive(Clone)]
pub(crate) struct Start {
    pub placements: Vec<Placement>,
    pub value: i64,
}

impl Start {
    /// Takes the placements that the program has for its own, and returns it in the variables that the engines see.
    pub(super) fn fit(
        &mut self,
        (model, board): (&Model, &Board),
        ground: &Ground,
        shuffled: Option<&Shuffled>,
    ) -> Option<Arc<Assignment>> {
        let listed =
            self.placements.iter().map(|&placement| ground.listed(model, board, placement));
        self.placements = listed.collect::<Option<_>>()?;
        self.placements.sort_unstable();
        let own = ground.assignment(&self.placements)?;
        let Some((_, moved)) = shuffled else { return Some(Arc::new(own)) };
        let mut assignment = Assignment::all_false(own.len());
        own.true_vars().for_each(|var| assignment[moved[var.index()]] = true);
        Some(Arc::new(assignment))
    }

    /// It proves nothing, so its family counts for no agreement.
    pub(super) fn finding(&self, sense: Sense, objective: Objective) -> Finding {
        let cost = Some(objective.sign() * (self.value - objective.offset));
        let bound = cost.filter(|_| sense == Sense::Satisfy);
        Finding { family: Family::Native, status: Status::Feasible, cost, bound, is_refused: false }
    }
}
