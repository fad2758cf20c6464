//! The ILP family's own form of a graph whose present nodes must be one group.

use gridproof_program::Graph;

/// A column has this value.
pub(super) type Setting = (usize, bool);

#[derive(Clone, Debug, Default)]
pub(super) struct Topology {
    /// What makes each node present. One without a setting always is.
    pub nodes: Vec<Option<Setting>>,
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
        topology
    }

    fn push(&mut self, node: Option<Setting>, neighbours: impl Iterator<Item = usize>) {
        self.nodes.push(node);
        self.heads.extend(neighbours);
        self.ends.push(self.heads.len());
    }

    /// Nodes and arcs together.
    pub fn size(&self) -> usize {
        self.nodes.len() + self.heads.len()
    }

    pub fn adjacent(&self, node: usize) -> &[usize] {
        let start = if node == 0 { 0 } else { self.ends[node - 1] };
        &self.heads[start..self.ends[node]]
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> + '_ {
        self.nodes.iter().flatten().map(|&(column, _)| column)
    }

    /// Whether a node is present, if the fixed columns tell.
    pub fn presence(&self, node: usize, values: &[Option<bool>]) -> Option<bool> {
        self.nodes[node].map_or(Some(true), |(column, value)| Some(values[column]? == value))
    }

    /// The nodes that may still be present, with each free column at its new place.
    pub fn remainder(&self, values: &[Option<bool>], places: &[usize]) -> Self {
        let is_kept = |&node: &usize| self.presence(node, values) != Some(false);
        let kept: Vec<usize> = (0..self.nodes.len()).filter(is_kept).collect();
        let mut rest = Self::default();
        for &node in &kept {
            let setting = self.nodes[node].filter(|&(column, _)| values[column].is_none());
            let neighbours = self.adjacent(node).iter().flat_map(|other| kept.binary_search(other));
            rest.push(setting.map(|(column, value)| (places[column], value)), neighbours);
        }
        rest
    }

    /// The connected groups of the nodes that are `admitted`.
    pub fn groups(&self, admitted: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
        let mut is_seen = vec![false; self.nodes.len()];
        let mut groups = Vec::new();
        for first in 0..self.nodes.len() {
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
        self.groups(|node| self.nodes[node].is_none_or(|(column, value)| point[column] == value))
    }
}
