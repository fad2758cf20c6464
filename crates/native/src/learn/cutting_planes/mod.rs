//! Conflict analysis by cutting planes, with the division rule of RoundingSat (Elffers and Nordström).
//!
//! A conflict is added to multiples of its reasons, so what is learned is a linear constraint. That finds counting and
//! parity arguments for which clauses need exponentially many steps. Each step costs far more than one of resolution.

mod propagation;
mod subsolver;
mod sum;
#[cfg(test)]
mod tests;

use propagation::{DECIDED, Inequality, Propagator};
pub(crate) use subsolver::{applies, start};
use sum::{Proof, Sum};

use super::order::Order;
use crate::problem::{Lit, Problem};
use crate::proof::{Id, TRIVIAL, named};

/// No degree is larger, so that the product of two weights fits.
const LARGEST_DEGREE: i64 = 1 << 30;
const CONFLICTS_PER_RESTART: u64 = 100;
/// A learned constraint is forgotten once it has had no part in so many conflicts.
const IDLE_CONFLICTS: u64 = 1000;

enum Step {
    Found(Vec<bool>),
    /// With the contradiction.
    Refuted(Id),
    Paused,
}

struct Planes {
    propagator: Propagator,
    order: Order,
    phases: Vec<bool>,
    conflict: Sum,
    reason: Sum,
    /// A violated constraint that is still to be analysed.
    violated: Option<u32>,
    /// For each variable that is fixed for good, its true literal and the unit constraint.
    units: Vec<Option<(Lit, Id)>>,
    num_units: usize,
    num_given: usize,
    /// The place of the limit on the cost.
    limit: Option<usize>,
    conflicts: u64,
    /// How many of them gave more than a clause.
    beyond_clauses: u64,
}

impl Planes {
    fn new(problem: &Problem, id: impl Fn(usize) -> Id) -> Self {
        let num_vars = problem.num_vars();
        let (mut propagator, mut violated) = (Propagator::new(num_vars), None);
        for (at, row) in problem.constraints().enumerate() {
            violated = violated.or(propagator.add(row.terms().collect(), row.degree, id(at)).err());
        }
        Self {
            num_given: propagator.inequalities.len(),
            propagator,
            order: Order::new(num_vars),
            phases: vec![false; num_vars],
            conflict: Sum::new(num_vars),
            reason: Sum::new(num_vars),
            violated,
            units: vec![None; num_vars],
            num_units: 0,
            limit: None,
            conflicts: 0,
            beyond_clauses: 0,
        }
    }

    /// From now on a solution costs less than `limit`, as the constraint `id` says.
    fn limit_cost(&mut self, costs: &[i64], limit: i64, id: Id) {
        self.backjump(0);
        let savings = costs.iter().enumerate().filter(|it| *it.1 > 0);
        let savings = Vec::from_iter(savings.map(|(var, &cost)| (Lit::new(var, false), cost)));
        let degree = costs.iter().sum::<i64>() - limit + 1;
        if degree > 0 && self.violated.is_none() {
            self.limit = Some(self.propagator.inequalities.len());
            self.violated = self.propagator.add(savings, degree, id).err();
        }
    }

    fn advance(&mut self, until: u64, proof: Proof<'_, '_, '_>) -> Step {
        loop {
            let violated = self.violated.take().or_else(|| self.propagator.propagate().err());
            self.note_units(proof);
            if let Some(place) = violated {
                if let Err(contradiction) = self.learn(place, proof) {
                    return Step::Refuted(contradiction);
                }
            } else if self.propagator.work >= until {
                return Step::Paused;
            } else if !self.decide() {
                let holds = |var| self.propagator.is_false(Lit::new(var, false));
                return Step::Found((0..self.phases.len()).map(holds).collect());
            }
        }
    }

    fn decide(&mut self) -> bool {
        while let Some(var) = self.order.first() {
            self.order.pop();
            self.propagator.work += 40;
            let lit = Lit::new(var, self.phases[var]);
            if self.propagator.is_free(lit) {
                self.propagator.starts.push(self.propagator.trail.len());
                self.propagator.assign(lit, DECIDED);
                return true;
            }
        }
        false
    }

    fn note_units(&mut self, proof: Proof<'_, '_, '_>) {
        let Propagator { trail, starts, inequalities, reasons, .. } = &self.propagator;
        for &lit in &trail[self.num_units..starts.first().copied().unwrap_or(trail.len())] {
            let id = proof.as_mut().map_or(TRIVIAL, |scribe| {
                let reason = &inequalities[reasons[lit.var()] as usize];
                let units = reason.terms.iter().filter_map(|term| self.units[term.0.var()]);
                let hints = Vec::from_iter(units.map(|unit| unit.1).chain([reason.id]));
                scribe.log.clause([named(scribe.names, lit)], &hints)
            });
            self.units[lit.var()] = Some((lit, id));
            self.num_units += 1;
        }
    }

    fn pop(&mut self) {
        let lit = self.propagator.pop().expect("a level has a literal");
        self.phases[lit.var()] = lit.is_positive();
        self.order.insert(lit.var());
    }

