//! Several engines side by side, each on a thread that outlives the board.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{Builder, JoinHandle};
use std::time::Instant;

use super::Settings;
use super::patience::Patience;
use super::run::{Audience, Run, run};
use crate::engine::{Cancel, Engine, Request};
use crate::program::{Claim, Program};

/// What the main thread has, so that an engine can go as deep here as it can alone.
pub(super) const STACK_BYTES: usize = 8 << 20;

#[derive(Clone)]
struct Job {
    program: Arc<Program>,
    request: Request<'static>,
    cancel: Cancel,
    audience: Audience,
}

/// An engine's queue and its thread.
type Worker = (Sender<Job>, JoinHandle<()>);

pub(super) struct Crew {
    /// For each engine its worker, or why the system refused it a thread.
    workers: Vec<Result<Worker, String>>,
    finished: Receiver<(usize, Run)>,
}

impl Crew {
    pub fn new(engines: &[Arc<dyn Engine>]) -> Self {
        let (report, finished) = channel();
        let hire = |(at, engine): (usize, &Arc<dyn Engine>)| {
            let (queue, jobs) = channel::<Job>();
            let (engine, report) = (engine.clone(), report.clone());
            let builder =
                Builder::new().name(engine.name().replace('\0', "")).stack_size(STACK_BYTES);
            let thread = builder.spawn(move || {
                for Job { program, request, cancel, audience } in jobs {
                    let request = Request { cancel: Some(&cancel), ..request };
                    let run = run(&*engine, &program, request, &audience, Instant::now());
                    // Once the last engine has reported, the program's buffers are free for the next board.
                    drop(program);
                    let _ = report.send((at, run));
                }
            });
            thread
                .map(|thread| (queue, thread))
                .map_err(|error| format!("it got no thread: {error}"))
        };
        Self { workers: engines.iter().enumerate().map(hire).collect(), finished }
    }

    /// Runs the engines whose `runs` say that their time ran out. None is running when it returns.
    pub fn race(
        &self,
        program: &Arc<Program>,
        request: Request<'static>,
        (settings, audience): (&Settings, &Audience),
        mut patience: Patience,
        runs: &mut [Run],
    ) {
        let cancel = settings.cancel.child();
        let job = Job {
            program: program.clone(),
            request,
            cancel: cancel.clone(),
            audience: audience.clone(),
        };
        let mut running = 0;
        for (worker, run) in self.workers.iter().zip(&mut *runs).filter(|(_, run)| run.wants_time())
        {
            let sent = worker.as_ref().map(|(queue, _)| queue.send(job.clone()));
            running += usize::from(matches!(sent, Ok(Ok(()))));
            *run = Claim::Failed(sent.err().cloned().unwrap_or_default()).into();
        }

        while running > 0 {
            let (at, run) = match self.finished.recv_timeout(patience.wait()) {
                Ok(finished) => finished,
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {
                    cancel.cancel();
                    patience.last_call = None;
                    continue;
                }
            };
            if run.is_proved() {
                patience.note_answer(settings.engines[at].family(), run.time);
            }
            runs[at] = run;
            running -= 1;
        }
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        let threads: Vec<_> = self.workers.drain(..).flatten().map(|(_, thread)| thread).collect();
        for thread in threads {
            let _ = thread.join();
        }
    }
}
