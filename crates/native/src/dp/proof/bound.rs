//! The Lagrangian bound in a proof: each table's share, and their sum around the tables that a step is about.

use super::rows::{Help, Pricing, help_of};
use super::{Lemma, Mark, Writer, place};
use crate::dp::table::{Key, State, Table};
use crate::proof::{Id, Multiple, TRIVIAL, Term, Unproved};

/// A state's cost less the price of its help, in the prices' scale. Waste differs from this by a constant of the table.
pub(super) fn priced_cost(table: &Table<Mark>, state: &State<Mark>, pricing: Pricing<'_>) -> i128 {
    let helps = table
        .layout(pricing.fields)
        .map(|(id, field, shift)| pricing.price_in(table, id) * help_of(state.key, field, shift));
    pricing.scale() * i128::from(state.cost) - helps.sum::<i128>()
}

impl Lemma {
    /// The terms of the scaled cost less each help times its `price`, and what the helps' constants add to the degree.
    pub(super) fn priced_terms(
        &self,
        scale: i128,
        prices: impl Iterator<Item = i128>,
    ) -> (Vec<Term>, i128) {
        let (mut terms, mut offset): (Vec<_>, _) = (self.cost.times(scale).collect(), 0);
        for (Help { sum, .. }, price) in
            self.helps.iter().zip(prices).filter(|&(_, price)| price != 0)
        {
            terms.extend(sum.times(-price));
            offset += price * sum.constant;
        }
        (terms, offset)
    }

    /// What turns a state's inequality into one about its counters' help, for the constraints that are `wanted`.
    pub(super) fn counter_prices<'a>(
        &'a self,
        table: &'a Table<Mark>,
        key: Key,
        pricing: Pricing<'a>,
        wanted: impl Fn(usize) -> bool + 'a,
    ) -> impl Iterator<Item = Multiple> + 'a {
        let fields = table.layout(pricing.fields).zip(&self.helps);
        let counters = fields.filter(move |((id, field, _), _)| field.is_counter() && wanted(*id));
        counters.map(move |((id, field, shift), help)| {
            (help.at_most(help_of(key, field, shift)), pricing.price(id))
        })
    }

    /// What turns the blocks in a state's inequality into its values, each with this penalty.
    pub(super) fn values(&self, key: Key, penalty: i128) -> impl Iterator<Item = Multiple> {
        self.blocks.if_trues(key).map(move |id| (id, penalty))
    }

    /// The multiples that add up to: in this state, the table's priced cost is at least the state's.
    pub(super) fn priced_state<'a>(
        &'a self,
        table: &'a Table<Mark>,
        state: &State<Mark>,
        pricing: Pricing<'a>,
    ) -> impl Iterator<Item = Multiple> + 'a {
        let inequality = (state.mark.definition.if_true, pricing.scale());
        let values = self.values(state.key, pricing.scale() * pricing.prohibitive);
        self.counter_prices(table, state.key, pricing, |_| true).chain(values).chain([inequality])
    }
}

impl Writer<'_, '_> {
    /// That a table's priced cost is no less than that of its best state.
    fn share(&mut self, table: &Table<Mark>, pricing: Pricing<'_>) -> Id {
        let lemma = &self.lemmas[place(&table.states)];
        if let Some(known) = lemma.share.or((lemma.clause == TRIVIAL).then_some(TRIVIAL)) {
            return known;
        }
        let prices = table.boundary.iter().map(|&id| pricing.price_in(table, id as usize));
        let (mut terms, offset) = lemma.priced_terms(pricing.scale(), prices);
        let first = &table.states[0];
        let least_waste = table.states.iter().map(|state| state.waste).min().unwrap_or(0);
        let degree =
            priced_cost(table, first, pricing) - i128::from(first.waste - least_waste) + offset;
        let least: i128 = terms.iter().map(|term| term.1.min(0)).sum();
        terms.push((!self.cheaper.lit, (degree - least).max(1)));
        let share = self.log.by_contradiction(terms, degree, |log, lower| {
            let exclude =
                |state| log.sum(lemma.priced_state(table, state, pricing).chain([(lower, 1)]));
            let hints: Vec<_> = [lower]
                .into_iter()
                .chain(table.states.iter().map(exclude))
                .chain([lemma.clause])
                .collect();
            log.clause([], &hints)
        });
        *self.lemmas[place(&table.states)].share.insert(share)
    }

    /// The assumption, less the shares of all tables but those `inside`, plus the prices of the open constraints. So it
    /// is an upper bound on the priced cost of those tables.
    pub(super) fn outside(
        &mut self,
        tables: &[Option<Table<Mark>>],
        inside: &[usize],
        pricing: Pricing<'_>,
    ) -> Id {
        if !self.restated_costs.is_empty() {
            let old = self.limit;
            self.limit = self.log.sum(self.restated_costs.iter().chain([&old]).map(|&id| (id, 1)));
            self.restated_costs.push(old);
            self.log.delete(&mut self.restated_costs);
        }
        let others =
            tables.iter().flatten().filter(|table| !inside.contains(&place(&table.states)));
        let shares: Vec<_> = others.map(|table| (self.share(table, pricing), 1)).collect();
        let rows = self.rows.priced.iter().map(|&id| (self.rows.ids[id], pricing.price(id)));
        self.log.sum(shares.into_iter().chain(rows).chain([(self.limit, pricing.scale())]))
    }

    /// The clause against the assumption, once the bound has passed it.
    pub(super) fn refute_by_bound(
        &mut self,
        tables: &[Option<Table<Mark>>],
        pricing: Pricing<'_>,
    ) -> Id {
        let contradiction = self.outside(tables, &[], pricing);
        self.log.clause([!self.cheaper.lit], &[contradiction])
    }

    pub(super) fn write_pruning(
        &mut self,
        gap: i64,
        tables: &[Option<Table<Mark>>],
        pricing: Pricing<'_>,
    ) -> Result<(), Unproved> {
        let is_kept = |state: &&State<Mark>| state.waste <= gap;
        let pruned =
            || tables.iter().flatten().filter(|table| !table.states.iter().all(|it| is_kept(&it)));
        let mut clauses = Vec::new();
        for table in pruned() {
            self.log.check(self.request)?;
            let at = place(&table.states);
            let (outside, lemma) = (self.outside(tables, &[at], pricing), &self.lemmas[at]);
            let exclude = |state| {
                self.log.sum(lemma.priced_state(table, state, pricing).chain([(outside, 1)]))
            };
            let mut hints: Vec<_> =
                table.states.iter().filter(|it| !is_kept(it)).map(exclude).collect();
            self.log.stats.add("states cut", hints.len() as u64);
            let kept = table.states.iter().filter(is_kept).map(|state| state.mark.lit);
            clauses.push(
                self.log.clause(
                    kept.chain([!self.cheaper.lit]),
                    &[&hints[..], &[lemma.clause]].concat(),
                ),
            );
            hints.push(outside);
            self.log.delete(&mut hints);
        }
        // Until here, the shares were of the tables with all their states.
        for (table, clause) in pruned().zip(&mut clauses) {
            std::mem::swap(&mut self.lemmas[place(&table.states)].clause, clause);
        }
        self.log.delete(&mut clauses);
        Ok(())
    }
}
