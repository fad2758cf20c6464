//! The nodes and edges of a GRAPH on this board.

use std::collections::BTreeMap;

use gridproof_program::{Literal, Node, Var};

use super::budget::{Grounded, Table};
use super::formula::{Formula, Truth};
use super::graph_loops::Visit;
use super::{Halt, Pass};
use crate::board::Cell;
use crate::limits::MAX_TERMS;
use crate::model::{Count, Graph, Loops, Nodes, PieceList};

/// With its cell, and in the lists from which the graph is made.
pub(super) const BYTES_PER_NODE: usize = 32;
pub(super) const BYTES_PER_EDGE: usize = 24;

/// The first nodes are cells. Each further one is an edge or a placement, which joins some of those.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Network {
    /// In reading order.
    pub cells: Vec<Cell>,
    pub nodes: Vec<Node>,
    pub edges: Vec<(u32, u32)>,
}

impl Network {
    pub fn node_of(&self, cell: Cell) -> Option<u32> {
        self.cells.binary_search(&cell).ok().map(|at| at as u32)
    }

    /// Adds a node beside some others.
    pub fn attach(&mut self, node: Node, ends: impl IntoIterator<Item = u32>) {
        let new = self.nodes.len() as u32;
        self.nodes.push(node);
        self.edges.extend(ends.into_iter().map(|end| (end, new)));
    }

    /// For each node, its cell or the first that it joins.
    pub fn homes(&self) -> Vec<Cell> {
        let mut homes = self.cells.clone();
        homes.resize(self.nodes.len(), Cell(0));
        let attached = self.edges.iter().rev().filter(|edge| edge.1 as usize >= self.cells.len());
        attached.for_each(|&(end, node)| homes[node as usize] = self.cells[end as usize]);
        homes
    }
}

/// What a network is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// An edge must be absent with either end, as it would else be a group of its own.
    Connected,
    Acyclic,
    Groups,
}

impl Pass<'_> {
    pub fn network(&mut self, graph: &Graph, purpose: Purpose) -> Grounded<Network> {
        let (members, joined) = match &graph.nodes {
            Nodes::Pieces(pieces) => return self.network_of_pieces(pieces, purpose),
            Nodes::Cells { members, joined } => (members, joined),
        };
        let (mut nodes, mut named, pending_terms) = (Vec::new(), Vec::new(), self.pending_terms);
        self.for_each(&members.variables[0], |pass, member| {
            pass.pending_terms = pending_terms;
            let filter = pass.filter(members, Visit::Any)?;
            match pass.truth(&filter)? {
                Truth::Known(false) => return Ok(()),
                Truth::Known(true) => nodes.push((member.cell(), None)),
                Truth::Open(literal) => nodes.push((member.cell(), Some(literal))),
            }
            pass.budget.grow(Table::Graphs, BYTES_PER_NODE + 2 * BYTES_PER_EDGE)
        })?;
        nodes.sort_unstable();
        let (cells, nodes) = nodes.into_iter().unzip();
        let mut network = Network { cells, nodes, edges: Vec::new() };
        let Some(joined) = joined else {
            for (node, &cell) in (0..).zip(&network.cells) {
                self.budget.spend(32)?;
                let later = self.model.lattice.sides().iter().filter(|&&side| side > (0, 0));
                let spots =
                    later.filter_map(|&side| self.geometry.step(self.geometry.spot(cell), side));
                named.extend(
                    spots.filter_map(|it| Some((node, network.node_of(self.geometry.cell(it))?))),
                );
            }
            return Ok(Network { edges: named, ..network });
        };
        for (ends, mut truths) in self.joined_pairs(&network, members, joined)? {
            truths.dedup();
            let mut exists = Formula::any(truths.into_iter().map(Formula::from));
            if purpose == Purpose::Connected && exists.known().is_none() {
                let present = ends.iter().filter_map(|&end| network.nodes[end as usize]);
                exists = present.fold(exists, |all, end| all.and(Truth::Open(end).into()));
            }
            match self.truth(&exists)? {
                Truth::Known(exists) => network.edges.extend(exists.then_some((ends[0], ends[1]))),
                Truth::Open(literal) => network.attach(Some(literal), ends),
            }
        }
        self.pending_terms = pending_terms;
        Ok(network)
    }

    /// The pairs of nodes that a `joined` clause names, with its condition from each end.
    fn joined_pairs(
        &mut self,
        network: &Network,
        members: &Loops,
        joined: &Loops,
    ) -> Grounded<BTreeMap<[u32; 2], Vec<Truth>>> {
        let (mut pairs, pending_terms) = (BTreeMap::<_, Vec<_>>::new(), self.pending_terms);
        self.budget.watch_loops();
        self.for_cells(members.variables[0].binding, &network.cells, |pass, from| {
            pass.for_each(&joined.variables[0], |pass, to| {
                let [Some(from), Some(to)] = [from, to].map(|it| network.node_of(it.cell())) else {
                    return Ok(());
                };
                pass.pending_terms = pending_terms;
                let filter =
                    if from == to { false.into() } else { pass.filter(joined, Visit::Any)? };
                if filter.known() != Some(false) {
                    pairs
                        .entry([from.min(to), from.max(to)])
                        .or_default()
                        .push(pass.truth(&filter)?);
                    pass.budget.grow(Table::Graphs, BYTES_PER_NODE + 4 * BYTES_PER_EDGE)?;
                }
                if pairs.len() > MAX_TERMS {
                    Err(Halt::past(MAX_TERMS, "edges"))
                } else {
                    pass.budget.spend(32)
                }
            })
        })?;
        Ok(pairs)
    }

    fn network_of_pieces(&mut self, pieces: &PieceList, purpose: Purpose) -> Grounded<Network> {
        let (mut vars, mut holders) = (Vec::new(), BTreeMap::<Cell, Vec<Var>>::new());
        self.counted(&Count { pieces: pieces.clone(), place: None }, &mut vars)?;
        let mut held = Vec::with_capacity(vars.len());
        for &var in &vars {
            let placement = self.tables.placements.list.at(var.index());
            let cells = self.geometry.cells_held(placement);
            if purpose == Purpose::Acyclic && cells.len() != 2 {
                let name = self.model.placement_name(self.board, placement);
                return Err(Halt::misfit(format!(
                    "`acyclic` takes pieces that fill two cells, which {name} does not"
                )));
            }
            self.budget.grow(Table::Graphs, BYTES_PER_NODE + 2 * cells.len() * BYTES_PER_EDGE)?;
            self.budget.spend(32 * cells.len())?;
            cells.iter().for_each(|&cell| holders.entry(cell).or_default().push(var));
            held.push(cells);
        }
        let mut network =
            Network { cells: holders.keys().copied().collect(), ..Network::default() };
        for here in holders.into_values() {
            // A cell without placements lies on no cycle, so it may as well be there.
            let is_held =
                if purpose == Purpose::Acyclic { true.into() } else { Formula::some_of(here) };
            network.nodes.push(self.truth(&is_held)?.literal());
        }
        for (var, cells) in vars.into_iter().zip(held).filter(|it| it.1.len() > 1) {
            let ends = Vec::from_iter(cells.into_iter().filter_map(|cell| network.node_of(cell)));
            network.attach(Some(Literal { var, value: true }), ends);
        }
        Ok(network)
    }
}
