//! The pairs of a join in a proof. Each pair implies a state of the result, clashes, or is too dear for the bound.

use rustc_hash::FxHashMap;

use super::bound::priced_cost;
use super::classes::Classes;
use super::groups::Merging;
use super::rows::{Pricing, help_of};
use super::subtrees::{Below, Fate, Subtree, walk};
use super::{Lemma, Mark, Writer, place};
use crate::dp::dominance::Dominators;
use crate::dp::field::{Field, Kind};
use crate::dp::forest::Joined;
use crate::dp::partition;
use crate::dp::table::{Key, State, Table};
use crate::problem::Lit;
use crate::proof::{Definition, Id, Log, Multiple, TRIVIAL, Unproved};

/// Multiples of this many links are added up once for all pairs that need them.
const LINKS_PER_SUM: usize = 6;
/// About the lines that a subtree takes to define and to bound, in those of one pair.
const PAIRS_PER_SUBTREE: usize = 10;

/// A constraint that both sides hold.
pub(super) struct Shared {
    pub id: usize,
    pub field: Field,
    /// Where it starts in a shared key.
    pub shift: u32,
    /// Its place in the boundary of each side, and in that of the result unless it closes.
    pub places: [usize; 2],
    pub in_result: Option<usize>,
    /// That the result helps it no more than the sides do; where it closes, the constraint itself.
    pub link: Id,
    pub penalty: i128,
    pub price: i128,
}

impl Shared {
    fn help(&self, key: Key) -> i128 {
        help_of(key, &self.field, self.shift)
    }

    /// The least and the most help of a subtree's states, if it is a flag or the subtree has one state.
    fn helps(&self, subtree: &Subtree) -> (i128, i128) {
        let (one, other) = (self.help(subtree.all), self.help(subtree.any));
        (one.min(other), one.max(other))
    }

    /// What a side's inequality takes off for this flag, in the prices' scale: nothing if it surely helps, and the
    /// penalty if it surely does not.
    fn charge(&self, (least, most): (i128, i128), scale: i128) -> i128 {
        if least > 0 {
            0
        } else if most > 0 {
            self.price
        } else {
            self.penalty * scale
        }
    }

    /// How often the link of a flag is needed between two such charges.
    fn links(&self, one: i128, other: i128) -> i128 {
        let needs_both = self.field.kind == Kind::Cap && self.in_result.is_some();
        if needs_both { one.max(other) } else { one.min(other) }
    }

    fn clashes(&self, help: i128) -> bool {
        let is_final = self.in_result.is_none() || self.field.kind == Kind::Cap;
        is_final && self.field.repair.is_none() && help < self.field.limit.into()
    }
}

/// A subtree in the proof.
#[derive(Clone, Copy)]
struct Named {
    /// It is true only if one of its states is.
    lit: Lit,
    if_true: Id,
    /// Its least priced cost, once that was needed.
    bound: Id,
}

pub(super) struct Pairs<'a> {
    join: &'a Joined<'a, Mark>,
    sides: &'a [Lemma; 2],
    result: (&'a Lemma, &'a Table<Mark>),
    shared: &'a [Shared],
    /// That the result's cost is at least that of the sides.
    cost_link: Id,
    tables: &'a [Option<Table<Mark>>],
    pricing: Pricing<'a>,
    subtrees: Vec<Subtree>,
    named: Vec<Named>,
    link_sums: FxHashMap<(usize, [i128; LINKS_PER_SUM]), Id>,
    /// By a counter's place among the shared constraints, and the two sides' help.
    counter_links: FxHashMap<(usize, i128, i128), Id>,
    outside: Option<Id>,
    garbage: Vec<Id>,
}

impl<'a> Pairs<'a> {
    pub fn new(
        join: &'a Joined<'a, Mark>,
        sides: &'a [Lemma; 2],
        result: (&'a Lemma, &'a Table<Mark>),
        shared: &'a [Shared],
        cost_link: Id,
        tables: &'a [Option<Table<Mark>>],
        pricing: Pricing<'a>,
    ) -> Self {
        let (subtrees, named, garbage) = Default::default();
        let (link_sums, counter_links) = Default::default();
        Self {
            join,
            sides,
            result,
            shared,
            cost_link,
            tables,
            pricing,
            subtrees,
            named,
            link_sums,
            counter_links,
            outside: None,
            garbage,
        }
    }

