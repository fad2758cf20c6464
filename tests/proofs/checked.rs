//! The check that needs no flag, `--require checked`, and what is said of an answer that nothing has checked.

use std::io::{BufRead, BufReader};
use std::process::Command;

use serde_json::{Value, json};

use crate::Folder;
use crate::common::{Ended, command, finish, quoted, run};

/// No other family proves this in hours. OEIS A075458 gives 7.
const HARD_FOR_OTHERS: &str = "solve queen-domination --size 13";
const ENDLESS: &str = "exec /bin/sleep 1000";
const REFUSING: &str = "echo 'Error: no'; exit 1";

/// The exit code, the value and the check.
fn summary(ended: &Ended) -> Value {
    json!([ended.code, ended.json()[0]["value"], ended.json()[0]["check"]])
}

#[test]
fn an_answer_is_checked_without_a_flag_and_says_how() {
    let cases = [
        (HARD_FOR_OTHERS, 7, "certified", "certified by VeriPB"),
        ("solve queen-domination --size 5", 3, "agreed", "agree"),
        ("solve firenet --size 9 --engine auto", 9, "witness", "checked by a witness"),
    ];
    for (solve, value, check, words) in cases {
        let checked = |more| finish(command(&format!("{solve} {more}")).env("PATH", ""), "");
        assert_eq!(summary(&checked("--format json")), json!([0, value, check]));
        assert!(checked("").out.contains(words), "{solve}");
    }
    assert_eq!(
        summary(&run(&format!("{HARD_FOR_OTHERS} --engine auto --format json"), "")),
        json!([0, 7, null])
    );
    assert_eq!(
        run("table queen-domination --size 13 --format json", "").json()[0]["check"],
        "certified"
    );
}

#[test]
fn a_check_that_comes_to_nothing_keeps_the_answer_and_says_why() {
    let (endless, missing) = (Folder::with_checker(ENDLESS), Folder::new());
    let solve = "solve queen-domination --size 12 --format json";
    let mut without_folder = command(solve);
    without_folder.env("TMPDIR", missing.path("gone"));
    let cases = [
        (endless.checking(&format!("{solve} --patience 0.5")), "more than 0.5 s"),
        (endless.checking(&format!("{solve} --time-limit 3")), "time limit"),
        (missing.checking(solve), "which is no program"),
        (without_folder, "cannot write to"),
    ];
    for (mut solve, cause) in cases {
        let ended = finish(&mut solve, "");
        assert_eq!(summary(&ended), json!([0, 6, null]), "{ended:?}");
        assert!(ended.json()[0]["unchecked"].as_str().unwrap().contains(cause), "{ended:?}");
    }
}

#[test]
fn ctrl_c_during_the_check_keeps_the_answer() {
    let checker = Folder::with_checker(&format!("kill -INT $PPID; {ENDLESS}"));
    let ended = finish(&mut checker.checking("solve queen-domination --size 12 --format json"), "");
    let answer = &ended.json()[0];
    assert_eq!(
        json!([answer["status"], answer["value"], answer["check"]]),
        json!(["optimal", 6, null])
    );
}

#[test]
fn a_refusal_is_a_failed_check_without_a_flag_too() {
    let ended = finish(
        &mut Folder::with_checker(REFUSING).checking("solve queen-domination --size 12"),
        "",
    );
    assert!(ended.code == 1 && ended.err.contains("VeriPB refused it"), "{ended:?}");
}

#[test]
fn veripb_checks_what_no_second_family_proves() {
    let folder = Folder::new();
    for more in [String::new(), format!("--engine auto --proof {}", quoted(folder.0.path()))] {
        let ended = run(&format!("{HARD_FOR_OTHERS} --require checked --format json {more}"), "");
        let answer = &ended.json()[0];
        assert!(
            ended.code == 0 && answer["value"] == 7 && answer["certified"] == true,
            "{ended:?}"
        );
    }
    assert_eq!(folder.names().len(), 3);
}

#[test]
fn agreement_waits_for_no_checker() {
    for path in [Folder::new(), Folder::with_checker(ENDLESS)] {
        let solve = "solve queen-domination --size 7 --engine auto --require checked --format json";
        let ended = finish(&mut path.checking(solve), "");
        let answer = &ended.json()[0];
        assert!(
            ended.code == 0 && answer["crosscheck"] == "agreed" && answer["certified"] == false,
            "{ended:?}"
        );
    }
}

#[test]
fn an_answer_that_neither_confirms_fails() {
    let cases = [
        (Folder::new(), "which is no program"),
        (Folder::with_checker(REFUSING), "VeriPB refused it"),
    ];
    for (path, cause) in cases {
        let solve = "solve queen-domination --size 6 --engine backtrack,dp --require checked --format judge";
        let ended = finish(&mut path.checking(solve), "");
        assert!(ended.code == 1 && ended.out.is_empty() && ended.err.contains(cause), "{ended:?}");
    }
}

#[test]
fn an_unconfirmed_verdict_names_the_flag_that_would_check_it() {
    for (command, flag) in [
        ("solve", "--require checked"),
        ("explain", "solve --require checked"),
        ("count", "--require agreed"),
    ] {
        let hint = format!("`{flag}` would check it");
        let said = |engines| {
            run(&format!("{command} queen-domination --size 5 --engine {engines}"), "").out
        };
        assert!(said("auto").contains(&hint) && !said("auto,sat").contains("would check"));
    }
}

#[test]
fn progress_shows_the_phase_and_the_size_of_the_proof() {
    let path = Folder::with_checker(ENDLESS);
    let solve = "solve grid-domination --size 12 --engine auto --require certified --progress";
    let mut child = path.checking(solve).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let checking = lines.find(|line| line.contains("checking the proof"));
    Command::new("kill").arg(child.id().to_string()).status().unwrap();
    child.wait().unwrap();
    assert!(
        checking.as_ref().is_some_and(|line| line.ends_with(" MB)") && !line.contains("(0.0")),
        "{checking:?}"
    );
}
