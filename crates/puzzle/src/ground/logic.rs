//! Formulas as rows.
//!
//! An inequality that amounts to a clause, or to a set of literals, is written as clauses. Only the rest need a
//! large coefficient.

use gridproof_program::{Literal, Relation};
use smallvec::SmallVec;

use super::Pass;
use super::budget::Grounded;
use super::formula::{Formula, Shape, both_sides, literals, shape};
use super::sums::Form;

/// A premise gets a variable of its own where spelling it out would take this many times the terms.
const MOST_GROWTH: usize = 64;

type Literals = SmallVec<[Literal; 8]>;

impl Pass<'_> {
    /// Rows that say that a formula holds.
    pub fn state(&mut self, formula: &Formula) -> Grounded {
        match formula {
            Formula::All(parts) => parts.iter().try_for_each(|part| self.state(part)),
            Formula::Equation { form, value: true } if self.numbers_in(form).is_none() => {
                self.write(&mut form.clone(), Relation::Equal)
            }
            _ => self.require(&[], formula),
        }
    }

    /// Rows that say that `demand` holds where all of `given` are true, and `premise` holds.
    pub fn implication(
        &mut self,
        given: &[Literal],
        premise: &Formula,
        demand: &Formula,
    ) -> Grounded {
        if demand.known() == Some(true) {
            return Ok(());
        }
        let (mut all, size) = (Literals::from_slice(given), demand.num_terms());
        let is_compact = |literals: usize| literals * size <= MOST_GROWTH * (literals + size);
        let is_simple = demand.form().is_some() || size == 0;
        if let Some(clause) =
            premise.as_clause().filter(|it| is_simple && is_compact(it.terms.len()))
        {
            return literals(clause).try_for_each(|literal| {
                all.truncate(given.len());
                all.push(literal);
                self.require(&all, demand)
            });
        }
        if !self.conjuncts(premise, &mut all)? {
            return Ok(());
        }
        if !is_compact(all.len()) {
            all = Literals::from_slice(&[self.conjunction(&all)?]);
        }
        self.require(&all, demand)
    }

    /// Rows that say that a formula holds where all of `premises` are true.
    fn require(&mut self, premises: &[Literal], formula: &Formula) -> Grounded {
        match formula {
            Formula::Inequality { form, .. } => self.demand_if(premises, form),
            Formula::All(parts) => parts.iter().try_for_each(|part| self.require(premises, part)),
            Formula::Any(parts) => self.require_any(premises, parts),
            Formula::Equation { form, value } => {
                match self.by_cases(form, |sum| (sum == 0) == *value)? {
                    Some(cases) => self.require(premises, &cases),
                    None if *value => {
                        both_sides(form).iter().try_for_each(|side| self.require(premises, side))
                    }
                    None => self.require_any(premises, &both_sides(form).map(|side| !side)),
                }
            }
        }
    }

    /// Parts that are clauses join into one. Of the others, one is demanded where the rest fail. That saves
    /// its variable, and where there are two often the other's as well.
    fn require_any(&mut self, premises: &[Literal], parts: &[Formula]) -> Grounded {
        let (mut given, mut others) = (Literals::from_slice(premises), Vec::new());
        for part in parts {
            match part.as_clause() {
                Some(clause) => given.extend(literals(clause).map(|literal| !literal)),
                None => others.push(part),
            }
        }
        others.sort_by_key(
            |part| !matches!(part, Formula::Inequality { form, .. } if shape(form) == Shape::All),
        );
        let demand = if others.len() <= 2 { others.pop() } else { None };
        let premise = Formula::all(others.into_iter().map(|part| !part.clone()));
        match demand {
            Some(demand) => self.implication(&given, &premise, demand),
            None if self.conjuncts(&premise, &mut given)? => {
                self.clause(given.iter().map(|&literal| !literal))
            }
            None => Ok(()),
        }
    }

    /// Rows that say `form <= 0` where all of `premises` are true.
    pub fn demand_if(&mut self, premises: &[Literal], form: &Form) -> Grounded {
        let excuses = || premises.iter().map(|&premise| !premise);
        match shape(form) {
            Shape::Always => Ok(()),
            Shape::Never => self.clause(excuses()),
            Shape::All if !premises.is_empty() => {
                literals(form).try_for_each(|literal| self.clause(excuses().chain([literal])))
            }
            Shape::Any => self.clause(excuses().chain(literals(form))),
            Shape::All | Shape::Weighted => {
                if let Some(cases) = self.by_cases(form, |sum| sum <= 0)? {
                    return self.require(premises, &cases);
                }
                let mut row = Form { constant: form.constant, ..self.new_form() };
                row.terms.extend_from_slice(&form.terms);
                let (_, most) = form.range();
                excuses().try_for_each(|excuse| row.add_literal(excuse, -most))?;
                row.merge()?;
                self.write(&mut row, Relation::AtMost)?;
                self.recycle(row);
                Ok(())
            }
        }
    }

    pub fn clause(&mut self, any: impl Iterator<Item = Literal>) -> Grounded {
        let mut literals: Literals = any.collect();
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
