//! The learner under assumptions, and with variables and clauses that come later.
//!
//! All assumptions share the first level, so that a restart keeps them and they add only 1 to a clause's glue.

use super::Learner;
use super::trail::Reason;
use crate::problem::Lit;
use crate::search::journal::Event;

pub(super) enum Verdict {
    /// The trail is a solution.
    Satisfied,
    /// The negations of assumptions that cannot all hold. Without any, there is no solution at all.
    Core(Vec<Lit>),
    Paused,
}

impl Learner {
    /// Searches until its work reaches `until`. The assumptions may change only at the root.
    pub(super) fn solve_under(&mut self, assumptions: &[Lit], until: u64) -> Verdict {
        while !self.is_refuted {
            let propagated = self.propagators.propagate(&mut self.trail);
            if self.trail.journal.is_kept() && self.trail.level() == 0 {
                self.note_facts();
            }
            if let Err(conflict) = propagated {
                match self.gather_causes(conflict) {
                    1 => return Verdict::Core(self.assumed_causes()),
                    level => self.learn_at(level),
                }
            } else if self.trail.level() == 0 {
                self.trail.levels.push(self.trail.lits.len() as u32);
                self.assumed = 0;
            } else if let Some(&lit) = assumptions.get(self.assumed) {
                (self.assumed, self.trail.work) = (self.assumed + 1, self.trail.work + 10);
                if self.trail.is_false(lit) {
                    self.analysis.causes.push(lit);
                    return Verdict::Core([&[!lit], &self.assumed_causes()[..]].concat());
                } else if self.trail.is_free(lit) {
                    self.trail.assign(lit, Reason::None);
                }
            } else if self.trail.is_complete() {
                return Verdict::Satisfied;
            } else if self.trail.work >= until {
                return Verdict::Paused;
            } else {
                self.forget_or_restart(1);
                if self.trail.level() > 0 {
                    self.decide();
                }
            }
        }
        Verdict::Core(Vec::new())
    }

    fn assumed_causes(&mut self) -> Vec<Lit> {
        self.analysis.trace_back(&mut self.trail, &mut self.propagators)
    }

    pub(super) fn add_var(&mut self) -> Lit {
        let lit = self.trail.add_var();
        self.propagators.add_var();
        self.analysis.add_var();
        self.order.add_var();
        self.phases.add_var();
        lit
    }

    /// Whether what was added leaves the learned clauses less than half their memory.
    pub(super) fn is_crowded(&self) -> bool {
        2 * self.added_bytes > self.memory
    }

    /// Adds a clause for good, at the root. In a proof it must follow by propagation.
    pub(super) fn add_clause(&mut self, lits: &[Lit]) {
        self.trail.work += 100;
        self.added_bytes += 100 + 12 * lits.len();
        if lits.iter().any(|&lit| self.trail.is_true(lit)) {
            return;
        }
        let free = Vec::from_iter(lits.iter().copied().filter(|&lit| self.trail.is_free(lit)));
        match free[..] {
            [] => self.is_refuted = true,
            [lit] => self.trail.assign(lit, Reason::None),
            [one, other] => self.propagators.pairs.add(one, other),
            _ => _ = self.propagators.clauses.add(&free, 0, self.noted_clauses),
        }
        self.trail.journal.note(|| Event::Learned(free.into()));
        self.noted_clauses += u32::from(self.trail.journal.is_kept());
    }
}
