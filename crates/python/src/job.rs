//! A call of the library on another thread, so that Python's own can take signals and show progress.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use gridproof::engine::Cancel;
use gridproof::frontend::ProgressSlot;
use pyo3::prelude::*;
use serde::Serialize;

use crate::board::Board;
use crate::errors::Error;
use crate::worker::{Worker, receive};

/// A job that lists solutions pauses when so many wait.
const MOST_WAITING: usize = 16;

#[derive(IntoPyObject)]
enum Payload {
    Text(String),
    Board(Board),
}

enum Event {
    Item(&'static str, Payload),
    End(PyResult<()>),
}

/// The job's own side.
#[derive(Clone)]
pub struct Reporter {
    events: SyncSender<Event>,
    pub cancel: Cancel,
    pub slot: ProgressSlot,
}

impl Reporter {
    /// False if nobody listens any more.
    pub fn send_text(&self, kind: &'static str, text: impl Into<String>) -> bool {
        self.events.send(Event::Item(kind, Payload::Text(text.into()))).is_ok()
    }

    pub fn send(&self, kind: &'static str, record: &impl Serialize) -> bool {
        self.send_text(kind, serde_json::to_string(record).expect("memory takes any JSON"))
    }

    pub fn send_board(&self, board: Board) {
        let _ = self.events.send(Event::Item("board", Payload::Board(board)));
    }
}

/// It is cancelled when it is dropped.
#[pyclass(frozen, module = "gridproof._native")]
pub struct Job {
    events: Mutex<Receiver<Event>>,
    worker: Mutex<Option<Worker>>,
    cancel: Cancel,
    slot: ProgressSlot,
}

impl Job {
    pub fn start(work: impl FnOnce(&Reporter) -> PyResult<()> + Send + 'static) -> PyResult<Self> {
        let ((outbox, events), cancel, slot) =
            (sync_channel(MOST_WAITING), Cancel::new(), ProgressSlot::default());
        let reporter = Reporter { events: outbox, cancel: cancel.clone(), slot: slot.clone() };
        let worker = Worker::start(move || {
            let ended = catch_unwind(AssertUnwindSafe(|| work(&reporter)));
            let ended =
                ended.unwrap_or_else(|_| Err(Error::new_err("gridproof panicked, which is a bug")));
            let _ = reporter.events.send(Event::End(ended));
        })?;
        Ok(Self { events: events.into(), worker: Some(worker).into(), cancel, slot })
    }
}

#[pymethods]
impl Job {
    /// The next item with its kind, or None after so many seconds. The last kind is `end`, unless the job raises.
    fn receive(&self, py: Python<'_>, seconds: f64) -> PyResult<Option<(&'static str, Payload)>> {
        let wait = || {
            receive(
                &self.events.lock().unwrap_or_else(PoisonError::into_inner),
                Duration::from_secs_f64(seconds),
            )
            .ok()
        };
        match py.detach(wait) {
            None => Ok(None),
            Some(Event::Item(kind, payload)) => Ok(Some((kind, payload))),
            Some(Event::End(ended)) => {
                self.worker
                    .lock()
                    .into_iter()
                    .flat_map(|mut it| it.take())
                    .for_each(Worker::release);
                ended.map(|()| Some(("end", Payload::Text(String::new()))))
            }
        }
    }

    fn cancel(&self) {
        self.cancel.cancel();
    }

    /// The best value, the bound and a line for people.
    fn standing(&self) -> Option<(Option<i64>, Option<i64>, String)> {
        self.slot.standing().map(|it| (it.value, it.bound, it.text))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
