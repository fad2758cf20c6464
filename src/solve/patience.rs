//! When a race is called off.

use std::time::{Duration, Instant};

use super::Until;
use crate::engine::Family;

const LEAST_PATIENCE: Duration = Duration::from_secs(2);

/// Follows the answers of a race, and says until when the engines that have none may go on.
pub(super) struct Patience {
    until: Until,
    first_family: Option<Family>,
    pub last_call: Option<Instant>,
}

impl Patience {
    pub fn new(until: Until) -> Self {
        Self { until, first_family: None, last_call: None }
    }

    /// An engine of this family has an answer, which took it so long.
    pub fn note_answer(&mut self, family: Family, time: Duration) {
        match (self.until, self.first_family) {
            (Until::Patience(patience), None) => {
                self.last_call =
                    Instant::now().checked_add(patience.unwrap_or(LEAST_PATIENCE.max(2 * time)));
            }
            (Until::Agreed, Some(first)) if first != family => {
                self.last_call = Some(Instant::now())
            }
            _ => {}
        }
        self.first_family.get_or_insert(family);
    }

    /// How long to wait for the next engine.
    pub fn wait(&self) -> Duration {
        self.last_call.map_or(Duration::MAX, |call| call.saturating_duration_since(Instant::now()))
    }
}
