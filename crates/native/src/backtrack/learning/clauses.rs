//! The learned clauses, each watched by its first two literals.

use super::super::state::State;
use crate::problem::Lit;

#[derive(Clone, Copy)]
struct Head {
    start: u32,
    len: u32,
    /// The number of decision levels in it when it was learned. With 0 it is kept for ever.
    glue: u32,
}

#[derive(Clone, Copy)]
struct Watch {
    clause: u32,
    /// While this literal is true, the clause needs no visit.
    blocker: Lit,
}

/// As reasons, the clauses are numbered after the problem's constraints.
pub(super) struct Clauses {
    first_id: usize,
    heads: Vec<Head>,
    lits: Vec<Lit>,
    watches: Vec<Vec<Watch>>,
}

impl Clauses {
    pub fn new(state: &State<'_>) -> Self {
        let watches = vec![Vec::new(); 2 * state.reasons.len()];
        Self { first_id: state.residuals.len(), heads: Vec::new(), lits: Vec::new(), watches }
    }

    pub fn len(&self) -> usize {
        self.heads.len()
    }

    pub fn bytes(&self) -> usize {
        2 * (size_of_val(&self.lits[..]) + 3 * size_of_val(&self.heads[..]))
    }

    /// The literals of a clause or a constraint.
    pub fn lits<'a>(&'a self, state: &State<'a>, id: usize) -> &'a [Lit] {
        match id.checked_sub(self.first_id).map(|clause| self.heads[clause]) {
            Some(head) => &self.lits[head.start as usize..][..head.len as usize],
            None => state.index.problem.constraint(id).lits,
        }
    }

    /// Adds a clause of at least two literals, and returns its number as a reason.
    pub fn add(&mut self, lits: &[Lit], glue: u32) -> u32 {
        let clause = self.heads.len() as u32;
        self.heads.push(Head { start: self.lits.len() as u32, len: lits.len() as u32, glue });
        self.lits.extend_from_slice(lits);
        self.watches[lits[0].index()].push(Watch { clause, blocker: lits[1] });
        self.watches[lits[1].index()].push(Watch { clause, blocker: lits[0] });
        self.first_id as u32 + clause
    }

    /// Visits the clauses that watch a literal which has become false. Returns one that fails.
    pub fn propagate(&mut self, state: &mut State<'_>, fallen: Lit) -> Option<usize> {
        let mut watches = std::mem::take(&mut self.watches[fallen.index()]);
        let mut failed = None;
        state.work += 3 * watches.len() as u64;
        watches.retain_mut(|watch| {
            if failed.is_some() || state.value(watch.blocker) == Some(true) {
                return true;
            }
            let head = self.heads[watch.clause as usize];
            let lits = &mut self.lits[head.start as usize..][..head.len as usize];
            state.work += 25;
            if lits[0] == fallen {
                lits.swap(0, 1);
            }
            watch.blocker = lits[0];
            if state.value(lits[0]) == Some(true) {
                return true;
            }
            if let Some(at) = lits[2..].iter().position(|&lit| state.value(lit) != Some(false)) {
                lits.swap(1, at + 2);
                self.watches[lits[1].index()].push(*watch);
                return false;
            }
            let id = self.first_id + watch.clause as usize;
            match state.is_free(lits[0]) {
                true => state.assign(lits[0], id as u32),
                false => failed = Some(id),
            }
            true
        });
        self.watches[fallen.index()] = watches;
        failed
    }

    /// Forgets the half with the most glue. It renumbers the rest, so no decision may be in force.
    pub fn halve(&mut self) {
        let (mut heads, lits) = (std::mem::take(&mut self.heads), std::mem::take(&mut self.lits));
        self.watches.iter_mut().for_each(Vec::clear);
        heads.reverse();
        heads.sort_by_key(|head| head.glue);
        let lasting = heads.partition_point(|head| head.glue == 0);
        for head in heads[..(lasting + heads.len()) / 2].iter().rev() {
            self.add(&lits[head.start as usize..][..head.len as usize], head.glue);
        }
    }
}
