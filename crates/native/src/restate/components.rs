//! Reduces a problem, splits it into independent components, and puts their answers together.

use std::sync::Arc;

use gridproof_program::{Limit, Request};

use crate::parts::split;
use crate::problem::Problem;
use crate::proof::{Id, Justification, Log, Obligation, Unproved, Why};
use crate::reduce::{Keep, Reduced, Reduction, reduce};
use crate::settings::Preparation;
use crate::subsolver::{AnySubsolver, Portfolio, Subsolver, Turn};
use crate::task::{Halt, Known, Solution, Task};

/// The work that each component gets in all by the end of each pass, for each of its items and beyond them. So a stopped run
/// has a solution and a bound for every one, even if an earlier one is never settled.
const PASSES: [(u64, u64); 3] = [(50, 30_000), (20_000, 100_000_000), (0, u64::MAX)];
/// Beyond so many, hard components lose their searches while they wait, to save memory.
const MOST_WAITING: usize = 4;

/// Settles a task.
pub(crate) fn settle(task: &mut Task<'_>, portfolio: Portfolio) -> Result<(), Halt> {
    Components::new(portfolio).step(task, u64::MAX).map(drop)
}

/// The subsolver that runs a scheduler for each component. It reduces its task's problem at its first step.
pub(crate) struct Components {
    portfolio: Portfolio,
    assembly: Option<Assembly>,
    /// Each with its work so far.
    solvers: Vec<(Option<AnySubsolver<'static>>, u64)>,
    /// The pass, and the component that is next in it.
    next: (usize, usize),
    waiting: usize,
    is_short_of_memory: bool,
}

impl Components {
    pub fn new(portfolio: Portfolio) -> Self {
        Self {
            portfolio,
            assembly: None,
            solvers: Vec::new(),
            next: (0, 0),
            waiting: 0,
            is_short_of_memory: false,
        }
    }

    /// Gives the next component a step, and returns the work.
    fn advance(&mut self, task: &mut Task<'_>, work: u64) -> Result<u64, Halt> {
        let (Some(assembly), (pass, at)) = (&mut self.assembly, self.next) else { return Ok(0) };
        let (part, (solver, spent)) = (assembly.parts[at].clone(), &mut self.solvers[at]);
        let allowed = (PASSES[pass].0 * part.size()).saturating_add(PASSES[pass].1);
        let (mut done, mut is_open) = (0, !assembly.is_settled(at));
        if is_open && *spent < allowed {
            let (known, request, stats) = (assembly.known[at].clone(), task.request, task.stats);
            let sufficient = task.sufficient_bound.saturating_sub(assembly.bound - known.bound);
            let mut listener = |known: &Known| assembly.hear(task, at, known);
            let mut own = Task::new(&part, known, request, stats, &mut listener);
            own.sufficient_bound = sufficient;
            let scheduler = solver.get_or_insert_with(|| self.portfolio.start(part.clone()));
            match scheduler.step(&mut own, work.min(allowed - *spent)) {
                Ok(turn) => (done, is_open) = (turn.work, !turn.is_done),
                // The other components can still narrow the gap.
                Err(Halt::Limit(Limit::Memory)) => {
                    (*spent, is_open, self.is_short_of_memory) = (u64::MAX, false, true)
                }
                Err(halt) => return Err(halt),
            }
            *spent = spent.saturating_add(done);
            if assembly.is_settled(at) && assembly.known[at].best.is_none() {
                task.raise_from(i64::MAX, assembly.justification(), assembly.known[at].provers);
            }
        }
        if !is_open || *spent >= allowed {
            self.waiting += usize::from(is_open && pass > 0);
            solver.take_if(|_| !is_open || self.waiting > MOST_WAITING);
            self.next = if at + 1 < assembly.parts.len() { (pass, at + 1) } else { (pass + 1, 0) };
            if self.next.1 == 0 {
                assembly.report(task);
            }
        }
        Ok(done)
    }
}

impl Subsolver for Components {
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
        let mut done = 0_u64;
        if self.assembly.is_none() {
            let preparation = self.portfolio.settings.preparation;
            let reduction = reduction(preparation, task.problem, task.request);
            done += 50 * task.problem.size();
            if reduction.conflict.is_some() {
                task.settle(ByComponents(preparation, [].into()));
                return Ok(Turn::of(done).done_if(true));
            }
            let assembly = self.assembly.insert(Assembly::new(task, preparation, &reduction));
            self.solvers.resize_with(assembly.parts.len(), Default::default);
            assembly.report(task);
        }
        let mut ended = Ok(());
        while ended.is_ok()
            && done < work
            && !task.is_settled()
            && self.next.0 < PASSES.len()
            && !self.solvers.is_empty()
        {
            ended = self.advance(task, work - done).map(|more| done = done.saturating_add(more));
        }
        self.assembly.iter_mut().for_each(|assembly| assembly.report(task));
        if self.next.0 == PASSES.len() && self.is_short_of_memory && !task.is_settled() {
            return Err(Halt::Limit(Limit::Memory));
        }
        ended.map(|()| Turn::of(done).done_if(task.is_settled()))
    }
}

fn reduction(preparation: Preparation, problem: &Problem, request: &Request<'_>) -> Reduction {
    if preparation.reduce {
        reduce(problem, Keep::AnOptimum, request)
    } else {
        Reduction::none(problem)
    }
}

