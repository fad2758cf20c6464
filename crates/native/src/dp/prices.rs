//! A Lagrangian bound over the current tables, which says how wasteful each state is.
//!
//! Give each open constraint a price, positive for a need and negative for a cap. A solution costs at least
//! `Σ price·limit`, plus, for each table, its state's cost less the price of its fields. Each table can be
//! minimised alone, so this starts as the linear relaxation and tightens as the tables grow.
//!
//! Prices are sought in floating point, by accelerated ascent on a smoothed bound. They are then rounded,
//! and all that prunes is computed in integers.

use gridproof_program::Request;

use super::field::{Field, Kind};
use super::table::{State, Table, ones};
use crate::problem::Problem;
use crate::thresholds::STATES_WITH_PRICE_TABLES;

const SCALE: i64 = 1 << 14;
/// No price is above this many times the greatest cost.
const CEILING: i64 = 8;
/// States this many temperatures above the best have no say in the gradient.
const NEGLIGIBLE: f32 = 7.0;
/// The step is this over the curvature, which counts up to `COUPLING` fields of each table as moving together.
const STEP: f32 = 5.0;
const COUPLING: usize = 4;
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
    pub fn zero(problem: &Problem) -> Self {
        let unit = problem.costs.iter().copied().max().unwrap_or(0);
        let weight: f64 = problem.constraints().map(|c| (c.degree + c.slack) as f64).sum();
        let largest_sum = (weight * CEILING as f64 + problem.num_vars() as f64) * unit as f64;
        let (scale, unit) =
            if largest_sum * (SCALE as f64) < 1e17 { (SCALE, unit) } else { (1, 0) };
        Self { scale, prices: vec![0; problem.num_constraints()], unit }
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
    pub fn assess<M: Clone>(&self, table: &mut Table<M>, fields: &[Field]) -> Option<i64> {
        let mut by_bit = [0; 64];
        for (id, field, shift) in table.layout(fields) {
            (0..field.bits).for_each(|bit| by_bit[(shift + bit) as usize] = self.prices[id] << bit);
        }
        for state in &mut table.states {
            state.waste =
                state.cost * self.scale - ones(state.key).map(|bit| by_bit[bit]).sum::<i64>();
        }
        table.level()
    }

    fn range(&self, field: &Field) -> (i64, i64) {
        let ceiling = self.ceiling();
        match field.kind {
            Kind::Need => (0, field.repair.map_or(ceiling, |(_, repair)| repair) * self.scale),
            Kind::Cap => (-ceiling * self.scale, 0),
        }
    }

    /// Looks for prices that give a bound above `enough`, or else as high a one as it can. Returns the work done.
    pub fn improve<M: Clone>(
        &mut self,
        tables: &[&Table<M>],
        fields: &[Field],
        schedule: Schedule,
        enough: i64,
        request: &Request<'_>,
    ) -> u64 {
        let per_unit = (self.scale * self.unit) as f32;
        let mut relaxation = Relaxation::new(tables, fields, self.unit);
        let open = &relaxation.open.clone();
        let ranges: Vec<_> = open.iter().map(|&id| self.range(&fields[id])).collect();
        let mut prices: Vec<f32> =
            open.iter().map(|&id| self.prices[id] as f32 / per_unit).collect();
        let (mut probe, mut best) = (prices.clone(), (f64::MIN, prices.clone()));
        let mut gradient = vec![0.0; open.len()];
        let cooling = schedule.last_temperature / schedule.first_temperature;
        let (mut streak, mut work) = (0.0, 0);
        for round in 0..schedule.rounds {
            let progress = round as f32 / schedule.rounds as f32;
            let temperature = schedule.first_temperature * cooling.powf(progress);
            let bound = relaxation.evaluate(&probe, temperature, &mut gradient);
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
        for ((&id, price), (low, high)) in open.iter().zip(best.1).zip(ranges) {
            self.prices[id] = ((price * per_unit).round() as i64).clamp(low, high);
        }
        work
    }
}

/// A table in floating point.
struct Block {
    /// For each bit of a key, its open constraint and its weight there.
    bits: std::ops::Range<usize>,
    states: std::ops::Range<usize>,
}

struct Relaxation {
    open: Vec<usize>,
    limits: Vec<f32>,
    /// How far to move each price for a gradient and a temperature of 1.
    steps: Vec<f32>,
    blocks: Vec<Block>,
    bits: Vec<(u32, f32)>,
    keys: Vec<u64>,
    costs: Vec<f32>,
    values: Vec<f32>,
    /// The least costs of the tables, which are taken out of `costs` for precision.
    base: f64,
    work: u64,
}

impl Relaxation {
    fn new<M: Clone>(tables: &[&Table<M>], fields: &[Field], unit: i64) -> Self {
        let mut open: Vec<usize> =
            tables.iter().flat_map(|t| &t.boundary).map(|&id| id as usize).collect();
        open.sort_unstable();
        open.dedup();
        let mut curvatures = vec![0.0_f32; open.len()];
        let (mut blocks, mut bits, mut keys, mut costs) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut base = 0.0;
        for table in tables {
            let (first_bit, first_state) = (bits.len(), keys.len());
            let any = table.states.iter().fold(0, |any, state| any | state.key);
            for (id, field, shift) in table.layout(fields) {
                let at = open.partition_point(|&other| other < id);
                bits.extend((0..field.bits).map(|bit| (at as u32, (1_u64 << bit) as f32)));
                let reach = ((any & field.mask(shift)) >> shift).max(1) as f32;
                curvatures[at] += reach * reach * table.boundary.len().min(COUPLING) as f32;
            }
            let least = table.states.iter().map(|state| state.cost).min().unwrap_or(0);
            base += least as f64 / unit as f64;
            keys.extend(table.states.iter().map(|state| state.key));
            costs.extend(
                table
                    .states
                    .iter()
                    .map(|state: &State<M>| (state.cost - least) as f32 / unit as f32),
            );
            blocks.push(Block { bits: first_bit..bits.len(), states: first_state..keys.len() });
        }
        Self {
            limits: open.iter().map(|&id| fields[id].limit as f32).collect(),
            steps: curvatures.iter().map(|curvature| STEP / curvature).collect(),
            work: (4 * keys.len() + 4 * bits.len() + 30 * blocks.len()) as u64,
            values: vec![0.0; keys.len()],
            open,
            blocks,
            bits,
            keys,
            costs,
            base,
        }
    }

    /// The bound at these prices. The gradient is that of the bound with each minimum softened.
    fn evaluate(&mut self, prices: &[f32], temperature: f32, gradient: &mut [f32]) -> f64 {
        gradient.copy_from_slice(&self.limits);
        let owed = prices.iter().zip(&self.limits).map(|(&price, &limit)| f64::from(price * limit));
        let mut bound = self.base + owed.sum::<f64>();
        let (mut by_bit, mut shares) = ([0.0_f32; 64], [0.0_f32; 64]);
        let mut by_byte = [0.0_f32; 256];
        for block in &self.blocks {
            let (bits, keys) = (&self.bits[block.bits.clone()], &self.keys[block.states.clone()]);
            let values = &mut self.values[..keys.len()];
            values.copy_from_slice(&self.costs[block.states.clone()]);
            for (price, &(at, weight)) in by_bit.iter_mut().zip(bits) {
                *price = prices[at as usize] * weight;
            }
            if keys.len() > STATES_WITH_PRICE_TABLES {
                for (byte, prices) in by_bit[..bits.len()].chunks(8).enumerate() {
                    for (bit, price) in prices.iter().enumerate() {
                        let (known, new) = by_byte.split_at_mut(1 << bit);
                        new.iter_mut().zip(known).for_each(|(new, known)| *new = *known + price);
                    }
                    for (value, key) in values.iter_mut().zip(keys) {
                        *value -= by_byte[usize::from((key >> (8 * byte)) as u8)];
                    }
                }
            } else {
                for (value, &key) in values.iter_mut().zip(keys) {
                    *value -= ones(key).map(|bit| by_bit[bit]).sum::<f32>();
                }
            }
            let least = values
                .iter()
                .fold(f32::MAX, |least, &value| if value < least { value } else { least });
            bound += f64::from(least);
            let (mut total, cutoff) = (0.0, least + NEGLIGIBLE * temperature);
            for (value, &key) in values.iter().zip(keys).filter(|(value, _)| **value <= cutoff) {
                // Close to the exponential, and the same on every machine.
                let root = 1.0 - (value - least) / (temperature * (NEGLIGIBLE + 1.0));
                let weight = (root * root * root * root) * (root * root * root * root);
                total += weight;
                ones(key).for_each(|bit| shares[bit] += weight);
            }
            for (share, &(at, weight)) in shares.iter_mut().zip(bits) {
                gradient[at as usize] -= std::mem::take(share) * weight / total;
            }
        }
        bound
    }
}
