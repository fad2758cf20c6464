//! Any text as a model and, after a NUL, as a `--given` file. What compiles is solved on a small board.

#![no_main]

use std::time::Duration;

use gridproof::{Crosscheck, Model, Settings, Solver, engine};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let (source, given) = text.split_once('\0').unwrap_or((&text, ""));
    let Ok(mut model) = Model::parse(source) else { return };
    let _ = model.give(given);
    let board = model.blank_board(2, 3).unwrap();
    assert_eq!(model.board(board.to_string().lines()).as_ref(), Ok(&board));

    let mut settings = Settings::with_engines(vec![engine::by_name("auto").unwrap()]);
    settings.time_limit = Some(Duration::from_millis(20));
    if let Ok(answer) = Solver::new(model, settings).solve(&board) {
        assert_ne!(answer.crosscheck, Crosscheck::Disagreed, "{answer:?}");
    }
});
