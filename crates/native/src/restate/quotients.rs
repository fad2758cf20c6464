//! Looks for solutions that a symmetry maps to themselves.
//!
//! Such a solution has one value on each cycle of the symmetry, so it solves a quotient of the problem with half the variables
//! or fewer. That is searched far sooner, and a symmetric problem often has a symmetric optimum. It gives no bound.

use std::hash::BuildHasher;
use std::sync::Arc;

use fastrand::Rng;
use gridproof_program::Limit;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::parts::split;
use crate::problem::index::Index;
use crate::problem::{Lit, Problem};
use crate::proof::Why;
use crate::reduce::{Keep, reduce};
use crate::subsolver::{Instance, Portfolio, Restated, Restatement, Started, Subsolver, Turn};
use crate::symmetry::{Permutation, generators_of_hard_problem, mix};
use crate::task::{Halt, Known, Tally, Task};
use crate::thresholds::{MOST_QUOTIENTS, PATIENCE};

struct Quotients {
    portfolio: Portfolio,
    generators: Vec<Permutation>,
    rng: Rng,
    /// Hashes of the cycles and of the sizes so far. A quotient of the same size is most likely the same but for a symmetry.
    seen: FxHashSet<u64>,
    /// The draws since the last new quotient.
    misses: u64,
    /// Each with its work so far.
    open: Vec<(Restated<Quotient>, u64)>,
}

struct Quotient {
    /// The cycle of each of the task's variables.
    cycles: Vec<u32>,
    whole: Problem,
    /// What the reductions fixed of it, and the part that they left.
    fixed: Vec<bool>,
    part: Arc<Problem>,
}

pub(crate) fn start<'a>(
    instance: &'a Instance,
    task: &mut Task<'_>,
    portfolio: Portfolio,
) -> Started<'a> {
    if Index::bytes_for(task.problem) >= task.request.memory_limit / (4 * MOST_QUOTIENTS) {
        return Ok(None);
    }
    let (generators, rng) = (
        generators_of_hard_problem(instance.index(), task.request),
        Rng::with_seed(task.request.seed),
    );
    let (seen, misses, open) = Default::default();
    Ok((!generators.is_empty())
        .then(|| Box::new(Quotients { portfolio, generators, rng, seen, misses, open }) as _))
}

impl Subsolver for Quotients {
    /// Sets up one more quotient, or gives the one that has had least a step.
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
        let mut spent = 20 * task.problem.size();
        let has_room = self.open.len() < MOST_QUOTIENTS && !self.has_drawn_enough();
        let is_searched = |(quotient, work): &(Restated<Quotient>, u64)| {
            *work > 1000 * quotient.restatement.part.size()
        };
        if has_room && self.open.iter().all(is_searched) {
            self.misses += 1;
            let (symmetry, portfolio) = (self.draw(task), self.portfolio);
            let quotient = self.admit(task, &symmetry);
            self.open
                .extend(quotient.map(|it| (Restated::new(it, |part| portfolio.start(part)), 0)));
        } else if let Some(at) = (0..self.open.len()).min_by_key(|&at| self.open[at].1) {
            let turn = search(&mut self.open[at].0, task, work)?;
            (spent, self.open[at].1) = (turn.work, self.open[at].1 + turn.work);
            if turn.is_done {
                self.open.remove(at);
            }
        }
        Ok(Turn::of(spent).done_if(self.open.is_empty() && self.has_drawn_enough()))
    }
}

/// It has a share of the memory, and its counters are not the task's.
fn search(quotient: &mut Restated<Quotient>, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
    task.stats.add("symmetric searches", 1);
    let request = task
        .request
        .with_threads(1)
        .with_memory_limit(task.request.memory_limit / (4 * MOST_QUOTIENTS));
    let (problem, cutoff, stats) = (task.problem, task.cutoff(), Tally::default());
    let mut listener = |known: &Known| known.best.iter().for_each(|best| task.offer(&best.values));
    match quotient.step(
        &mut Task::new(problem, Known::default(), &request, &stats, &mut listener).below(cutoff),
        work,
    ) {
        Err(Halt::Limit(Limit::Memory)) => Ok(Turn::default().done_if(true)),
        ended => ended,
    }
}

