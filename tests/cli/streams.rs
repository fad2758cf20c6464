//! Pipes, signals and boards side by side.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Child;

use crate::common::{command, run};

fn interrupt(child: &Child) {
    // SAFETY: the call takes no pointers, and the child has not been waited for.
    assert_eq!(unsafe { libc::kill(child.id() as i32, libc::SIGINT) }, 0);
}

#[test]
fn each_answer_appears_as_its_board_arrives() {
    let mut child = command("solve firenet --format judge --threads 2").spawn().unwrap();
    let (mut input, mut answers) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (boards, values) in
        [("1\n.\n", &["1"][..]), ("2\n..\n..\n1\nX\n", &["2", "0"]), ("1\r\n.\r\n", &["1"])]
    {
        input.write_all(boards.as_bytes()).unwrap();
        values.iter().for_each(|value| assert_eq!(answers.next().unwrap().unwrap(), *value));
    }
    interrupt(&child);
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn boards_side_by_side_keep_their_order() {
    let sides: Vec<_> =
        (0..3000).map(|at| if at % 97 == 0 { 12 } else { 1 + at * 7 % 5 }).collect();
    let board =
        |&side: &usize| format!("{side}\n{}", format!("{}\n", ".".repeat(side)).repeat(side));
    let input: String = sides.iter().map(board).collect();
    let expected: String = sides.iter().map(|side| format!("{side}\n")).collect();
    let ended = run("solve firenet --engine auto --format judge --threads 4", input + "2\n?");
    assert_eq!((ended.code, ended.out), (2, expected));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for arguments in ["solve firenet --engine auto", "ground firenet"] {
        let mut child = command(arguments).spawn().unwrap();
        drop(child.stdout.take());
        let mut input = child.stdin.take().unwrap();
        while input.write_all(b"1\n.\n").is_ok() {}
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
    }
}

#[test]
fn ctrl_c_reports_the_best_solution_and_bound() {
    let mut child =
        command("solve queen-domination --size 24 --format json --progress").spawn().unwrap();
    let mut messages = BufReader::new(child.stderr.take().unwrap());
    let progress =
        messages.by_ref().lines().map(Result::unwrap).find(|line| !line.contains("best none"));
    assert!(progress.unwrap().starts_with("board 1: "));
    interrupt(&child);
    let output = child.wait_with_output().unwrap();
    let line: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), line["status"].as_str()), (Some(3), Some("feasible")));
    assert!(line["bound"].as_i64() < line["value"].as_i64());
    assert!(std::io::read_to_string(messages).unwrap().contains("interrupted"));
}
