//! Conflict-driven clause learning on the rows as they are. It looks for any solution, at any cost.
//!
//! A row explains a literal that it forced by its literals that were false before. A solution is
//! followed by a clause against its decisions, so the search can go on to list them all.

mod clauses;
mod order;

use clauses::Clauses;
use order::Order;

use super::index::Index;
use super::state::{State, UNFORCED};
use super::tree::{Search, Step};
use crate::backtrack::journal::{Event, Journal};
use crate::problem::Lit;

#[derive(Clone, Copy, Default)]
struct Place {
    level: u32,
    position: u32,
}

pub(super) struct Learner<'a> {
    state: State<'a>,
    clauses: Clauses,
    order: Order,
    /// The trail's length before each decision.
    decisions: Vec<usize>,
    /// Where each variable stands on the trail, known for the first `placed`.
    places: Vec<Place>,
    placed: usize,
    /// The literal that each variable last had.
    phases: Vec<Lit>,
    seen: Vec<bool>,
    learned: Vec<Lit>,
    scratch: Vec<Lit>,
    exhausted: bool,
    conflicts: u64,
    next_restart: u64,
    /// Knuth's pair that runs through Luby's sequence.
    luby: (u64, u64),
    most_clauses: usize,
    memory: usize,
    nodes: u64,
}

impl<'a> Learner<'a> {
    /// Its clauses stay within about `memory` bytes.
    pub fn new(index: &'a Index<'a>, memory: usize) -> Self {
        let num_vars = index.problem.num_vars();
        let mut state = State::new(index, true);
        Self {
            exhausted: !state.reset(),
            clauses: Clauses::new(&state),
            state,
            order: Order::new(num_vars),
            decisions: Vec::new(),
            places: vec![Place::default(); num_vars],
            placed: 0,
            phases: (0..num_vars).map(|var| index.chosen(var)).collect(),
            seen: vec![false; num_vars],
            learned: Vec::new(),
            scratch: Vec::new(),
            conflicts: 0,
            next_restart: 100,
            luby: (1, 1),
            most_clauses: 2000,
            memory: memory.min(1 << 30),
            nodes: 0,
        }
    }

    /// Returns a clause or constraint that fails.
    fn propagate(&mut self) -> Option<usize> {
        let mut failed = None;
        while failed.is_none() && self.state.counted < self.state.trail.len() {
            let fallen = !self.state.trail[self.state.counted];
            failed = self.state.count_next();
            failed = failed.or_else(|| self.clauses.propagate(&mut self.state, fallen));
        }
        let level = self.decisions.len() as u32;
        for (position, lit) in self.state.trail.iter().enumerate().skip(self.placed) {
            self.places[lit.var()] = Place { level, position: position as u32 };
        }
        self.placed = self.state.trail.len();
        failed
    }

    fn jump_back(&mut self, level: usize) {
        let Some(&len) = self.decisions.get(level) else { return };
        for &lit in &self.state.trail[len..] {
            self.phases[lit.var()] = lit;
            self.order.insert(lit.var());
        }
        self.state.work += 15 * (self.state.trail.len() - len) as u64;
        self.state.undo(len);
        self.decisions.truncate(level);
        self.placed = len;
    }

