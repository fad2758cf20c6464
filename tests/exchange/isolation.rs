//! Engines in a child process.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command};

use serde_json::Value;

use crate::common::{command, finish, piped, run};
use crate::processes::{assert_ends, busy_child_of, signal};

/// A run that nobody lives to see the end of, and its worker.
fn endless(engine: &str) -> (Child, u32) {
    let arguments =
        format!("solve queen-domination --size 30 --engine {engine} --format json --progress");
    let parent = command(&arguments).spawn().unwrap();
    let worker = busy_child_of(parent.id());
    (parent, worker)
}

fn answer(parent: Child) -> (Option<i32>, Value) {
    let output = parent.wait_with_output().unwrap();
    (output.status.code(), serde_json::from_slice(&output.stdout).unwrap())
}

#[test]
fn a_large_program_comes_back_solved_with_its_statistics() {
    let ended = run("solve firenet --size 64 --engine sat,ilp:start=off --format json", "");
    let answer = &ended.json()[0];
    assert_eq!((&answer["value"], &answer["crosscheck"]), (&64.into(), &"agreed".into()));
    assert_eq!(answer["engines"][1]["stats"]["columns"], 64 * 64);
}

#[test]
fn so_does_a_huge_one_from_a_native_engine() {
    // A king covers a block of 3x3, and none covers the corners of two blocks.
    let ended = run("solve king-domination --size 480 --engine auto --format json", "");
    let answer = &ended.json()[0];
    assert_eq!((ended.code, &answer["value"]), (0, &(160 * 160).into()));
    assert_eq!(answer["engines"][0]["stats"]["fixed"], 480 * 480);
}

#[test]
fn a_graph_goes_to_the_worker_with_its_program() {
    // A corridor is dominated by a third of its cells, but a connected set leaves out only the two ends.
    let ended = run("solve connected-domination --size 1x1500 --engine sat,ilp --format json", "");
    let answer = &ended.json()[0];
    assert_eq!((&answer["value"], &answer["crosscheck"]), (&1498.into(), &"agreed".into()));
}

#[test]
fn a_native_engine_is_stopped_in_the_middle_of_a_pass_over_a_huge_program() {
    for engine in ["auto", "dp", "backtrack"] {
        let arguments = format!("solve grid-domination --size 700 --engine {engine} --format json");
        let parent = command(&arguments).spawn().unwrap();
        let worker = busy_child_of(parent.id());
        signal(worker, libc::SIGSTOP);
        signal(parent.id(), libc::SIGINT);
        let (code, answer) = answer(parent);
        assert_eq!((code, &answer["engines"][0]["limit"]), (Some(3), &"time".into()));
        assert_ends(worker);
    }
}

#[test]
fn under_ulimit_the_engines_that_lack_memory_leave_the_answer_to_the_others() {
    let mut shell = Command::new("sh");
    let script =
        r#"ulimit -v 1000000; exec "$0" solve firenet --size 1000 --patience 1 --format judge"#;
    shell.args(["-c", script, env!("CARGO_BIN_EXE_gridproof")]);
    let ended = finish(&mut piped(shell), "");
    assert_eq!((ended.code, &ended.out[..]), (0, "1000\n"), "{ended:?}");
}

#[test]
fn an_interrupt_keeps_the_best_solution_even_of_a_worker_that_hangs() {
    for engine in ["sat", "ilp"] {
        let (mut parent, worker) = endless(engine);
        let mut progress = BufReader::new(parent.stderr.as_mut().unwrap()).lines();
        assert!(progress.any(|line| !line.unwrap().contains("best none")));
        signal(worker, libc::SIGSTOP);
        signal(parent.id(), libc::SIGINT);
        let (code, answer) = answer(parent);
        assert_eq!((code, &answer["status"]), (Some(3), &"feasible".into()), "{answer}");
        // Half of the side is a lower bound, and a diagonal of queens an upper one.
        assert!(answer["value"].as_i64() >= Some(15) && answer["bound"].as_i64() <= Some(30));
        assert_ends(worker);
    }
}

#[test]
fn the_death_of_a_worker_is_its_engines_failure() {
    let (parent, worker) = endless("ilp");
    signal(worker, libc::SIGABRT);
    let (code, answer) = answer(parent);
    assert_eq!((code, &answer["engines"][0]["status"]), (Some(3), &"failed".into()), "{answer}");
    assert!(answer["engines"][0]["message"].as_str().unwrap().contains("SIGABRT"));
}

#[test]
fn a_worker_dies_with_its_parent() {
    let (mut parent, worker) = endless("sat");
    parent.kill().unwrap();
    parent.wait().unwrap();
    assert_ends(worker);
}
