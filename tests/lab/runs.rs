//! What a run records.

use serde_json::{Value, json};

use crate::common::{has_tool, root};
use crate::{Desk, EIGHT_RUNS, column};

fn one_board(engines: &str, limits: &str) -> String {
    format!(
        "engines = [{engines}]\n{limits}\n[[boards]]\nmodel = 'firenet'\nsizes = ['1x2']\ndensities = [0]"
    )
}

fn of_engine<'a>(records: &'a [Value], engine: &str) -> &'a Value {
    records.iter().find(|record| record["engine"] == engine).unwrap()
}

#[test]
fn the_contests_sample_gets_its_published_answers_and_full_records() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("sub")).unwrap();
    std::fs::copy(root().join("examples/firenet.in"), desk.path("sub/city.in")).unwrap();
    std::fs::copy(root().join("models/firenet.gp"), desk.path("sub/own.gp")).unwrap();
    let text = "engines = ['sat:amo=ladder']\nrepeats = 2\n[[boards]]\nmodel = 'own.gp'\nfiles = ['city.in']";
    desk.write("sub/e.toml", text);
    assert_eq!(desk.run("experiment run sub/e.toml --out out").code, 0);

    let records = desk.records("out");
    let values: Vec<_> = records.iter().map(|record| record["value"].as_i64().unwrap()).collect();
    assert_eq!(values, [5, 1, 5, 2, 4, 5, 1, 5, 2, 4]);
    let record = &records[5];
    let expected = json!({
        "format": 1, "model": "own", "file": "city.in", "board": 1, "rows": 4, "engine": "sat:amo=ladder",
        "repeat": 2, "shuffle": 2, "outcome": "solved", "status": "optimal", "bound": 5,
        "version": env!("CARGO_PKG_VERSION"),
    });
    expected
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(key, value)| assert_eq!(&record[key], value, "{key}"));
    for field in
        ["ground_seconds", "solve_seconds", "wall_seconds", "cpu_seconds", "peak_memory_bytes"]
    {
        assert!(record[field].as_f64().unwrap() > 0.0, "{field}");
    }
    assert!(record["backend"].as_str().unwrap().starts_with("varisat"));
    assert!(record["stats"]["calls"].is_u64() && record["machine"]["cores"].is_u64());
    assert_eq!(record["trace"].as_array().unwrap().last().unwrap()["value"], 5);
    let board = format!("out/boards/{}.txt", record["board_hash"].as_str().unwrap());
    assert_eq!(desk.read(&board), ".X..\n....\nXX..\n....\n");
}

#[test]
fn a_run_has_the_same_key_in_any_folder_and_another_run_has_another() {
    let keys = |text: &str| column(&Desk::with_experiment(text).experiment(0), "run");
    let first = keys(EIGHT_RUNS);
    assert_eq!(first.len(), 8);
    assert_eq!(keys(&EIGHT_RUNS.replace("[3, 4]", "[4, 3]\nname = 'renamed'")), first);
    for (old, new) in [("60", "61"), ("0.25", "0.3"), ("time_limit", "shuffle = false\ntime_limit")]
    {
        assert!(keys(&EIGHT_RUNS.replace(old, new)).is_disjoint(&first), "{new}");
    }
}

#[test]
fn parameters_are_swept_and_reach_the_solver() {
    let text = "engines = ['ilp']\n[[boards]]\nmodel = 'lights'\nfiles = ['a']\nset = { specials = [0, 1] }";
    let desk = Desk::with_experiment(text);
    // Only a turned lamp lights these three rooms without lighting a solid one.
    desk.write("a", "####\n#..#\n#.##\n####\n");
    let records = desk.experiment(0);
    let answer =
        |specials| records.iter().find(|run| run["parameters"]["specials"] == specials).unwrap();
    assert_eq!((&answer(0)["status"], &answer(1)["value"]), (&json!("infeasible"), &json!(1)));
}

