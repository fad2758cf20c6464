//! The engines. Each but `matching` is a subset of the scheduler's table.

mod counting;
mod outcome;

use std::sync::Arc;

use gridproof_program::{
    Builtin, Claim, CountsByCost, Engine, Family, Limit, OptionSpec, Options, Outcome, Program,
    Request, Unfinished, Visitor, list_by_cost,
};
use num_bigint::BigUint;

pub(crate) use self::outcome::Reasoning;
use crate::matching;
use crate::schedule::schedule;
use crate::schedule::table::{TABLE, rows};
use crate::settings::{SEARCH_OPTIONS, Settings, TABLE_OPTIONS};
use crate::subsolver::Portfolio;
use crate::task::Rows;
use crate::thresholds::{ONSETS, Onsets};

pub const BUILTINS: &[Builtin] = &[AUTO, MATCHING, DP, BACKTRACK];

/// The options of some lists, and then a switch for each row that is named or, with `all but`, is not.
macro_rules! options {
    ([$($list:expr),*], $is_named:literal, $names:expr) => {{
        const GATHERED: ([OptionSpec; 64], usize) = gather(&[$($list),*], $is_named, $names);
        const ALL: &[OptionSpec; 64] = &GATHERED.0;
        ALL.split_at(GATHERED.1).0
    }};
}

const NOT_OF_BACKTRACK: &[&str] = &[
    "matching",
    "cost-splitting",
    "pricing",
    "shared-counts",
    "tables",
    "neighbourhoods",
    "table-count",
    "sweep",
];
const OF_DP: &[&str] = &["greedy", "cost-splitting", "pricing", "tables", "table-count", "sweep"];

const TEXTBOOK: OptionSpec =
    OptionSpec::textbook("switch every technique off: variables in order, and a check after each");
const REDUCTIONS: OptionSpec =
    OptionSpec::switch("reductions", "fix forced and dominated variables, drop implied rows");

pub(crate) const AUTO: Builtin = Builtin {
    name: "auto",
    family: Family::Native,
    summary: "all native techniques, with shares that follow their progress",
    options: options!([SEARCH_OPTIONS, TABLE_OPTIONS], false, &[]),
    in_all: false,
    build: |name, options| Arc::new(Native::auto(name, options, ONSETS)),
};

const MATCHING: Builtin = Builtin {
    name: "matching",
    family: Family::Native,
    summary: "packing or covering in a bipartite graph, in polynomial time",
    options: &[],
    in_all: true,
    build: |name, _| Arc::new(Matching { name }),
};

pub(crate) const DP: Builtin = Builtin {
    name: "dp",
    family: Family::Native,
    summary: "dynamic programming over a tree decomposition, for narrow programs",
    options: options!([&[REDUCTIONS], TABLE_OPTIONS], true, &["pricing"]),
    in_all: true,
    build: |name, options| Arc::new(Native::dp(name, options, ONSETS)),
};

pub(crate) const BACKTRACK: Builtin = Builtin {
    name: "backtrack",
    family: Family::Native,
    summary: "branch and bound with propagation, dual bounds, symmetry and local search",
    options: options!([&[TEXTBOOK], SEARCH_OPTIONS], false, NOT_OF_BACKTRACK),
    in_all: true,
    build: |name, options| Arc::new(Native::backtrack(name, options, ONSETS)),
};

const fn gather(
    lists: &[&[OptionSpec]],
    is_named: bool,
    names: &[&str],
) -> ([OptionSpec; 64], usize) {
    let (mut all, mut len, mut list, mut at) = ([TEXTBOOK; 64], 0, 0, 0);
    while list < lists.len() {
        all.split_at_mut(len).1.split_at_mut(lists[list].len()).0.copy_from_slice(lists[list]);
        (len, list) = (len + lists[list].len(), list + 1);
    }
    while at < TABLE.len() {
        let mut name = 0;
        while name < names.len() && !names[name].eq_ignore_ascii_case(TABLE[at].name) {
            name += 1;
        }
        if (name < names.len()) == is_named {
            (all[len], len) = (OptionSpec::switch(TABLE[at].name, TABLE[at].help), len + 1);
        }
        at += 1;
    }
    (all, len)
}

