//! Which fields lie near the place where two tables were joined.

use rustc_hash::FxHashSet;

use super::table::{Boundary, holders};
use crate::thresholds::MOST_TABLES_PER_ROW;

/// Two fields are neighbours if a leaf holds both.
pub(super) struct Vicinity {
    leaves: Vec<Boundary>,
    holders: Vec<Boundary>,
}

impl Vicinity {
    pub fn new(leaves: Vec<Boundary>, fields: usize) -> Self {
        let mut holders = holders(&leaves, fields);
        holders
            .iter_mut()
            .filter(|leaves| leaves.len() > MOST_TABLES_PER_ROW)
            .for_each(Boundary::clear);
        Self { leaves, holders }
    }

    /// The `count` fields of a boundary that are nearest to the `seam`.
    pub fn nearest(&self, seam: &[u32], boundary: &[u32], count: usize) -> Boundary {
        let (mut queue, mut seen) = (seam.to_vec(), FxHashSet::from_iter(seam.iter().copied()));
        let (mut nearest, mut next) = (Boundary::new(), 0);
        while let Some(&id) = queue.get(next).filter(|_| nearest.len() < count) {
            next += 1;
            nearest.extend(boundary.binary_search(&id).is_ok().then_some(id));
            let around =
                self.holders[id as usize].iter().flat_map(|&leaf| &self.leaves[leaf as usize]);
            queue.extend(around.filter(|&&other| seen.insert(other)));
        }
        nearest
    }
}
