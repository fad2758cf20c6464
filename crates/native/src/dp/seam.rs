//! Where two tables meet: how their keys combine, and what a pair of states wastes there.

use gridproof_program::MAX_MAGNITUDE;
use smallvec::SmallVec;

use super::field::{Field, Kind};
use super::partition::{MAX_NODES, SeamNode};
use super::prices::Prices;
use super::table::{Boundary, Key, MAX_BITS, ones};

/// More than any gap, yet safe to add to one.
const IMPOSSIBLE: i64 = 4 * MAX_MAGNITUDE;

/// Moves runs of bits from one layout to another.
#[derive(Default)]
pub(super) struct Shuffle {
    runs: SmallVec<[(Key, u32); 6]>,
    /// Whether it reaches beyond one word, which few do.
    is_wide: bool,
}

impl Shuffle {
    pub fn add(&mut self, field: &Field, from: u32, to: u32) {
        let rotation = to.wrapping_sub(from) % Key::BITS;
        self.is_wide |= from.max(to) + field.bits > u64::BITS;
        match self.runs.last_mut() {
            Some((mask, last)) if *last == rotation => *mask |= field.mask(from),
            _ => self.runs.push((field.mask(from), rotation)),
        }
    }

    #[inline]
    pub fn apply(&self, key: Key) -> Key {
        let runs = self.runs.iter();
        if self.is_wide {
            runs.fold(0, |moved, &(mask, rotation)| moved | (key & mask).rotate_left(rotation))
        } else {
            runs.fold(0, |moved, &(mask, rotation)| {
                moved | ((key & mask) as u64).rotate_left(rotation)
            })
            .into()
        }
    }
}

/// What a shared flag adds to the waste.
#[derive(Clone, Copy, Default)]
struct Flag {
    if_both: i64,
    if_neither: i64,
    repair: i64,
}

struct Counter {
    field: Field,
    shift: u32,
    price: i64,
    closes: bool,
}

/// What two states amount to at the seam.
pub(super) struct SharedPart {
    /// The shared fields that stay open, in the result's layout.
    pub key: Key,
    pub cost: i64,
    pub waste: i64,
}

#[derive(Default)]
pub(super) struct Seam {
    pub boundary: Boundary,
    /// The fields that both tables hold.
    pub shared: Boundary,
    /// From each table's keys to the result's, for the fields that only it holds.
    pub own: [Shuffle; 2],
    /// From each table's keys to keys of the shared fields alone.
    to_shared: [Shuffle; 2],
    /// The bits of the shared keys that must be equal.
    pub value_bits: Key,
    pub nodes: Vec<SeamNode>,
    to_result: Shuffle,
    /// By bit of the shared keys.
    flags: SmallVec<[Flag; 8]>,
    counters: SmallVec<[Counter; 1]>,
    flag_bits: Key,
    wasteful_if_both: Key,
    wasteful_if_neither: Key,
    repaired_if_neither: Key,
}

impl Seam {
    /// `None` where the result would be too wide. `holders` counts the tables that hold each field.
    pub fn new(
        sides: [&[u32]; 2],
        fields: &[Field],
        holders: &[u32],
        prices: &Prices,
    ) -> Option<Self> {
        let mut seam = Self::default();
        let (mut next, mut shifts, mut width) = ([0; 2], [0; 2], 0);
        let mut node_counts = [0; 2];
        while let Some(&id) = (0..2).filter_map(|side| sides[side].get(next[side])).min() {
            let field = &fields[id as usize];
            let held = [0, 1].map(|side| sides[side].get(next[side]) == Some(&id));
            let is_shared = held[0] && held[1];
            let closes = is_shared && holders[id as usize] == 2;
            if !closes && width + field.bits > MAX_BITS {
                return None;
            }
            if let Kind::Node(graph, demand) = field.kind {
                let places = [0, 1].map(|side| held[side].then_some(node_counts[side]));
                seam.nodes.push(SeamNode { places, graph, demand, closes });
                for side in (0..2).filter(|&side| held[side]) {
                    (next[side], node_counts[side]) = (next[side] + 1, node_counts[side] + 1);
                }
                seam.shared.extend(is_shared.then_some(id));
                seam.boundary.extend((!closes).then_some(id));
                continue;
            }
            let shared_shift = seam.flags.len() as u32;
            for side in (0..2).filter(|&side| held[side]) {
                match is_shared {
                    true => seam.to_shared[side].add(field, shifts[side], shared_shift),
                    false => seam.own[side].add(field, shifts[side], width),
                }
                next[side] += 1;
                shifts[side] += field.bits;
            }
            if is_shared {
                seam.shared.push(id);
                seam.share(field, prices.of(id as usize), prices.scale(), closes);
                if !closes {
                    seam.to_result.add(field, shared_shift, width);
                }
            }
            if !closes {
                seam.boundary.push(id);
                width += field.bits;
            }
        }
        (seam.nodes.iter().filter(|node| !node.closes).count() <= MAX_NODES).then_some(seam)
    }

