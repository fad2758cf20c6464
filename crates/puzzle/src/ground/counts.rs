//! The placements that a count counts.

use gridproof_program::Var;
use smallvec::SmallVec;

use super::Pass;
use super::budget::{Grounded, Table};
use crate::model::{Cells, Contact, Count, KindId, PieceList, PieceRef, Placement};

impl Pass<'_> {
    /// Puts them in the empty `vars`, in ascending order.
    #[inline(always)]
    pub fn counted(&mut self, count: &Count, vars: &mut Vec<Var>) -> Grounded {
        let placements = &self.tables.placements;
        match count.place {
            None => {
                self.budget.hold(Table::Counted, placements.list.len() * size_of::<Var>())?;
                vars.extend((0..placements.list.len()).map(Var::new));
            }
            Some((contact @ (Contact::Within | Contact::Exactly), ref set)) => {
                self.lying_within(contact, set, vars)?
            }
            Some((contact, Cells::Bound(binding))) => {
                placements.meeting(contact, self.tables.scope.cells(binding), vars);
            }
            Some((contact, Cells::Tiles(tiles))) => {
                self.budget.spend(placements.most_cells_met(contact))?;
                placements.cells_met(contact, |cell| {
                    if self.board.is_on(cell, self.model.tile_set(tiles)) {
                        placements.meeting(contact, &[cell], vars);
                    }
                });
            }
            Some((contact, ref set)) => self.with_cells(set, |pass, cells| {
                pass.tables.placements.meeting(contact, cells, vars);
                Ok(())
            })?,
        }
        self.budget.spend(vars.len())?;
        self.select(&count.pieces, vars)?;
        if !vars.is_sorted_by(|a, b| a < b) {
            vars.sort_unstable();
            vars.dedup();
        }
        Ok(())
    }

    fn lying_within(&mut self, contact: Contact, set: &Cells, vars: &mut Vec<Var>) -> Grounded {
        self.with_cells(set, |pass, cells| {
            cells.sort_unstable();
            match contact {
                Contact::Within => pass.tables.placements.meeting(Contact::At, cells, vars),
                _ => pass.tables.placements.meeting(
                    Contact::Anchored,
                    &cells[..cells.len().min(1)],
                    vars,
                ),
            }
            let mut steps = 0;
            vars.retain(|var| {
                let (placement, mut is_within) =
                    (pass.tables.placements.list.at(var.index()), true);
                if pass.model.piece_of(placement.kind).fills {
                    pass.geometry.reach(placement, |cell| {
                        (steps, is_within) =
                            (steps + 4, is_within && cells.binary_search(&cell).is_ok());
                    });
                }
                is_within
                    && (contact == Contact::Within || pass.geometry.cells_held(placement) == cells)
            });
            pass.budget.spend(steps)
        })
    }

    /// Keeps the placements of these pieces.
    #[inline(always)]
    pub fn select(&mut self, pieces: &PieceList, vars: &mut Vec<Var>) -> Grounded {
        let PieceList::Some { kinds, selected } = pieces else { return Ok(()) };
        let (model, mut wanted) = (self.model, SmallVec::<[_; 2]>::new());
        for selector in selected {
            let kinds = match selector.piece {
                PieceRef::Named(piece) => model.pieces[piece].kinds.clone(),
                PieceRef::Bound(binding) => {
                    model.pieces[self.tables.scope.member(binding).index()].kinds.clone()
                }
                PieceRef::Kind(kind) => kind.index()..kind.index() + 1,
            };
            let number = selector.number.as_ref().map(|number| self.number(number)).transpose()?;
            if number.is_none() || model.piece_of(KindId(kinds.start as u32)).numbers.is_some() {
                wanted.push((kinds, number));
            }
        }
        vars.retain(|var| {
            let Placement { kind, number, .. } = self.tables.placements.list.at(var.index());
            kinds.binary_search(&kind).is_ok()
                || wanted.iter().any(|(kinds, only)| {
                    kinds.contains(&kind.index()) && only.is_none_or(|it| it == i64::from(number))
                })
        });
        Ok(())
    }
}
