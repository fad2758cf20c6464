//! Removes each state that another can stand in for in every solution.
//!
//! The other must be no worse in any field, except that it may leave clauses unmet where it is cheaper by
//! the price of repairing them. The relation is a strict order, so an undominated state always remains.

use gridproof_program::Request;
use multiversion::multiversion;

use super::field::{Field, Kind};
use super::table::{Key, Table};
use super::trie::{Item, Trie};
use super::workers;
use crate::thresholds::{FEW_STATES, WORK_PER_REMOVAL};

const STATES_PER_JOB: usize = 256;

/// How to compare keys, once their caps are inverted so that a set bit is always the better one.
#[derive(Clone, Copy, Default)]
struct Order {
    /// Counters and values, which must be equal, like the partition.
    exact: Key,
    /// Flags that cannot be repaired.
    vital: Key,
    /// The dearest repair.
    price: i64,
}

/// The states of a table, ready to be asked which of them stands in for another.
pub(super) struct Dominators<'a> {
    trie: &'a Trie,
    order: Order,
    /// The bits of the caps that are flags.
    inverted: Key,
}

impl<'a> Dominators<'a> {
    pub fn new<M: Clone>(
        table: &Table<M>,
        fields: &[Field],
        trie: &'a mut Trie,
        threads: usize,
    ) -> Self {
        let (mut order, mut inverted) = (Order { price: 1, ..Order::default() }, 0);
        for (_, field, shift) in table.layout(fields) {
            let mask = field.mask(shift);
            match field.repair {
                Some((_, price)) => order.price = order.price.max(price),
                None if field.is_flag() => order.vital |= mask,
                None => {}
            }
            if !field.is_flag() {
                order.exact |= mask;
            } else if field.kind == Kind::Cap {
                inverted |= mask;
            }
        }
        let items = table.states.iter().zip(0..).map(|(state, at)| Item {
            key: state.key ^ inverted,
            rank: state.cost,
            waste: state.waste,
            partition: state.partition,
            state: at,
        });
        trie.build(items, order.exact, FEW_STATES, threads);
        Self { trie, order, inverted }
    }

    /// The place of a state with another key that dominates this one.
    pub fn of(&self, (key, partition): (Key, u32), cost: i64, waste: i64) -> Option<u32> {
        let item = Item { key: key ^ self.inverted, rank: cost, waste, partition, state: 0 };
        let leaf = dominating_leaf(&item, self.trie, self.order, &mut 0)?;
        Some(leaf.iter().find(|other| self.order.dominates(other, &item))?.state)
    }
}

impl Order {
    #[inline(always)]
    fn affords(self, rank: i64, key: Key, item: &Item) -> bool {
        let missing = item.key & !key;
        let repairs = self.price.saturating_mul(i64::from(missing.count_ones()));
        (missing & self.vital == 0) & (repairs <= item.rank - rank)
    }

    #[inline(always)]
    fn dominates(self, other: &Item, item: &Item) -> bool {
        self.affords(other.rank, other.key, item) & (other.key != item.key)
    }
}

/// Returns the work done. It leaves the states as they are if the request stops, or if a sample shows that few would go
/// for much more work than was `spent` on making the table.
pub(super) fn remove_dominated<M: Clone>(
    table: &mut Table<M>,
    fields: &[Field],
    trie: &mut Trie,
    spent: u64,
    request: &Request<'_>,
) -> u64 {
    let Dominators { trie, order, .. } = Dominators::new(table, fields, trie, request.threads);
    if trie.items.len() > 8 * STATES_PER_JOB {
        let (sample, mut work) = (trie.items.iter().step_by(trie.items.len() / STATES_PER_JOB), 0);
        let found =
            sample.filter(|item| dominating_leaf(item, trie, order, &mut work).is_some()).count();
        if work > WORK_PER_REMOVAL * found as u64
            && work * (trie.items.len() / STATES_PER_JOB) as u64 > 2 * spent
        {
            table.lean_len = 2 * table.states.len();
            return work + 60 * table.states.len() as u64;
        }
    }
    let find = |(dominated, work): &mut (Vec<u32>, u64), items: &[Item]| {
        let before = *work;
        let found = items.iter().filter(|item| dominating_leaf(item, trie, order, work).is_some());
        dominated.extend(found.map(|item| item.state));
        (items.len() < STATES_PER_JOB || !request.should_stop()).then_some(*work - before)
    };
    let (jobs, mut work) = (trie.items.chunks(STATES_PER_JOB), 0);
    for (dominated, more) in
        workers::share(request.threads, 0, jobs, Default::default, find).unwrap_or_default()
    {
        dominated.into_iter().for_each(|state| table.states[state as usize].waste = i64::MAX);
        work += more;
    }
    table.states.retain(|state| state.waste != i64::MAX);
    table.lean_len = table.states.len();
    work
}

#[multiversion(targets("x86_64+popcnt+avx2+bmi1+bmi2", "x86_64+popcnt"))]
fn dominating_leaf<'a>(
    item: &Item,
    trie: &'a Trie,
    order: Order,
    work: &mut u64,
) -> Option<&'a [Item]> {
    let span = trie.span((item.partition, item.key & order.exact));
    let (nodes, mut at, mut visits, mut found) = (&trie.nodes[..span.end], span.start, 0, None);
    while found.is_none()
        && let Some(node) = nodes.get(at)
    {
        visits += 1;
        if node.least_rank > item.rank {
            break;
        }
        // No price exceeds its repair's, so a state is never less wasteful than one that dominates it.
        if (node.least_waste > item.waste) | !order.affords(node.least_rank, node.any, item) {
            at = node.skip as usize;
            continue;
        }
        at += 1;
        let leaf = &trie.items[node.start as usize..node.end as usize];
        found = leaf
            .iter()
            .fold(false, |any, other| any | order.dominates(other, item))
            .then_some(leaf);
    }
    *work += 8 * visits;
    found
}
