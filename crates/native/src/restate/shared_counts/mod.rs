//! Lets many conditions on almost the same sum share one variable.
//!
//! In the clause "x, or the sum over S is at least k", the sum may as well take in x, with any weight. So conditions that each
//! leave one literal out of a sum become one, as when a set is to be maximal: each item is taken, or some row has no room for it.
//! What a search learns of that condition then holds for the whole row.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::components::Components;
use crate::problem::{Constraint, Lit, Occurrences, Problem};
use crate::proof::{Id, Justification, Log, Obligation, Unproved, Why, named};
use crate::subsolver::{Instance, Portfolio, Restated, Restatement, Started};
use crate::task::Task;
use crate::thresholds::LONG_ROW;

/// `Σ weight·literal >= least`, with the variables in ascending order.
#[derive(Clone)]
struct Sum {
    terms: Vec<(Lit, i64)>,
    least: i64,
}

/// A literal without a cost that implies a sum, and that one clause alone makes use of.
struct Condition {
    lit: Lit,
    sum: Sum,
    implication: usize,
    /// The row that the sum implies it, if there is one.
    converse: Option<usize>,
    clause: usize,
}

struct SharedCounts {
    restated: Arc<Problem>,
    /// Each wider sum with the conditions that it replaces. The first lends it its variable, and the others' mean nothing there.
    shared: Vec<(Sum, Vec<Condition>)>,
}

impl Sum {
    /// The rows that `lit` implies it, and that it implies `lit`.
    fn rows(&self, lit: Lit) -> [Self; 2] {
        let least_false = self.terms.iter().map(|term| term.1).sum::<i64>() - self.least + 1;
        let negated = self.terms.iter().map(|&(lit, weight)| (!lit, weight)).collect();
        [(self.terms.clone(), !lit, self.least), (negated, lit, least_false)].map(
            |(mut terms, excuse, least)| {
                terms.insert(terms.partition_point(|term| term.0 < excuse), (excuse, least));
                Self { terms, least }
            },
        )
    }

    /// Whether its normal form is this row.
    fn is(&self, row: Constraint<'_>) -> bool {
        let mut normal = Problem::default();
        normal.add(self.terms.iter().copied(), self.least, 0);
        normal.constraints().any(|own| own.degree == row.degree && own.terms().eq(row.terms()))
    }
}

impl Condition {
    fn of(lit: Lit, problem: &Problem, occurrences: &Occurrences) -> Option<Self> {
        let (&[implication], uses @ ([_] | [_, _])) = (occurrences.of(!lit), occurrences.of(lit))
        else {
            return None;
        };
        let (implication, row) = (implication as usize, problem.constraint(implication as usize));
        if row.is_clause()
            || problem.costs[lit.var()] > 0
            || !row.terms().any(|it| it == (!lit, row.degree))
        {
            return None;
        }
        let sum = Sum { terms: row.terms().filter(|it| it.0 != !lit).collect(), least: row.degree };
        let ([_, wanted], uses) = (sum.rows(lit), uses.iter().map(|&id| id as usize));
        let converse = uses.clone().find(|&id| wanted.is(problem.constraint(id)));
        let [clause] = Vec::from_iter(uses.filter(|&id| Some(id) != converse))[..] else {
            return None;
        };
        let is_used = problem.constraint(clause).is_clause()
            && problem.constraint(clause).lits.len() < LONG_ROW;
        (is_used && wanted.least > 0).then_some(Self { lit, sum, implication, converse, clause })
    }
}

impl SharedCounts {
    /// `None` unless some conditions can share.
    fn find(problem: &Problem) -> Option<Self> {
        if problem.constraints().all(|row| row.weights.iter().all(|&weight| weight == 1)) {
            return None;
        }
        let shared = Some(Self::group(problem)).filter(|shared| !shared.is_empty())?;
        let (mut stand_ins, mut is_kept) = (BTreeMap::new(), vec![true; problem.num_constraints()]);
        for (_, members) in &shared {
            for member in members {
                stand_ins.insert(member.lit, members[0].lit);
                member
                    .converse
                    .iter()
                    .chain([&member.implication])
                    .for_each(|&id| is_kept[id] = false);
            }
        }
        let mut restated = problem.without_constraints();
        for (id, row) in (0..).zip(problem.constraints()).filter(|it| is_kept[it.0 as usize]) {
            let renamed =
                row.terms().map(|(lit, weight)| (*stand_ins.get(&lit).unwrap_or(&lit), weight));
            let mut terms = Vec::from_iter(renamed);
            terms.sort_unstable();
            terms.dedup();
            restated.add(terms.into_iter(), row.degree, id);
        }
        for Sum { terms, least } in
            shared.iter().flat_map(|(sum, members)| sum.rows(members[0].lit))
        {
            restated.add(terms.into_iter(), least, 0);
        }
        Some(Self { restated: restated.into(), shared })
    }

