//! Programs that König's theorem solves: packing or covering in a bipartite graph.
//!
//! Either each variable is an edge between the two rows that hold it, or each row is an edge between its
//! two variables. A maximum matching and a least vertex cover have the same size, so one of them gives
//! the solution and the other the witness of its bound.

mod graph;

use std::cell::RefCell;

use super::problem::Problem;
use super::task::{Halt, Task};
use crate::engine::Request;
use crate::program::{
    Assignment, Claim, Limit, Outcome, Program, Relation, Row, RowId, Sense, Var, Witness,
};
use graph::{Graph, NONE};

const BYTES_PER_ITEM: usize = 16;
/// Buffers for more edges than this are freed after use.
const KEPT_EDGES: usize = 1 << 16;

#[derive(Default)]
struct Scratch {
    graph: Graph,
    edges: Vec<[u32; 2]>,
    /// The variable or row that each edge stands for, once the edges are sifted.
    owners: Vec<u32>,
    /// The vertices that are decided before the matching, and so left out of it.
    settled: Vec<bool>,
}

impl Scratch {
    /// Keeps the edges that have two ends, neither of them settled, and loads them.
    fn load(&mut self) -> Result<(), Misfit> {
        let Self { graph, edges, owners, settled } = self;
        owners.clear();
        owners.resize(edges.len(), 0);
        let is_open = |end: u32| settled.get(end as usize) == Some(&false);
        let mut kept = 0;
        // Without a branch on the edge, as those to keep follow no pattern.
        for at in 0..edges.len() {
            let edge = edges[at];
            (edges[kept], owners[kept]) = (edge, at as u32);
            kept += usize::from(is_open(edge[0]) & is_open(edge[1]));
        }
        edges.truncate(kept);
        if graph.load(settled.len(), edges) { Ok(()) } else { Err(ODD_CYCLE) }
    }
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// Why a program is not for this engine.
pub(super) type Misfit = &'static str;

const ODD_CYCLE: Misfit = "its graph has an odd cycle, so it is not bipartite";

/// Solves the program, or says why it is no bipartite graph.
pub(super) fn solve(program: &Program, request: &Request<'_>) -> Result<Outcome, Misfit> {
    let cost = program.costs().first().copied().unwrap_or(-1);
    if cost == 0 || program.costs().iter().any(|&other| other != cost) {
        return Err("its variables do not all count the same in the objective");
    }
    let fits = |row: Row<'_>| match (row.relation(), row.rhs()) {
        _ if !row.is_unit() => false,
        (Relation::AtMost, 1) | (Relation::AtMost | Relation::Equal, 0) => cost < 0,
        (Relation::AtLeast, 1) => cost > 0 && !row.vars().is_empty(),
        _ => false,
    };
    if !program.rows().all(fits) {
        return Err(
            "its rows are not all \"at most one\" under a maximum, or \"at least one\" under a minimum",
        );
    }
    let items = program.num_terms() + program.num_vars() + program.num_rows();
    if items * BYTES_PER_ITEM > request.memory_limit {
        return Ok(Claim::Stopped { limit: Limit::Memory, best: None, bound: None }.into());
    }
    SCRATCH.with_borrow_mut(|scratch| {
        let mut run = Run { program, request, cost, scratch };
        let has_pairs_only = program.rows().all(|row| row.vars().len() <= 2 || row.rhs() == 0);
        let mut outcome = run.with_variables_as_edges();
        if outcome.is_err() && has_pairs_only {
            outcome = run.with_rows_as_edges();
        }
        if scratch.owners.len().max(scratch.edges.len()) > KEPT_EDGES {
            *scratch = Scratch::default();
        }
        outcome
    })
}

/// Settles a part that is a bipartite graph, and leaves any other as it is.
pub(super) fn try_part(task: &mut Task<'_>) -> Result<(), Halt> {
    let problem = task.problem;
    let positive = problem.constraints().all(|c| c.lits.iter().all(|lit| lit.is_positive()));
    let covering = problem.constraints().all(|constraint| constraint.is_clause());
    if !positive || !covering && !problem.constraints().all(|c| c.is_at_most_one()) {
        return Ok(());
    }
    match solve(&restate(problem, covering), task.request).map(|outcome| outcome.claim) {
        Ok(Claim::Optimal(solution)) => {
            task.offer(
                &solution.values().iter().map(|&value| value == covering).collect::<Vec<_>>(),
            );
            task.settle();
            Ok(())
        }
        _ => task.check_time(),
    }
}

/// Clauses as they are, or else at-most-one rows over the negated variables.
fn restate(problem: &Problem, covering: bool) -> Program {
    let (sign, relation) = if covering { (1, Relation::AtLeast) } else { (-1, Relation::AtMost) };
    let mut program = Program::default();
    program.set_objective(Sense::Minimize, 0);
    program.add_vars(problem.num_vars());
    program.costs_mut().iter_mut().zip(&problem.costs).for_each(|(to, cost)| *to = sign * cost);
    let mut vars = Vec::new();
    for constraint in problem.constraints() {
        vars.clear();
        vars.extend(constraint.lits.iter().map(|lit| Var::new(lit.var())));
        program.add_unit_row(&vars, relation, 1);
    }
    program
}

