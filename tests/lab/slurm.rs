//! `--slurm` against a real cluster of one node, which the test starts on loopback.

use std::collections::BTreeMap;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::common::{Ended, finish, has_tool};
use crate::work::QUEENS;
use crate::{Desk, EIGHT_RUNS, wait_until};

struct Cluster {
    folder: tempfile::TempDir,
    daemons: Vec<Child>,
}

fn printed(command: &mut Command) -> String {
    String::from_utf8_lossy(&command.output().unwrap().stdout).trim().to_owned()
}

impl Cluster {
    fn start() -> Self {
        Self::with_limits("MaxArraySize=3", "")
    }

    fn with_limits(of_cluster: &str, of_partition: &str) -> Self {
        let mut cluster = Self { folder: tempfile::tempdir().unwrap(), daemons: Vec::new() };
        let dir = cluster.folder.path().display().to_string();
        // munged insists that everybody can reach its socket.
        std::fs::set_permissions(&dir, std::fs::Permissions::from_mode(0o755)).unwrap();
        ["state", "spool"]
            .iter()
            .for_each(|name| std::fs::create_dir(format!("{dir}/{name}")).unwrap());
        let (host, user) =
            (printed(Command::new("hostname").arg("-s")), printed(Command::new("id").arg("-un")));
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [controller, node] = listeners.map(|listener| listener.local_addr().unwrap().port());
        let settings = format!(
            "ClusterName=local\nSlurmctldHost={host}(127.0.0.1)\nSlurmctldPort={controller}\nSlurmdPort={node}
             SlurmUser={user}\nSlurmdUser={user}\nAuthInfo=socket={dir}/munge.sock
             CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
             StateSaveLocation={dir}/state\nSlurmdSpoolDir={dir}/spool
             SlurmctldPidFile={dir}/ctld.pid\nSlurmdPidFile={dir}/d.pid
             ProctrackType=proctrack/linuxproc\nTaskPlugin=task/none\nMpiDefault=none
             SelectType=select/cons_tres\nSelectTypeParameters=CR_CPU\nSlurmdParameters=config_overrides
             {of_cluster}\nSchedulerParameters=batch_sched_delay=0,sched_interval=1
             NodeName={host} NodeAddr=127.0.0.1 CPUs=4 RealMemory=8000
             PartitionName=main Nodes=ALL Default=YES State=UP {of_partition}\n"
        );
        std::fs::write(cluster.settings(), settings).unwrap();
        assert!(
            cluster.tool(&format!("mungekey -c -k {dir}/munge.key")).status().unwrap().success()
        );
        let files = format!("--pid-file {dir}/munge.pid --seed-file {dir}/munge.seed");
        cluster.launch(&format!(
            "munged -F --key-file {dir}/munge.key --socket {dir}/munge.sock {files}"
        ));
        wait_until("munged listens", || cluster.folder.path().join("munge.sock").exists());
        cluster.launch("slurmctld -D");
        cluster.launch("slurmd -D");
        wait_until("the node is idle", || printed(&mut cluster.tool("sinfo -h -o %t")) == "idle");
        cluster
    }

    fn settings(&self) -> PathBuf {
        self.folder.path().join("slurm.conf")
    }

    fn tool(&self, line: &str) -> Command {
        let words: Vec<_> = line.split(' ').collect();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).env("SLURM_CONF", self.settings());
        command
    }

    fn launch(&mut self, line: &str) {
        let daemon = self.tool(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        self.daemons.push(daemon);
    }

    fn set_partition(&self, state: &str) {
        assert!(
            self.tool(&format!("scontrol update PartitionName=main State={state}"))
                .status()
                .unwrap()
                .success()
        );
    }

    fn queue(&self) -> Vec<String> {
        printed(&mut self.tool("squeue -h -r -o %i")).lines().map(str::to_owned).collect()
    }

    #[track_caller]
    fn submit(&self, desk: &Desk, options: &str) -> Ended {
        let mut command =
            desk.command(&format!("experiment run e.toml --out shared --slurm {options}"));
        let ended = finish(command.env("SLURM_CONF", self.settings()), "");
        assert_eq!(ended.code, 0, "{ended:#?}");
        ended
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        for daemon in self.daemons.iter_mut().rev() {
            // SAFETY: it signals a child that is not yet reaped.
            unsafe { libc::kill(daemon.id() as i32, libc::SIGTERM) };
            let _ = daemon.wait();
        }
    }
}

fn has_slurm() -> bool {
    ["mungekey", "munged", "slurmctld", "slurmd", "sbatch"].into_iter().all(has_tool)
}

fn answers(records: &[Value]) -> BTreeMap<String, [&Value; 3]> {
    records
        .iter()
        .map(|run| (run["run"].to_string(), [&run["outcome"], &run["status"], &run["value"]]))
        .collect()
}

