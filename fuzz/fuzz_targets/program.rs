//! Any bytes as a program, and after a NUL as a solution of it. A small program is solved, and its answer refereed.

#![no_main]

use std::time::Duration;

use gridproof::{Crosscheck, Model, Settings, Solver, engine};

const MOST_VARIABLES: usize = 1000;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let Ok(model) = Model::read_program(parts.next().unwrap_or_default()) else { return };
    if model.program_file().unwrap().num_vars() > MOST_VARIABLES {
        return;
    }
    let plain = model.program_file().unwrap().to_string();
    let again = Model::read_program(plain.as_bytes()).unwrap();
    assert_eq!(again.program_file().unwrap().to_string(), plain);

    let board = model.program_board().unwrap();
    let mut settings = Settings::with_engines(vec![engine::by_name("auto").unwrap()]);
    settings.time_limit = Some(Duration::from_millis(20));
    let mut solver = Solver::new(model, settings);
    let _ = solver.verify_solutions(&board, parts.next().unwrap_or_default());
    let Ok(solved) = solver.decide(&board) else { return };
    let answer = solved.answer();
    assert_ne!(answer.crosscheck, Crosscheck::Disagreed, "{answer:?}");
    if answer.status.is_proved() {
        let output = solved.competition_output().unwrap();
        let judged = solver.verify_solutions(&board, output.as_bytes()).unwrap();
        assert!(judged[0].legal != Some(false) && judged[0].false_claims.is_empty(), "{judged:?}");
    }
});
