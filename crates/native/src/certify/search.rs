//! Branch and bound, under the supposition that a solution costs less than a target.
//!
//! A Lagrangian bound is a sum of rows and of the supposition, and prunes or fixes variables by plain
//! propagation. Each dead end gives one clause over the decisions that led to it. A variable stands for
//! the supposition, because within a proof by contradiction the checker would forget nothing.

use gridproof_program::Limit;

use super::log::{Id, Log, cost_terms, origin};
use super::multipliers::{Multipliers, SubgradientEffort};
use super::{Obligation, Unproved};
use crate::problem::{Lit, Occurrences};
use crate::thresholds::IDLE_BOUNDS;

#[derive(Clone, Copy)]
enum Cause {
    Decision,
    Constraint(usize),
    Derived(usize),
}

/// A constraint of the proof that is of use as long as the current decisions stand.
struct Derived {
    id: Id,
    /// The assigned variables that make it propagate.
    support: Vec<usize>,
}

/// What to return to when a decision is taken back.
struct Level {
    trail: usize,
    derived: usize,
    multipliers: Multipliers,
}

struct Search<'a, 'b> {
    obligation: &'a Obligation<'a>,
    log: &'a mut Log<'b>,
    occurrences: Occurrences,
    supposed: Lit,
    /// If `supposed`, the cost is less than the target.
    cheaper: Id,
    values: Vec<Option<bool>>,
    trail: Vec<(Lit, Cause)>,
    propagated: usize,
    slacks: Vec<i64>,
    heaviest: Vec<i64>,
    spent: i64,
    derived: Vec<Derived>,
    levels: Vec<Level>,
    multipliers: Multipliers,
    reduced_costs: Vec<i128>,
    idle_bounds: u64,
}

/// Derives the goal, unless that takes more than `effort`, in bytes of proof or in time to match. Then
/// it leaves nothing in the proof.
pub(super) fn derive(
    log: &mut Log<'_>,
    obligation: &Obligation<'_>,
    multipliers: &Multipliers,
    effort: Option<usize>,
) -> Result<Option<Id>, Unproved> {
    if effort.is_some() {
        log.begin_draft();
    }
    let problem = obligation.problem;
    let heaviest = problem.constraints().map(|it| it.weights.iter().copied().max().unwrap_or(0));
    let (supposed, saving) =
        (log.own_variable(0), problem.costs.iter().sum::<i64>() - obligation.target + 1);
    let saved = cost_terms(problem).map(|(lit, cost)| (!lit, cost));
    let cheaper = log.redundant(saved.chain([(!supposed, saving)]), saving, &[!supposed]);
    let spent = cost_terms(problem).chain([(supposed, obligation.target)]);
    let otherwise = log.redundant(spent, obligation.target, &[supposed]);
    let mut search = Search {
        supposed,
        cheaper,
        obligation,
        log,
        occurrences: Occurrences::new(problem),
        values: vec![None; problem.num_vars()],
        trail: Vec::new(),
        propagated: 0,
        slacks: problem.constraints().map(|constraint| constraint.slack).collect(),
        heaviest: heaviest.collect(),
        spent: 0,
        derived: Vec::new(),
        levels: Vec::new(),
        multipliers: multipliers.clone(),
        reduced_costs: problem.costs.iter().map(|&cost| cost.into()).collect(),
        idle_bounds: 0,
    };
    let mut conflict = (0..problem.num_constraints()).find_map(|id| search.inspect(id));
    for node in 0_usize.. {
        obligation.check_time()?;
        search.log.drain()?;
        if search.bytes_held() > obligation.request.memory_limit {
            return Err(Unproved::Stopped(Limit::Memory));
        }
        let spent = search.log.draft_len().max(node.saturating_mul(problem.num_terms() / 4));
        if effort.is_some_and(|effort| spent > effort) {
            break;
        }
        match conflict.take().or_else(|| search.propagate()).or_else(|| search.bound()) {
            Some(conflict) => {
                if let Some(denial) = search.backtrack(conflict) {
                    let bound = log.sum([(otherwise, 1), (denial, obligation.target.into())]);
                    log.delete_between(cheaper, bound);
                    log.end_draft(true);
                    return Ok(Some(bound));
                }
            }
            None if search.propagated < search.trail.len() => {}
            None => search.decide()?,
        }
    }
    log.end_draft(false);
    Ok(None)
}

