//! Tables large enough for buckets, threads and checkpoints, against published optima and against the search.

use std::sync::Mutex;

use fastrand::Rng;
use gridproof_conformance::programs::with_costs;
use gridproof_conformance::{audit_solve, engine, rounds};
use gridproof_program::Relation::{AtLeast, AtMost, Equal};
use gridproof_program::{
    Assignment, Cancel, Claim, Graph, Literal, Observer, Program, Request, Var,
};

use crate::BUILTINS;
use crate::conformance::WITH_EARLY_ONSETS;

const CROSS: [(i32, i32); 5] = [(-1, 0), (0, -1), (0, 0), (0, 1), (1, 0)];

/// The variables at these steps from a cell of a square, as far as they lie on it.
fn around(side: i32, cell: i32, steps: &[(i32, i32)]) -> Vec<Var> {
    let cells = steps.iter().map(|(down, right)| (cell / side + down, cell % side + right));
    let inside = cells.filter(|(row, col)| (0..side).contains(row) && (0..side).contains(col));
    inside.map(|(row, col)| Var::new((row * side + col) as usize)).collect()
}

/// The cells that have this value hang together.
fn connect(program: &mut Program, side: i32, value: bool) {
    let nodes = (0..side * side).map(|cell| Some(Literal { var: Var::new(cell as usize), value }));
    let edges = (0..side * side).flat_map(|cell| {
        around(side, cell, &CROSS[3..])
            .into_iter()
            .map(move |next| (cell as u32, next.index() as u32))
    });
    program.add_graph(Graph::new(nodes.collect(), edges.collect()));
}

fn connected_domination(side: i32) -> Program {
    let mut program = with_costs((0..side * side).map(|_| 1));
    (0..side * side)
        .for_each(|cell| _ = program.add_unit_row(&around(side, cell, &CROSS), AtLeast, 1));
    connect(&mut program, side, true);
    program
}

fn no_three_adjacent(side: i32) -> Program {
    let mut program = with_costs((0..side * side).map(|_| -1));
    for (down, right) in [(0, 1), (1, -1), (1, 0), (1, 1)] {
        let triples = (0..side * side)
            .map(|cell| around(side, cell, &[(-down, -right), (0, 0), (down, right)]));
        triples
            .filter(|vars| vars.len() == 3)
            .for_each(|vars| _ = program.add_unit_row(&vars, AtMost, 2));
    }
    program
}

/// Rows with weights of both signs on each cell's cross, which one random board meets; and sometimes a graph.
fn conditions(rng: &mut Rng) -> Program {
    let side = rng.i32(4..=6);
    let mut program = with_costs((0..side * side).map(|_| rng.i64(-3..=3)));
    let planted: Vec<_> = (0..side * side).map(|_| rng.usize(..3) > 0).collect();
    for cell in (0..2 * side * side).map(|at| at / 2) {
        let terms: Vec<_> = around(side, cell, &CROSS)
            .into_iter()
            .map(|var| (var, [-2, -1, 1, 1, 3][rng.usize(..5)]))
            .collect();
        let sum: i64 =
            terms.iter().map(|&(var, weight)| weight * i64::from(planted[var.index()])).sum();
        match rng.usize(..16) {
            0 => program.add_row(&terms, Equal, sum),
            1..8 => program.add_row(&terms, AtMost, sum + rng.i64(1..4)),
            _ => program.add_row(&terms, AtLeast, sum - rng.i64(1..4)),
        };
    }
    for value in [true, false] {
        if rng.usize(..3) == 0 {
            connect(&mut program, side, value);
        }
    }
    program
}

#[test]
fn published_optima_are_met_on_any_number_of_threads() {
    // Terms of OEIS A369692 and A181018.
    for (program, optimum) in
        [(connected_domination(9), 30), (no_three_adjacent(9), -42), (no_three_adjacent(11), -64)]
    {
        for threads in [1, 3] {
            let outcome = engine(WITH_EARLY_ONSETS, "dp")
                .solve(&program, &Request::default().with_threads(threads));
            let Claim::Optimal(best) = &outcome.claim else { panic!("{:?}", outcome.claim) };
            assert!(program.accepts(best));
            assert_eq!(program.cost(best), optimum);
            assert!(outcome.stats.get("largest table") > Some(2000), "no join went in buckets");
        }
    }
}

