//! Keeps the line of progress up to date.

use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::output;
use crate::frontend::ProgressSlot;

const QUIET_START: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct Ticker {
    slots: Mutex<Vec<ProgressSlot>>,
}

impl Ticker {
    pub fn new_slot(&self) -> ProgressSlot {
        let slot = ProgressSlot::default();
        self.slots.lock().unwrap_or_else(PoisonError::into_inner).push(slot.clone());
        slot
    }

    /// Shows the progress on the earliest unfinished board while `work` runs.
    pub fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        let period = Duration::from_millis(if stderr().is_terminal() { 200 } else { 2000 });
        let (is_working, ended) = channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let (started, mut shown) = (Instant::now(), None::<Instant>);
                while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    if shown.is_none_or(|last| last.elapsed() >= period)
                        && self.show(started.elapsed() >= QUIET_START)
                    {
                        shown = Some(Instant::now());
                    }
                }
                drop(output::clear_progress());
            });
            let _is_working = is_working;
            work()
        })
    }

    /// An answer that waits for its certificate is shown at once. Returns whether there was anything to show.
    fn show(&self, is_late: bool) -> bool {
        let slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
        let standings = slots.iter().filter_map(ProgressSlot::standing);
        let first = standings.min_by_key(|it| it.board).filter(|it| is_late || it.is_proved);
        first.inspect(|it| output::show_progress(&it.text)).is_some()
    }
}
