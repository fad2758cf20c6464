//! Splits that do not depend on the clock, honest and otherwise.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use gridproof_program::{Assignment, Claim, Limit, Meter, Outcome, Program, Relation, Sense, Var};
use num_bigint::BigUint;

use super::cover::{Cover, Unconfirmed};
use super::fact::{Piece, Symmetries};
use super::*;
use crate::engine::{self, Cancel, Engine, Family, Request, Unfinished};
use crate::{Crosscheck, Model, Question, Settings, Status, Until};

/// May answer in the engine's place.
type Script = fn(&Program) -> Option<Claim>;

/// An engine that runs out of time until two variables are fixed, so that its boards are split twice.
struct Timid {
    engine: Arc<dyn Engine>,
    script: Script,
    surplus: u8,
}

fn fixed(program: &Program) -> usize {
    let rows: Vec<_> = program.rows().collect();
    rows.iter().rev().take_while(|row| row.vars().len() == 1).count()
}

fn split(program: &Program, uses_symmetry: bool) -> (Vec<Piece>, Vec<Symmetries>) {
    split::split(program, &Cube::default(), None, uses_symmetry, Request::default())
}

fn check_cover(
    program: &Program,
    cubes: &[&[i32]],
    symmetries: &[Symmetries],
) -> Result<(), String> {
    let checked = Cover::default().check(program, cubes, symmetries, &mut Meter::default());
    checked.map_err(|cause| format!("{cause:?}"))
}

impl Engine for Timid {
    fn name(&self) -> &str {
        self.engine.name()
    }

    fn family(&self) -> Family {
        self.engine.family()
    }

    fn takes_graphs(&self) -> bool {
        self.engine.takes_graphs()
    }

    fn solve(&self, program: &Program, request: &Request<'_>) -> Outcome {
        if fixed(program) < 2 && !split(program, false).0.is_empty() {
            return Claim::Stopped { limit: Limit::Time, best: None, bound: None }.into();
        }
        let scripted = (self.script)(program);
        scripted.map_or_else(|| self.engine.solve(program, request), Outcome::from)
    }

    fn count(
        &self,
        program: &Program,
        optimum: i64,
        request: &Request<'_>,
    ) -> Result<BigUint, Unfinished> {
        Ok(self.engine.count(program, optimum, request)? + self.surplus)
    }
}

fn timid(name: &str) -> Timid {
    Timid { engine: engine::by_name(name).unwrap(), script: |_| None, surplus: 0 }
}

fn ask<T>(
    (model, side): (&str, usize),
    engines: impl IntoIterator<Item = Timid>,
    question: impl FnOnce(&mut Solver, &crate::Board) -> T,
) -> T {
    let (model, folder) = (Model::embedded(model).unwrap(), tempfile::tempdir().unwrap());
    let board = model.blank_board(side, side).unwrap();
    let engines = engines.into_iter().map(|it| Arc::new(it) as Arc<dyn Engine>).collect();
    let settings = Settings { until: Until::Agreed, threads: 2, ..Settings::with_engines(engines) };
    let mut solver = Solver::new(model, settings);
    solver.keep_work(Some(Work { slice: Duration::from_secs(36_000), ..Work::new(folder.path()) }));
    question(&mut solver, &board)
}

#[test]
fn split_boards_have_their_published_optima() {
    // OEIS A075458, A227133, A104519, A006075, A369692 and A250000.
    let boards = [
        ("queen-domination", 6, Some(3)),
        ("no-square", 4, Some(12)),
        ("grid-domination", 5, Some(7)),
        ("knight-domination", 5, Some(5)),
        ("connected-domination", 4, Some(7)),
        ("peaceable-queens", 4, Some(2)),
    ];
    for (model, side, optimum) in boards {
        let engines = [timid("backtrack"), timid("sat")];
        let answer = ask((model, side), engines, |solver, board| solver.solve(board).unwrap());
        assert_eq!((answer.value, answer.crosscheck), (optimum, Crosscheck::Agreed), "{model}");
        assert!(
            answer.status == Status::Optimal && answer.work.unwrap().subproblems > 8,
            "{model}"
        );
    }
    let none =
        ask(("pentominoes", 4), [timid("sat")], |solver, board| solver.solve(board).unwrap());
    assert_eq!((none.status, none.crosscheck), (Status::Infeasible, Crosscheck::Unconfirmed));
}

