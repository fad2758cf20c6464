//! Preprocessing in rounds: propagation, subsumption, pure literals and dominated variables.

use gridproof_program::Request;

use super::network::Network;
use super::problem::{Constraint, Occurrence, Occurrences, Problem};

/// Which solutions must survive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    All,
    OneOptimal,
}

/// Pairs that one round may compare for each term, so that a round is linear.
const COMPARISONS_PER_TERM: usize = 40;

/// Returns the variables that it fixed, which no constraint mentions any more, or `None` if there is
/// no solution.
pub(super) fn simplify(
    problem: &mut Problem,
    keep: Keep,
    request: &Request<'_>,
) -> Option<Vec<Option<bool>>> {
    let mut fixed = vec![None; problem.num_vars()];
    let mut is_node = vec![false; problem.num_vars()];
    problem.networks.iter().flat_map(Network::vars).for_each(|var| is_node[var] = true);
    while !request.should_stop() {
        let before = problem.size();
        let occurrences = Occurrences::new(problem);
        let mut round = Round {
            problem,
            occurrences: &occurrences,
            fixed: &mut fixed,
            is_node: &is_node,
            is_clause: problem.constraints.iter().map(Constraint::is_clause).collect(),
            subsumed: vec![false; problem.constraints.len()],
            comparisons: COMPARISONS_PER_TERM * before,
        };
        if !round.propagate()? {
            round.subsume();
            if keep == Keep::OneOptimal {
                round.comparisons = COMPARISONS_PER_TERM * before;
                round.fix_pure_and_dominated();
            }
        }
        let mut subsumed = round.subsumed.into_iter();
        problem
            .constraints
            .retain_mut(|each| subsumed.next() == Some(false) && substitute(each, &fixed));
        if (before - problem.size()) * 2000 <= before {
            break;
        }
    }
    problem.constraints.iter().all(|each| each.room >= 0).then_some(fixed)
}

/// Takes the fixed variables out of a constraint. False if what is left cannot be broken.
fn substitute(constraint: &mut Constraint, fixed: &[Option<bool>]) -> bool {
    let Constraint { terms, room } = constraint;
    terms.retain(|&mut (lit, weight)| {
        if fixed[lit.vidx()] == Some(lit.is_pos()) {
            *room -= weight;
        }
        fixed[lit.vidx()].is_none()
    });
    constraint.tighten()
}

struct Round<'a> {
    problem: &'a Problem,
    occurrences: &'a Occurrences,
    fixed: &'a mut [Option<bool>],
    /// A flip of such a variable may cut a network, which no column shows.
    is_node: &'a [bool],
    is_clause: Vec<bool>,
    subsumed: Vec<bool>,
    comparisons: usize,
}

