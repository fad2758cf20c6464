//! The leaves of a graph: one for each edge, and as needed for its nodes and gates.

use gridproof_program::{Demand, Graph, Question};
use smallvec::{SmallVec, smallvec};

use super::notes::{Note, Notes, settle};
use super::partition::Partition;
use crate::problem::connection::{Connection, Presence};

#[derive(Clone, Copy)]
pub(super) enum Fact {
    /// Its nodes are neighbours. It may have only one.
    Clique,
    /// A node without neighbours, of a graph that must be connected. It has no field.
    Lone,
    /// A node brings its weight, and its number if a gate asks for the lowest.
    Own { asks_lowest: bool },
    /// The gate that is this item.
    Gate(u32),
}

pub(super) struct GraphLeaf {
    pub fact: Fact,
    /// In ascending order, and none that is never present.
    pub nodes: SmallVec<[u32; 2]>,
    /// The weight past which no gate tells groups apart.
    top: u16,
}

/// `None` if it has gates that no note can hold.
pub(super) fn leaves(Connection { graph, items, .. }: &Connection) -> Option<Vec<GraphLeaf>> {
    let asks = |question| graph.gates().any(|(_, gate)| gate.question == question);
    let top = graph.gates().map(|(_, gate)| gate.number).max().unwrap_or(0);
    let top = u16::try_from(top).ok().filter(|&top| top < u16::MAX)?;
    if asks(Question::Heavier) || asks(Question::Bit) {
        return None;
    }
    let (asks_lowest, mut leaves) = (asks(Question::First), Vec::new());
    let mut add = |fact, nodes| leaves.push(GraphLeaf { fact, nodes, top });
    let may_be_present = |node: &u32| items[*node as usize] != Presence::Never;
    for node in (0..graph.nodes().len() as u32).filter(may_be_present) {
        let others = graph.neighbours(node).iter().copied().filter(may_be_present);
        let is_noted = graph.demand() == Demand::Gates;
        if is_noted {
            add(Fact::Own { asks_lowest }, smallvec![node]);
        }
        // A field needs two holders.
        match (others.clone().count() + usize::from(is_noted), graph.demand()) {
            (0, Demand::Connected) => add(Fact::Lone, smallvec![node]),
            (1, _) => add(Fact::Clique, smallvec![node]),
            _ => {}
        }
        others.filter(|&other| other > node).for_each(|it| add(Fact::Clique, smallvec![node, it]));
    }
    for (item, gate) in graph.gates() {
        let mut nodes: SmallVec<_> =
            smallvec![gate.node.min(gate.other), gate.node.max(gate.other)];
        nodes.dedup();
        add(Fact::Gate(item), if nodes.iter().all(may_be_present) { nodes } else { smallvec![] });
    }
    Some(leaves)
}

impl GraphLeaf {
    pub fn items(&self) -> impl Iterator<Item = u32> + '_ {
        let gate = if let Fact::Gate(item) = self.fact { Some(item) } else { None };
        self.nodes.iter().copied().chain(gate)
    }

    /// `None` if the values of its items break its gate.
    pub fn partition(
        &self,
        (place, graph): (u8, &Graph),
        holds: impl Fn(u32) -> bool,
    ) -> Option<Partition> {
        let (are_present, mut notes) = (self.nodes.iter().map(|&node| holds(node)), Notes::new());
        let is_whole = !self.nodes.is_empty() && are_present.clone().all(|is_present| is_present);
        match self.fact {
            Fact::Clique => return Some(Partition::of_clique(are_present)),
            Fact::Lone if is_whole => return Some(Partition::completing(place)),
            Fact::Own { asks_lowest } if is_whole => {
                let node = self.nodes[0];
                let weight = graph.weights()[node as usize].min(self.top.into()) as u16;
                notes.extend((weight > 0).then(|| Note::weight(weight, self.top)));
                notes.extend(asks_lowest.then_some(Note::Lowest {
                    group: 1,
                    node,
                    is_claimed: None,
                }));
            }
            Fact::Gate(item) if is_whole => {
                notes.push(Note::of(graph.gate(item)?, holds(item), self.top))
            }
            Fact::Gate(item) if holds(item) => return None,
            _ => {}
        }
        Some(Partition::apart(are_present, settle(notes, 2)?))
    }
}
