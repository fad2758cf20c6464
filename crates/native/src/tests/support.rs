//! Ways to run chosen subsolvers on a program.

use std::sync::Arc;

use gridproof_program::{Program, Request};

use crate::conformance::EARLY;
use crate::engines::portfolio;
use crate::problem::Problem;
use crate::restate::components::settle;
use crate::schedule::table::rows;
use crate::subsolver::Portfolio;
use crate::task::{Halt, Known, Rows, Tally, Task};
use crate::thresholds::{ONSETS, Onsets};

pub fn with_task<T>(program: &Program, run: impl FnOnce(&mut Task<'_>) -> T) -> T {
    let (problem, request) = (Problem::from_program(program), Request::default());
    let (tally, mut ignore) = (Tally::default(), |_: &Known| {});
    run(&mut Task::new(&problem, Known::default(), &request, &tally, &mut ignore))
}

pub fn all(onsets: Onsets) -> Portfolio {
    portfolio(Rows::MAX, |_| true, onsets)
}

/// These subsolvers, each from the first step on.
pub fn only(names: &[&str]) -> Portfolio {
    portfolio(rows(names), |_| true, EARLY)
}

pub fn settle_by_auto(task: &mut Task<'_>) -> Result<(), Halt> {
    settle(task, all(ONSETS))
}

pub fn settle_early(task: &mut Task<'_>) -> Result<(), Halt> {
    settle(task, portfolio(!rows(&["glance"]), |_| true, EARLY))
}

/// Runs one row of the table outside the scheduler, until it is done or has had `work`. Returns the work.
pub fn run_row(name: &str, inner: Portfolio, task: &mut Task<'_>, work: u64) -> u64 {
    use crate::schedule::table::{Action, TABLE};
    let row = TABLE.iter().find(|row| row.name == name).unwrap();
    let instance = &crate::subsolver::Instance::new(Arc::new(task.problem.clone()), inner.settings);
    if !(row.applies)(instance) {
        return 0;
    }
    let solver = match row.action {
        Action::Once(run) => return run(instance, task).unwrap(),
        Action::Start(start) => start(instance, task, inner).unwrap_or_default(),
    };
    let (Some(mut solver), mut done) = (solver, 0) else { return 0 };
    while done < work && !task.is_settled() {
        let Ok(turn) = solver.step(task, work.min(200_000)) else { break };
        done += turn.work.max(1000);
        if turn.is_done {
            break;
        }
    }
    done
}
