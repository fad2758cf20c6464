//! The options, formats and exit codes of `solve`.

use serde_json::json;

use crate::common::{Scratch, command, finish, run};

const CITY: &str = ".X..\n....\nXX..\n....\n";

#[test]
fn text_draws_the_board_over_the_engines_and_the_verdict() {
    let ended = run("solve lights", "#.\n..\n\n.#\n..\n");
    for part in [
        "board 2 (2x2, <stdin>:4)",
        "  #  +\n  +  S←\n",
        "  + #\n  L +\n",
        "optimal: 1, agreed by",
        "backtrack",
    ] {
        assert!(ended.out.contains(part), "{part} in {}", ended.out);
    }
    assert!(ended.code == 0 && !ended.out.contains('\x1b'));
}

#[test]
fn colour_follows_the_environment() {
    let has_colour = |name| {
        finish(command("solve firenet --size 2").env("CLICOLOR_FORCE", "1").env(name, "1"), "")
            .out
            .contains('\x1b')
    };
    assert!(has_colour("CLICOLOR_FORCE") && !has_colour("NO_COLOR"));
}

#[test]
fn json_numbers_the_boards_across_files() {
    let first = Scratch::new(CITY);
    let lines = run(&format!("solve firenet {first} - --format json"), "XX\nX.\n").json();
    assert_eq!((&lines[0]["value"], &lines[0]["crosscheck"]), (&json!(5), &json!("agreed")));
    let placements = json!([{"piece": "blockhouse", "row": 2, "col": 2, "turn": 0}]);
    let fields = json!({"file": "-", "board": 2, "rows": 2, "cols": 2, "status": "optimal", "bound": 1, "placements": placements});
    fields.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&lines[1][key], value));
    let sat = lines[1]["engines"]
        .as_array()
        .unwrap()
        .iter()
        .find(|engine| engine["name"] == "sat")
        .unwrap();
    assert!(
        sat["family"] == "sat"
            && sat["value"] == 1
            && sat["stats"].is_object()
            && sat["seconds"].is_f64()
    );
}

#[test]
fn infeasible_is_an_answer() {
    let ended = run("solve lights --format json", "###\n#.#\n###\n");
    let line = &ended.json()[0];
    assert!(
        ended.code == 0
            && line["status"] == "infeasible"
            && line["value"].is_null()
            && line["bound"].is_null()
    );
}

#[test]
fn agreement_takes_two_families() {
    let crosscheck = |options| {
        let ended = run(&format!("solve firenet --format json {options}"), CITY);
        (ended.code, ended.json()[0]["crosscheck"].as_str().unwrap().to_owned())
    };
    assert_eq!(crosscheck("--engine backtrack,auto"), (0, "unconfirmed".into()));
    assert_eq!(crosscheck("--engine sat --require agreed"), (1, "unconfirmed".into()));
    assert_eq!(crosscheck("--engine auto --require agreed"), (0, "agreed".into()));
}

#[test]
fn a_board_without_a_proof_ends_the_judges_output() {
    let boards = format!(".\n\n{}\n.\n", format!("{}\n", ".".repeat(60)).repeat(60));
    let ended =
        run("solve queen-domination --engine backtrack --memory-limit 64K --format judge", &boards);
    assert_eq!((ended.code, &*ended.out), (3, "1\n"));
    assert!(
        ended.err.contains("<stdin>:3: board 2") && ended.err.contains("memory limit"),
        "{ended:?}"
    );
    let ended =
        run("solve queen-domination --engine backtrack --memory-limit 64K --format json", &boards);
    let statuses: Vec<_> = ended.json().iter().map(|line| line["status"].clone()).collect();
    assert_eq!((ended.code, json!(statuses)), (3, json!(["optimal", "unknown", "optimal"])));
}

#[test]
fn bad_input_comes_before_a_failed_check_and_that_before_no_proof() {
    let stopped = "solve queen-domination --time-limit 0";
    let large = format!("{}\n", ".".repeat(60)).repeat(60);
    assert_eq!(run(stopped, &large).code, 3);
    assert_eq!(run(&format!("{stopped} --require agreed"), &large).code, 1);
    assert_eq!(run(&format!("{stopped} --require agreed"), large + "\n?\n").code, 2);
}

