//! The ways to each state of a layer, by their cost.
//!
//! A sweep only adds, so a count is a fixed number of words, and all counts gain one when the largest needs it.

use std::collections::BTreeMap;

use gridproof_program::Limit;
use num_bigint::BigUint;

use super::layer::{Inflow, SHARDS, Transfer};
use crate::dp::workers::share;

/// The least and the greatest cost of no way at all.
const UNREACHED: [i64; 2] = [i64::MAX, 0];

/// Which ways are counted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    /// The cheapest to each state, unless they cost more than this.
    Cheapest(i64),
    /// Those of each cost, which is a multiple of this.
    ByCost(i64),
}

#[derive(Clone, Default)]
struct Shard {
    /// For each state its `span` counts, from its least cost upwards.
    words: Vec<u64>,
    /// For each state, the least and the greatest cost that is counted. Empty where nothing costs.
    ranges: Vec<[i64; 2]>,
    /// All the highest words of its counts, joined by "or".
    top: u64,
    reached: usize,
}

#[derive(Clone, Default)]
pub(super) struct Counts {
    /// `None` where nothing costs.
    wanted: Option<Wanted>,
    limbs: usize,
    span: usize,
    shards: [Shard; SHARDS],
}

#[inline(always)]
fn add(sum: &mut [u64], more: &[u64]) {
    let mut carry = false;
    for (word, &more) in sum.iter_mut().zip(more) {
        (*word, carry) = word.carrying_add(more, carry);
    }
}

impl Counts {
    /// One way to each state.
    pub fn first(sizes: [usize; SHARDS], wanted: Option<Wanted>) -> Self {
        let ranges = |size| vec![[0, 0]; if wanted.is_some() { size } else { 0 }];
        let shards = sizes.map(|size| Shard {
            words: vec![1; size],
            ranges: ranges(size),
            top: 1,
            reached: size,
        });
        Self { wanted, limbs: 1, span: 1, shards }
    }

    #[inline]
    pub fn is_reached(&self, shard: usize, place: usize) -> bool {
        let each = self.span * self.limbs;
        self.shards[shard].words[place * each..][..each].iter().any(|&word| word != 0)
    }

    pub fn reached(&self) -> usize {
        self.shards.iter().map(|shard| shard.reached).sum()
    }

    pub fn words_per_state(&self) -> usize {
        self.span * self.limbs
    }

    /// Those of the largest count.
    pub fn bits(&self) -> usize {
        let top = self.shards.iter().fold(0, |all, shard| all | shard.top);
        64 * self.limbs - top.leading_zeros() as usize
    }

    pub fn bytes(&self) -> usize {
        self.shards.iter().map(|it| 8 * it.words.capacity() + 16 * it.ranges.capacity()).sum()
    }

    /// Those of all states together.
    pub fn by_cost(&self) -> BTreeMap<i64, BigUint> {
        let mut all = BTreeMap::<_, BigUint>::new();
        for shard in &self.shards {
            for (at, count) in shard.words.chunks_exact(self.limbs).enumerate() {
                let count = count.iter().rfold(BigUint::ZERO, |high, &low| (high << 64) + low);
                if count != BigUint::ZERO {
                    let least = shard.ranges.get(at / self.span).map_or(0, |range| range[0]);
                    *all.entry(least + (at % self.span) as i64 * self.grain()).or_default() +=
                        count;
                }
            }
        }
        all
    }

    fn grain(&self) -> i64 {
        if let Some(Wanted::ByCost(grain)) = self.wanted { grain } else { 1 }
    }

    fn widen(&mut self) {
        for shard in &mut self.shards {
            let counts = shard.words.chunks_exact(self.limbs);
            (shard.words, shard.top) =
                (counts.flat_map(|it| it.iter().copied().chain([0])).collect(), 0);
        }
        self.limbs += 1;
    }

