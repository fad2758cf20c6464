//! Branch and bound for any problem: try a literal, and then its negation.

mod branch;
mod packing;

use super::Settings;
use super::index::Index;
use super::state::{State, UNFORCED};
use super::tree::{Goal, Search, Step, Tree};
use crate::engine::native::problem::Lit;
use packing::Packing;

/// A decision whose first branch is being searched.
#[derive(Clone, Copy)]
struct Frame {
    lit: Lit,
    trail_len: usize,
    /// The second branch went to another thread.
    given_away: bool,
}

enum Verdict {
    Refuted,
    Solved,
    /// Variables were fixed, so the node deserves another look.
    Narrowed,
    Branch(Lit),
}

#[derive(Clone)]
pub(super) struct General<'a> {
    state: State<'a>,
    goal: Goal,
    in_order: bool,
    frames: Vec<Frame>,
    /// The current node is done with.
    closed: bool,
    demanding: Vec<u32>,
    packing: Option<Packing>,
    root_bound: i64,
    /// Whether every solution below the limit is below the current node.
    at_root: bool,
    nodes: u64,
}

impl<'a> General<'a> {
    pub fn new(index: &'a Index<'a>, settings: &Settings, goal: Goal) -> Self {
        let rows = 0..index.problem.num_constraints() as u32;
        let mut tree = Self {
            state: State::new(index, settings.propagate),
            goal,
            in_order: !settings.branching,
            frames: Vec::with_capacity(index.problem.num_vars()),
            closed: false,
            demanding: rows.filter(|&id| index.demands_a_choice(id as usize)).collect(),
            packing: (settings.packing && index.has_costs()).then(|| Packing::new(index)),
            root_bound: 0,
            at_root: true,
            nodes: 0,
        };
        tree.restart();
        tree
    }

    fn examine(&mut self, limit: i64) -> Verdict {
        let state = &mut self.state;
        state.work += 30;
        if state.cost >= limit || !state.propagate() {
            return Verdict::Refuted;
        }
        let bound = match &mut self.packing {
            Some(packing) if state.cost < limit => packing.tighten(state, limit),
            _ => state.cost,
        };
        if self.at_root {
            self.root_bound = self.root_bound.max(bound);
        }
        if bound >= limit {
            return Verdict::Refuted;
        }
        if state.counted < state.trail.len() {
            return Verdict::Narrowed;
        }
        if !self.in_order {
            let claimants = self.packing.as_ref().map_or(&[][..], |packing| &packing.claimants);
            match branch::most_constrained(state, &self.demanding, claimants) {
                Some(lit) => return Verdict::Branch(lit),
                None if self.goal == Goal::Optimum => return Verdict::Solved,
                None => {}
            }
        }
        state.work += state.trail.len() as u64;
        let first = state.free_lits().next();
        first.map_or(Verdict::Solved, |lit| Verdict::Branch(state.index.chosen(lit.var())))
    }

    fn descend(&mut self, lit: Lit) {
        self.nodes += 1;
        self.at_root = false;
        self.frames.push(Frame { lit, trail_len: self.state.trail.len(), given_away: false });
        self.state.assign(lit, UNFORCED);
    }

    /// Moves to the second branch of the latest decision. False if there is none.
    fn backtrack(&mut self) -> bool {
        let Some(frame) = self.frames.pop().filter(|frame| !frame.given_away) else {
            self.frames.clear();
            return false;
        };
        self.nodes += 1;
        self.state.undo(frame.trail_len);
        self.state.assign(!frame.lit, UNFORCED);
        true
    }
}

impl Search for General<'_> {
    fn advance(&mut self, limit: i64, until: u64, values: &mut Vec<bool>) -> Step {
        loop {
            if self.closed && !self.backtrack() {
                return Step::Exhausted;
            }
            self.closed = false;
            if self.state.work >= until {
                return Step::Paused;
            }
            match self.examine(limit) {
                Verdict::Refuted => self.closed = true,
                Verdict::Narrowed => {}
                Verdict::Branch(lit) => self.descend(lit),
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
}

impl<'a> Tree<'a> for General<'a> {
    fn restart(&mut self) {
        self.frames.clear();
        (self.root_bound, self.at_root) = (0, true);
        self.closed = !self.state.reset();
    }

    fn root_bound(&self) -> i64 {
        self.root_bound
    }

    fn split(&mut self) -> Option<Box<dyn Tree<'a> + 'a>> {
        let at = self.frames.iter().position(|frame| !frame.given_away)?;
        let mut other = Self { closed: true, nodes: 0, ..self.clone() };
        other.frames.truncate(at + 1);
        self.frames[at].given_away = true;
        Some(Box::new(other))
    }
}
