//! Certificates, through the binary and the real VeriPB.

#[path = "../common/mod.rs"]
mod common;

mod accepted;
mod checked;
mod connected;
mod refused;
mod stored;
mod writing;

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use common::{Ended, quoted, run};

/// The first board of the Fire Net statement's sample, whose answer is 5.
const CITY: &str = ".X..\n....\nXX..\n....\n";

/// Without VeriPB, the test that needs it says so and is skipped.
fn has_veripb() -> bool {
    let is_found = which::which("veripb").is_ok();
    if !is_found {
        assert!(std::env::var_os("GRIDPROOF_REQUIRE_TOOLS").is_none(), "veripb is not on the PATH");
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        let _ = writeln!(std::io::stderr(), "skipped {test}: veripb is not on the PATH");
    }
    is_found
}

/// A folder for certificates.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::Builder::new().prefix("my proofs").tempdir().unwrap())
    }

    /// A folder for the PATH, whose `veripb` runs this script.
    fn with_checker(script: &str) -> Self {
        let folder = Self::new();
        fs::write(folder.path("sh"), format!("#!/bin/sh\n{script}\n")).unwrap();
        // Another process writes it, since a file that this one's children still hold open cannot run.
        let (source, checker) = (folder.path("sh"), folder.0.path().join("veripb"));
        assert!(
            std::process::Command::new("install")
                .args([source, checker])
                .status()
                .unwrap()
                .success()
        );
        folder
    }

    /// With the certificates of these boards.
    fn proving(puzzle: &str, boards: &str) -> Self {
        let folder = Self::new();
        let ended = folder.solve(&format!("{puzzle} --engine auto"), boards);
        assert_eq!(ended.code, 0, "{ended:?}");
        folder
    }

    fn solve(&self, arguments: &str, boards: &str) -> Ended {
        run(&format!("solve {arguments} --proof {}", quoted(self.0.path())), boards)
    }

    fn verify(&self, arguments: &str, boards: &str) -> Ended {
        run(&format!("verify {arguments} --proof {}", quoted(self.0.path())), boards)
    }

    /// One of the first board's files.
    fn path(&self, ending: &str) -> PathBuf {
        self.0.path().join("board-1").with_extension(ending)
    }

    fn read(&self, ending: &str) -> String {
        fs::read_to_string(self.path(ending)).unwrap()
    }

    #[track_caller]
    fn edit(&self, ending: &str, change: impl FnOnce(&str) -> String) {
        let old = self.read(ending);
        let new = change(&old);
        assert_ne!(old, new, "the edit changes nothing");
        fs::write(self.path(ending), new).unwrap();
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}
