//! The searches that start only on hard parts, each alone on programs that a plain recursion can check.

use fastrand::Rng;
use gridproof_conformance::programs::{Generator, with_costs};
use gridproof_conformance::{audit_solve, describe, engine, rounds, veripb};
use gridproof_program::Relation::{AtLeast, AtMost};
use gridproof_program::{Claim, Graph, Literal, Program, Request, Var};

use super::programs::{GENERATORS, domination, knight};
use super::reference;
use super::search::for_each_program;
use super::support::{only, run_row, with_task};
use crate::certify::tests::{banded, is_accepted, prove_many};
use crate::conformance::WITH_EARLY_ONSETS;
use crate::learn::Learner;
use crate::learn::subsolver::Learned;
use crate::primal::Walk;
use crate::problem::index::Index;
use crate::problem::{Problem, least_cost};
use crate::proof::Justification;
use crate::restate::components::settle;
use crate::schedule::table::{COUNTERS, TABLE};
use crate::search::{Search, Step};
use crate::symmetry::{Leaders, lex_leaders};
use crate::task::Task;
use crate::tree::bitsets::stable_sets;

/// The least cost, by lowering the limit to each solution.
fn descend(search: &mut dyn Search, problem: &Problem) -> Option<i64> {
    let (mut values, mut best) = (Vec::new(), None);
    loop {
        match search.advance(best.unwrap_or(problem.ceiling()), search.work() + 500, &mut values) {
            Step::Found(cost) => {
                let values = &values[..problem.num_vars()];
                assert!(problem.accepts(values) && problem.cost(values) == cost);
                best = Some(cost);
            }
            Step::Paused => {}
            Step::Exhausted => return best,
        }
    }
}

fn largest_stable_set(neighbours: &[Vec<bool>], among: &[usize]) -> usize {
    let Some((&first, rest)) = among.split_first() else { return 0 };
    let apart = Vec::from_iter(rest.iter().copied().filter(|&other| !neighbours[first][other]));
    let with = 1 + largest_stable_set(neighbours, &apart);
    if apart.len() + 1 >= rest.len() {
        with
    } else {
        with.max(largest_stable_set(neighbours, rest))
    }
}

#[test]
fn the_stable_set_search_finds_what_a_plain_recursion_finds() {
    for (vertices, percent, seeds) in
        [(30, 12, 300), (40, 20, 200), (70, 50, 20), (270, 85, 1), (520, 95, 1)]
    {
        for seed in 0..seeds * rounds() {
            let rng = &mut Rng::with_seed(seed);
            let (price, mut neighbours) = (rng.i64(1..=3), vec![vec![false; vertices]; vertices]);
            let mut program = with_costs(vec![price; vertices]);
            for (one, row) in neighbours.iter_mut().enumerate() {
                for other in (one + 1..vertices).filter(|_| rng.u32(..100) < percent) {
                    row[other] = true;
                    program.add_unit_row(&[one, other].map(Var::new), AtLeast, 1);
                }
            }
            let problem = &Problem::from_program(&program);
            let cover = vertices - largest_stable_set(&neighbours, &Vec::from_iter(0..vertices));
            let found = descend(stable_sets(&Index::new(problem)).unwrap().as_mut(), problem);
            assert_eq!(found, Some(price * cover as i64), "{vertices} vertices, seed {seed}");
        }
    }
}

/// Pairs or triples that each need a member, and short rows across them. At times one member is dearer.
fn grouped(rng: &mut Rng) -> Program {
    let (size, price) = (rng.usize(2..=3), rng.i64(1..=3));
    let mut program = with_costs((0..18).map(|_| price * (1 + i64::from(rng.usize(..12) == 0))));
    for first in (0..18).step_by(size) {
        let group = Vec::from_iter((first..first + size).map(Var::new));
        program.add_unit_row(&group, AtLeast, size as i64 - 1);
    }
    for _ in 0..rng.usize(20..70) {
        let mut vars = rng.choose_multiple((0..18).map(Var::new), 3);
        vars.sort();
        let terms = Vec::from_iter(vars.into_iter().zip([1, 1, [1, 1, 1, 2, -1][rng.usize(..5)]]));
        program.add_row(&terms, AtLeast, i64::from(terms[2].1 > 0));
    }
    program
}

