//! Sums over the cells of a group. One measure serves all groups, so a rule over them costs what the board's cells do.
//!
//! In a form, a group's weight is a variable past all real ones, until a comparison shows which gates it needs.

use gridproof_program::{Gate, Graph, Literal, Question, Relation, Var};

use super::arithmetic::MOST_LEVELS;
use super::budget::{Grounded, Table};
use super::formula::{Formula, Truth};
use super::gates::{Measure, Term};
use super::graph_loops::{Group, Visit};
use super::sums::{Form, times};
use super::{Halt, Pass};
use crate::limits::MAX_VARIABLES;
use crate::model::{
    Binding, Cells, Condition, Contact, Count, Expr, Family, Loops, Part, Variable,
};

/// With no more terms, a sum asks whether the group holds each.
const MOST_LISTED_TERMS: usize = 12;
const BYTES_PER_TERM: usize = 3 * size_of::<Term>();

/// What is summed over a group's cells.
#[derive(Clone, Copy)]
pub(super) enum Summand<'r> {
    Size,
    Placements(&'r Count),
    /// The loop's first variable runs over the group.
    Number(&'r Loops, &'r Expr),
    /// 1 where the condition fails, for any members of the later variables.
    Exception(&'r Loops, &'r Condition),
}

#[derive(Clone)]
pub(super) enum Tally {
    Listed(Vec<Term>),
    /// Each with its sign.
    Measures(Vec<(usize, i64)>),
}

impl Form {
    /// It is merged.
    #[inline]
    pub fn has_weights(&self) -> bool {
        self.terms.last().is_some_and(|term| term.0.index() >= MAX_VARIABLES)
    }

    fn take_weights(&mut self) -> Vec<(Var, i64)> {
        self.terms.split_off(self.terms.partition_point(|term| term.0.index() < MAX_VARIABLES))
    }
}

impl Loops {
    /// The group that its first variable runs over, if it does.
    pub(super) fn group(&self) -> Option<&Cells> {
        match &self.variables.first()?.family {
            Family::Cells(set) if set.is_group() => Some(set),
            _ => None,
        }
    }
}

