//! A board's optimum by a durable run, in the terms of an ordinary one.

use std::io::ErrorKind;
use std::sync::Arc;
use std::time::Duration;

use gridproof_program::{
    self as program, Assignment, Limit, Outcome, Program, Request, Unfinished,
};
use gridproof_puzzle::check::{Crosscheck, Finding, Status, Verdict, cross_check};
use serde::{Deserialize, Serialize};

use super::fact::{Claim, FORMAT, NO_SOLUTION};
use super::run::{Conclusion, Task, carry_on, fingerprint};
use super::{Cube, Work, WorkProofs, WorkReport};
use crate::Error;
use crate::engine::{Engine, Family};
use crate::files::write_whole;
use crate::proof::{Evidence, Puzzle};
use crate::solve::engine_run::EngineRun;
use crate::solve::{Solved, Subject};

/// What the subproblems show together, which may be more than any one engine has.
pub(in crate::solve) struct Whole {
    bound: Option<i64>,
    is_agreed: bool,
    pub disagreements: Vec<String>,
    pub report: WorkReport,
    /// `None` if no proofs were asked for.
    pub evidence: Option<Evidence>,
}

/// `work.json`: whose folder it is.
#[derive(Serialize, Deserialize)]
struct Owner {
    format: u32,
    fingerprint: String,
    puzzle: Puzzle,
}

/// Takes the folder for a board, unless it belongs to another.
fn claim_folder(work: &Work, subject: Subject<'_>, program: &Program) -> Result<(), Error> {
    let path = work.folder.join("work.json");
    let own =
        Owner { format: FORMAT, fingerprint: fingerprint(program), puzzle: Puzzle::new(subject) };
    let text = match std::fs::read(&path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            let text = serde_json::to_vec_pretty(&own).expect("memory takes any JSON");
            let written =
                std::fs::create_dir_all(&work.folder).and_then(|()| write_whole(&path, text));
            return written.map_err(|cause| Error::cannot("write", &path, cause));
        }
        read => read.map_err(|cause| Error::cannot("read", &path, cause))?,
    };
    let refuse = |cause: &str| Error::bad_input(format!("{}: {cause}", path.display()));
    let damaged = |cause| {
        refuse(&format!("it is damaged ({cause}); remove it, and the journals stay in use"))
    };
    let found: serde_json::Value = serde_json::from_slice(&text).map_err(damaged)?;
    if found["format"].as_u64() > Some(FORMAT.into()) {
        return Err(refuse("a later release wrote this"));
    }
    let found: Owner = serde_json::from_value(found).map_err(damaged)?;
    let other = (found.fingerprint != own.fingerprint)
        .then_some("it was written for other rules, or another --shuffle");
    let difference = found.puzzle.difference(&own.puzzle).or(other);
    difference
        .map_or(Ok(()), |words| Err(refuse(&format!("{words}; give this one a folder of its own"))))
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
            bound: tree.bound(&Cube::default(), &|_| true),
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

impl Conclusion {
    /// What kept an engine from the first subproblem that it has not finished. An open one goes first.
    pub fn obstacle(&self, engine: &str) -> Option<Unfinished> {
        let (open, finished): (Vec<_>, Vec<_>) = self.leaves.iter().partition(|it| !it.is_finished);
        let nodes = open.into_iter().chain(finished).filter_map(|it| self.tree.nodes.get(&it.cube));
        let mut latest =
            nodes.filter_map(|node| node.claims.iter().rfind(|it| it.engine == engine));
        latest.find_map(|claim| claim.unfinished.clone())
    }

    /// How many of the subproblems an engine has finished.
    pub fn finished_by(&self, engine: &str) -> usize {
        let (goal, best) = (self.workshop.brief.goal, self.tree.best_cost());
        let finishes = |claim: &Claim| claim.engine == engine && goal.is_met_by(claim, best);
        let nodes = self.leaves.iter().filter_map(|leaf| self.tree.nodes.get(&leaf.cube));
        nodes.filter(|node| node.claims.iter().any(finishes)).count()
    }

    /// The best solution is everybody's.
    fn claim(&self, bound: Option<i64>, limit: Option<Limit>) -> program::Claim {
        match self.tree.best().cloned() {
            Some((cost, best)) if bound == Some(cost) => program::Claim::Optimal(best),
            None if bound == Some(NO_SOLUTION) => program::Claim::Infeasible,
            best => program::Claim::Stopped {
                limit: limit.unwrap_or(Limit::Time),
                best: best.map(|it| it.1),
                bound,
            },
        }
    }

    fn run_of(&self, engine: &Arc<dyn Engine>) -> EngineRun {
        let is_own = |claim: &Claim| claim.engine == engine.name();
        let (bound, finished) =
            (self.tree.bound(&Cube::default(), &is_own), self.finished_by(engine.name()));
        let claim = match self.obstacle(engine.name()) {
            Some(Unfinished::Declined(why)) if finished < self.leaves.len() => {
                program::Claim::Declined(why)
            }
            Some(Unfinished::Failed(why)) => program::Claim::Failed(why),
            Some(Unfinished::Stopped(limit)) => self.claim(bound, Some(limit)),
            _ => self.claim(bound, None),
        };
        let claims = self.tree.nodes.values().flat_map(|node| &node.claims).filter(|it| is_own(it));
        let time =
            Duration::from_micros(claims.map(|claim| claim.micros).fold(0, u64::saturating_add));
        let mut run = EngineRun { time, ..claim.into() };
        run.outcome.stats.add("subproblems", finished as u64);
        run
    }

    fn evidence(&self) -> Evidence {
        let solution = self.tree.best().map(|best| best.1.clone());
        let proof = |cube| self.tree.nodes.get(cube)?.proof.clone();
        match (solution, self.leaves.iter().map(|leaf| proof(&leaf.cube)).collect()) {
            (Some(solution), _) if self.tree.is_at_floor() => Evidence::Cheapest(solution),
            (solution, Some(parts)) if self.is_finished => {
                Evidence::Parts { solution, parts, folder: self.workshop.proof_folder() }
            }
            _ => Evidence::Incomplete,
        }
    }
}
