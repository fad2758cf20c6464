use fastrand::Rng;
use gridproof_conformance::programs::{Generator, with_costs};
use gridproof_conformance::{engine, graphs, veripb};
use gridproof_program::{Claim, Graph, Literal, Program, Relation, Var};

use super::*;
use crate::BUILTINS;
use crate::certify::tests::{banded, is_accepted, prove_many, small_generators};
use crate::restate::components;
use crate::schedule::table::rows;
use crate::subsolver::Portfolio;
use crate::task::{Halt, Task};
use crate::tests::support::only;
use crate::tests::{budgeted, lattice, twice_budgeted};

/// Each cell of a square wants so many of itself and its sides, or allows no more.
fn crosses(rng: &mut Rng, side: i32, relation: Relation, count: i64) -> Program {
    let sign = if relation == Relation::AtMost { -1 } else { 1 };
    let mut program = with_costs((0..side * side).map(|_| sign * rng.i64(2..=3)));
    for (row, col) in (0..side * side).map(|cell| (cell / side, cell % side)) {
        let cells = [(row - 1, col), (row, col - 1), (row, col), (row, col + 1), (row + 1, col)];
        let inside =
            cells.iter().filter(|(row, col)| (0..side).contains(row) && (0..side).contains(col));
        let vars: Vec<_> = inside.map(|(row, col)| Var::new((row * side + col) as usize)).collect();
        program.add_unit_row(&vars, relation, count);
    }
    program
}

fn covering(rng: &mut Rng) -> Program {
    crosses(rng, 5, Relation::AtLeast, 1)
}

/// The chosen cells of such a square are one group. Some must be chosen, and some must not.
fn connected(rng: &mut Rng, side: i32, relation: Relation, count: i64) -> Program {
    let (mut program, cells) = (crosses(rng, side, relation, count), (side * side) as usize);
    let nodes = (0..cells).map(|var| Some(Literal { var: Var::new(var), value: true }));
    program
        .add_graph(Graph::new(nodes.collect(), graphs::grid_edges(side as usize, side as usize)));
    for value in [true, false] {
        program.add_clause(&[Literal { var: Var::new(rng.usize(..cells)), value }]);
    }
    program
}

/// Each window of two by three cells in a square has a weighted sum that is near a hidden solution's.
fn windows(rng: &mut Rng, side: usize, cheapest: i64) -> Program {
    let mut program = with_costs((0..side * side).map(|_| rng.i64(cheapest..=4)));
    let hidden = Vec::from_iter((0..side * side).map(|_| rng.bool()));
    for first in (0..side * (side - 1)).filter(|first| first % side < side - 2) {
        let steps = [0, 1, 2, side, side + 1, side + 2];
        let terms = steps.map(|step| (Var::new(first + step), rng.i64(1..=4)));
        let sum: i64 = terms.iter().filter(|it| hidden[it.0.index()]).map(|it| it.1).sum();
        program.add_row(&terms, Relation::AtLeast, sum - 3);
        program.add_row(&terms, Relation::AtMost, sum + 3);
    }
    program
}

fn tabulated(rng: &mut Rng) -> Program {
    windows(rng, 6, 0)
}

fn settle(task: &mut Task<'_>) -> Result<(), Halt> {
    // The tree takes over only where the tables are too wide.
    components::settle(task, Portfolio { reserve: rows(&["tree"]), ..only(&["tables"]) })
}

fn settle_priced(task: &mut Task<'_>) -> Result<(), Halt> {
    components::settle(task, only(&["greedy", "pricing", "tables"]))
}

#[test]
fn flags_are_accepted() {
    let covering = |rng: &mut Rng| crosses(rng, 11, Relation::AtLeast, 1);
    let packing = |rng: &mut Rng| crosses(rng, 8, Relation::AtMost, 1);
    prove_many(&settle, &[covering, packing], 3, &["states cut", "subtrees"]);
    prove_many(&settle, &[lattice, budgeted], 15, &["states cut"]);
    prove_many(&settle_priced, &[twice_budgeted], 6, &["priced rows"]);
}

#[test]
fn counters_are_accepted() {
    let needs = |rng: &mut Rng| crosses(rng, 6, Relation::AtLeast, 2);
    let caps = |rng: &mut Rng| crosses(rng, 6, Relation::AtMost, 2);
    prove_many(&settle, &[needs, caps], 3, &["states cut", "subtrees"]);
    prove_many(&settle, &[banded], 60, &["states cut"]);
    prove_many(&settle, &small_generators(), 10, &["parts by dp"]);
}

