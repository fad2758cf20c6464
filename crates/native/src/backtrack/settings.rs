//! The techniques, each of which can be switched off.

use gridproof_program::{OptionSpec, Options};

use crate::pipeline::Preparation;

pub(crate) const OPTIONS: &[OptionSpec] = &[
    OptionSpec {
        key: "textbook",
        values: &["off", "on"],
        help: "switch every technique off: variables in order, and a check after each",
    },
    OptionSpec::switch("reduce", "fix forced and dominated variables before the search"),
    OptionSpec::switch("parts", "solve independent parts apart"),
    OptionSpec::switch("glance", "try a short plain search before setting up the rest"),
    OptionSpec::switch("propagate", "set the variables that a row leaves no choice"),
    OptionSpec::switch("branching", "branch on the most constrained row, not in order"),
    OptionSpec::switch("packing", "bound the cost by rows that share no variable's cost"),
    OptionSpec::switch("dual", "bound the cost and fix variables with Lagrangian multipliers"),
    OptionSpec::switch("simplex", "on small programs, take the multipliers from a dual simplex"),
    OptionSpec::switch("cliques", "merge conflicting pairs into larger at-most-one rows"),
    OptionSpec::switch("bitsets", "search dense covers and exact covers on bitsets"),
    OptionSpec::switch("symmetry", "skip the images of a refuted branch"),
    OptionSpec::switch("deepening", "refute the lowest costs first, so that the bound rises"),
    OptionSpec::switch("local", "find solutions by greedy choice and local search"),
    OptionSpec::switch("learning", "take turns with a search that learns from conflicts"),
];

/// Which techniques are on. [`OPTIONS`] describes them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub(super) preparation: Preparation,
    pub(super) plain_search_first: bool,
    pub(super) propagate: bool,
    pub(super) branching: bool,
    pub(super) packing: bool,
    pub(super) dual: bool,
    pub(super) simplex: bool,
    pub(super) cliques: bool,
    pub(super) bitsets: bool,
    pub(super) symmetry: bool,
    pub(super) deepening: bool,
    pub(super) local: bool,
    pub(super) learning: bool,
}

impl Settings {
    pub(super) fn from_options(options: &Options) -> Self {
        Self::new(|key| options.is_on(key) && !options.is_on("textbook"))
    }

    fn new(is_on: impl Fn(&str) -> bool) -> Self {
        Self {
            preparation: Preparation { reduce: is_on("reduce"), split: is_on("parts") },
            plain_search_first: is_on("glance"),
            propagate: is_on("propagate"),
            branching: is_on("branching"),
            packing: is_on("packing"),
            dual: is_on("dual"),
            simplex: is_on("simplex"),
            cliques: is_on("cliques"),
            bitsets: is_on("bitsets"),
            symmetry: is_on("symmetry"),
            deepening: is_on("deepening"),
            local: is_on("local"),
            learning: is_on("learning"),
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::new(|_| true)
    }
}
