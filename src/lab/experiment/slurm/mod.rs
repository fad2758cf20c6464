//! The same runs as Slurm job arrays over a shared folder.
//!
//! Each array has a folder named like its job, with the plan of its runs and a file of records for each
//! task. The folder is written before the job is submitted, so the queue and the folders together always
//! tell which runs are under way.

mod options;

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use gridproof_host::slurm;
use gridproof_puzzle::text::counted;

use super::file::SlurmSettings;
use super::folder::{Writer, entries, read_plan};
use super::journal::Journal;
use super::plan::Run;
use super::{Experiment, Plan, Runner};
use crate::lab::{AtPath, LabError, Result, hash, own_program, write_whole};

/// Unless the file says otherwise, a task gets as many runs as take this long at their limits.
const TASK_SECONDS: f64 = 600.0;
/// For the task's own process, beside its child.
const SPARE_MEGABYTES: u32 = 256;
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// A busy controller drops a question now and then. It is put again after each of these pauses.
const RETRY_SECONDS: [f64; 5] = [0.5, 1.0, 2.0, 4.0, 8.0];
/// In an array's folder: the name of the cluster that took the job, unless that is this machine's own.
const CLUSTER_FILE: &str = "cluster";

impl Runner<'_> {
    /// Submits the runs that are neither recorded nor in the queue. None if it was interrupted first.
    pub fn submit(&self, experiment: &Experiment) -> Result<Option<Plan>> {
        let settings = &experiment.settings.slurm;
        let mut array_size = usize::MAX;
        for name in settings.clusters() {
            array_size = array_size.min(slurm::array_size(name)?);
        }
        settings.warnings().for_each(|warning| self.progress.note(&format!("warning: {warning}")));
        let Some((plan, mut writer)) = self.prepare(experiment)? else { return Ok(None) };
        let Some(jobs) = self.queued_jobs()? else { return Ok(None) };
        let mut queued = HashSet::new();
        for array in self.sweep_up(&mut writer, &jobs)? {
            let runs = read_plan(&array.join("plan.json"))?.map(|plan| plan.runs);
            queued.extend(runs.into_iter().flatten().map(|run| run.key));
        }
        let unrecorded = plan.missing(&writer.results).into_iter();
        let (waiting, missing): (Vec<_>, Vec<_>) =
            unrecorded.cloned().partition(|run| queued.contains(&run.key));
        if !waiting.is_empty() {
            self.progress.note(&format!("still in the queue: {}", counted(waiting.len(), "run")));
        }

        let fitting = (TASK_SECONDS / longest_run(&plan).as_secs_f64()).max(1.0) as usize;
        let per_task =
            settings.runs_per_task.map_or(fitting, usize::from).min(missing.len()).max(1);
        for runs in missing.chunks(per_task.saturating_mul(array_size)) {
            self.submit_array(&plan, runs, per_task, settings)?;
        }
        Ok(Some(plan))
    }

    /// Merges records as they come, until none of the folder's jobs is left in the queue.
    pub fn wait_for_queue(&self, plan: &Plan) -> Result<()> {
        let mut pause = Duration::from_millis(500);
        loop {
            if let Some(mut writer) = self.folder.try_write()?
                && let Some(jobs) = self.queued_jobs()?
            {
                let active = self.sweep_up(&mut writer, &jobs)?;
                let done = plan.runs.len() - plan.missing(&writer.results).len();
                self.progress.recorded(done, plan.runs.len());
                if active.is_empty() {
                    return Ok(());
                }
            }
            if !self.pause(pause) {
                self.progress.note("the jobs stay in the queue");
                return Ok(());
            }
            pause = LONGEST_PAUSE.min(pause.mul_f64(1.2));
        }
    }

    /// The jobs on every cluster that has an array of this folder. None if it was interrupted.
    fn queued_jobs(&self) -> Result<Option<HashSet<String>>> {
        let mut clusters = BTreeSet::new();
        for array in
            entries(&self.folder.arrays()).iter().filter(|array| array.join("plan.json").exists())
        {
            let path = array.join(CLUSTER_FILE);
            clusters.insert(
                path.exists().then(|| fs::read_to_string(&path)).transpose().at("read", &path)?,
            );
        }
        let (mut jobs, mut pauses) = (HashSet::new(), RETRY_SECONDS.into_iter());
        while let Some(name) = clusters.first() {
            let cause = match slurm::queued_jobs(name.as_deref()) {
                Ok(names) => {
                    jobs.extend(names);
                    clusters.pop_first();
                    continue;
                }
                Err(cause) => cause,
            };
            let Some(seconds) = pauses.next() else {
                return Err(LabError(format!(
                    "{cause}; the jobs stay in the queue, and the same command carries on"
                )));
            };
            if !self.pause(Duration::from_secs_f64(seconds)) {
                return Ok(None);
            }
            self.progress.note(&format!("{cause}; asking again"));
        }
        Ok(Some(jobs))
    }

    /// Takes in the last records of the arrays that have left the queue, and returns the others.
    fn sweep_up(&self, writer: &mut Writer, queued: &HashSet<String>) -> Result<Vec<PathBuf>> {
        let is_queued = |array: &PathBuf| {
            queued.contains(&*array.file_name().unwrap_or_default().to_string_lossy())
        };
        let (active, ended): (Vec<_>, Vec<_>) =
            entries(&self.folder.arrays()).into_iter().partition(is_queued);
        for array in ended.iter().filter(|array| array.join("plan.json").exists()) {
            writer.merge(array)?;
            writer.results.sync()?;
            for file in entries(array) {
                let is_log = file.extension().is_some_and(|extension| extension == "log");
                if is_log && file.metadata().is_ok_and(|log| log.len() > 0) {
                    self.progress.note(&format!("a task left a message in {}", file.display()));
                } else {
                    fs::remove_file(&file).at("remove", &file)?;
                }
            }
            // It stays if it holds a message.
            let _ = fs::remove_dir(array);
        }
        Ok(active)
    }

    fn submit_array(
        &self,
        plan: &Plan,
        runs: &[Run],
        per_task: usize,
        settings: &SlurmSettings,
    ) -> Result<()> {
        let root = fs::canonicalize(self.folder.path()).at("find", self.folder.path())?;
        let unique = hash(&format!("{root:?} {:?} {}", SystemTime::now(), runs[0].key));
        let name = format!("gridproof-{}", &unique[..12]);
        let array = super::Folder::new(&root).arrays().join(&name);
        let path = array.join("plan.json");
        write_whole(&path, serde_json::to_vec(&part_of(plan, runs)).at("write", &path)?)?;

        let program = own_program()?;
        let text = |path: &Path| {
            path.to_str().map(str::to_owned).ok_or("it is not UTF-8").at("pass on", path)
        };
        let command =
            [&text(&program)?, "experiment", "task", &text(&root)?, &name, &per_task.to_string()];
        let script =
            format!("#!/bin/sh\nexec {} \"$SLURM_ARRAY_TASK_ID\"\n", shell_words::join(command));
        let most =
            |of: fn(&super::plan::Setup) -> u32| plan.setups.iter().map(of).max().unwrap_or(1);
        let tasks = runs.len().div_ceil(per_task);
        let minutes = (longest_run(plan).as_secs_f64() * per_task as f64 / 60.0).ceil() + 1.0;
        let ours = [
            format!("--time={minutes}"),
            format!(
                "--mem={}M",
                most(|setup| setup.memory_limit_mb).saturating_add(SPARE_MEGABYTES)
            ),
            format!("--cpus-per-task={}", most(|setup| setup.threads)),
        ];

        let fixed = [
            format!("--job-name={name}"),
            settings.array_option(tasks),
            format!("--chdir={}", text(&array)?),
            "--output=%a.log".into(),
        ];
        let (mut job, cluster) = slurm::submit(&settings.between(&ours, &fixed), &script)?;
        if let Some(cluster) = cluster {
            write_whole(&array.join(CLUSTER_FILE), &cluster)?;
            job += &format!(" on {cluster}");
        }
        let (runs, tasks) = (counted(runs.len(), "run"), counted(tasks, "task"));
        self.progress.note(&format!("submitted job {job}: {runs} in {tasks}"));
        Ok(())
    }
}

