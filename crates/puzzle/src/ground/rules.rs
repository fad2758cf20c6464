//! Each rule's instances, and the objective.

use gridproof_program::{Question, Relation, Var};
use smallvec::SmallVec;

use super::budget::Grounded;
use super::formula::Formula;
use super::gates::Query;
use super::graph_loops::{Anchored, Visit};
use super::origins::fits_member;
use super::scope::Member;
use super::sums::check_magnitude;
use super::{Halt, Pass};
use crate::board::{Cell, Offset};
use crate::model::{
    Binding, Cells, Comparison, Condition, Contact, Count, Demand, Expr, Family, Grouping, Part,
    PieceList, Point, Rule, Shape, TilesId, Variable,
};

/// Beyond this a row of unit weights says the same, and up to it the row is in range.
const LARGEST_RHS: i64 = 1 << 59;

impl Pass<'_> {
    pub fn rule(&mut self, rule: &Rule) -> Grounded {
        self.tables.first_rows.push(self.program.num_rows() as u32);
        self.budget.begin_rule();
        // Most rules compare one count with a number, and need no weights.
        if let (None, Some(Comparison { left: Expr::Count(count), relation, right })) =
            (&rule.over.filter, rule.comparison())
            && matches!(right, Expr::Integer(_) | Expr::Param(_) | Expr::Read(_))
            && !rule.over.is_open()
            && !count.place.as_ref().is_some_and(|place| place.1.is_group())
        {
            if let Some(&Variable {
                family: Family::Groups(runs @ (Grouping::Segments | Grouping::Diagonals), tiles),
                ..
            }) = rule.only_variable()
                && let Count { pieces: PieceList::All, place: Some((Contact::At, Cells::Bound(_))) } =
                    count
                && let Expr::Integer(rhs @ 0..=LARGEST_RHS) = *right
                && !self.tables.placements.list.lone.is_empty()
                && self.model.lattice.is_plain()
            {
                return self.count_in_runs(runs, tiles, *relation, rhs);
            }
            let mut vars = self.tables.spare.vars.take();
            self.instances(rule, |pass| {
                vars.clear();
                pass.counted(count, &mut vars)?;
                let rhs = pass.number(right)?;
                pass.write_unit(&vars, *relation, rhs.clamp(-LARGEST_RHS, LARGEST_RHS))
            })?;
            self.tables.spare.vars.give(vars);
            return Ok(());
        }
        self.instances(rule, |pass| pass.instance(rule))
    }

    fn instance(&mut self, rule: &Rule) -> Grounded {
        self.pending_terms = 0;
        let filter = self.filter(&rule.over, Visit::Any)?;
        match (filter.known(), &rule.demand) {
            (Some(false), _) => {}
            (_, Demand::Connected { graph, has_outside }) => self.connect(graph, *has_outside)?,
            (_, Demand::Acyclic(graph)) => self.forbid_cycles(graph)?,
            (Some(true), Demand::Holds(condition)) => self.demand(condition)?,
            (None, Demand::Holds(condition)) => {
                let mut demand = self.formula(condition)?;
                if let ([Variable { binding, family: Family::Components(_), .. }], None) =
                    (&rule.over.variables[..], &rule.over.filter)
                {
                    demand = self.state_where_absent_too(*binding, demand)?;
                }
                self.implication(&[], &filter, &demand)?;
                self.recycle_formula(demand);
            }
        }
        self.recycle_formula(filter);
        Ok(())
    }

    /// States the parts of a demand on a group that an absent cell meets too, and returns the others.
    fn state_where_absent_too(&mut self, group: Binding, demand: Formula) -> Grounded<Formula> {
        let Anchored { network, anchor, .. } = self.tables.scope.held[group.0].anchored;
        let needs_anchor = |term: &(Var, i64)| {
            self.tables.groups.query(term.0).is_some_and(|Query { network: own, gate, .. }| {
                own == network as usize
                    && gate.question != Question::Heavier
                    && [gate.node, gate.other].contains(&anchor)
            })
        };
        match demand {
            Formula::All(parts) => {
                let rest = parts.into_iter().map(|part| self.state_where_absent_too(group, part));
                Ok(Formula::all(rest.collect::<Grounded<Vec<_>>>()?))
            }
            Formula::Inequality { ref form, .. }
                if form.constant <= 0 && form.terms.iter().all(needs_anchor) =>
            {
                self.state(&demand).map(|()| true.into())
            }
            other => Ok(other),
        }
    }

    fn demand(&mut self, condition: &Condition) -> Grounded {
        let formula = match condition {
            Condition::Compare(comparison) if !comparison.has_cases() => {
                let mut form = self.difference(comparison)?;
                if !form.has_weights() && self.numbers_in(&form).is_none() {
                    self.write(&mut form, comparison.relation)?;
                    self.recycle(form);
                    return Ok(());
                }
                self.compared(form, comparison.relation)?
            }
            Condition::Implies(sides)
                if let [premise @ Condition::Compare(_), demand @ Condition::Compare(_)] =
                    &**sides =>
            {
                // Stored certificates rely on this order of the auxiliary variables.
                let (demand, premise) = (self.formula(demand), self.formula(premise)?);
                if premise.known() == Some(false) && demand.as_ref().is_err_and(Halt::is_misfit) {
                    return Ok(());
                }
                let demand = demand?;
                self.implication(&[], &premise, &demand)?;
                [premise, demand].into_iter().for_each(|formula| self.recycle_formula(formula));
                return Ok(());
            }
            _ => self.formula(condition)?,
        };
        self.state(&formula)?;
        self.recycle_formula(formula);
        Ok(())
    }

    /// Compares the pieces in each run with a number, on a flat board with one kind of piece. Runs are many
    /// and short, so going straight from cells to variables pays.
    fn count_in_runs(
        &mut self,
        runs: Grouping,
        tiles: TilesId,
        relation: Relation,
        rhs: i64,
    ) -> Grounded {
        let (geometry, set) = (self.geometry, self.model.tile_set(tiles));
        let (mut starts, mut vars) =
            (self.tables.spare.cells.take(), self.tables.spare.vars.take());
        vars.resize(self.board.rows().max(self.board.cols()), Var::new(0));
        for (axis, &offset) in self.model.lattice.axes(runs).iter().enumerate() {
            self.run_starts(runs, tiles, axis, &mut starts);
            self.budget.spend(self.board.num_cells())?;
            for &start in &starts {
                let (placements, room, mut len) = (&self.tables.placements, &mut vars[..], 0);
                geometry.run(
                    start,
                    offset,
                    set,
                    #[inline(always)]
                    |cell| {
                        if let Some(var) = placements.first_at(cell) {
                            room[len] = var;
                            len += 1;
                        }
                    },
                );
                self.member = Member::new(start, axis);
                self.write_unit(&vars[..len], relation, rhs)?;
            }
        }
        self.tables.spare.cells.give(starts);
        self.tables.spare.vars.give(vars);
        Ok(())
    }

    fn instances(&mut self, rule: &Rule, mut write: impl FnMut(&mut Self) -> Grounded) -> Grounded {
        if !fits_member(rule) {
            let write: &mut dyn FnMut(&mut Self) -> Grounded = &mut write;
            return self.for_all(&rule.over.variables, |pass| pass.recorded(rule, &mut *write));
        }
        let mut instance = |pass: &mut Self, member| {
            pass.member = member;
            write(pass)
        };
        let [variable] = &rule.over.variables[..] else { return instance(self, Member::NONE) };
        if let Family::Cells(Cells::Tiles(tiles)) = variable.family
            && let Some(cells) = self.cells_that_matter(rule, tiles)
        {
            self.for_cells(variable.binding, &cells, instance)?;
            self.tables.spare.cells.give(cells);
            return Ok(());
        }
        self.for_each(variable, instance)
    }

    /// The cells on `tiles` near a placement, and one that is not, if that saves work. A rule that looks
    /// only at fixed offsets from its cell says the same of every cell with no placement there.
    fn cells_that_matter(&mut self, rule: &Rule, tiles: TilesId) -> Option<Vec<Cell>> {
        let (board, geometry, placements) = (self.board, self.geometry, &self.tables.placements);
        if self.tables.scope.num_listed(tiles).is_some()
            || self.model.pieces.iter().any(|piece| piece.on == tiles)
        {
            return None;
        }
        let probes = probes(rule)?;
        let work: usize =
            probes.iter().map(|&(contact, _)| placements.most_cells_met(contact)).sum();
        if work > board.num_cells() {
            return None;
        }
        let (mut cells, tiles) = (self.tables.spare.cells.take(), self.model.tile_set(tiles));
        for (contact, (down, right)) in probes {
            placements.cells_met(contact, |met| {
                let spot = geometry.step_on(geometry.spot(met), (-down, -right), tiles);
                cells.extend(spot.map(|spot| geometry.cell(spot)));
            });
        }
        cells.sort_unstable();
        cells.dedup();
        let far = board.first_on(tiles, |cell| cells.binary_search(&cell).is_err());
        if let Some(far) = far {
            cells.insert(cells.partition_point(|&cell| cell < far), far);
        }
        Some(cells)
    }

    pub fn objective(&mut self) -> Grounded {
        self.tables.first_rows.push(self.program.num_rows() as u32);
        self.budget.begin_rule();
        self.member = Member::NONE;
        let (sense, objective) = (self.model.sense(), &self.model.objective);
        self.program.set_objective(sense, 0);
        let sign = self.program.objective().sign();
        if let Expr::Count(Count { pieces: PieceList::All, place: None }) = objective
            && self.program.num_vars() == self.tables.placements.list.len()
        {
            self.program.set_common_cost(sign);
            return Ok(());
        }
        let mut form = self.new_form();
        self.add(objective, 1, &mut form)?;
        if !self.tables.groups.weighings.is_empty() {
            form.merge()?;
            form = self.written_out(form)?;
        }
        check_magnitude(form.terms.iter().map(|&(_, weight)| weight).chain([form.constant]))?;
        self.program.set_objective(sense, form.constant);
        self.program.try_reserve_costs().map_err(|_| Halt::no_memory())?;
        let costs = self.program.costs_mut();
        form.terms.iter().for_each(|&(var, weight)| costs[var.index()] += sign * weight);
        self.recycle(form);
        Ok(())
    }
}

/// Where a rule over cells looks for placements, if that is all that it asks about its cell.
fn probes(rule: &Rule) -> Option<SmallVec<[(Contact, Offset); 8]>> {
    let (mut probes, mut is_all) = (SmallVec::new(), matches!(rule.demand, Demand::Holds(_)));
    rule.visit(&mut |part| match part {
        Part::Number(Expr::Count(count) | Expr::Numbers(count)) => match &count.place {
            None | Some((_, Cells::Tiles(_))) => {}
            Some((contact, Cells::Bound(_))) => probes.push((*contact, (0, 0))),
            Some((
                contact,
                Cells::Shifted(Point { origin: Some(_), step: None }, Shape::Fixed(offsets)),
            )) => {
                probes.extend(offsets.iter().map(|&at| (*contact, at)));
            }
            _ => is_all = false,
        },
        Part::Number(Expr::Read(_) | Expr::Sum(_) | Expr::Position(..) | Expr::Size(_)) => {
            is_all = false
        }
        Part::Family(_) => is_all = false,
        Part::Condition(condition) => is_all &= condition.is_connective_or_comparison(),
        _ => {}
    });
    is_all.then_some(probes)
}
