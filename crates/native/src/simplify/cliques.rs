//! Literals that conflict in pairs become one at-most-one row, which bounds better and is shorter.

use crate::problem::index::Index;
use crate::problem::{Constraint, Lit, Problem};
use crate::proof::{Id, Log, Obligation, TRIVIAL, Unproved, named};
use crate::thresholds::{LONG_ROW, MOST_CONFLICTS};

struct Merger {
    /// For each literal, the literals that cannot be true with it.
    rivals: Vec<Vec<Lit>>,
    /// For each literal, the cliques of three or more that hold it, in ascending order.
    cliques_of: Vec<Vec<u32>>,
    num_cliques: u32,
    marked: Vec<bool>,
    /// The conflicts that may still be visited, which keeps the merging near linear time.
    allowance: i64,
}

fn is_pair(constraint: Constraint<'_>) -> bool {
    constraint.is_at_most_one() && constraint.lits.len() == 2
}

/// A problem with the same solutions, if any pair could be merged.
pub(crate) fn merge(index: &Index<'_>) -> Option<Problem> {
    let problem = index.problem;
    let lengths =
        problem.constraints().filter(|row| row.is_at_most_one()).map(|row| row.lits.len());
    let conflicts = || lengths.map(|len| len * len.min(LONG_ROW)).sum::<usize>();
    if !problem.constraints().any(is_pair) || conflicts() > MOST_CONFLICTS {
        return None;
    }
    let mut merger = Merger::new(problem, 100_000 + 50 * index.size() as i64);
    let (mut merged, mut changed) = (problem.without_constraints(), false);
    let add = |merged: &mut Problem, clique: &[Lit], id| {
        merged.add(clique.iter().map(|&lit| (!lit, 1)), clique.len() as i64 - 1, id)
    };
    for clique in merger.disjoint_cliques() {
        let holds = |&&id: &&u32| {
            is_pair(problem.constraint(id as usize))
                && problem.constraint(id as usize).lits.iter().all(|&lit| clique.contains(&!lit))
        };
        let source = index
            .occurrences
            .of(!clique[0])
            .iter()
            .find(holds)
            .expect("a literal without a clique has only pairs");
        add(&mut merged, &clique, *source);
        changed = true;
    }
    for (id, constraint) in (0..).zip(problem.constraints()) {
        if !is_pair(constraint) {
            merged.add(constraint.terms(), constraint.degree, id);
            continue;
        }
        let clique = merger.grow(!constraint.lits[0], !constraint.lits[1]);
        changed |= clique.len() != 2;
        add(&mut merged, &clique, id);
    }
    changed.then_some(merged)
}

/// The constraints of a merged problem in the proof.
pub(crate) fn derive(
    log: &mut Log<'_>,
    obligation: Obligation<'_>,
    index: &Index<'_>,
    merged: &Problem,
) -> Result<Vec<Id>, Unproved> {
    let rows = merged.constraints().map(|row| {
        let (source, mut steps) = (row.source as usize, Vec::new());
        if row.lits.len() == obligation.problem.constraint(source).lits.len() {
            return Ok(obligation.rows[source]);
        }
        log.check(obligation.request)?;
        let refusals = || row.lits.iter().map(|&lit| (named(obligation.names, lit), 1));
        let mut at_most_one = TRIVIAL;
        for (len, (refusal, _)) in (0..).zip(refusals()).skip(1) {
            // One more member excludes all before it.
            let terms = refusals().take(len as usize).chain([(refusal, len)]);
            let reasons = conflicts(index, row.lits[len as usize], &row.lits[..len as usize]);
            let hints: Vec<_> = reasons.map(|id| obligation.rows[id]).collect();
            let excludes = log.propagated(terms, len, &hints);
            steps.extend([at_most_one, excludes]);
            at_most_one =
                log.begin_sum([(at_most_one, len - 1), (excludes, 1)]).divide(len as i64).derive();
        }
        log.delete(&mut steps);
        Ok(at_most_one)
    });
    rows.collect()
}

