//! Looks for solutions that a symmetry maps to themselves.
//!
//! Such a solution has one value on each cycle of the symmetry, so it solves a quotient of the problem with half the variables
//! or fewer. That is searched far sooner, and a symmetric problem often has a symmetric optimum. It gives no bound.

use std::hash::BuildHasher;

use fastrand::Rng;
use gridproof_program::{Limit, Stats};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::detect::mix;
use super::{Permutation, generators_of_hard_problem};
use crate::backtrack::index::Index;
use crate::backtrack::{Progress, Settings, improve, search_with};
use crate::parts::split;
use crate::problem::{Lit, Problem};
use crate::reduce::{Keep, reduce};
use crate::task::{Halt, Known, Task};
use crate::thresholds::{FIRST_QUOTIENT_TURN_PER_ITEM, MOST_QUOTIENTS, QUOTIENT_DRAWS};

#[derive(Default)]
pub(in crate::backtrack) struct Quotients {
    /// The generators are sought at the first turn.
    group: Option<(Vec<Permutation>, Rng)>,
    /// Hashes of the cycles and of the sizes so far. A quotient of the same size is most likely the same but for a symmetry.
    seen: FxHashSet<u64>,
    /// The draws since the last new quotient.
    misses: u32,
    open: Vec<Quotient>,
}

struct Quotient {
    /// The cycle of each of the task's variables.
    cycles: Vec<u32>,
    whole: Problem,
    /// What the reductions fixed of it, and the part that they left.
    fixed: Vec<bool>,
    part: Problem,
    known: Known,
    progress: Progress,
    /// The effort of its turns so far.
    granted: u64,
}

impl Quotients {
    pub fn is_done(&self) -> bool {
        self.open.is_empty() && self.misses >= QUOTIENT_DRAWS
    }

    /// Sets up one more quotient, or gives the one that has had least a turn. Returns the work.
    pub fn take_turn(&mut self, task: &mut Task<'_>, settings: &Settings) -> Result<u64, Halt> {
        let size = task.problem.size();
        let has_room = self.open.len() < MOST_QUOTIENTS
            && Index::bytes_for(task.problem) < task.request.memory_limit / (4 * MOST_QUOTIENTS);
        if !has_room && self.open.is_empty() {
            self.misses = QUOTIENT_DRAWS;
        }
        if has_room && self.misses < QUOTIENT_DRAWS && self.open.iter().all(|it| it.granted > 0) {
            self.misses += 1;
            let symmetry = self.draw(task);
            let quotient = symmetry.and_then(|symmetry| self.admit(task, &symmetry));
            self.open.extend(quotient);
            return Ok(20 * size);
        }
        let Some(at) = (0..self.open.len()).min_by_key(|&at| self.open[at].granted) else {
            return Ok(0);
        };
        let before = self.open[at].progress.work;
        let ended = self.open[at].search(task, settings);
        let work = 20 * size + self.open[at].progress.work - before;
        match ended {
            Err(Halt::Effort) => {}
            Ok(()) | Err(Halt::Limit(Limit::Memory)) => drop(self.open.remove(at)),
            Err(halt) => return Err(halt),
        }
        Ok(work)
    }

    /// A power of a random product of the generators.
    fn draw(&mut self, task: &Task<'_>) -> Option<Permutation> {
        let (generators, rng) = self.group.get_or_insert_with(|| {
            let generators = generators_of_hard_problem(&Index::new(task.problem), task.request);
            (generators, Rng::with_seed(task.request.seed))
        });
        if generators.is_empty() {
            self.misses = QUOTIENT_DRAWS;
            return None;
        }
        let then = |first: &[u32], second: &[u32]| {
            Vec::from_iter(first.iter().map(|&var| second[var as usize]))
        };
        let mut product = Vec::from_iter(0..task.problem.num_vars() as u32);
        for _ in 0..rng.usize(1..=4 * generators.len()) {
            product = then(&product, &generators[rng.usize(..generators.len())]);
        }
        let more = [0, 0, 0, 1, 2][rng.usize(..5)];
        Some((0..more).fold(product.clone(), |power, _| then(&power, &product)))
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
        let (known, progress) = Default::default();
        Some(Quotient { cycles, whole, fixed, part, known, progress, granted: 0 })
    }
}

impl Quotient {
    fn search(&mut self, task: &mut Task<'_>, settings: &Settings) -> Result<(), Halt> {
        let effort = (self.granted / 2).max(FIRST_QUOTIENT_TURN_PER_ITEM * (self.part.size() + 1));
        self.granted += effort;
        let ceiling = task.cutoff() - self.whole.cost(&self.fixed);
        let memory = task.request.memory_limit / (4 * MOST_QUOTIENTS);
        let request = task.request.with_threads(1).with_memory_limit(memory);
        let mut listener = |known: &Known| {
            if let Some(best) = &known.best {
                let mut values = self.fixed.clone();
                self.whole.take_values(&self.part, &best.values, &mut values);
                let values =
                    Vec::from_iter(self.cycles.iter().map(|&cycle| values[cycle as usize]));
                // Repeated rows were told by a hash.
                if task.problem.accepts(&values) {
                    task.offer(&values);
                }
            }
        };
        let (known, mut stats) = (std::mem::take(&mut self.known), Stats::default());
        let mut inner =
            Task::new(&self.part, known, &request, &mut stats, &mut listener).below(ceiling);
        if settings.local {
            improve(&mut inner, 0);
        }
        let ended = search_with(&mut inner, settings, Some(effort), &mut self.progress);
        self.known = inner.into_known();
        task.stats.add("symmetric searches", 1);
        ended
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
