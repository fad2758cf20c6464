//! Propagates the rows that fall into [groups](super::groups), by the most that each group can still add.

use std::collections::VecDeque;

use super::by_lit::ByLit;
use super::groups::{Basis, Group, Sum};
use super::trail::{Conflict, Propagated, Reason, Trail};
use crate::problem::Lit;
use crate::search::journal::Event;

pub(super) struct Sums {
    sums: Vec<Sum>,
    occurrences: ByLit<u32>,
    /// Those that have lost a literal since they were last looked at.
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
    /// For each group of the sum at hand, how many of its first literals are false, and the most that it can add.
    caps: Vec<(usize, i64)>,
}

impl Group {
    #[inline]
    fn cap(&self, is_lost: impl Fn(Lit) -> bool) -> (usize, i64) {
        let first = self.terms.iter().position(|term| !is_lost(term.0));
        first.map_or((self.terms.len(), 0), |first| (first, self.terms[first].1))
    }

    /// Makes it add at least `need`, which is more than 0 and no more than its cap.
    fn enforce(&self, trail: &mut Trail, need: i64, reason: Reason) {
        let (mut enough, mut last) = (0, None);
        trail.work += 3 * self.terms.len() as u64;
        for &(lit, weight) in &self.terms {
            if weight < need && trail.is_free(lit) {
                trail.assign(!lit, reason);
            } else if weight >= need && !trail.is_false(lit) {
                (enough, last) = (enough + 1, Some(lit));
            }
        }
        if let Some(lit) = last.filter(|&lit| enough == 1 && trail.is_free(lit)) {
            trail.assign(lit, reason);
        }
    }
}

impl Sums {
    pub fn new(num_vars: usize, sums: Vec<Sum>) -> Self {
        let entries = (0..).zip(&sums).flat_map(|(id, sum)| {
            let terms = sum.groups.iter().flat_map(|group| &group.terms);
            terms.filter(|term| term.1 > 0).map(move |term| (term.0, id))
        });
        Self {
            occurrences: ByLit::new(num_vars, entries),
            queue: (0..sums.len() as u32).collect(),
            is_queued: vec![true; sums.len()],
            caps: Vec::new(),
            sums,
        }
    }

    pub fn add_var(&mut self) {
        self.occurrences.add_var();
    }

    #[inline]
    pub fn wake(&mut self, fallen: Lit) {
        for &id in self.occurrences.of(fallen) {
            if !std::mem::replace(&mut self.is_queued[id as usize], true) {
                self.queue.push_back(id);
            }
        }
    }

    /// Each level but the latest was propagated to its end.
    pub fn undo(&mut self) {
        self.queue.drain(..).for_each(|id| self.is_queued[id as usize] = false);
    }

    /// Goes through the queue until a sum implies something. The at-most-one rows must be propagated.
    pub fn propagate(&mut self, trail: &mut Trail) -> Propagated {
        let len = trail.lits.len();
        while trail.lits.len() == len
            && let Some(id) = self.queue.pop_front()
        {
            self.is_queued[id as usize] = false;
            let sum = &self.sums[id as usize];
            trail.work += 20 + 10 * sum.groups.len() as u64;
            self.caps.clear();
            self.caps.extend(sum.groups.iter().map(|group| group.cap(|lit| trail.is_false(lit))));
            let slack = self.caps.iter().map(|cap| cap.1).sum::<i64>() - sum.degree;
            if slack < 0 {
                return Err(Conflict(Reason::Sum(id), None));
            }
            for (group, &(_, cap)) in sum.groups.iter().zip(&self.caps) {
                if cap > slack {
                    group.enforce(trail, cap - slack, Reason::Sum(id));
                }
            }
        }
        Ok(())
    }

    /// Adds false literals without which, and without the implied one, the groups fall short.
    pub fn explain(
        &mut self,
        trail: &mut Trail,
        id: u32,
        implied: Option<Lit>,
        out: &mut Vec<Lit>,
    ) {
        let (sum, len) = (&self.sums[id as usize], trail.len_before(implied));
        trail.work += 30 * sum.groups.len() as u64;
        self.caps.clear();
        self.caps.extend(sum.groups.iter().map(|group| {
            match group.terms.iter().find(|term| implied == Some(!term.0)) {
                Some(&(_, refused)) => (0, refused),
                None => group.cap(|lit| trail.was_false(lit, len) || implied == Some(lit)),
            }
        }));
        let mut spare = sum.degree - 1 - self.caps.iter().map(|cap| cap.1).sum::<i64>();
        debug_assert!(spare >= 0);
        let start = out.len();
        for (group, (lost, cap)) in sum.groups.iter().zip(&mut self.caps) {
            for &(lit, weight) in &group.terms[..*lost] {
                if implied == Some(lit) || trail.place(lit).level == 0 {
                    continue;
                }
                if weight - *cap <= spare {
                    (spare, *cap) = (spare - (weight - *cap), weight);
                    break;
                }
                out.push(lit);
            }
        }
        if trail.journal.is_kept() {
            self.note(trail, sum);
            // Only with the literal false would the checker see that the rest of its group is.
            if let Some(lit) = implied {
                trail.journal.note(|| Event::Lemma([&out[start..], &[lit]].concat().into()));
            }
        }
    }

    /// The checker's propagation knows no groups, but sees the same in the row plus a multiple of each basis.
    fn note(&self, trail: &mut Trail, sum: &Sum) {
        trail.journal.note(|| Event::Row(sum.constraint, 1));
        for (group, &(_, cap)) in sum.groups.iter().zip(&self.caps) {
            match group.basis {
                Basis::None => {}
                Basis::AtMostOne(row) => trail.journal.note(|| Event::Row(row, cap)),
                Basis::AtLeastOne { clause, heaviest } => {
                    trail.journal.note(|| Event::Row(clause, heaviest - cap));
                }
            }
        }
        trail.journal.note(|| Event::Sum(0));
    }
}
