//! The placements of a solution that a count counts.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use super::evaluate::{Evaluator, Scope};
use crate::board::Cell;
use crate::model::{Cells, Contact, Count, Model, PieceList, PieceRef, Placement};

/// A list of pieces with its variables and numbers filled in.
struct Wanted<'a> {
    pieces: &'a PieceList,
    selected: SmallVec<[(PieceRef, Option<i128>); 1]>,
}

impl Wanted<'_> {
    #[inline(always)]
    fn takes(&self, model: &Model, placement: Placement) -> bool {
        let PieceList::Some { kinds, .. } = self.pieces else { return true };
        let is_selected = |&(piece, number): &(PieceRef, Option<i128>)| {
            let is_piece = match piece {
                PieceRef::Named(piece) => piece == model.kind(placement.kind).piece,
                PieceRef::Kind(kind) => kind == placement.kind,
                PieceRef::Bound(_) => false,
            };
            let carried =
                model.piece_of(placement.kind).numbers.as_ref().map(|_| placement.number.into());
            is_piece && (number.is_none() || number == carried)
        };
        kinds.contains(&placement.kind) || self.selected.iter().any(is_selected)
    }
}

impl Evaluator<'_> {
    #[inline(always)]
    pub fn count(&mut self, count: &Count, scope: &Scope<'_>) -> usize {
        let mut found = 0;
        match count.place {
            // Each placement is then at one cell, so none can be counted twice.
            Some((Contact::At, Cells::Bound(binding)))
                if !self.space.has_filling && matches!(count.pieces, PieceList::All) =>
            {
                return self.space.held.tally(scope.get(binding).cells);
            }
            Some((contact, Cells::Bound(binding))) => {
                self.each_meeting(&count.pieces, contact, scope.get(binding).cells, scope, |_| {
                    found += 1
                });
            }
            _ => self.each_counted(count, scope, |_| found += 1),
        }
        found
    }

    #[inline(never)]
    pub fn each_counted(
        &mut self,
        Count { pieces, place }: &Count,
        scope: &Scope<'_>,
        visit: impl FnMut(Placement),
    ) {
        let Some((contact, set)) = place else {
            let wanted = self.wanted(pieces, scope);
            return self
                .placements
                .iter()
                .copied()
                .filter(|&it| wanted.takes(self.walker.model, it))
                .for_each(visit);
        };
        let mut cells = self.space.empty_cells();
        if let Cells::Tiles(tiles) = *set {
            let is_on =
                |&cell: &Cell| self.walker.board.is_on(cell, self.walker.model.tile_set(tiles));
            cells.extend(self.space.marks(*contact).cells().filter(is_on));
        } else {
            self.list(set, scope, &mut cells);
        }
        self.each_meeting(pieces, *contact, &cells, scope, visit);
        self.space.spare_cells.push(cells);
    }

    #[inline(always)]
    pub fn each_meeting(
        &mut self,
        pieces: &PieceList,
        contact: Contact,
        cells: &[Cell],
        scope: &Scope<'_>,
        mut visit: impl FnMut(Placement),
    ) {
        let (wanted, walker) = (self.wanted(pieces, scope), self.walker);
        self.space.counts += 1;
        let marks =
            if contact == Contact::Reaching { &self.space.reached } else { &self.space.held };
        for &cell in cells {
            for at in marks.at(cell) {
                let is_first = std::mem::replace(&mut self.space.counted_in[at], self.space.counts)
                    != self.space.counts;
                let placement = self.placements[at];
                let meets = || match contact {
                    Contact::At | Contact::Reaching => true,
                    Contact::Anchored => cells.contains(&placement.cell),
                    Contact::Exactly => {
                        BTreeSet::from_iter(walker.held(placement))
                            == cells.iter().copied().collect()
                    }
                    Contact::Within => {
                        walker.held(placement).iter().all(|cell| cells.contains(cell))
                    }
                };
                if is_first && wanted.takes(walker.model, placement) && meets() {
                    visit(placement);
                }
            }
        }
    }

    #[inline(always)]
    fn wanted<'p>(&mut self, pieces: &'p PieceList, scope: &Scope<'_>) -> Wanted<'p> {
        let mut wanted = Wanted { pieces, selected: SmallVec::new() };
        if let PieceList::Some { selected, .. } = pieces {
            for selector in selected {
                let piece = match selector.piece {
                    PieceRef::Bound(binding) if let Some(piece) = scope.get(binding).piece => {
                        PieceRef::Named(piece)
                    }
                    named => named,
                };
                wanted.selected.push((
                    piece,
                    selector.number.as_ref().map(|it| self.compound_value(it, scope)),
                ));
            }
        }
        wanted
    }
}
