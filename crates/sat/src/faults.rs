//! Clauses against an assignment that has a cycle, or gives a gate the wrong answer. Every solution meets them.

use gridproof_program::{Demand, Gate, Question};
use rustsat::types::Lit;

use super::network::Network;

/// A round adds no more clauses than this for one network.
const MOST_CLAUSES: usize = 2000;

/// A node that a breadth-first search has reached, with the place of the one that it came from.
type Visit = (usize, usize);

struct Inspector<'a> {
    network: &'a Network,
    holds: Vec<bool>,
    /// For each present node, the lowest of its component and the weight of that.
    homes: Vec<Option<(usize, i64)>>,
}

pub(super) fn clauses(network: &Network, values: &[bool]) -> impl Iterator<Item = Vec<Lit>> {
    let (components, mut homes) = (network.components(values), vec![None; network.num_nodes()]);
    for nodes in &components {
        let weight = nodes.iter().filter_map(|&node| network.weights.get(node)).sum();
        nodes.iter().for_each(|&node| homes[node] = Some((nodes[0], weight)));
    }
    let inspector = Inspector { network, holds: network.values(values), homes };
    let culprits: Vec<Vec<usize>> = match network.demand {
        Demand::Acyclic => inspector.cycles(),
        _ => {
            let gates = network.gates.iter().zip(network.num_nodes()..);
            let wrong =
                gates.filter(|&(&gate, item)| inspector.answer(gate) != inspector.holds[item]);
            let blame = |(&gate, item)| [inspector.grounds(gate), vec![item]].concat();
            wrong.take(MOST_CLAUSES).map(blame).collect()
        }
    };
    culprits.into_iter().map(move |items| {
        let changed = |&item: &usize| {
            network.items[item].lit().map(|lit| if inspector.holds[item] { !lit } else { lit })
        };
        let mut clause = Vec::from_iter(items.iter().filter_map(changed));
        clause.sort_unstable();
        clause.dedup();
        clause
    })
}

impl Inspector<'_> {
    fn weight(&self, node: u32) -> i64 {
        self.homes[node as usize].map_or(0, |home| home.1)
    }

    fn answer(&self, Gate { question, node, other, number }: Gate) -> bool {
        let home = self.homes[node as usize];
        match question {
            Question::AtLeast => self.weight(node) >= number,
            Question::Heavier => self.weight(node) - self.weight(other) >= number,
            Question::Bit => self.weight(node) >> number & 1 == 1,
            Question::Joined => home.is_some() && home == self.homes[other as usize],
            Question::First => home.is_some_and(|home| home.0 == node as usize),
        }
    }

    /// Nodes whose values settle a gate's answer.
    fn grounds(&self, gate: Gate) -> Vec<usize> {
        let Gate { question, node, other, number } = gate;
        let (home, start) = (self.homes[node as usize], node as usize);
        let path = |to| self.path(start, to, |_, _| true).expect("they share a component");
        match (question, self.answer(gate)) {
            (Question::AtLeast, true) => self.enough(node, number),
            (Question::Joined, true) => path(other as usize),
            (Question::Joined, false) => [node, other]
                .map(|end| self.rim(end))
                .into_iter()
                .min_by_key(Vec::len)
                .unwrap_or_default(),
            (Question::AtLeast, false) => self.rim(node),
            (Question::First, false) => home.map_or(vec![start], |home| path(home.0)),
            (Question::First, true) => [self.rim(node), vec![start]].concat(),
            (Question::Bit, _) => [self.rim(node), self.enough(node, self.weight(node))].concat(),
            (Question::Heavier, _) if home.is_some() && home == self.homes[other as usize] => {
                path(other as usize)
            }
            (Question::Heavier, true) => {
                [self.rim(other), self.enough(node, self.weight(other) + number)].concat()
            }
            (Question::Heavier, false) => {
                [self.rim(node), self.enough(other, self.weight(node) - number + 1)].concat()
            }
        }
    }

    /// Along the edges that it `may_take`, until it reaches a node that `is_last`.
    fn search(
        &self,
        from: usize,
        may_take: impl Fn(usize, usize) -> bool,
        mut is_last: impl FnMut(usize) -> bool,
    ) -> Vec<Visit> {
        let (mut visits, mut is_seen) = (vec![(from, 0)], vec![false; self.homes.len()]);
        is_seen[from] = true;
        for at in 0.. {
            let Some(&(node, _)) = visits.get(at) else { break };
            if is_last(node) {
                visits.truncate(at + 1);
                break;
            }
            let onward =
                self.network.around(node).filter(|&it| self.holds[it] && may_take(node, it));
            let new = onward.filter(|&next| !std::mem::replace(&mut is_seen[next], true));
            visits.extend(new.map(|next| (next, at)));
        }
        visits
    }

    fn path(
        &self,
        from: usize,
        to: usize,
        may_take: impl Fn(usize, usize) -> bool,
    ) -> Option<Vec<usize>> {
        let visits = self.search(from, may_take, |node| node == to);
        let last = Some(visits.len() - 1).filter(|&at| visits[at].0 == to)?;
        let back = std::iter::successors(Some(last), |&at| (at > 0).then(|| visits[at].1));
        Some(back.map(|at| visits[at].0).collect())
    }

    /// Present nodes around one that weigh so much.
    fn enough(&self, node: u32, wanted: i64) -> Vec<usize> {
        if wanted <= 0 {
            return Vec::new();
        }
        let mut weight = 0;
        let visits = self.search(
            node as usize,
            |_, _| true,
            |node| {
                weight += self.network.weights[node];
                weight >= wanted
            },
        );
        let mut is_needed = Vec::from_iter(visits.iter().map(|it| self.network.weights[it.0] > 0));
        (1..visits.len()).rev().for_each(|at| is_needed[visits[at].1] |= is_needed[at]);
        visits.iter().zip(is_needed).filter(|it| it.1).map(|it| it.0.0).collect()
    }

    /// The absent nodes around a node's component, or itself.
    fn rim(&self, node: u32) -> Vec<usize> {
        if !self.holds[node as usize] {
            return vec![node as usize];
        }
        let visits = self.search(node as usize, |_, _| true, |_| false);
        visits
            .iter()
            .flat_map(|it| self.network.around(it.0))
            .filter(|&it| !self.holds[it])
            .collect()
    }

    /// For each edge that closes a cycle with earlier ones, a shortest cycle through it.
    fn cycles(&self) -> Vec<Vec<usize>> {
        let (mut leaders, mut cycles) = (Vec::from_iter(0..self.homes.len()), Vec::new());
        for node in (0..self.homes.len()).filter(|&node| self.holds[node]) {
            for earlier in self.network.around(node).filter(|&it| it < node && self.holds[it]) {
                let mut leader = earlier;
                while leaders[leader] != leader {
                    leader = std::mem::replace(&mut leaders[leader], node);
                }
                if std::mem::replace(&mut leaders[leader], node) == node
                    && cycles.len() < MOST_CLAUSES
                {
                    cycles
                        .extend(self.path(node, earlier, |from, to| (from, to) != (node, earlier)));
                }
            }
        }
        cycles
    }
}
