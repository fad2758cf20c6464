//! Rows in place of graphs, for solvers that know only rows. They keep the optimum, but not the count.
//!
//! Every present node but one root has a present neighbour as its parent, and a greater depth than that parent.
//! So parents lead from each node to the root, and a connected set has such a tree. Depths are compared bit
//! by bit, which takes `O(edges · log nodes)` clauses and no weight but 1 and -1.

use std::fmt;

use crate::limits::{MAX_ROWS, MAX_TERMS, MAX_VARIABLES};
use crate::{Graph, Limit, Literal, Meter, Node, Program, Relation, RowId, Var};

/// A program whose graphs have become rows. The original's variables and rows come first.
pub struct Spanned {
    pub program: Program,
    /// What each added variable stands for.
    roles: Vec<Role>,
    /// The first variable and the first row of each graph.
    starts: Vec<(Var, RowId)>,
}

/// What a variable says of a node.
#[derive(Clone, Copy)]
pub enum Role {
    Root(u32),
    /// The root is this node or an earlier one.
    Rooted(u32),
    Depth {
        node: u32,
        bit: u8,
    },
    Parent {
        node: u32,
        parent: u32,
    },
    /// The bits below `bit` make the node deeper than its parent.
    Deeper {
        node: u32,
        parent: u32,
        bit: u8,
    },
}

/// Nodes count from 1, and bits from 0.
impl fmt::Display for Role {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Root(node) => write!(out, "n{}_root", node + 1),
            Self::Rooted(node) => write!(out, "n{}_rooted", node + 1),
            Self::Depth { node, bit } => write!(out, "n{}_depth{bit}", node + 1),
            Self::Parent { node, parent } => write!(out, "n{}_parent_n{}", node + 1, parent + 1),
            Self::Deeper { node, parent, bit } => {
                write!(out, "n{}_deeper{bit}_n{}", node + 1, parent + 1)
            }
        }
    }
}

impl Spanned {
    /// The meter is charged for the new program.
    pub fn new(original: &Program, meter: &mut Meter<'_>) -> Result<Self, Limit> {
        // No graph adds more variables than this, three times as many rows, or nine times as many terms.
        let size = |graph: &Graph| graph.size().saturating_mul(usize::from(depth_bits(graph)) + 2);
        let added = original.graphs().iter().map(size).fold(0, usize::saturating_add);
        if added > MAX_VARIABLES.saturating_sub(original.num_vars())
            || original.num_rows() + 3 * added > MAX_ROWS
            || original.num_terms() + 9 * added > MAX_TERMS
        {
            return Err(Limit::Memory);
        }
        meter.take(original.bytes().saturating_add(added.saturating_mul(BYTES_PER_VARIABLE)))?;
        let mut spanned = Self { program: original.clone(), roles: Vec::new(), starts: Vec::new() };
        spanned.program.set_distinguishing(None);
        for graph in spanned.program.take_graphs() {
            let (vars, rows) = (spanned.program.num_vars(), spanned.program.num_rows());
            spanned.starts.push((Var::new(vars), RowId::new(rows)));
            spanned.span(&graph, meter)?;
        }
        Ok(spanned)
    }

    /// The place of the graph that a variable was added for, and its role there.
    pub fn role(&self, var: Var) -> Option<(usize, Role)> {
        let graph = self.starts.partition_point(|start| start.0 <= var).checked_sub(1)?;
        Some((graph, *self.roles.get(var.index() - self.starts[0].0.index())?))
    }

    /// The place of the graph that a row was added for.
    pub fn graph_of(&self, row: RowId) -> Option<usize> {
        self.starts.partition_point(|start| start.1 <= row).checked_sub(1)
    }

    fn span(&mut self, graph: &Graph, meter: &mut Meter<'_>) -> Result<(), Limit> {
        let (nodes, bits) = (graph.nodes(), depth_bits(graph));
        let depths: Vec<Vec<Var>> = (0..nodes.len() as u32)
            .map(|node| (0..bits).map(|bit| self.add(Role::Depth { node, bit })).collect())
            .collect();
        let mut parents = vec![Vec::new(); nodes.len()];
        for (a, b) in graph.edges() {
            meter.spend(64 * usize::from(bits))?;
            let arcs = [(a, b), (b, a)].map(|(node, parent)| {
                let arc = self.descent(node, parent, &depths);
                parents[node as usize].push(arc);
                arc
            });
            for end in [a, b] {
                self.compare(&arcs, Relation::AtMost, nodes[end as usize]);
            }
        }
        // Any one present node will do as the root, so the choice is not left to the solver.
        let anchor = nodes.iter().position(Option::is_none);
        let mut rooted = None;
        for (at, mut choices) in parents.into_iter().enumerate() {
            meter.spend(64)?;
            if anchor.is_none() {
                choices.push(self.root_if_first(at as u32, nodes[at], &mut rooted));
            }
            if anchor != Some(at) {
                self.compare(&choices, Relation::Equal, nodes[at]);
            }
        }
        Ok(())
    }

    /// A variable that makes `node` deeper than `parent`.
    fn descent(&mut self, node: u32, parent: u32, depths: &[Vec<Var>]) -> Var {
        let arc = self.add(Role::Parent { node, parent });
        let mut undecided = arc;
        let bits = depths[node as usize].iter().zip(&depths[parent as usize]);
        for (bit, (&ours, &theirs)) in bits.enumerate().rev() {
            let (decided, ours, theirs) = (!is(undecided), is(ours), is(theirs));
            if bit == 0 {
                self.clause([decided, ours]);
                self.clause([decided, !theirs]);
            } else {
                undecided = self.add(Role::Deeper { node, parent, bit: bit as u8 });
                self.clause([decided, ours, !theirs]);
                self.clause([decided, ours, is(undecided)]);
                self.clause([decided, !theirs, is(undecided)]);
            }
        }
        arc
    }

    /// A variable that holds for one node at most, and for none after a present one.
    fn root_if_first(&mut self, at: u32, node: Node, rooted: &mut Option<Var>) -> Var {
        let (root, now) = (self.add(Role::Root(at)), self.add(Role::Rooted(at)));
        let so_far: Vec<Var> = rooted.replace(now).into_iter().chain([root]).collect();
        self.compare(&so_far, Relation::Equal, Some(is(now)));
        self.compare(&[now], Relation::AtLeast, node);
        root
    }

    fn add(&mut self, role: Role) -> Var {
        self.roles.push(role);
        self.program.add_vars(1)
    }

    fn clause<const N: usize>(&mut self, mut any: [Literal; N]) {
        any.sort_unstable();
        self.program.add_clause(&any);
    }

    /// Holds the number of true variables against 1 where the node is present, and 0 where it is not.
    fn compare(&mut self, vars: &[Var], relation: Relation, node: Node) {
        let mut terms: Vec<_> = vars.iter().map(|&var| (var, 1)).collect();
        terms.extend(node.map(|it| (it.var, if it.value { -1 } else { 1 })));
        terms.sort_unstable();
        self.program.add_row(&terms, relation, i64::from(node.is_none_or(|it| !it.value)));
    }
}

/// With its role, its cost and its share of the rows.
const BYTES_PER_VARIABLE: usize = 200;

fn is(var: Var) -> Literal {
    Literal { var, value: true }
}

/// Enough for a path through all nodes.
fn depth_bits(graph: &Graph) -> u8 {
    graph.nodes().len().max(2).next_power_of_two().ilog2() as u8
}
