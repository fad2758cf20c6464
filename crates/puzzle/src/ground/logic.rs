//! Implications and conditions as rows.
//!
//! Everything here is said of inequalities `form <= 0`. One that amounts to a clause, or to a set of
//! literals, is written as clauses. Only the rest need a large coefficient.

use std::ops::Not;

use gridproof_program::{Relation, Var};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::budget::{Grounded, Table};
use super::sums::{BYTES_PER_TERM, Form};
use super::{Halt, Pass};
use crate::limits::MAX_VARIABLES;

/// A premise gets a variable of its own where spelling it out would take this many times the terms.
const MOST_GROWTH: usize = 64;
/// A condition's variable, its definition, and its entry in a table that may be half empty.
const BYTES_PER_CONDITION: usize = 160;
/// How often an inequality is copied on its way into rows.
const COPIES: usize = 4;

/// A variable has this value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Literal {
    pub var: Var,
    pub value: bool,
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self { value: !self.value, ..self }
    }
}

/// The auxiliary variable of each inequality that has one.
pub(super) type Conditions = FxHashMap<Form, Var>;

/// What an inequality asks of its [`helpers`].
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Always,
    Never,
    All,
    Any,
    Weighted,
}

fn shape(form: &Form) -> Shape {
    let (least, most) = form.range();
    let lightest = form.terms.iter().map(|(_, weight)| weight.abs()).min().unwrap_or(0);
    match () {
        () if most <= 0 => Shape::Always,
        () if least > 0 => Shape::Never,
        () if least + lightest > 0 => Shape::All,
        () if most - lightest <= 0 => Shape::Any,
        () => Shape::Weighted,
    }
}

/// The literals that make a form smaller.
fn helpers(form: &Form) -> impl Iterator<Item = Literal> + '_ {
    form.terms.iter().map(|&(var, weight)| Literal { var, value: weight < 0 })
}

type Inequalities = SmallVec<[Form; 2]>;

