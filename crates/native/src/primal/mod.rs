//! Row-weighting local search, after Gao, Yao, Weise and Li's for set covering.
//!
//! It keeps the cost below the best solution's, repairs one violated row at a time, and raises the
//! penalty of the rows that stay violated, so that the hard ones come to be met first.

mod greedy;
mod scores;
mod walk;

use fastrand::Rng;
use greedy::greedy;
use scores::Scores;
pub(crate) use walk::Walk;

use crate::problem::index::Index;
use crate::proof::Why;
use crate::search::Searcher;
use crate::subsolver::{Instance, Portfolio, Started, Subsolver, Turn};
use crate::task::{Halt, Task};
use crate::thresholds::{SAMPLED_MOVES, WORK_PER_SLICE};

pub(crate) struct Local<'a> {
    index: &'a Index<'a>,
    scores: Scores<'a>,
    /// The step at which each variable was last flipped.
    stamps: Vec<u64>,
    /// For each variable, 1 over its cost, or over the least cost if it has none.
    cheapness: Vec<f32>,

    step: u64,
    rng: Rng,
}

/// Offers the greedy solution, unless the task has one. Returns its work.
pub(crate) fn offer_first(instance: &Instance, task: &mut Task<'_>) -> Result<u64, Halt> {
    if task.known().best.is_some() {
        return Ok(0);
    }
    let (index, work) = (instance.index(), 20 * instance.problem.size());
    let (values, is_solution) = greedy(index);
    if is_solution {
        task.offer(&values);
        return Ok(work);
    }
    // What greedy choice leaves unmet is mostly repaired in a few steps.
    Ok(work + Local::from_values(index, values, task.request.seed).step(task, work)?.work)
}

pub(crate) fn start<'a>(instance: &'a Instance, task: &mut Task<'_>, _: Portfolio) -> Started<'a> {
    Ok(Some(Box::new(Local::new(instance.search_index(task.request)?, task))))
}

pub(crate) fn start_walk<'a>(
    instance: &'a Instance,
    task: &mut Task<'_>,
    _: Portfolio,
) -> Started<'a> {
    if !instance.has_costs && !instance.problem.constraints().all(|row| row.is_clause()) {
        return Ok(None);
    }
    let walk = instance.decision(task)?.and_then(|it| {
        let walk = Walk::new(&it.problem, it.elimination.clone(), task.request.seed)?;
        // It never ends without a solution, and so raises no bound.
        Some(Box::new(Searcher::new(Box::new(walk), it.limit, Why::default())) as _)
    });
    Ok(walk)
}

impl Subsolver for Local<'_> {
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
        let before = self.work();
        self.run(task, before.saturating_add(work));
        Ok(Turn::of(self.work() - before))
    }
}

/// The best candidate so far: the highest merit, and of those the longest unflipped.
struct Pick {
    var: Option<usize>,
    merit: f32,
    stamp: u64,
}

impl Pick {
    const NONE: Self = Self { var: None, merit: f32::NEG_INFINITY, stamp: u64::MAX };

    #[inline]
    fn consider(&mut self, var: usize, merit: f32, stamp: u64) {
        if merit > self.merit || merit == self.merit && stamp < self.stamp {
            *self = Self { var: Some(var), merit, stamp };
        }
    }
}

impl<'a> Local<'a> {
    /// Starts from the task's best solution, or else from the greedy values.
    pub fn new(index: &'a Index<'a>, task: &Task<'_>) -> Self {
        let best = task.known().best.as_ref();
        let values = best.map_or_else(|| greedy(index).0, |best| best.values.clone());
        Self::from_values(index, values, task.request.seed)
    }

    pub fn from_values(index: &'a Index<'a>, values: Vec<bool>, seed: u64) -> Self {
        let costs = &index.problem.costs;
        let least = costs.iter().copied().filter(|&cost| cost > 0).min().unwrap_or(1);
        Self {
            index,
            stamps: vec![0; values.len()],
            cheapness: costs.iter().map(|&cost| 1.0 / cost.max(least) as f32).collect(),
            scores: Scores::new(index, values),

            step: 2,
            rng: Rng::with_seed(seed),
        }
    }

    pub fn work(&self) -> u64 {
        self.scores.work
    }

