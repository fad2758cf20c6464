//! Several engines count side by side.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread::Builder;
use std::time::{Duration, Instant};

use super::Reader;
use super::inquiry::{Census, Fault, Inquiry};
use crate::engine::{Engine, Request, Unfinished};
use crate::program::Limit;
use crate::solve::patience::Patience;
use crate::solve::race::STACK_BYTES;
use crate::solve::{Settings, Until};

pub(super) struct Attempt<'a> {
    pub engine: &'a dyn Engine,
    pub ended: Result<Census, Fault>,
    pub time: Duration,
}

impl<'a> Attempt<'a> {
    fn new(engine: &'a dyn Engine, work: impl FnOnce() -> Result<Census, Fault>) -> Self {
        let started = Instant::now();
        let ended = catch_unwind(AssertUnwindSafe(work))
            .unwrap_or_else(|_| Err(Unfinished::Failed("it panicked".into()).into()));
        Self { engine, ended, time: started.elapsed() }
    }
}

/// The attempts of engines that had no turn.
pub(super) fn stopped(settings: &Settings, limit: Limit) -> Vec<Attempt<'_>> {
    let engines = settings.engines.iter();
    engines.map(|engine| Attempt::new(&**engine, || Err(limit.into()))).collect()
}

/// With a reader, the first engine that can list does so alone, and the others count after it.
pub(super) fn run<'a>(
    inquiry: &Inquiry<'_>,
    settings: &'a Settings,
    request: Request<'_>,
    reader: Option<&mut Reader<'_>>,
) -> Vec<Attempt<'a>> {
    let mut engines: Vec<&dyn Engine> = settings.engines.iter().map(|engine| &**engine).collect();
    let Some(reader) = reader else { return race(inquiry, &engines, None, settings, request) };
    let mut attempts = Vec::new();
    for at in 0..engines.len() {
        let lister = engines[at];
        let attempt = Attempt::new(lister, || inquiry.list(lister, &request, reader));
        match attempt.ended {
            Err(Fault::Unfinished(Unfinished::Declined(_))) => attempts.push(attempt),
            Err(_) => return vec![attempt],
            Ok(_) => {
                engines.remove(at);
                attempts = race(inquiry, &engines, Some(&attempt), settings, request);
                attempts.insert(at, attempt);
                break;
            }
        }
    }
    attempts
}

/// Each engine's attempt, in their order. `earlier` has finished already.
fn race<'a>(
    inquiry: &Inquiry<'_>,
    engines: &[&'a dyn Engine],
    earlier: Option<&Attempt<'_>>,
    settings: &Settings,
    request: Request<'_>,
) -> Vec<Attempt<'a>> {
    let cancel = settings.cancel.child();
    let request = Request { cancel: Some(&cancel), ..request };
    let attempt =
        |engine: &'a dyn Engine| Attempt::new(engine, || inquiry.census(engine, &request));
    if let (&[only], None) = (engines, earlier) {
        return vec![attempt(only)];
    }
    let mut patience = Patience::new(settings.until);
    earlier.inspect(|it| patience.note_answer(it.engine.family(), it.time));
    let mut attempts = Vec::new();
    std::thread::scope(|scope| {
        let (report, finished) = channel();
        for (at, &engine) in engines.iter().enumerate() {
            let (report, attempt) = (report.clone(), &attempt);
            let work = move || drop(report.send((at, attempt(engine))));
            if let Err(error) = Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work) {
                let failure = Unfinished::Failed(format!("it got no thread: {error}"));
                attempts.push((at, Attempt::new(engine, || Err(failure.into()))));
            }
        }
        drop(report);
        let mut first = earlier.map(|it| it.engine.family());
        loop {
            match finished.recv_timeout(patience.wait()) {
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {
                    cancel.cancel();
                    patience.last_call = None;
                }
                Ok((at, attempt)) => {
                    let family = attempt.engine.family();
                    if attempt.ended.is_ok() {
                        patience.note_answer(family, attempt.time);
                        if *first.get_or_insert(family) != family
                            && settings.until != Until::AllFinish
                        {
                            cancel.cancel();
                        }
                    }
                    attempts.push((at, attempt));
                }
            }
        }
    });
    attempts.sort_by_key(|&(at, _)| at);
    attempts.into_iter().map(|(_, attempt)| attempt).collect()
}
