//! `GRIDPROOF_ROUNDS` multiplies the number of random programs, as in the conformance suite.

use std::collections::HashSet;
use std::ops::ControlFlow;

use super::programs::{GENERATORS, domination, independence, knight, queen};
use super::reference;
use super::support::{all, only, run_row, with_task};
use fastrand::Rng;
use gridproof_conformance::programs::with_costs;
use gridproof_conformance::{audit_solve, describe, engine, rounds};
use gridproof_program::{Assignment, Claim, Limit, Program, Relation, Request, Var};

use crate::BUILTINS;
use crate::problem::index::Index;
use crate::problem::{Problem, least_cost};
use crate::restate::components::Components;
use crate::search::{SearchMode, Step};
use crate::settings::Settings;
use crate::subsolver::Subsolver;
use crate::symmetry::{Stabiliser, Symmetries};
use crate::thresholds::ONSETS;
use crate::tree::plan::Planner;

/// Without the first plain search or a local search, the other techniques have to find the optimum themselves.
pub(crate) const VARIANTS: &[&str] = &[
    "",
    ":glance=off",
    ":glance=off:local=off:reduce=off",
    ":glance=off:local=off:reduce=off:learning=off:bitsets=off",
    ":glance=off:local=off:reduce=off:learning=off:dual=off",
    ":glance=off:local=off:reduce=off:deepening=off:bitsets=off:simplex=off",
    ":glance=off:local=off:reduce=off:bitsets=off:dual=off",
];

/// Calls `check` with each program, its optimum and its number of optimal solutions.
pub fn for_each_program(seeds: u64, check: impl Fn(&Program, Option<(i64, u64)>)) {
    for generate in GENERATORS {
        for seed in 0..seeds * rounds() {
            let program = generate(&mut Rng::with_seed(seed));
            check(&program, reference::optima(&program));
        }
    }
}

fn prove(variant: &str, program: &Program, optimum: Option<i64>, threads: usize) {
    let engine = engine(BUILTINS, &format!("backtrack{variant}"));
    let request = Request::default().with_threads(threads);
    let claim = audit_solve(engine.as_ref(), program, optimum, request, None);
    assert!(matches!(claim, Claim::Optimal(_) | Claim::Infeasible), "{variant}: {claim:?}");
}

#[test]
fn every_technique_proves_and_lists_what_a_plain_recursion_finds() {
    for_each_program(8, |program, optima| {
        for variant in VARIANTS {
            prove(variant, program, optima.map(|optima| optima.0), 1);
            let Some((optimum, count)) = optima else { continue };
            let mut listed = HashSet::new();
            let mut keep = |solution: &Assignment| {
                assert!(program.accepts(solution) && program.cost(solution) == optimum);
                assert!(listed.insert(solution.clone()), "{variant} repeated a solution");
                ControlFlow::Continue(())
            };
            let engine = engine(BUILTINS, &format!("backtrack{variant}"));
            engine.enumerate(program, optimum, &Request::default(), &mut keep).unwrap();
            assert_eq!(listed.len() as u64, count, "{variant}\n{}", describe(program));
        }
    });
}

#[test]
fn the_pieces_of_a_split_tree_hold_each_solution_once() {
    for_each_program(6, |program, optima| {
        let Some((optimum, count)) = optima else { return };
        let (problem, request) = (Problem::from_program(program), &Request::default());
        let (index, limit) = (&Index::new(&problem), optimum - least_cost(program) + 1);
        for (dual, bitsets) in [(true, false), (false, true), (false, false)] {
            let settings = &Settings { dual, bitsets, ..Settings::default() };
            let (stabiliser, mode) = (Stabiliser::default(), SearchMode::Every);
            let planner = Planner { index, settings, request, stabiliser, mode };
            let (mut trees, mut found) =
                (vec![planner.plan(limit, planner.solved_root(limit)).tree], 0);
            while let Some(mut tree) = trees.pop() {
                loop {
                    match tree.advance(limit, tree.work() + 300, &mut Vec::new()) {
                        Step::Found(_) => found += 1,
                        Step::Paused => trees.extend(tree.split()),
                        Step::Exhausted => break,
                    }
                }
            }
            assert_eq!(found, count, "dual {dual}, bitsets {bitsets}\n{}", describe(program));
        }
    });
}

