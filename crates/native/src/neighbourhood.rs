//! Improves a solution by solving small regions exactly, with the rest of it held still.

use super::pipeline::{Method, Preparation, solve_by_parts};
use super::problem::{Lit, Occurrences, Problem};
use super::task::{Halt, Known, Solution, Task};
use crate::thresholds::{LONGEST_ROW_IN_REGION, REGION_SIZES};

struct Sweep<'a> {
    problem: &'a Problem,
    /// What regions minimise, in place of the problem's costs.
    costs: &'a [i64],
    occurrences: Occurrences,
    values: Vec<bool>,
    /// The true weight in each constraint.
    sums: Vec<i64>,
}

/// Offers the task a solution made from `values` by solving a region around each constraint that they
/// break, if that is enough.
pub(super) fn mend(
    task: &mut Task<'_>,
    values: &[bool],
    costs: &[i64],
    method: &dyn Method,
) -> Result<(), Halt> {
    let mut sweep = Sweep::new(task.problem, costs, values);
    for (id, constraint) in task.problem.constraints().enumerate() {
        if sweep.sums[id] < constraint.degree {
            let mut region = sweep.region(constraint.lits[0].var(), REGION_SIZES[1]);
            region.sort_unstable();
            if !sweep.optimise(&region, task, method)? {
                return Ok(());
            }
        }
    }
    task.offer(&sweep.values);
    Ok(())
}

/// Sweeps over the task's best solution, and stops as soon as the task is settled.
pub(super) fn improve(task: &mut Task<'_>, costs: &[i64], method: &dyn Method) -> Result<(), Halt> {
    let Some(best) = task.known().best.as_ref().filter(|_| !task.is_settled()) else {
        return Ok(());
    };
    let problem = task.problem;
    let mut sweep = Sweep::new(problem, costs, &best.values);
    for size in REGION_SIZES.into_iter().filter(|&size| size < problem.num_vars()) {
        let mut visited = vec![false; problem.num_vars()];
        for centre in 0..problem.num_vars() {
            if visited[centre] {
                continue;
            }
            let mut region = sweep.region(centre, size);
            region.iter().take(size / 2).for_each(|&var| visited[var] = true);
            region.sort_unstable();
            if sweep.optimise(&region, task, method)? {
                task.offer(&sweep.values);
            }
            if task.is_settled() {
                return Ok(());
            }
        }
    }
    Ok(())
}

impl<'a> Sweep<'a> {
    fn new(problem: &'a Problem, costs: &'a [i64], values: &[bool]) -> Self {
        let sums = problem.constraints().map(|constraint| constraint.true_weight(values)).collect();
        Self {
            problem,
            costs,
            occurrences: Occurrences::new(problem),
            values: values.to_vec(),
            sums,
        }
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
            let lits = paths.filter(|lits| lits.len() <= LONGEST_ROW_IN_REGION).flatten();
            region.extend(lits.map(|lit| lit.var()).filter(|&var| inside.insert(var)));
        }
        region
    }

    /// Sets the region's variables as cheaply as the others allow, and says whether that is better than before.
    fn optimise(
        &mut self,
        region: &[usize],
        task: &mut Task<'_>,
        method: &dyn Method,
    ) -> Result<bool, Halt> {
        let local = self.restrict(region);
        let values: Vec<bool> = region.iter().map(|&var| self.values[var]).collect();
        let cost = if local.accepts(&values) { local.cost(&values) } else { i64::MAX };
        let known = Known {
            best: (cost < i64::MAX).then_some(Solution { cost, values }),
            ..Known::default()
        };
        let (mut stats, mut listener) = (Default::default(), |_: &Known| {});
        let mut inner = Task::new(&local, known, task.request, &mut stats, &mut listener);
        solve_by_parts(&mut inner, Preparation::FULL, method)?;
        task.stats.add("regions", 1);
        let Some(best) = inner.into_known().best.filter(|best| best.cost < cost) else {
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
        Ok(true)
    }

    fn restrict(&self, region: &[usize]) -> Problem {
        let costs = region.iter().map(|&var| self.costs[var]).collect();
        let mut local =
            Problem::over(costs, region.iter().map(|&var| self.problem.origins[var]).collect());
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
