//! microlp, which is pure Rust. It cannot be interrupted, so it runs in slices. It has no primal
//! heuristic either, so ours runs between them.

use std::time::Duration;

use microlp::{ComparisonOp, Error, OptimizationDirection, Problem, SolveOptions};

use super::{Abort, Exchange, Job, Magnitude, Model, Optimum, Vertex};
use crate::dive::dive;
use crate::domains::Domains;
use crate::jump::Jump;

/// microlp drops a node whose bound is within `PRUNE_EPSILON` of the best cost, relatively, and takes
/// 10⁻¹⁴ of a row's or a reduced cost's terms for round-off. At this sum they are 0.1 and 0.01.
pub(super) const LARGEST: Magnitude = Magnitude { number: 1_000_000_000, sum: 1_000_000_000_000 };
const PRUNE_EPSILON: f64 = 1e-13;
/// A slice is a number of nodes: as many as the model's size goes into this.
const WORK_PER_SLICE: usize = 20_000;
/// Cutting an LP short changes the search, so a slice ends by the clock only when it is very slow.
const LONGEST_SLICE: Duration = Duration::from_millis(700);
/// The heuristic's effort for each pivot and each column or row: about a quarter of the time, while it finds any.
const JUMP_PER_PIVOT: usize = 12;

pub(super) fn relax(model: &Model, unit: i64, job: &mut Job<'_>) -> Result<Option<Vertex>, Abort> {
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let columns = model.costs.iter().map(|cost| problem.add_var((cost / unit) as f64, (0.0, 1.0)));
    let (columns, mut owners) = (Vec::from_iter(columns), Vec::new());
    for (at, row) in model.rows.iter().enumerate() {
        let terms = Vec::from_iter(row.terms.iter().map(|it| (columns[it.0], it.1 as f64)));
        let sides = match row.lower == row.upper {
            true => [(ComparisonOp::Eq, row.lower), (ComparisonOp::Eq, None)],
            false => [(ComparisonOp::Ge, row.lower), (ComparisonOp::Le, row.upper)],
        };
        for (relation, side) in sides.into_iter().filter_map(|it| Some((it.0, it.1?))) {
            problem.add_constraint(&terms[..], relation, side as f64);
            owners.push(at);
        }
    }
    let mut slice = problem.solve_with(options(job));
    loop {
        let outcome = match slice {
            Ok(outcome) => outcome,
            Err(Error::Infeasible) => return Ok(None),
            Err(cause) => return Err(Abort::Failed(format!("microlp: {cause}"))),
        };
        if let Some(solution) = outcome.solution().filter(|_| outcome.is_optimal()) {
            job.stats.add("pivots", outcome.stats().lp_iterations);
            let mut duals = vec![0.0; model.rows.len()];
            let sides = owners.iter().zip(solution.duals().unwrap_or_default());
            sides.for_each(|(&row, dual)| duals[row] += dual * unit as f64);
            return Ok(Some(Vertex { values: solution.iter().map(|it| it.1).collect(), duals }));
        }
        job.check_time()?;
        slice = outcome.resume();
    }
}

fn options(job: &Job<'_>) -> SolveOptions {
    let mut options = SolveOptions::default();
    // With the defaults, large weights let illegal solutions in and keep better ones out.
    options.int_tol = 0.0;
    options.tolerances.prune_epsilon = PRUNE_EPSILON;
    options.presolve = job.options.backend_presolve;
    options.time_limit = Some(LONGEST_SLICE).filter(|_| !job.request.is_supervised);
    options
}

pub(super) fn optimise(exchange: &mut Exchange<'_, '_>, job: &mut Job<'_>) -> Optimum {
    let model = exchange.model;
    let (size, lines) = (model.size(), model.width() + model.rows.len());
    let mut jump = None;
    if job.options.start {
        let Ok(matrix) = Domains::new(model) else { return Ok(None) };
        let start = dive(model).unwrap_or_else(|| matrix.point());
        let jump = jump.insert(Jump::new(matrix, start, job.request.seed));
        // Branch and bound is done with a tiny model sooner than any heuristic.
        let effort = 1 + size.saturating_sub(100) * (30 + model.rows.len() / 25).min(200);
        let found = jump.run(exchange.bound..exchange.best_cost(), effort, job.request);
        found.into_iter().for_each(|found| exchange.offer(found));
        if exchange.bound >= exchange.best_cost() {
            return exchange.conclude(exchange.bound);
        }
        job.check_time()?;
    }

    let mut options = options(job);
    options.node_limit = Some((WORK_PER_SLICE / size).max(1) as u64);
    if let Some((_, best)) = exchange.best.as_ref().filter(|_| !job.options.textbook) {
        // Variables are their places, so any problem gives the same handles.
        let mut handles = Problem::new(OptimizationDirection::Minimize);
        let start = best.iter().map(|&value| (handles.add_binary_var(0.0), f64::from(value)));
        options.warm_start = Some(start.collect());
    }
    let mut slice = exchange.formulate(good_lp::microlp).as_inner().solve_with(options);

    // An open node keeps a basis, and about every other node stays open.
    let bytes_per_node = lines / 2 + 200;
    let (mut nodes, mut pivots, mut fruitless) = (0, 0, 0);
    loop {
        let outcome = match slice {
            Ok(outcome) => outcome,
            Err(Error::Infeasible) if exchange.best.is_none() => return Ok(None),
            Err(cause) => return Err(Abort::Failed(format!("microlp: {cause}"))),
        };
        let stats = outcome.stats();
        let new_pivots = stats.lp_iterations.saturating_sub(pivots);
        job.stats.add("nodes", stats.nodes_solved - nodes);
        job.stats.add("pivots", new_pivots);
        (nodes, pivots) = (stats.nodes_solved, stats.lp_iterations);
        if let Some(solution) = outcome.solution() {
            let cost = exchange.round(solution.iter().map(|(_, value)| value))?;
            if outcome.is_optimal() {
                return exchange.conclude(cost);
            }
        }
        stats.best_bound.into_iter().for_each(|bound| exchange.dual_bound(bound));
        if let Some(jump) = jump.as_mut().filter(|_| exchange.bound < exchange.best_cost()) {
            let effort = JUMP_PER_PIVOT * lines * new_pivots as usize / (1 + fruitless / 4).min(12);
            let found = jump.run(exchange.bound..exchange.best_cost(), effort, job.request);
            fruitless = if found.is_some() { 0 } else { fruitless + 1 };
            found.into_iter().for_each(|found| exchange.offer(found));
        }
        if exchange.bound >= exchange.best_cost() {
            return exchange.conclude(exchange.bound);
        }
        job.check_time()?;
        job.check_memory((nodes as usize).saturating_mul(bytes_per_node))?;
        slice = outcome.resume();
    }
}
