//! Programs too large to enumerate, so that the stages, prices and budgets come into play.

mod late;
pub mod programs;
pub mod reference;
pub mod search;
pub mod support;

use std::collections::{BTreeMap, HashMap};

use fastrand::Rng;
use gridproof_conformance::programs::with_costs;
use gridproof_conformance::{audit_solve, describe, engine, rounds};
use gridproof_program::Relation::{AtLeast, AtMost, Equal};
use gridproof_program::{Cancel, Claim, Limit, Program, Relation, Request, Stats, Var};

use crate::BUILTINS;
use crate::conformance::WITH_EARLY_ONSETS;
use crate::dp::optimiser::Optimiser;
use crate::problem::Problem;
use crate::settings::Settings;
use crate::task::{Halt, Known, Tally, Task};

/// The least cost and the number of solutions that have it, by a sweep over the variables that keeps
/// every row's sum and prunes only broken rows.
fn sweep(program: &Program) -> Option<(i64, u128)> {
    let rows: Vec<_> = program.rows().collect();
    let mut states = HashMap::from([(BTreeMap::<usize, i64>::new(), (0, 1))]);
    for (var, &price) in program.costs().iter().enumerate() {
        let var = Var::new(var);
        let held: Vec<usize> =
            (0..rows.len()).filter(|&id| rows[id].vars().contains(&var)).collect();
        let mut next = HashMap::new();
        for ((sums, &(cost, ways)), value) in states.iter().flat_map(|s| [(s, 0), (s, 1)]) {
            let mut sums = sums.clone();
            let legal = held.iter().all(|&id| {
                let (row, sum) = (rows[id], sums.remove(&id).unwrap_or(0) + value);
                let is_last = row.vars().last() == Some(&var);
                if !is_last && sum > 0 {
                    sums.insert(id, sum.min(row.rhs()));
                }
                (row.relation() == AtLeast || sum <= row.rhs())
                    && (row.relation() == AtMost || !is_last || sum >= row.rhs())
            });
            if legal {
                let known = next.entry(sums).or_insert((i64::MAX, 0));
                let cost = cost + value * price;
                if cost <= known.0 {
                    *known = (cost, ways + if cost == known.0 { known.1 } else { 0 });
                }
            }
        }
        states = next;
    }
    states.into_values().next()
}

/// Cells in row-major order, some of them missing.
fn cells(rng: &mut Rng, rows: i32, cols: i32, holes: f64) -> Vec<(i32, i32)> {
    let all = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
    all.filter(|_| rng.f64() >= holes).collect()
}

fn stencil(rng: &mut Rng, len: usize) -> Vec<(i32, i32)> {
    let mut around = vec![(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1)];
    rng.shuffle(&mut around);
    around.truncate(len - 1);
    around.push((0, 0));
    around
}

fn add_row(program: &mut Program, vars: impl Iterator<Item = usize>, relation: Relation, rhs: i64) {
    let mut vars: Vec<Var> = vars.map(Var::new).collect();
    vars.sort();
    if vars.len() as i64 >= rhs {
        program.add_unit_row(&vars, relation, rhs);
    }
}

/// One variable and one row for each cell: a covering or a packing, with a few rows of other kinds.
pub fn lattice(rng: &mut Rng) -> Program {
    let holes = rng.f64() * 0.12;
    let cells = cells(rng, 10, 6, holes);
    let (sign, usual) = if rng.usize(..3) > 0 { (1, AtLeast) } else { (-1, AtMost) };
    let (dearest, len) = ([1, 1, 9][rng.usize(..3)], rng.usize(4..=5));
    let mut program = with_costs(cells.iter().map(|_| sign * rng.i64(1..=dearest)));
    let (stencil, oddity) = (stencil(rng, len), rng.f64() * 0.3 - 0.15);
    for &(row, col) in &cells {
        let vars =
            stencil.iter().filter_map(|(dr, dc)| cells.binary_search(&(row + dr, col + dc)).ok());
        let odd = [(usual, 2), (Equal, 1), (AtMost, 2), (AtLeast, 1)][rng.usize(..4)];
        let (relation, rhs) = if rng.f64() < oddity { odd } else { (usual, 1) };
        add_row(&mut program, vars, relation, rhs);
    }
    program
}

