//! The subsolvers. Their names are options of the engines, and appear in the statistics.
//!
//! A share is a multiple of the tree search's. A cost is the work that the tree search has before a member with the
//! same share starts, so that a problem which is soon settled pays for nothing that is dear to set up.

use crate::restate::{
    hardening, neighbourhoods, pricing, quotients, shared_counts, streamlining, without_graphs,
};
use crate::subsolver::{Instance, Portfolio, Started};
use crate::task::{Halt, Rows, Task};
use crate::thresholds::MOST_DISFAVOUR;
use crate::{cost_splitting, dp, learn, listing, matching, primal, tree};

#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub name: &'static str,
    pub help: &'static str,
    /// In the statistics: its share of the work, and whether it found the solution and proved the bound.
    pub counters: [&'static str; 3],
    pub role: Role,
    pub applies: fn(&Instance) -> bool,
    pub cost: fn(&Instance) -> u64,
    pub share: fn(&Instance) -> f64,
    pub action: Action,
    /// Whether it can use several threads.
    pub splits: bool,
    pub inner: Inner,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// It settles a task in the end, unless it halts.
    Complete,
    /// It raises bounds, and may end without settling.
    Partial,
    /// It only finds solutions.
    Heuristic,
}

#[derive(Clone, Copy)]
pub(crate) enum Action {
    /// One step, which returns its work.
    Once(fn(&Instance, &mut Task<'_>) -> Result<u64, Halt>),
    /// It gets the portfolio for any problem that it restates.
    Start(for<'a> fn(&'a Instance, &mut Task<'_>, Portfolio) -> Started<'a>),
}

/// The scheduler that a restatement runs.
#[derive(Clone, Copy)]
pub(crate) struct Inner {
    without: &'static [&'static str],
    /// Whether the statistics show its members' work as theirs.
    pub is_transparent: bool,
}

impl Inner {
    pub fn left_out(self) -> Rows {
        rows(self.without)
    }
}

/// The rows with these names.
pub(crate) fn rows(names: &[&str]) -> Rows {
    let bit =
        |name: &&str| 1 << TABLE.iter().position(|row| row.name == *name).expect("it is a row");
    names.iter().map(bit).fold(0, |all, bit| all | bit)
}

/// A row that applies to any problem without graphs, and starts at once with the tree search's share.
macro_rules! row {
    ($name:literal, $help:literal, $role:ident, $action:expr) => {
        Row {
            name: $name,
            help: $help,
            counters: [
                concat!($name, " %"),
                concat!("solution by ", $name),
                concat!("bound by ", $name),
            ],
            role: Role::$role,
            applies: is_linear,
            cost: |_| 0,
            share: |_| 1.0,
            action: $action,
            splits: false,
            inner: Inner { without: &[], is_transparent: false },
        }
    };
}

fn is_linear(it: &Instance) -> bool {
    !it.problem.has_graphs()
}

fn size(it: &Instance) -> u64 {
    it.problem.size()
}

/// The cost of a quick try, which is ever less likely to settle a problem as that grows.
fn size_squared(it: &Instance) -> u64 {
    size(it) * (size(it) / 1000)
}

const EXACT: Inner = Inner { without: &["pricing", "shared-counts"], is_transparent: true };
const SEARCHES: Inner = Inner {
    without: &[
        "pricing",
        "shared-counts",
        "tables",
        "neighbourhoods",
        "streamlining",
        "matching",
        "cores",
        "cutting-planes",
        "branch-and-cut",
    ],
    is_transparent: false,
};

/// Of members that are due together, the first goes first.
pub(crate) const TABLE: &[Row] = &[
    Row {
        applies: |it| is_linear(it) && it.settings.local,
        cost: |it| if it.has_costs { 0 } else { size_squared(it) },
        ..row!(
            "greedy",
            "make a first solution by greedy choice",
            Heuristic,
            Action::Once(primal::offer_first)
        )
    },
    Row {
        applies: |it| is_linear(it) && it.has_costs,
        ..row!(
            "matching",
            "solve a bipartite graph by a maximum matching",
            Partial,
            Action::Once(matching::try_part)
        )
    },
    Row {
        applies: |it| {
            it.problem.num_vars() >= it.settings.onsets.cost_splitting_vars && it.settings.bounds
        },
        ..row!(
            "cost-splitting",
            "bound a large problem in linear time",
            Partial,
            Action::Once(cost_splitting::raise_bound)
        )
    },
    Row {
        applies: |it| it.has_costs && is_linear(it) && it.settings.preparation.reduce,
        share: |_| 256.0,
        splits: true,
        inner: EXACT,
        ..row!(
            "pricing",
            "price the few rows that link everything into the objective",
            Complete,
            Action::Start(pricing::start)
        )
    },
    Row {
        share: |_| 64.0,
        splits: true,
        inner: EXACT,
        ..row!(
            "shared-counts",
            "let conditions on almost the same sum share one variable",
            Partial,
            Action::Start(shared_counts::start)
        )
    },
    Row {
        applies: |it| it.has_costs && is_linear(it) && it.settings.preparation.reduce,
        cost: |it| 100 * size(it),
        share: |_| 16.0,
        splits: true,
        inner: Inner { without: &[], ..EXACT },
        ..row!(
            "hardening",
            "solve anew without the variables that cost more than the best solution",
            Partial,
            Action::Start(hardening::start)
        )
    },
    Row {
        cost: |it| 4 * size(it) + size_squared(it),
        ..row!(
            "glance",
            "try a short plain search before setting up the rest",
            Partial,
            Action::Once(tree::glance)
        )
    },
    Row {
        applies: |_| true,
        cost: dp::cost_to_start,
        share: dp::first_share,
        splits: true,
        ..row!(
            "tables",
            "dynamic programming over a tree decomposition",
            Complete,
            Action::Start(dp::start)
        )
    },
    Row {
        cost: |it| size(it) * if it.has_costs { 20 } else { 500 },
        ..row!(
            "local",
            "find solutions by greedy choice and local search",
            Heuristic,
            Action::Start(primal::start)
        )
    },
    Row {
        applies: |_| true,
        cost: |it| if it.has_costs && is_linear(it) { 200 * size(it) } else { 0 },
        share: |_| 4.0,
        ..row!(
            "learning",
            "conflict-driven clause learning (CDCL)",
            Complete,
            Action::Start(learn::start)
        )
    },
    Row {
        applies: |it| is_linear(it) && it.has_costs && it.settings.learning,
        cost: |it| size(it) * if it.problem.has_conditions() { 10 } else { 400 },
        share: learn::cores::first_share,
        ..row!("cores", "core-guided search", Complete, Action::Start(learn::cores::start))
    },
    Row {
        applies: |it| is_linear(it) && learn::cutting_planes::applies(it),
        cost: |it| size(it) * if it.has_costs { 1000 } else { 200 },
        ..row!(
            "cutting-planes",
            "conflict-driven search that learns linear constraints",
            Complete,
            Action::Start(learn::cutting_planes::start)
        )
    },
    Row {
        cost: |it| size(it) * if it.has_costs { 80 } else { 500 },
        splits: true,
        ..row!("tree", "branch and bound, with rising limits", Complete, Action::Start(tree::start))
    },
    Row {
        applies: streamlining::applies,
        cost: |it| 100 * size(it),
        // A heuristic without a solution gets little of its share.
        share: |_| 2.0 * MOST_DISFAVOUR as f64,
        inner: Inner {
            without: &["streamlining", "tables", "without-graphs"],
            is_transparent: false,
        },
        ..row!(
            "streamlining",
            "look for paths and trees without detours",
            Heuristic,
            Action::Start(streamlining::start)
        )
    },
    Row {
        applies: |it| it.problem.has_graphs(),
        cost: |it| 500 * size(it),
        splits: true,
        inner: SEARCHES,
        ..row!(
            "without-graphs",
            "bound what must be connected by its rows alone",
            Partial,
            Action::Start(without_graphs::start)
        )
    },
    Row {
        applies: |it| is_linear(it) && it.has_costs && it.settings.packing && it.settings.learning,
        cost: |it| 300 * size(it),
        share: |_| 3.0,
        ..row!(
            "tight-packing",
            "CDCL on the rows that a solution at a packing's bound meets exactly",
            Partial,
            Action::Start(learn::start_on_tight_packing)
        )
    },
    Row {
        applies: |it| is_linear(it) && it.settings.local,
        cost: |it| 200 * size(it),
        ..row!(
            "walk",
            "a random walk (probSAT) on clauses, or on a tight packing",
            Partial,
            Action::Start(primal::start_walk)
        )
    },
    Row {
        applies: |it| is_linear(it) && it.has_costs && it.settings.bitsets,
        cost: |it| 2400 * size(it),
        share: |_| 8.0,
        ..row!(
            "stable-sets",
            "search stable sets, vertex covers and cliques on bitsets",
            Partial,
            Action::Start(tree::start_on_stable_sets)
        )
    },
    Row {
        applies: |it| is_linear(it) && tree::branch_and_cut::applies(it),
        cost: tree::branch_and_cut::cost,
        share: tree::branch_and_cut::first_share,
        splits: true,
        ..row!(
            "branch-and-cut",
            "cuts, a dive and a search on the revised simplex",
            Complete,
            Action::Start(tree::branch_and_cut::start)
        )
    },
    Row {
        applies: |it| is_linear(it) && it.settings.symmetry,
        cost: |it| 1_500_000 + 150 * size(it),
        share: |it| if it.has_costs { 1.0 } else { 3.0 },
        inner: SEARCHES,
        ..row!(
            "quotients",
            "look for solutions that a symmetry maps to themselves",
            Partial,
            Action::Start(quotients::start)
        )
    },
    Row {
        applies: |it| it.has_costs && it.problem.num_vars() >= it.settings.onsets.regions_vars,
        cost: |it| 3000 * size(it),
        inner: Inner {
            without: &["pricing", "shared-counts", "neighbourhoods"],
            is_transparent: false,
        },
        ..row!(
            "neighbourhoods",
            "large neighbourhood search: solve regions of the best solution anew",
            Heuristic,
            Action::Start(neighbourhoods::start)
        )
    },
    Row {
        applies: |it| it.census.as_ref().is_some_and(|census| !census.has_helpers()),
        cost: |it| 200 * size(it),
        splits: true,
        ..row!(
            "table-count",
            "count by dynamic programming",
            Complete,
            Action::Start(dp::start_count)
        )
    },
    Row {
        applies: |it| it.census.is_some(),
        cost: |it| 200 * size(it),
        share: |_| 2.0,
        splits: true,
        ..row!("sweep", "count by a transfer matrix", Complete, Action::Start(dp::start_sweep))
    },
    Row {
        applies: |it| it.census.is_some(),
        ..row!(
            "listing",
            "count by visiting each solution",
            Complete,
            Action::Start(listing::start_count)
        )
    },
];

/// The rows that count, and solve nothing.
pub(crate) const COUNTERS: &[&str] = &["table-count", "sweep", "listing"];

const _: () = assert!(TABLE.len() <= Rows::BITS as usize);
