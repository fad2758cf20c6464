//! The time and memory that grounding takes on the large pencil puzzles in `../shared`.
//!
//!     cargo bench --bench grounding
//!
//! It prints the slowest and the largest board of each kind, and fails if a goal is missed. Each board has a process of
//! its own, whose whole time and memory count.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use gridproof::Model;
use gridproof::engine::Request;
use gridproof_host::supervisor::{self, Supervision};
use gridproof_puzzle::ground::Ground;

const MOST_SECONDS: f64 = 1.0;
const MOST_MEGABYTES: f64 = 500.0;

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// Seconds, megabytes and rows.
fn measure(kind: &str, board: &Path) -> (f64, f64, usize) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["ground", kind]).arg(board);
    let finished =
        supervisor::run(command, Stdio::null(), Supervision::of(&Request::default())).unwrap();
    let rows = String::from_utf8_lossy(&finished.stdout).trim().parse().expect(&finished.stderr);
    (finished.wall.as_secs_f64(), finished.peak_bytes.unwrap() as f64 / 1e6, rows)
}

fn main() -> ExitCode {
    if let [_, command, kind, path] = &Vec::from_iter(std::env::args())[..]
        && command == "ground"
    {
        let model = Model::embedded(kind).unwrap();
        let board = model.read_boards(File::open(path).unwrap()).next().unwrap().unwrap();
        println!("{}", Ground::new(&model, &board).unwrap().program().num_rows());
        return ExitCode::SUCCESS;
    }
    let (data, mut all) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/pencil"), Vec::new());
    println!("| kind | boards | most rows | longest | most memory |\n|---|--:|--:|--:|--:|");
    for folder in sorted_entries(&data) {
        let (kind, mut boards) =
            (folder.file_name().unwrap().to_string_lossy(), sorted_entries(&folder.join("large")));
        boards.retain(|path| path.extension().is_some_and(|it| it == "txt"));
        let costs = boards.iter().map(|board| measure(&kind, board));
        if let Some((seconds, megabytes, rows)) =
            costs.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1), a.2.max(b.2)))
        {
            println!(
                "| {kind} | {} | {rows} | {:.0} ms | {megabytes:.0} MB |",
                boards.len(),
                1e3 * seconds
            );
            all.push(seconds < MOST_SECONDS && megabytes < MOST_MEGABYTES);
        }
    }
    assert!(!all.is_empty(), "{} has no large puzzles", data.display());
    if all.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
