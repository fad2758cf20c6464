//! What the values of some of a graph's items settle. It checks solutions and cuts, and no engine searches with it.

use super::graph::{Demand, Gate, Graph, Question};

/// A node's group includes its *sure* group, of present nodes, and lies within its *possible* one, of nodes that are not absent.
pub struct Closure<'a> {
    graph: &'a Graph,
    sure: Groups,
    possible: Groups,
}

struct Groups {
    /// For each node, the lowest of its group.
    firsts: Vec<Option<u32>>,
    /// By lowest node.
    weights: Vec<i64>,
}

impl Groups {
    fn new(graph: &Graph, admits: impl Fn(u32) -> bool) -> Self {
        let count = graph.nodes().len();
        let (mut firsts, mut weights, mut open) = (vec![None; count], vec![0; count], Vec::new());
        for first in 0..count as u32 {
            open.push(first);
            while let Some(node) = open.pop() {
                if firsts[node as usize].is_none() && admits(node) {
                    firsts[node as usize] = Some(first);
                    weights[first as usize] += graph.weights().get(node as usize).unwrap_or(&0);
                    open.extend(graph.neighbours(node));
                }
            }
        }
        Self { firsts, weights }
    }

    fn first(&self, node: u32) -> Option<u32> {
        self.firsts[node as usize]
    }

    fn weight(&self, node: u32) -> i64 {
        self.first(node).map_or(0, |first| self.weights[first as usize])
    }

    fn joins(&self, node: u32, other: u32) -> bool {
        self.first(node).is_some() && self.first(node) == self.first(other)
    }
}

impl<'a> Closure<'a> {
    /// Only the nodes' values are read.
    pub fn new(graph: &'a Graph, value: &impl Fn(u32) -> Option<bool>) -> Self {
        let sure = Groups::new(graph, |node| value(node) == Some(true));
        Self { graph, sure, possible: Groups::new(graph, |node| value(node) != Some(false)) }
    }

    pub fn answer(&self, Gate { question, node, other, number }: Gate) -> Option<bool> {
        let Self { sure, possible, .. } = self;
        let (least, most) = (sure.weight(node), possible.weight(node));
        let (must, may) = match question {
            Question::AtLeast => (least >= number, most >= number),
            Question::Heavier if sure.joins(node, other) => return Some(number <= 0),
            Question::Heavier => {
                (least >= possible.weight(other) + number, most >= sure.weight(other) + number)
            }
            Question::Bit => return (least == most).then_some(least >> number & 1 == 1),
            Question::Joined => (sure.joins(node, other), possible.joins(node, other)),
            Question::First => (
                sure.first(node).is_some() && possible.first(node) == Some(node),
                possible.first(node).is_some() && sure.first(node).is_none_or(|it| it == node),
            ),
        };
        (must == may).then_some(must)
    }

    pub(super) fn is_refuted(&self, value: &impl Fn(u32) -> Option<bool>) -> bool {
        let Self { graph, sure, possible } = self;
        let mut present = (0..graph.nodes().len() as u32).filter(|&it| sure.first(it).is_some());
        match graph.demand() {
            Demand::Connected => {
                present.next().is_some_and(|first| present.any(|it| !possible.joins(first, it)))
            }
            Demand::Acyclic => {
                let edges = graph.edges().filter(|&(a, b)| sure.joins(a, b)).count();
                edges > present.filter(|&node| sure.first(node) != Some(node)).count()
            }
            Demand::Gates => {
                // The gates on one sure group speak of one weight.
                let mut ranges = vec![0..i64::MAX; graph.nodes().len()];
                graph.gates().any(|(item, gate)| {
                    let Some(claim) = value(item) else { return false };
                    if let (Question::AtLeast, Some(first)) = (gate.question, sure.first(gate.node))
                    {
                        let range = &mut ranges[first as usize];
                        match claim {
                            true => range.start = range.start.max(gate.number),
                            false => range.end = range.end.min(gate.number),
                        }
                        if range.is_empty() {
                            return true;
                        }
                    }
                    self.answer(gate) == Some(!claim)
                })
            }
        }
    }
}
