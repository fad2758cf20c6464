//! Durable runs as an engine, so that whatever counts with engines can count durably.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gridproof_program::{Claim, Engine, Family, Limit, Outcome, Program, Request, Unfinished};
use gridproof_puzzle::check::Crosscheck;
use num_bigint::BigUint;

use super::conclusion::Conclusion;
use super::run::{Task, carry_on};
use super::{Work, WorkProofs, WorkReport};
use crate::{Error, Settings, Tally};

/// Each program that it is given has a journal of its own. The splits that count use no symmetry.
pub(in crate::solve) struct Counter<'a> {
    work: &'a Work,
    settings: &'a Settings,
    limits: Request<'static>,
    notes: Mutex<Notes>,
}

/// What the trait has no words for.
#[derive(Default)]
struct Notes {
    is_unconfirmed: bool,
    finishers: Vec<String>,
    disagreements: Vec<String>,
    /// Of the first run, which counts all solutions.
    report: Option<WorkReport>,
    error: Option<Error>,
}

impl<'a> Counter<'a> {
    pub fn new(work: &'a Work, settings: &'a Settings, limits: Request<'static>) -> Self {
        Self { work, settings, limits, notes: Mutex::default() }
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn finish(&self, program: &Program, counts_at: Option<i64>) -> Result<Conclusion, Unfinished> {
        let (program, proofs) = (Arc::new(program.clone()), WorkProofs::None);
        let task = Task { program, counts_at, proofs, start: None, is_optimum: false };
        let (concluded, mut notes) =
            (carry_on(task, self.work, (self.settings, self.limits)), self.notes());
        let conclusion = concluded.map_err(|error| {
            notes.error = Some(error);
            Unfinished::Stopped(Limit::Own)
        })?;
        notes.is_unconfirmed |= !conclusion.is_agreed;
        notes.disagreements.extend_from_slice(&conclusion.tree.disagreements);
        notes.report.get_or_insert(conclusion.tree.report(&conclusion.leaves));
        for claim in conclusion.tree.nodes.values().flat_map(|node| &node.claims) {
            if claim.count.is_some() && !notes.finishers.contains(&claim.engine) {
                notes.finishers.push(claim.engine.clone());
            }
        }
        if conclusion.is_finished {
            return Ok(conclusion);
        }
        let obstacles =
            self.settings.engines.iter().filter_map(|it| conclusion.obstacle(it.name()));
        let obstacle = obstacles.min_by_key(|it| matches!(it, Unfinished::Declined(_)));
        Err(obstacle.unwrap_or(Unfinished::Stopped(Limit::Time)))
    }

    /// Completes a tally that has this as its only engine.
    pub fn complete(&self, tally: &mut Tally) {
        let mut notes = std::mem::take(&mut *self.notes());
        notes.finishers.sort();
        if let Some(report) = tally.engines.first_mut().filter(|_| !notes.finishers.is_empty()) {
            report.name = notes.finishers.join(", ");
        }
        (tally.work, tally.error) = (notes.report, notes.error);
        if !notes.disagreements.is_empty() {
            tally.disagreements.extend(notes.disagreements);
            (tally.crosscheck, tally.status, tally.value) =
                (Crosscheck::Disagreed, crate::Status::Unknown, None);
        } else if tally.count.is_some() && !notes.is_unconfirmed {
            tally.crosscheck = Crosscheck::Agreed;
        }
    }
}

impl Engine for Counter<'_> {
    fn name(&self) -> &str {
        "the subproblems"
    }

    fn family(&self) -> Family {
        self.settings.engines.first().map_or(Family::Native, |engine| engine.family())
    }

    fn solve(&self, program: &Program, _: &Request<'_>) -> Outcome {
        Outcome::from(match self.finish(program, None) {
            Ok(done) => {
                done.tree.best().map_or(Claim::Infeasible, |it| Claim::Optimal(it.1.clone()))
            }
            Err(Unfinished::Stopped(limit)) => Claim::Stopped { limit, best: None, bound: None },
            Err(Unfinished::Declined(why)) => Claim::Declined(why),
            Err(Unfinished::Failed(why)) => Claim::Failed(why),
            Err(other) => Claim::Failed(format!("{other:?}")),
        })
    }

    fn count(
        &self,
        program: &Program,
        optimum: i64,
        _: &Request<'_>,
    ) -> Result<BigUint, Unfinished> {
        let Conclusion { tree, leaves, .. } = self.finish(program, Some(optimum))?;
        let counts = leaves.iter().map(|leaf| {
            let mut claims = tree.nodes.get(&leaf.cube)?.claims.iter();
            claims.find_map(|claim| claim.count.as_ref()?.parse::<BigUint>().ok())
        });
        counts.sum::<Option<_>>().ok_or(Unfinished::Failed("a subproblem has no count".into()))
    }
}
