//! Reduced-cost fixing: solve the core of columns that the LP prices low, and widen it until the rest cannot help.
//!
//! The LP only suggests multipliers. With any multipliers, a solution costs at least their bound plus the reduced cost of
//! each column that is not at its cheap value, and that is computed in integers.

use super::backend::Known;
use super::domains::Domains;
use super::job::{Improvement, Job, Listener, Optimum};
use super::model::Model;

const SCALE: i128 = 1 << 24;
/// On a model with more rows, the heuristics should not wait for an LP.
const MOST_ROWS: usize = 5000;
/// Each core has so many times the columns of the one before.
const GROWTH: usize = 3;

pub(super) fn applies(model: &Model, job: &Job<'_>) -> bool {
    job.options.reductions
        && job.options.backend.lacks_fixing()
        && model.graphs.is_empty()
        && (1..=MOST_ROWS).contains(&model.rows.len())
}

/// The Lagrangian bound and the reduced costs, times `SCALE`.
fn price(model: &Model, duals: &[f64]) -> (i128, Vec<i128>) {
    let mut reduced = Vec::from_iter(model.costs.iter().map(|&cost| i128::from(cost) * SCALE));
    let mut bound = 0;
    for (row, dual) in model.rows.iter().zip(duals) {
        let multiplier = i128::from((dual * SCALE as f64).round() as i64);
        let Some(side) = (if multiplier > 0 { row.lower } else { row.upper }) else { continue };
        bound += multiplier * i128::from(side);
        row.terms.iter().for_each(|&(at, weight)| reduced[at] -= multiplier * i128::from(weight));
    }
    (bound + reduced.iter().map(|&cost| cost.min(0)).sum::<i128>(), reduced)
}

fn rounded_up(scaled: i128) -> i64 {
    (-(-scaled).div_euclid(SCALE)).clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

pub(super) fn optimise(model: &Model, job: &mut Job<'_>, listener: &mut Listener<'_>) -> Optimum {
    let Some(vertex) = job.options.backend.relax(model, job)? else { return Ok(None) };
    let (bound, reduced) = price(model, &vertex.duals);
    let rounded = Vec::from_iter(vertex.values.iter().map(|&value| value > 0.5));
    let mut known = Known { bound: rounded_up(bound), best: None };
    known.best = Some(rounded).filter(|point| model.is_met_by(point));
    listener(Improvement::DualBound(known.bound));

    let mut order = Vec::from_iter(0..model.width());
    order.sort_by_key(|&column| reduced[column].abs());
    let least_with = |column: usize| rounded_up(bound + reduced[column].abs());
    let mut width = 2 * order.partition_point(|&column| reduced[column].abs() < SCALE >> 10) + 10;
    loop {
        let cutoff = known.best.as_ref().map_or(i64::MAX, |best| model.cost(best));
        known.best.iter().for_each(|best| listener(Improvement::Incumbent(best)));
        if cutoff <= known.bound {
            return Ok(known.best);
        }
        let needed = order.partition_point(|&column| least_with(column) < cutoff);
        width = if 2 * width > needed { needed } else { width };
        if width == model.width() {
            return job.options.backend.optimise(model, known, job, listener);
        }
        let outside = least_with(order[width]);
        let fixed = order[width..].iter().map(|&column| (column, reduced[column] < 0));
        let best = solve_core(model, fixed, &known, job, &mut |improvement| match improvement {
            Improvement::DualBound(bound) => listener(Improvement::DualBound(bound.min(outside))),
            Improvement::Incumbent(_) => listener(improvement),
        })?;
        let least = best.as_ref().map_or(i64::MAX, |best| model.cost(best));
        known.bound = known.bound.max(least.min(outside));
        known.best = if least < cutoff { best } else { known.best };
        width *= GROWTH;
    }
}

/// The optimum with some columns fixed.
fn solve_core(
    model: &Model,
    mut fixed: impl Iterator<Item = (usize, bool)>,
    known: &Known,
    job: &mut Job<'_>,
    listener: &mut Listener<'_>,
) -> Optimum {
    let remainder = Domains::new(model).and_then(|mut domains| {
        fixed.try_for_each(|(column, value)| domains.demand(column, value))?;
        domains.into_remainder()
    });
    let Ok((mut point, core)) = remainder else { return Ok(None) };
    let fixed_cost = model.cost(&point);
    let within = |best: &Vec<bool>| Vec::from_iter(core.origins.iter().map(|&at| best[at]));
    let best = known.best.as_ref().map(within).filter(|best| core.model.is_met_by(best));
    let known = Known { bound: known.bound - fixed_cost, best };
    let optimum = job.options.backend.optimise(&core.model, known, job, &mut |it| match it {
        Improvement::DualBound(bound) => listener(Improvement::DualBound(bound + fixed_cost)),
        Improvement::Incumbent(values) => {
            core.lift(values, &mut point);
            listener(Improvement::Incumbent(&point));
        }
    })?;
    Ok(optimum.map(|values| {
        core.lift(&values, &mut point);
        point
    }))
}