impl Quotients {
    fn has_drawn_enough(&self) -> bool {
        self.misses >= PATIENCE * MOST_QUOTIENTS as u64
    }

    /// A power of a random product of the generators.
    fn draw(&mut self, task: &Task<'_>) -> Permutation {
        let Self { generators, rng, .. } = self;
        let then = |first: &[u32], second: &[u32]| {
            Vec::from_iter(first.iter().map(|&var| second[var as usize]))
        };
        let mut product = Vec::from_iter(0..task.problem.num_vars() as u32);
        for _ in 0..rng.usize(1..=4 * generators.len()) {
            product = then(&product, &generators[rng.usize(..generators.len())]);
        }
        let more = [0, 0, 0, 1, 2][rng.usize(..5)];
        (0..more).fold(product.clone(), |power, _| then(&power, &product))
    }

    /// The quotient, if it is new, much smaller than the problem and not plainly without solutions.
    fn admit(&mut self, task: &Task<'_>, symmetry: &[u32]) -> Option<Quotient> {
        let (cycles, count) = cycles(symmetry);
        if 3 * count > 2 * cycles.len() || !self.seen.insert(FxBuildHasher.hash_one(&cycles)) {
            return None;
        }
        let whole = divide(task.problem, &cycles, count);
        if !self.seen.insert(FxBuildHasher.hash_one((
            count,
            whole.num_constraints(),
            whole.num_terms(),
        ))) {
            return None;
        }
        let reduction = reduce(&whole, Keep::AnOptimum, task.request);
        if reduction.conflict.is_some() {
            return None;
        }
        self.misses = 0;
        let part = split(&whole, &reduction, false).pop().unwrap_or_default();
        let fixed = reduction.values.iter().map(|&value| value == Some(true)).collect();
        Some(Quotient { cycles, whole, fixed, part: part.into() })
    }
}

impl Restatement for Quotient {
    fn problem(&self) -> &Arc<Problem> {
        &self.part
    }

    fn lift(&self, own: &[bool]) -> Vec<bool> {
        let mut values = self.fixed.clone();
        self.whole.take_values(&self.part, own, &mut values);
        self.cycles.iter().map(|&cycle| values[cycle as usize]).collect()
    }

    fn lift_bound(&self, _: i64, _: &Why) -> Option<(i64, Why)> {
        None
    }

    fn ceiling(&self, cutoff: i64) -> Option<i64> {
        Some(cutoff - self.whole.cost(&self.fixed))
    }
}

/// The cycle of each variable, numbered by their first variables, and how many there are.
fn cycles(symmetry: &[u32]) -> (Vec<u32>, usize) {
    let (mut cycles, mut count) = (vec![u32::MAX; symmetry.len()], 0);
    for first in 0..symmetry.len() {
        let (mut var, is_new) = (first, cycles[first] == u32::MAX);
        while cycles[var] == u32::MAX {
            (cycles[var], var) = (count, symmetry[var] as usize);
        }
        count += u32::from(is_new);
    }
    (cycles, count as usize)
}

/// The problem with one variable for each cycle, and without the rows that then repeat another.
fn divide(problem: &Problem, cycles: &[u32], count: usize) -> Problem {
    let mut quotient = Problem::over(vec![0; count], Vec::with_capacity(count));
    for (var, &cycle) in cycles.iter().enumerate() {
        quotient.costs[cycle as usize] += problem.costs[var];
        if cycle as usize == quotient.origins.len() {
            quotient.origins.push(problem.origins[var]);
        }
    }
    let mut added = FxHashSet::default();
    for (id, row) in (0..).zip(problem.constraints()) {
        let renamed = row
            .terms()
            .map(|(lit, weight)| (Lit::new(cycles[lit.var()] as usize, lit.is_positive()), weight));
        let (terms, degree) = Problem::merge_terms(renamed.collect(), row.degree);
        if added.insert(terms.iter().fold(degree as u64, |hash, &(lit, weight)| {
            mix(mix(hash ^ lit.index() as u64) ^ weight as u64)
        })) {
            quotient.add(terms.into_iter(), degree, id);
        }
    }
    quotient
}
