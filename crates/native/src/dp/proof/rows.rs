//! The open constraints in a proof, each stated over how much its tables help it.
//!
//! A table helps a need by its true weight, and a cap by what it leaves of the limit. So more help is better for both.

use rustc_hash::FxHashMap;

use super::sums::{Sum, halving_weights};
use crate::dp::field::{Field, Kind};
use crate::dp::forest::JoinContext;
use crate::dp::prices::Prices;
use crate::dp::semiring::Semiring;
use crate::dp::table::{Key, Table};
use crate::problem::Lit;
use crate::proof::{Definition, Id, Log, Obligation, TRIVIAL, Term, named};

/// The fields and their prices, as the joins have them.
#[derive(Clone, Copy)]
pub(super) struct Pricing<'a> {
    pub fields: &'a [Field],
    prices: &'a Prices,
    /// As the [`Rows`] have it.
    pub prohibitive: i128,
}

impl Pricing<'_> {
    pub fn scale(self) -> i128 {
        self.prices.scale().into()
    }

    /// What a unit of help is worth to a constraint.
    pub fn price(self, id: usize) -> i128 {
        self.prices.of(id).abs().into()
    }

    /// The same for any field of a table. A true value counts as help, at the table's own price.
    pub fn price_in<M: Clone>(self, table: &Table<M>, id: usize) -> i128 {
        self.price(id) + i128::from(table.value_price(id as u32))
    }
}

/// How much a key helps the constraint whose field starts at `shift`.
pub(super) fn help_of(key: Key, field: &Field, shift: u32) -> i128 {
    let value = ((key & field.mask(shift)) >> shift) as i64;
    if field.kind == Kind::Cap { field.limit - value } else { value }.into()
}

/// A literal that is true where a table helps by more than some amount.
#[derive(Clone, Copy)]
pub(super) struct Excess {
    pub lit: Lit,
    pub definition: Definition,
}

/// How much one table helps one constraint.
#[derive(Clone, Default)]
pub(super) struct Help {
    pub sum: Sum,
    excesses: FxHashMap<i128, Excess>,
}

impl From<Sum> for Help {
    fn from(sum: Sum) -> Self {
        Self { sum, excesses: FxHashMap::default() }
    }
}

impl Help {
    pub fn of_variable(
        obligation: Obligation<'_>,
        fields: &[Field],
        id: usize,
        var: usize,
    ) -> Self {
        if fields[id].kind == Kind::Value {
            return Sum::of(obligation.names[var], 1).into();
        }
        let constraint = obligation.problem.constraint(id);
        let at = constraint.lits.partition_point(|lit| lit.var() < var);
        let (lit, weight) = (named(obligation.names, constraint.lits[at]), constraint.weights[at]);
        let constant = if fields[id].kind == Kind::Cap { fields[id].limit - weight } else { 0 };
        Sum { constant: constant.into(), ..Sum::of(lit, weight.into()) }.into()
    }

    /// The literal that a variable has the value in a key, if it is the help of one.
    pub fn value(&self, key: Key, shift: u32) -> Lit {
        if key >> shift & 1 == 1 { self.sum.terms[0].0 } else { !self.sum.terms[0].0 }
    }

    /// `None` where it cannot help by more. The amount is one that a state of its table has.
    pub fn excess(&self, amount: i128) -> Option<Excess> {
        match self.sum.terms[..] {
            [(lit, _)] => (amount <= self.sum.constant)
                .then_some(Excess { lit, definition: Definition::default() }),
            _ => self.excesses.get(&amount).copied(),
        }
    }

    /// The constraint that it helps by no more than `amount`, unless its excess is true.
    pub fn at_most(&self, amount: i128) -> Id {
        self.excess(amount).map_or(TRIVIAL, |excess| excess.definition.if_false)
    }

    pub fn define_excess(&mut self, log: &mut Log<'_>, amount: i128) {
        if self.sum.terms.len() > 1 && amount < self.sum.most() {
            self.excesses.entry(amount).or_insert_with(|| {
                let lit = log.fresh();
                Excess {
                    lit,
                    definition: log.define(lit, &self.sum.terms, amount + 1 - self.sum.constant),
                }
            });
        }
    }
}

pub(super) struct Rows {
    /// Each constraint over its tables' help, until it is closed.
    pub ids: Vec<Id>,
    /// The terms of the needs that are no clauses.
    counted: FxHashMap<usize, Vec<Term>>,
    /// The constraints with a price.
    pub priced: Vec<usize>,
    /// Those before it are not ours to delete.
    first_own: Id,
    /// More than all other terms of a state's inequality can make up for, with or without prices.
    pub prohibitive: i128,
}

