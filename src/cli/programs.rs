//! Prints a board's program whole or not at all, since a part of one is a program with another answer.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::os::fd::AsFd;

use super::{Entry, Exit, LimitArgs, Refusal, output};
use crate::engine::Meter;
use crate::engine::meter::limit_behind;
use crate::ground::Ground;
use crate::model::Model;

/// Longer output waits in a temporary file.
const MOST_BYTES_HELD: usize = 4 << 20;

/// Grounds a board and prints what `write` makes of it. Returns the exit code if no more boards are wanted.
pub(super) fn print_program(
    model: &Model,
    Entry { board, place }: &Entry,
    limits: &LimitArgs,
    write: impl FnOnce(&Ground, Meter<'_>, &mut dyn Write) -> io::Result<()>,
) -> Result<Option<Exit>, Refusal> {
    let (request, mut ground) = (limits.request(), Ground::default());
    let grounded = ground.build(model, board, &request);
    let meter = Meter::new(request, ground.bytes());
    let limit = match grounded {
        Err(halt) => halt.limit().ok_or_else(|| format!("{place}: {halt}"))?,
        Ok(()) => {
            let written = print_whole(|out| {
                let mut out = BufWriter::new(meter.writer(out));
                write(&ground, meter, &mut out).and_then(|()| out.flush())
            });
            match written.as_ref().err().and_then(limit_behind) {
                Some(limit) => limit,
                None => return Ok((!output::is_heard(written)?).then_some(Exit::Done)),
            }
        }
    };
    output::say(format!("error: {place}: the program was not written: {}", meter.cause(limit)));
    Ok(Some(Exit::Unproved))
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
