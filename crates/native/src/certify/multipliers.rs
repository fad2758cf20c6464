//! Lagrangian multipliers for what a partial assignment leaves of a problem.
//!
//! They are found in floating point, by Barahona and Anbil's volume algorithm, and then rounded. Any
//! multipliers give a valid bound, and proofs compute it from the rounded ones, in integers.

use gridproof_program::Request;

use super::Obligation;
use crate::problem::Problem;

/// Keeps a sum of multiples of rows within an `i128`.
const LARGEST: f64 = (1_u64 << 36) as f64;

/// A multiplier for each constraint of a problem.
#[derive(Clone)]
pub(super) struct Multipliers {
    values: Vec<f64>,
    /// The common denominator of the rounded multipliers.
    pub scale: i128,
}

/// How long to look for better multipliers.
#[derive(Clone, Copy)]
pub(super) struct SubgradientEffort {
    rounds: usize,
    /// The rounds without progress after which the step shrinks.
    patience: usize,
    /// The share of the newest subgradient in the direction.
    novelty: f64,
}

impl SubgradientEffort {
    /// From scratch.
    const THOROUGH: Self = Self { rounds: 2000, patience: 20, novelty: 0.05 };
    /// From the multipliers of a similar assignment.
    pub const BRIEF: Self = Self { rounds: 30, patience: 3, novelty: 0.3 };
}

/// The open constraints over the free variables, as `Σ weight·variable >= rhs`.
#[derive(Default)]
struct Rest {
    ids: Vec<usize>,
    rhs: Vec<f64>,
    ends: Vec<usize>,
    terms: Vec<(u32, f64)>,
    costs: Vec<f64>,
}

impl Rest {
    fn new(problem: &Problem, values: &[Option<bool>]) -> Self {
        let mut rest = Self::default();
        let mut numbers = vec![0; values.len()];
        for var in (0..values.len()).filter(|&var| values[var].is_none()) {
            numbers[var] = rest.costs.len() as u32;
            rest.costs.push(problem.costs[var] as f64);
        }
        for (id, constraint) in problem.constraints().enumerate() {
            let (start, mut need, mut negative) = (rest.terms.len(), constraint.degree, 0);
            for (lit, weight) in constraint.terms() {
                match values[lit.var()] {
                    Some(value) if value == lit.is_positive() => need -= weight,
                    Some(_) => {}
                    None if lit.is_positive() => {
                        rest.terms.push((numbers[lit.var()], weight as f64))
                    }
                    None => {
                        negative += weight;
                        rest.terms.push((numbers[lit.var()], -weight as f64));
                    }
                }
                if need <= 0 {
                    break;
                }
            }
            if need <= 0 {
                rest.terms.truncate(start);
                continue;
            }
            rest.ids.push(id);
            rest.rhs.push((need - negative) as f64);
            rest.ends.push(rest.terms.len());
        }
        rest
    }

    fn rows(&self) -> impl Iterator<Item = (&[(u32, f64)], f64)> {
        let starts = std::iter::once(0).chain(self.ends.iter().copied());
        let spans = starts.zip(&self.ends).map(|(start, &end)| &self.terms[start..end]);
        spans.zip(self.rhs.iter().copied())
    }

    /// The bound that the multipliers give. It leaves the reduced costs in `reduced`.
    fn bound(&self, multipliers: &[f64], reduced: &mut Vec<f64>) -> f64 {
        reduced.clone_from(&self.costs);
        let mut bound = 0.0;
        for ((terms, rhs), &multiplier) in self.rows().zip(multipliers).filter(|row| *row.1 > 0.0) {
            bound += multiplier * rhs;
            terms.iter().for_each(|&(var, weight)| reduced[var as usize] -= multiplier * weight);
        }
        bound + reduced.iter().map(|cost| cost.min(0.0)).sum::<f64>()
    }

    /// Moves `direction` a share of the way to the subgradient at these reduced costs.
    fn turn(&self, direction: &mut [f64], reduced: &[f64], share: f64) {
        for ((terms, rhs), direction) in self.rows().zip(direction) {
            let taken = |&(var, weight): &(u32, f64)| match reduced[var as usize] < 0.0 {
                true => weight,
                false => 0.0,
            };
            *direction += share * (rhs - terms.iter().map(taken).sum::<f64>() - *direction);
        }
    }
}

impl Multipliers {
    /// Those that come closest to a goal before anything is assigned.
    pub fn for_goal(&Obligation { problem, target, request, .. }: &Obligation<'_>) -> Self {
        let constraints = problem.num_constraints();
        let scale = (16 * constraints).next_power_of_two() as i128;
        let mut multipliers = Self { values: vec![0.0; constraints], scale };
        let unassigned = vec![None; problem.num_vars()];
        multipliers.improve(problem, &unassigned, target, SubgradientEffort::THOROUGH, request);
        multipliers
    }

    /// A constraint's multiplier, times the scale.
    pub fn rounded(&self, id: usize) -> i128 {
        (self.values[id] * self.scale as f64).round().min(LARGEST) as i128
    }

    /// Tries to show that the free variables cost at least `least`.
    pub fn improve(
        &mut self,
        problem: &Problem,
        values: &[Option<bool>],
        least: i64,
        pace: SubgradientEffort,
        request: &Request<'_>,
    ) {
        let (rest, least) = (Rest::new(problem, values), least as f64);
        let mut best: Vec<f64> = rest.ids.iter().map(|&id| self.values[id]).collect();
        let (mut trial, mut direction) = (best.clone(), vec![0.0; best.len()]);
        let mut reduced = Vec::new();
        let mut bound = rest.bound(&best, &mut reduced);
        rest.turn(&mut direction, &reduced, 1.0);
        let (mut stride, mut idle) = (0.5, 0);
        for round in 1..=pace.rounds {
            let can_move = |&(&way, &at): &(&f64, &f64)| way > 0.0 || at > 0.0;
            let norm: f64 =
                direction.iter().zip(&best).filter(can_move).map(|it| it.0 * it.0).sum();
            let is_over = bound > least - 0.95 || norm < 1e-12 || stride < 1e-4;
            if is_over || round % 8 == 0 && request.should_stop() {
                break;
            }
            let step = stride * (least - bound) / norm;
            for ((trial, best), direction) in trial.iter_mut().zip(&best).zip(&direction) {
                *trial = (best + step * direction).max(0.0);
            }
            let reached = rest.bound(&trial, &mut reduced);
            rest.turn(&mut direction, &reduced, pace.novelty.max(1.0 / (round + 1) as f64));
            if reached > bound {
                (bound, stride, idle) = (reached, f64::min(stride * 1.1, 2.0), 0);
                std::mem::swap(&mut best, &mut trial);
            } else if idle == pace.patience {
                (stride, idle) = (stride * 0.66, 0);
            } else {
                idle += 1;
            }
        }
        self.values.fill(0.0);
        rest.ids.iter().zip(best).for_each(|(&id, value)| self.values[id] = value);
    }
}
