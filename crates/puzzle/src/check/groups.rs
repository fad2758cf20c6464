//! Whether a solution's cells or placements hang together.

use std::collections::{BTreeMap, BTreeSet};

use super::evaluate::{Evaluator, Scope};
use crate::board::Cell;
use crate::model::{Count, Loops, PieceList};

/// Some cells that are cut off, in row-major order, and a cell that they are cut off from. None is the outside.
pub(super) struct Gap {
    pub cells: Vec<Cell>,
    pub from: Option<Cell>,
}

/// Takes out of `left` all that can be reached from `open`.
fn take_group(
    left: &mut BTreeSet<Cell>,
    mut open: Vec<Cell>,
    neighbours: &impl Fn(Cell) -> Vec<Cell>,
) -> Vec<Cell> {
    let mut group = Vec::new();
    while let Some(cell) = open.pop() {
        if left.remove(&cell) {
            group.push(cell);
            open.extend(neighbours(cell));
        }
    }
    group.sort_unstable();
    group
}

/// The first group that does not hold one of `roots` or, without any, the first cell.
fn find_gap(
    mut left: BTreeSet<Cell>,
    roots: Option<Vec<Cell>>,
    neighbours: impl Fn(Cell) -> Vec<Cell>,
) -> Option<Gap> {
    let from = left.first().copied().filter(|_| roots.is_none());
    take_group(&mut left, roots.unwrap_or_else(|| Vec::from_iter(from)), &neighbours);
    let first = *left.first()?;
    Some(Gap { cells: take_group(&mut left, vec![first], &neighbours), from })
}

impl Evaluator<'_> {
    pub fn gap_in_cells(
        &mut self,
        members: &Loops,
        has_outside: bool,
        scope: &Scope<'_>,
    ) -> Option<Gap> {
        let (walker, mut cells) = (self.walker, BTreeSet::new());
        self.for_all(&members.variables, scope, &mut |this, scope| {
            if this.passes(members, scope) {
                cells.insert(scope.cells[0]);
            }
        });
        let sides =
            |cell| [(0, 1), (1, 0), (0, -1), (-1, 0)].map(|side| walker.shifted(cell, side));
        let on_edge = has_outside
            .then(|| cells.iter().copied().filter(|&cell| sides(cell).contains(&None)).collect());
        find_gap(cells, on_edge, |cell| sides(cell).into_iter().flatten().collect())
    }

    /// Placements hang together exactly when their cells do, with those of each placement joined.
    pub fn gap_in_pieces(&mut self, pieces: &PieceList, scope: &Scope<'_>) -> Option<Gap> {
        let (walker, mut joined) = (self.walker, BTreeMap::<Cell, Vec<Cell>>::new());
        self.each_counted(&Count { pieces: pieces.clone(), place: None }, scope, |placement| {
            for cell in walker.held(placement) {
                joined.entry(cell).or_default().push(placement.cell);
                joined.entry(placement.cell).or_default().push(cell);
            }
        });
        find_gap(joined.keys().copied().collect(), None, |cell| joined[&cell].clone())
    }
}