impl Rows {
    pub fn new<T: Semiring>(
        log: &Log<'_>,
        obligation: Obligation<'_>,
        context: &JoinContext<T>,
        most_holders: u32,
    ) -> Self {
        let (problem, fields) = (obligation.problem, &context.fields);
        let counters =
            (0..fields.len()).filter(|&id| fields[id].kind == Kind::Need && !fields[id].is_flag());
        let terms = |id| {
            problem
                .constraint(id)
                .terms()
                .map(|(lit, weight)| (named(obligation.names, lit), weight.into()))
        };
        let largest_limit = fields.iter().map(|field| field.limit).max().unwrap_or(0);
        // The last holder of a value makes up for the prices of all others.
        let units = (i128::from(Key::BITS) * i128::from(largest_limit)).max(most_holders as i128);
        let most_priced = units * i128::from(context.prices.ceiling());
        let mut rows = Self {
            ids: obligation.rows.to_vec(),
            counted: counters.map(|id| (id, terms(id).collect())).collect(),
            priced: Vec::new(),
            first_own: log.next_id(),
            prohibitive: i128::from(problem.ceiling()) + most_priced,
        };
        rows.note_prices(&context.prices);
        rows
    }

    pub fn pricing<'a, T: Semiring>(&self, context: &'a JoinContext<T>) -> Pricing<'a> {
        Pricing { fields: &context.fields, prices: &context.prices, prohibitive: self.prohibitive }
    }

    pub fn note_prices(&mut self, prices: &Prices) {
        self.priced = (0..self.ids.len())
            .filter(|&id| self.ids[id] != TRIVIAL && prices.of(id) != 0)
            .collect();
    }

    /// What a state's cost rises by where its table helps more than it says.
    pub fn penalty(&self, field: &Field) -> i128 {
        field.repair.map_or(self.prohibitive, |(_, price)| price.into())
    }

    /// Replaces a constraint's id, and notes the old one in `garbage`.
    fn replace(&mut self, id: usize, new: Id, garbage: &mut Vec<Id>) -> Id {
        let old = std::mem::replace(&mut self.ids[id], new);
        garbage.extend((old >= self.first_own).then_some(old));
        old
    }

    /// Closes a constraint that two tables alone hold, and returns it.
    pub fn close(&mut self, id: usize, garbage: &mut Vec<Id>) -> Id {
        self.replace(id, TRIVIAL, garbage)
    }

    /// States a constraint over the help of two tables together. Returns that help, and the constraint
    /// that it is no more than theirs.
    pub fn merge(
        &mut self,
        log: &mut Log<'_>,
        id: usize,
        field: &Field,
        [one, other]: [&Help; 2],
        garbage: &mut Vec<Id>,
    ) -> (Help, Id) {
        let (mut both, row, limit) =
            (one.sum.plus(&other.sum), self.ids[id], i128::from(field.limit));
        let (sum, link, row) = match field.kind {
            Kind::Cap => {
                both.constant -= limit;
                garbage.push(log.implied(both.times(1), -both.constant, row));
                let (sum, equality) = both.in_binary(log);
                garbage.push(equality.at_least_old);
                (sum, equality.at_most_old, log.sum([(row, 1), (equality.at_least_old, 1)]))
            }
            Kind::Need if field.is_flag() => {
                let either = log.fresh();
                let Definition { if_true, if_false } = log.define(either, &both.terms, 1);
                garbage.push(if_false);
                (
                    Sum::of(either, 1),
                    if_true,
                    log.begin_sum([(row, 1), (if_false, 1)]).word(" s").derive(),
                )
            }
            _ => self.least_needed(log, id, &both, limit),
        };
        self.replace(id, row, garbage);
        garbage.push(link);
        (sum.into(), link)
    }

    /// The help that the other tables leave to these two, which is no more than theirs and no more than the limit.
    /// Returns it with the link and the new constraint.
    fn least_needed(
        &mut self,
        log: &mut Log<'_>,
        id: usize,
        both: &Sum,
        limit: i128,
    ) -> (Sum, Id, Id) {
        let (old, terms) = (self.ids[id], self.counted.entry(id).or_default());
        terms.retain(|term| !both.terms.contains(term));
        let (mut sum, mut rest, mut steps) = (Sum::default(), both.terms.to_vec(), Vec::new());
        let (mut link, mut row) = (TRIVIAL, TRIVIAL);
        for (weight, later) in halving_weights(limit) {
            let bit = log.fresh();
            steps.extend([link, row]);
            link = log.redundant(rest.iter().copied().chain([(bit, -weight)]), 0, !bit);
            terms.push((bit, weight));
            row = log.redundant_by(terms.iter().copied(), limit - later, bit, |log, lacking| {
                let surplus = log.sum([(lacking, 1), (old, 1)]);
                log.implied(rest.iter().copied(), weight, surplus);
            });
            rest.push((bit, -weight));
            sum.terms.push((bit, weight));
        }
        log.delete(&mut steps);
        (sum, link, row)
    }
}
