//! The classes of a join: the states of its smaller side that agree with one of the larger on the shared values.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::subtrees::{Item, Subtree, grow};
use super::{Lemma, Mark, Writer};
use crate::dp::field::Field;
use crate::dp::forest::Joined;
use crate::dp::table::{Key, layout};
use crate::problem::Lit;
use crate::proof::Id;
use crate::thresholds::FEW_STATES;

pub(super) struct Class {
    /// The root comes last.
    pub subtrees: Range<usize>,
    /// By these, the class's values imply one of its states.
    pub hints: Vec<Id>,
}

pub(super) struct Classes<'a> {
    join: &'a Joined<'a, Mark>,
    small: &'a Lemma,
    /// The variable of each bit of the shared keys that is a value.
    names: Vec<(u32, Lit)>,
    /// By the shared values, for each that the larger side has.
    pub all: FxHashMap<Key, Class>,
    pub subtrees: Vec<Subtree>,
    pub garbage: Vec<Id>,
}

impl Class {
    pub fn root(&self) -> Option<usize> {
        self.subtrees.clone().next_back()
    }
}

impl<'a> Classes<'a> {
    pub fn new(
        writer: &mut Writer<'_, '_>,
        join: &'a Joined<'a, Mark>,
        small: &'a Lemma,
        fields: &[Field],
    ) -> Self {
        let (Joined { sides, seam, .. }, (all, subtrees, garbage)) = (join, Default::default());
        let values = layout(&seam.shared, fields)
            .filter(|&(_, it, shift)| it.mask(shift) & seam.value_bits != 0);
        let help =
            |id: usize| &small.helps[sides[1].boundary.partition_point(|&it| (it as usize) < id)];
        let names = values.map(|(id, _, shift)| (shift, help(id).value(1, 0))).collect();
        let mut wanted = Vec::from_iter(
            sides[0].states.iter().map(|it| seam.shared_key(0, it.key) & seam.value_bits),
        );
        wanted.sort_unstable();
        wanted.dedup();
        let items = sides[1]
            .states
            .iter()
            .enumerate()
            .map(|(at, it)| (seam.shared_key(1, it.key), it.waste, at));
        let mut items = Vec::from_iter(items);
        items.sort_unstable_by_key(|&item| (item.0 & seam.value_bits, item));
        let mut this = Self { join, small, names, all, subtrees, garbage };
        this.narrow(writer, (&items, small.clause), &wanted, 0);
        this
    }

    /// That some bits of a shared key are not the variables' values.
    pub fn unless(&self, key: Key, bits: Key) -> impl Iterator<Item = Lit> {
        let names = self.names.iter().filter(move |it| bits >> it.0 & 1 == 1);
        names.map(move |&(shift, name)| if key >> shift & 1 == 1 { !name } else { name })
    }

    /// The hints that take some states out of a clause, by their values.
    fn without<'i>(&self, items: impl Iterator<Item = &'i Item> + Clone, clause: Id) -> Vec<Id> {
        let states = items.map(|item| &self.join.sides[1].states[item.2]);
        let mut hints =
            Vec::from_iter(states.clone().flat_map(|state| self.small.blocks.if_trues(state.key)));
        hints.sort_unstable();
        hints.dedup();
        hints.extend(states.map(|state| state.mark.definition.if_true).chain([clause]));
        hints
    }

    /// `clause` says that one of the `items` holds, given the `known` bits, in which these and the `wanted` all agree.
    fn narrow(
        &mut self,
        writer: &mut Writer<'_, '_>,
        (items, clause): (&[Item], Id),
        wanted: &[Key],
        known: Key,
    ) {
        let (states, value_bits) = (&self.join.sides[1].states, self.join.seam.value_bits);
        let ends = [items.first(), items.last()].into_iter().flatten().map(|it| it.0 & value_bits);
        let differing =
            ends.chain(wanted.last().copied()).fold(0, |all, key| all | key ^ wanted[0]);
        let Some(bit) = differing.checked_ilog2().filter(|_| items.len() > FEW_STATES / 2) else {
            for &values in wanted {
                let [start, end] = [values, values + 1]
                    .map(|it| items.partition_point(|item| item.0 & value_bits < it));
                let (first, others) =
                    (self.subtrees.len(), items[..start].iter().chain(&items[end..]));
                let root = (start < end).then(|| grow(&items[start..end], &mut self.subtrees));
                let hints = self.without(others, clause);
                self.all.insert(
                    values,
                    Class { subtrees: first..root.map_or(first, |it| it + 1), hints },
                );
            }
            return;
        };
        let halves =
            <[_; 2]>::from(items.split_at(items.partition_point(|item| item.0 >> bit & 1 == 0)));
        let wanted =
            <[_; 2]>::from(wanted.split_at(wanted.partition_point(|key| key >> bit & 1 == 0)));
        for side in (0..2).filter(|&side| !wanted[side].is_empty()) {
            let (mut clause, mut known) = (clause, known);
            if !halves[1 - side].is_empty() {
                known |= 1 << bit;
                let lits = halves[side]
                    .iter()
                    .map(|item| states[item.2].mark.lit)
                    .chain([!writer.cheaper.lit]);
                let hints = self.without(halves[1 - side].iter(), clause);
                clause = writer.log.clause(self.unless(wanted[side][0], known).chain(lits), &hints);
                self.garbage.push(clause);
            }
            self.narrow(writer, (halves[side], clause), wanted[side], known);
        }
    }
}
