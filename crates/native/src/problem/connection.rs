//! A graph of the program over the variables of a problem. Its nodes keep their numbers in every part.

use std::sync::Arc;

use gridproof_program::Graph;

use super::Lit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Always,
    Never,
    If(Lit),
}

impl Presence {
    pub fn lit(self) -> Option<Lit> {
        if let Self::If(lit) = self { Some(lit) } else { None }
    }
}

/// The nodes that are present must be one group.
#[derive(Clone, Debug)]
pub(crate) struct Connection {
    /// The graph's place in the program.
    pub place: usize,
    /// For its edges.
    pub graph: Arc<Graph>,
    pub nodes: Vec<Presence>,
}

impl Connection {
    /// `origins` are those of the whole program's problem.
    pub fn new(place: usize, graph: &Graph, origins: &[Lit]) -> Self {
        let nodes = graph.nodes().iter().map(|node| match node {
            Some(literal) => {
                let var = literal.var.index();
                Presence::If(Lit::new(var, literal.value == origins[var].is_positive()))
            }
            None => Presence::Always,
        });
        Self { place, graph: Arc::new(graph.clone()), nodes: nodes.collect() }
    }

    pub fn lits(&self) -> impl Iterator<Item = Lit> + Clone + '_ {
        self.nodes.iter().filter_map(|node| node.lit())
    }

    /// The same graph, with each node that has a literal replaced.
    pub fn map(&self, replace: impl Fn(Lit) -> Presence) -> Self {
        let nodes = self.nodes.iter().map(|&node| node.lit().map_or(node, &replace)).collect();
        Self { place: self.place, graph: self.graph.clone(), nodes }
    }

    pub fn holds(&self, values: &[bool]) -> bool {
        let is_present =
            |node: &Presence| node.lit().map_or(*node == Presence::Always, |lit| lit.holds(values));
        let mut unreached: Vec<_> = self.nodes.iter().map(is_present).collect();
        let mut open = Vec::from_iter(unreached.iter().position(|&is_present| is_present));
        while let Some(node) = open.pop() {
            if std::mem::take(&mut unreached[node]) {
                open.extend(self.graph.neighbours(node as u32).iter().map(|&next| next as usize));
            }
        }
        !unreached.contains(&true)
    }
}
