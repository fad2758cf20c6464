//! The report's figures, on records whose scores can be worked out by hand.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{Desk, EIGHT_RUNS};

/// Real records with made-up times: a limit of 60 s, and None for a time-out.
pub fn desk_with_times(header: &str, sat: [Option<f64>; 4], ilp: [Option<f64>; 4]) -> Desk {
    let desk = Desk::with_experiment(&format!("{header}\n{EIGHT_RUNS}"));
    let mut records = desk.experiment(0);
    for record in &mut records {
        let board =
            2 * (record["rows"].as_u64().unwrap() - 3) + record["seed"].as_u64().unwrap() - 1;
        let time = if record["engine"] == "sat" { sat } else { ilp }[board as usize];
        (record["ground_seconds"], record["solve_seconds"]) =
            (json!(0.5), json!(time.unwrap_or(60.0) - 0.5));
        if time.is_none() {
            (record["outcome"], record["status"]) = (json!("timeout"), json!("feasible"));
        }
    }
    save(&desk, &records);
    desk
}

pub fn save(desk: &Desk, records: &[Value]) {
    desk.write(
        "out/results.jsonl",
        records.iter().map(|record| format!("{record}\n")).collect::<String>(),
    );
}

pub fn usual_desk(header: &str) -> Desk {
    desk_with_times(
        header,
        [Some(1.0), Some(9.0), Some(10.0), None],
        [Some(2.0), Some(4.0), None, None],
    )
}

