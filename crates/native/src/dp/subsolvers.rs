//! The tables in the scheduler. Their share follows from what each stage has done for the gap.

use rustc_hash::FxHashSet;

use super::optimiser::Optimiser;
use super::semiring::Counting;
use super::{Stages, too_wide};
use crate::problem::Lit;
use crate::subsolver::{Census, Instance, Portfolio, Started, Subsolver, Turn};
use crate::task::{Halt, Task};
use crate::thresholds::{
    DP_TERMS_PER_VAR, LONGEST_TABULATED_ROW, NARROW_WIDTH, WIDE_TABULATED_WIDTH,
};

/// Whether few terms are left for each variable in the rows that are longer than this, or the rows are very few.
fn is_sparse(instance: &Instance, length: usize) -> bool {
    let problem = &instance.problem;
    let terms = problem.constraints().map(|row| row.lits.len()).filter(|&len| len > length);
    terms.sum::<usize>() <= DP_TERMS_PER_VAR * problem.num_vars()
        || problem.num_constraints().pow(2) <= 2 * problem.num_vars()
}

/// Whether a sample of the variables share short rows with no more others than a table can hold as fields.
fn has_few_neighbours(instance: &Instance) -> bool {
    let (index, num_vars) = (instance.index(), instance.problem.num_vars());
    let neighbours = |var: usize| {
        let ids =
            [true, false].into_iter().flat_map(|value| index.occurrences.of(Lit::new(var, value)));
        let rows = ids.map(|&id| index.problem.constraint(id as usize).lits);
        let short = rows.filter(|lits| lits.len() <= LONGEST_TABULATED_ROW);
        FxHashSet::from_iter(short.flatten().map(|lit| lit.var())).len()
    };
    let sample = (0..num_vars).step_by(num_vars / 8 + 1);
    sample.clone().map(neighbours).sum::<usize>() <= sample.len() * WIDE_TABULATED_WIDTH as usize
}

/// Planning is quick where rows are few and short, often in vain on conditions, and mostly so where nothing costs.
pub(crate) fn cost_to_start(instance: &Instance) -> u64 {
    let per_item = match instance.has_costs {
        true if !instance.problem.has_graphs() && is_sparse(instance, 0) => {
            if instance.problem.has_conditions() { 200 } else { 10 }
        }
        true => 1000,
        false => 2000,
    };
    per_item * instance.problem.size()
}

pub(crate) fn first_share(instance: &Instance) -> f64 {
    let suits = is_sparse(instance, 0)
        || is_sparse(instance, LONGEST_TABULATED_ROW) && has_few_neighbours(instance);
    if suits { 2.0 } else { 0.125 }
}

struct Tables {
    optimiser: Optimiser,
    /// That of planning, until the first step.
    setup_work: u64,
    first_share: f64,
    /// What divides all costs, if there are any.
    grain: Option<i64>,
    /// Its bound at the end of the last stage.
    last_bound: Option<i64>,
    /// The latest stages that have left the gap as it was.
    stalls: i32,
}

pub(crate) fn start<'a>(instance: &'a Instance, task: &mut Task<'_>, _: Portfolio) -> Started<'a> {
    let optimiser = Optimiser::new(task, instance.settings)?;
    // Without costs, tables that cannot end give no bound either.
    if !instance.settings.takes_table_bounds || !instance.has_costs {
        optimiser.fits()?;
    }
    let grain = instance.has_costs.then(|| task.problem.grain());
    let (setup_work, first_share) = (300 * instance.problem.size(), first_share(instance));
    Ok(Some(Box::new(Tables {
        optimiser,
        setup_work,
        first_share,
        grain,
        last_bound: None,
        stalls: 0,
    })))
}

impl Tables {
    /// That of the next stage, once one has ended.
    fn share(&mut self, task: &Task<'_>) -> f64 {
        let (bound, fits) = (self.optimiser.bound(), self.optimiser.fits().is_ok());
        let [gap, before] = [bound, self.last_bound.replace(bound).unwrap_or(0)]
            .map(|it| task.cutoff().saturating_sub(it));
        // The last few units of a gap close only with the last stage.
        let narrows = |grain: i64| gap <= before - before / 3 || gap / grain <= 2;
        self.stalls = if gap < before { 0 } else { self.stalls + 1 };
        let keeps_up = gap / 2 <= task.cutoff() - task.known().bound;
        match self.optimiser.width() {
            _ if fits && keeps_up && self.grain.is_some_and(narrows) => {
                self.first_share * (20.0 / 5_f64.powi(self.stalls)).max(1.0)
            }
            ..=NARROW_WIDTH => 4.0,
            _ if !fits || self.grain.is_none() => self.first_share / 4.0,
            _ => self.first_share,
        }
    }
}

impl Subsolver for Tables {
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
        let advanced = self.optimiser.advance(task, work);
        // A durable run does not split the program while the tables are ahead, as each piece would cost them as much.
        if let Some(observer) = task.request.observer.filter(|_| task.request.checkpoints.is_some())
        {
            let leads = self.optimiser.bound() >= task.known().bound;
            let is_ahead =
                self.optimiser.fits().is_ok() && (leads || self.optimiser.width() <= NARROW_WIDTH);
            observer.checkpointing(is_ahead && advanced.is_ok() && !task.is_settled());
        }
        let (work, has_ended) = advanced?;
        Ok(Turn {
            share: has_ended.then(|| self.share(task)),
            bound: self.grain.and(self.last_bound),
            ..Turn::of(work + std::mem::take(&mut self.setup_work))
        })
    }
}

struct Counter<'a> {
    census: &'a Census,
    stages: Stages<Counting>,
}

pub(crate) fn start_count<'a>(
    instance: &'a Instance,
    task: &mut Task<'_>,
    _: Portfolio,
) -> Started<'a> {
    let Some(census) = instance.census.as_deref() else { return Ok(None) };
    let mut stages = Stages::<Counting>::new(task.problem, instance.settings, task.request)?;
    stages.aim_at(census.optimum);
    if stages.estimate.fits {
        Ok(Some(Box::new(Counter { census, stages })))
    } else {
        Err(too_wide())
    }
}

impl Subsolver for Counter<'_> {
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
        let before = self.stages.allow(work);
        if self.stages.run_stage(task.request, &mut ())? {
            let optima = self
                .stages
                .forest
                .complete_states()
                .iter()
                .filter(|it| it.cost == self.census.optimum);
            self.census.conclude(optima.map(|state| &state.mark).sum(), task);
        }
        let work = self.stages.context.joiner.work - before;
        let share = if self.stages.estimate.width <= NARROW_WIDTH { 2.0 } else { 0.75 };
        Ok(Turn { share: Some(share), ..Turn::of(work) })
    }
}