impl Round<'_> {
    /// Makes false every literal that is too heavy for the room left. Says whether there was one.
    fn propagate(&mut self) -> Option<bool> {
        let constraints = &self.problem.constraints;
        let mut rooms: Vec<i64> = constraints.iter().map(|each| each.room).collect();
        let mut heaviest: Vec<i64> = vec![i64::MAX; constraints.len()];
        let mut pending: Vec<usize> = (0..constraints.len()).collect();
        let mut any = false;
        while let Some(at) = pending.pop() {
            if rooms[at] < 0 {
                return None;
            }
            if heaviest[at] <= rooms[at] {
                continue;
            }
            heaviest[at] = 0;
            for &(lit, weight) in &constraints[at].terms {
                if self.fixed[lit.vidx()].is_some() {
                    continue;
                }
                if weight <= rooms[at] {
                    heaviest[at] = heaviest[at].max(weight);
                    continue;
                }
                any = true;
                self.fixed[lit.vidx()] = Some(lit.is_neg());
                for other in self.occurrences.of(lit.vidx()) {
                    if (other.change > 0) == lit.is_neg() {
                        rooms[other.constraint] -= other.change.abs();
                        pending.push(other.constraint);
                    }
                }
            }
        }
        Some(any)
    }

    /// A clause implies any longer clause, and an at-most-one implies any shorter one.
    fn subsume(&mut self) {
        let constraints = &self.problem.constraints;
        let at_most_one: Vec<bool> = constraints.iter().map(Constraint::is_at_most_one).collect();
        for (at, short) in constraints.iter().enumerate() {
            if !self.is_clause[at] && !at_most_one[at] {
                continue;
            }
            let columns = short.lits().map(|lit| self.occurrences.of(lit.vidx()));
            let rarest = columns.min_by_key(|column| column.len()).unwrap_or_default();
            for &Occurrence { constraint: other, .. } in rarest {
                if self.subsumed[at] || !self.may_compare() {
                    break;
                }
                let long = &constraints[other];
                if other == at || self.subsumed[other] || long.terms.len() < short.terms.len() {
                    continue;
                }
                let weaker = if at_most_one[at] && at_most_one[other] {
                    at
                } else if self.is_clause[at] && self.is_clause[other] {
                    other
                } else {
                    continue;
                };
                self.subsumed[weaker] =
                    short.terms.iter().all(|term| long.terms.binary_search(term).is_ok());
            }
        }
    }

    fn may_compare(&mut self) -> bool {
        self.comparisons = self.comparisons.saturating_sub(1);
        self.comparisons > 0
    }

    fn column(&self, var: usize) -> impl Iterator<Item = &Occurrence> + Clone {
        self.occurrences.of(var).iter().filter(|each| !self.subsumed[each.constraint])
    }

    fn may_flip(&self, var: usize) -> bool {
        self.fixed[var].is_none() && !self.is_node[var]
    }

    fn fix_pure_and_dominated(&mut self) {
        let constraints = &self.problem.constraints;
        for var in 0..self.problem.num_vars() {
            if !self.may_flip(var) {
                continue;
            }
            let shortest = |sign: i64| {
                let found = self.column(var).filter(|each| each.change.signum() == sign);
                found.map(|each| &constraints[each.constraint]).min_by_key(|each| each.terms.len())
            };
            let (relieved, loaded) = (shortest(-1), shortest(1));
            let cost = self.problem.costs[var];
            if cost >= 0 && relieved.is_none() {
                self.fixed[var] = Some(false);
            } else if cost <= 0 && loaded.is_none() {
                self.fixed[var] = Some(true);
            } else {
                // Whatever replaces `var` relieves all that it relieves; whatever it replaces loads
                // all that it loads.
                let neighbours = |found: Option<&'_ Constraint>, room: usize| -> Vec<usize> {
                    let lits = found.into_iter().flat_map(Constraint::lits);
                    lits.take(room).map(|lit| lit.vidx()).collect()
                };
                for other in neighbours(relieved, self.comparisons) {
                    self.try_to_replace(var, other);
                }
                for other in neighbours(loaded, self.comparisons) {
                    self.try_to_replace(other, var);
                }
            }
        }
    }

    fn try_to_replace(&mut self, worse: usize, better: usize) {
        let both_free = self.may_flip(worse) && self.may_flip(better);
        if self.may_compare() && worse != better && both_free && self.dominates(better, worse) {
            self.fixed[worse] = Some(false);
        }
    }

    /// Whether any solution with `worse` true becomes one without it at no cost: by a swap where
    /// `better` is false, and otherwise because the two exclude each other or `worse` adds nothing.
    fn dominates(&self, better: usize, worse: usize) -> bool {
        let costs = &self.problem.costs;
        if costs[better] > costs[worse] {
            return false;
        }
        let mut exclusive = false;
        let mut needless = costs[worse] >= 0;
        let mut ours = self.column(better).peekable();
        for theirs in self.column(worse) {
            while let Some(alone) = ours.next_if(|each| each.constraint < theirs.constraint) {
                if alone.change > 0 {
                    return false;
                }
            }
            let shared = ours.next_if(|each| each.constraint == theirs.constraint);
            let change = shared.map_or(0, |each| each.change);
            if change > theirs.change {
                return false;
            }
            let room = self.problem.constraints[theirs.constraint].room;
            exclusive |= change > 0 && change + theirs.change > room;
            needless &= theirs.change > 0 || self.is_clause[theirs.constraint];
        }
        ours.all(|alone| alone.change < 0) && (exclusive || needless)
    }
}
