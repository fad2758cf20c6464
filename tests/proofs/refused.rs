//! Certificates that must be refused.

use std::fs;

use crate::{CITY, Folder};

#[track_caller]
pub fn assert_refused(folder: &Folder, puzzle: &str, board: &str, cause: &str) {
    let ended = folder.verify(&format!("{puzzle} --format json"), board);
    assert!(ended.code == 1 && ended.err.contains(cause), "expected `{cause}` in {ended:#?}");
    let report = &ended.json()[0];
    assert!(report["certified"] == false && report["value"].is_null(), "{report}");
}

/// Spoils one file of a good certificate.
#[track_caller]
fn spoil(ending: &str, change: impl FnOnce(&str) -> String, cause: &str) {
    let folder = Folder::proving("firenet", CITY);
    assert_eq!(folder.verify("firenet", CITY).code, 0);
    folder.edit(ending, change);
    assert_refused(&folder, "firenet", CITY, cause);
}

/// A proof with other steps and another conclusion. `SOLUTION` stands for the old one's.
fn rewritten(proof: &str, steps: &str, conclusion: &str) -> String {
    let solution = proof.rsplit_once(" : ").unwrap().1.split_once(';').unwrap().0;
    let conclusion = conclusion.replace("SOLUTION", solution);
    format!(
        "pseudo-Boolean proof version 3.0\n{steps}\noutput NONE;\nconclusion {conclusion};\n\
         end pseudo-Boolean proof;\n"
    )
}

#[test]
fn a_proof_that_is_cut_short_is_refused() {
    let length = Folder::proving("firenet", CITY).read("pbp").len();
    let last_line = "end pseudo-Boolean proof;\n".len();
    for kept in [0, 20, length / 2, length - last_line - 8, length - last_line, length - 2] {
        spoil("pbp", |proof| proof[..kept].into(), "VeriPB refused it");
    }
}

#[test]
fn a_certificate_of_another_puzzle_is_refused() {
    let folder = Folder::proving("firenet", CITY);
    assert_refused(&folder, "firenet", &CITY.replace("XX", "X."), "written for another board");
    assert_refused(&folder, "firenet", &CITY.replacen("..", ".X", 1), "written for another board");
    assert_refused(&folder, "knights", CITY, "written for another model");
    assert_refused(&folder, "firenet --bound 5", CITY, "another --given or --bound");
    let folder = Folder::proving("lights", "...\n...\n...\n");
    assert_refused(&folder, "lights --set specials=0", "...\n...\n...\n", "other parameters");
}

#[test]
fn the_proof_of_another_board_is_refused_with_the_right_formula() {
    let other = Folder::proving("firenet", "X...\n.X..\n..X.\n....\n").read("pbp");
    spoil("pbp", |_| other, "VeriPB refused it");
}

#[test]
fn a_claim_of_another_value_is_refused() {
    spoil("pbp", |proof| proof.replace(" -5 :", " -6 :"), "VeriPB refused it");
    spoil("pbp", |proof| proof.replace(" -5 :", " -4 :"), "VeriPB refused it");
    spoil("pbp", |proof| rewritten(proof, "", "BOUNDS INF INF"), "VeriPB refused it");
    spoil("json", |it| it.replace("\"value\": 5", "\"value\": 6"), "the optimum is 5");
    spoil("json", |it| it.replace("\"offset\": 0", "\"offset\": 1"), "sign or offset");
}

#[test]
fn a_proof_of_loose_bounds_or_of_nothing_is_refused() {
    spoil("pbp", |proof| proof.replace("BOUNDS -5", "BOUNDS -6"), "-6 <= obj <= -5");
    spoil("pbp", |proof| rewritten(proof, "", "NONE"), "does not settle the optimum");
}

#[test]
fn a_proof_from_an_unchecked_assumption_is_refused() {
    for conclusion in ["BOUNDS -5 -5 : SOLUTION", "BOUNDS INF INF"] {
        spoil("pbp", |proof| rewritten(proof, "a >= 1;", conclusion), "unchecked assumptions");
    }
}

#[test]
fn a_formula_that_is_not_the_program_is_refused() {
    let first_row = "-1 x2 -1 x3 >= -1 ;\n";
    let changes = [
        (first_row, "", "it lacks a row of the rule: no blockhouse can shoot another"),
        (first_row, "-1 x2 -1 x3 >= 0 ;\n", "the board has no such row"),
        (first_row, "-1 x2 -1 x3 = -1 ;\n", "the board has no such row"),
        (first_row, "-1 x2 -1 x3 >= -1 ;\n-1 x1 >= 0 ;\n", "the board has no such row"),
        (first_row, "-1 x2 -1 x3 >= -1 ; -1 x1 >= 0 ;\n", "a term is not a number"),
        (first_row, "-1 x2 -1 x03 >= -1 ;\n", "no comment names `x03`"),
        (first_row, "-1 x2 -1 ~x3 >= -1 ;\n", "no comment names `~x3`"),
        (first_row, "* note\r-1 x1 >= 0 ;\n", "control character"),
        (first_row, "min: ;\n", "a second objective"),
        ("min: -1 x1", "min: -2 x1", "the objective is not the board's"),
        ("min:", "* min:", "it lacks the objective"),
        ("* x2:", "* x1:", "`x1` is named twice"),
        ("blockhouse_r1_c3", "blockhouse_r1_c1", "the board has no variable"),
    ];
    for (old, new, cause) in changes {
        spoil("opb", |formula| formula.replacen(old, new, 1), cause);
    }
}

#[test]
fn a_missing_file_is_named_and_the_other_boards_are_checked() {
    let boards = format!("{CITY}\n.\n");
    for ending in ["opb", "pbp", "json"] {
        let folder = Folder::proving("firenet", &boards);
        fs::remove_file(folder.path(ending)).unwrap();
        let ended = folder.verify("firenet", &boards);
        assert!(ended.code == 1 && ended.err.contains(&format!("board-1.{ending}")), "{ended:?}");
        assert!(ended.out.ends_with("certified optimal: 1\n"), "{ended:?}");
    }
}

#[test]
fn a_later_format_version_is_named() {
    let folder = Folder::proving("firenet", CITY);
    folder.edit("json", |_| r#"{"format_version": 7}"#.into());
    folder.verify("firenet", CITY).assert_refused("format version 7");
}
