//! What is left of a program once some variables are fixed, and with them all that a single row then forces.

use std::cmp::Reverse;
use std::ops::Range;

use gridproof_program::{Limit, Meter, Program, Relation, Var};
use rustc_hash::FxHashSet;

use super::Cube;

type Term = (Var, i64);
/// The place of its terms, and the least that they add up to.
type Inequality = (Range<usize>, i64);

/// A program's rows as `Σ weight·variable >= least`, indexed so that propagation visits each term at most twice.
pub(super) struct Inequalities<'a> {
    program: &'a Program,
    /// Row by row, the heaviest first.
    terms: Vec<Term>,
    rows: Vec<Inequality>,
    /// Variable by variable, its rows with its weight in each.
    occurrences: Vec<(usize, i64)>,
    first_occurrences: Vec<usize>,
}

pub(super) struct Residual<'a> {
    inequalities: &'a Inequalities<'a>,
    pub values: Vec<Option<bool>>,
}

impl<'a> Inequalities<'a> {
    pub fn new(program: &'a Program, meter: &mut Meter<'_>) -> Result<Self, Limit> {
        let (mut terms, mut rows) = (Vec::<Term>::new(), Vec::new());
        let mut first_occurrences = vec![0; program.num_vars() + 1];
        for row in program.rows() {
            let signs = [(1, Relation::AtMost), (-1, Relation::AtLeast)];
            for (sign, _) in signs.into_iter().filter(|it| it.1 != row.relation()) {
                meter.spend(row.vars().len())?;
                let start = terms.len();
                terms.extend(row.terms().map(|(var, weight)| (var, sign * weight)));
                terms[start..].sort_unstable_by_key(|term| Reverse(term.1.abs()));
                rows.push((start..terms.len(), sign * row.rhs()));
                row.vars().iter().for_each(|var| first_occurrences[var.index()] += 1);
            }
        }
        (1..first_occurrences.len())
            .for_each(|at| first_occurrences[at] += first_occurrences[at - 1]);
        let mut occurrences = vec![(0, 0); terms.len()];
        for (row, (span, _)) in rows.iter().enumerate() {
            meter.spend(span.len())?;
            for &(var, weight) in &terms[span.clone()] {
                first_occurrences[var.index()] -= 1;
                occurrences[first_occurrences[var.index()]] = (row, weight);
            }
        }
        Ok(Self { program, terms, rows, occurrences, first_occurrences })
    }

    /// Unit propagation from a cube that fits the program. `None` if it shows that there is no solution.
    pub fn residual(
        &self,
        cube: &Cube,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Residual<'_>>, Limit> {
        let (mut values, mut unvisited) = (vec![None; self.program.num_vars()], Vec::new());
        for literal in cube.literals() {
            match values[literal.var.index()].replace(literal.value) {
                None => unvisited.push((literal.var.index(), literal.value)),
                Some(earlier) if earlier != literal.value => return Ok(None),
                Some(_) => {}
            }
        }
        // For each row, the weight that it can still lose, and the terms that it has not forced.
        let mut states = Vec::with_capacity(self.rows.len());
        for (span, least) in &self.rows {
            meter.spend(span.len())?;
            let terms = &self.terms[span.clone()];
            states.push((terms.iter().map(|term| term.1.max(0)).sum::<i64>() - least, terms));
        }
        let mut tightened = Vec::from_iter(0..self.rows.len());
        loop {
            while let Some(row) = tightened.pop() {
                meter.spend(1)?;
                let (slack, unforced) = &mut states[row];
                if *slack < 0 {
                    return Ok(None);
                }
                while let Some(&(var, weight)) = unforced.first().filter(|it| it.1.abs() > *slack) {
                    *unforced = &unforced[1..];
                    if values[var.index()].is_none() {
                        values[var.index()] = Some(weight > 0);
                        unvisited.push((var.index(), weight > 0));
                    }
                }
            }
            let Some((var, value)) = unvisited.pop() else { break };
            let span = self.first_occurrences[var]..self.first_occurrences[var + 1];
            meter.spend(span.len())?;
            for &(row, weight) in self.occurrences[span].iter().filter(|it| (it.1 > 0) != value) {
                states[row].0 -= weight.abs();
                tightened.push(row);
            }
        }
        Ok(Some(Residual { inequalities: self, values }))
    }
}

impl Residual<'_> {
    /// Those of the `candidates` that permute the free variables, and keep the costs and the rows that can still fail.
    pub fn symmetries_among<'c>(
        &self,
        candidates: &'c [Vec<Var>],
        meter: &mut Meter<'_>,
    ) -> Result<Vec<&'c Vec<Var>>, Limit> {
        let (Self { inequalities, values }, mut symmetries) = (self, Vec::new());
        let (costs, (terms, rows)) = (inequalities.program.costs(), self.open_rows(meter)?);
        let mut known = FxHashSet::default();
        for (span, least) in &rows {
            meter.spend(8 * span.len())?;
            known.insert((&terms[span.clone()], *least));
        }
        let mut moved = Vec::new();
        'candidates: for images in candidates {
            meter.spend(images.len())?;
            let is_alike = |(var, image): (usize, &Var)| {
                (costs[image.index()], values[image.index()]) == (costs[var], values[var])
            };
            if !inequalities.program.graphs().is_empty()
                || !is_permutation(images, costs.len())
                || !images.iter().enumerate().all(is_alike)
            {
                continue;
            }
            for (span, least) in &rows {
                meter.spend(8 * span.len())?;
                moved.clear();
                moved.extend(terms[span.clone()].iter().map(|it| (images[it.0.index()], it.1)));
                moved.sort_unstable();
                if !known.contains(&(&moved[..], *least)) {
                    continue 'candidates;
                }
            }
            symmetries.push(images);
        }
        Ok(symmetries)
    }

    /// The rows that can still fail, over the free variables in ascending order.
    fn open_rows(&self, meter: &mut Meter<'_>) -> Result<(Vec<Term>, Vec<Inequality>), Limit> {
        let (mut terms, mut rows) = (Vec::new(), Vec::new());
        for (span, least) in &self.inequalities.rows {
            meter.spend(4 * span.len())?;
            let (start, mut least) = (terms.len(), *least);
            for &(var, weight) in &self.inequalities.terms[span.clone()] {
                match self.values[var.index()] {
                    Some(value) => least -= weight * i64::from(value),
                    None => terms.push((var, weight)),
                }
            }
            if terms[start..].iter().map(|term| term.1.min(0)).sum::<i64>() < least {
                terms[start..].sort_unstable();
                rows.push((start..terms.len(), least));
            } else {
                terms.truncate(start);
            }
        }
        Ok((terms, rows))
    }
}

pub(super) fn is_permutation(images: &[Var], len: usize) -> bool {
    let mut is_taken = vec![false; len];
    let is_new = |image: &Var| {
        is_taken.get_mut(image.index()).is_some_and(|it| !std::mem::replace(it, true))
    };
    images.len() == len && images.iter().all(is_new)
}
