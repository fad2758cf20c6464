//! A child's standard output and error, read on one thread without blocking it.

use std::fs::File;
use std::io::Read;
use std::os::fd::{AsRawFd, OwnedFd};
use std::process::Child;
use std::time::Duration;

/// Bytes kept of the end of standard error.
const LAST_WORDS: usize = 2000;

pub(super) struct Pipes {
    /// None once a pipe has closed.
    open: [Option<File>; 2],
    bytes: [Vec<u8>; 2],
    pause: Duration,
}

impl Pipes {
    pub fn of(child: &mut Child) -> Self {
        let pipes =
            [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)];
        let open = pipes.map(|pipe| pipe.map(File::from));
        Self { open, bytes: Default::default(), pause: Duration::from_micros(50) }
    }

    pub fn stdout(&self) -> &[u8] {
        &self.bytes[0]
    }

    /// Waits at most `patience` for output, and says whether anything happened.
    pub fn read(&mut self, patience: Duration) -> bool {
        if self.open.iter().all(Option::is_none) {
            // The child is almost always about to end.
            std::thread::sleep(self.pause.min(patience));
            self.pause = patience.min(self.pause * 2);
            return false;
        }
        let mut polled = self.open.each_ref().map(|pipe| libc::pollfd {
            fd: pipe.as_ref().map_or(-1, File::as_raw_fd),
            events: libc::POLLIN,
            revents: 0,
        });
        // SAFETY: the pointer is to two live entries.
        let ready = unsafe { libc::poll(polled.as_mut_ptr(), 2, patience.as_millis() as i32) };
        let mut buffer = [0; 1 << 16];
        for at in (0..2).filter(|&at| polled[at].revents != 0) {
            match self.open[at].as_mut().map(|pipe| pipe.read(&mut buffer)) {
                Some(Ok(length @ 1..)) => self.bytes[at].extend_from_slice(&buffer[..length]),
                _ => self.open[at] = None,
            }
        }
        let surplus = self.bytes[1].len().saturating_sub(LAST_WORDS);
        self.bytes[1].drain(..surplus);
        ready > 0
    }

    /// All of standard output and the end of standard error, once the child has ended.
    pub fn finish(mut self, most: usize) -> (Vec<u8>, String) {
        while self.stdout().len() <= most && self.read(Duration::ZERO) {}
        let [stdout, stderr] = self.bytes;
        (stdout, String::from_utf8_lossy(&stderr).trim().to_owned())
    }
}
