//! Counting with helpers, by the subset construction: a state is the set of all that the same distinguishing values lead to.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::step::{Scratch, Step};

/// A set is its members in order, each a key and then what it costs beyond the cheapest.
type Set = Arc<[u64]>;

struct Numbered {
    all: Vec<Set>,
    numbers: FxHashMap<Set, u64>,
    bytes: usize,
}

/// A state's key is the number of its set.
pub(super) struct Subsets(Mutex<Numbered>);

impl Subsets {
    /// Set 0 has the first state alone.
    pub fn new() -> Self {
        let first = Set::from([0, 0]);
        let numbers = FxHashMap::from_iter([(first.clone(), 0)]);
        Self(Mutex::new(Numbered { all: vec![first], numbers, bytes: 0 }))
    }

    fn lock(&self) -> std::sync::MutexGuard<'_, Numbered> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn bytes(&self) -> usize {
        self.lock().bytes
    }

    pub fn follow(
        &self,
        step: &Step,
        number: u64,
        scratch: &mut Scratch,
        mut visit: impl FnMut(u64, i64),
    ) {
        let (set, words, mut found) =
            (self.lock().all[number as usize].clone(), step.words[0], Vec::new());
        for member in set.chunks_exact(words + 1) {
            step.follow(&member[..words], scratch, |key, choice| {
                found.push((
                    choice.label,
                    smallvec::SmallVec::<[u64; 4]>::from(key),
                    member[words] as i64 + choice.cost,
                ));
            });
        }
        found.sort_unstable();
        found.dedup_by(|dearer, cheaper| (dearer.0, &dearer.1) == (cheaper.0, &cheaper.1));
        for members in found.chunk_by(|one, other| one.0 == other.0) {
            let least = members.iter().map(|member| member.2).min().unwrap_or(0);
            let set: Set = members
                .iter()
                .flat_map(|it| it.1.iter().copied().chain([(it.2 - least) as u64]))
                .collect();
            let Numbered { all, numbers, bytes } = &mut *self.lock();
            let number = numbers.entry(set).or_insert_with_key(|set| {
                *bytes += 8 * set.len() + 80;
                all.push(set.clone());
                all.len() as u64 - 1
            });
            visit(*number, least);
        }
    }
}
