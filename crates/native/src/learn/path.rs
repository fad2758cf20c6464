//! Lists solutions without a clause against each, after Gebser, Kaufmann and Schaub.
//!
//! The search assumes the literals of a path, one on each level. A solution lengthens the path until it leaves no other that
//! can be told from it, and the path then moves on like a depth-first search. So all that is learned stays true, and the
//! memory does not grow with the solutions.

use super::Learner;
use crate::problem::Lit;

pub(super) struct Path {
    /// Each literal, and whether its negation is done with.
    steps: Vec<(Lit, bool)>,
    /// For each variable, whether it tells solutions apart.
    is_distinguishing: Vec<bool>,
    pub is_done: bool,
}

impl Path {
    pub fn new(is_distinguishing: Vec<bool>) -> Self {
        Self { steps: Vec::new(), is_distinguishing, is_done: false }
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn assumption_after(&self, level: usize) -> Option<Lit> {
        self.steps.get(level).map(|step| step.0)
    }

    /// Confines the search to the solutions that have this literal, if there is one.
    pub fn confine(&mut self, lit: Option<Lit>) {
        self.rewind();
        self.steps.extend(lit.map(|lit| (lit, true)));
    }

    pub fn rewind(&mut self) {
        self.steps.clear();
        self.is_done = false;
    }
}

impl Learner {
    /// Moves past the solution on the trail, and all that differ from it only in other variables.
    pub(super) fn pass_solution(&mut self) {
        while self.path.len() < self.trail.level() {
            let (level, decision) = (self.path.len(), self.trail.decision_after(self.path.len()));
            if self.path.is_distinguishing[decision.var()] {
                self.path.steps.push((decision, false));
                continue;
            }
            let mut rest = self.trail.lits[self.trail.levels[level] as usize..].to_vec();
            rest.retain(|lit| self.path.is_distinguishing[lit.var()]);
            self.jump_back(level);
            for lit in rest {
                if self.trail.is_free(lit) {
                    self.path.steps.push((lit, false));
                    self.trail.decide(lit);
                    let propagated = self.propagators.propagate(&mut self.trail);
                    debug_assert!(propagated.is_ok(), "a part of a solution has no conflict");
                }
            }
        }
        self.leave_branch(self.path.len());
    }

    /// Moves past all solutions that have the path's first `len` literals.
    pub(super) fn leave_branch(&mut self, len: usize) {
        let steps = &mut self.path.steps;
        steps.truncate(len);
        while steps.pop_if(|(_, is_second)| *is_second).is_some() {}
        match steps.last_mut() {
            Some(step) => *step = (!step.0, true),
            None => self.path.is_done = true,
        }
        self.jump_back(self.path.len().saturating_sub(1));
    }
}
