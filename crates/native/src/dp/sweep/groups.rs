//! What one step does to a graph's groups.
//!
//! A node has a slot from its arrival until its neighbours have arrived and its gates are asked. Each slot names the first
//! slot of its group, and that one holds what the gates need to know of the group.

use std::ops::Range;

use gridproof_program::{Demand, Question};

use super::bits::{Field, Layout, bits_for};

pub(super) const MOST_SLOTS: usize = 63;

/// What a graph's gates ask at all.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Needs {
    /// More weight than this makes no difference.
    pub weight: u64,
    pub has_pairs: bool,
    /// The number of nodes, if any gate asks for a group's first.
    pub ranks: u64,
}

/// Where a key has a graph. Each field but `is_closed` is the first of a run with one for each slot.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Slots {
    count: u32,
    labels: Field,
    /// Whether a group is complete, so that no other node may be present.
    is_closed: Field,
    notes: [Field; NOTES],
}

const NOTES: usize = 7;
/// A group's weight so far, the least that it must reach, and what it must stay below or else 0.
const WEIGHT: usize = 0;
const LEAST: usize = 1;
const BELOW: usize = 2;
/// Slots of the groups that it must join, and must not.
const JOINS: usize = 3;
const AVOIDS: usize = 4;
/// Its first node's place in the order: 64 for each lower node that is still to arrive, and its rank among the groups.
const RANK: usize = 5;
/// What a gate has said of that node.
const CLAIM: usize = 6;
const IS_FIRST: u64 = 1;
const IS_NOT_FIRST: u64 = 2;

impl Slots {
    /// The labels in stretches of at most a word, each with its slots.
    #[inline]
    fn words_of_labels(&self) -> impl Iterator<Item = (Field, Range<usize>)> {
        let (Self { count, labels, .. }, mut start) = (*self, 0);
        let each = if labels.bits <= 4 { 16 } else { 10 };
        std::iter::from_fn(move || {
            let (first, end) = (start, count.min(start + each));
            start = end;
            let word = Field { bits: (end - first) * labels.bits, ..labels.nth(first) };
            (first < end).then_some((word, first as usize..end as usize))
        })
    }

    pub fn new(layout: &mut Layout, count: u32, demand: Demand, needs: Needs) -> Self {
        let (weight, pairs) = (bits_for(needs.weight), if needs.has_pairs { count } else { 0 });
        let (rank, claim) = if needs.ranks > 0 { (bits_for(needs.ranks) + 6, 2) } else { (0, 0) };
        Self {
            count,
            labels: layout.take(bits_for(count.into()), count),
            is_closed: layout.take((demand == Demand::Connected).into(), 1),
            notes: [weight, weight, weight, pairs, pairs, rank, claim]
                .map(|bits| layout.take(bits, count)),
        }
    }
}

/// A constant, or one of the step's variables with the value that makes it true.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operand {
    Known(bool),
    Variable(u8, bool),
}

impl Operand {
    #[inline]
    fn holds(self, values: u64) -> bool {
        match self {
            Self::Known(value) => value,
            Self::Variable(at, value) => (values >> at & 1 == 1) == value,
        }
    }
}

/// A node, which takes the next slot.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Arrival {
    pub is_present: Operand,
    /// Among the slots before its own.
    pub neighbours: u64,
    pub weight: u64,
    /// How many lower nodes had not arrived before this step.
    pub rank: u64,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Query {
    pub answer: Operand,
    pub question: Question,
    pub slots: [u32; 2],
    pub number: u64,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct GraphStep {
    pub demand: Demand,
    pub needs: Needs,
    pub before: Slots,
    pub after: Slots,
    pub arrivals: Vec<Arrival>,
    pub queries: Vec<Query>,
    /// The slots that stay, and close up in their order.
    pub stays: u64,
    /// For each slot, how many stay before it.
    pub places: [u8; 64],
}

/// The groups of one state, each at its first slot.
pub(super) struct Groups {
    firsts: u64,
    members: [u64; 64],
    notes: [[u64; NOTES]; 64],
}

impl Default for Groups {
    fn default() -> Self {
        Self { firsts: 0, members: [0; 64], notes: [[0; NOTES]; 64] }
    }
}

#[inline]
fn slots(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        slot
    })
}

