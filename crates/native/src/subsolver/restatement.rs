//! Another problem that tells something of a task's own.

use std::sync::Arc;

use super::{AnySubsolver, Subsolver, Turn};
use crate::problem::Problem;
use crate::proof::Why;
use crate::task::{Halt, Known, Task};

pub(crate) trait Restatement: Send {
    fn problem(&self) -> &Arc<Problem>;

    /// Values of the original's variables, which are taken if they are a solution.
    fn lift(&self, values: &[bool]) -> Vec<bool>;

    /// The original's bound, if one follows.
    fn lift_bound(&self, bound: i64, why: &Why) -> Option<(i64, Why)>;

    /// A solution of its own for one of the original, if that is known.
    fn lower(&self, _values: &[bool]) -> Option<Vec<bool>> {
        None
    }

    /// Its own solutions are of interest below this, given the original's cutoff. It then lifts no bound.
    fn ceiling(&self, _cutoff: i64) -> Option<i64> {
        None
    }
}

/// A restatement with a solver of its own. It is done when its problem is settled.
pub(crate) struct Restated<R> {
    pub restatement: R,
    pub known: Known,
    solver: AnySubsolver<'static>,
}

impl<R: Restatement> Restated<R> {
    pub fn new(restatement: R, solver: impl FnOnce(Arc<Problem>) -> AnySubsolver<'static>) -> Self {
        Self { solver: solver(restatement.problem().clone()), restatement, known: Known::default() }
    }
}

impl<R: Restatement + Sync> Subsolver for Restated<R> {
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
        let (restatement, known) = (&self.restatement, std::mem::take(&mut self.known));
        let (request, stats, ceiling) =
            (task.request, task.stats, restatement.ceiling(task.cutoff()));
        let lowered = task
            .known()
            .best
            .as_ref()
            .and_then(|best| Some((restatement.lower(&best.values)?, best.finders)));
        let (mut heard, mut bound) = (known.best.as_ref().map(|best| best.cost), None);
        let mut listener = |known: &Known| {
            if let Some(best) =
                known.best.as_ref().filter(|best| heard.replace(best.cost) != Some(best.cost))
            {
                let values = restatement.lift(&best.values);
                if task.problem.accepts(&values) {
                    task.offer_from(&values, best.finders);
                }
            }
            if let Some((lifted, why)) = restatement.lift_bound(known.bound, &known.why) {
                bound = Some(lifted);
                task.raise_from(lifted, why, known.provers);
            }
        };
        let inner = Task::new(restatement.problem(), known, request, stats, &mut listener);
        let mut inner = inner.below(ceiling.unwrap_or(i64::MAX));
        lowered.inspect(|(values, finders)| inner.offer_from(values, *finders));
        let turn = self.solver.step(&mut inner, work);
        let is_done = inner.is_settled();
        self.known = inner.into_known();
        Ok(Turn { bound, is_done, ..Turn::of(turn?.work) })
    }
}
