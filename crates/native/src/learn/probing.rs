//! Tries each literal alone at the root, and learns from those that fail.
//!
//! Where each step of a solution follows from its surroundings, that finds the steps without the decisions elsewhere that a
//! search would make and undo between them. Probing earns its work by the variables that it fixes.

use super::Learner;
use crate::problem::Lit;
use crate::thresholds::{CONFLICTS_BEFORE_PROBING, MOST_DISFAVOUR, PROBING_PER_FIXED_VAR};

pub(super) struct Probing {
    pub is_on: bool,
    /// The next literal's index.
    next: usize,
    /// The root's length at the latest probe, and how many literals have had their turn since it was shorter.
    root_len: usize,
    fruitless: usize,
    /// For each literal, the latest lap in which a probe implied it. Then it cannot fail either, unless the root has grown.
    implied_in: Vec<u32>,
    lap: u32,
    spent: u64,
    earned: u64,
}

impl Probing {
    pub fn new(num_vars: usize) -> Self {
        let implied_in = vec![0; 2 * num_vars];
        Self {
            is_on: false,
            next: 0,
            root_len: 0,
            fruitless: 0,
            implied_in,
            lap: 1,
            spent: 0,
            earned: 0,
        }
    }

    fn allowance(&self, work: u64) -> u64 {
        self.earned + (work - self.spent) / MOST_DISFAVOUR
    }
}

impl Learner {
    /// Goes back to the root to probe, if that has grown and a good stretch of probing is earned.
    pub(super) fn begin_probing(&mut self) -> bool {
        let (probing, trail) = (&mut self.probing, &self.trail);
        let root_len = trail.levels.first().map_or(trail.lits.len(), |&len| len as usize);
        let has_news = root_len > probing.root_len || probing.fruitless < probing.implied_in.len();
        let is_earned = probing.allowance(trail.work) > probing.spent + probing.spent / 8;
        probing.is_on =
            has_news && is_earned && self.schedule.conflicts >= CONFLICTS_BEFORE_PROBING;
        if probing.is_on {
            self.jump_back(0);
        }
        self.probing.is_on
    }

    /// Propagates the root, and tries one literal. A sweep costs far more than a probe, so the graphs wait.
    pub(super) fn probe(&mut self) {
        let (before, root_len) = (self.trail.work, self.trail.lits.len());
        self.probe_next();
        let probing = &mut self.probing;
        if self.trail.level() == 0 {
            probing.earned += (self.trail.lits.len() - root_len) as u64 * PROBING_PER_FIXED_VAR;
        }
        probing.spent += self.trail.work - before;
        probing.is_on &= probing.spent < probing.allowance(self.trail.work);
    }

    fn probe_next(&mut self) {
        let propagated = self.propagators.propagate_rows(&mut self.trail);
        if self.trail.journal.is_kept() {
            self.note_facts();
        }
        if let Err(conflict) = propagated {
            return self.resolve(conflict);
        }
        let Some(lit) = self.next_probe() else {
            self.probing.is_on = false;
            return;
        };
        self.trail.decide(lit);
        let root_len = self.probing.root_len;
        if let Err(conflict) = self.propagators.propagate_rows(&mut self.trail) {
            // The clause is a unit, as there is only one level.
            return self.resolve(conflict);
        }
        self.trail.lits[root_len..]
            .iter()
            .for_each(|lit| self.probing.implied_in[lit.index()] = self.probing.lap);
        self.propagators.undo(&self.trail, root_len);
        self.trail.undo(0);
    }

    fn next_probe(&mut self) -> Option<Lit> {
        let (probing, trail) = (&mut self.probing, &mut self.trail);
        if trail.lits.len() > probing.root_len {
            (probing.root_len, probing.fruitless) = (trail.lits.len(), 0);
        }
        while probing.fruitless < probing.implied_in.len() {
            if probing.next == probing.implied_in.len() {
                (probing.next, probing.lap) = (0, probing.lap.wrapping_add(1));
            }
            let lit = Lit::from_index(probing.next as u32);
            (probing.next, probing.fruitless) = (probing.next + 1, probing.fruitless + 1);
            trail.work += 2;
            if trail.is_free(lit) && probing.implied_in[lit.index()] != probing.lap {
                return Some(lit);
            }
        }
        None
    }
}
