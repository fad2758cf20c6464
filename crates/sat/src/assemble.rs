//! Solves a problem part by part, and puts the answers together.
//!
//! Parts that share a budget are each solved for every share that matters, and a small knapsack
//! picks the shares.

use std::time::{Duration, Instant};

use super::context::{Answer, Context, Halt, Progress};
use super::problem::{Constraint, Problem};
use super::simplify::{Keep, simplify};
use super::split::{Cut, Part, split};
use super::{network, search};

/// Parts up to this many variables are solved at once, without first looking for any solution.
const SMALL_PART: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    AnySolution,
    Optimum,
}

pub(super) fn solve(
    mut problem: Problem,
    cut: Cut,
    goal: Goal,
    context: &mut Context<'_>,
    progress: &mut dyn Progress,
) -> Answer {
    let Some(fixed) = prepare(&mut problem, Keep::OneOptimal, context)? else { return Ok(None) };
    let values: Vec<bool> = fixed.iter().map(|&value| value == Some(true)).collect();
    let fixed_cost = problem.cost(&values);
    let parts = split(problem, &fixed, cut);
    context.stats.raise("parts", parts.len() as u64);

    let mut whole = Whole::new(&parts, values, fixed_cost, progress);
    let answer = whole.solve_parts(goal, context);
    if answer.is_err() {
        whole.report();
    }
    answer
}

/// Reduces the problem if that is asked for. `None` if that shows that there is no solution.
pub(super) fn prepare(
    problem: &mut Problem,
    keep: Keep,
    context: &Context<'_>,
) -> Result<Option<Vec<Option<bool>>>, Halt> {
    let fixed = if context.settings.reductions {
        simplify(problem, keep, &context.request)
    } else {
        let possible = problem.constraints.iter().all(|each| each.room >= 0);
        possible.then(|| vec![None; problem.num_vars()])
    };
    context.go_on()?;
    Ok(fixed.filter(|fixed| network::substitute(&mut problem.networks, fixed)))
}

/// A part's solution, and how much of the budget it uses.
struct Share {
    used: i64,
    cost: i64,
    values: Vec<bool>,
}

/// The best solution and bound of each part, and their sums.
struct Whole<'a> {
    parts: &'a [Part],
    progress: &'a mut dyn Progress,
    values: Vec<bool>,
    /// The use of the budget and the cost, for each part that has a solution in `values`.
    held: Vec<Option<(i64, i64)>>,
    missing: usize,
    used: i64,
    cost: i64,
    bounds: Vec<i64>,
    bound: i64,
    next_report: Instant,
    /// The part being solved, and whether it has the whole budget, so that its bounds count.
    current: (usize, bool),
}

impl<'a> Whole<'a> {
    fn new(parts: &'a [Part], values: Vec<bool>, cost: i64, to: &'a mut dyn Progress) -> Self {
        let bounds: Vec<i64> = parts.iter().map(|part| part.problem.floor()).collect();
        Self {
            parts,
            progress: to,
            values,
            held: vec![None; parts.len()],
            missing: parts.len(),
            used: 0,
            cost,
            bound: cost + bounds.iter().sum::<i64>(),
            bounds,
            next_report: Instant::now(),
            current: (0, false),
        }
    }

    fn budget(&self) -> i64 {
        self.parts.first().map_or(0, |part| part.budget.room)
    }

    fn solve_parts(&mut self, goal: Goal, context: &mut Context<'_>) -> Answer {
        let first_large = self.parts.partition_point(|part| part.vars.len() <= SMALL_PART);
        let mut tables = Vec::with_capacity(self.parts.len());
        for at in 0..self.parts.len() {
            // One hard part must not leave those after it without a solution.
            if at == first_large && at + 1 < self.parts.len() && goal == Goal::Optimum {
                for later in at..self.parts.len() {
                    if self.solve_part(later, 0, Goal::AnySolution, context)?.is_none() {
                        self.solve_part(later, self.budget(), Goal::AnySolution, context)?;
                    }
                }
            }
            let mut table = Vec::new();
            let mut room = self.budget();
            while room >= 0
                && let Some(share) = self.solve_part(at, room, goal, context)?
            {
                room = share.used - 1;
                table.push(share);
            }
            if table.is_empty() {
                return Ok(None);
            }
            tables.push(table);
        }
        let Some(shares) = share_out(&tables, self.budget()) else { return Ok(None) };
        for (at, share) in shares.into_iter().enumerate() {
            self.write(at, &share.values);
        }
        Ok(Some(std::mem::take(&mut self.values)))
    }

