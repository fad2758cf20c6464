//! Programs that König's theorem solves: packing or covering in a bipartite graph.
//!
//! Either each variable is an edge between the two rows that hold it, or each row is an edge between its
//! two variables. A maximum matching and a least vertex cover have the same size, so one of them gives
//! the solution and the other the witness of its bound.

mod graph;
mod part;

use std::cell::RefCell;

use graph::{Graph, NONE};
use gridproof_program::limits::MAX_ROWS;
use gridproof_program::{
    Assignment, Claim, Limit, Outcome, Program, Relation, Request, Row, RowId, Witness,
};
pub(super) use part::try_part;

const BYTES_PER_ITEM: usize = 12;
/// Buffers for more variables, rows and terms than this are freed after use.
const KEPT_ITEMS: usize = 1 << 18;

/// The rows that hold a variable, in four bytes: their number times [`Ends::ONE`], plus the sum of their ids.
#[derive(Clone, Copy)]
struct Ends(u32);

impl Ends {
    const ONE: u32 = 1 << 30;
    const BANNED: Self = Self(3 * Self::ONE);

    #[inline]
    fn count(self) -> u32 {
        self.0 / Self::ONE
    }

    /// The other row, given one. It is beyond every id unless there are two.
    #[inline]
    fn other(self, row: u32) -> u32 {
        self.0.wrapping_sub(2 * Self::ONE + row)
    }
}

const _: () = assert!(2 * MAX_ROWS < Ends::ONE as usize);

#[derive(Default)]
struct Scratch {
    graph: Graph,
    /// For each variable, where it is an edge.
    ends: Vec<Ends>,
    /// For each row, where it is an edge.
    edges: Vec<[u32; 2]>,
    /// The row that each edge stands for, once the edges are sifted.
    owners: Vec<u32>,
    /// The vertices that are decided before the matching, and so left out of it.
    settled: Vec<bool>,
}

fn items(program: &Program) -> usize {
    program.num_terms() + program.num_vars() + program.num_rows()
}

impl Scratch {
    fn free_if_large(&mut self, program: &Program) {
        if items(program) > KEPT_ITEMS {
            *self = Self::default();
        }
    }

    /// Keeps the edges that have two ends, neither of them settled, and loads them.
    fn load(&mut self) -> Result<(), Misfit> {
        let Self { graph, edges, owners, settled, .. } = self;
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
    if !program.graphs().is_empty() {
        return Err("it has a graph, which a matching cannot take");
    }
    let common_cost = program.common_cost().or_else(|| {
        let first = program.costs().first().copied().unwrap_or(-1);
        program.costs().iter().all(|&cost| cost == first).then_some(first)
    });
    let Some(cost) = common_cost.filter(|&cost| cost != 0) else {
        return Err("its variables do not all count the same in the objective");
    };
    let mut bans = Vec::new();
    let fits = |(id, row): (usize, Row<'_>)| match (row.relation(), row.rhs()) {
        _ if !row.is_unit() => false,
        (Relation::AtMost, 1) => cost < 0,
        (Relation::AtMost | Relation::Equal, 0) => {
            bans.push(RowId::new(id));
            cost < 0
        }
        (Relation::AtLeast, 1) => cost > 0 && !row.vars().is_empty(),
        _ => false,
    };
    if !program.rows().enumerate().all(fits) {
        return Err(
            "its rows are not all \"at most one\" under a maximum, or \"at least one\" under a minimum",
        );
    }
    if items(program) * BYTES_PER_ITEM > request.memory_limit {
        return Ok(Claim::Stopped { limit: Limit::Memory, best: None, bound: None }.into());
    }
    SCRATCH.with_borrow_mut(|scratch| {
        let mut run = BipartiteProgram { program, request, cost, bans, scratch };
        let is_pair = |row: Row<'_>| row.vars().len() <= 2 || row.rhs() == 0;
        let mut outcome = run.with_variables_as_edges();
        if outcome.is_err() && program.rows().all(is_pair) {
            outcome = run.with_rows_as_edges();
        }
        scratch.free_if_large(program);
        outcome
    })
}

struct BipartiteProgram<'a> {
    program: &'a Program,
    request: &'a Request<'a>,
    /// What each variable costs: below 0 in a packing, above in a covering.
    cost: i64,
    /// The rows that allow nothing. In a witness they cancel their variables' gain for free.
    bans: Vec<RowId>,
    scratch: &'a mut Scratch,
}

