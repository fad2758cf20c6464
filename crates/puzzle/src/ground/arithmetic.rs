//! `abs`, `min`, `max`, `product`, `if`, `/` and `%` of numbers that depend on the placements.

use std::collections::BTreeMap;

use gridproof_program::{Literal, Relation};

use super::budget::{Grounded, Table};
use super::formula::{Formula, Truth};
use super::graph_loops::Visit;
use super::sums::{BYTES_PER_TERM, Form, times};
use super::{Halt, Pass};
use crate::model::{Comparison, Condition, Expr, Loops};

/// A number with at most so many values gets a variable for each, which propagates better than one for each bit.
pub(super) const MOST_LEVELS: i64 = 64;
/// The values that a factor of a `product` may take.
const MOST_FACTORS: i64 = 10_000;

/// The greatest of some forms, times a sign.
struct Greatest {
    forms: Vec<Form>,
    sign: i64,
}

fn flipped(relation: Relation) -> Relation {
    match relation {
        Relation::AtMost => Relation::AtLeast,
        Relation::AtLeast => Relation::AtMost,
        Relation::Equal => Relation::Equal,
    }
}

impl Comparison {
    /// Whether its formula is more than the difference of its sides.
    #[inline]
    pub(super) fn has_cases(&self) -> bool {
        let has = |side| matches!(side, &Expr::Abs(_) | &Expr::Extreme(..) | &Expr::ProductOver(_));
        has(&self.left) || has(&self.right)
    }
}

