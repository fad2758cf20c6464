//! Looks for roundings that cut the relaxed point off: of single weighted rows, and of the sums that the basis gives.

use std::sync::Arc;

use super::pool::{Inequality, Pool};
use super::rounding::{Multiple, Rounding, Sum, rounded};
use crate::problem::{Constraint, Lit, Problem};
use crate::simplex::Simplex;

/// The binary places of a multiplier. Heavier rows would take a sum out of range.
const PLACES: u32 = 40;
/// A cut must be so far from the point, and at no smaller an angle than this cosine to a better one.
const LEAST_EFFICACY: f64 = 1e-3;
const MOST_PARALLEL: f64 = 0.9;
/// A value must be so far from 0 and 1 for its sum to be rounded.
const LEAST_FRACTION: f64 = 0.02;
const SUMS_PER_ROUND: usize = 100;
/// The fractional literals of a row that are tried, for their weight as the divisor and for their other side.
const TRIED_PER_ROW: usize = 8;

pub(super) struct Separator {
    point: Vec<f64>,
    is_high: Arc<[bool]>,
    sum: Sum,
    /// Each with its efficacy and its length.
    found: Vec<(f64, f64, Inequality, Rounding)>,
    pub work: u64,
}

impl Separator {
    pub fn new(point: Vec<f64>) -> Self {
        let is_high = point.iter().map(|&value| value > 0.5).collect();
        Self {
            is_high,
            sum: Sum::new(point.len()),
            found: Vec::new(),
            work: 5 * point.len() as u64,
            point,
        }
    }

    fn value(&self, lit: Lit) -> f64 {
        if lit.is_positive() { self.point[lit.var()] } else { 1.0 - self.point[lit.var()] }
    }

    fn offer(&mut self, problem: &Problem, rounding: Rounding, longest: usize) {
        self.work += rounding
            .rows()
            .map(|id| 50 + 15 * problem.constraint(id).lits.len() as u64)
            .sum::<u64>();
        let Some(cut) = rounding.cut(problem, &mut self.sum, longest) else { return };
        let held: f64 =
            cut.terms.iter().map(|&(lit, weight)| weight as f64 * self.value(lit)).sum();
        let length =
            cut.terms.iter().map(|term| (term.1 as f64).powi(2)).sum::<f64>().sqrt().max(1.0);
        let efficacy = (cut.degree as f64 - held) / length;
        self.work += 60 * cut.terms.len() as u64;
        if efficacy > LEAST_EFFICACY {
            self.found.push((efficacy, length, cut, rounding));
        }
    }

    /// Marchand and Wolsey's choice of the divisor and the complemented literals. On a knapsack that gives lifted covers.
    pub fn round_row(&mut self, problem: &Problem, id: usize) {
        let row = problem.constraint(id);
        let fraction = |lit: Lit| self.value(lit).min(self.value(!lit));
        let mut tried = Vec::from_iter(row.terms().filter(|term| fraction(term.0) > 1e-4));
        tried.sort_by(|one, other| fraction(other.0).total_cmp(&fraction(one.0)));
        tried.truncate(TRIED_PER_ROW);
        self.work += 10 + 3 * row.lits.len() as u64;
        if tried.is_empty() || row.weights.iter().all(|&weight| weight == 1) {
            return;
        }
        let (mut best, mut divisor, mut flipped) = (0.0, 0, Vec::new());
        let heaviest = row.weights.iter().copied().max().unwrap_or(0);
        let mut divisors =
            Vec::from_iter(tried.iter().map(|term| term.1).chain([heaviest, heaviest + 1]));
        divisors.sort_unstable();
        divisors.dedup();
        // A cover takes in its fractional literals, whichever side they are nearer to.
        let high =
            tried.iter().filter(|term| self.value(term.0) > 0.5).map(|term| term.0.var()).collect();
        for sides in [Vec::new(), high] {
            for &other in &divisors {
                let efficacy = self.efficacy(row, other, &sides);
                if efficacy > best {
                    (best, divisor, flipped) = (efficacy, other, sides.clone());
                }
            }
        }
        if divisor == 0 {
            return;
        }
        for other in [2, 4, 8].map(|parts| divisor / parts) {
            let efficacy = self.efficacy(row, other, &flipped);
            (best, divisor) = if efficacy > best { (efficacy, other) } else { (best, divisor) };
        }
        for var in tried.iter().map(|term| term.0.var()) {
            let mut sides = Vec::from_iter(flipped.iter().copied().filter(|&it| it != var));
            sides.extend((sides.len() == flipped.len()).then_some(var));
            let efficacy = self.efficacy(row, divisor, &sides);
            (best, flipped) = if efficacy > best { (efficacy, sides) } else { (best, flipped) };
        }
        let multiples = vec![Multiple { row: id as u32, times: 1, has_surplus: false }];
        let rounding =
            Rounding { multiples, divisor: divisor.into(), is_high: self.is_high.clone(), flipped };
        self.offer(problem, rounding, usize::MAX);
    }

