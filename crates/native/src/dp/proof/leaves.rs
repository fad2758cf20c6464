//! The first tables in a proof. Each leaf's clause follows from trying the values of its variables.

use std::ops::Range;

use super::groups::Groups;
use super::rows::{Help, Pricing};
use super::sums::Sum;
use super::{Lemma, Mark, Writer};
use crate::dp::field::Kind;
use crate::dp::table::{State, Table};
use crate::problem::{Lit, Occurrences};
use crate::proof::{Definition, Id, Log, Obligation, TRIVIAL, Unproved, named};

/// The cases of a leaf whose key is the values of `vars`.
struct Cases<'a> {
    obligation: Obligation<'a>,
    vars: Vec<usize>,
    /// The constraints on these alone.
    rows: Vec<usize>,
    /// In the order of their keys.
    states: &'a [State<Mark>],
    /// What leads from the values to a state's partition.
    hints: Vec<Id>,
}

impl Writer<'_, '_> {
    pub(super) fn write_variable(
        &mut self,
        (obligation, occurrences): (Obligation<'_>, &Occurrences),
        (var, leaf): (usize, &mut Table<Mark>),
        pricing: Pricing<'_>,
    ) -> Lemma {
        let (name, problem) = (obligation.names[var], obligation.problem);
        let demands = [true, false].map(|value| {
            occurrences
                .weighted(Lit::new(var, value))
                .find(|&(id, weight)| weight > problem.constraint(id).slack)
        });
        let possible =
            [!name, name].into_iter().zip(demands).filter(|it| it.1.is_none()).map(|it| it.0);
        for (state, lit) in leaf.states.iter_mut().zip(possible.clone()) {
            state.mark = Mark { table: var as u32, lit, definition: Definition::default() };
        }
        let hints = Vec::from_iter(demands.iter().flatten().map(|it| obligation.rows[it.0]));
        let help = |&id: &u32| Help::of_variable(obligation, pricing.fields, id as usize, var);
        Lemma {
            cost: Sum::of(name, problem.costs[var].into()),
            helps: leaf.boundary.iter().map(help).collect(),
            clause: if hints.is_empty() { TRIVIAL } else { self.log.clause(possible, &hints) },
            ..Lemma::default()
        }
    }

    /// That of some tabulated constraints, or of a node or an edge. `lone` is the field of a node without neighbours.
    pub(super) fn write_leaf(
        &mut self,
        (obligation, occurrences): (Obligation<'_>, &Occurrences),
        (place, leaf, lone): (usize, &mut Table<Mark>, Option<u32>),
        pricing: Pricing<'_>,
    ) -> Result<Lemma, Unproved> {
        let (problem, is_value) =
            (obligation.problem, |id: u32| pricing.fields[id as usize].kind == Kind::Value);
        let var_of = |id: u32| id as usize - problem.num_constraints();
        let help = |&id: &u32| {
            if is_value(id) {
                Sum::of(obligation.names[var_of(id)], 1).into()
            } else {
                Help::default()
            }
        };
        let (groups, mut hints) = match lone {
            Some(field) => Groups::of_lone_node(&self.graphs, self.graphs.among(&[field])[0]),
            None => Groups::of_leaf(&self.graphs, &leaf.boundary),
        };
        let mut lemma =
            Lemma { helps: leaf.boundary.iter().map(help).collect(), groups, ..Lemma::default() };
        self.define_states(&mut lemma, (leaf, place), &mut [], pricing)?;
        hints.extend(lemma.groups.definitions());

        let vars =
            Vec::from_iter(leaf.boundary.iter().copied().filter(|&id| is_value(id)).map(var_of));
        let is_within =
            |&id: &usize| problem.constraint(id).lits.iter().all(|lit| vars.contains(&lit.var()));
        let lits = vars.iter().flat_map(|&var| [true, false].map(|value| Lit::new(var, value)));
        let mut rows = Vec::from_iter(
            lits.flat_map(|lit| occurrences.of(lit)).map(|&id| id as usize).filter(is_within),
        );
        rows.sort_unstable();
        rows.dedup();
        let (cases, first) =
            (Cases { obligation, vars, rows, states: &leaf.states, hints }, self.log.next_id());
        let all = cases.split(self.log, 0..leaf.states.len(), &mut Vec::new())?;
        lemma.clause = self.log.clause(leaf.states.iter().map(|state| state.mark.lit), &[all]);
        self.log.delete_between(first, lemma.clause);
        self.log.stats.add("tabulated leaves", 1);
        Ok(lemma)
    }
}

impl Cases<'_> {
    /// A constraint by which the `given` literals, of the last variables, imply one of the states in `span`, which have them.
    fn split(
        &self,
        log: &mut Log<'_>,
        span: Range<usize>,
        given: &mut Vec<Lit>,
    ) -> Result<Id, Unproved> {
        let (states, Obligation { problem, names, rows, .. }) =
            (&self.states[span.clone()], self.obligation);
        let is_broken = |&&id: &&usize| {
            let lost = problem.constraint(id).terms().filter(|term| given.contains(&!term.0));
            lost.map(|term| term.1).sum::<i64>() > problem.constraint(id).slack
        };
        if states.is_empty()
            && let Some(&id) = self.rows.iter().find(is_broken)
        {
            return Ok(rows[id]);
        }
        let hints = match (self.vars.len().checked_sub(given.len() + 1), states) {
            (None, []) => return Err(Unproved::Refuted),
            (None, [state, ..]) if self.hints.is_empty() => {
                return Ok(state.mark.definition.if_false);
            }
            (None, [state, ..]) => [&self.hints[..], &[state.mark.definition.if_false]].concat(),
            (Some(bit), _) => {
                let middle = span.start + states.partition_point(|state| state.key >> bit & 1 == 0);
                let mut halves = Vec::new();
                for (value, half) in [(false, span.start..middle), (true, middle..span.end)] {
                    given.push(Lit::new(self.vars[bit], value));
                    halves.push(self.split(log, half, given)?);
                    given.pop();
                }
                halves
            }
        };
        let lits = given.iter().map(|&lit| !named(names, lit));
        Ok(log.clause(lits.chain(states.iter().map(|state| state.mark.lit)), &hints))
    }
}
