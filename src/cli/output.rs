//! Standard output and standard error, which share a terminal with the line of progress.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Exit, Refusal};
use crate::render::Paint;

static IS_PROGRESS_SHOWN: Mutex<bool> = Mutex::new(false);

/// Wipes the line of progress, and keeps it away while the result is held.
pub(super) fn clear_progress() -> MutexGuard<'static, bool> {
    let mut is_shown = IS_PROGRESS_SHOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if std::mem::take(&mut *is_shown) {
        let _ = io::stderr().write_all(b"\r\x1b[K");
    }
    is_shown
}

pub(super) fn show_progress(line: &str) {
    if !io::stderr().is_terminal() {
        return say(line);
    }
    let mut is_shown = clear_progress();
    *is_shown = io::stderr().write_all(line.as_bytes()).is_ok();
}

/// Writes a line to standard error. If nobody listens there, the work goes on.
pub(crate) fn say(line: impl Display) {
    let _cleared = clear_progress();
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

pub(crate) fn warn(words: &str) {
    say(format!("warning: {words}"));
}

/// Colour where standard output is a terminal, unless `NO_COLOR` or `CLICOLOR_FORCE` say otherwise.
pub(crate) fn paint() -> Paint {
    Paint {
        has_colour: anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
    }
}

/// Writes to standard output, and says whether anyone still reads it.
pub(crate) fn print(
    write: impl FnOnce(&mut BufWriter<StdoutLock<'_>>) -> io::Result<()>,
) -> Result<bool, Refusal> {
    let mut out = BufWriter::new(io::stdout().lock());
    is_heard(write(&mut out).and_then(|()| out.flush()))
}

/// Prints a command's whole output.
pub(crate) fn print_all(text: impl Display) -> Result<Exit, Refusal> {
    print(|out| write!(out, "{text}")).map(|_| Exit::Done)
}

/// A closed pipe is no error: its reader has had enough.
pub(super) fn is_heard(written: io::Result<()>) -> Result<bool, Refusal> {
    match written {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(Refusal(format!("cannot write the output: {error}"))),
    }
}
