//! Writes the layers of a finished dynamic program, last first.
//!
//! A state's clause follows by propagation from the clauses of its two successors, through *links*
//! between the thresholds of neighbouring layers. A successor that the bound ruled out has no clause: one
//! inequality over the thresholds serves all such states of a layer.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::layout::{Layout, State, Step};
use super::tails::{Names, Tail};
use super::{DROPPED, Frontier, Node};
use crate::certify::log::{Id, Log, origin};
use crate::certify::{Obligation, Unproved};
use crate::problem::Lit;

/// A row at the layer being written.
#[derive(Default)]
struct RowProof {
    tail: Tail,
    /// Set where the layer's variable is in the row.
    change: Option<Change>,
    /// These add up to: the tail as it is written is at least the true one.
    folds: Vec<Id>,
}

struct Change {
    /// The tail at the next layer.
    next: Tail,
    lit: Lit,
    /// The sum before folding is at least the tail.
    fold: Option<Id>,
    /// The row itself, in terms of the tail, where this is its first variable.
    whole: Option<Id>,
}

/// Why one value of a state's variable leads nowhere.
#[derive(Default)]
struct Branch {
    hints: SmallVec<[Id; 16]>,
    /// The links that carry a need over only once the value is known.
    waiting: SmallVec<[Id; 8]>,
    reason: Id,
}

struct Writer<'a, 'b> {
    log: &'a mut Log<'b>,
    obligation: &'a Obligation<'a>,
    layout: &'a Layout,
    names: Names,
    rows: Vec<RowProof>,
    /// The rows that are open at this layer or the next.
    open: Vec<usize>,
    /// Those of them whose thresholds can differ between a state and its successor.
    moving: Vec<usize>,
    /// Bounds the sum of the next layer's tails, times their multipliers.
    capacity: Option<Id>,
    /// The same, with thresholds in place of the clauses' tails.
    clause_capacity: Option<Id>,
    /// The same with thresholds throughout, by the needs of the other rows.
    bounds: FxHashMap<SmallVec<[i64; 4]>, Id>,
    links: FxHashMap<(usize, i64, i64), Id>,
    garbage: Vec<Id>,
}

pub(super) fn derive(
    log: &mut Log<'_>,
    obligation: &Obligation<'_>,
    frontier: &Frontier,
) -> Result<Id, Unproved> {
    let (layout, first) = (&frontier.layout, log.next_id());
    let mut writer = Writer {
        log,
        obligation,
        layout,
        names: Names::default(),
        rows: layout.rows.iter().map(|_| RowProof::default()).collect(),
        open: vec![layout.cost_row()],
        moving: Vec::new(),
        capacity: None,
        clause_capacity: None,
        bounds: FxHashMap::default(),
        links: FxHashMap::default(),
        garbage: Vec::new(),
    };
    let mut clauses = Vec::new();
    for (depth, step) in layout.steps.iter().enumerate().rev() {
        let layer = |depth: usize| frontier.layers.get(depth).map_or(&[][..], Vec::as_slice);
        writer.enter(step, frontier.unfolded_terms);
        let mut earlier = Vec::with_capacity(layer(depth).len());
        for (at, node) in layer(depth).iter().enumerate() {
            if at % 1024 == 0 {
                obligation.check_time()?;
            }
            earlier.push(writer.clause(step, node, layer(depth + 1), &clauses));
            writer.log.drain()?;
        }
        writer.garbage.append(&mut clauses);
        clauses = earlier;
        writer.leave(step);
        writer.log.drain()?;
    }
    let bound = writer.bound_cost(clauses[0]);
    log.delete_between(first, bound);
    Ok(bound)
}

impl Writer<'_, '_> {
    /// Lengthens the tails by a variable.
    fn enter(&mut self, step: &Step, unfolded_terms: usize) {
        for term in &step.terms {
            let row = &mut self.rows[term.row];
            let mut tail =
                row.tail.extended(origin(self.obligation.problem, term.lit), term.weight);
            let is_long = !term.is_first && tail.excess() > unfolded_terms;
            let fold = is_long.then(|| tail.fold(self.log, &mut self.names));
            row.folds.extend(fold.map(|fold| fold.below));
            let whole = term.is_first.then(|| {
                let id =
                    self.obligation.ids.of(self.obligation.problem.constraint(term.row).source);
                match row.folds.is_empty() {
                    true => id,
                    false => self.log.sum(row.folds.iter().chain([&id]).map(|&id| (id, 1))),
                }
            });
            let (next, fold) = (std::mem::replace(&mut row.tail, tail), fold.map(|it| it.above));
            row.change = Some(Change { next, lit: term.lit, fold, whole });
            if term.later == 0 && term.row != self.layout.cost_row() {
                self.open.push(term.row);
            }
        }
        let moves = |&id: &usize| self.rows[id].change.is_some() || !self.is_clause(id);
        self.moving = self.open.iter().copied().filter(moves).collect();
    }