#[test]
fn split_boards_have_their_published_counts() {
    // OEIS A000170 and A002562, and A002564 and A002563.
    for (board, all, distinct) in [(("queens", 7), 40_u8, 6_u8), (("queen-domination", 5), 186, 37)]
    {
        let engines = [timid("backtrack"), timid("sat")];
        let tally =
            ask(board, engines, |solver, board| solver.count(board, Question::Distinct).unwrap());
        assert_eq!((tally.total, tally.count), (Some(all.into()), Some(distinct.into())));
        assert!(tally.crosscheck == Crosscheck::Agreed && tally.work.unwrap().subproblems > 8);
    }
}

#[test]
fn one_subproblem_without_a_second_family_is_no_agreement() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let script: Script = |_| {
        (CALLS.fetch_add(1, Ordering::Relaxed) == 9).then(|| Claim::Declined("not this one".into()))
    };
    let engines = [timid("backtrack"), Timid { script, ..timid("sat") }];
    let answer =
        ask(("queen-domination", 6), engines, |solver, board| solver.solve(board).unwrap());
    assert_eq!((answer.status, answer.crosscheck), (Status::Optimal, Crosscheck::Unconfirmed));
}

#[test]
fn a_lie_about_a_subproblem_leaves_no_answer() {
    let lies: [Script; 2] = [
        |_| Some(Claim::Infeasible),
        |program| Some(Claim::Optimal(vec![false; program.num_vars()].into())),
    ];
    for script in lies {
        let engines = [timid("backtrack"), Timid { script, ..timid("sat") }];
        let answer =
            ask(("queen-domination", 6), engines, |solver, board| solver.solve(board).unwrap());
        assert_eq!((answer.value, answer.crosscheck), (None, Crosscheck::Disagreed));
    }
    let engines = [timid("backtrack"), Timid { surplus: 1, ..timid("sat") }];
    let tally =
        ask(("queens", 6), engines, |solver, board| solver.count(board, Question::All).unwrap());
    assert_eq!((tally.count, tally.crosscheck), (None, Crosscheck::Disagreed));
}

