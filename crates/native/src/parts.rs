//! Splits what the reductions left into parts that share no constraint or graph.

use crate::problem::connection::Presence;
use crate::problem::{Constraint, Lit, Problem};
use crate::reduce::Reduction;

/// Disjoint sets of variables, each named by its least member.
pub(crate) struct Sets(Vec<u32>);

impl Sets {
    pub fn new(len: usize) -> Self {
        Self((0..len as u32).collect())
    }

    pub fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    pub fn unite(&mut self, one: usize, other: usize) {
        let (one, other) = (self.find(one), self.find(other));
        self.0[one.max(other)] = one.min(other) as u32;
    }
}

/// The free variables and open constraints, smallest part first. Without `apart` they make one part.
/// The reduction has no conflict.
pub(crate) fn split(problem: &Problem, reduction: &Reduction, apart: bool) -> Vec<Problem> {
    let is_free = |var: usize| reduction.values[var].is_none();
    let open =
        || (0..).zip(problem.constraints()).zip(&reduction.needs).filter(|(_, need)| **need > 0);
    let first_free = |constraint: Constraint<'_>| {
        let first = constraint.lits.iter().map(|lit| lit.var()).find(|&var| is_free(var));
        first.expect("without a conflict, an open constraint has a free variable")
    };

    let mut sets = Sets::new(problem.num_vars());
    for ((_, constraint), _) in open() {
        let first = first_free(constraint);
        for lit in constraint.lits.iter().filter(|lit| is_free(lit.var())) {
            sets.unite(first, lit.var());
        }
    }
    for connection in &problem.connections {
        let mut free = connection.lits().map(Lit::var).filter(|&var| is_free(var));
        if let Some(first) = free.next() {
            free.for_each(|var| sets.unite(first, var));
        }
    }

    let mut parts: Vec<Problem> = Vec::new();
    // Each free variable's part, and its number there.
    let mut places = vec![(0_u32, 0_u32); problem.num_vars()];
    for var in (0..problem.num_vars()).filter(|&var| is_free(var)) {
        let leader = sets.find(var);
        if parts.is_empty() || apart && leader == var {
            parts.push(Problem::default());
            places[var].0 = parts.len() as u32 - 1;
        }
        let at = places[leader].0;
        let part = &mut parts[at as usize];
        places[var] = (at, part.num_vars() as u32);
        part.costs.push(problem.costs[var]);
        part.origins.push(problem.origins[var]);
    }
    let rename = |lit: Lit| Lit::new(places[lit.var()].1 as usize, lit.is_positive());
    for ((id, constraint), &need) in open() {
        let terms = constraint.terms().filter(|(lit, _)| is_free(lit.var()));
        let renamed = terms.map(|(lit, weight)| (rename(lit), weight));
        parts[places[first_free(constraint)].0 as usize].add(renamed, need, id);
    }
    for connection in &problem.connections {
        let renamed = connection.map(|lit| match reduction.values[lit.var()] {
            None => Presence::If(rename(lit)),
            Some(value) if value == lit.is_positive() => Presence::Always,
            Some(_) => Presence::Never,
        });
        match connection.lits().find(|lit| is_free(lit.var())) {
            Some(lit) => parts[places[lit.var()].0 as usize].connections.push(renamed),
            None if renamed.holds(&[]) => {}
            None => {
                // A part without variables, and without a solution.
                let mut part = Problem::default();
                part.connections.push(renamed);
                parts.push(part);
            }
        }
    }
    parts.sort_by_key(Problem::num_terms);
    parts
}
