//! The `auto` engine: picks a native method for each part by its structure.

use std::sync::Arc;
use std::time::Instant;

use gridproof_program::{
    Builtin, Engine, Family, Limit, Outcome, Program, Request, Unfinished, Visitor,
};
use num_bigint::BigUint;

use super::backtrack::Learning;
use super::budget::Budget;
use super::pipeline::{self, Method, Preparation};
use super::problem::Problem;
use super::task::{Halt, Task};
use super::thresholds::{ONSETS, Onsets};
use super::{backtrack, cost_splitting, counting, dp, matching};
use crate::thresholds::{
    COUNTABLE_WIDTH, DP_TERMS_PER_VAR, FIRST_COUNTING_TURN, FIRST_LEARNING_PER_ITEM,
    LEAST_SEARCH_EFFORT, NARROW_WIDTH, SATISFYING_EFFORT_PER_TERM, SEARCHABLE_VARS, WIDE_WIDTH,
};

pub(super) const BUILTIN: Builtin = Builtin {
    name: "auto",
    family: Family::Native,
    summary: "matching, dp or backtrack, chosen part by part from the structure",
    options: &[],
    in_all: false,
    build: |name, _| build(name, ONSETS),
};

pub(super) fn build(name: String, onsets: Onsets) -> Arc<dyn Engine> {
    Arc::new(Auto { name, choice: Choice { prices: true, onsets } })
}

/// What `auto` does with a program that is no bipartite graph.
pub(super) fn settle(task: &mut Task<'_>) -> Result<(), Halt> {
    settle_from(task, ONSETS)
}

pub(super) fn settle_from(task: &mut Task<'_>, onsets: Onsets) -> Result<(), Halt> {
    pipeline::solve_by_parts(task, Preparation::FULL, &Choice { prices: true, onsets })
}

struct Auto {
    name: String,
    choice: Choice,
}

impl Engine for Auto {
    fn name(&self) -> &str {
        &self.name
    }

    fn family(&self) -> Family {
        Family::Native
    }

    fn takes_graphs(&self) -> bool {
        true
    }

    fn solve(&self, program: &Program, request: &Request<'_>) -> Outcome {
        matching::solve(program, request).unwrap_or_else(|_| {
            pipeline::solve_with(program, request, |task| settle_from(task, self.choice.onsets))
        })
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
            let count_part = |part: &Problem, least| {
                dp::count(part, least, dp::Settings::new(self.choice.onsets), width, request)
            };
            counting::count(program, optimum, request, &self.choice, count_part)
        };
        let by_search = |request: &Request<'_>| {
            backtrack::count(program, optimum, &Default::default(), request)
        };
        let mut counted = by_tables(NARROW_WIDTH, request);
        if !matches!(counted, Err(Unfinished::Declined(_) | Unfinished::Stopped(Limit::Memory))) {
            return counted;
        }
        // Search wins where solutions are few, and tables where they are many. Both give the same number,
        // so these turns may go by the clock.
        for turn in std::iter::successors(Some(FIRST_COUNTING_TURN), |turn| turn.checked_mul(4)) {
            let hurried = || {
                let end = Instant::now().checked_add(turn);
                request.with_deadline(request.deadline.into_iter().chain(end).min())
            };
            counted = by_tables(COUNTABLE_WIDTH, &hurried());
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
    onsets: Onsets,
}

impl Method for Choice {
    fn start(&self, task: &mut Task<'_>) {
        backtrack::improve(task, 0);
        cost_splitting::raise_bound(task, self.onsets);
    }

    fn finish(&self, task: &mut Task<'_>) -> Result<(), Halt> {
        let problem = task.problem;
        if problem.has_graphs() {
            return backtrack::search(task, &Default::default(), None);
        }
        if let Some(budget) = self.prices.then(|| Budget::find(problem)).flatten() {
            return budget.settle(task, &Self { prices: false, ..*self });
        }
        matching::try_part(task)?;
        let learning = &mut Learning::default();
        if !problem.has_costs() {
            learning.assist(task, FIRST_LEARNING_PER_ITEM * problem.size())?;
            search_awhile(task, SATISFYING_EFFORT_PER_TERM * problem.num_terms() as u64, learning)?;
        }
        if !task.is_settled() && problem.num_terms() <= DP_TERMS_PER_VAR * problem.num_vars() {
            match take_turns(task, self.onsets, learning) {
                Err(Halt::Declined(_) | Halt::Limit(Limit::Memory)) => {}
                ended => return ended,
            }
        }
        backtrack::search_with(task, &Default::default(), None, learning)
    }
}

/// Runs the dynamic program stage by stage, with a search after each in proportion to its chances.
fn take_turns<'t>(
    task: &mut Task<'t>,
    onsets: Onsets,
    learning: &mut Learning<'t>,
) -> Result<(), Halt> {
    let mut optimiser = dp::Optimiser::new(task, dp::Settings::new(onsets))?;
    while !task.is_settled() {
        let work = optimiser.advance(task)?;
        let is_small = task.problem.num_vars() <= SEARCHABLE_VARS;
        let effort = match optimiser.width() {
            ..=NARROW_WIDTH => continue,
            WIDE_WIDTH.. if is_small => (4 * work).max(LEAST_SEARCH_EFFORT),
            _ if optimiser.fits().is_err() => 2 * work,
            _ if is_small || task.known().best.is_none() => work,
            _ => work / 8,
        };
        search_awhile(task, effort, learning)?;
    }
    Ok(())
}

fn search_awhile<'t>(
    task: &mut Task<'t>,
    effort: u64,
    learning: &mut Learning<'t>,
) -> Result<(), Halt> {
    match backtrack::search_with(task, &Default::default(), Some(effort), learning) {
        Err(Halt::Effort) => Ok(()),
        ended => ended,
    }
}
