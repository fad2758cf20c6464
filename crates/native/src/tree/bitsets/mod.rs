//! Searches on bitsets, for problems whose rows say "at least one" or "at most one", or nearly all do.

mod bits;
mod cover;
mod estimate;
mod exact;
mod quotas;
mod stable;

use cover::Cover;
pub(crate) use estimate::{Estimate, Walkable};
use exact::Exact;
pub(crate) use quotas::quotas;
pub(crate) use stable::{ByStableSets, stable_sets};

use crate::problem::index::Index;
use crate::search::AnyTree;
use crate::symmetry::Stabiliser;

/// The most that the tables of a bitset search take.
pub(super) const BITSET_MEMORY: usize = 12 << 20;

/// The two kinds of row, each as a list of variables to choose from.
pub(crate) struct Shape<'a> {
    index: &'a Index<'a>,
    at_least_one: Vec<u32>,
    at_most_one: Vec<u32>,
}

impl<'a> Shape<'a> {
    /// `None` if there is a row of another kind.
    pub fn of(index: &'a Index<'a>) -> Option<Self> {
        let mut shape = Self { index, at_least_one: Vec::new(), at_most_one: Vec::new() };
        for (id, row) in (0..).zip(index.problem.constraints()) {
            let choices = row.lits.iter().filter(|&&lit| index.is_choice(lit)).count();
            if row.is_clause() && choices == row.lits.len() {
                shape.at_least_one.push(id);
            } else if row.is_at_most_one() && choices == 0 {
                shape.at_most_one.push(id);
            } else {
                return None;
            }
        }
        Some(shape)
    }

    fn vars(&self, id: u32) -> impl Iterator<Item = usize> + Clone + 'a {
        self.index.problem.constraint(id as usize).lits.iter().map(|lit| lit.var())
    }

    /// The search for the fewest choices, if all cost the same and the sets fit in a few words.
    pub fn cover(&self, stabiliser: Stabiliser<'a>) -> Option<Box<dyn Walkable<'a> + 'a>> {
        let problem = self.index.problem;
        let price = |var: usize| problem.price(self.index.chosen(var));
        if self.at_least_one.is_empty()
            || (0..problem.num_vars()).any(|v| price(v) != self.index.grain)
        {
            return None;
        }
        Some(match problem.num_vars().max(self.at_least_one.len()).div_ceil(64) {
            1 => Box::new(Cover::<1>::new(self, stabiliser)),
            2 => Box::new(Cover::<2>::new(self, stabiliser)),
            3 => Box::new(Cover::<3>::new(self, stabiliser)),
            4 => Box::new(Cover::<4>::new(self, stabiliser)),
            5..=6 => Box::new(Cover::<6>::new(self, stabiliser)),
            7..=10 => Box::new(Cover::<10>::new(self, stabiliser)),
            _ => return None,
        })
    }

    /// The search for solutions at any cost, if its tables stay small.
    pub fn exact(&self) -> Option<AnyTree<'a>> {
        Some(Box::new(Exact::new(self)?))
    }
}
