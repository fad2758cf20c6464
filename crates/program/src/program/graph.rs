//! What is asked of the connected groups of a graph, which linear rows cannot state at a bearable size.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::closure::Closure;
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

/// A *group* is a largest connected set of present nodes. An edge that depends on a variable is a node between its ends.
///
/// Its *items* are its nodes and then its gates, each with a literal or always true.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Graph {
    items: Vec<Node>,
    /// Where each node's neighbours begin, and then where the last one's end.
    starts: Vec<u32>,
    neighbours: Vec<u32>,
    demand: Demand,
    weights: Vec<i64>,
    gates: Vec<Gate>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Demand {
    /// There is at most one group.
    #[default]
    Connected,
    /// The present nodes hold no cycle.
    Acyclic,
    /// Each gate's literal is the answer to its question.
    Gates,
}

/// A question about the group of a node. An absent node has the empty group, which weighs 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Gate {
    pub question: Question,
    pub node: u32,
    /// The node itself, where the question has no second one.
    pub other: u32,
    pub number: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    /// Does it weigh at least `number`, which is positive?
    AtLeast,
    /// Does it weigh at least `number` more than the group of `other`?
    Heavier,
    /// Is bit `number` of its weight set?
    Bit,
    /// Does it hold `other`?
    Joined,
    /// Is the node its lowest?
    First,
}

impl Gate {
    /// One that speaks of a single node.
    pub fn on(question: Question, node: u32, number: i64) -> Self {
        Self { question, node, other: node, number }
    }

    pub fn joined(one: u32, other: u32) -> Self {
        Self { question: Question::Joined, node: one.min(other), other: one.max(other), number: 0 }
    }
}

/// No solution makes the `holding` items of a graph true and the `failing` ones false. For a graph that must be connected,
/// those are two nodes and a separator between them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cut {
    /// The place of its graph in the program.
    pub graph: usize,
    pub holding: Vec<u32>,
    pub failing: Vec<u32>,
}

impl Graph {
    /// One that must be connected. An edge may be given in either direction, and more than once.
    pub fn new(nodes: Vec<Node>, mut edges: Vec<(u32, u32)>) -> Self {
        edges.retain(|(a, b)| a != b);
        edges.extend_from_within(..);
        let half = edges.len() / 2;
        edges[half..].iter_mut().for_each(|(a, b)| std::mem::swap(a, b));
        edges.sort_unstable();
        edges.dedup();
        let start = |node| edges.partition_point(|&(from, _)| (from as usize) < node) as u32;
        Self {
            starts: (0..=nodes.len()).map(start).collect(),
            items: nodes,
            neighbours: edges.iter().map(|&(_, to)| to).collect(),
            demand: Demand::Connected,
            weights: Vec::new(),
            gates: Vec::new(),
        }
    }

    pub fn acyclic(self) -> Self {
        Self { demand: Demand::Acyclic, ..self }
    }

    /// Each node has a weight of at least 0, and all together no more than [`MAX_WEIGHT`](Self::MAX_WEIGHT).
    pub fn with_gates(
        mut self,
        weights: Vec<i64>,
        gates: impl IntoIterator<Item = (Gate, Node)>,
    ) -> Self {
        debug_assert_eq!(weights.len(), self.items.len());
        let (gates, literals): (_, Vec<_>) = gates.into_iter().unzip();
        self.items.extend(literals);
        Self { demand: Demand::Gates, weights, gates, ..self }
    }

    /// The rows that stand for a graph then stay far within range.
    pub const MAX_WEIGHT: i64 = 1 << 40;

    #[inline]
    pub fn demand(&self) -> Demand {
        self.demand
    }

    #[inline]
    pub fn nodes(&self) -> &[Node] {
        &self.items[..self.starts.len() - 1]
    }

    #[inline]
    pub fn items(&self) -> &[Node] {
        &self.items
    }

    /// Empty without gates.
    #[inline]
    pub fn weights(&self) -> &[i64] {
        &self.weights
    }

    /// Each with its place among the items.
    #[inline]
    pub fn gates(&self) -> impl ExactSizeIterator<Item = (u32, Gate)> + Clone + '_ {
        (self.nodes().len() as u32..self.items.len() as u32).zip(self.gates.iter().copied())
    }

    #[inline]
    pub fn gate(&self, item: u32) -> Option<Gate> {
        self.gates.get((item as usize).checked_sub(self.nodes().len())?).copied()
    }

    #[inline]
    pub fn neighbours(&self, node: u32) -> &[u32] {
        &self.neighbours
            [self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// Each edge once, with its lower end first.
    pub fn edges(&self) -> impl Iterator<Item = (u32, u32)> + '_ {
        let from = |node| self.neighbours(node).iter().map(move |&other| (node, other));
        (0..self.nodes().len() as u32).flat_map(from).filter(|(a, b)| a < b)
    }

    /// Its items, and its edges in both directions.
    pub fn size(&self) -> usize {
        self.items.len() + self.neighbours.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.items[..])
            + size_of_val(&self.starts[..])
            + size_of_val(&self.neighbours[..])
            + size_of_val(&self.weights[..])
            + size_of_val(&self.gates[..])
    }

    /// The same graph over other variables.
    pub fn renamed(&self, rename: impl Fn(Var) -> Var) -> Self {
        let rename = |literal: Literal| Literal { var: rename(literal.var), ..literal };
        Self { items: self.items.iter().map(|item| item.map(rename)).collect(), ..self.clone() }
    }

    /// Whether an assignment meets it.
    pub fn holds(&self, assignment: &Assignment) -> bool {
        !self.is_refuted(|item| self.value(item, |var| Some(assignment[var])))
    }

    /// That of an item, given those of some variables.
    pub fn value(&self, item: u32, values: impl Fn(Var) -> Option<bool>) -> Option<bool> {
        self.items[item as usize].map_or(Some(true), |it| Some(values(it.var)? == it.value))
    }

    /// Whether the values of some items plainly break it. Given all values, that is exact.
    pub fn is_refuted(&self, value: impl Fn(u32) -> Option<bool>) -> bool {
        Closure::new(self, &value).is_refuted(&value)
    }

    /// A cut as a clause, in order and each literal once. None if it always holds.
    pub fn clause(&self, cut: &Cut) -> Option<Vec<Literal>> {
        let item = |&at: &u32| self.items[at as usize];
        let mut clause = cut.failing.iter().map(item).collect::<Option<Vec<_>>>()?;
        clause.extend(cut.holding.iter().filter_map(item).map(Not::not));
        clause.sort_unstable();
        clause.dedup();
        clause.is_sorted_by(|a, b| a.var < b.var).then_some(clause)
    }
}
