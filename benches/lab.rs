//! What the experiment runner adds to a run, and how long a report over 20,000 runs takes to write and open.
//!
//!     cargo bench --bench lab

#[path = "../tests/common/chromium.rs"]
mod chromium;

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use serde_json::Value;

const TINY_RUNS: &str = r#"
engines = ["backtrack"]
[[boards]]
model = "firenet"
sizes = [4]
seeds = { from = 1, to = 1000 }
"#;

/// 2,000 boards, 5 engines and 2 repeats.
const MANY_RUNS: &str = r#"
engines = ["sat", "sat:search=linear", "ilp", "backtrack", "dp"]
repeats = 2
[[boards]]
model = "firenet"
sizes = [3, 4, 5, 6, 7]
densities = [0.1, 0.2, 0.3, 0.4]
seeds = { from = 1, to = 50 }
[[boards]]
model = "lights"
sizes = [3, 4, 5, 6, 7]
densities = [0.3, 0.4, 0.5, 0.6]
seeds = { from = 1, to = 50 }
planted = true
"#;

/// Runs a command to its successful end, and returns the seconds that it took.
fn seconds(command: &mut Command) -> f64 {
    let start = Instant::now();
    let output = command.stdin(Stdio::null()).output().expect("the command starts");
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    start.elapsed().as_secs_f64()
}

fn gridproof(folder: &Path, arguments: &str) -> f64 {
    seconds(
        Command::new(env!("CARGO_BIN_EXE_gridproof"))
            .current_dir(folder)
            .args(arguments.split(' ')),
    )
}

/// Returns the seconds that an experiment took, and its records.
fn experiment(folder: &Path, name: &str, text: &str, jobs: usize) -> (f64, Vec<Value>) {
    fs::write(folder.join("e.toml"), text).unwrap();
    let took = gridproof(folder, &format!("experiment run e.toml --out {name} --jobs {jobs}"));
    let lines = fs::read_to_string(folder.join(name).join("results.jsonl")).unwrap();
    (took, lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

/// Prints a figure beside its target, and says whether that is met.
fn show(what: &str, figure: f64, target: f64, unit: &str) -> bool {
    let verdict = if figure < target { "met" } else { "MISSED" };
    println!("{what:<58} {figure:>7.2} {unit:<2}  under {target} {unit}: {verdict}");
    figure < target
}

fn runner_overhead(folder: &Path) -> bool {
    let (with_runner, records) = experiment(folder, "tiny", TINY_RUNS, 1);
    let solve = |record: &Value| {
        let board = record["board_hash"].as_str().unwrap();
        gridproof(
            folder,
            &format!(
                "solve firenet tiny/boards/{board}.txt --engine backtrack --threads 1 --format json"
            ),
        )
    };
    let (alone, per_run) = (records.iter().map(solve).sum::<f64>(), 1000.0 / records.len() as f64);
    println!(
        "{} runs take {with_runner:.2} s in an experiment, and {alone:.2} s as bare commands",
        records.len()
    );
    show("the runner adds to a run", (with_runner - alone) * per_run, 10.0, "ms")
}

fn large_report(folder: &Path) -> bool {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let runs = experiment(folder, "many", MANY_RUNS, cores).1.len();
    assert_eq!(runs, 20_000);
    let is_written = show(
        "a report over 20,000 runs is written in",
        gridproof(folder, "experiment report many"),
        5.0,
        "s",
    );
    let page = folder.join("many/report.html");
    println!("the page has {:.1} MB", fs::metadata(&page).unwrap().len() as f64 / 1e6);
    if which::which("chromium").is_err() {
        println!("not measured: opening the page, for want of chromium");
        return is_written;
    }
    let mut browser = chromium::opening(&page, &folder.join("profile"));
    browser.args(["--window-size=1300,900", "--screenshot"]).current_dir(folder);
    // The first start makes a profile and loads the browser from disk.
    seconds(&mut browser);
    show("Chromium starts, opens it and paints it in", seconds(&mut browser), 3.0, "s")
        && is_written
}

fn main() -> ExitCode {
    let folder = tempfile::tempdir().unwrap();
    let are_met = [runner_overhead(folder.path()), large_report(folder.path())];
    if are_met.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
