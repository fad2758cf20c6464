use gridproof_conformance::programs::{Generator, with_costs};
use gridproof_conformance::veripb;
use gridproof_program::{Options, Program, Relation, Var};

use super::*;
use crate::certify::tests::{banded, is_accepted, prove_many};
use crate::engines::{BACKTRACK, Native};
use crate::restate::components;
use crate::subsolver::Portfolio;
use crate::task::Task;
use crate::tests::programs::{GENERATORS, domination, independence, knight, queen};
use crate::tests::search::VARIANTS;
use crate::thresholds::ONSETS;

fn portfolio(variant: &str) -> Portfolio {
    let options = Options::parse(BACKTRACK.options, variant.split(':').skip(1)).unwrap();
    Native::backtrack(String::new(), &options, ONSETS).portfolio
}

fn prove_with(variant: &str, generators: &[Generator], seeds: u64, counters: &[&str]) {
    let settle = &|task: &mut Task<'_>| components::settle(task, portfolio(variant));
    prove_many(settle, generators, seeds, counters);
}

#[test]
fn each_search_is_accepted() {
    for variant in VARIANTS {
        prove_with(variant, &[GENERATORS, &[banded]].concat(), 6, &["nodes"]);
    }
}

#[test]
fn learned_clauses_are_accepted() {
    prove_with(
        ":glance=off:local=off:reduce=off:tree=off",
        &[GENERATORS, &[banded]].concat(),
        20,
        &["learned clauses"],
    );
}

#[test]
fn symmetries_and_cliques_are_accepted() {
    let boards: [Generator; 4] = [
        |rng| domination(rng.usize(4..9), queen),
        |rng| domination(rng.usize(4..7), knight),
        |rng| independence(rng.usize(4..7), queen),
        |rng| independence(rng.usize(4..7), knight),
    ];
    for variant in [":glance=off", ":glance=off:dual=off", ":glance=off:bitsets=off"] {
        prove_with(variant, &boards, 4, &["symmetry clauses", "parts with cliques"]);
    }
}

/// Each of the pairs holds a true variable.
fn vertex_cover(vertices: usize, edges: &[[usize; 2]]) -> Program {
    let mut program = with_costs(vec![1; vertices]);
    edges
        .iter()
        .for_each(|edge| _ = program.add_unit_row(&edge.map(Var::new), Relation::AtLeast, 1));
    program
}

#[test]
fn a_false_symmetry_is_refused() {
    if !veripb::is_installed() {
        return;
    }
    let is_accepted_with = |program: &Program, bound, symmetries: Vec<Vec<u32>>| {
        is_accepted(program, bound, |log, obligation| {
            let (index, settings) =
                (Index::new(obligation.problem), portfolio(":dual=off").settings);
            derive_by_tree(log, obligation, &index, &settings, &Symmetries(symmetries)).ok()
        })
    };
    let turns = || (1..5).map(|by| (0..5).map(|var| (var + by) % 5).collect()).collect();
    let cycle = vertex_cover(5, &[[0, 1], [1, 2], [2, 3], [3, 4], [0, 4]]);
    assert_eq!(is_accepted_with(&cycle, 3, turns()), Some(true));
    // The centre of this spider looks best and is in no least cover. The turns make the search skip all else.
    let spider = vertex_cover(7, &[[0, 1], [0, 2], [0, 3], [1, 4], [2, 5], [3, 6]]);
    let turns = (1..7).map(|by| (0..7).map(|var| (var + by) % 7).collect()).collect();
    assert_eq!(is_accepted_with(&spider, 4, Vec::new()), None, "1, 2 and 3 cover it");
    assert_eq!(is_accepted_with(&spider, 4, turns), Some(false));
}
