//! Runs a foreign back end in a child process, so that it can neither overrun a limit nor take this
//! process down. Only the binary turns this on: the child is the binary itself.

mod parent;
mod wire;
mod worker;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use num_bigint::BigUint;

use super::{Engine, Family, Request, Unfinished, Visitor};
use crate::program::{Claim, Outcome, Program};
use wire::{Ending, Question, Report};

pub(crate) use worker::serve;

/// The hidden subcommand that calls [`serve`].
pub(crate) const WORKER_COMMAND: &str = "engine-worker";

/// A program with more variables and terms than this, together, goes to a child process.
const LARGEST_IN_PROCESS: usize = 5_000;

static IS_ENABLED: AtomicBool = AtomicBool::new(false);
static IS_WORKER: AtomicBool = AtomicBool::new(false);

/// Declares that this executable answers to [`WORKER_COMMAND`].
pub(crate) fn enable() {
    IS_ENABLED.store(true, Ordering::Relaxed);
}

/// Whether this process is such a child, and so will be killed if it does not stop.
pub(super) fn is_worker() -> bool {
    IS_WORKER.load(Ordering::Relaxed)
}

/// The engine's name must be one that the registry knows.
pub(super) fn if_enabled(engine: Arc<dyn Engine>) -> Arc<dyn Engine> {
    if IS_ENABLED.load(Ordering::Relaxed) { Arc::new(Isolated(engine)) } else { engine }
}

struct Isolated(Arc<dyn Engine>);

fn is_small(program: &Program) -> bool {
    program.num_vars() + program.num_terms() <= LARGEST_IN_PROCESS
}

fn mismatch() -> Unfinished {
    Unfinished::Failed("its process answered another question".into())
}

impl Engine for Isolated {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn family(&self) -> Family {
        self.0.family()
    }

    fn backend(&self) -> Option<String> {
        self.0.backend()
    }

    fn solve(&self, program: &Program, request: &Request<'_>) -> Outcome {
        if is_small(program) {
            return self.0.solve(program, request);
        }
        let (mut best, mut bound) = (None, None);
        let ending = parent::ask(self.name(), program, Question::Solve, request, &mut |report| {
            match report {
                Report::Solution(cost, found) => request.publish_solution(cost, best.insert(found)),
                Report::Bound(cost) => request.publish_bound(*bound.insert(cost)),
                Report::Listed(_) => {}
            }
            ControlFlow::Continue(())
        });
        let unfinished = match ending {
            Ok(Ending::Solved(outcome)) => return outcome,
            Ok(_) => mismatch(),
            Err(unfinished) => unfinished,
        };
        Outcome::from(match unfinished {
            Unfinished::Stopped(limit) => Claim::Stopped { limit, best, bound },
            Unfinished::Declined(cause) => Claim::Declined(cause),
            Unfinished::Failed(cause) => Claim::Failed(cause),
        })
    }

    fn enumerate(
        &self,
        program: &Program,
        optimum: i64,
        request: &Request<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Unfinished> {
        if is_small(program) {
            return self.0.enumerate(program, optimum, request, visit);
        }
        let mut hear = |report| match report {
            Report::Listed(solution) => visit(&solution),
            _ => ControlFlow::Continue(()),
        };
        match parent::ask(self.name(), program, Question::List(optimum), request, &mut hear)? {
            Ending::Listed => Ok(()),
            _ => Err(mismatch()),
        }
    }

    fn count(
        &self,
        program: &Program,
        optimum: i64,
        request: &Request<'_>,
    ) -> Result<BigUint, Unfinished> {
        if is_small(program) {
            return self.0.count(program, optimum, request);
        }
        let mut ignore = |_| ControlFlow::Continue(());
        match parent::ask(self.name(), program, Question::Count(optimum), request, &mut ignore)? {
            Ending::Counted(digits) => Ok(BigUint::new(digits)),
            _ => Err(mismatch()),
        }
    }
}
