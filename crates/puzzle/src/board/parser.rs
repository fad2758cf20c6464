//! From lines to boards: bare grids, or a contest's file with its headers.

use std::sync::Arc;

use smallvec::SmallVec;

use super::alphabet::is_spacing;
use super::doubts::{Doubt, Warnings};
use super::grid::Grid;
use super::notation::{is_number, parse_number};
use super::row::{Digits, Fault};
use super::split::{EMPTY_CELL, Margins};
use super::{Alphabet, Board, BoardError, FilePart, Layout, check_size};
use crate::text::{counted, excerpt};

/// More lines of letters than this, which could be labels, are no title.
const LONGEST_TITLE: usize = 3;

type Numbers = SmallVec<[i64; 4]>;

/// Takes lines one at a time, so that its caller decides when to wait for input.
pub(super) struct Parser {
    /// None for bare grids.
    pub layout: Option<Arc<Layout>>,
    /// The numbers of the layout's last line, if it consists of numbers.
    last_numbers: Option<Numbers>,
    pub board: Board,
    pub board_line: usize,
    pub boards_read: usize,
    pub warnings: Warnings,
    /// Whether a count, a header or the last line has been seen.
    pub has_begun: bool,
    /// The rest of the file is ignored.
    pub has_stopped: bool,
    has_ended: bool,
    boards_promised: Option<usize>,
    /// The lines that the part being read still lacks, and its place in the layout.
    rows_missing: usize,
    part: usize,
    /// What is wrong with the first title, should it turn out to be a row.
    title: Option<BoardError>,
    /// The width of the bare grids so far, while each is one row of it.
    width_of_lone_rows: Option<u32>,
    grid: Grid,
    /// The width of the last bare grid, and a line of empty cells after it.
    last_width: u32,
    empty_row: Option<usize>,
    /// The numbers of a header that goes on in the next line.
    header: Numbers,
    margins: Option<Margins>,
    lettered_titles: usize,
}

impl Parser {
    pub fn new(alphabet: Arc<Alphabet>, layout: Option<Arc<Layout>>) -> Self {
        let ends = layout.as_ref().and_then(|layout| layout.ends.as_ref());
        Self {
            last_numbers: ends.and_then(|ends| numbers(ends.as_bytes()).ok().flatten()),
            layout,
            board: Board::empty(alphabet),
            board_line: 0,
            boards_read: 0,
            warnings: Warnings::default(),
            has_begun: false,
            has_stopped: false,
            has_ended: false,
            boards_promised: None,
            rows_missing: 0,
            part: 0,
            title: None,
            width_of_lone_rows: None,
            grid: Grid::default(),
            last_width: 0,
            empty_row: None,
            header: Numbers::new(),
            margins: None,
            lettered_titles: 0,
        }
    }

    /// Whether this line completes `self.board`. The caller then takes or clears it.
    #[inline]
    pub fn feed(&mut self, number: usize, line: &[u8]) -> Result<bool, BoardError> {
        let is_blank = self.board.alphabet.is_blank(line);
        let is_complete = match self.layout {
            // Excel takes its delimiter from such a line.
            _ if number == 1 && line.len() == 5 && line.starts_with(b"sep=") => false,
            None if is_blank => self.blank_line(number, line)?,
            None => self.grid_row(number, line).map(|()| false)?,
            Some(_) if is_blank => false,
            Some(_) if self.rows_missing > 0 && self.board.layout().is_some() => {
                self.line_of_part(line).map_err(|fault| fault.at(number))?
            }
            Some(_) if self.rows_missing > 0 => {
                self.promised_row(line).map_err(|fault| fault.at(number))?
            }
            Some(_) => self.between_boards(number, line).map(|()| false)?,
        };
        self.boards_read += usize::from(is_complete);
        Ok(is_complete)
    }

