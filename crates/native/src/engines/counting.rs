//! Lists and counts a program's optimal solutions, component by component.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use gridproof_program::{
    Assignment, Claim, CountsByCost, Outcome, Program, Request, Unfinished, Var, Visitor,
};
use num_bigint::BigUint;

use crate::dp;
use crate::listing::{Lister, check_time, strengthened};
use crate::parts::split;
use crate::problem::index::Index;
use crate::problem::{Problem, least_cost};
use crate::reduce::{Keep, Reduction, reduce};
use crate::restate::components::settle;
use crate::schedule::table::{COUNTERS, rows};
use crate::subsolver::{Census, Instance, Portfolio};
use crate::task::{Halt, Known, Tally, Task};
use crate::thresholds::LISTING_BEFORE_SOLVING;

/// A program's optimal solutions: its fixed values, with any optimal solution of each component.
pub(super) struct Product<'a> {
    portfolio: Portfolio,
    request: &'a Request<'a>,
    distinguishing: Option<&'a [Var]>,
    fixed: Vec<bool>,
    /// Each component with its optimum, smallest first.
    parts: Vec<(Problem, i64)>,
}

impl<'a> Product<'a> {
    /// `None` if no solution costs `optimum`.
    pub fn new(
        program: &'a Program,
        optimum: i64,
        portfolio: Portfolio,
        request: &'a Request<'a>,
    ) -> Result<Option<Self>, Unfinished> {
        let (problem, preparation) =
            (Problem::from_program(program), portfolio.settings.preparation);
        let reduction = match preparation.reduce {
            true => reduce(&problem, Keep::Everything, request),
            false => Reduction::none(&problem),
        };
        if reduction.conflict.is_some() {
            return Ok(None);
        }
        check_time(request)?;
        let values: Vec<bool> = reduction.values.iter().map(|&value| value == Some(true)).collect();
        let mut fixed = vec![false; values.len()];
        problem.write_back(&values, &mut fixed);

        // The optimum of the largest component is what the others leave.
        let mut left = optimum - least_cost(program) - reduction.cost(&problem);
        let mut small = split(&problem, &reduction, preparation.split);
        let (largest, mut parts) = (small.pop(), Vec::new());
        for part in small {
            let known = || with_task(&part, request, |task| settle(task, portfolio));
            let least =
                if part.has_costs() { known()?.best.map(|best| best.cost) } else { Some(0) };
            let Some(least) = least else { return Ok(None) };
            left -= least;
            parts.push((part, least));
        }
        parts.extend(largest.map(|part| (part, left)));
        let distinguishing = program.distinguishing();
        Ok((left >= 0).then_some(Self { portfolio, request, distinguishing, fixed, parts }))
    }

    pub fn count(mut self) -> Result<BigUint, Unfinished> {
        let (counters, own) = (rows(COUNTERS), self.portfolio);
        let portfolio =
            Portfolio { rows: own.rows & counters, reserve: own.reserve & counters, ..own };
        let mut product = BigUint::from(1_u8);
        for (part, optimum) in std::mem::take(&mut self.parts) {
            let is_distinguishing = is_distinguishing(self.distinguishing, &part);
            let census = Arc::new(Census { optimum, is_distinguishing, count: OnceLock::new() });
            let part = Arc::new(part);
            let mut instance = Instance::new(part.clone(), own.settings);
            instance.census = Some(census.clone());
            with_task(&part, self.request, |task| {
                (own.schedule)(instance, portfolio).step(task, u64::MAX).map(drop)
            })?;
            product *= census.count.get().expect("only a count settles this task");
        }
        Ok(product)
    }

