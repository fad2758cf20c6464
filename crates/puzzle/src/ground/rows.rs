//! Rows on their way into the program, where those that say nothing new are dropped.

use std::hash::{Hash, Hasher};

use gridproof_program::{Relation, Row, RowId, Var};
use rustc_hash::{FxHashMap, FxHasher};

use super::budget::{Grounded, Table, reserve};
use super::sums::Form;
use super::{Halt, Pass};
use crate::limits::{MAX_ROWS, MAX_TERMS};

const NO_ROW: u32 = u32::MAX;
const LONGEST_CHAIN: usize = 8;
/// Beside the program: a row's member and its link in the index.
const BYTES_PER_ROW: usize = 8;
/// An entry of a hash table, which may be half empty and holds its old copy while it grows.
const BYTES_PER_HASHED_ROW: usize = 56;
/// Room for rows is made in steps of this many, and for this many terms in each.
const ROOM: usize = 64;

/// Finds a row again. The first few rows that start with a variable are chained to it, which keeps the
/// search in the cache; the rest are hashed.
#[derive(Default)]
pub(super) struct RowIndex {
    latest: Vec<u32>,
    earlier: Vec<u32>,
    crowded: FxHashMap<u64, u32>,
}

impl RowIndex {
    pub fn reset(&mut self, num_vars: usize) -> Grounded {
        self.latest.clear();
        reserve(&mut self.latest, num_vars)?;
        self.latest.resize(num_vars, NO_ROW);
        self.earlier.clear();
        self.crowded.clear();
        Ok(())
    }

    pub fn add_var(&mut self) {
        self.latest.push(NO_ROW);
    }

    /// Enters the next row, unless an earlier one `is_same`.
    #[inline(always)]
    fn enter(
        &mut self,
        first: Option<Var>,
        key: impl Hash,
        is_same: impl Fn(u32) -> bool,
    ) -> Grounded<bool> {
        let next = self.earlier.len() as u32;
        if let Some(first) = first {
            let (mut row, mut length) = (self.latest[first.index()], 0);
            while row != NO_ROW {
                if is_same(row) {
                    return Ok(false);
                }
                (row, length) = (self.earlier[row as usize], length + 1);
            }
            if length < LONGEST_CHAIN {
                self.earlier.push(std::mem::replace(&mut self.latest[first.index()], next));
                return Ok(true);
            }
        }
        let mut hasher = FxHasher::default();
        key.hash(&mut hasher);
        self.crowded.try_reserve(1).map_err(|_| Halt::no_memory())?;
        let known = *self.crowded.entry(hasher.finish()).or_insert(next);
        if known != next && is_same(known) {
            return Ok(false);
        }
        self.earlier.push(NO_ROW);
        Ok(true)
    }
}

#[inline]
fn always_holds((least, most): (i64, i64), relation: Relation, rhs: i64) -> bool {
    (relation == Relation::AtLeast || most <= rhs) && (relation == Relation::AtMost || least >= rhs)
}

impl Pass<'_> {
    /// Writes a row in which every weight is 1.
    #[inline(always)]
    pub fn write_unit(&mut self, vars: &[Var], relation: Relation, rhs: i64) -> Grounded {
        if always_holds((0, vars.len() as i64), relation, rhs) {
            return Ok(());
        }
        let is_same = |row: Row<'_>| {
            row.vars().iter().eq(vars)
                && row.is_unit()
                && (row.relation(), row.rhs()) == (relation, rhs)
        };
        if self.admit(vars.first().copied(), vars.len(), (vars, relation, rhs), is_same)? {
            self.program.add_unit_row(vars, relation, rhs);
        }
        Ok(())
    }

    /// Writes `form RELATION 0` for a merged form, turned round if every weight is negative.
    pub fn write(&mut self, form: &mut Form, mut relation: Relation) -> Grounded {
        if !form.terms.is_empty() && form.terms.iter().all(|&(_, weight)| weight < 0) {
            form.negate();
            relation = match relation {
                Relation::AtMost => Relation::AtLeast,
                Relation::AtLeast => Relation::AtMost,
                Relation::Equal => Relation::Equal,
            };
        }
        let (terms, rhs) = (&form.terms[..], -form.constant);
        if terms.iter().all(|&(_, weight)| weight == 1) {
            let mut vars = self.tables.spare.vars.take();
            vars.extend(terms.iter().map(|&(var, _)| var));
            self.write_unit(&vars, relation, rhs)?;
            self.tables.spare.vars.give(vars);
        } else if !always_holds(form.range(), relation, 0) {
            let is_same = |row: Row<'_>| {
                (row.relation(), row.rhs()) == (relation, rhs)
                    && row.terms().eq(terms.iter().copied())
            };
            if self.admit(Some(terms[0].0), terms.len(), (terms, relation, rhs), is_same)? {
                self.program.try_reserve_weights(terms.len()).map_err(|_| Halt::no_memory())?;
                self.program.add_row(terms, relation, rhs);
            }
        }
        Ok(())
    }

    /// Whether a row is new. If so, the caller adds it.
    #[inline(always)]
    fn admit(
        &mut self,
        first: Option<Var>,
        length: usize,
        key: impl Hash,
        is_same: impl Fn(Row<'_>) -> bool,
    ) -> Grounded<bool> {
        self.budget.spend(length)?;
        if length > ROOM || self.program.num_rows() % ROOM == ROOM - 1 {
            self.make_room(length)?;
        }
        let program = &*self.program;
        let is_new = self.tables.keeps_duplicates
            || self
                .tables
                .index
                .enter(first, key, |row| is_same(program.row(RowId::new(row as usize))))?;
        if is_new {
            self.tables.members.push(self.member);
        }
        Ok(is_new)
    }

    fn make_room(&mut self, length: usize) -> Grounded {
        let (rows, terms) = (self.program.num_rows(), self.program.num_terms() + length);
        if rows >= MAX_ROWS {
            return Err(Halt::past(MAX_ROWS, "rows"));
        }
        if terms > MAX_TERMS {
            return Err(Halt::past(MAX_TERMS, "terms"));
        }
        let index = rows * BYTES_PER_ROW + self.tables.index.crowded.len() * BYTES_PER_HASHED_ROW;
        let bytes = self.program.bytes_of_rows() + length * size_of::<Var>() + index;
        self.budget.hold(Table::Rows, bytes)?;
        reserve(&mut self.tables.members, ROOM)?;
        reserve(&mut self.tables.index.earlier, ROOM)?;
        self.program.try_reserve(ROOM, length + ROOM * ROOM).map_err(|_| Halt::no_memory())
    }
}
