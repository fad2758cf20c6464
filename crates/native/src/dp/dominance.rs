//! Removes each state that another can stand in for in every solution.
//!
//! The other must be no worse in any field, except that it may leave clauses unmet where it is cheaper by
//! the price of repairing them. The relation is a strict order, so an undominated state always remains.

use gridproof_program::Request;
use multiversion::multiversion;

use super::field::{Field, Kind};
use super::table::Table;
use super::trie::{Item, Trie};
use crate::thresholds::TRIE_LEAF_STATES;

/// How to compare keys, once their caps are inverted so that a set bit is always the better one.
#[derive(Clone, Copy, Default)]
struct Order {
    /// Counters, which must be equal.
    exact: u64,
    /// Flags that cannot be repaired, and the counters.
    vital: u64,
    /// The dearest repair.
    price: i64,
}

/// The states of a table, ready to be asked which of them stands in for another.
pub(super) struct Dominators<'a> {
    trie: &'a Trie,
    order: Order,
    /// The bits of the caps that are flags.
    inverted: u64,
}

impl<'a> Dominators<'a> {
    pub fn new<M: Clone>(table: &Table<M>, fields: &[Field], trie: &'a mut Trie) -> Self {
        let (mut order, mut inverted) = (Order { price: 1, ..Order::default() }, 0);
        for (_, field, shift) in table.layout(fields) {
            let mask = field.mask(shift);
            match field.repair {
                Some((_, price)) => order.price = order.price.max(price),
                None => order.vital |= mask,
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
            state: at,
        });
        trie.build(items, TRIE_LEAF_STATES);
        Self { trie, order, inverted }
    }

    /// The place in the table of a state with another key that dominates this one.
    pub fn of(&self, key: u64, cost: i64, waste: i64) -> Option<u32> {
        let item = Item { key: key ^ self.inverted, rank: cost, waste, state: 0 };
        let leaf = dominating_leaf(&item, self.trie, self.order, &mut 0)?;
        Some(leaf.iter().find(|other| self.order.dominates(other, &item))?.state)
    }
}

impl Order {
    #[inline(always)]
    fn affords(self, rank: i64, key: u64, item: &Item) -> bool {
        let missing = item.key & !key;
        let repairs = self.price.saturating_mul(i64::from(missing.count_ones()));
        (missing & self.vital == 0) & (repairs <= item.rank - rank)
    }

    #[inline(always)]
    fn dominates(self, other: &Item, item: &Item) -> bool {
        let differing = other.key ^ item.key;
        self.affords(other.rank, other.key, item) & (differing & self.exact == 0) & (differing != 0)
    }
}

/// Returns the work done. It leaves the remaining states as they are once the request stops.
pub(super) fn remove_dominated<M: Clone>(
    table: &mut Table<M>,
    fields: &[Field],
    trie: &mut Trie,
    request: &Request<'_>,
) -> u64 {
    let Dominators { trie, order, .. } = Dominators::new(table, fields, trie);
    let mut work = 0;
    for (at, item) in trie.items.iter().enumerate() {
        if at % 1024 == 1023 && request.should_stop() {
            break;
        }
        if dominating_leaf(item, trie, order, &mut work).is_some() {
            table.states[item.state as usize].waste = i64::MAX;
        }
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
    let (mut at, mut visits, mut found) = (0, 0, None);
    while found.is_none()
        && let Some(node) = trie.nodes.get(at)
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
