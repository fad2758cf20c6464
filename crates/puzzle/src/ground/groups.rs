//! Groups of cells: runs, rows, columns, regions, lines, blocks, windows and rectangles.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::budget::{Grounded, Table};
use super::geometry::gcd;
use super::scope::Member;
use super::{Geometry, Halt, Pass};
use crate::board::{Board, Cell, Offset, TileSet};
use crate::model::{Binding, Expr, Grouping, Matrix, Point, Shape, TilesId};

/// Appends the cells of the run that a member starts.
#[inline(always)]
pub(super) fn run(
    geometry: Geometry<'_>,
    grouping: Grouping,
    tiles: &TileSet,
    member: Member,
    cells: &mut Vec<Cell>,
) {
    geometry.run(member.cell(), geometry.lattice.axes(grouping)[member.axis()], tiles, |cell| {
        cells.push(cell)
    });
}

/// Appends each cell on `tiles` that does not follow another, on a board with edges.
fn flat_run_starts(board: &Board, tiles: &TileSet, (down, right): Offset, starts: &mut Vec<Cell>) {
    let cols = board.cols();
    let stride = down as isize * cols as isize + right as isize;
    // The next cell of the column in which lines enter from the side.
    let mut entry = [cols - 1, usize::MAX, 0][(right + 1) as usize];
    for (first, on) in board.masks_on(tiles) {
        let mut entries = 0;
        while entry < first.index() + 64 {
            entries |= entry.checked_sub(first.index()).map_or(0, |bit| 1 << bit);
            entry += cols;
        }
        if on != 0 {
            let following = board.mask_on(tiles, first.index() as isize - stride) & !entries;
            starts.extend(first.and_after(on & !following));
        }
    }
}

/// Equal for two cells exactly when they are in the same row, column or region.
pub(super) fn group_key(board: &Board, grouping: Grouping, cell: Cell) -> (u8, i64) {
    match grouping {
        Grouping::Rows => (0, board.position(cell).0 as i64),
        Grouping::Cols => (0, board.position(cell).1 as i64),
        _ => board.label(cell),
    }
}

