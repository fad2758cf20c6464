//! Certificates, through the binary and the real VeriPB.

#[path = "../common/mod.rs"]
mod common;

mod accepted;
mod checked;
mod connected;
mod recheck;
mod refused;
mod stored;
mod writing;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use common::{Ended, command, quoted, run};

/// The first board of the Fire Net statement's sample, whose answer is 5.
const CITY: &str = ".X..\n....\nXX..\n....\n";

/// A folder for certificates.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::Builder::new().prefix("my proofs").tempdir().unwrap())
    }

    /// A folder whose `veripb` runs this script.
    fn with_checker(script: &str) -> Self {
        let folder = Self::new();
        fs::write(folder.path("sh"), format!("#!/bin/sh\n{script}\n")).unwrap();
        // Another process writes it, since a file that this one's children still hold open cannot run.
        let (source, checker) = (folder.path("sh"), folder.0.path().join("veripb"));
        assert!(Command::new("install").args([source, checker]).status().unwrap().success());
        folder
    }

    /// The binary, with this folder's `veripb` for its own.
    fn checking(&self, arguments: &str) -> Command {
        let mut command = command(arguments);
        command.env("GRIDPROOF_VERIPB", self.0.path().join("veripb"));
        command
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

    #[track_caller]
    fn edit_record(&self, change: impl FnOnce(&mut serde_json::Value)) {
        let old: serde_json::Value = serde_json::from_str(&self.read("json")).unwrap();
        let mut new = old.clone();
        change(&mut new);
        assert_ne!(old, new, "the edit changes nothing");
        fs::write(self.path("json"), new.to_string()).unwrap();
    }

    /// Without the script, which stands beside any certificate.
    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.retain(|name| name != "recheck.py");
        names.sort();
        names
    }
}
