//! Writes a search's journal.

use super::journal::Event;
use super::orbits::Breaker;
use crate::problem::index::Index;
use crate::problem::{Lit, Problem};
use crate::proof::{Cheaper, Definition, Id, Log, Multiple, Obligation, TRIVIAL, named};
use crate::simplify::packings::Packings;
use crate::simplify::{Counters, Elimination};
use crate::symmetry::{Leaders, substitution};

pub(crate) struct Writer<'a> {
    index: &'a Index<'a>,
    names: Vec<Lit>,
    rows: Vec<Id>,
    cheaper: Cheaper,
    /// The constraint that keeps the cost below the limit.
    limit: Id,
    /// The negations of the assumption and of the decisions, which are the clause that refutes the current node.
    path: Vec<Lit>,
    /// For each decision, the first constraint that was derived below it, and the number of hints before it.
    firsts: Vec<(Id, usize)>,
    /// The constraints that the path's nodes have named, and the clauses of their refuted children.
    hints: Vec<Id>,
    multiples: Vec<Multiple>,
    refutation: Id,
    learned: Vec<Id>,
    /// The first constraint after the latest learned clause.
    unlearned: Id,
    /// What a learned clause rests on. Without costs it is nothing, so that the checker can keep its units.
    premise: Option<Lit>,
}

impl<'a> Writer<'a> {
    pub fn new(log: &mut Log<'_>, obligation: Obligation<'_>, index: &'a Index<'a>) -> Self {
        let cheaper = Cheaper::assume(log, obligation, index.grain);
        Self {
            index,
            names: obligation.names.to_vec(),
            rows: obligation.rows.to_vec(),
            limit: cheaper.definition.if_true,
            path: vec![!cheaper.lit],
            premise: index.has_costs().then_some(!cheaper.lit),
            cheaper,
            firsts: Vec::new(),
            hints: Vec::new(),
            multiples: Vec::new(),
            refutation: TRIVIAL,
            learned: Vec::new(),
            unlearned: log.next_id(),
        }
    }

