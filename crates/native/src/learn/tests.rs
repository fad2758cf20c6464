//! The learner alone, without the searches that would otherwise settle small programs first.

use std::collections::HashSet;

use fastrand::Rng;
use gridproof_conformance::programs::{Generator, with_costs};
use gridproof_conformance::{describe, engine, rounds};
use gridproof_program::Relation::{AtLeast, AtMost, Equal};
use gridproof_program::{Assignment, Claim, Graph, Literal, Program, Request, Var};

use super::subsolver::{Learned, Learning};
use super::*;
use crate::BUILTINS;
use crate::certify::tests::{banded, prove_many};
use crate::problem::least_cost;
use crate::settings::Settings;
use crate::simplify::eliminate;
use crate::task::Task;
use crate::tests::programs::{GENERATORS, domination, independence, queen};
use crate::tests::reference;
use crate::tests::support::{settle_by_auto, with_task};

/// Sums over the numbers of a few cells, of which some may stay empty, and each under a condition or not.
fn numbered(rng: &mut Rng) -> Program {
    let (cells, digits) = (6, 4);
    let dearest = rng.i64(0..=2);
    let mut program = with_costs((0..cells * digits + 2).map(|_| rng.i64(-dearest..=dearest)));
    let vars = |cell: usize| (cell * digits..(cell + 1) * digits).map(Var::new);
    for cell in 0..cells {
        let relation = if rng.usize(..4) == 0 { AtMost } else { Equal };
        program.add_unit_row(&Vec::from_iter(vars(cell)), relation, 1);
    }
    for digit in 0..digits {
        program.add_unit_row(&[0, 1, 2].map(|cell| Var::new(cell * digits + digit)), AtMost, 1);
    }
    let hidden: Vec<_> = (0..cells).map(|_| rng.i64(1..=digits as i64)).collect();
    for _ in 0..rng.usize(3..7) {
        let (mut terms, mut total) = (Vec::new(), 0);
        for (cell, number) in hidden.iter().enumerate() {
            let factor = [0, 0, 1, 1, 2, -1][rng.usize(..6)];
            terms.extend(vars(cell).zip(1..).map(|(var, digit)| (var, factor * digit)));
            total += factor * number;
        }
        terms.push((Var::new(cells * digits + rng.usize(..2)), [0, 0, 5, -5][rng.usize(..4)]));
        terms.retain(|term| term.1 != 0);
        program.add_row(&terms, [Equal, Equal, AtMost, AtLeast][rng.usize(..4)], total);
    }
    program
}

/// Short clauses and at-most-one rows, over variables of which few cost anything.
fn clausal(rng: &mut Rng) -> Program {
    let mut program = with_costs((0..18).map(|_| [0, 0, 0, 0, 0, 1, -2][rng.usize(..7)]));
    for _ in 0..rng.usize(20..60) {
        let len = [2, 3, 3, 3, 4][rng.usize(..5)];
        let mut vars = rng.choose_multiple((0..18).map(Var::new), len);
        vars.sort();
        let terms = Vec::from_iter(vars.into_iter().map(|var| (var, [1, -1][rng.usize(..2)])));
        let least = terms.iter().map(|term| term.1.min(0)).sum::<i64>();
        program.add_row(
            &terms,
            AtLeast,
            least + if rng.usize(..12) == 0 { len as i64 - 1 } else { 1 },
        );
    }
    program
}

fn grid(rows: u32, cols: u32, node: impl FnMut(u32) -> Option<Literal>) -> Graph {
    let across = (0..rows * cols).filter(|at| at % cols > 0).map(|at| (at - 1, at));
    let down = (cols..rows * cols).map(|at| (at - cols, at));
    Graph::new((0..rows * cols).map(node).collect(), across.chain(down).collect())
}

fn is_set(var: u32) -> Option<Literal> {
    Some(Literal { var: Var::new(var as usize), value: true })
}

/// One or two grids whose nodes have either sign, share variables or are always present, and a few rows.
fn connected(rng: &mut Rng) -> Program {
    let dearest = rng.i64(0..=3);
    let mut program = with_costs((0..13).map(|_| rng.i64(-dearest / 2..=dearest)));
    for _ in 0..rng.usize(1..=2) {
        let value = rng.usize(..4) > 0;
        let graph = grid(3, rng.u32(2..=5), |at| match rng.usize(..12) {
            0 => None,
            1 => Some(Literal { var: Var::new(rng.usize(..13)), value: rng.bool() }),
            _ => Some(Literal { var: Var::new(at as usize % 13), value }),
        });
        program.add_graph(graph);
    }
    for _ in 0..rng.usize(2..9) {
        let len = rng.usize(1..=4);
        let mut vars = rng.choose_multiple((0..13).map(Var::new), len);
        vars.sort();
        program.add_unit_row(&vars, [AtLeast, AtMost, Equal][rng.usize(..3)], 1);
    }
    program
}

