//! What `solve --proof` leaves behind, and when it does not run.

use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};

use crate::common::{Scratch, command, finish, quoted, run};
use crate::{CITY, Folder};

#[test]
fn each_board_gets_three_files_that_say_what_they_are() {
    let folder = Folder::new();
    let ended = folder.solve("lights --set specials=0 --format json", "#..\n.#.\n\n.\n");
    assert!(ended.json().iter().all(|answer| answer["certified"] == false), "{ended:?}");
    let names = [1, 2].map(|board| ["json", "opb", "pbp"].map(|it| format!("board-{board}.{it}")));
    assert_eq!((ended.code, folder.names()), (0, names.concat()));

    let record: Value = serde_json::from_str(&folder.read("json")).unwrap();
    assert_eq!(record["format_version"], 1);
    assert_eq!(record["board"], json!(["#..", ".#."]));
    assert_eq!(record["parameters"], json!({"specials": 0}));
    assert_eq!(record["objective"], json!({"sense": "minimize", "sign": 1, "offset": 0}));
    assert!(record["model"].as_str().unwrap().contains("puzzle \"Lights Against Dudely\""));
    let formula = folder.read("opb");
    assert!(formula.contains("\n* x1: lamp_r1_c2\n"), "{formula}");
    assert!(formula.contains("\n* rule: every fragile room is lit, cell "), "{formula}");
}

#[test]
fn the_prover_goes_on_when_a_race_is_over() {
    let folder = Folder::new();
    let ended = folder.solve("grid-domination --size 8 --patience 0", "");
    assert_eq!((ended.code, folder.names().len()), (0, 3), "{ended:?}");
}

#[test]
fn a_board_without_a_proof_exits_3_and_leaves_no_file() {
    let folder = Folder::new();
    let ended = folder.solve("queen-domination --size 19 --engine auto --time-limit 0.05", "");
    assert!(ended.code == 3 && ended.err.contains("no certificate: the time limit"), "{ended:?}");
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
fn a_stopped_run_keeps_an_earlier_certificate_only_if_it_is_the_boards() {
    let folder = Folder::proving("queen-domination --size 8", "");
    assert_eq!(folder.solve("queen-domination --size 8 --time-limit 0", "").code, 3);
    assert_eq!(folder.names().len(), 3);
    assert_eq!(folder.solve("queen-domination --size 19 --time-limit 0", "").code, 3);
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
fn an_interrupted_proof_leaves_no_file() {
    let folder = Folder::new();
    // The grid is solved at once, and its proof is very long.
    let arguments = "solve grid-domination --size 16 --engine auto --proof";
    let mut child = command(&format!("{arguments} {}", quoted(folder.0.path()))).spawn().unwrap();
    let mut sightings = 0;
    while sightings < 5 && child.try_wait().unwrap().is_none() {
        sightings = if folder.names().is_empty() { 0 } else { sightings + 1 };
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(
        Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success()
    );
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(3));
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
fn what_cannot_give_a_certificate_is_a_usage_error() {
    let folder = Folder::new();
    folder.solve("firenet --engine sat,ilp", CITY).assert_refused("needs a native engine");
    folder.solve("firenet --shuffle 1", CITY).assert_refused("cannot go with `--shuffle`");
    run("solve firenet --engine ilp --require certified", CITY).assert_refused("a native engine");
    let file = Scratch::new("");
    run(&format!("solve firenet --proof {file}"), CITY).assert_refused("cannot write to");
    run("verify firenet --proof no/such/folder", CITY).assert_refused("cannot read no/such/folder");
}

#[test]
fn the_checker_needs_nothing_on_the_path_and_a_named_one_must_exist() {
    let folder = Folder::proving("firenet", CITY);
    let verify = format!("verify firenet --proof {}", quoted(folder.0.path()));
    for arguments in [&verify, "solve firenet --require certified"] {
        let ended = finish(command(arguments).env("PATH", ""), CITY);
        assert!(ended.code == 0 && ended.out.contains("certified"), "{ended:?}");
        finish(&mut folder.checking(arguments), CITY).assert_refused("which is no program");
    }
}

#[test]
fn nothing_is_certified_unless_the_checker_confirms_the_answer() {
    let scripts = [
        "exit 0",
        "echo 's VERIFIED BOUNDS -5 <= obj <= -5'; exit 1",
        "echo 's VERIFIED BOUNDS -4 <= obj <= -4'",
        "echo 's VERIFIED BOUNDS -5 <= obj <= -5'; kill -9 $$",
    ];
    for script in scripts {
        let folder = Folder::with_checker(script);
        let ended =
            finish(&mut folder.checking("solve firenet --require certified --format json"), CITY);
        assert!(ended.code == 1 && ended.json()[0]["certified"] == false, "{script}: {ended:?}");
    }
}

#[test]
fn a_table_keeps_the_certificate_and_the_solution_of_each_term() {
    let folder = Folder::new();
    let table = format!(
        "table queen-domination --size 4..7 --format json --proof {}",
        quoted(folder.0.path())
    );
    let (terms, checked) = (run(&table, "").json(), folder.verify("--format json", ""));
    // OEIS A075458.
    let values = [2, 3, 3, 4];
    assert_eq!(
        terms.iter().map(|it| it["placements"].as_array().unwrap().len()).collect::<Vec<_>>(),
        values
    );
    assert_eq!(checked.json().iter().map(|it| it["value"].clone()).collect::<Vec<_>>(), values);
    assert_eq!((checked.code, &folder.names()[0][..]), (0, "board-4x4.json"));

    std::fs::remove_file(folder.0.path().join("board-6x6.pbp")).unwrap();
    let ended = folder.verify("", "");
    assert!(ended.code == 1 && ended.err.contains("board-6x6.pbp"), "{ended:?}");
}