fn try_tight_packing(task: &mut Task<'_>) {
    run_row("tight-packing", only(&[]), task, u64::MAX);
}

#[test]
fn a_tight_packing_is_met_or_refuted_as_a_plain_recursion_finds() {
    let (mut met, mut refuted) = (0, 0);
    let few = GENERATORS.iter().map(|&generate| (generate, 6));
    for (generate, seeds) in few.chain([(grouped as Generator, 200)]) {
        for program in (0..seeds * rounds()).map(|seed| generate(&mut Rng::with_seed(seed))) {
            let Some((optimum, _)) = reference::optima(&program) else { continue };
            with_task(&program, |task| {
                try_tight_packing(task);
                let (optimum, bound) = (optimum - least_cost(&program), task.known().bound);
                assert!(bound <= optimum && optimum <= task.cutoff(), "{}", describe(&program));
                met += u32::from(task.is_settled());
                refuted += u32::from(!task.is_settled() && bound == optimum);
            });
        }
    }
    assert!(met > 20 && refuted > 20, "{met} met and {refuted} refuted");
}

#[test]
fn tight_packings_are_accepted() {
    let settle = &|task: &mut Task<'_>| {
        try_tight_packing(task);
        settle(task, only(&["tree"]))
    };
    prove_many(settle, &[grouped], 60, &["tight packings", "learned clauses"]);
}

/// Pigeons that each need a hole of their own, among a few.
fn pigeons(rng: &mut Rng) -> Program {
    let (pigeons, holes) = (rng.usize(4..7), rng.usize(3..7));
    let mut program = with_costs(vec![0; pigeons * holes]);
    for first in (0..pigeons * holes).step_by(holes) {
        let own = first + rng.usize(..holes);
        let allowed = (first..first + holes).filter(|&hole| hole == own || rng.usize(..5) > 0);
        program.add_unit_row(&Vec::from_iter(allowed.map(Var::new)), AtLeast, 1);
    }
    for hole in 0..holes {
        program.add_unit_row(
            &Vec::from_iter((hole..pigeons * holes).step_by(holes).map(Var::new)),
            AtMost,
            1,
        );
    }
    program
}

#[test]
fn the_relaxation_refutes_exactly_the_pigeons_that_lack_holes() {
    for program in (0..60 * rounds()).map(|seed| pigeons(&mut Rng::with_seed(seed))) {
        with_task(&program, |task| {
            run_row("branch-and-cut", only(&[]), task, u64::MAX);
            let mut learner = Learner::new(task.problem, usize::MAX);
            assert_eq!(
                task.is_settled() && task.known().best.is_none(),
                descend(&mut learner, task.problem).is_none(),
                "{}",
                describe(&program)
            );
        });
    }
    let settle = &|task: &mut Task<'_>| {
        run_row("branch-and-cut", only(&[]), task, u64::MAX);
        Ok(())
    };
    prove_many(settle, &[pigeons], 20, &["parts by branch and cut"]);
}

#[test]
fn the_walk_solves_hidden_clauses_of_each_length() {
    for (len, clauses) in [(3, 1100), (5, 3000)] {
        let rng = &mut Rng::with_seed(0);
        let (hidden, mut program) =
            (Vec::from_iter((0..300).map(|_| rng.bool())), with_costs([0; 300]));
        while program.num_rows() < clauses {
            let mut vars = rng.choose_multiple(0..300, len);
            vars.sort_unstable();
            let clause = Vec::from_iter(
                vars.into_iter().map(|var| Literal { var: Var::new(var), value: rng.bool() }),
            );
            if clause.iter().any(|literal| hidden[literal.var.index()] == literal.value) {
                program.add_clause(&clause);
            }
        }
        let (problem, mut values) = (Problem::from_program(&program), Vec::new());
        assert_eq!(
            Walk::new(&problem, None, 0).unwrap().advance(1, 50_000_000, &mut values),
            Step::Found(0)
        );
        assert!(problem.accepts(&values));
    }
}

/// A matrix in which no two rows share two columns, whose rows and columns can all be permuted.
fn without_rectangles(rows: usize, cols: usize) -> Program {
    let mut program = with_costs(vec![-1; rows * cols]);
    let pairs =
        |len: usize| (0..len).flat_map(move |one| (one + 1..len).map(move |other| (one, other)));
    for ((top, bottom), (left, right)) in
        pairs(rows).flat_map(|it| pairs(cols).map(move |pair| (it, pair)))
    {
        let corners = [(top, left), (top, right), (bottom, left), (bottom, right)];
        program.add_unit_row(&corners.map(|(row, col)| Var::new(row * cols + col)), AtMost, 3);
    }
    program
}

