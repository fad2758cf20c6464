//! The referee's own loops and sets of cells.

use std::collections::{BTreeMap, BTreeSet};

use super::evaluate::{Evaluator, Scope};
use super::walk::{Position, Walker, added};
use crate::board::Cell;
use crate::model::{Cells, Family, Matrix, Point, Shape, Variable};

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
            Family::Windows(shape, turns) => {
                let steps = Vec::from_iter(self.steps(shape, outer));
                let turned = |matrix: &Matrix| {
                    let along = |[a, b]: [i32; 2], step: &Position| {
                        step[0].wrapping_mul(a.into()).wrapping_add(step[1].wrapping_mul(b.into()))
                    };
                    walker.windows(&Vec::from_iter(
                        steps.iter().map(|step| matrix.0.map(|row| along(row, step))),
                    ))
                };
                match turns.is_empty() {
                    true => walker.windows(&steps),
                    false => Vec::from_iter(BTreeSet::from_iter(turns.iter().flat_map(turned))),
                }
            }
            Family::Rectangles(point, area) => {
                let area = area.as_ref().map(|area| self.value(area, outer));
                self.cell(point, outer).map_or(Vec::new(), |cell| walker.rectangles(cell, area))
            }
            Family::Components(graph) => {
                let division = self.division(graph, outer);
                return division
                    .groups
                    .iter()
                    .for_each(|cells| body(self, &Scope { cells, ..inner }));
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
            Cells::Group(ref graph, ref point) => {
                let (division, anchor) = (self.division(graph, scope), self.cell(point, scope));
                anchor.is_some_and(|anchor| division.group_of(anchor).binary_search(&cell).is_ok())
            }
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
            Cells::Bound(binding) | Cells::Component(binding) => {
                cells.extend_from_slice(scope.get(*binding).cells)
            }
            Cells::Group(graph, point) => {
                let division = self.division(graph, scope);
                cells.extend(
                    self.cell(point, scope).iter().flat_map(|&cell| division.group_of(cell)),
                );
            }
            Cells::Both(parts) | Cells::Without(parts) => {
                let (mut own, is_both) =
                    (self.set(&parts[0], scope), matches!(set, Cells::Both(_)));
                if let Cells::Tiles(_) = parts[1] {
                    own.retain(|&cell| self.is_among(cell, &parts[1], scope) == is_both);
                } else {
                    let others = self.set(&parts[1], scope);
                    own.retain(|cell| others.binary_search(cell).is_ok() == is_both);
                }
                cells.extend(own);
            }
            Cells::Filtered(loops) => self.for_all(&loops.variables, scope, &mut |this, scope| {
                cells.extend(this.passes(loops, scope).then_some(scope.cells[0]));
            }),
            Cells::Choice(choice) => {
                let holds = self.holds(&choice.0, scope);
                self.list(&choice.1[usize::from(!holds)], scope, cells)
            }
            Cells::Moved(moved) => {
                for source in self.set(&moved.0, scope).chunks(1) {
                    let inner = Scope {
                        binding: moved.1,
                        cells: source,
                        outer: Some(scope),
                        ..Scope::EMPTY
                    };
                    self.list(&moved.2, &inner, cells);
                }
            }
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
