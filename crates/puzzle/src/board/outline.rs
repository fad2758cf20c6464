//! Boards that fill only a triangle or a hexagon of their rows and columns.

use std::ops::Range;

use super::alphabet::OUTSIDE;
use super::{Board, Cell, check_size};
use crate::text::counted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outline {
    Triangle,
    Hexagon,
}

impl Outline {
    pub fn name(self) -> &'static str {
        if self == Self::Triangle { "triangle" } else { "hexagon" }
    }

    /// The rows, and the columns, of one with this side.
    pub fn extent(self, side: usize) -> usize {
        if self == Self::Triangle { side } else { side.saturating_mul(2).saturating_sub(1) }
    }

    /// The columns that a row has.
    pub fn span(self, rows: usize, row: usize) -> Range<usize> {
        match self {
            Self::Triangle => 0..row + 1,
            Self::Hexagon => row.saturating_sub(rows / 2)..rows.min(row + rows / 2 + 1),
        }
    }
}

impl Board {
    /// Whether a cell lies within the outline, as all do without one.
    #[inline]
    #[doc(hidden)]
    pub fn has(&self, cell: Cell) -> bool {
        self.symbol(cell) != OUTSIDE
    }

    #[doc(hidden)]
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = Cell> + '_ {
        let span = self.alphabet.outline.map_or(0..self.cols(), |it| it.span(self.rows(), row));
        span.map(move |col| self.cell(row, col))
    }

    /// Takes what lies outside the outline off a square board.
    pub(crate) fn trim(&mut self, outline: Outline) {
        for cell in self.cells() {
            let (row, col) = self.position(cell);
            if !outline.span(self.rows(), row).contains(&col) {
                self.put(cell, (OUTSIDE, 0));
            }
        }
    }

    /// Lays the cells out, which came in rows of these widths. Those are the outline's, or a whole square's
    /// with one character all around the outline. A fault comes with its row.
    pub(super) fn fit(
        &mut self,
        outline: Outline,
        widths: &[usize],
    ) -> Result<(), (usize, String)> {
        let (rows, name) = (widths.len(), outline.name());
        check_size(rows, rows).map_err(|cause| (0, cause))?;
        if outline == Outline::Hexagon && rows.is_multiple_of(2) {
            return Err((
                rows - 1,
                format!("a hexagon has an odd number of rows, but this has {rows}"),
            ));
        }
        (self.rows, self.cols) = (rows as u32, rows as u32);
        if widths.iter().all(|&width| width == rows) {
            let is_outside = |&cell: &Cell| {
                !outline.span(rows, self.position(cell).0).contains(&self.position(cell).1)
            };
            let mut outside = self.cells().filter(is_outside);
            let padding = outside.next().map(|cell| self.label(cell));
            if let Some(cell) = outside.find(|&cell| Some(self.label(cell)) != padding) {
                let cause = format!(
                    "`{}` at {} lies outside the {name}",
                    self.text(cell),
                    self.cell_name(cell)
                );
                return Err((self.position(cell).0, cause));
            }
            self.trim(outline);
            return Ok(());
        }
        let (symbols, numbers) =
            (std::mem::take(&mut self.symbols), std::mem::take(&mut self.numbers));
        self.fill(OUTSIDE);
        let mut next = 0;
        for (row, &width) in widths.iter().enumerate() {
            let span = outline.span(rows, row);
            if width != span.len() {
                let (found, wanted) = (counted(width, "cell"), span.len());
                return Err((
                    row,
                    format!("this row has {found}, but in a {name} of {rows} rows it has {wanted}"),
                ));
            }
            let (to, from) = (row * rows + span.start..row * rows + span.end, next..next + width);
            self.symbols[to.clone()].copy_from_slice(&symbols[from.clone()]);
            if let Some(numbers) = numbers.get(from) {
                self.numbers[to].copy_from_slice(numbers);
            }
            next += width;
        }
        Ok(())
    }
}
