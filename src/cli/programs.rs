//! Prints a board's program whole or not at all, since a part of one is a program with another answer.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::os::fd::AsFd;

use super::{Exit, Refusal, output};
use crate::render::Place;
use crate::{Error, ErrorKind};

/// Longer output waits in a temporary file.
const MOST_BYTES_HELD: usize = 4 << 20;

/// Prints what `write` makes of the board at `place`. Returns the exit code if no more boards are wanted.
pub(super) fn print_program(
    place: &Place,
    write: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
) -> Result<Option<Exit>, Refusal> {
    let written = match print_whole(|out| write(out).map_err(io::Error::other))
        .map_err(io::Error::downcast::<Error>)
    {
        Ok(()) => return Ok(None),
        Err(Err(cause)) => cause,
        Err(Ok(error)) => match error.kind() {
            ErrorKind::Io(kind) => io::Error::new(kind, error),
            ErrorKind::Stopped(_) => {
                output::say(format!("error: {place}: the program was not written: {error}"));
                return Ok(Some(Exit::Unproved));
            }
            _ => return Err(format!("{place}: {error}").into()),
        },
    };
    output::is_heard(Err(written)).map(|_| Some(Exit::Done))
}

fn print_whole(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let before = out.metadata()?;
    if before.is_file() {
        return write(&mut out).inspect_err(|_| {
            let _ = out.set_len(before.len()).and_then(|()| out.seek(SeekFrom::End(0)));
        });
    }
    let mut held = tempfile::spooled_tempfile(MOST_BYTES_HELD);
    write(&mut held)?;
    held.rewind()?;
    io::copy(&mut held, &mut out).map(drop)
}
