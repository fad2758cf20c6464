//! Core-guided search (OLL).
//!
//! Assume that no soft literal is lost. A core shows that one of its literals must be: the bound rises,
//! and "at most one of them is lost" becomes a soft literal in their place. So the cost of any solution
//! is always the bound plus the weight of the soft literals that it loses.

use rustc_hash::FxHashMap;
use rustsat::types::Lit;

use super::{Formula, Halt, Search};
use crate::encode::Counter;

/// Finding and shrinking one core may take about this many conflicts. Beyond that, a smaller core saves
/// less than it costs.
const SHRINKING_EFFORT: usize = 1000;

struct Soft {
    lit: Lit,
    weight: i64,
    /// For the output of a counter: which counter, and how many losses the literal allows.
    limits: Option<(usize, i64)>,
}

struct Cores<'s, 'a, 'r, 'f> {
    search: &'s mut Search<'a, 'r>,
    formula: &'s mut Formula<'f>,
    softs: Vec<Soft>,
    places: FxHashMap<Lit, usize>,
    counters: Vec<Counter>,
    /// Cores that have been paid for and have no counter yet, each with its weight.
    pending: Vec<(Vec<Lit>, i64)>,
}

/// Closes the gap, and returns literals that all hold in exactly the optimal solutions.
pub(super) fn minimise(
    search: &mut Search<'_, '_>,
    formula: &mut Formula<'_>,
    softs: Vec<(Lit, i64)>,
) -> Result<Vec<Lit>, Halt> {
    let settings = search.context.settings;
    let (counters, pending, places) = Default::default();
    let mut cores = Cores { search, formula, softs: Vec::new(), places, counters, pending };
    softs.into_iter().for_each(|(lit, weight)| cores.add_soft(lit, weight, None));
    if settings.disjoint {
        cores.take_clauses_as_cores();
    }
    let mut level = if settings.stratify { cores.level_below(i64::MAX).unwrap_or(1) } else { 1 };
    while !cores.search.is_done() {
        let assumptions = cores.assumptions(level);
        let effort_before = cores.formula.out.sink.effort();
        match cores.search.core(cores.formula, &assumptions)? {
            Some(core) if core.is_empty() => break,
            Some(core) => {
                let until = effort_before + SHRINKING_EFFORT;
                let core = if settings.minimize { cores.shrink(core, until)? } else { core };
                cores.pay_for(core);
                if !settings.disjoint {
                    cores.relax_pending()?;
                }
            }
            None if !cores.pending.is_empty() => cores.relax_pending()?,
            None => match cores.level_below(level) {
                Some(lower) => level = lower,
                None => break,
            },
        }
    }
    cores.relax_pending()?;
    Ok(cores.assumptions(1))
}

impl Cores<'_, '_, '_, '_> {
    fn add_soft(&mut self, lit: Lit, weight: i64, limits: Option<(usize, i64)>) {
        let place = *self.places.entry(lit).or_insert(self.softs.len());
        match self.softs.get_mut(place) {
            Some(soft) => soft.weight += weight,
            None => self.softs.push(Soft { lit, weight, limits }),
        }
    }

    fn assumptions(&self, level: i64) -> Vec<Lit> {
        self.softs.iter().filter(|soft| soft.weight >= level).map(|soft| soft.lit).collect()
    }

    /// Stratification: heavy literals come first, and each level takes in weights down to a half.
    fn level_below(&self, level: i64) -> Option<i64> {
        let below = self.softs.iter().map(|soft| soft.weight).filter(|w| (1..level).contains(w));
        below.max().map(|heaviest| heaviest / 2 + 1)
    }

    /// A clause against soft literals alone is a core that takes no SAT call to find.
    fn take_clauses_as_cores(&mut self) {
        let constraints = self.search.problem.constraints.iter();
        let mut clauses: Vec<_> = constraints.filter(|each| each.is_clause()).collect();
        clauses.sort_by_key(|clause| clause.terms.len());
        for clause in clauses {
            let is_soft = |lit| self.places.get(&lit).is_some_and(|&at| self.softs[at].weight > 0);
            if clause.lits().all(is_soft) {
                self.pay_for(clause.lits().collect());
            }
        }
    }

    /// Drops each literal that the core can do without, until the oracle's effort reaches `until`.
    fn shrink(&mut self, mut core: Vec<Lit>, until: usize) -> Result<Vec<Lit>, Halt> {
        core.sort_by_key(|lit| self.places[lit]);
        let mut needed = 0;
        while needed < core.len() && core.len() > 1 && !self.search.is_done() {
            if self.formula.out.sink.effort() >= until {
                break;
            }
            let mut rest = core.clone();
            rest.remove(needed);
            match self.search.core(self.formula, &rest)? {
                Some(smaller) => core.retain(|lit| smaller.contains(lit)),
                None => needed += 1,
            }
        }
        Ok(core)
    }

    fn pay_for(&mut self, core: Vec<Lit>) {
        let weights = core.iter().map(|lit| self.softs[self.places[lit]].weight);
        let Some(weight) = weights.min() else { return };
        core.iter().for_each(|lit| self.softs[self.places[lit]].weight -= weight);
        self.search.context.stats.add("cores", 1);
        self.search.raise_bound(weight);
        self.pending.push((core, weight));
    }

    fn relax_pending(&mut self) -> Result<(), Halt> {
        for (core, weight) in std::mem::take(&mut self.pending) {
            self.search.context.go_on()?;
            for lit in &core {
                if let Some((counter, allowed)) = self.softs[self.places[lit]].limits {
                    self.allow(counter, allowed + 1, weight)?;
                }
            }
            if let [lost] = core[..] {
                self.formula.clause(&[!lost]);
                continue;
            }
            let counter = self.counters.len();
            self.counters.push(Counter::unary(core.iter().map(|&lit| !lit)));
            let allowed = self.exhaust(counter, weight)?;
            self.allow(counter, allowed, weight)?;
        }
        Ok(())
    }

    /// How many of a new counter's literals must be lost, whatever becomes of the others.
    fn exhaust(&mut self, counter: usize, weight: i64) -> Result<i64, Halt> {
        let mut allowed = 1;
        while self.search.context.settings.exhaust && !self.search.is_done() {
            let limit = self.formula.limit(&mut self.counters[counter], allowed)?;
            if limit.is_empty() || self.search.core(self.formula, &limit)?.is_none() {
                break;
            }
            self.formula.clause(&[!limit[0]]);
            self.search.raise_bound(weight);
            allowed += 1;
        }
        Ok(allowed)
    }

    fn allow(&mut self, counter: usize, allowed: i64, weight: i64) -> Result<(), Halt> {
        for lit in self.formula.limit(&mut self.counters[counter], allowed)? {
            self.add_soft(lit, weight, Some((counter, allowed)));
        }
        Ok(())
    }
}