impl Search<'_, '_> {
    /// About what the decisions hold: each has its multipliers, and the support of a bound.
    fn bytes_held(&self) -> usize {
        self.levels.len() * (self.slacks.len() + self.trail.len()) * size_of::<f64>()
    }

    fn assign(&mut self, lit: Lit, cause: Cause) {
        self.values[lit.var()] = Some(lit.is_positive());
        self.trail.push((lit, cause));
        self.spent += self.obligation.problem.price(lit).max(0);
        self.occurrences.weighted(!lit).for_each(|(id, weight)| self.slacks[id] -= weight);
    }

    fn undo_to(&mut self, len: usize) {
        for (lit, _) in self.trail.drain(len..) {
            self.values[lit.var()] = None;
            self.spent -= self.obligation.problem.price(lit).max(0);
            self.occurrences.weighted(!lit).for_each(|(id, weight)| self.slacks[id] += weight);
        }
        self.propagated = len;
    }

    /// Assigns what a constraint forces, or returns it as a conflict.
    fn inspect(&mut self, id: usize) -> Option<Cause> {
        let slack = self.slacks[id];
        if (0..self.heaviest[id]).contains(&slack) {
            for (lit, weight) in self.obligation.problem.constraint(id).terms() {
                if weight > slack && self.values[lit.var()].is_none() {
                    self.assign(lit, Cause::Constraint(id));
                }
            }
        }
        (slack < 0).then_some(Cause::Constraint(id))
    }

    fn propagate(&mut self) -> Option<Cause> {
        while let Some(&(lit, _)) = self.trail.get(self.propagated) {
            self.propagated += 1;
            for at in 0..self.occurrences.of(!lit).len() {
                if let Some(conflict) = self.inspect(self.occurrences.of(!lit)[at] as usize) {
                    return Some(conflict);
                }
            }
        }
        (self.spent >= self.obligation.target).then(|| {
            let paid = |&var: &usize| self.values[var] == Some(true);
            let support = (0..self.values.len()).filter(paid).collect();
            self.keep(self.cheaper, support)
        })
    }

    fn keep(&mut self, id: Id, support: Vec<usize>) -> Cause {
        self.derived.push(Derived { id, support });
        Cause::Derived(self.derived.len() - 1)
    }

    /// Prunes the node by a Lagrangian bound, or else fixes the variables whose reduced cost would.
    fn bound(&mut self) -> Option<Cause> {
        let Obligation { problem, ids, target, request } = *self.obligation;
        self.idle_bounds += 1;
        if self.idle_bounds > IDLE_BOUNDS && !self.idle_bounds.is_multiple_of(IDLE_BOUNDS) {
            return None;
        }
        if !self.trail.is_empty() {
            let rest = target - self.spent;
            self.multipliers.improve(
                problem,
                &self.values,
                rest,
                SubgradientEffort::BRIEF,
                request,
            );
        }
        let scale = self.multipliers.scale;
        let mut multiples = vec![(self.cheaper, scale)];
        let mut slack = scale * i128::from(target - 1);
        let reduced = &mut self.reduced_costs;
        reduced.iter_mut().zip(&problem.costs).for_each(|(it, &cost)| *it = scale * cost as i128);
        for (id, constraint) in problem.constraints().enumerate() {
            let multiplier = self.multipliers.rounded(id);
            if multiplier == 0 {
                continue;
            }
            multiples.push((ids.of(constraint.source), multiplier));
            slack -= multiplier * i128::from(constraint.degree);
            for (lit, weight) in constraint.terms() {
                let share = multiplier * i128::from(weight);
                reduced[lit.var()] += if lit.is_positive() { -share } else { share };
                slack += if lit.is_positive() { 0 } else { share };
            }
        }
        let mut support = Vec::new();
        for (var, &cost) in reduced.iter().enumerate() {
            slack -= cost.min(0);
            if cost != 0 && self.values[var] == Some(cost > 0) {
                slack -= cost.abs();
                support.push(var);
            }
        }
        let is_forced = |&var: &usize| self.values[var].is_none() && reduced[var].abs() > slack;
        let forced = (0..reduced.len()).filter(is_forced).map(|it| Lit::new(it, reduced[it] < 0));
        let forced: Vec<Lit> = forced.collect();
        if slack >= 0 && forced.is_empty() {
            return None;
        }
        self.idle_bounds = 0;
        let id = self.log.sum(multiples);
        let cause = self.keep(id, support);
        if slack < 0 {
            return Some(cause);
        }
        forced.into_iter().for_each(|lit| self.assign(lit, cause));
        None
    }

