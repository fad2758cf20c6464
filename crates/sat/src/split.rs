//! Parts of a problem that share no constraint or network, or only one small budget.

use super::problem::{Constraint, Problem, literal};

/// The largest budget that is shared out among parts: each may be solved once for each share.
const LARGEST_BUDGET: i64 = 8;

pub(super) struct Part {
    /// For each of its variables, the one that it is in the whole.
    pub vars: Vec<usize>,
    pub problem: Problem,
    /// Its terms of the budget, with all of the room. There are none where there is no budget.
    pub budget: Constraint,
}

/// How far to split.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cut {
    Nothing,
    Independent,
    AcrossBudget,
}

struct Forest(Vec<usize>);

impl Forest {
    fn root(&mut self, mut var: usize) -> usize {
        while self.0[var] != var {
            self.0[var] = self.0[self.0[var]];
            var = self.0[var];
        }
        var
    }

    /// Says whether any two of them were apart.
    fn join(&mut self, vars: impl Iterator<Item = usize>) -> bool {
        let (mut first, mut apart) = (None, false);
        for var in vars {
            let root = self.root(var);
            let first = *first.get_or_insert(root);
            apart |= root != first;
            self.0[root] = first;
        }
        apart
    }
}

/// The parts over the variables that are not fixed, smallest first. Every constraint and network must
/// have such a variable.
pub(super) fn split(mut whole: Problem, fixed: &[Option<bool>], cut: Cut) -> Vec<Part> {
    let free = || (0..fixed.len()).filter(|&var| fixed[var].is_none());
    let mut forest = Forest((0..fixed.len()).collect());
    if cut == Cut::Nothing {
        forest.join(free());
    }
    let candidate = likely_budget(&whole).filter(|_| cut == Cut::AcrossBudget);
    let mut budget = candidate.map(|at| whole.constraints.remove(at));
    for constraint in &whole.constraints {
        forest.join(constraint.lits().map(|lit| lit.vidx()));
    }
    for network in &whole.networks {
        forest.join(network.vars());
    }
    let spans_parts =
        |budget: &Constraint| Forest(forest.0.clone()).join(budget.lits().map(|lit| lit.vidx()));
    whole.constraints.extend(budget.take_if(|budget| !spans_parts(budget)));
    let budget = budget.unwrap_or(Constraint { terms: Default::default(), room: 0 });

    let mut parts: Vec<Part> = Vec::new();
    let mut part_of_root = vec![None; fixed.len()];
    let mut homes = vec![(0, 0); fixed.len()];
    for var in free() {
        let at = *part_of_root[forest.root(var)].get_or_insert_with(|| {
            let budget = Constraint { terms: Default::default(), room: budget.room };
            parts.push(Part { vars: Vec::new(), problem: Problem::default(), budget });
            parts.len() - 1
        });
        homes[var] = (at, parts[at].vars.len());
        parts[at].vars.push(var);
        parts[at].problem.costs.push(whole.costs[var]);
    }
    for mut constraint in whole.constraints {
        let (at, _) = homes[constraint.terms[0].0.vidx()];
        for (lit, _) in &mut constraint.terms {
            *lit = literal(homes[lit.vidx()].1, lit.is_pos());
        }
        parts[at].problem.constraints.push(constraint);
    }
    for mut network in whole.networks {
        let (at, _) = homes[network.vars().next().expect("a decided network has been dropped")];
        network.rename(|var| homes[var].1);
        parts[at].problem.networks.push(network);
    }
    for (lit, weight) in budget.terms {
        let (at, var) = homes[lit.vidx()];
        parts[at].budget.terms.push((literal(var, lit.is_pos()), weight));
    }
    parts.sort_by_key(|part| part.vars.len());
    parts
}

/// A constraint with little room that is far longer than any other.
fn likely_budget(problem: &Problem) -> Option<usize> {
    let length = |at: usize| problem.constraints[at].terms.len();
    let all = 0..problem.constraints.len();
    let longest = all.clone().max_by_key(|&at| length(at))?;
    let stands_out = all.filter(|&at| at != longest).all(|at| 2 * length(at) <= length(longest));
    (stands_out && problem.constraints[longest].room <= LARGEST_BUDGET).then_some(longest)
}
