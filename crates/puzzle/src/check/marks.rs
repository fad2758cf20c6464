//! Which of a solution's placements meet each cell.

use crate::board::Cell;

#[derive(Clone, Copy)]
struct Mark {
    cell: Cell,
    placement: u32,
    /// The cell's previous mark, counting from 1.
    previous: u32,
}

#[derive(Default)]
pub(super) struct Marks {
    /// For each cell its last mark, counting from 1.
    last: Vec<u32>,
    /// For each cell the number of its marks.
    tallies: Vec<u16>,
    marks: Vec<Mark>,
}

impl Marks {
    /// Wipes only the cells that were marked, so that a large empty board costs nothing.
    pub fn reset(&mut self, num_cells: usize, expected_marks: usize) {
        for Mark { cell, .. } in self.marks.drain(..) {
            (self.last[cell.index()], self.tallies[cell.index()]) = (0, 0);
        }
        if self.last.len() < num_cells {
            (self.last, self.tallies) = (vec![0; num_cells], vec![0; num_cells]);
        }
        self.marks.reserve(expected_marks);
    }

    #[inline]
    pub fn add(&mut self, cell: Cell, placement: usize) {
        let previous = std::mem::replace(&mut self.last[cell.index()], self.marks.len() as u32 + 1);
        self.marks.push(Mark { cell, placement: placement as u32, previous });
        self.tallies[cell.index()] = self.tallies[cell.index()].saturating_add(1);
    }

    /// The number of marks on some cells, none of which may have more than there are kinds of pieces.
    #[inline]
    pub fn tally(&self, cells: &[Cell]) -> usize {
        cells.iter().map(|cell| usize::from(self.tallies[cell.index()])).sum()
    }

    /// The placements that meet a cell. One may come twice.
    #[inline]
    pub fn at(&self, cell: Cell) -> impl Iterator<Item = usize> + '_ {
        let mut next = self.last[cell.index()];
        std::iter::from_fn(move || {
            let mark = self.marks.get((next as usize).wrapping_sub(1))?;
            next = mark.previous;
            Some(mark.placement as usize)
        })
    }

    /// The marked cells. One may come twice.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> + '_ {
        self.marks.iter().map(|mark| mark.cell)
    }
}
