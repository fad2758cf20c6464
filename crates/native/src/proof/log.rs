//! Writes the lines of a VeriPB 3.0 proof, and numbers its constraints as the checker will.
//!
//! A step may name an earlier one by its distance. Where all do, the formula can still grow while the proof is written.

use std::io::{self, Write};
use std::sync::Arc;

use gridproof_program::elimination::{Elimination, Linking};
use gridproof_program::{Assignment, Cut, Graph, Limit, Literal, Meter, Program, Request, Stats};
use rustc_hash::FxHashSet;

use super::Unproved;
use crate::problem::Lit;

/// The number of a constraint in the proof.
pub(crate) type Id = u64;
/// Stands for a constraint that is too trivial to be written. Sums and hints pass over it.
pub(crate) const TRIVIAL: Id = 0;

/// A literal with a coefficient of either sign.
pub(crate) type Term = (Lit, i128);
/// A constraint with a factor of at least 0.
pub(crate) type Multiple = (Id, i128);

/// The variables and the constraints that the formula gains are counted from here.
const FIRST_GAINED_VAR: usize = 1 << 30;
const FIRST_GAINED_ROW: Id = 1 << 62;

/// Text is handed on in pieces of about this many bytes.
const PIECE: usize = 1 << 16;

/// Deleting a reason makes the checker repeat all propagation, which is too dear for each of many tiny parts.
const SHORTEST_DELETED_SCOPE: Id = 100;

/// The two halves of `literal ⇔ inequality`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Definition {
    pub if_true: Id,
    pub if_false: Id,
}

/// A proof being written. Literals are the program's, and those past its variables are the proof's own.
pub(crate) struct Log<'a> {
    sink: &'a mut dyn Write,
    text: Vec<u8>,
    failure: Option<io::Error>,
    /// The constraints of the program's rows, and all so far without those that the formula has gained.
    program_rows: Id,
    last: Id,
    /// Those before it have become part of the checker's core, from which nothing is deleted.
    pub(super) first_deletable: Id,
    program_vars: usize,
    own_vars: usize,
    /// Whether the formula may gain rows, as it does for graphs.
    may_grow: bool,
    gained: Gained,
    pub stats: Stats,
}

/// What the formula needs in place of the graphs.
#[derive(Default)]
pub(crate) struct Gained {
    pub eliminations: Vec<(Elimination, Arc<Linking>)>,
    pub cuts: FxHashSet<Cut>,
    cut_bytes: usize,
}

/// The clauses of an elimination, as constraints of the formula.
pub(crate) struct Linked {
    pub linking: Arc<Linking>,
    first: Id,
    program_vars: usize,
}

impl Linked {
    pub fn row(&self, clause: usize) -> Id {
        self.first + clause as Id
    }

    pub fn lit(&self, Literal { var, value }: Literal) -> Lit {
        let gained = var.index().checked_sub(self.program_vars);
        Lit::new(gained.map_or(var.index(), |at| FIRST_GAINED_VAR + at), value)
    }
}

impl<'a> Log<'a> {
    pub fn new(sink: &'a mut dyn Write, program: &Program, program_rows: Id) -> Self {
        Self {
            sink,
            text: b"pseudo-Boolean proof version 3.0\n".into(),
            failure: None,
            program_rows,
            last: program_rows,
            first_deletable: program_rows + 1,
            program_vars: program.num_vars(),
            may_grow: !program.graphs().is_empty(),
            own_vars: 0,
            gained: Gained::default(),
            stats: Stats::default(),
        }
    }

    /// Gives the formula the clauses of an elimination.
    pub fn link(
        &mut self,
        graph: &Graph,
        elimination: Elimination,
        request: &Request<'_>,
    ) -> Result<Linked, Unproved> {
        let (earlier, program_vars) = (self.gained.eliminations.iter(), self.program_vars);
        let first_var = program_vars + earlier.clone().map(|it| it.1.num_vars()).sum::<usize>();
        let first = FIRST_GAINED_ROW + earlier.map(|it| it.1.clauses.len() as Id).sum::<Id>();
        let meter = &mut Meter::new(*request, 0);
        let linking = Arc::new(Linking::new(graph, &elimination, first_var, meter)?);
        self.gained.eliminations.push((elimination, linking.clone()));
        Ok(Linked { linking, first, program_vars })
    }

    /// Notes that propagation needs the clause of a cut.
    pub fn rely_on(&mut self, cut: Cut) {
        // It is held as a cut, as a clause and as a row of the formula.
        let bytes =
            4 * (size_of::<Cut>() + 2 * size_of::<u32>() * (cut.holding.len() + cut.failing.len()));
        self.gained.cut_bytes += if self.gained.cuts.insert(cut) { bytes } else { 0 };
    }

