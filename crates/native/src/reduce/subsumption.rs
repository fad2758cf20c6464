//! A clause that holds all the free literals of another is implied by it. So is one that holds two literals of a row in
//! which at most one is false.

use smallvec::SmallVec;

use super::{Lit, Reducer};

impl Reducer<'_> {
    pub(super) fn drop_implied_by(&mut self, id: usize) {
        if self.allowance < 0 {
            return;
        }
        if self.is_clause(id) {
            self.drop_wider_than(id);
        } else if self.is_open(id) && self.slacks[id] == 1 && self.heaviest[id] == 1 {
            self.drop_pairs_of(id);
        }
    }

    fn drop_pairs_of(&mut self, id: usize) {
        let mut clauses = SmallVec::<[u32; 64]>::new();
        for &lit in self.problem.constraint(id).lits {
            if self.is_free(lit) {
                self.allowance -= self.occurrences.of(lit).len() as i64;
                clauses.extend(
                    self.occurrences
                        .of(lit)
                        .iter()
                        .copied()
                        .filter(|&other| self.is_clause(other as usize)),
                );
            }
        }
        clauses.sort_unstable();
        for run in clauses.chunk_by(|one, other| one == other).filter(|run| run.len() > 1) {
            self.drop_clause(run[0] as usize);
        }
    }

    fn drop_clause(&mut self, id: usize) {
        self.done.needs[id] = 0;
        self.problem.constraint(id).lits.iter().for_each(|lit| self.relieved.push(lit.var()));
    }

    fn drop_wider_than(&mut self, id: usize) {
        let all = self.problem.constraint(id).lits;
        let lits: SmallVec<[Lit; 16]> = all.iter().copied().filter(|&l| self.is_free(l)).collect();
        self.allowance -= all.len() as i64;
        let Some(rarest) = lits.iter().map(|&l| self.occurrences.of(l)).min_by_key(|ids| ids.len())
        else {
            return;
        };
        self.allowance -= rarest.len() as i64;
        let mut implied = SmallVec::<[usize; 8]>::new();
        for &other in rarest {
            let wider = other as usize;
            if wider != id
                && self.is_clause(wider)
                && self.lengths[wider] >= self.lengths[id]
                && lits.iter().all(|&lit| self.occurrences.of(lit).binary_search(&other).is_ok())
            {
                implied.push(wider);
            }
        }
        implied.into_iter().for_each(|wider| self.drop_clause(wider));
    }
}
