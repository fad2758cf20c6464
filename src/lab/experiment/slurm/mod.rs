//! The same runs as Slurm job arrays over a shared folder.
//!
//! Each array has a folder named like its job, with the plan of its runs and a file of records for each
//! task. The folder is written before the job is submitted, so the queue and the folders together always
//! tell which runs are under way.

mod arrays;
mod options;

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

pub(crate) use arrays::Array;
use gridproof_puzzle::text::counted;

use super::file::SlurmSettings;
use super::folder::read_plan;
use super::journal::Journal;
use super::plan::Run;
use super::{Experiment, Plan, Runner};
use crate::lab::{AtPath, Result, own_program};

/// Unless the file says otherwise, a task gets as many runs as take this long at their limits.
const TASK_SECONDS: f64 = 600.0;
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

impl Runner<'_> {
    /// Submits the runs that are neither recorded nor in the queue. None if it was interrupted first.
    pub(super) fn submit(&self, experiment: &Experiment, program: &Path) -> Result<Option<Plan>> {
        let settings = &experiment.settings.slurm;
        let array_size = self.array_size(settings)?;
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
            self.submit_array(&plan, runs, per_task, (settings, program))?;
        }
        Ok(Some(plan))
    }

    /// Merges records as they come, until none of the folder's jobs is left in the queue.
    pub(super) fn wait_for_queue(&self, plan: &Plan) -> Result<()> {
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

    fn submit_array(
        &self,
        plan: &Plan,
        runs: &[Run],
        per_task: usize,
        (settings, program): (&SlurmSettings, &Path),
    ) -> Result<()> {
        let most =
            |of: fn(&super::plan::Setup) -> u32| plan.setups.iter().map(of).max().unwrap_or(1);
        let tasks = runs.len().div_ceil(per_task);
        let array = Array {
            plan: serde_json::to_vec(&part_of(plan, runs)).at("write to", self.folder.path())?,
            program: program.to_owned(),
            command: &["experiment", "task"],
            arguments: vec![per_task.to_string()],
            tasks,
            time: Some(longest_run(plan).saturating_mul(per_task.try_into().unwrap_or(u32::MAX))),
            megabytes: most(|setup| setup.memory_limit_mb),
            threads: most(|setup| setup.threads),
        };
        let job = self.submit_job(&array, settings)?;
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
    runner.work(
        &plan,
        &mut Journal::open(&array.join(format!("{task}.jsonl")))?,
        1,
        &own_program()?,
    )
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