    /// Derives the result's clause.
    pub fn write(
        mut self,
        writer: &mut Writer<'_, '_>,
        merging: &mut Merging,
    ) -> Result<Id, Unproved> {
        let ([large, small], result) = (self.join.sides, self.result.1);
        let mut classes = Classes::new(writer, self.join, &self.sides[1], self.pricing.fields);
        (self.subtrees, self.garbage) =
            (std::mem::take(&mut classes.subtrees), std::mem::take(&mut classes.garbage));
        let is_nested = self.is_worth_nesting(&classes);
        if is_nested {
            self.name_subtrees(writer, &mut classes);
        }
        let mut trie = std::mem::take(&mut writer.trie);
        let dominators = Dominators::new(result, self.pricing.fields, &mut trie, 1);
        // For each key, the least cost at which it is known to follow from which state of the result.
        let kept = result
            .states
            .iter()
            .zip(0..)
            .map(|(state, at)| ((state.key, state.partition), (state.cost, at)));
        let mut covered: FxHashMap<_, (i64, u32)> = kept.collect();

        let (mut clauses, mut fates, mut lits, mut hints) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let values = small.layout(self.pricing.fields).filter(|it| it.1.kind == Kind::Value);
        let own_values = self.join.seam.own[1].apply(values.map(|(_, _, shift)| 1 << shift).sum());
        let has_own_values = own_values != 0;
        let (mut multiples, mut ends) = (Vec::new(), Vec::new());
        for (count, state) in large.states.iter().enumerate() {
            if count % 64 == 63 {
                writer.log.check(writer.request)?;
            }
            let shared_key = self.join.seam.shared_key(0, state.key);
            let class = &classes.all[&(shared_key & self.join.seam.value_bits)];
            walk(self.join, (&self.subtrees, class.root()), state, is_nested, |at, fate| {
                fates.push((at, fate))
            });
            let mut beside_outside = None;
            hints.push(state.mark.definition.if_true);
            hints.extend(self.sides[0].blocks.if_trues(state.key));
            // All that other states need too is derived first, so that this state's sums can be deleted as one range.
            for &(at, fate) in &fates {
                match (fate, self.subtrees[at].below) {
                    (Fate::Paired { key, cost, waste }, Below::State(other)) => {
                        let (partition, link) =
                            self.join_partitions(writer, merging, [state, &small.states[other]])?;
                        let prohibitive = self.pricing.prohibitive;
                        multiples.push((link, prohibitive));
                        if has_own_values || partition.is_none() {
                            multiples
                                .extend(self.sides[1].values(small.states[other].key, prohibitive));
                        }
                        let Some(key) = partition.map(|partition| (key, partition)) else {
                            multiples.push((small.states[other].mark.definition.if_true, 1));
                            ends.push(multiples.len());
                            continue;
                        };
                        let known =
                            covered.get(&key).filter(|known| known.0 <= cost).map(|known| known.1);
                        let target = known
                            .or_else(|| dominators.of(key, cost, waste))
                            .ok_or(Unproved::Refuted)?;
                        if known.is_none() {
                            covered.insert(key, (cost, target));
                        }
                        // The larger side's values are known when the sum is used, and the smaller's only within it.
                        for (bits, pattern) in
                            self.result.0.blocks.of(result.states[target as usize].key)
                        {
                            let if_false = pattern.definition.if_false;
                            if bits & own_values != 0 {
                                multiples.push((if_false, prohibitive));
                            } else if !hints.contains(&if_false) {
                                hints.push(if_false);
                            }
                        }
                        let marks = [
                            state.mark,
                            small.states[other].mark,
                            result.states[target as usize].mark,
                        ];
                        self.add_pair(
                            writer.log,
                            marks,
                            [shared_key, self.subtrees[at].all],
                            &mut multiples,
                        );
                        lits.push(marks[2].lit);
                    }
                    (Fate::RuledOut, _)
                        if let Some(link) = self.clash(writer.log, shared_key, at) =>
                    {
                        hints.extend([link, self.inequality(writer.log, at).0]);
                        continue;
                    }
                    (Fate::RuledOut, _) => {
                        let outside = *beside_outside
                            .get_or_insert_with(|| self.outside_beside(writer, state));
                        multiples.push((outside, 1));
                        self.add_cut(writer.log, state, at, &mut multiples);
                    }
                    _ => continue,
                }
                ends.push(multiples.len());
            }
            let (first, mut start) = (writer.log.next_id(), 0);
            for end in ends.drain(..) {
                hints.push(
                    writer
                        .log
                        .sum(multiples[std::mem::replace(&mut start, end)..end].iter().copied()),
                );
            }
            let divided = fates
                .drain(..)
                .rev()
                .filter(|(_, fate)| is_nested && matches!(fate, Fate::Divided));
            hints.extend(
                divided.map(|(at, _)| self.named[at].if_true).chain(class.hints.iter().copied()),
            );
            lits.sort_unstable();
            lits.dedup();
            let clause = writer
                .log
                .clause(lits.drain(..).chain([!state.mark.lit, !writer.cheaper.lit]), &hints);
            self.garbage.extend(beside_outside);
            if clause - first > 8 {
                writer.log.delete_between(first, clause);
            } else {
                self.garbage.extend(first..clause);
            }
            clauses.push(clause);
            hints.clear();
            multiples.clear();
        }
        writer.trie = trie;
        self.garbage.extend(&clauses);
        clauses.push(self.sides[0].clause);
        let states = result.states.iter().map(|state| state.mark.lit);
        let clause = writer.log.clause(states.chain([!writer.cheaper.lit]), &clauses);
        writer.log.delete(&mut self.garbage);
        let inner = self
            .named
            .iter()
            .zip(&self.subtrees)
            .filter(|(_, it)| matches!(it.below, Below::Halves(_)));
        writer.spare.extend(inner.map(|(named, _)| named.lit));
        Ok(clause)
    }

