//! Settles a part that has graphs, which only the learner can see.
//!
//! The learner has no bound to show until it is done, and is poor at counting arguments. So the other searches take turns
//! with it on the rows alone. Their bounds hold, and so do those of their solutions that happen to be connected.

use gridproof_program::Limit;

use super::learning::Learning;
use super::{Settings, search};
use crate::problem::Problem;
use crate::task::{Halt, Known, Task};
use crate::thresholds::{FIRST_LEARNING_PER_ITEM, LEARNING_SHARE};

pub(super) fn solve<'t>(
    task: &mut Task<'t>,
    settings: &Settings,
    learning: &mut Learning<'t>,
) -> Result<(), Halt> {
    let mut effort = FIRST_LEARNING_PER_ITEM * task.problem.size();
    learning.run(task, effort)?;
    if task.is_settled() {
        return Ok(());
    }
    let (mut rows, mut known) = (task.problem.clone(), Known::default());
    rows.connections.clear();
    while !task.is_settled() {
        effort = effort.saturating_mul(2);
        match relax(task, &rows, &mut known, settings, effort / LEARNING_SHARE) {
            Err(Halt::Effort) => learning.run(task, effort)?,
            Ok(()) | Err(Halt::Limit(Limit::Memory)) => learning.run(task, u64::MAX)?,
            ended => return ended,
        }
    }
    Ok(())
}

/// Searches the `rows` from what is `known` of them, and tells the task what holds for it too.
fn relax(
    task: &mut Task<'_>,
    rows: &Problem,
    known: &mut Known,
    settings: &Settings,
    effort: u64,
) -> Result<(), Halt> {
    let (request, best, mut stats) =
        (task.request, task.known().best.clone(), std::mem::take(task.stats));
    let wants_proof = task.wants_proof;
    let mut listener = |known: &Known| {
        if let Some(best) = known.best.as_ref().filter(|best| best.cost < task.cutoff())
            && task.problem.accepts(&best.values)
        {
            task.offer(&best.values);
        }
        task.raise(known.bound, known.justification.clone());
    };
    let mut inner = Task::new(rows, std::mem::take(known), request, &mut stats, &mut listener)
        .wanting_proof(wants_proof);
    best.inspect(|best| inner.offer(&best.values));
    let ended = search(&mut inner, settings, Some(effort));
    *known = inner.into_known();
    *task.stats = stats;
    ended
}
