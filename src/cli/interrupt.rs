//! Ctrl-C, and reading that gives way to it.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::sync::OnceLock;

use crate::engine::Cancel;

const POLL_MILLISECONDS: i32 = 50;
/// What a shell reports for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// The flag that Ctrl-C and SIGTERM raise from now on. A second signal ends the process at once.
pub(crate) fn interrupt() -> &'static Cancel {
    static FLAG: OnceLock<Cancel> = OnceLock::new();
    FLAG.get_or_init(|| {
        let flag = Cancel::new();
        let raised = flag.clone();
        // Without a handler the signal ends the process, which is no reason to refuse the work.
        let _ = ctrlc::set_handler(move || {
            if raised.is_cancelled() {
                std::process::exit(INTERRUPTED);
            }
            raised.cancel();
        });
        flag
    })
}

/// A pipe or a terminal that stops waiting for input once a flag is raised.
pub(super) struct Impatient {
    pub file: File,
    pub stop: Cancel,
}

impl Read for Impatient {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut wanted =
            libc::pollfd { fd: self.file.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        while !self.stop.is_cancelled() {
            // SAFETY: `wanted` is one valid entry, and outlives the call.
            match unsafe { libc::poll(&mut wanted, 1, POLL_MILLISECONDS) } {
                0 => {}
                -1 if io::Error::last_os_error().kind() == io::ErrorKind::Interrupted => {}
                _ => return self.file.read(buffer),
            }
        }
        Err(io::Error::other("interrupted"))
    }
}
