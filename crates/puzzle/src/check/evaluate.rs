//! The value of a sum, and the truth of a condition, for one set of placements.
//!
//! What a board lacks is read as 0. The grounder refuses such a board, so no verdict rests on that.

use gridproof_program::Relation;

use super::marks::Marks;
use super::memo::Answers;
use super::walk::{LineBuffers, Walker};
use crate::board::Cell;
use crate::model::{
    Binding, Comparison, Condition, Contact, Entry, Expr, List, Loops, Placement, Point, Runs,
};

/// What a variable of a `for` holds, and the variables around it.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub binding: Binding,
    pub cells: &'a [Cell],
    pub piece: Option<usize>,
    /// An offset, or a number and 0.
    pub numbers: [i64; 2],
    pub outer: Option<&'a Scope<'a>>,
}

impl Scope<'_> {
    pub const EMPTY: Self =
        Self { binding: Binding(0), cells: &[], piece: None, numbers: [0; 2], outer: None };

    #[inline]
    pub fn get(&self, binding: Binding) -> &Self {
        let mut scope = self;
        while let Some(outer) = scope.outer.filter(|_| scope.binding != binding) {
            scope = outer;
        }
        scope
    }
}

/// What is kept from one solution to the next, to save allocations.
#[derive(Default)]
pub(super) struct Workspace {
    /// Each parameter's value on this board, if it has one.
    pub params: Vec<Option<i64>>,
    pub held: Marks,
    pub reached: Marks,
    pub has_filling: bool,
    /// For each placement, the number of the last count that counted it.
    pub counted_in: Vec<u64>,
    pub counts: u64,
    pub spare_cells: Vec<Vec<Cell>>,
    pub spare_lines: Vec<LineBuffers>,
}

pub(super) struct Evaluator<'a> {
    pub walker: Walker<'a>,
    pub placements: &'a [Placement],
    pub space: &'a mut Workspace,
    pub answers: Answers,
}

impl Workspace {
    pub fn empty_cells(&mut self) -> Vec<Cell> {
        let mut cells = self.spare_cells.pop().unwrap_or_default();
        cells.clear();
        cells
    }

    pub fn marks(&self, contact: Contact) -> &Marks {
        if contact == Contact::Reaching { &self.reached } else { &self.held }
    }
}

impl<'a> Evaluator<'a> {
    #[inline(always)]
    pub fn holds(&mut self, condition: &Condition, scope: &Scope<'_>) -> bool {
        match condition {
            Condition::Compare(comparison) => self.compare(comparison, scope),
            _ => self.compound_holds(condition, scope),
        }
    }

    #[inline(always)]
    fn compare(&mut self, comparison: &Comparison, scope: &Scope<'_>) -> bool {
        let (left, right) =
            (self.value(&comparison.left, scope), self.value(&comparison.right, scope));
        match comparison.relation {
            Relation::AtMost => left <= right,
            Relation::AtLeast => left >= right,
            Relation::Equal => left == right,
        }
    }

    #[inline]
    pub fn passes(&mut self, loops: &Loops, scope: &Scope<'_>) -> bool {
        loops.filter.as_ref().is_none_or(|filter| self.compound_holds(filter, scope))
    }

    fn compound_holds(&mut self, condition: &Condition, scope: &Scope<'_>) -> bool {
        match condition {
            Condition::Compare(comparison) => self.compare(comparison, scope),
            Condition::Not(inner) => !self.compound_holds(inner, scope),
            Condition::And(parts) => parts.iter().all(|part| self.compound_holds(part, scope)),
            Condition::Or(parts) => parts.iter().any(|part| self.compound_holds(part, scope)),
            Condition::Implies(sides) => {
                !self.holds(&sides[0], scope) || self.holds(&sides[1], scope)
            }
            Condition::Iff(sides) => {
                self.compound_holds(&sides[0], scope) == self.compound_holds(&sides[1], scope)
            }
            Condition::All(all) => {
                let mut holds = true;
                self.for_all(&all.0.variables, scope, &mut |this, scope| {
                    holds = holds
                        && (!this.passes(&all.0, scope) || this.compound_holds(&all.1, scope));
                });
                holds
            }
            Condition::Among(point, set) => {
                self.cell(point, scope).is_some_and(|cell| self.is_among(cell, set, scope))
            }
            Condition::Has(Entry::Layer(layer, point)) => {
                self.label(*layer, point, scope).is_some_and(|label| label != "-" && label != ".")
            }
            Condition::Has(entry) => self.read(entry, scope).is_some(),
            Condition::SameLabel([(layer, cell), (other_layer, other)]) => {
                self.label(*layer, cell, scope) == self.label(*other_layer, other, scope)
            }
            Condition::Distinct(count) => {
                let mut numbers = Vec::new();
                self.each_counted(count, scope, |placement| numbers.push(placement.number));
                numbers.sort_unstable();
                numbers.is_sorted_by(|a, b| a < b)
            }
            Condition::Runs(runs) => self.has_runs(runs, scope),
            Condition::Memoized(it) => {
                self.recall(&it.0, scope, |this| this.compound_holds(&it.1, scope).into()) == 1
            }
        }
    }

