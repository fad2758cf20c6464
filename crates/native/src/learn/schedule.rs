//! When to restart, and when to forget clauses.
//!
//! A search restarts when its latest clauses have more glue than usual (Audemard and Simon), by Biere and Fröhlich's moving
//! averages. That focuses it on one hard spot. It alternates with stable stretches, which restart seldom (Oh).

use crate::thresholds::{CONFLICTS_PER_STRETCH, STABLE_RESTART_UNIT};

/// The conflicts over which the two averages are taken.
const RECENT: u64 = 32;
const USUAL: u64 = 8192;
const MARGIN: f64 = 1.1;

#[derive(Default)]
pub(super) struct Schedule {
    pub conflicts: u64,
    recent_glue: f64,
    usual_glue: f64,
    restarted_at: u64,
    forgot_at: u64,
    forgettings: u64,
    switched_at: u64,
    switches: u64,
    stable_restarts: u64,
}

impl Schedule {
    pub fn note_conflict(&mut self, glue: u32) {
        self.conflicts += 1;
        for (average, span) in [(&mut self.recent_glue, RECENT), (&mut self.usual_glue, USUAL)] {
            *average += (f64::from(glue) - *average) / self.conflicts.min(span) as f64;
        }
    }

    #[inline]
    pub fn is_stable(&self) -> bool {
        self.switches % 2 == 1
    }

    /// True once each time that it is due.
    pub fn take_switch(&mut self) -> bool {
        let is_due =
            self.conflicts >= self.switched_at + CONFLICTS_PER_STRETCH * (self.switches / 2 + 1);
        if is_due {
            (self.switched_at, self.switches) = (self.conflicts, self.switches + 1);
        }
        is_due
    }

    /// The same for restarts.
    pub fn take_restart(&mut self) -> bool {
        let since = self.conflicts - self.restarted_at;
        let is_due = match self.is_stable() {
            true => since >= STABLE_RESTART_UNIT << (self.stable_restarts + 1).trailing_zeros(),
            false => since >= RECENT && self.recent_glue > MARGIN * self.usual_glue,
        };
        if is_due {
            self.restarted_at = self.conflicts;
            self.stable_restarts += u64::from(self.is_stable());
        }
        is_due
    }

    /// The same for forgetting, whose intervals grow so that every search ends.
    pub fn take_forgetting(&mut self) -> bool {
        let is_due = self.conflicts
            >= self.forgot_at + CONFLICTS_PER_STRETCH * (self.forgettings + 1).isqrt();
        if is_due {
            (self.forgot_at, self.forgettings) = (self.conflicts, self.forgettings + 1);
        }
        is_due
    }
}
