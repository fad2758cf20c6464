//! Derives that a dominated literal is false.
//!
//! The checker asks for each row to hold once the literal is made false and its substitutes true. Whenever
//! it has to propagate to see that, it afterwards repeats all propagation from the start, which is slow on
//! a large program. So each such goal is derived for it, and it only has to look them up.

use gridproof_program::Program;
use smallvec::SmallVec;

use super::log::{Id, Log, origin};
use super::rows::RowIds;
use crate::problem::{Lit, Occurrences, Problem, Source};

pub(super) struct Dominance<'a> {
    program: &'a Program,
    problem: &'a Problem,
    ids: &'a RowIds,
    occurrences: Occurrences,
}

/// What is left of a row after the repairs: `terms >= degree`.
struct Remainder {
    row: Id,
    terms: Vec<(Lit, i64)>,
    degree: i64,
    /// The weight that the row gains when the dominated literal becomes false.
    refund: i64,
    /// The weight that it may lose to the substitutes.
    loss: i64,
}

impl<'a> Dominance<'a> {
    pub fn new(program: &'a Program, problem: &'a Problem, ids: &'a RowIds) -> Self {
        Self { program, problem, ids, occurrences: Occurrences::new(problem) }
    }

    pub fn derive(&self, log: &mut Log<'_>, dominated: Lit, substitutes: &[Lit]) -> Id {
        let rising = || std::iter::once(!dominated).chain(substitutes.iter().copied());
        let repairs: SmallVec<[Lit; 3]> = rising().map(|lit| origin(self.problem, lit)).collect();
        let (refunded, met): (Vec<_>, Vec<_>) = rising()
            .flat_map(|lit| self.occurrences.of(!lit))
            .map(|&id| self.remainder(self.problem.constraint(id as usize).source, &repairs))
            .filter(|rest| rest.degree > 0)
            .partition(|rest| rest.refund > 0 && rest.refund >= rest.loss);

        // These hold whatever the dominated literal is: fixed variables or other clauses see to that.
        let mut lemmas = met.into_iter().map(|it| log.propagated(it.terms, it.degree)).collect();
        let unit = if refunded.is_empty() {
            log.redundant([(repairs[0], 1)], 1, &repairs)
        } else {
            let is_true = log.suppose_needed(repairs[0], &repairs);
            for rest in refunded {
                let weaker = log.sum([(rest.row, 1), (is_true, rest.refund.into())]);
                log.implied(rest.terms, rest.degree, weaker);
            }
            log.word("qed").derive()
        };
        log.delete(&mut lemmas);
        unit
    }

    /// The first of the repairs makes the dominated literal false.
    fn remainder(&self, source: Source, repairs: &[Lit]) -> Remainder {
        let (row, sign) = (self.program.row(source.row), if source.at_most { -1 } else { 1 });
        let (terms, degree) = (Vec::new(), sign * row.rhs());
        let mut rest = Remainder { row: self.ids.of(source), terms, degree, refund: 0, loss: 0 };
        for (var, weight) in row.terms() {
            let (lit, weight) = (Lit::new(var.index(), sign * weight > 0), weight.abs());
            rest.degree += if lit.is_positive() { 0 } else { weight };
            if repairs.contains(&lit) {
                rest.degree -= weight;
                rest.refund += if lit == repairs[0] { weight } else { 0 };
            } else if repairs.contains(&!lit) {
                rest.loss += weight;
            } else {
                rest.terms.push((lit, weight));
            }
        }
        rest
    }
}
