//! A cluster's queue, and how work is fitted to its limits on arrays, on submitted jobs and on time.

use std::collections::{BTreeSet, HashSet};
use std::time::{Duration, Instant};

use gridproof_program::Request;
use gridproof_program::limits::grouped;

use super::arrays::Array;
use super::{BatchError, Client, Result, SbatchOptions};
use crate::slurm::{self, Cause};

/// A run or a subproblem is not submitted again once so many of its tasks have ended without a result.
pub const MOST_LOSSES: u32 = 3;
/// So many refusals of a single task by a cluster whose queue is empty show that waiting is no use.
const MOST_STALLS: u32 = 3;
/// A busy controller drops a question now and then. It is put again after each of these pauses.
const RETRY_SECONDS: [f64; 5] = [0.5, 1.0, 2.0, 4.0, 8.0];
const SHORTEST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

pub struct Queue<'a> {
    client: &'a Client<'a>,
    settings: &'a SbatchOptions,
    limits: Request<'a>,
    /// The most tasks that an array may have.
    array_size: usize,
    /// The size to try next. No command tells how many more jobs the cluster will take from this user.
    room: usize,
    /// The most that a task may take, in whole minutes, or `Duration::MAX`.
    pub time_limit: Duration,
    was_empty: bool,
    stalls: u32,
    has_met_limit: bool,
    pause: Duration,
}

impl<'a> Queue<'a> {
    /// Asks for the cluster's limits, and warns of options that have no effect. None if it was stopped first.
    pub fn open(
        client: &'a Client<'a>,
        settings: &'a SbatchOptions,
        deadline: Option<Instant>,
    ) -> Result<Option<Self>> {
        let limits = Request::default().with_cancel(Some(client.cancel)).with_deadline(deadline);
        let (mut array_size, mut time_limit) = (usize::MAX, Duration::MAX);
        for name in settings.clusters() {
            array_size = match slurm::array_size(name, &limits) {
                Err(error) if error.cause == Cause::Stopped => return Ok(None),
                size => array_size.min(size?),
            };
            let most = slurm::time_limit(name, settings.partitions().as_deref(), &limits);
            time_limit = time_limit.min(most.unwrap_or(Duration::MAX));
        }
        let asked = settings.time().and_then(slurm::parse_time);
        let excess = asked.filter(|&asked| asked > time_limit).map(|_| {
            let most = counted((time_limit.as_secs() / 60) as usize, "minute");
            format!("`--time` is past the partition's limit of {most}, so the jobs may never start")
        });
        for warning in settings.warnings().chain(excess) {
            client.note(&format!("warning: {warning}"));
        }
        Ok(Some(Self {
            client,
            settings,
            limits,
            array_size,
            room: array_size,
            time_limit: asked.unwrap_or(time_limit),
            was_empty: false,
            stalls: 0,
            has_met_limit: false,
            pause: Duration::ZERO,
        }))
    }

    /// The jobs on every cluster that has an array of the folder, or has had no room for one. None if it was stopped.
    pub fn jobs(&mut self) -> Result<Option<HashSet<String>>> {
        let mut clusters = BTreeSet::from_iter(self.client.clusters_in_use()?);
        if self.has_met_limit {
            clusters.extend(self.settings.clusters().into_iter().map(|it| it.map(String::from)));
        }
        let (mut jobs, mut pauses) = (HashSet::new(), RETRY_SECONDS.into_iter());
        while let Some(name) = clusters.first() {
            let error = match slurm::queued_jobs(name.as_deref(), &self.limits) {
                Ok(names) => {
                    jobs.extend(names);
                    clusters.pop_first();
                    continue;
                }
                Err(error) => error,
            };
            let Some(seconds) = pauses.next() else {
                return Err(BatchError(format!(
                    "{error}; the jobs stay in the queue, and the same command carries on"
                )));
            };
            if !self.wait(Duration::from_secs_f64(seconds)) {
                return Ok(None);
            }
            self.client.note(&format!("{error}; asking again"));
        }
        self.was_empty = self.has_met_limit && jobs.is_empty();
        Ok(Some(jobs))
    }

    /// Submits as many of the `items` as the cluster takes now, from the first on, and returns those of each task.
    /// `per_task` says how many fit a time limit. `array` is given some items, that number and that limit.
    pub fn submit<'i, T>(
        &mut self,
        (mut items, noun): (&'i [T], &str),
        per_task: impl Fn(Duration) -> usize,
        array: impl Fn(&[T], usize, Duration) -> Array,
    ) -> Result<Vec<&'i [T]>> {
        let (mut submitted, mut was_refused) = (Vec::new(), false);
        while !items.is_empty() && !self.limits.should_stop() {
            let per_task = per_task(self.time_limit).max(1);
            let (some, rest) = items.split_at(items.len().min(per_task.saturating_mul(self.room)));
            let (tasks, array) = (some.chunks(per_task), array(some, per_task, self.time_limit));
            // A minute more is for starting and ending.
            let minutes = array.time.map(|time| (time.as_secs_f64() / 60.0).ceil() as u64);
            let minutes =
                minutes.map(|it| it.saturating_add(1).min(self.time_limit.as_secs() / 60));
            let size = (tasks.len(), minutes);
            let error = match self.client.submit_job(&array, size, self.settings, &self.limits)? {
                Ok(job) => {
                    let (some, count) = (counted(some.len(), noun), counted(tasks.len(), "task"));
                    self.client.note(&format!("submitted job {job}: {some} in {count}"));
                    if !was_refused {
                        self.room = self.room.saturating_mul(2).min(self.array_size);
                    }
                    submitted.extend(tasks);
                    (items, self.pause, self.was_empty, self.stalls) =
                        (rest, Duration::ZERO, false, 0);
                    continue;
                }
                Err(error) => error,
            };
            match (error.cause, minutes) {
                (Cause::Stopped, _) => break,
                (Cause::TooLong, Some(minutes @ 2..)) if self.settings.time().is_none() => {
                    self.time_limit = Duration::from_secs(minutes / 2 * 60);
                }
                (Cause::Full | Cause::TooManyJobs, _) => {
                    (self.room, was_refused) = ((tasks.len() / 2).max(1), true);
                    if !std::mem::replace(&mut self.has_met_limit, true) {
                        let words = error.to_string();
                        self.client.note(&format!(
                            "the cluster limits the jobs in its queue, so the rest follow in smaller arrays as \
                             there is room ({})",
                            words.lines().next().unwrap_or_default()
                        ));
                    }
                    if tasks.len() == 1 {
                        self.stalls += u32::from(self.was_empty && error.cause != Cause::Full);
                        return if self.stalls < MOST_STALLS {
                            Ok(submitted)
                        } else {
                            Err(error.into())
                        };
                    }
                }
                _ => return Err(error.into()),
            }
        }
        Ok(submitted)
    }

    /// Waits before the next look at the queue, the longer the less has happened. Says whether to go on.
    pub fn pause(&mut self) -> bool {
        self.pause = self.pause.mul_f64(1.2).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        self.wait(self.pause)
    }

    fn wait(&self, length: Duration) -> bool {
        let left = self.limits.deadline.map(|end| end.saturating_duration_since(Instant::now()));
        self.client.pause(length.min(left.unwrap_or(length)));
        !self.limits.should_stop()
    }
}

fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}
