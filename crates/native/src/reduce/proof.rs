//! The reductions in a proof.
//!
//! A dominance step changes a solution: a literal falls, and its substitutes rise. The proof leaves the old variables as
//! they are, and names each substitute anew, as `substitute ∨ literal`. So the step says nothing against constraints that
//! the reduction does not know of, or against another objective, and it serves as well inside a relaxation. A constraint
//! is brought to the new names only when it is needed, in one sum.

use smallvec::SmallVec;

use super::{Reason, Reduction};
use crate::problem::{Lit, Problem};
use crate::proof::{Id, Log, Multiple, Obligation, Unproved, named};

const STEPS_BETWEEN_CHECKS: usize = 1024;

/// The three clauses that define a substitute's new name, by their distance from the first.
const FOLLOWS_OLD_NAME: Id = 0;
const FOLLOWS_FALLEN: Id = 1;
const NEEDS_EITHER: Id = 2;
const CLAUSES: Id = 3;

/// A problem in the proof after its reduction.
pub(crate) struct Reduced<'a> {
    obligation: Obligation<'a>,
    steps: &'a [(Lit, Reason)],
    names: Vec<Lit>,
    /// For each step so far its unit clause, or the first clause of its substitutes' definitions.
    ids: Vec<Id>,
    /// For each variable, the steps that renamed or fixed it.
    history: Vec<SmallVec<[u32; 4]>>,
    /// By literal, the weights of the sum at hand.
    weights: Vec<i64>,
}

/// What brings a sum of literals through the steps.
#[derive(Default)]
struct Passage {
    multiples: Vec<Multiple>,
    /// Its literals that were made true, and their weight.
    met: Vec<Lit>,
    gained: i64,
    /// The weights of its literals that are still free.
    free: Vec<i64>,
}

impl<'a> Reduced<'a> {
    pub fn new(
        log: &mut Log<'_>,
        obligation: Obligation<'a>,
        reduction: &'a Reduction,
    ) -> Result<Self, Unproved> {
        let (num_vars, steps) = (obligation.problem.num_vars(), &reduction.steps[..]);
        let (names, ids) = (obligation.names.to_vec(), Vec::with_capacity(steps.len()));
        let (history, weights) = (vec![SmallVec::new(); num_vars], vec![0; 2 * num_vars]);
        let mut reduced = Self { obligation, steps, names, ids, history, weights };
        let mut stated = None;
        for (at, (lit, reason)) in steps.iter().enumerate() {
            if at % STEPS_BETWEEN_CHECKS == 0 {
                log.check(obligation.request)?;
            }
            let id = match reason {
                // A row forces all that it does at once, so it is stated once for them.
                Reason::Forced(row) => match (stated.replace(*row) != Some(*row))
                    .then(|| reduced.restate(log, *row as usize))
                {
                    Some((unit, 1)) => unit,
                    _ => log.clause([named(&reduced.names, *lit)], &[]),
                },
                Reason::Dominated(substitutes) => {
                    stated = None;
                    reduced.rename(log, !*lit, substitutes)
                }
            };
            reduced.ids.push(id);
            reduced.history[lit.var()].push(at as u32);
        }
        log.stats.add("fixed", steps.len() as u64);
        Ok(reduced)
    }

    fn rename(&mut self, log: &mut Log<'_>, fallen: Lit, substitutes: &[Lit]) -> Id {
        let (first, fallen) = (log.next_id(), named(&self.names, fallen));
        for &lit in substitutes {
            let (old, new) = (named(&self.names, lit), log.fresh());
            log.redundant([(new, 1), (!old, 1)], 1, new);
            log.redundant([(new, 1), (!fallen, 1)], 1, new);
            log.redundant([(!new, 1), (old, 1), (fallen, 1)], 1, !new);
            self.names[lit.var()] = if lit.is_positive() { new } else { !new };
            self.history[lit.var()].push(self.ids.len() as u32);
        }
        log.stats.add("substitutes", substitutes.len() as u64);
        first
    }

    fn pass(&mut self, terms: impl Iterator<Item = (Lit, i64)> + Clone) -> Passage {
        let (mut passage, mut times) = (Passage::default(), Vec::new());
        let weights = &mut self.weights;
        for (lit, weight) in terms.clone() {
            weights[lit.index()] = weight;
            times.extend_from_slice(&self.history[lit.var()]);
        }
        times.sort_unstable();
        times.dedup();
        for at in times {
            let ((lit, reason), id) = (&self.steps[at as usize], self.ids[at as usize]);
            let [gained, mut lost] =
                [*lit, !*lit].map(|lit| std::mem::take(&mut weights[lit.index()]));
            let mut add = |id: Id, weight: i64| {
                passage.multiples.extend((weight > 0).then_some((id, weight.into())))
            };
            match reason {
                Reason::Forced(_) => add(id, lost),
                Reason::Dominated(substitutes) => {
                    for (first, &substitute) in (id..).step_by(CLAUSES as usize).zip(substitutes) {
                        add(first + NEEDS_EITHER, weights[(!substitute).index()]);
                        let weight = &mut weights[substitute.index()];
                        add(first + FOLLOWS_OLD_NAME, *weight);
                        if *weight > 0 {
                            // Only a clause loses a literal so, and a clause does not mind a heavier one.
                            add(first + FOLLOWS_FALLEN, lost);
                            *weight += std::mem::take(&mut lost);
                        }
                    }
                }
            }
            passage.met.extend((gained > 0).then_some(*lit));
            passage.gained += gained;
        }
        let left = terms.map(|(lit, _)| std::mem::take(&mut weights[lit.index()]));
        passage.free = left.filter(|&weight| weight > 0).collect();
        passage
    }

    /// A constraint that is still open, over its free literals and in normal form; and their number.
    pub fn restate(&mut self, log: &mut Log<'_>, id: usize) -> (Id, usize) {
        let (constraint, row) = (self.obligation.problem.constraint(id), self.obligation.rows[id]);
        let Passage { multiples, met, gained, free } = self.pass(constraint.terms());
        if multiples.is_empty() && met.is_empty() {
            return (row, free.len());
        }
        log.begin_sum(multiples.into_iter().chain([(row, 1)]));
        met.iter().for_each(|&lit| _ = log.weaken(named(&self.names, lit)));
        (log.normalise(free.iter().copied(), constraint.degree - gained).derive(), free.len())
    }

    /// The names and the constraints of one of the parts.
    pub fn state(&mut self, log: &mut Log<'_>, part: &Problem) -> (Vec<Lit>, Vec<Id>) {
        let whole = self.obligation.problem;
        let names = part.origins.iter().map(|&origin| self.names[whole.var_of(origin)]).collect();
        (names, part.constraints().map(|row| self.restate(log, row.source as usize).0).collect())
    }

    /// With the parts' bounds these add up to a bound on the whole: it costs no less than the fixed variables and the parts.
    pub fn costs(&mut self) -> Vec<Multiple> {
        let costs = self.obligation.problem.costs.iter().enumerate();
        self.pass(costs.map(|(var, &cost)| (Lit::new(var, false), cost))).multiples
    }
}