#[test]
fn published_optima_come_out_on_one_thread_and_on_three() {
    for threads in [1, 3] {
        // OEIS A075458, A006075 and A104519.
        prove("", &domination(13, queen), Some(7), threads);
        prove(":local=off:symmetry=off", &domination(12, queen), Some(6), threads);
        prove("", &domination(12, knight), Some(24), threads);
        prove(":local=off:simplex=off", &domination(10, knight), Some(16), threads);
        prove(":local=off", &domination(10, |down, across| down + across == 1), Some(24), threads);
    }
}

#[test]
fn published_counts_come_out() {
    let count = |program: &Program, optimum| {
        engine(BUILTINS, "backtrack").count(program, optimum, &Request::default()).unwrap()
    };
    assert_eq!(count(&domination(8, queen), 5), 4860_u32.into(), "OEIS A002564");
    assert_eq!(count(&independence(9, queen), -9), 352_u32.into(), "OEIS A000170");
    let kings = independence(6, |down, across| down.max(across) == 1);
    assert_eq!(count(&kings, -9), 3600_u32.into(), "OEIS A018807");
}

#[test]
fn a_square_has_seven_symmetries_and_one_cost_can_break_them() {
    let count = |program: &Program| {
        Symmetries::find(
            &Index::new(&Problem::from_program(program)),
            u64::MAX,
            &Request::default(),
        )
        .len()
    };
    let mut program = domination(7, queen);
    assert_eq!(count(&program), 7);
    program.costs_mut()[0] = 2;
    assert_eq!(count(&program), 1, "the reflection that fixes the corner");
    program.costs_mut()[1] = 2;
    assert_eq!(count(&program), 0);
}

#[test]
fn a_search_that_runs_out_of_effort_leaves_a_true_bound_and_can_be_resumed() {
    with_task(&domination(12, knight), |task| {
        let mut solver = Components::new(all(ONSETS));
        assert!(!solver.step(task, 300_000).unwrap().is_done);
        assert!((1..=24).contains(&task.known().bound) && task.cutoff() >= 24);
        assert!(solver.step(task, u64::MAX).unwrap().is_done);
        assert_eq!((task.known().bound, task.cutoff()), (24, 24));
    });
}

#[test]
fn short_of_memory_it_stops_with_a_solution() {
    let request = Request::default().with_memory_limit(10_000);
    let claim = engine(BUILTINS, "backtrack").solve(&domination(12, knight), &request).claim;
    assert!(matches!(claim, Claim::Stopped { limit: Limit::Memory, best: Some(_), .. }));
}

#[test]
fn the_local_search_keeps_to_a_long_budget_row() {
    // On a ring of 300, a short piece covers one place and a long one three. Ten may be long.
    let mut program = with_costs(vec![1; 600]);
    for place in 0..300 {
        let long = (0..3).map(|back| Var::new(300 + (place + 300 - back) % 300));
        let mut vars: Vec<Var> = long.chain([Var::new(place)]).collect();
        vars.sort();
        program.add_unit_row(&vars, Relation::AtLeast, 1);
    }
    program.add_unit_row(&(300..600).map(Var::new).collect::<Vec<_>>(), Relation::AtMost, 10);
    with_task(&program, |task| {
        task.offer(&(0..600).map(|var| var < 300).collect::<Vec<_>>());
        run_row("local", only(&[]), task, 20_000_000);
        assert_eq!(task.cutoff(), 300 - 2 * 10);
    });
}

#[test]
fn a_deep_search_needs_no_deep_stack() {
    let mut program = with_costs(vec![0; 20_000]);
    for var in 1..20_000 {
        program.add_unit_row(&[Var::new(var - 1), Var::new(var)], Relation::AtLeast, 1);
    }
    let small_stack = std::thread::Builder::new().stack_size(256 << 10);
    let solve = move || prove(":textbook=on", &program, Some(0), 1);
    small_stack.spawn(solve).unwrap().join().unwrap();
}