    /// Runs through the components' solutions like an odometer. It gives up if a first one takes more than `effort` for each item.
    pub fn list(mut self, effort: u64, visit: &mut Visitor<'_>) -> Result<(), Unfinished> {
        let (settings, request) = (&self.portfolio.settings, self.request);
        for (part, optimum) in &mut self.parts {
            check_time(request)?;
            if let Some(stronger) = strengthened(&Index::new(part), *optimum, settings) {
                (*part, *optimum) = stronger;
            }
        }
        let indexes: Vec<_> = self.parts.iter().map(|(part, _)| Index::new(part)).collect();
        let (mut values, mut listers) = (self.fixed.clone(), Vec::new());
        for (index, (part, optimum)) in indexes.iter().zip(&self.parts) {
            let mut lister = Lister::new(
                index,
                *optimum,
                is_distinguishing(self.distinguishing, part),
                settings,
                request,
            );
            if !lister.next_within(request, effort.saturating_mul(index.size()))? {
                return Ok(());
            }
            part.write_back(&lister.values, &mut values);
            listers.push((lister, part));
        }
        'solutions: while visit(&Assignment::from(values.clone())).is_continue() {
            check_time(request)?;
            for at in 0..listers.len() {
                if listers[at].0.next(request)? {
                    for (lister, _) in &mut listers[..at] {
                        lister.rewind();
                        lister.next(request)?;
                    }
                    for (lister, part) in &listers[..=at] {
                        part.write_back(&lister.values, &mut values);
                    }
                    continue 'solutions;
                }
            }
            break;
        }
        Ok(())
    }
}

/// For each variable of a problem, whether it is among those of the program that tell solutions apart.
fn is_distinguishing(vars: Option<&[Var]>, problem: &Problem) -> Vec<bool> {
    let tells_apart = |var| vars.is_none_or(|vars| vars.binary_search(&Var::new(var)).is_ok());
    problem.origins.iter().map(|origin| tells_apart(origin.var())).collect()
}

/// What is known once `run` has settled a task that nobody listens to.
fn with_task(
    problem: &Problem,
    request: &Request<'_>,
    run: impl FnOnce(&mut Task<'_>) -> Result<(), Halt>,
) -> Result<Known, Unfinished> {
    let (tally, mut ignore) = (Tally::default(), |_: &Known| {});
    let mut task = Task::new(problem, Known::default(), request, &tally, &mut ignore);
    run(&mut task).map_err(unfinished)?;
    Ok(task.into_known())
}

fn unfinished(halt: Halt) -> Unfinished {
    match halt {
        Halt::Limit(limit) => Unfinished::Stopped(limit),
        Halt::Declined(reason) => Unfinished::Declined(reason),
    }
}

/// The reductions stay off, as they may settle a variable by its cost.
pub(super) fn by_cost(
    program: &Program,
    request: &Request<'_>,
) -> Result<CountsByCost, Unfinished> {
    let (problem, least) = (Problem::from_program(program), least_cost(program));
    let is_distinguishing = is_distinguishing(program.distinguishing(), &problem);
    let counts = dp::count_by_cost(&problem, &is_distinguishing, request).map_err(unfinished)?;
    Ok(counts.into_iter().map(|(cost, count)| (cost + least, count)).collect())
}

/// Solves a program without costs by listing up to two solutions, so that one search also shows the first to be the only one.
/// `None` if that is slow to find any, as the scheduler has more ways to.
pub(super) fn solve_for_two(
    program: &Program,
    portfolio: Portfolio,
    request: &Request<'_>,
) -> Option<Outcome> {
    let mut found = Vec::new();
    let mut visit = |solution: &Assignment| {
        found.push(solution.clone());
        if found.len() < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let product = Product::new(program, 0, portfolio, request).ok()?;
    let is_whole = product.is_none_or(|all| all.list(LISTING_BEFORE_SOLVING, &mut visit).is_ok());
    let mut found = found.into_iter();
    let mut outcome =
        Outcome::from(found.next().map(Claim::Optimal).or(is_whole.then_some(Claim::Infeasible))?);
    outcome.second = is_whole.then(|| found.next());
    Some(outcome)
}