/// The least cost, by lowering the limit to each solution.
fn least(program: &Program) -> Option<i64> {
    let problem = Problem::from_program(program);
    let descend = |mut learner: Learner, limit| {
        let (mut values, mut best) = (Vec::new(), None);
        while let Step::Found(cost) = learner.advance(best.unwrap_or(limit), u64::MAX, &mut values)
        {
            assert!(problem.accepts(&values) && problem.cost(&values) == cost);
            best = Some(cost);
        }
        best
    };
    let best = descend(Learner::new(&problem, usize::MAX), i64::MAX);
    if let Some((smaller, elimination)) = eliminate(&problem, &Request::default()) {
        let learner = Learner::new(&smaller, usize::MAX).after(Some(elimination));
        assert_eq!(descend(learner, i64::MAX), best, "{}", describe(program));
    }
    for limit in [best.unwrap_or(0), best.unwrap_or(0) + 1, problem.ceiling() - 1] {
        if let Some(counters) = Counters::new(&problem, limit, 20_000) {
            let found = descend(Learner::with_counters(&problem, &counters, usize::MAX), limit);
            assert_eq!(found, best.filter(|&cost| cost < limit), "{}", describe(program));
        }
    }
    if let Some(cost) = best
        && let Some(counters) = Counters::new(&problem, cost + 2, 20_000)
    {
        let mut learner = Learner::with_counters(&problem, &counters, usize::MAX);
        for assumed in [cost / 2, cost, cost + 1, cost - 1] {
            let limit = learner.assume_below(Some(assumed)).unwrap();
            match learner.advance(cost + 2, u64::MAX, &mut Vec::new()) {
                Step::Found(found) => assert!(found < limit, "{}", describe(program)),
                _ => assert!(cost >= limit, "{}", describe(program)),
            }
        }
    }
    best.map(|cost| cost + least_cost(program))
}

/// The values of the first `shown` variables in each solution that costs `optimum`.
fn listed(program: &Program, optimum: i64, shown: usize, memory: usize) -> HashSet<Vec<bool>> {
    let problem = Problem::from_program(program);
    let is_distinguishing = (0..problem.num_vars()).map(|var| var < shown).collect();
    let mut learner = Learner::new(&problem, memory).listing(is_distinguishing);
    let (mut values, mut listed) = (Vec::new(), HashSet::new());
    let limit = optimum - least_cost(program) + 1;
    while learner.advance(limit, u64::MAX, &mut values) != Step::Exhausted {
        let mut solution = vec![false; values.len()];
        problem.write_back(&values, &mut solution);
        assert!(program.accepts(&solution.clone().into()), "{}", describe(program));
        assert!(listed.insert(solution[..shown].to_vec()), "{}", describe(program));
    }
    listed
}

#[test]
fn it_finds_and_lists_what_a_plain_recursion_finds() {
    let few = GENERATORS.iter().map(|&generate| (generate, 6));
    for (generate, seeds) in few.chain([(banded as Generator, 50), (numbered, 300), (clausal, 300)])
    {
        for seed in 0..seeds * rounds() {
            let program = generate(&mut Rng::with_seed(seed));
            let optima = reference::optima(&program);
            assert_eq!(least(&program), optima.map(|it| it.0), "{}", describe(&program));
            if let Some((optimum, count)) = optima {
                let found = listed(&program, optimum, program.num_vars(), usize::MAX).len() as u64;
                assert_eq!(found, count, "{}", describe(&program));
            }
        }
    }
}

#[test]
fn with_graphs_and_helpers_it_finds_what_enumeration_finds() {
    for seed in 0..400 * rounds() {
        let rng = &mut Rng::with_seed(seed);
        let program = connected(rng);
        let all = (0..1 << 13).map(|bits| Vec::from_iter((0..13).map(|at| bits >> at & 1 == 1)));
        let solutions: Vec<_> =
            all.map(Assignment::from).filter(|it| program.accepts(it)).collect();
        let optimum = solutions.iter().map(|it| program.cost(it)).min();
        assert_eq!(least(&program), optimum, "seed {seed}");
        let Some(optimum) = optimum else { continue };
        for shown in [13, rng.usize(..13)] {
            let optimal = solutions.iter().filter(|it| program.cost(it) == optimum);
            let expected: HashSet<_> = optimal.map(|it| it.values()[..shown].to_vec()).collect();
            assert_eq!(listed(&program, optimum, shown, 0), expected, "seed {seed}");
        }
    }
}

