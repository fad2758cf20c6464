//! One suite that every built-in engine passes, with each value of each of its options.
//!
//! `GRIDPROOF_ROUNDS=100` runs a hundred times as many programs, and `GRIDPROOF_ENGINE=sat` only
//! the engines whose names start so.

mod audit;
mod brute_force;
pub(crate) mod crowded;
pub(crate) mod programs;

pub(crate) use audit::{audit_listing, audit_solve, describe};
pub(crate) use brute_force::brute_force;

use std::sync::Arc;

use fastrand::Rng;

use super::{Engine, Request, builtins, by_name};
use crate::program::{Claim, Program, Relation};
use programs::{GENERATORS, Generator, with_costs};

/// The factor on the number of random programs.
pub(crate) fn rounds() -> u64 {
    std::env::var("GRIDPROOF_ROUNDS").map_or(1, |text| text.parse().unwrap())
}

/// Each engine as it comes, with each option changed alone, and with all of them changed.
fn variants() -> Vec<Arc<dyn Engine>> {
    let wanted = std::env::var("GRIDPROOF_ENGINE").unwrap_or_default();
    let mut specs = Vec::new();
    for builtin in builtins().filter(|builtin| builtin.name.starts_with(&wanted)) {
        specs.push(builtin.name.to_owned());
        let mut all_changed = builtin.name.to_owned();
        for option in builtin.options {
            let settings =
                option.values[1..].iter().map(|value| format!(":{}={value}", option.key));
            specs.extend(settings.clone().map(|setting| format!("{}{setting}", builtin.name)));
            all_changed.extend(settings);
        }
        if builtin.options.len() > 1 {
            specs.push(all_changed);
        }
    }
    specs.iter().map(|spec| by_name(spec).unwrap()).collect()
}

/// Whether the engine is meant for any program, and so may not decline an ordinary one.
fn is_general(engine: &dyn Engine) -> bool {
    ["sat", "ilp", "backtrack", "auto"].iter().any(|name| engine.name().starts_with(name))
}

fn for_each_case(
    generators: &[(&str, Generator)],
    seeds: u64,
    check: impl Fn(&dyn Engine, &Program, Option<i64>),
) {
    let engines = variants();
    for (_, generate) in generators {
        for seed in 0..seeds * rounds() {
            let program = generate(&mut Rng::with_seed(seed));
            let optimum = brute_force(&program).map(|optima| optima.cost);
            engines.iter().for_each(|engine| check(engine.as_ref(), &program, optimum));
        }
    }
}

fn must_prove(engine: &dyn Engine, program: &Program, optimum: Option<i64>, request: Request<'_>) {
    match audit_solve(engine, program, optimum, request, None) {
        Claim::Optimal(_) | Claim::Infeasible => {}
        Claim::Declined(_) if !is_general(engine) => {}
        claim => panic!("{}: {claim:?}\n{}", engine.name(), describe(program)),
    }
}

#[test]
fn every_engine_proves_what_enumeration_finds() {
    for_each_case(GENERATORS, 150, |engine, program, optimum| {
        must_prove(engine, program, optimum, Request::default());
    });
}

#[test]
fn more_threads_and_another_seed_change_no_answer() {
    for_each_case(GENERATORS, 10, |engine, program, optimum| {
        must_prove(engine, program, optimum, Request { threads: 2, seed: 7, ..Request::default() });
    });
}

#[test]
fn enormous_weights_are_solved_or_declined() {
    for_each_case(&[("enormous", programs::enormous)], 150, |engine, program, optimum| {
        let claim = audit_solve(engine, program, optimum, Request::default(), None);
        assert!(!matches!(claim, Claim::Stopped { .. }), "{}: {claim:?}", engine.name());
    });
}

#[test]
fn many_large_terms_do_not_hide_a_few_small_ones() {
    for engine in variants().iter().filter(|engine| !engine.name().contains(':')) {
        (0..rounds()).for_each(|seed| crowded::audit(engine.as_ref(), seed));
    }
}

#[test]
fn ilp_solves_up_to_its_largest_sum_and_declines_past_it() {
    let (ilp, small) = (by_name("ilp").unwrap(), [(6, 5), (5, 5), (9, 9), (4, 3)]);
    let solve = |count, optimum| {
        let (program, _) = crowded::knapsack((count, 1_000_000_000, 1), &small, count as i64 + 13);
        audit_solve(ilp.as_ref(), &program, Some(optimum), Request::default(), None)
    };
    assert!(matches!(solve(999, -999_000_000_015), Claim::Optimal(_)));
    assert!(matches!(solve(22_500, -22_500_000_000_015), Claim::Declined(_)));
}

#[test]
fn an_empty_row_decides_whether_there_is_a_solution() {
    use Relation::{AtLeast, AtMost, Equal};
    let rows = [(AtLeast, 1, false), (AtMost, -1, false), (Equal, 1, false), (Equal, 0, true)];
    for engine in variants() {
        for (costs, least) in [(&[][..], 0), (&[-2, 3, 0], -2)] {
            for (relation, rhs, holds) in rows {
                let mut program = with_costs(costs.iter().copied());
                must_prove(engine.as_ref(), &program, Some(least), Request::default());
                program.add_unit_row(&[], relation, rhs);
                must_prove(engine.as_ref(), &program, holds.then_some(least), Request::default());
            }
        }
    }
}

#[test]
fn a_cancelled_engine_claims_nothing_untrue() {
    for_each_case(GENERATORS, 20, |engine, program, optimum| {
        for publications in 0..4 {
            audit_solve(engine, program, optimum, Request::default(), Some(publications));
        }
    });
}

#[test]
fn an_engine_short_of_memory_claims_nothing_untrue() {
    for_each_case(GENERATORS, 10, |engine, program, optimum| {
        for memory_limit in [0, 1_000, 10_000] {
            let request = Request { memory_limit, ..Request::default() };
            audit_solve(engine, program, optimum, request, None);
        }
    });
}

#[test]
fn one_thread_gives_the_same_solution_every_time() {
    for_each_case(GENERATORS, 10, |engine, program, _| {
        let solve = || engine.solve(program, &Request::default()).claim;
        assert_eq!(solve(), solve(), "{}\n{}", engine.name(), describe(program));
    });
}

#[test]
fn listing_and_counting_give_exactly_the_optimal_solutions() {
    for_each_case(GENERATORS, 30, |engine, program, _| {
        if let Err(reason) = audit_listing(engine, program) {
            assert!(!is_general(engine), "{}: {reason}\n{}", engine.name(), describe(program));
        }
    });
}
