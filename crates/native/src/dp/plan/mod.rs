//! The order of joins: a binary tree over the tables, whose boundaries should stay narrow.

mod anneal;
mod eliminate;

use gridproof_program::Request;
use serde::{Deserialize, Serialize};

use super::field::Field;
use super::partition::MAX_NODES;
use super::table::{Boundary, MAX_BITS};
use crate::thresholds::MOST_TABLES_PER_ROW;

/// The likely factor by which one more bit of width multiplies a table's undominated states.
const GROWTH: f64 = 1.42;

/// Joins in an order in which they can be made. Tables are numbered on from the inputs as they are made.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct JoinOrder {
    pub inputs: usize,
    pub joins: Vec<[u32; 2]>,
}

/// How dear a plan looks.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Estimate {
    /// In roughly nanoseconds, were nothing pruned by the bound.
    pub work: f64,
    pub width: u32,
    /// Whether each boundary fits in a key and a partition.
    pub fits: bool,
}

/// The tables to be joined, as their boundaries without the global constraints.
pub(super) struct Network {
    boundaries: Vec<Boundary>,
    /// The tables that hold each constraint.
    holders: Vec<Boundary>,
    widths: Vec<u8>,
    /// Each field's bits, where a node has none.
    bits: Vec<u8>,
    global: Boundary,
    /// By width, the likely number of states.
    sizes: Vec<f64>,
}

impl Estimate {
    pub fn beats(&self, other: &Self) -> bool {
        (!self.fits, self.work) < (!other.fits, other.work)
    }
}

impl Network {
    pub fn new<'a>(boundaries: impl Iterator<Item = &'a Boundary>, fields: &[Field]) -> Self {
        let mut boundaries: Vec<Boundary> = boundaries.cloned().collect();
        let mut holders = super::table::holders(&boundaries, fields.len());
        let mut global = Boundary::new();
        for (tables, id) in
            holders.iter_mut().zip(0..).filter(|(tables, _)| tables.len() > MOST_TABLES_PER_ROW)
        {
            tables.clear();
            global.push(id);
        }
        boundaries
            .iter_mut()
            .for_each(|boundary| boundary.retain(|id| !holders[*id as usize].is_empty()));
        let sizes =
            std::iter::successors(Some(1.0), |size| Some(size * GROWTH)).take(256).collect();
        Self {
            boundaries,
            holders,
            bits: fields.iter().map(|field| field.bits as u8).collect(),
            widths: fields.iter().map(|field| field.width() as u8).collect(),
            global,
            sizes,
        }
    }

    fn width(&self, boundary: &[u32]) -> u32 {
        boundary.iter().map(|&id| u32::from(self.widths[id as usize])).sum()
    }

    fn fits(&self, boundary: &[u32]) -> bool {
        let bits =
            || boundary.iter().chain(&self.global).map(|&id| u32::from(self.bits[id as usize]));
        bits().sum::<u32>() <= MAX_BITS && bits().filter(|&bits| bits == 0).count() <= MAX_NODES
    }

    /// The likely work of a join, from the widths of its two tables and its result.
    #[inline]
    fn join_work(&self, one: u32, other: u32, result: u32) -> f64 {
        let size = |width: u32| self.sizes[(width as usize).min(self.sizes.len() - 1)];
        4.0 * size((one + other + result).div_ceil(2)) + 60.0 * size(result)
    }

    /// The boundary of every table of a plan, the inputs first.
    fn boundaries_in(&self, plan: &JoinOrder) -> Vec<Boundary> {
        let mut holders: Vec<usize> = self.holders.iter().map(Boundary::len).collect();
        let mut boundaries = self.boundaries.clone();
        for &[one, other] in &plan.joins {
            let joined = merge(&boundaries[one as usize], &boundaries[other as usize], |id| {
                holders[id as usize] -= 1;
                holders[id as usize] > 1
            });
            boundaries.push(joined);
        }
        boundaries
    }

    pub fn estimate(&self, plan: &JoinOrder) -> Estimate {
        let boundaries = self.boundaries_in(plan);
        let widths: Vec<u32> = boundaries.iter().map(|boundary| self.width(boundary)).collect();
        let work = plan.joins.iter().zip(&widths[plan.inputs..]).map(|(&[one, other], &result)| {
            self.join_work(widths[one as usize], widths[other as usize], result)
        });
        Estimate {
            work: work.sum(),
            width: widths.into_iter().max().unwrap_or(0) + self.width(&self.global),
            fits: boundaries.iter().all(|boundary| self.fits(boundary)),
        }
    }

    /// A quick plan, unless the request stops first.
    pub fn first_plan(&self, request: &Request<'_>) -> Option<JoinOrder> {
        eliminate::plan(self, request)
    }

    /// The better of `known` and of what about `effort` nanoseconds make of it, unless the request stops first.
    pub fn better_plan(
        &self,
        known: &JoinOrder,
        effort: u64,
        request: &Request<'_>,
    ) -> Option<(JoinOrder, Estimate)> {
        let annealed = anneal::improve(self, known, effort, request)?;
        let (before, after) = (self.estimate(known), self.estimate(&annealed));
        Some(if after.beats(&before) { (annealed, after) } else { (known.clone(), before) })
    }
}

impl JoinOrder {
    /// Adds a join, and returns the number of its result.
    fn join(&mut self, one: u32, other: u32) -> u32 {
        self.joins.push([one, other]);
        (self.inputs + self.joins.len() - 1) as u32
    }

    /// Joins tables that share no constraint but global ones, pairwise, into one.
    fn gather(&mut self, tables: impl Iterator<Item = u32>) {
        let mut queue: std::collections::VecDeque<u32> = tables.collect();
        while let (Some(one), Some(other)) = (queue.pop_front(), queue.pop_front()) {
            queue.push_back(self.join(one, other));
        }
    }

    /// What is left to do, over the standing tables numbered anew.
    pub fn rest(&self, stands: &[bool]) -> Self {
        let mut rest = Self::default();
        let mut numbers: Vec<Option<u32>> = vec![None; self.inputs + self.joins.len()];
        for (number, _) in numbers.iter_mut().zip(stands).filter(|(_, stands)| **stands) {
            *number = Some(rest.inputs as u32);
            rest.inputs += 1;
        }
        for (step, pair) in self.joins.iter().enumerate() {
            if let [Some(one), Some(other)] = pair.map(|at| numbers[at as usize]) {
                numbers[self.inputs + step] = Some(rest.join(one, other));
            }
        }
        rest
    }
}

/// The union of two boundaries, with only those shared constraints that `stays_open`.
#[inline]
fn merge(one: &[u32], other: &[u32], mut stays_open: impl FnMut(u32) -> bool) -> Boundary {
    let mut merged = Boundary::with_capacity(one.len() + other.len());
    let (mut at, mut other_at) = (0, 0);
    while let (Some(&id), Some(&other_id)) = (one.get(at), other.get(other_at)) {
        if id != other_id || stays_open(id) {
            merged.push(id.min(other_id));
        }
        at += usize::from(id <= other_id);
        other_at += usize::from(other_id <= id);
    }
    merged.extend_from_slice(&one[at..]);
    merged.extend_from_slice(&other[other_at..]);
    merged
}
