//! Large neighbourhood search: improves a solution by solving regions exactly, with the rest of it held still.

use fastrand::Rng;

use super::components::Components;
use crate::problem::connection::Presence;
use crate::problem::{Lit, Occurrences, Problem};
use crate::subsolver::{Instance, Portfolio, Started, Subsolver, Turn};
use crate::task::{Halt, Known, Tally, Task};
use crate::thresholds::{LEAST_REGION_EFFORT, LONG_ROW, REGION_SIZES};

struct Sweep<'a> {
    problem: &'a Problem,
    /// What regions minimise, in place of the problem's costs.
    costs: &'a [i64],
    occurrences: Occurrences,
    values: Vec<bool>,
    /// The true weight in each constraint.
    sums: Vec<i64>,
    portfolio: Portfolio,
    work: u64,
}

/// What a region of a sweep may take, which hardly any needs.
const SWEEP_EFFORT: u64 = 500 * LEAST_REGION_EFFORT;

/// Offers the task a solution made from `values` by solving a region around each constraint that they
/// break, if that is enough. Returns the work.
pub(crate) fn mend(
    task: &mut Task<'_>,
    values: &[bool],
    costs: &[i64],
    portfolio: Portfolio,
) -> Result<u64, Halt> {
    let mut sweep = Sweep::new(task.problem, costs, values, portfolio);
    for (id, constraint) in task.problem.constraints().enumerate() {
        if sweep.sums[id] < constraint.degree {
            let mut region = sweep.region(constraint.lits[0].var(), REGION_SIZES[1]);
            region.sort_unstable();
            if !sweep.optimise(&region, task, SWEEP_EFFORT, false)? {
                return Ok(sweep.work);
            }
        }
    }
    task.offer(&sweep.values);
    Ok(sweep.work)
}

/// Sweeps over the task's best solution, and stops as soon as the task is settled. Returns the work.
pub(crate) fn improve(
    task: &mut Task<'_>,
    costs: &[i64],
    portfolio: Portfolio,
) -> Result<u64, Halt> {
    let Some(best) = task.known().best.as_ref().filter(|_| !task.is_settled()) else {
        return Ok(0);
    };
    let problem = task.problem;
    let mut sweep = Sweep::new(problem, costs, &best.values, portfolio);
    for size in REGION_SIZES.into_iter().filter(|&size| size < problem.num_vars()) {
        let mut visited = vec![false; problem.num_vars()];
        for centre in sweep.centres() {
            if visited[centre] {
                continue;
            }
            let mut region = sweep.region(centre, size);
            region.iter().take(size / 2).for_each(|&var| visited[var] = true);
            region.sort_unstable();
            if sweep.optimise(&region, task, SWEEP_EFFORT, false)? {
                task.offer(&sweep.values);
            }
            if task.is_settled() {
                return Ok(sweep.work);
            }
        }
    }
    Ok(sweep.work)
}

/// Regions around random variables. They grow while they are solved with effort to spare.
struct Regions<'a> {
    problem: &'a Problem,
    portfolio: Portfolio,
    /// None until the task has a solution.
    sweep: Option<Sweep<'a>>,
    rng: Rng,
    size: f64,
    /// The work since the latest improvement.
    vain_work: u64,
}

pub(crate) fn start<'a>(
    instance: &'a Instance,
    task: &mut Task<'_>,
    portfolio: Portfolio,
) -> Started<'a> {
    let (rng, size) = (Rng::with_seed(task.request.seed), REGION_SIZES[0] as f64);
    Ok(Some(Box::new(Regions {
        problem: &instance.problem,
        portfolio,
        sweep: None,
        rng,
        size,
        vain_work: 0,
    })))
}

impl Subsolver for Regions<'_> {
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
        let (problem, Some(best)) = (self.problem, &task.known().best) else {
            return Ok(Turn::default());
        };
        self.sweep.take_if(|sweep| best.cost < problem.cost(&sweep.values));
        let sweep = self.sweep.get_or_insert_with(|| {
            Sweep::new(problem, &problem.costs, &best.values, self.portfolio)
        });
        let start = sweep.work;
        while sweep.work - start < work && !task.is_settled() {
            let mut region = sweep.region(self.rng.usize(..problem.num_vars()), self.size as usize);
            region.sort_unstable();
            let (effort, before) = (LEAST_REGION_EFFORT.max(self.vain_work / 50), sweep.work);
            let is_better = sweep.optimise(&region, task, effort, true)?;
            let spent = sweep.work - before;
            self.vain_work += spent;
            if is_better {
                task.offer(&sweep.values);
                self.vain_work = 0;
            }
            let growth = if spent >= effort {
                0.85
            } else if 2 * spent < effort {
                1.05
            } else {
                1.0
            };
            self.size = (self.size * growth).min(problem.num_vars() as f64 / 2.0).max(8.0);
        }
        Ok(Turn::of(sweep.work - start))
    }
}

