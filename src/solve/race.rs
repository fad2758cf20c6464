//! Several engines side by side, each on a thread that outlives the board.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, OnceLock};
use std::thread::{Builder, JoinHandle};
use std::time::{Duration, Instant};

use gridproof_program::{Cancel, Engine, Request};

use super::patience::Patience;
use crate::Settings;

/// What the main thread has, so that an engine can go as deep here as it can alone.
pub(super) const STACK_BYTES: usize = 8 << 20;

type Job = Box<dyn FnOnce(&dyn Engine) + Send>;

/// A thread with its queue.
type Started = (Sender<Job>, JoinHandle<()>);

/// How one engine's work ended.
pub(super) struct Finish<T> {
    /// Or why it has none: it panicked, or got no thread.
    pub result: Result<T, String>,
    pub time: Duration,
}

impl<T> Finish<T> {
    pub fn of(work: impl FnOnce() -> T) -> Self {
        let started = Instant::now();
        let result = catch_unwind(AssertUnwindSafe(work));
        let result = result.map_err(|panic| format!("it panicked: {}", message(&*panic)));
        Self { result, time: started.elapsed() }
    }
}

fn message(panic: &(dyn Any + Send)) -> &str {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

/// An engine, and from its first race on a thread, or why the system refused it one.
struct EngineThread {
    engine: Arc<dyn Engine>,
    started: OnceLock<Result<Started, String>>,
}

impl EngineThread {
    fn send(&self, job: Job) -> Result<(), String> {
        let started = self.started.get_or_init(|| {
            let ((queue, jobs), engine) = (channel::<Job>(), self.engine.clone());
            let builder =
                Builder::new().name(engine.name().replace('\0', "")).stack_size(STACK_BYTES);
            let thread = builder.spawn(move || jobs.iter().for_each(|job| job(&*engine)));
            Ok((queue, thread.map_err(|error| format!("it got no thread: {error}"))?))
        });
        started.as_ref()?.0.send(job).map_err(|_| "its thread has ended".into())
    }
}

impl Drop for EngineThread {
    fn drop(&mut self) {
        if let Some(Ok((queue, thread))) = self.started.take() {
            drop(queue);
            let _ = thread.join();
        }
    }
}

/// The threads of a solver's engines.
pub(super) struct EnginePool {
    threads: Vec<EngineThread>,
}

impl EnginePool {
    pub fn new(settings: &Settings) -> Self {
        let thread = |engine: &Arc<dyn Engine>| EngineThread {
            engine: engine.clone(),
            started: OnceLock::new(),
        };
        Self { threads: settings.engines.iter().map(thread).collect() }
    }

    /// Has each of the `entrants`, which are places among the engines, do the `work`. `hear` takes each finish, and
    /// says whether it is an answer. When this returns, no engine is running and all copies of `work` are dropped.
    pub fn race<T: Send + 'static>(
        &self,
        entrants: &[usize],
        limits: (Request<'static>, &Cancel),
        patience: Patience,
        work: impl Fn(usize, &dyn Engine, &Request<'_>) -> T + Clone + Send + 'static,
        hear: impl FnMut(usize, Finish<T>) -> bool,
    ) {
        self.race_with_lull(entrants, limits, patience, work, hear, || {});
    }

    /// The same, and `at_lull` is called if engines still run at the patience's lull.
    pub fn race_with_lull<T: Send + 'static>(
        &self,
        entrants: &[usize],
        (limits, cancel): (Request<'static>, &Cancel),
        mut patience: Patience,
        work: impl Fn(usize, &dyn Engine, &Request<'_>) -> T + Clone + Send + 'static,
        mut hear: impl FnMut(usize, Finish<T>) -> bool,
        mut at_lull: impl FnMut(),
    ) {
        if let (&[only], false) = (entrants, patience.has_answer()) {
            let request = limits.with_cancel(Some(cancel));
            hear(only, Finish::of(|| work(only, &*self.threads[only].engine, &request)));
            return;
        }
        let (cancel, (report, finishes)) = (cancel.child(), channel());
        for &at in entrants {
            let (work, cancel, report) = (work.clone(), cancel.clone(), report.clone());
            let job = move |engine: &dyn Engine| {
                let finish =
                    Finish::of(move || work(at, engine, &limits.with_cancel(Some(&cancel))));
                let _ = report.send((at, finish));
            };
            if let Err(cause) = self.threads[at].send(Box::new(job)) {
                hear(at, Finish { result: Err(cause), time: Duration::ZERO });
            }
        }
        drop(report);
        loop {
            match finishes.recv_timeout(patience.wait()) {
                Ok((at, finish)) => {
                    let time = finish.time;
                    if hear(at, finish) {
                        patience.note_answer(self.threads[at].engine.family(), time);
                    }
                }
                Err(RecvTimeoutError::Timeout)
                    if patience.lull.take_if(|it| *it <= Instant::now()).is_some() =>
                {
                    at_lull()
                }
                Err(RecvTimeoutError::Timeout) => {
                    cancel.cancel();
                    patience.last_call = None;
                }
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
    }
}
