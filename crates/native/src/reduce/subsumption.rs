//! A clause that holds all the free literals of another is implied by it.

use smallvec::SmallVec;

use super::{Lit, Reducer};

impl Reducer<'_> {
    /// Drops the clauses that contain the clause `id`.
    pub(super) fn drop_implied_by(&mut self, id: usize) {
        if !self.is_clause(id) || self.allowance < 0 {
            return;
        }
        let all = self.problem.constraint(id).lits;
        let lits: SmallVec<[Lit; 16]> = all.iter().copied().filter(|&l| self.is_free(l)).collect();
        self.allowance -= all.len() as i64;
        let Some(rarest) = lits.iter().map(|&l| self.occurrences.of(l)).min_by_key(|ids| ids.len())
        else {
            return;
        };
        self.allowance -= rarest.len() as i64;
        for &other in rarest {
            let wider = other as usize;
            if wider != id
                && self.is_clause(wider)
                && self.lengths[wider] >= self.lengths[id]
                && lits.iter().all(|&lit| self.occurrences.of(lit).binary_search(&other).is_ok())
            {
                self.done.needs[wider] = 0;
                self.problem
                    .constraint(wider)
                    .lits
                    .iter()
                    .for_each(|l| self.relieved.push(l.var()));
            }
        }
    }
}