    /// About how far a rounding of one row lies from the point.
    fn efficacy(&mut self, row: Constraint<'_>, divisor: i64, flipped: &[usize]) -> f64 {
        self.work += 20 + 12 * row.lits.len() as u64;
        let is_low = |lit: Lit| {
            (self.is_high[lit.var()] != flipped.contains(&lit.var())) != lit.is_positive()
        };
        let degree =
            row.degree - row.terms().filter(|term| !is_low(term.0)).map(|term| term.1).sum::<i64>();
        if divisor < 2 || degree.rem_euclid(divisor) == 0 {
            return 0.0;
        }
        let round = |weight: i64| {
            rounded(weight.into(), divisor.into(), degree.rem_euclid(divisor).into()) as i64 as f64
        };
        let (mut lack, mut squares) = (round(degree), 1e-9);
        for (lit, weight) in row.terms() {
            let (lit, weight) =
                if is_low(lit) { (lit, round(weight)) } else { (!lit, round(-weight)) };
            (lack, squares) = (lack - weight * self.value(lit), squares + weight * weight);
        }
        lack / squares.sqrt()
    }

    /// Gomory's mixed-integer cuts, for the most fractional variables. It stops at so much work.
    pub fn round_basis(&mut self, problem: &Problem, simplex: &mut Simplex, effort: u64) {
        let mut basic =
            Vec::from_iter(simplex.basic_vars().map(|(at, value)| (at, value.min(1.0 - value))));
        basic.retain(|it| it.1 > LEAST_FRACTION);
        basic.sort_by(|one, other| other.1.total_cmp(&one.1));
        let (divisor, until) = (1_i128 << PLACES, self.work + effort);
        for (position, _) in basic.into_iter().take(SUMS_PER_ROUND) {
            let multiple = |(row, factor, twin): (u32, f64, Option<u32>)| {
                let near = factor - factor.round();
                let times = (near * divisor as f64).round() as i128;
                let (row, times) = match twin {
                    Some(twin) if times < 0 => (twin, -times),
                    _ => (row, times.rem_euclid(divisor)),
                };
                let is_in_range = problem.constraint(row as usize).degree < 1 << PLACES;
                (near.abs() > 1e-11 && is_in_range).then_some(Multiple {
                    row,
                    times,
                    has_surplus: twin.is_none(),
                })
            };
            let multiples =
                simplex.isolating_sum(position).into_iter().filter_map(multiple).collect();
            let rounding =
                Rounding { multiples, divisor, is_high: self.is_high.clone(), flipped: Vec::new() };
            self.offer(problem, rounding, 100 + self.point.len() / 8);
            if self.work > until {
                break;
            }
        }
    }

    /// Gives the pool the best cuts, and returns their number.
    pub fn select(&mut self, pool: &mut Pool) -> usize {
        self.found.sort_by(|one, other| other.0.total_cmp(&one.0));
        // For each variable, the cuts that were taken and hold it, each with its share of their direction.
        let (mut holders, mut taken) = (vec![Vec::new(); self.point.len()], 0);
        for (_, length, cut, rounding) in self.found.drain(..) {
            let signed = |&(lit, weight): &(Lit, i64)| {
                (lit.var(), if lit.is_positive() { weight } else { -weight } as f64 / length)
            };
            let mut cosines = vec![0.0; taken];
            for (var, share) in cut.terms.iter().map(signed) {
                holders[var]
                    .iter()
                    .for_each(|&(other, own): &(usize, f64)| cosines[other] += share * own);
                self.work += 10 + 2 * holders[var].len() as u64;
            }
            if cosines.iter().all(|&cosine| cosine < MOST_PARALLEL) {
                cut.terms
                    .iter()
                    .map(signed)
                    .for_each(|(var, share)| holders[var].push((taken, share)));
                pool.add(&cut, rounding);
                taken += 1;
            }
        }
        taken
    }
}
