//! Weighted rows as multiple-choice knapsacks, propagated by dynamic programming over their sums (Trick).
//!
//! Where columns of a row exclude each other, its least and greatest sums say next to nothing. Here each set of
//! such columns is one choice, and an option stays only if some options of the others bring it to an allowed sum.

use std::collections::HashSet;

use super::domains::{Conflict, Domains};
use super::model::Range;

/// Bit `k` stands for the sum that is `k` above the least.
type Sums = u128;

/// Columns of which at most one is 1. What an option adds is counted from the lightest.
struct Choice {
    options: Vec<(usize, u32)>,
    /// What it adds if all are 0, unless a row forbids that.
    none: Option<u32>,
}

struct Knapsack {
    choices: Vec<Choice>,
    allowed: Sums,
}

pub(super) struct Knapsacks {
    all: Vec<Knapsack>,
    of_column: Vec<Vec<usize>>,
}

impl Knapsacks {
    pub fn new(domains: &Domains<'_>) -> Self {
        let model = domains.model;
        let is_covering = |row: &&Range| row.lower == Some(1) && row.is_unit();
        let covers = model.rows.iter().filter(is_covering).map(|row| &row.terms[..]).collect();
        let weighted = model.rows.iter().filter(|row| row.terms.iter().any(|it| it.1.abs() > 1));
        let all: Vec<_> = weighted.filter_map(|row| Knapsack::new(row, domains, &covers)).collect();
        let mut of_column = vec![Vec::new(); model.width()];
        for (at, knapsack) in all.iter().enumerate() {
            let options = knapsack.choices.iter().flat_map(|choice| &choice.options);
            options.for_each(|&(column, _)| of_column[column].push(at));
        }
        Self { all, of_column }
    }

    /// Fixes what follows from the columns that were fixed after the first `known`.
    pub fn propagate(&self, domains: &mut Domains<'_>, mut known: usize) -> Result<(), Conflict> {
        while !self.all.is_empty() && known < domains.fixed().len() {
            let new = domains.fixed()[known..].iter();
            let mut touched: Vec<usize> =
                new.flat_map(|it| &self.of_column[it.0]).copied().collect();
            known = domains.fixed().len();
            touched.sort_unstable();
            touched.dedup();
            touched.into_iter().try_for_each(|at| self.all[at].propagate(domains))?;
        }
        Ok(())
    }
}

impl Knapsack {
    /// `None` if its sums do not fit in [`Sums`], or if its least or greatest sum tells all.
    fn new(row: &Range, domains: &Domains<'_>, covers: &HashSet<&[(usize, i64)]>) -> Option<Self> {
        let (mut left, mut choices, mut least, mut span) = (row.terms.clone(), Vec::new(), 0, 0);
        while let Some(&(first, _)) = left.first() {
            let has = |set: &Range, column| set.terms.binary_search(&(column, 1)).is_ok();
            let rows = domains.column(first).iter().map(|&(row, _)| &domains.model.rows[row]);
            let packings = rows.filter(|set| set.upper == Some(1) && set.is_unit()).map(|set| {
                let shared = left.iter().filter(|term| has(set, term.0)).count();
                (shared == set.terms.len() && covers.contains(&set.terms[..]), shared, set)
            });
            let best = packings.max_by_key(|&(is_exact, shared, _)| (is_exact, shared));
            let is_member = |column| column == first || best.is_some_and(|it| has(it.2, column));
            let terms: Vec<_> = left.extract_if(.., |term| is_member(term.0)).collect();
            let none = Some(0).filter(|_| !best.is_some_and(|(is_exact, ..)| is_exact));
            let weights = terms.iter().map(|&(_, weight)| weight).chain(none);
            let (lightest, heaviest) = (weights.clone().min()?, weights.max()?);
            (least, span) = (least + lightest, span + heaviest - lightest);
            if span >= Sums::BITS.into() {
                return None;
            }
            let above = |weight: i64| (weight - lightest) as u32;
            let options = terms.iter().map(|&(column, weight)| (column, above(weight))).collect();
            choices.push(Choice { options, none: none.map(above) });
        }
        let admitted = (0..=span).filter(|sum| row.admits(least + sum));
        let allowed = admitted.fold(0, |sums: Sums, sum| sums | 1 << sum);
        let tells_more = choices.len() < row.terms.len() || row.lower.and(row.upper).is_some();
        tells_more.then_some(Self { choices, allowed })
    }

    fn propagate(&self, domains: &mut Domains<'_>) -> Result<(), Conflict> {
        // For each choice, the sums of it and those before it from which an allowed one can be reached.
        let mut wanted = vec![self.allowed];
        for choice in self.choices.iter().rev() {
            let later = wanted[wanted.len() - 1];
            wanted.push(choice.open(domains).fold(0, |sums, weight| sums | later >> weight));
        }
        if wanted.pop().is_some_and(|from_the_start| from_the_start & 1 == 0) {
            return Err(Conflict);
        }
        let mut reached: Sums = 1;
        for (choice, wanted) in self.choices.iter().zip(wanted.into_iter().rev()) {
            domains.work += 2 * choice.options.len();
            let fits = |weight: u32| reached << weight & wanted != 0;
            for &(column, weight) in &choice.options {
                if domains.is_free(column) && !fits(weight) {
                    domains.fix(column, false)?;
                }
            }
            if let ([(only, _)], Some(false)) = (&choice.options[..], choice.none.map(fits)) {
                domains.demand(*only, true)?;
            }
            reached = choice.open(domains).fold(0, |sums, weight| sums | reached << weight);
        }
        Ok(())
    }
}

impl Choice {
    /// What it may still add. Once a column is 1, its packing row has made the others 0.
    fn open(&self, domains: &Domains<'_>) -> impl Iterator<Item = u32> {
        let value = |column: usize| domains.values[column];
        let is_made = self.options.iter().any(|&(column, _)| value(column) == Some(true));
        let options = self.options.iter().filter(move |&&(column, _)| value(column) != Some(false));
        options.map(|&(_, weight)| weight).chain(self.none.filter(|_| !is_made))
    }
}
