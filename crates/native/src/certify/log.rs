//! Writes the lines of a VeriPB 3.0 proof, and numbers its constraints as the checker will.

use std::io::{self, Write};

use crate::problem::{Lit, Problem};

/// The number of a constraint in the proof.
pub(super) type Id = u64;

/// Text is handed on in pieces of about this many bytes.
const PIECE: usize = 1 << 16;

/// The program's literal that a literal of `problem` stands for.
pub(super) fn origin(problem: &Problem, lit: Lit) -> Lit {
    let origin = problem.origins[lit.var()];
    if lit.is_positive() { origin } else { !origin }
}

/// A problem's costs, over the program's literals.
pub(super) fn cost_terms(problem: &Problem) -> impl Iterator<Item = (Lit, i64)> + '_ {
    let terms = problem.origins.iter().copied().zip(problem.costs.iter().copied());
    terms.filter(|&(_, cost)| cost > 0)
}

/// A proof being written. Literals are the program's, and those past its variables are the proof's own.
pub(super) struct Log<'a> {
    sink: &'a mut dyn Write,
    text: Vec<u8>,
    last: Id,
    program_vars: usize,
    /// The length of the text and the last id when a draft began.
    draft: Option<(usize, Id)>,
}

impl<'a> Log<'a> {
    pub fn new(sink: &'a mut dyn Write, program_vars: usize, constraints: Id) -> Self {
        let mut log = Self { sink, text: Vec::new(), last: constraints, program_vars, draft: None };
        log.word("pseudo-Boolean proof version 3.0\nf").number(constraints).end();
        log
    }

    /// The id that the next constraint will have.
    pub fn next_id(&self) -> Id {
        self.last + 1
    }

    /// The proof's own variable of this number.
    pub fn own_variable(&self, number: usize) -> Lit {
        Lit::new(self.program_vars + number, true)
    }

    /// Hands the text on if there is enough of it, and it is no draft.
    pub fn drain(&mut self) -> io::Result<()> {
        if self.text.len() >= PIECE && self.draft.is_none() {
            self.sink.write_all(&self.text)?;
            self.text.clear();
        }
        Ok(())
    }

    /// Holds back what follows, so that it can be discarded.
    pub fn begin_draft(&mut self) {
        self.draft = Some((self.text.len(), self.last));
    }

    /// The size of the draft in bytes, or 0 without one.
    pub fn draft_len(&self) -> usize {
        self.draft.map_or(0, |(start, _)| self.text.len() - start)
    }

    pub fn end_draft(&mut self, keep: bool) {
        if let Some((start, last)) = self.draft.take()
            && !keep
        {
            self.text.truncate(start);
            self.last = last;
        }
    }

    pub fn word(&mut self, word: &str) -> &mut Self {
        self.text.extend_from_slice(word.as_bytes());
        self
    }

