//! Tables that together hold each variable once, and so state the problem anew.

use gridproof_program::Request;
use serde::{Deserialize, Serialize};

use super::Settings;
use super::dominance::remove_dominated;
use super::field::Field;
use super::join::{Joiner, Overflow, Room};
use super::plan::JoinOrder;
use super::prices::{Prices, Schedule};
use super::seam::Seam;
use super::semiring::Semiring;
use super::sieve::Sieve;
use super::table::{State, Table};
use super::vicinity::Vicinity;
use crate::thresholds::{FEW_STATES, JOIN_WORK_PER_STATE};

/// What all forests of one problem work with.
pub(super) struct JoinContext<T: Semiring> {
    pub fields: Vec<Field>,
    pub prices: Prices,
    pub semiring: T,
    pub joiner: Joiner<T::Mark>,
    pub vicinity: Vicinity,
    pub removes_dominated: bool,
    pub settings: Settings,
    pub threads: usize,
    /// The greatest cost that is still of interest, in the prices' scale.
    pub target: i64,
    pub states_made: u64,
    pub largest_table: usize,
}

/// How far a pass over a plan has got.
pub(super) struct Pass {
    /// The place of the next join.
    pub next: usize,
    /// The work at which it pauses.
    pub pause: u64,
}

/// One join, just before its result takes the place of its sides.
pub(super) struct Joined<'a, M> {
    /// The larger first.
    pub sides: [&'a Table<M>; 2],
    pub seam: &'a Seam,
    /// The most that a pair could waste.
    pub gap: i64,
}

/// Sees each step that drops states, which is what a proof has to justify. `tables` are those that stand.
pub(super) trait Watcher<M> {
    fn joined<T: Semiring>(
        &mut self,
        _join: Joined<'_, M>,
        _result: &mut Table<M>,
        _tables: &[Option<Table<M>>],
        _context: &JoinContext<T>,
    ) {
    }

    fn repriced<T: Semiring>(&mut self, _context: &JoinContext<T>) {}

    /// The states that waste more than `gap` are about to go.
    fn pruning<T: Semiring>(
        &mut self,
        _gap: i64,
        _tables: &[Option<Table<M>>],
        _context: &JoinContext<T>,
    ) {
    }
}

impl<M> Watcher<M> for () {}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Forest<M> {
    /// By the plan's numbers; `None` before a table is made and after it is joined.
    pub tables: Vec<Option<Table<M>>>,
    /// The number of tables that hold each field.
    pub holders: Vec<u32>,
    /// No solution of interest costs less, in the prices' scale.
    pub bound: i64,
}

impl<M: Clone + Send + Sync> Forest<M> {
    pub fn new<T: Semiring>(leaves: Vec<Table<M>>, context: &JoinContext<T>) -> Self {
        let mut holders = vec![0; context.fields.len()];
        leaves.iter().flat_map(|leaf| &leaf.boundary).for_each(|&id| holders[id as usize] += 1);
        let mut forest = Self { tables: leaves.into_iter().map(Some).collect(), holders, bound: 0 };
        forest.assess(context);
        forest
    }

    pub fn standing(&self) -> impl Iterator<Item = &Table<M>> {
        self.tables.iter().flatten()
    }

    pub fn bytes(&self) -> usize {
        self.standing().map(Table::bytes).sum()
    }

    /// Whether no solution of interest is left.
    pub fn is_dead<T: Semiring>(&self, context: &JoinContext<T>) -> bool {
        self.bound > context.target
    }

    /// The states of the table that holds every variable, if there is that table.
    pub fn complete_states(&self) -> &[State<M>] {
        let mut standing = self.standing();
        standing.next().filter(|_| standing.next().is_none()).map_or(&[], |last| &last.states)
    }

    /// A copy with at most `len` states in each table.
    pub fn narrowed(&self, len: usize) -> Self {
        let tables = self.tables.iter().map(|table| table.as_ref().map(|table| table.best(len)));
        Self { tables: tables.collect(), holders: self.holders.clone(), bound: self.bound }
    }

    pub fn assess<T: Semiring>(&mut self, context: &JoinContext<T>) {
        let open = self.holders.iter().enumerate().filter(|(_, holders)| **holders > 1);
        let owed: i64 = open.map(|(id, _)| context.prices.of(id) * context.fields[id].limit).sum();
        let shares = self
            .tables
            .iter_mut()
            .flatten()
            .map(|t| context.prices.assess(t, &context.fields, context.threads));
        self.bound = shares.sum::<Option<i64>>().map_or(i64::MAX, |shares| shares + owed);
    }

    pub fn reprice<T: Semiring>(
        &mut self,
        context: &mut JoinContext<T>,
        schedule: Schedule,
        request: &Request<'_>,
    ) {
        if context.prices.can_move() && !self.is_dead(context) {
            let mut tables: Vec<_> = self.tables.iter_mut().flatten().collect();
            context.joiner.work += context.prices.improve(
                &mut tables,
                &context.fields,
                schedule,
                context.target,
                request,
            );
            self.assess(context);
        }
    }

