//! Each rule's instances, and the objective.

use smallvec::SmallVec;

use super::Pass;
use super::budget::Grounded;
use super::families::Member;
use super::sums::check_magnitude;
use crate::board::{Cell, Offset};
use crate::model::{
    Binding, Cells, Comparison, Contact, Count, Expr, Family, PieceList, Rule, TilesId,
};

impl Pass<'_> {
    pub fn rule(&mut self, rule: &Rule) -> Grounded {
        self.tables.first_rows.push(self.program.num_rows() as u32);
        // Most rules compare one count with a number, and need no weights.
        if let (None, Comparison { left: Expr::Count(count), relation, right }) =
            (&rule.premise, &rule.demand)
            && matches!(right, Expr::Integer(_) | Expr::Param(_) | Expr::Value(_))
        {
            let mut vars = self.tables.spare.vars.take();
            self.instances(rule, |pass| {
                vars.clear();
                pass.counted(count, &mut vars)?;
                let rhs = pass.number(right)?;
                // Beyond these ends the row says the same, and within them it is in range.
                pass.write_unit(&vars, *relation, rhs.clamp(-1 << 59, 1 << 59))
            })?;
            self.tables.spare.vars.give(vars);
            return Ok(());
        }
        self.instances(rule, |pass| {
            let mut demand = pass.difference(&rule.demand)?;
            if let Some(premise) = &rule.premise {
                let premise = (pass.difference(premise)?, premise.relation);
                return pass.implication(premise, (demand, rule.demand.relation));
            }
            pass.write(&mut demand, rule.demand.relation)?;
            pass.recycle(demand);
            Ok(())
        })
    }

    fn instances(&mut self, rule: &Rule, mut write: impl FnMut(&mut Self) -> Grounded) -> Grounded {
        let mut instance = |pass: &mut Self, member| {
            pass.member = member;
            write(pass)
        };
        let Some(family) = &rule.family else { return instance(self, Member::NONE) };
        if let Family::Cells(Cells::Tiles(tiles)) = *family
            && let Some(cells) = self.cells_that_matter(rule, tiles)
        {
            self.for_cells(&cells, instance)?;
            self.tables.spare.cells.give(cells);
            return Ok(());
        }
        self.for_each(family, instance)
    }

    /// The cells on `tiles` near a placement, and one that is not, if that saves work. A rule that looks
    /// only at fixed offsets from its cell says the same of every cell with no placement there.
    fn cells_that_matter(&mut self, rule: &Rule, tiles: TilesId) -> Option<Vec<Cell>> {
        let (board, geometry, placements) = (self.board, self.geometry, &self.tables.placements);
        if self.tables.scope.knows(tiles) {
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
        self.member = Member::NONE;
        let (sense, objective) = (self.model.sense(), &self.model.objective);
        self.program.set_objective(sense, 0);
        let sign = self.program.objective().sign();
        if let Expr::Count(Count { pieces: PieceList::All, place: None }) = objective {
            self.program.costs_mut()[..self.tables.placements.list.len()].fill(sign);
            return Ok(());
        }
        let mut form = self.new_form();
        self.add(objective, 1, &mut form)?;
        check_magnitude(form.terms.iter().map(|&(_, weight)| weight).chain([form.constant]))?;
        self.program.set_objective(sense, form.constant);
        let costs = self.program.costs_mut();
        form.terms.iter().for_each(|&(var, weight)| costs[var.index()] += sign * weight);
        self.recycle(form);
        Ok(())
    }
}

/// Where a rule over cells looks for placements, if that is all that it asks about its cell.
fn probes(rule: &Rule) -> Option<SmallVec<[(Contact, Offset); 8]>> {
    let (mut probes, mut is_all) = (SmallVec::new(), true);
    rule.visit(&mut |expr| match expr {
        Expr::Count(Count { place: Some((contact, cells)), .. }) => match cells {
            Cells::Bound(Binding(0)) => probes.push((*contact, (0, 0))),
            Cells::Shifted(Binding(0), offsets) => {
                probes.extend(offsets.iter().map(|&at| (*contact, at)))
            }
            Cells::Tiles(_) => {}
            _ => is_all = false,
        },
        Expr::Value(_) | Expr::Sum(_) => is_all = false,
        _ => {}
    });
    is_all.then_some(probes)
}
