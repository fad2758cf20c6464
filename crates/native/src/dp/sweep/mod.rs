//! Counting by a transfer matrix: the variables are decided in order, and the ways that leave the same problem are one state.
//!
//! Where a step repeats, as it does from one row of a board to the next, its states and transitions are kept. They are then
//! worked out once, and each further row only adds up counts.

mod bits;
mod counts;
mod groups;
mod layer;
mod order;
mod plan;
mod race;
mod rows;
mod step;
mod subsets;
#[cfg(test)]
mod tests;

use gridproof_program::meter::system_can_spare;
use gridproof_program::{Limit, Request};
use rustc_hash::FxHashMap;

use self::counts::{Counts, Wanted};
use self::layer::{Id, Layer, Transfer, WORK_PER_EXPANSION};
use self::order::Order;
use self::plan::Plan;
pub(crate) use self::race::{count_by_cost, start_sweep};
use self::step::Scratch;
use self::subsets::Subsets;
use crate::problem::Problem;
use crate::task::Halt;

/// So many states are expanded between two looks at the limits.
const STATES_PER_BATCH: usize = 1 << 17;
const WORK_PER_REPEAT: u64 = 15;
/// The width swings from step to step, so the greatest of so many counts as the present one.
const RECENT_STEPS: usize = 4;

struct Sweep {
    plan: Plan,
    /// For each different step, when it is last taken, and the states before it.
    last_uses: Vec<usize>,
    layers: Vec<Option<Layer>>,
    /// By the steps whose layers they join.
    transfers: FxHashMap<[usize; 2], Transfer>,
    subsets: Option<Subsets>,
    has_costs: bool,
    keeps_layers: bool,
    /// The steps that are done.
    time: usize,
    /// The states that the step under way has still to expand.
    pending: Option<Vec<Id>>,
    counts: Counts,
    spare_counts: Counts,
}

impl Sweep {
    fn new(
        (problem, order): (&Problem, Order),
        is_distinguishing: &[bool],
        wanted: Wanted,
        request: &Request<'_>,
    ) -> Result<Self, Halt> {
        let (plan, has_costs) =
            (Plan::new((problem, order), is_distinguishing, request)?, problem.has_costs());
        let mut last_uses = vec![0; plan.steps.len() + 1];
        plan.schedule.iter().enumerate().for_each(|(time, &step)| last_uses[step] = time);
        let (mut layers, first) = (Vec::from_iter(last_uses.iter().map(|_| None)), Layer::first(1));
        // No step sees an empty row, which cannot hold.
        let is_possible = problem.constraints().all(|row| row.slack >= 0);
        let first = if is_possible { first } else { Layer::new(1) };
        let counts = Counts::first(first.sizes(), has_costs.then_some(wanted));
        layers[plan.schedule[0]] = Some(first);
        Ok(Self {
            subsets: is_distinguishing.contains(&false).then(Subsets::new),
            transfers: FxHashMap::default(),
            keeps_layers: true,
            time: 0,
            pending: None,
            spare_counts: Counts::default(),
            plan,
            last_uses,
            layers,
            has_costs,
            counts,
        })
    }

    fn is_over(&self) -> bool {
        self.time == self.plan.schedule.len() || self.counts.reached() == 0
    }

    fn bytes(&self) -> usize {
        let layers = self.layers.iter().flatten().map(Layer::bytes);
        let others = [
            self.counts.bytes(),
            self.spare_counts.bytes(),
            self.subsets.as_ref().map_or(0, Subsets::bytes),
        ];
        layers.chain(self.transfers.values().map(Transfer::bytes)).chain(others).sum()
    }

    fn forget(&mut self, step: usize) {
        self.layers[step] = None;
        self.transfers.retain(|ends, _| !ends.contains(&step));
    }

    /// The bytes that are free, once the layers that are only kept for later have gone if need be.
    fn room(&mut self, ends: [usize; 2], request: &Request<'_>) -> Result<usize, Limit> {
        let is_tight =
            |bytes: usize| bytes > request.memory_limit / 4 * 3 || !system_can_spare(bytes / 4);
        if self.keeps_layers && is_tight(self.bytes()) {
            self.keeps_layers = false;
            (0..self.layers.len())
                .filter(|it| !ends.contains(it))
                .for_each(|it| self.layers[it] = None);
            self.transfers.retain(|other, _| *other == ends);
        }
        let bytes = self.bytes();
        request
            .memory_limit
            .checked_sub(bytes + bytes / 8)
            .filter(|_| system_can_spare(bytes / 4))
            .ok_or(Limit::Memory)
    }