impl Pass<'_> {
    pub fn add_over_group(
        &mut self,
        (set, summand): (&Cells, Summand<'_>),
        scale: i64,
        form: &mut Form,
    ) -> Grounded {
        let group = self.group(set)?;
        let Some(anchor) = group.anchor else { return Ok(()) };
        let mut inputs = inputs(&group, summand);
        // While the sum is at a cell, that cell stands for the group. The sets around it are known without it.
        inputs.retain(|&it| Some(it) != group.holder);
        let mut key = self.key(set, &inputs);
        key.push(group.network as i64);
        let tally = match self.tables.groups.tallies.get(&key) {
            Some(tally) => tally.clone(),
            None => {
                let tally = self.tally(&group, summand)?;
                self.budget.grow(Table::Graphs, 64 + size_of_val(&key[..]))?;
                self.tables.groups.tallies.entry(key).or_insert(tally).clone()
            }
        };
        match tally {
            Tally::Listed(terms) => terms.into_iter().try_for_each(|(node, literal, weight)| {
                let holds = Formula::from(self.joined(group.network, anchor, node)?);
                let counts = self.truth(&holds.and(Truth::from(literal).into()))?;
                form.add_truth(counts, times(weight, scale)?)
            }),
            Tally::Measures(measures) => measures.into_iter().try_for_each(|(measure, sign)| {
                let groups = &mut self.tables.groups;
                let place = *groups.weighing_places.entry((measure, anchor)).or_insert_with(|| {
                    groups.weighings.push((measure, anchor));
                    groups.weighings.len() - 1
                });
                form.terms.push((Var::new(MAX_VARIABLES + place), times(sign, scale)?));
                self.budget.grow(Table::Graphs, 64)
            }),
        }
    }

    fn tally(&mut self, group: &Group<'_>, summand: Summand<'_>) -> Grounded<Tally> {
        let (cells, network) = (self.candidates(group)?, group.network);
        let node_of = |pass: &Self, cell| {
            pass.tables.groups.networks[network].node_of(cell).expect("it is a candidate")
        };
        let mut terms: Vec<Term> = Vec::new();
        match summand {
            Summand::Size => terms.extend(cells.iter().map(|&cell| (node_of(self, cell), None, 1))),
            Summand::Placements(count) => {
                let mut vars = Vec::new();
                self.tables.placements.meeting(Contact::At, &cells, &mut vars);
                vars.sort_unstable();
                vars.dedup();
                self.select(&count.pieces, &mut vars)?;
                for var in vars {
                    let mut held =
                        self.geometry.cells_held(self.tables.placements.list.at(var.index()));
                    held.retain(|cell| cells.binary_search(cell).is_ok());
                    let nodes = Vec::from_iter(held.into_iter().map(|cell| node_of(self, cell)));
                    self.weigh_placement(network, var, &nodes, &mut terms)?;
                }
            }
            Summand::Number(loops, _) | Summand::Exception(loops, _) => {
                let holder = group.holder.map(|it| (it, self.tables.scope.held[it.0]));
                let pending_terms = self.pending_terms;
                self.for_cells(loops.variables[0].binding, &cells, |pass, member| {
                    let node = node_of(pass, member.cell());
                    if let Some((holder, _)) = holder {
                        let held = &mut pass.tables.scope.held[holder.0];
                        (held.anchored.anchor, held.member) = (node, member);
                    }
                    let form = pass.worth_of_cell(summand)?;
                    pass.pending_terms = pending_terms;
                    let literals = form
                        .terms
                        .iter()
                        .map(|&(var, weight)| (Some(Literal { var, value: true }), weight));
                    terms.extend(
                        literals
                            .chain([(None, form.constant)])
                            .map(|(it, weight)| (node, it, weight)),
                    );
                    pass.budget.hold(Table::Sum, terms.len() * BYTES_PER_TERM)
                })?;
                holder
                    .into_iter()
                    .for_each(|(holder, held)| self.tables.scope.held[holder.0] = held);
            }
        }
        let noun = if matches!(summand, Summand::Size) { "size" } else { "sum" };
        self.tally_of(network, positive_where_possible(terms), noun)
    }

    /// A placement counts at each of its nodes that no earlier one is joined to.
    fn weigh_placement(
        &mut self,
        network: usize,
        var: Var,
        nodes: &[u32],
        terms: &mut Vec<Term>,
    ) -> Grounded {
        for (at, &node) in nodes.iter().enumerate() {
            let mut counts = Formula::some_of([var]);
            for &earlier in &nodes[..at] {
                counts = counts.and((!self.joined(network, earlier, node)?).into());
            }
            let counts = self.truth(&counts)?;
            terms.extend((counts != Truth::Known(false)).then(|| (node, counts.literal(), 1)));
        }
        Ok(())
    }

    /// What the cell that a loop's first variable holds adds, if it is in the group.
    fn worth_of_cell(&mut self, summand: Summand<'_>) -> Grounded<Form> {
        let (mut form, mut holds) = (self.new_form(), Formula::from(true));
        let (Summand::Number(loops, _) | Summand::Exception(loops, _)) = summand else {
            return Ok(form);
        };
        let inner: &[Variable] = &loops.variables[1..];
        self.for_all(inner, |pass| {
            let filter =
                loops.filter.as_ref().map_or(Ok(true.into()), |filter| pass.formula(filter))?;
            if filter.known() == Some(false) {
                return Ok(());
            }
            match summand {
                Summand::Number(_, number) => {
                    let counts = filter.and(pass.guard(inner, Visit::Once)?);
                    pass.add_if_holds(counts, number, 1, &mut form)
                }
                Summand::Exception(_, condition) => {
                    let excuse = !filter.and(pass.guard(inner, Visit::Any)?);
                    holds = std::mem::replace(&mut holds, true.into())
                        .and(pass.unless(excuse, condition)?);
                    Ok(())
                }
                _ => Ok(()),
            }
        })?;
        form.add_truth(!self.truth(&holds)?, 1)?;
        form.merge()?;
        self.written_out(form)
    }

    fn tally_of(
        &mut self,
        network: usize,
        mut terms: Vec<Term>,
        noun: &'static str,
    ) -> Grounded<Tally> {
        terms.retain(|term| term.2 != 0);
        self.budget
            .grow(Table::Graphs, terms.len() * BYTES_PER_TERM)
            .and(self.budget.spend(16 * terms.len()))?;
        let is_size =
            noun == "size" && terms.len() == self.tables.groups.networks[network].cells.len();
        if terms.len() <= MOST_LISTED_TERMS && !is_size {
            return Ok(Tally::Listed(terms));
        }
        terms.sort_unstable();
        let mut measures = Vec::new();
        for sign in [1, -1] {
            let own = terms.iter().filter(|term| term.2.signum() == sign);
            let terms =
                Vec::from_iter(own.map(|&(node, literal, weight)| (node, literal, weight.abs())));
            let total = terms.iter().fold(0_i64, |sum, term| sum.saturating_add(term.2));
            if total > Graph::MAX_WEIGHT {
                return Err(Halt::too_large("a sum over a group is past the limit of 2^40".into()));
            }
            let is_unit = is_size
                || terms.iter().map(|it| (it.0, it.1, it.2)).eq((0..self.tables.groups.networks
                    [network]
                    .cells
                    .len()
                    as u32)
                    .map(|node| (node, None, 1)));
            let measure =
                Measure { network, terms, total, noun: if is_unit { "size" } else { "sum" } };
            measures
                .extend((total > 0).then(|| (self.tables.groups.intern_measure(measure), sign)));
        }
        Ok(Tally::Measures(measures))
    }

    fn weighing(&self, var: Var) -> (usize, u32, i64) {
        let (measure, node) = self.tables.groups.weighings[var.index() - MAX_VARIABLES];
        (measure, node, self.tables.groups.measures[measure].total)
    }

    fn weight_gate(&mut self, measure: usize, gate: Gate) -> Grounded<Truth> {
        self.gate(self.tables.groups.measures[measure].network, Some(measure), gate)
    }

    /// Adds a multiple of a weight that is kept between two ends, or of the weight itself if that takes fewer gates.
    fn add_weight(
        &mut self,
        (var, factor): (Var, i64),
        ends: [i64; 2],
        form: &mut Form,
    ) -> Grounded {
        let (measure, node, total) = self.weighing(var);
        let [least, most] = ends.map(|end| end.clamp(0, total));
        if most - least > MOST_LEVELS {
            for bit in 0..=i64::from(total.ilog2()) {
                form.add_truth(
                    self.weight_gate(measure, Gate::on(Question::Bit, node, bit))?,
                    times(factor, 1 << bit)?,
                )?;
            }
            return Ok(());
        }
        for level in least + 1..=most {
            form.add_truth(
                self.weight_gate(measure, Gate::on(Question::AtLeast, node, level))?,
                factor,
            )?;
        }
        form.add_constant(times(factor, least)?)
    }

    /// A merged form with gates in place of its weights.
    pub fn written_out(&mut self, mut form: Form) -> Grounded<Form> {
        if form.has_weights() {
            for term in form.take_weights() {
                self.add_weight(term, [0, i64::MAX], &mut form)?;
            }
            form.merge()?;
        }
        Ok(form)
    }

    /// `form RELATION 0`, for a form with weights.
    pub fn weights_compared(&mut self, mut form: Form, relation: Relation) -> Grounded<Formula> {
        let upper = if relation == Relation::AtLeast {
            true.into()
        } else {
            self.at_most_zero(form.clone())?
        };
        form.negate();
        Ok(upper.and(if relation == Relation::AtMost {
            true.into()
        } else {
            self.at_most_zero(form)?
        }))
    }

    /// Only those values of a weight are told apart that can decide the matter.
    fn at_most_zero(&mut self, mut form: Form) -> Grounded<Formula> {
        let mut weights = form.take_weights();
        weights.sort_by_key(|term| term.1);
        if let ([], &[(heavy, minus), (light, factor)]) = (&form.terms[..], &weights[..])
            && let [(measure, node, _), (same, other, _)] =
                [heavy, light].map(|it| self.weighing(it))
            && (measure, factor) == (same, -minus)
        {
            let number = -(-form.constant).div_euclid(factor);
            let gate =
                |node, other, number| Gate { question: Question::Heavier, node, other, number };
            return Ok(Formula::from(match number {
                ..=0 => self.weight_gate(measure, gate(node, other, number))?,
                _ => !self.weight_gate(measure, gate(other, node, 1 - number))?,
            }));
        }
        while let Some((var, factor)) = weights.pop() {
            let (mut least, mut most) = form.range();
            for &(other, factor) in &weights {
                let extreme = times(factor, self.weighing(other).2)?;
                (least, most) =
                    (least.saturating_add(extreme.min(0)), most.saturating_add(extreme.max(0)));
            }
            let ends = match factor > 0 {
                true => [
                    (-most).div_euclid(factor),
                    least.saturating_neg().div_euclid(factor).saturating_add(1),
                ],
                false => [
                    least.saturating_sub(1).div_euclid(-factor),
                    (most - 1).div_euclid(-factor).saturating_add(1),
                ],
            };
            self.add_weight((var, factor), ends, &mut form)?;
            form.merge()?;
        }
        self.compared(form, Relation::AtMost)
    }
}

