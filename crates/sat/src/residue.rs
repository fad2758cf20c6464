//! What a network still asks of its free variables, as part of a key. Equal keys have the same solutions.

use gridproof_program::{Demand, Question};

use super::counter::push_number;
use super::network::{Network, Presence};
use super::problem::literal;

const NONE: u32 = u32::MAX;

/// Present nodes that hang together.
#[derive(Clone, Copy)]
struct Group {
    lowest: usize,
    weight: i64,
    /// Whether it touches a free node, and so may grow.
    is_open: bool,
    /// Its number in the key, once that has named it.
    name: u32,
}

#[derive(Default)]
pub(super) struct Survey {
    items: Vec<Option<bool>>,
    group_of: Vec<u32>,
    groups: Vec<Group>,
    named: Vec<u32>,
    open: Vec<usize>,
    beside: Vec<u32>,
}

impl Survey {
    /// False if the network is broken, which is sure to show once none of its variables is free.
    pub fn describe(
        &mut self,
        network: &Network,
        values: &[Option<bool>],
        key: &mut Vec<u8>,
    ) -> bool {
        let value = |item: &Presence| match *item {
            Presence::When(lit) => {
                values[lit.vidx()].map(|value| literal(lit.vidx(), value) == lit)
            }
            constant => Some(constant == Presence::Always),
        };
        self.items.clear();
        self.items.extend(network.items.iter().map(value));
        let has_cycle = self.find_groups(network);
        let has_closed = self.groups.iter().any(|group| !group.is_open);
        match network.demand {
            Demand::Acyclic if has_cycle => return false,
            Demand::Connected if has_closed && self.groups.len() > 1 => return false,
            Demand::Connected => key.push(has_closed.into()),
            _ => {}
        }
        self.named.clear();
        for node in 0..network.num_nodes() {
            if self.items[node].is_some() {
                continue;
            }
            self.beside.clear();
            for other in network.around(node) {
                if self.group_of[other] != NONE {
                    let name = self.name(self.group_of[other]);
                    self.beside.push(name);
                }
            }
            self.beside.sort_unstable();
            // Only a forest minds a node that touches a group twice.
            if network.demand != Demand::Acyclic {
                self.beside.dedup();
            }
            if !self.beside.is_empty() {
                let numbers = [node as u32 + 1, self.beside.len() as u32]
                    .into_iter()
                    .chain(self.beside.iter().copied());
                numbers.for_each(|number| push_number(key, number.into()));
            }
        }
        key.push(0);
        network.demand != Demand::Gates || self.describe_gates(network, key)
    }

    /// Returns whether the present nodes hold a cycle.
    fn find_groups(&mut self, network: &Network) -> bool {
        let (mut ends, mut nodes) = (0, 0);
        self.groups.clear();
        self.group_of.clear();
        self.group_of.resize(network.num_nodes(), NONE);
        for lowest in 0..network.num_nodes() {
            if self.items[lowest] != Some(true) || self.group_of[lowest] != NONE {
                continue;
            }
            let (mut group, id) =
                (Group { lowest, weight: 0, is_open: false, name: NONE }, self.groups.len() as u32);
            self.group_of[lowest] = id;
            self.open.push(lowest);
            while let Some(node) = self.open.pop() {
                (nodes, group.weight) =
                    (nodes + 1, group.weight + network.weights.get(node).unwrap_or(&0));
                for other in network.around(node) {
                    group.is_open |= self.items[other].is_none();
                    if self.items[other] == Some(true) {
                        ends += 1;
                        if std::mem::replace(&mut self.group_of[other], id) == NONE {
                            self.open.push(other);
                        }
                    }
                }
            }
            self.groups.push(group);
        }
        ends / 2 + self.groups.len() > nodes
    }

    fn name(&mut self, group: u32) -> u32 {
        let name = &mut self.groups[group as usize].name;
        if *name == NONE {
            *name = self.named.len() as u32;
            self.named.push(group);
        }
        *name
    }

    /// That of a gate, where the groups as they are settle it.
    fn answer(&self, network: &Network, at: usize) -> Option<bool> {
        let gate = network.gates[at];
        let [own, other] =
            [gate.node, gate.other].map(|it| self.groups.get(self.group_of[it as usize] as usize));
        let is_final = |node: u32, group: Option<&Group>| {
            self.items[node as usize].is_some() && group.is_none_or(|it| !it.is_open)
        };
        let (is_own_final, is_other_final) =
            (is_final(gate.node, own), is_final(gate.other, other));
        let [weight, other_weight] = [own, other].map(|group| group.map_or(0, |it| it.weight));
        let is_joined = own.zip(other).is_some_and(|(own, other)| own.lowest == other.lowest);
        let is_behind = own.is_some_and(|it| it.lowest < gate.node as usize);
        match gate.question {
            Question::AtLeast => {
                (weight >= gate.number || is_own_final).then_some(weight >= gate.number)
            }
            Question::Heavier => (is_joined || is_own_final && is_other_final)
                .then_some(weight >= other_weight + gate.number),
            Question::Bit => is_own_final.then_some(weight >> gate.number & 1 == 1),
            Question::Joined => (is_joined || is_own_final || is_other_final).then_some(is_joined),
            Question::First => (is_behind || is_own_final).then_some(own.is_some() && !is_behind),
        }
    }

    /// Names the gates that are open or free by their groups, and not by their nodes, so that equal demands look equal.
    fn describe_gates(&mut self, network: &Network, key: &mut Vec<u8>) -> bool {
        let (mut demands, mut has_firsts) = (Vec::new(), false);
        for (at, gate) in network.gates.iter().enumerate() {
            let (claim, answer) = (self.items[network.num_nodes() + at], self.answer(network, at));
            // A free gate is told by its place, and a set one by its value.
            let own = claim.map_or(at as u64 + 2, u64::from);
            match (claim, answer) {
                (Some(claim), Some(answer)) if claim != answer => return false,
                (Some(_), Some(_)) => {}
                (None, Some(answer)) => demands.push([own, answer.into(), 0, 0, 0]),
                (_, None) => {
                    let [one, other] =
                        [gate.node, gate.other].map(|node| match self.group_of[node as usize] {
                            NONE => 2 * u64::from(node) + 1,
                            group => 2 * u64::from(self.name(group)),
                        });
                    let is_absent = |node: u32| self.items[node as usize] == Some(false);
                    let [one, other] = [(one, gate.node), (other, gate.other)]
                        .map(|it| if is_absent(it.1) { 0 } else { it.0 + 1 });
                    demands.push([own, gate.question as u64 + 2, one, other, gate.number as u64]);
                    has_firsts |= gate.question == Question::First;
                }
            }
        }
        demands.sort_unstable();
        demands.dedup();
        push_number(key, demands.len() as u64);
        demands.into_iter().flatten().for_each(|number| push_number(key, number));
        for group in self.named.iter().map(|&group| self.groups[group as usize]) {
            push_number(key, group.weight as u64);
            push_number(key, if has_firsts { group.lowest as u64 } else { 0 });
        }
        true
    }
}
