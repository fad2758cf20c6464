//! Runs that are refuted, late, declined or out of time, in every part of the report.

use serde_json::{Value, json};

use crate::Desk;
use crate::browser::in_windows;
use crate::common::has_tool;
use crate::report::{desk_with_times, rows, save, spreadsheet};

const TABLE: &str = "[[boards]]\nmodel = 'firenet'\ndensities = [0]";

/// Gives each run an outcome and a time, and returns the lines of the report.
fn report(desk: &Desk, end: impl Fn(&Value) -> (&'static str, f64)) -> Vec<String> {
    let mut records = desk.experiment(0);
    for run in &mut records {
        let (outcome, seconds) = end(run);
        (run["ground_seconds"], run["solve_seconds"]) = (json!(0), json!(seconds));
        run["outcome"] = json!(outcome);
    }
    save(desk, &records);
    rows(&desk.run("experiment report out").out)
}

fn outcomes(desk: &Desk, engine: &str) -> Vec<String> {
    let runs = spreadsheet(desk).into_iter().filter(|run| run["engine"] == engine);
    runs.map(|run| format!("{} {}", run["outcome"], run["message"]).trim().to_owned()).collect()
}

#[test]
fn a_refuted_run_is_wrong_in_the_csv() {
    let desk = Desk::with_experiment(&format!("engines = ['liar', 'sat']\n{TABLE}\nsizes = [2]"));
    desk.add_solver("liar", "echo s UNSATISFIABLE");
    desk.experiment(1);
    desk.run("experiment report out");
    assert_eq!(outcomes(&desk, "liar"), ["wrong a solution contradicts it"]);
    assert_eq!(outcomes(&desk, "sat"), ["solved"]);
}

#[test]
fn a_stored_run_that_ended_past_its_limit_is_a_time_out() {
    let desk = desk_with_times("", [1.0, 3.0, 60.0, 60.25].map(Some), [Some(50.0); 4]);
    let lines = rows(&desk.run("experiment report out").out);
    // (1 + 3 + 60 + 120) / 4
    assert_eq!(lines[2], "sat 4 3 1 0 0 0 2 31.5 s 46.0 s");
    let late = "timeout it ended past its time limit";
    assert_eq!(outcomes(&desk, "sat"), ["solved", "solved", "solved", late]);
}

#[test]
fn an_engine_sorts_by_its_seconds_with_declined_boards_last() {
    if !has_tool("chromium") {
        return;
    }
    let desk = Desk::with_experiment(&format!(
        "engines = ['sat']\nrepeats = 2\n{TABLE}\nsizes = [1, 2, 3, 4, 5, 6]"
    ));
    report(&desk, |run| match (run["rows"].as_u64().unwrap(), run["repeat"] == 1) {
        (1, _) => ("timeout", 10.5),
        (2, _) => ("declined", 0.001),
        (3, _) => ("timeout", 12.0),
        (4, true) => ("solved", 2.0),
        (4, false) => ("timeout", 10.0),
        (5, _) => ("solved", 7.0),
        (_, true) => ("solved", 1.0),
        (_, false) => ("declined", 0.001),
    });
    let mut times = [
        "1.00 s, declined 1/2",
        "6.00 s, timeout 1/2",
        "7.00 s",
        "10.5 s, timeout",
        "12.0 s, timeout",
    ];
    let ascending = [&times[..], &["declined"]].concat();
    times.reverse();
    let expected = json!([ascending, ([&times[..], &["declined"]].concat())]);
    assert_eq!(in_windows(&desk, &[1300], "[sortedBy('sat'), sortedBy('sat')]")[0], expected);
}

#[test]
fn a_declined_run_is_not_plotted_as_slow() {
    let desk = Desk::with_experiment(&format!(
        "engines = ['sat', 'ilp', 'backtrack']\n{TABLE}\nsizes = [2, 3, 4]"
    ));
    let lines = report(&desk, |run| match run["engine"].as_str().unwrap() {
        "sat" => ("solved", 2.0),
        "ilp" if run["rows"] == 2 => ("solved", 1.0),
        _ => ("declined", 0.001),
    });
    assert!(lines.contains(&"backtrack 3 0 0 0 0 3 0 declined 20.0 s".to_owned()), "{lines:#?}");
    let [sweep, scatter] = ["time-by-size", "sat-vs-ilp"]
        .map(|name| desk.read(&format!("out/plots/firenet-{name}.svg")));
    assert!(sweep.contains("ilp") && !sweep.contains("unsolved") && !scatter.contains("unsolved"));
    assert_eq!(scatter.matches("<circle").count(), 1);
    assert!(scatter.contains("→ time of sat") && scatter.contains("↑ time of ilp"));
    let page = desk.read("out/report.html");
    for caption in [
        "against size. Left out: the runs that ilp declined between 3 and 4.",
        "sat on 0 (above the diagonal), ilp on 1. Left out: 2 boards that ilp declined.",
    ] {
        assert!(page.contains(caption), "{caption}");
    }
}