#[test]
fn a_stored_claim_counts_only_for_the_engine_that_made_it() {
    /// It calls the empty board optimal, with the only solution.
    struct Faulty(&'static str, Family);

    impl Engine for Faulty {
        fn name(&self) -> &str {
            self.0
        }

        fn family(&self) -> Family {
            self.1
        }

        fn solve(&self, program: &Program, _: &Request<'_>) -> Outcome {
            Claim::Optimal(vec![false; program.num_vars()].into()).into()
        }

        fn count(&self, _: &Program, _: i64, _: &Request<'_>) -> Result<BigUint, Unfinished> {
            Ok(1_u8.into())
        }
    }

    let model = Model::embedded("firenet").unwrap();
    let board = model.blank_board(3, 3).unwrap();
    for faulty in [Faulty("faulty", Family::Ilp), Faulty("sat", Family::Ilp)] {
        let (folder, faulty) = (tempfile::tempdir().unwrap(), Arc::new(faulty) as Arc<dyn Engine>);
        let count = |engines: Vec<Arc<dyn Engine>>| {
            let mut solver = Solver::new(model.clone(), Settings::with_engines(engines));
            solver.keep_work(Some(Work::new(folder.path())));
            let tally = solver.count(&board, Question::All).unwrap();
            (tally.value, tally.count, tally.crosscheck)
        };
        let sound = |name| engine::by_name(name).unwrap();
        assert_eq!(count(vec![faulty.clone()]).0, Some(0));
        // Three rooks, in 3! ways.
        let right = |crosscheck| (Some(3), Some(6_u8.into()), crosscheck);
        assert_eq!(count(vec![sound("sat")]), right(Crosscheck::Unconfirmed));
        assert_eq!(count(vec![faulty]), (None, None, Crosscheck::Disagreed));
        assert_eq!(count(vec![sound("backtrack")]), right(Crosscheck::Unconfirmed));
        assert_eq!(count(vec![sound("backtrack"), sound("sat")]), right(Crosscheck::Agreed));
    }
}

#[test]
fn the_whole_board_overruns_its_slice_only_while_checkpoints_are_ahead() {
    struct Slow(bool);

    impl Engine for Slow {
        fn name(&self) -> &str {
            "slow"
        }

        fn family(&self) -> Family {
            Family::Native
        }

        fn solve(&self, program: &Program, request: &Request<'_>) -> Outcome {
            request.observer.inspect(|observer| observer.checkpointing(self.0));
            let pauses = if fixed(program) > 0 {
                0
            } else if self.0 {
                40
            } else {
                usize::MAX
            };
            for _ in 0..pauses {
                std::thread::sleep(Duration::from_millis(20));
                if request.should_stop() {
                    return Claim::Stopped { limit: Limit::Time, best: None, bound: None }.into();
                }
            }
            engine::by_name("backtrack").unwrap().solve(program, request)
        }
    }

    for is_ahead in [true, false] {
        let (model, folder) =
            (Model::embedded("queen-domination").unwrap(), tempfile::tempdir().unwrap());
        let board = model.blank_board(6, 6).unwrap();
        let mut solver = Solver::new(model, Settings::with_engines(vec![Arc::new(Slow(is_ahead))]));
        solver.keep_work(Some(Work { slice: Duration::from_secs(12), ..Work::new(folder.path()) }));
        let answer = solver.solve(&board).unwrap();
        assert_eq!((answer.value, answer.work.unwrap().subproblems == 1), (Some(3), is_ahead));
    }
}

/// At least one of a ring's neighbours.
fn ring(length: usize) -> Program {
    let mut builder = Program::builder(Sense::Minimize);
    let vars: Vec<_> = (0..length).map(|_| builder.variable(1).unwrap()).collect();
    for at in 0..length {
        builder.row([(vars[at], 1), (vars[(at + 1) % length], 1)], Relation::AtLeast, 1).unwrap();
    }
    builder.build()
}

#[test]
fn a_cover_that_leaves_out_any_one_subproblem_is_refused() {
    let program = ring(24);
    for uses_symmetry in [false, true] {
        let (pieces, symmetries) = split(&program, uses_symmetry);
        let cubes: Vec<_> = pieces.iter().map(|piece| &piece.fixes.0[..]).collect();
        assert_eq!(check_cover(&program, &cubes, &symmetries), Ok(()));
        assert_eq!(check_cover(&program, &cubes, &[]).is_ok(), !uses_symmetry);
        for at in 0..cubes.len() {
            let (mut fewer, more) = (cubes.clone(), [&cubes[..], &[cubes[at]]].concat());
            fewer.remove(at);
            assert!(check_cover(&program, &fewer, &symmetries).is_err(), "{at}");
            assert!(check_cover(&program, &more, &symmetries).unwrap_err().contains("overlap"));
        }
    }
}

#[test]
fn a_cover_needs_a_true_symmetry_of_what_is_left() {
    let check = |cubes: &[&[i32]], fixed: &[i32], images: [usize; 6]| {
        let generators = vec![images.map(Var::new).to_vec()];
        check_cover(&ring(6), cubes, &[Symmetries { cube: Cube(fixed.to_vec()), generators }])
    };
    let (rotation, swap) = ([1, 2, 3, 4, 5, 0], [1, 0, 2, 3, 4, 5]);
    assert_eq!(check(&[&[1], &[-1, -4]], &[], rotation), Ok(()));
    assert!(check(&[&[1], &[-1, -2]], &[], swap).unwrap_err().contains("symmetry"));
    assert!(check(&[&[-1, -2]], &[], rotation).is_err());
    assert!(check(&[&[1], &[-1, 2]], &[], rotation).is_err());
    let below: &[&[i32]] = &[&[-1], &[1, 2], &[1, -2, -6]];
    assert_eq!(check(below, &[1], [0, 5, 4, 3, 2, 1]), Ok(()));
    assert!(check(below, &[], rotation).is_err() && check(below, &[1], rotation).is_err());
    // The first variable's neighbours are forced, and may stay where they are.
    assert_eq!(check(&[&[1], &[-1, 3], &[-1, -3, -5]], &[-1], [0, 1, 4, 3, 2, 5]), Ok(()));
    for damaged in [[0; 6], [9, 1, 2, 3, 4, 5]] {
        assert!(check(&[&[]], &[], damaged).is_err());
    }
    assert!(check(&[&[]], &[7], [0, 1, 2, 3, 4, 5]).is_err());
}

#[test]
fn a_split_by_symmetry_keeps_a_solution_of_each_cost() {
    let mut symmetric = 0;
    for seed in 0..300 {
        let (mut random, mut builder) =
            (fastrand::Rng::with_seed(seed), Program::builder(Sense::Minimize));
        let (length, step) = (10, random.usize(1..=2));
        let costs = [random.i64(-2..3), random.i64(-2..3)];
        let vars: Vec<_> =
            (0..length).map(|at| builder.variable(costs[at % step]).unwrap()).collect();
        // Each row comes with its rotations, but for a last one that may fix a variable.
        for _ in 0..random.usize(1..3) {
            let terms: Vec<_> =
                (0..3).map(|_| (random.usize(..length), random.i64(-1..3))).collect();
            let (relation, rhs) =
                ([Relation::AtLeast, Relation::AtMost][random.usize(..2)], random.i64(0..3));
            for by in (0..length).step_by(step) {
                let turned = terms.iter().map(|&(at, weight)| (vars[(at + by) % length], weight));
                builder.row(turned, relation, rhs).unwrap();
            }
        }
        builder.row([(vars[0], 1)], Relation::AtMost, random.i64(0..2)).unwrap();
        let program = builder.build();
        let (pieces, symmetries) = split(&program, true);
        if symmetries.is_empty() {
            continue;
        }
        symmetric += 1;
        let cubes: Vec<_> = pieces.iter().map(|piece| &piece.fixes.0[..]).collect();
        assert_eq!(check_cover(&program, &cubes, &symmetries), Ok(()), "seed {seed}");
        let all = (0..1 << length)
            .map(|bits| Vec::from_iter((0..length).map(|at| bits >> at & 1 == 1)).into());
        let solutions: Vec<Assignment> = all.filter(|it| program.accepts(it)).collect();
        let kept = solutions.iter().filter(|it| pieces.iter().any(|piece| piece.fixes.holds(it)));
        let cost = |solution| program.cost(solution);
        assert_eq!(
            BTreeSet::from_iter(kept.map(cost)),
            solutions.iter().map(cost).collect(),
            "seed {seed}"
        );
    }
    assert!(symmetric > 50, "{symmetric}");
}

/// Either check would take some 10¹¹ steps if it were quadratic.
#[test]
fn a_cover_with_a_huge_orbit_or_a_long_chain_of_forced_variables_is_checked() {
    const LENGTH: usize = 300_000;
    let symmetry = |images: &dyn Fn(usize) -> usize| {
        let generators = vec![(0..LENGTH).map(images).map(Var::new).collect()];
        [Symmetries { cube: Cube::default(), generators }]
    };
    let (none, rotation) =
        (Vec::from_iter((1..=LENGTH as i32).map(|it| -it)), |at| (at + 1) % LENGTH);
    assert_eq!(check_cover(&ring(LENGTH), &[&[1], &none], &symmetry(&rotation)), Ok(()));

    // From the third variable on, each forces the next, and the rows stand in the opposite order.
    let mut builder = Program::builder(Sense::Minimize);
    let vars: Vec<_> = (0..LENGTH).map(|_| builder.variable(1).unwrap()).collect();
    for pair in vars[2..].windows(2).rev() {
        builder.row([(pair[0], -1), (pair[1], 1)], Relation::AtLeast, 0).unwrap();
    }
    builder.row([(vars[2], 1)], Relation::AtLeast, 1).unwrap();
    let (chain, swap) = (builder.build(), symmetry(&|at| if at < 2 { 1 - at } else { at }));
    assert_eq!(check_cover(&chain, &[&[1], &[-1, -2]], &swap), Ok(()));
    let pieces = split(&chain, false).0;
    assert!(pieces.len() == 4 && pieces.iter().flat_map(|it| &it.fixes.0).all(|it| it.abs() <= 2));
}

#[test]
fn a_stop_ends_a_split_and_the_check_of_a_cover_and_is_no_disagreement() {
    let (program, stop) = (ring(100_000), Cancel::new());
    stop.cancel();
    let stopped = Request::default().with_cancel(Some(&stop));
    assert!(split::split(&program, &Cube::default(), None, true, stopped).0.is_empty());
    let generators = vec![(1..=100_000).map(|at| Var::new(at % 100_000)).collect()];
    let (symmetries, mut cover) =
        ([Symmetries { cube: Cube::default(), generators }], Cover::default());
    let none = Vec::from_iter((1..=100_000).map(|it| -it));
    let mut check =
        |limits| cover.check(&program, &[&[1], &none], &symmetries, &mut Meter::new(limits, 0));
    assert_eq!(check(stopped), Err(Unconfirmed::Stopped));
    assert_eq!(check(Request::default()), Ok(()));
    // The symmetry is now known, so this is the walk over the subproblems.
    assert_eq!(check(stopped), Err(Unconfirmed::Stopped));
}
