//! Every command gives way to Ctrl-C and to its limits, in each of its phases, and leaves no part of a file.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Command};

use tempfile::TempDir;

use crate::common::{piped, run};
use crate::processes::{eventually, is_busy, signal};

/// The sign that a command is in the phase that is to be stopped.
#[derive(Clone, Copy)]
enum Phase {
    Computing,
    /// A file in `out` has begun.
    Writing,
    /// The stand-in for VeriPB, which never ends, is running.
    Checking,
}

const COMMANDS: [(&str, Phase); 14] = [
    ("solve queen-domination --size 30 --engine auto", Phase::Computing),
    ("solve queen-domination --size 300 --engine auto --shuffle 1", Phase::Computing),
    ("solve firenet --size 2000 --engine auto --proof out", Phase::Writing),
    ("count queens --size 30 --engine auto", Phase::Computing),
    ("count queens --size 30 --engine auto --list --format json >/dev/null", Phase::Computing),
    ("count firenet --size 2000 --engine auto --distinct", Phase::Computing),
    ("explain queen-domination --size 30 --engine auto", Phase::Computing),
    ("explain firenet --size 1500 --engine auto --bound 1501", Phase::Computing),
    ("ground queen-domination --size 300 >out/program", Phase::Computing),
    ("ground firenet --size 3000 --format json >out/program", Phase::Writing),
    ("export firenet --size 3000 --to opb >out/program", Phase::Writing),
    ("export firenet --size 3000 --to wcnf >out/program", Phase::Computing),
    (
        "verify queen-domination --size 30 --engine auto --bound 14 --solution claim",
        Phase::Computing,
    ),
    ("verify firenet --size 100 --proof certificates", Phase::Checking),
];

fn prepared_folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let path = |name| folder.path().join(name);
    fs::create_dir(path("out")).unwrap();
    fs::write(path("claim"), r#"{"status": "infeasible"}"#).unwrap();
    fs::write(path("veripb"), "#!/bin/sh\n: >checking\nexec sleep 1000\n").unwrap();
    fs::set_permissions(path("veripb"), fs::Permissions::from_mode(0o755)).unwrap();
    let solved =
        start(folder.path(), "", "solve firenet --size 100 --engine auto --proof certificates");
    assert_eq!(end(solved).0, Some(0));
    folder
}

fn start(folder: &Path, setup: &str, arguments: &str) -> Child {
    let mut shell = Command::new("sh");
    let script = format!("export GRIDPROOF_VERIPB=$PWD/veripb; {setup}\nexec \"$0\" {arguments}");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_gridproof")]).current_dir(folder);
    piped(shell).spawn().unwrap()
}

/// The exit code and the messages.
fn end(child: Child) -> (Option<i32>, String) {
    let output = child.wait_with_output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

fn bytes_written(folder: &Path) -> u64 {
    let files = fs::read_dir(folder.join("out")).unwrap().flatten();
    files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum()
}

#[track_caller]
fn assert_stopped(child: Child, folder: &Path, arguments: &str, (exit, causes): (i32, &[&str])) {
    let (code, messages) = end(child);
    let names_cause = causes.iter().any(|cause| messages.contains(cause));
    assert!(code == Some(exit) && names_cause, "{arguments}: {code:?} {messages}");
    let _ = fs::remove_file(folder.join("checking"));
    assert_eq!(bytes_written(folder), 0, "{arguments}");
    let _ = fs::remove_file(folder.join("out/program"));
    assert_eq!(fs::read_dir(folder.join("out")).unwrap().count(), 0, "{arguments}");
}

#[test]
fn each_command_obeys_ctrl_c() {
    let folder = prepared_folder();
    for (arguments, phase) in COMMANDS {
        let child = start(folder.path(), "", arguments);
        eventually(arguments, || {
            let has_come = match phase {
                Phase::Computing => is_busy(child.id()),
                Phase::Writing => bytes_written(folder.path()) > 0,
                Phase::Checking => folder.path().join("checking").exists(),
            };
            has_come.then_some(())
        });
        signal(child.id(), libc::SIGINT);
        assert_stopped(child, folder.path(), arguments, (3, &["interrupted", "Ctrl-C", "limit"]));
    }
}

#[test]
fn each_command_ends_at_its_time_limit() {
    let folder = prepared_folder();
    for (arguments, _) in COMMANDS {
        let child = start(folder.path(), "", &format!("{arguments} --time-limit 0.1"));
        assert_stopped(child, folder.path(), arguments, (3, &["limit"]));
    }
}

#[test]
fn each_command_ends_at_its_memory_limit() {
    let folder = prepared_folder();
    for (arguments, _) in COMMANDS {
        let child = start(folder.path(), "", &format!("{arguments} --memory-limit 1K"));
        assert_stopped(child, folder.path(), arguments, (3, &["memory limit"]));
    }
}

#[test]
fn a_failed_write_leaves_no_part_of_a_file() {
    let folder = prepared_folder();
    for arguments in [
        "solve firenet --size 100 --engine auto --proof out",
        "solve firenet --size 100 --engine auto --svg out",
        "explain firenet --size 100 --engine auto --svg out",
        "export firenet --size 100 --to lp >out/program",
    ] {
        let child = start(folder.path(), "ulimit -f 4", arguments);
        assert_stopped(child, folder.path(), arguments, (2, &["File too large"]));
    }
}

#[test]
fn no_command_aborts_where_the_system_has_no_more_memory() {
    let folder = prepared_folder();
    for command in ["explain", "explain --bound 2001", "count --distinct", "solve --proof out"] {
        let arguments = format!("{command} firenet --size 2000 --engine auto --time-limit 3");
        let (code, messages) = end(start(folder.path(), "ulimit -v 400000", &arguments));
        assert!(matches!(code, Some(0 | 2 | 3)), "{arguments}: {code:?} {messages}");
    }
}

#[test]
fn under_nohup_a_hangup_is_ignored() {
    let folder = TempDir::new().unwrap();
    let child =
        start(folder.path(), "trap '' HUP", "solve queen-domination --size 30 --engine auto");
    eventually("its work", || is_busy(child.id()).then_some(()));
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap();
    signal(child.id(), libc::SIGINT);
    assert_eq!(u64::from_str_radix(ignored.trim(), 16).unwrap() >> (libc::SIGHUP - 1) & 1, 1);
    assert_eq!(end(child).0, Some(3));
}

#[test]
fn a_bound_is_never_false_for_the_board() {
    // An open board takes one blockhouse in each row.
    for engine in ["auto", "sat", "ilp", "backtrack", "dp"] {
        let arguments = format!(
            "solve firenet --size 60 --bound 61 --engine {engine} --time-limit 1 --format json"
        );
        let answer = &run(&arguments, "").json()[0];
        let is_true = answer["bound"].as_i64().is_none_or(|bound| bound >= 60);
        assert!(is_true && answer["value"].is_null(), "{answer}");
    }
    let ended = run("solve knights --size 30 --bound 451 --engine matching --format json", "");
    assert_eq!(ended.json()[0]["status"], "infeasible");
}
