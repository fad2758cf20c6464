//! Folders that a release wrote, and models whose text has changed since a folder was written.
//!
//! The files in `stored` are never written anew: they stand for what users have kept. Release 7d32868 wrote them, and
//! those named 2412597 hold that release's text of `minesweeper`, in which `mines = -1` admits no solution.

use std::process::Command;

use serde_json::Value;

use crate::common::root;
use crate::work::{QUEENS, SPLIT};
use crate::{Desk, column};

const ROOKS: &str = "tile t \".\"\npiece rook on t\n\
    rule \"one to a line\" for s in segments(t): count(rook in s) <= 1\nmaximize count(rook)\n";

fn desk() -> Desk {
    let (desk, stored) = (Desk::new(), root().join("tests/lab/stored/."));
    assert!(Command::new("cp").arg("-R").args([&stored, desk.root()]).status().unwrap().success());
    desk
}

/// All journals of a folder's first board.
fn journals(desk: &Desk, folder: &str) -> String {
    let questions = std::fs::read_dir(desk.path(folder).join("board-1")).unwrap();
    let mut paths: Vec<_> = questions.map(|it| it.unwrap().path().join("results.jsonl")).collect();
    paths.sort();
    paths.iter().filter_map(|path| std::fs::read_to_string(path).ok()).collect()
}

#[test]
fn finished_work_of_the_release_is_not_done_again() {
    let desk = desk();
    // As the release printed them. Its Minesweeper has ten mines where a file gives no total.
    let counts = [
        ("hashi", "2"),
        ("masyu", "12"),
        ("minesweeper", "0"),
        ("skyscrapers", "2"),
        ("star-battle", "2"),
        ("sudoku", "1"),
    ];
    for (model, count) in counts {
        let before = journals(&desk, model);
        let tally = desk.answer(&format!(
            "count {model} boards/{model}.txt --engine backtrack --work {model} --format json"
        ));
        assert_eq!((&tally["count"], journals(&desk, model)), (&count.into(), before), "{model}");
    }
    let before = journals(&desk, "finished");
    let answer =
        desk.answer(&format!("solve {QUEENS} --engine backtrack --work finished --format json"));
    assert_eq!((&answer["value"], journals(&desk, "finished")), (&5.into(), before));
}

#[test]
fn stopped_work_of_the_release_carries_on() {
    let (desk, options) = (desk(), "--engine backtrack --work stopped --format json");
    let before = journals(&desk, "stopped");
    // OEIS A075458. The release had finished 25 of its 32 subproblems.
    let answer = desk.answer(&format!("solve queen-domination --size 11 {options}"));
    assert_eq!((&answer["value"], &answer["work"]["subproblems"]), (&5.into(), &32.into()));
    let added = journals(&desk, "stopped").strip_prefix(&before).unwrap().to_owned();
    assert_eq!(added.matches("\"claims\"").count(), 7);
}

#[test]
fn a_count_shares_the_journal_that_symmetry_split() {
    // On a single row, turning the board upside down moves nothing. OEIS A003002 and A262347: one set of 12 numbers.
    let desk = desk();
    for folder in ["disagreed", "new"] {
        let tally = desk.answer(&format!(
            "count no-3-ap.gp --size 1x30 --distinct --engine auto --threads 1 --work {folder} \
             --slice 0.00001 --format json"
        ));
        assert_eq!((&tally["value"], &tally["count"]), (&12.into(), &"1".into()));
    }
}

#[test]
fn work_on_a_square_carries_on_where_the_model_now_has_a_triangle() {
    let ended =
        desk().run("solve hexagon-rooks --size 5 --engine auto --work hexagon-rooks --format json");
    assert!(
        ended.json()[0]["value"] == 3 && ended.err.contains("earlier release's text"),
        "{ended:#?}"
    );
}

