//! Certificates of random models on random boards, and the reading of VeriPB's verdict.

use std::sync::Arc;

use super::checker::verdict;
use super::*;
use crate::engine::{self, Cancel};
use crate::model::random::random_puzzle;
use crate::program::Sense;
use crate::solve::{Settings, Solver};

#[test]
fn veripb_confirms_the_answers_to_random_models() {
    let Some(checker) = Checker::for_test() else { return };
    let folder = tempfile::tempdir().unwrap();
    let certifier = Certifier::new(engine::by_name("auto").unwrap(), folder.path(), Cancel::new());
    let certifier = Arc::new(certifier);
    let (mut infeasible, mut empty, mut with_auxiliaries) = (0, 0, 0);
    for seed in 0..600 {
        let puzzle = random_puzzle(seed);
        let shown = format!("seed {seed}\n{}\n{}", puzzle.model, puzzle.board);
        let mut model = Model::parse(&puzzle.model).unwrap();
        let board = model.board(puzzle.board.lines()).unwrap();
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
        let mut solver =
            Solver::with_prover(Arc::new(model.clone()), settings, Some(certifier.clone()));
        assert_eq!(solver.solve(&board).unwrap().value, expected, "{shown}");

        let subject = Subject { model: &model, board: &board, ground: solver.ground() };
        let proved = certifier
            .file(subject, 1, Meter::default())
            .and_then(|certificate| certificate.verify(subject, &checker, Meter::default()));
        assert_eq!(proved.map_err(|failure| failure.to_string()), Ok(expected), "{shown}");
        let num_vars = subject.ground.program().num_vars();
        infeasible += usize::from(expected.is_none());
        empty += usize::from(num_vars == 0);
        with_auxiliaries += usize::from(num_vars > subject.ground.placements().len());
    }
    assert!(infeasible > 0 && empty > 0 && with_auxiliaries > 0);
}

#[test]
fn only_one_verdict_of_equal_bounds_counts() {
    let tight = "Running VeriPB version 3.0.2\ns VERIFIED BOUNDS -2 <= obj <= -2\n";
    assert_eq!(verdict(true, tight), Ok(Some(-2)));
    assert_eq!(verdict(true, "s VERIFIED BOUNDS INF <= obj <= INF\n"), Ok(None));
    assert!(verdict(false, tight).is_err());
    for output in [
        "",
        "s VERIFIED NO CONCLUSION\n",
        "s VERIFIED SATISFIABLE\n",
        "s VERIFIED BOUNDS -3 <= obj <= -2\n",
        "s VERIFIED BOUNDS 1 <= obj <= INF\n",
        &format!("{tight}{tight}"),
        &format!("{tight}Warning: The proof used unchecked assumptions.\n"),
    ] {
        assert!(verdict(true, output).is_err(), "{output}");
    }
}
