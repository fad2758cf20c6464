//! Outside solvers as engines: real ones, and scripts that misbehave.

use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{Ended, Scratch, command, finish, run};
use crate::has_tool;

/// A solvers file in which `mock` is this shell script, with the folder as `$0`.
fn mock(script: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let arguments = Value::from(["sh", "-c", script, folder.path().to_str().unwrap()]);
    let text = format!("\u{feff}[mock]\r\ncommand = {arguments}\r\nformat = 'opb'\r\n");
    std::fs::write(folder.path().join("solvers.toml"), text).unwrap();
    folder
}

fn with_solvers(folder: &TempDir, arguments: &str) -> Command {
    let mut command = command(arguments);
    command.env("GRIDPROOF_SOLVERS", folder.path().join("solvers.toml"));
    command
}

/// Solves a street of two cells, which holds one blockhouse.
fn street(script: &str, engines: &str) -> (Ended, Value) {
    let arguments = format!("solve firenet --size 1x2 --format json --engine {engines}");
    let ended = finish(&mut with_solvers(&mock(script), &arguments), "");
    let answer = ended.json().remove(0);
    (ended, answer)
}

#[test]
fn the_known_solvers_reproduce_published_values() {
    for solver in ["highs", "scip", "clasp"].into_iter().filter(|name| has_tool(name)) {
        let ended =
            run(&format!("solve firenet examples/firenet.in --engine {solver} --format judge"), "");
        assert_eq!(ended.out, "5\n1\n5\n2\n4\n", "{ended:?}");
        let ended =
            run(&format!("solve lights --engine {solver} --format judge"), "###\n#.#\n###\n");
        assert_eq!(ended.out, "-1\n", "{ended:?}");
    }
}

#[test]
fn the_known_solvers_keep_a_shape_connected_and_decline_to_count_it() {
    for solver in ["highs", "scip", "clasp"].into_iter().filter(|name| has_tool(name)) {
        // OEIS A369692
        let board = format!("connected-domination --size 4 --engine {solver}");
        let ended = run(&format!("solve {board} --format judge"), "");
        assert_eq!(ended.out, "7\n", "{ended:?}");
        let ended = run(&format!("count {board}"), "");
        assert!(ended.code != 0 && ended.err.contains("does not list"), "{ended:?}");
    }
}

#[test]
fn a_known_solver_at_the_time_limit_claims_no_proof() {
    for solver in ["highs", "scip", "clasp"].into_iter().filter(|name| has_tool(name)) {
        let board = "queen-domination --size 19 --time-limit 0.5 --format json";
        let ended = run(&format!("solve {board} --engine {solver}"), "");
        let engine = &ended.json()[0]["engines"][0];
        assert_eq!(ended.code, 3, "{ended:?}");
        assert!(["feasible", "unknown"].contains(&engine["status"].as_str().unwrap()), "{ended:?}");
        assert!(engine["bound"].as_i64() <= Some(10), "{ended:?}");
    }
}

#[test]
fn a_solver_from_the_solvers_file_counts_for_its_family() {
    let honest = r#"grep -q '^min:' "$1" && printf 's OPTIMUM FOUND\nv x1 -x2\n'"#;
    assert_eq!(street(honest, "mock,ilp").1["crosscheck"], "agreed");
    assert_eq!(street(honest, "mock,sat").1["crosscheck"], "unconfirmed");
}

#[test]
fn a_lie_is_a_disagreement() {
    for lie in
        [r"s OPTIMUM FOUND\nv x1 x2\n", r"s OPTIMUM FOUND\nv -x1 -x2\n", r"s UNSATISFIABLE\n"]
    {
        let (ended, answer) = street(&format!("printf '{lie}'"), "mock,ilp");
        assert_eq!((ended.code, &answer["crosscheck"]), (1, &"disagreed".into()), "{lie}");
    }
}

