//! The dynamic program in a proof. It runs at the known bound, and each join and each pruning is written as it happens.
//!
//! A table has a sum `C` that stands for its cost, and for each open constraint a sum for how much it helps. A state
//! is a literal for the inequality `C − Σ penalty·[it helps more than the state says] ≥ cost`. The penalty of a clause
//! is the price of its repair, so a state that dominates another plainly follows from it. Other penalties are
//! prohibitive. The inequality also takes the prohibitive penalty off for each value that is not the state's, and unless
//! its partition holds. A table's lemma says that one of its states holds in each solution that is too cheap.

mod blocks;
mod bound;
mod classes;
mod conjunctions;
mod graphs;
mod groups;
mod join;
mod leaves;
mod pairs;
mod rows;
mod subtrees;
mod sums;
#[cfg(test)]
mod tests;

use std::ops::Range;

use blocks::Blocks;
use conjunctions::Conjunctions;
use graphs::Graphs;
use gridproof_program::{Cancel, Request};
use groups::Groups;
use rows::{Help, Rows};
use sums::Sum;

use super::forest::{JoinContext, Joined, Watcher};
use super::semiring::Semiring;
use super::table::{State, Table};
use super::trie::Trie;
use super::{Settings, Stages};
use crate::learn::subsolver::Learned;
use crate::problem::{Lit, Occurrences};
use crate::proof::Justification;
use crate::proof::{Cheaper, Definition, Id, Log, Obligation, Unproved};
use crate::task::Halt;
use crate::tree::proof::{ByTree, derive_plainly};

/// A state in the proof.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    /// Its table's place among the lemmas.
    table: u32,
    lit: Lit,
    /// The state of one variable is that variable's literal, and needs none.
    definition: Definition,
}

/// Leaves the marks to the writer.
#[derive(Default)]
pub(super) struct Unmarked;

impl Semiring for Unmarked {
    type Mark = Mark;

    const KEEPS_ALL: bool = false;

    fn blank() -> Mark {
        Mark { table: 0, lit: Lit::new(0, true), definition: Definition::default() }
    }

    fn chosen(_: usize) -> Mark {
        Self::blank()
    }

    fn pair(one: &Mark, _: &Mark) -> Mark {
        *one
    }

    fn add(_: &mut Mark, _: impl FnOnce() -> Mark) {}
}

/// A table in the proof.
#[derive(Default)]
struct Lemma {
    cost: Sum,
    /// For each field of the boundary.
    helps: Vec<Help>,
    blocks: Blocks,
    groups: Groups,
    conjunctions: Conjunctions,
    /// The clause of its states.
    clause: Id,
    /// Its share of the bound at the current prices, once that was needed.
    share: Option<Id>,
    /// The variables of its states, and their definitions.
    lits: Vec<Lit>,
    definitions: Range<Id>,
}

struct Writer<'a, 'l> {
    log: &'a mut Log<'l>,
    request: &'a Request<'a>,
    cheaper: Cheaper,
    /// The assumption over the tables' costs, once those that were restated since are added.
    limit: Id,
    restated_costs: Vec<Id>,
    rows: Rows,
    graphs: Graphs,
    lemmas: Vec<Lemma>,
    /// Variables that no constraint speaks of any more.
    spare: Vec<Lit>,
    trie: Trie,
    /// The clause against the assumption, once a table is empty; or why the writing has ended.
    ended: Option<Result<Id, Unproved>>,
    /// Stops the joins then.
    stop: &'a Cancel,
}

/// Tables with these techniques hold nothing cheaper.
pub(super) struct ByTables(pub Settings);

impl Justification for ByTables {
    fn derive(&self, log: &mut Log<'_>, obligation: Obligation<'_>) -> Result<Id, Unproved> {
        let Obligation { problem, request, .. } = obligation;
        let (search, effort) = (Settings::default(), self.0.onsets.plainly_proved_work);
        if !problem.has_graphs()
            && let Some(bound) = derive_plainly(log, obligation, &search, effort)?
        {
            return Ok(bound);
        }
        // Only connectivity has names for its partitions in a proof.
        if !problem.connections.iter().all(|it| it.must_be_connected()) {
            return Learned { has_counters: true, ..Learned::default() }.derive(log, obligation);
        }
        let stages = || Stages::new(problem, Settings { bounds: true, ..self.0 }, request);
        // As in solving, search takes over where the tables run out of memory.
        match derive_in_stages(log, obligation, stages)? {
            Some(bound) => Ok(bound),
            None if problem.has_graphs() => Learned::default().derive(log, obligation),
            None => ByTree(search, 0).derive(log, obligation),
        }
    }
}

