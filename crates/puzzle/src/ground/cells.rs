//! Cells, offsets and sets of cells, as they come out on a board.

use super::budget::{Grounded, Table};
use super::geometry::{Place, gcd};
use super::graph_loops::Visit;
use super::{Halt, Pass};
use crate::board::Cell;
use crate::model::{Cells, Point, Shape, TilesId};

/// Up to this size a board's lists of cells are too small to be worth measuring first.
const UNCOUNTED_CELLS: usize = 1 << 16;

impl Pass<'_> {
    /// At least the number of cells on some tiles.
    #[inline]
    pub fn most_cells_on(&self, tiles: TilesId) -> usize {
        if self.board.num_cells() <= UNCOUNTED_CELLS {
            return self.board.num_cells();
        }
        let masks = self.board.masks_on(self.model.tile_set(tiles));
        masks.map(|(_, on)| on.count_ones() as usize).sum()
    }

    /// Before the cells on some tiles are listed, copied and perhaps sorted.
    pub fn hold_cells(&mut self, tiles: TilesId) -> Grounded {
        let cells =
            self.tables.scope.num_listed(tiles).unwrap_or_else(|| self.most_cells_on(tiles));
        self.budget.hold(Table::Cells, 3 * cells * size_of::<Cell>())
    }

    pub fn locate(&mut self, point: &Point) -> Grounded<Place> {
        let first =
            point.origin.map_or(Cell(0), |binding| self.tables.scope.member(binding).cell());
        let origin = self.geometry.place(first);
        let Some(step) = &point.step else { return Ok(origin) };
        Ok(self.geometry.moved(origin, self.pair(step)?))
    }

    /// A shape's offsets, in row-major order and each once.
    pub fn steps(&mut self, shape: &Shape) -> Grounded<Vec<[i64; 2]>> {
        let mut steps: Vec<_> = match shape {
            Shape::Fixed(offsets) => {
                offsets.iter().map(|&(down, right)| [down.into(), right.into()]).collect()
            }
            Shape::Computed(steps) => {
                steps.iter().map(|step| self.pair(step)).collect::<Grounded<_>>()?
            }
        };
        steps.sort_unstable();
        steps.dedup();
        self.budget.spend(steps.len()).map(|()| steps)
    }

    pub fn is_among(&mut self, point: &Point, set: &Cells) -> Grounded<bool> {
        let Some(cell) = self.geometry.cell_at(self.locate(point)?) else { return Ok(false) };
        let mut cells = self.tables.spare.cells.take();
        cells.push(cell);
        self.retain(&mut cells, set, true)?;
        let is_among = !cells.is_empty();
        self.tables.spare.cells.give(cells);
        Ok(is_among)
    }

    /// Keeps the cells that are in a set, or those that are not.
    pub fn retain(&mut self, cells: &mut Vec<Cell>, set: &Cells, wanted: bool) -> Grounded {
        if let Cells::Tiles(tiles) = *set {
            cells.retain(|&cell| self.board.is_on(cell, self.model.tile_set(tiles)) == wanted);
            return Ok(());
        }
        self.with_cells(set, |pass, others| {
            if cells.len() == 1 {
                cells.retain(|cell| others.contains(cell) == wanted);
            } else {
                others.sort_unstable();
                cells.retain(|cell| others.binary_search(cell).is_ok() == wanted);
            }
            pass.budget.spend(cells.len() + others.len())
        })
    }

    /// Shows `look` a set's cells, each once.
    #[inline]
    pub fn with_cells<T>(
        &mut self,
        set: &Cells,
        look: impl FnOnce(&mut Self, &mut [Cell]) -> Grounded<T>,
    ) -> Grounded<T> {
        let mut cells = self.tables.spare.cells.take();
        self.list_cells(set, &mut cells)?;
        let seen = look(self, &mut cells);
        self.tables.spare.cells.give(cells);
        seen
    }

    /// Puts a set's cells, each once, in the empty `cells`.
    pub fn list_cells(&mut self, set: &Cells, cells: &mut Vec<Cell>) -> Grounded {
        let (model, board) = (self.model, self.board);
        match *set {
            Cells::Shifted(ref origin, ref shape) => {
                self.list_around(origin, shape, None, cells)?
            }
            Cells::Rays(ref origin, ref shape, tiles) => {
                self.list_around(origin, shape, Some(tiles), cells)?
            }
            Cells::Bound(binding) => cells.extend_from_slice(self.tables.scope.cells(binding)),
            Cells::Tiles(tiles) => {
                self.hold_cells(tiles)?;
                cells.extend_from_slice(self.tables.scope.cells_on(model, board, tiles));
            }
            Cells::Fixed(row, col) if row < board.rows() && col < board.cols() => {
                cells.push(board.cell(row, col))
            }
            Cells::Fixed(..) => {
                let (rows, cols) = (board.rows(), board.cols());
                return Err(Halt::misfit(format!(
                    "that cell is not on the board of {rows}x{cols}"
                )));
            }
            Cells::Union(ref parts) => {
                for part in parts {
                    self.with_cells(part, |pass, more| {
                        cells.extend_from_slice(more);
                        pass.budget.hold(Table::Cells, 2 * size_of_val(&cells[..]))?;
                        pass.budget.spend(4 * more.len())
                    })?;
                }
                cells.sort_unstable();
                cells.dedup();
            }
            Cells::Both(ref parts) => {
                let first = usize::from(matches!(parts[0], Cells::Tiles(_)));
                self.list_cells(&parts[first], cells)?;
                self.retain(cells, &parts[1 - first], true)?;
            }
            Cells::Without(ref parts) => {
                self.list_cells(&parts[0], cells)?;
                self.retain(cells, &parts[1], false)?;
            }
            Cells::Filtered(ref loops) => {
                self.budget.watch_loops();
                self.for_each(&loops.variables[0], |pass, member| {
                    let passes = pass.filter(loops, Visit::Any)?.known() == Some(true);
                    cells.extend(passes.then_some(member.cell()));
                    Ok(())
                })?
            }
            Cells::Choice(ref choice) => {
                let holds = self.formula(&choice.0)?.known() == Some(true);
                self.list_cells(&choice.1[usize::from(!holds)], cells)?
            }
            Cells::Moved(ref moved) => self.with_cells(&moved.0, |pass, sources| {
                pass.for_cells(moved.1, sources, |pass, _| {
                    pass.with_cells(&moved.2, |pass, images| {
                        cells.extend_from_slice(images);
                        pass.budget.spend(images.len())
                    })
                })
            })?,
            Cells::Component(_) | Cells::Group(..) => unreachable!("a group has no list of cells"),
            Cells::Between(ref from, ref to) => self.list_between(from, to, cells)?,
            Cells::Region(layer, ref point) => {
                let (labels, label) = (self.labels(layer)?, self.label(layer, point)?);
                let all = self.tables.scope.cells_by_label(layer, labels);
                let rest = &all[all.partition_point(|cell| labels[cell.index()] < label)..];
                cells.extend(rest.iter().take_while(|cell| labels[cell.index()] == label));
                self.budget.spend(cells.len())?;
            }
        }
        Ok(())
    }

    /// The cells at some offsets from a point or, given tiles, on the rays along them.
    #[inline]
    fn list_around(
        &mut self,
        origin: &Point,
        shape: &Shape,
        through: Option<TilesId>,
        cells: &mut Vec<Cell>,
    ) -> Grounded {
        let (geometry, through) = (self.geometry, through.map(|tiles| self.model.tile_set(tiles)));
        if let (Point { origin: Some(binding), step: None }, Shape::Fixed(offsets)) =
            (origin, shape)
        {
            geometry.around(self.tables.scope.member(*binding).cell(), offsets, through, |cell| {
                cells.push(cell)
            });
            self.budget.spend(offsets.len())?;
        } else {
            let origin = self.locate(origin)?;
            for step in self.steps(shape)? {
                let places =
                    std::iter::successors(Some(origin), |&place| Some(geometry.moved(place, step)))
                        .skip(1);
                match through {
                    None => cells.extend(geometry.cell_at(geometry.moved(origin, step))),
                    Some(tiles) => {
                        let ray = places
                            .take_while(|&place| place != origin)
                            .map_while(|place| geometry.cell_at(place));
                        cells.extend(ray.take_while(|&cell| self.board.is_on(cell, tiles)));
                    }
                }
            }
        }
        self.budget.spend(cells.len())?;
        if self.model.lattice.has_seam() || through.is_some() {
            cells.sort_unstable();
            cells.dedup();
        }
        Ok(())
    }

    fn list_between(&mut self, from: &Point, to: &Point, cells: &mut Vec<Cell>) -> Grounded {
        let (from, to) = (self.locate(from)?, self.locate(to)?);
        let (first, last) = (from.min(to), from.max(to));
        let (down, right) = (last[0] - first[0], last[1] - first[1]);
        let parts = gcd(down.unsigned_abs(), right.unsigned_abs()) as i64;
        self.budget.spend(parts as usize)?;
        let places =
            (1..parts).map(|at| [first[0] + down / parts * at, first[1] + right / parts * at]);
        cells.extend(places.filter_map(|place| self.geometry.cell_at(place)));
        Ok(())
    }
}
