//! Lex-leader clauses (Crawford, Ginsberg, Luks and Roy), for a search that cannot skip images as a tree does.
//!
//! Of the solutions that symmetries map to each other, one comes first in lexicographic order. No symmetry maps it to an
//! earlier one, so demanding that of any symmetries, over any number of first variables, keeps an optimum.

use gridproof_program::Request;

use super::{Symmetries, generators_of_hard_problem};
use crate::problem::index::Index;
use crate::problem::{Lit, Problem};
use crate::thresholds::{LARGEST_GROUP_BROKEN_WHOLE, LONGEST_LEX_COMPARISON};

/// The problem with those clauses, whose own variables come last. `None` if no symmetry is found.
pub(crate) fn lex_leaders(index: &Index<'_>, request: &Request<'_>) -> Option<Problem> {
    let generators = generators_of_hard_problem(index, request);
    if generators.is_empty() {
        return None;
    }
    let (group, is_whole) = Symmetries::products(&generators, index.problem.num_vars(), 1);
    let is_small = is_whole && group.len() < LARGEST_GROUP_BROKEN_WHOLE;
    let mut problem = index.problem.clone();
    for permutation in if is_small { group.0 } else { generators } {
        compare(&mut problem, index, &permutation);
    }
    Some(problem)
}

/// Adds that at the first variable in which a solution differs from its image, the solution makes the choice.
fn compare(problem: &mut Problem, index: &Index<'_>, permutation: &[u32]) {
    let image = |var: usize| permutation[var] as usize;
    // The second of a swapped pair is equal to its image once the first is.
    let moved = (0..permutation.len()).filter(|&var| image(var) > var || image(image(var)) != var);
    let mut equal_so_far: Option<Lit> = None;
    for var in moved.take(LONGEST_LEX_COMPARISON) {
        let own = index.chosen(var);
        let other = Lit::new(image(var), own.is_positive());
        let still_equal = problem.add_helper();
        for pair in [[own, !other], [own, still_equal], [!other, still_equal]] {
            let mut lits = Vec::from_iter(pair.into_iter().chain(equal_so_far.map(|lit| !lit)));
            lits.sort_unstable();
            problem.add(lits.into_iter().map(|lit| (lit, 1)), 1, 0);
        }
        equal_so_far = Some(still_equal);
    }
}