    /// Whether the end of the file, after line `number`, completes `self.board`.
    pub fn finish(&mut self, number: usize) -> Result<bool, BoardError> {
        let fault = |cause: String| BoardError::new(number.max(1), cause);
        if self.rows_missing > 0 {
            return Err(fault(format!("the file ends inside a board: {}", self.shortfall())));
        }
        if !self.header.is_empty() {
            return Err(fault("the file ends inside a header".into()));
        }
        let is_complete = self.layout.is_none() && self.end_grid()?;
        self.boards_read += usize::from(is_complete);
        if self.boards_read > 2 && self.width_of_lone_rows.is_some() {
            let cause = "each row was read as a board, because blank lines stand between them";
            self.warnings.once(Doubt::LoneRows, number, || cause.into());
        }
        if is_complete {
            return Ok(true);
        }
        if let Some(promised) = self.boards_promised.filter(|&count| count > self.boards_read) {
            let (read, promised) = (self.boards_read, counted(promised, "board"));
            return Err(fault(format!(
                "the file ends after {read} of the {promised} it announces"
            )));
        }
        if self.boards_read == 0 && !self.has_begun {
            return Err(self.title.take().unwrap_or_else(|| fault("there is no board".into())));
        }
        let ends = self.layout.as_ref().and_then(|layout| layout.ends.as_ref());
        if let Some(ends) = ends.filter(|_| !self.has_ended) {
            let ends = excerpt(ends);
            self.warnings.once(Doubt::Ending, number, || {
                format!("the file ends without its last line, `{ends}`")
            });
        }
        Ok(false)
    }

    /// Refuses the board just completed if `following`, the text after it, goes on with a row.
    #[inline]
    pub fn check_following(&self, number: usize, following: &[u8]) -> Result<(), BoardError> {
        let start = following.trim_ascii_start();
        if self.layout.is_none() || start.first().is_none_or(u8::is_ascii_digit) {
            return Ok(());
        }
        let line = &start[..memchr::memchr2(b'\n', b'\r', start).unwrap_or(0)];
        if self.board.alphabet.is_blank(line) || !self.is_surplus_row(line) {
            return Ok(());
        }
        let skipped = &following[..following.len() - start.len()];
        let skipped = skipped
            .strip_prefix(b"\r\n")
            .or(skipped.strip_prefix(b"\n"))
            .filter(|_| {
                // The rest of a CR LF, not a blank line.
                start[line.len()] == b'\r'
            })
            .unwrap_or(skipped);
        Err(self.surplus_row(number + 1 + memchr::memchr_iter(b'\n', skipped).count()))
    }

    /// Ends a bare grid, and notes a line that may be a spreadsheet's empty row.
    fn blank_line(&mut self, number: usize, line: &[u8]) -> Result<bool, BoardError> {
        let is_complete = self.end_grid()?;
        let may_go_on = line.contains(&b'\t') || is_complete && self.board.rows < self.board.cols;
        if line.iter().any(|byte| b",;\"".contains(byte)) || self.grid.has_fields() && may_go_on {
            self.empty_row.get_or_insert(number);
        }
        Ok(is_complete)
    }

    /// Whether a bare grid has begun, and so ends here.
    fn end_grid(&mut self) -> Result<bool, BoardError> {
        if !self.grid.has_begun(&self.board) {
            return Ok(false);
        }
        self.grid.end(&mut self.board, &mut self.warnings)?;
        self.board_line = self.grid.line;
        let Board { rows, cols, .. } = self.board;
        let is_alike = self.boards_read == 0 || self.width_of_lone_rows == Some(cols);
        self.width_of_lone_rows = (rows == 1 && is_alike).then_some(cols);
        let last_width = std::mem::replace(&mut self.last_width, cols);
        if let Some(line) = self.empty_row.take().filter(|_| last_width == cols) {
            let cause = "this row is empty, so the rows above and below it were read as two boards";
            self.warnings.once(Doubt::EmptyRow, line, || cause.into());
        }
        self.warnings.check_shape(&self.board, self.board_line);
        self.warnings.check_labels(&self.board, self.board_line);
        Ok(true)
    }

    #[inline]
    fn grid_row(&mut self, number: usize, line: &[u8]) -> Result<(), BoardError> {
        self.grid.feed(&mut self.board, number, line).map_err(|fault| {
            let is_first = number == self.grid.line && !self.board.alphabet.has_numbers();
            if !is_first
                || fault.cause == EMPTY_CELL
                || !matches!(numbers(line), Ok(Some(_)))
                || self.is_row(line)
            {
                return fault;
            }
            let cause =
                format!("`{}` looks like a header, where a bare grid should start", quote(line));
            let unknown = fault.unknown.filter(|_| self.board.alphabet.has_digits());
            BoardError { cause, unknown, column: None, ..fault }
        })
    }

