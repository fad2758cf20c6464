//! Mixed-integer rounding of a sum of rows, in exact integers. Cover, Chvátal–Gomory and Gomory's mixed-integer cuts are all of this kind.
//!
//! The sum `Σ a·ℓ >= b` is over the literals that are small at the relaxed point, so `a` has either sign. With a divisor `δ` and
//! `r = b mod δ`, it implies `Σ (r·⌊a/δ⌋ + min(a mod δ, r))·ℓ >= r·⌈b/δ⌉`. A row's surplus is a whole number too, and is rounded alike.

use std::sync::Arc;

use super::pool::Inequality;
use crate::problem::{Lit, Problem};
use crate::proof::{Id, Log, Term, named};

/// A cut's weights are scaled down to this, which has many divisors.
const HEAVIEST: i128 = 55_440;

#[derive(Clone, Copy)]
pub(super) struct Multiple {
    pub row: u32,
    pub times: i128,
    /// An equality has none.
    pub has_surplus: bool,
}

pub(super) struct Rounding {
    pub multiples: Vec<Multiple>,
    pub divisor: i128,
    /// For each variable, whether it is nearer 1 than 0. Those that are `flipped` count as the opposite.
    pub is_high: Arc<[bool]>,
    pub flipped: Vec<usize>,
}

/// A linear expression over variables, which is to be at least 0.
pub(super) struct Sum {
    weights: Vec<i128>,
    vars: Vec<usize>,
    constant: i128,
}

/// The cut before it is scaled.
struct Exact {
    terms: Vec<Term>,
    degree: i128,
    remainder: i128,
    /// The remainder of each literal whose weight was rounded down.
    rests: Vec<Term>,
}

/// The way from an exact cut to small weights: lighten some literals, divide, saturate, and divide again.
struct Scaling {
    lightened: Vec<Term>,
    divisors: [i128; 2],
    cut: Inequality,
}

/// A weight after the rounding.
#[inline]
pub(super) fn rounded(weight: i128, divisor: i128, remainder: i128) -> i128 {
    let whole = weight.div_euclid(divisor);
    remainder * whole + (weight - whole * divisor).min(remainder)
}

impl Sum {
    pub fn new(num_vars: usize) -> Self {
        Self { weights: vec![0; num_vars], vars: Vec::new(), constant: 0 }
    }

    #[inline]
    fn add(&mut self, lit: Lit, weight: i128) {
        if self.weights[lit.var()] == 0 {
            self.vars.push(lit.var());
        }
        self.weights[lit.var()] += if lit.is_positive() { weight } else { -weight };
        self.constant += if lit.is_positive() { 0 } else { weight };
    }

    fn add_row(&mut self, problem: &Problem, id: u32, times: i128) {
        let row = problem.constraint(id as usize);
        row.terms().for_each(|(lit, weight)| self.add(lit, times * i128::from(weight)));
        self.constant -= times * i128::from(row.degree);
    }

    /// Empties it into terms and a degree. `is_negated` says which literal of a variable with some weight to take.
    fn take(&mut self, is_negated: impl Fn(usize, i128) -> bool) -> (Vec<Term>, i128) {
        let (mut terms, mut degree) =
            (Vec::with_capacity(self.vars.len()), -std::mem::take(&mut self.constant));
        for var in self.vars.drain(..) {
            match std::mem::take(&mut self.weights[var]) {
                0 => {}
                weight if is_negated(var, weight) => {
                    terms.push((Lit::new(var, false), -weight));
                    degree -= weight;
                }
                weight => terms.push((Lit::new(var, true), weight)),
            }
        }
        (terms, degree)
    }
}

