//! The size of certificates, and the time and memory that it takes to write and to check them.
//!
//!     cargo bench --bench certificates [-- [named|survey] [SEED]]
//!
//! It needs `veripb` and `python3`, prints Markdown tables, and fails if a goal is missed. Writing includes grounding and
//! solving, on one thread. Checking is all of `gridproof verify`. The memory is that of gridproof and VeriPB together.

mod survey;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use gridproof::engine::Request;
use gridproof_host::supervisor::{self, Supervision};

const MOST_SECONDS: f64 = 60.0;
const MOST_BYTES: usize = 2 << 30;
const LEAST_SHARE: f64 = 0.98;

struct Case {
    name: String,
    /// The model and the board, as `solve` takes them.
    puzzle: Vec<String>,
    /// For writing and checking together.
    most_seconds: f64,
}

struct Cost {
    /// Of writing, and of checking.
    seconds: [f64; 2],
    megabytes: f64,
    proof_megabytes: f64,
}

impl Case {
    fn new(name: String, model: &Path, board: &Path) -> Self {
        let puzzle = [model, board].map(|path| path.display().to_string()).into();
        Self { name, puzzle, most_seconds: MOST_SECONDS }
    }

    /// Or the step that did not end well within the limits.
    fn certify(&self) -> Result<Cost, String> {
        let (proofs, mut peak_bytes, mut seconds) = (tempfile::tempdir().unwrap(), 0, [0.0; 2]);
        let deadline = Instant::now() + Duration::from_secs_f64(MOST_SECONDS);
        let request =
            Request::default().with_deadline(Some(deadline)).with_memory_limit(MOST_BYTES);
        let steps = [
            &["solve", "--engine", "auto", "--threads", "1", "--format", "judge"][..],
            &["verify"],
        ];
        for (step, seconds) in steps.iter().zip(&mut seconds) {
            let mut command = Command::new(env!("CARGO_BIN_EXE_gridproof"));
            command.args(*step).args(&self.puzzle).arg("--proof").arg(proofs.path());
            let finished =
                supervisor::run(command, Stdio::null(), Supervision::of(&request)).unwrap();
            if finished.code() != Some(0) {
                return Err(format!("`{}` {}", step[0], finished.describe()));
            }
            *seconds = finished.wall.as_secs_f64();
            peak_bytes = peak_bytes.max(finished.peak_bytes.unwrap_or(0));
        }
        let proof_bytes = proofs.path().join("board-1.pbp").metadata().unwrap().len();
        Ok(Cost {
            seconds,
            megabytes: peak_bytes as f64 / 1e6,
            proof_megabytes: proof_bytes as f64 / 1e6,
        })
    }
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The suite, and some larger open boards.
fn named_cases(folder: &Path, seed: u64) -> Vec<Case> {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/compare/suite.py");
    let made =
        Command::new("python3").arg("-B").args([&script, folder]).arg(seed.to_string()).status();
    assert!(made.unwrap().success());
    let mut cases = Vec::new();
    for board in sorted_entries(folder).iter().flat_map(|model| sorted_entries(model)) {
        let name = board.strip_prefix(folder).unwrap().with_extension("");
        cases.push(Case::new(format!("`{}`", name.display()), name.parent().unwrap(), &board));
    }
    for (kind, side, most_seconds) in
        [("grid", 14, 10.0), ("grid", 16, 30.0), ("queen", 13, 3.0), ("queen", 14, 60.0)]
    {
        let puzzle = vec![format!("{kind}-domination"), format!("--size={side}")];
        cases
            .push(Case { name: format!("{kind} domination {side}×{side}"), puzzle, most_seconds });
    }
    cases
}

fn run_named(folder: &Path, seed: u64) -> bool {
    println!("| board | `.pbp` | writing | checking | memory | goal |\n|---|--:|--:|--:|--:|--:|");
    let is_met = |case: &Case| {
        let (name, goal, cost) = (&case.name, case.most_seconds, case.certify());
        match &cost {
            Ok(Cost { seconds: [writing, checking], megabytes, proof_megabytes }) => {
                println!(
                    "| {name} | {proof_megabytes:.2} MB | {writing:.2} s | {checking:.2} s | {megabytes:.0} MB | {goal} s |"
                );
            }
            Err(cause) => println!("| {name} | {cause} | | | | {goal} s |"),
        }
        cost.is_ok_and(|cost| cost.seconds.iter().sum::<f64>() <= goal)
    };
    named_cases(folder, seed).iter().map(is_met).fold(true, |all, met| all & met)
}

fn run_survey(folder: &Path, seed: u64) -> bool {
    let (mut times, mut misses) = (Vec::new(), Vec::new());
    for case in survey::cases(folder, seed) {
        let seconds = case.certify().map(|cost| cost.seconds.iter().sum::<f64>());
        eprintln!("{}: {seconds:.2?}", case.name);
        times.push(*seconds.as_ref().unwrap_or(&f64::INFINITY));
        misses.extend(seconds.err().map(|cause| format!("- {}: {cause}", case.name)));
    }
    times.sort_by(f64::total_cmp);
    let (all, certified) = (times.len(), times.len() - misses.len());
    println!("\n| boards | certified | median | nine in ten |\n|--:|--:|--:|--:|");
    println!(
        "| {all} | {certified} | {:.1} s | {:.1} s |\n\n{}",
        times[all / 2],
        times[all * 9 / 10],
        misses.join("\n")
    );
    certified as f64 >= LEAST_SHARE * all as f64
}

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let seed = words.iter().find_map(|word| word.parse().ok()).unwrap_or(1);
    let (is_said, folder) =
        (|name| words.iter().any(|word| word == name), tempfile::tempdir().unwrap());
    let named = is_said("survey") || run_named(folder.path(), seed);
    let survey = is_said("named") || run_survey(folder.path(), seed);
    if named && survey { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
