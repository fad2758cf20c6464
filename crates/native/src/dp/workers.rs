//! Shares the pieces of one step among threads, once the step looks or has proved long enough to repay starting them.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::Builder;

use crate::thresholds::{STATES_PER_BUCKET, WORK_PER_SLICE};

/// Runs each job with the state of one worker, and returns those states. A job returns its work, or `None` to end all.
/// One thread takes the jobs in order.
pub(super) fn share<Job: Send, Worker: Send>(
    threads: usize,
    expected_work: u64,
    jobs: impl Iterator<Item = Job> + Send,
    new_worker: impl Fn() -> Worker + Sync,
    run: impl Fn(&mut Worker, Job) -> Option<u64> + Sync,
) -> Option<Vec<Worker>> {
    let (jobs, has_ended) = (Mutex::new(jobs), AtomicBool::new(false));
    let work_until = |worker: &mut Worker, most: u64| {
        let mut work = 0;
        while work <= most && !has_ended.load(Relaxed) {
            let Some(job) = jobs.lock().ok().and_then(|mut jobs| jobs.next()) else { return false };
            match run(worker, job) {
                Some(more) => work += more,
                None => has_ended.store(true, Relaxed),
            }
        }
        work > most
    };
    let mut workers = vec![new_worker()];
    let alone = if threads > 1 { WORK_PER_SLICE } else { u64::MAX };
    if expected_work > alone || work_until(&mut workers[0], alone) {
        std::thread::scope(|scope| {
            let help = || {
                let mut worker = new_worker();
                work_until(&mut worker, u64::MAX);
                worker
            };
            // Where the system has no thread to give, the others do the work.
            let helpers: Vec<_> =
                (1..threads).flat_map(|_| Builder::new().spawn_scoped(scope, help)).collect();
            work_until(&mut workers[0], u64::MAX);
            for helper in helpers {
                workers
                    .push(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
        });
    }
    (!has_ended.into_inner()).then_some(workers)
}

/// An unstable sort, split at medians into a piece for each thread.
pub(super) fn sort_by_key<T: Send, K: Ord>(
    items: &mut [T],
    threads: usize,
    key: &(impl Fn(&T) -> K + Sync),
) {
    if threads <= 1 || items.len() <= threads * STATES_PER_BUCKET {
        return items.sort_unstable_by_key(key);
    }
    let (low, _, high) =
        items.select_nth_unstable_by_key(items.len() / threads * (threads / 2), key);
    let is_sorted = std::thread::scope(|scope| {
        let helper = Builder::new().spawn_scoped(scope, || sort_by_key(low, threads / 2, key));
        sort_by_key(high, threads - threads / 2, key);
        helper.is_ok()
    });
    if !is_sorted {
        low.sort_unstable_by_key(key);
    }
}