    /// Fails once a write has failed or the request has stopped.
    pub fn check(&mut self, request: &Request<'_>) -> Result<(), Unproved> {
        match self.failure.take() {
            Some(cause) => Err(cause.into()),
            None if request.should_stop() => Err(Unproved::Stopped(Limit::Time)),
            None if self.gained.cut_bytes > request.memory_limit => {
                Err(Unproved::Stopped(Limit::Memory))
            }
            None => Ok(()),
        }
    }

    /// The id that the next constraint will have.
    pub fn next_id(&self) -> Id {
        self.last + 1
    }

    /// A variable that no constraint speaks of.
    pub fn fresh(&mut self) -> Lit {
        self.own_vars += 1;
        Lit::new(self.program_vars + self.own_vars - 1, true)
    }

    /// Keeps only the last constraint that `derive` adds, which must not speak of a variable that it made. Those variables
    /// serve again, because each step with hints takes the checker time in the number of all variables.
    pub fn scope(
        &mut self,
        derive: impl FnOnce(&mut Self) -> Result<Id, Unproved>,
    ) -> Result<Id, Unproved> {
        let (first, own_vars) = (self.next_id(), self.own_vars);
        let kept = derive(self)?;
        if kept - first > SHORTEST_DELETED_SCOPE {
            self.delete_between(first, kept);
            self.own_vars = if first < self.first_deletable { self.own_vars } else { own_vars };
        }
        Ok(kept)
    }

    pub fn word(&mut self, word: &str) -> &mut Self {
        self.text.extend_from_slice(word.as_bytes());
        self
    }

    pub fn number(&mut self, number: impl Into<i128>) -> &mut Self {
        let (number, mut digits) = (number.into(), itoa::Buffer::new());
        self.word(" ").word(match i64::try_from(number) {
            Ok(small) => digits.format(small),
            Err(_) => digits.format(number),
        })
    }

    /// Names a constraint.
    pub fn id(&mut self, id: Id) -> &mut Self {
        self.number(match id {
            FIRST_GAINED_ROW.. => (self.program_rows + 1 + (id - FIRST_GAINED_ROW)) as i64,
            _ if id <= self.program_rows || !self.may_grow && id < self.next_id() - id => id as i64,
            _ => id as i64 - self.next_id() as i64,
        })
    }

    pub(super) fn literal(&mut self, lit: Lit) -> &mut Self {
        let (letter, number) = match lit.var() {
            var if var < self.program_vars => (b'x', var + 1),
            var @ ..FIRST_GAINED_VAR => (b'y', var - self.program_vars),
            var => (b'x', self.program_vars + 1 + (var - FIRST_GAINED_VAR)),
        };
        match lit.is_positive() {
            true => self.text.extend_from_slice(&[b' ', letter]),
            false => self.text.extend_from_slice(&[b' ', b'~', letter]),
        }
        self.word(itoa::Buffer::new().format(number as u32))
    }

    fn variable(&mut self, lit: Lit) -> &mut Self {
        self.literal(Lit::new(lit.var(), true))
    }

    fn inequality(&mut self, terms: impl IntoIterator<Item = Term>, degree: i128) -> &mut Self {
        for (lit, weight) in terms.into_iter().filter(|&(_, weight)| weight != 0) {
            self.number(weight).literal(lit);
        }
        self.word(" >=").number(degree)
    }

    pub(super) fn end(&mut self) {
        self.word(";\n").drain();
    }

    fn drain(&mut self) {
        if self.text.len() >= PIECE {
            if self.failure.is_none() {
                self.failure = self.sink.write_all(&self.text).err();
            }
            self.text.clear();
        }
    }

    /// Ends a line that adds a constraint.
    pub fn derive(&mut self) -> Id {
        self.end();
        self.last += 1;
        self.last
    }

    /// An inequality that follows by propagation: over `hints` alone, unless there are none.
    pub fn propagated(
        &mut self,
        terms: impl IntoIterator<Item = Term>,
        degree: i128,
        hints: &[Id],
    ) -> Id {
        self.word("rup").inequality(terms, degree).derive_from(hints)
    }

    /// The same for a clause, of which proofs have millions.
    pub fn clause(&mut self, lits: impl IntoIterator<Item = Lit>, hints: &[Id]) -> Id {
        self.word("rup");
        for lit in lits {
            self.word(" 1").literal(lit);
        }
        self.word(" >= 1").derive_from(hints)
    }

    fn derive_from(&mut self, hints: &[Id]) -> Id {
        self.word(if hints.is_empty() { "" } else { " : ~" });
        for &hint in hints.iter().filter(|&&hint| hint != TRIVIAL) {
            self.id(hint);
        }
        self.derive()
    }

