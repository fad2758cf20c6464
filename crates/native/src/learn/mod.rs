//! Conflict-driven clause learning on the constraints as they are.
//!
//! No row or graph is turned into clauses. Each has a propagator, which gives the clause behind a literal only if a conflict
//! leads back to it. The limit on the cost is one more row, or rests on [counters](Counters). It only ever falls, so what was
//! learned stays true.

mod analysis;
mod assumptions;
mod by_lit;
mod clauses;
mod components;
pub(crate) mod cores;
pub(crate) mod cutting_planes;
mod graphs;
mod groups;
mod order;
mod pairs;
mod path;
mod phases;
mod probing;
mod propagators;
mod rows;
mod schedule;
pub(crate) mod subsolver;
mod sums;
mod sweep;
#[cfg(test)]
mod tests;
mod tight_packing;
mod trail;

use analysis::Analysis;
use order::Order;
use path::Path;
use phases::Phases;
use probing::Probing;
use propagators::Propagators;
use schedule::Schedule;
pub(crate) use subsolver::start;
pub(crate) use tight_packing::start as start_on_tight_packing;
use trail::{Conflict, Reason, Trail};

use crate::problem::{Lit, Problem};
use crate::search::journal::{Event, Journal};
use crate::search::{AnyTree, Search, Step, Tree};
use crate::simplify::{Counter, Counters, Elimination};

/// The learned clauses get so much memory in any case, and no more than their 32-bit places can reach.
const LEAST_MEMORY: usize = 1 << 20;
const MOST_MEMORY: usize = 1 << 30;
const BYTES_PER_PAIR: usize = 16;

pub(crate) struct Learner {
    trail: Trail,
    propagators: Propagators,
    analysis: Analysis,
    order: Order,
    phases: Phases,
    schedule: Schedule,
    probing: Probing,
    path: Path,
    /// How many of its assumptions are on the trail.
    assumed: usize,
    added_bytes: usize,
    lists: bool,
    /// The problem's own.
    num_vars: usize,
    /// What was eliminated to give that problem. Solutions are written for the problem before.
    elimination: Option<Elimination>,
    limit: i64,
    /// Where there are any, they keep the limit.
    totals: Vec<Counter>,
    /// There is no solution below the limit.
    is_refuted: bool,
    memory: usize,
    learned_pairs: usize,
    /// The clauses that the journal was told of, and how many of the root's literals were looked at for that.
    noted_clauses: u32,
    noted_facts: usize,
    nodes: u64,
}

impl Learner {
    /// It finds a solution below each limit that has one. Its clauses stay within about `memory` bytes.
    pub fn new(problem: &Problem, memory: usize) -> Self {
        Self::with_counters(problem, &Counters::default(), memory)
    }

    /// The same for limits that are no higher than the counters go.
    pub fn with_counters(problem: &Problem, counters: &Counters, memory: usize) -> Self {
        let num_vars = problem.num_vars() + counters.added.len();
        let (mut trail, propagators) = (Trail::new(num_vars), Propagators::new(problem, counters));
        trail.work += 20 * (problem.size() + 3 * counters.additions.len() as u64);
        Self {
            is_refuted: propagators.rows.start(&mut trail).is_err(),
            trail,
            propagators,
            analysis: Analysis::new(num_vars),
            order: Order::new(num_vars),
            phases: Phases::new(num_vars),
            schedule: Schedule::default(),
            probing: Probing::new(num_vars),
            path: Path::new(Vec::new()),
            assumed: 0,
            added_bytes: 0,
            lists: false,
            num_vars: problem.num_vars(),
            elimination: None,
            limit: problem.ceiling(),
            totals: counters.totals.clone(),
            memory: memory.clamp(LEAST_MEMORY, MOST_MEMORY),
            learned_pairs: 0,
            noted_clauses: 0,
            noted_facts: 0,
            nodes: 0,
        }
    }

    /// For a problem that an elimination has left.
    pub fn after(self, elimination: Option<Elimination>) -> Self {
        Self { elimination, ..self }
    }

