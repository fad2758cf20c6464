//! When to restart, and when to forget clauses.
//!
//! A search restarts when its latest clauses have more glue than usual (Audemard and Simon), by Biere and Fröhlich's moving
//! averages.

use crate::thresholds::{CONFLICTS_BETWEEN_RESTARTS, FIRST_FORGETTING};

/// The conflicts over which the two averages are taken.
const RECENT: u64 = 32;
const USUAL: u64 = 8192;
const MARGIN: f64 = 1.1;

#[derive(Default)]
pub(super) struct Schedule {
    conflicts: u64,
    recent_glue: f64,
    usual_glue: f64,
    restarted_at: u64,
    forgot_at: u64,
    forgettings: u64,
}

impl Schedule {
    pub fn note_conflict(&mut self, glue: u32) {
        self.conflicts += 1;
        for (average, span) in [(&mut self.recent_glue, RECENT), (&mut self.usual_glue, USUAL)] {
            *average += (f64::from(glue) - *average) / self.conflicts.min(span) as f64;
        }
    }

    /// True once each time that it is due.
    pub fn take_restart(&mut self) -> bool {
        let is_due = self.conflicts >= self.restarted_at + CONFLICTS_BETWEEN_RESTARTS
            && self.recent_glue > MARGIN * self.usual_glue;
        if is_due {
            self.restarted_at = self.conflicts;
        }
        is_due
    }

    /// The same for forgetting, whose intervals grow so that every search ends.
    pub fn take_forgetting(&mut self) -> bool {
        let is_due =
            self.conflicts >= self.forgot_at + FIRST_FORGETTING * (self.forgettings + 1).isqrt();
        if is_due {
            (self.forgot_at, self.forgettings) = (self.conflicts, self.forgettings + 1);
        }
        is_due
    }
}
