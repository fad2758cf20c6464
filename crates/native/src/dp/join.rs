//! Joins two tables into one: each state of the larger with its [partners](super::partners) in the smaller.
//!
//! A large join goes in buckets, by the bits of the result's key that the larger table decides and the sieve does not
//! compare. Two buckets then have nothing to do with each other, so each is made in the cache, threads can share them out,
//! and the first few tell whether the result is going to fit.

use std::hash::BuildHasher;
use std::sync::Mutex;

use gridproof_program::Request;
use rustc_hash::FxBuildHasher;

use super::partition::{Partition, Partitions};
use super::partners::{Partners, Searcher};
use super::pool::Pool;
use super::seam::Seam;
use super::semiring::Semiring;
use super::sieve::Sieve;
use super::table::{Key, State, Table};
use super::trie::Trie;
use super::workers;
use crate::thresholds::{FEWEST_BUCKETS, JOIN_WORK_PER_STATE, STATES_PER_BUCKET};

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
pub(super) struct Joiner<M> {
    pub trie: Trie,
    searcher: Searcher<M>,
    /// In roughly nanoseconds.
    pub work: u64,
}

/// What all workers on a join read.
struct Join<'a, T: Semiring> {
    sides: [&'a Table<T::Mark>; 2],
    seam: &'a Seam,
    sieve: Option<&'a Sieve>,
    partners: Partners<'a, T>,
    has_partitions: bool,
    request: &'a Request<'a>,
}

struct Worker<M> {
    pool: Pool<M>,
    partitions: Partitions,
    searcher: Searcher<M>,
    room: Room,
    /// Without the searcher's.
    work: u64,
}

/// What the finished buckets have taken and made.
#[derive(Default)]
struct Progress {
    buckets: usize,
    taken: usize,
    made: usize,
    work: u64,
    /// Most of it falls on the first buckets, so it foretells nothing.
    searching: u64,
}

type Made<M> = (Vec<State<M>>, Vec<Partition>);

impl<M: Clone> Joiner<M> {
    pub fn new() -> Self {
        Self { trie: Trie::default(), searcher: Searcher::default(), work: 0 }
    }

    /// The states of the result, or `None` if it gave up or the request stopped. The second table is the smaller.
    pub fn join<T: Semiring<Mark = M>>(
        &mut self,
        sides @ [large, small]: [&Table<T::Mark>; 2],
        seam: &Seam,
        sieve: Option<&Sieve>,
        room: Room,
        request: &Request<'_>,
    ) -> Option<Made<T::Mark>> {
        let partners =
            Partners::new(sides, seam, sieve, &mut self.trie, 2 * room.states, request.threads);
        self.work += 400 + 30 * small.states.len() as u64 + 10 * large.states.len() as u64;
        let has_partitions = sides.iter().any(|side| side.has_partitions());
        let join = Join::<T> { sides, seam, sieve, partners, has_partitions, request };
        if room.overflow == Overflow::GiveUp && large.states.len() >= 16 * FEWEST_BUCKETS {
            return join.in_buckets(room, &mut self.work);
        }
        let expected = (large.states.len() * 2).min(room.states + 1);
        let mut worker = Worker::new(room, expected, std::mem::take(&mut self.searcher));
        let ended = join
            .pair_up(&mut worker, large.states.iter().zip(join.partners.class_of.iter().copied()));
        self.work += worker.work + std::mem::take(&mut worker.searcher.work);
        self.searcher = worker.searcher;
        ended.map(|()| (worker.pool.states, worker.partitions.list))
    }
}

impl<M> Worker<M> {
    fn new(room: Room, capacity: usize, searcher: Searcher<M>) -> Self {
        Self {
            pool: Pool::with_capacity(capacity),
            partitions: Partitions::default(),
            searcher,
            room,
            work: 0,
        }
    }
}