/// The variables around a sum that it depends on.
fn inputs(group: &Group<'_>, summand: Summand<'_>) -> Vec<Binding> {
    Part::free_variables(|look| {
        group.within.iter().for_each(|set| Part::Cells(set).visit(look));
        let (loops, body) = match summand {
            Summand::Size => return,
            Summand::Placements(count) => return Part::Pieces(&count.pieces).visit(look),
            Summand::Number(loops, number) => (loops, Part::Number(number)),
            Summand::Exception(loops, condition) => (loops, Part::Condition(condition)),
        };
        loops.variables.iter().for_each(|it| look(Part::Declared(it.binding)));
        let families = loops.variables[1..].iter().map(|it| Part::Family(&it.family));
        families
            .chain(loops.filter.iter().map(Part::Condition))
            .chain([body])
            .for_each(|it| it.visit(look));
    })
}

/// `w - w·x` is `w` where `x` is false, which needs no second measure.
fn positive_where_possible(mut terms: Vec<Term>) -> Vec<Term> {
    for of_node in terms.chunk_by_mut(|a, b| a.0 == b.0) {
        let [literals @ .., (_, None, constant)] = of_node else { continue };
        for (_, literal, weight) in literals {
            if *weight < 0 && *constant >= -*weight {
                (*literal, *constant, *weight) =
                    (literal.map(|it| !it), *constant + *weight, -*weight);
            }
        }
    }
    terms
}
