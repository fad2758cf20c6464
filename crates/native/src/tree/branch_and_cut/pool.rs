//! A problem's rows and their cuts, each with the rounding that gives it.

use super::rounding::Rounding;
use crate::problem::{Lit, Problem};
use crate::proof::{Id, Log, Obligation, TRIVIAL, Unproved};

/// `Σ weight·literal >= degree`, with the variables in ascending order.
pub(super) struct Inequality {
    pub terms: Vec<(Lit, i64)>,
    pub degree: i64,
}

pub(super) struct Pool {
    /// The given rows come first. Each row's source is its own number.
    pub problem: Problem,
    /// A cut that has become slack is not.
    pub is_needed: Vec<bool>,
    roundings: Vec<Rounding>,
}

impl Pool {
    pub fn new(given: &Problem) -> Self {
        let mut problem = given.without_constraints();
        (0..)
            .zip(given.constraints())
            .for_each(|(id, row)| problem.add(row.terms(), row.degree, id));
        Self { is_needed: vec![true; problem.num_constraints()], problem, roundings: Vec::new() }
    }

    pub fn add(&mut self, Inequality { terms, degree }: &Inequality, rounding: Rounding) {
        self.problem.add(terms.iter().copied(), *degree, self.is_needed.len() as u32);
        self.is_needed.push(true);
        self.roundings.push(rounding);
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
        for (rounding, id) in self.roundings.iter().zip(rows.len()..is_used.len()).rev() {
            if is_used[id] {
                rounding.rows().for_each(|id| is_used[id] = true);
            }
        }
        for rounding in &self.roundings {
            log.check(obligation.request)?;
            let derive = || rounding.derive(log, &self.problem, (obligation.names, &rows));
            rows.push(is_used[rows.len()].then(derive).unwrap_or(TRIVIAL));
        }
        Ok(rows.into_iter().zip(&self.is_needed).filter(|it| *it.1).map(|it| it.0).collect())
    }
}
