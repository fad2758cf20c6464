//! The Lagrangian bound in floating point, with each table's minimum softened so that it has a gradient.

use std::ops::Range;

use super::field::{Field, Kind};
use super::table::{Key, Table, ones};
use super::workers;
use crate::thresholds::STATES_WITH_PRICE_TABLES;

/// States this many temperatures above the best have no say in the gradient.
const NEGLIGIBLE: f32 = 7.0;
/// The step is this over the curvature, which counts up to `COUPLING` fields of each table as moving together.
const STEP: f32 = 5.0;
const COUPLING: usize = 4;

/// Tables are evaluated in runs of at least this many states, each by one thread.
const STATES_PER_JOB: usize = 4096;

/// What has a price: an open constraint, or a value in the table that is its `holder`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot {
    pub field: u32,
    pub holder: Option<u32>,
}

/// A table, by its places in the lists of bits and of states.
struct Block {
    bits: Range<usize>,
    states: Range<usize>,
}

pub(super) struct Relaxation {
    /// In ascending order.
    pub open: Vec<Slot>,
    /// How far to move each price for a gradient and a temperature of 1.
    pub steps: Vec<f32>,
    /// That of one evaluation.
    pub work: u64,
    limits: Vec<f32>,
    /// The slots of each value.
    values: Vec<Range<usize>>,
    jobs: Vec<Vec<Block>>,
    /// For each bit of a key, its slot and its weight there.
    bits: Vec<(u32, f32)>,
    keys: Vec<Key>,
    costs: Vec<f32>,
    /// The least costs of the tables, which are taken out of `costs` for precision.
    base: f64,
    /// For each job, the share of each of its bits in the softened minimum, and the sum of its minima.
    results: Vec<(Vec<f32>, f64)>,
}

impl Relaxation {
    pub fn new<M: Clone>(
        tables: &[&mut Table<M>],
        fields: &[Field],
        unit: i64,
        scale: i64,
    ) -> Self {
        let slot = |field: u32, table: u32| Slot {
            field,
            holder: (fields[field as usize].kind == Kind::Value).then_some(table),
        };
        let slots = tables
            .iter()
            .zip(0..)
            .flat_map(|(table, at)| table.boundary.iter().map(move |&id| slot(id, at)));
        let mut open: Vec<_> =
            slots.filter(|slot| !fields[slot.field as usize].is_node()).collect();
        open.sort_unstable();
        open.dedup();
        let mut curvatures = vec![0.0_f32; open.len()];
        let (mut jobs, mut bits, mut keys, mut costs) =
            (Vec::<Vec<Block>>::new(), Vec::new(), Vec::new(), Vec::new());
        let (mut base, mut work) = (0.0, 0);
        for (table, holder) in tables.iter().zip(0..) {
            let (first_bit, first_state) = (bits.len(), keys.len());
            let any = table.states.iter().fold(0, |any, state| any | state.key);
            for (id, field, shift) in table.layout(fields).filter(|(_, field, _)| !field.is_node())
            {
                let at = open.partition_point(|&other| other < slot(id as u32, holder));
                bits.extend((0..field.bits).map(|bit| (at as u32, (1_u64 << bit) as f32)));
                let reach = ((any & field.mask(shift)) >> shift).max(1) as f32;
                let coupling = if field.kind == Kind::Value {
                    COUPLING
                } else {
                    table.boundary.len().min(COUPLING)
                };
                curvatures[at] += reach * reach * coupling as f32;
            }
            let least = table.states.iter().map(|state| state.cost).min().unwrap_or(0);
            base += least as f64 / unit as f64;
            // One search moves the prices too little for a large table's wasteful states to become its best.
            let most_waste =
                if table.states.len() > STATES_PER_JOB { unit * scale * 3 / 2 } else { i64::MAX };
            let states = table.states.iter().filter(|state| state.waste <= most_waste);
            keys.extend(states.clone().map(|state| state.key));
            costs.extend(states.map(|state| (state.cost - least) as f32 / unit as f32));
            let block = Block { bits: first_bit..bits.len(), states: first_state..keys.len() };
            work += 30 + 4 * block.bits.len() + block.states.len() * (block.bits.len() / 4).max(4);
            match jobs.last_mut().filter(|job| first_state - job[0].states.start < STATES_PER_JOB) {
                Some(job) => job.push(block),
                None => jobs.push(vec![block]),
            }
        }
        let runs = open.chunk_by(|one, other| one.field == other.field).scan(0, |start, slots| {
            *start += slots.len();
            Some(*start - slots.len()..*start)
        });
        Self {
            values: runs.filter(|run| open[run.start].holder.is_some()).collect(),
            limits: open.iter().map(|slot| fields[slot.field as usize].limit as f32).collect(),
            steps: curvatures.iter().map(|curvature| STEP / curvature).collect(),
            work: work as u64,
            results: vec![Default::default(); jobs.len()],
            open,
            jobs,
            bits,
            keys,
            costs,
            base,
        }
    }

