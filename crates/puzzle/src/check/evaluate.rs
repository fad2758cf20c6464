//! The value of a sum, and the truth of a comparison, for one set of placements.

use gridproof_program::Relation;

use super::marks::Marks;
use super::walk::{LineBuffers, Walker};
use crate::board::Cell;
use crate::model::{
    Binding, Cells, Comparison, Contact, Count, Expr, Family, KindId, PieceList, Placement,
};

/// What a variable of a `for` holds, and the variables around it.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub cells: &'a [Cell],
    pub piece: Option<usize>,
    pub outer: Option<&'a Scope<'a>>,
}

impl<'a> Scope<'a> {
    pub const EMPTY: Self = Self { cells: &[], piece: None, outer: None };

    #[inline]
    fn get(&self, Binding(depth): Binding) -> &Self {
        (0..depth).fold(self, |scope, _| scope.outer.unwrap_or(&Scope::EMPTY))
    }
}

/// What is kept from one solution to the next, to save allocations.
#[derive(Default)]
pub(super) struct Workspace {
    pub held: Marks,
    pub reached: Marks,
    pub has_filling: bool,
    /// For each placement, the number of the last count that counted it.
    pub counted_in: Vec<u64>,
    counts: u64,
    pub spare_cells: Vec<Vec<Cell>>,
    spare_lines: Vec<LineBuffers>,
}

pub(super) struct Evaluator<'a> {
    pub walker: Walker<'a>,
    pub placements: &'a [Placement],
    pub space: &'a mut Workspace,
}

impl Workspace {
    pub fn empty_cells(&mut self) -> Vec<Cell> {
        let mut cells = self.spare_cells.pop().unwrap_or_default();
        cells.clear();
        cells
    }

    pub fn marks(&self, contact: Contact) -> &Marks {
        if contact == Contact::At { &self.held } else { &self.reached }
    }
}

