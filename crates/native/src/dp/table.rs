//! The ways worth keeping to set a group of variables, told apart by what they leave to the rest.

use smallvec::SmallVec;

use super::field::{Field, Kind};
use super::semiring::Semiring;
use crate::problem::{Lit, Occurrences, Problem};

/// Constraints, in ascending order.
pub(super) type Boundary = SmallVec<[u32; 8]>;

/// The bits in a key.
pub(super) const MAX_WIDTH: u32 = u64::BITS;

#[derive(Clone, Debug)]
pub(super) struct State<M> {
    /// The boundary's fields, the first in the lowest bits.
    pub key: u64,
    pub cost: i64,
    /// How far above the lower bound a solution with this state lies at least, in the prices' scale.
    pub waste: i64,
    pub mark: M,
}

#[derive(Clone, Debug)]
pub(super) struct Table<M> {
    /// The constraints that hold variables both inside and outside the group.
    pub boundary: Boundary,
    pub states: Vec<State<M>>,
    /// The number of states after dominated ones were last removed, here or in a table it came from.
    pub lean_len: usize,
}

impl<M: Clone> Table<M> {
    /// The table of one variable, unless it is in too many constraints. Its waste is not yet set.
    pub fn leaf<T: Semiring<Mark = M>>(
        var: usize,
        problem: &Problem,
        occurrences: &Occurrences,
        fields: &[Field],
    ) -> Option<Self> {
        let terms =
            |value: bool| occurrences.weighted(Lit::new(var, value)).map(move |at| (at, value));
        let mut terms: SmallVec<[_; 16]> = terms(true).chain(terms(false)).collect();
        terms.sort_unstable();
        let (mut boundary, mut shift) = (Boundary::new(), 0);
        let (mut keys, mut possible) = ([0_u64; 2], [true; 2]);
        for ((id, weight), value) in terms {
            let (field, helpful) = (&fields[id], usize::from(value));
            if problem.constraint(id).lits.len() == 1 {
                possible[1 - helpful] = false;
                continue;
            }
            if shift + field.bits > MAX_WIDTH {
                return None;
            }
            match field.kind {
                Kind::Need => keys[helpful] |= (weight as u64) << shift,
                Kind::Cap if weight > field.limit => possible[1 - helpful] = false,
                Kind::Cap => keys[1 - helpful] |= (weight as u64) << shift,
            }
            boundary.push(id as u32);
            shift += field.bits;
        }
        let choices =
            [(0, T::blank()), (problem.costs[var], T::chosen(var))].into_iter().enumerate();
        let states = choices.filter(|(value, _)| possible[*value]);
        let states =
            states.map(|(value, (cost, mark))| State { key: keys[value], cost, waste: 0, mark });
        Some(Self { boundary, states: states.collect(), lean_len: 2 })
    }

    /// Each boundary constraint, with its field and the bit at which that starts.
    pub fn layout<'a>(
        &'a self,
        fields: &'a [Field],
    ) -> impl Iterator<Item = (usize, &'a Field, u32)> {
        self.boundary.iter().scan(0, move |next, &id| {
            let (field, shift) = (&fields[id as usize], *next);
            *next += field.bits;
            Some((id as usize, field, shift))
        })
    }

    /// Makes the least waste 0, and returns what it was.
    pub fn level(&mut self) -> Option<i64> {
        let least = self.states.iter().map(|state| state.waste).min()?;
        self.states.iter_mut().for_each(|state| state.waste -= least);
        Some(least)
    }

    /// A copy with the `len` least wasteful states, best first.
    pub fn best(&self, len: usize) -> Self {
        let mut order: Vec<&State<M>> = self.states.iter().collect();
        if len < order.len() {
            order.select_nth_unstable_by_key(len, |state| state.waste);
            order.truncate(len);
        }
        order.sort_unstable_by_key(|state| state.waste);
        let states = order.into_iter().cloned().collect();
        Self { boundary: self.boundary.clone(), states, lean_len: self.lean_len.min(len) }
    }
}

/// The positions of the bits that are set.
#[inline]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(at)
    })
}
