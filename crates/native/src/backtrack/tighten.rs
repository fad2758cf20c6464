//! Turns "cost the optimum" into plain rows, where the packing bound reaches the optimum.
//!
//! Let rows of unit weights claim a level from each of their variables' costs. A solution then costs the
//! bound, plus each row's level times its surplus, plus the unclaimed costs of its true variables.

use super::index::Index;
use crate::problem::{Lit, Problem};

/// A problem without costs whose solutions are those of this one that cost `optimum`.
pub(super) fn without_costs(index: &Index<'_>, optimum: i64) -> Option<Problem> {
    let problem = index.problem;
    let mut unclaimed = problem.costs.clone();
    let (mut bound, mut claimants) = (0, Vec::new());
    for id in index.tightest_first() {
        let row = problem.constraint(id as usize);
        let offer = |lit: &Lit| if lit.is_positive() { unclaimed[lit.var()] } else { 0 };
        let level = row.lits.iter().map(offer).min().unwrap_or(0);
        if level > 0 && index.heaviest[id as usize] == 1 {
            row.lits.iter().for_each(|lit| unclaimed[lit.var()] -= level);
            bound += level * row.degree;
            claimants.push((id, row));
        }
    }
    let source = claimants.first().filter(|_| bound == optimum)?.0;

    let mut tight = problem.without_constraints();
    tight.costs.fill(0);
    (0..).zip(problem.constraints()).for_each(|(id, row)| tight.add(row.terms(), row.degree, id));
    for (id, row) in claimants {
        tight.add(row.lits.iter().map(|&lit| (!lit, 1)), row.slack, id);
    }
    for var in (0..problem.num_vars()).filter(|&var| unclaimed[var] > 0) {
        tight.add(std::iter::once((Lit::new(var, false), 1)), 1, source);
    }
    Some(tight)
}
