//! Orbital branching (Ostrowski, Linderoth, Rossi and Smriglio) with the problem's own symmetries.
//!
//! Once no cheap solution has the decisions `D` and a literal, none has `D` and that literal's image
//! under a symmetry that fixes `D`. This holds for each symmetry alone, so the list may be incomplete.

mod detect;
mod verify;

use rustc_hash::FxHashSet;

use super::index::Index;

/// The image of each variable.
type Permutation = Vec<u32>;

/// Permutations of the variables, other than the identity, that keep the costs and the constraints.
#[derive(Default)]
pub(super) struct Symmetries(Vec<Permutation>);

impl Symmetries {
    /// Those that about `effort` is enough to find.
    pub fn find(index: &Index<'_>, effort: u64) -> Self {
        let generators = detect::generators(index, effort);
        let num_vars = index.problem.num_vars();
        let room = (400_000 / num_vars.max(1)).clamp(8, 4096);
        let identity: Permutation = (0..num_vars as u32).collect();
        let mut seen = FxHashSet::from_iter([identity.clone()]);
        let mut found = vec![identity];
        let mut next = 0;
        while next < found.len() && found.len() < room {
            for generator in &generators {
                let product: Permutation =
                    found[next].iter().map(|&var| generator[var as usize]).collect();
                if seen.insert(product.clone()) {
                    found.push(product);
                }
            }
            next += 1;
        }
        found.swap_remove(0);
        Self(found)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

/// The symmetries, ordered so that those that fix a node's decisions come first. A node keeps only
/// their number.
#[derive(Clone, Default)]
pub(super) struct Stabiliser<'a>(Vec<&'a [u32]>);

impl<'a> Stabiliser<'a> {
    pub fn new(symmetries: &'a Symmetries) -> Self {
        Self(symmetries.0.iter().map(Vec::as_slice).collect())
    }

    /// The number at the root.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// How many of the first `len` also fix `var`.
    #[inline]
    pub fn narrow(&mut self, len: usize, var: usize) -> usize {
        let mut kept = 0;
        for at in 0..len {
            if self.0[at][var] as usize == var {
                self.0.swap(kept, at);
                kept += 1;
            }
        }
        kept
    }

    #[inline]
    pub fn images(&self, len: usize, var: usize) -> impl Iterator<Item = usize> + '_ {
        self.0[..len].iter().map(move |permutation| permutation[var] as usize)
    }
}