    pub fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.word(" ").word(itoa::Buffer::new().format(number))
    }

    pub fn literal(&mut self, lit: Lit) -> &mut Self {
        self.word(if lit.is_positive() { " " } else { " ~" });
        match lit.var().checked_sub(self.program_vars) {
            None => self.word("x").word(itoa::Buffer::new().format(lit.var() + 1)),
            Some(own) => self.word("y").word(itoa::Buffer::new().format(own)),
        }
    }

    pub fn variable(&mut self, lit: Lit) -> &mut Self {
        self.literal(Lit::new(lit.var(), true))
    }

    fn inequality(&mut self, terms: impl IntoIterator<Item = (Lit, i64)>, degree: i64) {
        for (lit, weight) in terms.into_iter().filter(|&(_, weight)| weight != 0) {
            self.number(weight).literal(lit);
        }
        self.word(" >=").number(degree);
    }

    fn end(&mut self) {
        self.word(";\n");
    }

    /// Ends a line that adds a constraint.
    pub fn derive(&mut self) -> Id {
        self.end();
        self.last += 1;
        self.last
    }

    /// A clause that follows by propagation: over `hints` alone, unless there are none.
    pub fn clause(&mut self, lits: impl IntoIterator<Item = Lit>, hints: &[Id]) -> Id {
        self.word("rup");
        for lit in lits {
            self.word(" 1").literal(lit);
        }
        self.word(if hints.is_empty() { " >= 1" } else { " >= 1 :" });
        for &hint in hints {
            self.number(hint);
        }
        self.derive()
    }

    /// An inequality that follows by propagation.
    pub fn propagated(&mut self, terms: impl IntoIterator<Item = (Lit, i64)>, degree: i64) -> Id {
        self.word("rup").inequality(terms, degree);
        self.derive()
    }

    /// An inequality that is plainly weaker than the constraint `stronger`.
    pub fn implied(&mut self, terms: Vec<(Lit, i64)>, degree: i64, stronger: Id) -> Id {
        self.word("ia").inequality(terms, degree);
        self.word(" :").number(stronger).derive()
    }

    /// An inequality that any solution can be brought to meet, at no cost, by making `repairs` true.
    pub fn redundant(
        &mut self,
        terms: impl IntoIterator<Item = (Lit, i64)>,
        degree: i64,
        repairs: &[Lit],
    ) -> Id {
        self.word("red").inequality(terms, degree);
        self.repairs(repairs).derive()
    }

    /// Begins to show that a unit clause is [`redundant`](Self::redundant), and returns its negation.
    pub fn suppose_needed(&mut self, unit: Lit, repairs: &[Lit]) -> Id {
        self.word("red").inequality([(unit, 1)], 1);
        self.repairs(repairs).begin_subproof()
    }

    fn repairs(&mut self, repairs: &[Lit]) -> &mut Self {
        self.word(" :");
        for &lit in repairs {
            self.variable(lit).number(u8::from(lit.is_positive()));
        }
        self
    }

    fn begin_subproof(&mut self) -> Id {
        self.word(" : subproof\n");
        self.last += 1;
        self.last
    }

    /// A sum of multiples of constraints, added as a balanced tree, because the checker takes
    /// quadratic time over a chain. The empty sum is `0 >= 0`.
    pub fn sum(&mut self, multiples: impl IntoIterator<Item = (Id, i128)>) -> Id {
        self.sum_with(multiples, None)
    }

    /// A [`sum`](Self::sum), and a multiple of `literal >= 0`.
    pub fn sum_with(
        &mut self,
        multiples: impl IntoIterator<Item = (Id, i128)>,
        axiom: Option<(Lit, i128)>,
    ) -> Id {
        let mut multiples = multiples.into_iter().filter(|&(_, factor)| factor > 0).peekable();
        let axiom = axiom.filter(|&(_, factor)| factor > 0);
        if multiples.peek().is_none() && axiom.is_none() {
            return self.propagated([], 0);
        }
        self.word("pol");
        let mut count = 0_usize;
        for (id, factor) in multiples {
            self.number(id).times(factor);
            count += 1;
            self.add(count.trailing_zeros());
        }
        if let Some((lit, factor)) = axiom {
            self.literal(lit).times(factor);
        }
        self.add(count.count_ones() + u32::from(axiom.is_some()) - 1);
        self.derive()
    }

    pub fn times(&mut self, factor: i128) -> &mut Self {
        if factor == 1 { self } else { self.number(factor).word(" *") }
    }

    fn add(&mut self, additions: u32) {
        for _ in 0..additions {
            self.word(" +");
        }
    }

    /// Begins a proof by contradiction of an inequality, and returns its negation.
    pub fn suppose_not(&mut self, terms: impl IntoIterator<Item = (Lit, i64)>, degree: i64) -> Id {
        self.word("pbc").inequality(terms, degree);
        self.begin_subproof()
    }

    /// Ends a proof by contradiction, and returns the inequality.
    pub fn refute(&mut self, contradiction: Id) -> Id {
        self.word("qed :").number(contradiction).derive()
    }

    /// Lets the checker forget these constraints, and empties the list.
    pub fn delete(&mut self, ids: &mut Vec<Id>) {
        ids.sort_unstable();
        let runs = || ids.chunk_by(|one, next| one + 1 == *next);
        let is_long = |run: &&[Id]| run.len() > 3;
        for run in runs().filter(is_long) {
            self.delete_between(run[0], run[0] + run.len() as Id);
        }
        let mut singles = runs().filter(|run| !is_long(run)).flatten().peekable();
        if singles.peek().is_some() {
            self.word("del id");
            singles.for_each(|&id| _ = self.number(id));
            self.end();
        }
        ids.clear();
    }

    /// Lets the checker forget whatever is left from `first` up to, but without, `kept`.
    pub fn delete_between(&mut self, first: Id, kept: Id) {
        if first < kept {
            self.word("del range").number(first).number(kept).end();
        }
    }

    /// Ends the proof. `bound` is the constraint that bounds the cost by that of the optimum, or a
    /// contradiction if there is no solution.
    pub fn conclude(mut self, bound: Id, optimum: Option<(i64, &[bool])>) -> io::Result<()> {
        if optimum.is_some() && self.program_vars == 0 {
            // A conclusion cannot hold an empty solution.
            self.word("soli").derive();
        }
        self.word("output NONE;\nconclusion BOUNDS");
        match optimum {
            None => _ = self.word(" INF :").number(bound).word(" INF"),
            Some((cost, values)) => {
                self.number(cost).word(" :").number(bound).number(cost);
                for (var, &value) in values.iter().enumerate() {
                    self.word(if var == 0 { " :" } else { "" }).literal(Lit::new(var, value));
                    self.drain()?;
                }
            }
        }
        self.word(";\nend pseudo-Boolean proof;\n");
        self.sink.write_all(&self.text)?;
        self.sink.flush()
    }
}
