//! The size of six certificates, and the time and memory that it takes to write and to check them.
//!
//!     cargo bench --bench certificates [-- SEED]
//!
//! It needs `veripb` and `python3`, and prints a Markdown table. Writing includes grounding and solving,
//! on one thread. Checking is all of `gridproof verify`, and its memory is that of the larger process.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

const MOST_SECONDS: f64 = 60.0;
const MOST_MEGABYTES: f64 = 2000.0;

struct Cost {
    seconds: f64,
    megabytes: f64,
}

/// Runs a command to its successful end.
fn measure(command: &mut Command) -> Cost {
    let started = Instant::now();
    #[expect(clippy::zombie_processes, reason = "`wait4` reaps it, and gives its peak memory")]
    let child = command.stdin(Stdio::null()).spawn().expect("the command starts");
    let mut status = 0;
    // SAFETY: zeros are a valid `rusage`, and both pointers outlive the call.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        assert!(libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage) > 0);
        usage
    };
    assert_eq!(status, 0, "{command:?} failed");
    let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    Cost {
        seconds: started.elapsed().as_secs_f64(),
        megabytes: usage.ru_maxrss as f64 * unit / 1e6,
    }
}

fn gridproof() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gridproof"));
    command.stdout(Stdio::null());
    command
}

/// Each case's name, model and file of boards.
fn cases(folder: &Path, seed: &str) -> Vec<(&'static str, &'static str, PathBuf)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let suite = root.join("benches/compare/suite.py");
    measure(Command::new("python3").arg("-B").args([&suite, folder]).arg(seed));
    let city = folder.join("city.txt");
    let generate = ["generate", "firenet", "--size", "1000", "--density", "0.2", "--seed", seed];
    measure(gridproof().args(generate).stdout(fs::File::create(&city).unwrap()));
    let contest = root.join("../shared/data/contests/nocheating_set2.in");
    let in_suite = |name, model, board| (name, model, folder.join(model).join(board));
    vec![
        ("Fire Net 1000×1000, 20% walls", "firenet", city),
        ("`nocheating_set2.in`", "no-cheating", contest),
        in_suite("open Lights 12×12", "lights", "open-12x12.txt"),
        in_suite("`lights/planted20-200`", "lights", "planted20-200.txt"),
        in_suite("grid domination 12×12", "grid-domination", "open-12.txt"),
        in_suite("queen domination 11×11", "queen-domination", "open-11.txt"),
    ]
}

fn megabytes_of(folder: &Path, ending: &str) -> f64 {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.filter(|path| path.extension().is_some_and(|own| own == ending));
    files.map(|path| path.metadata().unwrap().len()).sum::<u64>() as f64 / 1e6
}

fn main() -> ExitCode {
    let seed = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or("1".into());
    let boards = tempfile::tempdir().unwrap();
    let mut is_within_limits = true;
    println!("| board | `.opb` | `.pbp` | writing | memory | checking | memory |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (name, model, file) in cases(boards.path(), &seed) {
        if !file.exists() {
            eprintln!("skipped: {} is missing", file.display());
            continue;
        }
        let proofs = tempfile::tempdir().unwrap();
        let steps = [&["solve", "--engine", "auto", "--threads", "1"][..], &["verify"]];
        let costs = steps.map(|step| {
            measure(gridproof().args(step).arg(model).arg(&file).arg("--proof").arg(proofs.path()))
        });
        let [formula, proof] = ["opb", "pbp"].map(|ending| megabytes_of(proofs.path(), ending));
        print!("| {name} | {formula:.2} MB | {proof:.2} MB |");
        for Cost { seconds, megabytes } in costs {
            print!(" {seconds:.2} s | {megabytes:.0} MB |");
            is_within_limits &= seconds <= MOST_SECONDS && megabytes <= MOST_MEGABYTES;
        }
        println!();
    }
    if !is_within_limits {
        eprintln!("a step took more than {MOST_SECONDS} s or {MOST_MEGABYTES} MB");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