struct Run<'a> {
    program: &'a Program,
    request: &'a Request<'a>,
    /// What each variable costs: below 0 in a packing, above in a covering.
    cost: i64,
    scratch: &'a mut Scratch,
}

impl Run<'_> {
    /// The rows that allow nothing. In a witness they cancel their variables' gain for free.
    fn bans(&self) -> impl Iterator<Item = (usize, Row<'_>)> {
        self.program.rows().enumerate().filter(|(_, row)| row.rhs() == 0)
    }

    /// A matching, or an edge cover.
    fn with_variables_as_edges(&mut self) -> Result<Outcome, Misfit> {
        let (program, packing) = (self.program, self.cost < 0);
        let Scratch { edges, settled, .. } = &mut *self.scratch;
        edges.clear();
        edges.resize(program.num_vars(), [NONE; 2]);
        for (id, row) in program.rows().enumerate().filter(|(_, row)| row.rhs() == 1) {
            for var in row.vars() {
                let ends = &mut edges[var.index()];
                if ends[1] != NONE {
                    return Err(
                        "it is no graph: a variable is in three rows, and a row has three variables",
                    );
                }
                ends[usize::from(ends[0] != NONE)] = id as u32;
            }
        }
        let mut values = vec![false; program.num_vars()];
        settled.clear();
        settled.resize(program.num_rows(), false);
        if packing {
            values.fill(true);
            for row in program.rows().filter(|row| row.rhs() == 0) {
                for var in row.vars() {
                    (values[var.index()], edges[var.index()]) = (false, [NONE; 2]);
                }
            }
            // A variable that is in one row only is that row's best choice.
            for (value, &[one, other]) in
                values.iter_mut().zip(edges.iter()).filter(|(_, e)| e[0] != NONE)
            {
                *value = other == NONE && !std::mem::replace(&mut settled[one as usize], true);
            }
        }
        self.scratch.load()?;
        let Scratch { graph, edges, owners, .. } = &mut *self.scratch;
        let is_maximum = graph.maximise(self.request);
        for (&edge, &var) in edges.iter().zip(owners.iter()) {
            values[var as usize] = graph.claim(edge);
        }
        if !packing {
            for row in program.rows() {
                if !row.vars().iter().any(|var| values[var.index()]) {
                    values[row.vars()[0].index()] = true;
                }
            }
        }
        if !is_maximum {
            return Ok(Claim::Stopped {
                limit: Limit::Time,
                best: Some(values.into()),
                bound: None,
            }
            .into());
        }
        let Scratch { graph, settled, .. } = &*self.scratch;
        let rows = (0..program.num_rows()).filter(|&id| settled[id] || graph.covers(id) == packing);
        Ok(self.optimal(values, rows))
    }

    /// An independent set, or a vertex cover.
    fn with_rows_as_edges(&mut self) -> Result<Outcome, Misfit> {
        let (program, packing) = (self.program, self.cost < 0);
        let Scratch { edges, settled, .. } = &mut *self.scratch;
        settled.clear();
        settled.resize(program.num_vars(), false);
        let mut rows = Vec::new();
        for (id, row) in program.rows().enumerate() {
            if row.rhs() == 0 {
                row.vars().iter().for_each(|var| settled[var.index()] = true);
            } else if let ([needed], false) = (row.vars(), packing)
                && !std::mem::replace(&mut settled[needed.index()], true)
            {
                rows.push(id);
            }
        }
        edges.clear();
        edges.extend(program.rows().map(|row| match *row.vars() {
            [one, other] => [one.index() as u32, other.index() as u32],
            _ => [NONE; 2],
        }));
        self.scratch.load()?;
        let Scratch { graph, edges, owners, settled } = &mut *self.scratch;
        if !graph.maximise(self.request) {
            let best = Some(vec![!packing; program.num_vars()].into());
            return Ok(Claim::Stopped { limit: Limit::Time, best, bound: None }.into());
        }
        rows.extend(
            (0..edges.len()).filter(|&at| graph.claim(edges[at])).map(|at| owners[at] as usize),
        );
        let values =
            (0..settled.len()).map(|var| (settled[var] || graph.covers(var)) != packing).collect();
        Ok(self.optimal(values, rows.into_iter()))
    }

    fn optimal(&self, values: Vec<bool>, rows: impl Iterator<Item = usize>) -> Outcome {
        let mut multipliers = Vec::with_capacity(self.program.num_rows());
        let rows = rows.chain(self.bans().map(|(id, _)| id));
        multipliers.extend(rows.map(|id| (RowId::new(id), self.cost)));
        let mut outcome = Outcome::from(Claim::Optimal(Assignment::from(values)));
        outcome.witness = Some(Witness::new(multipliers, 1));
        outcome.stats.add("pushes", self.scratch.graph.pushes);
        outcome
    }
}
