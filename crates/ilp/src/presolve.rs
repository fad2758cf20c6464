//! Presolve that keeps at least one optimum: dual fixing, dominated columns and dominated rows.

use gridproof_program::Request;

use super::domains::{Conflict, Domains};
use super::topology::Topology;

/// How many terms one pass may look at for each term of the model.
const EFFORT: usize = 60;

pub(super) fn presolve(domains: &mut Domains<'_>, request: &Request<'_>) -> Result<(), Conflict> {
    let (height, width) = (domains.model.rows.len(), domains.model.width());
    let mut is_node = vec![false; width];
    domains.model.graphs.iter().flat_map(Topology::columns).for_each(|node| is_node[node] = true);
    let (weights, marks) = (vec![0; height], vec![false; width]);
    let mut pass = Pass { domains, is_node, weights, marks, effort: 0 };
    let allowance = EFFORT * pass.domains.model.size();
    let mut left = pass.what_is_left();
    while left > 0 && !request.should_stop() {
        pass.effort = allowance;
        (0..height).for_each(|row| pass.release_dominated_rows(row));
        pass.effort = allowance;
        for column in 0..width {
            pass.fix_by_duality(column)?;
        }
        let before = std::mem::replace(&mut left, pass.what_is_left());
        if (before - left) * 1000 <= before {
            break;
        }
    }
    Ok(())
}

struct Pass<'d, 'm> {
    domains: &'d mut Domains<'m>,
    /// Whether a column stands in a graph, which may lock it either way.
    is_node: Vec<bool>,
    /// One column spread out over the rows, and all 0 between uses.
    weights: Vec<i64>,
    /// One row spread out over the columns, and all false between uses.
    marks: Vec<bool>,
    effort: usize,
}

/// Rows of weights 1 that ask for at least one column, or allow at most one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SetRow {
    Covering,
    Packing,
}

impl Pass<'_, '_> {
    fn what_is_left(&self) -> usize {
        let Domains { values, activities, .. } = &self.domains;
        values.iter().filter(|value| value.is_none()).count()
            + activities.iter().filter(|activity| activity.is_live()).count()
    }

    fn spend(&mut self, terms: usize) -> bool {
        self.effort = self.effort.saturating_sub(terms);
        self.effort > 0
    }

    /// What the row is if all its weights are 1.
    fn kind(&self, row: usize) -> Option<SetRow> {
        let activity = &self.domains.activities[row];
        match (activity.shortfall, activity.overshoot) {
            (1, ..=0) => Some(SetRow::Covering),
            (..=0, 1..) if activity.headroom() == 1 => Some(SetRow::Packing),
            _ => None,
        }
    }

    /// A covering row implies those that contain it, and a packing row those that it contains.
    fn release_dominated_rows(&mut self, row: usize) {
        let Some(kind) = self.kind(row) else { return };
        let terms: Vec<(usize, i64)> = self.domains.free_terms(row).collect();
        let rarest = terms.iter().min_by_key(|&&(column, _)| self.domains.column(column).len());
        let Some(&(rarest, _)) = rarest else { return };
        if terms.iter().any(|&(_, weight)| weight != 1) {
            return;
        }
        terms.iter().for_each(|&(column, _)| self.marks[column] = true);
        for at in 0..self.domains.column(rarest).len() {
            let (other, _) = self.domains.column(rarest)[at];
            let length = self.domains.model.rows[other].terms.len();
            // One very long row would otherwise use up the whole pass.
            let comparable = (terms.len()..=64 * terms.len()).contains(&length);
            if other == row || self.kind(other) != Some(kind) || !comparable || !self.spend(length)
            {
                continue;
            }
            let others = self.domains.free_terms(other);
            if others.clone().filter(|&(column, _)| self.marks[column]).count() == terms.len()
                && others.into_iter().all(|(_, weight)| weight == 1)
            {
                self.domains.release(if kind == SetRow::Covering { other } else { row });
                if kind == SetRow::Packing {
                    break;
                }
            }
        }
        terms.iter().for_each(|&(column, _)| self.marks[column] = false);
    }

    fn may_move(&self, column: usize) -> bool {
        self.domains.is_free(column) && !self.is_node[column]
    }

    fn fix_by_duality(&mut self, column: usize) -> Result<(), Conflict> {
        if !self.may_move(column) {
            return Ok(());
        }
        let model = self.domains.model;
        let shortest_lock = |value| {
            self.domains.locks(column, value).min_by_key(|&row| model.rows[row].terms.len())
        };
        let row = match (shortest_lock(false), shortest_lock(true)) {
            (None, _) if model.costs[column] >= 0 => return self.domains.fix(column, false),
            (_, None) if model.costs[column] <= 0 => return self.domains.fix(column, true),
            (Some(row), _) | (_, Some(row)) => row,
            (None, None) => unreachable!("a cost is at least 0 or at most 0"),
        };
        self.spread(column, 1);
        let mut is_dominated = false;
        for &(other, _) in &model.rows[row].terms {
            if is_dominated || !self.spend(self.domains.column(other).len()) {
                break;
            }
            is_dominated = other != column && self.may_move(other) && self.dominates(other, column);
        }
        self.spread(column, 0);
        if is_dominated { self.domains.fix(column, false) } else { Ok(()) }
    }

    fn spread(&mut self, column: usize, factor: i64) {
        for &(row, weight) in self.domains.column(column) {
            self.weights[row] = factor * weight;
        }
    }

    /// Whether some optimum has `weak`, which is spread out, at 0. Where `strong` is 0 the two can be
    /// swapped. Where it is 1, `weak` must be either impossible or superfluous.
    fn dominates(&self, strong: usize, weak: usize) -> bool {
        let costs = &self.domains.model.costs;
        if costs[strong] > costs[weak] {
            return false;
        }
        let (mut shared_locks, mut settled_locks, mut clash) = (0, 0, false);
        for &(row, ours) in self.domains.column(strong) {
            let (activity, theirs) = (&self.domains.activities[row], self.weights[row]);
            if activity.resists(ours - theirs) {
                return false;
            }
            if activity.resists(-theirs) {
                shared_locks += 1;
                let gap = if theirs > 0 { activity.shortfall } else { activity.overshoot };
                settled_locks += usize::from(ours.abs() >= gap);
            }
            clash |= ours > 0 && theirs > 0 && ours + theirs > activity.headroom();
        }
        let locks = self.domains.locks(weak, false).count();
        shared_locks == locks && (clash || settled_locks == locks && costs[weak] >= 0)
    }
}
