//! The ILP family's own form of a graph.

use gridproof_program::{Demand, Gate, Graph};

use super::gates;

/// A column has this value.
pub(super) type Setting = (usize, bool);

#[derive(Clone, Debug, Default)]
pub(super) struct Topology {
    /// What makes each node present, and then each gate true. One without a setting always is, unless it is ruled out.
    pub items: Vec<Option<Setting>>,
    /// Empty for a graph that must be connected, which loses such nodes.
    is_ruled_out: Vec<bool>,
    pub demand: Demand,
    pub weights: Vec<i64>,
    pub gates: Vec<Gate>,
    /// Where each node's neighbours end.
    ends: Vec<usize>,
    heads: Vec<usize>,
}

impl Topology {
    pub fn new(graph: &Graph) -> Self {
        let mut topology = Self::default();
        for (at, node) in graph.nodes().iter().enumerate() {
            let neighbours = graph.neighbours(at as u32).iter().map(|&other| other as usize);
            topology.push(node.map(|it| (it.var.index(), it.value)), neighbours);
        }
        let own = &graph.items()[graph.nodes().len()..];
        topology.items.extend(own.iter().map(|item| item.map(|it| (it.var.index(), it.value))));
        let gates = graph.gates().map(|(_, gate)| gate).collect();
        Self { demand: graph.demand(), weights: graph.weights().to_vec(), gates, ..topology }
    }

    pub fn num_nodes(&self) -> usize {
        self.ends.len()
    }

    fn is_possible(&self, item: usize) -> bool {
        self.is_ruled_out.get(item) != Some(&true)
    }

    pub fn holds(&self, item: usize, point: &[bool]) -> bool {
        self.items[item].map_or(self.is_possible(item), |(column, value)| point[column] == value)
    }

    pub fn is_met_at(&self, point: &[bool]) -> bool {
        match self.demand {
            Demand::Connected => self.islands(point).len() <= 1,
            _ => gates::deduce(self, |item| Some(self.holds(item, point)), &mut Vec::new()).is_ok(),
        }
    }

    fn push(&mut self, node: Option<Setting>, neighbours: impl Iterator<Item = usize>) {
        self.items.push(node);
        self.heads.extend(neighbours);
        self.ends.push(self.heads.len());
    }

    /// Nodes and arcs together.
    pub fn size(&self) -> usize {
        self.items.len() + self.heads.len()
    }

    pub fn adjacent(&self, node: usize) -> &[usize] {
        let start = if node == 0 { 0 } else { self.ends[node - 1] };
        &self.heads[start..self.ends[node]]
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> + '_ {
        self.items.iter().flatten().map(|&(column, _)| column)
    }

    /// Whether a node is present, if the fixed columns tell.
    pub fn presence(&self, node: usize, values: &[Option<bool>]) -> Option<bool> {
        self.items[node]
            .map_or(Some(self.is_possible(node)), |(column, value)| Some(values[column]? == value))
    }

    /// The nodes that may still be present, with each free column at its new place.
    pub fn remainder(&self, values: &[Option<bool>], places: &[usize]) -> Self {
        let moved = |item: usize| {
            let setting = self.items[item].filter(|&(column, _)| values[column].is_none());
            setting.map(|(column, value)| (places[column], value))
        };
        if self.demand != Demand::Connected {
            let all = 0..self.items.len();
            let is_ruled_out =
                all.clone().map(|it| self.presence(it, values) == Some(false)).collect();
            return Self { items: all.map(moved).collect(), is_ruled_out, ..self.clone() };
        }
        let is_kept = |&node: &usize| self.presence(node, values) != Some(false);
        let kept: Vec<usize> = (0..self.items.len()).filter(is_kept).collect();
        let mut rest = Self::default();
        for &node in &kept {
            let neighbours = self.adjacent(node).iter().flat_map(|other| kept.binary_search(other));
            rest.push(moved(node), neighbours);
        }
        rest
    }

    /// The connected groups of the nodes that are `admitted`.
    pub fn groups(&self, admitted: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
        let mut is_seen = vec![false; self.num_nodes()];
        let mut groups = Vec::new();
        for first in 0..self.num_nodes() {
            let (mut group, mut stack) = (Vec::new(), Vec::new());
            stack.extend(Some(first).filter(|&first| !is_seen[first] && admitted(first)));
            while let Some(node) = stack.pop() {
                if !std::mem::replace(&mut is_seen[node], true) {
                    group.push(node);
                    stack.extend(self.adjacent(node).iter().filter(|&&next| admitted(next)));
                }
            }
            groups.extend(Some(group).filter(|group| !group.is_empty()));
        }
        groups
    }

    /// The groups of the nodes that are present at a point.
    pub fn islands(&self, point: &[bool]) -> Vec<Vec<usize>> {
        self.groups(|node| self.holds(node, point))
    }
}
