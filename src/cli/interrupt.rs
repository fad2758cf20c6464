//! Ctrl-C, and reading that gives way to it.

use std::fs::File;
use std::io::{self, Read};
use std::sync::OnceLock;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use crate::engine::Cancel;

const POLL: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
/// What a shell reports for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// The flag that Ctrl-C and SIGTERM raise from now on. A second signal ends the process at once.
pub(crate) fn interrupt() -> &'static Cancel {
    static FLAG: OnceLock<Cancel> = OnceLock::new();
    FLAG.get_or_init(|| {
        let flag = Cancel::new();
        let raised = flag.clone();
        // The handler also takes SIGHUP, which `nohup` has set to be ignored.
        let is_under_nohup = ignore(libc::SIGHUP) == libc::SIG_IGN;
        // Without a handler the signal ends the process, which is no reason to refuse the work.
        let _ = ctrlc::set_handler(move || {
            if raised.is_cancelled() {
                std::process::exit(INTERRUPTED);
            }
            raised.cancel();
        });
        if is_under_nohup {
            ignore(libc::SIGHUP);
        }
        flag
    })
}

/// Makes a write past `ulimit -f` an error, like one to a full disk.
pub(super) fn survive_file_size_limit() {
    ignore(libc::SIGXFSZ);
}

/// Ignores a signal, and returns what was done with it before.
fn ignore(signal: libc::c_int) -> libc::sighandler_t {
    // SAFETY: it installs no code.
    unsafe { libc::signal(signal, libc::SIG_IGN) }
}

/// A pipe or a terminal that stops waiting for input once a flag is raised.
pub(super) struct Interruptible {
    pub file: File,
    pub stop: Cancel,
}

impl Read for Interruptible {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.stop.is_cancelled() {
            match poll(&mut [PollFd::new(&self.file, PollFlags::IN)], Some(&POLL)) {
                Ok(0) | Err(Errno::INTR) => {}
                _ => return self.file.read(buffer),
            }
        }
        Err(io::Error::other("interrupted"))
    }
}