    /// The place of two states' partition in the result, unless they clash, and the clause that says so.
    fn join_partitions(
        &self,
        writer: &mut Writer<'_, '_>,
        merging: &mut Merging,
        states: [&State<Mark>; 2],
    ) -> Result<(Option<u32>, Id), Unproved> {
        let (sides, places) = (self.join.sides, states.map(|state| state.partition));
        if !sides.iter().any(|side| side.has_partitions()) {
            return Ok((Some(0), TRIVIAL));
        }
        let of = |side: usize| {
            sides[side].partitions().get(places[side] as usize).cloned().unwrap_or_default()
        };
        let (partitions, groups) =
            ([0, 1].map(of), [&self.sides[0], &self.sides[1], self.result.0].map(|it| &it.groups));
        merging.link(
            writer,
            groups,
            (places, partitions.clone()),
            partition::join(partitions.each_ref(), &self.join.seam.nodes),
        )
    }

    fn is_worth_nesting(&self, classes: &Classes<'_>) -> bool {
        let Joined { sides: [large, _], seam, .. } = self.join;
        let class =
            |state: &State<Mark>| &classes.all[&(seam.shared_key(0, state.key) & seam.value_bits)];
        let flat: usize =
            large.states.iter().map(|state| class(state).subtrees.len().div_ceil(2)).sum();
        let mut nested = PAIRS_PER_SUBTREE
            * self.subtrees.iter().filter(|it| matches!(it.below, Below::Halves(_))).count();
        for state in &large.states {
            if nested >= flat {
                break;
            }
            walk(self.join, (&self.subtrees, class(state).root()), state, true, |_, fate| {
                nested += usize::from(!matches!(fate, Fate::Divided))
            });
        }
        nested < flat
    }

    /// Each class's hint is then the clause that its values imply its root.
    fn name_subtrees(&mut self, writer: &mut Writer<'_, '_>, classes: &mut Classes<'_>) {
        let mut if_falses = Vec::new();
        for subtree in &self.subtrees {
            let (lit, Definition { if_true, if_false }) = match subtree.below {
                Below::State(at) => (self.join.sides[1].states[at].mark.lit, Definition::default()),
                Below::Halves(halves) => {
                    let lit = writer.fresh();
                    (lit, writer.log.define(lit, &halves.map(|at| (self.named[at].lit, 1)), 1))
                }
            };
            if_falses.push(if_false);
            self.garbage.extend([if_true, if_false]);
            self.named.push(Named { lit, if_true, bound: TRIVIAL });
        }
        for (values, mut class) in std::mem::take(&mut classes.all) {
            if let Some(root) = class.root().filter(|_| class.subtrees.len() > 1) {
                let hints = Vec::from_iter(
                    if_falses[class.subtrees.clone()].iter().rev().copied().chain(class.hints),
                );
                let lits = classes
                    .unless(values, Key::MAX)
                    .chain([self.named[root].lit, !writer.cheaper.lit]);
                class.hints = vec![writer.log.clause(lits, &hints)];
                self.garbage.extend(&class.hints);
            }
            classes.all.insert(values, class);
        }
        writer.log.stats.add("subtrees", self.subtrees.len() as u64 / 2);
    }