/// The rows of `results.csv`.
pub fn spreadsheet(desk: &Desk) -> Vec<BTreeMap<String, String>> {
    let mut reader = csv::Reader::from_path(desk.path("out/results.csv")).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

pub fn rows(table: &str) -> Vec<String> {
    table.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn scores_are_those_worked_out_by_hand() {
    let ended = usual_desk("").run("experiment report out");
    let expected = [
        "engine runs solved timeout memout crash declined fastest median PAR-2",
        "sat 4 3 1 0 0 0 2 9.50 s 35.0 s", // (1 + 9 + 10 + 120) / 4
        "ilp 4 2 2 0 0 0 1 unsolved 61.5 s", // (2 + 4 + 120 + 120) / 4
        "virtual best 4 3 7.00 s 33.8 s",  // (1 + 4 + 10 + 120) / 4
    ];
    assert_eq!(rows(&ended.out)[1..5], expected, "{ended:?}");
}

#[test]
fn each_plot_is_a_file_and_stands_in_the_page() {
    let text = "engines = ['sat', 'ilp']\nrepeats = 2\n[[boards]]\nname = '../A b'\nmodel = 'lights'\n\
        sizes = [3, 4]\ndensities = [0, 0.3]\nplanted = true\nset = { specials = [1, 2] }";
    let desk = Desk::with_experiment(text);
    desk.experiment(0);
    assert_eq!(desk.run("experiment report out").code, 0);
    let against = ["size", "density", "specials"]
        .map(|axis| [format!("time-by-{axis}"), format!("optimum-by-{axis}")]);
    let names: Vec<_> = against
        .concat()
        .into_iter()
        .chain(["cactus", "spread", "sat-vs-ilp"].map(String::from))
        .collect();
    let page = desk.read("out/report.html");
    for name in &names {
        let svg = desk.read(&format!("out/plots/a-b-{name}.svg"));
        assert!(svg.starts_with("<svg") && page.contains(&svg), "{name}");
    }
    assert_eq!(std::fs::read_dir(desk.path("out/plots")).unwrap().count(), names.len());
}

#[test]
fn a_cactus_line_has_a_rising_point_for_each_solved_run() {
    let desk = usual_desk("");
    desk.run("experiment report out");
    let svg = desk.read("out/plots/firenet-cactus.svg");
    let first_engine =
        svg.lines().find(|line| line.starts_with("<polyline") && line.contains("#0072B2")).unwrap();
    let points = first_engine.split("points=\"").nth(1).unwrap().split_whitespace();
    let heights: Vec<f64> =
        points.filter_map(|point| point.split_once(',')?.1.parse().ok()).collect();
    let [one, nine, ten] = heights[..] else { panic!("{first_engine}") };
    assert!(((one - nine) / (one - ten) - 9_f64.log10()).abs() < 0.01, "{heights:?}");
}

#[test]
fn the_csv_has_a_row_for_each_run_and_no_formula() {
    let desk = Desk::with_experiment(&format!("{EIGHT_RUNS}name = '=SUM(1,\"2\")'"));
    let records = desk.experiment(0);
    desk.run("experiment report out");
    let rows = spreadsheet(&desk);
    assert_eq!(rows.len(), 8);
    for row in rows {
        let record = records.iter().find(|record| record["run"] == row["run"]).unwrap();
        assert_eq!(
            (&row["value"], &*row["series"]),
            (&record["value"].to_string(), "'=SUM(1,\"2\")")
        );
    }
}

#[test]
fn a_bound_that_a_solution_beats_is_a_disagreement_and_is_not_scored() {
    let desk = usual_desk("");
    let mut records = desk.records("out");
    let stopped = records.iter_mut().find(|record| record["outcome"] == "timeout").unwrap();
    (stopped["value"], stopped["bound"]) = (Value::Null, json!(1));
    save(&desk, &records);
    let ended = desk.run("experiment report out");
    assert!(ended.code == 1 && ended.out.starts_with("DISAGREEMENT on firenet 4x4"), "{ended:?}");
    assert!(rows(&ended.out).iter().any(|row| row.starts_with("virtual best 3 ")), "{ended:?}");
}

#[test]
fn a_folder_with_few_or_damaged_records_still_gets_its_report() {
    let desk = desk_with_times("", [None; 4], [None; 4]);
    let whole = desk.read("out/results.jsonl");
    for (text, note) in [
        (format!("garbage\n{whole}"), "1 damaged line"),
        (String::new(), "Not recorded yet: 8 runs"),
    ] {
        desk.write("out/results.jsonl", text);
        let ended = desk.run("experiment report out");
        assert!(ended.code == 0 && desk.read("out/report.html").contains(note), "{ended:?}");
    }
    desk.run("experiment report nowhere").assert_refused("there is no nowhere/results.jsonl");
}

#[test]
fn a_plot_shows_the_swept_values_the_limit_and_the_first_unsolved_runs() {
    let desk = Desk::with_experiment(
        "engines = ['sat']\ntime_limit = 7\n[[boards]]\nmodel = 'firenet'\nsizes = [3, 7, 13]\nseeds = [1, 2, 3]",
    );
    let mut records = desk.experiment(0);
    // One run in three does not move a median.
    for run in records.iter_mut().filter(|run| run["seed"] == 1 && run["rows"] != 3) {
        run["outcome"] = json!("timeout");
    }
    save(&desk, &records);
    desk.run("experiment report out");
    let svg = desk.read("out/plots/firenet-time-by-size.svg");
    for text in ["3", "7", "13", "time limit 7 s", "some runs unsolved"] {
        assert!(svg.lines().any(|line| line == text), "{text}");
    }
    let hollow =
        svg.lines().filter(|line| line.starts_with("<polygon") && line.contains("#FFFFFF"));
    assert_eq!(hollow.count(), 2 + 1, "two points and the legend");
    assert!(desk.read("out/report.html").contains("The first unsolved runs: sat at 7."));
}

#[test]
fn plots_are_named_in_any_script_and_old_ones_go() {
    let text = format!("{EIGHT_RUNS}name = '数独'");
    let desk = Desk::with_experiment(&text);
    let is_there = |name: &str| desk.path(&format!("out/plots/数独-{name}.svg")).exists();
    desk.experiment(0);
    desk.run("experiment report out");
    assert!(is_there("cactus") && is_there("sat-vs-ilp"));
    desk.write("out/plots/数独-sat-vs-ilp-kept.svg", desk.read("out/plots/数独-sat-vs-ilp.svg"));
    desk.write("e.toml", text.replace(", \"ilp\"", ""));
    desk.experiment(0);
    desk.run("experiment report out");
    assert!(is_there("cactus") && !is_there("sat-vs-ilp") && is_there("sat-vs-ilp-kept"));

    desk.write("e.toml", text.replace("数独", &"数独".repeat(100)));
    desk.experiment(0);
    assert_eq!(desk.run("experiment report out").code, 0);
}

#[test]
fn the_default_density_is_stated() {
    let text = "engines = ['sat']\n[[boards]]\nmodel = 'firenet'\nsizes = [4]\n";
    for (densities, is_stated) in [("", true), ("densities = [0.2]", false)] {
        let desk = Desk::with_experiment(&format!("{text}{densities}"));
        let run = desk.run("experiment run e.toml --out out").out;
        for said in [run, desk.run("experiment report out").out, desk.read("out/report.html")] {
            assert!(said.contains("density 0.2"), "{said}");
            assert_eq!(said.contains("the default density of 0.2 applies: 20%"), is_stated);
        }
    }
}

#[test]
fn the_scores_are_written_as_csv_and_latex() {
    let desk = usual_desk("");
    assert_eq!(desk.run("experiment report out").code, 0);
    let (csv, latex) = (desk.read("out/scores.csv"), desk.read("out/scores.tex"));
    assert!(csv.starts_with("series,engine,ranked,runs,solved,timeout,"), "{csv}");
    assert!(
        csv.contains(",sat,true,4,3,1,0,0,0,0,9.5,35.0\n")
            && csv.contains(",ilp,true,4,2,2,0,0,0,0,,61.5\n"),
        "{csv}"
    );
    assert!(
        latex.contains("\nsat & 4 & 3 & 1 & 0 & 0 & 0 & 2 & 9.50 s & 35.0 s \\\\\n"),
        "{latex}"
    );
}
