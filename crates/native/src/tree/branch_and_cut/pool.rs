//! A problem's rows and those that were derived from them, each with its reason for a proof.

use super::rounding::Rounding;
use crate::problem::{Lit, Problem};
use crate::proof::{Id, Log, Obligation, TRIVIAL, Unproved, named};

/// `Σ weight·literal >= degree`, with the variables in ascending order.
#[derive(Clone)]
pub(super) struct Inequality {
    pub terms: Vec<(Lit, i64)>,
    pub degree: i64,
}

pub(super) enum Reason {
    /// Propagation refutes its negation, once that is added to this row.
    Propagation(Option<u32>, Inequality),
    Rounding(Rounding),
}

pub(super) struct Pool {
    /// The given rows come first. Each row's source is its own number.
    pub problem: Problem,
    /// Whether a row still says something that later ones do not.
    pub is_needed: Vec<bool>,
    reasons: Vec<Reason>,
}

impl Pool {
    pub fn new(given: &Problem) -> Self {
        let mut problem = given.without_constraints();
        (0..)
            .zip(given.constraints())
            .for_each(|(id, row)| problem.add(row.terms(), row.degree, id));
        Self { is_needed: vec![true; problem.num_constraints()], problem, reasons: Vec::new() }
    }

    /// Returns the row's number, unless it always holds.
    pub fn add(
        &mut self,
        Inequality { terms, degree }: &Inequality,
        reason: Reason,
    ) -> Option<u32> {
        let id = self.is_needed.len() as u32;
        (*degree > 0).then(|| {
            self.problem.add(terms.iter().copied(), *degree, id);
            self.is_needed.push(true);
            self.reasons.push(reason);
            id
        })
    }

    pub fn add_propagated(&mut self, inequality: Inequality, with: Option<u32>) -> Option<u32> {
        self.add(&inequality.clone(), Reason::Propagation(with, inequality))
    }

    /// The problem of the rows that are needed.
    pub fn needed(&self) -> Problem {
        let mut problem = self.problem.without_constraints();
        let rows = self.problem.constraints().filter(|row| self.is_needed[row.source as usize]);
        rows.for_each(|row| problem.add(row.terms(), row.degree, row.source));
        problem
    }

    /// The constraints of the needed rows in a proof about the given ones.
    pub fn derive(
        &self,
        log: &mut Log<'_>,
        obligation: Obligation<'_>,
    ) -> Result<Vec<Id>, Unproved> {
        let (mut rows, mut is_used) = (obligation.rows.to_vec(), self.is_needed.clone());
        for (reason, id) in self.reasons.iter().zip(rows.len()..is_used.len()).rev() {
            match reason {
                Reason::Propagation(..) => is_used[id] = true,
                Reason::Rounding(it) if is_used[id] => it.rows().for_each(|id| is_used[id] = true),
                Reason::Rounding(_) => {}
            }
        }
        for reason in &self.reasons {
            log.check(obligation.request)?;
            rows.push(match reason {
                _ if !is_used[rows.len()] => TRIVIAL,
                Reason::Propagation(with, Inequality { terms, degree }) => {
                    let named = terms
                        .iter()
                        .map(|&(lit, weight)| (named(obligation.names, lit), weight.into()));
                    let plain = log.by_contradiction(named, (*degree).into(), |log, negation| {
                        with.inspect(|&id| _ = log.sum([(negation, 1), (rows[id as usize], 1)]));
                        log.clause([], &[])
                    });
                    log.stats.add("probed rows", 1);
                    log.begin_sum([(plain, 1)])
                        .normalise(terms.iter().map(|it| it.1), *degree)
                        .derive()
                }
                Reason::Rounding(rounding) => {
                    rounding.derive(log, &self.problem, (obligation.names, &rows))
                }
            });
        }
        Ok(rows.into_iter().zip(&self.is_needed).filter(|it| *it.1).map(|it| it.0).collect())
    }
}
