//! `--slurm` against scripts that stand in for Slurm's commands, for what one local node cannot show.

use std::os::unix::fs::PermissionsExt;

use crate::common::{Ended, finish};
use crate::{Desk, EIGHT_RUNS};

/// Jobs go to the cluster that `--clusters` names, and stay in its queue.
const COMMANDS: [(&str, &str); 3] = [
    ("scontrol", r#"echo "$@" >> asked; echo MaxArraySize = 100"#),
    (
        "sbatch",
        r#"echo "$@" >> submitted
        for word; do case $word in
            --clusters=*|-Mother) cluster=other;; --job-name=*) name=${word#*=};;
        esac; done
        echo "$name" >> "queue$cluster"; echo "42${cluster:+;$cluster}""#,
    ),
    (
        "squeue",
        r#"if [ -e flaky ]; then rm flaky; echo Socket timed out >&2; exit 1; fi
        case $1 in --clusters=other) echo CLUSTER: other; cat queueother;; *) touch queue; cat queue;; esac"#,
    ),
];

fn desk(settings: &str) -> Desk {
    let desk =
        Desk::with_experiment(&format!("{EIGHT_RUNS}[slurm]\nruns_per_task = 2\n{settings}"));
    for (name, script) in COMMANDS {
        desk.write(name, format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(desk.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
    }
    desk
}

#[track_caller]
fn submit(desk: &Desk) -> Ended {
    let path = format!("{}:/usr/bin:/bin", desk.root().display());
    let mut command = desk.command("experiment run e.toml --out out --slurm --no-wait");
    let ended = finish(command.env("PATH", path), "");
    assert_eq!(ended.code, 0, "{ended:#?}");
    ended
}

#[test]
fn the_cluster_that_took_a_job_is_asked_about_it() {
    for option in ["--clusters=other", "-Mother"] {
        let desk = desk(&format!("options = ['{option}']"));
        assert!(submit(&desk).err.contains("submitted job 42 on other: 8 runs"));
        let asked = desk.read("asked");
        assert!(!asked.is_empty() && asked.lines().all(|it| it.starts_with("--clusters=other ")));
        desk.write("e.toml", EIGHT_RUNS);
        assert!(submit(&desk).err.contains("still in the queue: 8 runs"));
        assert_eq!(desk.read("submitted").lines().count(), 1);
    }
}

#[test]
fn our_options_give_way_or_say_that_they_do_not() {
    let cases = [
        ("", "--mem=4352M", "0-3%", ""),
        ("options = ['--mem-per-cpu=1G']", "--mem-per-cpu=1G", "--mem=", ""),
        ("options = ['--mem-per-gpu', '1G']", "--cpus-per-task=1", "--mem=", ""),
        ("options = ['--cpus-per-gpu=2']", "--mem=", "--cpus-per-task", ""),
        ("throttle = 3", "--array=0-3%3 ", "%2", ""),
        ("options = ['--array=0-5%2']", "--array=0-3%2 ", "%3", "`throttle = N`"),
        ("options = ['-J', 'mine']", "--job-name=gridproof-", "%3", "sets `--job-name` itself"),
    ];
    for (settings, given, withheld, warning) in cases {
        let desk = desk(settings);
        let (said, line) = (submit(&desk).err, desk.read("submitted"));
        assert!(line.contains(given) && !line.contains(withheld), "{line}");
        assert!(said.contains(warning) && said.contains("warning") != warning.is_empty(), "{said}");
    }
}

#[test]
fn a_failed_look_at_the_queue_is_repeated() {
    let desk = desk("");
    submit(&desk);
    desk.write("flaky", "");
    let said = submit(&desk).err;
    assert!(
        said.contains("Socket timed out; asking again") && said.contains("still in the queue: 8"),
        "{said}"
    );
}
