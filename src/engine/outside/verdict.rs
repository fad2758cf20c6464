//! From what a solver said, and how it ended, to what may be claimed.

use std::io;
use std::process::ExitStatus;

use super::answer::{Answer, Status};
use crate::program::{Assignment, Claim, Limit, Program};

/// The competitions' exit codes for "unknown", "satisfiable", "unsatisfiable" and "optimal".
const ORDERLY_EXITS: [i32; 4] = [0, 10, 20, 30];

/// One run of a solver.
pub(super) struct Run {
    pub answer: Result<Answer, String>,
    pub exit: ExitStatus,
    /// The limit at which it was told to stop.
    pub stopped: Option<Limit>,
    /// Whether it was given a time limit of its own.
    pub had_a_clock: bool,
    /// A solution's cost less the objective that the solver sees.
    pub offset: i64,
    /// The last that it printed.
    pub last_words: String,
}

pub(super) fn unable_to_run(cause: &io::Error) -> Claim {
    let stopped = |limit| Claim::Stopped { limit, best: None, bound: None };
    match cause.kind() {
        io::ErrorKind::TimedOut => stopped(Limit::Time),
        io::ErrorKind::OutOfMemory => stopped(Limit::Memory),
        _ => Claim::Failed(format!("it could not be run: {cause}")),
    }
}

pub(super) fn judge(program: &Program, run: Run) -> Claim {
    if let Some(limit) = run.stopped {
        return salvage(program, &run.answer.unwrap_or_default(), limit);
    }
    let failed = |cause: &str| match run.last_words.as_str() {
        "" => Claim::Failed(cause.to_owned()),
        words => Claim::Failed(format!("{cause}; it last printed `{words}`")),
    };
    if !run.exit.code().is_some_and(|code| ORDERLY_EXITS.contains(&code)) {
        return failed(&format!("it ended with {}", run.exit));
    }
    let answer = match run.answer {
        Ok(answer) => answer,
        Err(cause) => return Claim::Failed(cause),
    };
    let has_objective = program.costs().iter().any(|&cost| cost != 0);
    match answer.status {
        None => failed("it gave no answer"),
        Some(Status::Infeasible) if answer.values.is_none() && answer.objective.is_none() => {
            Claim::Infeasible
        }
        Some(Status::Infeasible) => failed("it said that there is no solution, and gave one"),
        Some(Status::Unproved) if has_objective || answer.values.is_none() => {
            if run.had_a_clock || answer.values.is_some() {
                salvage(program, &answer, Limit::Time)
            } else {
                failed("it gave up")
            }
        }
        Some(Status::Optimal | Status::Unproved) => {
            let Some(solution) = solution(program, &answer) else {
                return failed("its solution is missing or incomplete");
            };
            let objective = (program.cost(&solution) - run.offset) as f64;
            match answer.objective {
                Some(said) if (said - objective).abs() > 0.4 => Claim::Failed(format!(
                    "it gave the objective {said} for a solution that has {objective}"
                )),
                // Whether the solution is legal is for the referee to say.
                _ => Claim::Optimal(solution),
            }
        }
    }
}

/// What can be kept of a run that proved nothing. Its last solution may have been cut short.
fn salvage(program: &Program, answer: &Answer, limit: Limit) -> Claim {
    let best = solution(program, answer).filter(|solution| program.accepts(solution));
    let bound = answer.bound.map(|bound| (bound - 1e-4 - 1e-7 * bound.abs()).ceil() as i64);
    Claim::Stopped { limit, best, bound }
}

/// A solver may leave out only the variables that the program never mentions.
fn solution(program: &Program, answer: &Answer) -> Option<Assignment> {
    let unsaid = vec![None; program.num_vars()];
    let values = answer.values.as_ref().unwrap_or(&unsaid);
    let costly = (0..values.len()).filter(|&at| program.costs()[at] != 0);
    let mut mentioned = costly.chain(program.rows().flat_map(|row| row.vars()).map(|v| v.index()));
    let is_complete = mentioned.all(|at| values[at].is_some());
    is_complete.then(|| values.iter().map(|&value| value == Some(true)).collect::<Vec<_>>().into())
}
