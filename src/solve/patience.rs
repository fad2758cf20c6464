//! When a race is called off.

use std::time::{Duration, Instant};

use crate::Until;
use crate::engine::Family;

const LEAST_PATIENCE: Duration = Duration::from_secs(2);

/// Follows the answers of a race, and says until when the engines that have none may go on.
pub(super) struct Patience {
    until: Until,
    ends_at_agreement: bool,
    first_family: Option<Family>,
    pub last_call: Option<Instant>,
}

impl Patience {
    pub fn new(until: Until) -> Self {
        Self {
            until,
            ends_at_agreement: until == Until::Agreed,
            first_family: None,
            last_call: None,
        }
    }

    /// A third count adds little and can take very long, so two families are enough unless all are to finish.
    pub fn for_counting(until: Until) -> Self {
        Self { ends_at_agreement: until != Until::AllFinish, ..Self::new(until) }
    }

    pub fn has_answer(&self) -> bool {
        self.first_family.is_some()
    }

    /// An engine of this family has an answer, which took it so long.
    pub fn note_answer(&mut self, family: Family, time: Duration) {
        match (self.until, self.first_family) {
            (Until::Patience(patience), None) => {
                self.last_call =
                    Instant::now().checked_add(patience.unwrap_or(LEAST_PATIENCE.max(2 * time)));
            }
            (_, Some(first)) if self.ends_at_agreement && first != family => {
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
