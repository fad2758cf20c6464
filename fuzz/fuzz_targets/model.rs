//! Any text as a model, after a NUL as a `--given` file, and after another as a board. What compiles is solved on that
//! board, or on a small blank one.

#![no_main]

use std::time::Duration;

use gridproof::{Crosscheck, Model, Settings, Solver, engine};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let (source, given) = text.split_once('\0').unwrap_or((&text, ""));
    let (given, file) = given.split_once('\0').unwrap_or((given, ""));
    let Ok(mut model) = Model::parse(source) else { return };
    let _ = model.give(given);
    let blank = model.blank_board(2, 3);
    if let Ok(blank) = &blank {
        assert_eq!(model.board(blank.to_string().lines()).as_ref(), Ok(blank));
    }
    let Ok(board) = model.board(file.lines()).or(blank) else { return };

    let mut settings = Settings::with_engines(vec![engine::by_name("auto").unwrap()]);
    settings.time_limit = Some(Duration::from_millis(20));
    if let Ok(answer) = Solver::new(model, settings).solve(&board) {
        assert_ne!(answer.crosscheck, Crosscheck::Disagreed, "{answer:?}");
    }
});