    fn group(problem: &Problem) -> Vec<(Sum, Vec<Condition>)> {
        let (occurrences, lits) =
            (Occurrences::new(problem), (0..2 * problem.num_vars() as u32).map(Lit::from_index));
        let found =
            Vec::from_iter(lits.filter_map(|lit| Condition::of(lit, problem, &occurrences)));
        let mut is_condition = vec![false; problem.num_vars()];
        found.iter().for_each(|it| is_condition[it.lit.var()] = true);
        let mut sharers = BTreeMap::<(Vec<Lit>, i64), Vec<usize>>::new();
        for (at, it) in found.iter().enumerate() {
            let counted = || it.sum.terms.iter().map(|term| term.0);
            let is_new = |other: &&Lit| {
                !is_condition[other.var()] && counted().all(|lit| lit.var() != other.var())
            };
            let is_plain = counted().all(|lit| !is_condition[lit.var()]);
            for &other in
                problem.constraint(it.clause).lits.iter().filter(|it| is_plain && is_new(it))
            {
                let mut wider = Vec::from_iter(counted().chain([other]));
                wider.sort_unstable();
                sharers.entry((wider, it.sum.least)).or_default().push(at);
            }
        }
        let (mut found, mut shared) = (Vec::from_iter(found.into_iter().map(Some)), Vec::new());
        for ((wider, least), mut members) in sharers {
            let mut weights = BTreeMap::new();
            members.retain(|&at| {
                let Some(Condition { sum, .. }) = &found[at] else { return false };
                let agrees =
                    sum.terms.iter().all(|(lit, own)| weights.get(lit).is_none_or(|it| it == own));
                weights.extend(sum.terms.iter().copied().filter(|_| agrees));
                agrees
            });
            if members.len() > 1 {
                let terms =
                    wider.into_iter().map(|lit| (lit, *weights.get(&lit).unwrap_or(&1))).collect();
                shared.push((
                    Sum { terms, least },
                    members.iter().filter_map(|&at| found[at].take()).collect(),
                ));
            }
        }
        shared
    }
}

pub(crate) fn start<'a>(
    instance: &'a Instance,
    task: &mut Task<'_>,
    portfolio: Portfolio,
) -> Started<'a> {
    let Some(counts) = SharedCounts::find(&instance.problem) else { return Ok(None) };
    task.stats.add("shared conditions", counts.shared.iter().map(|it| it.1.len() as u64).sum());
    Ok(Some(Box::new(Restated::new(Arc::new(counts), |_| Box::new(Components::new(portfolio))))))
}

impl Restatement for Arc<SharedCounts> {
    fn problem(&self) -> &Arc<Problem> {
        &self.restated
    }

    fn lift(&self, own: &[bool]) -> Vec<bool> {
        let mut values = own.to_vec();
        for Condition { lit, sum, .. } in self.shared.iter().flat_map(|it| &it.1) {
            let total: i64 = sum.terms.iter().filter(|it| it.0.holds(own)).map(|it| it.1).sum();
            values[lit.var()] = (total >= sum.least) == lit.is_positive();
        }
        values
    }

    fn lift_bound(&self, bound: i64, why: &Why) -> Option<(i64, Why)> {
        Some((bound, BySharing(self.clone(), why.clone()).into()))
    }
}

/// Defines each wider sum anew. Every condition implies its own, so the clauses still hold.
struct BySharing(Arc<SharedCounts>, Why);

impl Justification for BySharing {
    fn derive(&self, log: &mut Log<'_>, obligation: Obligation<'_>) -> Result<Id, Unproved> {
        let Self(counts, why) = self;
        let (mut names, mut definitions) = (obligation.names.to_vec(), Vec::new());
        let mut implications = BTreeMap::<usize, Vec<Id>>::new();
        for (sum, members) in &counts.shared {
            let terms = sum.terms.iter().map(|&(lit, weight)| (named(&names, lit), weight.into()));
            let (terms, name, lit) = (Vec::from_iter(terms), log.fresh(), members[0].lit);
            let definition = log.define(name, &terms, sum.least.into());
            names[lit.var()] = if lit.is_positive() { name } else { !name };
            for (id, row) in
                [definition.if_true, definition.if_false].into_iter().zip(sum.rows(lit))
            {
                let weights = row.terms.iter().map(|term| term.1);
                definitions.push(log.begin_sum([(id, 1)]).normalise(weights, row.least).derive());
            }
            for member in members {
                let both = [(obligation.rows[member.implication], 1), (definition.if_false, 1)];
                implications.entry(member.clause).or_default().push(log.sum(both));
            }
        }
        let problem = &*counts.restated;
        let kept =
            problem.constraints().take(problem.num_constraints() - definitions.len()).map(|row| {
                let old = obligation.rows[row.source as usize];
                let Some(hints) = implications.get(&(row.source as usize)) else { return old };
                log.clause(
                    row.lits.iter().map(|&lit| named(&names, lit)),
                    &[hints, &[old][..]].concat(),
                )
            });
        let rows = &[Vec::from_iter(kept), definitions].concat();
        log.stats.add("shared sums", counts.shared.len() as u64);
        why.derive_stronger(log, Obligation { problem, names: &names, rows, ..obligation })
    }
}

#[cfg(test)]
mod tests;
