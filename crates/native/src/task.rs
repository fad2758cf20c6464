//! One problem being solved: what is known of its optimum, and the limits on finding out more.

use gridproof_program::{Limit, Request, Stats};

use super::certify::Justification;
use super::problem::Problem;

/// Values that meet every constraint of a problem.
#[derive(Clone, Debug)]
pub(crate) struct Solution {
    pub cost: i64,
    pub values: Vec<bool>,
}

/// What is known of a problem's optimum.
#[derive(Clone, Debug, Default)]
pub(crate) struct Known {
    pub best: Option<Solution>,
    /// No solution costs less. Above the sum of all costs, there is none.
    pub bound: i64,
    pub justification: Justification,
}

/// Why a method returned before the optimum was settled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Limit(Limit),
    /// The effort that the caller allowed is spent.
    Effort,
    Declined(String),
}

/// Methods take turns on a task, and each starts from what the others have found.
pub(crate) struct Task<'a> {
    pub problem: &'a Problem,
    /// For its limits. Solutions and bounds go through [`Self::offer`] and [`Self::raise`].
    pub request: &'a Request<'a>,
    pub stats: &'a mut Stats,
    /// Whether its bounds will be written as a proof, so that only techniques which can write one may raise them.
    pub wants_proof: bool,
    /// The bound at which its run will be stopped.
    pub sufficient_bound: i64,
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
        stats: &'a mut Stats,
        listener: &'a mut (dyn FnMut(&Known) + Send),
    ) -> Self {
        let ceiling = problem.ceiling();
        Self {
            problem,
            request,
            stats,
            wants_proof: false,
            sufficient_bound: i64::MAX,
            known,
            ceiling,
            listener,
        }
    }

    /// A task whose bounds become another's must take that one's [`wants_proof`](Self::wants_proof).
    pub fn wanting_proof(self, wants_proof: bool) -> Self {
        Self { wants_proof, ..self }
    }

    /// Only solutions that cost less than `ceiling` are of interest.
    pub fn below(self, ceiling: i64) -> Self {
        Self { ceiling: self.ceiling.min(ceiling), ..self }
    }

    /// Has `solve` work on a stand-in for its problem, from what is `known` of that, and returns what is known then.
    /// `hear` takes each improvement over to this task.
    pub fn delegate(
        &mut self,
        (problem, known): (&Problem, Known),
        mut hear: impl FnMut(&mut Self, &Known) + Send,
        solve: impl FnOnce(&mut Task<'_>) -> Result<(), Halt>,
    ) -> (Known, Result<(), Halt>) {
        let (request, wants_proof, mut stats) =
            (self.request, self.wants_proof, std::mem::take(self.stats));
        let mut listener = |known: &Known| hear(self, known);
        let mut inner = Task::new(problem, known, request, &mut stats, &mut listener)
            .wanting_proof(wants_proof);
        let (ended, known) = (solve(&mut inner), inner.into_known());
        *self.stats = stats;
        (known, ended)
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
        debug_assert!(self.problem.accepts(values));
        let cost = self.problem.cost(values);
        if cost < self.cutoff() {
            self.known.best = Some(Solution { cost, values: values.to_vec() });
            (self.listener)(&self.known);
        }
    }

    /// Takes the news that no solution costs less than both `bound` and the cutoff.
    pub fn raise(&mut self, bound: i64, justification: Justification) {
        let bound = bound.min(self.cutoff());
        if bound > self.known.bound {
            (self.known.bound, self.known.justification) = (bound, justification);
            (self.listener)(&self.known);
        }
    }

    /// Takes the news that no solution costs less than the cutoff.
    pub fn settle(&mut self, justification: Justification) {
        self.raise(self.cutoff(), justification);
    }

    pub fn check_time(&self) -> Result<(), Halt> {
        if self.request.should_stop() { Err(Halt::Limit(Limit::Time)) } else { Ok(()) }
    }
}