/// A covering by one plentiful shape and two scarce ones, with at most one shape to a cell.
pub fn budgeted(rng: &mut Rng) -> Program {
    let cells = cells(rng, 15, 3, 0.15);
    let shapes = [3, rng.usize(2..=4), rng.usize(2..=4)].map(|len| stencil(rng, len));
    let dearest = [1, 1, 3][rng.usize(..3)];
    let mut program = with_costs((0..3 * cells.len()).map(|_| rng.i64(1..=dearest)));
    for (at, &(row, col)) in cells.iter().enumerate() {
        let reaching = shapes.iter().enumerate().flat_map(|(kind, shape)| {
            let from =
                shape.iter().filter_map(|(dr, dc)| cells.binary_search(&(row - dr, col - dc)).ok());
            from.map(move |cell| 3 * cell + kind)
        });
        add_row(&mut program, reaching, AtLeast, 1);
        add_row(&mut program, 3 * at..3 * at + 3, AtMost, 1);
    }
    add_row(&mut program, (0..3 * cells.len()).filter(|var| var % 3 > 0), AtMost, rng.i64(1..=5));
    program
}

/// Two budgets, each on a scarce shape, in a covering or in a packing.
pub fn twice_budgeted(rng: &mut Rng) -> Program {
    let (cells, packs) = (cells(rng, 26, 2, 0.0), rng.bool());
    let (sign, relation) = if packs { (-1, AtMost) } else { (1, AtLeast) };
    let shapes = [3, 2 + 2 * usize::from(!packs), 2].map(|len| stencil(rng, len));
    let mut program = with_costs((0..3 * cells.len()).map(|_| sign));
    for &(row, col) in &cells {
        let reaching = shapes.iter().enumerate().flat_map(|(kind, shape)| {
            let from =
                shape.iter().filter_map(|(dr, dc)| cells.binary_search(&(row - dr, col - dc)).ok());
            from.map(move |cell| 3 * cell + kind)
        });
        add_row(&mut program, reaching, relation, 1);
    }
    for kind in [1, 2] {
        add_row(&mut program, (kind..3 * cells.len()).step_by(3), AtMost, rng.i64(1..=3));
    }
    program
}

/// Holds the engines to the sweep, and returns for how many programs `dp`'s statistics meet `stat`.
fn hold_to_sweep(
    generate: fn(&mut Rng) -> Program,
    seeds: u64,
    stat: impl Fn(&Stats) -> bool,
) -> usize {
    let engines = ["auto", "dp", "dp:dominance=off", "dp:bounds=off", "dp:reductions=off"];
    let engines =
        [WITH_EARLY_ONSETS, BUILTINS].map(|list| engines.map(|spec| engine(list, spec))).concat();
    let request = Request::default();
    let holds = |&seed: &u64| {
        let program = generate(&mut Rng::with_seed(seed));
        let truth = sweep(&program);
        let optimum = truth.map(|(cost, _)| cost);
        for engine in &engines {
            let claim = audit_solve(engine.as_ref(), &program, optimum, request, None);
            assert!(
                matches!(claim, Claim::Optimal(_) | Claim::Infeasible),
                "{claim:?}, seed {seed}"
            );
            audit_solve(engine.as_ref(), &program, optimum, request, Some(1 + seed as usize % 6));
        }
        if let Some((cost, ways)) = truth {
            assert_eq!(
                engines[1].count(&program, cost, &request),
                Ok(ways.into()),
                "{}",
                describe(&program)
            );
        }
        stat(&engines[1].solve(&program, &request).stats)
    };
    (0..seeds * rounds()).filter(holds).count()
}

#[test]
fn pruned_tables_keep_the_optimum_and_the_count() {
    let staged = hold_to_sweep(lattice, 40, |stats| stats.get("stages") > Some(1));
    assert!(staged >= 20, "only {staged} programs needed a second stage");
}

#[test]
fn a_priced_budget_keeps_the_optimum() {
    let priced = hold_to_sweep(budgeted, 30, |stats| stats.get("regions").is_some());
    assert!(priced >= 5, "only {priced} programs had budget left to spend");
}

#[test]
fn several_priced_rows_keep_the_optimum() {
    let priced = hold_to_sweep(twice_budgeted, 12, |stats| stats.get("priced rows") >= Some(2));
    assert!(priced >= 6, "only {priced} programs had both rows priced");
}

#[test]
fn a_start_is_the_first_solution() {
    let (program, cancel) = (square_covering(6), Cancel::new());
    let Claim::Optimal(start) = engine(BUILTINS, "dp").solve(&program, &Request::default()).claim
    else {
        panic!()
    };
    cancel.cancel();
    let request = Request::default().with_cancel(Some(&cancel)).with_start(Some(&start));
    let claim = engine(BUILTINS, "backtrack").solve(&program, &request).claim;
    assert!(
        matches!(&claim, Claim::Stopped { best: Some(best), .. } if *best == start),
        "{claim:?}"
    );
}

