//! `sat` and `ilp` in a child process.

use std::process::Child;

use serde_json::Value;

use crate::common::{command, run};
use crate::processes::{assert_ends, busy_child_of, signal};

/// A run that nobody lives to see the end of, and its worker.
fn endless(engine: &str) -> (Child, u32) {
    let arguments = format!("solve queen-domination --size 30 --engine {engine} --format json");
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
fn an_interrupt_keeps_the_best_solution_even_of_a_worker_that_hangs() {
    for engine in ["sat", "ilp"] {
        let (parent, worker) = endless(engine);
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