impl BipartiteProgram<'_> {
    /// A matching, or an edge cover.
    fn with_variables_as_edges(&mut self) -> Result<Outcome, Misfit> {
        let (program, packing) = (self.program, self.cost < 0);
        let Scratch { graph, ends, settled, .. } = &mut *self.scratch;
        ends.clear();
        ends.resize(program.num_vars(), Ends(0));
        let ends = &mut ends[..];
        for (id, row) in (0..).zip(program.rows()).filter(|(_, row)| row.rhs() == 1) {
            for var in row.vars() {
                if ends[var.index()].count() == 2 {
                    return Err(
                        "it is no graph: a variable is in three rows, and a row has three variables",
                    );
                }
                ends[var.index()].0 += Ends::ONE + id;
            }
        }
        let mut values = vec![false; program.num_vars()];
        settled.clear();
        settled.resize(program.num_rows(), false);
        let settled = &mut settled[..];
        if packing {
            let banned = self.bans.iter().flat_map(|&id| program.row(id).vars());
            banned.for_each(|var| ends[var.index()] = Ends::BANNED);
            for (value, ends) in values.iter_mut().zip(&*ends).filter(|(_, ends)| ends.count() < 2)
            {
                // A variable that is in one row only is that row's best choice.
                *value = ends.count() == 0
                    || !std::mem::replace(&mut settled[(ends.0 - Ends::ONE) as usize], true);
            }
        }
        let (ends, settled) = (&*ends, &*settled);
        let neighbours = (0..program.num_rows() as u32).map(|id| {
            let vars = program.row(RowId::new(id as usize)).vars();
            let len = if settled[id as usize] { 0 } else { vars.len() };
            vars[..len].iter().map(move |var| {
                let other = ends[var.index()].other(id);
                let is_row = (other as usize) < settled.len();
                (other, is_row & !settled[(other as usize).min(settled.len() - 1)])
            })
        });
        if !graph.load_neighbours(neighbours, program.num_terms()) {
            return Err(ODD_CYCLE);
        }
        let is_maximum = graph.maximise(self.request);
        for [id, mate] in graph.matched() {
            let vars = program.row(RowId::new(id as usize)).vars();
            let shared = vars.iter().find(|var| ends[var.index()].other(id) == mate);
            values[shared.expect("an edge is a variable").index()] = true;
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
        // Without a branch, as the rows of the cover follow no pattern.
        let (mut rows, mut len) = (vec![RowId::new(0); settled.len() + 1], 0);
        for (id, &is_settled) in settled.iter().enumerate() {
            rows[len] = RowId::new(id);
            len += usize::from(is_settled | (graph.covers(id) == packing));
        }
        Ok(self.optimal(values, &rows[..len]))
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
                rows.push(RowId::new(id));
            }
        }
        edges.clear();
        edges.extend(program.rows().map(|row| match *row.vars() {
            [one, other] => [one.index() as u32, other.index() as u32],
            _ => [NONE; 2],
        }));
        self.scratch.load()?;
        let Scratch { graph, edges, owners, settled, .. } = &mut *self.scratch;
        if !graph.maximise(self.request) {
            let best = Some(vec![!packing; program.num_vars()].into());
            return Ok(Claim::Stopped { limit: Limit::Time, best, bound: None }.into());
        }
        rows.extend(
            (0..edges.len())
                .filter(|&at| graph.claim(edges[at]))
                .map(|at| RowId::new(owners[at] as usize)),
        );
        let values =
            (0..settled.len()).map(|var| (settled[var] || graph.covers(var)) != packing).collect();
        Ok(self.optimal(values, &rows))
    }

    fn optimal(&mut self, values: Vec<bool>, rows: &[RowId]) -> Outcome {
        let pushes = self.scratch.graph.pushes;
        self.scratch.free_if_large(self.program);
        let multipliers = rows.iter().chain(&self.bans).map(|&id| (id, self.cost)).collect();
        let mut outcome = Outcome::from(Claim::Optimal(Assignment::from(values)));
        outcome.witness = Some(Witness::new(multipliers, 1));
        outcome.stats.add("pushes", pushes);
        outcome
    }
}
