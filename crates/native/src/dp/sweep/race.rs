//! Sweeps in different orders take turns, and their real sizes say which has most of them.

use std::collections::BTreeMap;

use gridproof_program::{Limit, Request};
use num_bigint::BigUint;

use super::Sweep;
use super::counts::Wanted;
use super::order::Order;
use crate::problem::Problem;
use crate::subsolver::{Census, Instance, Portfolio, Started, Subsolver, Turn};
use crate::task::{Halt, Task};

/// About what a state takes with its transitions and counts, to foresee whether a layer will fit.
const BYTES_PER_STATE: f64 = 100.0;
const BYTES_PER_PLANNED_ITEM: usize = 200;
/// With so many ways to one state, listing them is hopeless.
const MANY_WAYS_BITS: usize = 16;
/// The sweep with the least work ahead gets so many times the work of each other.
const FAVOUR: u64 = 16;
/// A state has a count for each cost in its range, whether or not a way has that cost.
const COSTS_PER_VARIABLE: i64 = 128;

struct Runner {
    sweep: Sweep,
    work: u64,
    /// As [`Sweep::forecast`] gave it, and the work at which that is due again.
    forecast: (f64, f64),
    next_forecast: u64,
}

/// The favourite comes first.
struct Race(Vec<Runner>);

impl Race {
    fn new(
        problem: &Problem,
        is_distinguishing: &[bool],
        wanted: Wanted,
        request: &Request<'_>,
    ) -> Result<Self, Halt> {
        let (mut runners, mut halt) = (Vec::new(), Halt::Limit(Limit::Memory));
        if problem.size() as usize * BYTES_PER_PLANNED_ITEM <= request.memory_limit {
            for order in Order::candidates(problem) {
                match Sweep::new((problem, order), is_distinguishing, wanted, request) {
                    Ok(sweep) => runners.push(Runner {
                        sweep,
                        work: 0,
                        forecast: (0.0, 0.0),
                        next_forecast: 0,
                    }),
                    Err(cause) => halt = cause,
                }
            }
        }
        if runners.is_empty() { Err(halt) } else { Ok(Self(runners)) }
    }

    fn counts(&self) -> Option<BTreeMap<i64, BigUint>> {
        self.0.iter().find(|it| it.sweep.is_over()).map(|it| it.sweep.counts.by_cost())
    }

    /// Returns the work.
    fn advance(&mut self, request: &Request<'_>) -> Result<u64, Halt> {
        if request.should_stop() {
            return Err(Halt::Limit(Limit::Time));
        }
        let at =
            (1..self.0.len()).find(|&at| FAVOUR * self.0[at].work < self.0[0].work).unwrap_or(0);
        let others = self.0.iter().enumerate().filter(|it| it.0 != at).map(|it| it.1.sweep.bytes());
        let request = request.with_memory_limit(request.memory_limit.saturating_sub(others.sum()));
        let runner = &mut self.0[at];
        let work = match runner.sweep.advance(&request) {
            Ok(work) => work,
            Err(limit) => {
                self.0.remove(at);
                return if self.0.is_empty() { Err(Halt::Limit(limit)) } else { Ok(0) };
            }
        };
        runner.work += work;
        if runner.work >= runner.next_forecast {
            runner.forecast = runner.sweep.forecast();
            runner.next_forecast = runner.work + 200 * runner.sweep.plan.schedule.len() as u64;
            self.0.sort_by(|one, other| one.forecast.1.total_cmp(&other.forecast.1));
        }
        Ok(work)
    }
}

/// The number of solutions of each cost.
pub(crate) fn count_by_cost(
    problem: &Problem,
    is_distinguishing: &[bool],
    request: &Request<'_>,
) -> Result<BTreeMap<i64, BigUint>, Halt> {
    if problem.ceiling() / problem.grain() > COSTS_PER_VARIABLE * problem.num_vars().max(8) as i64 {
        return Err(Halt::Declined("its costs are too far apart for a sweep".into()));
    }
    let mut race = Race::new(problem, is_distinguishing, Wanted::ByCost(problem.grain()), request)?;
    loop {
        match race.counts() {
            Some(counts) => return Ok(counts),
            None => race.advance(request)?,
        };
    }
}

struct Counter<'a> {
    census: &'a Census,
    race: Race,
}

pub(crate) fn start_sweep<'a>(
    instance: &'a Instance,
    task: &mut Task<'_>,
    _: Portfolio,
) -> Started<'a> {
    let Some(census) = instance.census.as_deref() else { return Ok(None) };
    let wanted = Wanted::Cheapest(census.optimum);
    let race = Race::new(task.problem, &census.is_distinguishing, wanted, task.request)?;
    Ok(Some(Box::new(Counter { census, race })))
}

impl Subsolver for Counter<'_> {
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
        let mut done = 0;
        while done < work && !task.is_settled() {
            match self.race.counts() {
                Some(mut counts) => self
                    .census
                    .conclude(counts.remove(&self.census.optimum).unwrap_or_default(), task),
                None => done += self.race.advance(task.request)?,
            }
        }
        let Runner { sweep, forecast: (widest, _), .. } = &self.race.0[0];
        let fits = widest * BYTES_PER_STATE < task.request.memory_limit as f64;
        // The other counters prune by costs, which a sweep hardly does.
        let share = match (fits, sweep.counts.bits() > MANY_WAYS_BITS) {
            (false, _) => 0.25,
            (true, true) if !sweep.has_costs => 128.0,
            (true, _) => 2.0,
        };
        Ok(Turn { share: Some(share), ..Turn::of(done) })
    }
}