    /// Makes its stable stretches steer for a solution.
    fn guide(&mut self, values: &[bool]) {
        match &self.elimination {
            Some(elimination) => self.phases.note_solution(&elimination.restrict(values)),
            None => self.phases.note_solution(values),
        }
    }

    /// Makes it find each solution once, and of those that agree on the distinguishing variables only one.
    pub fn listing(self, is_distinguishing: Vec<bool>) -> Self {
        Self { path: Path::new(is_distinguishing), lists: true, ..self }
    }

    /// About how many bytes it holds before it has learned anything.
    pub fn bytes(problem: &Problem) -> usize {
        let nodes: usize = problem.connections.iter().map(|it| it.items.len()).sum();
        40 * problem.num_terms()
            + 250 * problem.num_vars()
            + 60 * (problem.num_constraints() + nodes)
    }

    fn jump_back(&mut self, level: usize) {
        let Some(&len) = self.trail.levels.get(level) else { return };
        for &lit in &self.trail.lits[len as usize..] {
            self.phases.save(lit);
            self.order.insert(lit.var());
        }
        self.trail.work += 15 * (self.trail.lits.len() as u64 - u64::from(len));
        self.propagators.undo(&self.trail, len as usize);
        self.trail.undo(level);
    }

    fn lower_limit(&mut self, limit: i64) {
        self.jump_back(0);
        self.limit = limit;
        if self.totals.is_empty() || limit <= 0 {
            self.is_refuted |= self.propagators.rows.lower_limit(&mut self.trail, limit).is_err();
        }
        for at in self.totals.partition_point(|total| total.cost < limit)..self.totals.len() {
            self.fix(!self.totals[at].lit);
        }
    }

    /// Makes a literal true at the root.
    fn fix(&mut self, lit: Lit) {
        self.is_refuted |= self.trail.is_false(lit);
        if self.trail.is_free(lit) {
            self.trail.assign(lit, Reason::None);
        }
    }

    /// Looks only below `limit` from now on, or without one everywhere again. What it learns holds either way. Returns
    /// the limit that it took, which is the next that has a counter.
    fn assume_below(&mut self, limit: Option<i64>) -> Option<i64> {
        let total = limit.and_then(|limit| self.totals.iter().find(|total| total.cost >= limit));
        let total = total.map(|total| (total.lit, total.cost));
        self.jump_back(0);
        self.path.confine(total.map(|(lit, _)| !lit));
        total.map(|(_, cost)| cost)
    }

    fn resolve(&mut self, conflict: Conflict) {
        let level = self.gather_causes(conflict);
        self.learn_at(level);
    }

    /// Returns the latest level among them.
    fn gather_causes(&mut self, Conflict(reason, also): Conflict) -> u32 {
        let causes = &mut self.analysis.causes;
        causes.extend(also);
        self.propagators.explain(&mut self.trail, reason, None, causes);
        causes.iter().map(|&lit| self.trail.place(lit).level).fold(0, u32::max)
    }

    /// Learns a clause from the causes, goes back to where it implies a literal, and assigns that.
    fn learn_at(&mut self, level: u32) {
        if level == 0 {
            self.is_refuted = true;
            return;
        }
        self.jump_back(level as usize);
        if self.schedule.is_stable() {
            self.phases
                .note_trail(&self.trail.lits[..self.trail.levels[level as usize - 1] as usize]);
        }
        let glue = self.analysis.learn(&mut self.trail, &mut self.propagators, &mut self.order);
        self.schedule.note_conflict(glue);
        let level = self.analysis.learned.get(1).map_or(0, |&lit| self.trail.place(lit).level);
        self.jump_back(level as usize);

        let learned = &self.analysis.learned[..];
        let reason = match *learned {
            [_] => Reason::None,
            // Pairs are never forgotten.
            [one, other] if self.learned_pairs * BYTES_PER_PAIR < self.memory / 4 => {
                self.learned_pairs += 1;
                self.propagators.pairs.add(one, other);
                Reason::Pair(other)
            }
            _ => Reason::Clause(self.propagators.clauses.add(learned, glue, self.noted_clauses)),
        };
        self.trail.assign(learned[0], reason);
        self.trail.journal.note(|| Event::Learned(learned.into()));
        self.noted_clauses += u32::from(self.trail.journal.is_kept());
    }

