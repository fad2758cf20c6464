//! Core-guided search (OLL: Andres and others; Morgado, Dodaro and Marques-Silva).
//!
//! It assumes that nothing is paid for. A core is a set of literals of which one must be, so the bound rises by their least weight,
//! which moves to a counter of the further ones. Heavy literals are assumed first, and counters wait until the rest can hold.

mod subsolver;
#[cfg(test)]
mod tests;
mod totalizer;

pub(crate) use subsolver::{first_share, start};
use totalizer::Totalizer;

use super::Learner;
use super::assumptions::Verdict;
use crate::problem::{Lit, Problem};
use crate::search::journal::{Event, Journal};
use crate::search::{Search, Step};

/// A literal of a core gets this much work to show that it is not needed.
const WORK_PER_DELETION: u64 = 300_000;

/// A literal that costs, in the objective as the cores have restated it.
struct Soft {
    lit: Lit,
    weight: i64,
    /// The core that it counts.
    core: Option<usize>,
}

struct Core {
    counter: Totalizer,
    weight: i64,
    /// The highest count that is paid for, by the bound or by an output.
    count: usize,
    /// In a proof: its literals are no fewer than those counts.
    row: u32,
}

pub(crate) struct Cores {
    learner: Learner,
    softs: Vec<Soft>,
    /// For each variable, its place among them.
    places: Vec<usize>,
    cores: Vec<Core>,
    /// Those whose next output is yet to be made.
    waiting: Vec<usize>,
    /// Lighter literals are not assumed yet.
    stratum: i64,
    assumptions: Option<Vec<Lit>>,
    pub bound: i64,
    grain: i64,
    /// The rows of a proof so far.
    rows: u32,
    /// The work of making cores smaller, which is no more than half of all.
    shrinking_work: u64,
    /// The rows that are cores from the start, each with how many of its literals may be false.
    counting_rows: Vec<(u32, Box<[Lit]>, usize)>,
}

impl Cores {
    /// The learner is that of the problem.
    pub fn new(problem: &Problem, learner: Learner) -> Self {
        let softs = problem.costs.iter().enumerate();
        let rows =
            (0..).zip(problem.constraints()).filter(|(_, row)| row.degree > 1 && row.slack >= 0);
        let rows = rows.filter(|(_, row)| row.weights.iter().all(|&weight| weight == 1));
        let mut counting_rows =
            Vec::from_iter(rows.map(|(id, row)| (id, Box::from(row.lits), row.slack as usize)));
        counting_rows.sort_by_key(|(_, lits, slack): &(_, Box<[Lit]>, _)| {
            std::cmp::Reverse(lits.len() - slack)
        });
        Self {
            learner,
            softs: softs
                .map(|(var, &weight)| Soft { lit: Lit::new(var, true), weight, core: None })
                .collect(),
            places: (0..problem.num_vars()).collect(),
            cores: Vec::new(),
            waiting: Vec::new(),
            stratum: problem.costs.iter().copied().fold(1, i64::max) / 2 + 1,
            assumptions: None,
            bound: 0,
            grain: problem.grain(),
            rows: problem.num_constraints() as u32,
            shrinking_work: 0,
            counting_rows,
        }
    }

    fn weight(&self, lit: Lit) -> i64 {
        let soft = self.softs.get(self.places[lit.var()]).filter(|soft| soft.lit == lit);
        soft.map_or(0, |soft| soft.weight)
    }

    /// Takes a row that counts for a core, as long as it needs two or more literals that cost.
    fn take_counting_rows(&mut self) {
        for (id, lits, slack) in std::mem::take(&mut self.counting_rows) {
            loop {
                self.learner.trail.work += 20 * lits.len() as u64;
                let (costly, rest): (Vec<Lit>, Vec<Lit>) =
                    lits.iter().partition(|&&lit| self.weight(lit) > 0);
                if costly.len() < slack + 2 {
                    break;
                }
                self.journal().note(|| Event::Row(id, 1));
                self.journal().note(|| Event::Kept(rest.into(), 1));
                self.relax(&costly, costly.len() - slack);
            }
        }
    }

    /// Moves the least weight of some literals into the bound, for so many of them. The latest row of a proof needs that many.
    fn relax(&mut self, lits: &[Lit], count: usize) {
        let weight = lits.iter().map(|&lit| self.weight(lit)).min().unwrap_or(0);
        for lit in lits {
            let soft = &mut self.softs[self.places[lit.var()]];
            soft.weight -= weight;
            self.waiting.extend(soft.core.filter(|_| soft.weight == 0));
        }
        self.bound += weight * count as i64;
        self.waiting.push(self.cores.len());
        self.cores.push(Core { counter: Totalizer::new(lits), weight, count, row: self.rows });
        self.rows += 1;
    }