/// The short at-most-one rows that hold a literal and one of some others, which are in ascending order.
fn conflicts(index: &Index<'_>, lit: Lit, others: &[Lit]) -> impl Iterator<Item = usize> {
    index.occurrences.of(lit).iter().map(|&id| id as usize).filter(|&id| {
        let row = index.problem.constraint(id);
        row.is_at_most_one()
            && row.lits.len() <= LONG_ROW
            && row.lits.iter().any(|lit| others.binary_search(lit).is_ok())
    })
}

impl Merger {
    fn new(problem: &Problem, allowance: i64) -> Self {
        let num_lits = 2 * problem.num_vars();
        let mut merger = Self {
            rivals: vec![Vec::new(); num_lits],
            cliques_of: vec![Vec::new(); num_lits],
            num_cliques: 0,
            marked: vec![false; num_lits],
            allowance,
        };
        for row in problem.constraints().filter(|row| row.is_at_most_one()) {
            let members = row.lits.iter().map(|&lit| !lit);
            merger.record(members.clone());
            for lit in members.clone().filter(|_| row.lits.len() <= LONG_ROW) {
                merger.rivals[lit.index()].extend(members.clone().filter(|&other| other != lit));
            }
        }
        for rivals in &mut merger.rivals {
            rivals.sort_unstable();
            rivals.dedup();
        }
        merger
    }

    fn record(&mut self, clique: impl ExactSizeIterator<Item = Lit>) {
        if clique.len() > 2 {
            clique.for_each(|lit| self.cliques_of[lit.index()].push(self.num_cliques));
            self.num_cliques += 1;
        }
    }

    /// Cliques of the literals that have many rivals and are in none yet. A bound does best on rows that do not overlap.
    fn disjoint_cliques(&mut self) -> Vec<Vec<Lit>> {
        let mut all = Vec::new();
        for lit in (0..self.rivals.len() as u32).map(Lit::from_index) {
            let is_new = |lit: &Lit| self.cliques_of[lit.index()].is_empty();
            if self.rivals[lit.index()].len() >= LONG_ROW && is_new(&lit) && self.allowance > 0 {
                let candidates =
                    Vec::from_iter(self.rivals[lit.index()].iter().copied().filter(is_new));
                let next = self.best_connected(&candidates);
                all.extend(
                    Some(self.complete(lit, next, candidates)).filter(|clique| clique.len() > 2),
                );
            }
        }
        all
    }

    /// A clique that holds a pair, in ascending order; empty if an earlier one holds it.
    fn grow(&mut self, one: Lit, other: Lit) -> Vec<Lit> {
        let (ones, others) = (&self.cliques_of[one.index()], &self.cliques_of[other.index()]);
        if ones.iter().any(|clique| others.binary_search(clique).is_ok()) {
            return Vec::new();
        }
        let candidates =
            if self.allowance > 0 { self.rivals[one.index()].clone() } else { Vec::new() };
        self.complete(one, Some(other), candidates)
    }

    /// The candidates are rivals of the first member.
    fn complete(
        &mut self,
        first: Lit,
        mut next: Option<Lit>,
        mut candidates: Vec<Lit>,
    ) -> Vec<Lit> {
        let mut clique = vec![first];
        while let Some(member) = next {
            clique.push(member);
            self.allowance -= candidates.len() as i64;
            candidates.retain(|lit| self.rivals[member.index()].binary_search(lit).is_ok());
            next = self.best_connected(&candidates);
        }
        clique.sort_unstable();
        self.record(clique.iter().copied());
        clique
    }

    fn best_connected(&mut self, candidates: &[Lit]) -> Option<Lit> {
        candidates.iter().for_each(|lit| self.marked[lit.index()] = true);
        let best = candidates.iter().copied().take(LONG_ROW).max_by_key(|lit| {
            let rivals = &self.rivals[lit.index()];
            self.allowance -= rivals.len() as i64 / 8;
            rivals.iter().filter(|rival| self.marked[rival.index()]).count()
        });
        candidates.iter().for_each(|lit| self.marked[lit.index()] = false);
        best
    }
}
