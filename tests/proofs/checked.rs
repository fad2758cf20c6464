//! `--require checked`, and what is said of an answer that nothing has checked.

use std::io::{BufRead, BufReader};
use std::process::Command;

use crate::common::{command, finish, quoted, run};
use crate::{CITY, Folder, has_veripb};

/// No other family proves this in hours. OEIS A075458 gives 7.
const HARD_FOR_OTHERS: &str = "solve queen-domination --size 13";

#[test]
fn veripb_checks_what_no_second_family_proves() {
    if !has_veripb() {
        return;
    }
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
    for path in [Folder::new(), Folder::with_checker("exec /bin/sleep 1000")] {
        let mut solve = command(
            "solve queen-domination --size 7 --engine auto --require checked --format json",
        );
        let ended = finish(solve.env("PATH", path.0.path()), "");
        let answer = &ended.json()[0];
        assert!(
            ended.code == 0 && answer["crosscheck"] == "agreed" && answer["certified"] == false,
            "{ended:?}"
        );
    }
}

#[test]
fn an_answer_that_neither_confirms_fails() {
    let cases =
        [(Folder::new(), "not on the PATH"), (Folder::with_checker("exit 1"), "VeriPB refused it")];
    for (path, cause) in cases {
        let mut solve =
            command("solve firenet --engine matching,dp --require checked --format judge");
        let ended = finish(solve.env("PATH", path.0.path()), CITY);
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
        assert!(run(&format!("{command} firenet --engine auto"), CITY).out.contains(&hint));
        assert!(
            !run(&format!("{command} firenet --engine auto,sat"), CITY).out.contains("would check")
        );
    }
}

#[test]
fn progress_shows_the_phase_and_the_size_of_the_proof() {
    let path = Folder::with_checker("exec /bin/sleep 1000");
    let mut solve =
        command("solve grid-domination --size 12 --engine auto --require certified --progress");
    let mut child = solve.env("PATH", path.0.path()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let checking = lines.find(|line| line.contains("checking the proof"));
    Command::new("kill").arg(child.id().to_string()).status().unwrap();
    child.wait().unwrap();
    assert!(
        checking.as_ref().is_some_and(|line| line.ends_with(" MB)") && !line.contains("(0.0")),
        "{checking:?}"
    );
}