#[test]
fn regions_alone_bring_a_full_board_close_to_the_optimum() {
    support::with_task(&square_covering(16), |task| {
        task.offer(&[true; 256]);
        let inner = support::only(&["greedy", "tables", "tree"]);
        support::run_row("neighbourhoods", inner, task, 20_000_000);
        // The optimum is 60.
        assert!((60..=64).contains(&task.cutoff()), "{}", task.cutoff());
    });
}

/// Each cell of an open square is to be covered from itself or from a side.
fn square_covering(side: i32) -> Program {
    let cells = cells(&mut Rng::with_seed(0), side, side, 0.0);
    let mut program = with_costs(cells.iter().map(|_| 1));
    for &(row, col) in &cells {
        let around = [(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)].into_iter();
        let vars = around.filter_map(|(dr, dc)| cells.binary_search(&(row + dr, col + dc)).ok());
        add_row(&mut program, vars, AtLeast, 1);
    }
    program
}

#[test]
fn planning_the_joins_of_a_large_program_can_be_cancelled() {
    let (problem, cancel) = (Problem::from_program(&square_covering(40)), Cancel::new());
    cancel.cancel();
    let request = Request::default().with_cancel(Some(&cancel));
    let (tally, mut listener) = (Tally::default(), |_: &Known| {});
    let mut task = Task::new(&problem, Known::default(), &request, &tally, &mut listener);
    assert_eq!(
        Optimiser::new(&mut task, Settings::default()).err(),
        Some(Halt::Limit(Limit::Time))
    );
}

#[test]
fn tables_that_outgrow_the_memory_leave_a_solution_and_a_bound() {
    let program = square_covering(16);
    let request = Request::default().with_memory_limit(1 << 20);
    // The optimum is term 16 of OEIS A104519.
    let claim = audit_solve(engine(BUILTINS, "dp").as_ref(), &program, Some(60), request, None);
    let stopped =
        matches!(claim, Claim::Stopped { limit: Limit::Memory, best: Some(_), bound: Some(52..) });
    assert!(stopped, "{claim:?}");
}

/// The size of a maximum matching, by one augmenting path after another.
fn matching_size(edges: &[[usize; 2]], vertices: usize) -> i64 {
    fn augment(
        left: usize,
        edges: &[[usize; 2]],
        mates: &mut [Option<usize>],
        seen: &mut [bool],
    ) -> bool {
        edges.iter().filter(|edge| edge[0] == left).any(|&[_, right]| {
            let found = !std::mem::replace(&mut seen[right], true)
                && mates[right].is_none_or(|mate| augment(mate, edges, mates, seen));
            if found {
                mates[right] = Some(left);
            }
            found
        })
    }
    let mut mates = vec![None; vertices];
    (0..vertices)
        .filter(|&left| augment(left, edges, &mut mates, &mut vec![false; vertices]))
        .count() as i64
}

#[test]
fn matching_solves_all_four_forms_with_a_witness_that_holds() {
    let engine = engine(BUILTINS, "matching");
    let mut pushes = 0;
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let (side, degree) = (rng.usize(20..120), rng.usize(2..=4));
        // Every vertex has an edge, so that an edge cover exists.
        let ends = |at: usize, rng: &mut Rng| match at / side {
            0 => [at, side + rng.usize(..side)],
            1 => [rng.usize(..side), at],
            _ => [rng.usize(..side), side + rng.usize(..side)],
        };
        let edges: Vec<_> = (0..degree * side).map(|at| ends(at, rng)).collect();
        let (vertices, size) = (2 * side as i64, matching_size(&edges, 2 * side));
        for (cost, relation) in [(-1, AtMost), (1, AtLeast)] {
            let mut by_edges = with_costs(vec![cost; edges.len()]);
            for vertex in 0..2 * side {
                add_row(
                    &mut by_edges,
                    (0..edges.len()).filter(|&e| edges[e].contains(&vertex)),
                    relation,
                    1,
                );
            }
            let mut by_vertices = with_costs(vec![cost; 2 * side]);
            edges
                .iter()
                .for_each(|edge| add_row(&mut by_vertices, edge.iter().copied(), relation, 1));
            let optima = if cost < 0 { [-size, size - vertices] } else { [vertices - size, size] };
            for (program, optimum) in [by_edges, by_vertices].iter().zip(optima) {
                audit_solve(engine.as_ref(), program, Some(optimum), Request::default(), None);
                let outcome = engine.solve(program, &Request::default());
                let bound = gridproof_program::witnessed_bound(program, &outcome.witness.unwrap());
                assert_eq!(bound, Some(optimum.into()), "seed {seed}");
                pushes += outcome.stats.get("pushes").unwrap();
            }
        }
    }
    assert!(pushes > 0, "the greedy start was always maximum");
}
