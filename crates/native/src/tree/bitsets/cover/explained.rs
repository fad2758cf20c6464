//! The cover search's steps, for a proof.
//!
//! The sum of the open rows gives each candidate its gain as a weight. Add the limit times the gain of the last
//! candidate that there is room for, and the counting bound is that sum's slack.

use super::{Child, Cover, Tables};
use crate::problem::Lit;
use crate::search::journal::Event;
use crate::tree::bitsets::bits::Bits;

impl<const N: usize> Cover<'_, N> {
    pub(super) fn explain_root(&mut self, most: usize) {
        let (rows, vars) = (0..self.tables.vars_of.len(), 0..self.tables.rows_of.len());
        self.explain_node(0, Bits::of(rows), Bits::of(vars), most);
    }

    /// As `enter`, but by weights in place of the shortcut for the last two choices, which is no single sum.
    pub(super) fn enter_explained(&mut self, tables: &Tables<N>, child: Child<N>) {
        let (Child { var, open, candidates, left, .. }, depth) = (child, self.frames.len());
        self.journal.note(|| Event::Decided(Lit::new(var, true)));
        self.work += 20 * u64::from(open.len());
        if let Some((weights, gain)) = tables.refuting_weights(open, candidates, left) {
            for (&id, weight) in tables.ids.iter().zip(weights).filter(|it| it.1 > 0) {
                self.journal.note(|| Event::Row(id, weight.into()));
            }
            self.journal.note(|| Event::Sum(gain.into()));
            return self.journal.note(|| Event::Refuted);
        }
        self.open_child(child);
        self.explain_node(depth, open, candidates, left);
    }

    /// For a node that was just pushed at `depth`, or refuted.
    fn explain_node(&mut self, depth: usize, open: Bits<N>, among: Bits<N>, left: usize) {
        let Some(frame) = self.frames.get(depth) else {
            self.note_bound(open, among, left);
            return self.journal.note(|| Event::Refuted);
        };
        // A candidate that covers nothing is in no row that the search speaks of again.
        let mut has_dropped = false;
        (among - frame.candidates)
            .for_each(|var| has_dropped |= !(self.tables.rows_of[var] & open).is_empty());
        if has_dropped {
            self.note_bound(open, among, left);
        }
    }

    /// Pops the top node, whose remaining branches cover too little.
    pub(super) fn leave_explained(&mut self, most: usize) {
        let Some(frame) = self.frames.pop() else { return };
        if !(frame.branches & frame.candidates).is_empty() {
            self.note_bound(frame.open, frame.candidates, most - self.frames.len());
        }
        self.journal.note(|| Event::Refuted);
    }

    fn note_bound(&mut self, open: Bits<N>, among: Bits<N>, left: usize) {
        let Some(last) = left.checked_sub(1) else { return };
        let mut gains = Vec::with_capacity(self.unranked.len());
        among.for_each(|var| gains.push((self.tables.rows_of[var] & open).len()));
        let level = if last < gains.len() {
            *gains.select_nth_unstable_by(last, |one, other| other.cmp(one)).1
        } else {
            0
        };
        open.for_each(|row| self.journal.note(|| Event::Row(self.tables.ids[row], 1)));
        self.journal.note(|| Event::Sum(level.into()));
    }
}
