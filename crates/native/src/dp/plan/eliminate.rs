//! A tree by elimination: close the constraint whose tables, joined, link the fewest new pairs of constraints.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridproof_program::Request;

use super::{Boundary, JoinOrder, Network, merge};
use crate::dp::table::MAX_BITS;

struct Elimination<'a> {
    network: &'a Network,
    plan: JoinOrder,
    /// `None` once joined.
    boundaries: Vec<Option<Boundary>>,
    holders: Vec<Boundary>,
    /// For counting, how many of the tables at hand hold each constraint.
    seen: Vec<u32>,
}

/// `None` if the request stops first.
pub(super) fn plan(network: &Network, request: &Request<'_>) -> Option<JoinOrder> {
    let mut run = Elimination {
        network,
        plan: JoinOrder { inputs: network.boundaries.len(), joins: Vec::new() },
        boundaries: network.boundaries.iter().cloned().map(Some).collect(),
        holders: network.holders.clone(),
        seen: vec![0; network.holders.len()],
    };
    let mut scores = vec![None; network.holders.len()];
    let mut queue = BinaryHeap::new();
    let mut changed: Vec<u32> = (0..network.holders.len() as u32).collect();
    let mut steps = 0_u64;
    let mut go_on = || {
        steps += 1;
        (!steps.is_multiple_of(1024) || !request.should_stop()).then_some(())
    };
    loop {
        go_on()?;
        for id in changed.drain(..) {
            go_on()?;
            let score = run.score(id as usize);
            if std::mem::replace(&mut scores[id as usize], score) != score {
                queue.extend(score.map(|score| Reverse((score, id))));
            }
        }
        let Some(Reverse((score, id))) = queue.pop() else { break };
        if scores[id as usize] == Some(score) && run.holders[id as usize].len() > 1 {
            changed.extend(run.close(id as usize));
        }
    }
    let left = run.boundaries.iter().zip(0..).filter(|(boundary, _)| boundary.is_some());
    run.plan.gather(left.map(|(_, table)| table));
    Some(run.plan)
}

impl Elimination<'_> {
    /// Roughly the fill of closing a constraint; `None` if it is closed or hopeless.
    fn score(&mut self, id: usize) -> Option<i64> {
        let tables = self.holders[id].iter().flat_map(|&table| &self.boundaries[table as usize]);
        for &other in tables.clone().flatten() {
            self.seen[other as usize] += 1;
        }
        let (mut width, mut widest, mut len) = (0, 0, 0);
        for boundary in tables.clone() {
            let stays = |&&other: &&u32| {
                self.seen[other as usize] < self.holders[other as usize].len() as u32
            };
            let own = boundary
                .iter()
                .filter(stays)
                .map(|&other| i64::from(self.network.widths[other as usize]));
            widest = own.sum::<i64>().max(widest);
        }
        for &other in tables.flatten() {
            let seen = std::mem::take(&mut self.seen[other as usize]) as usize;
            if seen > 0 && seen < self.holders[other as usize].len() {
                width += i64::from(self.network.widths[other as usize]);
                len += 1;
            }
        }
        let fill = width * (width - 1) - widest * (widest - 1);
        (self.holders[id].len() > 1 && len <= MAX_BITS as usize).then_some(fill * 64 + width)
    }

    /// Joins the tables that hold a constraint, the best pair first, and returns the result's boundary.
    fn close(&mut self, id: usize) -> Boundary {
        let mut tables = self.holders[id].clone();
        let boundary =
            |run: &Self, table: u32| run.boundaries[table as usize].clone().unwrap_or_default();
        tables.sort_by_key(|&table| self.boundaries[table as usize].as_ref().map(Boundary::len));
        let mut last = tables.pop().expect("an open constraint has holders");
        while let Some(next) = tables.pop() {
            let joined = self.plan.join(last, next);
            let [one, other] = [last, next]
                .map(|table| self.boundaries[table as usize].take().unwrap_or_default());
            let merged = merge(&one, &other, |shared| self.holders[shared as usize].len() > 2);
            for &held in one.iter().chain(&other) {
                self.holders[held as usize].retain(|table| *table != last && *table != next);
            }
            merged.iter().for_each(|&held| self.holders[held as usize].push(joined));
            self.boundaries.push(Some(merged));
            last = joined;
        }
        boundary(self, last)
    }
}
