//! Matching and dynamic programming as engines.

use std::sync::Arc;

use gridproof_program::{
    Builtin, Claim, Engine, Family, OptionSpec, Options, Outcome, Program, Request, Unfinished,
};
use num_bigint::BigUint;

use super::budget::Budget;
use super::pipeline::{self, Method, Preparation};
use super::task::{Halt, Task};
use super::thresholds::{ONSETS, Onsets};
use super::{backtrack, cost_splitting, counting, dp, matching};

pub(super) const MATCHING: Builtin = Builtin {
    name: "matching",
    family: Family::Native,
    summary: "packing or covering in a bipartite graph, in polynomial time",
    options: &[],
    in_all: true,
    build: |name, _| Arc::new(Matching { name }),
};

struct Matching {
    name: String,
}

impl Engine for Matching {
    fn name(&self) -> &str {
        &self.name
    }

    fn family(&self) -> Family {
        Family::Native
    }

    /// It declines them at once, as it would their encoding.
    fn takes_graphs(&self) -> bool {
        true
    }

    fn solve(&self, program: &Program, request: &Request<'_>) -> Outcome {
        matching::solve(program, request)
            .unwrap_or_else(|misfit| Claim::Declined(misfit.into()).into())
    }
}

pub(super) const DP: Builtin = Builtin {
    name: "dp",
    family: Family::Native,
    summary: "dynamic programming over a tree decomposition, for narrow programs",
    options: &[
        OptionSpec::switch("reductions", "fix forced and dominated variables, drop implied rows"),
        OptionSpec::switch("pricing", "price the few rows that link everything into the objective"),
        OptionSpec::switch(
            "tabulation",
            "list the solutions of short rows, where that is narrower",
        ),
        OptionSpec::switch("dominance", "drop states that another can stand in for"),
        OptionSpec::switch("bounds", "drop states by a Lagrangian bound and a beam's solution"),
    ],
    in_all: true,
    build: |name, options| Arc::new(Dp::new(name, options, ONSETS)),
};

#[derive(Clone)]
pub(super) struct Dp {
    name: String,
    reduces: bool,
    prices: bool,
    settings: dp::Settings,
}

impl Dp {
    pub fn new(name: String, options: &Options, onsets: Onsets) -> Self {
        let settings = dp::Settings {
            dominance: options.is_on("dominance"),
            bounds: options.is_on("bounds"),
            tabulates: options.is_on("tabulation"),
            onsets,
        };
        let reduces = options.is_on("reductions");
        Self { name, reduces, prices: reduces && options.is_on("pricing"), settings }
    }
}

impl Method for Dp {
    fn start(&self, task: &mut Task<'_>) {
        backtrack::improve(task, 0);
        if self.settings.bounds {
            cost_splitting::raise_bound(task, self.settings.onsets);
        }
    }

    fn finish(&self, task: &mut Task<'_>) -> Result<(), Halt> {
        match self.prices.then(|| Budget::find(task.problem, task.request)).flatten() {
            Some(budget) => budget.settle(task, &Self { prices: false, ..self.clone() }),
            None => dp::settle(task, self.settings),
        }
    }
}

impl Engine for Dp {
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
        pipeline::solve(program, request, Preparation { reduce: self.reduces, split: true }, self)
    }

    fn count(
        &self,
        program: &Program,
        optimum: i64,
        request: &Request<'_>,
    ) -> Result<BigUint, Unfinished> {
        let count_part = |part: &_, least| dp::count(part, least, self.settings, u32::MAX, request);
        counting::count(program, optimum, request, self, count_part)
    }
}
