//! Comparisons of the numbers on one or two cells.
//!
//! Of the placements that differ only in their number, at most one is made. So such a comparison is a small
//! table, and as clauses it lets an engine see each impossible number at once, which a weighted row hides.

use gridproof_program::{Relation, Var};

use super::Pass;
use super::budget::Grounded;
use super::formula::Formula;
use super::sums::Form;
use crate::model::Placement;

/// A table has at most so many pairs of numbers. Past that the weighted row is much smaller.
const MOST_PAIRS: usize = 1024;

/// Placements that differ only in their number, each with its weight.
type Choices = [(Var, i64)];

/// Whether `constant`, and the weight of the choice that is made if one is, add up to a sum that `passes`.
fn allowing(choices: &Choices, constant: i64, passes: &impl Fn(i64) -> bool) -> Formula {
    let unlike_none =
        choices.iter().filter(|(_, weight)| passes(constant + weight) != passes(constant));
    let vars = unlike_none.map(|&(var, _)| var);
    if passes(constant) { Formula::at_most(0, vars) } else { Formula::some_of(vars) }
}

impl Pass<'_> {
    /// The same for placements that differ only in their number.
    fn numbered_place(&self, var: Var) -> Option<Placement> {
        let placement = self.tables.placements.list.get(var.index())?;
        self.model
            .piece_of(placement.kind)
            .numbers
            .as_ref()
            .map(|_| Placement { number: 0, ..placement })
    }

    /// The least and the greatest value of a merged form, given that a piece has one number.
    pub fn reachable(&self, form: &Form) -> (i64, i64) {
        let place = |term: &(Var, i64)| self.numbered_place(term.0);
        let choices = form.terms.chunk_by(|a, b| place(a).is_some() && place(a) == place(b));
        choices.fold((form.constant, form.constant), |(least, most), choices| {
            let weights = choices.iter().map(|term| term.1);
            (least + weights.clone().fold(0, i64::min), most + weights.fold(0, i64::max))
        })
    }

    /// The terms of a weighted form on one or two numbers, apart. The second list may be empty.
    #[inline]
    pub fn numbers_in<'f>(&self, form: &'f Form) -> Option<[&'f Choices; 2]> {
        if !self.tables.placements.has_numbers
            || form.terms.iter().all(|(_, weight)| weight.abs() == 1)
        {
            return None;
        }
        let place = |term: &(Var, i64)| self.numbered_place(term.0);
        let mut lists = form.terms.chunk_by(|a, b| place(a) == place(b));
        let both = [lists.next()?, lists.next().unwrap_or_default()];
        let are_numbers =
            both.iter().flat_map(|list| list.first()).all(|term| place(term).is_some());
        (are_numbers && lists.next().is_none() && both[0].len() * both[1].len() <= MOST_PAIRS)
            .then_some(both)
    }

    /// `form RELATION 0` as a clause or as literals, if it speaks of one number.
    #[inline]
    pub fn on_one_number(&self, form: &Form, relation: Relation) -> Option<Formula> {
        let [choices, []] = self.numbers_in(form)? else { return None };
        let passes = |sum: i64| {
            (sum <= 0 || relation == Relation::AtLeast)
                && (sum >= 0 || relation == Relation::AtMost)
        };
        Some(allowing(choices, form.constant, &passes))
    }

    /// For a form on two numbers: what each choice for one of them leaves to the other.
    #[inline]
    pub fn by_cases(
        &mut self,
        form: &Form,
        passes: impl Fn(i64) -> bool,
    ) -> Grounded<Option<Formula>> {
        let Some([first, second]) = self.numbers_in(form) else { return Ok(None) };
        self.budget.spend(8 * first.len() * second.len())?;
        let cases = [(first, second), (second, first)].map(|(own, other)| {
            let left = |weight: i64| allowing(other, form.constant + weight, &passes);
            let none = Formula::some_of(own.iter().map(|&(var, _)| var)).or(left(0));
            Formula::all(
                own.iter().map(|&(var, weight)| Formula::at_most(0, [var]).or(left(weight))),
            )
            .and(none)
        });
        Ok(Some(Formula::all(cases)))
    }
}
