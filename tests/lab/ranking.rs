//! Who wins a series, on records with made-up times.

use serde_json::{Value, json};

use crate::Desk;
use crate::report::{desk_with_times, rows, save};

const TABLE: &str = "[[boards]]\nmodel = 'firenet'\ndensities = [0]";

/// The report's lines, once each run has been given its time.
fn report(desk: &Desk, code: i32, time: impl Fn(&Value) -> f64) -> Vec<String> {
    let mut records = desk.experiment(code);
    for run in &mut records {
        let seconds = time(run);
        (run["ground_seconds"], run["solve_seconds"]) = (json!(0), json!(seconds));
        if seconds >= run["time_limit"].as_f64().unwrap() {
            run["outcome"] = json!("timeout");
        }
    }
    save(desk, &records);
    rows(&desk.run("experiment report out").out)
}

#[track_caller]
fn assert_has(lines: &[String], expected: &[&str]) {
    let mut rest = lines.iter();
    for line in expected {
        assert!(rest.any(|found| found == line), "`{line}` in {lines:#?}");
    }
}

#[test]
fn engines_are_ranked_on_the_boards_that_all_ran() {
    let desk = Desk::with_experiment(&format!(
        "{TABLE}\nsizes = [2, 3]\nengines = ['backtrack', 'auto']\n{TABLE}\nsizes = [4, 5]\nengines = ['auto']"
    ));
    let lines = report(&desk, 0, |run| match run["rows"].as_u64().unwrap() {
        _ if run["engine"] == "backtrack" => 2.0,
        ..4 => 1.0,
        4 => 8.0,
        _ => 10.0,
    });
    assert_has(
        &lines,
        &[
            "auto 2 2 0 0 0 0 2 1.00 s 1.00 s",
            "backtrack 2 2 0 0 0 0 0 2.00 s 2.00 s",
            "Winner: auto, on the 2 of 4 boards that every engine ran. PAR-2 1.00 s, 2 of 2 runs solved.",
            "auto 2 1 1 0 0 0 unsolved 14.0 s", // (8 + 20) / 2
        ],
    );
}

#[test]
fn one_board_under_two_limits_is_two_series() {
    let table = format!("{TABLE}\nsizes = [3]");
    let desk = Desk::with_experiment(&format!(
        "engines = ['sat', 'ilp']\n{table}\ntime_limit = 2\n{table}"
    ));
    let lines = report(&desk, 0, |run| if run["engine"] == "sat" { 3.0 } else { 4.0 });
    assert_has(
        &lines,
        &[
            "firenet (2 s)",
            "No winner: no engine solved a board that all ran.",
            "firenet (10 s)",
            "Winner: sat. PAR-2 3.00 s, 1 of 1 runs solved.",
        ],
    );
}

#[test]
fn engines_that_never_met_have_no_winner() {
    for other in ["sizes = [4]", "sizes = [3]\ntime_limit = 20"] {
        let desk = Desk::with_experiment(&format!(
            "{TABLE}\nsizes = [3]\nengines = ['sat']\n{TABLE}\n{other}\nengines = ['ilp']"
        ));
        let lines = report(&desk, 0, |_| 1.0);
        assert_has(&lines, &["No winner: no two engines ran a board under the same limits."]);
    }
}

#[test]
fn equal_scores_share_the_win() {
    let lines =
        rows(&desk_with_times("", [Some(1.0); 4], [Some(1.0); 4]).run("experiment report out").out);
    assert_has(&lines, &["Winner: sat and ilp. PAR-2 1.00 s, 4 of 4 runs solved."]);
}

#[test]
fn a_liar_neither_wins_nor_spoils_the_race_of_the_others() {
    let desk = Desk::with_experiment(&format!(
        "engines = ['liar', 'crashes', 'sat', 'ilp']\n{TABLE}\nsizes = ['1x2', '2x2']"
    ));
    // It is right about the board of two cells, and on the other it says that there is no solution.
    desk.add_solver(
        "liar",
        r#"grep -q x4 "$1" && echo s UNSATISFIABLE || printf 's OPTIMUM FOUND\nv x1 -x2\n'"#,
    );
    desk.add_solver("crashes", "kill -SEGV $$");
    let lines = report(&desk, 1, |run| match run["engine"].as_str().unwrap() {
        "sat" => 3.0,
        "ilp" => 2.0,
        _ => 1.0,
    });
    assert_has(
        &lines,
        &[
            "engine runs solved timeout memout crash declined wrong fastest median PAR-2",
            "ilp 2 2 0 0 0 0 0 2 2.00 s 2.00 s",
            "sat 2 2 0 0 0 0 0 0 3.00 s 3.00 s",
            "crashes 2 0 0 0 2 0 0 0 unsolved 20.0 s",
            "liar 2 1 0 0 0 0 1 unsolved unranked",
            "virtual best 2 2 2.00 s 2.00 s",
            "Winner: ilp. PAR-2 2.00 s, 2 of 2 runs solved.",
            "liar gave 1 wrong answer and is not ranked.",
        ],
    );
}