    /// Drops the states that waste more than the gap.
    pub fn prune<T: Semiring>(&mut self, context: &JoinContext<T>, watcher: &mut impl Watcher<M>) {
        if !self.is_dead(context) {
            let gap = context.target - self.bound;
            watcher.pruning(gap, &self.tables, context);
            for table in self.tables.iter_mut().flatten() {
                table.states.retain(|state| state.waste <= gap);
                table.lean_len = table.lean_len.min(table.states.len());
            }
        }
    }

    /// Makes each join of the plan whose tables stand and whose result has at most `states` states.
    /// Joins stop once the forest holds `budget` bytes. Returns false if the pass has only paused.
    pub fn grow<T: Semiring<Mark = M>>(
        &mut self,
        (plan, pass): (&JoinOrder, &mut Pass),
        context: &mut JoinContext<T>,
        (states, overflow): (usize, Overflow),
        budget: usize,
        request: &Request<'_>,
        watcher: &mut impl Watcher<M>,
    ) -> bool {
        self.tables.resize_with(plan.inputs + plan.joins.len(), || None);
        let mut held = self.bytes();
        let mut next_clock_read = context.joiner.work;
        // A pass over small tables is one step, as it shows nothing before its end.
        let pause = pass.pause.max(
            context.joiner.work
                + JOIN_WORK_PER_STATE * FEW_STATES as u64 * self.tables.len() as u64 / 2,
        );
        for (step, &pair) in plan.joins.iter().enumerate().skip(std::mem::take(&mut pass.next)) {
            if context.joiner.work > pause {
                pass.next = step;
                return false;
            }
            if context.joiner.work >= next_clock_read + 200_000 {
                next_clock_read = context.joiner.work;
                if request.should_stop() {
                    break;
                }
            }
            if self.is_dead(context) || held + context.semiring.bytes() > budget {
                break;
            }
            let [Some(one), Some(other)] = pair.map(|at| self.tables[at as usize].as_ref()) else {
                continue;
            };
            let sides =
                if one.states.len() >= other.states.len() { [one, other] } else { [other, one] };
            let boundaries = sides.map(|side| &side.boundary[..]);
            let Some(mut seam) =
                Seam::new(boundaries, &context.fields, &self.holders, &context.prices)
            else {
                continue;
            };
            let room = Room { states, waste: context.target - self.bound, overflow };
            let work_before = context.joiner.work;
            let sifts = context.removes_dominated
                && one.states.len() * other.states.len() > FEW_STATES.pow(2);
            let sieve = sifts
                .then(|| {
                    Sieve::new(&seam.boundary, &seam.shared, &context.fields, &context.vicinity)
                })
                .flatten();
            let Some((states, partitions)) =
                context.joiner.join::<T>(sides, &seam, sieve.as_ref(), room, request)
            else {
                continue;
            };

            seam.shared.iter().for_each(|&id| self.holders[id as usize] -= 1);
            let lean_len = one.lean_len.max(other.lean_len).min(2 * states.len());
            let mut table =
                Table::new(std::mem::take(&mut seam.boundary), states, partitions, &context.fields);
            table.lean_len = lean_len;

            table
                .value_prices
                .iter_mut()
                .for_each(|(id, price)| *price = one.value_price(*id) + other.value_price(*id));
            context.states_made += table.states.len() as u64;
            context.largest_table = context.largest_table.max(table.states.len());
            let spent = context.joiner.work - work_before;

            if sieve.is_some_and(|sieve| sieve.is_complete) {
                table.lean_len = table.states.len();
            } else if context.removes_dominated
                && (table.states.len() > lean_len * 7 / 4
                    || spent > JOIN_WORK_PER_STATE * table.states.len() as u64)
                && table.layout(&context.fields).any(|(_, field, _)| field.is_flag())
            {
                // A search of the whole table costs more than a join, so it waits until the table has grown.
                context.joiner.work += remove_dominated(
                    &mut table,
                    &context.fields,
                    &mut context.joiner.trie,
                    spent,
                    request,
                );
            }
            held = held + table.bytes() - one.bytes() - other.bytes();
            watcher.joined(
                Joined { sides, seam: &seam, gap: room.waste },
                &mut table,
                &self.tables,
                context,
            );
            if overflow == Overflow::Narrow {
                table.states.sort_unstable_by_key(|state| state.waste);
            }
            table.states.iter_mut().for_each(|state| context.semiring.seal(&mut state.mark));
            self.bound = table.level().map_or(i64::MAX, |least| self.bound + least);
            pair.iter().for_each(|&at| self.tables[at as usize] = None);
            self.tables[plan.inputs + step] = Some(table);
            // A beam shares its links with the forest that it was narrowed from.
            if overflow == Overflow::GiveUp {
                context
                    .semiring
                    .collect_garbage(&mut self.tables, context.settings.onsets.uncollected_links);
            }
        }
        true
    }
}
