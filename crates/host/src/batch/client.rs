//! One process's use of a folder: how it waits for the lock, and whom it tells.

use std::time::{Duration, Instant};

use gridproof_program::Cancel;

use super::journal::Entry;
use super::{Folder, Result, Writer};

pub struct Client<'a> {
    pub(super) folder: &'a Folder,
    pub(super) cancel: &'a Cancel,
    notes: Box<dyn Fn(&str) + 'a>,
}

impl<'a> Client<'a> {
    /// `notes` hears, in words, of jobs that are submitted and of reasons to wait.
    pub fn new(folder: &'a Folder, cancel: &'a Cancel, notes: impl Fn(&str) + 'a) -> Self {
        Self { folder, cancel, notes: Box::new(notes) }
    }

    pub(super) fn note(&self, text: &str) {
        (self.notes)(text);
    }

    /// The right to write. None if it was interrupted, or the deadline came, while another runner had it.
    pub fn wait_for_folder<R: Entry>(
        &self,
        deadline: Option<Instant>,
    ) -> Result<Option<Writer<R>>> {
        let mut writer = self.folder.try_write()?;
        if writer.is_none() {
            self.note("another runner is at work in this folder; waiting for it to finish");
        }
        let has_time = || deadline.is_none_or(|deadline| Instant::now() < deadline);
        while writer.is_none() && has_time() && self.pause(Duration::from_millis(100)) {
            writer = self.folder.try_write()?;
        }
        Ok(writer)
    }

    /// Waits, and says whether to go on.
    pub(super) fn pause(&self, length: Duration) -> bool {
        let start = Instant::now();
        while start.elapsed() < length && !self.cancel.is_cancelled() {
            std::thread::sleep(Duration::from_millis(20));
        }
        !self.cancel.is_cancelled()
    }
}