impl<'a> Sweep<'a> {
    fn new(problem: &'a Problem, costs: &'a [i64], values: &[bool], portfolio: Portfolio) -> Self {
        let sums = problem.constraints().map(|constraint| constraint.true_weight(values)).collect();
        Self {
            problem,
            costs,
            occurrences: Occurrences::new(problem),
            values: values.to_vec(),
            sums,
            portfolio,
            work: 0,
        }
    }

    /// All variables, first the true ones on which fewest constraints depend, as most is wasted around those.
    fn centres(&self) -> Vec<usize> {
        let dependants = |var: usize| {
            let rows = self.occurrences.weighted(Lit::new(var, true));
            rows.filter(|&(id, weight)| self.sums[id] - weight < self.problem.constraint(id).degree)
                .count()
        };
        let mut centres: Vec<usize> = (0..self.values.len()).collect();
        centres
            .sort_by_cached_key(|&var| if self.values[var] { dependants(var) } else { usize::MAX });
        centres
    }

    /// The variables nearest to `centre`, the nearest first.
    fn region(&self, centre: usize, size: usize) -> Vec<usize> {
        let mut inside = rustc_hash::FxHashSet::from_iter([centre]);
        let (mut region, mut next) = (vec![centre], 0);
        while let Some(&var) = region.get(next).filter(|_| region.len() < size) {
            next += 1;
            let ids = [true, false]
                .into_iter()
                .flat_map(|value| self.occurrences.of(Lit::new(var, value)));
            let paths = ids.map(|&id| self.problem.constraint(id as usize).lits);
            let lits = paths.filter(|lits| lits.len() <= LONG_ROW).flatten();
            region.extend(lits.map(|lit| lit.var()).filter(|&var| inside.insert(var)));
        }
        region
    }

    /// Sets the region's variables as cheaply as the others allow, and says whether that is better than before.
    /// One that `drifts` also takes other values of the same cost, from which a later region may gain.
    fn optimise(
        &mut self,
        region: &[usize],
        task: &mut Task<'_>,
        effort: u64,
        drifts: bool,
    ) -> Result<bool, Halt> {
        let local = self.restrict(region);
        let values: Vec<bool> = region.iter().map(|&var| self.values[var]).collect();
        let cost = if local.accepts(&values) { local.cost(&values) } else { i64::MAX };

        let (stats, mut listener, request) =
            (Tally::default(), |_: &Known| {}, task.request.with_checkpoints(None));
        let mut inner = Task::new(&local, Known::default(), &request, &stats, &mut listener);
        if !drifts && cost < i64::MAX {
            inner.offer(&values);
        }
        self.work += 500 * region.len() as u64
            + Components::new(self.portfolio).step(&mut inner, effort)?.work;
        task.stats.add("regions", 1);
        let Some(best) = inner.into_known().best.filter(|best| best.cost <= cost) else {
            return Ok(false);
        };
        for (&var, value) in region.iter().zip(best.values) {
            let old = std::mem::replace(&mut self.values[var], value);
            self.occurrences
                .weighted(Lit::new(var, old))
                .for_each(|(id, weight)| self.sums[id] -= weight);
            self.occurrences
                .weighted(Lit::new(var, value))
                .for_each(|(id, weight)| self.sums[id] += weight);
        }
        Ok(best.cost < cost)
    }

    fn restrict(&self, region: &[usize]) -> Problem {
        let costs = region.iter().map(|&var| self.costs[var]).collect();
        let mut local =
            Problem::over(costs, region.iter().map(|&var| self.problem.origins[var]).collect());
        for connection in &self.problem.connections {
            let restricted = connection.map(|lit| match region.binary_search(&lit.var()) {
                Ok(place) => Presence::If(Lit::new(place, lit.is_positive())),
                Err(_) if lit.holds(&self.values) => Presence::Always,
                Err(_) => Presence::Never,
            });
            if restricted.lits().next().is_some() {
                local.connections.push(restricted);
            }
        }
        let mut terms = Vec::new();
        for (place, &var) in region.iter().enumerate() {
            for value in [true, false] {
                let held = self.occurrences.weighted(Lit::new(var, value));
                terms.extend(held.map(|(id, weight)| (id, Lit::new(place, value), weight)));
            }
        }
        terms.sort_unstable();
        for terms in terms.chunk_by(|one, other| one.0 == other.0) {
            let (id, constraint) = (terms[0].0, self.problem.constraint(terms[0].0));
            let holds = |lit: Lit| self.values[region[lit.var()]] == lit.is_positive();
            let inside: i64 = terms.iter().filter(|term| holds(term.1)).map(|term| term.2).sum();
            let degree = constraint.degree - (self.sums[id] - inside);
            local.add(terms.iter().map(|term| (term.1, term.2)), degree, id as u32);
        }
        local
    }
}
