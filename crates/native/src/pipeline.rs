//! From a program to an outcome: reduce, split, solve the parts, and put their answers together.

use gridproof_program::{Assignment, Claim, Limit, Outcome, Program, Request, Stats};

use super::certify::{Id, Justification, Log, Obligation, Unproved};
use super::parts::split;
use super::problem::{Problem, least_cost};
use super::reduce::{Keep, Reduced, Reduction, reduce};
use super::task::{Halt, Known, Solution, Task};

/// A way to solve one part.
pub(crate) trait Method {
    /// Looks briefly for a solution, so that a stopped run has one for every part.
    fn start(&self, task: &mut Task<'_>);

    /// Spends a bounded effort, so that a part gets a good solution and bound even if an earlier one is never settled.
    fn attempt(&self, _task: &mut Task<'_>) -> Result<(), Halt> {
        Ok(())
    }

    /// Settles the task.
    fn finish(&self, task: &mut Task<'_>) -> Result<(), Halt>;
}

/// The steps before the method.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Preparation {
    pub reduce: bool,
    pub split: bool,
}

impl Preparation {
    pub const FULL: Self = Self { reduce: true, split: true };

    fn reduction(self, problem: &Problem, request: &Request<'_>) -> Reduction {
        if self.reduce {
            reduce(problem, Keep::AnOptimum, request)
        } else {
            Reduction::none(problem)
        }
    }
}

/// Solves a program with a method.
pub(crate) fn solve(
    program: &Program,
    request: &Request<'_>,
    preparation: Preparation,
    method: &dyn Method,
) -> Outcome {
    solve_with(program, request, |task| solve_by_parts(task, preparation, method))
}

/// Makes a task of a whole program, and an outcome of what `settle` finds out.
pub(crate) fn solve_with(
    program: &Program,
    request: &Request<'_>,
    settle: impl FnOnce(&mut Task<'_>) -> Result<(), Halt>,
) -> Outcome {
    let problem = Problem::from_program(program);
    let offset = least_cost(program);
    let assignment = |values: &[bool]| {
        let mut program_values = vec![false; values.len()];
        problem.write_back(values, &mut program_values);
        Assignment::from(program_values)
    };
    let (mut told_cost, mut told_bound) = (i64::MAX, 0);
    let mut publish = |known: &Known| {
        if let Some(best) = known.best.as_ref().filter(|best| best.cost < told_cost)
            && request.observer.is_some()
        {
            told_cost = best.cost;
            request.publish_solution(offset + best.cost, &assignment(&best.values));
        }
        if known.bound > told_bound {
            told_bound = known.bound;
            request.publish_bound(offset + known.bound);
        }
    };
    let mut stats = Stats::default();
    let mut task = Task::new(&problem, Known::default(), request, &mut stats, &mut publish);
    if let Some(start) = request
        .start
        .filter(|start| start.values().len() == program.num_vars() && program.accepts(start))
    {
        let values: Vec<bool> =
            problem.origins.iter().map(|origin| origin.holds(start.values())).collect();
        task.offer(&values);
    }
    task.sufficient_bound =
        request.sufficient_bound.map_or(i64::MAX, |bound| bound.saturating_sub(offset));
    let ended = settle(&mut task);
    let settled = task.is_settled();
    let known = task.into_known();
    let best = known.best.map(|best| assignment(&best.values));
    let bound = Some(offset + known.bound);
    let claim = match ended {
        _ if settled => best.map_or(Claim::Infeasible, Claim::Optimal),
        Err(Halt::Declined(reason)) => Claim::Declined(reason),
        Err(Halt::Limit(limit)) => Claim::Stopped { limit, best, bound },
        Ok(()) | Err(Halt::Effort) => Claim::Failed("it ended without an answer".into()),
    };
    Outcome::from(claim).with_stats(stats)
}

/// Settles a task by reducing it and settling its parts.
pub(crate) fn solve_by_parts(
    task: &mut Task<'_>,
    preparation: Preparation,
    method: &dyn Method,
) -> Result<(), Halt> {
    let problem = task.problem;
    let reduction = preparation.reduction(problem, task.request);
    if reduction.conflict.is_some() {
        task.settle(Justification::Parts(preparation, [].into()));
        return Ok(());
    }
    let parts = split(problem, &reduction, preparation.split);
    task.stats.add("fixed", reduction.steps.len() as u64);
    task.stats.add("parts", parts.len() as u64);

    let mut whole = Assembly::new(task, preparation, &reduction, &parts);
    let mut stats = std::mem::take(whole.task.stats);
    let ended = whole.solve(method, &mut stats);
    whole.report();
    *whole.task.stats = stats;
    ended
}

/// Reduces and splits again, and adds up the parts' bounds.
pub(crate) fn derive(
    log: &mut Log<'_>,
    obligation: Obligation<'_>,
    preparation: Preparation,
    bounds: &[(i64, Justification)],
) -> Result<Id, Unproved> {
    let reduction = preparation.reduction(obligation.problem, obligation.request);
    log.check(obligation.request)?;
    derive_after(log, obligation, &reduction, preparation.split, bounds)
}

pub(crate) fn derive_after(
    log: &mut Log<'_>,
    obligation: Obligation<'_>,
    reduction: &Reduction,
    apart: bool,
    bounds: &[(i64, Justification)],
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
    // What the bounds have to spare is taken from the largest parts.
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

#[derive(Clone, Copy)]
enum Phase {
    Start,
    Attempt,
    Finish,
}

/// A part's share of the task's best solution, unless the reductions have ruled that out.
fn share_of(task: &Task<'_>, part: &Problem) -> Known {
    let values = task.known().best.as_ref().map(|best| -> Vec<bool> {
        part.origins.iter().map(|&origin| best.values[task.problem.var_of(origin)]).collect()
    });
    let best = values
        .filter(|values| part.accepts(values))
        .map(|values| Solution { cost: part.cost(&values), values });
    Known { best, ..Known::default() }
}

/// The parts' answers, on their way into the answer for the whole.
struct Assembly<'a, 'b> {
    task: &'a mut Task<'b>,
    preparation: Preparation,
    parts: &'a [Problem],
    known: Vec<Known>,
    values: Vec<bool>,
    fixed_cost: i64,
    /// That and the parts' bounds.
    bound: i64,
    /// Reporting takes time in the size of the whole, so small parts' news is saved up.
    unreported_vars: usize,
}

impl<'a, 'b> Assembly<'a, 'b> {
    fn new(
        task: &'a mut Task<'b>,
        preparation: Preparation,
        reduction: &Reduction,
        parts: &'a [Problem],
    ) -> Self {
        let fixed_cost = reduction.cost(task.problem);
        Self {
            fixed_cost,
            bound: fixed_cost,
            values: reduction.values.iter().map(|value| value.unwrap_or(false)).collect(),
            known: parts.iter().map(|part| share_of(task, part)).collect(),
            unreported_vars: 0,
            task,
            preparation,
            parts,
        }
    }

    fn solve(&mut self, method: &dyn Method, stats: &mut Stats) -> Result<(), Halt> {
        let mut short_of_memory = Ok(());
        for phase in [Phase::Start, Phase::Attempt, Phase::Finish] {
            let mut has_hard_part = false;
            for at in 0..self.parts.len() {
                if self.task.is_settled() {
                    return Ok(());
                }
                self.task.check_time()?;
                let (request, part, is_last) =
                    (self.task.request, &self.parts[at], at + 1 == self.parts.len());
                let (known, wants_proof) = (self.known[at].clone(), self.task.wants_proof);
                let sufficient =
                    self.task.sufficient_bound.saturating_sub(self.bound - known.bound);
                let mut listener = |known: &Known| self.hear(at, known);
                let mut task = Task::new(part, known, request, stats, &mut listener)
                    .wanting_proof(wants_proof);
                task.sufficient_bound = sufficient;
                let mut ended = Ok(());
                match phase {
                    _ if task.is_settled() => {}
                    Phase::Start => method.start(&mut task),
                    Phase::Attempt if is_last && !has_hard_part => {}
                    Phase::Attempt => ended = method.attempt(&mut task),
                    Phase::Finish => ended = method.finish(&mut task),
                }
                has_hard_part |= !task.is_settled();
                if task.is_settled() && task.known().best.is_none() {
                    self.task.settle(self.justification());
                }
                match ended {
                    // The other parts can still narrow the gap.
                    Err(Halt::Limit(Limit::Memory)) => short_of_memory = ended,
                    ended => ended?,
                }
            }
            self.report();
        }
        short_of_memory
    }

    fn hear(&mut self, at: usize, known: &Known) {
        self.bound += known.bound - self.known[at].bound;
        self.known[at].clone_from(known);
        self.unreported_vars += self.parts[at].num_vars();
        let is_sufficient =
            (self.task.known().bound + 1..=self.bound).contains(&self.task.sufficient_bound);
        if is_sufficient || self.unreported_vars * 4 > self.values.len().max(256) {
            self.report();
        }
    }

    fn report(&mut self) {
        self.unreported_vars = 0;
        let costs = self.known.iter().map(|known| Some(known.best.as_ref()?.cost));
        if costs
            .sum::<Option<i64>>()
            .is_some_and(|cost| self.fixed_cost + cost < self.task.cutoff())
        {
            for (part, best) in self.parts.iter().zip(self.known.iter().flat_map(|k| &k.best)) {
                self.task.problem.take_values(part, &best.values, &mut self.values);
            }
            self.task.offer(&self.values);
        }
        if self.bound > self.task.known().bound {
            self.task.raise(self.bound, self.justification());
        }
    }

    fn justification(&self) -> Justification {
        let bounds = self.known.iter().map(|known| (known.bound, known.justification.clone()));
        Justification::Parts(self.preparation, bounds.collect())
    }
}