fn derive_in_stages(
    log: &mut Log<'_>,
    obligation: Obligation<'_>,
    stages: impl Fn() -> Result<Stages<Unmarked>, Halt>,
) -> Result<Option<Id>, Unproved> {
    let closed = match obligation.problem.has_graphs() {
        true => stages().and_then(|stages| graphs::closing_order(stages, obligation)),
        false => Ok(Vec::new()),
    };
    let Ok((closed, mut stages)) = closed.and_then(|closed| Ok((closed, stages()?))) else {
        return log.check(obligation.request).map(|()| None);
    };
    let graphs = Graphs::new(log, obligation, &closed)?;
    let stop = obligation.request.cancel.map(Cancel::child).unwrap_or_default();
    let mut writer = Writer::new(log, obligation, (&stages, graphs), &stop);
    writer.write_leaves(obligation, &mut stages)?;
    let request = obligation.request.with_cancel(Some(&stop));
    let ran = stages.run_to_end(obligation.bound - 1, &request, &mut writer);
    let refutation = match (writer.ended.take(), ran) {
        (Some(ended), _) => ended?,
        (None, Ok(())) if stages.forest.is_dead(&stages.context) => {
            writer.refute_by_bound(&stages.forest.tables, writer.rows.pricing(&stages.context))
        }
        (None, Ok(())) => return Err(Unproved::Refuted),
        (None, Err(_)) => return writer.log.check(obligation.request).map(|()| None),
    };
    writer.log.stats.add("parts by dp", 1);
    Ok(Some(writer.cheaper.discharge(writer.log, refutation)))
}

impl<'a, 'l> Writer<'a, 'l> {
    fn new(
        log: &'a mut Log<'l>,
        obligation: Obligation<'a>,
        (stages, graphs): (&Stages<Unmarked>, Graphs),
        stop: &'a Cancel,
    ) -> Self {
        let most_holders = stages.forest.holders.iter().skip(obligation.rows.len()).max();
        let rows = Rows::new(log, obligation, &stages.context, most_holders.copied().unwrap_or(0));
        let cheaper = Cheaper::assume(log, obligation, 1);
        Self {
            lemmas: Vec::new(),
            graphs,
            log,
            request: obligation.request,
            limit: cheaper.definition.if_true,
            cheaper,
            restated_costs: Vec::new(),
            rows,
            spare: Vec::new(),
            trie: Trie::default(),
            ended: None,
            stop,
        }
    }

    fn write_leaves(
        &mut self,
        obligation: Obligation<'_>,
        stages: &mut Stages<Unmarked>,
    ) -> Result<(), Unproved> {
        let (subject, pricing) = (
            (obligation, &Occurrences::new(obligation.problem)),
            self.rows.pricing(&stages.context),
        );
        let mut lone_nodes = stages.lone_nodes.iter().peekable();
        for (place, leaf) in stages.forest.tables.iter_mut().flatten().enumerate() {
            let lemma = if place < obligation.names.len() {
                self.write_variable(subject, (place, leaf), pricing)
            } else {
                self.log.check(self.request)?;
                let lone = lone_nodes.next_if(|it| it.0 == place).map(|it| it.1);
                self.write_leaf(subject, (place, leaf, lone), pricing)?
            };
            if leaf.states.is_empty() {
                let refutation = self.log.clause([!self.cheaper.lit], &[lemma.clause]);
                self.end(Ok(refutation));
                break;
            }
            self.lemmas.push(lemma);
        }
        Ok(())
    }

    fn fresh(&mut self) -> Lit {
        self.spare.pop().unwrap_or_else(|| self.log.fresh())
    }

    fn end(&mut self, ended: Result<Id, Unproved>) {
        self.ended = Some(ended);
        self.stop.cancel();
    }
}

/// A table's place among the lemmas. A table that stands has a state.
fn place(states: &[State<Mark>]) -> usize {
    states[0].mark.table as usize
}

impl Watcher<Mark> for Writer<'_, '_> {
    fn joined<T: Semiring>(
        &mut self,
        join: Joined<'_, Mark>,
        result: &mut Table<Mark>,
        tables: &[Option<Table<Mark>>],
        context: &JoinContext<T>,
    ) {
        if self.ended.is_none() {
            match self.write_join(&join, result, tables, self.rows.pricing(context)) {
                Ok(clause) if result.states.is_empty() => self.end(Ok(clause)),
                Ok(_) => {}
                Err(cause) => self.end(Err(cause)),
            }
        }
    }

    fn repriced<T: Semiring>(&mut self, context: &JoinContext<T>) {
        let mut shares = self.lemmas.iter_mut().filter_map(|lemma| lemma.share.take()).collect();
        self.log.delete(&mut shares);
        self.rows.note_prices(&context.prices);
    }

    fn pruning<T: Semiring>(
        &mut self,
        gap: i64,
        tables: &[Option<Table<Mark>>],
        context: &JoinContext<T>,
    ) {
        if let Err(cause) = self.write_pruning(gap, tables, self.rows.pricing(context)) {
            self.end(Err(cause));
        }
    }
}
