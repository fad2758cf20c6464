//! Boards from a stream, one at a time.
//!
//! Each layout has a parser. A reading counts only if its board meets what the model expects, and where two readings
//! are left, the file is refused.

mod asides;
mod bare;
mod block;
mod body;
mod doubts;
mod gaps;
mod grammar;
mod headed;
mod keyed;
mod one_line;
mod opening;

use std::collections::VecDeque;
use std::io::Read;

use bare::Bare;
pub(crate) use grammar::{Grammar, Unmet};
use headed::Headed;
use keyed::Keyed;
use opening::Opening;

use super::lines::{HEAD_BYTES, Lines};
use super::{Board, BoardError};

/// How a file of boards is laid out. Naming it settles what would else have two readings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum InputFormat {
    /// Bare grids: a row on each line, and blank lines between boards.
    Grid,
    /// The contest file that the model's `judge` statement describes.
    Judge,
    /// Bare grids in which each character is a cell.
    Packed,
    /// A square board on each line.
    Lines,
    /// Boards as `generate` prints them, taken as they stand whatever the model expects.
    Stored,
}

/// What [`BoardReader::poll`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Polled {
    /// A board, which began on this line.
    Board(usize),
    /// Nothing yet: the source must be read first.
    Pending,
    End,
}

/// Boards that are read and not yet handed out, each with its first line.
type Found = VecDeque<(Board, usize)>;

enum Parser {
    Opening(Box<Opening>),
    Bare(Box<Bare>),
    Headed(Box<Headed>),
    Keyed(Box<Keyed>),
}

impl Parser {
    fn new(grammar: &Grammar) -> Self {
        match (&grammar.header, grammar.format) {
            (Some(layout), None) => Self::Opening(Box::new(Opening::new(grammar, layout))),
            (Some(layout), Some(format)) if format == InputFormat::Judge || layout.has_parts() => {
                Self::Headed(Box::new(Headed::new(grammar, layout)))
            }
            _ => Self::Bare(Box::default()),
        }
    }

    /// Takes line `number` or, without a `line`, the end of the file after it.
    #[inline]
    fn feed(
        &mut self,
        grammar: &mut Grammar,
        found: &mut Found,
        (number, line): (usize, Option<&[u8]>),
    ) -> Result<(), BoardError> {
        match (&mut *self, line) {
            (Self::Headed(parser), Some(line)) => parser.feed(grammar, found, number, line),
            (Self::Headed(parser), None) => parser.finish(number),
            (Self::Bare(parser), Some(line)) => parser.feed(grammar, found, number, line),
            (Self::Bare(parser), None) => parser.finish(grammar, found, number),
            (Self::Keyed(parser), Some(line)) => parser.feed(grammar, found, number, line),
            (Self::Keyed(parser), None) => parser.finish(grammar, found),
            (Self::Opening(opening), _) => {
                let Some(chosen) = opening.feed(grammar, number, line) else { return Ok(()) };
                (*self, *found) = (chosen.parser, chosen.found);
                chosen.fault.map_or(Ok(()), Err)
            }
        }
    }
}

/// Reads the boards of a file, and ends after the first fault. It comes from
/// [`Model::read_boards`](crate::model::Model::read_boards).
pub struct BoardReader<'a> {
    lines: Lines<'a>,
    lines_fed: usize,
    grammar: Grammar,
    parser: Parser,
    found: Found,
    /// It follows the boards that were found before it.
    fault: Option<BoardError>,
    is_done: bool,
    warnings: Vec<BoardError>,
}

impl<'a> BoardReader<'a> {
    pub(crate) fn new(source: impl Read + Send + 'a, grammar: Grammar) -> Self {
        Self {
            lines: Lines::new(source),
            lines_fed: 0,
            parser: Parser::new(&grammar),
            grammar,
            found: Found::new(),
            fault: None,
            is_done: false,
            warnings: Vec::new(),
        }
    }

    /// Sets the format, which is otherwise told from the file. Call it before reading.
    /// A model that describes no contest file reads only bare grids, and one with layers or margins none.
    #[must_use]
    pub fn format(mut self, format: InputFormat) -> Self {
        let has_parts = self.grammar.header.as_ref().is_some_and(|layout| layout.has_parts());
        if !has_parts || matches!(format, InputFormat::Judge | InputFormat::Stored) {
            self.grammar.choose(format);
            self.parser = Parser::new(&self.grammar);
        }
        self
    }

