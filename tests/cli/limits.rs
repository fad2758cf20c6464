//! Input past a limit is refused before memory is spent on it.

use std::process::{Command, Stdio};

use crate::common::{Ended, Scratch, finish};

/// Runs `solve` in an address space of 1.3 GB.
fn confined(arguments: &str, input: &str) -> Ended {
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        &format!("ulimit -v 1300000; exec \"$0\" solve {arguments}"),
        env!("CARGO_BIN_EXE_gridproof"),
    ]);
    finish(shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()), input)
}

fn with_objective(objective: &str, size: &str) -> Ended {
    let model = Scratch::new(format!("tile t \".\" piece p on t maximize {objective}"));
    confined(&format!("{model} --size {size} --engine sat --format judge"), "")
}

#[test]
fn a_huge_board_is_refused() {
    confined("lights", "999999999 999999999\n")
        .assert_refused("<stdin>:1: a board of 999999999x999999999 is past");
    confined("lights", "99999999999999999999999 1\n").assert_refused("past the limit");
    confined("lights --size 100000", "").assert_refused("past the limit");
    confined("lights", "7000 7000\n").assert_refused("ends inside a board");
}

#[test]
fn a_huge_program_is_refused() {
    confined("queen-domination --size 2000", "").assert_refused("past the limit of 200,000,000");
    confined("pentominoes --size 2000", "")
        .assert_refused("past the limit of 50,000,000 variables");
}

#[test]
fn deep_nesting_is_refused() {
    with_objective(&format!("{}1{}", "(".repeat(100_000), ")".repeat(100_000)), "1")
        .assert_refused("nested past");
    with_objective(&"-".repeat(100_000), "1").assert_refused("nested past");
    with_objective(&"1+".repeat(600_000), "1").assert_refused("longer than the limit");
    assert_eq!(with_objective(&format!("{}count(p)", "1+".repeat(100_000)), "1").out, "100001\n");
}

#[test]
fn a_weight_that_would_overflow_is_refused() {
    assert_eq!(with_objective("1000000000000000000 * count(p)", "1").out, "1000000000000000000\n");
    with_objective("1000000000000000000 * count(p)", "1x2").assert_refused("limit of 10^18");
    with_objective("4294967296 * 4294967296 * count(p)", "1")
        .assert_refused("the objective: the numbers");
}
