//! A partial assignment on a trail, with what each constraint still needs and can still lose.

use crate::problem::Lit;
use crate::problem::index::Index;
use crate::search::journal::Journal;
use crate::thresholds::LONG_ROW;

/// The reason of a literal that no constraint forced.
pub(crate) const UNFORCED: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(crate) struct Residual {
    /// The weight that must still become true. At most 0 once the constraint is met.
    pub need: i64,
    /// The weight that may still become false.
    pub slack: i64,
}

#[derive(Clone)]
pub(crate) struct State<'a> {
    pub index: &'a Index<'a>,
    pub trail: Vec<Lit>,
    /// The literals of the trail before this one are counted in the residuals.
    pub counted: usize,
    pub residuals: Vec<Residual>,
    /// The constraint that forced each variable.
    pub reasons: Vec<u32>,
    /// What the true variables cost.
    pub cost: i64,
    pub work: u64,
    pub journal: Journal,
    /// For each literal.
    values: Vec<Option<bool>>,
    /// Long weighted rows, which are read once for all the literals that they lose.
    postponed: Vec<usize>,
    propagates: bool,
}

impl<'a> State<'a> {
    /// Unless it `propagates`, it only notices the constraints that fail.
    pub fn new(index: &'a Index<'a>, propagates: bool) -> Self {
        let problem = index.problem;
        let residuals = problem.constraints().map(|c| Residual { need: c.degree, slack: c.slack });
        Self {
            index,
            trail: Vec::with_capacity(problem.num_vars()),
            counted: 0,
            residuals: residuals.collect(),
            reasons: vec![UNFORCED; problem.num_vars()],
            cost: 0,
            work: 0,
            journal: Journal::default(),
            values: vec![None; 2 * problem.num_vars()],
            postponed: Vec::new(),
            propagates,
        }
    }

    /// Empties the trail but for what the constraints force alone. False if one cannot hold.
    pub fn reset(&mut self) -> bool {
        self.undo(0);
        self.work += self.residuals.len() as u64;
        (0..self.residuals.len()).all(|id| self.enforce(id))
    }

    #[inline]
    pub fn value(&self, lit: Lit) -> Option<bool> {
        self.values[lit.index()]
    }

    #[inline]
    pub fn is_free(&self, lit: Lit) -> bool {
        self.value(lit).is_none()
    }

    #[inline]
    pub fn is_open(&self, id: usize) -> bool {
        self.residuals[id].need > 0
    }

    /// The positive literals of the free variables.
    #[inline]
    pub fn free_lits(&self) -> impl Iterator<Item = Lit> + '_ {
        (0..self.reasons.len()).map(|var| Lit::new(var, true)).filter(|&lit| self.is_free(lit))
    }

    /// The values, with false for the free variables.
    pub fn write_values(&self, values: &mut Vec<bool>) {
        values.clear();
        values.extend(self.values.iter().step_by(2).map(|&value| value == Some(true)));
    }

    /// Makes a free literal true.
    #[inline]
    pub fn assign(&mut self, lit: Lit, reason: u32) {
        debug_assert!(self.is_free(lit));
        self.values[lit.index()] = Some(true);
        self.values[(!lit).index()] = Some(false);
        self.reasons[lit.var()] = reason;
        self.cost += self.index.problem.price(lit).max(0);
        self.trail.push(lit);
    }

    /// Counts the whole trail and what it forces. False if a constraint fails.
    pub fn propagate(&mut self) -> bool {
        loop {
            if self.counted < self.trail.len() {
                if self.count_next().is_some() {
                    self.postponed.clear();
                    return false;
                }
            } else if let Some(id) = self.postponed.pop() {
                self.enforce(id);
            } else {
                return true;
            }
        }
    }

    /// Counts one literal of the trail, and returns a constraint that it makes fail.
    #[inline]
    fn count_next(&mut self) -> Option<usize> {
        let (index, lit) = (self.index, self.trail[self.counted]);
        self.counted += 1;
        self.work += 20 + 3 * index.occurrences.of(lit).len() as u64;
        self.work += 4 * index.occurrences.of(!lit).len() as u64;
        for (id, weight) in index.occurrences.weighted(lit) {
            self.residuals[id].need -= weight;
        }
        let mut failed = None;
        for (id, weight) in index.occurrences.weighted(!lit) {
            let residual = &mut self.residuals[id];
            residual.slack -= weight;
            if residual.slack >= index.heaviest[id] || failed.is_some() {
                continue;
            }
            if residual.slack > 0 && index.problem.constraint(id).lits.len() > LONG_ROW {
                if !self.postponed.contains(&id) {
                    self.postponed.push(id);
                }
            } else if !self.enforce(id) {
                failed = Some(id);
            }
        }
        failed
    }

    /// Assigns the literals that a constraint cannot do without. False if it fails.
    #[inline]
    fn enforce(&mut self, id: usize) -> bool {
        let Residual { need, slack } = self.residuals[id];
        if self.propagates && need > 0 && (0..self.index.heaviest[id]).contains(&slack) {
            let constraint = self.index.problem.constraint(id);
            self.work += 2 * constraint.lits.len() as u64;
            for (lit, weight) in constraint.terms() {
                if weight > slack && self.is_free(lit) {
                    self.assign(lit, id as u32);
                }
            }
        }
        slack >= 0
    }

    /// Cuts the trail back to `len` literals.
    pub fn undo(&mut self, len: usize) {
        let index = self.index;
        for (at, &lit) in self.trail.iter().enumerate().skip(len) {
            self.values[lit.index()] = None;
            self.values[(!lit).index()] = None;
            self.cost -= index.problem.price(lit).max(0);
            if at < self.counted {
                for (id, weight) in index.occurrences.weighted(lit) {
                    self.residuals[id].need += weight;
                }
                for (id, weight) in index.occurrences.weighted(!lit) {
                    self.residuals[id].slack += weight;
                }
            }
        }
        self.trail.truncate(len);
        self.counted = self.counted.min(len);
    }
}