    /// What a subtree's literal implies of its table's cost, and the factor that brings it to the prices' scale.
    fn inequality(&mut self, log: &mut Log<'_>, at: usize) -> Multiple {
        let (subtree, small, pricing) = (self.subtrees[at], self.join.sides[1], self.pricing);
        let halves = match subtree.below {
            Below::State(at) => return (small.states[at].mark.definition.if_true, pricing.scale()),
            Below::Halves(_) if self.named[at].bound != TRIVIAL => {
                return (self.named[at].bound, 1);
            }
            Below::Halves(halves) => halves,
        };
        let premises = halves.map(|half| match self.subtrees[half].below {
            Below::State(at) => {
                self.sides[1].priced_state(small, &small.states[at], pricing).collect()
            }
            Below::Halves(_) => vec![self.inequality(log, half)],
        });
        let mut prices: Vec<_> =
            small.boundary.iter().map(|&id| pricing.price_in(small, id as usize)).collect();
        let first = &small.states[0];
        let mut degree =
            priced_cost(small, first, pricing) + i128::from(subtree.least_waste - first.waste);
        for flag in self.shared.iter().filter(|it| it.field.is_flag()) {
            prices[flag.places[1]] = flag.charge(flag.helps(&subtree), pricing.scale());
            degree += flag.price * flag.helps(&subtree).0;
        }
        let (mut terms, offset) = self.sides[1].priced_terms(pricing.scale(), prices.into_iter());
        let least: i128 = terms.iter().map(|term| term.1.min(0)).sum();
        let Named { lit, if_true, .. } = self.named[at];
        terms.push((!lit, (degree + offset - least).max(1)));
        let bound = log.by_contradiction(terms, degree + offset, |log, lower| {
            let [low, high] =
                premises.map(|premise: Vec<_>| log.sum(premise.into_iter().chain([(lower, 1)])));
            log.clause([], &[lower, low, high, if_true])
        });
        self.named[at].bound = bound;
        self.garbage.push(bound);
        (bound, 1)
    }

    /// The clause that one side helps more, if a constraint cannot hold with a state and any of a subtree.
    fn clash(&mut self, log: &mut Log<'_>, key: Key, at: usize) -> Option<Id> {
        let subtree = self.subtrees[at];
        let is_known = |it: &Shared| it.field.is_flag() || matches!(subtree.below, Below::State(_));
        let place = self
            .shared
            .iter()
            .position(|it| is_known(it) && it.clashes(it.help(key) + it.helps(&subtree).1))?;
        let shared = &self.shared[place];
        Some(if shared.field.is_flag() {
            shared.link
        } else {
            self.counter_link(log, place, [key, subtree.all])
        })
    }

    /// The clause that the result helps a counter by more than these two keys together only if a side does by more than its key.
    fn counter_link(&mut self, log: &mut Log<'_>, place: usize, keys: [Key; 2]) -> Id {
        let shared = &self.shared[place];
        let (amounts, limit) = (keys.map(|key| shared.help(key)), i128::from(shared.field.limit));
        *self.counter_links.entry((place, amounts[0], amounts[1])).or_insert_with(|| {
            let together =
                amounts[0] + amounts[1] - if shared.field.kind == Kind::Cap { limit } else { 0 };
            let of_result = shared
                .in_result
                .and_then(|at| self.result.0.helps[at].excess(together))
                .filter(|_| together >= 0);
            if of_result.is_none() && !shared.clashes(amounts[0] + amounts[1]) {
                return TRIVIAL;
            }
            let excesses = [0, 1]
                .map(|side| self.sides[side].helps[shared.places[side]].excess(amounts[side]));
            let premises = excesses.iter().flatten().map(|it| it.definition.if_false);
            let premises =
                premises.chain(of_result.map(|it| it.definition.if_true)).chain([shared.link]);
            let sum = log.sum(premises.map(|id| (id, 1)));
            let lits =
                excesses.iter().flatten().map(|it| it.lit).chain(of_result.map(|it| !it.lit));
            let clause = log.clause(lits, &[sum]);
            self.garbage.extend([sum, clause]);
            clause
        })
    }

