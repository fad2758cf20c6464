//! Plans that move one frontier across the network, which suits an open, regular one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Network, Plan};

pub(super) fn plans(network: &Network) -> [Plan; 3] {
    let as_given: Vec<u32> = (0..network.boundaries.len() as u32).collect();
    let far_first: Vec<u32> = breadth_first(network, &as_given).into_iter().rev().collect();
    let levels = breadth_first(network, &far_first);
    [
        along(network, &as_given),
        along(network, &narrowing(network, &levels)),
        along(network, &levels),
    ]
}

fn along(network: &Network, order: &[u32]) -> Plan {
    let mut plan = Plan { inputs: network.boundaries.len(), joins: Vec::new() };
    order.iter().copied().reduce(|frontier, table| plan.join(frontier, table));
    plan
}

/// Each connected piece in turn, from its first table in `roots`.
fn breadth_first(network: &Network, roots: &[u32]) -> Vec<u32> {
    let (mut order, mut next) = (Vec::with_capacity(roots.len()), 0);
    let mut reached = vec![false; roots.len()];
    let mut crossed = vec![false; network.holders.len()];
    for &root in roots {
        if !std::mem::replace(&mut reached[root as usize], true) {
            order.push(root);
        }
        while let Some(&table) = order.get(next) {
            next += 1;
            for &id in &network.boundaries[table as usize] {
                if !std::mem::replace(&mut crossed[id as usize], true) {
                    let holders = network.holders[id as usize].iter();
                    order.extend(
                        holders.filter(|&&other| {
                            !std::mem::replace(&mut reached[other as usize], true)
                        }),
                    );
                }
            }
        }
    }
    order
}

/// Always the table at the frontier that widens it least, and of those the first in `guide`.
fn narrowing(network: &Network, guide: &[u32]) -> Vec<u32> {
    let mut ranks = vec![0; guide.len()];
    guide.iter().zip(0_u32..).for_each(|(&table, rank)| ranks[table as usize] = rank);
    let mut widening: Vec<i64> =
        network.boundaries.iter().map(|b| i64::from(network.width(b))).collect();
    let mut waiting: Vec<usize> = network.holders.iter().map(|tables| tables.len()).collect();
    let (mut order, mut taken) = (Vec::with_capacity(guide.len()), vec![false; guide.len()]);
    let mut frontier = BinaryHeap::new();
    let mut roots = guide.iter().copied();
    while let Some(table) =
        frontier.pop().map(|Reverse((_, _, table))| table).or_else(|| roots.next())
    {
        if std::mem::replace(&mut taken[table as usize], true) {
            continue;
        }
        order.push(table);
        for &id in &network.boundaries[table as usize] {
            let holders = &network.holders[id as usize];
            waiting[id as usize] -= 1;
            let (opens, is_last) =
                (waiting[id as usize] + 1 == holders.len(), waiting[id as usize] == 1);
            let relief =
                i64::from(network.bits[id as usize]) * (i64::from(opens) + i64::from(is_last));
            for &other in holders.iter().filter(|&&other| relief > 0 && !taken[other as usize]) {
                widening[other as usize] -= relief;
                frontier.push(Reverse((widening[other as usize], ranks[other as usize], other)));
            }
        }
    }
    order
}
