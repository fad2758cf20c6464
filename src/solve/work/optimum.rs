//! A board's optimum by a durable run, in the terms of an ordinary one.

use gridproof_program::{self as program, Assignment, Family, Outcome, Request};
use gridproof_puzzle::check::{Crosscheck, Finding, Status, Verdict, cross_check};

use super::conclusion::Conclusion;
use super::fact::NO_SOLUTION;
use super::owner::claim_folder;
use super::run::{Task, carry_on};
use super::{Work, WorkProofs, WorkReport};
use crate::Error;
use crate::proof::Evidence;
use crate::solve::Solved;
use crate::solve::engine_run::EngineRun;

/// What the subproblems show together, which may be more than any one engine has.
pub(in crate::solve) struct Whole {
    bound: Option<i64>,
    is_agreed: bool,
    pub disagreements: Vec<String>,
    pub report: WorkReport,
    /// `None` if no proofs were asked for.
    pub evidence: Option<Evidence>,
}

impl Whole {
    /// Carries the work on, and gives each engine's part in it.
    pub fn find(
        solved: &Solved<'_>,
        work: &Work,
        start: Option<&Assignment>,
        limits: Request<'static>,
    ) -> Result<(Box<Self>, Vec<EngineRun>), Error> {
        let (program, settings) = (solved.program().clone(), solved.settings());
        let is_proved = work.proofs != WorkProofs::None;
        if is_proved && settings.shuffle.is_some() {
            return Err(Error::bad_input(
                "a proof is of the program as it was grounded, not shuffled",
            ));
        }
        claim_folder(work, solved.subject(), &program)?;
        let task = Task { program, counts_at: None, proofs: work.proofs, start, is_optimum: true };
        let conclusion = carry_on(task, work, (settings, limits))?;
        let mut runs: Vec<_> = settings.engines.iter().map(|it| conclusion.run_of(it)).collect();
        // Somebody has to show the referee a solution that engines of earlier runs found.
        if conclusion.tree.best().is_some() && runs.iter().all(|run| !has_solution(&run.outcome)) {
            runs.iter_mut()
                .take(1)
                .for_each(|run| run.outcome.claim = conclusion.claim(None, None));
        }
        let Conclusion { tree, leaves, is_agreed, .. } = &conclusion;
        let whole = Self {
            bound: conclusion.bound(&|_| true),
            is_agreed: *is_agreed,
            disagreements: tree.disagreements.clone(),
            report: tree.report(leaves),
            evidence: is_proved.then(|| conclusion.evidence()),
        };
        Ok((Box::new(whole), runs))
    }

    /// The verdict on the engines' `findings` and the subproblems.
    pub fn verdict(&self, findings: &[Finding]) -> Verdict {
        let has_none = self.bound == Some(NO_SOLUTION);
        let together = Finding {
            family: Family::Native,
            status: if has_none { Status::Infeasible } else { Status::Unknown },
            cost: None,
            bound: self.bound.filter(|_| !has_none),
            is_refused: !self.disagreements.is_empty(),
        };
        let mut verdict = cross_check(&[findings, &[together]].concat());
        verdict.conflict.take_if(|(_, denier)| *denier == findings.len());
        if verdict.crosscheck != Crosscheck::Disagreed {
            let is_agreed = self.is_agreed && verdict.status.is_proved();
            verdict.crosscheck =
                if is_agreed { Crosscheck::Agreed } else { Crosscheck::Unconfirmed };
        }
        verdict
    }
}

fn has_solution(outcome: &Outcome) -> bool {
    matches!(
        outcome.claim,
        program::Claim::Optimal(_) | program::Claim::Stopped { best: Some(_), .. }
    )
}
