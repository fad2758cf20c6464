//! A literal is dominated where others can always stand in for it at no greater cost.
//!
//! Take a solution in which it is true. Make it false and its substitutes true. Each clause that held
//! it holds a substitute, and whatever weight a substitute takes from a constraint, it has given back.

use smallvec::{SmallVec, smallvec};

use super::{Lit, Reason, Reducer};

type Substitutes = SmallVec<[Lit; 2]>;

impl Reducer<'_> {
    pub(super) fn fix_if_dominated(&mut self, var: usize) {
        for lit in [Lit::new(var, true), Lit::new(var, false)] {
            if self.may_change(lit)
                && self.problem.price(lit) >= 0
                && let Some(substitutes) = self.substitutes(lit)
            {
                self.fix(!lit, Reason::Dominated(substitutes));
            }
        }
    }

    #[inline]
    fn may_change(&self, lit: Lit) -> bool {
        self.is_free(lit) && !self.nodes.contains(&lit.var())
    }

    fn substitutes(&mut self, lit: Lit) -> Option<Substitutes> {
        let mut clauses: SmallVec<[u32; 16]> = SmallVec::new();
        for &id in self.occurrences.of(lit).iter().filter(|&&id| self.is_open(id as usize)) {
            if !self.is_clause(id as usize) {
                return None;
            }
            clauses.push(id);
        }
        self.cover(lit, &clauses, self.problem.price(lit), None)
    }

    /// One or two substitutes for `lit` that are in all of `clauses` and cost at most `funds`.
    fn cover(
        &mut self,
        lit: Lit,
        clauses: &[u32],
        funds: i64,
        first: Option<Lit>,
    ) -> Option<Substitutes> {
        let Some(&shortest) = clauses.iter().min_by_key(|&&id| self.lengths[id as usize]) else {
            return Some(first.into_iter().collect());
        };
        for &other in self.problem.constraint(shortest as usize).lits {
            self.allowance -= 1;
            if self.allowance < 0 {
                return None;
            }
            let price = self.problem.price(other).max(0);
            if other == lit || price > funds || !self.may_change(other) || first == Some(!other) {
                continue;
            }
            let held = self.occurrences.of(other);
            let mut missed = clauses.iter().copied().filter(|id| held.binary_search(id).is_err());
            let Some(first_missed) = missed.next() else {
                // Only one of two substitutes may use the weight that `lit` gives back.
                if self.can_rise(other, first.is_none().then_some(lit)) {
                    return Some(first.map_or(smallvec![other], |first| smallvec![first, other]));
                }
                continue;
            };
            if first.is_none() && price < funds && self.can_rise(other, Some(lit)) {
                let rest: SmallVec<[u32; 16]> =
                    std::iter::once(first_missed).chain(missed).collect();
                self.allowance -= clauses.len() as i64;
                if let Some(both) = self.cover(lit, &rest, funds - price, Some(other)) {
                    return Some(both);
                }
            }
        }
        None
    }

    /// Whether making `lit` true, and `fallen` false, takes weight from no open constraint.
    fn can_rise(&self, lit: Lit, fallen: Option<Lit>) -> bool {
        self.occurrences.weighted(!lit).filter(|&(id, _)| self.is_open(id)).all(|(id, weight)| {
            let returned = |fallen: Lit| self.occurrences.weighted(!fallen).find(|at| at.0 == id);
            fallen.and_then(returned).is_some_and(|(_, returned)| returned >= weight)
        })
    }
}
