//! The ways worth keeping to set a group of variables, told apart by what they leave to the rest.

use rustc_hash::FxHashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::field::{Field, Kind};
use super::partition::Partition;

/// Fields, in ascending order.
pub(super) type Boundary = SmallVec<[u32; 8]>;

pub(super) type Key = u128;

pub(super) const MAX_BITS: u32 = Key::BITS;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct State<M> {
    /// The boundary's fields, the first in the lowest bits.
    pub key: Key,
    /// Its place among the table's partitions.
    pub partition: u32,
    pub cost: i64,
    /// How far above the lower bound a solution with this state lies at least, in the prices' scale.
    pub waste: i64,
    pub mark: M,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Table<M> {
    /// The fields that other tables hold too.
    pub boundary: Boundary,
    pub states: Vec<State<M>>,
    /// The number of states after dominated ones were last removed, here or in a table it came from.
    pub lean_len: usize,
    /// For each value in the boundary. The prices that all tables have for one value add up to 0.
    pub value_prices: Vec<(u32, i64)>,
    partitions: Option<Arc<[Partition]>>,
}

impl<M: Clone> Table<M> {
    /// Its values have no price yet.
    pub fn new(
        boundary: Boundary,
        states: Vec<State<M>>,
        partitions: Vec<Partition>,
        fields: &[Field],
    ) -> Self {
        let values = boundary.iter().filter(|&&id| fields[id as usize].kind == Kind::Value);
        Self {
            value_prices: values.map(|&id| (id, 0)).collect(),
            partitions: (!partitions.is_empty()).then(|| partitions.into()),
            lean_len: states.len(),
            boundary,
            states,
        }
    }

    pub fn partitions(&self) -> &[Partition] {
        self.partitions.as_deref().unwrap_or_default()
    }

    pub fn has_partitions(&self) -> bool {
        self.partitions.is_some()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.states[..])
            + self.partitions().iter().map(Partition::bytes).sum::<usize>()
    }

    /// What the bound pays this table for a variable's being true.
    pub fn value_price(&self, id: u32) -> i64 {
        let place = self.value_prices.binary_search_by_key(&id, |&(id, _)| id);
        place.map_or(0, |place| self.value_prices[place].1)
    }

    pub fn layout<'a>(
        &'a self,
        fields: &'a [Field],
    ) -> impl Iterator<Item = (usize, &'a Field, u32)> {
        layout(&self.boundary, fields)
    }

    /// Makes the least waste 0, and returns what it was.
    pub fn level(&mut self) -> Option<i64> {
        let least = self.states.iter().map(|state| state.waste).min()?;
        if least != 0 {
            self.states.iter_mut().for_each(|state| state.waste -= least);
        }
        Some(least)
    }

    /// A copy with the `len` least wasteful states, best first.
    pub fn best(&self, len: usize) -> Self {
        let mut order: Vec<&State<M>> = self.states.iter().collect();
        if len < order.len() {
            order.select_nth_unstable_by_key(len, |state| state.waste);
            order.truncate(len);
        }
        order.sort_unstable_by_key(|state| state.waste);
        let states = order.into_iter().cloned().collect();
        Self {
            boundary: self.boundary.clone(),
            states,
            lean_len: self.lean_len.min(len),
            value_prices: self.value_prices.clone(),
            partitions: self.partitions.clone(),
        }
    }
}

/// Each field of a boundary, with its number and the bit at which it starts.
pub(super) fn layout<'a>(
    boundary: &'a [u32],
    fields: &'a [Field],
) -> impl Iterator<Item = (usize, &'a Field, u32)> {
    boundary.iter().scan(0, move |next, &id| {
        let (field, shift) = (&fields[id as usize], *next);
        *next += field.bits;
        Some((id as usize, field, shift))
    })
}

/// The positions of the bits that are set.
#[inline]
pub(super) fn ones(mut bits: Key) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(at)
    })
}

/// For each of so many fields, the places of the boundaries that hold it.
pub(super) fn holders(boundaries: &[Boundary], fields: usize) -> Vec<Boundary> {
    let mut holders = vec![Boundary::new(); fields];
    for (boundary, place) in boundaries.iter().zip(0..) {
        boundary.iter().for_each(|&id| holders[id as usize].push(place));
    }
    holders
}

/// Clearing takes time in the capacity, which one large use would leave to all later ones.
pub(super) fn clear_map<K, V>(map: &mut FxHashMap<K, V>, likely_len: usize) {
    if map.capacity() > 16 * likely_len.max(64) {
        *map = FxHashMap::default();
    }
    map.clear();
}
