//! The stable-set search in a proof. Each node derives a rank inequality: at most so many of its candidates are chosen.
//!
//! A chosen vertex is a false variable. The inequalities hold under no assumption, and one that lacks a term is the stronger.

use rustc_hash::FxHashMap;

use super::Stable;
use crate::problem::Lit;
use crate::problem::index::Index;
use crate::proof::{Id, Justification, Log, Obligation, TRIVIAL, Term, Unproved};
use crate::tree::bitsets::bits::Bits;

/// With so many cliques, the checker is told to forget them.
const MOST_CLIQUES: usize = 1 << 18;

/// The search has found no larger stable set.
pub(crate) struct ByStableSets;

impl Justification for ByStableSets {
    fn derive(&self, log: &mut Log<'_>, obligation: Obligation<'_>) -> Result<Id, Unproved> {
        let index = Index::new(obligation.problem);
        match index.problem.num_vars() {
            ..=256 => derive(Stable::<4>::new(&index), log, obligation, &index),
            _ => derive(Stable::<16>::new(&index), log, obligation, &index),
        }
    }
}

fn derive<const N: usize>(
    search: Stable<N>,
    log: &mut Log<'_>,
    obligation: Obligation<'_>,
    index: &Index<'_>,
) -> Result<Id, Unproved> {
    let (vertices, most) = (0..search.vars.len(), search.most_vertices(obligation.bound));
    let (stars, cliques, garbage) = Default::default();
    let mut writer = Writer { search, log, obligation, stars, cliques, garbage };
    for vertex in vertices.clone() {
        let rows = index.occurrences.of(Lit::new(writer.search.vars[vertex], true));
        let hints = Vec::from_iter(rows.iter().map(|&id| obligation.rows[id as usize]));
        let star = writer.star(vertex, writer.search.neighbours[vertex], &hints);
        writer.stars.push(star);
    }
    let rank = writer.node(Bits::of(vertices), most)?;
    log.stats.add("parts by stable sets", 1);
    Ok(log.sum([(rank, index.grain.into())]))
}

struct Writer<'a, 'l, const N: usize> {
    search: Stable<N>,
    log: &'a mut Log<'l>,
    obligation: Obligation<'a>,
    /// For each vertex, that it excludes all its neighbours.
    stars: Vec<Id>,
    cliques: FxHashMap<Bits<N>, Id>,
    garbage: Vec<Id>,
}

impl<const N: usize> Writer<'_, '_, N> {
    fn terms(&self, vertices: Bits<N>, weight: i128) -> Vec<Term> {
        let mut terms = Vec::new();
        vertices.for_each(|it| terms.push((self.obligation.names[self.search.vars[it]], weight)));
        terms
    }

    /// That a vertex excludes some of its neighbours.
    fn star(&mut self, vertex: usize, around: Bits<N>, hints: &[Id]) -> Id {
        let degree = around.len().into();
        let terms = [self.terms(around, 1), self.terms(Bits::of([vertex]), degree)].concat();
        if degree == 0 { TRIVIAL } else { self.log.propagated(terms, degree, hints) }
    }

    /// Lifts the bound `all` of a set to one more vertex. `apart` is a lower one of the members that are no neighbours of it.
    fn lift(&mut self, set: Bits<N>, vertex: usize, [all, apart]: [Id; 2]) -> Id {
        let around = set & self.search.neighbours[vertex];
        let (star, degree) = (self.star(vertex, around, &[self.stars[vertex]]), around.len());
        self.garbage.push(star);
        let multiples = [(star, 1), (apart, 1), (all, i128::from(degree) - 1)];
        self.log.begin_sum(multiples).divide(degree.max(1)).derive()
    }

    fn clique(&mut self, members: Bits<N>) -> Id {
        let Some(last) = members.last().filter(|_| members.len() > 1) else { return TRIVIAL };
        if let Some(&known) = self.cliques.get(&members) {
            return known;
        }
        let others = members - Bits::of([last]);
        let of_others = self.clique(others);
        let id = self.lift(others, last, [of_others, TRIVIAL]);
        *self.cliques.entry(members).or_insert(id)
    }

