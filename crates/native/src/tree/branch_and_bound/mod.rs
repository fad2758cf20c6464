//! Branch and bound for any problem: try a literal, and then its negation.

mod bases;
mod branch;
mod gradient;
mod lagrange;
mod packing;
mod pseudocosts;
mod relaxation;
mod reliability;
mod tableau;

use packing::Packing;
pub(crate) use relaxation::{Branching, Relaxation};

use super::state::{State, UNFORCED};
use crate::problem::Lit;
use crate::problem::index::Index;
use crate::search::journal::{Event, Journal};
use crate::search::{AnyTree, Search, SearchMode, Step, Tree};
use crate::settings::Settings;
use crate::simplex::Simplex;
use crate::symmetry::Stabiliser;

/// A decision whose first branch is being searched.
#[derive(Clone, Copy)]
struct Frame {
    lit: Lit,
    trail_len: usize,
    symmetries: usize,
    /// The relaxation's objective and its value for the literal, before the decision.
    relaxed: (f64, f32),
    /// The second branch went to another thread.
    given_away: bool,
}

enum Verdict {
    Refuted,
    /// The state is a solution, with false for its free variables.
    Solved,
    /// The relaxed point is a solution of this cost.
    Rounded(i64),
    /// Variables were fixed or the bound is still rising, so the node deserves another look.
    Again,
    Branch(Lit),
}

#[derive(Clone)]
pub(crate) struct BranchAndBound<'a> {
    state: State<'a>,
    mode: SearchMode,
    in_order: bool,
    frames: Vec<Frame>,
    /// The current node is done with.
    closed: bool,
    demanding: Vec<u32>,
    packing: Option<Packing>,
    relaxation: Option<Relaxation>,
    stabiliser: Stabiliser<'a>,
    /// How many symmetries fix the decisions.
    symmetries: usize,
    root_bound: i64,
    /// Whether no decision has been made since the restart.
    at_root: bool,
    nodes: u64,
}

impl<'a> BranchAndBound<'a> {
    pub fn new(
        index: &'a Index<'a>,
        settings: &Settings,
        mode: SearchMode,
        stabiliser: Stabiliser<'a>,
    ) -> Self {
        let rows = 0..index.problem.num_constraints() as u32;
        let mut tree = Self {
            state: State::new(index, settings.propagate),
            mode,
            in_order: !settings.branching,
            frames: Vec::new(),
            closed: false,
            demanding: rows.filter(|&id| index.demands_a_choice(id as usize)).collect(),
            packing: (settings.packing && index.has_costs()).then(|| Packing::new(index)),
            relaxation: None,
            stabiliser,
            symmetries: 0,
            root_bound: 0,
            at_root: true,
            nodes: 0,
        };
        tree.restart();
        tree
    }

    /// Bounds by the linear relaxation, which is at least as strong as the packing bound.
    pub fn relaxed(mut self, simplex: bool) -> Self {
        let relaxation = Relaxation::new(&mut self.state, simplex);
        self.with(relaxation)
    }

    /// The same from the basis of a revised simplex.
    pub fn on(self, simplex: Simplex) -> Self {
        let relaxation = Relaxation::on(self.state.index, simplex);
        self.with(relaxation)
    }

    fn with(mut self, relaxation: Relaxation) -> Self {
        (self.relaxation, self.packing) = (Some(relaxation), None);
        self.restart();
        self
    }

    pub fn branch_by(&mut self, branching: Branching) {
        self.relaxation.iter_mut().for_each(|relaxation| relaxation.branching = branching);
    }

    /// Works on the root alone until the work reaches `until`. True once that is done.
    pub fn solve_root(&mut self, limit: i64, until: u64) -> bool {
        while !self.closed && self.state.work < until {
            match self.bound(limit) {
                Some(Verdict::Again) => {}
                Some(_) => (self.closed, self.root_bound) = (true, limit),
                None => return true,
            }
        }
        self.closed
    }

    /// Propagates and bounds. `None` if that leaves the node as it is.
    fn bound(&mut self, limit: i64) -> Option<Verdict> {
        let state = &mut self.state;
        state.work += 30;
        let is_alive = state.cost < limit && state.propagate();
        if !is_alive || state.cost >= limit {
            return Some(Verdict::Refuted);
        }
        let (mut bound, mut again, known) = (state.cost, false, state.trail.len());
        if let Some(packing) = &mut self.packing {
            bound = packing.tighten(state, limit);
            again = state.trail.len() > known;
        } else if let Some(relaxation) = &mut self.relaxation {
            let advice = relaxation.tighten(state, self.frames.len(), self.at_root, limit);
            bound = if state.propagate() { advice.bound.max(state.cost) } else { limit };
            again = advice.is_unfinished || !relaxation.agrees(state, known);
        }
        if self.at_root {
            self.root_bound = self.root_bound.max(bound);
        }
        if bound >= limit { Some(Verdict::Refuted) } else { again.then_some(Verdict::Again) }
    }