#[test]
fn work_under_an_earlier_text_carries_on_with_it_and_says_so() {
    let (desk, count) = (desk(), "count minesweeper boards/minesweeper.txt --engine backtrack");
    let options = "--work minesweeper-2412597 --format json";
    // One of the three covered cells holds the mine.
    assert_eq!(desk.answer(&format!("{count} --set mines=-1 --format json"))["count"], "3");
    let ended = desk.run(&format!("{count} --set mines=-1 {options}"));
    assert!(ended.code == 0 && ended.json()[0]["count"] == "0", "{ended:#?}");
    assert!(ended.err.contains("earlier release's text of `minesweeper` (mines = -1)"));

    desk.run(&format!("{count} --set mines=1 {options}")).assert_refused("other parameters");
    desk.write("other.txt", "2-\n--\n");
    desk.run(&format!("count minesweeper other.txt --set mines=-1 {options}"))
        .assert_refused("another board");
    // A text that no release had is another model, whatever its title.
    let owner = "minesweeper-2412597/board-1/work.json";
    desk.write(owner, desk.read(owner).replace("every mine is laid", "all are laid"));
    desk.run(&format!("{count} --set mines=-1 {options}")).assert_refused("another model");
}

#[test]
fn a_reworded_model_keeps_its_work_and_another_rule_does_not() {
    let (desk, solve) = (Desk::new(), format!("solve m.gp --size 5 --engine backtrack {SPLIT}"));
    desk.write("m.gp", ROOKS);
    desk.answer(&solve);
    let before = journals(&desk, "w");
    desk.write("m.gp", format!("# Rooks.\nparam unused = 1\n{}", ROOKS.replace("a line", "each")));
    assert_eq!((&desk.answer(&solve)["value"], journals(&desk, "w")), (&5.into(), before));
    desk.write("m.gp", ROOKS.replace("<= 1", "<= 2"));
    desk.run(&solve).assert_refused("another model");
}

/// The records that a run adds, and what it says.
#[track_caller]
fn rerun(desk: &Desk, file: &str, folder: &str) -> (Vec<Value>, String) {
    let before = desk.records(folder).len();
    let ended = desk.run(&format!("experiment run {file} --out {folder}"));
    assert_eq!(ended.code, 0, "{ended:#?}");
    assert_eq!(desk.run(&format!("experiment report {folder}")).code, 0);
    (desk.records(folder).split_off(before), ended.err)
}

#[test]
fn results_of_the_release_are_not_run_again() {
    let (added, said) = rerun(&desk(), "experiment.toml", "results");
    assert!(added.is_empty() && said.contains("12 of 12 runs are recorded"), "{said}");
}

#[test]
fn results_under_an_earlier_text_carry_on_with_it_where_the_program_has_changed() {
    let (desk, file) = (desk(), "experiment-2412597.toml");
    desk.write(file, desk.read(file).replace("\"sat\",", "\"sat\", \"ilp\","));
    let (added, said) = rerun(&desk, file, "results-2412597");
    assert!(said.contains("`minesweeper` carry on under an earlier release's text"), "{said}");
    let answers = added
        .iter()
        .map(|run| format!("{} {} {}", run["engine"], run["parameters"]["mines"], run["status"]));
    assert_eq!(Vec::from_iter(answers), [r#""ilp" -1 "infeasible""#, r#""ilp" 1 "optimal""#]);
    assert_eq!(column(&desk.records("results-2412597"), "case").len(), 2);
    assert!(rerun(&desk, file, "results-2412597").0.is_empty());
}

#[test]
fn a_reworded_model_keeps_its_results_and_another_rule_or_value_does_not() {
    let desk =
        Desk::with_experiment("engines = ['sat']\n[[boards]]\nmodel = 'm.gp'\nsizes = [3, 4]");
    let values_with = |model: &str| {
        desk.write("m.gp", model);
        Vec::from_iter(column(&rerun(&desk, "e.toml", "out").0, "value"))
    };
    assert_eq!(values_with(ROOKS), ["3", "4"]);
    for comment in ["# One.", "# One.", "# Two.\nparam unused = 1"] {
        assert!(values_with(&format!("{comment}\n{ROOKS}")).is_empty());
    }
    assert_eq!(values_with(&ROOKS.replace("<= 1", "<= 2")), ["6", "8"]);
    assert_eq!(values_with(&ROOKS.replace("maximize", "maximize 1 +")), ["4", "5"]);
    assert!(values_with(ROOKS).is_empty());
}
