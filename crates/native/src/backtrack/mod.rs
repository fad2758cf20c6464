//! The `backtrack` engine: depth-first search for any program.

mod bitsets;
mod branch_and_bound;
mod cliques;
mod connected;
mod counting_argument;
mod driver;
mod index;
mod journal;
mod learning;
mod lister;
mod listing;
mod local;
mod parallel;
mod plan;
mod progress;
mod proof;
mod settings;
pub(super) use proof::{
    derive, derive_by_counting, derive_by_learning, derive_by_tightening, derive_plainly,
};
mod solve;
mod specialists;
mod state;
mod symmetry;
#[cfg(test)]
mod tests;
mod tighten;
mod tree;

use std::sync::Arc;

use gridproof_program::{Builtin, Engine, Family, Outcome, Program, Request, Unfinished, Visitor};
use index::Index;
use listing::Product;
use local::{Local, offer_greedy};
use num_bigint::BigUint;
pub(super) use progress::Progress;
pub(super) use settings::Settings;
pub use symmetry::symmetry_generators;

use super::pipeline::{self, Method};
use super::task::{Halt, Task};

pub(super) const BUILTIN: Builtin = Builtin {
    name: "backtrack",
    family: Family::Native,
    summary: "branch and bound with propagation, dual bounds, symmetry and local search",
    options: settings::OPTIONS,
    in_all: true,
    build: |name, options| Arc::new(Backtrack { name, settings: Settings::from_options(options) }),
};

struct Backtrack {
    name: String,
    settings: Settings,
}

impl Engine for Backtrack {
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
        pipeline::solve(program, request, self.settings.preparation, &self.settings)
    }

    fn enumerate(
        &self,
        program: &Program,
        optimum: i64,
        request: &Request<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Unfinished> {
        enumerate(program, optimum, &self.settings, request, visit)
    }

    fn count(
        &self,
        program: &Program,
        optimum: i64,
        request: &Request<'_>,
    ) -> Result<BigUint, Unfinished> {
        count(program, optimum, &self.settings, request)
    }
}

impl Method for Settings {
    fn start(&self, task: &mut Task<'_>) {
        if self.local {
            improve(task, 0);
        }
    }

    fn finish(&self, task: &mut Task<'_>) -> Result<(), Halt> {
        search(task, self, None)
    }
}

/// Searches exactly, from what the task knows. `effort` is in units of about a nanosecond.
pub(super) fn search(
    task: &mut Task<'_>,
    settings: &Settings,
    effort: Option<u64>,
) -> Result<(), Halt> {
    search_with(task, settings, effort, &mut Progress::default())
}

/// The same, with what the searches have from their earlier turns.
pub(super) fn search_with(
    task: &mut Task<'_>,
    settings: &Settings,
    effort: Option<u64>,
    progress: &mut Progress,
) -> Result<(), Halt> {
    if task.is_settled() {
        Ok(())
    } else if task.problem.has_graphs() {
        connected::solve(task, settings, effort.unwrap_or(u64::MAX), progress)
    } else {
        solve::solve(task, settings, effort.unwrap_or(u64::MAX), progress)
    }
}

/// Looks for cheaper solutions by local search. With no effort, it only makes greedy choices.
pub(super) fn improve(task: &mut Task<'_>, effort: u64) {
    if task.is_settled() || task.problem.has_graphs() || effort == 0 && task.known().best.is_some()
    {
        return;
    }
    let index = Index::new(task.problem);
    let greedy = if task.known().best.is_some() { Ok(()) } else { offer_greedy(&index, task) };
    let mut local = match greedy {
        // What greedy choice leaves unmet is mostly repaired in a few steps.
        Err(values) => Local::from_values(&index, values, task.request.seed),
        Ok(()) if effort > 0 && !task.is_settled() => Local::new(&index, task),
        Ok(()) => return,
    };
    local.run(task, local.work().saturating_add(effort.max(20 * index.size())));
}

/// As [`Engine::enumerate`].
pub(super) fn enumerate(
    program: &Program,
    optimum: i64,
    settings: &Settings,
    request: &Request<'_>,
    visit: &mut Visitor<'_>,
) -> Result<(), Unfinished> {
    Product::new(program, optimum, settings, request)?.map_or(Ok(()), |all| all.list(visit))
}

/// As [`Engine::count`].
pub(super) fn count(
    program: &Program,
    optimum: i64,
    settings: &Settings,
    request: &Request<'_>,
) -> Result<BigUint, Unfinished> {
    Product::new(program, optimum, settings, request)?.map_or(Ok(BigUint::ZERO), |all| all.count())
}
