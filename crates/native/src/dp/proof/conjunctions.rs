//! Names for conjunctions of literals. A table takes over those of its sides that it still needs.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Writer;
use crate::problem::Lit;
use crate::proof::{Definition, Id};

pub(super) type Lits = SmallVec<[Lit; 6]>;

#[derive(Clone, Copy, Default)]
pub(super) struct Conjunction {
    /// None if it is empty.
    pub lit: Option<Lit>,
    pub definition: Definition,
}

#[derive(Default)]
pub(super) struct Conjunctions {
    /// Each says whether a later table has taken it over.
    named: FxHashMap<Lits, (Conjunction, bool)>,
}

impl Conjunctions {
    pub fn name(
        &mut self,
        writer: &mut Writer<'_, '_>,
        lits: Lits,
        sides: &mut [Self],
    ) -> Conjunction {
        if lits.len() <= 1 {
            return Conjunction { lit: lits.first().copied(), ..Conjunction::default() };
        }
        let define = |lits: &Lits| {
            if let Some((known, is_taken)) =
                sides.iter_mut().find_map(|side| side.named.get_mut(lits))
            {
                *is_taken = true;
                return (*known, false);
            }
            let (lit, terms) =
                (writer.fresh(), SmallVec::<[_; 16]>::from_iter(lits.iter().map(|&lit| (lit, 1))));
            (
                Conjunction {
                    lit: Some(lit),
                    definition: writer.log.define(lit, &terms, lits.len() as i128),
                },
                false,
            )
        };
        self.named.entry(lits).or_insert_with_key(define).0
    }

    /// Gives up those that no later table has taken over.
    pub fn release(self, garbage: &mut Vec<Id>, spare: &mut Vec<Lit>) {
        for (Conjunction { lit, definition }, _) in self.named.into_values().filter(|it| !it.1) {
            garbage.extend([definition.if_true, definition.if_false]);
            spare.extend(lit);
        }
    }
}
