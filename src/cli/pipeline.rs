//! Boards side by side, with their output in order.
//!
//! Each worker reads some boards, answers them and hands in its text, and whoever hands in the text that is
//! due writes it. Tiny boards travel in batches, but no batch waits for input.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{Builder, Scope};
use std::time::{Duration, Instant};

use super::boards::Boards;
use super::{Entry, Exit, Refusal, output};
use crate::Faults;
use crate::engine::Cancel;
use crate::render::Place;

/// A board with more cells may take long, so no answer is kept back behind it.
const TINY_CELLS: usize = 64;
const LARGEST_BATCH: usize = 512;
const BATCH_TIME: Duration = Duration::from_millis(1);
/// Workers pause when this much output waits behind a slow board.
const MOST_BYTES_WAITING: usize = 16 << 20;
const STACK_BYTES: usize = 8 << 20;

/// What some boards in a row come to.
pub(crate) struct Printed {
    pub out: Vec<u8>,
    /// Lines for standard error.
    pub messages: Vec<String>,
    pub exit: Exit,
    /// Nothing after this is printed.
    pub is_last: bool,
}

impl Printed {
    pub fn new() -> Self {
        Self { out: Vec::new(), messages: Vec::new(), exit: Exit::Done, is_last: false }
    }

    /// Notes an error, and the exit code that it calls for.
    pub fn fail(&mut self, exit: Exit, cause: impl std::fmt::Display) {
        self.exit = self.exit.max(exit);
        self.messages.push(format!("error: {cause}"));
    }

    /// Notes the faults of the board at `place`, and returns the exit code that they call for.
    #[inline]
    pub fn report(&mut self, place: &Place, faults: Faults) -> Exit {
        let mut exit = Exit::Done;
        for warning in &faults.warnings {
            self.messages.push(format!("warning: {place}: {warning}"));
        }
        for error in &faults.errors {
            self.fail(error.into(), format!("{place}: {error}"));
            exit = exit.max(error.into());
        }
        exit
    }

    fn size(&self) -> usize {
        size_of::<Self>() + self.out.len() + self.messages.iter().map(String::len).sum::<usize>()
    }
}

struct Feed {
    boards: Boards,
    /// Each board, and each fault in the input, has a turn to be printed in.
    next_turn: usize,
    workers: usize,
}

struct Printer<'a> {
    sink: &'a mut (dyn Write + Send),
    turn: usize,
    /// Texts by their first turn, each with the turn after it.
    waiting: BTreeMap<usize, (usize, Printed)>,
    bytes_waiting: usize,
    exit: Exit,
    is_closed: bool,
}

struct Pipeline<'a, Hire> {
    feed: Mutex<Feed>,
    printer: Mutex<Printer<'a>>,
    has_room: Condvar,
    busy: AtomicUsize,
    threads: usize,
    stop: Cancel,
    hire: Hire,
}

