use fastrand::Rng;
use gridproof_conformance::programs::with_costs;
use gridproof_conformance::{describe, rounds, veripb};
use gridproof_program::{Program, Relation, Var};

use super::subsolver::refute;
use super::*;
use crate::certify::tests::{banded, is_accepted, prove_many, small_generators};
use crate::problem::least_cost;
use crate::restate::components::settle;
use crate::subsolver::Portfolio;
use crate::task::Task;
use crate::tests::support::{only, run_row, with_task};
use crate::tests::{programs, reference};

/// Rows with weights of both signs, some so large that their sums must be divided.
fn weighted(rng: &mut Rng) -> Program {
    let largest = [3, 30, 10_000_000][rng.usize(..3)];
    let mut program = with_costs((0..18).map(|_| rng.i64(0..largest)));
    for _ in 0..rng.usize(4..14) {
        let mut vars = rng.choose_multiple((0..18).map(Var::new), 9);
        vars.sort();
        let weigh = |var| (var, rng.i64(1..largest) * if rng.usize(..3) == 0 { -1 } else { 1 });
        let terms = Vec::from_iter(vars.into_iter().map(weigh));
        program.add_row(&terms, Relation::AtLeast, terms.iter().map(|it| it.1).sum::<i64>() / 2);
    }
    program
}

fn pigeons(pigeons: usize, holes: usize) -> Program {
    let mut program = with_costs(vec![0; pigeons * holes]);
    for pigeon in 0..pigeons {
        let vars = Vec::from_iter((0..holes).map(|hole| Var::new(pigeon * holes + hole)));
        program.add_unit_row(&vars, Relation::AtLeast, 1);
    }
    for hole in 0..holes {
        let vars = Vec::from_iter((0..pigeons).map(|pigeon| Var::new(pigeon * holes + hole)));
        program.add_unit_row(&vars, Relation::AtMost, 1);
    }
    program
}

#[test]
fn alone_it_finds_what_a_plain_recursion_finds() {
    let mut tried = 0;
    for generate in [programs::GENERATORS, &[weighted, banded]].concat() {
        for program in (0..40 * rounds()).map(|seed| generate(&mut Rng::with_seed(seed))) {
            let optimum = reference::optima(&program).map(|it| it.0 - least_cost(&program));
            with_task(&program, |task| {
                if run_row("cutting-planes", only(&[]), task, u64::MAX / 2) > 0 {
                    let found = task.known().best.as_ref().map(|best| best.cost);
                    assert!(task.is_settled() && found == optimum, "{}", describe(&program));
                    tried += 1;
                }
            });
        }
    }
    assert!(tried > 300, "{tried}");
}

#[test]
fn pigeons_take_a_conflict_or_so_each() {
    let mut planes = Planes::new(&Problem::from_program(&pigeons(41, 40)), |_| TRIVIAL);
    assert!(matches!(planes.advance(1 << 30, &mut None), Step::Refuted(_)));
    assert!(planes.conflicts < 200, "{}", planes.conflicts);
}

#[test]
fn its_proofs_are_accepted() {
    let alone = &|task: &mut Task<'_>| {
        settle(task, Portfolio { reserve: only(&["learning"]).rows, ..only(&["cutting-planes"]) })
    };
    prove_many(alone, &[weighted, banded], 60, &["parts by cutting planes"]);
    prove_many(alone, &small_generators(), 10, &["parts by cutting planes"]);
}

#[test]
fn a_row_that_is_taken_for_stronger_is_refused() {
    if !veripb::is_installed() {
        return;
    }
    // The search reads the last row as if the first pigeon took two holes.
    let mut program = pigeons(4, 4);
    program.add_unit_row(&[Var::new(0), Var::new(1)], Relation::AtLeast, 1);
    let verdict = is_accepted(&program, 1, |log, obligation| {
        let mut planes = Planes::new(obligation.problem, |at| obligation.rows[at]);
        let both = vec![(Lit::new(0, true), 1), (Lit::new(1, true), 1)];
        planes.violated = planes.propagator.add(both, 2, obligation.rows[8]).err();
        refute(log, obligation, planes).ok()
    });
    assert_eq!(verdict, Some(false));
}