/// The reductions, and the bound of each component that they leave.
struct ByComponents(Preparation, Box<[(i64, Why)]>);

impl Justification for ByComponents {
    fn derive(&self, log: &mut Log<'_>, obligation: Obligation<'_>) -> Result<Id, Unproved> {
        let reduction = reduction(self.0, obligation.problem, obligation.request);
        log.check(obligation.request)?;
        derive_after(log, obligation, &reduction, self.0.split, &self.1)
    }
}

/// Splits again, and adds up the components' bounds.
pub(crate) fn derive_after(
    log: &mut Log<'_>,
    obligation: Obligation<'_>,
    reduction: &Reduction,
    apart: bool,
    bounds: &[(i64, Why)],
) -> Result<Id, Unproved> {
    let mut reduced = Reduced::new(log, obligation, reduction)?;
    if let Some(id) = reduction.conflict {
        return Ok(reduced.restate(log, id).0);
    }
    let parts = split(obligation.problem, reduction, apart);
    let mut derive_part = |log: &mut Log<'_>, at: usize, bound: i64| {
        let (problem, (names, rows)) = (&parts[at], &reduced.state(log, &parts[at]));
        bounds[at].1.derive(log, Obligation { problem, names, rows, bound, ..obligation })
    };
    if let Some(at) = (0..parts.len()).find(|&at| bounds[at].0 >= parts[at].ceiling()) {
        return derive_part(log, at, bounds[at].0);
    }
    // What the bounds have to spare is taken from the largest components.
    let (mut lacking, mut multiples) =
        (obligation.bound - reduction.cost(obligation.problem), Vec::new());
    for (at, &(bound, _)) in bounds.iter().enumerate() {
        if bound.min(lacking) > 0 {
            multiples.push((derive_part(log, at, bound.min(lacking))?, 1));
            lacking -= bound;
        }
    }
    multiples.extend(reduced.costs());
    Ok(log.sum(multiples))
}

/// The components' answers, on their way into the answer for the whole.
struct Assembly {
    preparation: Preparation,
    parts: Vec<Arc<Problem>>,
    known: Vec<Known>,
    values: Vec<bool>,
    fixed_cost: i64,
    /// That and the components' bounds.
    bound: i64,
    /// Reporting takes time in the size of the whole, so small components' news is saved up.
    unreported_vars: usize,
}

/// A component's share of the task's best solution, unless the reductions have ruled that out.
fn share_of(task: &Task<'_>, part: &Problem) -> Known {
    let best = task.known().best.as_ref().and_then(|best| {
        let values = Vec::from_iter(
            part.origins.iter().map(|&origin| best.values[task.problem.var_of(origin)]),
        );
        part.accepts(&values).then(|| Solution {
            cost: part.cost(&values),
            values,
            finders: best.finders,
        })
    });
    Known { best, ..Known::default() }
}

impl Assembly {
    fn new(task: &Task<'_>, preparation: Preparation, reduction: &Reduction) -> Self {
        let (fixed_cost, parts) =
            (reduction.cost(task.problem), split(task.problem, reduction, preparation.split));
        task.stats.add("fixed", reduction.steps.len() as u64);
        task.stats.add("parts", parts.len() as u64);
        Self {
            fixed_cost,
            bound: fixed_cost,
            values: reduction.values.iter().map(|value| value.unwrap_or(false)).collect(),
            known: parts.iter().map(|part| share_of(task, part)).collect(),
            unreported_vars: 1,
            preparation,
            parts: parts.into_iter().map(Arc::new).collect(),
        }
    }

    fn is_settled(&self, at: usize) -> bool {
        let known = &self.known[at];
        known.bound
            >= known.best.as_ref().map_or_else(|| self.parts[at].ceiling(), |best| best.cost)
    }

    fn hear(&mut self, task: &mut Task<'_>, at: usize, known: &Known) {
        self.bound += known.bound - self.known[at].bound;
        self.known[at].clone_from(known);
        self.unreported_vars += self.parts[at].num_vars().max(1);
        let is_sufficient = (task.known().bound + 1..=self.bound).contains(&task.sufficient_bound);
        if is_sufficient || self.unreported_vars * 4 > self.values.len().max(256) {
            self.report(task);
        }
    }

    fn report(&mut self, task: &mut Task<'_>) {
        if std::mem::take(&mut self.unreported_vars) == 0 {
            return;
        }
        let costs = self.known.iter().map(|known| Some(known.best.as_ref()?.cost));
        if costs.sum::<Option<i64>>().is_some_and(|cost| self.fixed_cost + cost < task.cutoff()) {
            let mut finders = 0;
            for (part, best) in
                self.parts.iter().zip(self.known.iter().flat_map(|known| &known.best))
            {
                task.problem.take_values(part, &best.values, &mut self.values);
                finders |= best.finders;
            }
            task.offer_from(&self.values, finders);
        }
        if self.bound > task.known().bound {
            let provers = self.known.iter().fold(0, |all, known| all | known.provers);
            task.raise_from(self.bound, self.justification(), provers);
        }
    }

    fn justification(&self) -> ByComponents {
        ByComponents(
            self.preparation,
            self.known.iter().map(|known| (known.bound, known.why.clone())).collect(),
        )
    }
}
