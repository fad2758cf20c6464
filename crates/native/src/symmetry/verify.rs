//! Checks a permutation against the problem itself, so that no hash collision can make it a symmetry.

use super::detect::mix;
use crate::problem::index::Index;
use crate::problem::{Constraint, Lit};

pub(super) struct Verifier<'a> {
    index: &'a Index<'a>,
    /// Each constraint under its fingerprint, sorted.
    catalogue: Vec<(u64, u32)>,
    /// The weight of each literal in the image at hand, and else 0.
    weights: Vec<i64>,
}

fn fingerprint(constraint: Constraint<'_>, image: impl Fn(Lit) -> Lit) -> u64 {
    let hashes = constraint.lits.iter().map(|&lit| mix(image(lit).index() as u64));
    hashes.fold(constraint.degree as u64, u64::wrapping_add)
}

impl<'a> Verifier<'a> {
    pub fn new(index: &'a Index<'a>) -> Self {
        let fingerprints = index.problem.constraints().map(|c| fingerprint(c, |lit| lit));
        let mut catalogue: Vec<_> = fingerprints.zip(0..).collect();
        catalogue.sort_unstable();
        Self { index, catalogue, weights: vec![0; 2 * index.problem.num_vars()] }
    }

    /// Whether a permutation keeps each cost, and maps each constraint to a constraint.
    pub fn accepts(&mut self, permutation: &[u32]) -> bool {
        let problem = self.index.problem;
        let image = |lit: Lit| Lit::new(permutation[lit.var()] as usize, lit.is_positive());
        let moved_costs = permutation.iter().map(|&var| &problem.costs[var as usize]);
        moved_costs.eq(&problem.costs) && problem.constraints().all(|c| self.has_image(c, image))
    }

    fn has_image(&mut self, constraint: Constraint<'_>, image: impl Fn(Lit) -> Lit) -> bool {
        constraint.terms().for_each(|(lit, weight)| self.weights[image(lit).index()] = weight);
        let key = fingerprint(constraint, &image);
        let first = self.catalogue.partition_point(|entry| entry.0 < key);
        let mut alike = self.catalogue[first..].iter().take_while(|entry| entry.0 == key);
        let found = alike.any(|&(_, id)| {
            let other = self.index.problem.constraint(id as usize);
            (other.degree, other.lits.len()) == (constraint.degree, constraint.lits.len())
                && other.terms().all(|(lit, weight)| self.weights[lit.index()] == weight)
        });
        constraint.lits.iter().for_each(|&lit| self.weights[image(lit).index()] = 0);
        found
    }
}
