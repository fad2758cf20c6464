//! What differs from one board of a solver to the next.

use std::sync::Arc;
use std::time::Duration;

use super::{Effort, Start, Work};
use crate::{Question, Settings, Until};

/// How long the slower engines may delay what follows an answer.
const BRIEF_PATIENCE: Duration = Duration::from_millis(50);

/// The arguments of [`Solver::run`](super::Solver::run) beside the board.
#[derive(Default)]
pub(crate) struct Call {
    /// In place of those of the settings.
    pub threads: Option<usize>,
    /// A solution of this board.
    pub start: Option<Start>,
    /// In place of that which the solver [keeps](super::Solver::keep_work).
    pub work: Option<Arc<Work>>,
    pub stragglers: Stragglers,
    /// For a certificate beside the race.
    pub check: Option<Effort>,
    /// What will be asked about its optimal solutions.
    pub question: Option<Question>,
}

/// What becomes of the engines that still run once another has a proof.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Stragglers {
    /// They go on as [`Settings::until`] says.
    #[default]
    Await,
    /// Under a time limit, the work that follows the answer goes first. They get the rest of the time in
    /// [`Solved::confirm`](super::Solved::confirm).
    Postpone,
    /// They are stopped soon after.
    Stop,
}

impl Call {
    pub fn with(stragglers: Stragglers) -> Self {
        Self { stragglers, ..Self::default() }
    }

    /// When its race ends, and whether that is before the stragglers have had their time.
    pub(super) fn until(&self, settings: &Settings) -> (Until, bool) {
        let brief = Until::Patience(Some(BRIEF_PATIENCE));
        let is_brief = matches!(settings.until, Until::Patience(Some(it)) if it <= BRIEF_PATIENCE);
        let can_postpone = settings.time_limit.is_some() && !is_brief && self.work.is_none();
        match self.stragglers {
            Stragglers::Stop => (brief, false),
            Stragglers::Postpone if can_postpone => (brief, true),
            _ => (settings.until, false),
        }
    }
}
