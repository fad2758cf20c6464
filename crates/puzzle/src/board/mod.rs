//! Grids, and the files that hold them.

mod alphabet;
mod edit;
mod layout;
mod lines;
mod masks;
mod notation;
mod outline;
mod parts;
mod pattern;
mod read;
mod row;
mod split;
mod writer;

use std::fmt;
use std::sync::Arc;

pub use alphabet::{Alphabet, Symbol, TileSet};
pub use edit::{Face, face_of_number, face_of_symbol};
pub use layout::{FilePart, Header, Key, Layout, Layouts, Margin};
pub(crate) use lines::Lines;
pub use outline::Outline;
pub use read::{BoardReader, InputFormat, Polled};
pub(crate) use read::{Grammar, Unmet};
pub use writer::BoardWriter;

use crate::limits::{MAX_CELLS, MAX_SIDE, grouped};

/// A fault in a board file, or a note about one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct BoardError {
    /// The line, counting from 1.
    pub line: usize,
    /// The column, counting characters from 1, where the cause names one.
    pub column: Option<usize>,
    /// What is wrong there.
    pub cause: String,
    /// The character to blame, if no tile has it.
    #[doc(hidden)]
    pub unknown: Option<char>,
}

impl BoardError {
    #[doc(hidden)]
    pub fn new(line: usize, cause: String) -> Self {
        Self { line, column: None, cause, unknown: None }
    }
}

/// A cell's position in row-major order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(pub u32);

impl Cell {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Rows downwards and columns to the right.
pub type Offset = (i32, i32);

/// A rectangle of cells, each holding a character of a model's tiles or a number.
///
/// It comes from [`Model::board`](crate::model::Model::board) or a [`BoardReader`], and displays as a bare grid.
/// One with layers or margins displays as its file, header and all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    alphabet: Arc<Alphabet>,
    rows: u32,
    cols: u32,
    symbols: Vec<Symbol>,
    /// One for each cell where the alphabet is spaced, and else empty. A patterned cell has its word's place.
    numbers: Vec<i64>,
    /// The numbers that followed the size in its header.
    pub(crate) settings: Vec<i64>,
    parts: Option<Box<parts::Parts>>,
}

impl Board {
    /// A board without cells, to read into.
    #[doc(hidden)]
    pub fn empty(alphabet: Arc<Alphabet>) -> Self {
        Self {
            alphabet,
            rows: 0,
            cols: 0,
            symbols: vec![],
            numbers: vec![],
            settings: vec![],
            parts: None,
        }
    }

    /// A board with the same symbol in every cell.
    #[doc(hidden)]
    pub fn filled(
        alphabet: Arc<Alphabet>,
        (rows, cols): (usize, usize),
        symbol: Symbol,
    ) -> Result<Self, String> {
        check_size(rows, cols)?;
        let mut board = Self::empty(alphabet);
        (board.rows, board.cols) = (rows as u32, cols as u32);
        board.fill(symbol);
        Ok(board)
    }

    /// A single row of any length.
    pub(crate) fn one_row(alphabet: Arc<Alphabet>, cols: usize, symbol: Symbol) -> Self {
        let mut board = Self { rows: 1, cols: cols as u32, ..Self::empty(alphabet) };
        board.fill(symbol);
        board
    }

    fn fill(&mut self, symbol: Symbol) {
        self.symbols = vec![symbol; self.rows() * self.cols()];
        if self.alphabet.is_spaced() {
            self.numbers = vec![alphabet::digit(symbol); self.symbols.len()];
        }
    }

    fn clear(&mut self) {
        (self.rows, self.cols) = (0, 0);
        self.symbols.clear();
        self.numbers.clear();
        self.settings.clear();
        self.parts = None;
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows as usize
    }

    /// The number of columns.
    #[inline]
    pub fn cols(&self) -> usize {
        self.cols as usize
    }

    #[inline]
    #[doc(hidden)]
    pub fn num_cells(&self) -> usize {
        self.symbols.len()
    }

    #[doc(hidden)]
    pub fn alphabet(&self) -> &Arc<Alphabet> {
        &self.alphabet
    }

    #[doc(hidden)]
    pub fn settings(&self) -> &[i64] {
        &self.settings
    }

    /// The cell in a row and a column, both counted from 0.
    #[inline]
    #[doc(hidden)]
    pub fn cell(&self, row: usize, col: usize) -> Cell {
        Cell(row as u32 * self.cols + col as u32)
    }

    /// A cell's row and column, both counted from 0.
    #[inline]
    #[doc(hidden)]
    pub fn position(&self, cell: Cell) -> (usize, usize) {
        ((cell.0 / self.cols) as usize, (cell.0 % self.cols) as usize)
    }

    #[inline]
    #[doc(hidden)]
    pub fn symbol(&self, cell: Cell) -> Symbol {
        self.symbols[cell.index()]
    }

    #[inline]
    #[doc(hidden)]
    pub fn is_on(&self, cell: Cell, tiles: &TileSet) -> bool {
        tiles.contains(self.symbol(cell))
    }

    /// The number in a cell, or 0 where it holds none.
    #[doc(hidden)]
    pub fn value(&self, cell: Cell) -> i64 {
        let digit = || alphabet::digit(self.symbol(cell));
        self.numbers.get(cell.index()).copied().unwrap_or_else(digit)
    }

    #[inline]
    #[doc(hidden)]
    pub fn has_value(&self, cell: Cell) -> bool {
        self.symbol(cell).is_ascii_digit() || self.symbol(cell) == alphabet::NUMBER
    }

    /// Equal for two cells exactly when they read the same.
    #[doc(hidden)]
    pub fn label(&self, cell: Cell) -> (Symbol, i64) {
        (self.symbol(cell), self.value(cell))
    }

    /// A cell as it is written.
    #[doc(hidden)]
    pub fn text(&self, cell: Cell) -> String {
        match self.alphabet.character(self.symbol(cell)) {
            _ if !self.has(cell) => String::new(),
            Some(character) => character.into(),
            None if self.has_value(cell) => self.value(cell).to_string(),
            None => self.word(self.value(cell) as u32).to_owned(),
        }
    }

    /// Whether a cell holds this character.
    #[doc(hidden)]
    pub fn holds(&self, character: char) -> bool {
        self.alphabet.symbol(character).is_some_and(|symbol| self.symbols.contains(&symbol))
    }

    /// `(2,3)`, counting from 1.
    #[doc(hidden)]
    pub fn cell_name(&self, cell: Cell) -> String {
        let (row, col) = self.position(cell);
        format!("({},{})", row + 1, col + 1)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(layout) = self.layout() {
            writeln!(out, "{}", layout.header.line(self, &self.settings))?;
        }
        self.write_parts(out)
    }
}

#[inline]
fn check_size(rows: usize, cols: usize) -> Result<(), String> {
    if rows == 0 || cols == 0 {
        return Err("a board has at least one row and one column".into());
    }
    if rows > MAX_SIDE || cols > MAX_SIDE || rows.saturating_mul(cols) > MAX_CELLS {
        let (cells, side) = (grouped(MAX_CELLS), grouped(MAX_SIDE));
        return Err(format!(
            "a board of {rows}x{cols} is past the limit of {cells} cells and {side} to a side"
        ));
    }
    Ok(())
}

/// `8` or `6x10`, as rows and columns.
pub fn parse_size(text: &str) -> Result<(usize, usize), String> {
    let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |side: &str| side.trim().parse().ok().filter(|&side| side > 0);
    side(rows)
        .zip(side(cols))
        .ok_or_else(|| "write a side such as 8, or rows and columns such as 6x10".into())
}
