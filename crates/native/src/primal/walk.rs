//! A random walk for problems that have only clauses and no costs (Balint and Schöning's probSAT).
//!
//! It flips a variable of a random false clause, the less likely the more clauses that breaks. On clauses without much
//! structure it finds a solution long before clause learning, or a search that weights the rows.

use fastrand::Rng;

use super::scores::SparseSet;
use crate::problem::{Lit, Occurrences, Problem};
use crate::search::journal::Journal;
use crate::search::{Search, Step};
use crate::simplify::Elimination;

/// Flips that break more clauses are all as unlikely.
const MOST_BREAKS: usize = 32;

pub(crate) struct Walk {
    problem: Problem,
    /// What was eliminated to give that problem. Solutions are written for the problem before.
    elimination: Option<Elimination>,
    occurrences: Occurrences,
    values: Vec<bool>,
    /// For each clause, its true literals and the exclusive or of their variables, which names the last one.
    holders: Vec<(u32, u32)>,
    /// For each variable, the clauses that it alone meets.
    breaks: Vec<u32>,
    violated: SparseSet,
    odds: [f32; MOST_BREAKS + 1],
    rng: Rng,
    journal: Journal,
    work: u64,
}

impl Walk {
    /// `None` unless the problem is of that kind.
    pub fn new(problem: &Problem, elimination: Option<Elimination>, seed: u64) -> Option<Self> {
        if problem.has_costs()
            || problem.has_graphs()
            || !problem.constraints().all(|row| row.is_clause() && row.slack >= 0)
        {
            return None;
        }
        // The authors' best distributions: a polynomial for clauses of three, and ever steeper exponentials for longer ones.
        let len = problem.num_terms() as f32 / problem.num_constraints().max(1) as f32;
        let odds = |breaks: usize| match len < 3.5 {
            true => (0.9 + breaks as f32).powf(-2.06),
            false => (0.8 * len.min(7.0) - 0.3).powi(-(breaks as i32)),
        };
        let mut walk = Self {
            problem: problem.clone(),
            elimination,
            occurrences: Occurrences::new(problem),
            values: vec![false; problem.num_vars()],
            holders: vec![(0, 0); problem.num_constraints()],
            breaks: vec![0; problem.num_vars()],
            violated: SparseSet::new(problem.num_constraints()),
            odds: std::array::from_fn(odds),
            rng: Rng::with_seed(seed),
            journal: Journal::default(),
            work: 0,
        };
        (0..problem.num_constraints()).for_each(|id| walk.violated.insert(id));
        for var in 0..problem.num_vars() {
            let value = walk.rng.bool();
            walk.raise(Lit::new(var, value));
        }
        Some(walk)
    }

    fn raise(&mut self, lit: Lit) {
        self.values[lit.var()] = lit.is_positive();
        for &id in self.occurrences.of(lit) {
            let (count, vars) = &mut self.holders[id as usize];
            match *count {
                0 => {
                    self.violated.remove(id as usize);
                    self.breaks[lit.var()] += 1;
                }
                1 => self.breaks[*vars as usize] -= 1,
                _ => {}
            }
            (*count, *vars) = (*count + 1, *vars ^ lit.var() as u32);
            self.work += 4;
        }
    }

    fn lower(&mut self, lit: Lit) {
        self.breaks[lit.var()] = 0;
        for &id in self.occurrences.of(lit) {
            let (count, vars) = &mut self.holders[id as usize];
            (*count, *vars) = (*count - 1, *vars ^ lit.var() as u32);
            match *count {
                0 => self.violated.insert(id as usize),
                1 => self.breaks[*vars as usize] += 1,
                _ => {}
            }
            self.work += 4;
        }
    }

    fn pick(&mut self, id: usize) -> Lit {
        let lits = self.problem.constraint(id).lits;
        let odds = |lit: &Lit| self.odds[(self.breaks[lit.var()] as usize).min(MOST_BREAKS)];
        let mut left = self.rng.f32() * lits.iter().map(odds).sum::<f32>();
        self.work += 10 + 3 * lits.len() as u64;
        let picked = lits.iter().find(|lit| {
            left -= odds(lit);
            left < 0.0
        });
        *picked.unwrap_or(&lits[0])
    }
}

impl Search for Walk {
    fn advance(&mut self, _limit: i64, until: u64, values: &mut Vec<bool>) -> Step {
        while let Some(&id) = self.rng.choice(&self.violated.items) {
            if self.work >= until {
                return Step::Paused;
            }
            let lit = self.pick(id as usize);
            self.lower(!lit);
            self.raise(lit);
        }
        values.clone_from(&self.values);
        self.elimination.iter().for_each(|elimination| elimination.extend(values));
        Step::Found(0)
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn take_nodes(&mut self) -> u64 {
        0
    }

    fn journal(&mut self) -> &mut Journal {
        &mut self.journal
    }
}