    /// An inequality that is plainly weaker than the constraint `stronger`.
    pub fn implied(
        &mut self,
        terms: impl IntoIterator<Item = Term>,
        degree: i128,
        stronger: Id,
    ) -> Id {
        self.word("ia").inequality(terms, degree).word(" :").id(stronger).derive()
    }

    /// An inequality that any solution can be brought to meet by making `repair` true.
    pub fn redundant(
        &mut self,
        terms: impl IntoIterator<Item = Term>,
        degree: i128,
        repair: Lit,
    ) -> Id {
        self.begin_redundant(terms, degree, repair).derive()
    }

    /// As [`redundant`](Self::redundant). `lemmas` gets the inequality's negation, and derives what the checker
    /// would otherwise have to find by propagation.
    pub fn redundant_by(
        &mut self,
        terms: impl IntoIterator<Item = Term>,
        degree: i128,
        repair: Lit,
        lemmas: impl FnOnce(&mut Self, Id),
    ) -> Id {
        let negation = self.begin_redundant(terms, degree, repair).begin_subproof();
        lemmas(self, negation);
        self.word("qed").derive()
    }

    fn begin_redundant(
        &mut self,
        terms: impl IntoIterator<Item = Term>,
        degree: i128,
        repair: Lit,
    ) -> &mut Self {
        self.word("red").inequality(terms, degree).word(" :");
        self.variable(repair).number(repair.is_positive())
    }

    /// A clause that any solution can be brought to meet by giving each first literal the value of its second.
    pub fn redundant_clause(
        &mut self,
        lits: impl IntoIterator<Item = Lit>,
        substitution: impl IntoIterator<Item = (Lit, Lit)>,
    ) -> Id {
        self.word("red").inequality(lits.into_iter().map(|lit| (lit, 1)), 1);
        self.witness(substitution).derive()
    }

    pub(super) fn witness(
        &mut self,
        substitution: impl IntoIterator<Item = (Lit, Lit)>,
    ) -> &mut Self {
        self.word(" :");
        for (lit, value) in substitution {
            self.variable(lit).literal(if lit.is_positive() { value } else { !value });
        }
        self
    }

    /// Makes a fresh literal true exactly where an inequality holds.
    pub fn define(&mut self, fresh: Lit, terms: &[Term], degree: i128) -> Definition {
        let least: i128 = terms.iter().map(|term| term.1.min(0)).sum();
        let most: i128 = terms.iter().map(|term| term.1.max(0)).sum();
        let holds = terms.iter().copied().chain([(!fresh, (degree - least).max(1))]);
        let if_true = self.redundant(holds, degree, !fresh);
        let fails = terms.iter().map(|&(lit, weight)| (lit, -weight));
        let fails = fails.chain([(fresh, (most - degree + 1).max(1))]);
        Definition { if_true, if_false: self.redundant(fails, 1 - degree, fresh) }
    }

    /// The same where only negative weights can be large. The second half has them no larger than it needs.
    pub fn define_saturated(&mut self, fresh: Lit, terms: &[Term], degree: i128) -> Definition {
        let least: i128 = terms.iter().map(|term| term.1.min(0)).sum();
        let enough = (terms.iter().map(|term| term.1.max(0)).sum::<i128>() - degree + 1).max(1);
        let fails = terms.iter().map(|&(lit, weight)| (lit, (-weight).min(enough)));
        let if_false = self.redundant(fails.chain([(fresh, enough)]), 1 - degree, fresh);
        let holds = terms.iter().copied().chain([(!fresh, (degree - least).max(1))]);
        Definition { if_false, if_true: self.redundant(holds, degree, !fresh) }
    }

    pub(super) fn begin_subproof(&mut self) -> Id {
        self.word(" : subproof\n").assume()
    }

    /// Counts a constraint that the checker adds by itself.
    pub(super) fn assume(&mut self) -> Id {
        self.last += 1;
        self.last
    }

    /// An inequality by contradiction: `refute` gets its negation, and derives one.
    pub fn by_contradiction(
        &mut self,
        terms: impl IntoIterator<Item = Term>,
        degree: i128,
        refute: impl FnOnce(&mut Self, Id) -> Id,
    ) -> Id {
        let negation = self.word("pbc").inequality(terms, degree).begin_subproof();
        let contradiction = refute(self, negation);
        self.word("qed :").id(contradiction).derive()
    }

    /// A sum of multiples of constraints.
    pub fn sum(&mut self, multiples: impl IntoIterator<Item = Multiple>) -> Id {
        self.begin_sum(multiples).derive()
    }

