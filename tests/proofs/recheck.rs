//! The script in a certificate's folder, which needs no gridproof.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::common::{Ended, finish, has_tool, piped, quoted};
use crate::{CITY, Folder};

/// With VeriPB's own program, and away from the folder.
fn script(folder: &Folder) -> Option<Ended> {
    let mut python = piped(Command::new("python3"));
    python.arg(folder.0.path().join("recheck.py")).current_dir("/");
    (has_tool("python3") && has_tool("veripb")).then(|| finish(&mut python, ""))
}

#[track_caller]
pub fn assert_script_refuses(folder: &Folder, cause: &str) {
    if let Some(ended) = script(folder) {
        let is_refused =
            ended.out.starts_with("board-1.json: REFUSED") && ended.out.contains(cause);
        assert!(ended.code == 1 && is_refused, "expected `{cause}` in {ended:#?}");
    }
}

fn split(puzzle: &str) -> Folder {
    let (folder, work) = (Folder::new(), Folder::new());
    let options = format!("--work {} --slice 0.000001 --threads 2", quoted(work.0.path()));
    assert_eq!(folder.solve(&format!("{puzzle} {options}"), "").code, 0);
    assert!(folder.read("json").contains("subproblems"), "{puzzle}");
    folder
}

#[test]
fn it_accepts_each_kind_of_certificate() {
    // The optima are those of OEIS A331968, A369692 and A075458.
    let cases = [
        (Folder::proving("firenet", CITY), "optimal 5"),
        (Folder::proving("lights", "###\n#.#\n###\n"), "infeasible"),
        (Folder::proving("--program examples/programs/knapsack.opb", ""), "optimal 11"),
        (Folder::proving("snake --size 3", ""), "optimal 7"),
        (Folder::proving("connected-domination --size 5", ""), "optimal 11"),
        (Folder::proving("decycling --size 4", ""), "optimal 4"),
        (Folder::proving("fillomino examples/fillomino.in", ""), "optimal 0"),
        (split("pentomino-exclusion --size 4 --engine backtrack"), "optimal 5"),
        (split("queen-domination --size 5 --engine backtrack"), "optimal 3"),
        (split("queen-domination --size 6 --bound 2 --engine backtrack"), "infeasible"),
        (split("connected-domination --size 4 --engine backtrack"), "optimal 7"),
    ];
    for (folder, verdict) in cases {
        let Some(ended) = script(&folder) else { return };
        assert_eq!(
            (ended.code, ended.out),
            (0, format!("board-1.json: {verdict}\n")),
            "{}",
            ended.err
        );
    }
}

#[test]
fn it_refuses_a_forged_claim_or_proof() {
    let changes = [
        ("json", "\"value\": 5", "\"value\": 6", "another answer"),
        ("pbp", " -5 :", " -6 :", "VeriPB refuses"),
        ("pbp", "BOUNDS -5", "BOUNDS -6", "does not settle"),
        ("pbp", "output NONE", "a >= 1;\noutput NONE", "VeriPB refuses"),
    ];
    for (ending, old, new, cause) in changes {
        let folder = Folder::proving("firenet", CITY);
        folder.edit(ending, |text| text.replace(old, new));
        assert_script_refuses(&folder, cause);
    }
}

#[test]
fn it_refuses_a_forged_split() {
    let folder = split("queen-domination --size 5 --engine backtrack");
    let sound = folder.read("json");
    type Change = fn(&mut Value);
    let changes: [(Change, &str); 7] = [
        (|it| it["subproblems"][0] = it["subproblems"][1].clone(), "board-1.pbp"),
        (|it| it["solution"] = json!([1]), "breaks a row"),
        (|it| it["subproblems"][0]["below"] = json!(2), "may hold a better"),
        (|it| it["subproblems"][0]["cuts"] = json!([[1]]), "is no cut"),
        (|it| it["subproblems"][0]["proof"] = Value::Null, "discarded"),
        (|it| it["subproblems"][0]["proof"] = json!("lost"), "VeriPB refuses"),
        (
            |it| {
                it["subproblems"]
                    .as_array_mut()
                    .unwrap()
                    .iter_mut()
                    .for_each(|it| it["below"] = json!(4))
            },
            "VeriPB refuses",
        ),
    ];
    for (change, cause) in changes {
        fs::write(folder.path("json"), &sound).unwrap();
        folder.edit_record(|record| change(&mut record["split"]));
        assert_script_refuses(&folder, cause);
    }
}
