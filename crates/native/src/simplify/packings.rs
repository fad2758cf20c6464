//! Turns "cost no more than the packing bound" into plain rows.
//!
//! Let rows of unit weights claim a level from each of their variables' costs. A solution then costs the
//! bound, plus each row's level times its surplus, plus the unclaimed costs of its true variables. So one that costs the
//! bound has no surplus in those rows. That propagates where a limit on the cost would not, and no learned clause carries it.

use crate::problem::index::Index;
use crate::problem::{Lit, Problem};
use crate::thresholds::PACKING_ATTEMPTS;

pub(crate) struct Claims {
    /// Each claiming row with its level.
    pub rows: Vec<(u32, i64)>,
    unclaimed: Vec<i64>,
    bound: i64,
}

/// The packings with the highest bound that a few greedy passes find.
pub(crate) struct Packings {
    pub all: Vec<Claims>,
    pub bound: i64,
}

impl Claims {
    fn greedy(index: &Index<'_>, order: &[u32]) -> Self {
        let mut claims =
            Self { rows: Vec::new(), unclaimed: index.problem.costs.clone(), bound: 0 };
        for &id in order {
            let row = index.problem.constraint(id as usize);
            let offer = |lit: &Lit| if lit.is_positive() { claims.unclaimed[lit.var()] } else { 0 };
            let level = row.lits.iter().map(offer).min().unwrap_or(0);
            if level > 0 && index.heaviest[id as usize] == 1 && row.slack >= 0 {
                row.lits.iter().for_each(|lit| claims.unclaimed[lit.var()] -= level);
                claims.bound += level * row.degree;
                claims.rows.push((id, level));
            }
        }
        claims
    }
}

impl Packings {
    pub fn find(index: &Index<'_>) -> Self {
        let (mut order, mut all) = (index.tightest_first(), Vec::<Claims>::new());
        let mut last_claim = vec![0; index.problem.num_constraints()];
        for attempt in 1..=PACKING_ATTEMPTS {
            let claims = Claims::greedy(index, &order);
            // The next pass prefers other rows, as when the columns of a grid follow its rows.
            claims.rows.iter().for_each(|&(id, _)| last_claim[id as usize] = attempt);
            order.sort_by_key(|&id| last_claim[id as usize]);
            all.push(claims);
        }
        // Disjoint cliques stand first among the rows, and need not be the largest.
        order.sort_unstable();
        let in_order = Claims::greedy(index, &order);
        all.extend(all.iter().all(|claims| claims.bound < in_order.bound).then_some(in_order));
        let bound = all.iter().map(|claims| claims.bound).fold(0, i64::max);
        all.retain(|claims| claims.bound == bound && bound > 0);
        Self { all, bound }
    }

    /// A problem without costs whose solutions are those that cost the bound. It starts with the problem's own rows.
    /// Each later one has the row that it makes exact as its source, or is a unit.
    pub fn without_costs(&self, problem: &Problem) -> Problem {
        let mut tight = problem.without_constraints();
        tight.costs.fill(0);
        (0..)
            .zip(problem.constraints())
            .for_each(|(id, row)| tight.add(row.terms(), row.degree, id));
        let mut claimants =
            Vec::from_iter(self.all.iter().flat_map(|it| &it.rows).map(|claim| claim.0));
        claimants.sort_unstable();
        claimants.dedup();
        for id in claimants {
            let row = problem.constraint(id as usize);
            tight.add(row.lits.iter().map(|&lit| (!lit, 1)), row.slack, id);
        }
        for var in
            (0..problem.num_vars()).filter(|&var| self.all.iter().any(|it| it.unclaimed[var] > 0))
        {
            tight.add(std::iter::once((Lit::new(var, false), 1)), 1, 0);
        }
        tight
    }
}
