//! Fixes variables and drops constraints until no rule applies.

mod dominance;
mod proof;
mod subsumption;

use std::collections::VecDeque;

use gridproof_program::Request;
pub(crate) use proof::Reduced;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::problem::{Lit, Occurrences, Problem};

/// On long constraints a few rounds can take a second, so the clock is also read by the terms visited.
const VISITS_BETWEEN_LOOKS: i64 = 100_000;

/// What must be left of the solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keep {
    /// All of them: only forced variables and implied constraints go.
    Everything,
    /// At least one optimum: dominated variables go too.
    AnOptimum,
}

/// Why a literal was made true.
#[derive(Clone, Debug)]
pub(crate) enum Reason {
    /// This constraint leaves no choice.
    Forced(u32),
    /// A solution in which it is false stays one, and costs no more, when it and these are made true.
    Dominated(SmallVec<[Lit; 2]>),
}

/// What the reductions decided about a problem.
pub(crate) struct Reduction {
    /// The value of each variable that was fixed.
    pub values: Vec<Option<bool>>,
    /// The weight that each constraint still needs; at most 0 where it is met or implied.
    pub needs: Vec<i64>,
    /// The literals made true, in order.
    pub steps: Vec<(Lit, Reason)>,
    /// A constraint that cannot hold after the steps.
    pub conflict: Option<usize>,
}

impl Reduction {
    /// Decides nothing.
    pub fn none(problem: &Problem) -> Self {
        Self {
            values: vec![None; problem.num_vars()],
            needs: problem.constraints().map(|constraint| constraint.degree).collect(),
            steps: Vec::new(),
            conflict: problem.constraints().position(|constraint| constraint.slack < 0),
        }
    }

    /// What the fixed variables cost.
    pub fn cost(&self, problem: &Problem) -> i64 {
        let costs = self.values.iter().zip(&problem.costs);
        costs.filter(|(value, _)| **value == Some(true)).map(|(_, cost)| cost).sum()
    }
}

/// Work waiting to be done, each item at most once.
struct Agenda {
    queue: VecDeque<u32>,
    waiting: Vec<bool>,
}

impl Agenda {
    fn full(len: usize) -> Self {
        Self { queue: (0..len as u32).collect(), waiting: vec![true; len] }
    }

    #[inline]
    fn push(&mut self, item: usize) {
        if !std::mem::replace(&mut self.waiting[item], true) {
            self.queue.push_back(item as u32);
        }
    }

    #[inline]
    fn pop(&mut self) -> Option<usize> {
        let item = self.queue.pop_front()? as usize;
        self.waiting[item] = false;
        Some(item)
    }
}

struct Reducer<'a> {
    problem: &'a Problem,
    occurrences: Occurrences,
    done: Reduction,
    /// The weight of each constraint that may still become false.
    slacks: Vec<i64>,
    heaviest: Vec<i64>,
    /// The number of free variables in each constraint.
    lengths: Vec<u32>,
    /// The variables of the graphs' nodes, of which neither value is always as good as the other.
    nodes: FxHashSet<usize>,
    tightened: Agenda,
    shortened: Agenda,
    relieved: Agenda,
    /// The terms that dominance and subsumption may still visit, which keeps them near linear time.
    allowance: i64,
}

/// Applies the reductions. It ends early, with a valid result, if the request stops.
pub(crate) fn reduce(problem: &Problem, keep: Keep, request: &Request<'_>) -> Reduction {
    let constraints = problem.constraints();
    let mut reducer = Reducer {
        problem,
        occurrences: Occurrences::new(problem),
        done: Reduction::none(problem),
        slacks: constraints.clone().map(|constraint| constraint.slack).collect(),
        heaviest: constraints
            .clone()
            .map(|c| c.weights.iter().copied().max().unwrap_or(0))
            .collect(),
        lengths: constraints.map(|constraint| constraint.lits.len() as u32).collect(),
        nodes: problem.connections.iter().flat_map(|it| it.lits().map(Lit::var)).collect(),
        tightened: Agenda::full(problem.num_constraints()),
        shortened: Agenda::full(problem.num_constraints()),
        relieved: Agenda::full(problem.num_vars()),
        allowance: 10_000 + 40 * problem.num_terms() as i64,
    };
    let mut at_last_look = reducer.allowance;
    for round in 1_u64.. {
        let is_due = round % 4096 == 0 || reducer.allowance < at_last_look - VISITS_BETWEEN_LOOKS;
        if reducer.done.conflict.is_some() || is_due && request.should_stop() {
            break;
        }
        at_last_look = if is_due { reducer.allowance } else { at_last_look };
        if let Some(id) = reducer.tightened.pop() {
            reducer.propagate(id);
        } else if keep != Keep::Everything
            && let Some(var) = reducer.relieved.pop()
        {
            reducer.fix_if_dominated(var);
        } else if let Some(id) = reducer.shortened.pop() {
            reducer.drop_implied_by(id);
        } else {
            break;
        }
    }
    reducer.done
}

impl Reducer<'_> {
    #[inline]
    fn is_free(&self, lit: Lit) -> bool {
        self.done.values[lit.var()].is_none()
    }

    #[inline]
    fn is_open(&self, id: usize) -> bool {
        self.done.needs[id] > 0
    }

    /// Whether any one free literal meets the open constraint.
    #[inline]
    fn is_clause(&self, id: usize) -> bool {
        self.done.needs[id] == 1
    }

    fn propagate(&mut self, id: usize) {
        if self.slacks[id] >= self.heaviest[id] {
            return;
        }
        for (lit, weight) in self.problem.constraint(id).terms() {
            if self.is_open(id) && weight > self.slacks[id] && self.is_free(lit) {
                self.fix(lit, Reason::Forced(id as u32));
            }
        }
    }

    fn fix(&mut self, lit: Lit, reason: Reason) {
        self.done.values[lit.var()] = Some(lit.is_positive());
        self.done.steps.push((lit, reason));
        for (id, weight) in self.occurrences.weighted(lit) {
            if self.done.needs[id] > 0 {
                self.done.needs[id] -= weight;
                self.lengths[id] -= 1;
                if self.done.needs[id] <= 0 {
                    self.problem
                        .constraint(id)
                        .lits
                        .iter()
                        .for_each(|l| self.relieved.push(l.var()));
                }
            }
        }
        for (id, weight) in self.occurrences.weighted(!lit) {
            if self.done.needs[id] > 0 {
                self.slacks[id] -= weight;
                self.lengths[id] -= 1;
                if self.slacks[id] < 0 {
                    self.done.conflict.get_or_insert(id);
                }
                self.tightened.push(id);
                self.shortened.push(id);
            }
        }
    }
}
