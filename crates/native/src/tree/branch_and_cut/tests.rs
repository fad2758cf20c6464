use fastrand::Rng;
use gridproof_conformance::programs::{Generator, partitioning, with_costs};
use gridproof_conformance::{describe, rounds, veripb};
use gridproof_program::{Program, Relation, Var};

use super::pool::{Inequality, Pool};
use super::rounding::{Multiple, Rounding, Sum};
use super::*;
use crate::certify::tests::{banded, is_accepted, prove_many, small_generators};
use crate::problem::{Lit, Problem};
use crate::restate::components::settle;
use crate::tests::support::only;

/// Knapsacks over few variables, of which one often switches the row on.
fn knapsacks(rng: &mut Rng) -> Program {
    let mut program = with_costs((0..13).map(|_| rng.i64(-40..10)));
    for _ in 0..rng.usize(2..7) {
        let len = rng.usize(3..10);
        let mut vars = rng.choose_multiple((0..13).map(Var::new), len);
        vars.sort();
        let mut terms = Vec::from_iter(vars.into_iter().map(|var| (var, rng.i64(1..60))));
        let half = terms.iter().map(|term| term.1).sum::<i64>() / 2;
        terms[0].1 *= [1, -3][rng.usize(..2)];
        program.add_row(&terms, Relation::AtMost, half);
    }
    program
}

fn solved_root(problem: &Problem) -> Root {
    let mut root = Root::new(problem, 1 << 20);
    while root.optimise(f64::INFINITY) == Status::Optimal && root.cut() {}
    root
}

#[test]
fn cuts_keep_exactly_the_solutions() {
    let mut cuts = 0;
    for generate in [knapsacks as Generator].into_iter().chain(small_generators()) {
        for program in (0..25 * rounds()).map(|seed| generate(&mut Rng::with_seed(seed))) {
            let problem = &Problem::from_program(&program);
            if problem.num_vars() > 13 {
                continue;
            }
            let root = solved_root(problem);
            let (all, needed) = (&root.pool.problem, root.pool.needed());
            cuts += root.num_cuts();
            for bits in 0..1 << problem.num_vars() {
                let values =
                    Vec::from_iter((0..problem.num_vars()).map(|var| bits >> var & 1 == 1));
                let verdicts = [all.accepts(&values), needed.accepts(&values)];
                assert_eq!(verdicts, [problem.accepts(&values); 2], "{}", describe(&program));
            }
        }
    }
    assert!(cuts > 50, "{cuts}");
}

#[test]
fn its_proofs_are_accepted() {
    let alone = &|task: &mut Task<'_>| settle(task, only(&["branch-and-cut"]));
    prove_many(alone, &[knapsacks, banded, partitioning], 50, &["rounding cuts", "nodes"]);
    prove_many(alone, &small_generators(), 10, &["parts by branch and cut"]);
}

/// Two of three variables cover a triangle. The spoilt cut says that all are needed.
#[test]
fn a_false_cut_is_refused() {
    if !veripb::is_installed() {
        return;
    }
    let mut program = with_costs([1; 3]);
    for pair in [[0, 1], [1, 2], [0, 2]] {
        program.add_unit_row(&pair.map(Var::new), Relation::AtLeast, 1);
    }
    let at_least =
        |degree| Inequality { terms: (0..3).map(|var| (Lit::new(var, true), 1)).collect(), degree };
    let halved = || {
        let multiples = (0..3).map(|row| Multiple { row, times: 1, has_surplus: true }).collect();
        Rounding { multiples, divisor: 2, is_high: [false; 3].into(), flipped: Vec::new() }
    };
    let verdict = |bound| {
        is_accepted(&program, bound, |log, obligation| {
            let mut pool = Pool::new(obligation.problem);
            pool.add(&at_least(bound), halved());
            pool.derive(log, obligation).ok()?.pop()
        })
    };
    assert_eq!(
        halved().cut(&Problem::from_program(&program), &mut Sum::new(3), 3).unwrap().degree,
        2
    );
    assert_eq!([2, 3].map(verdict), [Some(true), Some(false)]);
}
