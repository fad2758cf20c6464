//! Lex-leader clauses (Crawford, Ginsberg, Luks and Roy), for a search that cannot skip images as a tree does.
//!
//! Of the solutions that symmetries map to each other, one comes first in lexicographic order. No symmetry maps it to an
//! earlier one, so demanding that of any symmetries, over any number of first variables, keeps an optimum.

use gridproof_program::Request;

use super::{Permutation, Symmetries, generators_of_hard_problem};
use crate::problem::index::Index;
use crate::problem::{Lit, Problem};
use crate::proof::{Id, Lexicographic, Log, named};
use crate::thresholds::{LARGEST_GROUP_BROKEN_WHOLE, LONGEST_LEX_COMPARISON};

pub(crate) struct Leaders {
    /// The problem with those clauses, whose own variables come last.
    pub problem: Problem,
    pub permutations: Vec<Permutation>,
}

/// `None` if no symmetry is found.
pub(crate) fn lex_leaders(index: &Index<'_>, request: &Request<'_>) -> Option<Leaders> {
    let generators = generators_of_hard_problem(index, request);
    if generators.is_empty() {
        return None;
    }
    let (group, is_whole) = Symmetries::products(&generators, index.problem.num_vars(), 1);
    let is_small = is_whole && group.len() < LARGEST_GROUP_BROKEN_WHOLE;
    Some(Leaders::new(index, if is_small { group.0 } else { generators }))
}

/// The variables in which a solution is compared with its image.
fn compared(permutation: &[u32]) -> impl Iterator<Item = usize> {
    let image = |var: usize| permutation[var] as usize;
    // The second of a swapped pair is equal to its image once the first is.
    let moved =
        (0..permutation.len()).filter(move |&var| image(var) > var || image(image(var)) != var);
    moved.take(LONGEST_LEX_COMPARISON)
}

/// A variable's choice, and the image of that.
fn choices(index: &Index<'_>, permutation: &[u32], var: usize) -> [Lit; 2] {
    [index.chosen(var), Lit::new(permutation[var] as usize, index.chosen(var).is_positive())]
}

/// If a solution equals its image so far, it makes the choice where its image does. And if that leaves them equal, it says so.
fn clauses([own, other]: [Lit; 2], equal_so_far: Option<Lit>, still_equal: Lit) -> [Vec<Lit>; 3] {
    [[own, !other], [own, still_equal], [!other, still_equal]]
        .map(|pair| pair.into_iter().chain(equal_so_far.map(|lit| !lit)).collect())
}

impl Leaders {
    pub fn new(index: &Index<'_>, permutations: Vec<Permutation>) -> Self {
        let mut problem = index.problem.clone();
        for permutation in &permutations {
            let mut equal_so_far = None;
            for var in compared(permutation) {
                let still_equal = problem.add_helper();
                for mut lits in clauses(choices(index, permutation, var), equal_so_far, still_equal)
                {
                    lits.sort_unstable();
                    problem.add(lits.into_iter().map(|lit| (lit, 1)), 1, 0);
                }
                equal_so_far = Some(still_equal);
            }
        }
        Self { problem, permutations }
    }

    /// Appends the names of the helpers, and the clauses. No constraint but the problem's own may speak of the `names`.
    pub fn derive(
        &self,
        log: &mut Log<'_>,
        index: &Index<'_>,
        names: &mut Vec<Lit>,
        rows: &mut Vec<Id>,
    ) {
        let mut vars = Vec::from_iter(self.permutations.iter().flat_map(|it| compared(it)));
        vars.sort_unstable();
        vars.dedup();
        let old_names = &names.clone();
        let lits = Vec::from_iter(vars.iter().map(|&var| named(old_names, index.chosen(var))));
        let order = Lexicographic::load(log, &lits);
        let moved = |permutation: &[u32]| {
            let places =
                vars.iter().enumerate().filter(|&(_, &var)| permutation[var] as usize != var);
            let images = places.map(|(at, &var)| {
                (at, lits[at], named(old_names, choices(index, permutation, var)[1]))
            });
            Vec::from_iter(images)
        };
        let dominate = |it: &Permutation| {
            order.no_worse_than_image(log, &moved(it), super::substitution(it, old_names))
        };
        let comparisons = Vec::from_iter(self.permutations.iter().map(dominate));
        order.unload(log);

        for (permutation, mut comparison) in self.permutations.iter().zip(comparisons) {
            let (mut left, mut equal_so_far) = (compared(permutation).peekable(), None);
            let (mut definitions, mut firsts, mut used) = (Vec::new(), Vec::new(), Vec::new());
            for (place, own, other) in moved(permutation) {
                // Each place drops out of the comparison, by the clause that the image is no lower there.
                let no_lower = match left.next_if_eq(&vars[place]) {
                    None if left.peek().is_none() => break,
                    None => {
                        firsts[firsts.partition_point(|it: &(usize, Id)| {
                            it.0 < permutation[vars[place]] as usize
                        })]
                        .1
                    }
                    Some(var) => {
                        let still_equal = log.fresh();
                        let terms = [(other, 1), (!own, 1)]
                            .into_iter()
                            .chain(equal_so_far.map(|lit| (lit, 2)));
                        let degree = if equal_so_far.is_some() { 3 } else { 1 };
                        let definition = log.define(still_equal, &Vec::from_iter(terms), degree);
                        let [first, rest @ ..] = clauses([own, other], equal_so_far, still_equal);
                        let hints =
                            Vec::from_iter(definitions.iter().rev().copied().chain([comparison]));
                        firsts.push((var, log.clause(first, &hints)));
                        rows.push(firsts[firsts.len() - 1].1);
                        rows.extend(rest.map(|lits| log.clause(lits, &[definition.if_false])));
                        names.push(*equal_so_far.insert(still_equal));
                        definitions.push(definition.if_true);
                        used.extend([
                            definition.if_false,
                            log.clause([!still_equal, other, !own], &[definition.if_true]),
                        ]);
                        used[used.len() - 1]
                    }
                };
                used.push(comparison);
                comparison = order.add(log, comparison, no_lower, place);
            }
            log.delete(&mut [used, definitions, vec![comparison]].concat());
        }
        log.stats.add("lex leaders", self.permutations.len() as u64);
    }
}