    /// Shifts the entries of each value's slots so that they add up to 0.
    fn centre(&self, entries: &mut [f32]) {
        for slots in &self.values {
            let mean = entries[slots.clone()].iter().sum::<f32>() / slots.len() as f32;
            entries[slots.clone()].iter_mut().for_each(|entry| *entry -= mean);
        }
    }

    /// The bound at these prices, once they are centred, and the gradient of the softened bound.
    pub fn evaluate(
        &mut self,
        prices: &mut [f32],
        temperature: f32,
        gradient: &mut [f32],
        threads: usize,
    ) -> f64 {
        self.centre(prices);
        let mut results = std::mem::take(&mut self.results);
        let run = |values: &mut Vec<f32>,
                   (job, (shares, sum)): (&Vec<Block>, &mut (Vec<f32>, f64))| {
            shares.clear();
            let minima =
                job.iter().map(|block| self.soften(block, prices, temperature, values, shares));
            *sum = minima.map(f64::from).sum();
            Some(4 * (job[job.len() - 1].states.end - job[0].states.start) as u64)
        };
        workers::share(threads, self.work, self.jobs.iter().zip(&mut results), Vec::new, run);
        gradient.copy_from_slice(&self.limits);
        for (share, &(at, weight)) in results.iter().flat_map(|result| &result.0).zip(&self.bits) {
            gradient[at as usize] -= share * weight;
        }
        self.centre(gradient);
        let owed = prices.iter().zip(&self.limits).map(|(&price, &limit)| f64::from(price * limit));
        let bound = self.base + owed.chain(results.iter().map(|result| result.1)).sum::<f64>();
        self.results = results;
        bound
    }

    /// Returns a table's least priced cost, and adds each bit's share in the softened minimum to `all_shares`.
    fn soften(
        &self,
        block: &Block,
        prices: &[f32],
        temperature: f32,
        values: &mut Vec<f32>,
        all_shares: &mut Vec<f32>,
    ) -> f32 {
        let (bits, keys) = (&self.bits[block.bits.clone()], &self.keys[block.states.clone()]);
        values.clear();
        values.extend_from_slice(&self.costs[block.states.clone()]);
        let price = |bit: usize| prices[bits[bit].0 as usize] * bits[bit].1;
        if keys.len() > STATES_WITH_PRICE_TABLES {
            let mut by_byte = [0.0_f32; 256];
            for first in (0..bits.len()).step_by(8) {
                for bit in first..bits.len().min(first + 8) {
                    let ((known, new), price) =
                        (by_byte.split_at_mut(1 << (bit - first)), price(bit));
                    new.iter_mut().zip(known).for_each(|(new, known)| *new = *known + price);
                }
                for (value, key) in values.iter_mut().zip(keys) {
                    *value -= by_byte[usize::from(key.to_le_bytes()[first / 8 % size_of::<Key>()])];
                }
            }
        } else {
            for (value, &key) in values.iter_mut().zip(keys) {
                *value -= ones(key).map(price).sum::<f32>();
            }
        }
        let mut lanes = [f32::MAX; 8];
        for values in values.chunks(lanes.len()) {
            lanes
                .iter_mut()
                .zip(values)
                .for_each(|(least, &value)| *least = if value < *least { value } else { *least });
        }
        let (least, first) = (lanes.into_iter().fold(f32::MAX, f32::min), all_shares.len());
        all_shares.resize(first + bits.len(), 0.0);
        let (shares, mut total, cutoff) =
            (&mut all_shares[first..], 0.0, least + NEGLIGIBLE * temperature);
        for (value, &key) in values.iter().zip(keys).filter(|(value, _)| **value <= cutoff) {
            // Close to the exponential, and the same on every machine.
            let root = 1.0 - (value - least) / (temperature * (NEGLIGIBLE + 1.0));
            let weight = (root * root * root * root) * (root * root * root * root);
            total += weight;
            ones(key).for_each(|bit| shares[bit] += weight);
        }
        shares.iter_mut().for_each(|share| *share /= total);
        least
    }
}
