//! Keeps the work around the engines, such as grounding and writing, to a request's limits.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use super::{Cancel, Request};
use crate::Limit;

/// A step takes some nanoseconds, so the clock is read about every millisecond.
const STEPS_BETWEEN_CHECKS: usize = 1 << 16;
/// Smaller tables are not worth asking the system about.
const LEAST_PROBED: usize = 1 << 20;
/// How long a finished result may still be written out after the run was stopped.
pub const GRACE: Duration = Duration::from_millis(400);

/// Counts steps and bytes. What a copy takes is given back when the copy is dropped.
#[derive(Clone, Copy, Default)]
pub struct Meter<'a> {
    pub request: Request<'a>,
    steps: usize,
    held: usize,
    grace: Duration,
    stopped: Option<Instant>,
}

impl<'a> Meter<'a> {
    /// For work beside tables that hold `held` bytes already.
    pub fn new(request: Request<'a>, held: usize) -> Self {
        Self { request, steps: 0, held, grace: Duration::ZERO, stopped: None }
    }

    /// For writing out a result, which is worth going on for [`GRACE`] after the stop.
    pub fn with_grace(self) -> Self {
        Self { grace: GRACE, ..self }
    }

    /// What is left of the memory limit.
    pub fn bytes_left(&self) -> usize {
        self.request.memory_limit.saturating_sub(self.held)
    }

    /// The request for work that keeps its own accounts, with the memory that is left.
    pub fn rest(&self) -> Request<'a> {
        Request { memory_limit: self.bytes_left(), ..self.request }
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Limit> {
        self.steps += steps + 1;
        if self.steps < STEPS_BETWEEN_CHECKS { Ok(()) } else { self.check() }
    }

    pub fn check(&mut self) -> Result<(), Limit> {
        self.steps = 0;
        let is_over = self.request.should_stop()
            && self.stopped.get_or_insert_with(Instant::now).elapsed() >= self.grace;
        if is_over { Err(Limit::Time) } else { Ok(()) }
    }

    /// To be called before tables of this size are made.
    pub fn take(&mut self, bytes: usize) -> Result<(), Limit> {
        // Small amounts are probed together. A growing table reserves up to twice what it holds.
        let crosses_step = (self.held % LEAST_PROBED).saturating_add(bytes) >= LEAST_PROBED;
        if bytes > self.bytes_left()
            || crosses_step
                && !system_can_spare(bytes.max(self.held / 2).max(LEAST_PROBED).saturating_mul(2))
        {
            return Err(Limit::Memory);
        }
        self.held += bytes;
        Ok(())
    }

    /// Counts tables that were made under [`rest`](Self::rest).
    pub fn hold(&mut self, bytes: usize) {
        self.held += bytes;
    }

    /// A writer that fails, as [`limit_behind`] understands, once the time is over.
    pub fn writer<W: Write>(self, out: W) -> impl Write {
        Metered { meter: self, out }
    }

    /// Why the work ended at a limit, in words.
    pub fn cause(&self, limit: Limit) -> &'static str {
        match limit {
            Limit::Memory => "the memory limit came first",
            _ if self.request.cancel.is_some_and(Cancel::is_cancelled) => "interrupted",
            _ => "the time limit came first",
        }
    }
}

/// Whether an allocation would succeed. Under `ulimit -v`, one that fails ends the process.
pub fn system_can_spare(bytes: usize) -> bool {
    bytes < LEAST_PROBED || {
        let mut probe = Vec::<u8>::new();
        let is_granted = probe.try_reserve_exact(bytes).is_ok();
        std::hint::black_box(probe);
        is_granted
    }
}

pub fn io_error(limit: Limit) -> io::Error {
    if limit == Limit::Memory { io::ErrorKind::OutOfMemory } else { io::ErrorKind::TimedOut }.into()
}

/// The limit that made a write fail, if one did.
pub fn limit_behind(error: &io::Error) -> Option<Limit> {
    match error.kind() {
        io::ErrorKind::OutOfMemory => Some(Limit::Memory),
        io::ErrorKind::TimedOut if error.raw_os_error().is_none() => Some(Limit::Time),
        _ => None,
    }
}

struct Metered<'a, W> {
    meter: Meter<'a>,
    out: W,
}

impl<W: Write> Write for Metered<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.meter.spend(bytes.len()).map_err(io_error)?;
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
