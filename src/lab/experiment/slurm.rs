//! The same runs as Slurm job arrays over a shared folder.
//!
//! Each array has a folder named like its job, with the plan of its runs and a file of records for each
//! task. The folder is written before the job is submitted, so the queue and the folders together always
//! tell which runs are under way.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::Duration;

use gridproof_host::batch::journal::Journal;
use gridproof_host::batch::{Array, MOST_LOSSES, Queue, SbatchOptions, Writer};
use gridproof_puzzle::text::counted;

use super::folder::read_plan;
use super::plan::Run;
use super::{Experiment, Plan, Record, Runner};
use crate::lab::{AtPath, Result, own_program};

/// Unless the file says otherwise, a task gets as many runs as take this long at their limits.
const TASK_SECONDS: f64 = 600.0;
/// The part of a task's time limit that its runs may take.
const USABLE_TIME: f64 = 0.9;

impl Runner<'_> {
    /// Submits the runs that are neither recorded nor in the queue. If it `waits`, it merges records as they come, and
    /// submits what found no room or was lost, until nothing is left in the queue. None if it was interrupted first.
    pub(super) fn work_on_cluster(
        &self,
        experiment: &Experiment,
        program: &Path,
        waits: bool,
    ) -> Result<Option<Plan>> {
        let settings = &experiment.settings.slurm;
        let options =
            SbatchOptions { options: settings.options.clone(), throttle: settings.throttle };
        let client = self.client();
        let Some(mut queue) = Queue::open(&client, &options, None)? else { return Ok(None) };
        let Some((plan, writer)) = self.prepare(experiment)? else { return Ok(None) };
        if longest_run(&plan) > queue.time_limit {
            self.progress.note(
                "warning: a run may take longer than Slurm allows a task, and then has no record",
            );
        }
        let per_task = |limit: Duration| {
            let seconds = TASK_SECONDS.min(USABLE_TIME * limit.as_secs_f64());
            let fitting = (seconds / longest_run(&plan).as_secs_f64()) as usize;
            settings.runs_per_task.map_or(fitting, usize::from)
        };
        // The runs that were submitted, each with how often it was the first of its task. A task that dies may never
        // have come to the others.
        let (mut losses, mut first) = (HashMap::<&str, u32>::new(), Some(writer));
        loop {
            let is_first = first.is_some();
            let writer = if is_first { first.take() } else { self.folder.try_write()? };
            if let Some(mut writer) = writer
                && let Some(jobs) = queue.jobs()?
            {
                let queued = self.queued_runs(&mut writer, &jobs)?;
                let mut missing = plan.missing(&writer.results);
                let waiting = missing.extract_if(.., |run| queued.contains(&run.key)).count();
                if is_first && waiting > 0 {
                    self.progress.note(&format!("still in the queue: {}", counted(waiting, "run")));
                }
                self.progress.recorded(plan.runs.len() - missing.len() - waiting, plan.runs.len());
                let is_lost = |run: &&Run| losses.get(&*run.key) >= Some(&MOST_LOSSES);
                let has_given_up = missing.iter().any(is_lost);
                missing.retain(|run| !has_given_up || !losses.contains_key(&*run.key));
                if missing.is_empty() && queued.is_empty() {
                    if has_given_up {
                        self.progress.note(&format!(
                            "the task of a run ended {MOST_LOSSES} times without a result; see the logs in {}",
                            self.folder.arrays().display()
                        ));
                    }
                    break;
                }
                let tasks = queue.submit(
                    (&missing, "run"),
                    |limit| per_task(limit).min(missing.len()),
                    |runs, per_task, _| array(&plan, runs, per_task, program),
                )?;
                for (at, run) in tasks.iter().flat_map(|task| task.iter().enumerate()) {
                    *losses.entry(&run.key).or_default() += u32::from(at == 0);
                }
                let left = missing.len() - tasks.iter().map(|task| task.len()).sum::<usize>();
                if !waits && left > 0 {
                    self.progress.note(&format!("not yet submitted: {}", counted(left, "run")));
                }
            }
            if !waits {
                break;
            } else if !queue.pause() {
                self.progress.note("the jobs stay in the queue");
                break;
            }
        }
        Ok(Some(plan))
    }

    /// The keys of the runs in the folder's arrays that are still among the `jobs`.
    fn queued_runs(
        &self,
        writer: &mut Writer<Record>,
        jobs: &HashSet<String>,
    ) -> Result<HashSet<String>> {
        let mut queued = HashSet::new();
        for array in self.client().collect_ended(writer, jobs)? {
            let runs = read_plan(&array.join("plan.json"))?.map(|plan| plan.runs);
            queued.extend(runs.into_iter().flatten().map(|run| run.key));
        }
        Ok(queued)
    }
}

fn array(plan: &Plan, runs: &[&Run], per_task: usize, program: &Path) -> Array {
    let most = |of: fn(&super::plan::Setup) -> u32| plan.setups.iter().map(of).max().unwrap_or(1);
    Array {
        plan: serde_json::to_vec(&part_of(plan, runs)).expect("memory takes any JSON"),
        program: program.to_owned(),
        command: &["experiment", "task"],
        arguments: vec![per_task.to_string()],
        time: Some(longest_run(plan).saturating_mul(per_task.try_into().unwrap_or(u32::MAX))),
        megabytes: most(|setup| setup.memory_limit_mb),
        threads: most(|setup| setup.threads),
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
fn part_of(plan: &Plan, runs: &[&Run]) -> Plan {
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
        runs: runs.iter().copied().map(renumbered).collect(),
    }
}