    #[inline]
    fn promised_row(&mut self, line: &[u8]) -> Result<bool, Fault> {
        let cols = self.board.cols();
        let digits = if self.board.alphabet.has_labels() && cols > 1 {
            Digits::Always
        } else {
            Digits::Exactly(cols)
        };
        let row = self.board.push_cells(line, digits).map_err(|fault| {
            if self.board.alphabet.has_digits()
                || self.board.layout().is_some()
                || !matches!(numbers(line), Ok(Some(_)))
            {
                return fault;
            }
            format!("`{}` is not a row: {}", quote(line), self.shortfall()).into()
        })?;
        row.check_edges(cols, &mut self.margins)?;
        if row.width != cols {
            let (found, header) = (counted(row.width, "cell"), self.board_line);
            return Err(format!(
                "this row has {found}, but the header on line {header} says {cols}"
            )
            .into());
        }
        self.rows_missing -= 1;
        if self.rows_missing == 0 {
            self.warnings.check_labels(&self.board, self.board_line);
        }
        Ok(self.rows_missing == 0)
    }

    /// Takes a line of a file with layers or margins.
    fn line_of_part(&mut self, line: &[u8]) -> Result<bool, Fault> {
        let Some(layout) = self.layout.clone() else { return Ok(false) };
        let (part, size) = (&layout.parts[self.part], self.board.size());
        let read = part.num_lines(size) - self.rows_missing;
        let pushed = match part {
            FilePart::Tiles => self.promised_row(line).map(drop),
            _ => self
                .board
                .push_part(part, read == 0, &String::from_utf8_lossy(line))
                .map_err(Fault::from),
        };
        if let Err(mut fault) = pushed {
            fault.cause = format!("{}: {}", self.shortfall(), fault.cause);
            return Err(fault);
        }
        self.rows_missing = part.num_lines(size) - read - 1;
        if self.rows_missing == 0
            && let Some(next) = layout.parts.get(self.part + 1)
        {
            (self.part, self.rows_missing) = (self.part + 1, next.num_lines(size));
        }
        if self.rows_missing == 0 && !layout.parts.contains(&FilePart::Tiles) {
            self.board.fill(layout.blank);
        }
        Ok(self.rows_missing == 0)
    }

    fn shortfall(&self) -> String {
        if let Some(layout) = self.board.layout() {
            let (part, size) = (&layout.parts[self.part], self.board.size());
            return format!(
                "expected {}",
                part.describe(part.num_lines(size) - self.rows_missing, size)
            );
        }
        let (header, rows) = (self.board_line, self.board.rows());
        let (promised, found) = (counted(rows, "row"), rows - self.rows_missing);
        format!("the header on line {header} says {promised}, but the board has {found}")
    }

