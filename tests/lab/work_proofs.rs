//! The certificates of split boards.

use serde_json::{Value, json};

use crate::Desk;
use crate::common::Ended;
use crate::work::{QUEENS, SPLIT};

fn prove(board: &str, options: &str) -> Desk {
    let desk = Desk::new();
    desk.answer(&format!("solve {board} --engine backtrack {SPLIT} --proof p {options}"));
    desk
}

fn record(desk: &Desk) -> Value {
    serde_json::from_str(&desk.read("p/board-1.json")).unwrap()
}

#[track_caller]
fn assert_not_certified(ended: Ended, cause: &str) {
    assert!(ended.code == 1 && ended.err.contains(cause), "expected `{cause}` in {ended:#?}");
}

#[test]
fn split_boards_are_certified() {
    let boards = [
        (QUEENS, "certified optimal: 5"),
        ("no-square --size 5", "certified optimal: 17"),
        ("connected-domination --size 5", "certified optimal: 11"),
        ("queen-domination --size 8 --bound 4", "certified infeasible"),
        ("pentominoes --size 4", "certified infeasible"),
        ("costas --size 8", "certified solvable"),
    ];
    for (board, verdict) in boards {
        let desk = prove(board, "--require certified");
        std::fs::remove_dir_all(desk.path("w")).unwrap();
        let ended = desk.run(&format!("verify {board} --proof p"));
        assert!(ended.code == 0 && ended.out.contains(verdict), "{ended:#?}");
    }
}

#[test]
fn a_changed_certificate_is_refused() {
    let desk = prove(QUEENS, "");
    let (sound, cover) = (record(&desk), desk.read("p/board-1.pbp"));
    let verify = |change: &dyn Fn(&mut Value)| {
        let mut record = sound.clone();
        change(&mut record["split"]);
        desk.write("p/board-1.json", record.to_string());
        desk.run(&format!("verify {QUEENS} --proof p"))
    };
    let parts = sound["split"]["subproblems"].as_array().unwrap();
    // A copy of its neighbour takes its place, so that the proof of the cover still finds as many clauses.
    for at in [0, parts.len() / 2, parts.len() - 1] {
        let ended =
            verify(&|split| split["subproblems"][at] = parts[(at + 1) % parts.len()].clone());
        assert_not_certified(ended, "not shown to cover the board");
    }
    let fewer = json!(parts[1..]);
    assert_not_certified(
        verify(&|split| split["subproblems"] = fewer.clone()),
        "not shown to cover",
    );
    assert_not_certified(
        verify(&|split| split["solution"] = json!([1])),
        "its solution breaks a rule",
    );
    assert_not_certified(
        verify(&|split| split["subproblems"][0]["below"] = json!(4)),
        "may hold a better",
    );
    assert_not_certified(
        verify(&|split| split["subproblems"][0]["cuts"] = json!([[1]])),
        "is no cut",
    );
    assert_not_certified(verify(&|split| split["subproblems"][0]["fixes"] = json!([65])), "lacks");
    assert_not_certified(
        verify(&|split| split["subproblems"][0]["proof"] = json!("lost")),
        "there is no",
    );
    let claim_more = |split: &mut Value| {
        split["subproblems"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|it| it["below"] = json!(6));
    };
    assert_not_certified(verify(&claim_more), "VeriPB refused it");
    assert_eq!((verify(&|_| {}).code, desk.read("p/board-1.pbp")), (0, cover));
}

#[test]
fn discarded_proofs_are_reported_and_never_certified() {
    let desk = prove(QUEENS, "--discard-proofs");
    let folders =
        [desk.path("p/board-1.parts"), desk.journal("proof").unwrap().with_file_name("proofs")];
    assert!(folders.iter().all(|folder| folder.read_dir().unwrap().next().is_none()));
    let verify = format!("verify {QUEENS} --proof p");
    let ended = desk.run(&verify);
    assert!(ended.code == 3 && ended.out.contains("optimal: 5; the cover holds"), "{ended:#?}");
    assert!(
        ended.out.contains("checked earlier") && !(ended.out + &ended.err).contains("certified")
    );
    assert_eq!(desk.run(&format!("{verify} --format json")).json()[0]["certified"], false);

    let mut changed = record(&desk);
    changed["split"]["subproblems"][0] = changed["split"]["subproblems"][1].clone();
    desk.write("p/board-1.json", changed.to_string());
    assert_not_certified(desk.run(&verify), "not shown to cover the board");

    desk.answer(&format!("solve {QUEENS} --engine backtrack {SPLIT} --proof p"));
    assert_eq!(desk.run(&verify).code, 0);
}

#[test]
fn a_board_with_a_start_is_certified_whole_or_split() {
    let (desk, solve) = (Desk::new(), format!("solve {QUEENS} --engine backtrack"));
    desk.write("start", desk.run(&format!("{solve} --format grid")).out);
    for options in ["--format json", SPLIT] {
        let answer = desk.answer(&format!("{solve} {options} --start start --require certified"));
        assert_eq!((&answer["value"], &answer["certified"]), (&5.into(), &true.into()));
    }
}
