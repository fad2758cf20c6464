//! Works through the subproblems as Slurm job arrays.
//!
//! A task attempts the subproblems that it is given, and splits those that are too hard. The pieces go into a later array.
//! If Slurm ends a task first, as at its time limit, the runner makes the split.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use gridproof_host::batch::journal::Journal;
use gridproof_host::batch::{Array, Client, Folder, MOST_LOSSES, Queue, SIGNAL_LAG, SbatchOptions};
use gridproof_host::files::{entries, hash, write_whole};
use gridproof_program::{Cancel, Program, Unfinished};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::attempt::{Brief, Order, Workshop};
use super::best::Best;
use super::fact::{FORMAT, Fact, Line};
use super::run::{LEAST_SLICE, Run};
use super::tree::Leaf;
use super::{Cube, Slurm};
use crate::engine::Isolation;
use crate::{Error, Settings, Until};

/// The hidden subcommand that calls [`run_task`].
pub(crate) const TASK_COMMAND: &str = "work-task";
/// Beyond so many subproblems in an array, a task gets several.
const MOST_TASKS: usize = 1000;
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
    parse(&path, &read_text(&path)?)
}

impl Run<'_> {
    pub fn work_on_cluster(&mut self, slurm: &Slurm) -> Result<(), Error> {
        let (folder, workshop) = (Folder::new(self.folder.path()), self.workshop.clone());
        let work = self.work;
        let client = Client::new(&folder, &workshop.settings.cancel, |text| work.note(text));
        let options = SbatchOptions { options: slurm.options.clone(), throttle: None };
        let Some(mut queue) = Queue::open(&client, &options, workshop.limits.deadline)? else {
            return Ok(());
        };
        let (text, path) =
            (serde_json::to_string(&*workshop.program), folder.path().join(PROGRAM_FILE));
        let text = text.expect("memory takes any JSON");
        write_whole(&path, &text).map_err(|cause| Error::cannot("write", &path, cause))?;
        let (program, mut losses) = (hash(&text), HashMap::<Cube, u32>::new());
        while let Some(jobs) = queue.jobs()? {
            self.merge_tasks(&mut losses)?;
            self.keep_up()?;
            let (active, mut queued) =
                (client.collect_ended(&mut self.writer, &jobs)?, HashSet::new());
            for array in &active {
                queued.extend(read_plan(array)?.orders.into_iter().map(|order| order.cube));
            }
            let mut open = self.open_leaves(Leaf::whole());
            if workshop.is_stopped() {
                break;
            }
            if open.is_empty() || self.is_over() {
                client.cancel_arrays(&active);
                return Ok(());
            }
            open.retain(|leaf| !queued.contains(&leaf.cube));
            if self.make_up_splits(&open)? {
                continue;
            }
            let is_lost = |cube: &Cube| losses.get(cube) >= Some(&MOST_LOSSES);
            if open.iter().any(|leaf| is_lost(&leaf.cube)) {
                return Err(Error::unproved(format!(
                    "the task of a subproblem ended {MOST_LOSSES} times without a result; see the logs in {}",
                    folder.arrays().display()
                )));
            }
            let whole = Cube::default();
            if self.is_whole_due() && !queued.contains(&whole) && !is_lost(&whole) {
                open.push(Leaf::whole());
            }
            let longest = open.iter().map(|leaf| self.order(leaf, 1).slice).max();
            let time = longest.unwrap_or_default().saturating_mul(self.slices_per_order());
            let tasks = queue.submit(
                (&open, "subproblem"),
                |limit| open.len().div_ceil(MOST_TASKS).min(limit.div_duration_f64(time) as usize),
                |leaves, per_task, limit| {
                    self.array(&self.plan(leaves, per_task, limit, &program), slurm)
                },
            )?;
            // A task that dies may never have come to its other subproblems.
            tasks.iter().for_each(|task| *losses.entry(task[0].cube.clone()).or_default() += 1);
            queue.pause();
        }
        self.work.note("the jobs stay in the queue");
        self.merge_tasks(&mut losses)
    }

    /// Takes in what the tasks have found. An attempt that ran to its end clears the `losses` of its subproblem.
    fn merge_tasks(&mut self, losses: &mut HashMap<Cube, u32>) -> Result<(), Error> {
        for array in entries(&self.folder.arrays()) {
            for line in self.writer.merge(&array)? {
                if !line.fact.claims.is_empty() && !line.fact.interrupted {
                    losses.remove(&line.fact.cube);
                }
                self.give_up_if_stuck(&line.fact);
                self.absorb(line)?;
            }
        }
        self.workshop.best.catch_up();
        Ok(())
    }

    /// How many of its slices a subproblem may take in all.
    fn slices_per_order(&self) -> u32 {
        if self.goal().needs_proof { TIME_FOR_PROOFS } else { 2 }
    }

    fn plan(&self, leaves: &[Leaf], per_task: usize, time_limit: Duration, program: &str) -> Plan {
        let Workshop { brief, settings, .. } = &*self.workshop;
        let order = |leaf: &Leaf| {
            let mut order = self.order(leaf, 1);
            // A split must come before the time limit. What cannot be split needs all the time that it can get.
            if brief.may_split && !self.has_run_out(&leaf.cube) {
                order.slice = order.slice.min(time_limit / 2);
            }
            order
        };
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
            orders: leaves.iter().map(order).collect(),
        }
    }

    fn array(&self, plan: &Plan, slurm: &Slurm) -> Array {
        let slices = plan.per_task as u32 * self.slices_per_order();
        let longest = plan.orders.iter().map(|order| order.slice).max().unwrap_or_default();
        let megabytes = (plan.memory_limit >> 20).saturating_mul(plan.engines.len());
        Array {
            plan: serde_json::to_vec(plan).expect("memory takes any JSON"),
            program: slurm.executable.clone(),
            command: &[TASK_COMMAND],
            arguments: Vec::new(),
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
    if (plan.format, plan.version.as_str()) != (FORMAT, env!("CARGO_PKG_VERSION")) {
        return Err(Error::bad_input(format!("{}: another release wrote this", array.display())));
    }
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
        let mut fact = workshop.attempt(&pool, order, cancel)?;
        // Slurm signals every process of a task, and an engine in a child may be the first to end.
        if fact.claims.iter().any(|it| matches!(it.unfinished, Some(Unfinished::Failed(_)))) {
            std::thread::sleep(SIGNAL_LAG);
            fact.interrupted |= cancel.is_cancelled();
        }
        // Another task would be ended at the same time limit, so the runner is to split the subproblem.
        fact.ran_out |= fact.interrupted && Duration::from_micros(fact.micros) >= LEAST_SLICE;
        let best = workshop.best.get().map(|best| Fact::of_solution(&best.1));
        for fact in best.into_iter().chain([fact]) {
            journal.append(&Line::new(&workshop.brief.question, fact))?;
        }
        journal.sync()?;
    }
    Ok(())
}
