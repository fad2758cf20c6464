//! The lines of a bare grid, and their readings in each spelling that the model admits.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::{Grammar, doubts};
use crate::board::notation::{is_digits, numbers};
use crate::board::row::{Fault, Spelling};
use crate::board::split::EMPTY_CELL;
use crate::board::{Board, BoardError, check_size};
use crate::text::{counted, quoted_line};

/// Smaller squares that follow each other without a gap are one narrow board.
const SMALLEST_STACKED: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Row,
    /// It may be a row as well.
    Ruling,
    /// A spreadsheet's row without text, which is a row only where an empty field is a cell.
    EmptyFields,
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a [u8],
    kind: Kind,
}

#[derive(Default)]
pub(super) struct Block {
    text: Vec<u8>,
    lines: Vec<(usize, Range<usize>, Kind)>,
    /// How many of the lines are rows for certain.
    pub num_rows: usize,
}

/// Boards, each with its first line.
pub(super) type Boards = SmallVec<[(Board, usize); 1]>;

/// Why a reading fails.
pub(super) struct Miss {
    pub fault: BoardError,
    /// The size of a board that was read whole, and is not what the model expects.
    pub size: Option<[usize; 2]>,
    /// Whether the model objects to the board as a whole, and not to a cell.
    pub is_of_shape: bool,
}

impl From<BoardError> for Miss {
    fn from(fault: BoardError) -> Self {
        Self { fault, size: None, is_of_shape: false }
    }
}

impl Miss {
    /// Of two failed readings, the one that got further is the likelier to be meant.
    fn progress(&self) -> (Option<usize>, usize) {
        (self.size.map(|[rows, cols]| rows * cols), self.fault.line)
    }
}

impl Block {
    #[inline]
    pub fn push(&mut self, number: usize, line: &[u8], kind: Kind) {
        self.lines.push((number, self.text.len()..self.text.len() + line.len(), kind));
        self.text.extend_from_slice(line);
        self.num_rows += usize::from(kind == Kind::Row);
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.lines.clear();
        self.num_rows = 0;
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    /// Whether any line has more than separators.
    pub fn has_text(&self) -> bool {
        self.lines.iter().any(|line| line.2 != Kind::EmptyFields)
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let line = |(number, span, kind): &(usize, Range<usize>, Kind)| Line {
            number: *number,
            text: &self.text[span.clone()],
            kind: *kind,
        };
        self.lines.iter().map(line)
    }

    pub fn rows(&self) -> impl Iterator<Item = Line<'_>> {
        self.lines().filter(|line| line.kind == Kind::Row)
    }

    /// Whether the rows are no grid unless their empty fields are cells.
    pub fn needs_fields(&self, grammar: &mut Grammar) -> bool {
        self.lines()
            .skip_while(|line| line.kind != Kind::Row)
            .any(|line| line.kind == Kind::EmptyFields)
            || grid(grammar, &Vec::from_iter(self.rows()), Spelling::Words).is_err()
    }

    /// The first reading that meets what the model expects.
    pub fn read(&self, grammar: &mut Grammar) -> Result<Boards, Miss> {
        let mut best: Option<Miss> = None;
        let has_rulings = self.num_rows > 0 && self.num_rows < self.len();
        for spelling in self.spellings(grammar) {
            // Only a square can tell a ruling from a row of dashes that is as wide.
            let policies = [true, false].into_iter();
            for keeps_dashes in
                policies.take(1 + usize::from(has_rulings && grammar.layouts.has_lines))
            {
                let rows = self.rows_in(grammar, spelling, keeps_dashes);
                match boards(grammar, &rows, spelling) {
                    Ok(boards) => {
                        doubts::check_grid(grammar, &boards[0].0, &rows, spelling)?;
                        return Ok(boards);
                    }
                    Err(miss)
                        if best.as_ref().is_some_and(|it| it.progress() >= miss.progress()) => {}
                    Err(miss) => best = Some(miss),
                }
            }
        }
        Err(best.expect("there is a spelling"))
    }

    fn spellings(&self, grammar: &Grammar) -> SmallVec<[Spelling; 4]> {
        let alphabet = &grammar.alphabet;
        if !alphabet.has_numbers() || grammar.is_stored() {
            return grammar.spellings(Spelling::Words);
        }
        let texts = || self.rows().map(|line| String::from_utf8_lossy(line.text));
        let is_one_word = |text: &str| alphabet.words(text).nth(1).is_none();
        let are_words = texts().all(|text| is_one_word(&text));
        let mut all = grammar.spellings(Spelling::Packed);
        if !(are_words
            && (grammar.layouts.is_packed || alphabet.has_labels() && self.are_no_labels(grammar)))
        {
            all.insert(0, Spelling::Words);
        }
        // Among spaced rows, a lone number is a row that lacks cells.
        if !(are_words || grammar.layouts.is_packed || alphabet.has_labels()) {
            all.remove(1);
        }
        all
    }

