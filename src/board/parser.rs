//! From lines to boards: bare grids, or a contest's file with its headers.

use std::sync::Arc;

use smallvec::SmallVec;

use super::alphabet::is_spacing;
use super::row::{is_number, parse_number};
use super::{Alphabet, Board, BoardError, check_size};
use crate::text::{counted, excerpt};

/// The line above each board of a contest file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    /// One number gives both rows and columns.
    pub is_square: bool,
    /// The names of the numbers that follow the size.
    pub settings: Vec<String>,
}

impl Header {
    fn size_numbers(&self) -> usize {
        if self.is_square { 1 } else { 2 }
    }

    fn describe(&self) -> String {
        let size = if self.is_square { "size" } else { "rows cols" };
        self.settings.iter().fold(size.to_owned(), |all, name| all + " " + name)
    }
}

/// How a contest file is laid out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub header: Header,
    /// The line after the last board.
    pub ends: Option<String>,
    /// The first line gives the number of boards.
    pub is_counted: bool,
}

type Numbers = SmallVec<[i64; 4]>;

/// Takes lines one at a time, so that its caller decides when to wait for input.
pub(super) struct Parser {
    /// None for bare grids.
    layout: Option<Arc<Layout>>,
    /// The numbers of the layout's last line, if it consists of numbers.
    last_numbers: Option<Numbers>,
    pub board: Board,
    pub board_line: usize,
    pub boards_read: usize,
    pub warnings: Vec<BoardError>,
    /// Whether a count, a header or the last line has been seen.
    pub has_begun: bool,
    /// The rest of the file is ignored.
    pub has_stopped: bool,
    has_ended: bool,
    boards_promised: Option<usize>,
    rows_missing: usize,
    /// What is wrong with the first title, should it turn out to be a row.
    title: Option<BoardError>,
    /// The width of the bare grids so far, while each is one row of it.
    width_of_lone_rows: Option<u32>,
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
            warnings: Vec::new(),
            has_begun: false,
            has_stopped: false,
            has_ended: false,
            boards_promised: None,
            rows_missing: 0,
            title: None,
            width_of_lone_rows: None,
        }
    }

    /// Whether this line completes `self.board`. The caller then takes or clears it.
    #[inline]
    pub fn feed(&mut self, number: usize, line: &[u8]) -> Result<bool, BoardError> {
        let fault = |cause| BoardError { line: number, cause };
        let is_blank = self.board.alphabet.is_blank(line);
        let is_complete = match self.layout {
            None if is_blank => self.end_grid(),
            None => self.grid_row(number, line).map(|()| false).map_err(fault)?,
            Some(_) if is_blank => false,
            Some(_) if self.rows_missing > 0 => self.promised_row(line).map_err(fault)?,
            Some(_) => self.between_boards(number, line).map(|()| false)?,
        };
        self.boards_read += usize::from(is_complete);
        Ok(is_complete)
    }

    /// Whether the end of the file, after line `number`, completes `self.board`.
    pub fn finish(&mut self, number: usize) -> Result<bool, BoardError> {
        let fault = |cause| BoardError { line: number.max(1), cause };
        if self.rows_missing > 0 {
            return Err(fault(format!("the file ends inside a board: {}", self.shortfall())));
        }
        let is_complete = self.layout.is_none() && self.end_grid();
        self.boards_read += usize::from(is_complete);
        if self.boards_read > 2 && self.width_of_lone_rows.is_some() {
            let cause = "each row was read as a board, because blank lines stand between them";
            self.warnings.push(fault(cause.into()));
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
            self.warnings.push(fault(format!("the file ends without its last line, `{ends}`")));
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

    /// Whether a bare grid has begun, and so ends here.
    fn end_grid(&mut self) -> bool {
        let Board { rows, cols, .. } = self.board;
        if rows > 0 {
            let is_alike = self.boards_read == 0 || self.width_of_lone_rows == Some(cols);
            self.width_of_lone_rows = (rows == 1 && is_alike).then_some(cols);
        }
        rows > 0
    }

    fn grid_row(&mut self, number: usize, line: &[u8]) -> Result<(), String> {
        if self.board.rows == 0 {
            self.board_line = number;
        }
        self.board.push_row(line).map_err(|cause| match numbers(line) {
            Ok(Some(_)) if self.board.rows == 0 && !self.is_row(line) => {
                format!("`{}` looks like a header, where a bare grid should start", quote(line))
            }
            _ => cause,
        })
    }

    #[inline]
    fn promised_row(&mut self, line: &[u8]) -> Result<bool, String> {
        match self.board.push_cells(line) {
            Ok(width) if width == self.board.cols() => {}
            Ok(width) => {
                let (found, header, cols) =
                    (counted(width, "cell"), self.board_line, self.board.cols);
                return Err(format!(
                    "this row has {found}, but the header on line {header} says {cols}"
                ));
            }
            Err(_) if matches!(numbers(line), Ok(Some(_))) && !self.board.alphabet.has_digits() => {
                return Err(format!("`{}` is not a row: {}", quote(line), self.shortfall()));
            }
            Err(cause) => return Err(cause),
        }
        self.rows_missing -= 1;
        Ok(self.rows_missing == 0)
    }

    fn shortfall(&self) -> String {
        let (header, rows) = (self.board_line, self.board.rows());
        let (promised, found) = (counted(rows, "row"), rows - self.rows_missing);
        format!("the header on line {header} says {promised}, but the board has {found}")
    }

    fn between_boards(&mut self, number: usize, line: &[u8]) -> Result<(), BoardError> {
        let fault = |cause| BoardError { line: number, cause };
        let Some(layout) = self.layout.as_deref() else { return Ok(()) };
        if self.has_ended || self.boards_promised == Some(self.boards_read) {
            if !self.has_ended && self.boards_read > 0 && self.is_surplus_row(line) {
                return Err(self.surplus_row(number));
            }
            if self.has_ended || !self.is_last_line(line) {
                let end =
                    if self.has_ended { "line that ends the file" } else { "last board announced" };
                self.warnings.push(fault(format!("everything after the {end} is ignored")));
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
        let Some(found) = found else { return self.not_numbers(number, line) };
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
        if found.len() != size_numbers + layout.header.settings.len() {
            return Err(fault(self.expected_header(line)));
        }
        let (rows, cols) = (size(0), size(size_numbers - 1));
        check_size(rows, cols).map_err(fault)?;
        (self.board.rows, self.board.cols) = (rows as u32, cols as u32);
        self.board.settings.extend_from_slice(&found[size_numbers..]);
        (self.board_line, self.rows_missing) = (number, rows);
        Ok(())
    }

    /// A line of words stands where a header should. Above the first header, that is a title.
    fn not_numbers(&mut self, number: usize, line: &[u8]) -> Result<(), BoardError> {
        let fault = |cause| BoardError { line: number, cause };
        let as_row = Board::empty(self.board.alphabet.clone()).push_cells(line);
        match as_row {
            Err(cause) if !self.has_begun => {
                self.title.get_or_insert(fault(cause));
                Ok(())
            }
            Ok(_) if self.boards_read > 0 => Err(self.surplus_row(number)),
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
        Board::empty(self.board.alphabet.clone()).push_cells(line).is_ok()
    }

    fn is_surplus_row(&self, line: &[u8]) -> bool {
        self.is_row(line) && matches!(numbers(line), Ok(None)) && !self.is_last_line(line)
    }

    fn surplus_row(&self, line: usize) -> BoardError {
        let header = self.board_line;
        BoardError {
            line,
            cause: format!("the board has more rows than the header on line {header} says"),
        }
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
