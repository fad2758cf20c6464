//! `connected(…)` as a graph of the program.

use gridproof_program::{Assignment, Graph, Literal, Node, Var};

use super::budget::{Grounded, Table, reserve};
use super::formula::Truth;
use super::scope::Member;
use super::{Halt, Pass};
use crate::board::Cell;
use crate::limits::MAX_TERMS;
use crate::model::{Contact, Count, Loops, PieceList};

/// With its cell, and in the lists from which the graph is made.
const BYTES_PER_NODE: usize = 32;
const BYTES_PER_EDGE: usize = 24;

/// The way back from a graph.
pub(super) struct GraphOrigin {
    pub rule_index: usize,
    pub member: Member,
    /// Each node's cell, or its placement's. A last node without one is the board's surround.
    pub cells: Vec<Cell>,
}

impl Pass<'_> {
    pub fn connect_cells(&mut self, members: &Loops, has_outside: bool) -> Grounded {
        let mut nodes = Vec::new();
        self.for_each(&members.variables[0], |pass, member| {
            pass.pending_terms = 0;
            let filter = pass.filter(members)?;
            match pass.truth(&filter)? {
                Truth::Known(false) => return Ok(()),
                Truth::Known(true) => nodes.push((member.cell(), None)),
                Truth::Open(literal) => nodes.push((member.cell(), Some(literal))),
            }
            pass.budget.grow(Table::Graphs, BYTES_PER_NODE + 2 * BYTES_PER_EDGE)
        })?;
        nodes.sort_unstable();
        let (cells, mut nodes): (Vec<_>, Vec<Node>) = nodes.into_iter().unzip();
        let (geometry, outside, mut edges) = (self.geometry, cells.len() as u32, Vec::new());
        for (node, &cell) in (0..).zip(&cells) {
            self.budget.spend(32)?;
            for side in [(-1, 0), (0, -1), (0, 1), (1, 0)] {
                let other = match geometry.step(geometry.spot(cell), side) {
                    Some(spot) if side > (0, 0) => {
                        cells.binary_search(&geometry.cell(spot)).ok().map(|at| at as u32)
                    }
                    Some(_) => None,
                    None => has_outside.then_some(outside),
                };
                edges.extend(other.map(|other| (node, other)));
            }
        }
        nodes.extend(has_outside.then_some(None));
        self.add_graph(nodes, edges, cells)
    }

    pub fn connect_pieces(&mut self, pieces: &PieceList) -> Grounded {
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
        self.add_graph(
            vars.iter().map(|&var| Some(Literal { var, value: true })).collect(),
            edges,
            cells,
        )
    }

    /// Leaves out one that always holds.
    fn add_graph(
        &mut self,
        nodes: Vec<Node>,
        edges: Vec<(u32, u32)>,
        cells: Vec<Cell>,
    ) -> Grounded {
        let graph = Graph::new(nodes, edges);
        let is_fixed = graph.nodes().iter().all(Option::is_none);
        if graph.nodes().len() > 1 && !(is_fixed && graph.holds(&Assignment::from(Vec::new()))) {
            let rule_index = self.tables.first_rows.len() - 1;
            self.tables.graphs.push(GraphOrigin { rule_index, member: self.member, cells });
            self.program.add_graph(graph);
        }
        Ok(())
    }
}