impl Rounding {
    pub fn rows(&self) -> impl Iterator<Item = usize> + '_ {
        self.multiples.iter().map(|it| it.row as usize)
    }

    /// The cut, unless the rounding gives nothing or more than `longest` terms. `sum` is empty before and after.
    pub fn cut(&self, problem: &Problem, sum: &mut Sum, longest: usize) -> Option<Inequality> {
        let scaling = self.scale(&self.round(problem, sum)?, longest)?;
        Some(scaling.cut)
    }

    /// What the cut takes off for each unit of a row's surplus.
    fn discount(&self, multiple: &Multiple, remainder: i128) -> i128 {
        if multiple.has_surplus { (multiple.times + remainder - self.divisor).max(0) } else { 0 }
    }

    fn round(&self, problem: &Problem, sum: &mut Sum) -> Option<Exact> {
        self.multiples.iter().for_each(|it| sum.add_row(problem, it.row, it.times));
        let (mut rests, degree) =
            sum.take(|var, _| self.is_high[var] != self.flipped.contains(&var));
        let remainder = Some(degree.rem_euclid(self.divisor)).filter(|&it| it > 0)?;
        rests.retain_mut(|(lit, weight)| {
            sum.add(*lit, rounded(*weight, self.divisor, remainder));
            *weight = weight.rem_euclid(self.divisor);
            (1..remainder).contains(weight)
        });
        sum.constant -= rounded(degree, self.divisor, remainder);
        for multiple in self.multiples.iter().filter(|it| self.discount(it, remainder) > 0) {
            sum.add_row(problem, multiple.row, -self.discount(multiple, remainder));
        }
        let (terms, degree) = sum.take(|_, weight| weight < 0);
        (degree > 0).then_some(Exact { terms, degree, remainder, rests })
    }

    /// A weight is rounded down where that costs the point little, and else up.
    fn scale(&self, exact: &Exact, longest: usize) -> Option<Scaling> {
        let heaviest = exact.terms.iter().map(|term| term.1).max()?.min(exact.degree);
        let (unit, mut degree) = (((heaviest + HEAVIEST / 2) / HEAVIEST).max(1), exact.degree);
        let (mut terms, mut lightened) = (Vec::new(), Vec::new());
        for &(lit, weight) in &exact.terms {
            let (whole, rest) = (weight / unit, weight % unit);
            let is_high = self.is_high[lit.var()] == lit.is_positive();
            let is_lightened = rest > 0 && weight < heaviest && (is_high || 256 * rest < unit);
            if is_lightened {
                lightened.push((lit, rest));
                degree -= rest;
            }
            terms.extend(
                Some((lit, whole + i128::from(rest > 0 && !is_lightened))).filter(|it| it.1 > 0),
            );
        }
        if degree <= 0 || terms.len() > longest {
            return None;
        }
        let degree = i64::try_from((degree + unit - 1) / unit).ok()?;
        let mut terms = Vec::from_iter(
            terms.into_iter().map(|(lit, weight)| (lit, weight.min(degree.into()) as i64)),
        );
        let common = terms.iter().map(|term| term.1).fold(0, crate::problem::common_divisor).max(1);
        terms.iter_mut().for_each(|term| term.1 /= common);
        terms.sort_unstable();
        let cut = Inequality { terms, degree: (degree + common - 1) / common };
        Some(Scaling { lightened, divisors: [unit, common.into()], cut })
    }

    /// The exact cut is a split cut. Were it false, the sum with whole weights would lie below `⌈b/δ⌉`, and there the rows imply the cut.
    pub fn derive(
        &self,
        log: &mut Log<'_>,
        problem: &Problem,
        (names, rows): (&[Lit], &[Id]),
    ) -> Id {
        let exact =
            self.round(problem, &mut Sum::new(problem.num_vars())).expect("it gave a cut before");
        let Scaling { lightened, divisors, .. } =
            self.scale(&exact, usize::MAX).expect("it gave a cut before");
        let name = |&(lit, weight): &Term| (named(names, lit), weight);
        let (discounted, plain): (Vec<&Multiple>, _) =
            self.multiples.iter().partition(|it| self.discount(it, exact.remainder) > 0);
        let cut =
            log.by_contradiction(exact.terms.iter().map(name), exact.degree, |log, negation| {
                let surpluses =
                    discounted.iter().map(|it| (rows[it.row as usize], self.divisor - it.times));
                let below = log.begin_sum(surpluses.chain([(negation, 1)]));
                let below = below
                    .add_literals(exact.rests.iter().map(name))
                    .divide(exact.remainder)
                    .derive();
                let sum = plain.iter().map(|it| (rows[it.row as usize], it.times));
                log.sum(sum.chain([(below, self.divisor - exact.remainder), (negation, 1)]))
            });
        log.stats.add("rounding cuts", 1);
        let lighter = log
            .begin_sum([(cut, 1)])
            .add_literals(lightened.iter().map(name).map(|it| (!it.0, it.1)));
        lighter.divide(divisors[0]).word(" s").divide(divisors[1]).derive()
    }
}