impl Pass<'_> {
    /// `form RELATION 0` as inequalities, without those that always hold.
    fn inequalities(&mut self, mut form: Form, relation: Relation) -> Inequalities {
        let (least, most) = form.range();
        let mut all = Inequalities::new();
        match (relation != Relation::AtLeast && most > 0, relation != Relation::AtMost && least < 0)
        {
            (false, false) => self.recycle(form),
            (true, false) => all.push(form),
            (needs_upper, true) => {
                if needs_upper {
                    let mut copy = self.new_form();
                    copy.terms.extend_from_slice(&form.terms);
                    all.push(Form { constant: form.constant, ..copy });
                }
                form.negate();
                all.push(form);
            }
        }
        all
    }

    /// Appends literals that are all true exactly when `form RELATION 0` is, unless it never is.
    pub fn conjuncts(
        &mut self,
        form: Form,
        relation: Relation,
        all: &mut Vec<Literal>,
    ) -> Grounded<bool> {
        self.budget.hold(Table::Copies, COPIES * form.terms.len() * BYTES_PER_TERM)?;
        let parts = self.inequalities(form, relation);
        let is_possible = self.conjuncts_of(&parts, all)?;
        parts.into_iter().for_each(|part| self.recycle(part));
        Ok(is_possible)
    }

    fn conjuncts_of(&mut self, parts: &[Form], all: &mut Vec<Literal>) -> Grounded<bool> {
        if parts.iter().any(|part| shape(part) == Shape::Never) {
            return Ok(false);
        }
        for part in parts {
            match shape(part) {
                Shape::All => all.extend(helpers(part)),
                _ => all.push(self.condition(part)?),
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

    /// A variable that is true exactly when `form <= 0`, so that it adds no solutions.
    fn condition(&mut self, form: &Form) -> Grounded<Literal> {
        if let Some(&var) = self.tables.conditions.get(form) {
            return Ok(Literal { var, value: true });
        }
        if self.program.num_vars() == MAX_VARIABLES {
            return Err(Halt::past(MAX_VARIABLES, "variables"));
        }
        self.budget
            .grow(Table::Conditions, BYTES_PER_CONDITION + form.terms.len() * BYTES_PER_TERM)?;
        self.tables.conditions.try_reserve(1).map_err(|_| Halt::no_memory())?;
        let holds = Literal { var: self.program.add_vars(1), value: true };
        self.tables.index.add_var();
        let first_row = self.program.num_rows() as u32;
        let mut opposite = form.clone();
        opposite.negate();
        opposite.constant += 1;
        self.demand_if(&[holds], form)?;
        self.demand_if(&[!holds], &opposite)?;
        self.tables.definitions.push(first_row..self.program.num_rows() as u32);
        self.tables.conditions.insert(form.clone(), holds.var);
        Ok(holds)
    }

    /// Rows that say: if the first comparison with 0 holds, so does the second.
    pub fn implication(&mut self, premise: (Form, Relation), demand: (Form, Relation)) -> Grounded {
        let terms = premise.0.terms.len() + demand.0.terms.len();
        self.budget.hold(Table::Copies, COPIES * terms * BYTES_PER_TERM)?;
        let premises = self.inequalities(premise.0, premise.1);
        let demands = self.inequalities(demand.0, demand.1);
        if !demands.is_empty() {
            let mut all = self.tables.spare.literals.take();
            let size = demands[0].terms.len();
            let is_compact = |literals: usize| literals * size <= MOST_GROWTH * (literals + size);
            match &premises[..] {
                [clause] if shape(clause) == Shape::Any && is_compact(clause.terms.len()) => {
                    for literal in helpers(clause) {
                        demands.iter().try_for_each(|demand| self.demand_if(&[literal], demand))?;
                    }
                }
                _ if self.conjuncts_of(&premises, &mut all)? => {
                    if !is_compact(all.len()) {
                        all = vec![self.conjunction(&all)?];
                    }
                    demands.iter().try_for_each(|demand| self.demand_if(&all, demand))?;
                }
                _ => {}
            }
            self.tables.spare.literals.give(all);
        }
        premises.into_iter().chain(demands).for_each(|form| self.recycle(form));
        Ok(())
    }

    /// Rows that say `form <= 0` where all of `premises` are true.
    fn demand_if(&mut self, premises: &[Literal], form: &Form) -> Grounded {
        let excuses = || premises.iter().map(|&premise| !premise);
        let (shape, mut row) = (shape(form), self.new_form());
        match shape {
            Shape::Always => {}
            Shape::Never => self.clause(excuses())?,
            Shape::All if !premises.is_empty() => {
                helpers(form).try_for_each(|helper| self.clause(excuses().chain([helper])))?;
            }
            Shape::Any => self.clause(excuses().chain(helpers(form)))?,
            Shape::All | Shape::Weighted => {
                row.terms.extend_from_slice(&form.terms);
                row.constant = form.constant;
                let (_, most) = form.range();
                excuses().try_for_each(|excuse| row.add_literal(excuse, -most))?;
                row.merge()?;
                self.write(&mut row, Relation::AtMost)?;
            }
        }
        self.recycle(row);
        Ok(())
    }

    fn clause(&mut self, any: impl Iterator<Item = Literal>) -> Grounded {
        let mut literals: SmallVec<[Literal; 8]> = any.collect();
        literals.sort_unstable();
        literals.dedup();
        if let [Literal { var: a, value: false }, Literal { var: b, value: false }] = literals[..] {
            return self.write_unit(&[a, b], Relation::AtMost, 1);
        }
        let mut row = Form { constant: -1, ..self.new_form() };
        literals.iter().try_for_each(|&literal| row.add_literal(literal, 1))?;
        row.merge()?;
        self.write(&mut row, Relation::AtLeast)?;
        self.recycle(row);
        Ok(())
    }
}
