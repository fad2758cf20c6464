//! Splits that do not depend on the clock, honest and otherwise.

use std::sync::atomic::{AtomicUsize, Ordering};

use gridproof_program::{Claim, Limit, Outcome, Program, Relation, Sense, Var};
use num_bigint::BigUint;

use super::*;
use crate::engine::{self, Engine, Family, Request, Unfinished};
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
        if fixed(program) < 2 && !split::split(program, &Cube::default(), &[], None).is_empty() {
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

/// At least one of a ring's neighbours, with its rotations.
fn ring(length: usize) -> (Program, Vec<Vec<Var>>) {
    let mut builder = Program::builder(Sense::Minimize);
    let vars: Vec<_> = (0..length).map(|_| builder.variable(1).unwrap()).collect();
    let turned = |by: usize| Vec::from_iter((0..length).map(|at| vars[(at + by) % length]));
    for (&one, next) in vars.iter().zip(turned(1)) {
        builder.row([(one, 1), (next, 1)], Relation::AtLeast, 1).unwrap();
    }
    (builder.build(), (1..length).map(turned).collect())
}

#[test]
fn a_cover_that_leaves_out_any_one_subproblem_is_refused() {
    let (program, rotations) = ring(24);
    for symmetries in [&[][..], &rotations] {
        let pieces = split::split(&program, &Cube::default(), symmetries, None);
        let cubes: Vec<_> = pieces.iter().map(|piece| &piece.fixes.0[..]).collect();
        assert_eq!(cover::check(&program, &cubes, symmetries), Ok(()));
        assert_eq!(cover::check(&program, &cubes, &[]).is_ok(), symmetries.is_empty());
        for at in 0..cubes.len() {
            let (mut fewer, more) = (cubes.clone(), [&cubes[..], &[cubes[at]]].concat());
            fewer.remove(at);
            // Under symmetry another subproblem may hold the images of the one that is missing.
            let is_refused = cover::check(&program, &fewer, symmetries).is_err();
            assert!(is_refused || !symmetries.is_empty() && holds_an_image_of_all(&fewer), "{at}");
            assert!(cover::check(&program, &more, symmetries).unwrap_err().contains("overlap"));
        }
    }
}

/// Whether each sampled assignment of the ring of 24 has a rotation in some subproblem.
fn holds_an_image_of_all(cubes: &[&[i32]]) -> bool {
    let mut random = fastrand::Rng::with_seed(1);
    (0..20_000).all(|_| {
        let bits = random.u32(..) & random.u32(..) ^ if random.bool() { 0 } else { u32::MAX };
        let meets =
            |by: u32, it: i32| (bits >> ((it.unsigned_abs() + by) % 24) & 1 == 1) == (it > 0);
        (0..24).any(|by| cubes.iter().any(|cube| cube.iter().all(|&it| meets(by, it))))
    })
}

#[test]
fn a_cover_needs_a_true_symmetry_that_keeps_what_is_fixed() {
    let ((program, rotations), swap) = (ring(4), [1, 0, 2, 3].map(Var::new).to_vec());
    assert_eq!(cover::check(&program, &[&[1], &[-1, -2]], &rotations), Ok(()));
    assert!(cover::check(&program, &[&[1], &[-1, -2]], &[swap]).unwrap_err().contains("symmetry"));
    assert!(cover::check(&program, &[&[-1, -2]], &rotations).is_err());
    assert!(cover::check(&program, &[&[-1], &[1, 2], &[1, -2, -3]], &rotations).is_err());
}
