//! A Lagrangian bound over the current tables, which says how wasteful each state is.
//!
//! Give each open constraint a price, positive for a need and negative for a cap. A solution costs at least
//! `Σ price·limit`, plus, for each table, its state's cost less the price of its fields. Each table can be
//! minimised alone, so this starts as the linear relaxation and tightens as the tables grow. Each table also has its
//! own price for each value that it holds. Those of one value add up to 0, and so cancel in a solution.
//!
//! Prices are sought in floating point, by accelerated ascent on a smoothed bound. They are then rounded,
//! and all that prunes is computed in integers.

use gridproof_program::Request;

use super::field::{Field, Kind};
use super::relaxation::{Relaxation, Slot};
use super::table::{MAX_BITS, State, Table, ones};
use super::workers;
use crate::problem::Problem;
use crate::thresholds::STATES_PER_BUCKET;

const SCALE: i64 = 1 << 14;
/// No price is above this many times the greatest cost.
const CEILING: i64 = 8;
const MOMENTUM: f32 = 0.9;

pub(super) struct Prices {
    scale: i64,
    pub(super) prices: Vec<i64>,
    /// The greatest cost; 0 where there is none or the sums could overflow, so that prices stay 0.
    unit: i64,
}

/// How long and how finely to look for prices. Temperatures are shares of the greatest cost.
#[derive(Clone, Copy, Debug)]
pub(super) struct Schedule {
    pub rounds: usize,
    pub first_temperature: f32,
    pub last_temperature: f32,
}

impl Prices {
    pub fn zero(problem: &Problem, fields: &[Field]) -> Self {
        let unit = problem.costs.iter().copied().max().unwrap_or(0);
        let weight: f64 = problem.constraints().map(|c| (c.degree + c.slack) as f64).sum();
        let edges: usize = problem.connections.iter().map(|it| it.graph.size()).sum();
        let largest_sum =
            ((weight + edges as f64) * CEILING as f64 + problem.num_vars() as f64) * unit as f64;
        let (scale, unit) =
            if largest_sum * (SCALE as f64) < 1e17 { (SCALE, unit) } else { (1, 0) };
        Self { scale, prices: vec![0; fields.len()], unit }
    }

    /// What a cost of 1 is in prices, bounds and waste.
    #[inline]
    pub fn scale(&self) -> i64 {
        self.scale
    }

    #[inline]
    pub fn of(&self, constraint: usize) -> i64 {
        self.prices[constraint]
    }

    /// No price is above this, in costs.
    pub fn ceiling(&self) -> i64 {
        CEILING * self.unit
    }

    pub fn can_move(&self) -> bool {
        self.unit > 0
    }

    /// Sets each state's waste, and returns the table's share of the bound unless it is empty.
    pub fn assess<M: Clone + Send>(
        &self,
        table: &mut Table<M>,
        fields: &[Field],
        threads: usize,
    ) -> Option<i64> {
        let mut by_bit = [0; MAX_BITS as usize];
        for (id, field, shift) in table.layout(fields) {
            let price = self.prices[id] + table.value_price(id as u32);
            (0..field.bits).for_each(|bit| by_bit[(shift + bit) as usize] = price << bit);
        }
        let assess = |(): &mut (), states: &mut [State<M>]| {
            for state in states.iter_mut() {
                state.waste =
                    state.cost * self.scale - ones(state.key).map(|bit| by_bit[bit]).sum::<i64>();
            }
            Some(20 * states.len() as u64)
        };
        workers::share(threads, 0, table.states.chunks_mut(STATES_PER_BUCKET), || (), assess);
        table.level()
    }

    fn range(&self, field: &Field) -> (i64, i64) {
        let ceiling = self.ceiling();
        match field.kind {
            Kind::Need => (0, field.repair.map_or(ceiling, |(_, repair)| repair) * self.scale),
            Kind::Cap => (-ceiling * self.scale, 0),
            Kind::Value | Kind::Node(..) => (-ceiling * self.scale, ceiling * self.scale),
        }
    }

    /// Looks for prices that give a bound above `enough`, or else as high a one as it can. Returns the work done.
    pub fn improve<M: Clone>(
        &mut self,
        tables: &mut [&mut Table<M>],
        fields: &[Field],
        schedule: Schedule,
        enough: i64,
        request: &Request<'_>,
    ) -> u64 {
        let per_unit = (self.scale * self.unit) as f32;
        let mut relaxation = Relaxation::new(tables, fields, self.unit, self.scale);
        let open = &relaxation.open.clone();
        let ranges: Vec<_> =
            open.iter().map(|slot| self.range(&fields[slot.field as usize])).collect();
        let known = |slot: &Slot| {
            slot.holder.map_or(self.prices[slot.field as usize], |at| {
                tables[at as usize].value_price(slot.field)
            })
        };
        let mut prices: Vec<f32> = open.iter().map(|slot| known(slot) as f32 / per_unit).collect();
        let (mut probe, mut best) = (prices.clone(), (f64::MIN, prices.clone()));
        let mut gradient = vec![0.0; open.len()];
        let cooling = schedule.last_temperature / schedule.first_temperature;
        let (mut streak, mut work) = (0.0, 0);
        for round in 0..schedule.rounds {
            let progress = round as f32 / schedule.rounds as f32;
            let temperature = schedule.first_temperature * cooling.powf(progress);
            let bound =
                relaxation.evaluate(&mut probe, temperature, &mut gradient, request.threads);
            work += relaxation.work;
            if bound > best.0 {
                best.0 = bound;
                best.1.copy_from_slice(&probe);
            }
            if bound * f64::from(per_unit) > (enough + self.scale / 50) as f64
                || request.should_stop()
            {
                break;
            }
            let momentum = f32::min(streak / (streak + 3.0), MOMENTUM);
            let mut alignment = 0.0;
            for (at, price) in prices.iter_mut().enumerate() {
                let (low, high) = (ranges[at].0 as f32 / per_unit, ranges[at].1 as f32 / per_unit);
                let next = (probe[at] + temperature * relaxation.steps[at] * gradient[at])
                    .clamp(low, high);
                alignment += gradient[at] * (next - *price);
                probe[at] = (next + momentum * (next - *price)).clamp(low, high);
                *price = next;
            }
            streak = if alignment < 0.0 { 0.0 } else { streak + 1.0 };
        }
        let mut rounded = best
            .1
            .into_iter()
            .zip(ranges)
            .map(|(price, (low, high))| ((price * per_unit).round() as i64).clamp(low, high));
        tables.iter_mut().for_each(|table| table.value_prices.clear());
        for slots in open.chunk_by(|one, other| one.field == other.field) {
            let mut paid = 0;
            for (at, (slot, price)) in slots.iter().zip(&mut rounded).enumerate() {
                // The last holder of a value makes up for the others exactly.
                let own = if at + 1 == slots.len() { -paid } else { price };
                match slot.holder {
                    Some(holder) => tables[holder as usize].value_prices.push((slot.field, own)),
                    None => self.prices[slot.field as usize] = price,
                }
                paid += price;
            }
        }
        work
    }
}