    fn between_boards(&mut self, number: usize, line: &[u8]) -> Result<(), BoardError> {
        let fault = |cause: String| BoardError::new(number, cause);
        let Some(layout) = self.layout.as_deref() else { return Ok(()) };
        if self.has_ended || self.boards_promised == Some(self.boards_read) {
            if !self.has_ended && self.boards_read > 0 && self.is_surplus_row(line) {
                return Err(self.surplus_row(number));
            }
            if self.has_ended || !self.is_last_line(line) {
                let end =
                    if self.has_ended { "line that ends the file" } else { "last board announced" };
                self.warnings.once(Doubt::Ending, number, || {
                    format!("everything after the {end} is ignored")
                });
                self.has_stopped = true;
            }
            self.has_ended = true;
            return Ok(());
        }
        let found = numbers(line);
        self.has_begun |= !matches!(found, Ok(None));
        let found = found.map_err(fault)?;
        if found.as_ref().map_or_else(|| self.is_last_line(line), |_| found == self.last_numbers) {
            (self.has_begun, self.has_ended) = (true, true);
            return Ok(());
        }
        let Some(mut found) = found else { return self.not_numbers(number, line) };
        if self.header.is_empty() {
            self.board_line = number;
        } else {
            found.insert_many(0, self.header.drain(..));
        }
        if layout.is_loose && found.len() < layout.header.numbers() {
            self.header = found;
            return Ok(());
        }
        let size = |at: usize| usize::try_from(found[at].max(0)).unwrap_or(usize::MAX);
        if layout.is_counted && self.boards_promised.is_none() {
            if found.len() != 1 || found[0] < 0 {
                return Err(fault(format!(
                    "expected the number of boards, found `{}`",
                    quote(line)
                )));
            }
            self.boards_promised = Some(size(0));
            return Ok(());
        }
        let size_numbers = layout.header.size_numbers();
        if found.len() != layout.header.numbers() {
            return Err(fault(self.expected_header(line)));
        }
        let (rows, cols) = (size(0), size(size_numbers - 1));
        check_size(rows, cols).map_err(fault)?;
        (self.board.rows, self.board.cols) = (rows as u32, cols as u32);
        self.board.settings.extend_from_slice(&found[size_numbers..]);
        (self.rows_missing, self.margins) = (rows, None);
        if layout.has_parts() {
            (self.part, self.rows_missing) = (0, layout.parts[0].num_lines([rows, cols]));
            self.board.parts_mut().layout = self.layout.clone();
        }
        Ok(())
    }

    /// A line of words stands where a header should. Above the first header, that is a title.
    fn not_numbers(&mut self, number: usize, line: &[u8]) -> Result<(), BoardError> {
        let fault = |cause: String| BoardError::new(number, cause);
        let as_row = Board::empty(self.board.alphabet.clone()).push_cells(line, Digits::Never);
        let is_lettered = line.iter().any(|&byte| self.board.alphabet.is_label(byte.into()));
        match as_row {
            Err(cause) if !self.has_begun => {
                self.title.get_or_insert(cause.at(number));
                Ok(())
            }
            Ok(_) if !self.has_begun && is_lettered && self.lettered_titles < LONGEST_TITLE => {
                self.lettered_titles += 1;
                let cause = self.expected_header(line);
                self.title.get_or_insert(fault(cause));
                Ok(())
            }
            Ok(_) if self.boards_read > 0 && self.header.is_empty() => {
                Err(self.surplus_row(number))
            }
            Ok(_) if !self.has_begun && self.title.is_some() => {
                self.title.take().map_or(Ok(()), Err)
            }
            _ => Err(fault(self.expected_header(line))),
        }
    }

    fn expected_header(&self, line: &[u8]) -> String {
        let header =
            self.layout.as_ref().map(|layout| layout.header.describe()).unwrap_or_default();
        format!("expected the header `{header}`, found `{}`", quote(line))
    }

    fn is_last_line(&self, line: &[u8]) -> bool {
        let ends = self.layout.as_ref().and_then(|layout| layout.ends.as_ref());
        let line = String::from_utf8_lossy(line);
        ends.is_some_and(|ends| words(ends).eq(words(&line)))
    }

    fn is_row(&self, line: &[u8]) -> bool {
        Board::empty(self.board.alphabet.clone()).push_cells(line, Digits::Never).is_ok()
    }

    fn is_surplus_row(&self, line: &[u8]) -> bool {
        self.is_row(line) && matches!(numbers(line), Ok(None)) && !self.is_last_line(line)
    }

    fn surplus_row(&self, line: usize) -> BoardError {
        let header = self.board_line;
        BoardError::new(
            line,
            format!("the board has more rows than the header on line {header} says"),
        )
    }
}

fn quote(line: &[u8]) -> String {
    excerpt(String::from_utf8_lossy(line).trim())
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_spacing).filter(|word| !word.is_empty())
}

/// The numbers of a line that holds nothing else.
#[inline]
fn numbers(line: &[u8]) -> Result<Option<Numbers>, String> {
    if let [digit @ b'0'..=b'9'] = line {
        return Ok(Some(Numbers::from_slice(&[i64::from(digit - b'0')])));
    }
    let line = String::from_utf8_lossy(line);
    if !words(&line).all(is_number) {
        return Ok(None);
    }
    words(&line).map(parse_number).collect::<Result<_, _>>().map(Some)
}
