//! Conditions of the language as formulas. They are read from the left, and only until the board has
//! decided them, so that an earlier part can guard what a later one reads.

use gridproof_program::{Relation, Var};

use super::Pass;
use super::budget::{Grounded, Table};
use super::formula::Formula;
use super::graph_loops::Visit;
use super::sums::{BYTES_PER_TERM, Form};
use super::weights::Summand;
use crate::model::{Condition, Count, Loops};

/// How often a comparison is copied on its way into rows.
const COPIES: usize = 4;
/// What a comparison takes beside its terms, as a number of them.
const TERMS_PER_COMPARISON: usize = 2;

impl Pass<'_> {
    pub fn formula(&mut self, condition: &Condition) -> Grounded<Formula> {
        Ok(match condition {
            Condition::Compare(comparison) if comparison.has_cases() => {
                self.comparison_by_cases(comparison)?
            }
            Condition::Compare(comparison) => {
                let form = self.difference(comparison)?;
                self.compared(form, comparison.relation)?
            }
            Condition::Not(inner) => !self.formula(inner)?,
            Condition::And(parts) => self.chain(parts, true, Formula::and)?,
            Condition::Or(parts) => self.chain(parts, false, Formula::or)?,
            Condition::Implies(sides) => {
                let excuse = !self.formula(&sides[0])?;
                self.unless(excuse, &sides[1])?
            }
            Condition::Iff(sides) => {
                let (left, right) = (self.formula(&sides[0])?, self.formula(&sides[1])?);
                self.equivalence(left, right)?
            }
            Condition::All(all) if let Some(group) = all.0.group() => {
                let mut exceptions = self.new_form();
                self.add_over_group(
                    (group, Summand::Exception(&all.0, &all.1)),
                    1,
                    &mut exceptions,
                )?;
                exceptions.merge()?;
                self.compared(exceptions, Relation::AtMost)?
            }
            Condition::Among(point, set) if set.is_group() => {
                let cell = self.geometry.cell_at(self.locate(point)?);
                cell.map_or(Ok(false.into()), |cell| self.holds_cell(set, cell).map(Formula::from))?
            }
            Condition::All(all) => self.for_every(&all.0, &all.1)?,
            Condition::Among(point, set) => self.is_among(point, set)?.into(),
            Condition::Has(entry) => self.has(entry)?.into(),
            Condition::SameLabel([(layer, cell), (other_layer, other)]) => {
                (self.label(*layer, cell)? == self.label(*other_layer, other)?).into()
            }
            Condition::Distinct(count) => self.distinct(count)?,
            Condition::Runs(runs) => self.runs(runs)?,
            Condition::Memoized(it) => {
                let holds =
                    |pass: &mut Self| Ok((pass.formula(&it.1)?.known() == Some(true)).into());
                (self.memoized(&it.0, holds)? == 1).into()
            }
        })
    }

    /// `form RELATION 0`, for a merged form.
    pub fn compared(&mut self, mut form: Form, relation: Relation) -> Grounded<Formula> {
        if form.has_weights() {
            return self.weights_compared(form, relation);
        }
        let (least, most) = form.range();
        let (needs_upper, needs_lower) =
            (relation != Relation::AtLeast && most > 0, relation != Relation::AtMost && least < 0);
        if form.terms.is_empty() || !needs_upper && !needs_lower {
            self.recycle(form);
            return Ok((!needs_upper && !needs_lower).into());
        }
        self.hold_terms(form.terms.len())?;
        if let Some(formula) = self.on_one_number(&form, relation) {
            self.recycle(form);
            return Ok(formula);
        }
        if needs_upper && needs_lower {
            return Ok(Formula::Equation { form, value: true });
        }
        if needs_lower {
            form.negate();
        }
        Ok(Formula::inequality(form))
    }

    /// Accounts for one more comparison in the formulas that are being built.
    pub fn hold_terms(&mut self, terms: usize) -> Grounded {
        self.pending_terms += terms + TERMS_PER_COMPARISON;
        self.budget.hold(Table::Copies, COPIES * self.pending_terms * BYTES_PER_TERM)
    }

    pub fn recycle_formula(&mut self, formula: Formula) {
        if let Formula::Inequality { form, .. } | Formula::Equation { form, .. } = formula {
            self.recycle(form);
        }
    }

    fn chain(
        &mut self,
        parts: &[Condition],
        neutral: bool,
        join: fn(Formula, Formula) -> Formula,
    ) -> Grounded<Formula> {
        let mut whole = Formula::from(neutral);
        for part in parts {
            whole = join(whole, self.formula(part)?);
            if whole.known() == Some(!neutral) {
                break;
            }
        }
        Ok(whole)
    }

    pub fn unless(&mut self, excuse: Formula, condition: &Condition) -> Grounded<Formula> {
        if excuse.known() == Some(true) {
            Ok(true.into())
        } else {
            Ok(excuse.or(self.formula(condition)?))
        }
    }

    fn for_every(&mut self, loops: &Loops, condition: &Condition) -> Grounded<Formula> {
        let mut whole = Formula::from(true);
        self.for_all(&loops.variables, |pass| {
            if whole.known() != Some(false) {
                let excuse = !pass.filter(loops, Visit::Any)?;
                whole =
                    std::mem::replace(&mut whole, true.into()).and(pass.unless(excuse, condition)?);
            }
            Ok(())
        })?;
        Ok(whole)
    }

    /// The smaller side gets a variable. The other needs none if it is one comparison.
    fn equivalence(&mut self, left: Formula, right: Formula) -> Grounded<Formula> {
        let size = |side: &Formula| side.known().map_or(side.num_terms(), |_| 0);
        let (smaller, mut larger) =
            if size(&left) <= size(&right) { (left, right) } else { (right, left) };
        let smaller = Formula::from(self.truth(&smaller)?);
        if smaller.known().is_none() && larger.form().is_none() {
            larger = self.truth(&larger)?.into();
        }
        Ok((!smaller.clone()).or(larger.clone()).and(smaller.or(!larger)))
    }

    fn distinct(&mut self, count: &Count) -> Grounded<Formula> {
        let mut vars = self.tables.spare.vars.take();
        self.counted(count, &mut vars)?;
        self.hold_terms(2 * vars.len())?;
        let number = |var: &Var| self.tables.placements.list.at(var.index()).number;
        vars.sort_by_key(number);
        let alike = vars.chunk_by(|a, b| number(a) == number(b));
        let formula = Formula::all(alike.map(|same| Formula::at_most(1, same.iter().copied())));
        self.tables.spare.vars.give(vars);
        Ok(formula)
    }
}
