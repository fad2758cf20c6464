//! All that the parsers know of a model: its tiles, its layouts, and what it expects of a board.

use std::borrow::Cow;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::InputFormat;
use crate::board::row::{Fault, Row, Spelling};
use crate::board::{Alphabet, Board, BoardError, Cell, Layout, Layouts};

/// What stands between the boxes of a ruled board.
pub(super) const BARS: [char; 5] = ['|', '!', '│', '┃', '║'];

/// Why a board is not what its model expects.
pub(crate) struct Unmet {
    pub cause: String,
    /// The cell to blame, if one is.
    pub cell: Option<Cell>,
}

type Expectations = Box<dyn FnMut(&Board) -> Result<(), Unmet> + Send>;

pub(crate) struct Grammar {
    pub(super) alphabet: Arc<Alphabet>,
    pub(super) header: Option<Arc<Layout>>,
    pub(super) layouts: Arc<Layouts>,
    /// None for a model that expects nothing.
    pub expectations: Option<Expectations>,
    /// For each parameter with a default, its place in the header and what to say of a file without it.
    pub defaults: Vec<(usize, String)>,
    /// The user's choice.
    pub(super) format: Option<InputFormat>,
    /// The caller has cut the text into rows, so no line is a whole board by accident.
    pub(super) lines_are_rows: bool,
    pub(super) has_comments: bool,
    spare: Option<Board>,
}

impl Grammar {
    pub fn new(
        alphabet: Arc<Alphabet>,
        header: Option<Arc<Layout>>,
        layouts: Arc<Layouts>,
    ) -> Self {
        Self {
            has_comments: !alphabet.is_in_cells('#'),
            alphabet,
            header,
            layouts,
            expectations: None,
            defaults: Vec::new(),
            format: None,
            lines_are_rows: false,
            spare: None,
        }
    }

    pub fn choose(&mut self, format: InputFormat) {
        self.format = Some(format);
        match format {
            InputFormat::Grid | InputFormat::Judge => {}
            InputFormat::Packed => Arc::make_mut(&mut self.layouts).is_packed = true,
            InputFormat::Lines => Arc::make_mut(&mut self.layouts).has_lines = true,
            InputFormat::Stored => {
                (self.layouts, self.expectations, self.has_comments) = Default::default();
                self.defaults.clear();
            }
        }
    }

    pub(super) fn is_stored(&self) -> bool {
        self.format == Some(InputFormat::Stored)
    }

    /// Whether a second reading is a reason to refuse.
    pub(super) fn has_doubts(&self) -> bool {
        self.format.is_none()
    }

    #[inline]
    pub(super) fn check(&mut self, board: &Board) -> Result<(), Unmet> {
        self.expectations.as_mut().map_or(Ok(()), |check| check(board))
    }

    /// A board without cells, on used buffers if there are any.
    #[inline]
    pub(super) fn blank(&mut self) -> Board {
        self.spare.take().unwrap_or_else(|| Board::empty(self.alphabet.clone()))
    }

    #[inline]
    pub(super) fn recycle(&mut self, mut board: Board) {
        if Arc::ptr_eq(&board.alphabet, &self.alphabet) {
            board.clear();
            self.spare = Some(board);
        }
    }

    /// The ways to spell a row that the model's layouts add to `first`, after it.
    pub(super) fn spellings(&self, first: Spelling) -> SmallVec<[Spelling; 4]> {
        let mut all = smallvec![first];
        all.extend((self.layouts.is_packed && self.layouts.is_ruled).then_some(Spelling::Groups));
        all.extend(self.layouts.empty_field.map(Spelling::Fields));
        all
    }

    pub(super) fn is_bar(&self, character: char) -> bool {
        BARS.contains(&character) && !self.alphabet.is_in_cells(character)
    }

    /// Appends a line's cells to a board, or nothing.
    #[inline]
    pub(super) fn push_row(
        &self,
        board: &mut Board,
        line: &[u8],
        spelling: Spelling,
    ) -> Result<Row, Fault> {
        if !self.layouts.is_ruled || matches!(spelling, Spelling::Fields(_)) {
            return board.push_cells(line, spelling);
        }
        let mut text = String::from_utf8_lossy(line);
        if text.contains(BARS) {
            text = Cow::Owned(text.replace(|next| self.is_bar(next), " "));
        }
        board.push_cells(text.as_bytes(), spelling)
    }

    pub(super) fn width(&self, line: &[u8], spelling: Spelling) -> Result<usize, Fault> {
        let row = self.push_row(&mut Board::empty(self.alphabet.clone()), line, spelling);
        row.map(|row| row.width)
    }

    /// The fields of a line, if one is empty and the model takes that for a cell.
    pub(super) fn width_with_empty_fields(&self, line: &[u8]) -> Option<usize> {
        self.layouts.empty_field?;
        let text = String::from_utf8_lossy(line);
        let fields = self.alphabet.all_fields(&text).ok()?;
        (fields.len() > 1 && fields.contains(&"")).then_some(fields.len())
    }

    /// The cells of a line in the first spelling that reads it, or what is wrong with it as words.
    pub(super) fn width_as_row(&self, line: &[u8]) -> Result<usize, Fault> {
        let first = if self.layouts.is_packed { Spelling::Packed } else { Spelling::Words };
        let mut widths = self.spellings(first).into_iter().map(|it| self.width(line, it));
        let as_words = widths.next().expect("the first spelling is there");
        as_words.or_else(|fault| widths.find_map(Result::ok).ok_or(fault))
    }
}

impl Unmet {
    /// `line_of` gives the line of a row, from 0, where it has one.
    pub(super) fn at(
        self,
        board: &Board,
        first_line: usize,
        line_of: impl Fn(usize) -> Option<usize>,
    ) -> BoardError {
        let line = self.cell.and_then(|cell| line_of(board.position(cell).0));
        BoardError::new(line.unwrap_or(first_line), self.cause)
    }
}
