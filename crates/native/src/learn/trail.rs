//! The literals that are true, in the order in which they became so, and why.

use crate::problem::Lit;
use crate::search::journal::Journal;

/// Enough for a propagator to give the clause behind a literal, should it be asked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reason {
    /// It was decided, or learned as a fact.
    None,
    /// This false literal is the rest of the clause.
    Pair(Lit),
    Clause(u32),
    Row(u32),
    Sum(u32),
    Cut(u32),
    Component(u32),
}

/// A clause that is false: that of a reason and, for a pair, its second literal.
#[derive(Clone, Copy)]
pub(super) struct Conflict(pub Reason, pub Option<Lit>);

pub(super) type Propagated = Result<(), Conflict>;

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub level: u32,
    pub position: u32,
    pub reason: Reason,
}

pub(super) struct Trail {
    pub lits: Vec<Lit>,
    /// The trail's length at the start of each level after the root.
    pub levels: Vec<u32>,
    pub work: u64,
    pub journal: Journal,
    /// For each literal.
    values: Vec<Option<bool>>,
    places: Vec<Place>,
}

impl Trail {
    pub fn new(num_vars: usize) -> Self {
        Self {
            lits: Vec::with_capacity(num_vars),
            levels: Vec::new(),
            work: 0,
            journal: Journal::default(),
            values: vec![None; 2 * num_vars],
            places: vec![Place { level: 0, position: 0, reason: Reason::None }; num_vars],
        }
    }

    pub fn add_var(&mut self) -> Lit {
        self.values.extend([None; 2]);
        self.places.push(Place { level: 0, position: 0, reason: Reason::None });
        Lit::new(self.places.len() - 1, true)
    }

    #[inline(always)]
    pub fn value(&self, lit: Lit) -> Option<bool> {
        self.values[lit.index()]
    }

    #[inline(always)]
    pub fn is_true(&self, lit: Lit) -> bool {
        self.value(lit) == Some(true)
    }

    #[inline(always)]
    pub fn is_false(&self, lit: Lit) -> bool {
        self.value(lit) == Some(false)
    }

    #[inline(always)]
    pub fn is_free(&self, lit: Lit) -> bool {
        self.value(lit).is_none()
    }

    /// Whether a literal was false when the trail had this length.
    #[inline(always)]
    pub fn was_false(&self, lit: Lit, len: u32) -> bool {
        self.is_false(lit) && self.place(lit).position < len
    }

    /// Where the variable of a literal that is not free stands.
    #[inline(always)]
    pub fn place(&self, lit: Lit) -> Place {
        self.places[lit.var()]
    }

    /// The trail's length when a literal was implied, or now for a conflict.
    #[inline]
    pub fn len_before(&self, implied: Option<Lit>) -> u32 {
        implied.map_or(self.lits.len() as u32, |lit| self.place(lit).position)
    }

    pub fn level(&self) -> usize {
        self.levels.len()
    }

    pub fn is_complete(&self) -> bool {
        self.lits.len() == self.places.len()
    }

    /// The first literal after a level.
    pub fn decision_after(&self, level: usize) -> Lit {
        self.lits[self.levels[level] as usize]
    }

    /// Begins a level with a literal that is not false. If it is true already, the level stays empty.
    pub fn decide(&mut self, lit: Lit) {
        self.levels.push(self.lits.len() as u32);
        if self.is_free(lit) {
            self.assign(lit, Reason::None);
        }
    }

    #[inline(always)]
    pub fn assign(&mut self, lit: Lit, reason: Reason) {
        debug_assert!(self.is_free(lit));
        self.values[lit.index()] = Some(true);
        self.values[(!lit).index()] = Some(false);
        let (level, position) = (self.levels.len() as u32, self.lits.len() as u32);
        self.places[lit.var()] = Place { level, position, reason };
        self.lits.push(lit);
    }

    /// Makes a literal true because `fallen` is false.
    #[inline(always)]
    pub fn imply(&mut self, lit: Lit, fallen: Lit) -> Propagated {
        match self.value(lit) {
            None => self.assign(lit, Reason::Pair(fallen)),
            Some(false) => return Err(Conflict(Reason::Pair(fallen), Some(lit))),
            Some(true) => {}
        }
        Ok(())
    }

    /// Frees all literals after a level below the current one.
    pub fn undo(&mut self, level: usize) {
        for lit in self.lits.drain(self.levels[level] as usize..) {
            self.values[lit.index()] = None;
            self.values[(!lit).index()] = None;
        }
        self.levels.truncate(level);
    }

    pub fn write_values(&self, values: &mut Vec<bool>) {
        values.clear();
        values.extend(self.values.iter().step_by(2).map(|&value| value == Some(true)));
    }
}