    /// A sum that further steps may follow. It is added as a balanced tree, because the checker takes quadratic
    /// time over a chain.
    pub fn begin_sum(&mut self, multiples: impl IntoIterator<Item = Multiple>) -> &mut Self {
        let start = self.text.len();
        self.word("pol");
        let mut count = 0_usize;
        for (id, factor) in
            multiples.into_iter().filter(|&(id, factor)| id != TRIVIAL && factor > 0)
        {
            self.id(id).times(factor);
            count += 1;
            self.add(count.trailing_zeros());
        }
        if count == 0 {
            self.text.truncate(start);
            let empty = self.propagated([], 0, &[]);
            return self.word("pol").id(empty);
        }
        self.add(count.count_ones() - 1)
    }

    pub fn times(&mut self, factor: i128) -> &mut Self {
        if factor == 1 { self } else { self.number(factor).word(" *") }
    }

    /// Divides the sum, and rounds up.
    pub fn divide(&mut self, divisor: impl Into<i128>) -> &mut Self {
        let divisor = divisor.into();
        if divisor == 1 { self } else { self.number(divisor).word(" d") }
    }

    /// Adds to the sum that each of these literals is at least 0, so many times.
    pub fn add_literals(&mut self, terms: impl Iterator<Item = Term>) -> &mut Self {
        let mut count = 0_usize;
        for (lit, times) in terms {
            count += 1;
            self.literal(lit).times(times).add(count.trailing_zeros());
        }
        self.add(count.count_ones())
    }

    /// Takes a variable out of the sum, as if it helped all that it can.
    pub fn weaken(&mut self, lit: Lit) -> &mut Self {
        self.variable(lit).word(" w")
    }

    /// Does to the sum, which has these weights, what [`Problem::add`](crate::problem::Problem::add) does.
    pub fn normalise(&mut self, weights: impl Iterator<Item = i64>, degree: i64) -> &mut Self {
        let mut capped = weights.map(|weight| weight.min(degree));
        let common = capped.next().filter(|&first| capped.all(|weight| weight == first));
        self.word(" s").divide(common.unwrap_or(1))
    }

    fn add(&mut self, additions: u32) -> &mut Self {
        (0..additions).for_each(|_| _ = self.word(" +"));
        self
    }

    /// Lets the checker forget these constraints, and empties the list.
    pub fn delete(&mut self, ids: &mut Vec<Id>) {
        ids.retain(|&id| id >= self.first_deletable);
        ids.sort_unstable();
        let runs = || ids.chunk_by(|one, next| one + 1 == *next);
        let is_long = |run: &&[Id]| run.len() > 3;
        for run in runs().filter(is_long) {
            self.delete_between(run[0], run[0] + run.len() as Id);
        }
        let mut singles = runs().filter(|run| !is_long(run)).flatten().peekable();
        if singles.peek().is_some() {
            self.word("del id");
            singles.for_each(|&id| _ = self.id(id));
            self.end();
        }
        ids.clear();
    }

    /// Lets the checker forget whatever is left from `first` up to, but without, `kept`.
    pub fn delete_between(&mut self, first: Id, kept: Id) {
        let first = first.max(self.first_deletable);
        if first < kept {
            // No distance names the next constraint.
            let end = kept.min(self.last);
            self.word("del range").id(first).id(end).end();
            if kept > self.last {
                self.word("del id -1").end();
            }
        }
    }

    /// Ends the proof. `bound` is the constraint that bounds the cost by that of the optimum, or a
    /// contradiction if there is no solution.
    pub fn conclude(
        mut self,
        bound: Id,
        optimum: Option<(i64, &Assignment)>,
    ) -> io::Result<(Stats, Gained)> {
        let gained = std::mem::take(&mut self.gained);
        let extended = |best: &Assignment| {
            gained.eliminations.iter().fold(best.clone(), |so_far, it| it.1.extend(&so_far))
        };
        let optimum = optimum.map(|(cost, best)| (cost, extended(best)));
        self.program_vars = optimum.as_ref().map_or(0, |it| it.1.values().len());
        if optimum.is_some() && self.program_vars == 0 {
            // A conclusion cannot hold an empty solution.
            self.word("soli").derive();
        }
        self.word("output NONE;\nconclusion BOUNDS");
        match optimum {
            None => _ = self.word(" INF :").id(bound).word(" INF"),
            Some((cost, solution)) => {
                self.number(cost).word(" :").id(bound).number(cost);
                for (var, &value) in solution.values().iter().enumerate() {
                    self.word(if var == 0 { " :" } else { "" })
                        .literal(Lit::new(var, value))
                        .drain();
                }
            }
        }
        self.word(";\nend pseudo-Boolean proof;\n");
        self.failure.map_or(Ok(()), Err)?;
        self.sink.write_all(&self.text)?;
        self.sink.flush().map(|()| (self.stats, gained))
    }
}
