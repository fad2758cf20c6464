//! What the integration tests share.

#![allow(dead_code, reason = "each test binary uses a part")]

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use gridproof::{Answer, Model, Settings, Solver, engine};

/// The embedded models whose boards have layers, margins or patterns.
pub const NOT_GENERATED: [&str; 7] =
    ["heyawake", "kakuro", "killer-sudoku", "nonogram", "skyscrapers", "tents", "yajilin"];

/// One engine of each family, each of which takes any program.
pub const ENGINES: [&str; 3] = ["sat", "ilp", "backtrack"];

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A path under `../shared`, which must be there if that folder is. Without the folder there is none, and a
/// note gets past the harness's capture.
pub fn shared(path: &str) -> Option<PathBuf> {
    let folder = root().join("../shared");
    if !folder.exists() {
        let _ = writeln!(std::io::stderr(), "skipped: ../shared/{path} is missing");
        return None;
    }
    assert!(folder.join(path).exists(), "../shared has no {path}");
    Some(folder.join(path))
}

/// At least one file, unless there is no `../shared`.
pub fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let Some(folder) = shared(folder) else { return Vec::new() };
    let paths = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|is| is == extension)).collect();
    assert!(!files.is_empty(), "{folder:?} has no .{extension} file");
    files
}

/// Whether a program is on the PATH. Where it is not, the test that needs it says so and is skipped.
pub fn has_tool(name: &str) -> bool {
    is_available(name, which::which(name).is_ok())
}

/// Hands back `is_found`, and reports a tool that is missing.
pub fn is_available(name: &str, is_found: bool) -> bool {
    if !is_found {
        assert!(std::env::var_os("GRIDPROOF_REQUIRE_TOOLS").is_none(), "{name} is not on the PATH");
        let _ = writeln!(std::io::stderr(), "skipped: {name} is not on the PATH");
    }
    is_found
}

pub fn solver(model: &Model, engine: &str) -> Solver {
    Solver::new(model.clone(), Settings::with_engines(vec![engine::by_name(engine).unwrap()]))
}

/// Solves a board whose rows are separated by `/`.
pub fn solve(model: &Model, board: &str, engine: &str) -> Answer {
    solver(model, engine).solve(&model.board(board.split('/')).unwrap()).unwrap()
}

/// How a run of the binary ended.
#[derive(Debug)]
pub struct Ended {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ended {
    pub fn json(&self) -> Vec<serde_json::Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert!(self.code == 2 && self.err.contains(cause), "expected `{cause}` in {self:#?}");
    }
}

/// The binary with these arguments, in the project's folder and with every stream piped.
pub fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gridproof"));
    command.args(shell_words::split(arguments).unwrap()).current_dir(root());
    command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    piped(command)
}

pub fn piped(mut command: Command) -> Command {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn finish(command: &mut Command, input: impl AsRef<[u8]>) -> Ended {
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = std::thread::scope(|scope| {
        // A command that refuses its input need not read all of it.
        scope.spawn(move || drop(stdin.write_all(input)));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ended {
        code: output.status.code().unwrap_or(-1),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

pub fn run(arguments: &str, input: impl AsRef<[u8]>) -> Ended {
    finish(&mut command(arguments), input)
}

/// A file that is removed when it is dropped.
pub struct Scratch(tempfile::NamedTempFile);

impl Scratch {
    pub fn new(contents: impl AsRef<[u8]>) -> Self {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(contents.as_ref()).unwrap();
        Self(file)
    }
}

/// Its path, quoted as an argument.
impl std::fmt::Display for Scratch {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&quoted(self.0.path()))
    }
}

pub fn quoted(path: &Path) -> String {
    shell_words::quote(path.to_str().unwrap()).into_owned()
}
