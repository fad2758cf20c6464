//! The search by cutting planes as a subsolver, and in a proof.

use super::sum::Scribe;
use super::{LARGEST_DEGREE, Planes, Step};
use crate::problem::Problem;
use crate::proof::{Id, Justification, Log, Obligation, TRIVIAL, Unproved};
use crate::search::with_cliques;
use crate::subsolver::{Instance, Portfolio, Started, Subsolver, Turn};
use crate::task::{Halt, Task};
use crate::thresholds::{FAVOUR, WORK_PER_SLICE};

const BYTES_PER_ITEM: u64 = 100;

/// No solution is cheaper, by a search that learns linear constraints.
#[derive(Clone, Copy)]
pub(super) struct ByCuttingPlanes {
    pub merges_cliques: bool,
}

struct Cutting {
    planes: Planes,
    why: ByCuttingPlanes,
    limit: i64,
}

pub(crate) fn applies(it: &Instance) -> bool {
    let degrees = it.problem.constraints().map(|row| row.degree);
    it.settings.learning && degrees.chain([it.problem.ceiling()]).all(|it| it <= LARGEST_DEGREE)
}

pub(crate) fn start<'a>(instance: &'a Instance, task: &mut Task<'_>, _: Portfolio) -> Started<'a> {
    if BYTES_PER_ITEM * task.problem.size() > task.request.memory_limit as u64 / 4 {
        return Ok(None);
    }
    let problem: &Problem = instance.search_index(task.request)?.problem;
    // On clauses alone it is a slow form of resolution.
    if !instance.has_costs && problem.constraints().all(|row| row.is_clause()) {
        return Ok(None);
    }
    Ok(Some(Box::new(Cutting {
        planes: Planes::new(problem, |_| TRIVIAL),
        why: ByCuttingPlanes { merges_cliques: instance.settings.cliques },
        limit: i64::MAX,
    })))
}

impl Subsolver for Cutting {
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
        let planes = &mut self.planes;
        let (before, conflicts) = (planes.propagator.work, planes.conflicts);
        while planes.propagator.work - before < work && !task.is_settled() {
            task.check_time()?;
            if task.cutoff() < self.limit {
                self.limit = task.cutoff();
                planes.limit_cost(&task.problem.costs, self.limit, TRIVIAL);
            }
            match planes.advance(planes.propagator.work + WORK_PER_SLICE, &mut None) {
                Step::Found(values) => task.offer(&values),
                Step::Refuted(_) => task.settle(self.why),
                Step::Paused => {}
            }
        }
        task.stats.add("nodes", planes.conflicts - conflicts);
        // A counting argument is short. Where mostly clauses are learned, CDCL is quicker at it.
        let is_promising = planes.conflicts < 3000 && 2 * planes.beyond_clauses >= planes.conflicts;
        let share = Some(if is_promising { 1.0 } else { 1.0 / (FAVOUR * FAVOUR) as f64 });
        Ok(Turn { share, ..Turn::of(planes.propagator.work - before) })
    }
}

impl Justification for ByCuttingPlanes {
    fn derive(&self, log: &mut Log<'_>, obligation: Obligation<'_>) -> Result<Id, Unproved> {
        with_cliques(log, obligation, self.merges_cliques, |log, obligation, index| {
            log.stats.add("parts by cutting planes", 1);
            refute(log, obligation, Planes::new(index.problem, |at| obligation.rows[at]))
        })
    }
}

/// Meets the obligation by showing that a cheaper solution is a contradiction.
pub(super) fn refute(
    log: &mut Log<'_>,
    obligation: Obligation<'_>,
    mut planes: Planes,
) -> Result<Id, Unproved> {
    let mut failure = Ok(());
    let (bound, names) = (obligation.bound, obligation.names);
    let id = log.by_contradiction(obligation.cost_terms(), bound.into(), |log, cheaper| {
        planes.limit_cost(&obligation.problem.costs, bound, cheaper);
        while failure.is_ok() {
            let until = planes.propagator.work + WORK_PER_SLICE;
            failure = match planes.advance(until, &mut Some(Scribe { log, names })) {
                Step::Refuted(contradiction) => return contradiction,
                Step::Found(_) => Err(Unproved::Refuted),
                Step::Paused => log.check(obligation.request),
            };
        }
        cheaper
    });
    failure.map(|()| id)
}
