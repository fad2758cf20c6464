//! Works through the subproblems as job arrays of the experiments' runner.
//!
//! A task attempts the subproblems that it is given, and splits those that are too hard. The pieces go into a later array.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use gridproof_program::{Cancel, Program};
use gridproof_puzzle::text::counted;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::attempt::{Brief, Order, Workshop};
use super::best::Best;
use super::fact::{FORMAT, Fact, Line};
use super::run::Run;
use super::tree::Leaf;
use super::{Cube, Slurm};
use crate::engine::Isolation;
use crate::files::{hash, write_whole};
use crate::lab::experiment::journal::Journal;
use crate::lab::experiment::{Array, Folder, Progress, Runner, SlurmSettings, entries};
use crate::{Error, Settings, Until};

/// The hidden subcommand that calls [`run_task`].
pub(crate) const TASK_COMMAND: &str = "work-task";
/// Beyond so many subproblems in an array, a task gets several.
const MOST_TASKS: usize = 1000;
/// A subproblem whose tasks ended so often without a word stops the run.
const MOST_LOSSES: u32 = 3;
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// A task's time limit is so many times its slices, which leaves room for proofs and their checks.
const TIME_FOR_PROOFS: u32 = 32;
const PROGRAM_FILE: &str = "program.json";

/// An array's `plan.json`.
#[derive(Serialize, Deserialize)]
struct Plan {
    format: u32,
    version: String,
    /// The hash of the file with the program.
    program: String,
    brief: Brief,
    engines: Vec<String>,
    /// Without it, the engines run until two families have finished.
    patience: Option<Option<Duration>>,
    memory_limit: usize,
    seed: u64,
    per_task: usize,
    orders: Vec<Order>,
}

fn read_text(path: &Path) -> Result<String, Error> {
    std::fs::read_to_string(path).map_err(|cause| Error::cannot("read", path, cause))
}

fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, Error> {
    serde_json::from_str(text)
        .map_err(|cause| Error::bad_input(format!("{}: {cause}", path.display())))
}

fn read_plan(array: &Path) -> Result<Plan, Error> {
    let path = array.join("plan.json");
    let plan: Plan = parse(&path, &read_text(&path)?)?;
    if (plan.format, plan.version.as_str()) != (FORMAT, env!("CARGO_PKG_VERSION")) {
        return Err(Error::bad_input(format!("{}: another release wrote this", path.display())));
    }
    Ok(plan)
}

