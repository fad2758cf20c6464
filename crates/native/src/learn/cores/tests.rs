use fastrand::Rng;
use gridproof_conformance::programs::with_costs;
use gridproof_conformance::{describe, rounds, veripb};
use gridproof_program::{Program, Relation, Var};

use super::*;
use crate::certify::tests::{banded, is_accepted, prove_many, small_generators};
use crate::problem::index::Index;
use crate::problem::least_cost;
use crate::restate::components::settle;
use crate::search::write_all;
use crate::search::writer::Writer;
use crate::task::Task;
use crate::tests::support::{only, run_row, with_task};
use crate::tests::{programs, reference};

/// Short clauses of both signs, and a few rows that count, over variables of very different costs.
fn weighted(rng: &mut Rng) -> Program {
    let mut program = with_costs((0..22).map(|_| [0, 1, 1, 2, 3, 7, 50][rng.usize(..7)]));
    for _ in 0..rng.usize(20..60) {
        let (len, counts) = (rng.usize(2..=4), rng.usize(..10) == 0);
        let mut vars = rng.choose_multiple((0..22).map(Var::new), len + 2 * usize::from(counts));
        vars.sort();
        let terms = Vec::from_iter(
            vars.into_iter().map(|var| (var, if rng.usize(..6) == 0 { -1 } else { 1 })),
        );
        let negated = terms.iter().filter(|term| term.1 < 0).count() as i64;
        program.add_row(&terms, Relation::AtLeast, if counts { 3 } else { 1 } - negated);
    }
    program
}

#[test]
fn alone_it_finds_what_a_plain_recursion_finds() {
    let (mut tried, mut settled) = (0, 0);
    for generate in [programs::GENERATORS, &[weighted, banded]].concat() {
        for program in (0..40 * rounds()).map(|seed| generate(&mut Rng::with_seed(seed))) {
            let optimum = reference::optima(&program).map(|it| it.0 - least_cost(&program));
            with_task(&program, |task| {
                // Weights that all differ can split into very many cores.
                tried += u32::from(run_row("cores", only(&[]), task, 20_000_000) > 0);
                settled += u32::from(task.is_settled());
                let between = task.known().bound..=task.cutoff();
                assert!(
                    optimum.map_or(task.known().best.is_none(), |it| between.contains(&it)),
                    "{}",
                    describe(&program)
                );
            });
        }
    }
    assert!(settled * 20 > tried * 19 && tried > 300, "{settled} of {tried}");
}

#[test]
fn its_proofs_are_accepted() {
    let alone = &|task: &mut Task<'_>| {
        settle(
            task,
            crate::subsolver::Portfolio { reserve: only(&["learning"]).rows, ..only(&["cores"]) },
        )
    };
    prove_many(alone, &[weighted, banded], 60, &["parts by cores", "learned clauses"]);
    prove_many(alone, &small_generators(), 10, &["parts by cores"]);
}

#[test]
fn a_weight_that_is_spent_twice_is_refused() {
    if !veripb::is_installed() {
        return;
    }
    // The middle of this path is in both its cores.
    let mut program = with_costs([1; 3]);
    [[0, 1], [1, 2]]
        .iter()
        .for_each(|pair| _ = program.add_unit_row(&pair.map(Var::new), Relation::AtLeast, 1));
    let verdict = |bound, middle| {
        is_accepted(&program, bound, |log, obligation| {
            let (index, problem) = (Index::new(obligation.problem), obligation.problem);
            let mut cores = Cores::new(problem, Learner::new(problem, usize::MAX));
            (cores.softs[1].weight, cores.stratum) = (middle, 1);
            let writer = Writer::new(log, obligation, &index);
            write_all(log, obligation, writer, &mut cores).ok()
        })
    };
    assert_eq!([verdict(1, 1), verdict(2, 1), verdict(2, 2)], [Some(true), None, Some(false)]);
}
