//! `connected(…)` and `acyclic(…)` as graphs of the program.

use gridproof_program::{Assignment, Graph, Literal, Var};

use super::budget::{Grounded, Table, reserve};
use super::networks::{BYTES_PER_EDGE, BYTES_PER_NODE, Purpose};
use super::scope::Member;
use super::{Halt, Pass};
use crate::board::Cell;
use crate::limits::MAX_TERMS;
use crate::model::{self, Contact, Count, Nodes, PieceList};

/// The way back from a graph.
pub(super) struct GraphOrigin {
    pub rule_index: usize,
    pub member: Member,
    /// Each node's cell, or its placement's. A last node without one is the board's surround.
    pub cells: Vec<Cell>,
}

impl Pass<'_> {
    pub fn connect(&mut self, graph: &model::Graph, has_outside: bool) -> Grounded {
        if let Nodes::Pieces(pieces) = &graph.nodes {
            return self.connect_pieces(pieces);
        }
        let (geometry, mut network) = (self.geometry, self.network(graph, Purpose::Connected)?);
        let cells = network.homes();
        if has_outside {
            let sides = self.model.lattice.sides();
            let is_at_edge =
                |cell| sides.iter().any(|&it| geometry.step(geometry.spot(cell), it).is_none());
            let at_edge = (0..).zip(&network.cells).filter(|it| is_at_edge(*it.1)).map(|it| it.0);
            network.attach(None, Vec::from_iter(at_edge));
        }
        self.add_graph(Graph::new(network.nodes, network.edges), cells)
    }

    pub fn forbid_cycles(&mut self, graph: &model::Graph) -> Grounded {
        let network = self.network(graph, Purpose::Acyclic)?;
        let cells = network.homes();
        self.add_graph(Graph::new(network.nodes, network.edges).acyclic(), cells)
    }

    fn connect_pieces(&mut self, pieces: &PieceList) -> Grounded {
        let (mut vars, mut met) = (Vec::new(), Vec::new());
        self.counted(&Count { pieces: pieces.clone(), place: None }, &mut vars)?;
        self.budget.grow(Table::Graphs, vars.len() * BYTES_PER_NODE)?;
        self.tables.placements.cells_met(Contact::At, |cell| met.push(cell));
        let (mut edges, mut here) = (Vec::new(), Vec::new());
        for cell in met {
            here.clear();
            self.tables.placements.meeting(Contact::At, &[cell], &mut here);
            let clique: Vec<_> =
                here.iter().filter_map(|var| Some(vars.binary_search(var).ok()? as u32)).collect();
            let pairs = clique.len() * clique.len().saturating_sub(1) / 2;
            if edges.len() + pairs > MAX_TERMS {
                return Err(Halt::past(MAX_TERMS, "pairs of placements that share a cell"));
            }
            self.budget.grow(Table::Graphs, pairs * BYTES_PER_EDGE)?;
            self.budget.spend(here.len() + 16 * pairs)?;
            reserve(&mut edges, pairs)?;
            for (at, &node) in clique.iter().enumerate() {
                edges.extend(clique[..at].iter().map(|&other| (other, node)));
            }
        }
        let cell = |var: &Var| self.tables.placements.list.at(var.index()).cell;
        let cells = vars.iter().map(cell).collect();
        let nodes = vars.iter().map(|&var| Some(Literal { var, value: true })).collect();
        self.add_graph(Graph::new(nodes, edges), cells)
    }

    /// Leaves out one that always holds.
    pub fn add_graph(&mut self, graph: Graph, cells: Vec<Cell>) -> Grounded {
        let is_fixed = graph.nodes().iter().all(Option::is_none);
        if graph.nodes().len() > 1 && !(is_fixed && graph.holds(&Assignment::from(Vec::new()))) {
            let rule_index = self.tables.first_rows.len() - 1;
            self.tables.graphs.push(GraphOrigin { rule_index, member: self.member, cells });
            self.program.add_graph(graph);
        }
        Ok(())
    }
}
