//! Certificates of random models on random boards.

use std::sync::Arc;

use gridproof_host::veripb::Checker;
use gridproof_program::Sense;
use gridproof_puzzle::ground::Ground;
use gridproof_puzzle::model::random::random_puzzle;

use super::*;
use crate::engine::{self};
use crate::solve::Solver;
use crate::{Model, Settings};

#[test]
fn veripb_confirms_the_answers_to_random_models() {
    let Some(_) = gridproof_conformance::tool_or_skip(Checker::find(None)) else { return };
    let folder = tempfile::tempdir().unwrap();

    let (mut infeasible, mut empty, mut with_auxiliaries) = (0, 0, 0);
    for seed in 0..600 {
        let puzzle = random_puzzle(seed);
        let shown = format!("seed {seed}\n{}\n{}", puzzle.model, puzzle.board);
        let mut model = Model::parse(&puzzle.model).unwrap();
        let board = model.board(puzzle.board.lines()).unwrap();
        // Arithmetic within loops over groups makes a few programs huge.
        if Ground::new(&model, &board).unwrap().program().num_vars() > 1000 {
            continue;
        }
        let settings = Settings::with_engines(vec![engine::by_name("sat").unwrap()]);
        let mut expected =
            Solver::new(model.clone(), settings.clone()).solve(&board).unwrap().value;
        // Every other board is asked for a value around its optimum.
        let bound = expected.unwrap_or(0) + (seed as i64 / 2 % 5 - 2);
        if seed % 2 == 1 && model.bound(bound).is_ok() {
            let is_met = |&value: &i64| {
                if model.sense() == Sense::Maximize { value >= bound } else { value <= bound }
            };
            expected = expected.filter(is_met);
        }
        // Every third proof is written after the race, and the others in it.
        let prover = (seed % 3 > 0).then(|| Prover::new(&settings, folder.path()));
        let mut solver = Solver::with_prover(Arc::new(model), settings, prover);
        let mut solved = solver.decide(&board).unwrap();
        solved.certify(folder.path(), 1).expect(&shown);
        assert_eq!((solved.answer().value, solved.answer().certified), (expected, true), "{shown}");

        let subject = solved.subject();
        let num_vars = subject.ground.program().num_vars();
        infeasible += usize::from(expected.is_none());
        empty += usize::from(num_vars == 0);
        with_auxiliaries += usize::from(num_vars > subject.ground.placements().len());
    }
    assert!(infeasible > 0 && empty > 0 && with_auxiliaries > 0);
}