    /// Whether lines of one word each are no column of labels: nobody numbers regions so.
    fn are_no_labels(&self, grammar: &Grammar) -> bool {
        let words = || doubts::lone_words(&grammar.alphabet, self.rows());
        let is_no_label = |word: String| {
            !is_digits(&word) || word.len() > 3 || word.len() > 1 && word.starts_with('0')
        };
        words().any(is_no_label) || words().all(|word| word.len() == self.num_rows)
    }

    fn rows_in(
        &self,
        grammar: &Grammar,
        spelling: Spelling,
        keeps_dashes: bool,
    ) -> SmallVec<[Line<'_>; 16]> {
        if self.num_rows == self.len() {
            return self.lines().collect();
        }
        let cols = self.rows().next().and_then(|line| grammar.width(line.text, spelling).ok());
        let is_row = |line: &Line<'_>| match line.kind {
            Kind::Row => true,
            Kind::EmptyFields => matches!(spelling, Spelling::Fields(_)),
            Kind::Ruling if self.num_rows == 0 => true,
            Kind::Ruling => {
                keeps_dashes && grammar.width(line.text, spelling).is_ok_and(|it| Some(it) <= cols)
            }
        };
        self.lines().filter(is_row).collect()
    }
}

/// One board or, where the model's boards are square, several without a gap between them.
fn boards(grammar: &mut Grammar, rows: &[Line<'_>], spelling: Spelling) -> Result<Boards, Miss> {
    let miss = match checked(grammar, rows, spelling) {
        Ok(board) => return Ok(smallvec![board]),
        Err(miss) => miss,
    };
    match miss.size.filter(|_| grammar.layouts.has_lines && miss.is_of_shape) {
        Some([height, side]) if side >= SMALLEST_STACKED && height > side && height % side == 0 => {
            rows.chunks(side).map(|rows| checked(grammar, rows, spelling)).collect()
        }
        _ => Err(miss),
    }
}

fn checked(
    grammar: &mut Grammar,
    rows: &[Line<'_>],
    spelling: Spelling,
) -> Result<(Board, usize), Miss> {
    let (board, first) = (grid(grammar, rows, spelling)?, rows[0].number);
    grammar.check(&board).map_err(|unmet| Miss {
        size: Some(board.size()),
        is_of_shape: unmet.cell.is_none(),
        fault: unmet.at(&board, first, |row| Some(rows[row].number)),
    })?;
    Ok((board, first))
}

pub(super) fn grid(
    grammar: &mut Grammar,
    rows: &[Line<'_>],
    spelling: Spelling,
) -> Result<Board, BoardError> {
    let (mut board, mut margins) = (grammar.blank(), None);
    if let Some(outline) = grammar.alphabet.outline.filter(|_| !rows.is_empty()) {
        let width = |row: &Line<'_>| {
            grammar
                .push_row(&mut board, row.text, spelling)
                .map(|it| it.width)
                .map_err(|it| it.at(row.number))
        };
        let widths = rows.iter().map(width).collect::<Result<Vec<_>, _>>()?;
        board
            .fit(outline, &widths)
            .map_err(|(row, cause)| BoardError::new(rows[row].number, cause))?;
        return Ok(board);
    }
    for &Line { number, text, .. } in rows {
        let mut push = || -> Result<(), Fault> {
            let row = grammar.push_row(&mut board, text, spelling)?;
            let cols = if board.rows == 0 { row.width } else { board.cols() };
            row.check_edges(cols, &mut margins)?;
            if row.width != cols {
                let found = counted(row.width, "cell");
                return Err(
                    format!("this row has {found}, but the rows above it have {cols}").into()
                );
            }
            check_size(board.rows() + 1, cols)?;
            (board.rows, board.cols) = (board.rows + 1, cols as u32);
            Ok(())
        };
        if let Err(fault) = push() {
            let fault = fault.at(number);
            return Err(if board.rows == 0 { as_header(grammar, text, fault) } else { fault });
        }
    }
    Ok(board)
}

/// The fault of a first row, in other words if that is a header.
fn as_header(grammar: &Grammar, line: &[u8], fault: BoardError) -> BoardError {
    let alphabet = &grammar.alphabet;
    if alphabet.has_numbers() || fault.cause == EMPTY_CELL || !matches!(numbers(line), Ok(Some(_)))
    {
        return fault;
    }
    let cause =
        format!("`{}` looks like a header, where a bare grid should start", quoted_line(line));
    let unknown = fault.unknown.filter(|_| alphabet.has_digits());
    BoardError { cause, unknown, column: None, ..fault }
}

impl<'a> Line<'a> {
    pub fn row(number: usize, text: &'a [u8]) -> Self {
        Self { number, text, kind: Kind::Row }
    }
}
