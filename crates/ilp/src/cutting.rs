//! Solves a model with graphs by cutting planes: solve the rows alone, cut off what is disconnected, and again.
//!
//! No cut removes a connected solution. So each round's bounds hold for the model, and the next round starts
//! from them.

use std::collections::BTreeSet;

use super::backend::Known;
use super::dive::dive;
use super::domains::Domains;
use super::job::{Abort, Improvement, Job, Listener, Optimum};
use super::model::{Model, Range};
use super::separate::{self, Cut};

/// Of the disconnected points that a round comes across, the last few are cut off.
const POINTS_PER_ROUND: usize = 3;

pub(super) fn optimise(model: &Model, job: &mut Job<'_>, listener: &mut Listener<'_>) -> Optimum {
    let Ok(mut domains) = Domains::new(model) else { return Ok(None) };
    let mut relaxation = Model { graphs: Vec::new(), ..model.clone() };
    let mut known = Known { bound: model.least_conceivable_cost(), best: None };
    if job.options.start {
        known.best = dive(model).inspect(|values| listener(Improvement::Incumbent(values)));
    }
    loop {
        let mut disconnected: Vec<Vec<bool>> = Vec::new();
        let so_far = known.clone();
        let mut hear = |improvement: Improvement<'_>| match improvement {
            Improvement::Incumbent(point) if !model.meets_graphs_at(point) => {
                disconnected.push(point.to_vec());
                disconnected.drain(..disconnected.len().saturating_sub(POINTS_PER_ROUND));
            }
            Improvement::Incumbent(point) => {
                known.best = Some(point.to_vec());
                listener(improvement);
            }
            Improvement::DualBound(_) => listener(improvement),
        };
        let optimum = job.options.backend.optimise(&relaxation, so_far, job, &mut hear)?;
        let Some(optimum) = optimum else { return infeasible(&known) };
        if model.meets_graphs_at(&optimum) {
            return Ok(Some(optimum));
        }
        known.bound = model.cost(&optimum);
        if let Some(best) = known.best.take_if(|best| model.cost(best) == known.bound) {
            return Ok(Some(best));
        }
        listener(Improvement::DualBound(known.bound));

        disconnected.retain(|point| *point != optimum);
        let mut cuts = BTreeSet::new();
        for point in disconnected.iter().chain([&optimum]) {
            for graph in &model.graphs {
                cuts.extend(separate::cuts(graph, point, &mut domains, job)?);
            }
        }
        if cuts.contains(&Cut::new()) {
            return infeasible(&known);
        }
        job.stats.add("cuts", cuts.len() as u64);
        relaxation.rows.extend(cuts.iter().map(|cut| Range::any_of(cut)));
    }
}

fn infeasible(known: &Known) -> Optimum {
    match known.best {
        Some(_) => Err(Abort::Failed("a model with a solution was found to have none".into())),
        None => Ok(None),
    }
}