    /// The shared fields of one side's key.
    #[inline]
    pub fn shared_key(&self, side: usize, key: Key) -> Key {
        self.to_shared[side].apply(key)
    }

    #[inline]
    pub fn shared_bits(&self) -> u32 {
        self.flags.len() as u32
    }

    /// The bits of the result's key that a key of the first table decides alone.
    #[inline]
    pub fn decided_by_first(&self, key: Key) -> Key {
        self.own[0].apply(key) | self.to_result.apply(self.shared_key(0, key) & self.value_bits)
    }

    fn share(&mut self, field: &Field, price: i64, scale: i64, closes: bool) {
        let shift = self.flags.len() as u32;
        if field.kind == Kind::Value {
            self.value_bits |= 1 << shift;
            return self.flags.push(Flag::default());
        }
        if !field.is_flag() {
            self.counters.push(Counter { field: *field, shift, price, closes });
            self.flags.resize((shift + field.bits) as usize, Flag::default());
            return;
        }
        let repair = field.repair.map(|(_, repair)| repair);
        let (if_both, if_neither) = match field.kind {
            Kind::Need => (price, repair.map_or(IMPOSSIBLE, |repair| repair * scale - price)),
            _ => (IMPOSSIBLE, -price),
        };
        let repair = repair.unwrap_or(0);
        self.flags.push(Flag { if_both, if_neither, repair });
        self.flag_bits |= 1 << shift;
        self.wasteful_if_both |= Key::from(if_both > 0) << shift;
        self.wasteful_if_neither |= Key::from(closes && if_neither > 0) << shift;
        self.repaired_if_neither |= Key::from(closes && repair > 0) << shift;
    }

    /// The least that the flags waste between `key` and any key that has `all` and lies within `any`.
    /// `None` where that is more than `room`.
    #[inline]
    pub fn least_waste(&self, key: Key, all: Key, any: Key, room: i64) -> Option<i64> {
        let clashes = key & all & self.wasteful_if_both | !(key | any) & self.wasteful_if_neither;
        let mut waste = 0;
        for bit in ones(clashes) {
            let flag = &self.flags[bit];
            waste += if key >> bit & 1 == 1 { flag.if_both } else { flag.if_neither };
            if waste > room {
                return None;
            }
        }
        Some(waste)
    }

    /// Combines two shared keys whose flags waste `waste`. `None` where a counter forbids it.
    #[inline]
    pub fn meet(&self, one: Key, other: Key, mut waste: i64) -> Option<SharedPart> {
        let mut key = (one | other) & (self.flag_bits | self.value_bits);
        let cost = ones(!key & self.repaired_if_neither).map(|bit| self.flags[bit].repair).sum();
        for Counter { field, shift, price, closes } in &self.counters {
            let mask = field.mask(*shift);
            let sum = (((one & mask) >> shift) + ((other & mask) >> shift)) as i64;
            let broken = match field.kind {
                Kind::Need => *closes && sum < field.limit,
                _ => sum > field.limit,
            };
            if broken {
                return None;
            }
            let kept = if *closes { field.limit } else { sum.min(field.limit) };
            waste += price * (sum - kept);
            key |= (kept as Key) << shift;
        }
        Some(SharedPart { key: self.to_result.apply(key), cost, waste })
    }
}
