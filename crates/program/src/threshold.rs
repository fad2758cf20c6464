//! Solves a program that bounds its own cost by minimising without that row, and comparing.
//!
//! One row over all variables hides the structure that engines live on: parts, matchings, narrow tables.
//! It would also make an engine's bounds true only of the solutions that meet it.

use std::sync::Arc;

use num_bigint::BigUint;

use super::{Cancel, Engine, Family, Meter, Observer, Request, Unfinished, Visitor};
use crate::{Assignment, Claim, CountsByCost, Limit, Outcome, Program, RowId};

/// What is wanted of the solutions that cost no more than some amount.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Any,
    Cheapest,
}

/// Stops an engine once the question about `most` is settled, and passes on what bears on it.
struct Threshold<'a> {
    most: i64,
    wanted: Wanted,
    cancel: Cancel,
    observer: Option<&'a dyn Observer>,
}

impl Observer for Threshold<'_> {
    fn solution(&self, cost: i64, assignment: &Assignment) {
        if cost <= self.most {
            self.observer.inspect(|observer| observer.solution(cost, assignment));
            if self.wanted == Wanted::Any {
                self.cancel.cancel();
            }
        }
    }

    fn bound(&self, cost: i64) {
        self.observer.inspect(|observer| observer.bound(cost));
        if cost > self.most {
            self.cancel.cancel();
        }
    }

    fn checkpointing(&self, is_ahead: bool) {
        self.observer.inspect(|observer| observer.checkpointing(is_ahead));
    }
}

/// Solves only as far as it takes to find what is `wanted`, or to show that all solutions cost more.
pub fn solve_to(
    (wanted, most): (Wanted, i64),
    engine: &dyn Engine,
    program: &Program,
    request: &Request<'_>,
) -> Outcome {
    let cancel = request.cancel.map(Cancel::child).unwrap_or_default();
    let threshold = Threshold { most, wanted, cancel, observer: request.observer };
    let (cancel, observer) = (Some(&threshold.cancel), Some(&threshold as &dyn Observer));
    engine.solve(
        program,
        &Request { cancel, observer, sufficient_bound: most.checked_add(1), ..*request },
    )
}

/// An engine that is handed its programs without their cutoffs.
pub struct WithoutCutoff(pub Arc<dyn Engine>);

/// A program without its cutoffs, and the rows that it kept.
fn relax(program: &Program, request: &Request<'_>) -> Result<(Program, Vec<RowId>), Limit> {
    Meter::new(*request, 0).take(program.bytes())?;
    let mut dropped = program.cutoffs().map(|cutoff| cutoff.row).peekable();
    let rows = (0..program.num_rows()).map(RowId::new);
    let kept: Vec<_> = rows.filter(|row| dropped.next_if_eq(row).is_none()).collect();
    Ok((program.with_rows(&kept), kept))
}

impl Engine for WithoutCutoff {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn family(&self) -> Family {
        self.0.family()
    }

    fn backend(&self) -> Option<String> {
        self.0.backend()
    }

    fn takes_graphs(&self) -> bool {
        self.0.takes_graphs()
    }

    fn solve(&self, program: &Program, request: &Request<'_>) -> Outcome {
        let Some(cutoff) = program.cutoff() else { return self.0.solve(program, request) };
        let (relaxed, kept) = match relax(program, request) {
            Ok(relaxed) => relaxed,
            Err(limit) => return Claim::Stopped { limit, best: None, bound: None }.into(),
        };
        let mut outcome = solve_to((Wanted::Cheapest, cutoff.most), &*self.0, &relaxed, request);
        // An illegal solution is left for the referee to refuse.
        let is_too_dear =
            |best: &Assignment| relaxed.accepts(best) && relaxed.cost(best) > cutoff.most;
        outcome.claim = match outcome.claim {
            Claim::Optimal(best) if is_too_dear(&best) => Claim::Infeasible,
            Claim::Stopped { limit, best, bound } => match best.filter(|it| !is_too_dear(it)) {
                None if bound > Some(cutoff.most) => Claim::Infeasible,
                best => Claim::Stopped { limit, best, bound },
            },
            claim => claim,
        };
        for (row, _) in outcome.witness.iter_mut().flat_map(|it| &mut it.multipliers) {
            *row = kept.get(row.index()).copied().unwrap_or(RowId::new(program.num_rows()));
        }
        outcome
    }

    fn enumerate(
        &self,
        program: &Program,
        optimum: i64,
        request: &Request<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Unfinished> {
        let (relaxed, _) = relax(program, request).map_err(Unfinished::Stopped)?;
        self.0.enumerate(&relaxed, optimum, request, visit)
    }

    fn count(
        &self,
        program: &Program,
        optimum: i64,
        request: &Request<'_>,
    ) -> Result<BigUint, Unfinished> {
        let (relaxed, _) = relax(program, request).map_err(Unfinished::Stopped)?;
        self.0.count(&relaxed, optimum, request)
    }

    fn count_by_cost(
        &self,
        program: &Program,
        request: &Request<'_>,
    ) -> Result<CountsByCost, Unfinished> {
        self.0.count_by_cost(program, request)
    }
}
