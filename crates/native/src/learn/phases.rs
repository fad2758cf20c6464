//! The value that a decision gives its variable.
//!
//! A focused search takes the value that the variable last had. A stable one steers for a target (Biere and Fleury): the
//! best solution if there is one, and else the longest trail without a conflict.

use crate::problem::Lit;

pub(super) struct Phases {
    saved: Vec<Lit>,
    target: Vec<Option<Lit>>,
    /// The length of the target's trail. No trail is longer than a solution.
    target_len: usize,
}

const SOLUTION: usize = usize::MAX;

impl Phases {
    pub fn new(num_vars: usize) -> Self {
        let saved = (0..num_vars).map(|var| Lit::new(var, false)).collect();
        Self { saved, target: vec![None; num_vars], target_len: 0 }
    }

    pub fn add_var(&mut self) {
        self.saved.push(Lit::new(self.saved.len(), false));
        self.target.push(None);
    }

    #[inline]
    pub fn of(&self, var: usize, is_stable: bool) -> Lit {
        self.target[var].filter(|_| is_stable).unwrap_or(self.saved[var])
    }

    #[inline]
    pub fn save(&mut self, lit: Lit) {
        self.saved[lit.var()] = lit;
    }

    /// Takes a trail that has no conflict.
    pub fn note_trail(&mut self, lits: &[Lit]) {
        if lits.len() > self.target_len {
            self.target_len = lits.len();
            lits.iter().for_each(|&lit| self.target[lit.var()] = Some(lit));
        }
    }

    /// Takes the values of the first variables.
    pub fn note_solution(&mut self, values: &[bool]) {
        self.target.fill(None);
        self.target_len = SOLUTION;
        for (var, &value) in values.iter().enumerate() {
            self.target[var] = Some(Lit::new(var, value));
        }
    }

    /// Lets any trail become the target again, so that one dead end does not hold the search.
    pub fn release_target(&mut self) {
        if self.target_len != SOLUTION {
            self.target_len = 0;
        }
    }
}