    /// Carries the bound over to this layer, and deletes what belongs to the next.
    fn leave(&mut self, step: &Step) {
        let mut multiples: Vec<(Id, i128)> = self.capacity.iter().map(|&id| (id, 1)).collect();
        for term in &step.terms {
            let Some(change) = self.rows[term.row].change.take() else { continue };
            let multiplier = self.layout.rows[term.row].multiplier;
            multiples.extend(change.fold.iter().chain(&change.whole).map(|&id| (id, multiplier)));
            change.next.retire(&mut self.names, &mut self.garbage);
            if term.is_first {
                self.open.retain(|&id| id != term.row);
            }
        }
        let lighter = origin(self.obligation.problem, Lit::new(step.var, step.lean < 0));
        let capacity = self.log.sum_with(multiples, Some((lighter, step.lean.abs())));
        self.garbage.extend(self.capacity.replace(capacity));
        self.garbage.extend(self.clause_capacity.take());
        self.garbage.extend(self.bounds.drain().map(|(_, id)| id));
        self.garbage.extend(self.links.drain().map(|(_, id)| id));
        self.log.delete(&mut self.garbage);
    }

    /// Turns the first state's clause into the goal.
    fn bound_cost(&mut self, clause: Id) -> Id {
        let need = self.layout.rows[self.layout.cost_row()].degree;
        if need <= 0 {
            return clause;
        }
        let cost = &mut self.rows[self.layout.cost_row()];
        let implied = cost.tail.threshold(need, self.log, &mut self.names).implied;
        let sum = cost.folds.iter().chain([&implied]).map(|&id| (id, 1));
        self.log.sum(sum.chain([(clause, self.obligation.target.into())]))
    }

    fn is_clause(&self, id: usize) -> bool {
        id != self.layout.cost_row() && self.layout.rows[id].degree == 1
    }

    /// What a row needs at this layer.
    fn need(&self, state: State, id: usize) -> i64 {
        match &self.rows[id] {
            RowProof { change: Some(Change { whole: Some(_), .. }), .. } => {
                self.layout.rows[id].degree
            }
            row => self.layout.need(state, id, row.tail.total),
        }
    }

    /// What a row needs in a state of the next layer.
    fn next_need(&mut self, state: State, id: usize) -> i64 {
        let rest = self.rows[id].next_tail().total;
        if rest == 0 { 0 } else { self.layout.need(state, id, rest) }
    }

    /// Derives that the needs of a state cannot all be met.
    fn clause(&mut self, step: &Step, node: &Node, next: &[Node], clauses: &[Id]) -> Id {
        let mut branches = [false, true].map(|value| self.branch(step, node, value, next, clauses));
        let mut lits = SmallVec::<[Lit; 32]>::new();
        for &id in &self.open {
            let need = self.need(node.state(), id);
            let row = &mut self.rows[id];
            if need > 0 && row.change.as_ref().is_none_or(|change| change.whole.is_none()) {
                lits.push(!row.tail.threshold(need, self.log, &mut self.names).lit);
            }
        }
        let first_value = branches[1].waiting.len() < branches[0].waiting.len();
        branches.rotate_left(usize::from(first_value));
        let [first, second] = branches;
        let mut hints = first.hints;
        if first.waiting.len() <= 1 {
            // Propagation runs backwards through a single link, and finds the other value.
            hints.push(first.reason);
            hints.extend(first.waiting);
        } else {
            hints.extend(first.waiting.into_iter().chain([first.reason]));
            let other = origin(self.obligation.problem, Lit::new(step.var, !first_value));
            let half = self.log.clause(lits.iter().copied().chain([other]), &hints);
            self.garbage.push(half);
            hints.clear();
            hints.push(half);
        }
        for id in second.hints.into_iter().chain(second.waiting).chain([second.reason]) {
            // A reason that serves both values is needed again after the value is known.
            if id == second.reason || !hints.contains(&id) {
                hints.push(id);
            }
        }
        self.log.clause(lits, &hints)
    }

