//! The `auto` engine: picks a native method for each part by its structure.

mod choice;

use std::sync::Arc;
use std::time::Instant;

use choice::Choice;
use gridproof_program::{
    Builtin, Engine, Family, Limit, Outcome, Program, Request, Unfinished, Visitor,
};
use num_bigint::BigUint;

use super::pipeline::{self, Preparation};
use super::problem::Problem;
use super::task::{Halt, Task};
use super::{backtrack, counting, dp, matching};
use crate::thresholds::{COUNTABLE_WIDTH, FIRST_COUNTING_TURN, NARROW_WIDTH, ONSETS, Onsets};

pub(super) const BUILTIN: Builtin = Builtin {
    name: "auto",
    family: Family::Native,
    summary: "matching, dp or backtrack, chosen part by part from the structure",
    options: &[],
    in_all: false,
    build: |name, _| build(name, ONSETS),
};

pub(super) fn build(name: String, onsets: Onsets) -> Arc<dyn Engine> {
    Arc::new(Auto { name, onsets })
}

/// What `auto` does with a program that is no bipartite graph.
pub(super) fn settle(task: &mut Task<'_>) -> Result<(), Halt> {
    settle_from(task, ONSETS)
}

pub(super) fn settle_from(task: &mut Task<'_>, onsets: Onsets) -> Result<(), Halt> {
    pipeline::solve_by_parts(task, Preparation::FULL, &Choice::new(onsets))
}

struct Auto {
    name: String,
    onsets: Onsets,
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
            pipeline::solve_with(program, request, |task| settle_from(task, self.onsets))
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
        let by_tables = |width: u32, tabulates: bool, request: &Request<'_>| {
            let count_part = |part: &Problem, least| {
                dp::count(
                    part,
                    least,
                    dp::Settings { tabulates, ..dp::Settings::new(self.onsets) },
                    width,
                    request,
                )
            };
            counting::count(program, optimum, request, &Choice::new(self.onsets), count_part)
        };
        let by_search = |request: &Request<'_>| {
            backtrack::count(program, optimum, &Default::default(), request)
        };
        let mut counted = Err(Unfinished::Declined(String::new()));
        if program.graphs().is_empty() {
            counted = by_tables(NARROW_WIDTH, false, request);
        }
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
            // Tabulating takes long to plan, which most searches are spared by going first.
            let is_first = turn == FIRST_COUNTING_TURN;
            if !is_first || program.graphs().is_empty() {
                counted = by_tables(COUNTABLE_WIDTH, !is_first, &hurried());
            }
            match counted {
                Err(Unfinished::Stopped(Limit::Time)) => counted = by_search(&hurried()),
                Err(_) if is_first => counted = by_search(&hurried()),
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
