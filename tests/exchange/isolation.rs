//! Engines in a child process.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command};

use gridproof::engine::{Cancel, Isolation, Observer, Request};
use gridproof::program::{Assignment, Claim, Program, Relation, Sense};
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

#[test]
fn a_start_and_checkpoints_reach_the_worker_and_its_news_of_them_come_back() {
    struct Heard(Cancel);

    impl Observer for Heard {
        fn solution(&self, _: i64, _: &Assignment) {}

        fn bound(&self, _: i64) {}

        fn checkpointing(&self, is_ahead: bool) {
            is_ahead.then(|| self.0.cancel());
        }
    }

    // The domination of a grid. Repeating its rows makes it large enough for a worker, but no harder.
    let (mut builder, side) = (Program::builder(Sense::Minimize), 18_usize);
    let guards = Vec::from_iter((0..side * side).map(|_| builder.variable(1).unwrap()));
    for at in 0..side * side {
        let is_near = |other: &usize| {
            (at / side).abs_diff(other / side) + (at % side).abs_diff(other % side) <= 1
        };
        let terms =
            Vec::from_iter((0..side * side).filter(is_near).map(|other| (guards[other], 1)));
        (0..1400).for_each(|_| _ = builder.row(terms.clone(), Relation::AtLeast, 1).unwrap());
    }
    let (program, folder) = (builder.build(), tempfile::tempdir().unwrap());
    let request = Request::default().with_checkpoints(Some(folder.path()));
    let solve = |binary: &str, name, request| {
        Isolation::through(binary).by_name(name).unwrap().solve(&program, &request)
    };
    assert!(matches!(solve("/nowhere", "dp", request).claim, Claim::Failed(_)));

    let binary = env!("CARGO_BIN_EXE_gridproof");
    let best = match solve(binary, "dp", request).claim {
        Claim::Optimal(best) => best,
        other => panic!("{other:?}"),
    };
    let resumed = solve(binary, "dp", request);
    assert!(
        resumed.stats.get("stages restored") > Some(0)
            && matches!(resumed.claim, Claim::Optimal(_))
    );

    let heard = Heard(Cancel::new());
    let begun =
        request.with_start(Some(&best)).with_observer(Some(&heard)).with_cancel(Some(&heard.0));
    let (Claim::Optimal(kept) | Claim::Stopped { best: Some(kept), .. }) =
        solve(binary, "auto", begun).claim
    else {
        panic!("it has its start")
    };
    // OEIS A104519.
    assert_eq!((program.cost(&kept), heard.0.is_cancelled()), (76, true));
}