#[test]
fn a_cluster_gets_the_local_answers_and_is_given_only_what_is_missing() {
    if !has_slurm() {
        return;
    }
    let (cluster, desk) = (
        Cluster::start(),
        Desk::with_experiment(&format!(
            "{EIGHT_RUNS}[slurm]\nruns_per_task = 2\nthrottle = 2\noptions = ['--mem-per-cpu=500']"
        )),
    );
    let local = desk.experiment(0);

    cluster.set_partition("DOWN");
    let first = cluster.submit(&desk, "--no-wait").err;
    assert!(first.contains("6 runs in 3 tasks") && first.contains("2 runs in 1 task"), "{first}");
    let again = cluster.submit(&desk, "--no-wait").err;
    assert!(again.contains("still in the queue: 8 runs") && cluster.queue().len() == 4, "{again}");

    assert!(cluster.tool(&format!("scancel {}", cluster.queue()[0])).status().unwrap().success());
    cluster.set_partition("UP");
    wait_until("the queue is empty", || cluster.queue().is_empty());
    assert_eq!(desk.run("experiment report shared").code, 0);
    assert_eq!(desk.records("shared").len(), 6);

    let rest = cluster.submit(&desk, "").err;
    assert!(rest.contains("2 runs in 1 task") && rest.matches("submitted").count() == 1, "{rest}");
    assert_eq!(answers(&desk.records("shared")), answers(&local));
    assert!(!cluster.submit(&desk, "").err.contains("submitted"));
}

#[test]
fn a_durable_run_survives_the_death_of_its_runner_and_of_its_tasks() {
    if !has_slurm() {
        return;
    }
    let (cluster, desk, mut random) = (Cluster::start(), Desk::new(), fastrand::Rng::with_seed(1));
    let count = || {
        let options = "--engine backtrack --work w --slice 0.000001 --slurm --format json";
        let mut command = desk.command(&format!("count {QUEENS} {options} --sbatch=--array=%4"));
        command.env("SLURM_CONF", cluster.settings());
        command
    };
    for _ in 0..3 {
        desk.stop_at_random(count().spawn().unwrap(), libc::SIGKILL, &mut random);
        for task in cluster.queue().iter().filter(|_| random.bool()) {
            cluster.tool(&format!("scancel {task}")).status().unwrap();
        }
    }
    let ended = finish(&mut count(), "");
    let tally = ended.json().remove(0);
    assert!(ended.code == 0 && tally["value"] == 5 && tally["count"] == "4860", "{ended:#?}");
    desk.assert_counted_once(4860);
    assert!(desk.journal("optimum").unwrap().with_file_name("best/5").exists());
    let options =
        "--engine backtrack --work v --slice 0.000001 --slurm --require certified --format json";
    let mut command = desk.command(&format!("solve queen-domination --size 6 {options}"));
    let answer = finish(command.env("SLURM_CONF", cluster.settings()), "").json().remove(0);
    assert_eq!((&answer["value"], &answer["certified"]), (&3.into(), &true.into()));
}

#[test]
fn work_and_experiments_keep_to_a_cluster_s_limits_on_jobs_and_on_time() {
    if !has_slurm() {
        return;
    }
    // The 32 pieces and the 24 runs are too many, and a task of either would ask for two minutes or more.
    let cluster = Cluster::with_limits("MaxJobCount=20\nMinJobAge=2", "MaxTime=1");
    let runs = "engines = ['sat']\n[[boards]]\nmodel = 'firenet'\nsizes = [3]\n\
                seeds = { from = 1, to = 24 }\n[slurm]\nruns_per_task = 1";
    let desk = Desk::with_experiment(runs);
    let said = cluster.submit(&desk, "").err;
    assert!(said.contains("smaller arrays") && desk.records("shared").len() == 24, "{said}");

    let options = "--engine backtrack --work w --slice 0.000001 --slurm --format json";
    let mut command = desk.command(&format!("solve {QUEENS} {options}"));
    let ended = finish(command.env("SLURM_CONF", cluster.settings()), "");
    assert!(ended.err.contains("smaller arrays") && ended.json()[0]["value"] == 5, "{ended:#?}");
}

#[test]
fn a_subproblem_is_split_when_slurm_ends_its_task_at_the_time_limit() {
    if !has_slurm() {
        return;
    }
    let (cluster, desk) = (Cluster::with_limits("", ""), Desk::new());
    desk.add_solver("sleeper", "touch \"$0/begun\"; exec sleep 300");
    let mut command =
        desk.command(&format!("solve {QUEENS} --engine sleeper --work w --slice 9000 --slurm"));
    let mut runner = command.env("SLURM_CONF", cluster.settings()).spawn().unwrap();
    wait_until("the task has begun", || desk.path("begun").exists());
    cluster.set_partition("DOWN");
    // The shortest time limit is a minute, so the end is brought forward.
    let update = format!("scontrol update JobId={} EndTime=now+2", cluster.queue()[0]);
    assert!(cluster.tool(&update).status().unwrap().success());
    wait_until("the pieces are submitted", || cluster.queue().len() == 32);
    runner.kill().unwrap();
    let said = String::from_utf8(runner.wait_with_output().unwrap().stderr).unwrap();
    assert_eq!(said.matches("1 subproblem in").count(), 1, "{said}");
}

#[test]
fn without_a_cluster_it_says_what_is_missing() {
    let desk = Desk::with_experiment(EIGHT_RUNS);
    let mut command = desk.command("experiment run e.toml --out out --slurm");
    finish(command.env("PATH", desk.root()), "")
        .assert_refused("`--slurm` needs a machine of the cluster");
    let mut command = desk.command("solve queens --size 4 --work w --slurm");
    finish(command.env("PATH", desk.root()), "")
        .assert_refused("`--slurm` needs a machine of the cluster");
}
