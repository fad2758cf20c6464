//! The SAT family's own form of a graph, and the separators that show where it is not connected.

use gridproof_program::{Demand, Gate, Graph};
use rustsat::types::Lit;

use super::faults;
use super::problem::{holds, literal};

/// When a node is present.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Presence {
    Never,
    Always,
    When(Lit),
}

impl Presence {
    pub fn lit(self) -> Option<Lit> {
        if let Self::When(lit) = self { Some(lit) } else { None }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Network {
    /// Its nodes, and then its gates.
    pub items: Vec<Presence>,
    pub demand: Demand,
    pub weights: Vec<i64>,
    pub gates: Vec<Gate>,
    neighbours: Vec<Vec<u32>>,
}

/// Present nodes that hang together, and touch no other present node.
pub(super) type Component = Vec<usize>;

/// Every path from one component to another has a node whose literal is among these. All are false now.
pub(super) struct Separator {
    /// The place of the other component.
    pub beyond: usize,
    pub lits: Vec<Lit>,
}

impl Network {
    pub fn new(graph: &Graph) -> Self {
        let items = graph.items().iter().map(|item| match item {
            Some(it) => Presence::When(literal(it.var.index(), it.value)),
            None => Presence::Always,
        });
        let nodes = 0..graph.nodes().len() as u32;
        Self {
            items: items.collect(),
            demand: graph.demand(),
            weights: graph.weights().to_vec(),
            gates: graph.gates().map(|(_, gate)| gate).collect(),
            neighbours: nodes.map(|node| graph.neighbours(node).to_vec()).collect(),
        }
    }

    pub fn num_nodes(&self) -> usize {
        self.neighbours.len()
    }

    /// Those of its items.
    pub fn values(&self, values: &[bool]) -> Vec<bool> {
        let value =
            |item: &Presence| item.lit().map_or(*item == Presence::Always, |it| holds(it, values));
        self.items.iter().map(value).collect()
    }

    pub fn is_met_by(&self, values: &[bool]) -> bool {
        match self.demand {
            Demand::Connected => self.components(values).len() <= 1,
            _ => faults::clauses(self, values).next().is_none(),
        }
    }

    pub fn vars(&self) -> impl Iterator<Item = usize> + '_ {
        self.items.iter().filter_map(|node| node.lit()).map(Lit::vidx)
    }

    pub fn rename(&mut self, new_name: impl Fn(usize) -> usize) {
        for node in &mut self.items {
            if let Presence::When(lit) = node {
                *lit = literal(new_name(lit.vidx()), lit.is_pos());
            }
        }
    }

    pub fn around(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        self.neighbours[node].iter().map(|&next| next as usize)
    }

    /// Takes all that can be reached from a node out of `open`, and returns it.
    fn take_reachable(&self, from: usize, open: &mut [bool]) -> Vec<usize> {
        let (mut reached, mut next) = (vec![from], 0);
        open[from] = false;
        while let Some(&node) = reached.get(next) {
            reached.extend(self.around(node).filter(|&other| std::mem::take(&mut open[other])));
            next += 1;
        }
        reached
    }

    pub fn components(&self, values: &[bool]) -> Vec<Component> {
        let mut open = self.values(values);
        let mut components = Vec::new();
        for node in 0..self.num_nodes() {
            if open[node] {
                components.push(self.take_reachable(node, &mut open));
            }
        }
        components
    }

    /// The minimal separators next to one component. Its rim cuts the rest of the graph into regions, and each
    /// region needs only the part of the rim that it touches. Of a region's components, the first is named.
    pub fn separators(&self, components: &[Component], of: usize) -> Vec<Separator> {
        let mut open: Vec<bool> = self.items.iter().map(|&node| node != Presence::Never).collect();
        components[of].iter().for_each(|&node| open[node] = false);
        let mut is_rim = vec![false; open.len()];
        for node in components[of].iter().flat_map(|&node| self.around(node)) {
            is_rim[node] |= std::mem::take(&mut open[node]);
        }
        let mut separators = Vec::new();
        for (beyond, other) in components.iter().enumerate() {
            if open[other[0]] {
                let region = self.take_reachable(other[0], &mut open);
                let touched = region.iter().flat_map(|&node| self.around(node));
                let rim = touched.filter(|&node| is_rim[node]);
                let lits = rim.filter_map(|node| self.items[node].lit()).collect();
                separators.push(Separator { beyond, lits });
            }
        }
        separators
    }
}

/// Takes the fixed variables out, and drops the networks that this decides. False if one of those is broken.
pub(super) fn substitute(networks: &mut Vec<Network>, fixed: &[Option<bool>]) -> bool {
    for node in networks.iter_mut().flat_map(|network| &mut network.items) {
        if let Presence::When(lit) = *node
            && let Some(value) = fixed[lit.vidx()]
        {
            *node = if value == lit.is_pos() { Presence::Always } else { Presence::Never };
        }
    }
    let mut decided = networks.extract_if(.., |network| network.vars().next().is_none());
    decided.all(|network| network.is_met_by(&[]))
}
