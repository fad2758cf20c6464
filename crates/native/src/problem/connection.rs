//! A graph of the program over the variables of a problem. Its nodes keep their numbers in every part.

use std::sync::Arc;

use gridproof_program::{Demand, Graph};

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

#[derive(Clone, Debug)]
pub(crate) struct Connection {
    /// The graph's place in the program.
    pub place: usize,
    /// For all but its literals.
    pub graph: Arc<Graph>,
    /// Its nodes, and then its gates.
    pub items: Vec<Presence>,
}

impl Connection {
    /// `origins` are those of the whole program's problem.
    pub fn new(place: usize, graph: &Graph, origins: &[Lit]) -> Self {
        let items = graph.items().iter().map(|item| match item {
            Some(literal) => {
                let var = literal.var.index();
                Presence::If(Lit::new(var, literal.value == origins[var].is_positive()))
            }
            None => Presence::Always,
        });
        Self { place, graph: Arc::new(graph.clone()), items: items.collect() }
    }

    pub fn lits(&self) -> impl Iterator<Item = Lit> + Clone + '_ {
        self.items.iter().filter_map(|item| item.lit())
    }

    /// The same graph, with each item that has a literal replaced.
    pub fn map(&self, replace: impl Fn(Lit) -> Presence) -> Self {
        let items = self.items.iter().map(|&item| item.lit().map_or(item, &replace)).collect();
        Self { place: self.place, graph: self.graph.clone(), items }
    }

    pub fn holds(&self, values: &[bool]) -> bool {
        let holds = |it: Presence| it.lit().map_or(it == Presence::Always, |lit| lit.holds(values));
        !self.graph.is_refuted(|item| Some(holds(self.items[item as usize])))
    }

    pub fn must_be_connected(&self) -> bool {
        self.graph.demand() == Demand::Connected
    }
}
