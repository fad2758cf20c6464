//! Local search with constraint weighting, for a good solution long before there is a proof.
//!
//! It holds the cost below that of its best solution, and repairs one broken constraint a step.
//! Constraints that stay broken grow heavier, which pushes it out of local minima.

use gridproof_program::Request;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::problem::{Occurrences, Problem, holds};

/// How many candidates are weighed for one flip.
const SAMPLE: usize = 40;

/// A set of small numbers, any of which can be picked at random.
struct Pool {
    members: Vec<usize>,
    places: Vec<Option<u32>>,
}

impl Pool {
    fn new(size: usize, has: impl Fn(usize) -> bool) -> Self {
        let mut pool = Self { members: Vec::new(), places: vec![None; size] };
        (0..size).for_each(|item| pool.set(item, has(item)));
        pool
    }

    fn set(&mut self, item: usize, present: bool) {
        if present && self.places[item].is_none() {
            self.places[item] = Some(self.members.len() as u32);
            self.members.push(item);
        } else if !present && let Some(place) = self.places[item].take() {
            self.members.swap_remove(place as usize);
            if let Some(&moved) = self.members.get(place as usize) {
                self.places[moved] = Some(place);
            }
        }
    }
}

pub(super) struct Walk<'a> {
    problem: &'a Problem,
    occurrences: Occurrences,
    values: Vec<bool>,
    cost: i64,
    /// For each constraint, its load less its room.
    excess: Vec<i64>,
    penalties: Vec<f64>,
    broken: Pool,
    /// The variables whose flip lowers the cost.
    costly: Pool,
    flipped_at: Vec<usize>,
    flips: usize,
    work: usize,
    rng: ChaCha8Rng,
}

impl<'a> Walk<'a> {
    /// It sees only constraints, so its solutions would seldom be connected.
    pub fn suits(problem: &Problem) -> bool {
        problem.networks.is_empty()
    }

    pub fn new(problem: &'a Problem, seed: u64) -> Self {
        let values = vec![false; problem.num_vars()];
        let excess: Vec<i64> =
            problem.constraints.iter().map(|each| each.load(&values) - each.room).collect();
        Self {
            problem,
            occurrences: Occurrences::new(problem),
            cost: 0,
            penalties: vec![1.0; excess.len()],
            broken: Pool::new(excess.len(), |at| excess[at] > 0),
            costly: Pool::new(values.len(), |var| problem.costs[var] < 0),
            flipped_at: vec![0; values.len()],
            flips: 2,
            work: 0,
            rng: ChaCha8Rng::seed_from_u64(seed),
            excess,
            values,
        }
    }

    /// Looks at about `effort` terms for the cheapest solution below `to_beat`; `enough` ends it.
    pub fn improve(
        &mut self,
        mut to_beat: i64,
        enough: i64,
        effort: usize,
        request: &Request<'_>,
    ) -> Option<Vec<bool>> {
        let mut best = None;
        let end = self.work + effort;
        let mut next_look = self.work;
        while self.work < end && to_beat > enough {
            self.work += 8;
            if self.work >= next_look {
                next_look = self.work + 100_000;
                if request.should_stop() {
                    break;
                }
            }
            if self.broken.members.is_empty() && self.cost < to_beat {
                if best.is_none() {
                    self.take_free_gains();
                }
                to_beat = self.cost;
                best = Some(self.values.clone());
                self.work += self.values.len() / 64;
            } else if self.cost >= to_beat {
                let Some(var) = self
                    .choose(self.costly.members.len(), |walk, at| Some(walk.costly.members[at]))
                else {
                    break;
                };
                self.flip(var);
            } else {
                self.repair();
            }
        }
        best
    }

    fn take_free_gains(&mut self) {
        for var in self.costly.members.clone() {
            if self.damage(var) == 0.0 {
                self.flip(var);
            }
        }
    }

    fn repair(&mut self) {
        let pick = self.below(self.broken.members.len());
        let terms = &self.problem.constraints[self.broken.members[pick]].terms;
        let load = |walk: &Self, at: usize| {
            Some(terms[at].0).filter(|&lit| holds(lit, &walk.values)).map(|lit| lit.vidx())
        };
        if let Some(var) = self.choose(terms.len(), load) {
            self.flip(var);
        }
        for &at in self.broken.members.iter().take(SAMPLE) {
            self.penalties[at] += 1.0;
        }
    }

    /// The least harmful of some candidates, the oldest among equals, and a recent one only if it must.
    fn choose(
        &mut self,
        count: usize,
        candidate: impl Fn(&Self, usize) -> Option<usize>,
    ) -> Option<usize> {
        let start = self.below(count);
        let mut best = None;
        let mut weighed = 0;
        for at in (start..count).chain(0..start) {
            self.work += 1;
            let Some(var) = candidate(self, at) else { continue };
            let recent = self.flips - self.flipped_at[var] < 2;
            let worth = self.problem.costs[var].abs().max(1) as f64;
            let rank = (recent, self.damage(var) / worth, self.flipped_at[var], var);
            if best.is_none_or(|best| rank < best) {
                best = Some(rank);
            }
            weighed += 1;
            if weighed == SAMPLE {
                break;
            }
        }
        best.map(|(.., var)| var)
    }

    /// How much a flip would add to the penalised excess.
    fn damage(&mut self, var: usize) -> f64 {
        let sign = if self.values[var] { -1 } else { 1 };
        let column = self.occurrences.of(var);
        self.work += column.len();
        let each = column.iter().map(|each| {
            let excess = self.excess[each.constraint];
            let growth = (excess + sign * each.change).max(0) - excess.max(0);
            growth as f64 * self.penalties[each.constraint]
        });
        each.sum()
    }

    fn flip(&mut self, var: usize) {
        self.values[var] ^= true;
        let sign = if self.values[var] { 1 } else { -1 };
        self.cost += sign * self.problem.costs[var];
        self.costly.set(var, sign * self.problem.costs[var] > 0);
        for each in self.occurrences.of(var) {
            self.excess[each.constraint] += sign * each.change;
            self.broken.set(each.constraint, self.excess[each.constraint] > 0);
        }
        self.flips += 1;
        self.flipped_at[var] = self.flips;
    }

    fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.rng.next_u32()) * count as u64) >> 32) as usize
    }
}
