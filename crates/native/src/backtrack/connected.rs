//! Settles a part that has graphs, which only the learner can see.
//!
//! The learner has no bound to show until it is done, and is poor at counting arguments. So the other searches take turns
//! with it on the rows alone. Their bounds hold, and so do those of their solutions that happen to be connected.

use gridproof_program::Limit;

use super::{Progress, Settings, search_with};
use crate::problem::Problem;
use crate::task::{Halt, Known, Task};
use crate::thresholds::{FIRST_LEARNING_PER_ITEM, LEARNING_SHARE};

/// The rows alone, and what their searches have found.
pub(super) struct Relaxed {
    rows: Problem,
    known: Known,
    progress: Progress,
    /// The effort of the learner's latest turn.
    turn: u64,
    is_over: bool,
}

pub(super) fn solve(
    task: &mut Task<'_>,
    settings: &Settings,
    effort: u64,
    progress: &mut Progress,
) -> Result<(), Halt> {
    let Progress { learning, relaxed, .. } = progress;
    let first_turn = FIRST_LEARNING_PER_ITEM * task.problem.size();
    let (mut left, mut turn) = (effort, first_turn.saturating_sub(learning.work()));
    loop {
        learning.run(task, settings, turn.min(left))?;
        left = left.saturating_sub(turn);
        if task.is_settled() {
            return Ok(());
        } else if left == 0 {
            return Err(Halt::Effort);
        }
        let relaxed =
            relaxed.get_or_insert_with(|| Box::new(Relaxed::new(task.problem, first_turn)));
        relaxed.turn = relaxed.turn.saturating_mul(2).min(left);
        turn = relaxed.turn;
        if !relaxed.is_over {
            left -= turn / LEARNING_SHARE;
            match relaxed.search(task, settings, turn / LEARNING_SHARE) {
                Err(Halt::Effort) => {}
                Ok(()) | Err(Halt::Limit(Limit::Memory)) => relaxed.is_over = true,
                ended => return ended,
            }
        }
    }
}

impl Relaxed {
    fn new(problem: &Problem, turn: u64) -> Self {
        let mut rows = problem.clone();
        rows.connections.clear();
        Self { rows, known: Known::default(), progress: Progress::default(), turn, is_over: false }
    }

    /// Searches the rows, and tells the task what holds for it too.
    fn search(
        &mut self,
        task: &mut Task<'_>,
        settings: &Settings,
        effort: u64,
    ) -> Result<(), Halt> {
        let Self { rows, known, progress, .. } = self;
        let best = task.known().best.clone();
        let hear = |task: &mut Task<'_>, known: &Known| {
            if let Some(best) = known.best.as_ref().filter(|best| best.cost < task.cutoff())
                && task.problem.accepts(&best.values)
            {
                task.offer(&best.values);
            }
            task.raise(known.bound, known.justification.clone());
        };
        let ended;
        (*known, ended) = task.delegate((rows, std::mem::take(known)), hear, |inner| {
            best.inspect(|best| inner.offer(&best.values));
            search_with(inner, settings, Some(effort), progress)
        });
        ended
    }
}