    pub fn break_symmetries(&mut self, log: &mut Log<'_>, clauses: &[Breaker<'_>]) {
        if !clauses.is_empty() {
            self.move_to_copies(log);
        }
        for (lits, symmetry) in clauses {
            let lits = lits.iter().map(|&lit| named(&self.names, lit));
            log.redundant_clause(lits, substitution(symmetry, &self.names));
        }
        log.stats.add("symmetry clauses", clauses.len() as u64);
    }

    /// Takes the names and the rows of the problem with its lex-leader clauses.
    pub fn keep_leaders(&mut self, log: &mut Log<'_>, leaders: &Leaders) {
        self.move_to_copies(log);
        leaders.derive(log, self.index, &mut self.names, &mut self.rows);
        self.unlearned = log.next_id();
    }

    /// A symmetry of this problem need not keep the other constraints on its variables. Nothing else speaks of the copies.
    fn move_to_copies(&mut self, log: &mut Log<'_>) {
        let (problem, first) = (self.index.problem, log.next_id());
        // By literal, the clause that it implies its copy.
        let mut carries = Vec::with_capacity(2 * self.names.len());
        for name in &mut self.names {
            let copy = log.fresh();
            let definition = log.define(copy, &[(std::mem::replace(name, copy), 1)], 1);
            carries.extend([definition.if_false, definition.if_true]);
        }
        let end = log.next_id();
        for (id, row) in self.rows.iter_mut().zip(problem.constraints()) {
            let terms = row.terms().map(|(lit, weight)| (carries[lit.index()], weight.into()));
            *id = log.sum(terms.chain([(*id, 1)]));
        }
        let costs = problem.costs.iter().enumerate();
        let costs = costs.map(|(var, cost)| {
            (carries[Lit::new(var, false).index()], (cost / self.index.grain).into())
        });
        self.limit = log.sum(costs.chain([(self.limit, 1)]));
        log.delete_between(first, end);
    }

    /// Gives each counter a variable, derives their clauses, and refutes the totals from `bound` on.
    pub fn define_counters(
        &mut self,
        log: &mut Log<'_>,
        counters: &Counters,
        costs: &[i64],
        bound: i64,
    ) {
        let first = log.next_id();
        let mut definitions = vec![Definition::default(); self.names.len()];
        for counter in &counters.added {
            let terms = counter.vars.clone().map(|var| (self.names[var], costs[var].into()));
            let (terms, name) = (Vec::from_iter(terms), log.fresh());
            definitions.push(log.define(name, &terms, counter.cost.into()));
            self.names.push(name);
        }
        let mut used = Vec::from_iter(first..log.next_id());
        let if_true = |lit: Lit| (definitions[lit.var()].if_true, 1);
        for addition in &counters.additions {
            let halves = addition.halves.into_iter().flatten().map(if_true);
            let sum = log.sum(halves.chain([(definitions[addition.sum.var()].if_false, 1)]));
            log.clause(addition.clause().map(|lit| named(&self.names, lit)), &[sum]);
            used.push(sum);
        }
        for total in counters.totals.iter().filter(|total| total.cost >= bound) {
            let sum = log.sum([if_true(total.lit), (self.limit, self.index.grain.into())]);
            log.clause([!named(&self.names, total.lit), !self.cheaper.lit], &[sum]);
            used.push(sum);
        }
        log.stats.add("counters", counters.added.len() as u64);
        log.delete(&mut used);
        self.unlearned = log.next_id();
    }

    /// States the rows that `tight` has beyond the problem's. The bound must be at most a grain above the packings'.
    pub fn tighten(&mut self, log: &mut Log<'_>, packings: &Packings, tight: &Problem) {
        let problem = self.index.problem;
        let mut exact_rows = vec![TRIVIAL; problem.num_constraints()];
        for claims in &packings.all {
            let mut multiples = vec![(self.limit, self.index.grain.into())];
            for &(id, level) in &claims.rows {
                let row = problem.constraint(id as usize);
                let terms =
                    Vec::from_iter(row.lits.iter().map(|&lit| (named(&self.names, lit), 1)));
                let has_surplus = log.fresh();
                let definition = log.define(has_surplus, &terms, (row.degree + 1).into());
                // The row, with one more to meet if it has a surplus.
                let both = [(definition.if_true, 1), (self.rows[id as usize], row.degree.into())];
                multiples.push((log.begin_sum(both).divide(row.degree + 1).derive(), level.into()));
                exact_rows[id as usize] = definition.if_false;
            }
            // Under the limit, this leaves no room for a surplus or for an unclaimed cost.
            log.sum(multiples);
        }
        let added = tight.constraints().skip(problem.num_constraints());
        self.rows.extend(
            added.map(|row| if row.slack > 0 { exact_rows[row.source as usize] } else { TRIVIAL }),
        );
        log.stats.add("tight packings", packings.all.len() as u64);
        self.unlearned = log.next_id();
    }

    /// Derives the resolvents, and takes the names and the rows of the problem that they leave.
    pub fn eliminate(&mut self, log: &mut Log<'_>, elimination: &Elimination, smaller: &Problem) {
        for clause in &elimination.derived {
            self.rows.push(self.clause(log, clause));
        }
        log.stats.add("resolvents", elimination.derived.len() as u64);
        self.rows = smaller.constraints().map(|row| self.rows[row.source as usize]).collect();
        self.names = elimination.restrict(&self.names);
        self.unlearned = log.next_id();
    }

    pub fn write(&mut self, log: &mut Log<'_>, events: Vec<Event>) {
        let mut nodes = 0;
        for event in events {
            match event {
                Event::Decided(lit) => {
                    self.path.push(!named(&self.names, lit));
                    self.firsts.push((log.next_id(), self.hints.len()));
                    nodes += 1;
                }
                Event::Refuted => self.refute_node(log),
                Event::Hint(id) => self.hints.push(self.rows[id as usize]),
                Event::Row(id, times) => {
                    self.multiples.push((self.rows[id as usize], times.into()))
                }
                Event::RoundedRow(id, times, given) => {
                    log.begin_sum([(self.rows[id as usize], 1)]);
                    given.iter().for_each(|&lit| _ = log.weaken(named(&self.names, lit)));
                    let rounded = log.divide(self.index.heaviest[id as usize]).derive();
                    self.multiples.push((rounded, times.into()));
                }
                Event::Sum(of_limit) => {
                    _ = log.sum(self.multiples.drain(..).chain([(self.limit, of_limit)]))
                }
                Event::Lemma(lits) => {
                    self.clause(log, &lits);
                    log.stats.add("lemmas", 1);
                }
                Event::Learned(lits) => self.learn(log, &lits),
                Event::Forgotten(serials) => {
                    log.stats.add("forgotten clauses", serials.len() as u64);
                    log.delete(&mut serials.iter().map(|&at| self.learned[at as usize]).collect());
                }
                Event::Defined(lits, count) => {
                    let (terms, name) = (
                        Vec::from_iter(lits.iter().map(|&lit| (named(&self.names, lit), 1))),
                        log.fresh(),
                    );
                    let definition = log.define(name, &terms, count as i128);
                    self.names.push(name);
                    self.keep(&[definition.if_true, definition.if_false]);
                }
                Event::Stated(lits) => self.keep(&[self.clause(log, &lits)]),
                Event::Kept(given, divisor) => {
                    log.begin_sum(self.multiples.drain(..));
                    given.iter().for_each(|&lit| _ = log.weaken(named(&self.names, lit)));
                    self.keep(&[log.divide(divisor).derive()]);
                }
                Event::Cut(cut) => log.rely_on(*cut),
            }
        }
        log.stats.add("nodes", nodes);
    }

    /// The latest constraints become rows, and outlast the next learned clause.
    fn keep(&mut self, rows: &[Id]) {
        self.rows.extend(rows);
        self.unlearned = rows[rows.len() - 1] + 1;
    }

    fn clause(&self, log: &mut Log<'_>, lits: &[Lit]) -> Id {
        log.clause(lits.iter().map(|&lit| named(&self.names, lit)).chain(self.premise), &[])
    }

    fn learn(&mut self, log: &mut Log<'_>, lits: &[Lit]) {
        let id = self.clause(log, lits);
        log.stats.add("learned clauses", 1);
        log.delete_between(self.unlearned, id);
        self.learned.push(id);
        self.unlearned = id + 1;
    }

    fn refute_node(&mut self, log: &mut Log<'_>) {
        self.refutation = log.clause(self.path.iter().copied(), &self.hints);
        self.path.pop();
        let Some((first, hints_before)) = self.firsts.pop() else { return };
        log.delete_between(first, self.refutation);
        if !self.hints.is_empty() {
            self.hints.truncate(hints_before);
            self.hints.push(self.refutation);
        }
    }

    /// Meets the obligation, once the root is refuted.
    pub fn finish(self, log: &mut Log<'_>) -> Id {
        log.stats.add("parts by search", 1);
        self.cheaper.discharge(log, self.refutation)
    }
}
