//! One problem being solved: what is known of its optimum, and the limits on finding out more.

use std::sync::{Mutex, MutexGuard, PoisonError};

use gridproof_program::{Limit, Request, Stats};

use crate::problem::Problem;
use crate::proof::Why;

/// A set of subsolvers, with a bit for each row of the table.
pub(crate) type Rows = u32;

/// Values that meet every constraint of a problem.
#[derive(Clone, Debug)]
pub(crate) struct Solution {
    pub cost: i64,
    pub values: Vec<bool>,
    pub finders: Rows,
}

/// What is known of a problem's optimum.
#[derive(Clone, Default)]
pub(crate) struct Known {
    pub best: Option<Solution>,
    /// No solution costs less. Above the sum of all costs, there is none.
    pub bound: i64,
    pub why: Why,
    pub provers: Rows,
}

/// Why a subsolver cannot go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Limit(Limit),
    Declined(String),
}

/// The statistics of a run, to which all threads add.
#[derive(Default)]
pub(crate) struct Tally(Mutex<Counts>);

#[derive(Default)]
pub(crate) struct Counts {
    pub stats: Stats,
    /// By row of the table.
    pub work: [u64; Rows::BITS as usize],
}

impl Tally {
    pub fn counts(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, name: &'static str, amount: u64) {
        self.counts().stats.add(name, amount);
    }

    pub fn raise(&self, name: &'static str, value: u64) {
        self.counts().stats.raise(name, value);
    }
}

/// Subsolvers take turns on a task, and each starts from what the others have found.
pub(crate) struct Task<'a> {
    pub problem: &'a Problem,
    /// For its limits. Solutions and bounds go through [`Self::offer`] and [`Self::raise`].
    pub request: &'a Request<'a>,
    pub stats: &'a Tally,
    /// The bound at which its run will be stopped.
    pub sufficient_bound: i64,
    /// The subsolvers that get the credit for what is found now.
    pub actors: Rows,
    known: Known,
    ceiling: i64,
    listener: &'a mut (dyn FnMut(&Known) + Send),
}

impl<'a> Task<'a> {
    /// `listener` hears of each improvement.
    pub fn new(
        problem: &'a Problem,
        known: Known,
        request: &'a Request<'a>,
        stats: &'a Tally,
        listener: &'a mut (dyn FnMut(&Known) + Send),
    ) -> Self {
        let (ceiling, sufficient_bound) = (problem.ceiling(), i64::MAX);
        Self { problem, request, stats, sufficient_bound, actors: 0, known, ceiling, listener }
    }

    /// Only solutions that cost less than `ceiling` are of interest.
    pub fn below(self, ceiling: i64) -> Self {
        Self { ceiling: self.ceiling.min(ceiling), ..self }
    }

    pub fn known(&self) -> &Known {
        &self.known
    }

    pub fn into_known(self) -> Known {
        self.known
    }

    /// Only solutions that cost less than this are of interest.
    pub fn cutoff(&self) -> i64 {
        self.known.best.as_ref().map_or(self.ceiling, |best| best.cost.min(self.ceiling))
    }

    /// The highest limit that is worth a search now.
    pub fn aim(&self) -> i64 {
        if self.known.bound < self.sufficient_bound {
            self.cutoff().min(self.sufficient_bound)
        } else {
            self.cutoff()
        }
    }

    /// Whether the best solution is optimal, or there is none.
    pub fn is_settled(&self) -> bool {
        self.known.bound >= self.cutoff()
    }

    /// Takes a solution, and keeps it if it is the cheapest so far.
    pub fn offer(&mut self, values: &[bool]) {
        self.offer_from(values, 0);
    }

    /// The same for one that these subsolvers found for another task.
    pub fn offer_from(&mut self, values: &[bool], finders: Rows) {
        debug_assert!(self.problem.accepts(values));
        let cost = self.problem.cost(values);
        if cost < self.cutoff() {
            self.known.best =
                Some(Solution { cost, values: values.to_vec(), finders: finders | self.actors });
            (self.listener)(&self.known);
        }
    }

    /// Takes the news that no solution costs less than both `bound` and the cutoff.
    #[inline]
    pub fn raise(&mut self, bound: i64, why: impl Into<Why>) {
        self.raise_from(bound, why, 0);
    }

    #[inline]
    pub fn raise_from(&mut self, bound: i64, why: impl Into<Why>, provers: Rows) {
        let bound = bound.min(self.cutoff());
        if bound > self.known.bound {
            (self.known.bound, self.known.why, self.known.provers) =
                (bound, why.into(), provers | self.actors);
            (self.listener)(&self.known);
        }
    }

    /// Takes the news that no solution costs less than the cutoff.
    pub fn settle(&mut self, why: impl Into<Why>) {
        self.raise(self.cutoff(), why);
    }

    /// Takes what another task knows of the same problem.
    pub fn merge(&mut self, other: &Known) {
        if let Some(best) = other.best.as_ref().filter(|best| best.cost < self.cutoff()) {
            self.offer_from(&best.values, best.finders);
        }
        self.raise_from(other.bound, other.why.clone(), other.provers);
    }

    pub fn check_time(&self) -> Result<(), Halt> {
        if self.request.should_stop() { Err(Halt::Limit(Limit::Time)) } else { Ok(()) }
    }
}
