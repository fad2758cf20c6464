//! Finds generators by McKay's individualisation and refinement, with hashes for colours.
//!
//! One path singles out variables until all colours differ. Another path that singles out other
//! variables, and sees the same colours, suggests a permutation.

use gridproof_program::Request;

use super::Permutation;
use super::verify::Verifier;
use crate::parts::Sets;
use crate::problem::Lit;
use crate::problem::index::Index;
use crate::thresholds::DEEPEST_SYMMETRY_PATH;

pub(crate) fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 31).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (value ^ value >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(27)
}

/// One step of the first path.
struct Level {
    /// The colours before it.
    colours: Vec<u64>,
    singled_out: usize,
    /// The rounds of refinement after it, and the sum of the colours that they gave.
    rounds: usize,
    checksum: u64,
}

struct Detector<'a> {
    index: &'a Index<'a>,
    row_colours: Vec<u64>,
    effort_left: u64,
    request: &'a Request<'a>,
}

pub(super) fn generators(
    index: &Index<'_>,
    effort: u64,
    request: &Request<'_>,
) -> Vec<Permutation> {
    let row_colours = vec![0; index.problem.num_constraints()];
    let mut detector = Detector { index, row_colours, effort_left: effort, request };
    let mut found = Vec::new();
    let Some((path, leaf)) = detector.first_path().filter(|(path, _)| !path.is_empty()) else {
        return found;
    };
    let mut verifier = Verifier::new(index);
    let mut orbits = Sets::new(leaf.len());
    for (depth, level) in path.iter().enumerate().rev() {
        for var in cell(&level.colours, level.colours[level.singled_out]) {
            let is_new = orbits.find(var) != orbits.find(level.singled_out);
            let rest = &path[depth..];
            if is_new
                && let Some(permutation) =
                    detector.follow(rest, &level.colours, var, &leaf, &mut verifier)
            {
                (0..leaf.len()).for_each(|var| orbits.unite(var, permutation[var] as usize));
                found.push(permutation);
            }
        }
    }
    found
}

fn cell(colours: &[u64], colour: u64) -> impl Iterator<Item = usize> + '_ {
    (0..colours.len()).filter(move |&var| colours[var] == colour)
}

fn checksum(colours: &[u64]) -> u64 {
    colours.iter().copied().fold(0, u64::wrapping_add)
}

/// The variables in the order of their colours.
fn ranking(colours: &[u64]) -> Vec<u32> {
    let mut vars: Vec<u32> = (0..colours.len() as u32).collect();
    vars.sort_unstable_by_key(|&var| colours[var as usize]);
    vars
}

/// The number of colours, and the first variable that shares its own. With variables singled out in their order, the
/// generators are those that cut off most in a lexicographic comparison, such as swaps of neighbouring rows.
fn census(colours: &[u64]) -> (usize, Option<usize>) {
    let mut sorted = colours.to_vec();
    sorted.sort_unstable();
    let count = sorted.chunk_by(|one, other| one == other).count();
    let is_shared = |colour: &u64| {
        sorted.get(sorted.partition_point(|other| other < colour) + 1) == Some(colour)
    };
    (count, if count < colours.len() { colours.iter().position(is_shared) } else { None })
}

impl Detector<'_> {
    /// The path, and the ranking at its end.
    fn first_path(&mut self) -> Option<(Vec<Level>, Vec<u32>)> {
        let problem = self.index.problem;
        let mut colours: Vec<u64> = problem.costs.iter().map(|&cost| mix(cost as u64)).collect();
        let (_, mut shared) = self.settle(&mut colours)?;
        let mut path = Vec::new();
        while let Some(singled_out) = shared {
            if path.len() == DEEPEST_SYMMETRY_PATH {
                return None;
            }
            let before = colours.clone();
            colours[singled_out] = mix(!colours[singled_out]);
            let rounds;
            (rounds, shared) = self.settle(&mut colours)?;
            path.push(Level { colours: before, singled_out, rounds, checksum: checksum(&colours) });
        }
        Some((path, ranking(&colours)))
    }

    /// Refines until no colour splits. Returns the number of rounds, and the first variable that shares its colour.
    fn settle(&mut self, colours: &mut [u64]) -> Option<(usize, Option<usize>)> {
        let (mut count, mut rounds) = (0, 0);
        loop {
            self.refine(colours)?;
            rounds += 1;
            let (new_count, shared) = census(colours);
            if new_count <= count || shared.is_none() {
                return Some((rounds, shared));
            }
            count = new_count;
        }
    }

    /// Passes the colours to the rows and back. `None` once the effort is spent.
    fn refine(&mut self, colours: &mut [u64]) -> Option<()> {
        let cost = 2 * self.index.size() + 15 * colours.len() as u64;
        let left = self.effort_left.checked_sub(cost).filter(|_| !self.request.should_stop());
        // With none left, the paths that remain end before they copy the colours.
        self.effort_left = left.unwrap_or(0);
        left?;
        let label =
            |lit: Lit, weight: i64| 4 * weight as u64 + 1 + 2 * u64::from(lit.is_positive());
        for (colour, row) in self.row_colours.iter_mut().zip(self.index.problem.constraints()) {
            let terms = row.terms().map(|(lit, w)| colours[lit.var()].wrapping_mul(label(lit, w)));
            *colour = mix(terms.fold(row.degree as u64, u64::wrapping_add));
        }
        for (var, colour) in colours.iter_mut().enumerate() {
            for lit in [Lit::new(var, true), Lit::new(var, false)] {
                let rows = self.index.occurrences.weighted(lit);
                let terms = rows.map(|(id, w)| self.row_colours[id].wrapping_mul(label(lit, w)));
                *colour = mix(terms.fold(*colour, u64::wrapping_add));
            }
        }
        Some(())
    }

    /// Singles out `var` where the path's first level did, and follows the rest of the path.
    fn follow(
        &mut self,
        path: &[Level],
        colours: &[u64],
        var: usize,
        leaf: &[u32],
        verifier: &mut Verifier<'_>,
    ) -> Option<Permutation> {
        self.effort_left = self.effort_left.checked_sub(colours.len() as u64)?;
        let mut colours = colours.to_vec();
        colours[var] = mix(!colours[var]);
        (0..path[0].rounds).try_for_each(|_| self.refine(&mut colours))?;
        if checksum(&colours) != path[0].checksum {
            return None;
        }
        let Some(next) = path.get(1) else {
            let mut permutation = vec![0; leaf.len()];
            for (&from, to) in leaf.iter().zip(ranking(&colours)) {
                permutation[from as usize] = to;
            }
            return verifier.accepts(&permutation).then_some(permutation);
        };
        cell(&colours, next.colours[next.singled_out])
            .find_map(|var| self.follow(&path[1..], &colours, var, leaf, verifier))
    }
}
