//! Whether some instances can hold together.

use std::time::{Duration, Instant};

use super::Failure;
use super::instances::{Excerpt, Instances};
use super::propagate::contradiction;
use crate::check::witnessed_bound;
use crate::engine::cutoff::{Wanted, solve_to};
use crate::engine::{self, Engine, Family, Meter, Request};
use crate::program::{Claim, Limit, Outcome};
use crate::solve::{Settings, Until};

const PATIENCE: Duration = Duration::from_secs(2);

pub(super) fn native(name: &str) -> std::sync::Arc<dyn Engine> {
    engine::by_name(name).expect("the native engines are always built in")
}

/// Some of the `chosen` that cannot hold together, in ascending order; or none if all of them can.
pub(super) fn refute(
    instances: &Instances<'_>,
    chosen: &[usize],
    mut meter: Meter<'_>,
) -> Result<Option<Vec<usize>>, Failure> {
    meter.check()?;
    if let Some(core) = refute_by_propagation(instances, chosen, meter)? {
        return Ok(Some(core));
    }
    let excerpt = instances.excerpt(chosen, true, &mut meter)?;
    ask(&*native("auto"), &excerpt, chosen, &meter.request)
}

/// The instances behind a contradiction that follows from forced values alone.
pub(super) fn refute_by_propagation(
    instances: &Instances<'_>,
    chosen: &[usize],
    mut meter: Meter<'_>,
) -> Result<Option<Vec<usize>>, Failure> {
    let excerpt = instances.excerpt(chosen, false, &mut meter)?;
    Ok(contradiction(&excerpt.program, meter)?.map(|rows| excerpt.owners_of(rows)))
}

fn ask(
    engine: &dyn Engine,
    excerpt: &Excerpt,
    chosen: &[usize],
    request: &Request<'_>,
) -> Result<Option<Vec<usize>>, Failure> {
    let (program, most) = (&excerpt.program, excerpt.goal.map_or(0, |(_, most)| most));
    let Outcome { claim, witness, .. } = solve_to((Wanted::Any, most), engine, program, request);
    let mut core = chosen.to_vec();
    if let Some(witness) = witness.filter(|it| witnessed_bound(program, it) > Some(most.into())) {
        core = excerpt.owners_of(witness.multipliers.iter().map(|&(row, _)| row));
        core.extend(excerpt.goal.map(|(owner, _)| owner));
    }
    core.sort_unstable();
    match claim {
        Claim::Optimal(best) | Claim::Stopped { best: Some(best), .. }
            if !program.accepts(&best) =>
        {
            Err(Failure::Refuted(format!("{} gave an illegal solution", engine.name())))
        }
        Claim::Optimal(best) | Claim::Stopped { best: Some(best), .. }
            if program.cost(&best) <= most =>
        {
            Ok(None)
        }
        Claim::Optimal(_) | Claim::Infeasible => Ok(Some(core)),
        Claim::Stopped { bound, .. } if bound > Some(most) => Ok(Some(core)),
        Claim::Stopped { limit: Limit::Own, .. } => {
            Err(Failure::Unfinished("the engine gave no proof".into()))
        }
        Claim::Stopped { limit, .. } => Err(limit.into()),
        Claim::Declined(why) | Claim::Failed(why) => Err(Failure::Unfinished(why)),
    }
}

/// Lets the engines of the other families look briefly for a way to meet a conflict's members.
pub(super) fn second_opinion(
    instances: &Instances<'_>,
    chosen: &[usize],
    settings: &Settings,
    mut meter: Meter<'_>,
) -> Result<(), Failure> {
    let Ok(excerpt) = instances.excerpt(chosen, true, &mut meter) else { return Ok(()) };
    let request = &meter.request;
    let patience =
        if let Until::Patience(Some(patience)) = settings.until { patience } else { PATIENCE };
    for engine in settings.engines.iter().filter(|engine| engine.family() != Family::Native) {
        let deadline =
            request.deadline.into_iter().chain(Instant::now().checked_add(patience)).min();
        match ask(&**engine, &excerpt, chosen, &Request { deadline, ..*request }) {
            Ok(Some(_)) => break,
            Ok(None) => {
                let name = engine.name();
                return Err(Failure::Refuted(format!(
                    "{name} meets rules that auto calls a conflict"
                )));
            }
            Err(Failure::Unfinished(_)) => {}
            Err(refuted) => return Err(refuted),
        }
    }
    Ok(())
}
