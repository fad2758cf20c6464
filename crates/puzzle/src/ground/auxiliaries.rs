//! Variables that stand for formulas. Each is true exactly when an inequality over earlier variables holds, so
//! it adds no solutions, and an inequality has only one.

use gridproof_program::{Literal, Var};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::budget::{Grounded, Table};
use super::formula::{Formula, Shape, Truth, both_sides, literals, shape};
use super::sums::{BYTES_PER_TERM, Form};
use super::{Halt, Pass};
use crate::limits::MAX_VARIABLES;

/// A condition's variable, its definition, and its entry in a table that may be half empty.
const BYTES_PER_CONDITION: usize = 160;

/// The variable of each inequality `form <= 0` that has one.
pub(super) type Conditions = FxHashMap<Form, Var>;

impl Pass<'_> {
    pub fn truth(&mut self, formula: &Formula) -> Grounded<Truth> {
        let mut all = SmallVec::new();
        Ok(match self.conjuncts(formula, &mut all)? {
            true if !all.is_empty() => Truth::Open(self.conjunction(&all)?),
            known => Truth::Known(known),
        })
    }

    /// Appends literals that are all true exactly when a formula holds, unless it never does.
    pub fn conjuncts(
        &mut self,
        formula: &Formula,
        all: &mut SmallVec<[Literal; 8]>,
    ) -> Grounded<bool> {
        match formula {
            Formula::Inequality { form, is_opposite } => match shape(form) {
                Shape::Always => {}
                Shape::Never => return Ok(false),
                Shape::All => all.extend(literals(form)),
                _ if *is_opposite && !self.tables.conditions.contains_key(form) => {
                    all.push(!self.condition(&form.clone().opposite())?);
                }
                _ => all.push(self.condition(form)?),
            },
            Formula::Equation { form, value: true } => {
                return self.conjuncts_of(&both_sides(form), all);
            }
            Formula::All(parts) => return self.conjuncts_of(parts, all),
            Formula::Equation { .. } | Formula::Any(_) => match !self.truth(&!formula.clone())? {
                Truth::Known(known) => return Ok(known),
                Truth::Open(literal) => all.push(literal),
            },
        }
        Ok(true)
    }

    fn conjuncts_of(
        &mut self,
        parts: &[Formula],
        all: &mut SmallVec<[Literal; 8]>,
    ) -> Grounded<bool> {
        for part in parts {
            if !self.conjuncts(part, all)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// One literal that is true exactly when all of these are.
    pub fn conjunction(&mut self, all: &[Literal]) -> Grounded<Literal> {
        if let [only] = *all {
            return Ok(only);
        }
        let mut misses = self.new_form();
        all.iter().try_for_each(|&literal| misses.add_literal(!literal, 1))?;
        misses.merge()?;
        let literal = self.condition(&misses)?;
        self.recycle(misses);
        Ok(literal)
    }

    fn condition(&mut self, form: &Form) -> Grounded<Literal> {
        self.defined(form, |pass, holds| {
            pass.demand_if(&[holds], form)?;
            pass.demand_if(&[!holds], &form.clone().opposite())
        })
    }

    /// The variable of `form <= 0`. If it is new, `define` writes the rows that make it so, and no other variable.
    pub fn defined(
        &mut self,
        form: &Form,
        define: impl FnOnce(&mut Self, Literal) -> Grounded,
    ) -> Grounded<Literal> {
        if let Some(&var) = self.tables.conditions.get(form) {
            return Ok(Literal { var, value: true });
        }
        self.budget
            .grow(Table::Conditions, BYTES_PER_CONDITION + form.terms.len() * BYTES_PER_TERM)?;
        self.tables.conditions.try_reserve(1).map_err(|_| Halt::no_memory())?;
        let var = self.auxiliary(define)?;
        self.tables.conditions.insert(form.clone(), var);
        Ok(Literal { var, value: true })
    }

    pub fn auxiliary(
        &mut self,
        define: impl FnOnce(&mut Self, Literal) -> Grounded,
    ) -> Grounded<Var> {
        if self.program.num_vars() == MAX_VARIABLES {
            return Err(Halt::past(MAX_VARIABLES, "variables"));
        }
        let holds = Literal { var: self.program.add_vars(1), value: true };
        self.tables.index.add_var();
        let first_row = self.program.num_rows() as u32;
        define(self, holds)?;
        debug_assert_eq!(holds.var.index() + 1, self.program.num_vars());
        self.tables.definitions.push(first_row..self.program.num_rows() as u32);
        Ok(holds.var)
    }
}
