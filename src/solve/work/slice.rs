//! Listens to the engines of one attempt, and ends a slice that may be overrun.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use gridproof_program::{Assignment, Cancel, Observer};

use super::best::Best;
use super::run::LEAST_SLICE;

pub(super) struct Watch {
    best: Arc<Best>,
    is_checkpointing: AtomicBool,
}

impl Watch {
    pub fn new(best: Arc<Best>) -> Self {
        Self { best, is_checkpointing: AtomicBool::new(false) }
    }

    /// Gives `race` a flag that rises with `hurry`, or once the `slice` is over and no method with checkpoints is ahead.
    pub fn run(&self, slice: Option<Duration>, hurry: &Cancel, race: impl FnOnce(&Cancel)) {
        let Some(mut wait) = slice else { return race(hurry) };
        let (stop, (is_racing, ended)) = (&hurry.child(), channel::<()>());
        std::thread::scope(|scope| {
            scope.spawn(move || {
                while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                    if !self.is_checkpointing.load(Ordering::Relaxed) {
                        return stop.cancel();
                    }
                    wait = LEAST_SLICE;
                }
            });
            let _is_racing = is_racing;
            race(stop);
        });
    }
}

impl Observer for Watch {
    fn solution(&self, _: i64, assignment: &Assignment) {
        self.best.offer(assignment);
    }

    fn bound(&self, _: i64) {}

    fn checkpointing(&self, is_ahead: bool) {
        self.is_checkpointing.store(is_ahead, Ordering::Relaxed);
    }
}