impl Pass<'_> {
    pub fn for_groups(
        &mut self,
        binding: Binding,
        (grouping, tiles): (Grouping, TilesId),
        cells: &mut Vec<Cell>,
        mut body: impl FnMut(&mut Self, Member) -> Grounded,
    ) -> Grounded {
        if !matches!(grouping, Grouping::Segments | Grouping::Diagonals) {
            self.hold_cells(tiles)?;
            let board = self.board;
            let key = |&cell: &Cell| group_key(board, grouping, cell);
            cells.extend_from_slice(self.tables.scope.cells_on(self.model, board, tiles));
            cells.sort_by_key(key);
            return self.for_chunks(binding, cells, |a, b| key(a) == key(b), body);
        }
        let (geometry, set) = (self.geometry, self.model.tile_set(tiles));
        for axis in 0..geometry.lattice.axes(grouping).len() {
            self.run_starts(grouping, tiles, axis, cells);
            self.repeat(cells.len(), |pass, at| {
                let member = Member::new(cells[at], axis);
                pass.bind(
                    binding,
                    member,
                    |into| run(geometry, grouping, set, member, into),
                    &mut body,
                )
            })?;
        }
        Ok(())
    }

    pub fn for_regions(
        &mut self,
        binding: Binding,
        layer: usize,
        cells: &mut Vec<Cell>,
        body: impl FnMut(&mut Self, Member) -> Grounded,
    ) -> Grounded {
        let labels = self.labels(layer)?;
        self.budget.hold(Table::Cells, 3 * labels.len() * size_of::<Cell>())?;
        cells.extend_from_slice(self.tables.scope.cells_by_label(layer, labels));
        self.for_chunks(binding, cells, |a, b| labels[a.index()] == labels[b.index()], body)
    }

    /// Each stretch of cells that belong together is a group.
    fn for_chunks(
        &mut self,
        binding: Binding,
        cells: &[Cell],
        belong_together: impl Fn(&Cell, &Cell) -> bool,
        mut body: impl FnMut(&mut Self, Member) -> Grounded,
    ) -> Grounded {
        let count = cells.chunk_by(&belong_together).count();
        let mut groups = cells.chunk_by(&belong_together);
        self.repeat(count, |pass, _| {
            pass.bind_group(binding, groups.next().unwrap_or_default(), &mut body)
        })
    }

    fn bind_group(
        &mut self,
        binding: Binding,
        group: &[Cell],
        body: &mut impl FnMut(&mut Self, Member) -> Grounded,
    ) -> Grounded {
        self.bind(binding, Member::new(group[0], 0), |into| into.extend_from_slice(group), body)
    }

    /// Each direction is tried from each cell at which it enters the board.
    pub fn for_lines(
        &mut self,
        binding: Binding,
        tiles: TilesId,
        line: &mut Vec<Cell>,
        mut body: &mut dyn FnMut(&mut Self, Member) -> Grounded,
    ) -> Grounded {
        let (board, geometry, tiles) = (self.board, self.geometry, self.model.tile_set(tiles));
        let (cols, width) = (board.cols(), 2 * board.cols() - 1);
        self.budget.watch_loops();
        self.repeat(board.rows() * width, |pass, at| {
            let (down, right) = ((at / width) as i32, (at % width) as i32 - (cols as i32 - 1));
            if (down, right) < (0, 0) || gcd(down as u64, right.unsigned_abs().into()) != 1 {
                return pass.budget.spend(16);
            }
            pass.budget.spend(8 * board.num_cells())?;
            for first in
                board.cells().filter(|&cell| board.has(cell)).map(|cell| geometry.spot(cell))
            {
                if geometry.step(first, (-down, -right)).is_none() {
                    let spots = std::iter::successors(Some(first), |&spot| {
                        geometry.step(spot, (down, right))
                    });
                    line.clear();
                    line.extend(
                        spots
                            .map(|spot| geometry.cell(spot))
                            .filter(|&cell| board.is_on(cell, tiles)),
                    );
                    if line.len() > 1 {
                        pass.bind_group(binding, line, &mut body)?;
                    }
                }
            }
            Ok(())
        })
    }

    /// Those at the bottom and the right are cut off by the edge.
    pub fn for_blocks(
        &mut self,
        binding: Binding,
        size: &[Expr; 2],
        block: &mut Vec<Cell>,
        mut body: &mut dyn FnMut(&mut Self, Member) -> Grounded,
    ) -> Grounded {
        let (board, [height, width]) = (self.board, self.pair(size)?);
        if height < 1 || width < 1 {
            return Err(Halt::misfit(format!("there are no blocks of {height}x{width} cells")));
        }
        let (height, width) = (height as usize, width as usize);
        let across = board.cols().div_ceil(width);
        self.repeat(board.rows().div_ceil(height) * across, |pass, at| {
            let (top, left) = (at / across * height, at % across * width);
            block.clear();
            for row in top..board.rows().min(top + height) {
                block
                    .extend((left..board.cols().min(left + width)).map(|col| board.cell(row, col)));
            }
            pass.bind_group(binding, block, &mut body)
        })
    }

    /// Each cell is tried as the place of the shape's first offset, in each turn.
    pub fn for_windows(
        &mut self,
        binding: Binding,
        (shape, turns): (&Shape, &[Matrix]),
        window: &mut Vec<Cell>,
        mut body: &mut dyn FnMut(&mut Self, Member) -> Grounded,
    ) -> Grounded {
        let (geometry, steps) = (self.geometry, self.steps(shape)?);
        let turned = |matrix: &Matrix| {
            let turn = |&[down, right]: &[i64; 2]| {
                matrix.0.map(|[a, b]| i64::from(a) * down + i64::from(b) * right)
            };
            let mut steps = Vec::from_iter(steps.iter().map(turn));
            steps.sort_unstable();
            Vec::from_iter(steps.iter().map(|step| [step[0] - steps[0][0], step[1] - steps[0][1]]))
        };
        let all = if turns.is_empty() { &[Matrix::IDENTITY] } else { turns };
        let shapes = Vec::from_iter(BTreeSet::from_iter(all.iter().map(turned)));
        let (may_repeat, mut seen) =
            (!turns.is_empty() && geometry.lattice.has_seam(), FxHashSet::default());
        self.repeat(self.board.num_cells() * shapes.len(), |pass, at| {
            let (origin, steps) =
                (geometry.place(Cell((at / shapes.len()) as u32)), &shapes[at % shapes.len()]);
            window.clear();
            window.extend(
                steps.iter().map_while(|&step| geometry.cell_at(geometry.moved(origin, step))),
            );
            if window.len() < steps.len() {
                return pass.budget.spend(1 + window.len());
            }
            window.sort_unstable();
            window.dedup();
            if may_repeat {
                pass.budget.grow(Table::Cells, 64 + size_of_val(&window[..]))?;
                if !seen.insert(window.clone()) {
                    return Ok(());
                }
            }
            pass.bind_group(binding, window, &mut body)
        })
    }

    pub fn for_rectangles(
        &mut self,
        binding: Binding,
        (point, area): (&Point, Option<&Expr>),
        rectangle: &mut Vec<Cell>,
        mut body: &mut dyn FnMut(&mut Self, Member) -> Grounded,
    ) -> Grounded {
        let (board, cell) = (self.board, self.geometry.cell_at(self.locate(point)?));
        let Some((row, col)) = cell.map(|cell| board.position(cell)) else { return Ok(()) };
        let area = area.map(|area| self.number(area)).transpose()?;
        self.budget.watch_loops();
        self.repeat(board.rows(), |pass, at| {
            let height = at + 1;
            let widths = match area.map(|area| usize::try_from(area).unwrap_or(0)) {
                None => 1..board.cols() + 1,
                Some(area) if area.is_multiple_of(height) => {
                    (area / height).max(1)..(area / height).min(board.cols()) + 1
                }
                Some(_) => 0..0,
            };
            let starts = |at: usize, length: usize, extent: usize| {
                (at + 1).saturating_sub(length)..=at.min(extent - length)
            };
            pass.repeat(widths.len(), |pass, at| {
                let width = widths.start + at;
                for top in starts(row, height, board.rows()) {
                    for left in starts(col, width, board.cols()) {
                        rectangle.clear();
                        rectangle.extend(
                            (0..height * width)
                                .map(|at| board.cell(top + at / width, left + at % width)),
                        );
                        pass.bind_group(binding, rectangle, &mut body)?;
                    }
                }
                Ok(())
            })
        })
    }

    /// Puts the first cell of each run along one axis in `starts`.
    pub fn run_starts(
        &mut self,
        grouping: Grouping,
        tiles: TilesId,
        axis: usize,
        starts: &mut Vec<Cell>,
    ) {
        let (geometry, set) = (self.geometry, self.model.tile_set(tiles));
        let (down, right) = geometry.lattice.axes(grouping)[axis];
        starts.clear();
        if !geometry.lattice.has_seam() {
            return flat_run_starts(self.board, set, (down, right), starts);
        }
        let cells = self.tables.scope.cells_on(self.model, self.board, tiles);
        let is_first =
            |&&cell: &&Cell| geometry.step_on(geometry.spot(cell), (-down, -right), set).is_none();
        starts.extend(cells.iter().filter(is_first));
        let found = starts.len();
        // A run that goes all the way round has no first cell yet.
        let (mut seen, mut walked) = (FxHashSet::default(), Vec::new());
        for (at, &cell) in starts.clone().iter().chain(cells).enumerate() {
            if !seen.contains(&cell) {
                run(geometry, grouping, set, Member::new(cell, axis), &mut walked);
                seen.extend(walked.drain(..));
                starts.extend((at >= found).then_some(cell));
            }
        }
    }
}