#[test]
fn lex_leaders_keep_an_optimum() {
    let broken = std::cell::Cell::new(0);
    let check = |program: &Program, optima: Option<(i64, u64)>| {
        let problem = &Problem::from_program(program);
        let Some(leaders) = lex_leaders(&Index::new(problem), &Request::default()) else { return };
        let found = descend(&mut Learner::new(&leaders.problem, usize::MAX), problem);
        assert_eq!(found, optima.map(|it| it.0 - least_cost(program)), "{}", describe(program));
        broken.set(broken.get() + 1);
    };
    for_each_program(8, check);
    for program in [without_rectangles(4, 5), without_rectangles(4, 4), domination(5, knight)] {
        check(&program, reference::optima(&program));
    }
    assert!(broken.get() > 12);
}

#[test]
fn lex_leaders_are_accepted() {
    let boards: [Generator; 3] = [
        |rng| without_rectangles(rng.usize(3..=5), rng.usize(4..=5)),
        |rng| domination(rng.usize(4..=6), knight),
        pigeons,
    ];
    prove_many(&|task| settle(task, only(&["learning"])), &boards, 6, &["lex leaders", "counters"]);
}

#[test]
fn lex_leaders_of_a_false_symmetry_are_refused() {
    if !veripb::is_installed() {
        return;
    }
    // The centre covers this star. If it had to yield to its image under a swap with a tip, two would be needed.
    let mut program = with_costs([1; 4]);
    (0..3).for_each(|tip| _ = program.add_unit_row(&[tip, 3].map(Var::new), AtLeast, 1));
    let verdict = |bound, swap: [u32; 4]| {
        is_accepted(&program, bound, |log, obligation| {
            let leaders = Leaders::new(&Index::new(obligation.problem), vec![swap.into()]);
            Learned { leaders: Some(leaders.into()), ..Learned::default() }
                .derive(log, obligation)
                .ok()
        })
    };
    assert_eq!([1, 2].map(|bound| verdict(bound, [1, 0, 2, 3])), [Some(true), None]);
    assert_eq!(verdict(2, [3, 1, 2, 0]), Some(false));
}

#[test]
fn stable_sets_are_accepted() {
    let dense = |rng: &mut Rng| {
        let (percent, mut program) = (rng.u32(8..60), with_costs([rng.i64(1..=3); 50]));
        for ends in (0..50).flat_map(|one| (0..one).map(move |other| [other, one])) {
            if rng.u32(..100) < percent {
                program.add_unit_row(&ends.map(Var::new), AtLeast, 1);
            }
        }
        program
    };
    let first = |name| {
        move |task: &mut Task<'_>| {
            run_row(name, only(&[]), task, 50_000_000);
            settle(task, only(&["tree"]))
        }
    };
    prove_many(&first("stable-sets"), &[vertex_cover, dense], 15, &["parts by stable sets"]);
}

#[test]
fn quotients_give_solutions_and_no_bound() {
    let exhaust = |task: &mut Task<'_>| {
        run_row("quotients", only(&["greedy", "tree", "learning"]), task, u64::MAX);
        assert_eq!(task.known().bound, 0);
        task.known()
            .best
            .as_ref()
            .inspect(|best| assert!(task.problem.accepts(&best.values)))
            .map(|best| best.cost)
    };
    for_each_program(4, |program, _| _ = with_task(program, exhaust));
    assert_eq!(with_task(&domination(10, knight), exhaust), Some(16), "OEIS A006075");
}

/// Each edge of a random graph needs one end.
fn vertex_cover(rng: &mut Rng) -> Program {
    let mut program = with_costs([1; 16]);
    for _ in 0..rng.usize(30..60) {
        let mut ends = rng.choose_multiple((0..16).map(Var::new), 2);
        ends.sort();
        program.add_unit_row(&ends, AtLeast, 1);
    }
    program
}

