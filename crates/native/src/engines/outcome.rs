//! From a program to a task, and from what is then known to an outcome that says which subsolvers did the work.

use std::sync::Arc;

use gridproof_program::{Assignment, Claim, Outcome, Program, Request, Stats};

use crate::problem::{Problem, least_cost};
use crate::proof::Why;
use crate::restate::components::settle;
use crate::schedule::table::TABLE;
use crate::subsolver::Portfolio;
use crate::task::{Halt, Known, Tally, Task};

/// The highest bound of a run, with why it holds.
#[derive(Clone)]
pub(crate) struct Reasoning {
    bound: i64,
    why: Why,
    /// That of its problem, which a row that bounds the cost may or may not be part of.
    size: u64,
}

impl Reasoning {
    pub fn update(
        kept: &mut Option<Self>,
        problem: &Problem,
        known: &Known,
        request: &Request<'_>,
    ) {
        // After a stop, a bound could rest on a reduction that was cut short, and that would not come again.
        if !request.should_stop() {
            *kept = Some(Self { bound: known.bound, why: known.why.clone(), size: problem.size() });
        }
    }

    /// Why the problem costs at least `bound`, if it shows that.
    pub fn justify(&self, problem: &Problem, bound: i64) -> Option<Why> {
        (self.size == problem.size() && self.bound >= bound).then(|| self.why.clone())
    }
}

pub(super) fn solve(program: &Program, request: &Request<'_>, portfolio: Portfolio) -> Outcome {
    let problem = Problem::from_program(program);
    let offset = least_cost(program);
    let assignment = |values: &[bool]| {
        let mut program_values = vec![false; values.len()];
        problem.write_back(values, &mut program_values);
        Assignment::from(program_values)
    };
    let (mut told_cost, mut told_bound, mut reasoning) = (i64::MAX, 0, None);
    let mut publish = |known: &Known| {
        if let Some(best) = known.best.as_ref().filter(|best| best.cost < told_cost)
            && request.observer.is_some()
        {
            told_cost = best.cost;
            request.publish_solution(offset + best.cost, &assignment(&best.values));
        }
        if known.bound > told_bound {
            told_bound = known.bound;
            Reasoning::update(&mut reasoning, &problem, known, request);
            request.publish_bound(offset + known.bound);
        }
    };
    let tally = Tally::default();
    let mut task = Task::new(&problem, Known::default(), request, &tally, &mut publish);
    if let Some(start) = request
        .start
        .filter(|start| start.values().len() == program.num_vars() && program.accepts(start))
    {
        task.offer(&problem.values_of(start));
    }
    task.sufficient_bound =
        request.sufficient_bound.map_or(i64::MAX, |bound| bound.saturating_sub(offset));
    let ended = settle(&mut task, portfolio);
    let (settled, known) = (task.is_settled(), task.into_known());
    let stats = statistics(&tally, &known);
    let best = known.best.map(|best| assignment(&best.values));
    let claim = match ended {
        _ if settled => best.map_or(Claim::Infeasible, Claim::Optimal),
        Err(Halt::Declined(reason)) => Claim::Declined(reason),
        Err(Halt::Limit(limit)) => {
            Claim::Stopped { limit, best, bound: Some(offset + known.bound) }
        }
        Ok(()) => Claim::Failed("it ended without an answer".into()),
    };
    let mut outcome = Outcome::from(claim).with_stats(stats);
    outcome.reasoning = reasoning.map(|it| Arc::new(it) as _);
    outcome
}

/// The counters, who found the solution and proved the bound, and each share of the work that rounds to 1% or more.
fn statistics(tally: &Tally, known: &Known) -> Stats {
    let mut counts = tally.counts();
    let (mut stats, total) =
        (std::mem::take(&mut counts.stats), counts.work.iter().sum::<u64>().max(1));
    let finders = known.best.as_ref().map_or(0, |best| best.finders);
    for (counter, rows) in [(1, finders), (2, known.provers)] {
        let credited = TABLE.iter().enumerate().filter(|(at, _)| rows >> at & 1 == 1);
        credited.for_each(|(_, row)| stats.add(row.counters[counter], 1));
    }
    for (row, &work) in TABLE.iter().zip(&counts.work).filter(|it| *it.1 > total / 200) {
        stats.add(row.counters[0], (100.0 * work as f64 / total as f64).round() as u64);
    }
    stats
}

pub(super) fn of_matching(mut outcome: Outcome) -> Outcome {
    let [share, solution, bound] =
        TABLE.iter().find(|row| row.name == "matching").expect("it is a row").counters;
    if let Claim::Optimal(_) = outcome.claim {
        [(solution, 1), (bound, 1), (share, 100)]
            .into_iter()
            .for_each(|(name, value)| outcome.stats.add(name, value));
    }
    outcome
}