/// The rows among `allowed` that are on. The tree search, CDCL and listing step in where nothing else is left.
pub(crate) fn portfolio(allowed: Rows, is_on: impl Fn(&str) -> bool, onsets: Onsets) -> Portfolio {
    let on = TABLE.iter().enumerate().filter(|(at, row)| allowed >> at & 1 == 1 && is_on(row.name));
    Portfolio {
        rows: on.fold(0, |all, (at, _)| all | 1 << at),
        reserve: allowed & rows(&["tree", "learning", "listing"]),
        settings: Settings { onsets, ..Settings::new(is_on) },
        schedule,
    }
}

pub(crate) struct Native {
    name: String,
    pub portfolio: Portfolio,
}

impl Native {
    pub fn auto(name: String, options: &Options, onsets: Onsets) -> Self {
        Self { name, portfolio: portfolio(Rows::MAX, |key| options.is_on(key), onsets) }
    }

    pub fn dp(name: String, options: &Options, onsets: Onsets) -> Self {
        let is_on = |key: &str| match key {
            "reduce" => options.is_on("reductions"),
            _ => DP.options.iter().all(|it| it.key != key) || options.is_on(key),
        };
        let mut portfolio = portfolio(rows(OF_DP), is_on, onsets);
        portfolio.settings.takes_table_bounds = false;
        Self { name, portfolio }
    }

    pub fn backtrack(name: String, options: &Options, onsets: Onsets) -> Self {
        let is_on = |key: &str| {
            BACKTRACK.options.iter().any(|it| it.key == key)
                && options.is_on(key)
                && !options.is_on("textbook")
        };
        Self { name, portfolio: portfolio(!rows(NOT_OF_BACKTRACK), is_on, onsets) }
    }

    fn has(&self, name: &str) -> bool {
        (self.portfolio.rows | self.portfolio.reserve) & rows(&[name]) != 0
    }
}

impl Engine for Native {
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
        let lists = request.wants_second
            && self.has("listing")
            && program.costs().iter().all(|&cost| cost == 0);
        if let Some(outcome) =
            lists.then(|| counting::solve_for_two(program, self.portfolio, request)).flatten()
        {
            return outcome;
        }
        // A whole program that is a graph needs no normal form, and gets a witness.
        let by_matching =
            self.has("matching").then(|| matching::solve(program, request).ok()).flatten();
        // A sweep counts far beyond where the tables can find a solution, which the referee checks whoever has found it.
        let mut portfolio = self.portfolio;
        if request.will_count
            && self.has("sweep")
            && !self.has("learning")
            && program.costs().iter().all(|&cost| cost == 0)
        {
            portfolio.rows |= rows(&["learning", "streamlining"]);
        }
        by_matching
            .map_or_else(|| outcome::solve(program, request, portfolio), outcome::of_matching)
    }

    fn enumerate(
        &self,
        program: &Program,
        optimum: i64,
        request: &Request<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Unfinished> {
        if !self.has("listing") {
            return Err(Unfinished::Declined("it does not list solutions".into()));
        }
        counting::Product::new(program, optimum, self.portfolio, request)?
            .map_or(Ok(()), |all| all.list(u64::MAX, visit))
    }

    fn count(
        &self,
        program: &Program,
        optimum: i64,
        request: &Request<'_>,
    ) -> Result<BigUint, Unfinished> {
        counting::Product::new(program, optimum, self.portfolio, request)?
            .map_or(Ok(BigUint::ZERO), |all| all.count())
    }

    fn count_by_cost(
        &self,
        program: &Program,
        request: &Request<'_>,
    ) -> Result<CountsByCost, Unfinished> {
        match self.has("sweep").then(|| counting::by_cost(program, request)) {
            None | Some(Err(Unfinished::Declined(_) | Unfinished::Stopped(Limit::Memory)))
                if self.has("listing") =>
            {
                list_by_cost(self, program, request)
            }
            swept => swept.unwrap_or_else(|| {
                Err(Unfinished::Declined("it can neither sweep nor list".into()))
            }),
        }
    }
}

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