    /// Gives each waiting core its next output.
    fn count_further(&mut self) {
        for at in std::mem::take(&mut self.waiting) {
            let core = &mut self.cores[at];
            if core.count == core.counter.lits.len() {
                continue;
            }
            let output = core.counter.output(core.count + 1, &mut self.learner, &mut self.rows);
            let journal = &mut self.learner.trail.journal;
            journal.note(|| Event::Row(core.row, core.count as i64));
            output.definition.inspect(|&row| journal.note(|| Event::Row(row, 1)));
            journal.note(|| Event::Kept([].into(), core.count as i64 + 1));
            (core.count, core.row, self.rows) = (core.count + 1, self.rows, self.rows + 1);
            self.places.resize(output.lit.var() + 1, usize::MAX);
            self.places[output.lit.var()] = self.softs.len();
            self.softs.push(Soft { lit: output.lit, weight: core.weight, core: Some(at) });
        }
    }

    /// The limit, restated by the cores.
    fn note_sum(&mut self) {
        let journal = &mut self.learner.trail.journal;
        if journal.is_kept() {
            self.cores.iter().for_each(|core| journal.note(|| Event::Row(core.row, core.weight)));
            journal.note(|| Event::Sum(self.grain.into()));
        }
    }

    /// Makes false what would take the bound to the limit, and returns the assumptions.
    fn harden(&mut self, limit: i64) -> Vec<Lit> {
        self.learner.trail.work += 4 * self.softs.len() as u64;
        let trail = &self.learner.trail;
        let open = self.softs.iter().filter(|soft| soft.weight > 0 && !trail.is_false(soft.lit));
        let (heavy, light): (Vec<&Soft>, _) =
            open.partition(|soft| soft.weight >= limit - self.bound);
        let assumptions =
            light.iter().filter(|soft| soft.weight >= self.stratum).map(|soft| !soft.lit).collect();
        let heavy = Vec::from_iter(heavy.iter().map(|soft| soft.lit));
        if !heavy.is_empty() {
            self.note_sum();
        }
        for lit in heavy {
            self.state(&[!lit]);
            self.rows += 1;
        }
        assumptions
    }

    /// Makes a clause the next row of a proof. The learner needs it only if it is a unit.
    fn state(&mut self, clause: &[Lit]) {
        self.journal().note(|| Event::Stated(clause.into()));
        if let [lit] = *clause {
            self.learner.fix(lit);
        }
    }

    /// Drops the literals that the others turn out to do without.
    fn shrink(&mut self, mut core: Vec<Lit>) -> Vec<Lit> {
        let mut needed = Vec::new();
        // The lightest are tried first, as the least weight is what the core gains.
        core.sort_by_key(|&lit| std::cmp::Reverse(self.weight(lit)));
        while core.len() + needed.len() > 1 && 2 * self.shrinking_work < self.work() {
            let (Some(tried), before) = (core.pop(), self.work()) else { break };
            let assumptions = Vec::from_iter(needed.iter().chain(&core).map(|&lit: &Lit| !lit));
            let verdict = self.learner.solve_under(&assumptions, before + WORK_PER_DELETION);
            self.learner.jump_back(0);
            match verdict {
                Verdict::Core(smaller) => {
                    // It follows by propagation only as long as the clauses behind it are there.
                    self.learner.add_clause(&smaller);
                    let smaller = rustc_hash::FxHashSet::from_iter(smaller);
                    [&mut core, &mut needed]
                        .into_iter()
                        .for_each(|it| it.retain(|lit| smaller.contains(lit)));
                }
                Verdict::Satisfied | Verdict::Paused => needed.push(tried),
            }
            self.shrinking_work += self.work() - before;
        }
        [needed, core].concat()
    }

    /// After a solution: assumes the waiting counters, or else lighter literals.
    fn assume_more(&mut self) {
        if self.waiting.is_empty() {
            let lighter =
                self.softs.iter().map(|soft| soft.weight).filter(|&weight| weight < self.stratum);
            self.stratum = lighter.max().unwrap_or(0) / 2 + 1;
        }
        self.count_further();
    }
}

impl Search for Cores {
    fn advance(&mut self, limit: i64, until: u64, values: &mut Vec<bool>) -> Step {
        self.take_counting_rows();
        while self.bound < limit && !self.learner.is_refuted {
            if self.work() >= until {
                return Step::Paused;
            }
            let assumptions = self.assumptions.take().unwrap_or_else(|| self.harden(limit));
            match self.learner.solve_under(&assumptions, until) {
                Verdict::Paused => self.assumptions = Some(assumptions),
                Verdict::Satisfied => {
                    let cost = self.learner.write_solution(values);
                    self.learner.jump_back(0);
                    self.assume_more();
                    if cost < limit {
                        return Step::Found(cost);
                    }
                }
                Verdict::Core(core) => {
                    self.learner.jump_back(0);
                    self.learner.add_clause(&core);
                    let core = self.shrink(core);
                    if !self.learner.is_refuted {
                        self.state(&core);
                        self.relax(&core, 1);
                    }
                }
            }
        }
        self.note_sum();
        self.journal().note(|| Event::Refuted);
        Step::Exhausted
    }

    fn work(&self) -> u64 {
        self.learner.work()
    }

    fn take_nodes(&mut self) -> u64 {
        self.learner.take_nodes()
    }

    fn journal(&mut self) -> &mut Journal {
        self.learner.journal()
    }
}
