//! Joins two tables into one, keeping the cheapest way to each key.

use std::collections::hash_map::Entry;

use gridproof_program::Request;
use rustc_hash::FxHashMap;

use super::seam::Seam;
use super::semiring::Semiring;
use super::table::{State, Table};
use super::trie::{Item, Trie};
use crate::thresholds::{JOIN_WORK_PER_STATE, STATES_WITHOUT_HASHING};

const WORK_BETWEEN_CLOCK_READS: u64 = 1 << 20;

/// What to do about more states than there is room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Overflow {
    GiveUp,
    /// Drop the most wasteful, and with them perhaps the optimum.
    Narrow,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Room {
    pub states: usize,
    /// A pair that wastes more cannot be in a solution of interest.
    pub waste: i64,
    pub overflow: Overflow,
}

/// Buffers for one join after another.
#[derive(Default)]
pub(super) struct Joiner {
    pub trie: Trie,
    places: FxHashMap<u64, u32>,
    /// In roughly nanoseconds.
    pub work: u64,
}

impl Joiner {
    /// The states of the result, or `None` if it gave up or the request stopped. The second table is the smaller.
    pub fn join<T: Semiring>(
        &mut self,
        [large, small]: [&Table<T::Mark>; 2],
        seam: &Seam,
        mut room: Room,
        request: &Request<'_>,
    ) -> Option<Vec<State<T::Mark>>> {
        let Self { trie, places, work } = self;
        let items = small.states.iter().zip(0..).map(|(state, at)| Item {
            key: seam.to_shared[1].apply(state.key),
            rank: 0,
            waste: state.waste,
            state: at,
        });
        trie.build(items, 1);
        let own_keys: smallvec::SmallVec<[u64; 16]> = trie
            .items
            .iter()
            .map(|item| seam.own[1].apply(small.states[item.state as usize].key))
            .collect();

        let expected = (large.states.len() * 2).min(room.states + 1);
        if places.capacity() > 8 * expected.max(64) {
            *places = FxHashMap::default();
        }
        let mut result = Pool { states: Vec::with_capacity(expected), places };
        *work += 300 + 30 * small.states.len() as u64;
        let most_work = *work + JOIN_WORK_PER_STATE * room.states as u64;
        let mut next_clock_read = *work + WORK_BETWEEN_CLOCK_READS;
        for state in &large.states {
            let (shared, own) = (seam.to_shared[0].apply(state.key), seam.own[0].apply(state.key));
            let mut at = 0;
            while let Some(node) = trie.nodes.get(at) {
                *work += 8;
                let spare = room.waste - state.waste - node.least_waste;
                let clash =
                    (spare >= 0).then(|| seam.least_waste(shared, node.all, node.any, spare));
                let Some(waste) = clash.flatten() else {
                    at = node.skip as usize;
                    continue;
                };
                at += 1;
                if node.start == node.end {
                    continue;
                }
                let Some(meeting) = seam.meet(shared, node.all, waste) else { continue };
                for place in node.start as usize..node.end as usize {
                    let item = &trie.items[place];
                    let waste = state.waste + meeting.waste + item.waste;
                    if waste > room.waste {
                        break;
                    }
                    *work += 15;
                    let other = &small.states[item.state as usize];
                    let key = own | meeting.key | own_keys[place];
                    let cost = state.cost + meeting.cost + other.cost;
                    result.offer::<T>(key, cost, waste, || T::pair(&state.mark, &other.mark));
                    if seam.boundary.is_empty() {
                        // There is one key, so only a pair that is as good is still of interest.
                        room.waste = waste - i64::from(!T::KEEPS_ALL);
                    }
                }
            }
            if result.states.len() > room.states || *work > most_work {
                if room.overflow == Overflow::GiveUp {
                    return None;
                }
                if *work > most_work {
                    break;
                }
                room.waste = result.narrow(room.states / 2);
            }
            if *work > next_clock_read {
                next_clock_read = *work + WORK_BETWEEN_CLOCK_READS;
                if request.should_stop() {
                    return None;
                }
            }
        }
        Some(result.states)
    }
}

/// States with distinct keys. `places` is in use only once there are more than a few.
struct Pool<'a, M> {
    states: Vec<State<M>>,
    places: &'a mut FxHashMap<u64, u32>,
}

impl<M> Pool<'_, M> {
    #[inline]
    fn offer<T: Semiring<Mark = M>>(
        &mut self,
        key: u64,
        cost: i64,
        waste: i64,
        mark: impl FnOnce() -> M,
    ) {
        let len = self.states.len();
        let place = if len <= STATES_WITHOUT_HASHING {
            self.states.iter().position(|state| state.key == key)
        } else {
            match self.places.entry(key) {
                Entry::Occupied(entry) => Some(*entry.get() as usize),
                Entry::Vacant(entry) => {
                    entry.insert(len as u32);
                    None
                }
            }
        };
        match place.map(|place| &mut self.states[place]) {
            Some(known) if cost < known.cost => *known = State { key, cost, waste, mark: mark() },
            Some(known) if cost == known.cost => T::add(&mut known.mark, mark),
            Some(_) => {}
            None => {
                self.states.push(State { key, cost, waste, mark: mark() });
                if len == STATES_WITHOUT_HASHING {
                    self.index();
                }
            }
        }
    }

    fn index(&mut self) {
        self.places.clear();
        self.places.reserve(self.states.capacity());
        self.places.extend(self.states.iter().map(|state| state.key).zip(0..));
    }

    /// Keeps the `len` least wasteful states, and returns the waste that a newcomer must not exceed.
    fn narrow(&mut self, len: usize) -> i64 {
        let waste = self.states.select_nth_unstable_by_key(len, |state| state.waste).1.waste;
        self.states.truncate(len);
        self.index();
        waste - 1
    }
}
