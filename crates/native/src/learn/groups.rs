//! Finds the terms of a row of which at most one is true, such as the digits of one cell in a sum.
//!
//! Such a group adds only its heaviest literal that is not false, where a plain row would count on all of them.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::by_lit::ByLit;
use crate::problem::{Constraint, Lit, Problem};
use crate::thresholds::LONGEST_REREAD_ROW;

/// The constraint that shows a proof how little a group can add.
#[derive(Clone, Copy)]
pub(super) enum Basis {
    /// The group is one literal.
    None,
    AtMostOne(u32),
    /// The row holds the negations of literals of which exactly one is true, by this clause. Each of those literals
    /// weighs what its negation lacks of the heaviest.
    AtLeastOne {
        clause: u32,
        heaviest: i64,
    },
}

pub(super) struct Group {
    /// The heaviest first.
    pub terms: SmallVec<[(Lit, i64); 2]>,
    pub basis: Basis,
}

/// A row whose groups must add up to `degree`.
pub(super) struct Sum {
    pub constraint: u32,
    pub degree: i64,
    pub groups: Vec<Group>,
}

/// An at-most-one row holds the variable of the term at `position`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Overlap {
    row: u32,
    /// Whether it is the term's negation that excludes the others.
    is_negated: bool,
    position: usize,
}

pub(super) struct Grouper<'a> {
    problem: &'a Problem,
    at_most_ones: ByLit<u32>,
    clauses: FxHashMap<&'a [Lit], u32>,
    /// The overlaps that may still be visited, which keeps the grouping near linear time.
    allowance: usize,
}

impl<'a> Grouper<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let rows = (0..).zip(problem.constraints());
        let at_most_ones = rows.clone().filter(|(_, row)| row.is_at_most_one());
        let entries = at_most_ones.flat_map(|(id, row)| row.lits.iter().map(move |&lit| (lit, id)));
        let clauses = rows.filter(|(_, row)| row.is_clause()).map(|(id, row)| (row.lits, id));
        Self {
            problem,
            at_most_ones: ByLit::new(problem.num_vars(), entries),
            clauses: clauses.collect(),
            allowance: 10_000 + 10 * problem.num_terms(),
        }
    }

    /// A constraint in groups, if it has any of several literals.
    pub fn group(&mut self, id: u32) -> Option<Sum> {
        let constraint = self.problem.constraint(id as usize);
        let overlaps = self.overlaps(constraint)?;
        let runs = overlaps.chunk_by(|a, b| (a.row, a.is_negated) == (b.row, b.is_negated));
        let mut candidates: Vec<_> =
            runs.filter(|run| run.len() > 1).map(|run| (run, self.clause_over(run))).collect();
        candidates.retain(|(run, clause)| clause.is_some() || !run[0].is_negated);
        candidates.sort_by_key(|(run, clause)| (clause.is_none(), Reverse(run.len())));

        let mut loose: Vec<_> = constraint.terms().map(Some).collect();
        let mut sum = Sum { constraint: id, degree: constraint.degree, groups: Vec::new() };
        for (run, clause) in candidates {
            let mut terms: SmallVec<[_; 2]> =
                run.iter().filter_map(|it| loose[it.position]).collect();
            let basis = match clause.filter(|_| run[0].is_negated) {
                None if terms.len() > 1 => Basis::AtMostOne(run[0].row),
                Some(clause) if terms.len() == run.len() => {
                    let heaviest = terms.iter().map(|term| term.1).fold(0, i64::max);
                    sum.degree -= terms.iter().map(|term| term.1).sum::<i64>() - heaviest;
                    terms.iter_mut().for_each(|term| *term = (!term.0, heaviest - term.1));
                    Basis::AtLeastOne { clause, heaviest }
                }
                _ => continue,
            };
            run.iter().for_each(|overlap| loose[overlap.position] = None);
            terms.sort_by_key(|&(_, weight)| Reverse(weight));
            sum.groups.push(Group { terms, basis });
        }
        if sum.groups.is_empty() {
            return None;
        }
        let alone = |term| Group { terms: smallvec![term], basis: Basis::None };
        sum.groups.extend(loose.into_iter().flatten().map(alone));
        Some(sum)
    }

    fn overlaps(&mut self, constraint: Constraint<'_>) -> Option<Vec<Overlap>> {
        if constraint.lits.len() > LONGEST_REREAD_ROW {
            return None;
        }
        let mut overlaps = Vec::new();
        for (position, &lit) in constraint.lits.iter().enumerate() {
            for (held, is_negated) in [(!lit, false), (lit, true)] {
                let rows = self.at_most_ones.of(held);
                self.allowance = self.allowance.checked_sub(rows.len())?;
                overlaps.extend(rows.iter().map(|&row| Overlap { row, is_negated, position }));
            }
        }
        overlaps.sort_unstable();
        Some(overlaps)
    }

    /// If the overlaps are a whole at-most-one row, the clause that makes it "exactly one".
    fn clause_over(&self, overlaps: &[Overlap]) -> Option<u32> {
        let lits = self.problem.constraint(overlaps[0].row as usize).lits;
        let members: Option<Vec<_>> =
            (lits.len() == overlaps.len()).then(|| lits.iter().map(|&lit| !lit).collect());
        self.clauses.get(&members?[..]).copied()
    }
}
