//! Sums of the language as linear forms over the variables.

use gridproof_program::Var;

use super::budget::{Grounded, Table, reserve};
use super::logic::Literal;
use super::{Halt, Pass};
use crate::board::Cell;
use crate::limits::{MAX_MAGNITUDE, MAX_TERMS};
use crate::model::{Cells, Comparison, Count, Expr, PieceList, Sum};

pub(super) const BYTES_PER_TERM: usize = size_of::<(Var, i64)>();

/// Empty vectors that keep their capacity.
pub(super) struct Pool<T>(Vec<Vec<T>>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Pool<T> {
    #[inline]
    pub fn take(&mut self) -> Vec<T> {
        self.0.pop().unwrap_or_default()
    }

    #[inline]
    pub fn give(&mut self, mut used: Vec<T>) {
        used.clear();
        self.0.push(used);
    }
}

#[derive(Default)]
pub(super) struct Spare {
    pub cells: Pool<Cell>,
    pub vars: Pool<Var>,
    pub terms: Pool<(Var, i64)>,
    pub literals: Pool<Literal>,
}

/// Weighted variables and a constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Form {
    pub terms: Vec<(Var, i64)>,
    pub constant: i64,
}

impl Form {
    /// Orders the terms, merges those of one variable, and checks that the whole is within range.
    pub fn merge(&mut self) -> Grounded {
        if !self.terms.is_sorted_by(|a, b| a.0 < b.0) {
            self.terms.sort_by_key(|&(var, _)| var);
            self.terms.dedup_by(|later, first| {
                // A sum that saturates stays so, and is refused below.
                if later.0 == first.0 && first.1.unsigned_abs() < i64::MAX as u64 {
                    first.1 = first.1.saturating_add(later.1);
                }
                later.0 == first.0
            });
        }
        self.terms.retain(|&(_, weight)| weight != 0);
        check_magnitude(self.terms.iter().map(|&(_, weight)| weight).chain([self.constant]))
    }

    /// The least and the greatest value of a merged form.
    pub fn range(&self) -> (i64, i64) {
        let widen = |(least, most), &(_, weight): &(Var, i64)| {
            (least + weight.min(0), most + weight.max(0))
        };
        self.terms.iter().fold((self.constant, self.constant), widen)
    }

    pub fn negate(&mut self) {
        self.terms.iter_mut().for_each(|(_, weight)| *weight = -*weight);
        self.constant = -self.constant;
    }

    pub fn add_constant(&mut self, amount: i64) -> Grounded {
        self.constant = self.constant.checked_add(amount).ok_or_else(Halt::overflow)?;
        Ok(())
    }

    /// Adds `weight` where the literal is true.
    pub fn add_literal(&mut self, literal: Literal, weight: i64) -> Grounded {
        self.terms.push((literal.var, if literal.value { weight } else { times(weight, -1)? }));
        self.add_constant(if literal.value { 0 } else { weight })
    }
}

pub(super) fn check_magnitude(numbers: impl Iterator<Item = i64>) -> Grounded {
    let total: u128 = numbers.map(|number| u128::from(number.unsigned_abs())).sum();
    if total > MAX_MAGNITUDE as u128 { Err(Halt::overflow()) } else { Ok(()) }
}

fn times(a: i64, b: i64) -> Grounded<i64> {
    a.checked_mul(b).ok_or_else(Halt::overflow)
}

