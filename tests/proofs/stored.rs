//! Certificates that releases wrote, and `verify --proof` without a model.
//!
//! The files in `version-N` are never written anew: they stand for the certificates that users have kept.

use std::fs;

use serde_json::json;

use crate::common::{Scratch, root, run};
use crate::{CITY, Folder};

/// Each folder with the arguments that name its puzzle, in which `DIR` is that folder, and with its verdict.
const STORED: [(&str, &str, &str); 15] = [
    ("1/lights", "lights DIR/board.txt", "optimal: 3"),
    ("1/watchtowers", "watchtowers DIR/board.txt", "optimal: 12"),
    ("1/sudoku", "sudoku DIR/board.txt", "solvable"),
    ("1/star-battle", "star-battle DIR/board.txt", "solvable"),
    ("1/skyscrapers", "skyscrapers DIR/board.txt", "solvable"),
    // The release took a file without a total to have ten mines.
    ("1/minesweeper", "minesweeper DIR/board.txt", "infeasible"),
    ("1/minesweeper-2412597", "minesweeper DIR/board.txt --set mines=-1", "infeasible"),
    (
        "1/added-rules",
        "firenet DIR/board.txt --tile wall=* --given DIR/given.txt --bound 3 --symmetric diagonal",
        "optimal: 5",
    ),
    // The release had a square for this triangle.
    ("1/hexagon-rooks", "hexagon-rooks --size 3", "optimal: 2"),
    ("2/masyu", "masyu DIR/board.txt", "solvable"),
    ("2/hashi", "hashi DIR/board.txt", "solvable"),
    ("3/knapsack", "--program DIR/knapsack.opb", "optimal: 11"),
    ("4/queen-domination", "queen-domination --size 4", "optimal: 2"),
    ("5/connected-domination", "connected-domination --size 2x8", "optimal: 8"),
    ("6/pentomino-exclusion", "pentomino-exclusion --size 3", "optimal: 3"),
];

fn copy_of(stored: &str) -> Folder {
    let folder = Folder::new();
    for ending in ["json", "opb", "pbp"] {
        let source = root().join(format!("tests/proofs/version-{stored}/board-1.{ending}"));
        fs::copy(source, folder.path(ending)).unwrap();
    }
    folder
}

#[test]
fn certificates_of_every_format_version_verify_with_and_without_their_model() {
    for (folder, puzzle, verdict) in STORED {
        for puzzle in [puzzle, ""] {
            let arguments = format!("verify {puzzle} --proof DIR");
            let ended =
                run(&arguments.replace("DIR", &format!("tests/proofs/version-{folder}")), "");
            let is_certified = ended.out.contains(&format!(": certified {verdict}\n"));
            assert!(ended.code == 0 && is_certified, "{folder}: {ended:#?}");
        }
    }
}

#[test]
fn a_program_that_a_certificate_does_not_hold_must_be_named() {
    let folder = "tests/proofs/version-3/petersen";
    let ended = run(&format!("verify --program {folder}/petersen.gr --proof {folder}"), "");
    assert!(ended.out.ends_with("certified optimal: 3\n"), "{ended:#?}");
    run(&format!("verify --proof {folder}"), "").assert_refused("`--program FILE`");
    let changed = copy_of("3/knapsack");
    changed.edit("opb", |formula| format!("{formula}+1 x1 >= 0 ;\n"));
    changed.verify("", "").assert_refused("`--program FILE`");
}

#[test]
fn only_a_released_text_takes_the_place_of_an_embedded_model() {
    let (folder, puzzle) = (copy_of("1/minesweeper-2412597"), "minesweeper --set mines=-1");
    let said = folder.verify(puzzle, "1-\n--\n").out;
    assert!(
        said.contains("under an earlier release's text of `minesweeper` (mines = -1)"),
        "{said}"
    );
    let json = folder.verify(&format!("{puzzle} --format json"), "1-\n--\n").json();
    assert_eq!(json[0]["earlier_text"], true);
    assert!(folder.verify("", "").out.contains("model: an earlier release's text of the embedded"));

    crate::refused::assert_refused(&folder, puzzle, "1-\n-1\n", "another board");
    crate::refused::assert_refused(&folder, "minesweeper --set mines=1", "1-\n--\n", "parameters");
    folder.edit("json", |record| record.replace("param mines", "# Mine.\\nparam mines"));
    crate::refused::assert_refused(&folder, puzzle, "1-\n--\n", "another model");
    assert!(folder.verify("", "").out.contains("model: not the text of any embedded model"));
}

#[test]
fn without_a_model_it_says_what_each_certificate_is_about() {
    let given = Scratch::new("forbid  blockhouse 1, 1 # Not here.\n");
    let puzzle = format!("firenet --tile wall=* --given {given} --bound 1");
    let folder = Folder::proving(&puzzle, &format!("{CITY}\n.*.\n"));
    let ended = folder.verify("", "");
    let second = "certified optimal: 1\n  model: the embedded `firenet`\n  added to tile: wall = *\n  \
        added rule: forbid blockhouse 1, 1\n  added rule: the value is at least 1\n  board:\n    .*.\n";
    assert!(ended.code == 0 && ended.out.ends_with(second), "{ended:#?}");
    let lines = folder.verify("--format json", "").json();
    assert_eq!((lines.len(), &lines[1]["puzzle"]["board"]), (2, &json!([".*."])));
    assert_eq!(lines[1]["embedded"], json!({ "name": "firenet", "is_current": true }));

    folder.verify("--bound 3", "").assert_refused("no model is named");
    let empty = Folder::new().verify("", "");
    assert!(empty.code == 1 && empty.err.contains("there is no certificate"), "{empty:#?}");
}

#[test]
fn a_record_that_misstates_its_puzzle_is_refused() {
    let changes = [
        ("\".*..\"", "\"....\"", 1, "board-1.opb"),
        ("place blockhouse 1 2", "place blockhouse 1 3", 1, "no such row"),
        ("<= 1", "<= 2", 1, "no such row"),
        ("at least 3", "at most 3", 2, "`the value is at most 3` cannot be rebuilt"),
        ("forbid blockhouse 4 4", "the solution", 2, "`the solution` cannot be rebuilt"),
        ("\".*..\"", "\".?..\"", 2, "its board cannot be read"),
        ("maximize count", "maximise it count", 2, "its model cannot be read"),
    ];
    for (old, new, code, cause) in changes {
        let folder = copy_of("1/added-rules");
        folder.edit("json", |record| record.replace(old, new));
        let ended = folder.verify("", "");
        assert!(ended.code == code && ended.err.contains(cause), "{new}: {ended:#?}");
        assert!(ended.out.contains("not certified"), "{ended:#?}");
    }
    let folder = copy_of("1/added-rules");
    fs::remove_file(folder.path("json")).unwrap();
    assert_eq!(folder.verify("", "").code, 1);
}
