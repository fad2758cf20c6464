//! The states that a join has made, with the cheapest way to each key and partition.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::semiring::Semiring;
use super::table::{Key, State, clear_map};
use crate::thresholds::FEW_STATES;

pub(super) struct Pool<M> {
    pub states: Vec<State<M>>,
    /// The states before this one cannot come again.
    start: usize,
    expected: usize,
    /// In use only once there are more than a few states.
    places: FxHashMap<(Key, u32), u32>,
}

impl<M> Pool<M> {
    pub fn with_capacity(states: usize) -> Self {
        Self {
            states: Vec::with_capacity(states),
            start: 0,
            expected: states,
            places: FxHashMap::default(),
        }
    }

    pub fn clear(&mut self) {
        self.states.clear();
        self.start = 0;
    }

    /// None of the states so far will be offered again.
    pub fn settle(&mut self) {
        self.start = self.states.len();
    }

    #[inline]
    pub fn offer<T: Semiring<Mark = M>>(&mut self, state: State<()>, mark: impl FnOnce() -> M) {
        let (State { key, partition, cost, waste, .. }, len) = (state, self.states.len());
        let place = if len - self.start <= FEW_STATES {
            (self.start..len)
                .find(|&at| (self.states[at].key, self.states[at].partition) == (key, partition))
        } else {
            match self.places.entry((key, partition)) {
                Entry::Occupied(entry) => Some(*entry.get() as usize),
                Entry::Vacant(entry) => {
                    entry.insert(len as u32);
                    None
                }
            }
        };
        match place.map(|place| &mut self.states[place]) {
            Some(known) if cost < known.cost => {
                (known.cost, known.waste, known.mark) = (cost, waste, mark())
            }
            Some(known) if cost == known.cost => T::add(&mut known.mark, mark),
            Some(_) => {}
            None => {
                self.states.push(State { key, partition, cost, waste, mark: mark() });
                if len - self.start == FEW_STATES {
                    self.index();
                }
            }
        }
    }

    fn index(&mut self) {
        let last_len = self.places.len();
        clear_map(&mut self.places, last_len);
        self.places.reserve(std::mem::take(&mut self.expected));
        let keys = self.states[self.start..].iter().map(|state| (state.key, state.partition));
        self.places.extend(keys.zip(self.start as u32..));
    }

    /// Keeps the `len` least wasteful states, and returns the waste that a newcomer must not exceed.
    pub fn narrow(&mut self, len: usize) -> i64 {
        let waste = self.states.select_nth_unstable_by_key(len, |state| state.waste).1.waste;
        self.states.truncate(len);
        self.index();
        waste - 1
    }
}
