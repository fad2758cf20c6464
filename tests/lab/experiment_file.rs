//! The experiment file: its faults, and the ways in which people save it.

use crate::{Desk, EIGHT_RUNS};

#[test]
fn a_fault_is_refused_with_its_line_before_anything_is_written() {
    let faults = [
        (
            "time_limit",
            "time_limt",
            "line 3: there is no key `time_limt` here; did you mean `time_limit`?",
        ),
        ("densities", "densitys", "line 8: there is no key `densitys`"),
        ("\"ilp\"", "\n\"ilpp\"", "line 3: there is no engine `ilpp`"),
        ("\"sat\"", "\"sat:amo=lader\"", "line 2: engine `sat`: `amo` cannot be `lader`"),
        ("\"sat\"", "\"all\"", "line 2: a run has one engine"),
        ("\"sat\", \"ilp\"", "", "line 2: this list is empty"),
        ("firenet", "firnet", "line 6: there is no model `firnet`"),
        ("60", "0", "line 3: a time limit"),
        ("60", "nan", "line 3: a time limit"),
        ("time_limit = 60", "repeats = 0", "line 3"),
        ("time_limit = 60", "repeats = 4000000000", "line 5: the experiment is past the limit"),
        ("time_limit = 60", "format = 2", "line 3: this release reads format 1"),
        ("[3, 4]", "[3, \"4y\"]", "line 7: write a side"),
        ("[3, 4]", "[3, -4]", "line 7: a size is"),
        ("[3, 4]", "[999999999]", "past the limit"),
        ("0.25", "25", "line 8: a density is from 0 to 1"),
        ("[1, 2]", "{ from = 1, to = 999999999999 }", "line 5: the experiment is past the limit"),
        ("[1, 2]", "{ from = 2, to = 1 }", "line 9: there is no seed"),
        ("seeds = [1, 2]", "set = { walls = 1 }", "line 9: the model has no parameter `walls`"),
        ("seeds = [1, 2]", "tile = { wal = '#' }", "line 9: the model has no tile `wal`"),
        ("sizes = [3, 4]", "", "line 5: boards come either from `files` or from `sizes`"),
        ("sizes = [3, 4]", "files = ['a.in']", "line 7: `densities`"),
        ("\"firenet\"", "“firenet”", "straight quotes"),
    ];
    let desk = Desk::new();
    for (good, bad, cause) in faults {
        desk.write("e.toml", EIGHT_RUNS.replace(good, bad));
        desk.run("experiment run e.toml --out out").assert_refused(cause);
        assert!(!desk.path("out").exists(), "{bad}");
    }
}

#[test]
fn a_fault_in_a_board_file_names_both_files() {
    let desk =
        Desk::with_experiment("engines = ['sat']\n[[boards]]\nmodel = 'firenet'\nfiles = ['a.in']");
    desk.run("experiment run e.toml --out out")
        .assert_refused("e.toml, line 4: a.in: No such file");
    desk.write("a.in", "..\n.?\n");
    desk.run("experiment run e.toml --out out").assert_refused("e.toml, line 4: a.in, line 2");
}

#[test]
fn the_way_it_is_saved_changes_no_run() {
    let desk = Desk::with_experiment(EIGHT_RUNS);
    let clean = desk.experiment(0);
    let windows = format!("\u{feff}{}", EIGHT_RUNS.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    let savings: [Vec<u8>; 6] = [
        windows.clone().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        EIGHT_RUNS.replace('\n', "\r").into(),
        EIGHT_RUNS.trim_end().into(),
        format!("{EIGHT_RUNS}\u{1a}").into(),
    ];
    for saving in savings {
        desk.write("e.toml", saving);
        let ended = desk.run("experiment run e.toml --out out");
        assert!(
            ended.code == 0 && ended.err.contains("8 of 8 runs are recorded already"),
            "{ended:?}"
        );
    }
    assert_eq!(desk.records("out"), clean);
}