impl<T: Semiring> Join<'_, T> {
    /// The places and classes of the larger table's states, bucket by bucket, and where each bucket starts.
    fn buckets(&self) -> (Vec<[u32; 2]>, Vec<usize>) {
        let states = &self.sides[0].states;
        let count = (states.len() / STATES_PER_BUCKET).max(FEWEST_BUCKETS);
        let far = self.sieve.map_or(Key::MAX, |sieve| !sieve.near);
        let bucket = |(at, state): (Key, &State<T::Mark>)| {
            let key = if self.seam.boundary.is_empty() {
                at
            } else {
                self.seam.decided_by_first(state.key) & far
            };
            let hash = FxBuildHasher.hash_one(FxBuildHasher.hash_one(key));
            ((u64::from(hash as u32) * count as u64) >> 32) as u32
        };
        let mut buckets = vec![0; states.len()];
        let fill = |(): &mut (), (buckets, first): (&mut [u32], usize)| {
            let found = (first as Key..).zip(&states[first..]).map(bucket);
            buckets.iter_mut().zip(found).for_each(|(place, bucket)| *place = bucket);
            Some(10 * buckets.len() as u64)
        };
        let jobs = buckets.chunks_mut(STATES_PER_BUCKET).zip((0..).step_by(STATES_PER_BUCKET));
        workers::share(self.request.threads, 0, jobs, || (), fill);
        let (mut order, mut starts) = (vec![[0; 2]; states.len()], vec![0; count + 2]);
        buckets.iter().for_each(|&bucket| starts[bucket as usize + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        for ((at, bucket), &class) in (0..).zip(buckets).zip(&self.partners.class_of) {
            order[starts[bucket as usize + 1]] = [at, class];
            starts[bucket as usize + 1] += 1;
        }
        starts.pop();
        (order, starts)
    }

    fn in_buckets(&self, room: Room, work: &mut u64) -> Option<Made<T::Mark>> {
        let (large, (order, starts)) = (&self.sides[0].states, self.buckets());
        let progress = Mutex::new(Progress::default());
        let run = |worker: &mut Worker<T::Mark>, span: &[usize]| {
            let (made, bucket) = (worker.pool.states.len(), &order[span[0]..span[1]]);
            if !self.seam.boundary.is_empty() {
                worker.pool.settle();
                worker.partitions.forget_pairs();
            }
            // A pass of its own fetches the states from memory side by side.
            let states: Vec<_> =
                bucket.iter().map(|&[at, class]| (large[at as usize].clone(), class)).collect();
            let ended = self.pair_up(worker, states.iter().map(|(state, class)| (state, *class)));
            let [work, searching] =
                [&mut worker.work, &mut worker.searcher.work].map(std::mem::take);
            let mut progress = progress.lock().ok()?;
            progress.add(bucket.len(), worker.pool.states.len() - made, work, searching);
            let goes_on = progress.may_fit(large.len(), room) && !self.request.should_stop();
            ended.filter(|()| goes_on).map(|()| work + searching)
        };
        let new_worker = || Worker::new(room, 2 * large.len() / starts.len(), Searcher::default());
        let workers = workers::share(
            self.request.threads,
            50 * large.len() as u64,
            starts.windows(2),
            new_worker,
            run,
        );
        let progress = progress.into_inner().ok()?;
        *work += 15 * large.len() as u64 + progress.work + progress.searching;
        let all = workers?.into_iter().reduce(|all, more| self.merge(all, more))?;
        Some((all.pool.states, all.partitions.list))
    }

    fn merge(&self, mut all: Worker<T::Mark>, more: Worker<T::Mark>) -> Worker<T::Mark> {
        let places: Vec<_> =
            more.partitions.list.into_iter().map(|it| all.partitions.place(it)).collect();
        let renumber = |state: State<_>| State {
            partition: places.get(state.partition as usize).copied().unwrap_or(0),
            ..state
        };
        let states = more.pool.states.into_iter().map(renumber);
        if self.seam.boundary.is_empty() {
            for State { key, partition, cost, waste, mark } in states {
                all.pool.offer::<T>(State { key, partition, cost, waste, mark: () }, || mark);
            }
        } else {
            all.pool.states.extend(states);
        }
        all
    }

    /// Offers each of these states of the larger table, which come with their classes, with all its partners.
    fn pair_up<'s>(
        &self,
        worker: &mut Worker<T::Mark>,
        states: impl Iterator<Item = (&'s State<T::Mark>, u32)>,
    ) -> Option<()>
    where
        T::Mark: 's,
    {
        let (first, most_work) =
            (worker.pool.states.len(), JOIN_WORK_PER_STATE * worker.room.states as u64);
        let mut next_clock_read = WORK_BETWEEN_CLOCK_READS;
        for (state, class) in states {
            self.pair(worker, state, class);
            let work = worker.work + worker.searcher.work;
            if worker.pool.states.len() > worker.room.states || work > most_work {
                if worker.room.overflow == Overflow::GiveUp {
                    return None;
                }
                if work > most_work {
                    break;
                }
                worker.room.waste = worker.pool.narrow(worker.room.states / 2);
            }
            if work > next_clock_read {
                next_clock_read = work + WORK_BETWEEN_CLOCK_READS;
                if self.request.should_stop() {
                    return None;
                }
            }
        }
        if let Some(sieve) = self.sieve {
            worker.work += sieve.sift(&mut worker.pool.states, first, &mut worker.searcher.buffers);
        }
        Some(())
    }

    #[inline]
    fn pair(&self, worker: &mut Worker<T::Mark>, state: &State<T::Mark>, class: u32) {
        let (Worker { pool, partitions, searcher, room, work }, Self { seam, sides, .. }) =
            (worker, self);
        *work += 10;
        if state.waste > room.waste {
            return;
        }
        let own = seam.own[0].apply(state.key);
        for other in self.partners.of(class, state.waste, room.waste, searcher) {
            let (waste, mut partition) = (state.waste + other.waste, 0);
            if waste > room.waste {
                break;
            }
            *work += 15;
            if self.has_partitions {
                let places = [state.partition, other.partition];
                let Some(joined) =
                    partitions.join(sides.map(Table::partitions), places, &seam.nodes, work)
                else {
                    continue;
                };
                partition = joined;
            } else if seam.boundary.is_empty() {
                // There is one state, so only a pair that is as good is still of interest.
                room.waste = waste - i64::from(!T::KEEPS_ALL);
            }
            let joined = State {
                key: own | other.key,
                partition,
                cost: state.cost + other.cost,
                waste,
                mark: (),
            };
            pool.offer::<T>(joined, || T::pair(&state.mark, &other.mark));
        }
    }
}

impl Progress {
    fn add(&mut self, taken: usize, made: usize, work: u64, searching: u64) {
        self.buckets += usize::from(taken > 0);
        (self.taken, self.made) = (self.taken + taken, self.made + made);
        (self.work, self.searching) = (self.work + work, self.searching + searching);
    }

    /// Whether the join of a table with so many states is within its room, and is not heading far beyond it.
    fn may_fit(&self, states: usize, room: Room) -> bool {
        let is_sample = self.buckets >= 4 && 16 * self.taken >= states;
        let growth =
            if is_sample { (0.7 * states as f64 / self.taken as f64).max(1.0) } else { 1.0 };
        let work = self.work as f64 * growth + self.searching as f64;
        (self.made as f64 * growth).max(work / JOIN_WORK_PER_STATE as f64) <= room.states as f64
    }
}
