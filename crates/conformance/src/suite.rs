//! The checks of the suite. [`suite!`](crate::suite!) makes a test of each.

use std::sync::Arc;

use fastrand::Rng;
use gridproof_program::{Builtin, Claim, Engine, Family, Program, Relation, Request};

use crate::programs::{self, Generator, with_costs};
use crate::{audit_listing, audit_solve, brute_force, crowded, describe, engine, graphs, rounds};

/// `suite!(module, BUILTINS, "name")` makes a module of tests for the engine of that name.
#[macro_export]
macro_rules! suite {
    ($module:ident, $builtins:expr, $name:literal) => {
        mod $module {
            $crate::suite!(@tests $builtins, $name:
                it_proves_what_enumeration_finds
                more_threads_and_another_seed_change_no_answer
                enormous_weights_are_solved_or_declined
                many_large_terms_do_not_hide_a_few_small_ones
                an_empty_row_decides_whether_there_is_a_solution
                a_cancelled_engine_claims_nothing_untrue
                an_engine_short_of_memory_claims_nothing_untrue
                one_thread_gives_the_same_solution_every_time
                listing_and_counting_give_exactly_the_optimal_solutions
            );
        }
    };
    (@tests $builtins:expr, $name:literal: $($check:ident)*) => {$(
        #[test]
        fn $check() {
            $crate::suite::$check($builtins.iter().find(|builtin| builtin.name == $name).unwrap());
        }
    )*};
}

/// The engine as it comes, with each option changed alone, and with all of them changed.
fn variants(builtin: &Builtin) -> Vec<Arc<dyn Engine>> {
    let mut specs = vec![builtin.name.to_owned()];
    let mut all_changed = builtin.name.to_owned();
    for option in builtin.options {
        let settings = option.values[1..].iter().map(|value| format!(":{}={value}", option.key));
        specs.extend(settings.clone().map(|setting| format!("{}{setting}", builtin.name)));
        // `textbook` would hide the other changes.
        all_changed.extend(settings.filter(|_| option.key != "textbook"));
    }
    if builtin.options.len() > 1 {
        specs.push(all_changed);
    }
    specs.iter().map(|spec| engine(&[*builtin], spec)).collect()
}

/// Whether the engine is meant for any program, and so may not decline an ordinary one.
fn is_general(engine: &dyn Engine) -> bool {
    ["sat", "ilp", "backtrack", "auto"].iter().any(|name| engine.name().starts_with(name))
}

fn all_generators() -> Vec<(&'static str, Generator)> {
    [programs::GENERATORS, graphs::GENERATORS].concat()
}

fn for_each_case(
    builtin: &Builtin,
    generators: &[(&str, Generator)],
    seeds: u64,
    check: impl Fn(&dyn Engine, &Program, Option<i64>),
) {
    let engines = variants(builtin);
    assert!(engines.iter().all(|engine| engine.takes_graphs()), "it must heed or decline graphs");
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

pub fn it_proves_what_enumeration_finds(builtin: &Builtin) {
    for_each_case(builtin, &all_generators(), 150, |engine, program, optimum| {
        must_prove(engine, program, optimum, Request::default());
    });
}

pub fn more_threads_and_another_seed_change_no_answer(builtin: &Builtin) {
    for_each_case(builtin, &all_generators(), 10, |engine, program, optimum| {
        must_prove(engine, program, optimum, Request::default().with_threads(2).with_seed(7));
    });
}

pub fn enormous_weights_are_solved_or_declined(builtin: &Builtin) {
    for_each_case(builtin, &[("enormous", programs::enormous)], 150, |engine, program, optimum| {
        let claim = audit_solve(engine, program, optimum, Request::default(), None);
        assert!(!matches!(claim, Claim::Stopped { .. }), "{}: {claim:?}", engine.name());
    });
}

pub fn many_large_terms_do_not_hide_a_few_small_ones(builtin: &Builtin) {
    let engine = engine(&[*builtin], builtin.name);
    (0..rounds()).for_each(|seed| crowded::audit(engine.as_ref(), seed));
}

pub fn an_empty_row_decides_whether_there_is_a_solution(builtin: &Builtin) {
    use Relation::{AtLeast, AtMost, Equal};
    let rows = [(AtLeast, 1, false), (AtMost, -1, false), (Equal, 1, false), (Equal, 0, true)];
    for engine in variants(builtin) {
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

pub fn a_cancelled_engine_claims_nothing_untrue(builtin: &Builtin) {
    for_each_case(builtin, &all_generators(), 20, |engine, program, optimum| {
        for publications in 0..4 {
            audit_solve(engine, program, optimum, Request::default(), Some(publications));
        }
    });
}

pub fn an_engine_short_of_memory_claims_nothing_untrue(builtin: &Builtin) {
    for_each_case(builtin, &all_generators(), 10, |engine, program, optimum| {
        for memory_limit in [0, 1_000, 10_000] {
            let request = Request::default().with_memory_limit(memory_limit);
            audit_solve(engine, program, optimum, request, None);
        }
    });
}

pub fn one_thread_gives_the_same_solution_every_time(builtin: &Builtin) {
    for_each_case(builtin, &all_generators(), 10, |engine, program, _| {
        let solve = || engine.solve(program, &Request::default()).claim;
        assert_eq!(solve(), solve(), "{}\n{}", engine.name(), describe(program));
    });
}

pub fn listing_and_counting_give_exactly_the_optimal_solutions(builtin: &Builtin) {
    for_each_case(builtin, &all_generators(), 30, |engine, program, _| {
        if let Err(reason) = audit_listing(engine, program) {
            let is_excused =
                engine.family() == Family::Native && program.distinguishing().is_some();
            assert!(
                !is_general(engine) || is_excused,
                "{}: {reason}\n{}",
                engine.name(),
                describe(program)
            );
        }
    });
}
