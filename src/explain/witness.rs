//! Looks for a weighted sum of rows that proves the optimum: by matching, by a choice of whole rows, and
//! by the dual of the linear relaxation. Whatever is found must pass the check of witnesses.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use gridproof_program::threshold::{Wanted, solve_to};
use gridproof_program::{
    Claim, Limit, MAX_MAGNITUDE, Meter, Program, Relation, RowId, Sense, Var, Witness,
    witnessed_bound,
};
use microlp::{ComparisonOp, OptimizationDirection, Problem, SolveOptions};

use crate::engine::{Isolation, Request};

/// With more variables and terms, the linear solver does not keep to its time.
const LARGEST_RELAXATION: usize = 200_000;
const RELAXATION_TIME: Duration = Duration::from_secs(20);
const WHOLE_ROWS_TIME: Duration = Duration::from_secs(2);
/// What a choice of rows takes for each of the program's variables, rows and terms.
const BYTES_PER_ITEM: usize = 48;
const TOLERANCE: f64 = 1e-6;

/// How the search for a witness ended.
pub(super) enum Search {
    Found(Witness),
    /// With the relaxation's bound, if that shows that there is none.
    Failed(Option<f64>),
}

pub(super) fn find(
    isolation: &Isolation,
    program: &Program,
    optimum: i64,
    meter: Meter<'_>,
) -> Result<Search, Limit> {
    let request = &meter.request;
    let proves = |witness: &Witness| witnessed_bound(program, witness) >= Some(optimum.into());
    let confirmed = |witness: Witness| {
        Some(witness)
            .filter(proves)
            .map(|witness| pruned(program, witness, optimum, meter))
            .filter(proves)
    };
    let matched =
        || isolation.native("matching").solve(program, request).witness.and_then(confirmed);
    if let Some(witness) = confirmed(Witness::new(Vec::new(), 1)).or_else(matched) {
        return Ok(Search::Found(witness));
    }
    let relaxed = catch_unwind(AssertUnwindSafe(|| relax(program, request))).ok().flatten();
    if let Some((bound, _)) = relaxed.as_ref().filter(|it| it.0 <= (optimum - 1) as f64 + TOLERANCE)
    {
        return Ok(Search::Failed(Some(*bound)));
    }
    let weighted = relaxed.and_then(|(_, duals)| {
        let scales = (1..=60).chain([100, 1_000, 10_000, 1_000_000, 1_000_000_000]);
        scales.map(|scale| rounded(&duals, scale)).find_map(confirmed)
    });
    let witness = match weighted {
        Some(witness) if witness.scale == 1 => Some(witness),
        Some(_) => whole_rows(isolation, program, optimum, meter)
            .ok()
            .flatten()
            .and_then(confirmed)
            .or(weighted),
        None => whole_rows(isolation, program, optimum, meter)?.and_then(confirmed),
    };
    Ok(witness.map_or(Search::Failed(None), Search::Found))
}

fn within<'a>(time: Duration, request: &Request<'a>) -> Request<'a> {
    let deadline = request.deadline.into_iter().chain([Instant::now() + time]).min();
    request.with_deadline(deadline)
}

/// The relaxation's bound, and each row's multiplier.
fn relax(program: &Program, request: &Request<'_>) -> Option<(f64, Vec<f64>)> {
    if program.num_vars() + program.num_terms() > LARGEST_RELAXATION {
        return None;
    }
    let mut dual = Problem::new(OptimizationDirection::Maximize);
    let mut loads = vec![Vec::new(); program.num_vars()];
    for row in program.rows() {
        let least = if row.relation() == Relation::AtLeast { 0.0 } else { f64::NEG_INFINITY };
        let most = if row.relation() == Relation::AtMost { 0.0 } else { f64::INFINITY };
        let multiplier = dual.add_var(row.rhs() as f64, (least, most));
        row.terms().for_each(|(var, weight)| loads[var.index()].push((multiplier, weight as f64)));
    }
    for (mut load, &cost) in loads.into_iter().zip(program.costs()) {
        load.push((dual.add_var(-1.0, (0.0, f64::INFINITY)), -1.0));
        dual.add_constraint(load, ComparisonOp::Le, cost as f64);
    }
    let (request, mut options) = (within(RELAXATION_TIME, request), SolveOptions::default());
    options.time_limit = Some(Duration::from_millis(200));
    let mut outcome = dual.solve_with(options).ok()?;
    while !outcome.is_optimal() {
        if request.should_stop() {
            return None;
        }
        outcome = outcome.resume().ok()?;
    }
    let solution = outcome.solution()?;
    let multipliers = solution.iter().map(|(_, value)| value).take(program.num_rows());
    Some((solution.objective(), multipliers.collect()))
}

