//! Chooses the tree search that suits a problem's structure.

use super::Settings;
use super::bitsets::Shape;
use super::general::General;
use super::index::Index;
use super::symmetry::Stabiliser;
use super::tree::{AnyTree, Goal, SLICE, Search, Tree};
use crate::engine::Request;

/// With so few choices to make, trying them on bitsets is quicker than any relaxation.
const FEW_CHOICES: i64 = 7;

pub(super) struct Planner<'a, 'r> {
    pub index: &'a Index<'a>,
    pub settings: &'r Settings,
    pub request: &'r Request<'r>,
    pub stabiliser: Stabiliser<'a>,
    pub goal: Goal,
}

/// A tree, and what was learned in choosing it.
pub(super) struct Plan<'a> {
    pub tree: AnyTree<'a>,
    pub bound: i64,
    pub work: u64,
}

impl<'a> Planner<'a, '_> {
    /// The tree for solutions below `limit`. Choosing it takes no more than about `effort`.
    pub fn plan(&self, limit: i64, effort: u64) -> Plan<'a> {
        let (index, settings) = (self.index, self.settings);
        let shape = settings.bitsets.then(|| Shape::of(index)).flatten();
        let plain = || General::new(index, settings, self.goal, self.stabiliser.clone());
        if !index.has_costs() {
            let tree = shape.and_then(|shape| shape.exact()).unwrap_or_else(|| Box::new(plain()));
            return Plan { tree, bound: 0, work: 0 };
        }
        let cover = shape.and_then(|shape| shape.cover(self.stabiliser.clone()));
        let is_shallow =
            cover.is_some() && limit / index.grain <= super::knob(7, FEW_CHOICES as f32) as i64;
        if !settings.dual || !settings.propagate || is_shallow {
            return Plan { tree: cover.unwrap_or_else(|| Box::new(plain())), bound: 0, work: 0 };
        }
        let memory = self.request.memory_limit / 2 / self.request.threads.max(1);
        let mut relaxed = plain().relaxed(if settings.simplex { memory } else { 0 });
        while !relaxed.solve_root(limit, relaxed.work() + SLICE) {
            if relaxed.work() >= effort || self.request.should_stop() {
                break;
            }
        }
        let (bound, work) = (relaxed.root_bound().min(limit), relaxed.work());
        let tree: AnyTree<'a> = match self.is_weak(bound, limit) {
            true => cover.unwrap_or_else(|| Box::new(plain())),
            false => Box::new(relaxed),
        };
        Plan { tree, bound, work }
    }

    /// Whether a bound misses the limit by a large share of what the choices cost or earn there.
    fn is_weak(&self, bound: i64, limit: i64) -> bool {
        let problem = self.index.problem;
        let prices = (0..problem.num_vars()).map(|var| problem.price(self.index.chosen(var)));
        let cost_of_none: i64 = prices.map(|price| (-price).max(0)).sum();
        let is_reached = limit <= problem.costs.iter().sum();
        let gap = limit - bound - self.index.grain;
        is_reached
            && gap as f64 > f64::from(super::knob(8, 0.25)) * (limit - cost_of_none).abs() as f64
    }
}
