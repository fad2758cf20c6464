//! Slurm's limits on time and on submitted jobs, with scripts that stand in for its commands.

use std::os::unix::fs::PermissionsExt;

use crate::common::{Ended, finish};
use crate::work::QUEENS;
use crate::{Desk, EIGHT_RUNS};

/// What every `sbatch` begins with. `run` carries out the tasks one by one, so the queue is empty afterwards.
const SBATCH: &str = r#"script=$(cat)
for word; do case $word in
    --array=0-*) last=${word#*0-};; --chdir=*) folder=${word#*=};; --time=*) minutes=${word#*=};;
esac; done
refuse() { echo "sbatch: error: $1" >&2; exit 1; }
accept() { echo "$((last + 1)) in $minutes" >> submitted; echo 42; }
run() { accept; for task in $(seq 0 $last); do SLURM_ARRAY_TASK_ID=$task sh -c "$script"; done; }
signal() {
    accept; SLURM_ARRAY_TASK_ID=0 sh -c "$script" &
    until [ -e "$folder/0.jsonl" ]; do sleep 0.05; done; sleep 0.5; kill -$1 $!; wait
}"#;
const EXPERIMENT: &str = "experiment run e.toml --out out --slurm";

fn cluster(sbatch: &str) -> Desk {
    let desk = Desk::with_experiment(&format!("{EIGHT_RUNS}[slurm]\nruns_per_task = 1"));
    let scripts = [
        ("sbatch", &*format!("{SBATCH}\n{sbatch}")),
        ("scontrol", "echo MaxArraySize = 1001; touch partitions; cat partitions"),
        ("squeue", "touch queue; cat queue"),
        ("scancel", ""),
    ];
    for (name, script) in scripts {
        desk.write(name, format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(desk.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
    }
    desk
}

/// How it ended, and the tasks and minutes of each array that was accepted.
fn run(desk: &Desk, arguments: &str) -> (Ended, Vec<String>) {
    let path = format!("{}:/usr/bin:/bin", desk.root().display());
    let ended = finish(desk.command(arguments).env("PATH", path), "");
    (ended, desk.read("submitted").lines().map(String::from).collect())
}

fn split_queens() -> String {
    format!("solve {QUEENS} --engine backtrack --work w --slice 0.000001 --slurm --format json")
}

#[test]
fn a_subproblem_whose_task_is_ended_at_the_time_limit_is_split() {
    let desk = cluster("[ -e submitted ] && refuse \"enough at $((last + 1))\"; signal TERM");
    let (ended, _) =
        run(&desk, "solve no-square --size 16 --engine backtrack --work w --slurm --slice 9000");
    assert!(ended.err.contains("enough at 32"), "{ended:#?}");
}

#[test]
fn tasks_that_leave_nothing_to_split_end_the_run_after_three() {
    let cases = [
        (
            "signal KILL",
            "solve no-square --size 16 --engine backtrack --work w --slurm --slice 9000",
        ),
        ("signal TERM", "solve grid-domination --size 23 --engine dp --work w --slurm"),
        ("accept", EXPERIMENT),
    ];
    for (sbatch, arguments) in cases {
        let (ended, arrays) = run(&cluster(sbatch), arguments);
        assert!(ended.code == 3 && ended.err.contains("3 times without a result"), "{ended:#?}");
        assert_eq!(arrays.len(), 3);
    }
}

#[test]
fn the_runs_that_a_task_did_not_come_to_are_submitted_again() {
    let desk = cluster("if [ -e submitted ]; then run; else last=2; run; fi");
    let (ended, arrays) = run(&desk, EXPERIMENT);
    assert_eq!((ended.code, arrays), (0, vec!["3 in 3".into(), "5 in 3".into()]));
}

#[test]
fn arrays_shrink_to_the_limit_on_submitted_jobs() {
    let sbatch = "[ $last -lt 5 ] || refuse QOSMaxSubmitJobPerUserLimit; run";
    let (ended, _) = run(&cluster(sbatch), &split_queens());
    assert!(ended.code == 0 && ended.json()[0]["value"] == 5, "{ended:#?}");
    assert_eq!(ended.err.matches("smaller arrays").count(), 1);
    let desk = cluster(sbatch);
    assert_eq!((run(&desk, EXPERIMENT).0.code, desk.records("out").len()), (0, 8));
}

#[test]
fn a_full_queue_is_waited_for_unless_nothing_could_leave_it() {
    let sbatch = "echo >> tries; [ $(wc -l < tries) -gt 7 ] || refuse AssocMaxSubmitJobLimit; run";
    let desk = cluster(sbatch);
    run(&desk, EXPERIMENT).0.assert_refused("AssocMaxSubmitJobLimit");

    let desk = cluster(sbatch);
    desk.write("queue", "another job\n");
    assert_eq!((run(&desk, EXPERIMENT).0.code, desk.records("out").len()), (0, 8));

    let (ended, _) = run(&cluster(sbatch), &format!("{EXPERIMENT} --no-wait"));
    assert!(ended.code == 0 && ended.err.contains("not yet submitted: 8 runs"), "{ended:#?}");
    let desk = cluster("echo >> tries; refuse QOSMaxMemoryPerJob");
    run(&desk, EXPERIMENT).0.assert_refused("QOSMaxMemoryPerJob");
    assert_eq!(desk.read("tries"), "\n");
}

#[test]
fn tasks_are_fitted_to_the_time_that_the_cluster_allows() {
    // A run may take 62 s, so two fit in three minutes, and four in five.
    let cases = [
        ("run", "", "", "1 in 10"),
        ("run", "PartitionName=p Default=YES MaxTime=00:03:00", "", "4 in 3"),
        ("run", "", "[slurm]\noptions = ['--time=3']", "4 in 3"),
        ("[ $minutes -le 6 ] || refuse QOSMaxWallDurationPerJobLimit; run", "", "", "2 in 5"),
    ];
    for (sbatch, partitions, settings, array) in cases {
        let desk = cluster(sbatch);
        desk.write("partitions", partitions);
        desk.write("e.toml", format!("{EIGHT_RUNS}{settings}"));
        let (ended, arrays) = run(&desk, EXPERIMENT);
        assert_eq!((ended.code, arrays), (0, vec![array.into()]), "{ended:#?}");
    }
    let desk = cluster("cp \"$folder/plan.json\" plan; run");
    run(&desk, &format!("solve {QUEENS} --engine auto --work w --slurm --slice 9000 --sbatch=-t1"));
    assert!(desk.read("plan").contains(r#""slice":{"secs":30,"#));
}

#[test]
fn the_time_limit_ends_an_sbatch_that_does_not_return() {
    let (ended, _) =
        run(&cluster("exec sleep 9000"), &format!("{} --time-limit 1", split_queens()));
    assert_eq!(ended.code, 3, "{ended:#?}");
}