#[test]
fn counts_in_buckets_are_those_of_the_search() {
    for (program, optimum) in [(connected_domination(6), 14), (no_three_adjacent(6), -20)] {
        let by_search = engine(BUILTINS, "backtrack").count(&program, optimum, &Request::default());
        assert!(by_search.is_ok());
        for (spec, threads) in [("dp", 1), ("dp:bounds=off", 3)] {
            assert_eq!(
                engine(BUILTINS, spec).count(
                    &program,
                    optimum,
                    &Request::default().with_threads(threads)
                ),
                by_search
            );
        }
    }
}

#[test]
fn conditions_equalities_and_graphs_give_the_optimum_and_the_count_of_the_search() {
    let (search, request, mut solved) = (engine(BUILTINS, "backtrack"), Request::default(), 0);
    for seed in 0..40 * rounds() {
        let program = conditions(&mut Rng::with_seed(seed));
        let optimum = match search.solve(&program, &request).claim {
            Claim::Optimal(best) => Some(program.cost(&best)),
            claim => {
                assert!(matches!(claim, Claim::Infeasible), "{claim:?}");
                None
            }
        };
        for spec in ["dp", "dp:reductions=off", "auto"] {
            let claim = audit_solve(
                engine(WITH_EARLY_ONSETS, spec).as_ref(),
                &program,
                optimum,
                request,
                None,
            );
            assert!(
                matches!(claim, Claim::Optimal(_) | Claim::Infeasible),
                "{claim:?}, seed {seed}"
            );
        }
        if let Some(optimum) = optimum {
            let by_tables = engine(WITH_EARLY_ONSETS, "dp").count(&program, optimum, &request);
            assert_eq!(by_tables, search.count(&program, optimum, &request), "seed {seed}");
            solved += 1;
        }
    }
    assert!(solved >= 20, "only {solved} programs had a solution");
}

/// Stops a run at its nth bound.
struct Stopper<'a>(Mutex<u32>, &'a Cancel);

impl Observer for Stopper<'_> {
    fn solution(&self, _: i64, _: &Assignment) {}

    fn bound(&self, _: i64) {
        let mut left = self.0.lock().unwrap();
        *left = left.saturating_sub(1);
        if *left == 0 {
            self.1.cancel();
        }
    }
}

#[test]
fn a_stopped_run_goes_on_from_its_last_stage_unless_that_is_damaged_or_another_problems() {
    let (folder, cancel, dp) =
        (tempfile::tempdir().unwrap(), Cancel::new(), engine(WITH_EARLY_ONSETS, "dp"));
    let (request, stopper) =
        (Request::default().with_checkpoints(Some(folder.path())), Stopper(3.into(), &cancel));
    let stopped = dp.solve(
        &connected_domination(8),
        &request.with_cancel(Some(&cancel)).with_observer(Some(&stopper)),
    );
    assert!(matches!(stopped.claim, Claim::Stopped { .. }));
    let restored = |side, optimum| {
        let program = connected_domination(side);
        let outcome = dp.solve(&program, &request);
        assert!(
            matches!(&outcome.claim, Claim::Optimal(best) if program.accepts(best) && program.cost(best) == optimum)
        );
        outcome.stats.get("stages restored")
    };
    assert!(restored(8, 26) > Some(1));
    assert_eq!(restored(7, 20), None);
    for entry in std::fs::read_dir(folder.path()).unwrap() {
        let path = entry.unwrap().path();
        let mut bytes = std::fs::read(&path).unwrap();
        bytes[100] ^= 1;
        std::fs::write(path, bytes).unwrap();
    }
    assert_eq!(restored(8, 26), None);
}