    /// The literals of a reason that were false before a position, but for those false from the start.
    fn causes(&self, id: usize, before: usize) -> impl Iterator<Item = Lit> + '_ {
        self.clauses.lits(&self.state, id).iter().copied().filter(move |&lit| {
            let place = self.places[lit.var()];
            self.state.value(lit) == Some(false)
                && place.level > 0
                && (place.position as usize) < before
        })
    }

    /// Resolves back to the first literal of this level through which the whole conflict passes.
    fn analyse(&mut self, failed: usize) {
        let level = self.decisions.len() as u32;
        let (mut reason, mut position, mut pending) = (failed, self.state.trail.len(), 0);
        let mut scratch = std::mem::take(&mut self.scratch);
        self.learned.clear();
        let pivot = loop {
            scratch.clear();
            scratch.extend(self.causes(reason, position));
            self.state.work += 30 + 4 * self.clauses.lits(&self.state, reason).len() as u64;
            for &lit in &scratch {
                if !std::mem::replace(&mut self.seen[lit.var()], true) {
                    self.order.bump(lit.var());
                    match self.places[lit.var()].level == level {
                        true => pending += 1,
                        false => self.learned.push(lit),
                    }
                }
            }
            let latest = self.state.trail[..position].iter().rposition(|lit| self.seen[lit.var()]);
            position = latest.expect("a conflict involves the latest decision level");
            let lit = self.state.trail[position];
            self.seen[lit.var()] = false;
            pending -= 1;
            if pending == 0 {
                break !lit;
            }
            reason = self.state.reasons[lit.var()] as usize;
        };
        scratch.clear();
        scratch.push(pivot);
        scratch.extend(self.learned.iter().filter(|&&lit| !self.is_implied(lit)));
        self.learned.iter().for_each(|lit| self.seen[lit.var()] = false);
        self.state.work += 40 * self.learned.len() as u64;
        self.scratch = std::mem::replace(&mut self.learned, scratch);
    }

    /// Whether the clause's other literals make this one false.
    fn is_implied(&self, lit: Lit) -> bool {
        let (reason, place) = (self.state.reasons[lit.var()], self.places[lit.var()]);
        reason != UNFORCED
            && self.causes(reason as usize, place.position as usize).all(|l| self.seen[l.var()])
    }

    /// Adds the learned clause, goes back to where it forces its first literal, and assigns that.
    fn assert_learned(&mut self, is_lasting: bool) {
        let level = |lit: &Lit| self.places[lit.var()].level;
        self.learned[1..].sort_unstable_by_key(|lit| std::cmp::Reverse(level(lit)));
        let glue = self.learned.chunk_by(|one, other| level(one) == level(other)).count() as u32;
        self.jump_back(self.learned.get(1).map_or(0, level) as usize);
        let reason = match self.learned.len() {
            1 => UNFORCED,
            _ => self.clauses.add(&self.learned, if is_lasting { 0 } else { glue }),
        };
        self.state.assign(self.learned[0], reason);
    }

    fn restart_if_due(&mut self) {
        let is_full = self.clauses.bytes() > self.memory.max(1 << 16);
        if self.conflicts < self.next_restart {
            return;
        }
        let (count, length) = self.luby;
        let is_run_over = count & count.wrapping_neg() == length;
        self.luby = if is_run_over { (count + 1, 1) } else { (count, 2 * length) };
        self.next_restart = self.conflicts + 100 * self.luby.1;
        self.jump_back(0);
        if is_full || self.clauses.len() > self.most_clauses {
            self.state.work += self.clauses.bytes() as u64 / 4;
            self.clauses.halve();
            self.most_clauses = (self.most_clauses + 200).max(self.clauses.len() + 1000);
        }
    }

    fn exclude_solution(&mut self) {
        self.learned.clear();
        self.learned.extend(self.decisions.iter().rev().map(|&at| !self.state.trail[at]));
        self.exhausted = self.learned.is_empty();
        if !self.exhausted {
            self.assert_learned(true);
        }
    }
}

impl Search for Learner<'_> {
    fn advance(&mut self, _limit: i64, until: u64, values: &mut Vec<bool>) -> Step {
        while !self.exhausted {
            if self.state.work >= until {
                return Step::Paused;
            }
            if let Some(failed) = self.propagate() {
                self.exhausted = self.decisions.is_empty();
                if !self.exhausted {
                    self.analyse(failed);
                    self.state.journal.note(|| Event::Learned(self.learned[..].into()));
                    self.assert_learned(false);
                    self.order.decay();
                    self.conflicts += 1;
                }
                continue;
            }
            self.restart_if_due();
            let mut by_activity = std::iter::from_fn(|| self.order.pop());
            let Some(var) = by_activity.find(|&var| self.state.is_free(self.phases[var])) else {
                let cost = self.state.cost;
                self.state.write_values(values);
                self.exclude_solution();
                return Step::Found(cost);
            };
            self.nodes += 1;
            self.state.work += 100;
            self.decisions.push(self.state.trail.len());
            self.state.assign(self.phases[var], UNFORCED);
        }
        self.state.journal.note(|| Event::Refuted);
        Step::Exhausted
    }

    fn work(&self) -> u64 {
        self.state.work
    }

    fn take_nodes(&mut self) -> u64 {
        std::mem::take(&mut self.nodes)
    }

    fn journal(&mut self) -> &mut Journal {
        &mut self.state.journal
    }
}