    /// Later clauses leave out the literals of the root, so a proof needs each as a clause of its own.
    fn note_facts(&mut self) {
        while let Some(&lit) = self.trail.lits.get(self.noted_facts) {
            self.noted_facts += 1;
            let reason = self.trail.place(lit).reason;
            if reason != Reason::None {
                self.propagators.explain(&mut self.trail, reason, Some(lit), &mut Vec::new());
                self.trail.journal.note(|| Event::Learned([lit].into()));
                self.noted_clauses += 1;
            }
        }
    }

    /// The most active of the free variables, with its phase.
    fn next_decision(&mut self) -> Option<Lit> {
        loop {
            let lit = self.phases.of(self.order.first()?, self.schedule.is_stable());
            if self.trail.is_free(lit) {
                return Some(lit);
            }
            self.trail.work += 40;
            self.order.pop();
        }
    }

    /// A restart keeps the levels up to `floor`.
    fn forget_or_restart(&mut self, floor: usize) {
        let is_short = self.propagators.clauses.learned_bytes() > self.memory;
        if is_short || self.schedule.take_forgetting() {
            self.jump_back(0);
            self.propagators.clauses.forget(&mut self.trail, is_short);
        } else if self.schedule.take_switch() {
            self.jump_back(floor);
            self.phases.release_target();
        } else if self.schedule.take_restart()
            && let Some(next) = self.next_decision()
        {
            // The decisions that would come first again stay (van der Tak, Ramos and Heule).
            let decided = |level| self.trail.decision_after(level).var() as u32;
            let stays = |&level: &usize| self.order.is_above(decided(level), next.var() as u32);
            let kept = (floor..self.trail.level()).take_while(stays).count();
            self.jump_back(floor + kept);
        }
    }

    /// Returns its cost.
    fn write_solution(&mut self, values: &mut Vec<bool>) -> i64 {
        self.trail.write_values(values);
        values.truncate(self.num_vars);
        self.elimination.iter().for_each(|elimination| elimination.extend(values));
        self.trail.work += 2 * values.len() as u64;
        self.propagators.rows.cost()
    }

    fn decide(&mut self) {
        let level = self.trail.level();
        match self.path.assumption_after(level).or_else(|| self.next_decision()) {
            Some(lit) if self.trail.is_false(lit) => self.leave_branch(level + 1),
            Some(lit) => self.trail.decide(lit),
            None => {}
        }
        self.trail.work += 40;
        self.nodes += 1;
    }
}

impl Search for Learner {
    fn advance(&mut self, limit: i64, until: u64, values: &mut Vec<bool>) -> Step {
        if limit < self.limit {
            self.lower_limit(limit);
        }
        while !self.is_refuted && !self.path.is_done {
            if self.trail.work >= until {
                return Step::Paused;
            }
            if self.probing.is_on {
                self.probe();
                continue;
            }
            let propagated = self.propagators.propagate(&mut self.trail);
            if self.trail.journal.is_kept() && self.trail.level() == 0 {
                self.note_facts();
            }
            if let Err(conflict) = propagated {
                self.resolve(conflict);
            } else if self.trail.is_complete() && self.trail.level() >= self.path.len() {
                let cost = self.write_solution(values);
                if self.lists {
                    self.pass_solution();
                }
                return Step::Found(cost);
            } else if !self.begin_probing() {
                self.forget_or_restart(self.path.len());
                self.decide();
            }
        }
        self.trail.journal.note(|| Event::Refuted);
        Step::Exhausted
    }

    fn work(&self) -> u64 {
        self.trail.work
    }

    fn take_nodes(&mut self) -> u64 {
        std::mem::take(&mut self.nodes)
    }

    fn journal(&mut self) -> &mut Journal {
        &mut self.trail.journal
    }
}

impl<'a> Tree<'a> for Learner {
    fn restart(&mut self) {
        self.jump_back(0);
        self.path.rewind();
    }

    fn split(&mut self) -> Option<AnyTree<'a>> {
        None
    }
}