    fn choose(&mut self, limit: i64, values: &mut Vec<bool>) -> Verdict {
        let (problem, state) = (self.state.index.problem, &mut self.state);
        if let Some(relaxation) = self.relaxation.as_mut().filter(|_| !self.in_order) {
            if let Some(lit) = relaxation.branch(state, self.frames.len()) {
                return Verdict::Branch(lit);
            }
            if self.mode == SearchMode::Optimum {
                relaxation.write_rounded(state, values);
                state.work += state.index.size();
                if problem.cost(values) < limit && problem.accepts(values) {
                    return Verdict::Rounded(problem.cost(values));
                }
            }
        }
        if !self.in_order {
            let claimants = self.packing.as_ref().map_or(&[][..], |packing| &packing.claimants);
            match branch::most_constrained(state, &self.demanding, claimants) {
                Some(lit) => return Verdict::Branch(lit),
                None if self.mode == SearchMode::Optimum => return Verdict::Solved,
                None => {}
            }
        }
        state.work += state.trail.len() as u64;
        let first = state.free_lits().next();
        first.map_or(Verdict::Solved, |lit| Verdict::Branch(state.index.chosen(lit.var())))
    }

    fn descend(&mut self, lit: Lit) {
        let mut relaxed = (0.0, 0.0);
        if let Some(relaxation) = &mut self.relaxation {
            relaxed = (relaxation.objective, relaxation.value(lit));
            relaxation.descend(self.frames.len());
            relaxation.enter_branch(lit, relaxed.0, relaxed.1);
        }
        let (trail_len, symmetries) = (self.state.trail.len(), self.symmetries);
        self.frames.push(Frame { lit, trail_len, symmetries, relaxed, given_away: false });
        self.symmetries = self.stabiliser.narrow(symmetries, lit.var(), self.frames.len());
        self.state.journal.note(|| Event::Decided(lit));
        self.state.assign(lit, UNFORCED);
        self.nodes += 1;
        self.at_root = false;
    }

    /// Moves to the second branch of the latest decision. False if there is none.
    fn backtrack(&mut self) -> bool {
        self.state.journal.note(|| Event::Refuted);
        let Some(frame) = self.frames.pop().filter(|frame| !frame.given_away) else {
            self.frames.clear();
            return false;
        };
        if let Some(relaxation) = &mut self.relaxation {
            relaxation.backtrack(self.frames.len());
            relaxation.enter_branch(!frame.lit, frame.relaxed.0, 1.0 - frame.relaxed.1);
        }
        self.state.undo(frame.trail_len);
        self.state.assign(!frame.lit, UNFORCED);
        (self.symmetries, self.closed) = (frame.symmetries, false);
        for var in self.stabiliser.images(frame.symmetries, frame.lit.var()) {
            let refused = Lit::new(var, !frame.lit.is_positive());
            match self.state.value(refused) {
                None => self.state.assign(refused, UNFORCED),
                Some(holds) => self.closed |= !holds,
            }
        }
        self.state.work += 4 * frame.symmetries as u64;
        self.nodes += 1;
        true
    }
}

impl Search for BranchAndBound<'_> {
    fn advance(&mut self, limit: i64, until: u64, values: &mut Vec<bool>) -> Step {
        loop {
            while self.closed {
                if !self.backtrack() {
                    return Step::Exhausted;
                }
            }
            if self.state.work >= until {
                return Step::Paused;
            }
            match self.bound(limit).unwrap_or_else(|| self.choose(limit, values)) {
                Verdict::Refuted => self.closed = true,
                Verdict::Again => {}
                Verdict::Branch(lit) => self.descend(lit),
                Verdict::Rounded(cost) => return Step::Found(cost),
                Verdict::Solved => {
                    self.closed = true;
                    self.state.write_values(values);
                    self.state.work += values.len() as u64;
                    return Step::Found(self.state.cost);
                }
            }
        }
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

impl<'a> Tree<'a> for BranchAndBound<'a> {
    fn restart(&mut self) {
        self.frames.clear();
        (self.root_bound, self.at_root) = (0, true);
        self.symmetries = self.stabiliser.len();
        self.closed = !self.state.reset();
        if let Some(relaxation) = &mut self.relaxation {
            relaxation.restart();
        }
    }

    fn root_bound(&self) -> i64 {
        self.root_bound
    }

    fn split(&mut self) -> Option<AnyTree<'a>> {
        let at = self.frames.iter().position(|frame| !frame.given_away)?;
        let mut other = Self { closed: true, nodes: 0, ..self.clone() };
        other.frames.truncate(at + 1);
        self.frames[at].given_away = true;
        Some(Box::new(other))
    }
}