    fn has_runs(&mut self, Runs { pieces, line, lengths }: &Runs, scope: &Scope<'_>) -> bool {
        let mut wanted: Vec<i128> = match lengths {
            List::Written(lengths) => {
                lengths.iter().map(|length| self.compound_value(length, scope)).collect()
            }
            List::Margin(margin, index) => {
                self.margin(*margin, index, scope).iter().map(|&it| it.into()).collect()
            }
        };
        wanted.retain(|&length| length != 0);
        let (mut found, mut last_filled) = (Vec::new(), None);
        for cell in self.set(line, scope) {
            let mut is_filled = false;
            self.each_meeting(pieces, Contact::At, &[cell], scope, |_| is_filled = true);
            let goes_on = last_filled.is_some_and(|last| self.walker.is_next_in_line(last, cell));
            match found.last_mut() {
                Some(length) if is_filled && goes_on => *length += 1,
                _ => found.extend(is_filled.then_some(1)),
            }
            last_filled = is_filled.then_some(cell);
        }
        found == wanted
    }

    #[inline(always)]
    pub fn value(&mut self, expr: &Expr, scope: &Scope<'_>) -> i128 {
        match expr {
            Expr::Integer(number) => i128::from(*number),
            Expr::Count(count) => self.count(count, scope) as i128,
            _ => self.compound_value(expr, scope),
        }
    }

    /// Arithmetic wraps, which is exact for any result in range: a board with others is refused earlier.
    pub fn compound_value(&mut self, expr: &Expr, scope: &Scope<'_>) -> i128 {
        let board = self.walker.board;
        let mut total = 0_i128;
        match expr {
            Expr::Integer(_) | Expr::Count(_) => self.value(expr, scope),
            Expr::Param(param) => self.space.params[*param].unwrap_or(0).into(),
            Expr::Read(entry) => self.read(entry, scope).unwrap_or(0).into(),
            Expr::Held(binding, axis) => scope.get(*binding).numbers[*axis].into(),
            Expr::Side(axis) => (if *axis == 0 { board.rows() } else { board.cols() }) as i128,
            Expr::Position(axis, point) => self.position(point, scope)[*axis].wrapping_add(1),
            Expr::Size(set) => self.set(set, scope).len() as i128,
            Expr::Memoized(it) => {
                self.recall(&it.0, scope, |this| this.compound_value(&it.1, scope))
            }
            Expr::Add(parts) => {
                parts.iter().fold(0, |sum, part| sum.wrapping_add(self.value(part, scope)))
            }
            Expr::Product(parts) => {
                parts.iter().fold(1, |all, part| all.wrapping_mul(self.value(part, scope)))
            }
            Expr::Quotient(both) | Expr::Remainder(both) => {
                let [dividend, divisor] = self.values(both, scope);
                let (Some(whole), Some(rest)) =
                    (dividend.checked_div(divisor), dividend.checked_rem(divisor))
                else {
                    return 0;
                };
                let was_rounded_up = i128::from(rest != 0 && (rest < 0) != (divisor < 0));
                if matches!(expr, Expr::Quotient(_)) {
                    whole - was_rounded_up
                } else {
                    rest + was_rounded_up * divisor
                }
            }
            Expr::Abs(inner) => self.value(inner, scope).wrapping_abs(),
            Expr::Choice(choice) => {
                let holds = self.compound_holds(&choice.0, scope);
                self.value(&choice.1[usize::from(!holds)], scope)
            }
            Expr::Extreme(is_max, members) => {
                let mut values = Vec::new();
                members
                    .iter()
                    .for_each(|it| self.each_value(it, scope, &mut |value| values.push(value)));
                if *is_max { values.into_iter().max() } else { values.into_iter().min() }
                    .unwrap_or(0)
            }
            // It is only compared, with a number that is far smaller than where it saturates.
            Expr::ProductOver(factors) => {
                let mut product = 1_i128;
                self.each_value(factors, scope, &mut |value| {
                    product = product.saturating_mul(value)
                });
                product
            }
            Expr::Numbers(count) => {
                self.each_counted(count, scope, |placement| total += i128::from(placement.number));
                total
            }
            Expr::Sum(sum) => {
                self.each_value(sum, scope, &mut |value| total = total.wrapping_add(value));
                total
            }
        }
    }

    fn each_value(
        &mut self,
        (loops, number): &(Loops, Expr),
        scope: &Scope<'_>,
        take: &mut dyn FnMut(i128),
    ) {
        self.for_all(&loops.variables, scope, &mut |this, scope| {
            if this.passes(loops, scope) {
                take(this.value(number, scope));
            }
        });
    }

    pub fn values(&mut self, both: &[Expr; 2], scope: &Scope<'_>) -> [i128; 2] {
        both.each_ref().map(|expr| self.compound_value(expr, scope))
    }

    fn read(&mut self, entry: &Entry, scope: &Scope<'_>) -> Option<i64> {
        let board = self.walker.board;
        match entry {
            Entry::Value(point) => self
                .cell(point, scope)
                .filter(|&cell| board.has_value(cell))
                .map(|cell| board.value(cell)),
            Entry::Param(param) => self.space.params[*param],
            Entry::Field(field, point) => board.field(self.cell(point, scope)?, *field),
            Entry::Layer(layer, point) => self.label(*layer, point, scope)?.parse().ok(),
            Entry::Margin(margin, index) => self.margin(*margin, index, scope).first().copied(),
        }
    }

    fn label(&mut self, layer: usize, point: &Point, scope: &Scope<'_>) -> Option<&'a str> {
        let board = self.walker.board;
        Some(board.word(board.layer(layer)?[self.cell(point, scope)?.index()]))
    }

    pub fn margin(&mut self, margin: usize, index: &Expr, scope: &Scope<'_>) -> &'a [i64] {
        let at = usize::try_from(self.compound_value(index, scope).wrapping_sub(1)).ok();
        self.walker
            .board
            .margin(margin)
            .zip(at)
            .and_then(|(lists, at)| lists.get(at))
            .map_or(&[], Vec::as_slice)
    }
}
