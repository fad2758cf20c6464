//! Improves a tree by simulated annealing. A move swaps a table with its uncle, which changes one boundary.

use gridproof_program::Request;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::{Boundary, JoinOrder, Network, merge};

/// A move takes this much for each field of a boundary, and no less than for a dozen.
const WORK_PER_FIELD: u64 = 12;
/// A move that makes its two joins dearer by this share is taken about one time in three.
const FIRST_HEAT: f64 = 0.12;

struct Tree<'a> {
    network: &'a Network,
    inputs: usize,
    children: Vec<[u32; 2]>,
    boundaries: Vec<Boundary>,
    widths: Vec<u32>,
}

pub(super) fn improve(
    network: &Network,
    start: &JoinOrder,
    effort: u64,
    request: &Request<'_>,
) -> Option<JoinOrder> {
    let boundaries = network.boundaries_in(start);
    let widths = boundaries.iter().map(|boundary| network.width(boundary)).collect();
    let fields = boundaries[start.inputs..].iter().map(|it| it.len()).sum::<usize>();
    let sweep_work = WORK_PER_FIELD * fields.max(12 * start.joins.len()).max(1) as u64;
    let mut tree =
        Tree { network, inputs: start.inputs, children: start.joins.clone(), boundaries, widths };
    let mut random = ChaCha8Rng::seed_from_u64(request.seed ^ effort);
    let sweeps = effort / sweep_work;
    for sweep in 0..sweeps {
        let heat = FIRST_HEAT * (1.0 - sweep as f64 / sweeps as f64);
        for join in 0..tree.children.len() {
            if join.is_multiple_of(1024) && request.should_stop() {
                return None;
            }
            tree.try_swap(join, random.next_u32(), heat);
        }
    }
    Some(tree.into_plan())
}

impl Tree<'_> {
    fn try_swap(&mut self, top: usize, dice: u32, heat: f64) {
        let mut side = (dice & 1) as usize;
        if (self.children[top][side] as usize) < self.inputs {
            side = 1 - side;
        }
        let (middle, uncle) =
            (self.children[top][side] as usize, self.children[top][1 - side] as usize);
        let Some(&below) = middle.checked_sub(self.inputs).map(|join| &self.children[join]) else {
            return;
        };
        let leaving = (dice >> 1 & 1) as usize;
        let (leaves, stays) = (below[leaving] as usize, below[1 - leaving] as usize);

        let outside = [&self.boundaries[leaves], &self.boundaries[self.inputs + top]];
        let is_held_outside =
            |id: u32| outside.iter().any(|boundary| boundary.binary_search(&id).is_ok());
        let boundary = merge(&self.boundaries[stays], &self.boundaries[uncle], is_held_outside);
        let (width, widths) = (self.network.width(&boundary), &self.widths);
        let work = |first: usize, second: usize, middle: u32| {
            self.network.join_work(widths[stays], widths[first], middle)
                + self.network.join_work(middle, widths[second], widths[self.inputs + top])
        };
        let ratio = work(uncle, leaves, width) / work(leaves, uncle, widths[middle]);
        let luck = f64::from(dice >> 2) / f64::from(1_u32 << 30);
        if ratio <= 1.0 || luck < ratio.powf(-1.0 / heat) {
            self.children[middle - self.inputs][leaving] = uncle as u32;
            self.children[top][1 - side] = leaves as u32;
            (self.boundaries[middle], self.widths[middle]) = (boundary, width);
        }
    }

    /// Numbers the joins anew, children before parents. The root is still the last.
    fn into_plan(self) -> JoinOrder {
        let mut plan =
            JoinOrder { inputs: self.inputs, joins: Vec::with_capacity(self.children.len()) };
        let mut top_down: Vec<usize> = self.children.len().checked_sub(1).into_iter().collect();
        let mut order = Vec::with_capacity(self.children.len());
        while let Some(join) = top_down.pop() {
            order.push(join);
            top_down.extend(
                self.children[join].iter().filter_map(|&at| (at as usize).checked_sub(self.inputs)),
            );
        }
        let mut numbers: Vec<u32> = (0..self.boundaries.len() as u32).collect();
        for join in order.into_iter().rev() {
            let [one, other] = self.children[join].map(|at| numbers[at as usize]);
            numbers[self.inputs + join] = plan.join(one, other);
        }
        plan
    }
}