#[test]
fn parameters_can_be_set() {
    let lamps = |specials| {
        run(&format!("solve lights --format judge --set specials={specials}"), "#.\n..\n").out
    };
    assert_eq!((lamps(0), lamps(1)), ("-1\n".into(), "1\n".into()));
    run("solve lights --size 2 --set special=1", "").assert_refused("did you mean `specials`?");
}

#[test]
fn given_placements_and_bounds_become_rules() {
    let value = |given: &str, options: &str| {
        let given = Scratch::new(given);
        run(&format!("solve firenet --format judge --given {given} {options}"), ".X\n..\n")
    };
    assert_eq!(value("# the corner\nplace blockhouse 2 1", "").out, "1\n");
    assert_eq!(value("forbid blockhouse 1 1", "").out, "1\n");
    assert_eq!(value("", "--bound 2").out, "2\n");
    assert_eq!(value("", "--bound 3").out, "-1\n");
    assert_eq!(value("place blockhouse 1 2", "").out, "-1\n");
    value("place blockhouse 3 1", "").assert_refused("not on the board of 2x2");
    value("\nplace blockhose 1 1", "").assert_refused("did you mean `blockhouse`?");
    assert_eq!(run("solve queen-domination --size 5 --bound 2 --format judge", "").out, "-1\n");
    run("solve akari --size 2 --bound 1", "").assert_refused("no objective");
}

#[test]
fn one_engine_on_one_thread_repeats_itself_and_a_shuffle_keeps_the_value() {
    let solve = |options: &str| {
        let line = run(
            &format!("solve firenet --size 7 --engine sat --threads 1 --format json {options}"),
            "",
        )
        .json()
        .remove(0);
        assert_eq!(line["value"], 7);
        line["placements"].clone()
    };
    assert_eq!(solve(""), solve(""));
    assert_eq!(solve("--shuffle 1"), solve("--shuffle 1"));
    assert_ne!(solve("--shuffle 1"), solve("--shuffle 2"));
}

#[test]
fn a_trace_shows_values_over_time() {
    let lines =
        run("solve queen-domination --size 6 --engine sat --trace --format json", "").json();
    let trace = lines[0]["engines"][0]["trace"].as_array().unwrap();
    let values: Vec<_> = trace.iter().filter_map(|point| point["value"].as_i64()).collect();
    assert!(values.is_sorted_by(|a, b| a >= b) && values.last() >= Some(&3), "{trace:?}");
}

#[test]
fn bad_usage_names_its_cause() {
    run("solve firent --size 2", "").assert_refused("did you mean `firenet`?");
    run("solve missing.gp --size 2", "").assert_refused("cannot read missing.gp");
    run("solve firenet missing.in", "").assert_refused("cannot read missing.in");
    run("solve firenet examples", "").assert_refused("directory");
    run("solve firenet --size 2 --engine sta", "").assert_refused("did you mean `sat`?");
    run("solve firenet --size 0", "").assert_refused("6x10");
    run("solve firenet --size 2 --time-limit nan", "").assert_refused("number of seconds");
    run("solve firenet --size 2 examples/firenet.in", "").assert_refused("cannot be used with");
}

#[test]
fn the_textbook_engines_call_their_solver_where_the_others_need_none() {
    for (engine, is_called) in
        [("sat", false), ("sat:textbook=on", true), ("ilp:textbook=on", true)]
    {
        let ended = run(
            &format!("solve firenet --format json --engine {engine}"),
            "1\n.\n4\n.X..\n....\nXX..\n....\n0\n",
        );
        assert_eq!(ended.json().len(), 2, "{ended:?}");
        for (answer, value) in ended.json().iter().zip([1, 5]) {
            assert_eq!(answer["value"], value);
            assert_eq!(answer["engines"][0]["stats"]["calls"] != 0, is_called, "{answer}");
        }
    }
}
