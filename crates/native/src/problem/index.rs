//! What the searches look up in a problem, and never change.

use std::sync::Arc;

use super::{Lit, Occurrences, Problem};

pub(crate) struct Index<'a> {
    pub problem: &'a Problem,
    pub occurrences: Occurrences,
    /// The largest weight of each constraint.
    pub heaviest: Vec<i64>,
    /// The largest cost, and the costs' greatest common divisor. Both are 1 where nothing costs.
    pub dearest: i64,
    pub grain: i64,
}

impl<'a> Index<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let heaviest = problem.constraints().map(|c| c.weights.iter().copied().max().unwrap_or(1));
        Self {
            problem,
            occurrences: Occurrences::new(problem),
            heaviest: heaviest.collect(),
            dearest: problem.costs.iter().copied().fold(1, i64::max),
            grain: problem.grain(),
        }
    }

    /// The least cost from `cost` on that the grain allows.
    #[inline]
    pub fn round_up(&self, cost: i64) -> i64 {
        (cost + self.grain - 1) / self.grain * self.grain
    }

    /// The literal that sets the program's variable to 1. Solutions tend to have few of these, so
    /// choosing one decides more than refusing it.
    #[inline]
    pub fn chosen(&self, var: usize) -> Lit {
        Lit::new(var, self.problem.origins[var].is_positive())
    }

    #[inline]
    pub fn is_choice(&self, lit: Lit) -> bool {
        lit == self.chosen(lit.var())
    }

    /// Whether a constraint fails when nothing is chosen.
    pub fn demands_a_choice(&self, id: usize) -> bool {
        let constraint = self.problem.constraint(id);
        let given = constraint.terms().filter(|term| !self.is_choice(term.0)).map(|term| term.1);
        given.sum::<i64>() < constraint.degree
    }

    /// The constraints with a literal that costs, those that need the largest share of their weight first.
    pub fn tightest_first(&self) -> Vec<u32> {
        let row = |id: u32| self.problem.constraint(id as usize);
        let mut order: Vec<u32> = (0..self.problem.num_constraints() as u32).collect();
        order.retain(|&id| row(id).lits.iter().any(|&lit| self.problem.price(lit) > 0));
        order.sort_by_key(|&id| (row(id).slack as f32 / row(id).degree as f32).to_bits());
        order
    }

    /// About how many bytes the searches hold for each thread, at the least.
    pub fn bytes_for(problem: &Problem) -> usize {
        32 * problem.num_terms() + 250 * problem.num_vars() + 100 * problem.num_constraints()
    }

    pub fn has_costs(&self) -> bool {
        self.problem.has_costs()
    }

    /// The work of one pass over the problem.
    pub fn size(&self) -> u64 {
        self.problem.size()
    }
}

self_cell::self_cell!(
    /// A problem together with its index.
    pub(crate) struct Indexed {
        owner: Arc<Problem>,
        #[covariant]
        dependent: Index,
    }
);

impl Indexed {
    pub fn of(problem: Arc<Problem>) -> Self {
        Self::new(problem, |it| Index::new(it))
    }
}