/// Answers every board. `hire` makes a worker, which is given a board and the threads that it may use on it.
/// `boards.stop` ends the work, and is raised when no more output is wanted.
pub(crate) fn answer_boards<Worker: FnMut(&Entry, usize, &mut Printed)>(
    boards: Boards,
    threads: usize,
    sink: &mut (dyn Write + Send),
    hire: impl Fn() -> Worker + Sync,
) -> Exit {
    let printer = Printer {
        sink,
        turn: 0,
        waiting: BTreeMap::new(),
        bytes_waiting: 0,
        exit: Exit::Done,
        is_closed: false,
    };
    let pipeline = Pipeline {
        stop: boards.stop.clone(),
        feed: Mutex::new(Feed { boards, next_turn: 0, workers: 1 }),
        printer: Mutex::new(printer),
        has_room: Condvar::new(),
        busy: AtomicUsize::new(0),
        threads,
        hire,
    };
    std::thread::scope(|scope| pipeline.work(scope));
    let (feed, printer) = (lock(&pipeline.feed), lock(&pipeline.printer));
    if !printer.is_closed && !feed.boards.is_at_end() {
        output::say("error: interrupted before the end of the input");
        return printer.exit.max(Exit::Unproved);
    }
    printer.exit
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The boards that a worker took at once.
#[derive(Default)]
struct Batch {
    entries: Vec<Entry>,
    length: usize,
    first_turn: usize,
    /// What is wrong with the input after these boards.
    fault: Option<Refusal>,
    threads: usize,
}

impl<Hire: Fn() -> Worker + Sync, Worker: FnMut(&Entry, usize, &mut Printed)> Pipeline<'_, Hire> {
    fn work<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        let (mut worker, mut batch, mut wanted) = ((self.hire)(), Batch::default(), 1);
        while self.take(&mut batch, wanted, scope) {
            let (started, mut turn, mut printed) =
                (Instant::now(), batch.first_turn, Printed::new());
            for (at, entry) in batch.entries[..batch.length].iter().enumerate() {
                if at > 0 && entry.board.num_cells() > TINY_CELLS {
                    let done = std::mem::replace(&mut printed, Printed::new());
                    self.hand_in(
                        std::mem::replace(&mut turn, batch.first_turn + at),
                        batch.first_turn + at,
                        done,
                    );
                }
                worker(entry, batch.threads, &mut printed);
                if printed.is_last {
                    break;
                }
            }
            if let Some(Refusal(cause)) = batch.fault.take().filter(|_| !printed.is_last) {
                printed.fail(Exit::BadInput, cause);
                printed.is_last = true;
            }
            wanted = if started.elapsed() < BATCH_TIME {
                LARGEST_BATCH.min(2 * batch.length)
            } else {
                wanted / 4
            };
            self.busy.fetch_sub(1, Ordering::Relaxed);
            self.hand_in(turn, batch.first_turn + batch.length.max(1), printed);
        }
    }

    /// Fills a batch with at least one board or a fault, unless the work is over.
    fn take<'scope>(
        &'scope self,
        batch: &mut Batch,
        wanted: usize,
        scope: &'scope Scope<'scope, '_>,
    ) -> bool {
        // Large buffers are kept only in the first place, or they would gather in all.
        if batch.length > 1 && batch.entries[batch.length - 1].board.num_cells() > TINY_CELLS {
            batch.entries.swap_remove(batch.length - 1);
        }
        let feed = &mut *lock(&self.feed);
        batch.length = 0;
        while batch.length < wanted.max(1) && !self.stop.is_cancelled() {
            if batch.length == batch.entries.len() {
                batch.entries.push(feed.boards.blank_entry());
            }
            match feed.boards.read(&mut batch.entries[batch.length], batch.length == 0) {
                Ok(true) => batch.length += 1,
                ended => {
                    batch.fault = ended.err();
                    break;
                }
            }
            if batch.entries[batch.length - 1].board.num_cells() > TINY_CELLS {
                break;
            }
        }
        if batch.length == 0 && batch.fault.is_none() {
            return false;
        }
        batch.first_turn = feed.next_turn;
        feed.next_turn += batch.length.max(1);

        let others_busy = self.busy.fetch_add(1, Ordering::Relaxed);
        let all_busy = others_busy + 1 == feed.workers && feed.workers < self.threads;
        let is_more = (others_busy == 0 || all_busy) && feed.boards.is_another_ready();
        batch.threads = if others_busy == 0 && !is_more { self.threads } else { 1 };
        if is_more && all_busy {
            let spawned =
                Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || self.work(scope));
            feed.workers = if spawned.is_ok() { feed.workers + 1 } else { self.threads };
        }
        true
    }

    fn hand_in(&self, turn: usize, next_turn: usize, printed: Printed) {
        let mut printer = lock(&self.printer);
        printer.bytes_waiting += printed.size();
        printer.waiting.insert(turn, (next_turn, printed));
        let was_full = printer.bytes_waiting > MOST_BYTES_WAITING;
        printer.print_what_is_due();
        if printer.is_closed {
            self.stop.cancel();
        }
        if was_full {
            self.has_room.notify_all();
        }
        // The worker whose text is due never waits here: all that it handed in before has been printed.
        while printer.bytes_waiting > MOST_BYTES_WAITING
            && printer.turn < turn
            && !printer.is_closed
        {
            printer = self.has_room.wait(printer).unwrap_or_else(PoisonError::into_inner);
        }
    }
}

impl Printer<'_> {
    fn print_what_is_due(&mut self) {
        while !self.is_closed
            && let Some((next_turn, printed)) = self.waiting.remove(&self.turn)
        {
            (self.turn, self.bytes_waiting) = (next_turn, self.bytes_waiting - printed.size());
            let cleared = output::clear_progress();
            let written = self.sink.write_all(&printed.out).and_then(|()| self.sink.flush());
            drop(cleared);
            printed.messages.iter().for_each(output::say);
            self.exit = self.exit.max(printed.exit);
            self.is_closed = match output::is_heard(written) {
                Ok(is_heard) => printed.is_last || !is_heard,
                Err(Refusal(cause)) => {
                    output::say(format!("error: {cause}"));
                    self.exit = Exit::BadInput;
                    true
                }
            };
        }
    }
}