    fn backjump(&mut self, level: u32) {
        while self.propagator.starts.len() > level as usize {
            self.pop();
        }
    }

    /// Learns a constraint that implies something on a lower level, and goes there. Fails with a contradiction.
    fn learn(&mut self, violated: u32, proof: Proof<'_, '_, '_>) -> Result<(), Id> {
        self.conflicts += 1;
        proof.iter_mut().for_each(|scribe| _ = scribe.log.word("pol"));
        self.load_reason(violated, proof);
        std::mem::swap(&mut self.conflict, &mut self.reason);
        self.conflict.terms().for_each(|term| self.order.bump(term.0.var()));
        while !self.propagator.starts.is_empty() && !self.is_asserting() {
            self.resolve_last(proof);
        }
        let id = proof.as_mut().map_or(TRIVIAL, |scribe| scribe.log.derive());
        if self.propagator.starts.is_empty() {
            return Err(id);
        }
        self.backjump(self.assertion_level());
        let degree = self.conflict.degree;
        self.beyond_clauses += u64::from(self.conflict.terms().any(|term| term.1 < degree));
        self.violated = self.propagator.add(self.conflict.terms().collect(), degree, id).err();
        self.propagator.inequalities.last_mut().expect("it was added").used = self.conflicts;
        self.order.decay();
        if self.conflicts.is_multiple_of(CONFLICTS_PER_RESTART) && self.violated.is_none() {
            self.restart(proof);
        }
        Ok(())
    }

    fn load_reason(&mut self, place: u32, proof: Proof<'_, '_, '_>) {
        let reason = &mut self.propagator.inequalities[place as usize];
        reason.used = self.conflicts;
        self.reason.load(&reason.terms, reason.degree, reason.id, proof);
        self.reason.drop_fixed(|var| self.units[var], proof);
        self.propagator.work += 30 * reason.terms.len() as u64 + 10 * self.conflict.len() as u64;
    }

    /// Undoes the trail up to a literal of the conflict, and cancels that by its reason.
    fn resolve_last(&mut self, proof: Proof<'_, '_, '_>) {
        while let Some(&lit) = self.propagator.trail.last() {
            let (weight, place) = (self.conflict.weight(!lit), self.propagator.reasons[lit.var()]);
            if weight > 0 && place != DECIDED {
                self.load_reason(place, proof);
                let is_false = |lit| self.propagator.is_false(lit);
                self.reason.divide(self.reason.weight(lit), is_false, proof);
                let involved = self.reason.terms().filter(|term| is_false(term.0));
                let new = involved.filter(|term| self.conflict.weight(term.0) == 0);
                new.for_each(|term| self.order.bump(term.0.var()));
                self.conflict.add(&self.reason, weight, proof);
                if self.conflict.degree > LARGEST_DEGREE {
                    self.conflict.divide(self.conflict.degree >> 16, is_false, proof);
                }
            }
            self.pop();
            if weight > 0 || place == DECIDED {
                return;
            }
        }
    }

    /// Whether the conflict holds, and implies a literal, once the current level is undone.
    fn is_asserting(&self) -> bool {
        let Propagator { levels, starts, .. } = &self.propagator;
        let (mut slack, mut largest) = (-self.conflict.degree, 0);
        for (lit, weight) in self.conflict.terms() {
            if self.propagator.is_free(lit) || levels[lit.var()] as usize == starts.len() {
                (slack, largest) = (slack + weight, largest.max(weight));
            } else if !self.propagator.is_false(lit) {
                slack += weight;
            }
        }
        (0..largest).contains(&slack)
    }

    /// The lowest level on which the conflict implies a literal.
    fn assertion_level(&self) -> u32 {
        let level = |lit: Lit| match self.propagator.is_free(lit) {
            true => u32::MAX,
            false => self.propagator.levels[lit.var()],
        };
        let mut terms = Vec::from_iter(self.conflict.terms());
        terms.sort_unstable_by_key(|term| std::cmp::Reverse(level(term.0)));
        let open = terms.iter().filter(|term| !self.propagator.is_false(term.0));
        let mut slack = open.map(|term| term.1).sum::<i64>() - self.conflict.degree;
        let (mut largest, mut lowest) = (0, 0);
        for (at, &(lit, weight)) in terms.iter().enumerate() {
            slack += if self.propagator.is_false(lit) { weight } else { 0 };
            largest = weight.max(largest);
            let below = terms.get(at + 1).map_or(0, |next| level(next.0));
            if below < level(lit) && largest > slack {
                lowest = below;
            }
        }
        lowest.min(self.propagator.starts.len() as u32 - 1)
    }

    fn restart(&mut self, proof: Proof<'_, '_, '_>) {
        self.backjump(0);
        // The reasons of units are needed no more once those are noted.
        self.note_units(proof);
        let learned = self.propagator.inequalities.iter_mut().enumerate().skip(self.num_given);
        for (place, it) in learned {
            if it.used + IDLE_CONFLICTS < self.conflicts && Some(place) != self.limit {
                *it = Inequality::default();
            }
        }
    }
}