    /// The parameters that the boards so far left to their defaults. Each is named once.
    pub fn warnings(&self) -> &[BoardError] {
        &self.warnings
    }

    /// The beginning of the text, as far as it has been read.
    #[doc(hidden)]
    pub fn head(&self) -> &[u8] {
        &self.lines.head
    }

    /// Whether the source, which is another reader's [`head`](Self::head) of this length, has no fault
    /// but for being cut off.
    #[doc(hidden)]
    pub fn starts_well(mut self, length: usize) -> bool {
        let fault = self.find_map(Result::err);
        let lines = memchr::memchr_iter(b'\n', self.head()).count();
        fault.is_none_or(|fault| length == HEAD_BYTES && lines > 2 && fault.line >= lines)
    }

    /// Puts the next board in `board`, reusing its buffers, if its lines are at hand. It never blocks.
    #[doc(hidden)]
    pub fn poll(&mut self, board: &mut Board) -> Result<Polled, BoardError> {
        while self.found.is_empty() && !self.is_done {
            let is_exhausted = self.lines.is_exhausted();
            let line = self.lines.next_buffered();
            if line.is_none() && !is_exhausted {
                return Ok(Polled::Pending);
            }
            (self.lines_fed, self.is_done) =
                (self.lines_fed + usize::from(line.is_some()), line.is_none());
            let fed =
                self.parser.feed(&mut self.grammar, &mut self.found, (self.lines_fed.max(1), line));
            if let Err(fault) = fed.and_then(|()| self.check_following()) {
                (self.fault, self.is_done) = (Some(fault), true);
            }
        }
        let Some((next, line)) = self.found.pop_front() else {
            return self.fault.take().map_or(Ok(Polled::End), Err);
        };
        let is_left_out = |&mut (at, _): &mut (usize, _)| at >= next.settings.len();
        for (_, note) in self.grammar.defaults.extract_if(.., is_left_out) {
            self.warnings.push(BoardError::new(line, note));
        }
        self.grammar.recycle(std::mem::replace(board, next));
        Ok(Polled::Board(line))
    }

    /// Takes back a board under a header if the text at hand goes on with a row of it.
    #[inline]
    fn check_following(&mut self) -> Result<(), BoardError> {
        let Parser::Headed(parser) = &self.parser else { return Ok(()) };
        self.is_done |= parser.has_stopped;
        if self.found.is_empty() {
            return Ok(());
        }
        parser.check_following(&self.grammar, self.lines_fed, self.lines.unread()).inspect_err(
            |_| {
                self.found.pop_back();
            },
        )
    }

    /// Reads from the source once, after [`Polled::Pending`]. This may block.
    #[doc(hidden)]
    pub fn fill(&mut self) -> Result<(), BoardError> {
        self.lines.fill().map_err(|error| {
            self.is_done = true;
            BoardError::new(self.lines_fed + 1, error.to_string())
        })
    }
}

impl Iterator for BoardReader<'_> {
    type Item = Result<Board, BoardError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut board = Board::empty(self.grammar.alphabet.clone());
        loop {
            let step = match self.poll(&mut board) {
                Ok(Polled::Board(_)) => return Some(Ok(board)),
                Ok(Polled::End) => return None,
                Ok(Polled::Pending) => self.fill(),
                Err(fault) => Err(fault),
            };
            if let Err(fault) = step {
                return Some(Err(fault));
            }
        }
    }
}

impl Grammar {
    /// The one board that these lines hold. Unless it has layers or margins, they are its rows.
    pub fn only_board(
        mut self,
        lines: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Board, BoardError> {
        self.header.take_if(|layout| !layout.has_parts());
        self.lines_are_rows = true;
        let (mut parser, mut found, mut last) = (Parser::new(&self), Found::new(), 1);
        for (number, line) in (1..).zip(lines) {
            parser.feed(&mut self, &mut found, (number, Some(line.as_ref().as_bytes())))?;
            last = number;
        }
        parser.feed(&mut self, &mut found, (last, None))?;
        match (found.pop_front(), found.pop_front()) {
            (Some((board, _)), None) => Ok(board),
            (_, Some((_, line))) => {
                Err(BoardError::new(line, "these lines hold several boards".into()))
            }
            (None, _) => Err(no_board(1)),
        }
    }
}

fn no_board(line: usize) -> BoardError {
    BoardError::new(line, "there is no board".into())
}