    fn solve_part(
        &mut self,
        at: usize,
        room: i64,
        goal: Goal,
        context: &mut Context<'_>,
    ) -> Result<Option<Share>, Halt> {
        context.go_on()?;
        let Part { problem, budget, .. } = &self.parts[at];
        self.current = (at, room == budget.room || budget.terms.is_empty());
        let mut limit = Constraint { room, ..budget.clone() };
        let answer = if limit.tighten() {
            let mut limited = problem.clone();
            limited.constraints.push(limit);
            solve(limited, Cut::Independent, goal, context, self)?
        } else {
            search::solve(problem, goal, context, self)?
        };
        let Some(values) = answer else { return Ok(None) };
        let cost = problem.cost(&values);
        self.solution(cost, &values);
        if goal == Goal::Optimum {
            self.bound(cost);
        }
        Ok(Some(Share { used: budget.load(&values), cost, values }))
    }

    fn write(&mut self, at: usize, values: &[bool]) {
        for (&var, &value) in self.parts[at].vars.iter().zip(values) {
            self.values[var] = value;
        }
    }

    fn report(&mut self) {
        self.progress.bound(self.bound);
        if self.missing == 0 && self.used <= self.budget() {
            self.progress.solution(self.cost, &self.values);
            // A report copies the whole solution, so a large one is reported less often.
            self.next_report = Instant::now() + Duration::from_micros(self.values.len() as u64 / 4);
        }
    }

    fn report_if_due(&mut self) {
        if Instant::now() >= self.next_report {
            self.report();
        }
    }
}

impl Progress for Whole<'_> {
    /// Prefers the solution that uses least of the budget, which is the likeliest to fit the others.
    fn solution(&mut self, cost: i64, values: &[bool]) {
        let (at, _) = self.current;
        let used = self.parts[at].budget.load(values);
        if self.held[at].is_some_and(|held| held <= (used, cost)) {
            return;
        }
        let replaced = self.held[at].replace((used, cost));
        let (old_used, old_cost) = replaced.unwrap_or_default();
        self.missing -= usize::from(replaced.is_none());
        self.used += used - old_used;
        self.cost += cost - old_cost;
        self.write(at, values);
        self.report_if_due();
    }

    fn bound(&mut self, cost: i64) {
        let (at, counts) = self.current;
        if counts && cost > self.bounds[at] {
            self.bound += cost - std::mem::replace(&mut self.bounds[at], cost);
            self.report_if_due();
        }
    }
}

/// The cheapest choice of one share from each table that keeps within the budget.
fn share_out(tables: &[Vec<Share>], budget: i64) -> Option<Vec<&Share>> {
    let width = budget as usize + 1;
    // Row `at` has, for each room, the least cost of the tables before `at`.
    let mut least = vec![Some(0); width];
    let best = |before: &[Option<i64>], at: usize, room: usize| {
        let totals = tables[at].iter().filter_map(|share| {
            Some((before[room.checked_sub(share.used as usize)?]? + share.cost, share))
        });
        totals.min_by_key(|&(total, _)| total)
    };
    for at in 0..tables.len() {
        for room in 0..width {
            least.push(best(&least[at * width..], at, room).map(|(total, _)| total));
        }
    }
    let mut room = width - 1;
    let mut chosen = Vec::with_capacity(tables.len());
    for at in (0..tables.len()).rev() {
        let (_, share) = best(&least[at * width..], at, room)?;
        room -= share.used as usize;
        chosen.push(share);
    }
    chosen.reverse();
    Some(chosen)
}