    /// Takes the most promising variable of the tightest constraint that needs one to be true.
    fn decide(&mut self) -> Result<(), Unproved> {
        let mut choice = None;
        for (id, constraint) in self.obligation.problem.constraints().enumerate() {
            let rank = (self.slacks[id] / self.heaviest[id], -self.multipliers.rounded(id));
            if choice.is_some_and(|(best, _)| best <= rank) {
                continue;
            }
            let is_open = |lit: &Lit| lit.is_positive() && self.values[lit.var()].is_none();
            let open = constraint.terms().filter(|term| is_open(&term.0));
            if open.clone().map(|term| term.1).sum::<i64>() > self.slacks[id] {
                let cheapest = open.min_by_key(|term| self.reduced_costs[term.0.var()]);
                choice = cheapest.map(|(lit, _)| (rank, lit));
            }
        }
        let (_, lit) = choice.ok_or(Unproved::Refuted)?;
        let (trail, derived) = (self.trail.len(), self.derived.len());
        self.levels.push(Level { trail, derived, multipliers: self.multipliers.clone() });
        self.assign(lit, Cause::Decision);
        Ok(())
    }

    /// Logs the clause of a conflict and reverses its last decision. Without one, the clause denies
    /// the supposition, and is returned.
    fn backtrack(&mut self, conflict: Cause) -> Option<Id> {
        let (decisions, hints) = self.trace(conflict);
        let clause = decisions.iter().map(|&at| origin(self.obligation.problem, !self.trail[at].0));
        let id = self.log.clause(clause.chain([!self.supposed]), &hints);
        let Some((&last, earlier)) = decisions.split_first() else {
            return Some(id);
        };
        let reversed = !self.trail[last].0;
        let support = earlier.iter().map(|&at| self.trail[at].0.var()).collect();
        self.levels.truncate(self.levels.partition_point(|level| level.trail <= last));
        let level = self.levels.pop().expect("each decision has its level");
        self.undo_to(level.trail);
        self.multipliers = level.multipliers;
        let stale = self.derived.drain(level.derived..).map(|derived| derived.id);
        self.log.delete(&mut stale.filter(|&id| id != self.cheaper).collect());
        let cause = self.keep(id, support);
        self.assign(reversed, cause);
        None
    }

    /// The places on the trail of the decisions behind a conflict, last first, and the constraints
    /// that lead from them to it.
    fn trace(&self, conflict: Cause) -> (Vec<usize>, Vec<Id>) {
        let mut involved = vec![false; self.values.len()];
        let (mut decisions, mut hints) = (Vec::new(), Vec::new());
        let mut follow = |cause: Cause, involved: &mut [bool]| {
            let id = match cause {
                Cause::Decision => return,
                Cause::Constraint(id) => {
                    self.obligation.ids.of(self.obligation.problem.constraint(id).source)
                }
                Cause::Derived(at) => self.derived[at].id,
            };
            if hints.last() == Some(&id) {
                return;
            }
            hints.push(id);
            if let Cause::Constraint(id) = cause {
                for lit in self.obligation.problem.constraint(id).lits {
                    involved[lit.var()] |= self.values[lit.var()] == Some(!lit.is_positive());
                }
            } else if let Cause::Derived(at) = cause {
                self.derived[at].support.iter().for_each(|&var| involved[var] = true);
            }
        };
        follow(conflict, &mut involved);
        for (at, &(lit, cause)) in self.trail.iter().enumerate().rev() {
            if involved[lit.var()] {
                decisions.extend(matches!(cause, Cause::Decision).then_some(at));
                follow(cause, &mut involved);
            }
        }
        hints.reverse();
        (decisions, hints)
    }
}
