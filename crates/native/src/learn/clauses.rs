//! The longer clauses, each watched by its first two literals, and the choice of which learned ones to forget.
//!
//! A clause's glue is the number of decision levels in it (Audemard and Simon). Low glue predicts that it will be of use.

use super::trail::{Conflict, Propagated, Reason, Trail};
use crate::problem::Lit;
use crate::search::journal::Event;
use crate::thresholds::{LASTING_GLUE, USEFUL_GLUE};

/// A clause is these words and then its literals, so that a visit reads one place in memory.
const LEN: usize = 0;
const GLUE: usize = 1;
/// For how many more rounds of forgetting it is safe.
const GRACE: usize = 2;
/// Its place among the learned clauses of a proof.
const SERIAL: usize = 3;
const HEADER: usize = 4;

#[derive(Clone, Copy)]
struct Watch {
    clause: u32,
    /// While this literal is true, the clause needs no visit.
    blocker: Lit,
}

pub(super) struct Clauses {
    words: Vec<u32>,
    /// Where the problem's own clauses end.
    first_learned: usize,
    watches: Vec<Vec<Watch>>,
}

impl Clauses {
    pub fn new<'a>(num_vars: usize, given: impl Iterator<Item = &'a [Lit]>) -> Self {
        let watches = vec![Vec::new(); 2 * num_vars];
        let mut clauses = Self { words: Vec::new(), first_learned: 0, watches };
        given.for_each(|lits| _ = clauses.add(lits, 0, 0));
        clauses.first_learned = clauses.words.len();
        clauses
    }

    pub fn add_var(&mut self) {
        self.watches.resize(self.watches.len() + 2, Vec::new());
    }

    /// What the learned clauses take, with their watches and the room to grow.
    pub fn learned_bytes(&self) -> usize {
        3 * size_of_val(&self.words[self.first_learned..])
    }

    /// A clause without glue is never forgotten.
    pub fn add(&mut self, lits: &[Lit], glue: u32, serial: u32) -> u32 {
        let clause = self.words.len();
        self.words.extend([lits.len() as u32, glue, 1, serial]);
        self.words.extend(lits.iter().map(|lit| lit.index() as u32));
        self.watch(clause);
        clause as u32
    }

    fn watch(&mut self, clause: usize) {
        let [first, second] = [0, 1].map(|at| Lit::from_index(self.words[clause + HEADER + at]));
        self.watches[first.index()].push(Watch { clause: clause as u32, blocker: second });
        self.watches[second.index()].push(Watch { clause: clause as u32, blocker: first });
    }

    #[inline]
    pub fn lits(&self, clause: u32) -> impl Iterator<Item = Lit> + '_ {
        let words = &self.words[clause as usize..];
        words[HEADER..][..words[LEN] as usize].iter().map(|&word| Lit::from_index(word))
    }

    /// Notes that a clause took part in a conflict. `glue` is asked only where it could matter.
    #[inline]
    pub fn note_use(&mut self, clause: u32, glue: impl FnOnce() -> u32) {
        let header = &mut self.words[clause as usize..][..HEADER];
        if header[GLUE] > LASTING_GLUE {
            header[GLUE] = header[GLUE].min(glue());
            header[GRACE] = if header[GLUE] <= USEFUL_GLUE { 2 } else { 1 };
        }
    }

    /// Visits the clauses that watch a literal which has become false.
    #[inline]
    pub fn propagate(&mut self, trail: &mut Trail, fallen: Lit) -> Propagated {
        let mut watches = std::mem::take(&mut self.watches[fallen.index()]);
        let (mut kept, mut next, mut ended) = (0, 0, Ok(()));
        let mut work = 10 + 2 * watches.len();
        while let Some(&watch) = watches.get(next) {
            watches[kept] = watch;
            (kept, next) = (kept + 1, next + 1);
            if trail.is_true(watch.blocker) {
                continue;
            }
            work += 15;
            let words = &mut self.words[watch.clause as usize..];
            let len = words[LEN] as usize;
            let (watched, rest) = words[HEADER..][..len].split_at_mut(2);
            let other = Lit::from_index(watched[0] ^ watched[1] ^ fallen.index() as u32);
            watches[kept - 1].blocker = other;
            if trail.is_true(other) {
                continue;
            }
            work += len / 2;
            if let Some(word) =
                rest.iter_mut().find(|word| !trail.is_false(Lit::from_index(**word)))
            {
                (watched[0], watched[1]) = (other.index() as u32, *word);
                self.watches[*word as usize].push(Watch { blocker: other, ..watch });
                *word = fallen.index() as u32;
                kept -= 1;
            } else if trail.is_free(other) {
                trail.assign(other, Reason::Clause(watch.clause));
            } else {
                ended = Err(Conflict(Reason::Clause(watch.clause), None));
                break;
            }
        }
        watches.drain(kept..next);
        self.watches[fallen.index()] = watches;
        trail.work += work as u64;
        ended
    }

    /// Forgets the learned clauses that the root meets, and the worse half of the idle ones or, if memory
    /// `is_short`, of all. The rest move, so the trail must be at the root and propagated.
    pub fn forget(&mut self, trail: &mut Trail, is_short: bool) {
        let (mut kept, mut idle, mut dropped) = (Vec::new(), Vec::new(), Vec::new());
        let mut clause = self.first_learned;
        while let Some(&len) = self.words.get(clause + LEN) {
            let is_met = self.lits(clause as u32).any(|lit| trail.is_true(lit));
            let header = &mut self.words[clause..][..HEADER];
            let is_safe = header[GLUE] <= LASTING_GLUE || header[GRACE] > 0;
            header[GRACE] = header[GRACE].saturating_sub(1);
            match is_met {
                true => dropped.push(clause),
                false if is_safe && !is_short || header[GLUE] == 0 => kept.push(clause),
                false => idle.push(clause),
            }
            clause += HEADER + len as usize;
        }
        idle.sort_by_key(|&clause| (self.words[clause + GLUE], self.words[clause + LEN]));
        dropped.extend(idle.drain(idle.len() / 2..));
        kept.append(&mut idle);
        kept.sort_unstable();
        let serials = dropped.iter().map(|&clause| self.words[clause + SERIAL]);
        trail.journal.note(|| Event::Forgotten(serials.collect()));
        trail.work += (2 * self.words.len() + 5 * self.watches.len()) as u64;
        self.keep_only(&kept);
    }

    fn keep_only(&mut self, learned: &[usize]) {
        let mut end = self.first_learned;
        for watches in &mut self.watches {
            watches.retain(|watch| (watch.clause as usize) < end);
            watches.shrink_to(2 * watches.len() + 16);
        }
        for &clause in learned {
            let size = HEADER + self.words[clause + LEN] as usize;
            self.words.copy_within(clause..clause + size, end);
            self.watch(end);
            end += size;
        }
        self.words.truncate(end);
    }
}
