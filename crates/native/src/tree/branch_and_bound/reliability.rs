//! Reliability branching (Achterberg, Koch and Martin): a candidate without pseudocosts has both its branches tried for a few pivots.

use super::bases::Bases;
use super::pseudocosts::Pseudocosts;
use crate::problem::Lit;
use crate::simplex::{Status, Vertex};
use crate::tree::state::State;

/// The trials end after so many candidates in a row that are no better.
const LOOKAHEAD: u32 = 4;
const PIVOTS_PER_TRIAL: u64 = 15;
/// So many trials are free. Later ones may take a third of the work.
const FREE_TRIALS: u64 = 20;

#[derive(Clone, Default)]
pub(super) struct Trials {
    vertex: Vertex,
    count: u64,
    work: u64,
}

impl Trials {
    /// Of literals with their fractional values, the best one to branch on. Solutions are of interest up to `target`.
    pub fn best(
        &mut self,
        (state, bases, pseudocosts): (&mut State<'_>, &mut Bases, &mut Pseudocosts),
        lits: impl Iterator<Item = (Lit, f64)>,
        target: f64,
    ) -> Option<Lit> {
        let mut ranked =
            Vec::from_iter(lits.map(|(lit, value)| (pseudocosts.merit(lit, value), lit, value)));
        ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
        state.work += 40 * ranked.len() as u64;
        let (mut best, mut highest, mut fruitless, mut is_saved) = (None, -1.0, 0, false);
        for (mut merit, lit, value) in ranked {
            let is_affordable = self.count < FREE_TRIALS || 3 * self.work < state.work;
            if is_affordable && !pseudocosts.is_reliable(lit) {
                if !std::mem::replace(&mut is_saved, true) {
                    bases.simplex().save(&mut self.vertex);
                }
                merit = 1.0;
                for (side, distance) in [(lit, 1.0 - value), (!lit, value)] {
                    let (rise, is_refuted) = self.try_branch(state, bases, side, target);
                    pseudocosts.record(side, rise, distance);
                    if is_refuted {
                        return Some(side);
                    }
                    merit *= rise.max(pseudocosts.least_rise());
                }
            }
            if merit > highest {
                (best, highest, fruitless) = (Some(lit), merit, 0);
            } else {
                fruitless += 1;
            }
            if fruitless == LOOKAHEAD {
                break;
            }
        }
        best
    }

    /// How far the objective rises with a literal, and whether that looks like the end of its branch.
    fn try_branch(
        &mut self,
        state: &mut State<'_>,
        bases: &mut Bases,
        lit: Lit,
        target: f64,
    ) -> (f64, bool) {
        let (work, before) = (state.work, bases.simplex().objective());
        bases.simplex().fix(lit.var(), lit.is_positive());
        let status = bases.optimise(state, target, PIVOTS_PER_TRIAL);
        let simplex = bases.simplex();
        let reached = if let Status::Infeasible(_) = status {
            target.min(before + 1.0)
        } else {
            simplex.objective()
        };
        simplex.restore(&self.vertex);
        state.work += simplex.take_work();
        (self.count, self.work) = (self.count + 1, self.work + state.work - work);
        ((reached - before).max(0.0), matches!(status, Status::Beyond | Status::Infeasible(_)))
    }
}