impl Groups {
    #[inline]
    fn of(&self, slot: u32) -> Option<usize> {
        slots(self.firsts).find(|&first| self.members[first] >> slot & 1 == 1)
    }

    /// False if a gate has said that they stay apart.
    fn merge_notes(&mut self, kept: usize, gone: usize, most: u64) -> bool {
        let (one, other) = (self.notes[kept], self.notes[gone]);
        let (older, younger) = if one[RANK] <= other[RANK] { (one, other) } else { (other, one) };
        let limits = [one[BELOW], other[BELOW]].into_iter().filter(|&limit| limit > 0);
        self.notes[kept] = [
            (one[WEIGHT] + other[WEIGHT]).min(most),
            one[LEAST].max(other[LEAST]),
            limits.min().unwrap_or(0),
            one[JOINS] | other[JOINS],
            one[AVOIDS] | other[AVOIDS],
            older[RANK],
            older[CLAIM],
        ];
        younger[CLAIM] != IS_FIRST
    }
}

impl GraphStep {
    /// Writes the graph's fields after a choice of values. False if that breaks it.
    #[inline]
    pub fn apply(
        &self,
        groups: &mut Groups,
        (key, values): (&[u64], u64),
        next: &mut [u64],
    ) -> bool {
        let has_gates = self.demand == Demand::Gates;
        let mut is_closed = self.before.is_closed.get(key) == 1;
        self.read(groups, key);
        for (slot, arrival) in (self.before.count as usize..).zip(&self.arrivals) {
            if arrival.is_present.holds(values)
                && (is_closed || !self.arrive(groups, slot, arrival))
            {
                return false;
            }
        }
        if has_gates && !self.queries.iter().all(|query| self.ask(groups, query, values)) {
            return false;
        }
        let mut labels = [0_u8; 64];
        for first in slots(groups.firsts) {
            let staying = groups.members[first] & self.stays;
            if has_gates && !self.write_notes(groups, first, next) {
                return false;
            } else if staying != 0 {
                let label = self.closed_up(staying.trailing_zeros()) as u8 + 1;
                slots(staying)
                    .for_each(|slot| labels[usize::from(self.places[slot]) & MOST_SLOTS] = label);
            } else if self.demand == Demand::Connected {
                if !groups.firsts.is_power_of_two() {
                    return false;
                }
                is_closed = true;
            }
        }
        let bits = self.after.labels.bits;
        for (word, slots) in self.after.words_of_labels() {
            word.put(
                next,
                labels[slots].iter().rfold(0, |high, &label| high << bits | u64::from(label)),
            );
        }
        self.after.is_closed.put(next, is_closed.into());
        true
    }

    #[inline]
    fn closed_up(&self, slot: u32) -> u32 {
        self.places[slot as usize].into()
    }

    #[inline]
    fn read(&self, groups: &mut Groups, key: &[u64]) {
        // Label 0 gathers the absent nodes, in the one place that is no slot.
        let mut present = 0;
        groups.members[..self.before.count as usize].fill(0);
        let (bits, ones) = (self.before.labels.bits, self.before.labels.ones());
        for (word, slots) in self.before.words_of_labels() {
            let mut labels = word.get(key);
            for slot in slots {
                let first = (labels & ones).wrapping_sub(1) as usize & MOST_SLOTS;
                groups.members[first] |= 1 << slot;
                (present, labels) = (present | 1 << first, labels >> bits);
            }
        }
        groups.firsts = present & !(1 << MOST_SLOTS);
        if self.demand == Demand::Gates {
            for first in slots(groups.firsts) {
                groups.notes[first] = self.before.notes.map(|it| it.nth(first as u32).get(key));
            }
        }
    }

