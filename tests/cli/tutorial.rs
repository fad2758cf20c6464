//! Follows the tutorial's pages in an empty folder.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::common::{is_available, root};
use crate::docs::page;

fn has_pandas() -> bool {
    let import = Command::new("python3").args(["-c", "import pandas"]).output();
    is_available("a python3 with pandas", import.is_ok_and(|ended| ended.status.success()))
}

/// What a script printed, with this build of gridproof first on the PATH.
fn output_of(interpreter: &[&str], script: &str, folder: &Path) -> String {
    let ours = Path::new(env!("CARGO_BIN_EXE_gridproof")).with_file_name("");
    let others = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([ours].into_iter().chain(env::split_paths(&others))).unwrap();
    let mut command = Command::new(interpreter[0]);
    command.args(&interpreter[1..]).arg(script).current_dir(folder);
    let ended = command.env("PATH", path).env("NO_COLOR", "1").output().unwrap();
    assert!(ended.status.success(), "{script}{}", String::from_utf8_lossy(&ended.stderr));
    String::from_utf8(ended.stdout).unwrap()
}

/// Saves a page's files, runs its commands and compares what they print. They must leave `products` behind.
fn follow(name: &str, products: &[&str]) {
    let (page, scratch) = (page(name), tempfile::tempdir().unwrap());
    std::os::unix::fs::symlink(root().join("examples"), scratch.path().join("examples")).unwrap();
    let (parts, folder) = (page.split("```").collect::<Vec<_>>(), scratch.path());
    let mut printed = None;
    for pair in parts.chunks_exact(2) {
        let (prose, (language, block)) = (pair[0], pair[1].split_once('\n').unwrap());
        match language {
            "sh" => {
                printed = Some(output_of(&["bash", "-ec"], block, folder));
            }
            "python" => {
                printed = has_pandas().then(|| output_of(&["python3", "-c"], block, folder))
            }
            "text" => {
                let Some(printed) = &printed else { continue };
                for shown in block.lines() {
                    // An ellipsis stands for what varies from run to run.
                    let is_printed = match shown.strip_suffix('…') {
                        Some(start) => printed.lines().any(|line| line.starts_with(start)),
                        None => printed.lines().any(|line| line == shown),
                    };
                    assert!(is_printed, "`{shown}` is not in\n{printed}");
                }
            }
            _ => {
                let (_, name) = prose.rsplit_once("Save this as `").expect(block);
                fs::write(folder.join(name.split('`').next().unwrap()), block).unwrap();
            }
        }
    }
    for file in products {
        assert!(folder.join(file).exists(), "{file}");
    }
}

#[test]
fn the_commands_work_and_print_what_is_shown() {
    follow("tutorial.md", &["pictures/board-1.svg", "proofs/board-1.pbp", "results/report.html"]);
}

#[test]
fn the_page_on_loops_prints_what_is_shown() {
    follow("loops.md", &["pictures/board-1.svg", "round.txt"]);
}

#[test]
fn the_page_on_pictures_prints_what_is_shown() {
    follow("pictures.md", &[]);
}