    /// Expands a batch of states, or else ends the step. Returns the work.
    fn advance(&mut self, request: &Request<'_>) -> Result<u64, Limit> {
        let at =
            |time: usize| self.plan.schedule.get(time).copied().unwrap_or(self.plan.steps.len());
        let ends @ [own, _] = [at(self.time), at(self.time + 1)];
        let is_large = self.counts.reached() * self.counts.words_per_state() > 100;
        let room = if is_large || self.time.is_multiple_of(64) {
            self.room(ends, request)?
        } else {
            request.memory_limit
        };
        let (step, subsets, counts) = (&self.plan.steps[own], &self.subsets, &mut self.counts);
        let [from, to] = self.layers.get_disjoint_mut(ends).expect("no step follows itself");
        let from = from.as_ref().expect("the last step has made it");
        let to =
            to.get_or_insert_with(|| Layer::new(if subsets.is_some() { 1 } else { step.words[1] }));
        let transfer = self.transfers.entry(ends).or_default();
        let pending = self.pending.get_or_insert_with(|| {
            transfer.claim(from, |shard, place| counts.is_reached(shard, place))
        });
        if !pending.is_empty() {
            let most = STATES_PER_BATCH.min(room / 1000 / step.words[1])
                / if subsets.is_some() { 64 } else { 1 };
            let batch = pending.split_off(pending.len().saturating_sub(most.max(1)));
            let (before, share) = (
                subsets.as_ref().map_or(0, Subsets::bytes),
                (&batch[..], request.threads, self.has_costs),
            );
            transfer.expand((from, to), share, |scratch: &mut Scratch, id, key, outbox| {
                match subsets {
                    None => {
                        step.follow(key, scratch, |next, choice| outbox.add(id, next, choice.cost))
                    }
                    Some(all) => all
                        .follow(step, key[0], scratch, |next, cost| outbox.add(id, &[next], cost)),
                }
            })?;
            let on_sets = 10 * (subsets.as_ref().map_or(0, Subsets::bytes) - before);
            let each = WORK_PER_EXPANSION + 25 * step.words[1] as u64;
            return Ok(each * batch.len() as u64
                + on_sets as u64
                + 500 * step.rows.rows.len() as u64);
        }
        let (reached, known) = (counts.reached(), from.sizes().iter().sum::<usize>());
        let room = room + self.spare_counts.bytes();
        counts.pass_on(transfer, (&mut self.spare_counts, to.sizes()), (request.threads, room))?;
        let work = 1000 + (transfer.len() * (4 + 2 * counts.words_per_state())) as u64;
        std::mem::swap(counts, &mut self.spare_counts);
        // Where few of a layer's states come round again, going through its transitions costs more than making them anew.
        if !self.keeps_layers || self.last_uses[own] == self.time || 8 * reached < known {
            self.forget(own);
        }
        (self.time, self.pending) = (self.time + 1, None);
        Ok(work)
    }

    /// The states of the widest layer to come and the work that is left, if states grow with the width as they have.
    fn forecast(&self) -> (f64, f64) {
        let (done, rest) = self.plan.widths.split_at(self.time);
        let now = done.iter().rev().take(RECENT_STEPS).copied().fold(1, usize::max) as f64;
        let growth = (self.counts.reached() as f64).ln() / now;
        let mut is_known = Vec::from_iter(self.layers.iter().map(Option::is_some));
        let (mut widest, mut work) = (0.0_f64, 0.0);
        for (&width, &step) in rest.iter().zip(&self.plan.schedule[self.time..]) {
            let (states, repeats) = (
                (growth * width as f64).min(300.0).exp(),
                std::mem::replace(&mut is_known[step], true),
            );
            widest = widest.max(states);
            work += states
                * if repeats && self.keeps_layers { WORK_PER_REPEAT } else { WORK_PER_EXPANSION }
                    as f64;
        }
        (widest, work)
    }
}
