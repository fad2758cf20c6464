//! The lines of a board whose size is known: its rows, layers and margins.

use std::sync::Arc;

use super::asides::Commented;
use super::{Found, Grammar, doubts};
use crate::board::notation::numbers;
use crate::board::row::{Fault, Spelling};
use crate::board::split::Margins;
use crate::board::{Board, BoardError, FilePart, Layout, check_size};
use crate::text::{counted, quoted_line};

pub(super) struct Body {
    layout: Arc<Layout>,
    board: Board,
    /// Where the board begins.
    pub line: usize,
    /// The part being read, and the lines that it still lacks.
    part: usize,
    missing: usize,
    margins: Option<Margins>,
    /// The line of each row of tiles, for a model that expects something of them.
    row_lines: Vec<usize>,
}

impl Body {
    pub fn new(grammar: &Grammar, layout: &Arc<Layout>) -> Self {
        Self {
            layout: layout.clone(),
            board: Board::empty(grammar.alphabet.clone()),
            line: 0,
            part: 0,
            missing: 0,
            margins: None,
            row_lines: Vec::new(),
        }
    }

    #[inline]
    pub fn begin(&mut self, size: [i64; 2], settings: &[i64]) -> Result<(), String> {
        let [rows, cols] = size.map(|side| usize::try_from(side.max(0)).unwrap_or(usize::MAX));
        check_size(rows, cols)?;
        self.board.clear();
        self.row_lines.clear();
        (self.board.rows, self.board.cols) = (rows as u32, cols as u32);
        self.board.settings.extend_from_slice(settings);
        (self.part, self.missing, self.margins) =
            (0, self.layout.parts[0].num_lines([rows, cols]), None);
        if self.layout.has_parts() {
            self.board.parts_mut().layout = Some(self.layout.clone());
        }
        Ok(())
    }

    /// Whether a board has begun, and lacks lines.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.missing > 0
    }

    pub fn abandon(&mut self) {
        self.missing = 0;
    }

    /// Whether the board has taken the line. It passes over blank lines, comments and rulings.
    #[inline]
    pub fn feed(
        &mut self,
        grammar: &Grammar,
        number: usize,
        line: &[u8],
    ) -> Result<bool, BoardError> {
        if line.len() != self.board.cols()
            || self.layout.has_parts()
            || !grammar.alphabet.is_plain_row(line)
        {
            return self.feed_any(grammar, number, line);
        }
        self.board.symbols.extend_from_slice(line);
        self.advance(grammar, number);
        Ok(true)
    }

    fn feed_any(
        &mut self,
        grammar: &Grammar,
        number: usize,
        whole: &[u8],
    ) -> Result<bool, BoardError> {
        let part = &self.layout.parts[self.part];
        let line = match (part, grammar.uncommented(whole)) {
            (_, Commented::Text(line)) if line.len() == whole.len() => whole,
            // Any word is a label, so only prose is a comment here.
            (FilePart::Layer(_), _) if !grammar.ends_in_prose(whole) => whole,
            (_, Commented::Text(line)) => line,
            (FilePart::Tiles, Commented::Comment(widths))
                if widths.contains(&self.board.cols()) =>
            {
                whole
            }
            (_, Commented::Comment(_)) => return Ok(false),
        };
        let is_blank = grammar.alphabet.is_blank(line);
        let pushed = match part {
            FilePart::Tiles if is_blank && grammar.layouts.empty_field.is_none() => {
                return Ok(false);
            }
            FilePart::Tiles => self.push_row(grammar, line),
            _ if is_blank => return Ok(false),
            _ => {
                let begins = self.missing == part.num_lines(self.board.size());
                self.board
                    .push_part(part, begins, &String::from_utf8_lossy(line))
                    .map_err(Fault::from)
            }
        };
        match pushed {
            Ok(()) => self.advance(grammar, number),
            Err(_) if is_blank || grammar.is_ruling(line) && line.len() >= self.board.cols() => {
                return Ok(false);
            }
            Err(mut fault) => {
                if self.layout.has_parts() {
                    fault.cause = format!("{}: {}", self.shortfall(), fault.cause);
                }
                return Err(fault.at(number));
            }
        }
        Ok(true)
    }

    #[inline]
    fn advance(&mut self, grammar: &Grammar, number: usize) {
        if grammar.expectations.is_some() && self.layout.parts[self.part] == FilePart::Tiles {
            self.row_lines.push(number);
        }
        self.missing -= 1;
        if self.missing == 0
            && let Some(next) = self.layout.parts.get(self.part + 1)
        {
            (self.part, self.missing) = (self.part + 1, next.num_lines(self.board.size()));
        }
    }

    /// The width tells the spelling.
    #[inline]
    fn push_row(&mut self, grammar: &Grammar, line: &[u8]) -> Result<(), Fault> {
        let first = if self.board.cols() > 1 { Spelling::Packed } else { Spelling::Words };
        let Err(fault) = self.push_spelt(grammar, line, first) else { return Ok(()) };
        if grammar.spellings(first)[1..]
            .iter()
            .any(|&it| self.push_spelt(grammar, line, it).is_ok())
        {
            return Ok(());
        }
        if grammar.alphabet.has_digits()
            || self.layout.has_parts()
            || !matches!(numbers(line), Ok(Some(_)))
        {
            return Err(fault);
        }
        Err(format!("`{}` is not a row: {}", quoted_line(line), self.shortfall()).into())
    }

    #[inline]
    fn push_spelt(
        &mut self,
        grammar: &Grammar,
        line: &[u8],
        spelling: Spelling,
    ) -> Result<(), Fault> {
        let (cols, before, mut margins) =
            (self.board.cols(), self.board.symbols.len(), self.margins);
        let row = grammar.push_row(&mut self.board, line, spelling)?;
        let fits = row.check_edges(cols, &mut margins).and_then(|()| {
            if row.width == cols {
                return Ok(());
            }
            let (found, header) = (counted(row.width, "cell"), self.line);
            Err(format!("this row has {found}, but the header on line {header} says {cols}").into())
        });
        match fits {
            Ok(()) => self.margins = margins,
            Err(_) => self.board.truncate(before),
        }
        fits
    }

    /// Hands on the board, which has all its lines.
    #[inline]
    pub fn end(&mut self, grammar: &mut Grammar, found: &mut Found) -> Result<(), BoardError> {
        if !self.layout.parts.contains(&FilePart::Tiles) {
            self.board.fill(self.layout.blank);
        }
        let (board, line) = (&self.board, self.line);
        grammar
            .check(board)
            .map_err(|unmet| unmet.at(board, line, |row| self.row_lines.get(row).copied()))?;
        if let Some(cause) = doubts::mixed_labels(grammar, board, "judge") {
            return Err(BoardError::new(line, cause));
        }
        found.push_back((std::mem::replace(&mut self.board, grammar.blank()), line));
        Ok(())
    }

    /// What the open board lacks.
    pub fn shortfall(&self) -> String {
        let (part, size) = (&self.layout.parts[self.part], self.board.size());
        let read = part.num_lines(size) - self.missing;
        if self.layout.has_parts() {
            return format!("expected {}", part.describe(read, size));
        }
        format!(
            "the header on line {} says {}, but the board has {read}",
            self.line,
            counted(size[0], "row")
        )
    }
}
