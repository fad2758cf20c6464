//! Threads that outlive their jobs, as starting one takes longer than solving a small board.

use std::io;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, TryRecvError, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::Builder;
use std::time::{Duration, Instant};

/// What the command's threads have, so that an engine can go as deep here.
const STACK_BYTES: usize = 8 << 20;
/// So long is spent looking for a message before sleeping. Waking a thread also takes longer than a small board.
const SPIN: Duration = Duration::from_micros(200);

/// Only a thread with the GIL takes the lock, so no `fork` finds it held.
static IDLE: Mutex<Vec<Worker>> = Mutex::new(Vec::new());

fn idle() -> MutexGuard<'static, Vec<Worker>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Its thread ends once it is dropped and has done its work.
pub struct Worker {
    process: u32,
    queue: Sender<Box<dyn FnOnce() + Send>>,
}

impl Worker {
    pub fn start(work: impl FnOnce() + Send + 'static) -> io::Result<Self> {
        let (process, mut idle) = (std::process::id(), idle());
        // A forked process has the queues of its parent's threads, in whatever state, but not the threads.
        idle.extract_if(.., |worker| worker.process != process).for_each(std::mem::forget);
        let worker = match idle.pop() {
            Some(worker) => worker,
            None => {
                let (queue, inbox) = channel::<Box<dyn FnOnce() + Send>>();
                Builder::new().name("gridproof".into()).stack_size(STACK_BYTES).spawn(
                    move || {
                        while let Ok(work) = receive(&inbox, Duration::MAX) {
                            work();
                        }
                    },
                )?;
                Self { process, queue }
            }
        };
        worker
            .queue
            .send(Box::new(work))
            .map_err(|_| io::Error::other("a worker's thread has ended"))?;
        Ok(worker)
    }

    /// Its work is done.
    pub fn release(self) {
        idle().push(self);
    }
}

pub fn receive<T>(inbox: &Receiver<T>, timeout: Duration) -> Result<T, RecvTimeoutError> {
    let started = Instant::now();
    loop {
        match inbox.try_recv() {
            Ok(message) => return Ok(message),
            Err(TryRecvError::Empty) if started.elapsed() < SPIN => std::thread::yield_now(),
            Err(_) => return inbox.recv_timeout(timeout),
        }
    }
}