#[test]
fn a_crash_is_a_failure_and_the_others_answer_stands() {
    let (ended, answer) =
        street("echo s UNSATISFIABLE; echo no licence >&2; kill -9 $$", "mock,ilp");
    assert_eq!((ended.code, &answer["value"]), (0, &1.into()));
    assert_eq!(answer["engines"][0]["status"], "failed");
    assert!(ended.err.contains("no licence"), "{ended:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_deaf_solver_is_killed_with_its_children_and_its_solution_is_kept() {
    use crate::processes::{assert_ends, eventually, signal};

    let folder = mock(r#"trap '' TERM; echo v -x1 x2; sleep 600 & echo $! > "$0/pid"; wait"#);
    let arguments = "solve firenet --size 1x2 --format json --engine mock";
    let parent = with_solvers(&folder, arguments).spawn().unwrap();
    let pid = || std::fs::read_to_string(folder.path().join("pid")).ok()?.trim().parse().ok();
    let grandchild = eventually("the solver's start", pid);
    signal(parent.id(), libc::SIGINT);
    let answer: Value = serde_json::from_slice(&parent.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!((&answer["status"], &answer["value"]), (&"feasible".into(), &1.into()));
    assert_ends(grandchild);
}

#[test]
fn the_list_of_engines_says_what_was_found_and_how_to_get_the_rest() {
    let folder = mock("true");
    std::os::unix::fs::symlink(which::which("sh").unwrap(), folder.path().join("sh")).unwrap();
    let bare = |arguments| finish(with_solvers(&folder, arguments).env("PATH", folder.path()), "");
    let list = bare("engines").out;
    let (present, absent) = list.split_once("Not available").unwrap();
    assert!(["sat *", "ilp *", "mock"].iter().all(|name| present.contains(name)), "{list}");
    assert!(absent.contains("package `scip`") && absent.contains("search=core|linear"), "{list}");
    bare("solve firenet --size 2 --engine scip").assert_refused("package `scip`");
    bare("solve firenet --size 2 --engine mokc").assert_refused("did you mean `mock`");
}

#[test]
fn a_solver_that_ends_without_a_proof_is_not_said_to_have_met_a_limit() {
    let script = r"printf 's SATISFIABLE\nv x1 -x2\n'";
    let (ended, answer) = street(script, "mock");
    assert_eq!((ended.code, &answer["status"]), (3, &"feasible".into()));
    assert!(answer["engines"][0]["limit"].is_null(), "{answer}");
    assert!(ended.err.contains("mock gave no proof"), "{ended:?}");
}

/// What an engine says of the fullest choice among some numbers that stays within `cap`.
fn knapsack(numbers: impl Iterator<Item = i64>, cap: i64, engine: &str, folder: &TempDir) -> Value {
    let sum = "sum(value(c) * count(p at c) for c in t)";
    let model = Scratch::new(format!(
        r#"tile t numbers piece p on t rule "cap" {sum} <= {cap} maximize {sum}"#
    ));
    let board: String = numbers.map(|number| format!("{number} ")).collect();
    let arguments = format!("solve {model} --input grid --format json --engine {engine}");
    finish(&mut with_solvers(folder, &arguments), &board).json().remove(0)["engines"][0].take()
}

#[test]
fn a_long_row_of_large_weights_is_held_to_the_last_unit() {
    // All 150 come to 1,499,556, so the lightest, 9,994, stays out.
    for solver in ["highs", "scip", "clasp"].into_iter().filter(|name| has_tool(name)) {
        let engine = knapsack((0..150).map(|i| 10_000 - i % 7), 1_499_555, solver, &mock("true"));
        assert_eq!((&engine["status"], &engine["value"]), (&"optimal".into(), &1_489_562.into()));
    }
}

#[test]
fn a_sum_past_a_solvers_limit_is_declined() {
    let folder = mock("true");
    let file = folder.path().join("solvers.toml");
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap() + "largest_sum = 100").unwrap();
    assert_eq!(knapsack([40, 41, 42].into_iter(), 90, "mock", &folder)["status"], "declined");
    if has_tool("clasp") {
        let numbers = (0..4).map(|i| 900_000_000 + i);
        assert_eq!(knapsack(numbers, 2_000_000_000, "clasp", &folder)["status"], "declined");
    }
}
