//! Each engine's attempt at a count.

use std::sync::Arc;
use std::time::Duration;

use gridproof_program::{Engine, Limit, Request, Unfinished};

use super::Reader;
use super::census::{Census, Fault};
use super::inquiry::Inquiry;
use crate::Settings;
use crate::solve::Setup;
use crate::solve::patience::Patience;
use crate::solve::race::Finish;

pub(super) struct Attempt<'a> {
    pub engine: &'a dyn Engine,
    pub ended: Result<Census, Fault>,
    pub time: Duration,
}

impl<'a> Attempt<'a> {
    pub fn new(
        engine: &'a dyn Engine,
        Finish { result, time }: Finish<Result<Census, Fault>>,
    ) -> Self {
        let ended = result.unwrap_or_else(|cause| Err(Unfinished::Failed(cause).into()));
        Self { engine, ended, time }
    }
}

/// The attempts of engines that had no turn.
pub(super) fn stopped(settings: &Settings, limit: Limit) -> Vec<Attempt<'_>> {
    let engines = settings.engines.iter();
    engines.map(|engine| Attempt::new(&**engine, Finish::of(|| Err(limit.into())))).collect()
}

/// In the engines' order. With a reader, the first engine that can list does so alone, and the others count after it.
pub(super) fn run<'a>(
    inquiry: Inquiry,
    Setup { settings, pool, .. }: &'a Setup,
    limits: Request<'static>,
    reader: Option<&mut Reader<'_>>,
) -> Vec<Attempt<'a>> {
    let (engines, mut patience) = (&settings.engines, Patience::for_counting(settings.until));
    let mut attempts: Vec<_> = engines.iter().map(|_| None).collect();
    if let Some(reader) = reader {
        let (request, mut declined) = (limits.with_cancel(Some(&settings.cancel)), Vec::new());
        for (engine, slot) in engines.iter().map(Arc::as_ref).zip(&mut attempts) {
            let attempt =
                Attempt::new(engine, Finish::of(|| inquiry.list(engine, &request, reader)));
            match attempt.ended {
                Err(Fault::Unfinished(Unfinished::Declined(_))) => declined.push(attempt),
                Err(_) => return vec![attempt],
                Ok(_) => {
                    patience.note_answer(engine.family(), attempt.time);
                    *slot = Some(attempt);
                    break;
                }
            }
        }
        if !patience.has_answer() {
            return declined;
        }
    }
    let entrants: Vec<_> = (0..engines.len()).filter(|&at| attempts[at].is_none()).collect();
    let inquiry = Arc::new(inquiry);
    pool.race(
        &entrants,
        (limits, &settings.cancel),
        patience,
        move |_, engine, request| inquiry.census(engine, request),
        |at, finish| attempts[at].insert(Attempt::new(&*engines[at], finish)).ended.is_ok(),
    );
    attempts.into_iter().flatten().collect()
}
