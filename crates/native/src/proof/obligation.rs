//! What a technique is asked to show in the proof.

use gridproof_program::Request;

use super::log::{Definition, Id, Log, Multiple, Term};
use crate::problem::{Lit, Problem};

/// To derive that no solution of a problem costs less than `bound`. Past the sum of all costs, that is a contradiction.
#[derive(Clone, Copy)]
pub(crate) struct Obligation<'a> {
    pub problem: &'a Problem,
    /// For each variable, the literal of the proof that stands for it.
    pub names: &'a [Lit],
    /// For each constraint, the one of the proof that states it term for term.
    pub rows: &'a [Id],
    pub bound: i64,
    pub request: &'a Request<'a>,
}

/// The proof's literal for a literal of a problem.
pub(crate) fn named(names: &[Lit], lit: Lit) -> Lit {
    if lit.is_positive() { names[lit.var()] } else { !names[lit.var()] }
}

impl<'a> Obligation<'a> {
    pub fn cost_terms(self) -> impl Iterator<Item = Term> + 'a {
        let terms =
            self.names.iter().copied().zip(self.problem.costs.iter().map(|&cost| cost.into()));
        terms.filter(|&(_, cost)| cost > 0)
    }

    /// Meets it by a sum of constraints that shows `scale` times the bound, or rounds up to that.
    pub fn by_sum(
        self,
        log: &mut Log<'_>,
        multiples: impl Iterator<Item = Multiple>,
        scale: i128,
    ) -> Id {
        if scale == 1 {
            return log.sum(multiples);
        }
        log.by_contradiction(self.cost_terms(), self.bound.into(), |log, cheaper| {
            log.sum(multiples.chain([(cheaper, scale)]))
        })
    }
}

/// The assumption that a solution is cheaper than an obligation's bound. A subproof could neither define variables nor
/// delete constraints, so the assumption is a literal instead, which all that rests on it carries.
pub(crate) struct Cheaper {
    pub lit: Lit,
    /// If the literal is true, the cost in units of the grain is less than the bound.
    pub definition: Definition,
    grain: i64,
    least_units: i128,
}

impl Cheaper {
    /// `grain` divides all costs.
    pub fn assume(log: &mut Log<'_>, obligation: Obligation<'_>, grain: i64) -> Self {
        let (lit, least_units) = (log.fresh(), i128::from((obligation.bound + grain - 1) / grain));
        let savings: Vec<_> =
            obligation.cost_terms().map(|(lit, cost)| (lit, -cost / i128::from(grain))).collect();
        Self { lit, definition: log.define(lit, &savings, 1 - least_units), grain, least_units }
    }

    /// Meets the obligation, given the unit clause against the assumption.
    pub fn discharge(self, log: &mut Log<'_>, refutation: Id) -> Id {
        let multiples = [(self.definition.if_false, 1), (refutation, self.least_units)];
        log.begin_sum(multiples).times(self.grain.into()).derive()
    }
}
