//! The techniques inside the subsolvers, each of which can be switched off.

use gridproof_program::OptionSpec;

use crate::thresholds::{ONSETS, Onsets};

/// Those of the searches.
pub(crate) const SEARCH_OPTIONS: &[OptionSpec] = &[
    OptionSpec::switch("reduce", "fix forced and dominated variables before the search"),
    OptionSpec::switch("parts", "solve independent components apart"),
    OptionSpec::switch("propagate", "set the variables that a row leaves no choice"),
    OptionSpec::switch("branching", "branch on the most constrained row, not in order"),
    OptionSpec::switch("packing", "bound the cost by rows that share no variable's cost"),
    OptionSpec::switch("dual", "bound the cost and fix variables with Lagrangian multipliers"),
    OptionSpec::switch("simplex", "take the multipliers from a dual simplex"),
    OptionSpec::switch("cuts", "add cover and Gomory cuts to the linear relaxation"),
    OptionSpec::switch("cliques", "merge conflicting pairs into larger at-most-one rows"),
    OptionSpec::switch("bitsets", "search dense covers and exact covers on bitsets"),
    OptionSpec::switch("symmetry", "skip the images of a refuted branch"),
    OptionSpec::switch("deepening", "refute the lowest costs first, so that the bound rises"),
];

/// Those of dynamic programming.
pub(crate) const TABLE_OPTIONS: &[OptionSpec] = &[
    OptionSpec::switch("tabulation", "list the solutions of short rows, where that is narrower"),
    OptionSpec::switch("dominance", "drop states that another can stand in for"),
    OptionSpec::switch("bounds", "drop states by a Lagrangian bound and a beam's solution"),
];

/// The steps before a problem's components are solved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Preparation {
    pub reduce: bool,
    pub split: bool,
}

/// Which techniques are on. The options describe them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub preparation: Preparation,
    /// Listings and proofs follow the subsolvers `glance` and `learning`.
    pub plain_search_first: bool,
    pub learning: bool,
    pub local: bool,
    pub propagate: bool,
    pub branching: bool,
    pub packing: bool,
    pub dual: bool,
    pub simplex: bool,
    pub cuts: bool,
    pub cliques: bool,
    pub bitsets: bool,
    pub symmetry: bool,
    pub deepening: bool,
    /// Whether variables may be fields of tables, for short rows and for graphs.
    pub tabulates: bool,
    pub dominance: bool,
    pub bounds: bool,
    /// Whether tables that cannot be carried to the end still run, for their bounds.
    pub takes_table_bounds: bool,
    pub onsets: Onsets,
}

impl Settings {
    pub fn new(is_on: impl Fn(&str) -> bool) -> Self {
        Self {
            preparation: Preparation { reduce: is_on("reduce"), split: is_on("parts") },
            plain_search_first: is_on("glance"),
            learning: is_on("learning"),
            local: is_on("local"),
            propagate: is_on("propagate"),
            branching: is_on("branching"),
            packing: is_on("packing"),
            dual: is_on("dual"),
            simplex: is_on("simplex"),
            cuts: is_on("cuts"),
            cliques: is_on("cliques"),
            bitsets: is_on("bitsets"),
            symmetry: is_on("symmetry"),
            deepening: is_on("deepening"),
            tabulates: is_on("tabulation"),
            dominance: is_on("dominance"),
            bounds: is_on("bounds"),
            takes_table_bounds: true,
            onsets: ONSETS,
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::new(|_| true)
    }
}