    /// Works out the counts of the next layer, whose shards have these sizes, in at most `room` bytes.
    pub fn pass_on(
        &mut self,
        transfer: &Transfer,
        (next, sizes): (&mut Self, [usize; SHARDS]),
        (threads, room): (usize, usize),
    ) -> Result<(), Limit> {
        if self.bits() + transfer.len().max(1).ilog2() as usize + 1 > 64 * self.limbs {
            self.widen();
        }
        (next.wanted, next.limbs, next.span) = (self.wanted, self.limbs, 1);
        let work = 4 * transfer.len() as u64;
        if let Some(wanted) = self.wanted {
            let jobs = next.shards.iter_mut().zip(&transfer.inflows).zip(sizes);
            let spans = share(
                threads,
                work,
                jobs,
                || 0,
                |widest, ((shard, inflow), size)| {
                    shard.ranges.clear();
                    shard.ranges.resize(size, UNREACHED);
                    *widest = self.pass_ranges(wanted, inflow, &mut shard.ranges).max(*widest);
                    Some(0)
                },
            );
            next.span =
                (spans.into_iter().flatten().max().unwrap_or(0) / self.grain()) as usize + 1;
        }
        let (span, each) = (next.span, next.span.saturating_mul(next.limbs));
        if each.saturating_mul(8).saturating_mul(sizes.iter().sum()) > room {
            return Err(Limit::Memory);
        }
        let jobs = next.shards.iter_mut().zip(&transfer.inflows).zip(sizes);
        share(
            threads,
            work * each as u64,
            jobs,
            || (),
            |(), ((shard, inflow), size)| {
                shard.words.clear();
                shard.words.reserve_exact(size * each);
                shard.words.resize(size * each, 0);
                match self.limbs {
                    1 => self.pass_counts(1, inflow, shard, span),
                    2 => self.pass_counts(2, inflow, shard, span),
                    3 => self.pass_counts(3, inflow, shard, span),
                    limbs => self.pass_counts(limbs, inflow, shard, span),
                }
                Some(0)
            },
        );
        Ok(())
    }

    /// Returns the widest.
    fn pass_ranges(&self, wanted: Wanted, inflow: &Inflow, ranges: &mut [[i64; 2]]) -> i64 {
        for (&[from, to], &cost) in inflow.ends.iter().zip(&inflow.costs) {
            let [least, most] = self.shards[from as usize % SHARDS].ranges[from as usize / SHARDS];
            let (range, least) = (&mut ranges[to as usize], least.saturating_add(cost));
            match wanted {
                Wanted::Cheapest(limit) if least <= limit => *range = [range[0].min(least); 2],
                Wanted::ByCost(_) if least < i64::MAX => {
                    *range = [range[0].min(least), range[1].max(most + cost)]
                }
                _ => {}
            }
        }
        ranges.iter().map(|range| range[1] - range[0]).fold(0, i64::max)
    }

    /// It is inlined so that short counts are added without a loop.
    #[inline(always)]
    fn pass_counts(&self, limbs: usize, inflow: &Inflow, next: &mut Shard, span: usize) {
        if self.wanted.is_none() {
            let sources = self.shards.each_ref().map(|shard| &shard.words[..]);
            for &[from, to] in &inflow.ends {
                let more =
                    &sources[from as usize % SHARDS][from as usize / SHARDS * limbs..][..limbs];
                add(&mut next.words[to as usize * limbs..][..limbs], more);
            }
        }
        for (&[from, to], &cost) in inflow.ends.iter().zip(&inflow.costs) {
            let (source, from, to) =
                (&self.shards[from as usize % SHARDS], from as usize / SHARDS, to as usize);
            let ([least, most], range) = (source.ranges[from], next.ranges[to]);
            if least < i64::MAX && most + cost <= range[1] && range != UNREACHED {
                let steps =
                    |costs: i64| if costs == 0 { 0 } else { (costs / self.grain()) as usize };
                let sums = next.words[(to * span + steps(least + cost - range[0])) * limbs..]
                    .chunks_exact_mut(limbs);
                let more =
                    &source.words[from * self.span * limbs..][..(steps(most - least) + 1) * limbs];
                sums.zip(more.chunks_exact(limbs)).for_each(|(sum, more)| add(sum, more));
            }
        }
        next.top = next.words.chunks_exact(limbs).fold(0, |all, count| all | count[limbs - 1]);
        next.reached = match self.wanted {
            None => {
                next.words.chunks_exact(limbs).filter(|it| it.iter().any(|&word| word != 0)).count()
            }
            Some(_) => next.ranges.iter().filter(|&&range| range != UNREACHED).count(),
        };
    }
}
