//! One join in a proof: the result's states are defined, and its lemma follows from those of the two sides.

use super::blocks::{Blocks, LONGEST_BLOCK};
use super::conjunctions::Conjunctions;
use super::groups::Merging;
use super::pairs::{Pairs, Shared};
use super::rows::{Pricing, help_of};
use super::{Lemma, Mark, Writer, place};
use crate::dp::field::Kind;
use crate::dp::forest::Joined;
use crate::dp::table::Table;
use crate::proof::{Id, TRIVIAL, Unproved};

impl Writer<'_, '_> {
    /// Returns the result's clause.
    pub(super) fn write_join(
        &mut self,
        join: &Joined<'_, Mark>,
        result: &mut Table<Mark>,
        tables: &[Option<Table<Mark>>],
        pricing: Pricing<'_>,
    ) -> Result<Id, Unproved> {
        self.log.check(self.request)?;
        let places = join.sides.map(|side| place(&side.states));
        let mut sides = places.map(|at| std::mem::take(&mut self.lemmas[at]));
        let (mut lemma, mut garbage) = (Lemma::default(), Vec::new());
        let shared =
            self.merge_helps(join, &sides, &result.boundary, pricing, (&mut lemma, &mut garbage));

        lemma.cost = sides[0].cost.plus(&sides[1].cost);
        let bits = (i128::BITS - lemma.cost.most().leading_zeros()) as usize;
        // Restating takes two definitions for each bit, and then shortens two for each state.
        let terms = lemma.cost.terms.len();
        let restated = (terms.saturating_sub(bits) * (result.states.len() + 2 * bits)
            > 2 * bits * terms)
            .then(|| {
                let equality;
                (lemma.cost, equality) = lemma.cost.in_binary(self.log);
                equality
            });
        let mut merging;
        (merging, lemma.groups) =
            Merging::new(self.log, &self.graphs, sides.each_mut().map(|it| &mut it.groups), result);
        let mut conjunctions = sides.each_mut().map(|side| std::mem::take(&mut side.conjunctions));
        lemma.blocks = Blocks::new(
            self,
            (result, &lemma.helps, pricing.fields),
            (&mut lemma.conjunctions, &mut conjunctions),
        );
        self.define_states(&mut lemma, (result, places[0]), &mut conjunctions, pricing)?;

        let cost_link = restated.map_or(TRIVIAL, |equality| equality.at_least_old);
        let pairs = Pairs::new(join, &sides, (&lemma, result), &shared, cost_link, tables, pricing);
        lemma.clause = pairs.write(self, &mut merging)?;

        garbage.extend(merging.garbage);
        conjunctions.into_iter().for_each(|it| it.release(&mut garbage, &mut self.spare));
        self.restated_costs.extend(restated.map(|equality| equality.at_most_old));
        garbage.push(cost_link);
        for side in sides {
            self.log.delete_between(side.definitions.start, side.definitions.end);
            garbage.extend(side.share.into_iter().chain([side.clause]));
            self.spare.extend(side.lits);
        }
        self.log.delete(&mut garbage);
        self.lemmas[places[0]] = lemma;
        Ok(self.lemmas[places[0]].clause)
    }

    /// Gives the result its helps, and returns the constraints that both sides hold.
    fn merge_helps(
        &mut self,
        join: &Joined<'_, Mark>,
        sides: &[Lemma; 2],
        boundary: &[u32],
        pricing: Pricing<'_>,
        (lemma, garbage): (&mut Lemma, &mut Vec<Id>),
    ) -> Vec<Shared> {
        let find = |side: usize, id: u32| join.sides[side].boundary.binary_search(&id).ok();
        let own = |&id: &u32| match [find(0, id), find(1, id)] {
            [Some(at), _] => sides[0].helps[at].clone(),
            [None, at] => sides[1].helps[at.expect("one side holds it")].clone(),
        };
        lemma.helps = boundary.iter().map(own).collect();
        let (mut shared, mut shift) = (Vec::new(), 0);
        for &id in &join.seam.shared {
            let places = [0, 1].map(|side| find(side, id).expect("both sides hold it"));
            let (in_result, id) = (boundary.binary_search(&id).ok(), id as usize);
            let field = pricing.fields[id];
            if let Kind::Value | Kind::Node(..) = field.kind {
                shift += field.bits;
                continue;
            }
            let link = match in_result {
                None => self.rows.close(id, garbage),
                Some(at) => {
                    let (link, helps);
                    helps = [0, 1].map(|side| &sides[side].helps[places[side]]);
                    (lemma.helps[at], link) = self.rows.merge(self.log, id, &field, helps, garbage);
                    link
                }
            };
            let (penalty, price) = (self.rows.penalty(&field), pricing.price(id));
            shared.push(Shared { id, field, shift, places, in_result, link, penalty, price });
            shift += field.bits;
        }
        shared
    }

    /// The states may take over conjunctions from the `sides`.
    pub(super) fn define_states(
        &mut self,
        lemma: &mut Lemma,
        (result, place): (&mut Table<Mark>, usize),
        sides: &mut [Conjunctions],
        pricing: Pricing<'_>,
    ) -> Result<(), Unproved> {
        lemma.groups.name(self, result, (&mut lemma.conjunctions, sides));
        let layout: Vec<_> =
            result.layout(pricing.fields).map(|(_, &field, shift)| (field, shift)).collect();
        for ((field, shift), help) in
            layout.iter().zip(&mut lemma.helps).filter(|((it, _), _)| it.is_counter())
        {
            result
                .states
                .iter()
                .for_each(|state| help.define_excess(self.log, help_of(state.key, field, *shift)));
        }
        let (first, mut terms) = (self.log.next_id(), lemma.cost.terms.to_vec());
        for (at, state) in result.states.iter_mut().enumerate() {
            if at % 4096 == 4095 {
                self.log.check(self.request)?;
            }
            terms.truncate(lemma.cost.terms.len());
            for ((field, shift), help) in layout.iter().zip(&lemma.helps) {
                let excess = match field.kind {
                    Kind::Value if lemma.blocks.is_empty() => Some(!help.value(state.key, *shift)),
                    Kind::Value | Kind::Node(..) => None,
                    _ => help.excess(help_of(state.key, field, *shift)).map(|it| it.lit),
                };
                terms.extend(excess.map(|lit| (lit, -self.rows.penalty(field))));
            }
            terms.extend(
                lemma
                    .groups
                    .partition(state.partition)
                    .lit
                    .map(|lit| (!lit, -self.rows.prohibitive)),
            );
            let patterns = lemma.blocks.of(state.key).filter_map(|it| it.1.lit);
            terms
                .extend(patterns.map(|lit| (!lit, -self.rows.prohibitive * LONGEST_BLOCK as i128)));
            let lit = self.fresh();
            lemma.lits.push(lit);
            state.mark = Mark {
                table: place as u32,
                lit,
                definition: self.log.define_saturated(lit, &terms, state.cost.into()),
            };
        }
        lemma.definitions = first..self.log.next_id();
        if !lemma.blocks.is_empty() {
            self.log.stats.add("blocks", lemma.blocks.len() as u64);
        }
        self.log.stats.add("states", result.states.len() as u64);
        Ok(())
    }
}
