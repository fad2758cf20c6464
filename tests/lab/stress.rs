//! `gridproof stress`, on programs with known faults.

use std::process::Command;

use crate::Desk;
use crate::common::{Ended, finish, has_tool, shared};

/// A contestant's desk, with `contestant.c` compiled as `./a.out`.
fn contestant() -> Desk {
    let desk = Desk::new();
    desk.write("a.c", include_str!("contestant.c"));
    assert!(
        Command::new("cc")
            .args(["-O1", "a.c"])
            .current_dir(desk.root())
            .status()
            .unwrap()
            .success()
    );
    desk
}

#[track_caller]
fn saved_input(desk: &Desk, ended: &Ended, headline: &str) -> String {
    assert!(ended.code == 1 && ended.out.starts_with(headline), "{ended:#?}");
    desk.read(ended.out.split("Saved as ").nth(1).unwrap().split(". To replay").next().unwrap())
}

/// Runs the printed commands as a user would: in a shell.
fn replays(desk: &Desk, ended: &Ended) -> Vec<Ended> {
    let replay = |line: &str| {
        let mut shell = crate::common::piped(Command::new("sh"));
        shell.args([
            "-c",
            &format!("gridproof() {{ \"$0\" \"$@\"; }}; {line}"),
            env!("CARGO_BIN_EXE_gridproof"),
        ]);
        finish(
            shell.current_dir(desk.root()).env("GRIDPROOF_SOLVERS", desk.path("solvers.toml")),
            "",
        )
    };
    ended.out.split("To replay it:\n").nth(1).unwrap().lines().map(replay).collect()
}

#[test]
fn a_right_program_comes_out_clean() {
    let ended =
        contestant().run("stress firenet --against './a.out right' --max-size 4 --boards 300");
    assert_eq!((ended.code, &*ended.out), (0, "No finding: 300 boards passed.\n"), "{ended:?}");
}

#[test]
fn a_wrong_answer_is_shrunk_saved_and_replayed() {
    let desk = contestant();
    let ended =
        desk.run("stress firenet --against './a.out greedy' --max-size 5 --out 'my findings'");
    // Taking the corner of an L loses its two ends, and no smaller board has a choice to get wrong.
    assert_eq!(saved_input(&desk, &ended, "Wrong answer"), "2\n..\n.X\n0\n");
    let printed: Vec<_> = replays(&desk, &ended).into_iter().map(|replay| replay.out).collect();
    assert_eq!(printed, ["1\n", "2\n"]);
}

#[test]
fn a_crash_and_a_hang_are_found_and_told_apart() {
    let desk = contestant();
    let crash = desk.run("stress firenet --against './a.out crash' --max-size 5");
    assert_eq!(saved_input(&desk, &crash, "Crash"), "3\nXXX\nXXX\nXXX\n0\n");
    assert!(crash.out.contains("SIGABRT"), "{crash:?}");
    let hang = desk.run("stress firenet --against './a.out hang' --max-size 2 --hang-limit 1");
    assert_eq!(saved_input(&desk, &hang, "Hang"), "1\nX\n0\n");
    let flood = desk.run("stress firenet --against yes --max-size 1");
    assert_eq!(saved_input(&desk, &flood, "Hang"), "1\nX\n0\n");
}

#[test]
fn a_fault_that_needs_an_earlier_board_keeps_both() {
    let desk = contestant();
    let ended = desk.run("stress firenet --against './a.out stale' --max-size 4");
    assert_eq!(saved_input(&desk, &ended, "Wrong answer"), "1\n.\n1\nX\n0\n");
}

#[test]
fn boards_keep_to_their_bounds_and_their_seed() {
    let seen = |options: &str| {
        let desk = contestant();
        let spy = "sh -c \"tee -a seen | ./a.out right\"";
        let ended = desk.run(&format!(
            "stress firenet --against '{spy}' --max-size 5 --max-open 6 --boards 60 {options}"
        ));
        assert_eq!(ended.code, 0, "{ended:?}");
        desk.read("seen")
    };
    let text = seen("--seed 4");
    let boards: Vec<_> =
        text.split(char::is_numeric).map(str::trim).filter(|board| !board.is_empty()).collect();
    assert_eq!(boards.len(), 60);
    assert!(boards.iter().all(|board| board.matches('.').count() <= 6));
    assert_eq!(boards.iter().map(|board| board.lines().count()).max(), Some(5));
    assert!(seen("--seed 4") == text && seen("--seed 5") != text);
}

#[test]
fn the_engines_agree_on_every_model_and_on_random_ones() {
    let ended = Desk::new().run("stress --all-models --random-models --max-size 3 --boards 400");
    assert!(ended.code == 0 && ended.out.starts_with("No finding"), "{ended:#?}");
}

#[test]
fn a_lying_or_failing_engine_is_found() {
    let desk = Desk::new();
    desk.add_solver("liar", "echo s UNSATISFIABLE");
    desk.add_solver("broken", "kill -SEGV $$");
    let lie = desk.run("stress lights --engine ilp,liar");
    assert_eq!(saved_input(&desk, &lie, "The engines disagree"), "1 1\n#\n0 0\n");
    assert_eq!(replays(&desk, &lie)[0].code, 1);
    saved_input(&desk, &desk.run("stress lights --engine ilp,broken"), "An engine fails");

    let random = desk.run("stress --random-models --engine ilp,liar");
    assert_eq!(saved_input(&desk, &random, "The engines disagree").trim().len(), 1);
    assert_eq!(replays(&desk, &random)[0].code, 1, "{random:?}");
}

#[test]
fn a_search_that_cannot_test_anything_does_not_pass() {
    let desk = Desk::new();
    desk.run("stress firenet --against ./missing").assert_refused("cannot run ./missing");
    desk.run("stress firenet --engine sat").assert_refused("nothing to disagree with");
    desk.run("stress firenet --engine sat,ilq").assert_refused("there is no engine `ilq`");
    assert_eq!(desk.run("stress firenet --time-limit 0").code, 3);
}

#[test]
fn of_the_published_solutions_one_is_wrong_and_one_is_right() {
    let Some(baselines) = shared("baselines").filter(|_| has_tool("g++")) else { return };
    let desk = Desk::new();
    for name in ["lights", "firenet"] {
        let mut compiler = Command::new("g++");
        compiler.args(["-w", "-o", name]).arg(baselines.join(format!("{name}.cpp")));
        assert!(compiler.current_dir(desk.root()).status().unwrap().success());
    }
    let ended = desk.run("stress lights --against ./lights --max-open 15");
    assert!(
        saved_input(&desk, &ended, "Wrong answer").matches(['.', '#']).count() <= 20,
        "{ended:?}"
    );
    assert_eq!(desk.run("stress firenet --against ./firenet --max-size 4 --boards 500").code, 0);
}
