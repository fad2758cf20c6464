//! Connectivity in a table: which of its open nodes a state has joined, and which graphs it has completed.
//!
//! A group that loses its last open node can be joined to nothing more. So its [notes](super::notes) must be met, and
//! where its graph must be connected, it must be the only group.

use gridproof_program::Demand;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::notes::{Note, Notes, settle};

/// The most nodes that a table can hold open, and the most graphs.
pub(super) const MAX_NODES: usize = 28;
pub(super) const MAX_GRAPHS: usize = u32::BITS as usize;

const ABSENT: u8 = 0;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Partition {
    /// For each open node its group, numbered from 1 in the order of their first nodes.
    groups: [u8; MAX_NODES],
    /// The graphs of which a whole group lies inside the table.
    pub complete: u32,
    notes: Box<[Note]>,
}

impl Partition {
    /// Of nodes that are all neighbours.
    pub fn of_clique(are_present: impl Iterator<Item = bool>) -> Self {
        let mut partition = Self::default();
        partition.groups.iter_mut().zip(are_present).for_each(|(group, is)| *group = is.into());
        partition
    }

    /// Of nodes that are each a group of their own.
    pub fn apart(are_present: impl Iterator<Item = bool>, notes: Box<[Note]>) -> Self {
        let mut partition = Self { notes, ..Self::default() };
        let present = partition.groups.iter_mut().zip(are_present).filter(|it| it.1);
        present.zip(1..).for_each(|((group, _), number)| *group = number);
        partition
    }

    /// Of a present node that has no neighbours.
    pub fn completing(graph: u8) -> Self {
        Self { complete: 1 << graph, ..Self::default() }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.notes[..])
    }

    pub fn is_complete(&self, graph: usize) -> bool {
        self.complete >> graph & 1 == 1
    }

    /// Each as a set of places among the open nodes.
    pub fn groups(&self) -> SmallVec<[u64; 8]> {
        let mut sets = SmallVec::new();
        for (at, &group) in self.groups.iter().enumerate().filter(|it| *it.1 != ABSENT) {
            sets.resize(sets.len().max(group.into()), 0);
            sets[usize::from(group) - 1] |= 1 << at;
        }
        sets
    }
}

/// A node that one side of a join holds open, or both.
#[derive(Clone, Copy)]
pub(super) struct SeamNode {
    /// Its place among each side's nodes.
    pub places: [Option<u8>; 2],
    pub graph: u8,
    pub demand: Demand,
    pub closes: bool,
}

/// `None` where that breaks a graph for good. The sides agree on which shared nodes are present.
pub(super) fn join(sides: [&Partition; 2], nodes: &[SeamNode]) -> Option<Partition> {
    const LABELS: usize = 2 * MAX_NODES + 1;
    let mut leaders: [u8; LABELS] = std::array::from_fn(|label| label as u8);
    let find = |leaders: &[u8; LABELS], mut label: u8| {
        while leaders[usize::from(label)] != label {
            label = leaders[usize::from(label)];
        }
        label
    };
    let label = |node: &SeamNode, side: usize| {
        let group = node.places[side].map_or(ABSENT, |at| sides[side].groups[usize::from(at)]);
        if group == ABSENT { ABSENT } else { group + (side * MAX_NODES) as u8 }
    };
    let mut labels = SmallVec::<[u8; 64]>::new();
    for node in nodes {
        let (one, other) = (find(&leaders, label(node, 0)), find(&leaders, label(node, 1)));
        if one != ABSENT && other != ABSENT {
            if one == other && node.demand == Demand::Acyclic {
                return None;
            }
            leaders[usize::from(one)] = other;
        }
        labels.push(one.max(other));
    }
    labels.iter_mut().for_each(|label| *label = find(&leaders, *label));

    let mut joined =
        Partition { complete: sides[0].complete | sides[1].complete, ..Partition::default() };
    let (mut numbers, mut groups, mut unfinished) = ([ABSENT; LABELS], 0, 0);
    let open = nodes.iter().zip(&labels).filter(|(node, _)| !node.closes);
    for (group, (node, &label)) in joined.groups.iter_mut().zip(open) {
        let number = &mut numbers[usize::from(label)];
        if label != ABSENT && *number == ABSENT {
            groups += 1;
            (*number, unfinished) = (groups, unfinished | 1 << node.graph);
        }
        *group = *number;
    }
    let (mut twice, open) = (sides[0].complete & sides[1].complete, groups);
    for (node, &label) in nodes.iter().zip(&labels).filter(|(_, label)| **label != ABSENT) {
        if numbers[usize::from(label)] == ABSENT {
            groups += 1;
            numbers[usize::from(label)] = groups;
            let completed = u32::from(node.demand == Demand::Connected) << node.graph;
            twice |= joined.complete & completed;
            joined.complete |= completed;
        }
    }
    if sides.iter().any(|side| !side.notes.is_empty()) {
        let mut notes = Notes::new();
        for (side, first) in sides.into_iter().zip([0, MAX_NODES as u8]) {
            let number = |group| numbers[usize::from(find(&leaders, first + group))];
            notes.extend(side.notes.iter().map(|note| note.renamed(number)));
        }
        joined.notes = settle(notes, open)?;
    }
    (twice | joined.complete & unfinished == 0).then_some(joined)
}

/// The partitions of a table that is being made. States name them by their places here.
#[derive(Default)]
pub(super) struct Partitions {
    pub list: Vec<Partition>,
    places: FxHashMap<Partition, u32>,
    /// What each pair of the sides' partitions has given.
    joined: FxHashMap<[u32; 2], Option<u32>>,
}

impl Partitions {
    pub fn place(&mut self, partition: Partition) -> u32 {
        *self.places.entry(partition).or_insert_with_key(|partition| {
            self.list.push(partition.clone());
            self.list.len() as u32 - 1
        })
    }

    /// The place of the partition that those at `places` of the `sides` give. A side without any has the empty one.
    pub fn join(
        &mut self,
        sides: [&[Partition]; 2],
        places: [u32; 2],
        nodes: &[SeamNode],
        work: &mut u64,
    ) -> Option<u32> {
        *work += 10;
        if let Some(&known) = self.joined.get(&places) {
            return known;
        }
        *work += 60 + 8 * nodes.len() as u64;
        let empty = Partition::default();
        let pair = [0, 1].map(|side| sides[side].get(places[side] as usize).unwrap_or(&empty));
        *work += 25 * (pair[0].notes.len() + pair[1].notes.len()) as u64;
        let place = join(pair, nodes).map(|partition| self.place(partition));
        self.joined.insert(places, place);
        place
    }

    /// Frees what is remembered of pairs, once they are not going to come again.
    pub fn forget_pairs(&mut self) {
        self.joined.clear();
    }
}