    /// Searches until its work reaches `until`, the task is settled or the request stops.
    pub fn run(&mut self, task: &mut Task<'_>, until: u64) {
        while self.work() < until && !task.is_settled() && !task.request.should_stop() {
            let pause = until.min(self.work() + WORK_PER_SLICE);
            while self.work() < pause && !task.is_settled() {
                if self.scores.violated.items.is_empty() && self.scores.cost < task.cutoff() {
                    self.shed_spare_costs();
                    task.offer(&self.scores.values);
                    self.scores.work += 4 * self.stamps.len() as u64;
                }
                self.take_step(task.cutoff());
            }
        }
    }

    fn shed_spare_costs(&mut self) {
        self.scores.work += self.scores.score_work * self.scores.paid.items.len() as u64;
        for at in (0..self.scores.paid.items.len()).rev() {
            let var = self.scores.paid.items[at] as usize;
            if self.scores.score(var) >= 0.0 {
                self.flip(var);
            }
        }
    }

    fn take_step(&mut self, cutoff: i64) {
        self.step += 1;
        self.scores.work += 30;
        if let Some(var) = self.repair() {
            self.flip(var);
        }
        while self.scores.cost >= cutoff
            && let Some(var) = self.least_missed()
        {
            self.flip(var);
        }

        let violated = self.scores.violated.items.len();
        for at in 0..violated.min(SAMPLED_MOVES) {
            let at = if violated > SAMPLED_MOVES { self.rng.usize(..violated) } else { at };
            self.scores.penalise(self.scores.violated.items[at] as usize);
        }
    }

    fn flip(&mut self, var: usize) {
        self.scores.flip(var);
        self.stamps[var] = self.step;
    }

    /// The best variable to flip in a random violated row.
    fn repair(&mut self) -> Option<usize> {
        let id = *self.rng.choice(&self.scores.violated.items)? as usize;
        let (scores, lits) = (&self.scores, self.index.problem.constraint(id).lits);
        let mut pick = Pick::NONE;
        let mut consider = |var: usize| {
            // Flipping back before anything around it has changed would go in a circle.
            let age = self.step - self.stamps[var];
            let is_allowed = age > 1 && (scores.disturbed[var] || age > 8);
            let merit = if is_allowed { scores.score(var) * self.cheapness[var] } else { f32::MIN };
            pick.consider(var, merit, self.stamps[var]);
        };
        let looked_at = match scores.false_positions(id) {
            Some(positions) => {
                sample(&mut self.rng, positions, |at| consider(lits[at].var()));
                positions.len().min(SAMPLED_MOVES)
            }
            None => {
                let false_lits = lits.iter().filter(|lit| !lit.holds(&scores.values));
                false_lits.for_each(|lit| consider(lit.var()));
                lits.len()
            }
        };
        self.scores.work += self.scores.score_work * looked_at as u64;
        pick.var
    }

    /// The true variable that does least for its cost, other than one just made true.
    fn least_missed(&mut self) -> Option<usize> {
        let scores = &self.scores;
        let mut pick = Pick::NONE;
        let mut consider = |var: usize| {
            let is_new = self.stamps[var] == self.step;
            let merit = if is_new { f32::MIN } else { scores.score(var) * self.cheapness[var] };
            pick.consider(var, merit, self.stamps[var]);
        };
        sample(&mut self.rng, &scores.paid.items, &mut consider);
        let mut looked_at = scores.paid.items.len();
        if looked_at > SAMPLED_MOVES {
            // A sample of a large solution would miss the few places where something has changed.
            let is_paid = |&var: &usize| scores.values[var] && self.index.problem.costs[var] > 0;
            scores.relieved.iter().map(|&var| var as usize).filter(is_paid).for_each(consider);
            looked_at = 2 * SAMPLED_MOVES;
        }
        self.scores.work += self.scores.score_work * looked_at as u64;
        pick.var
    }
}

/// Visits all items, or a random few of many.
#[inline]
fn sample(rng: &mut Rng, items: &[u32], mut visit: impl FnMut(usize)) {
    if items.len() <= SAMPLED_MOVES {
        items.iter().for_each(|&item| visit(item as usize));
    } else {
        (0..SAMPLED_MOVES)
            .for_each(|_| visit(items[rng.u32(..items.len() as u32) as usize] as usize));
    }
}