    fn branch(
        &mut self,
        step: &Step,
        node: &Node,
        value: bool,
        next: &[Node],
        ids: &[Id],
    ) -> Branch {
        let state = node.state();
        let (successor, reason) = match node.next[usize::from(value)] {
            DROPPED => match self.layout.advance(step, state, value) {
                Ok((successor, _)) => (successor, self.bound(successor)),
                Err(term) => {
                    let reason = self.link(term.row, self.need(state, term.row), 0);
                    return Branch { reason, ..Branch::default() };
                }
            },
            at => (next[at as usize].state(), ids[at as usize]),
        };
        let mut branch = Branch { reason, ..Branch::default() };
        for at in 0..self.moving.len() {
            let id = self.moving[at];
            let (need, next_need) = (self.need(state, id), self.next_need(successor, id));
            let row = &self.rows[id];
            if next_need == 0 || row.change.is_none() && next_need == need {
                continue;
            }
            let waits = row.change.as_ref().is_some_and(|change| {
                let weight = row.tail.total - change.next.total;
                change.lit.is_positive() != value && next_need > need - weight
            });
            let link = self.link(id, need, next_need);
            if waits { branch.waiting.push(link) } else { branch.hints.push(link) }
        }
        branch
    }

    /// Derives that a row whose tail meets `need` meets `next_need` at the next layer, given what the
    /// variable adds. For a `next_need` of 0 it only says that the terms meet `need`.
    fn link(&mut self, id: usize, need: i64, next_need: i64) -> Id {
        if let Some(&link) = self.links.get(&(id, need, next_need)) {
            return link;
        }
        let row = &mut self.rows[id];
        let (whole, fold) = row.change.as_ref().map_or((None, None), |it| (it.whole, it.fold));
        let reached =
            whole.unwrap_or_else(|| row.tail.threshold(need, self.log, &mut self.names).implies);
        let next = (next_need > 0)
            .then(|| row.next_tail().threshold(next_need, self.log, &mut self.names).implied);
        if fold.is_none() && next.is_none() {
            return reached;
        }
        let link =
            self.log.sum([Some(reached), fold, next].into_iter().flatten().map(|it| (it, 1)));
        self.links.insert((id, need, next_need), link);
        link
    }

    /// The inequality that rules out a state of the next layer.
    fn bound(&mut self, state: State) -> Id {
        let mut needs = SmallVec::<[(usize, i64); 4]>::new();
        for at in 0..self.moving.len() {
            let id = self.moving[at];
            if !self.is_clause(id) && self.layout.rows[id].multiplier > 0 {
                needs.push((id, self.next_need(state, id)));
            }
        }
        let key = needs.iter().map(|&(_, need)| need).collect();
        if let Some(&bound) = self.bounds.get(&key) {
            return bound;
        }
        if self.clause_capacity.is_none() {
            let clauses = self.open.iter().filter(|&&id| self.is_clause(id));
            let clauses: Vec<_> = clauses.map(|&id| (id, 1)).collect();
            self.clause_capacity = Some(self.with_thresholds(self.capacity, &clauses));
        }
        let bound = self.with_thresholds(self.clause_capacity, &needs);
        self.bounds.insert(key, bound);
        bound
    }

    /// Puts thresholds in place of some rows' tails in a bound on the next layer.
    fn with_thresholds(&mut self, bound: Option<Id>, needs: &[(usize, i64)]) -> Id {
        let mut multiples: Vec<(Id, i128)> = bound.iter().map(|&id| (id, 1)).collect();
        for &(id, need) in needs {
            let (tail, multiplier) = (self.rows[id].next_tail(), self.layout.rows[id].multiplier);
            if multiplier > 0 && (1..=tail.total).contains(&need) {
                multiples
                    .push((tail.threshold(need, self.log, &mut self.names).implies, multiplier));
            }
        }
        self.log.sum(multiples)
    }
}

impl RowProof {
    fn next_tail(&mut self) -> &mut Tail {
        match &mut self.change {
            Some(change) => &mut change.next,
            None => &mut self.tail,
        }
    }
}
