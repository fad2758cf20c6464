//! Whether some instances can hold together.

use std::time::{Duration, Instant};

use gridproof_program::threshold::{Wanted, solve_to};
use gridproof_program::{Claim, Cut, Limit, Meter, Outcome, witnessed_bound};

use super::Failure;
use super::instances::{Excerpt, Instances};
use super::propagate::{Contradiction, contradiction};
use crate::engine::{Engine, Family, Request};
use crate::{Settings, Until};

const PATIENCE: Duration = Duration::from_secs(2);

/// Some of the `chosen` that cannot hold together, in ascending order; or none if all of them can.
pub(super) fn refute(
    auto: &dyn Engine,
    instances: &Instances<'_>,
    chosen: &[usize],
    mut meter: Meter<'_>,
) -> Result<Option<Vec<usize>>, Failure> {
    meter.check()?;
    if let Some((core, _)) = refute_by_propagation(instances, chosen, meter)? {
        return Ok(Some(core));
    }
    let excerpt = instances.excerpt(chosen, true, &mut meter)?;
    ask(auto, &excerpt, chosen, &meter.request)
}

/// Instances in ascending order, and perhaps a cut in the whole program's graph of one of them.
pub(super) type Refutation = (Vec<usize>, Option<Cut>);

/// The instances behind a contradiction that follows from forced values alone.
pub(super) fn refute_by_propagation(
    instances: &Instances<'_>,
    chosen: &[usize],
    mut meter: Meter<'_>,
) -> Result<Option<Refutation>, Failure> {
    let excerpt = instances.excerpt(chosen, false, &mut meter)?;
    let Some(Contradiction { rows, cut }) = contradiction(&excerpt.program, meter)? else {
        return Ok(None);
    };
    let (mut core, owner) =
        (excerpt.owners_of(rows), cut.as_ref().map(|cut| excerpt.graph_owners[cut.graph]));
    core.extend(owner);
    let graph = owner.and_then(|owner| instances.graph(owner));
    Ok(Some((core, cut.zip(graph).map(|(cut, graph)| Cut { graph, ..cut }))))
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
        Claim::Stopped { limit, .. } if limit != Limit::Own => Err(limit.into()),
        Claim::Declined(why) | Claim::Failed(why) => Err(Failure::GaveUp(why)),
        _ => Err(Failure::GaveUp("the engine gave no proof".into())),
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
        match ask(&**engine, &excerpt, chosen, &request.with_deadline(deadline)) {
            Ok(Some(_)) => break,
            Ok(None) => {
                let name = engine.name();
                return Err(Failure::Refuted(format!(
                    "{name} meets rules that auto calls a conflict"
                )));
            }
            Err(Failure::Stopped(_) | Failure::GaveUp(_)) => {}
            Err(refuted) => return Err(refuted),
        }
    }
    Ok(())
}