impl Run<'_> {
    pub fn work_on_cluster(&mut self, slurm: &Slurm) -> Result<(), Error> {
        let (folder, workshop) = (Folder::new(self.folder.path()), self.workshop.clone());
        let runner =
            Runner { folder: &folder, cancel: &workshop.settings.cancel, progress: self.work };
        let settings = SlurmSettings { options: slurm.options.clone(), ..SlurmSettings::default() };
        let most_tasks = runner.array_size(&settings)?;
        let (text, path) =
            (serde_json::to_string(&*workshop.program), folder.path().join(PROGRAM_FILE));
        let text = text.expect("memory takes any JSON");
        write_whole(&path, &text).map_err(|cause| Error::cannot("write", &path, cause))?;
        let (program, mut losses) = (hash(&text), HashMap::<Cube, u32>::new());
        let mut pause = Duration::ZERO;
        while let Some(jobs) = runner.queued_jobs()? {
            for array in entries(&folder.arrays()) {
                for line in self.writer.merge(&array)? {
                    losses.remove(&line.fact.cube);
                    self.give_up_if_stuck(&line.fact);
                    self.absorb(line)?;
                }
            }
            workshop.best.catch_up();
            self.keep_up()?;
            let (active, mut queued) = (runner.sweep_up(&mut self.writer, &jobs)?, HashSet::new());
            for array in &active {
                queued.extend(read_plan(array)?.orders.into_iter().map(|order| order.cube));
            }
            let mut open = self.open_leaves(Leaf::whole());
            if workshop.is_stopped() {
                break;
            }
            if open.is_empty() || self.is_over() {
                runner.cancel_arrays(&active);
                return Ok(());
            }
            open.extend(self.is_whole_due().then(Leaf::whole));
            open.retain(|leaf| !queued.contains(&leaf.cube));
            for leaf in &open {
                let times = losses.entry(leaf.cube.clone()).or_default();
                if std::mem::replace(times, *times + 1) == MOST_LOSSES {
                    return Err(Error::unproved(format!(
                        "the task of a subproblem ended {MOST_LOSSES} times without a result; see the logs in {}",
                        folder.arrays().display()
                    )));
                }
            }
            let per_task = open.len().div_ceil(MOST_TASKS).max(1);
            for leaves in open.chunks(per_task.saturating_mul(most_tasks)) {
                let plan = self.plan(leaves, per_task, &program);
                let job = runner.submit_job(&self.array(&plan, slurm), &settings)?;
                let tasks = counted(leaves.len().div_ceil(per_task), "task");
                self.work.note(&format!(
                    "submitted job {job}: {} in {tasks}",
                    counted(leaves.len(), "subproblem")
                ));
                pause = Duration::ZERO;
            }
            pause = pause.mul_f64(1.2).clamp(Duration::from_millis(500), LONGEST_PAUSE);
            runner.pause(pause);
        }
        self.work.note("the jobs stay in the queue");
        Ok(())
    }

    fn plan(&self, leaves: &[Leaf], per_task: usize, program: &str) -> Plan {
        let Workshop { brief, settings, .. } = &*self.workshop;
        Plan {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            program: program.into(),
            brief: brief.clone(),
            engines: settings.engines.iter().map(|engine| engine.name().to_owned()).collect(),
            patience: if let Until::Patience(time) = settings.until { Some(time) } else { None },
            memory_limit: settings.memory_limit,
            seed: settings.seed,
            per_task,
            orders: leaves.iter().map(|leaf| self.order(leaf, 1)).collect(),
        }
    }

    fn array(&self, plan: &Plan, slurm: &Slurm) -> Array {
        let slices =
            plan.per_task as u32 * if self.goal().needs_proof { TIME_FOR_PROOFS } else { 2 };
        let longest = plan.orders.iter().map(|order| order.slice).max().unwrap_or_default();
        let megabytes = (plan.memory_limit >> 20).saturating_mul(plan.engines.len());
        Array {
            plan: serde_json::to_vec(plan).expect("memory takes any JSON"),
            program: slurm.executable.clone(),
            command: &[TASK_COMMAND],
            arguments: Vec::new(),
            tasks: plan.orders.len().div_ceil(plan.per_task),
            time: longest.checked_mul(slices).filter(|_| longest != Duration::MAX),
            megabytes: megabytes.try_into().unwrap_or(u32::MAX),
            threads: plan.engines.len() as u32,
        }
    }
}

/// The work of one task of an array.
pub(crate) fn run_task(
    (folder, array, task): (&Path, &str, usize),
    isolation: Isolation,
    cancel: &Cancel,
) -> Result<(), Error> {
    let (array, path) = (Folder::new(folder).arrays().join(array), folder.join(PROGRAM_FILE));
    let (plan, text) = (read_plan(&array)?, read_text(&path)?);
    if hash(&text) != plan.program {
        return Err(Error::bad_input(format!("{}: it is damaged", path.display())));
    }
    let program: Arc<Program> = Arc::new(parse(&path, &text)?);
    let engines: Result<_, _> = plan.engines.iter().map(|name| isolation.by_name(name)).collect();
    let settings = Settings {
        until: plan.patience.map_or(Until::Agreed, Until::Patience),
        memory_limit: plan.memory_limit,
        seed: plan.seed,
        cancel: cancel.clone(),
        isolation,
        ..Settings::with_engines(engines.map_err(Error::bad_input)?)
    };
    let best = Arc::new(Best::new(program.clone(), Some((folder, &plan.brief.question))));
    let limits = settings.request(std::time::Instant::now());
    let workshop =
        Workshop { program, brief: plan.brief, settings, limits, folder: folder.into(), best };
    let (mut journal, pool) =
        (Journal::open(&array.join(format!("{task}.jsonl")))?, workshop.pool());
    let orders = plan.orders.iter().skip(plan.per_task.saturating_mul(task)).take(plan.per_task);
    for order in orders.take_while(|_| !workshop.is_stopped()) {
        workshop.best.catch_up();
        let fact = workshop.attempt(&pool, order, cancel)?;
        let best = workshop.best.get().map(|best| Fact::of_solution(&best.1));
        for fact in best.into_iter().chain([fact]) {
            journal.append(&Line::new(&workshop.brief.question, fact))?;
        }
        journal.sync()?;
    }
    Ok(())
}
