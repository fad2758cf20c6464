//! What the smaller table of a join can add to a state of the larger.
//!
//! That depends only on the state's shared fields, in which many states agree. So the search for partners is made once for
//! each such class, and keeps only the best way to each part of a key.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::pool::Pool;
use super::seam::Seam;
use super::semiring::Semiring;
use super::sieve::{Buffers, Sieve};
use super::table::{Key, State, Table};
use super::trie::{Item, Trie};
use crate::thresholds::FEW_STATES;

/// States of the smaller table, each with what it adds to the result, least wasteful first.
type List<M> = SmallVec<[State<M>; 2]>;

struct Class<M> {
    shared: Key,
    least_waste: i64,
    members: u32,
    partners: OnceLock<List<M>>,
}

pub(super) struct Partners<'a, T: Semiring> {
    small: &'a Table<T::Mark>,
    seam: &'a Seam,
    sieve: Option<&'a Sieve>,
    trie: &'a Trie,
    /// What each item of the trie adds to the result's key.
    own_keys: SmallVec<[Key; 16]>,
    classes: SmallVec<[Class<T::Mark>; 4]>,
    /// For each state of the larger table.
    pub class_of: Vec<u32>,
    /// How many more partners may be stored.
    room: AtomicUsize,
}

/// One thread's means to search.
pub(super) struct Searcher<M> {
    pool: Pool<M>,
    pub buffers: Buffers,
    pub work: u64,
}

impl<M> Default for Searcher<M> {
    fn default() -> Self {
        Self { pool: Pool::with_capacity(0), buffers: Buffers::default(), work: 0 }
    }
}

impl<'a, T: Semiring> Partners<'a, T> {
    /// It stores about `room` partners at most, and searches again for those of further classes.
    pub fn new(
        [large, small]: [&'a Table<T::Mark>; 2],
        seam: &'a Seam,
        sieve: Option<&'a Sieve>,
        trie: &'a mut Trie,
        room: usize,
        threads: usize,
    ) -> Self {
        let items = small.states.iter().zip(0..).map(|(state, at)| Item {
            key: seam.shared_key(1, state.key),
            rank: 0,
            waste: state.waste,
            partition: 0,
            state: at,
        });
        trie.build(items, seam.value_bits, 1, threads);
        let own_key = |item: &Item| seam.own[1].apply(small.states[item.state as usize].key);
        let (mut classes, mut direct, mut hashed) =
            (SmallVec::<[Class<_>; 4]>::new(), SmallVec::<[u32; 64]>::new(), FxHashMap::default());
        // Where there are few keys for the states, a class is found by its key directly.
        let is_direct = seam.shared_bits() <= (8 * large.states.len() + 64).ilog2();
        direct.resize(if is_direct { 1 << seam.shared_bits() } else { 0 }, u32::MAX);
        let classify = |state: &State<T::Mark>| {
            let shared = seam.shared_key(0, state.key);
            let place = match is_direct {
                true => &mut direct[shared as usize],
                false => hashed.entry(shared).or_insert(u32::MAX),
            };
            if *place == u32::MAX {
                *place = classes.len() as u32;
                classes.push(Class {
                    shared,
                    least_waste: i64::MAX,
                    members: 0,
                    partners: OnceLock::new(),
                });
            }
            let class = &mut classes[*place as usize];
            (class.least_waste, class.members) =
                (class.least_waste.min(state.waste), class.members + 1);
            *place
        };
        let class_of = Vec::from_iter(large.states.iter().map(classify));
        let own_keys = trie.items.iter().map(own_key).collect();
        Self { small, seam, sieve, trie, own_keys, classes, class_of, room: AtomicUsize::new(room) }
    }

    /// Those with which a state that wastes `waste` stays within `gap`, and perhaps more. The gap never widens.
    #[inline]
    pub fn of<'s>(
        &'s self,
        class: u32,
        waste: i64,
        gap: i64,
        searcher: &'s mut Searcher<T::Mark>,
    ) -> &'s [State<T::Mark>] {
        let class = &self.classes[class as usize];
        if let Some(known) = class.partners.get() {
            return known;
        }
        if class.members == 1 || self.room.load(Relaxed) == 0 {
            return self.search(class.shared, gap - waste, searcher);
        }
        class.partners.get_or_init(|| {
            let found = self.search(class.shared, gap - class.least_waste, searcher);
            _ = self
                .room
                .fetch_update(Relaxed, Relaxed, |room| Some(room.saturating_sub(found.len())));
            found.iter().cloned().collect()
        })
    }

    fn search<'s>(
        &self,
        shared: Key,
        mut room: i64,
        searcher: &'s mut Searcher<T::Mark>,
    ) -> &'s [State<T::Mark>] {
        let (Self { seam, trie, small, .. }, Searcher { pool, buffers, work }) = (self, searcher);
        let span = trie.span((0, shared & seam.value_bits));
        let (nodes, mut at) = (&trie.nodes[..span.end], span.start);
        pool.clear();
        while let Some(node) = nodes.get(at) {
            *work += 12;
            let spare = room - node.least_waste;
            let clash = (spare >= 0).then(|| seam.least_waste(shared, node.all, node.any, spare));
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
                let waste = meeting.waste + item.waste;
                if waste > room {
                    break;
                }
                *work += 15;
                let other = &small.states[item.state as usize];
                let (key, cost) = (meeting.key | self.own_keys[place], meeting.cost + other.cost);
                pool.offer::<T>(
                    State { key, partition: other.partition, cost, waste, mark: () },
                    || other.mark.clone(),
                );
                if seam.boundary.is_empty() && !small.has_partitions() {
                    // All partners are alike, so only one that is as good is still of interest.
                    room = waste - i64::from(!T::KEEPS_ALL);
                }
            }
        }
        if let Some(sieve) = self.sieve.filter(|_| pool.states.len() > FEW_STATES) {
            *work += sieve.sift(&mut pool.states, 0, buffers);
        }
        *work += 20 + 15 * pool.states.len() as u64;
        pool.states.sort_unstable_by_key(|state| state.waste);
        &pool.states
    }
}