fn rounded(duals: &[f64], scale: i64) -> Witness {
    let whole = duals.iter().map(|dual| (dual * scale as f64).round() as i64);
    Witness::new((0..).map(RowId::new).zip(whole).filter(|&(_, times)| times != 0).collect(), scale)
}

/// Chooses rows to take once each, which is a 0-1 program itself.
fn whole_rows(
    isolation: &Isolation,
    program: &Program,
    optimum: i64,
    mut meter: Meter<'_>,
) -> Result<Option<Witness>, Limit> {
    meter.take(
        (2 * program.num_vars() + program.num_rows() + program.num_terms()) * BYTES_PER_ITEM,
    )?;
    let (mut choice, mut rows) = (Program::default(), Vec::new());
    let (mut loads, mut magnitude) = (vec![Vec::new(); program.num_vars()], 0_i128);
    let mut add = |choice: &mut Program, cost: i64, weights: i64| {
        let var = choice.add_vars(1);
        choice.costs_mut()[var.index()] = cost;
        magnitude += i128::from(cost.abs()) + i128::from(weights);
        var
    };
    choice.set_objective(Sense::Minimize, 0);
    for (at, row) in program.rows().enumerate() {
        meter.spend(8 * row.vars().len())?;
        for (sign, barred) in [(1, Relation::AtMost), (-1, Relation::AtLeast)] {
            if row.relation() != barred {
                let var =
                    add(&mut choice, -sign * row.rhs(), row.terms().map(|it| it.1.abs()).sum());
                row.terms().for_each(|(of, weight)| loads[of.index()].push((var, sign * weight)));
                rows.push((RowId::new(at), sign));
            }
        }
    }
    for (mut load, &cost) in loads.into_iter().zip(program.costs()) {
        meter.spend(load.len())?;
        // A variable that no chosen row holds back is paid for in full.
        load.extend((cost < 0).then(|| (add(&mut choice, -cost, -cost), cost)));
        choice.add_row(&load, Relation::AtMost, cost);
    }
    if magnitude > i128::from(MAX_MAGNITUDE / 2) {
        return Ok(None);
    }
    let request = within(WHOLE_ROWS_TIME, &meter.request);
    Ok(
        match solve_to((Wanted::Any, -optimum), &*isolation.native("auto"), &choice, &request).claim
        {
            Claim::Optimal(best) | Claim::Stopped { best: Some(best), .. } => {
                let chosen = best.true_vars().filter_map(|var: Var| rows.get(var.index()).copied());
                Some(Witness::new(chosen.collect(), 1))
            }
            _ => None,
        },
    )
}

/// Leaves out each row without which the bound still holds, unless that would leave a placement that it
/// limits unaccounted for. At a limit the rest stay.
fn pruned(program: &Program, mut witness: Witness, optimum: i64, mut meter: Meter<'_>) -> Witness {
    witness.multipliers.sort_unstable();
    if meter.take(program.num_vars() * size_of::<i128>()).and(meter.check()).is_err() {
        return witness;
    }
    let scale = i128::from(witness.scale);
    let mut rests: Vec<_> = program.costs().iter().map(|&cost| scale * i128::from(cost)).collect();
    let (mut sides, mut paid) = (0, rests.iter().map(|&rest| rest.min(0)).sum::<i128>());
    let mut add = |id: RowId, times: i128| {
        let row = program.row(id);
        sides += times * i128::from(row.rhs());
        for (var, weight) in row.terms() {
            let rest = &mut rests[var.index()];
            paid -= (*rest).min(0);
            *rest -= times * i128::from(weight);
            paid += (*rest).min(0);
        }
        (sides, paid)
    };
    for &(id, times) in &witness.multipliers {
        add(id, times.into());
    }
    let mut is_stopped = false;
    witness.multipliers.retain(|&(id, times)| {
        is_stopped = is_stopped || meter.spend(program.row(id).vars().len()).is_err();
        if is_stopped {
            return true;
        }
        let (_, paid_before) = add(id, 0);
        let (sides, paid) = add(id, -i128::from(times));
        let is_needed = paid < paid_before || sides + paid <= scale * (i128::from(optimum) - 1);
        if is_needed {
            add(id, times.into());
        }
        is_needed
    });
    witness
}
