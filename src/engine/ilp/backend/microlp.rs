//! microlp, which is pure Rust. It cannot be interrupted, so it runs in slices.

use std::time::Duration;

use microlp::{Error, ResumeOptions, SolveOptions, TerminationReason};

use super::{Abort, Exchange, Job, Optimum};

/// The root LP is sliced by time.
const ROOT_SLICE: Duration = Duration::from_millis(40);
/// The tree is sliced by nodes, because a node that is cut short changes the search. This only guards
/// against nodes that are very slow.
const LONGEST_SLICE: Duration = Duration::from_millis(700);
/// A slice has as many nodes as the model's size goes into this.
const WORK_PER_SLICE: usize = 20_000;

pub(super) fn optimise(exchange: &mut Exchange<'_, '_>, job: &mut Job<'_>) -> Optimum {
    let model = exchange.model;
    let mut options = SolveOptions::default();
    // With the defaults, large weights let illegal solutions in and keep better ones out.
    options.int_tol = 0.0;
    options.tolerances.prune_epsilon = 1e-13;
    options.presolve = job.plan.backend_presolve;
    options.time_limit = Some(ROOT_SLICE);
    options.node_limit = Some(0);
    let mut slice = exchange.formulate(good_lp::microlp).as_inner().solve_with(options);

    let nodes_per_slice = (WORK_PER_SLICE / model.size()).max(1) as u64;
    // An open node keeps a basis, and about every other node stays open.
    let bytes_per_node = (model.width() + model.rows.len()) / 2 + 200;
    let (mut nodes, mut pivots, mut best, mut is_rooted) = (0, 0, f64::INFINITY, false);
    loop {
        let outcome = match slice {
            Ok(outcome) => outcome,
            Err(Error::Infeasible) => return Ok(None),
            Err(cause) => return Err(Abort::Failed(format!("microlp: {cause}"))),
        };
        let stats = outcome.stats();
        job.stats.add("nodes", stats.nodes_solved - nodes);
        job.stats.add("pivots", stats.lp_iterations.saturating_sub(pivots));
        (nodes, pivots) = (stats.nodes_solved, stats.lp_iterations);
        if let Some(solution) = outcome.solution()
            && (outcome.is_optimal() || solution.objective() < best)
        {
            best = solution.objective();
            let values = exchange.incumbent(solution.iter().map(|(_, value)| value))?;
            if outcome.is_optimal() {
                return Ok(Some(values));
            }
        }
        stats.best_bound.into_iter().for_each(|bound| exchange.dual_bound(bound));
        job.check_time()?;
        job.check_memory((nodes as usize).saturating_mul(bytes_per_node))?;

        is_rooted |= outcome.termination_reason() == TerminationReason::NodeLimit;
        let mut next = ResumeOptions::default();
        next.time_limit = Some(if is_rooted { LONGEST_SLICE } else { ROOT_SLICE });
        next.node_limit = Some(if is_rooted { nodes_per_slice } else { 0 });
        slice = outcome.resume_with(next);
    }
}