    #[inline]
    fn arrive(&self, groups: &mut Groups, slot: usize, arrival: &Arrival) -> bool {
        let (has_gates, mut members) = (self.demand == Demand::Gates, 1 << slot);
        if has_gates {
            groups.notes[slot] = [arrival.weight, 0, 0, 0, 0, self.rank(arrival), 0];
        }
        for first in slots(groups.firsts) {
            let touched = groups.members[first] & arrival.neighbours;
            if touched != 0 {
                if self.demand == Demand::Acyclic && !touched.is_power_of_two()
                    || has_gates && !groups.merge_notes(slot, first, self.needs.weight)
                {
                    return false;
                }
                members |= groups.members[first];
                groups.firsts ^= 1 << first;
            }
        }
        (groups.members[slot], groups.firsts) = (members, groups.firsts | 1 << slot);
        true
    }

    fn rank(&self, arrival: &Arrival) -> u64 {
        if self.needs.ranks > 0 { 64 * arrival.rank + 63 } else { 0 }
    }

    /// False if the gate's answer is wrong already. Otherwise the groups note what would make it so.
    fn ask(&self, groups: &mut Groups, query: &Query, values: u64) -> bool {
        let (answer, [own, other]) =
            (query.answer.holds(values), query.slots.map(|it| groups.of(it)));
        let (Some(own), Some(other)) = (own, other) else { return !answer };
        let notes = &mut groups.notes[own];
        match query.question {
            Question::AtLeast if answer => notes[LEAST] = notes[LEAST].max(query.number),
            Question::AtLeast if (1..query.number).contains(&notes[BELOW]) => {}
            Question::AtLeast => notes[BELOW] = query.number,
            Question::Joined if own == other => return answer,
            Question::Joined => {
                let note = if answer { JOINS } else { AVOIDS };
                groups.notes[own][note] |= 1 << query.slots[1];
                groups.notes[other][note] |= 1 << query.slots[0];
            }
            Question::First => {
                let arrival = &self.arrivals[(query.slots[0] - self.before.count) as usize];
                if notes[RANK] != self.rank(arrival) {
                    return !answer;
                }
                notes[CLAIM] |= if answer { IS_FIRST } else { IS_NOT_FIRST };
                return notes[CLAIM] != IS_FIRST | IS_NOT_FIRST;
            }
            Question::Heavier | Question::Bit => unreachable!("a sweep declines them"),
        }
        true
    }

    /// False if the group has broken a gate, or is complete without meeting one.
    fn write_notes(&self, groups: &Groups, first: usize, next: &mut [u64]) -> bool {
        let (members, mut notes) = (groups.members[first], groups.notes[first]);
        notes[JOINS] &= !members;
        notes[LEAST] = if notes[LEAST] > notes[WEIGHT] { notes[LEAST] } else { 0 };
        if notes[AVOIDS] & members != 0
            || (1..=notes[WEIGHT].max(notes[LEAST])).contains(&notes[BELOW])
        {
            return false;
        } else if members & self.stays == 0 {
            return notes[LEAST] == 0 && notes[JOINS] == 0 && notes[CLAIM] != IS_NOT_FIRST;
        }
        let slot_of =
            |first: usize| self.closed_up((groups.members[first] & self.stays).trailing_zeros());
        let open = || slots(groups.firsts).filter(|&it| groups.members[it] & self.stays != 0);
        for note in [JOINS, AVOIDS].into_iter().filter(|_| self.needs.has_pairs) {
            // Groups that are too heavy together stay apart anyway.
            let is_news = |other: &[u64; NOTES]| {
                let both = notes[WEIGHT] + other[WEIGHT];
                note == JOINS
                    || [notes[BELOW], other[BELOW]].iter().all(|&below| below == 0 || both < below)
            };
            let named = open()
                .filter(|&it| groups.members[it] & notes[note] != 0 && is_news(&groups.notes[it]));
            notes[note] = named.map(|it| 1 << slot_of(it)).sum();
        }
        if self.needs.ranks > 0 {
            let (rank, to_come) = (notes[RANK], notes[RANK] / 64);
            let arrived = self.arrivals.iter().filter(|it| it.rank < to_come).count() as u64;
            notes[RANK] = 64 * (to_come - arrived)
                + open().filter(|&it| groups.notes[it][RANK] < rank).count() as u64;
        }
        let slot = slot_of(first);
        self.after
            .notes
            .iter()
            .zip(notes)
            .for_each(|(field, note)| field.nth(slot).put(next, note));
        true
    }
}
