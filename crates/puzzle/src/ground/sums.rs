//! Sums of the language as linear forms over the variables.

use gridproof_program::{Literal, Var};
use smallvec::SmallVec;

use super::budget::{Grounded, Table, reserve};
use super::formula::{Formula, Truth};
use super::graph_loops::Visit;
use super::weights::Summand;
use super::{Halt, Pass};
use crate::board::Cell;
use crate::limits::{MAX_MAGNITUDE, MAX_TERMS};
use crate::model::{Comparison, Count, Expr, Loops};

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

    /// The form that is at most 0 exactly when this one is not.
    pub fn opposite(mut self) -> Self {
        self.negate();
        self.constant += 1;
        self
    }

    pub fn add_constant(&mut self, amount: i64) -> Grounded {
        self.constant = self.constant.checked_add(amount).ok_or_else(Halt::overflow)?;
        Ok(())
    }

    pub fn add_multiple(&mut self, other: &Self, factor: i64) -> Grounded {
        for &(var, weight) in &other.terms {
            self.terms.push((var, times(weight, factor)?));
        }
        self.add_constant(times(other.constant, factor)?)
    }

    pub fn add_truth(&mut self, truth: Truth, weight: i64) -> Grounded {
        match truth {
            Truth::Known(holds) => self.add_constant(if holds { weight } else { 0 }),
            Truth::Open(literal) => self.add_literal(literal, weight),
        }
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

pub(super) fn times(a: i64, b: i64) -> Grounded<i64> {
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
            Expr::Count(count @ Count { place: Some((_, set)), .. }) if set.is_group() => {
                self.add_over_group((set, Summand::Placements(count)), scale, form)
            }
            Expr::Size(set) if set.is_group() => {
                self.add_over_group((set, Summand::Size), scale, form)
            }
            Expr::Sum(sum) if let Some(set) = sum.0.group() => {
                self.add_over_group((set, Summand::Number(&sum.0, &sum.1)), scale, form)
            }
            Expr::Abs(_) | Expr::Extreme(..) => self.add_extreme(expr, scale, form),
            Expr::Choice(choice) => self.add_choice(choice, scale, form),
            Expr::Quotient(both) => self.add_division((both, false), scale, form),
            Expr::Remainder(both) => self.add_division((both, true), scale, form),
            Expr::Count(count) => self.add_counted(count, (scale, false), form),
            Expr::Numbers(count) => self.add_counted(count, (scale, true), form),
            Expr::Add(parts) => parts.iter().try_for_each(|part| self.add(part, scale, form)),
            Expr::Product(factors) => {
                let Some((last, numbers)) = factors.split_last() else { return Ok(()) };
                let scale = numbers
                    .iter()
                    .try_fold(scale, |scale, factor| times(scale, self.number(factor)?))?;
                self.add(last, scale, form)
            }
            Expr::Sum(sum) => {
                self.for_all(&sum.0.variables, |pass| pass.add_member(sum, scale, form))
            }
            _ => form.add_constant(times(scale, self.number(expr)?)?),
        }
    }

    /// The value of a sum without a count in it.
    #[inline(always)]
    pub fn number(&mut self, expr: &Expr) -> Grounded<i64> {
        Ok(match *expr {
            Expr::Integer(number) => number,
            Expr::Param(param) => self.param(param)?,
            Expr::Read(ref entry) => self.read(entry)?,
            Expr::Held(binding, axis) => self.tables.scope.held[binding.0].numbers[axis],
            _ => self.compound_number(expr)?,
        })
    }

    fn compound_number(&mut self, expr: &Expr) -> Grounded<i64> {
        match expr {
            Expr::Side(axis) => Ok([self.board.rows(), self.board.cols()][*axis] as i64),
            Expr::Position(axis, point) => Ok(self.locate(point)?[*axis] + 1),
            Expr::Size(set) => self.with_cells(set, |pass, cells| {
                pass.budget.spend(cells.len()).map(|()| cells.len() as i64)
            }),
            Expr::Memoized(it) => self.memoized(&it.0, |pass| pass.number(&it.1)),
            Expr::ProductOver(factors) => self.known_product(factors),
            _ => {
                let mut form = Form { terms: Vec::new(), constant: 0 };
                self.add(expr, 1, &mut form)?;
                Ok(form.constant)
            }
        }
    }

    /// Two numbers that are small enough for a few sums of them to fit.
    pub fn pair(&mut self, [first, second]: &[Expr; 2]) -> Grounded<[i64; 2]> {
        let both = [self.number(first)?, self.number(second)?];
        both.iter().try_for_each(|&number| check_magnitude([number].into_iter()))?;
        Ok(both)
    }

    fn add_counted(
        &mut self,
        count: &Count,
        (scale, by_number): (i64, bool),
        form: &mut Form,
    ) -> Grounded {
        let mut vars = self.tables.spare.vars.take();
        self.counted(count, &mut vars)?;
        if form.terms.len() + vars.len() > MAX_TERMS {
            return Err(Halt::past(MAX_TERMS, "terms"));
        }
        self.budget.hold(Table::Sum, (form.terms.len() + vars.len()) * BYTES_PER_TERM)?;
        reserve(&mut form.terms, vars.len())?;
        if by_number {
            for &var in &vars {
                form.terms.push((
                    var,
                    times(scale, self.tables.placements.list.at(var.index()).number.into())?,
                ));
            }
        } else {
            form.terms.extend(vars.iter().map(|&var| (var, scale)));
        }
        self.tables.spare.vars.give(vars);
        Ok(())
    }

    fn add_member(
        &mut self,
        (loops, term): &(Loops, Expr),
        scale: i64,
        form: &mut Form,
    ) -> Grounded {
        if loops.filter.is_none() && !loops.is_open() {
            return self.add(term, scale, form);
        }
        let pending_terms = self.pending_terms;
        let filter = self.filter(loops, Visit::Once)?;
        self.pending_terms = pending_terms;
        self.add_if_holds(filter, term, scale, form)
    }

    pub fn add_if_holds(
        &mut self,
        filter: Formula,
        term: &Expr,
        scale: i64,
        form: &mut Form,
    ) -> Grounded {
        let mut all = SmallVec::new();
        let is_possible = self.conjuncts(&filter, &mut all)?;
        self.recycle_formula(filter);
        if !is_possible {
            return Ok(());
        }
        if all.is_empty() {
            return self.add(term, scale, form);
        }
        let added = self.form_of(term, scale)?;
        let holds = self.conjunction(&all)?;
        self.add_where(holds, &added, form)?;
        self.recycle(added);
        Ok(())
    }
}