impl Pass<'_> {
    /// Merged. It may have [weights of groups](super::weights) in it.
    fn raw_form(&mut self, expr: &Expr, scale: i64) -> Grounded<Form> {
        let mut form = self.new_form();
        self.add(expr, scale, &mut form)?;
        form.merge().map(|()| form)
    }

    pub fn form_of(&mut self, expr: &Expr, scale: i64) -> Grounded<Form> {
        let form = self.raw_form(expr, scale)?;
        self.written_out(form)
    }

    /// Adds a form where a literal is true.
    pub fn add_where(&mut self, holds: Literal, added: &Form, form: &mut Form) -> Grounded {
        form.add_literal(holds, added.constant)?;
        for &(var, weight) in &added.terms {
            let both = self.conjunction(&[holds, Literal { var, value: true }])?;
            form.add_literal(both, weight)?;
        }
        self.budget.hold(Table::Sum, form.terms.len() * BYTES_PER_TERM)
    }

    /// Adds `weight` where a formula holds.
    fn add_if(&mut self, formula: &Formula, weight: i64, form: &mut Form) -> Grounded {
        self.budget.spend(16 + formula.num_terms())?;
        form.add_truth(self.truth(formula)?, weight)
    }

    fn at_least(&mut self, form: &Form, least: i64) -> Grounded<Formula> {
        let mut surplus = form.clone();
        surplus.add_constant(-least)?;
        self.compared(surplus, Relation::AtLeast)
    }

    pub fn add_choice(
        &mut self,
        (condition, branches): &(Condition, [Expr; 2]),
        scale: i64,
        form: &mut Form,
    ) -> Grounded {
        let formula = self.formula(condition)?;
        match self.truth(&formula)? {
            Truth::Known(holds) => self.add(&branches[usize::from(!holds)], scale, form),
            Truth::Open(holds) => {
                [holds, !holds].into_iter().zip(branches).try_for_each(|(holds, branch)| {
                    let added = self.form_of(branch, scale)?;
                    self.add_where(holds, &added, form)
                })
            }
        }
    }

    fn greatest(&mut self, expr: &Expr) -> Grounded<Option<Greatest>> {
        let mut forms = Vec::new();
        let sign = match expr {
            Expr::Abs(inner) => {
                forms = vec![self.raw_form(inner, 1)?; 2];
                forms[1].negate();
                1
            }
            &Expr::Extreme(is_max, ref members) => {
                let sign = if is_max { 1 } else { -1 };
                for (loops, member) in members {
                    self.for_all(&loops.variables, |pass| {
                        if pass.filter(loops, Visit::Any)?.known() == Some(true) {
                            forms.push(pass.raw_form(member, sign)?);
                            pass.hold_terms(forms[forms.len() - 1].terms.len())?;
                        }
                        Ok(())
                    })?;
                }
                if forms.is_empty() {
                    return Err(Halt::misfit(format!(
                        "`{}` has no members",
                        if is_max { "max" } else { "min" }
                    )));
                }
                sign
            }
            _ => return Ok(None),
        };
        Ok(Some(Greatest { forms, sign }))
    }

    pub fn add_extreme(&mut self, expr: &Expr, scale: i64, form: &mut Form) -> Grounded {
        let Some(Greatest { forms, sign }) = self.greatest(expr)? else { return Ok(()) };
        let forms =
            forms.into_iter().map(|it| self.written_out(it)).collect::<Grounded<Vec<_>>>()?;
        let ranges = Vec::from_iter(forms.iter().map(|it| self.reachable(it)));
        let floor = if matches!(expr, Expr::Abs(_)) { 0 } else { i64::MIN };
        let (least, most) =
            ranges.iter().fold((floor, floor), |all, it| (all.0.max(it.0), all.1.max(it.1)));
        let mut greatest = Form { constant: least, ..self.new_form() };
        if most - least <= MOST_LEVELS {
            for level in least + 1..=most {
                let reached = forms
                    .iter()
                    .map(|it| self.at_least(it, level))
                    .collect::<Grounded<Vec<_>>>()?;
                self.add_if(&Formula::any(reached), 1, &mut greatest)?;
            }
        } else {
            greatest = self.by_tournament(&forms)?;
        }
        form.add_multiple(&greatest, times(scale, sign)?)
    }

    /// The greatest of some forms, by choosing between their halves.
    fn by_tournament(&mut self, forms: &[Form]) -> Grounded<Form> {
        let (left, right @ [_, ..]) = forms.split_at(forms.len().div_ceil(2)) else {
            return Ok(forms[0].clone());
        };
        let (mut lead, mut greatest) = (self.by_tournament(left)?, self.by_tournament(right)?);
        lead.add_multiple(&greatest, -1)?;
        lead.merge()?;
        let is_ahead = self.at_least(&lead, 0)?;
        match self.truth(&is_ahead)? {
            Truth::Known(is_ahead) => greatest.add_multiple(&lead, is_ahead.into())?,
            Truth::Open(is_ahead) => self.add_where(is_ahead, &lead, &mut greatest)?,
        }
        greatest.merge().map(|()| greatest)
    }

    /// `dividend / divisor` rounded down, or what that leaves.
    pub fn add_division(
        &mut self,
        ([dividend, divisor], is_remainder): (&[Expr; 2], bool),
        scale: i64,
        form: &mut Form,
    ) -> Grounded {
        let (mut rest, divisor) = (self.form_of(dividend, 1)?, self.number(divisor)?);
        if divisor == 0 {
            let what =
                if rest.terms.is_empty() { rest.constant.to_string() } else { "a number".into() };
            return Err(Halt::misfit(format!("{what} is divided by 0")));
        }
        super::sums::check_magnitude([divisor].into_iter())?;
        let (sign, divisor) = (divisor.signum(), divisor.abs());
        if sign < 0 {
            rest.negate();
        }
        // Whole multiples need no variables.
        let mut quotient = self.new_form();
        for (var, weight) in &mut rest.terms {
            quotient.terms.push((*var, *weight / divisor));
            *weight %= divisor;
        }
        rest.merge()?;
        let (least, most) = self.reachable(&rest);
        quotient.constant = least.div_euclid(divisor);
        rest.add_constant(-quotient.constant * divisor)?;
        let steps = most.div_euclid(divisor) - quotient.constant;
        let (whole, is_unary) = (rest.clone(), steps <= MOST_LEVELS);
        let count = if is_unary { steps } else { i64::from(steps.ilog2()) + 1 };
        for at in (0..count).rev() {
            let (amount, reached) = match is_unary {
                true => (1, self.at_least(&whole, (at + 1) * divisor)?),
                false => (1 << at, self.at_least(&rest, divisor << at)?),
            };
            let reached = self.truth(&reached)?;
            quotient.add_truth(reached, amount)?;
            rest.add_truth(reached, -amount * divisor)?;
            rest.merge()?;
        }
        match is_remainder {
            true => form.add_multiple(&rest, times(scale, sign)?)?,
            false => form.add_multiple(&quotient, scale)?,
        }
        [rest, quotient].into_iter().for_each(|used| self.recycle(used));
        Ok(())
    }

    /// One that [has cases](Comparison::has_cases).
    pub fn comparison_by_cases(&mut self, comparison: &Comparison) -> Grounded<Formula> {
        let Comparison { left, relation, right } = comparison;
        let sides = [(left, *relation, right), (right, flipped(*relation), left)];
        for (side, relation, other) in sides {
            if let Expr::ProductOver(factors) = side
                && crate::model::Part::Number(side).has_count()
            {
                let target = self.number(other)?;
                return self.product_compared(factors, relation, target);
            }
        }
        for (side, relation, other) in sides {
            let Some(Greatest { mut forms, sign }) = self.greatest(side)? else { continue };
            let (limit, relation) =
                (self.raw_form(other, sign)?, if sign < 0 { flipped(relation) } else { relation });
            forms
                .iter_mut()
                .try_for_each(|form| form.add_multiple(&limit, -1).and_then(|()| form.merge()))?;
            let mut each = |relation| {
                forms
                    .iter()
                    .map(|form| self.compared(form.clone(), relation))
                    .collect::<Grounded<Vec<_>>>()
            };
            return Ok(match relation {
                Relation::AtMost => Formula::all(each(relation)?),
                Relation::AtLeast => Formula::any(each(relation)?),
                Relation::Equal => Formula::all(each(Relation::AtMost)?)
                    .and(Formula::any(each(Relation::AtLeast)?)),
            });
        }
        let form = self.difference(comparison)?;
        self.compared(form, *relation)
    }

    /// The value of a product that the board decides.
    pub fn known_product(&mut self, (loops, factor): &(Loops, Expr)) -> Grounded<i64> {
        let mut product = 1;
        self.for_all(&loops.variables, |pass| {
            if pass.filter(loops, Visit::Once)?.known() == Some(true) {
                product = times(product, pass.number(factor)?)?;
            }
            Ok(())
        })?;
        Ok(product)
    }

    /// Follows the product factor by factor. Those that can no longer meet the target are told apart only by their sign.
    fn product_compared(
        &mut self,
        (loops, factor): &(Loops, Expr),
        relation: Relation,
        target: i64,
    ) -> Grounded<Formula> {
        super::sums::check_magnitude([target].into_iter())?;
        let beyond = target.abs() + 1;
        let kept = |product: i64| {
            let is_lost = product.abs() >= beyond
                || relation == Relation::Equal && product != 0 && target % product != 0;
            if is_lost { product.signum() * beyond } else { product }
        };
        let mut products = BTreeMap::from([(1_i64, Formula::from(true))]);
        self.for_all(&loops.variables, |pass| {
            let counts = pass.filter(loops, Visit::Once)?;
            if counts.known() == Some(false) {
                return Ok(());
            }
            let (counts, form) = (Formula::from(pass.truth(&counts)?), pass.form_of(factor, 1)?);
            let (least, most) = pass.reachable(&form);
            if most - least > MOST_FACTORS {
                return Err(Halt::too_large(format!(
                    "a factor of `product` is past the limit of {MOST_FACTORS} values"
                )));
            }
            let mut cases = vec![(1, !counts.clone())];
            for value in least..=most {
                let is_value = pass.compared(
                    Form { constant: form.constant - value, ..form.clone() },
                    Relation::Equal,
                )?;
                cases.push((value, pass.truth(&is_value.and(counts.clone()))?.into()));
            }
            cases.retain(|case| case.1.known() != Some(false));
            for (product, so_far) in std::mem::take(&mut products) {
                let so_far = Formula::from(pass.truth(&so_far)?);
                for (value, is_value) in &cases {
                    pass.hold_terms(2)?;
                    let ways = products
                        .entry(kept(product.saturating_mul(*value).max(-beyond)))
                        .or_insert(false.into());
                    *ways = std::mem::replace(ways, false.into())
                        .or(so_far.clone().and(is_value.clone()));
                }
            }
            pass.budget.spend(64 * products.len() * cases.len())
        })?;
        let passes = |product: i64| {
            (product <= target || relation == Relation::AtLeast)
                && (product >= target || relation == Relation::AtMost)
        };
        // Said both ways, it propagates both ways.
        let (good, bad): (Vec<_>, Vec<_>) = products.into_iter().partition(|it| passes(it.0));
        Ok(Formula::any(good.into_iter().map(|it| it.1))
            .and(Formula::all(bad.into_iter().map(|it| !it.1))))
    }
}
