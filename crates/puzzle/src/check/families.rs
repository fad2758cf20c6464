//! The referee's own loops and sets of cells.

use std::collections::{BTreeMap, BTreeSet};

use super::evaluate::{Evaluator, Scope};
use super::walk::{Position, Walker, added};
use crate::board::Cell;
use crate::model::{Cells, Family, Point, Shape, Variable};

impl Evaluator<'_> {
    pub fn for_all(
        &mut self,
        variables: &[Variable],
        outer: &Scope<'_>,
        body: &mut dyn FnMut(&mut Self, &Scope<'_>),
    ) {
        match variables.split_first() {
            None => body(self, outer),
            Some((first, inner)) => {
                self.for_each(first, outer, |this, scope| this.for_all(inner, scope, body))
            }
        }
    }

    pub fn for_each(
        &mut self,
        variable: &Variable,
        outer: &Scope<'_>,
        mut body: impl FnMut(&mut Self, &Scope<'_>),
    ) {
        let walker = self.walker;
        let inner = Scope { binding: variable.binding, outer: Some(outer), ..Scope::EMPTY };
        match &variable.family {
            Family::Cells(set) => {
                let cells = self.set(set, outer);
                cells.chunks(1).for_each(|cells| body(self, &Scope { cells, ..inner }));
                self.space.spare_cells.push(cells);
            }
            Family::Groups(grouping, tiles) => {
                let mut lines = self.space.spare_lines.pop().unwrap_or_default();
                walker.groups(*grouping, walker.model.tile_set(*tiles), &mut lines, |cells| {
                    body(self, &Scope { cells, ..inner })
                });
                self.space.spare_lines.push(lines);
            }
            other => self.for_other(other, inner, &mut body),
        }
    }

    fn for_other(
        &mut self,
        family: &Family,
        inner: Scope<'_>,
        body: &mut dyn FnMut(&mut Self, &Scope<'_>),
    ) {
        let (walker, Walker { model, board }) = (self.walker, self.walker);
        let outer = inner.outer.unwrap_or(&Scope::EMPTY);
        let groups = match family {
            Family::Cells(_) | Family::Groups(..) => Vec::new(),
            Family::Pieces => {
                return (0..model.pieces.len())
                    .for_each(|piece| body(self, &Scope { piece: Some(piece), ..inner }));
            }
            Family::Range(ends) => {
                let [first, last] = self.values(ends, outer);
                return (first..=last).for_each(|number| {
                    body(self, &Scope { numbers: [number as i64, 0], ..inner })
                });
            }
            Family::List(margin, index) => {
                let list = self.margin(*margin, index, outer).iter();
                return list
                    .for_each(|&number| body(self, &Scope { numbers: [number, 0], ..inner }));
            }
            Family::Offsets(shape) => {
                let steps = self.steps(shape, outer).into_iter();
                return steps.for_each(|step| {
                    body(self, &Scope { numbers: step.map(|it| it as i64), ..inner })
                });
            }
            Family::Regions(layer) => {
                self.grouped_by(|cell| board.layer(*layer).map(|labels| labels[cell.index()]))
            }
            Family::Blocks(size) => {
                let [height, width] = self.values(size, outer);
                self.grouped_by(|cell| {
                    let [row, col] = walker.position(cell);
                    (row.checked_div(height), col.checked_div(width))
                })
            }
            Family::Windows(shape) => {
                let steps = self.steps(shape, outer);
                let last = steps.last().map_or([0; 2], |last| last.map(i128::wrapping_neg));
                let window = |cell: Cell| -> Option<BTreeSet<Cell>> {
                    steps
                        .iter()
                        .map(|&step| {
                            walker.cell_at(added(added(walker.position(cell), last), step))
                        })
                        .collect()
                };
                board.cells().filter_map(window).map(Vec::from_iter).collect()
            }
            Family::Lines(tiles) => walker.straight_lines(model.tile_set(*tiles)),
        };
        groups.iter().for_each(|cells| body(self, &Scope { cells, ..inner }));
    }

    fn grouped_by<Key: Ord>(&self, key: impl Fn(Cell) -> Key) -> Vec<Vec<Cell>> {
        let mut groups: BTreeMap<_, Vec<Cell>> = BTreeMap::new();
        self.walker.board.cells().for_each(|cell| groups.entry(key(cell)).or_default().push(cell));
        groups.into_values().collect()
    }

    fn steps(&mut self, shape: &Shape, scope: &Scope<'_>) -> BTreeSet<Position> {
        match shape {
            Shape::Fixed(offsets) => {
                offsets.iter().map(|&(down, right)| [down.into(), right.into()]).collect()
            }
            Shape::Computed(steps) => steps.iter().map(|step| self.values(step, scope)).collect(),
        }
    }

    pub fn position(&mut self, point: &Point, scope: &Scope<'_>) -> Position {
        let origin = point
            .origin
            .map_or([0; 2], |binding| self.walker.position(scope.get(binding).cells[0]));
        let step = point.step.as_ref().map_or([0; 2], |step| self.values(step, scope));
        self.walker.wrapped(added(origin, step))
    }

    #[inline]
    pub fn cell(&mut self, point: &Point, scope: &Scope<'_>) -> Option<Cell> {
        match *point {
            Point { origin: Some(binding), step: None } => Some(scope.get(binding).cells[0]),
            _ => self.walker.cell_at(self.position(point, scope)),
        }
    }

    pub fn is_among(&mut self, cell: Cell, set: &Cells, scope: &Scope<'_>) -> bool {
        match *set {
            Cells::Tiles(tiles) => self.walker.board.is_on(cell, self.walker.model.tile_set(tiles)),
            _ => self.set(set, scope).contains(&cell),
        }
    }

    /// The cells of a set, in row-major order and each once.
    pub fn set(&mut self, set: &Cells, scope: &Scope<'_>) -> Vec<Cell> {
        let mut cells = self.space.empty_cells();
        self.list(set, scope, &mut cells);
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// Appends the cells of a set. One may come twice.
    pub fn list(&mut self, set: &Cells, scope: &Scope<'_>, cells: &mut Vec<Cell>) {
        let (walker, Walker { model, board }) = (self.walker, self.walker);
        match set {
            Cells::Bound(binding) => cells.extend_from_slice(scope.get(*binding).cells),
            Cells::Shifted(Point { origin: Some(binding), step: None }, Shape::Fixed(offsets)) => {
                let origin = scope.get(*binding).cells[0];
                cells.extend(offsets.iter().filter_map(|&offset| walker.shifted(origin, offset)));
            }
            Cells::Rays(
                Point { origin: Some(binding), step: None },
                Shape::Fixed(offsets),
                tiles,
            ) => {
                let origin = scope.get(*binding).cells[0];
                offsets
                    .iter()
                    .for_each(|&offset| walker.ray(origin, offset, model.tile_set(*tiles), cells));
            }
            Cells::Shifted(origin, shape) => {
                let origin = self.position(origin, scope);
                cells.extend(
                    self.steps(shape, scope)
                        .into_iter()
                        .filter_map(|step| walker.cell_at(added(origin, step))),
                );
            }
            Cells::Rays(origin, shape, tiles) => {
                let origin = self.position(origin, scope);
                for step in self.steps(shape, scope) {
                    let mut position = added(origin, step);
                    while let Some(cell) = walker.cell_at(position)
                        && walker.position(cell) != origin
                        && board.is_on(cell, model.tile_set(*tiles))
                    {
                        cells.push(cell);
                        position = added(walker.position(cell), step);
                    }
                }
            }
            Cells::Tiles(tiles) => board.cells_on(model.tile_set(*tiles), cells),
            &Cells::Fixed(row, col) => cells
                .extend((row < board.rows() && col < board.cols()).then(|| board.cell(row, col))),
            Cells::Union(parts) => parts.iter().for_each(|part| self.list(part, scope, cells)),
            Cells::Between(from, to) => {
                cells.extend(walker.between(self.position(from, scope), self.position(to, scope)))
            }
            Cells::Region(layer, point) => {
                if let Some((labels, own)) = board.layer(*layer).zip(self.cell(point, scope)) {
                    cells.extend(
                        board.cells().filter(|cell| labels[cell.index()] == labels[own.index()]),
                    );
                }
            }
        }
    }
}
