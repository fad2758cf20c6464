//! From what a solver said, and how it ended, to what may be claimed.

use std::io;
use std::process::ExitStatus;

use gridproof_program::{Assignment, Claim, Limit, Program, Row};

use super::answer::{Answer, Status};

/// The competitions' exit codes for "unknown", "satisfiable", "unsatisfiable" and "optimal".
const ORDERLY_EXITS: [i32; 4] = [0, 10, 20, 30];

/// One run of a solver.
pub(super) struct Transcript {
    pub answer: Result<Answer, String>,
    pub exit: ExitStatus,
    /// The limit at which it was told to stop.
    pub stopped: Option<Limit>,
    /// Whether it was given a time limit of its own.
    pub had_a_clock: bool,
    /// A solution's cost less the objective that the solver sees.
    pub offset: i64,
    /// Whether values that it takes for whole could together move a sum by a whole unit.
    pub may_round: bool,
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

pub(super) fn judge(program: &Program, run: Transcript) -> Claim {
    if let Some(limit) = run.stopped {
        return salvage(program, &run.answer.unwrap_or_default(), limit);
    }
    let failed = |cause: &str| match run.last_words.as_str() {
        "" => Claim::Failed(cause.to_owned()),
        words => Claim::Failed(format!("{cause}; it last printed `{words}`")),
    };
    let is_unsupported = |answer: &Answer| answer.status == Some(Status::Unsupported);
    // Solvers do not agree on an exit code for this.
    if run.exit.code().is_some() && run.answer.as_ref().is_ok_and(is_unsupported) {
        return Claim::Declined("it does not support this program".into());
    }
    if !run.exit.code().is_some_and(|code| ORDERLY_EXITS.contains(&code)) {
        return failed(&format!("it ended with {}", run.exit));
    }
    let answer = match run.answer {
        Ok(answer) => answer,
        Err(cause) => return Claim::Failed(cause),
    };
    let solution = solution(program, &answer);
    let is_unbeatable = answer.values.is_some()
        && solution
            .as_ref()
            .is_some_and(|best| program.cost(best) == least_conceivable_cost(program));
    match answer.status {
        None | Some(Status::Unsupported) => failed("it gave no answer"),
        Some(Status::Infeasible) if answer.values.is_none() && answer.objective.is_none() => {
            Claim::Infeasible
        }
        Some(Status::Infeasible) => failed("it said that there is no solution, and gave one"),
        Some(Status::Unproved) if !is_unbeatable => match (run.had_a_clock, &answer.values) {
            (true, _) => salvage(program, &answer, Limit::Time),
            (false, Some(_)) => salvage(program, &answer, Limit::Own),
            (false, None) => failed("it gave up"),
        },
        Some(Status::Optimal | Status::Unproved) => {
            let Some(solution) = solution else {
                return failed("its solution is missing or incomplete");
            };
            let objective = (program.cost(&solution) - run.offset) as f64;
            match answer.objective.filter(|said| (said - objective).abs() > 0.4) {
                said if run.may_round && (said.is_some() || !program.accepts(&solution)) => {
                    Claim::Declined("its solution holds only within its tolerance".into())
                }
                Some(said) => Claim::Failed(format!(
                    "it gave the objective {said} for a solution that has {objective}"
                )),
                // Whether the solution is legal is for the referee to say.
                None => Claim::Optimal(solution),
            }
        }
    }
}

/// What the cheapest assignment costs if the rows are ignored.
pub(super) fn least_conceivable_cost(program: &Program) -> i64 {
    program.costs().iter().map(|&cost| cost.min(0)).sum()
}

/// What can be kept of a run that proved nothing. Its last solution may have been cut short.
fn salvage(program: &Program, answer: &Answer, limit: Limit) -> Claim {
    let best = solution(program, answer).filter(|solution| program.accepts(solution));
    // Large costs of both signs leave their round-off in a small bound.
    let round_off = 1e-9 * program.costs().iter().map(|cost| cost.abs()).sum::<i64>() as f64;
    let safe = |bound: f64| (bound - 1e-4 - 1e-7 * bound.abs() - round_off).ceil() as i64;
    let bound = answer.bound.map(safe);
    Claim::Stopped { limit, best, bound }
}

/// A solver may leave out the variables that its file never mentions. They cost nothing, and may be 0.
/// Clauses can do without a variable that a row has.
fn solution(program: &Program, answer: &Answer) -> Option<Assignment> {
    let unsaid = vec![None; program.num_vars()];
    let values = answer.values.as_ref().unwrap_or(&unsaid);
    let solution =
        Assignment::from(values.iter().map(|&value| value == Some(true)).collect::<Vec<_>>());
    let is_priced =
        program.costs().iter().zip(values).all(|(&cost, value)| cost == 0 || value.is_some());
    let is_settled = |row: Row<'_>| {
        row.vars().iter().all(|var| values[var.index()].is_some()) || row.holds(&solution)
    };
    (is_priced && program.rows().all(is_settled)).then_some(solution)
}
