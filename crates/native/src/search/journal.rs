//! What a search tells a proof.

use gridproof_program::Cut;

use crate::problem::Lit;

/// One step of a search. Whatever else the search concludes, the checker finds by propagation.
#[derive(Clone, Debug)]
pub(crate) enum Event {
    /// A node begins, with this literal made true.
    Decided(Lit),
    /// The node has no solution below the limit, and the search goes on at its parent.
    Refuted,
    /// A constraint that propagation needs in this node or below. The checker passes over all others, which is far quicker
    /// where rows are long. So a search names either all that it needs or none.
    Hint(u32),
    /// A multiple of a constraint, for the next sum.
    Row(u32, i64),
    /// The same for a constraint with these literals taken as true, and then divided by its largest weight.
    RoundedRow(u32, i64, Box<[Lit]>),
    /// Those rows and this multiple of the limit, in units of the costs' grain, refute the node or force literals in it.
    Sum(i128),
    /// A clause that holds below the limit, and that only the next learned one needs.
    Lemma(Box<[Lit]>),
    /// The same for a clause that stays. The sums since the one before it were only for this one.
    Learned(Box<[Lit]>),
    /// These of the learned clauses, counted from 0, are needed no more.
    Forgotten(Box<[u32]>),
    /// The next variable is true exactly where so many of these literals are. The next two rows say what it and its negation imply.
    Defined(Box<[Lit]>, usize),
    /// A clause that holds below the limit is the next row.
    Stated(Box<[Lit]>),
    /// The next row is the sum of those rows, with these literals taken as true, and then divided.
    Kept(Box<[Lit]>, i64),
    /// Propagation needs this cut's clause, which must be in the formula.
    Cut(Box<Cut>),
}

/// Collects events only while a proof is wanted.
#[derive(Clone, Default)]
pub(crate) struct Journal(pub Option<Vec<Event>>);

impl Journal {
    #[inline(always)]
    pub fn is_kept(&self) -> bool {
        self.0.is_some()
    }

    #[inline(always)]
    pub fn note(&mut self, event: impl FnOnce() -> Event) {
        if let Some(events) = &mut self.0 {
            events.push(event());
        }
    }

    /// Drops the rows of a sum that has come to nothing.
    #[inline]
    pub fn drop_rows(&mut self) {
        if let Some(events) = &mut self.0 {
            while events
                .pop_if(|event| matches!(event, Event::Row(..) | Event::RoundedRow(..)))
                .is_some()
            {}
        }
    }
}
