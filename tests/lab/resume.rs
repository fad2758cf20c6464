//! Nothing is lost, and nothing is recorded twice.

use std::os::unix::process::CommandExt;
use std::process::Child;

use crate::common::finish;
use crate::{Desk, EIGHT_RUNS, column, wait_until};

const RUN: &str = "experiment run e.toml --out out";

/// Four boards, whose fourth run hangs as long as the file `closed` exists.
fn desk_with_gate() -> Desk {
    let desk = Desk::with_experiment(&EIGHT_RUNS.replace("\"ilp\"", "\"gate\""));
    let script = r#"if [ -e "$0/first" ]; then echo $$ > "$0/waiting"; while [ -e "$0/closed" ]; do sleep 0.05; done; fi
        touch "$0/first"; exit 1"#;
    desk.add_solver("gate", script);
    desk.write("closed", "");
    desk
}

fn start_until_gate(desk: &Desk) -> Child {
    let runner = desk.command(RUN).process_group(0).spawn().unwrap();
    wait_until("a run waits", || desk.read("waiting").ends_with('\n'));
    wait_until("the runs before it are recorded", || {
        desk.read("out/results.jsonl").matches('\n').count() == 3
    });
    runner
}

fn is_alive(pid: &str) -> bool {
    let state = std::fs::read_to_string(format!("/proc/{}/stat", pid.trim()));
    state.is_ok_and(|state| !state.contains(") Z "))
}

#[test]
fn after_a_signal_the_same_command_carries_on() {
    for (signal, code) in [(libc::SIGINT, Some(3)), (libc::SIGTERM, Some(3)), (libc::SIGKILL, None)]
    {
        let desk = desk_with_gate();
        let mut runner = start_until_gate(&desk);
        // SAFETY: it signals the group of a child that is not yet reaped, as a terminal would.
        unsafe { libc::killpg(runner.id() as i32, signal) };
        assert_eq!(runner.wait().unwrap().code(), code);
        wait_until("nothing is left running", || !is_alive(&desk.read("waiting")));
        let before = desk.records("out");
        assert_eq!(before.len(), 3, "the interrupted run is no result");

        std::fs::remove_file(desk.path("closed")).unwrap();
        let after = desk.experiment(0);
        assert_eq!((after.len(), &after[..3]), (8, &before[..]));
    }
}

#[test]
fn a_second_runner_waits_for_the_first() {
    use std::io::{BufRead, BufReader};

    let desk = desk_with_gate();
    let mut first = start_until_gate(&desk);
    let mut second = desk.command(RUN).spawn().unwrap();
    let mut said = BufReader::new(second.stderr.take().unwrap()).lines();
    assert!(said.next().unwrap().unwrap().contains("another runner"));
    let report = desk.run("experiment report out");
    assert!(report.code == 0 && report.out.contains("Not recorded yet: 5 runs"), "{report:?}");
    std::fs::remove_file(desk.path("closed")).unwrap();
    assert!(first.wait().unwrap().success() && second.wait().unwrap().success());
    assert_eq!(desk.records("out").len(), 8);
}

#[test]
fn a_line_cut_anywhere_is_run_again() {
    let desk = Desk::with_experiment(EIGHT_RUNS);
    let keys = column(&desk.experiment(0), "run");
    let whole = desk.read("out/results.jsonl");
    let last = whole.trim_end().rfind('\n').unwrap() + 1;
    for length in [last - 1, last, last + 1, last + 60, whole.len() - 2, whole.len() - 1] {
        desk.write("out/results.jsonl", &whole[..length]);
        assert_eq!(column(&desk.experiment(0), "run"), keys);
        assert!(desk.read("out/results.jsonl").starts_with(&whole[..last]));
    }
}

#[test]
fn a_full_disk_stops_the_runner_and_loses_nothing() {
    let desk = Desk::with_experiment(&format!("repeats = 2\n{EIGHT_RUNS}"));
    let mut command = desk.command(RUN);
    // SAFETY: both calls are safe between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
            libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur: 6000, rlim_max: 6000 });
            Ok(())
        });
    }
    finish(&mut command, "").assert_refused("cannot write out/results.jsonl");
    let before = desk.records("out");
    assert!((1..16).contains(&before.len()));
    let after = desk.experiment(0);
    assert_eq!((after.len(), &after[..before.len()]), (16, &before[..]));
}

#[test]
fn a_changed_file_reuses_the_runs_that_still_apply() {
    let desk = Desk::with_experiment(EIGHT_RUNS);
    let before = desk.experiment(0);
    desk.write("e.toml", EIGHT_RUNS.replace("[3, 4]", "[4, 5]"));
    let after = desk.experiment(0);
    assert_eq!((after.len(), &after[..8]), (12, &before[..]));
    assert_eq!(column(&after[8..], "rows"), ["5".to_owned()].into());

    for (option, runs) in [("", 8), ("--all", 12)] {
        assert_eq!(desk.run(&format!("experiment report out {option}")).code, 0);
        assert_eq!(desk.read("out/results.csv").lines().count(), 1 + runs);
    }
}

#[test]
fn records_of_a_later_format_are_left_alone() {
    let desk = Desk::with_experiment(EIGHT_RUNS);
    std::fs::create_dir(desk.path("out")).unwrap();
    desk.write("out/results.jsonl", "{\"format\":2}");
    desk.run(RUN).assert_refused("line 1: a later release wrote this");
    assert_eq!(desk.read("out/results.jsonl"), "{\"format\":2}");
}
