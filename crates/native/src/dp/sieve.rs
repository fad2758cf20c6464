//! Dominance between states that differ only near the seam of the join that made them.
//!
//! Away from the seam the sides had no dominated states, so this finds most of what a search of the whole table would.
//! The flags that it compares fit in a short word, and one instruction compares many of those.

use multiversion::multiversion;
use rustc_hash::FxHashMap;

use super::field::{Field, Kind};
use super::seam::Shuffle;
use super::table::{Boundary, Key, State, layout};
use super::vicinity::Vicinity;

type Flags = u16;

const LANES: usize = 16;
/// A state that costs so much more than its class's cheapest is passed over.
const COST_RANGE: i64 = 1 << 26;

/// How to compare the states of one table.
pub(super) struct Sieve {
    /// The bits of the flags that it compares. States are of one class if they agree in all else.
    pub near: Key,
    /// Whether those are all flags of the table.
    pub is_complete: bool,
    to_flags: Shuffle,
    /// The caps, for which a clear bit is the better one.
    inverted: Flags,
    /// The flags that cannot be repaired.
    vital: Flags,
    /// The dearest repair.
    price: i64,
}

/// The states of a class that nothing has dominated, with room for a last block of [`LANES`].
#[derive(Default)]
struct Survivors {
    lacking: Vec<[Flags; LANES]>,
    /// In repairs, rounded up.
    costs: Vec<[i16; LANES]>,
}

#[derive(Default)]
pub(super) struct Buffers {
    numbers: FxHashMap<(Key, u32), u32>,
    classes: Vec<u32>,
    ends: Vec<u32>,
    order: Vec<u64>,
    survivors: Survivors,
}

impl Sieve {
    /// `None` for a boundary without flags.
    pub fn new(
        boundary: &[u32],
        seam: &[u32],
        fields: &[Field],
        vicinity: &Vicinity,
    ) -> Option<Self> {
        let mut flags: Boundary =
            boundary.iter().copied().filter(|&id| fields[id as usize].is_flag()).collect();
        let is_complete = flags.len() <= Flags::BITS as usize;
        if !is_complete {
            flags = vicinity.nearest(seam, &flags, Flags::BITS as usize);
        }
        let price = boundary
            .iter()
            .filter_map(|&id| fields[id as usize].repair)
            .fold(1, |most, (_, price)| most.max(price));
        let mut sieve = Self {
            near: 0,
            is_complete,
            to_flags: Shuffle::default(),
            inverted: 0,
            vital: 0,
            price,
        };
        let near = layout(boundary, fields).filter(|&(id, ..)| flags.contains(&(id as u32)));
        for ((_, field, shift), bit) in near.zip(0..) {
            sieve.near |= field.mask(shift);
            sieve.to_flags.add(field, shift, bit);
            sieve.inverted |= Flags::from(field.kind == Kind::Cap) << bit;
            sieve.vital |= Flags::from(field.repair.is_none()) << bit;
        }
        (sieve.near != 0).then_some(sieve)
    }

    /// Removes dominated states from `start` on, and returns its work.
    pub fn sift<M>(&self, states: &mut Vec<State<M>>, start: usize, buffers: &mut Buffers) -> u64 {
        let (fresh, mut begin) = (&mut states[start..], 0);
        let mut work = 50 + 30 * fresh.len() as u64;
        self.classify(fresh, buffers);
        let Buffers { ends, order, survivors, .. } = buffers;
        for &end in ends.iter() {
            let members = &mut order[std::mem::replace(&mut begin, end as usize)..end as usize];
            if members.len() > 1 {
                work += mark_dominated(self, fresh, members, survivors);
            }
        }
        let mut kept = start;
        for at in start..states.len() {
            states.swap(kept, at);
            kept += usize::from(states[kept].waste != i64::MAX);
        }
        states.truncate(kept);
        work
    }

    /// Orders the states' places class by class.
    fn classify<M>(
        &self,
        states: &[State<M>],
        Buffers { numbers, classes, ends, order, .. }: &mut Buffers,
    ) {
        super::table::clear_map(numbers, states.len());
        classes.clear();
        classes.extend(states.iter().map(|state| {
            let next = numbers.len() as u32;
            *numbers.entry((state.key & !self.near, state.partition)).or_insert(next)
        }));
        ends.clear();
        ends.resize(numbers.len() + 1, 0);
        classes.iter().for_each(|&class| ends[class as usize + 1] += 1);
        (1..ends.len()).for_each(|class| ends[class] += ends[class - 1]);
        order.resize(states.len(), 0);
        for (at, &class) in (0..).zip(classes.iter()) {
            order[ends[class as usize] as usize] = at;
            ends[class as usize] += 1;
        }
    }
}

/// Takes a class cheapest first, and then with most flags first, so that a state comes after all that dominate it.
#[multiversion(targets("x86_64+popcnt+avx2+bmi1+bmi2", "x86_64+popcnt"))]
fn mark_dominated<M>(
    sieve: &Sieve,
    states: &mut [State<M>],
    members: &mut [u64],
    survivors: &mut Survivors,
) -> u64 {
    let flags = |state: &State<M>| sieve.to_flags.apply(state.key) as Flags ^ sieve.inverted;
    let least = members.iter().map(|&at| states[at as usize].cost).min().unwrap_or(0);
    for member in members.iter_mut() {
        let state = &states[*member as usize];
        *member |= ((state.cost - least).min(COST_RANGE) as u64) << 37
            | u64::from(flags(state).count_zeros()) << 32;
    }
    members.sort_unstable();
    let (mut len, mut work) = (0_usize, 20 * members.len() as u64);
    survivors.lacking.clear();
    survivors.costs.clear();
    for &member in members.iter().take_while(|&&member| member >> 37 < COST_RANGE as u64) {
        let (state, cost) = (&mut states[member as u32 as usize], (member >> 37) as u32);
        let price = sieve.price.min(COST_RANGE) as u32;
        let repairs = if price == 1 { [cost; 2] } else { [cost / price, cost.div_ceil(price)] };
        let (own, [down, up]) =
            (flags(state), repairs.map(|repairs| repairs.min(i16::MAX as u32) as i16));
        let mut is_dominated = false;
        for (block, (lacking, costs)) in survivors.lacking.iter().zip(&survivors.costs).enumerate()
        {
            let (live, mut any) = ((len - block * LANES).min(LANES) as i16, 0_u16);
            for lane in 0..LANES {
                let missing = own & lacking[lane];
                let affords = missing.count_ones() as i16 <= (down - costs[lane]).max(0);
                any |= u16::from(affords & (missing & sieve.vital == 0) & ((lane as i16) < live));
            }
            work += 3;
            if any != 0 {
                is_dominated = true;
                break;
            }
        }
        if is_dominated {
            state.waste = i64::MAX;
            continue;
        }
        if len.is_multiple_of(LANES) {
            survivors.lacking.push([0; LANES]);
            survivors.costs.push([0; LANES]);
        }
        (survivors.lacking[len / LANES][len % LANES], survivors.costs[len / LANES][len % LANES]) =
            (!own, up);
        len += 1;
    }
    work
}
