//! Connectivity, which linear rows cannot state at a bearable size.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::{Assignment, Var};

/// A variable has this value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Literal {
    pub var: Var,
    pub value: bool,
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self { value: !self.value, ..self }
    }
}

/// A node is present where its literal is true, or always if it has none.
pub type Node = Option<Literal>;

/// The nodes that are present must be one group. None at all is one too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Graph {
    nodes: Vec<Node>,
    /// Where each node's neighbours begin, and then where the last one's end.
    starts: Vec<u32>,
    neighbours: Vec<u32>,
}

/// If the nodes `from` and `to` are present, so is one of the `separator`, which every path between them meets.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cut {
    /// The place of its graph in the program.
    pub graph: usize,
    pub from: u32,
    pub to: u32,
    pub separator: Vec<u32>,
}

impl Graph {
    /// An edge may be given in either direction, and more than once.
    pub fn new(nodes: Vec<Node>, mut edges: Vec<(u32, u32)>) -> Self {
        edges.retain(|(a, b)| a != b);
        edges.extend_from_within(..);
        let half = edges.len() / 2;
        edges[half..].iter_mut().for_each(|(a, b)| std::mem::swap(a, b));
        edges.sort_unstable();
        edges.dedup();
        let start = |node| edges.partition_point(|&(from, _)| (from as usize) < node) as u32;
        let starts = (0..=nodes.len()).map(start).collect();
        Self { nodes, starts, neighbours: edges.iter().map(|&(_, to)| to).collect() }
    }

    #[inline]
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    #[inline]
    pub fn neighbours(&self, node: u32) -> &[u32] {
        &self.neighbours
            [self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// Each edge once, with its lower end first.
    pub fn edges(&self) -> impl Iterator<Item = (u32, u32)> + '_ {
        let from = |node| self.neighbours(node).iter().map(move |&other| (node, other));
        (0..self.nodes.len() as u32).flat_map(from).filter(|(a, b)| a < b)
    }

    /// Its nodes, and its edges in both directions.
    pub fn size(&self) -> usize {
        self.nodes.len() + self.neighbours.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..])
            + size_of_val(&self.starts[..])
            + size_of_val(&self.neighbours[..])
    }

    /// The same graph over other variables.
    pub fn renamed(&self, rename: impl Fn(Var) -> Var) -> Self {
        let rename = |literal: Literal| Literal { var: rename(literal.var), ..literal };
        Self { nodes: self.nodes.iter().map(|node| node.map(rename)).collect(), ..self.clone() }
    }

    /// Whether an assignment meets it.
    pub fn holds(&self, assignment: &Assignment) -> bool {
        let is_present = |node: &Node| node.is_none_or(|it| assignment[it.var] == it.value);
        let mut unreached: Vec<_> = self.nodes.iter().map(is_present).collect();
        if let Some(first) = unreached.iter().position(|&is_present| is_present) {
            self.flood(first as u32, &mut unreached);
        }
        !unreached.contains(&true)
    }

    /// Whether a cut, which may come from anywhere, is one of this graph.
    pub fn is_cut_by(&self, cut: &Cut) -> bool {
        let mut unreached = vec![true; self.nodes.len()];
        let mut named = cut.separator.iter().chain([&cut.from, &cut.to]);
        if named.any(|&node| node as usize >= unreached.len()) {
            return false;
        }
        cut.separator.iter().for_each(|&node| unreached[node as usize] = false);
        self.flood(cut.from, &mut unreached);
        unreached[cut.to as usize]
    }

    /// A cut as a clause, in order and each literal once. None if it always holds.
    pub fn clause(&self, cut: &Cut) -> Option<Vec<Literal>> {
        let node = |&at: &u32| self.nodes[at as usize];
        let mut clause = cut.separator.iter().map(node).collect::<Option<Vec<_>>>()?;
        clause.extend([cut.from, cut.to].iter().filter_map(node).map(Not::not));
        clause.sort_unstable();
        clause.dedup();
        clause.is_sorted_by(|a, b| a.var < b.var).then_some(clause)
    }

    /// Clears the flags of all that can be reached from a node over flagged ones.
    fn flood(&self, from: u32, unreached: &mut [bool]) {
        let mut open = vec![from];
        unreached[from as usize] = false;
        while let Some(node) = open.pop() {
            let neighbours = self.neighbours(node).iter();
            open.extend(neighbours.filter(|&&next| std::mem::take(&mut unreached[next as usize])));
        }
    }
}