fn varied_programs(seeds: u64) -> Vec<(Program, Option<i64>)> {
    let generators = [GENERATORS, &[grouped, pigeons, banded, vertex_cover]].concat();
    let seeded = |generate: Generator| {
        (0..seeds * rounds()).map(move |it| generate(&mut Rng::with_seed(it)))
    };
    let with_optimum = |program: Program| {
        let optimum = reference::optima(&program).map(|it| it.0);
        (program, optimum)
    };
    generators.into_iter().flat_map(seeded).map(with_optimum).collect()
}

#[test]
fn each_subsolver_alone_keeps_the_optimum_between_its_bound_and_its_solution() {
    // These apply to larger programs, to graphs or to conditions, and have tests of their own.
    let elsewhere = [
        &["matching", "pricing", "shared-counts", "hardening", "without-graphs", "neighbourhoods"]
            [..],
        COUNTERS,
        &["streamlining"],
    ]
    .concat();
    let programs = varied_programs(6);
    for name in TABLE.iter().map(|row| row.name).filter(|name| !elsewhere.contains(name)) {
        let has_learned = |(program, optimum): &&(Program, Option<i64>)| {
            with_task(program, |task| {
                run_row(name, only(&["greedy", "tree"]), task, 2_000_000);
                let (known, context) = (task.known(), format!("{name}\n{}", describe(program)));
                let least = optimum.map_or(i64::MAX, |optimum| optimum - least_cost(program));
                assert!(known.bound <= least, "{context}");
                assert!(
                    known.best.iter().all(|best| task.problem.accepts(&best.values)),
                    "{context}"
                );
                known.bound > 0 || known.best.is_some()
            })
        };
        assert!(programs.iter().filter(has_learned).count() > 0, "{name} never found anything");
    }
}

#[test]
fn streamlining_finds_a_forest_without_chords_and_refutes_none_that_has_them() {
    // Three edges of a square leave the fourth as a chord.
    for (least, is_found) in [(2, true), (3, false)] {
        let mut program = with_costs([0; 4]);
        program.add_unit_row(&[0, 1, 2, 3].map(Var::new), AtLeast, least);
        let links = (0..4).map(|var| Some(Literal { var: Var::new(var), value: true }));
        let ends = (0..4).flat_map(|edge| [(edge, edge + 4), ((edge + 1) % 4, edge + 4)]);
        program.add_graph(
            Graph::new([None; 4].into_iter().chain(links).collect(), ends.collect()).acyclic(),
        );
        with_task(&program, |task| {
            run_row("streamlining", only(&["learning"]), task, u64::MAX);
            assert_eq!((task.known().best.is_some(), task.known().bound), (is_found, 0));
        });
    }
}

#[test]
fn all_subsolvers_together_and_all_but_one_find_the_optimum() {
    let programs = varied_programs(2);
    let without =
        TABLE.iter().filter(|row| row.name != "glance").map(|row| format!(":{}=off", row.name));
    for options in without.chain([String::new()]) {
        let engine = engine(WITH_EARLY_ONSETS, &format!("auto:glance=off:reduce=off{options}"));
        for (threads, (program, optimum)) in [1, 3].into_iter().cycle().zip(&programs) {
            let request = Request::default().with_threads(threads);
            let claim = audit_solve(engine.as_ref(), program, *optimum, request, None);
            assert!(matches!(claim, Claim::Optimal(_) | Claim::Infeasible), "{options}: {claim:?}");
        }
    }
}

#[test]
fn the_statistics_name_only_subsolvers_that_are_on() {
    let program = domination(9, knight);
    for (options, prover) in [("tables", "tree"), ("tree", "tables")] {
        let others = TABLE.iter().filter(|row| !["greedy", "tables", "tree"].contains(&row.name));
        let off: String = others.map(|row| format!(":{}=off", row.name)).collect();
        let engine = engine(crate::BUILTINS, &format!("auto{off}:{options}=off"));
        let stats = engine.solve(&domination(7, knight), &Request::default()).stats;
        assert_eq!(stats.get(&format!("bound by {prover}")), Some(1), "{stats:?}");
        assert_eq!(stats.get(&format!("{options} %")), None);
    }
    let stats = engine(crate::BUILTINS, "auto").solve(&program, &Request::default()).stats;
    let total: u64 = TABLE.iter().filter_map(|row| stats.get(row.counters[0])).sum();
    assert!((94..=106).contains(&total), "{stats:?}");
}