#[test]
fn each_repeat_shuffles_the_program_in_its_own_way() {
    let text = "engines = ['spy']\nrepeats = 3\n[[boards]]\nmodel = 'firenet'\nsizes = [5]";
    for (setting, programs) in [("", 3), ("shuffle = false", 1)] {
        let desk = Desk::with_experiment(&format!("{setting}\n{text}"));
        desk.add_solver("spy", r#"cksum < "$1" >> "$0/seen""#);
        assert_eq!(desk.experiment(0).len(), 3);
        assert_eq!(
            desk.read("seen").lines().collect::<std::collections::BTreeSet<_>>().len(),
            programs
        );
    }
}

#[test]
fn a_crash_a_timeout_and_a_memout_are_results_told_apart() {
    let desk = Desk::with_experiment(&one_board(
        "'crashes', 'hoards', 'kills', 'stops'",
        "time_limit = 60\nmemory_limit = 60",
    ));
    desk.add_solver("crashes", "kill -SEGV $$");
    desk.add_solver("hoards", "(head -c 150000000 /dev/zero; sleep 60) | tail -n 1");
    desk.add_solver("kills", "kill -KILL $PPID");
    desk.add_solver("stops", "kill -TERM $PPID; sleep 60");
    desk.add_solver("sleeps", "sleep 60");
    desk.add_solver("freezes", "kill -STOP $PPID");
    desk.experiment(0);
    desk.write("e.toml", one_board("'sleeps', 'freezes'", "time_limit = 0.5"));
    let records = desk.experiment(0);
    let outcomes = ["crashes", "kills", "stops", "hoards", "sleeps", "freezes"]
        .map(|name| of_engine(&records, name)["outcome"].clone());
    assert_eq!(
        outcomes,
        ["crash", "crash", "crash", "memout", "timeout", "timeout"],
        "{records:#?}"
    );
    assert!(of_engine(&records, "kills")["message"].as_str().unwrap().contains("SIGKILL"));
}

#[test]
fn a_lie_is_exit_code_1_every_time() {
    let lies = [
        (r"s OPTIMUM FOUND\nv -x1 -x2\n", "a solution beats a value that was called optimal"),
        (r"s UNSATISFIABLE\n", "called infeasible has a solution"),
        (r"s OPTIMUM FOUND\nv x1 x2\n", "was refused"),
    ];
    for (lie, cause) in lies {
        let desk = Desk::with_experiment(&one_board("'liar', 'ilp'", ""));
        desk.add_solver("liar", &format!("printf '{lie}'"));
        for command in [
            "experiment run e.toml --out out",
            "experiment run e.toml --out out",
            "experiment report out",
        ] {
            let ended = desk.run(command);
            assert!(
                ended.code == 1 && ended.out.lines().next().unwrap().contains(cause),
                "{ended:#?}"
            );
        }
    }
}

#[test]
fn an_outside_solver_runs_like_any_engine() {
    for solver in ["clasp", "highs", "scip"].into_iter().filter(|name| has_tool(name)) {
        let records = Desk::with_experiment(&EIGHT_RUNS.replace("\"sat\"", &format!("'{solver}'")))
            .experiment(0);
        assert_eq!(column(&records, "outcome"), ["solved".to_owned()].into());
        assert!(
            of_engine(&records, solver)["backend"]
                .as_str()
                .unwrap()
                .to_lowercase()
                .contains(solver)
        );
    }
}

#[test]
fn a_solver_that_cannot_start_leaves_its_runs_for_later() {
    let desk = Desk::with_experiment(&one_board("'first', 'second'", ""));
    desk.add_solver("first", r#"rm "$0/solvers.toml""#);
    desk.add_solver("second", "true");
    desk.run("experiment run e.toml --out out").assert_refused("solvers.toml");
    assert_eq!(column(&desk.records("out"), "engine"), ["first".to_owned()].into());
}

#[test]
fn a_board_past_a_size_limit_is_declined() {
    let text = "engines = ['sat']\n[[boards]]\nmodel = 'huge.gp'\nsizes = [4]";
    let desk = Desk::with_experiment(text);
    desk.write("huge.gp", "tile a \".\" piece p on a maximize 900000000000000000 * count(p)");
    assert_eq!(desk.experiment(0)[0]["outcome"], "declined");
}

#[test]
fn each_board_keeps_a_certificate_that_veripb_accepts() {
    if !has_tool("veripb") {
        return;
    }
    let desk = Desk::with_experiment(&format!("certify = true\n{EIGHT_RUNS}"));
    let records = desk.experiment(0);
    let certified: Vec<_> = records.iter().filter(|record| record["certified"] == true).collect();
    assert_eq!((records.len(), certified.len()), (12, 4));
    for record in certified {
        let mut veripb = std::process::Command::new("veripb");
        veripb.current_dir(desk.path("out/proofs").join(record["run"].as_str().unwrap()));
        assert!(veripb.args(["board-1.opb", "board-1.pbp"]).output().unwrap().status.success());
    }
    assert!(desk.run("experiment report out").out.contains("Checked certificates: 4 of 4 boards"));
}

#[test]
fn a_refused_certificate_is_a_failed_check() {
    use std::os::unix::fs::PermissionsExt;

    let desk = Desk::with_experiment(&one_board("'sat'", "certify = true"));
    let run = || {
        let mut command = desk.command("experiment run e.toml --out out");
        crate::common::finish(command.env("GRIDPROOF_VERIPB", desk.path("veripb")), "")
    };
    run().assert_refused("GRIDPROOF_VERIPB names");
    desk.write("veripb", "#!/bin/sh\necho no; exit 1\n");
    std::fs::set_permissions(desk.path("veripb"), std::fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(run().code, 1);
    let records = desk.records("out");
    assert_eq!(
        (&records[1]["outcome"], &records[1]["certified"]),
        (&json!("wrong"), &json!(false))
    );
}

#[test]
fn added_tiles_reach_the_solver_the_key_and_the_report() {
    let table = "[[boards]]\nmodel = 'firenet'\nfiles = ['a']";
    let desk = Desk::with_experiment(&format!(
        "engines = ['sat']\n{table}\ntile = {{ wall = '*' }}\n{table}\ntile = {{ street = '*' }}"
    ));
    desk.write("a", ".*.\n");
    let records = desk.experiment(0);
    let with = |tile| records.iter().find(|run| run["tiles"][tile] == "*").unwrap();
    assert_eq!((&with("wall")["value"], &with("street")["value"]), (&json!(2), &json!(1)));
    assert_eq!(desk.run("experiment report out").code, 0);
    assert!(desk.read("out/results.csv").contains("tile_wall"));
    assert!(!desk.read("out/report.html").contains("\"picture\":null"));
}

#[test]
fn a_run_keeps_the_key_that_the_first_release_gave_it() {
    let desk = Desk::with_experiment(
        "engines = ['backtrack']\n[[boards]]\nmodel = 'own.gp'\nfiles = ['a']",
    );
    desk.write("own.gp", "tile a \".\" piece p on a maximize count(p)");
    desk.write("a", "..\n");
    assert_eq!(desk.experiment(0)[0]["run"], "685d3107c87b67dc1a96b9af50ed1669");
}