#[test]
fn it_lists_each_solution_once_however_much_it_forgets() {
    let mut program = independence(10, queen);
    program.costs_mut().fill(0);
    for row in 0..10 {
        program.add_unit_row(&Vec::from_iter((10 * row..10 * row + 10).map(Var::new)), AtLeast, 1);
    }
    for memory in [0, usize::MAX] {
        assert_eq!(listed(&program, 0, 100, memory).len(), 724, "OEIS A000170");
    }
}

fn connected_domination(side: u32) -> Program {
    let mut program = domination(side as usize, |down, across| down + across == 1);
    program.add_graph(grid(side, side, is_set));
    program
}

#[test]
fn published_values_of_connected_sets_come_out() {
    let mut subsets = with_costs([0; 16]);
    subsets.add_graph(grid(4, 4, is_set));
    for name in ["auto", "backtrack"] {
        let (engine, request) = (engine(BUILTINS, name), &Request::default());
        // OEIS A059525, and the empty set.
        assert_eq!(engine.count(&subsets, 0, request), Ok((11_506_u32 + 1).into()));
        let program = connected_domination(6);
        let Claim::Optimal(best) = engine.solve(&program, request).claim else { panic!() };
        assert!(program.accepts(&best));
        assert_eq!(program.cost(&best), 14, "OEIS A369692");
    }
}

#[test]
fn a_counting_argument_settles_a_part_with_a_graph() {
    // Twenty pigeons, and a hole too few. Resolution would not end.
    let mut program = with_costs([0; 20 * 19]);
    let rows = (0..20).map(|pigeon| (Vec::from_iter(19 * pigeon..19 * pigeon + 19), AtLeast));
    let cols = (0..19).map(|hole| (Vec::from_iter((hole..20 * 19).step_by(19)), AtMost));
    for (vars, relation) in rows.chain(cols) {
        program.add_unit_row(&Vec::from_iter(vars.into_iter().map(Var::new)), relation, 1);
    }
    program.add_graph(grid(20, 19, |at| is_set(at).map(|literal| !literal)));
    let claim = engine(BUILTINS, "auto").solve(&program, &Request::default()).claim;
    assert_eq!(claim, Claim::Infeasible);
}

#[test]
fn with_all_that_a_hard_part_gets_it_finds_what_a_plain_recursion_finds() {
    let few = GENERATORS.iter().map(|&generate| (generate, 8));
    for (generate, seeds) in few.chain([(banded as Generator, 50), (clausal, 200)]) {
        for program in (0..seeds * rounds()).map(|seed| generate(&mut Rng::with_seed(seed))) {
            let optimum = reference::optima(&program).map(|it| it.0 - least_cost(&program));
            with_task(&program, |task| {
                let (mut learner, mut values) =
                    (Learner::new(task.problem, usize::MAX), Vec::new());
                if learner.advance(task.cutoff(), u64::MAX, &mut values) != Step::Exhausted {
                    task.offer(&values);
                }
                learner.trail.work = 1 << 40;
                let mut learning = Learning::default();
                learning.learner = Some(Box::new(learner));
                learning.run(task, &Settings::default(), u64::MAX).unwrap();
                assert_eq!(
                    task.known().best.as_ref().map(|best| best.cost),
                    optimum,
                    "{}",
                    describe(&program)
                );
            });
        }
    }
}

#[test]
fn its_proofs_are_accepted() {
    let settle =
        &|task: &mut Task<'_>| Learning::default().run(task, &Settings::default(), u64::MAX);
    prove_many(settle, &[banded, numbered, connected], 40, &["lemmas", "cuts"]);
    prove_many(settle, &[|_| connected_domination(6)], 1, &["forgotten clauses"]);
}

#[test]
fn its_proofs_with_counters_are_accepted() {
    let settle = &|task: &mut Task<'_>| {
        let mut learner = Learner::new(task.problem, usize::MAX);
        let mut values = Vec::new();
        while learner.advance(task.cutoff(), u64::MAX, &mut values) != Step::Exhausted {
            task.offer(&values);
        }
        task.settle(Learned { has_counters: true, eliminates: true, leaders: None });
        Ok(())
    };
    prove_many(settle, &[banded, numbered, connected], 40, &["counters"]);
    prove_many(settle, &[clausal], 80, &["resolvents", "counters"]);
}

#[test]
fn its_cuts_are_accepted_after_reductions() {
    prove_many(&settle_by_auto, &[connected], 150, &["cuts", "fixed"]);
}
