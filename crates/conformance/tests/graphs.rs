//! Connectivity: the rows that stand for it, and the cuts on programs too large to enumerate.

use std::sync::Arc;

use fastrand::Rng;
use gridproof_conformance::graphs::{GENERATORS, grid_edges};
use gridproof_conformance::programs::with_costs;
use gridproof_conformance::{
    audit_listing, audit_solve, brute_force, describe, engine, is_solution, rounds,
};
use gridproof_program::Relation::{AtLeast, Equal};
use gridproof_program::spanning::Spanned;
use gridproof_program::{
    Assignment, Claim, Engine, Family, Graph, Limit, Literal, Meter, Outcome, Program, Request,
    RowId, Unfinished, Var, Visitor, WithoutGraphs, Witness,
};

fn by_name(spec: &str) -> Arc<dyn Engine> {
    engine(&[gridproof_sat::BUILTINS, gridproof_ilp::BUILTINS].concat(), spec)
}

/// An engine that has never heard of graphs. Its witness names one row.
struct RowsOnly(RowId);

impl Engine for RowsOnly {
    fn name(&self) -> &str {
        "rows only"
    }

    fn family(&self) -> Family {
        Family::Sat
    }

    fn solve(&self, program: &Program, request: &Request<'_>) -> Outcome {
        assert!(program.graphs().is_empty());
        let mut outcome = by_name("sat").solve(program, request);
        outcome.witness = Some(Witness::new(vec![(self.0, 1)], 1));
        outcome
    }

    fn enumerate(
        &self,
        program: &Program,
        optimum: i64,
        request: &Request<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Unfinished> {
        assert!(program.graphs().is_empty() && program.distinguishing().is_none());
        by_name("sat").enumerate(program, optimum, request, visit)
    }
}

fn rows_only(witnessed: usize) -> Arc<dyn Engine> {
    WithoutGraphs::where_needed(Arc::new(RowsOnly(RowId::new(witnessed))))
}

fn programs(seeds: u64) -> impl Iterator<Item = Program> {
    let seeds = 0..seeds * rounds();
    seeds.flat_map(|seed| GENERATORS.iter().map(move |it| it.1(&mut Rng::with_seed(seed))))
}

/// The true cells of a grid are one group.
fn region(rows: usize, cols: usize, cost: i64) -> Program {
    let mut program = with_costs(vec![cost; rows * cols]);
    let nodes = (0..rows * cols).map(|at| Some(Literal { var: Var::new(at), value: true }));
    program.add_graph(Graph::new(nodes.collect(), grid_edges(rows, cols)));
    program
}

fn connected_domination(side: usize) -> Program {
    let mut program = region(side, side, 1);
    for at in 0..side * side {
        let is_near =
            |to: &usize| (to / side).abs_diff(at / side) + (to % side).abs_diff(at % side) < 2;
        let near: Vec<_> = (0..side * side).filter(is_near).map(Var::new).collect();
        program.add_unit_row(&near, AtLeast, 1);
    }
    program
}

#[test]
fn the_rows_for_a_graph_can_be_met_exactly_where_it_holds() {
    let sat = by_name("sat:start=off");
    // A path of 2^k + 1 nodes needs one bit more for its depths than one of 2^k.
    let paths = (1..=9).map(|length| region(1, length, 0));
    for program in programs(12).filter(|it| it.num_vars() <= 9).chain(paths) {
        let spanned = Spanned::new(&program, &mut Meter::default()).unwrap().program;
        for bits in 0..1 << program.num_vars() {
            let values: Vec<_> = (0..program.num_vars()).map(|at| bits >> at & 1 == 1).collect();
            let mut fixed = spanned.clone();
            for (at, &value) in values.iter().enumerate() {
                fixed.add_unit_row(&[Var::new(at)], Equal, value.into());
            }
            let is_met = sat.solve(&fixed, &Request::default()).claim != Claim::Infeasible;
            let expected = is_solution(&program, &Assignment::from(values));
            assert_eq!(is_met, expected, "{bits:b}\n{}", describe(&program));
        }
    }
}

#[test]
fn an_engine_that_knows_only_rows_finds_the_optimum_and_the_count() {
    let engine = rows_only(0);
    for program in programs(25) {
        let optimum = brute_force(&program).map(|optima| optima.cost);
        let claim = audit_solve(&*engine, &program, optimum, Request::default(), None);
        assert!(matches!(claim, Claim::Optimal(_) | Claim::Infeasible), "{claim:?}");
        audit_solve(&*engine, &program, optimum, Request::default(), Some(2));
        let has_helpers = program.distinguishing().is_some();
        assert!(optimum.is_none() || audit_listing(&*engine, &program).is_err() == has_helpers);
    }
    assert_eq!(audit_listing(&*engine, &with_costs([0, 1, 0])), Ok(()));
}

#[test]
fn a_witness_that_speaks_of_an_added_row_is_dropped() {
    let program = connected_domination(2);
    let witness = |row| rows_only(row).solve(&program, &Request::default()).witness;
    assert!(witness(3).is_some() && witness(4).is_none());
}

#[test]
fn the_rows_for_a_graph_keep_to_the_memory_limit() {
    let request = Request::default().with_memory_limit(100_000);
    let spanned = Spanned::new(&region(30, 30, 1), &mut Meter::new(request, 0));
    assert_eq!(spanned.err(), Some(Limit::Memory));
}

#[test]
fn a_partial_assignment_is_refuted_only_if_none_of_its_completions_is_a_solution() {
    let (mut rng, mut refuted) = (Rng::with_seed(1), 0);
    for mut program in programs(40).filter(|it| it.num_vars() <= 12) {
        for graph in program.take_graphs() {
            let mut alone = with_costs(vec![0; program.num_vars()]);
            let values =
                Vec::from_iter((0..program.num_vars()).map(|_| rng.bool().then(|| rng.bool())));
            for (at, value) in values.iter().enumerate() {
                value
                    .inspect(|&value| _ = alone.add_unit_row(&[Var::new(at)], Equal, value.into()));
            }
            if graph.is_refuted(|item| graph.value(item, |var| values[var.index()])) {
                alone.add_graph(graph);
                assert!(brute_force(&alone).is_none(), "{}", describe(&alone));
                refuted += 1;
            }
        }
    }
    assert!(refuted > 20, "{refuted}");
}

#[test]
fn cuts_give_the_published_values() {
    for builtin in [gridproof_sat::BUILTINS, gridproof_ilp::BUILTINS].concat() {
        let engine = by_name(builtin.name);
        // OEIS A369692
        for (side, least) in [(3, 3), (4, 7), (5, 11), (6, 14)] {
            let program = connected_domination(side);
            let claim = audit_solve(&*engine, &program, Some(least), Request::default(), None);
            assert!(matches!(claim, Claim::Optimal(_)), "{}: {claim:?}", builtin.name);
        }
        // OEIS A059525, and the empty set.
        let count = engine.count(&region(3, 3, 0), 0, &Request::default());
        assert_eq!(count, Ok((218_u32 + 1).into()), "{}", builtin.name);
    }
}
