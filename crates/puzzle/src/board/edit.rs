//! Changes to a board, for those who make boards and those who shrink them.

use super::alphabet::{NUMBER, digit};
use super::{Board, Cell, Symbol};

/// What a cell holds: its symbol and its number.
pub type Face = (Symbol, i64);

pub fn face_of_symbol(symbol: Symbol) -> Face {
    (symbol, digit(symbol))
}

/// Only a tile of `numbers` takes one above 9.
pub fn face_of_number(number: i64) -> Face {
    (if (0..10).contains(&number) { b'0' + number as Symbol } else { NUMBER }, number)
}

impl Board {
    #[doc(hidden)]
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        (0..self.symbols.len() as u32).map(Cell)
    }

    /// What lies outside the outline stays so.
    #[doc(hidden)]
    pub fn put(&mut self, cell: Cell, (symbol, number): Face) {
        if !self.has(cell) {
            return;
        }
        self.symbols[cell.index()] = symbol;
        if let Some(slot) = self.numbers.get_mut(cell.index()) {
            *slot = number;
        }
    }

    /// The board less a row, a column or one of each. Some of each must remain.
    #[doc(hidden)]
    pub fn without(&self, row: Option<usize>, col: Option<usize>) -> Self {
        let stays =
            |&cell: &Cell| Some(self.position(cell).0) != row && Some(self.position(cell).1) != col;
        let kept = || self.cells().filter(stays).map(Cell::index);
        let mut parts = self.parts.clone();
        parts.iter_mut().for_each(|parts| parts.remove([row, col], |cell| stays(&cell)));
        Self {
            parts,
            alphabet: self.alphabet.clone(),
            rows: self.rows - u32::from(row.is_some()),
            cols: self.cols - u32::from(col.is_some()),
            symbols: kept().map(|at| self.symbols[at]).collect(),
            numbers: kept().filter_map(|at| self.numbers.get(at).copied()).collect(),
            settings: self.settings.clone(),
        }
    }
}
