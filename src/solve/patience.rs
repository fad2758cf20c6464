//! When a race is called off.

use std::time::{Duration, Instant};

use crate::Until;
use crate::engine::Family;

const LEAST_PATIENCE: Duration = Duration::from_secs(2);
/// How long a second family has to agree before a certificate is begun.
const LULL: Duration = Duration::from_millis(200);

/// Follows the answers of a race, and says until when the engines that have none may go on.
pub(super) struct Patience {
    until: Until,
    ends_at_agreement: bool,
    first_family: Option<Family>,
    pub last_call: Option<Instant>,
    has_lull: bool,
    /// When the race's caller is to hear that the first answer has stood alone for a moment.
    pub lull: Option<Instant>,
}

impl Patience {
    pub fn new(until: Until) -> Self {
        Self {
            until,
            ends_at_agreement: until == Until::Agreed,
            first_family: None,
            last_call: None,
            has_lull: false,
            lull: None,
        }
    }

    pub fn with_lull(self) -> Self {
        Self { has_lull: true, lull: self.has_answer().then(Instant::now), ..self }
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
        if self.has_lull && !self.has_answer() {
            self.lull = Some(Instant::now() + LULL);
        }
        self.first_family.get_or_insert(family);
    }

    /// How long to wait for the next engine.
    pub fn wait(&self) -> Duration {
        let next = self.last_call.into_iter().chain(self.lull).min();
        next.map_or(Duration::MAX, |call| call.saturating_duration_since(Instant::now()))
    }
}