    /// Adds the shared flags' links, each as often as `times` says.
    fn add_links(
        &mut self,
        log: &mut Log<'_>,
        times: impl Fn(&Shared) -> i128,
        multiples: &mut Vec<Multiple>,
    ) {
        for (at, some) in self.shared.chunks(LINKS_PER_SUM).enumerate() {
            let factors: [_; LINKS_PER_SUM] = std::array::from_fn(|at| {
                some.get(at).filter(|it| it.field.is_flag()).map_or(0, &times)
            });
            let links =
                some.iter().map(|it| it.link).zip(factors).filter(|&(_, factor)| factor > 0);
            if links.clone().count() < 2 {
                multiples.extend(links);
                continue;
            }
            let sum = *self.link_sums.entry((at, factors)).or_insert_with(|| {
                self.garbage.push(log.sum(links));
                self.garbage[self.garbage.len() - 1]
            });
            multiples.push((sum, 1));
        }
    }

    /// Adds what shows that two states imply a third.
    fn add_pair(
        &mut self,
        log: &mut Log<'_>,
        [one, other, target]: [Mark; 3],
        keys: [Key; 2],
        multiples: &mut Vec<Multiple>,
    ) {
        multiples.extend(
            [
                one.definition.if_true,
                other.definition.if_true,
                self.cost_link,
                target.definition.if_false,
            ]
            .map(|id| (id, 1)),
        );
        let charge = |it: &Shared, key| if it.help(key) > 0 { 0 } else { it.penalty };
        self.add_links(log, |it| it.links(charge(it, keys[0]), charge(it, keys[1])), multiples);
        for (place, counter) in self.shared.iter().enumerate().filter(|(_, it)| !it.field.is_flag())
        {
            multiples.push((self.counter_link(log, place, keys), counter.penalty));
        }
    }

    /// The bound on the smaller side's priced cost in this state of the larger.
    fn outside_beside(&mut self, writer: &mut Writer<'_, '_>, state: &State<Mark>) -> Id {
        let outside = *self.outside.get_or_insert_with(|| {
            let inside = self.join.sides.map(|side| place(&side.states));
            self.garbage.push(writer.outside(self.tables, &inside, self.pricing));
            self.garbage[self.garbage.len() - 1]
        });
        writer.log.sum([(state.mark.definition.if_true, self.pricing.scale()), (outside, 1)])
    }

    /// Adds what shows, with the bound outside, that a state and a subtree waste too much.
    fn add_cut(
        &mut self,
        log: &mut Log<'_>,
        state: &State<Mark>,
        at: usize,
        multiples: &mut Vec<Multiple>,
    ) {
        let ([large, small], subtree, pricing, shared) =
            (self.join.sides, self.subtrees[at], self.pricing, self.shared);
        let (key, scale) = (self.join.seam.shared_key(0, state.key), pricing.scale());
        multiples.push(self.inequality(log, at));
        let charge = |it: &Shared| it.charge((it.help(key), it.help(key)), scale);
        self.add_links(
            log,
            |it| it.links(charge(it), it.charge(it.helps(&subtree), scale)),
            multiples,
        );

        // Help that a counter has no use for is waste, and shows as such if its price is left out.
        let has_surplus = |it: &Shared| {
            matches!(subtree.below, Below::State(_))
                && (it.in_result.is_none() || it.field.kind == Kind::Need)
                && it.help(key) + it.help(subtree.all) > it.field.limit.into()
        };
        let counters = shared.iter().filter(|it| !it.field.is_flag());
        multiples
            .extend(counters.clone().filter(|it| !has_surplus(it)).map(|it| (it.link, it.price)));
        let wanted = |id| !counters.clone().any(|it| it.id == id && has_surplus(it));
        multiples.extend(self.sides[0].counter_prices(large, state.key, pricing, wanted));
        if let Below::State(other) = subtree.below {
            multiples
                .extend(self.sides[1].values(small.states[other].key, scale * pricing.prohibitive));
            multiples.extend(self.sides[1].counter_prices(
                small,
                small.states[other].key,
                pricing,
                wanted,
            ));
        }
    }
}