impl Evaluator<'_> {
    #[inline(always)]
    pub fn holds(&mut self, comparison: &Comparison, scope: &Scope<'_>) -> bool {
        let (left, right) =
            (self.value(&comparison.left, scope), self.value(&comparison.right, scope));
        match comparison.relation {
            Relation::AtMost => left <= right,
            Relation::AtLeast => left >= right,
            Relation::Equal => left == right,
        }
    }

    #[inline(always)]
    pub fn value(&mut self, expr: &Expr, scope: &Scope<'_>) -> i128 {
        match expr {
            Expr::Integer(number) => i128::from(*number),
            Expr::Count(count) => self.count(count, scope) as i128,
            _ => self.compound_value(expr, scope),
        }
    }

    /// Arithmetic wraps, which is exact for any result in range: a board with others is refused earlier.
    fn compound_value(&mut self, expr: &Expr, scope: &Scope<'_>) -> i128 {
        let Walker { model, board } = self.walker;
        match expr {
            Expr::Integer(_) | Expr::Count(_) => self.value(expr, scope),
            Expr::Param(param) => model.param(*param, board).into(),
            Expr::Value(binding) => board.value(scope.get(*binding).cells[0]).into(),
            Expr::Add(parts) => {
                parts.iter().fold(0, |sum, part| sum.wrapping_add(self.value(part, scope)))
            }
            Expr::Product(parts) => {
                parts.iter().fold(1, |all, part| all.wrapping_mul(self.value(part, scope)))
            }
            Expr::Sum(sum) => {
                let mut total = 0_i128;
                self.for_each(&sum.family, scope, |this, scope| {
                    if sum.condition.as_ref().is_none_or(|condition| this.holds(condition, scope)) {
                        total = total.wrapping_add(this.value(&sum.term, scope));
                    }
                });
                total
            }
        }
    }

    pub fn for_each(
        &mut self,
        family: &Family,
        outer: &Scope<'_>,
        mut body: impl FnMut(&mut Self, &Scope<'_>),
    ) {
        let model = self.walker.model;
        let (mut cells, inner) =
            (self.space.empty_cells(), Scope { outer: Some(outer), ..Scope::EMPTY });
        match family {
            Family::Pieces => {
                (0..model.pieces.len())
                    .for_each(|piece| body(self, &Scope { piece: Some(piece), ..inner }));
            }
            Family::Cells(set) => {
                self.list(set, outer, &mut cells);
                cells.sort_unstable();
                cells.dedup();
                cells.chunks(1).for_each(|cells| body(self, &Scope { cells, ..inner }));
            }
            Family::Groups(grouping, tiles) => {
                let (walker, tiles) = (self.walker, model.tile_set(*tiles));
                let mut lines = self.space.spare_lines.pop().unwrap_or_default();
                walker.groups(*grouping, tiles, &mut lines, |cells| {
                    body(self, &Scope { cells, ..inner })
                });
                self.space.spare_lines.push(lines);
            }
        }
        self.space.spare_cells.push(cells);
    }

    /// Appends the cells of a set. One may come twice.
    fn list(&self, set: &Cells, scope: &Scope<'_>, cells: &mut Vec<Cell>) {
        let (walker, Walker { model, board }) = (self.walker, self.walker);
        match *set {
            Cells::Bound(binding) => cells.extend_from_slice(scope.get(binding).cells),
            Cells::Shifted(binding, ref offsets) => {
                let origin = scope.get(binding).cells[0];
                cells.extend(offsets.iter().filter_map(|&offset| walker.shifted(origin, offset)));
            }
            Cells::Rays(binding, ref offsets, tiles) => {
                let origin = scope.get(binding).cells[0];
                offsets
                    .iter()
                    .for_each(|&offset| walker.ray(origin, offset, model.tile_set(tiles), cells));
            }
            Cells::Tiles(tiles) => board.cells_on(model.tile_set(tiles), cells),
            Cells::Fixed(row, col) => {
                cells.extend(
                    (row < board.rows() && col < board.cols()).then(|| board.cell(row, col)),
                );
            }
        }
    }

    #[inline(always)]
    fn count(&mut self, count: &Count, scope: &Scope<'_>) -> usize {
        match &count.place {
            // Each placement is then at one cell, so none can be counted twice.
            Some((Contact::At, Cells::Bound(binding)))
                if !self.space.has_filling && matches!(count.pieces, PieceList::All) =>
            {
                self.space.held.tally(scope.get(*binding).cells)
            }
            Some((contact, Cells::Bound(binding))) => {
                self.count_meeting(&count.pieces, *contact, scope.get(*binding).cells, scope)
            }
            _ => self.count_elsewhere(count, scope),
        }
    }

    fn count_elsewhere(&mut self, Count { pieces, place }: &Count, scope: &Scope<'_>) -> usize {
        let Some((contact, set)) = place else {
            return self
                .placements
                .iter()
                .filter(|placed| self.is_listed(pieces, placed.kind, scope))
                .count();
        };
        let mut cells = self.space.empty_cells();
        if let Cells::Tiles(tiles) = *set {
            let is_on =
                |&cell: &Cell| self.walker.board.is_on(cell, self.walker.model.tile_set(tiles));
            cells.extend(self.space.marks(*contact).cells().filter(is_on));
        } else {
            self.list(set, scope, &mut cells);
        }
        let found = self.count_meeting(pieces, *contact, &cells, scope);
        self.space.spare_cells.push(cells);
        found
    }

    #[inline(always)]
    fn count_meeting(
        &mut self,
        pieces: &PieceList,
        contact: Contact,
        cells: &[Cell],
        scope: &Scope<'_>,
    ) -> usize {
        self.space.counts += 1;
        let (mut found, marks) =
            (0, if contact == Contact::At { &self.space.held } else { &self.space.reached });
        for &cell in cells {
            for placement in marks.at(cell) {
                let last_count =
                    std::mem::replace(&mut self.space.counted_in[placement], self.space.counts);
                let is_listed = self.is_listed(pieces, self.placements[placement].kind, scope);
                found += usize::from(last_count != self.space.counts && is_listed);
            }
        }
        found
    }

    #[inline(always)]
    fn is_listed(&self, pieces: &PieceList, kind: KindId, scope: &Scope<'_>) -> bool {
        let PieceList::Some { kinds, bound } = pieces else { return true };
        let piece = Some(self.walker.model.kind(kind).piece);
        kinds.contains(&kind) || bound.iter().any(|&binding| scope.get(binding).piece == piece)
    }
}
