//! The `auto` engine: picks a native method for each part by its structure.

use std::sync::Arc;
use std::time::{Duration, Instant};

use gridproof_program::{
    Builtin, Engine, Family, Limit, Outcome, Program, Request, Unfinished, Visitor,
};
use num_bigint::BigUint;

use super::budget::Budget;
use super::pipeline::{self, Method, Preparation};
use super::problem::Problem;
use super::task::{Halt, Task};
use super::{backtrack, counting, dp, matching, shares};

pub(super) const BUILTIN: Builtin = Builtin {
    name: "auto",
    family: Family::Native,
    summary: "matching, dp or backtrack, chosen part by part from the structure",
    options: &[],
    in_all: false,
    build: |name, _| Arc::new(Auto { name }),
};

/// With more terms than this for each variable, tables do not stay small.
const DENSE: usize = 11;
/// Up to this width, dynamic programming is quick whatever the bound prunes.
const NARROW: u32 = 20;
/// From this width on, it finishes only where the bound is tight.
const WIDE: u32 = 40;
/// Up to this many variables, search may well finish first.
const SEARCHABLE: usize = 300;
/// Counting cannot drop dominated states, so beyond this width it is left to search.
const COUNTABLE: u32 = 48;
const FIRST_TURN: Duration = Duration::from_millis(40);
/// The least effort of a search of a small, wide part. Each starts afresh, so short ones achieve nothing.
const LEAST_EFFORT: u64 = 15_000_000;
/// The effort of a first search for each term, where any solution will do.
const EFFORT_PER_TERM: u64 = 300;

struct Auto {
    name: String,
}

impl Engine for Auto {
    fn name(&self) -> &str {
        &self.name
    }

    fn family(&self) -> Family {
        Family::Native
    }

    fn solve(&self, program: &Program, request: &Request<'_>) -> Outcome {
        matching::solve(program, request)
            .unwrap_or_else(|_| pipeline::solve(program, request, Preparation::FULL, &WITH_PRICING))
    }

    fn enumerate(
        &self,
        program: &Program,
        optimum: i64,
        request: &Request<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Unfinished> {
        backtrack::enumerate(program, optimum, &Default::default(), request, visit)
    }

    fn count(
        &self,
        program: &Program,
        optimum: i64,
        request: &Request<'_>,
    ) -> Result<BigUint, Unfinished> {
        let by_tables = |width: u32, request: &Request<'_>| {
            let count_part =
                |part: &Problem, least| dp::count(part, least, Default::default(), width, request);
            counting::count(program, optimum, request, &WITH_PRICING, count_part)
        };
        let by_search = |request: &Request<'_>| {
            backtrack::count(program, optimum, &Default::default(), request)
        };
        let mut counted = by_tables(NARROW, request);
        if !matches!(counted, Err(Unfinished::Declined(_) | Unfinished::Stopped(Limit::Memory))) {
            return counted;
        }
        // Search wins where solutions are few, and tables where they are many. Both give the same number,
        // so these turns may go by the clock.
        for turn in std::iter::successors(Some(FIRST_TURN), |turn| turn.checked_mul(4)) {
            let hurried = || {
                let end = Instant::now().checked_add(turn);
                request.with_deadline(request.deadline.into_iter().chain(end).min())
            };
            counted = by_tables(COUNTABLE, &hurried());
            match counted {
                Err(Unfinished::Stopped(Limit::Time)) => counted = by_search(&hurried()),
                Err(_) => return by_search(request),
                Ok(_) => {}
            }
            if counted.is_ok() || request.should_stop() {
                break;
            }
        }
        counted
    }
}

struct Choice {
    prices: bool,
}

const WITH_PRICING: Choice = Choice { prices: true };

impl Method for Choice {
    fn start(&self, task: &mut Task<'_>) {
        backtrack::improve(task, 0);
        shares::raise_bound(task);
    }

    fn finish(&self, task: &mut Task<'_>) -> Result<(), Halt> {
        let problem = task.problem;
        if let Some(budget) = self.prices.then(|| Budget::find(problem)).flatten() {
            return budget.settle(task, &Self { prices: false });
        }
        matching::try_part(task)?;
        if problem.costs.iter().all(|&cost| cost == 0) {
            search_awhile(task, EFFORT_PER_TERM * problem.num_terms() as u64)?;
        }
        if !task.is_settled() && problem.num_terms() <= DENSE * problem.num_vars() {
            match take_turns(task) {
                Err(Halt::Declined(_) | Halt::Limit(Limit::Memory)) => {}
                ended => return ended,
            }
        }
        backtrack::search(task, &Default::default(), None)
    }
}

/// Runs the dynamic program stage by stage, with a search after each in proportion to its chances.
fn take_turns(task: &mut Task<'_>) -> Result<(), Halt> {
    let mut optimiser = dp::Optimiser::new(task, Default::default())?;
    while !task.is_settled() {
        let work = optimiser.advance(task)?;
        let is_small = task.problem.num_vars() <= SEARCHABLE;
        let effort = match optimiser.width() {
            ..=NARROW => continue,
            WIDE.. if is_small => (4 * work).max(LEAST_EFFORT),
            _ if optimiser.fits().is_err() => 2 * work,
            _ if is_small || task.known().best.is_none() => work,
            _ => work / 8,
        };
        search_awhile(task, effort)?;
    }
    Ok(())
}

fn search_awhile(task: &mut Task<'_>, effort: u64) -> Result<(), Halt> {
    match backtrack::search(task, &Default::default(), Some(effort)) {
        Err(Halt::Effort) => Ok(()),
        ended => ended,
    }
}