/// The work of one task of an array. Appends from several nodes are unsafe, so it has a file of its own.
pub(crate) fn run_task(
    runner: &Runner<'_>,
    name: &str,
    per_task: usize,
    task: usize,
) -> Result<()> {
    let array = runner.folder.arrays().join(name);
    let path = array.join("plan.json");
    let mut plan = read_plan(&path)?.ok_or("it does not exist").at("read", &path)?;
    plan.runs = plan.runs.into_iter().skip(per_task.saturating_mul(task)).take(per_task).collect();
    runner.work(&plan, &mut Journal::open(&array.join(format!("{task}.jsonl")))?, 1)
}

fn longest_run(plan: &Plan) -> Duration {
    plan.setups.iter().map(|setup| setup.longest()).max().unwrap_or_default()
}

/// A plan of these runs, with only the cases that they need.
fn part_of(plan: &Plan, runs: &[Run]) -> Plan {
    let mut used: Vec<_> = runs.iter().map(|run| run.case).collect();
    used.sort_unstable();
    used.dedup();
    let renumbered =
        |run: &Run| Run { case: used.partition_point(|&case| case < run.case), ..run.clone() };
    Plan {
        format: plan.format,
        title: plan.title.clone(),
        series: Vec::new(),
        assumptions: Vec::new(),
        cases: used.iter().map(|&case| plan.cases[case].clone()).collect(),
        setups: plan.setups.clone(),
        runs: runs.iter().map(renumbered).collect(),
    }
}
