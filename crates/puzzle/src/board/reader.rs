//! Boards from a stream, one at a time and in constant memory.

use std::collections::VecDeque;
use std::io::Read;
use std::sync::Arc;

use super::doubts::Doubt;
use super::lines::{HEAD_BYTES, Lines};
use super::parser::Parser;
use super::trial::{Choice, Trial};
use super::{Alphabet, Board, BoardError, Layout};

/// How a file of boards is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum InputFormat {
    /// Bare grids with blank lines between them.
    Grid,
    /// The contest file that the model's `judge` statement describes.
    Judge,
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

/// Reads the boards of a file, and ends after the first fault. It comes from
/// [`Model::read_boards`](crate::model::Model::read_boards).
pub struct BoardReader<'a> {
    lines: Lines<'a>,
    lines_fed: usize,
    parser: Parser,
    /// Until the layout is known.
    trial: Option<Box<Trial>>,
    layout: Option<Arc<Layout>>,
    /// The lines of the trial, to be read again by the winner.
    replay: VecDeque<Vec<u8>>,
    is_done: bool,
}

impl<'a> BoardReader<'a> {
    #[doc(hidden)]
    pub fn new(
        source: impl Read + Send + 'a,
        alphabet: &Arc<Alphabet>,
        layout: Option<Arc<Layout>>,
    ) -> Self {
        Self {
            lines: Lines::new(source),
            lines_fed: 0,
            parser: Parser::new(alphabet.clone(), layout.clone()),
            trial: layout.as_ref().map(|layout| Box::new(Trial::new(alphabet, layout))),
            layout,
            replay: VecDeque::new(),
            is_done: false,
        }
    }

    /// Sets the format, which is otherwise told from the first lines. Call it before reading.
    /// A model that describes no contest file reads only bare grids, and one with layers or margins none.
    #[must_use]
    pub fn format(mut self, format: InputFormat) -> Self {
        if format == InputFormat::Grid
            && self.layout.as_ref().is_some_and(|layout| layout.has_parts())
        {
            return self;
        }
        let layout = self.layout.clone().filter(|_| format == InputFormat::Judge);
        self.begin(Choice { layout, doubt: None });
        self
    }

    /// What was odd in the lines read so far, or may have been meant otherwise. Each kind is named once.
    pub fn warnings(&self) -> &[BoardError] {
        &self.parser.warnings.all
    }

    /// Whether the boards come from a contest's file, which is made to hold many.
    #[doc(hidden)]
    pub fn is_contest(&self) -> bool {
        self.parser.layout.as_ref().is_some_and(|layout| layout.is_contest())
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

    fn begin(&mut self, Choice { layout, doubt }: Choice) {
        self.parser = Parser::new(self.parser.board.alphabet.clone(), layout);
        self.trial = None;
        if let Some(doubt) = doubt {
            let blank =
                self.replay.iter().take_while(|line| self.parser.board.alphabet.is_blank(line));
            self.parser.warnings.once(Doubt::Header, blank.count() + 1, || doubt.into());
        }
    }

    /// Puts the next board in `board`, reusing its buffers, if its lines are at hand. It never blocks.
    #[doc(hidden)]
    pub fn poll(&mut self, board: &mut Board) -> Result<Polled, BoardError> {
        if self.is_done {
            return Ok(Polled::End);
        }
        if self.trial.is_some() {
            match self.try_layouts() {
                Some(choice) => self.begin(choice),
                None => return Ok(Polled::Pending),
            }
        }
        let polled = self.parse().inspect_err(|_| self.is_done = true)?;
        if let Polled::Board(_) = polled {
            std::mem::swap(board, &mut self.parser.board);
            self.parser.board.clear();
            if !Arc::ptr_eq(&board.alphabet, &self.parser.board.alphabet) {
                self.parser.board.alphabet = board.alphabet.clone();
            }
        }
        Ok(polled)
    }

    /// Reads from the source once, after [`Polled::Pending`]. This may block.
    #[doc(hidden)]
    pub fn fill(&mut self) -> Result<(), BoardError> {
        self.lines.fill().map_err(|error| {
            self.is_done = true;
            BoardError::new(self.lines_fed + self.replay.len() + 1, error.to_string())
        })
    }

    fn parse(&mut self) -> Result<Polled, BoardError> {
        while !self.parser.has_stopped {
            let replayed = self.replay.pop_front();
            let Some(line) = replayed.as_deref().or_else(|| self.lines.next_buffered()) else {
                if self.lines.is_exhausted() {
                    break;
                }
                return Ok(Polled::Pending);
            };
            self.lines_fed += 1;
            if self.parser.feed(self.lines_fed, line)? {
                if self.replay.is_empty() {
                    self.parser.check_following(self.lines_fed, self.lines.unread())?;
                }
                return Ok(Polled::Board(self.parser.board_line));
            }
        }
        self.is_done = true;
        let is_complete = self.parser.finish(self.lines_fed)?;
        Ok(if is_complete { Polled::Board(self.parser.board_line) } else { Polled::End })
    }

    /// The layout, once the lines at hand tell it.
    fn try_layouts(&mut self) -> Option<Choice> {
        let trial = self.trial.as_mut()?;
        while let Some(line) = self.lines.next_buffered() {
            self.replay.push_back(line.to_vec());
            if let Some(choice) = trial.feed(self.replay.len(), line) {
                return Some(choice);
            }
        }
        self.lines.is_exhausted().then(|| trial.finish(self.replay.len()))
    }
}

impl Iterator for BoardReader<'_> {
    type Item = Result<Board, BoardError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut board = Board::empty(self.parser.board.alphabet.clone());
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
