//! From a model and a board to a program, and the way back from a variable to its placement and from a
//! row to its rule.
//!
//! The grounder merges repeated terms and drops duplicate and always-true rows, and that is all: it never
//! fixes or removes a placement. The placements are the first variables, in row-major order.

mod arithmetic;
mod assignment;
mod auxiliaries;
mod budget;
mod cells;
mod conditions;
mod counts;
mod entries;
mod expectations;
mod families;
mod formula;
mod gates;
mod geometry;
mod graph_loops;
mod graphs;
mod groups;
mod implied;
mod list;
mod logic;
mod memo;
mod names;
mod networks;
mod numbers;
mod origins;
mod placements;
mod program_file;
mod rows;
mod rules;
mod runs;
mod scope;
mod sums;
#[cfg(test)]
mod tests;
mod weights;

use std::sync::Arc;

use budget::Budget;
pub use budget::Halt;
pub use geometry::Geometry;
use gridproof_program::{Program, Request};
pub use list::PlacementList;
pub use origins::Origin;
use placements::Placements;
use rows::RowIndex;
use scope::{Member, Scope};

use crate::board::Board;
use crate::model::Model;

/// With more placements than this, what served only to write the rows is freed for the engines to use.
const KEPT_PLACEMENTS: usize = 1 << 16;

/// One board's program with the way back to the board. Its buffers serve board after board.
#[derive(Default)]
pub struct Ground {
    program: Arc<Program>,
    tables: Tables,
}

#[derive(Default)]
struct Tables {
    placements: Placements,
    scope: Scope,
    /// Each parameter's value on this board, if it has one.
    params: Vec<Option<i64>>,
    index: RowIndex,
    keeps_duplicates: bool,
    /// Each rule's first row, and then those of the objective and of what follows for groups.
    first_rows: Vec<u32>,
    /// For each row, the member of its rule's family that it is about.
    members: Vec<Member>,
    /// For each auxiliary variable, the rows that define it.
    definitions: Vec<std::ops::Range<u32>>,
    conditions: auxiliaries::Conditions,
    records: origins::Records,
    graphs: Vec<graphs::GraphOrigin>,
    groups: gates::Groups,
    spare: sums::Spare,
}

/// The grounding of one board.
struct Pass<'a> {
    model: &'a Model,
    board: &'a Board,
    geometry: Geometry<'a>,
    budget: Budget<'a>,
    program: &'a mut Program,
    tables: &'a mut Tables,
    /// What the rows now being written are about.
    member: Member,
    /// The size of the formulas that this instance has built so far.
    pending_terms: usize,
    memos: memo::Memos,
}

impl Ground {
    /// Grounds one board without a time limit.
    pub fn new(model: &Model, board: &Board) -> Result<Self, Halt> {
        let mut ground = Self::default();
        ground.build(model, board, &Request::default().with_memory_limit(usize::MAX))?;
        Ok(ground)
    }

    /// A grounder that writes a row once for each instance that asks for it, and none that rests on several.
    pub fn keeping_duplicates() -> Self {
        Self { tables: Tables { keeps_duplicates: true, ..Tables::default() }, ..Self::default() }
    }

    /// Replaces the program with this board's, within the request's limits of time and memory.
    pub fn build(
        &mut self,
        model: &Model,
        board: &Board,
        limits: &Request<'_>,
    ) -> Result<(), Halt> {
        let mut pass = self.begin(model, board, limits)?;
        if let Some(file) = model.program_file() {
            return pass.program_file(file);
        }
        model.check_symmetries(board).map_err(Halt::misfit)?;
        pass.check_expectations_of_params()?;
        pass.place()?;
        for rule in &model.rules {
            pass.rule(rule).map_err(|halt| halt.within(&format!("rule \"{}\"", rule.name)))?;
        }
        pass.objective().map_err(|halt| halt.within("the objective"))?;
        if !pass.tables.groups.queries.is_empty() {
            pass.conclude_groups().map_err(|halt| halt.within("the groups"))?;
        }
        let tables = &mut self.tables;
        if tables.placements.list.len() > KEPT_PLACEMENTS {
            tables.placements.free_lookups();
            (tables.scope, tables.index, tables.spare) = Default::default();
        }
        Ok(())
    }

    /// Forgets the last board.
    #[inline]
    fn begin<'a>(
        &'a mut self,
        model: &'a Model,
        board: &'a Board,
        limits: &'a Request<'a>,
    ) -> Result<Pass<'a>, Halt> {
        let (program, tables) = (Arc::make_mut(&mut self.program), &mut self.tables);
        program.clear();
        tables.scope.reset(model);
        tables.first_rows.clear();
        tables.members.clear();
        tables.definitions.clear();
        tables.conditions.clear();
        tables.records.held.clear();
        tables.records.cells.clear();
        tables.graphs.clear();
        if !tables.groups.networks.is_empty() {
            tables.groups = Default::default();
        }
        let (geometry, budget) = (Geometry::new(model, board), Budget::new(limits));
        let mut pass = Pass {
            model,
            board,
            geometry,
            budget,
            program,
            tables,
            member: Member::NONE,
            pending_terms: 0,
            memos: Default::default(),
        };
        pass.work_out_params()?;
        Ok(pass)
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// About the bytes that it holds.
    pub fn bytes(&self) -> usize {
        let list = self.placements();
        let definitions = self.tables.conditions.keys().map(|form| size_of_val(&form.terms[..]));
        self.program.bytes()
            + size_of_val(&self.tables.members[..])
            + size_of_val(&list.lone[..])
            + size_of_val(&list.mixed[..])
            + size_of_val(&self.tables.records.held[..])
            + size_of_val(&self.tables.records.cells[..])
            + definitions.sum::<usize>()
    }

    /// What the first variables stand for. Any further ones are auxiliary.
    pub fn placements(&self) -> &PlacementList {
        &self.tables.placements.list
    }
}
