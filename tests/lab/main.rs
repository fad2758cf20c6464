//! `generate`, `experiment`, `stress` and `--work`, as their users run them.

#[path = "../common/mod.rs"]
mod common;

mod browser;
mod experiment_file;
mod generate;
mod manual;
mod ranking;
mod report;
mod report_cases;
mod report_outcomes;
mod resume;
mod runs;
mod slurm;
mod slurm_limits;
mod slurm_options;
mod stored;
mod stress;
mod work;
mod work_proofs;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use common::{Ended, finish};
use serde_json::Value;

/// 2 sizes × 2 seeds × 2 engines.
const EIGHT_RUNS: &str = r#"
engines = ["sat", "ilp"]
time_limit = 60

[[boards]]
model = "firenet"
sizes = [3, 4]
densities = [0.25]
seeds = [1, 2]
"#;

/// A folder to work in, with an awkward name.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::Builder::new().prefix("it's 100% $here").tempdir().unwrap());
        desk.write("solvers.toml", "");
        desk
    }

    fn with_experiment(text: &str) -> Self {
        let desk = Self::new();
        desk.write("e.toml", text);
        desk
    }

    fn root(&self) -> &Path {
        self.0.path()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// Defines an outside solver as a shell script, with this folder as `$0`.
    fn add_solver(&self, name: &str, script: &str) {
        let command = Value::from(["sh", "-c", script, self.root().to_str().unwrap()]);
        let table = format!("[{name}]\ncommand = {command}\nformat = 'opb'\nversion = '1'\n");
        self.write("solvers.toml", self.read("solvers.toml") + &table);
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = common::command(arguments);
        command.current_dir(self.root()).env("GRIDPROOF_SOLVERS", self.path("solvers.toml"));
        command
    }

    fn run(&self, arguments: &str) -> Ended {
        finish(&mut self.command(arguments), "")
    }

    /// Runs `e.toml` into `out`, and returns the records.
    #[track_caller]
    fn experiment(&self, expected_code: i32) -> Vec<Value> {
        let ended = self.run("experiment run e.toml --out out --jobs 2");
        assert_eq!(ended.code, expected_code, "{ended:#?}");
        self.records("out")
    }

    /// Every line must be a record, and no run may have two.
    #[track_caller]
    fn records(&self, folder: &str) -> Vec<Value> {
        let text = self.read(&format!("{folder}/results.jsonl"));
        let records: Vec<Value> =
            text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(column(&records, "run").len(), records.len(), "a run is recorded twice");
        records
    }
}

/// The different values of a field, as JSON without its quotes.
fn column(records: &[Value], field: &str) -> BTreeSet<String> {
    records.iter().map(|record| record[field].to_string().replace('"', "")).collect()
}

#[track_caller]
fn wait_until(what: &str, mut is_true: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_true() {
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