#[test]
fn values_are_accepted() {
    let exact = |rng: &mut Rng| crosses(rng, 6, Relation::Equal, 2);
    prove_many(&settle, &[tabulated, exact], 12, &["tabulated leaves"]);
    prove_many(&settle, &[|rng| windows(rng, 9, -4)], 6, &["blocks", "states cut"]);
}

#[test]
fn partitions_are_accepted() {
    let dominating = |rng: &mut Rng| connected(rng, 5, Relation::AtLeast, 1);
    let thin = |rng: &mut Rng| connected(rng, 5, Relation::AtMost, 3);
    prove_many(&settle, &[dominating, thin], 6, &["eliminated nodes", "states cut", "subtrees"]);
    // The tables decline some gates.
    let small =
        Vec::from_iter(graphs::GENERATORS.iter().filter(|it| it.0 != "gates").map(|it| it.1));
    prove_many(&settle, &small, 30, &["eliminated nodes"]);
}

#[test]
fn tables_are_accepted_without_reductions() {
    let mut portfolio = Portfolio { reserve: rows(&["learning"]), ..only(&["tables"]) };
    portfolio.settings.preparation.reduce = false;
    let settle = &|task: &mut Task<'_>| components::settle(task, portfolio);
    prove_many(settle, &[graphs::tangled, graphs::region, banded], 30, &["parts by dp"]);
}

/// Spoils the dynamic program, and gives VeriPB each bound above the optimum that it then reaches.
fn must_be_refused(generate: Generator, spoil: impl Fn(&mut Stages<Unmarked>)) {
    if !veripb::is_installed() {
        return;
    }
    let mut refused = 0;
    for seed in 0..8 {
        let program = generate(&mut Rng::with_seed(seed));
        let claim = engine(BUILTINS, "backtrack").solve(&program, &Request::default()).claim;
        let Claim::Optimal(best) = claim else { continue };
        let verdict = |bound, spoil: &dyn Fn(&mut Stages<Unmarked>)| {
            is_accepted(&program, bound, |log, obligation| {
                let stages = || {
                    let mut stages =
                        Stages::new(obligation.problem, only(&[]).settings, obligation.request)?;
                    spoil(&mut stages);
                    Ok(stages)
                };
                derive_in_stages(log, obligation, stages).ok()?
            })
        };
        let optimum = program.cost(&best);
        assert_eq!([optimum, optimum + 1].map(|bound| verdict(bound, &|_| {})), [Some(true), None]);
        let spoilt = verdict(optimum + 1, &spoil);
        assert_ne!(spoilt, Some(true));
        refused += usize::from(spoilt == Some(false));
    }
    assert!(refused > 0, "the fault led to no false bound");
}

#[test]
fn a_price_that_is_too_high_is_refused() {
    must_be_refused(covering, |Stages { context, forest, .. }| {
        // The joins then charge more for a row that is met twice than the bound has counted on.
        let scale = context.prices.scale();
        context.prices.prices.fill(scale);
        forest.assess(context);
        context.prices.prices.fill(100 * scale);
    });
}

#[test]
fn a_false_dominance_between_states_is_refused() {
    must_be_refused(covering, |Stages { context, forest, .. }| {
        // A variable's true state is said to dominate its false one, and takes its place.
        for leaf in forest.tables.iter_mut().flatten().step_by(2) {
            (leaf.states[0].key, leaf.states[0].cost) = (leaf.states[1].key, leaf.states[1].cost);
        }
        forest.assess(context);
    });
}

#[test]
fn a_lost_solution_of_a_tabulated_row_is_refused() {
    must_be_refused(tabulated, |Stages { context, forest, .. }| {
        // A key is said to cost more than its values do.
        for leaf in forest.tables.iter_mut().flatten().filter(|it| it.states.len() > 2) {
            leaf.states.iter_mut().step_by(2).for_each(|state| state.cost = 100);
        }
        forest.assess(context);
    });
}

#[test]
fn an_edge_that_joins_nothing_is_refused() {
    let dominating = |rng: &mut Rng| connected(rng, 4, Relation::AtLeast, 1);
    must_be_refused(dominating, |Stages { forest, .. }| {
        // Its second end is said to be absent where both are present.
        for leaf in forest
            .tables
            .iter_mut()
            .flatten()
            .filter(|it| it.states.len() == 4 && it.has_partitions())
            .step_by(3)
        {
            leaf.states[3].partition = leaf.states[1].partition;
        }
    });
}
