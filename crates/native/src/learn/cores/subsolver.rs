//! Core-guided search as a subsolver, and in a proof.

use gridproof_program::{Limit, Request};

use super::Cores;
use crate::learn::Learner;
use crate::problem::Problem;
use crate::proof::{Id, Justification, Log, Obligation, Unproved};
use crate::search::writer::Writer;
use crate::search::{Search, Step, with_cliques, write_all};
use crate::simplify::{Elimination, eliminate};
use crate::subsolver::{Instance, Portfolio, Started, Subsolver, Turn};
use crate::task::{Halt, Task};
use crate::thresholds::{FAVOUR, WORK_PER_SLICE};

/// Cores have raised the bound.
#[derive(Clone, Copy)]
pub(super) struct ByCores {
    pub merges_cliques: bool,
}

struct Guided {
    cores: Cores,
    why: ByCores,
    share: f64,
    reported: u64,
    /// The work at which the bound last rose or a solution came.
    fruitful_work: u64,
}

fn search(
    problem: &Problem,
    eliminated: Option<(Problem, Elimination)>,
    request: &Request<'_>,
) -> Cores {
    let (smaller, elimination) = eliminated.unzip();
    let problem = smaller.as_ref().unwrap_or(problem);
    Cores::new(problem, Learner::new(problem, request.memory_limit / 8).after(elimination))
}

/// On a plain covering or packing, bounds by sums tend to be ahead.
pub(crate) fn first_share(instance: &Instance) -> f64 {
    if instance.problem.has_conditions() { 2.0 } else { 0.75 }
}

pub(crate) fn start<'a>(instance: &'a Instance, task: &mut Task<'_>, _: Portfolio) -> Started<'a> {
    if Learner::bytes(task.problem) > task.request.memory_limit / 4 {
        return Ok(None);
    }
    let problem = instance.search_index(task.request)?.problem;
    let cores = search(problem, eliminate(problem, task.request), task.request);
    Ok(Some(Box::new(Guided {
        cores,
        why: ByCores { merges_cliques: instance.settings.cliques },
        share: first_share(instance),
        reported: 0,
        fruitful_work: 0,
    })))
}

impl Subsolver for Guided {
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
        let (until, mut values) = (self.cores.work().saturating_add(work), Vec::new());
        while self.cores.work() < until && !task.is_settled() {
            task.check_time()?;
            if self.cores.learner.is_crowded() {
                return Err(Halt::Limit(Limit::Memory));
            }
            let known = (self.cores.bound, task.cutoff());
            match self.cores.advance(task.cutoff(), self.cores.work() + WORK_PER_SLICE, &mut values)
            {
                Step::Found(_) => task.offer(&values),
                Step::Exhausted => task.settle(self.why),
                Step::Paused => {}
            }
            task.raise(self.cores.bound, self.why);
            if known != (self.cores.bound, task.cutoff()) {
                self.fruitful_work = self.cores.work();
            }
        }
        task.stats.add("nodes", self.cores.take_nodes());
        let before = std::mem::replace(&mut self.reported, self.cores.work());
        // Once cores are hard to find, each next one is far harder.
        let is_quick = self.reported - self.fruitful_work < 100 * task.problem.size();
        let share = Some(if is_quick { self.share } else { self.share / FAVOUR as f64 });
        Ok(Turn { share, bound: Some(self.cores.bound), ..Turn::of(self.reported - before) })
    }
}

impl Justification for ByCores {
    fn derive(&self, log: &mut Log<'_>, obligation: Obligation<'_>) -> Result<Id, Unproved> {
        with_cliques(log, obligation, self.merges_cliques, |log, obligation, index| {
            let (mut writer, eliminated) =
                (Writer::new(log, obligation, index), eliminate(index.problem, obligation.request));
            eliminated
                .iter()
                .for_each(|(smaller, elimination)| writer.eliminate(log, elimination, smaller));
            log.stats.add("parts by cores", 1);
            write_all(
                log,
                obligation,
                writer,
                &mut search(index.problem, eliminated, obligation.request),
            )
        })
    }
}
