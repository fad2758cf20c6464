//! The SAT family's own form of a graph that must be connected, and the separators that show where it is not.

use gridproof_program::Graph;
use rustsat::types::Lit;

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
    pub nodes: Vec<Presence>,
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
        let nodes = graph.nodes().iter().map(|node| match node {
            Some(it) => Presence::When(literal(it.var.index(), it.value)),
            None => Presence::Always,
        });
        let neighbours = (0..nodes.len() as u32).map(|node| graph.neighbours(node).to_vec());
        Self { nodes: nodes.collect(), neighbours: neighbours.collect() }
    }

    pub fn vars(&self) -> impl Iterator<Item = usize> + '_ {
        self.nodes.iter().filter_map(|node| node.lit()).map(Lit::vidx)
    }

    pub fn rename(&mut self, new_name: impl Fn(usize) -> usize) {
        for node in &mut self.nodes {
            if let Presence::When(lit) = node {
                *lit = literal(new_name(lit.vidx()), lit.is_pos());
            }
        }
    }

    fn around(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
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
        let is_present = |node: &Presence| match *node {
            Presence::When(lit) => holds(lit, values),
            decided => decided == Presence::Always,
        };
        let mut open: Vec<bool> = self.nodes.iter().map(is_present).collect();
        let mut components = Vec::new();
        for node in 0..open.len() {
            if open[node] {
                components.push(self.take_reachable(node, &mut open));
            }
        }
        components
    }

    /// The minimal separators next to one component. Its rim cuts the rest of the graph into regions, and each
    /// region needs only the part of the rim that it touches. Of a region's components, the first is named.
    pub fn separators(&self, components: &[Component], of: usize) -> Vec<Separator> {
        let mut open: Vec<bool> = self.nodes.iter().map(|&node| node != Presence::Never).collect();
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
                let lits = rim.filter_map(|node| self.nodes[node].lit()).collect();
                separators.push(Separator { beyond, lits });
            }
        }
        separators
    }
}

/// Takes the fixed variables out, and drops the networks that this decides. False if one of those is in pieces.
pub(super) fn substitute(networks: &mut Vec<Network>, fixed: &[Option<bool>]) -> bool {
    for node in networks.iter_mut().flat_map(|network| &mut network.nodes) {
        if let Presence::When(lit) = *node
            && let Some(value) = fixed[lit.vidx()]
        {
            *node = if value == lit.is_pos() { Presence::Always } else { Presence::Never };
        }
    }
    let mut decided = networks.extract_if(.., |network| network.vars().next().is_none());
    decided.all(|network| network.components(&[]).len() <= 1)
}