    /// That these cliques, which come with their constraints, cannot all have a chosen vertex. Propagation shows it for
    /// each vertex of the first.
    fn conflict(&mut self, cliques: &[(Bits<N>, Id)]) -> Id {
        let all = cliques.iter().fold(Bits::EMPTY, |all, it| all | it.0);
        let (terms, mut tried) = (self.terms(all, 1), self.terms(cliques[0].0, 1));
        let mut hints = Vec::new();
        all.for_each(|vertex| hints.push(self.stars[vertex]));
        let degree = i128::from(all.len()) - cliques.len() as i128 + 1;
        self.log.by_contradiction(terms, degree, |log, full| {
            for at in 0..cliques.len() {
                let others =
                    cliques.iter().enumerate().filter(|it| it.0 != at).map(|it| (it.1.1, 1));
                hints.push(log.sum(others.chain([(full, 1)])));
            }
            tried.pop();
            let units = Vec::from_iter(tried.iter().map(|it| log.clause([it.0], &hints)));
            log.clause([], &[units, hints].concat())
        })
    }

    /// That at most `room` of the candidates are chosen.
    fn node(&mut self, candidates: Bits<N>, room: i64) -> Result<Id, Unproved> {
        self.log.check(self.obligation.request)?;
        self.log.stats.add("nodes", 1);
        if self.cliques.len() > MOST_CLIQUES {
            self.garbage.extend(self.cliques.drain().map(|it| it.1));
        }
        if self.garbage.len() > 64 {
            self.log.delete(&mut self.garbage);
        }
        let (mut edges, mut fitted) = (Vec::new(), Vec::new());
        let (rest, chosen) =
            self.search.take_leaves(candidates, Bits::EMPTY, |edge| edges.push(edge));
        let room = usize::try_from(room - i64::from(chosen.len())).or(Err(Unproved::Refuted))?;
        let Stable { cover, neighbours, .. } = &mut self.search;
        let branches =
            cover.uncovered(neighbours, rest, room, |clique, used| fitted.push((clique, used)));

        let cliques = cover.cliques.clone().into_iter();
        let (mut cliques, mut bounds) =
            (Vec::from_iter(cliques.map(|it| (it, self.clique(it)))), Vec::new());
        for (clique, used) in fitted.into_iter().filter(|it| !it.0.is_empty()) {
            let mut together = vec![(clique, self.clique(clique))];
            together.extend(cliques.extract_if(.., |it| !(it.0 & used).is_empty()));
            bounds.push(self.conflict(&together));
        }
        let mut rank =
            self.log.sum(cliques.iter().map(|it| it.1).chain(bounds.clone()).map(|id| (id, 1)));
        self.garbage.extend(bounds);

        let (mut covered, mut branches) = (rest - branches, branches);
        while let Some(vertex) = branches.first() {
            let apart = self.node(covered - self.search.neighbours[vertex], room as i64 - 1)?;
            let earlier = [rank, apart];
            rank = self.lift(covered, vertex, earlier);
            self.garbage.extend(earlier);
            covered.insert(vertex);
            branches.remove(vertex);
        }
        if edges.is_empty() {
            return Ok(rank);
        }
        let edges = Vec::from_iter(edges.into_iter().map(|edge| (self.clique(Bits::of(edge)), 1)));
        self.garbage.push(rank);
        Ok(self.log.sum(edges.into_iter().chain([(rank, 1)])))
    }
}

#[cfg(test)]
mod tests {
    use gridproof_conformance::programs::with_costs;
    use gridproof_conformance::veripb;
    use gridproof_program::{Relation, Var};

    use super::*;
    use crate::certify::tests::is_accepted;

    /// A path of three vertices is covered by its middle. It would take two if its ends were neighbours too.
    #[test]
    fn a_false_edge_is_refused() {
        if !veripb::is_installed() {
            return;
        }
        let mut program = with_costs([1; 3]);
        for edge in [[0, 1], [1, 2]] {
            program.add_unit_row(&edge.map(Var::new), Relation::AtLeast, 1);
        }
        let verdict = |bound, is_spoilt| {
            is_accepted(&program, bound, |log, obligation| {
                let index = Index::new(obligation.problem);
                let mut search = Stable::<4>::new(&index);
                if is_spoilt {
                    search.neighbours = (0..3).map(|it| Bits::of(0..3) - Bits::of([it])).collect();
                }
                derive(search, log, obligation, &index).ok()
            })
        };
        assert_eq!(
            [verdict(1, false), verdict(2, false), verdict(2, true)],
            [Some(true), None, Some(false)]
        );
    }
}
