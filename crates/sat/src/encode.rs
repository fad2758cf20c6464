//! From constraints to clauses.

use gridproof_program::Limit;
use rustsat::OutOfMemory;
use rustsat::encodings::card::{self, BoundUpper as _, BoundUpperIncremental as _};
use rustsat::encodings::pb::{self, BoundUpper as _, BoundUpperIncremental as _};
use rustsat::encodings::{CollectClauses, am1};
use rustsat::instances::{BasicVarManager, ManageVars};
use rustsat::types::{Clause, Lit, Var};

use super::adder;
use super::context::Halt;
use super::problem::Constraint;

/// What a solver holds for a clause of three literals, with its watches and its share of variables.
const BYTES_PER_CLAUSE: usize = 120;
/// Beyond this many clauses a sum is counted in binary, which is small but propagates less.
const LARGEST_UNARY_COUNTER: usize = 2_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AtMostOne {
    /// Pairwise where that is short, else the ladder.
    Auto,
    Pairwise,
    Ladder,
    Commander,
    Bitwise,
    Product,
}

/// Where clauses go.
pub(super) trait Sink {
    fn add(&mut self, clause: &[Lit]);
}

pub(super) struct Counted<S> {
    pub sink: S,
    pub clauses: usize,
}

impl<S: Sink> CollectClauses for Counted<S> {
    fn n_clauses(&self) -> usize {
        self.clauses
    }

    fn extend_clauses<T: IntoIterator<Item = Clause>>(
        &mut self,
        all: T,
    ) -> Result<(), OutOfMemory> {
        for clause in all {
            self.clauses += 1;
            self.sink.add(clause.as_ref());
        }
        Ok(())
    }
}

impl From<OutOfMemory> for Halt {
    fn from(_: OutOfMemory) -> Self {
        Self::Limit(Limit::Memory)
    }
}

/// A circuit that adds up weighted literals, built only as far as its limits need.
pub(super) enum Counter {
    Unary(card::Totalizer, usize),
    Weighted(pb::GeneralizedTotalizer),
    Binary(Vec<Option<Lit>>),
}

impl Counter {
    pub fn unary(lits: impl ExactSizeIterator<Item = Lit>) -> Self {
        let length = lits.len();
        Self::Unary(lits.collect(), length)
    }
}

pub(super) struct Encoder<S> {
    pub out: Counted<S>,
    vars: BasicVarManager,
    at_most_one: AtMostOne,
    most_clauses: usize,
}

impl<S: Sink> Encoder<S> {
    /// The first `num_vars` variables are the problem's own.
    pub fn new(sink: S, num_vars: usize, at_most_one: AtMostOne, memory_limit: usize) -> Self {
        Self {
            out: Counted { sink, clauses: 0 },
            vars: BasicVarManager::from_next_free(Var::new(num_vars as u32)),
            at_most_one,
            most_clauses: memory_limit / BYTES_PER_CLAUSE,
        }
    }

    pub fn num_vars(&self) -> usize {
        self.vars.n_used() as usize
    }

    pub fn new_lit(&mut self) -> Lit {
        self.vars.new_lit()
    }

    pub fn clause(&mut self, clause: &[Lit]) {
        self.out.clauses += 1;
        self.out.sink.add(clause);
    }

    /// Adds a clause of any length, if it fits in memory.
    pub fn long_clause(&mut self, clause: &[Lit]) -> Result<(), Halt> {
        // Eight literals take about the room of one more short clause.
        self.out.clauses += clause.len() / 8;
        self.reserve(1)?;
        self.clause(clause);
        Ok(())
    }

    /// Gives up before so many more clauses are made, if they would not fit in memory.
    pub fn reserve(&self, clauses: usize) -> Result<(), Halt> {
        let fits = self.out.clauses.saturating_add(clauses) <= self.most_clauses;
        if fits { Ok(()) } else { Err(Halt::Limit(Limit::Memory)) }
    }

