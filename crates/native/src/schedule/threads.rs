//! The scheduler's loop on several threads. Members take their steps side by side, each on a copy of the task, and one
//! that can split its work gets threads in proportion to its weight.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use gridproof_program::Cancel;

use super::Queue;
use super::member::{Job, Member};
use crate::subsolver::Turn;
use crate::task::{Halt, Known, Task};
use crate::thresholds::WORK_BEFORE_THREADS;

struct Shared<'s, 'a, 't> {
    queue: &'s mut Queue<'a>,
    task: &'s mut Task<'t>,
    free_threads: usize,
    ended: Option<Result<(), Halt>>,
}

struct Crew<'s, 'a, 't> {
    shared: Mutex<Shared<'s, 'a, 't>>,
    changed: Condvar,
    /// Ends the steps that are under way.
    stop: Cancel,
    threads: usize,
    until: u64,
}

pub(super) fn run(queue: &mut Queue<'_>, task: &mut Task<'_>, until: u64) -> Result<(), Halt> {
    let (threads, stop) =
        (task.request.threads, task.request.cancel.map(Cancel::child).unwrap_or_default());
    let helpers = threads.min(queue.members.len()) - 1;
    let shared = Mutex::new(Shared { queue, task, free_threads: threads, ended: None });
    let crew = Crew { shared, changed: Condvar::new(), stop, threads, until };
    std::thread::scope(|scope| {
        // Where the system has no thread to give, the others do the work.
        (0..helpers)
            .for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, || crew.work())));
        crew.work();
    });
    crew.shared.into_inner().unwrap_or_else(PoisonError::into_inner).ended.unwrap_or(Ok(()))
}

/// Wakes the other threads when one leaves, and stops them if that is by a panic.
struct Leaving<'c, 's, 'a, 't>(&'c Crew<'s, 'a, 't>);

impl Drop for Leaving<'_, '_, '_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.end(&mut self.0.lock(), Ok(()));
        }
        self.0.changed.notify_all();
    }
}

impl<'s, 'a, 't> Crew<'s, 'a, 't> {
    fn lock(&self) -> MutexGuard<'_, Shared<'s, 'a, 't>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn end(&self, shared: &mut Shared<'_, '_, '_>, ended: Result<(), Halt>) {
        shared.ended.get_or_insert(ended);
        self.stop.cancel();
    }

    fn work(&self) {
        let _leaving = Leaving(self);
        let mut shared = self.lock();
        while shared.ended.is_none() && shared.queue.work < self.until {
            let Some((at, threads)) = self.next(&shared) else {
                shared = self.changed.wait(shared).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            shared.free_threads -= threads;
            let mut job = shared.queue.members[at].job();
            let turn = self.step(shared, &mut job, threads);
            shared = self.lock();
            shared.free_threads += threads;
            let Shared { queue, task, .. } = &mut *shared;
            let checked = queue.record(job, turn, task).and_then(|()| task.check_time());
            let checked = checked.and_then(|()| queue.ensure_complete());
            if shared.task.is_settled() {
                self.end(&mut shared, Ok(()));
            } else if checked.is_err() {
                self.end(&mut shared, checked);
            }
            self.changed.notify_all();
        }
    }

    /// The member that is due with its threads, unless it has to wait for them.
    fn next(
        &self,
        Shared { queue, free_threads, .. }: &Shared<'_, '_, '_>,
    ) -> Option<(usize, usize)> {
        let (members, free) = (&queue.members, *free_threads);
        let total_weight: f64 = members.iter().map(|it| it.weight).sum();
        // A leading member takes all threads, or the others would outrun their shares beside it.
        let takes_all = |it: &Member<'_>| {
            let is_long = it.last_work > 3 * self.quantum(queue, 1);
            it.row().splits && 4.0 * it.weight > if is_long { 1.0 } else { 3.0 } * total_weight
        };
        let first = queue.due(|_| true).filter(|_| free > 0)?;
        if takes_all(&members[first]) && !members[first].is_running {
            return (free == self.threads).then_some((first, free));
        }
        let at = queue
            .due(|it| !it.is_running && !takes_all(it))
            .or_else(|| queue.due(|it| !it.is_running))?;
        let fair = (members[at].weight / total_weight * self.threads as f64).round() as usize;
        let spare = (self.threads + 1).saturating_sub(members.len());
        Some((at, if members[at].row().splits { fair.max(spare).clamp(1, free) } else { 1 }))
    }

    fn quantum(&self, queue: &Queue<'_>, threads: usize) -> u64 {
        queue.quantum().max(WORK_BEFORE_THREADS) * threads as u64
    }

    fn step(
        &self,
        shared: MutexGuard<'_, Shared<'s, 'a, 't>>,
        job: &mut Job<'a>,
        threads: usize,
    ) -> Result<Turn, Halt> {
        let Shared { queue, task, .. } = &*shared;
        let (instance, portfolio) = (queue.instance, queue.portfolio);
        let work = self.quantum(queue, threads);
        let request = task.request.with_threads(threads).with_cancel(Some(&self.stop));
        let mut listener = |known: &Known| {
            let mut shared = self.lock();
            shared.task.merge(known);
            if shared.task.is_settled() {
                self.end(&mut shared, Ok(()));
            }
        };
        let copy =
            Task::new(task.problem, task.known().clone(), &request, task.stats, &mut listener);
        let mut copy = copy.below(task.cutoff());
        copy.sufficient_bound = task.sufficient_bound;
        drop(shared);
        job.run(instance, portfolio, &mut copy, work)
    }
}
