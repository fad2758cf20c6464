//! microlp, which is pure Rust. It cannot be interrupted, so it runs in slices. It has no primal
//! heuristic either, so ours runs between them.

use std::time::Duration;

use microlp::{Error, SolveOptions};

use super::{Abort, Exchange, Job, Magnitude, Optimum};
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
/// The heuristic's effort for each pivot and each column or row: about a quarter of the time.
const JUMP_PER_PIVOT: usize = 12;

pub(super) fn optimise(exchange: &mut Exchange<'_, '_>, job: &mut Job<'_>) -> Optimum {
    let model = exchange.model;
    let (size, lines) = (model.size(), model.width() + model.rows.len());
    let mut jump = None;
    if job.options.start {
        let Ok(matrix) = Domains::new(model) else { return Ok(None) };
        let start = dive(model).unwrap_or_else(|| matrix.point());
        let jump = jump.insert(Jump::new(matrix, start, job.request.seed));
        // Branch and bound is done with a tiny model sooner than any heuristic.
        let effort = 1 + size.saturating_sub(100) * (200 + size / 4).min(200 + 2_000_000 / size);
        let found = jump.run(exchange.bound..exchange.best_cost(), effort, job.request);
        found.into_iter().for_each(|found| exchange.offer(found));
        if exchange.bound >= exchange.best_cost() {
            return exchange.conclude(exchange.bound);
        }
        job.check_time()?;
    }

    let mut options = SolveOptions::default();
    // With the defaults, large weights let illegal solutions in and keep better ones out.
    options.int_tol = 0.0;
    options.tolerances.prune_epsilon = PRUNE_EPSILON;
    options.presolve = job.options.backend_presolve;
    options.time_limit = Some(LONGEST_SLICE).filter(|_| !job.request.is_supervised);
    options.node_limit = Some((WORK_PER_SLICE / size).max(1) as u64);
    let mut slice = exchange.formulate(good_lp::microlp).as_inner().solve_with(options);

    // An open node keeps a basis, and about every other node stays open.
    let bytes_per_node = lines / 2 + 200;
    let (mut nodes, mut pivots) = (0, 0);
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
            let effort = JUMP_PER_PIVOT * lines * new_pivots as usize;
            let found = jump.run(exchange.bound..exchange.best_cost(), effort, job.request);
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