    /// Encodes a constraint that can be broken.
    pub fn constraint(&mut self, constraint: &Constraint) -> Result<(), Halt> {
        let room = constraint.room;
        if room < 0 {
            // Not every reader of a file takes an empty clause.
            let absurd = self.new_lit();
            self.clause(&[absurd]);
            self.clause(&[!absurd]);
        } else if constraint.is_clause() {
            self.reserve(1)?;
            self.clause(&constraint.lits().map(|lit| !lit).collect::<Vec<_>>());
        } else if constraint.is_at_most_one() {
            self.at_most_one(constraint.lits().collect())?;
        } else {
            let (light, heavy): (Vec<_>, Vec<_>) =
                constraint.terms.iter().partition(|&&(_, weight)| weight <= room);
            heavy.iter().for_each(|&(lit, _): &(Lit, i64)| self.clause(&[!lit]));
            if light.iter().map(|&(_, weight)| weight).sum::<i64>() > room {
                let mut counter = self.counter(&light, room)?;
                self.limit(&mut counter, room)?.into_iter().for_each(|lit| self.clause(&[lit]));
            }
        }
        Ok(())
    }

    fn at_most_one(&mut self, lits: Vec<Lit>) -> Result<(), Halt> {
        let length = lits.len();
        let pairs = length * length / 2;
        match self.at_most_one {
            AtMostOne::Auto if length <= 6 => self.through::<am1::Pairwise>(lits, pairs),
            AtMostOne::Pairwise => self.through::<am1::Pairwise>(lits, pairs),
            AtMostOne::Auto | AtMostOne::Ladder => self.through::<am1::Ladder>(lits, 3 * length),
            AtMostOne::Commander => self.through::<am1::Commander>(lits, 4 * length + pairs / 16),
            AtMostOne::Bitwise => self.through::<am1::Bitwise>(lits, 24 * length),
            AtMostOne::Product => self.through::<am1::TwoProduct>(lits, 3 * length),
        }
    }

    fn through<E>(&mut self, lits: Vec<Lit>, clauses: usize) -> Result<(), Halt>
    where
        E: am1::Encode + From<Vec<Lit>>,
    {
        self.reserve(clauses)?;
        Ok(E::from(lits).encode(&mut self.out, &mut self.vars)?)
    }

    /// The counter that suits these terms and limits of up to `room`.
    pub fn counter(&mut self, terms: &[(Lit, i64)], room: i64) -> Result<Counter, Halt> {
        let weighted = terms.iter().map(|&(lit, weight)| (lit, weight as usize));
        let total: usize = weighted.clone().map(|(_, weight)| weight).sum();
        let sums = (room as usize + 1).min(1 << terms.len().min(30));
        let clauses = sums.saturating_mul(total.min(sums.saturating_mul(terms.len())));
        if total == terms.len() && unary_size(total, room) <= LARGEST_UNARY_COUNTER {
            Ok(Counter::unary(terms.iter().map(|&(lit, _)| lit)))
        } else if clauses <= LARGEST_UNARY_COUNTER / 10 {
            self.reserve(clauses)?;
            Ok(Counter::Weighted(weighted.collect()))
        } else {
            let bits: usize = weighted.clone().map(|(_, each)| each.count_ones() as usize).sum();
            self.reserve(16 * bits)?;
            Ok(Counter::Binary(adder::add(self, terms)))
        }
    }

    /// Literals that together hold the counter's sum to `room`. A unary counter needs at most one.
    pub fn limit(&mut self, counter: &mut Counter, room: i64) -> Result<Vec<Lit>, Halt> {
        let most = room as usize;
        match counter {
            Counter::Unary(totalizer, length) => {
                self.reserve(unary_size(*length, room))?;
                totalizer.encode_ub_change(most..=most, &mut self.out, &mut self.vars)?;
                totalizer.enforce_ub(most).map_err(|cause| Halt::Broken(cause.to_string()))
            }
            Counter::Weighted(totalizer) => {
                totalizer.encode_ub_change(most..=most, &mut self.out, &mut self.vars)?;
                totalizer.enforce_ub(most).map_err(|cause| Halt::Broken(cause.to_string()))
            }
            Counter::Binary(bits) => Ok(vec![adder::limit(self, bits, room)]),
        }
    }
}

/// About how many clauses a totalizer has. Only the outputs that lead to its limit are built.
fn unary_size(length: usize, room: i64) -> usize {
    let room = (room as usize).min(length);
    2 * length * (room.min(length - room) + 1)
}
