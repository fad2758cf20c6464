//! Orbital branching (Ostrowski, Linderoth, Rossi and Smriglio) with the problem's own symmetries.
//!
//! Once no cheap solution has the decisions `D` and a literal, none has `D` and that literal's image
//! under a symmetry that fixes `D`. This holds for each symmetry alone, so the list may be incomplete.

mod detect;
mod leaders;
mod verify;

pub(crate) use detect::mix;
use gridproof_program::{Program, Request, Var};
pub(crate) use leaders::{Leaders, lex_leaders};
use rustc_hash::FxHashSet;

use crate::parts::split;
use crate::problem::index::Index;
use crate::problem::{Lit, Problem};
use crate::reduce::{Keep, reduce};
use crate::thresholds::{LISTED_IMAGES, MOST_SYMMETRY_EFFORT, SYMMETRY_EFFORT_PER_ITEM};

/// The image of each variable.
pub(crate) type Permutation = Vec<u32>;

/// The name of each variable that a permutation moves, with that of its image.
pub(crate) fn substitution(permutation: &[u32], names: &[Lit]) -> impl Iterator<Item = (Lit, Lit)> {
    let moved = permutation.iter().enumerate().filter(|&(var, &image)| var != image as usize);
    moved.map(|(var, &image)| (names[var], names[image as usize]))
}

/// For a search that has gone on long enough to afford a thorough look. The detection sees no graphs.
pub(crate) fn generators_of_hard_problem(
    index: &Index<'_>,
    request: &Request<'_>,
) -> Vec<Permutation> {
    if index.problem.has_graphs() {
        return Vec::new();
    }
    let effort = 3 * MOST_SYMMETRY_EFFORT + SYMMETRY_EFFORT_PER_ITEM * index.size();
    detect::generators(index, effort, request)
}

/// Generators of the symmetries that a program has once its forced variables are fixed, as each variable's image.
/// They are those of the family's normal form, so the caller checks them against the program.
pub fn symmetry_generators(program: &Program, request: &Request<'_>) -> Vec<Vec<Var>> {
    let problem = Problem::from_program(program);
    let reduction = reduce(&problem, Keep::Everything, request);
    let rest = reduction.conflict.is_none().then(|| split(&problem, &reduction, false).pop());
    let Some(rest) = rest.flatten() else { return Vec::new() };
    let on_program = |permutation: Permutation| {
        let mut images = Vec::from_iter((0..program.num_vars()).map(Var::new));
        for (origin, image) in rest.origins.iter().zip(permutation) {
            images[origin.var()] = Var::new(rest.origins[image as usize].var());
        }
        images
    };
    generators_of_hard_problem(&Index::new(&rest), request).into_iter().map(on_program).collect()
}

/// Permutations of the variables, other than the identity, that keep the costs and the constraints.
#[derive(Default)]
pub(crate) struct Symmetries(pub Vec<Permutation>);

impl Symmetries {
    /// Those that about `effort` is enough to find.
    pub fn find(index: &Index<'_>, effort: u64, request: &Request<'_>) -> Self {
        Self::products(&detect::generators(index, effort, request), index.problem.num_vars(), 1).0
    }

    /// A whole group, which a proof needs. It has as many of the generators as the effort and the memory allow.
    pub fn find_group(index: &Index<'_>, effort: u64, request: &Request<'_>) -> Self {
        let (generators, mut group) = (detect::generators(index, effort, request), Self::default());
        // Each permutation is held twice while they are listed, and all of them get a quarter of the memory.
        let images = (effort as usize / 2).min(request.memory_limit / (4 * 2 * size_of::<u32>()));
        for len in (1..=generators.len()).take_while(|_| !request.should_stop()) {
            match Self::products(
                &generators[..len],
                index.problem.num_vars(),
                (images / LISTED_IMAGES).max(1),
            ) {
                (larger, true) => group = larger,
                _ => break,
            }
        }
        group
    }

    /// As many as there is room for, and whether those are all.
    fn products(generators: &[Permutation], num_vars: usize, room_factor: usize) -> (Self, bool) {
        let room = room_factor * (LISTED_IMAGES / num_vars.max(1)).clamp(8, 4096);
        let identity: Permutation = (0..num_vars as u32).collect();
        let mut seen = FxHashSet::from_iter([identity.clone()]);
        let mut found = vec![identity];
        let mut next = 0;
        while next < found.len() && found.len() < room {
            for generator in generators {
                let product: Permutation =
                    found[next].iter().map(|&var| generator[var as usize]).collect();
                if seen.insert(product.clone()) {
                    found.push(product);
                }
            }
            next += 1;
        }
        let is_whole = next == found.len();
        found.swap_remove(0);
        (Self(found), is_whole)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

/// The symmetries, ordered so that those that fix a node's decisions come first. A node keeps only
/// their number.
#[derive(Clone, Default)]
pub(crate) struct Stabiliser<'a> {
    permutations: Vec<&'a [u32]>,
    /// Nodes with this many decisions have no symmetries.
    pub depth: usize,
}

impl<'a> Stabiliser<'a> {
    pub fn new(symmetries: &'a Symmetries) -> Self {
        Self { permutations: symmetries.0.iter().map(Vec::as_slice).collect(), depth: usize::MAX }
    }

    /// The number at the root.
    pub fn len(&self) -> usize {
        self.permutations.len()
    }

    /// How many of the first `len` also fix `var`, the last of `depth` decisions.
    #[inline]
    pub fn narrow(&mut self, len: usize, var: usize, depth: usize) -> usize {
        let mut kept = 0;
        for at in 0..if depth < self.depth { len } else { 0 } {
            if self.permutations[at][var] as usize == var {
                self.permutations.swap(kept, at);
                kept += 1;
            }
        }
        kept
    }

    #[inline]
    pub fn images(&self, len: usize, var: usize) -> impl Iterator<Item = usize> + '_ {
        self.permutations[..len].iter().map(move |permutation| permutation[var] as usize)
    }
}
