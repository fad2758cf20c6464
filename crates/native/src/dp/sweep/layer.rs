//! The states between two steps, and the transitions from one layer of them to the next.
//!
//! States are spread over shards by their hash, so that threads can add states, and add up counts, without locks.

use std::hash::BuildHasher;

use gridproof_program::Limit;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use crate::dp::workers::share;

pub(super) const SHARDS: usize = 16;
const STATES_PER_JOB: usize = 1 << 11;
/// The unit of work is about a nanosecond.
pub(super) const WORK_PER_EXPANSION: u64 = 150;

/// A state: its place in its shard, times `SHARDS`, plus that shard.
pub(super) type Id = u32;

#[derive(Default)]
struct Shard {
    keys: Vec<u64>,
    table: HashTable<u32>,
}

pub(super) struct Layer {
    words: usize,
    shards: [Shard; SHARDS],
}

/// The transitions into one shard.
#[derive(Default)]
pub(super) struct Inflow {
    /// Each is a state, and a place in this shard.
    pub ends: Vec<[u32; 2]>,
    /// Empty where nothing costs.
    pub costs: Vec<i64>,
}

/// The transitions from the states of one layer that have been expanded so far.
#[derive(Default)]
pub(super) struct Transfer {
    pub inflows: [Inflow; SHARDS],
    is_expanded: Vec<bool>,
}

/// For each shard, the keys that a job has found, each followed by its source and its cost.
pub(super) struct Outbox([Vec<u64>; SHARDS]);

#[inline]
fn hash(key: &[u64]) -> u64 {
    let hash = FxBuildHasher.hash_one(key);
    (hash ^ hash >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26)
}

#[inline]
fn shard_of(key: &[u64]) -> usize {
    (hash(key) >> 50) as usize % SHARDS
}

impl Outbox {
    #[inline]
    pub fn add(&mut self, from: Id, key: &[u64], cost: i64) {
        let found = &mut self.0[shard_of(key)];
        key.iter().for_each(|&word| found.push(word));
        found.extend([from.into(), cost as u64]);
    }
}

impl Shard {
    #[inline]
    fn intern(&mut self, key: &[u64]) -> u32 {
        let (keys, words, count) = (&mut self.keys, key.len(), self.table.len() as u32);
        let stored = |&at: &u32| &keys[at as usize * words..][..words];
        let is_same = |at: &u32| stored(at).iter().zip(key).all(|(one, other)| one == other);
        match self.table.entry(hash(key), is_same, |at| hash(stored(at))) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                new.insert(count);
                key.iter().for_each(|&word| keys.push(word));
                count
            }
        }
    }
}

impl Layer {
    pub fn new(words: usize) -> Self {
        Self { words, shards: Default::default() }
    }

    /// With the one state of all zeros.
    pub fn first(words: usize) -> Self {
        let (mut layer, key) = (Self::new(words), vec![0; words]);
        layer.shards[shard_of(&key)].intern(&key);
        layer
    }

    #[inline]
    fn key(&self, id: Id) -> &[u64] {
        &self.shards[id as usize % SHARDS].keys[id as usize / SHARDS * self.words..][..self.words]
    }

    pub fn sizes(&self) -> [usize; SHARDS] {
        self.shards.each_ref().map(|shard| shard.table.len())
    }

    pub fn bytes(&self) -> usize {
        self.shards.iter().map(|it| 8 * it.keys.len() + it.table.allocation_size()).sum()
    }
}

impl Transfer {
    pub fn len(&self) -> usize {
        self.inflows.iter().map(|inflow| inflow.ends.len()).sum()
    }

    pub fn bytes(&self) -> usize {
        let inflows = self.inflows.iter().map(|it| 8 * (it.ends.len() + it.costs.len()));
        inflows.sum::<usize>() + self.is_expanded.len()
    }

    /// Those among these states that are still to be expanded. They then count as expanded.
    pub fn claim(&mut self, layer: &Layer, is_reached: impl Fn(usize, usize) -> bool) -> Vec<Id> {
        let (sizes, mut claimed) = (layer.sizes(), Vec::new());
        self.is_expanded.resize(SHARDS * sizes.iter().max().unwrap_or(&0), false);
        for (id, is_expanded) in self.is_expanded.iter_mut().enumerate() {
            let (shard, place) = (id % SHARDS, id / SHARDS);
            if !*is_expanded && place < sizes[shard] && is_reached(shard, place) {
                *is_expanded = true;
                claimed.push(id as Id);
            }
        }
        claimed
    }

    /// Adds the transitions from these states. `follow` gets a scratch space of its thread, and a state with its key.
    pub fn expand<Scratch: Default + Send>(
        &mut self,
        (from, to): (&Layer, &mut Layer),
        (states, threads, has_costs): (&[Id], usize, bool),
        follow: impl Fn(&mut Scratch, Id, &[u64], &mut Outbox) + Sync,
    ) -> Result<(), Limit> {
        let (work, words) = (WORK_PER_EXPANSION * states.len() as u64, to.words);
        let mut outboxes =
            Vec::from_iter(states.chunks(STATES_PER_JOB).map(|_| Outbox(Default::default())));
        let jobs = states.chunks(STATES_PER_JOB).zip(&mut outboxes);
        share(threads, work, jobs, Scratch::default, |scratch, (states, outbox)| {
            outbox.0.iter_mut().for_each(|it| it.reserve(2 * states.len() / SHARDS * (words + 2)));
            states.iter().for_each(|&id| follow(scratch, id, from.key(id), outbox));
            Some(0)
        });
        let jobs = to.shards.iter_mut().zip(&mut self.inflows).enumerate();
        let added = share(
            threads,
            work / 4,
            jobs,
            || (),
            |(), (at, (shard, inflow))| {
                for found in outboxes.iter().flat_map(|outbox| outbox.0[at].chunks_exact(words + 2))
                {
                    inflow.ends.push([found[words] as Id, shard.intern(&found[..words])]);
                    inflow.costs.extend(has_costs.then_some(found[words + 1] as i64));
                }
                (shard.table.len() < Id::MAX as usize / SHARDS / 2).then_some(0)
            },
        );
        added.map(drop).ok_or(Limit::Memory)
    }
}
