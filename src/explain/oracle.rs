//! Whether some instances can hold together.

use std::time::{Duration, Instant};

use super::Failure;
use super::instances::{Excerpt, Instances};
use super::propagate::contradiction;
use crate::check::witnessed_bound;
use crate::engine::{self, Cancel, Engine, Family, Observer, Request};
use crate::program::{Assignment, Claim, Limit, Outcome, Program};
use crate::solve::{Settings, Until};

const PATIENCE: Duration = Duration::from_secs(2);

/// Stops an engine once it is clear on which side of `most` the least cost lies.
struct Umpire {
    most: i64,
    cancel: Cancel,
}

impl Observer for Umpire {
    fn solution(&self, cost: i64, _: &Assignment) {
        if cost <= self.most {
            self.cancel.cancel();
        }
    }

    fn bound(&self, cost: i64) {
        if cost > self.most {
            self.cancel.cancel();
        }
    }
}

/// Solves only as far as it takes to tell whether a solution costs `most` or less.
pub(super) fn solve_to(
    most: i64,
    engine: &dyn Engine,
    program: &Program,
    request: &Request<'_>,
) -> Outcome {
    let umpire = Umpire { most, cancel: request.cancel.map(Cancel::child).unwrap_or_default() };
    let request = Request { cancel: Some(&umpire.cancel), observer: Some(&umpire), ..*request };
    engine.solve(program, &request)
}

pub(super) fn native(name: &str) -> std::sync::Arc<dyn Engine> {
    engine::by_name(name).expect("the native engines are always built in")
}

/// Some of the `chosen` that cannot hold together, in ascending order; or none if all of them can.
pub(super) fn refute(
    instances: &Instances<'_>,
    chosen: &[usize],
    request: &Request<'_>,
) -> Result<Option<Vec<usize>>, Failure> {
    if request.should_stop() {
        return Err(stopped(Limit::Time));
    }
    let mut excerpt = instances.excerpt(chosen, false);
    if let Some(rows) = contradiction(&excerpt.program) {
        return Ok(Some(excerpt.owners_of(rows)));
    }
    if instances.has_goal() {
        excerpt = instances.excerpt(chosen, true);
    }
    ask(&*native("auto"), &excerpt, chosen, request)
}

fn ask(
    engine: &dyn Engine,
    excerpt: &Excerpt,
    chosen: &[usize],
    request: &Request<'_>,
) -> Result<Option<Vec<usize>>, Failure> {
    let (program, most) = (&excerpt.program, excerpt.goal.map_or(0, |(_, most)| most));
    let Outcome { claim, witness, .. } = solve_to(most, engine, program, request);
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
        Claim::Stopped { limit, .. } => Err(stopped(limit)),
        Claim::Declined(why) | Claim::Failed(why) => Err(Failure::Unfinished(why)),
    }
}

fn stopped(limit: Limit) -> Failure {
    let limit =
        if limit == Limit::Memory { "the memory limit" } else { "the time limit or Ctrl-C" };
    Failure::Unfinished(format!("{limit} came first"))
}

/// Lets the engines of the other families look briefly for a way to meet a conflict's members.
pub(super) fn second_opinion(
    instances: &Instances<'_>,
    chosen: &[usize],
    settings: &Settings,
    request: &Request<'_>,
) -> Result<(), Failure> {
    let excerpt = instances.excerpt(chosen, true);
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