impl Pass<'_> {
    pub fn new_form(&mut self) -> Form {
        Form { terms: self.tables.spare.terms.take(), constant: 0 }
    }

    pub fn recycle(&mut self, form: Form) {
        self.tables.spare.terms.give(form.terms);
    }

    /// The left side less the right, merged.
    pub fn difference(&mut self, comparison: &Comparison) -> Grounded<Form> {
        let mut form = self.new_form();
        self.add(&comparison.left, 1, &mut form)?;
        self.add(&comparison.right, -1, &mut form)?;
        // Sorting takes room for half of them.
        self.budget.hold(Table::Copies, form.terms.len() / 2 * BYTES_PER_TERM)?;
        form.merge()?;
        Ok(form)
    }

    /// Adds `scale` times a sum to a form.
    pub fn add(&mut self, expr: &Expr, scale: i64, form: &mut Form) -> Grounded {
        match expr {
            Expr::Integer(_) | Expr::Param(_) | Expr::Value(_) => {
                form.add_constant(times(scale, self.number(expr)?)?)
            }
            Expr::Count(count) => {
                let mut vars = self.tables.spare.vars.take();
                self.counted(count, &mut vars)?;
                if form.terms.len() + vars.len() > MAX_TERMS {
                    return Err(Halt::past(MAX_TERMS, "terms"));
                }
                self.budget.hold(Table::Sum, (form.terms.len() + vars.len()) * BYTES_PER_TERM)?;
                reserve(&mut form.terms, vars.len())?;
                form.terms.extend(vars.iter().map(|&var| (var, scale)));
                self.tables.spare.vars.give(vars);
                Ok(())
            }
            Expr::Add(parts) => parts.iter().try_for_each(|part| self.add(part, scale, form)),
            Expr::Product(factors) => {
                let Some((last, numbers)) = factors.split_last() else { return Ok(()) };
                let scale = numbers
                    .iter()
                    .try_fold(scale, |scale, factor| times(scale, self.number(factor)?))?;
                self.add(last, scale, form)
            }
            Expr::Sum(sum) => {
                self.for_each(&sum.family, |pass, _| pass.add_member(sum, scale, form))
            }
        }
    }

    /// The value of a sum without a count in it.
    #[inline(always)]
    pub fn number(&mut self, expr: &Expr) -> Grounded<i64> {
        Ok(match *expr {
            Expr::Integer(number) => number,
            Expr::Param(param) => self.model.param(param, self.board),
            Expr::Value(binding) => self.board.value(self.tables.scope.member(binding).cell()),
            _ => self.compound_number(expr)?,
        })
    }

    fn compound_number(&mut self, expr: &Expr) -> Grounded<i64> {
        let mut form = Form { terms: Vec::new(), constant: 0 };
        self.add(expr, 1, &mut form)?;
        Ok(form.constant)
    }

    fn add_member(&mut self, sum: &Sum, scale: i64, form: &mut Form) -> Grounded {
        let Some(condition) = &sum.condition else { return self.add(&sum.term, scale, form) };
        let mut all = self.tables.spare.literals.take();
        let difference = self.difference(condition)?;
        if self.conjuncts(difference, condition.relation, &mut all)? {
            if all.is_empty() {
                self.add(&sum.term, scale, form)?;
            } else {
                let mut term = self.new_form();
                self.add(&sum.term, scale, &mut term)?;
                term.merge()?;
                let holds = self.conjunction(&all)?;
                form.add_literal(holds, term.constant)?;
                for &(var, weight) in &term.terms {
                    let both = self.conjunction(&[holds, Literal { var, value: true }])?;
                    form.add_literal(both, weight)?;
                }
                self.recycle(term);
            }
        }
        self.tables.spare.literals.give(all);
        Ok(())
    }

    /// Puts the placements that a count counts in the empty `vars`, in ascending order.
    #[inline(always)]
    pub fn counted(&mut self, count: &Count, vars: &mut Vec<Var>) -> Grounded {
        let placements = &self.tables.placements;
        match count.place {
            None => {
                self.budget.hold(Table::Counted, placements.list.len() * size_of::<Var>())?;
                vars.extend((0..placements.list.len()).map(Var::new));
            }
            Some((contact, Cells::Bound(binding))) => {
                placements.meeting(contact, self.tables.scope.cells(binding), vars);
            }
            Some((contact, Cells::Tiles(tiles))) => {
                self.budget.spend(placements.most_cells_met(contact))?;
                placements.cells_met(contact, |cell| {
                    if self.board.is_on(cell, self.model.tile_set(tiles)) {
                        placements.meeting(contact, &[cell], vars);
                    }
                });
            }
            Some((contact, ref set)) => {
                let mut cells = self.tables.spare.cells.take();
                self.list_cells(set, &mut cells)?;
                self.tables.placements.meeting(contact, &cells, vars);
                self.tables.spare.cells.give(cells);
            }
        }
        self.budget.spend(vars.len())?;
        if let PieceList::Some { kinds, bound } = &count.pieces {
            let (list, scope) = (&self.tables.placements.list, &self.tables.scope);
            vars.retain(|var| {
                let kind = list.at(var.index()).kind;
                let is_piece =
                    |&binding| scope.member(binding).piece() == self.model.kind(kind).piece;
                kinds.binary_search(&kind).is_ok() || bound.iter().any(is_piece)
            });
        }
        if !vars.is_sorted_by(|a, b| a < b) {
            vars.sort_unstable();
            vars.dedup();
        }
        Ok(())
    }
}
