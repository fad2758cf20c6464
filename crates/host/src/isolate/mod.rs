//! Runs an engine in a child process, so that it can neither overrun a limit nor take this process down.
//! The child is the gridproof binary.

mod parent;
mod wire;
mod worker;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use gridproof_program::{
    Claim, CountsByCost, Engine, Family, Graph, Outcome, Program, Request, Unfinished, Visitor,
};
use num_bigint::BigUint;
use wire::{Ending, Question, Report};
pub use worker::serve;

/// The hidden subcommand that calls [`serve`].
pub const WORKER_COMMAND: &str = "engine-worker";

/// A program with more variables, terms, nodes and arcs than this, together, goes to a child process.
const LARGEST_FOR_FOREIGN: usize = 5_000;
/// The native engines watch the limits between their passes over a program, which up to this size are brief.
const LARGEST_FOR_NATIVE: usize = 2_000_000;

/// Their copies of a program, which they do not count, are small beside a limit of this for each variable and term.
const NATIVE_BYTES_PER_ITEM: usize = 512;

/// What `ulimit -v` allows. An allocation past it would end the process.
static ADDRESS_SPACE: LazyLock<usize> = LazyLock::new(|| {
    let limit = rustix::process::getrlimit(rustix::process::Resource::As).current;
    limit.and_then(|bytes| bytes.try_into().ok()).unwrap_or(usize::MAX)
});

/// An engine that takes large programs to a child process.
pub struct Isolated {
    /// Its name must be one that the child knows.
    pub engine: Arc<dyn Engine>,
    /// What the engine does before all else, and is done without a child: it keeps to the limits itself, and
    /// takes less time than sending the program.
    pub first_try: Option<Arc<dyn Engine>>,
    /// The program that answers to [`WORKER_COMMAND`].
    pub executable: PathBuf,
}

impl Isolated {
    /// The request to run in this process with, if the program is small enough for that.
    fn here<'a>(&self, program: &Program, request: &Request<'a>) -> Option<Request<'a>> {
        // Other engines and boards share this process's address space.
        let memory_limit = request.memory_limit.min(*ADDRESS_SPACE / 4);
        let largest = match self.family() {
            Family::Native => (memory_limit / NATIVE_BYTES_PER_ITEM)
                .clamp(LARGEST_FOR_FOREIGN, LARGEST_FOR_NATIVE),
            _ => LARGEST_FOR_FOREIGN,
        };
        let graphs: usize = program.graphs().iter().map(Graph::size).sum();
        (program.num_vars() + program.num_terms() + graphs <= largest)
            .then_some(request.with_memory_limit(memory_limit))
    }
}

fn mismatch() -> Unfinished {
    Unfinished::Failed("its process answered another question".into())
}

impl Engine for Isolated {
    fn name(&self) -> &str {
        self.engine.name()
    }

    fn family(&self) -> Family {
        self.engine.family()
    }

    fn backend(&self) -> Option<String> {
        self.engine.backend()
    }

    fn takes_graphs(&self) -> bool {
        self.engine.takes_graphs() && self.first_try.iter().all(|first| first.takes_graphs())
    }

    fn solve(&self, program: &Program, request: &Request<'_>) -> Outcome {
        if let Some(request) = &self.here(program, request) {
            return self.engine.solve(program, request);
        }
        let tried = self.first_try.as_ref().map(|first| first.solve(program, request));
        if let Some(outcome) = tried.filter(|outcome| !matches!(outcome.claim, Claim::Declined(_)))
        {
            return outcome;
        }
        let (mut best, mut bound) = (None, None);
        let ending = parent::ask(self, program, Question::Solve, request, &mut |report| {
            match report {
                Report::Solution(cost, found) => request.publish_solution(cost, best.insert(found)),
                Report::Bound(cost) => request.publish_bound(*bound.insert(cost)),
                Report::Checkpointing(is_ahead) => {
                    _ = request.observer.inspect(|it| it.checkpointing(is_ahead))
                }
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
            other => Claim::Failed(format!("{other:?}")),
        })
    }

    fn enumerate(
        &self,
        program: &Program,
        optimum: i64,
        request: &Request<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Unfinished> {
        if let Some(request) = &self.here(program, request) {
            return self.engine.enumerate(program, optimum, request, visit);
        }
        let mut hear = |report| match report {
            Report::Listed(solution) => visit(&solution),
            _ => ControlFlow::Continue(()),
        };
        match parent::ask(self, program, Question::List(optimum), request, &mut hear)? {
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
        if let Some(request) = &self.here(program, request) {
            return self.engine.count(program, optimum, request);
        }
        let mut ignore = |_| ControlFlow::Continue(());
        match parent::ask(self, program, Question::Count(optimum), request, &mut ignore)? {
            Ending::Counted(digits) => Ok(BigUint::new(digits)),
            _ => Err(mismatch()),
        }
    }

    fn count_by_cost(
        &self,
        program: &Program,
        request: &Request<'_>,
    ) -> Result<CountsByCost, Unfinished> {
        if let Some(request) = &self.here(program, request) {
            return self.engine.count_by_cost(program, request);
        }
        let mut ignore = |_| ControlFlow::Continue(());
        match parent::ask(self, program, Question::CountByCost, request, &mut ignore)? {
            Ending::CountedByCost(all) => {
                Ok(all.into_iter().map(|it| (it.0, BigUint::new(it.1))).collect())
            }
            _ => Err(mismatch()),
        }
    }
}
