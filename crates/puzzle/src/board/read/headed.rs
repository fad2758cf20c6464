//! Files with a header above each board: a contest's, or a collection's.

use std::sync::Arc;

use smallvec::SmallVec;

use super::asides::{Commented, is_excel_hint};
use super::body::Body;
use super::{Found, Grammar, InputFormat, no_board};
use crate::board::notation::{Numbers, is_number, numbers, plain_words};
use crate::board::row::Spelling;
use crate::board::{BoardError, Layout};
use crate::text::{counted, excerpt, quoted_line};

/// More lines of letters than this, which could be labels, are no title.
const LONGEST_TITLE: usize = 3;

pub(super) struct Headed {
    layout: Arc<Layout>,
    /// Whether a header may leave out its parameters, give one side for a square, or take several lines.
    is_loose: bool,
    /// The numbers of the layout's last line, if it consists of numbers.
    last_numbers: Option<Numbers>,
    body: Body,
    /// The numbers of a loose header, until the next line tells what they mean.
    header: Numbers,
    boards_read: usize,
    boards_promised: Option<usize>,
    /// The width of the last board.
    cols: usize,
    /// Whether a count, a header or the last line has been seen.
    pub has_begun: bool,
    /// Whether a header has been complete on one line, or has been borne out by a row.
    pub is_borne_out: bool,
    /// Whether a board has had all its lines, whatever the model made of it.
    pub was_whole: bool,
    /// Whether a header has had another form than the model's own.
    pub was_loose: bool,
    has_ended: bool,
    /// The rest of the file is ignored.
    pub has_stopped: bool,
    /// What is wrong with the first title since the last board, should no header follow.
    title: Option<BoardError>,
    lettered_titles: usize,
    /// The same for one that begins as a header does.
    pub misspelt: Option<BoardError>,
}

impl Headed {
    pub fn new(grammar: &Grammar, layout: &Arc<Layout>) -> Self {
        Self {
            layout: layout.clone(),
            is_loose: !layout.is_contest() && grammar.format != Some(InputFormat::Judge),
            last_numbers: layout
                .ends
                .as_ref()
                .and_then(|ends| numbers(ends.as_bytes()).ok().flatten()),
            body: Body::new(grammar, layout),
            header: Numbers::new(),
            boards_read: 0,
            boards_promised: None,
            cols: 0,
            has_begun: false,
            is_borne_out: false,
            was_whole: false,
            was_loose: false,
            has_ended: false,
            has_stopped: false,
            title: None,
            lettered_titles: 0,
            misspelt: None,
        }
    }

    #[inline]
    pub fn feed(
        &mut self,
        grammar: &mut Grammar,
        found: &mut Found,
        number: usize,
        line: &[u8],
    ) -> Result<(), BoardError> {
        let is_taken = if self.body.is_open() {
            self.body.feed(grammar, number, line)
        } else if self.header.is_empty() {
            self.between_boards(grammar, number, line).map(|()| false)
        } else {
            self.after_loose_header(grammar, number, line)
        };
        if is_taken.map_err(|fault| self.misspelt.clone().unwrap_or(fault))? && !self.body.is_open()
        {
            self.was_whole = true;
            self.body.end(grammar, found)?;
            (self.boards_read, self.misspelt) = (self.boards_read + 1, None);
            self.cols = found.back().map_or(0, |(board, _)| board.cols());
        }
        Ok(())
    }

    /// Takes the end of the file, after line `number`.
    pub fn finish(&mut self, number: usize) -> Result<(), BoardError> {
        let cause = if self.body.is_open() {
            format!("the file ends inside a board: {}", self.body.shortfall())
        } else if !self.header.is_empty() {
            "the file ends inside a header".into()
        } else if let Some(promised) =
            self.boards_promised.filter(|&count| count > self.boards_read)
        {
            format!(
                "the file ends after {} of the {} it announces",
                self.boards_read,
                counted(promised, "board")
            )
        } else {
            let nothing = (!self.has_begun).then(|| no_board(number));
            return self.misspelt.clone().or(self.title.take()).or(nothing).map_or(Ok(()), Err);
        };
        Err(self.misspelt.clone().unwrap_or(BoardError::new(number, cause)))
    }

    /// Refuses the board just completed if `following`, the text after it, goes on with a row.
    #[inline]
    pub fn check_following(
        &self,
        grammar: &Grammar,
        number: usize,
        following: &[u8],
    ) -> Result<(), BoardError> {
        let start = following.trim_ascii_start();
        if self.body.is_open() || !self.header.is_empty() {
            return Ok(());
        }
        if start
            .first()
            .is_none_or(|first| first.is_ascii_digit() && !grammar.alphabet.has_digits())
        {
            return Ok(());
        }
        let line = &start[..memchr::memchr2(b'\n', b'\r', start).unwrap_or(0)];
        if grammar.alphabet.is_blank(line) || !self.is_surplus_row(grammar, line) {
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

    #[inline]
    fn between_boards(
        &mut self,
        grammar: &Grammar,
        number: usize,
        line: &[u8],
    ) -> Result<(), BoardError> {
        let fault = |cause: String| BoardError::new(number, cause);
        let Some(line) = content(grammar, number, line) else { return Ok(()) };
        if self.has_ended || self.boards_promised == Some(self.boards_read) {
            return self.after_last_board(grammar, number, line);
        }
        let found = numbers(line);
        self.has_begun |= !matches!(found, Ok(None));
        let found = found.map_err(fault)?;
        if found.as_ref().map_or_else(|| self.is_last_line(line), |_| found == self.last_numbers) {
            (self.has_begun, self.has_ended, self.title, self.misspelt) = (true, true, None, None);
            return Ok(());
        }
        let Some(found) = found else { return self.not_numbers(grammar, number, line) };
        (self.body.line, self.title) = (number, None);
        if self.layout.is_counted && self.boards_promised.is_none() {
            let count =
                found.first().filter(|_| found.len() == 1).and_then(|&it| usize::try_from(it).ok());
            let cause =
                || fault(format!("expected the number of boards, found `{}`", quoted_line(line)));
            self.boards_promised = Some(count.ok_or_else(cause)?);
            return Ok(());
        }
        let wanted = self.layout.header.numbers();
        self.is_borne_out |= found.len() <= wanted && found.len() >= wanted.min(2);
        let has_gap = || {
            grammar.layouts.empty_field.is_some()
                && grammar.alphabet.split(&String::from_utf8_lossy(line)).is_err()
        };
        if found.len() > wanted || found.len() < wanted && !self.is_loose || has_gap() {
            return Err(fault(self.expected_header(line)));
        }
        self.take_header(found).map_err(fault)
    }

    #[inline]
    fn take_header(&mut self, header: Numbers) -> Result<(), String> {
        if header.len() < self.layout.header.numbers() {
            (self.header, self.was_loose) = (header, true);
            return Ok(());
        }
        let last = usize::from(!self.layout.header.is_square);
        self.body.begin([header[0], header[last]], &header[last + 1..])
    }

    /// The line is the first of the board, in a form of the header that it fits, or else more of the header.
    fn after_loose_header(
        &mut self,
        grammar: &Grammar,
        number: usize,
        line: &[u8],
    ) -> Result<bool, BoardError> {
        let (header, own) = (std::mem::take(&mut self.header), &self.layout.header);
        // The place of the number of columns: 0 for a square.
        let fits =
            |&last: &usize| [0, own.settings.len()].map(|it| last + 1 + it).contains(&header.len());
        let mut forms: SmallVec<[_; 2]> =
            (0..=usize::from(!own.is_square)).rev().filter(fits).collect();
        forms.sort_by_key(|&last| header[last] == 1);
        let mut first_fault = None;
        for last in forms {
            let begun = self.body.begin([header[0], header[last]], &header[last + 1..]);
            let begun = begun.map_err(|cause| BoardError::new(self.body.line, cause));
            match begun.and_then(|()| self.body.feed(grammar, number, line)) {
                Ok(true) => {
                    self.is_borne_out |= header[last] > 1;
                    return Ok(true);
                }
                Ok(false) => {
                    self.body.abandon();
                    self.header = header;
                    return Ok(false);
                }
                Err(fault) => _ = first_fault.get_or_insert(fault),
            }
            self.body.abandon();
        }
        let Some(line) = content(grammar, number, line) else {
            self.header = header;
            return Ok(false);
        };
        let more = numbers(line).ok().flatten().filter(|_| !self.layout.has_parts());
        match more.filter(|more| header.len() + more.len() <= own.numbers()) {
            Some(more) => {
                let taken = self.take_header(header.into_iter().chain(more).collect());
                taken
                    .map(|()| false)
                    .map_err(|cause| first_fault.unwrap_or(BoardError::new(number, cause)))
            }
            None => {
                Err(first_fault
                    .unwrap_or_else(|| BoardError::new(number, self.expected_header(line))))
            }
        }
    }

    /// A contest's solution would read no further. Words are passed over as it would, but more boards may be meant.
    fn after_last_board(
        &mut self,
        grammar: &Grammar,
        number: usize,
        line: &[u8],
    ) -> Result<(), BoardError> {
        if !self.has_ended && self.boards_read > 0 && self.is_surplus_row(grammar, line) {
            return Err(self.surplus_row(number));
        }
        let end = if self.has_ended { "line that ends the file" } else { "last board announced" };
        self.has_ended = true;
        if self.is_last_line(line) {
            return Ok(());
        }
        self.has_stopped = true;
        if !grammar.has_doubts()
            || matches!(numbers(line), Ok(None)) && grammar.width_as_row(line).is_err()
        {
            return Ok(());
        }
        let cause = format!(
            "this follows the {end}, and may be further boards or no input; give those a file of their own, or add \
             `--input judge` to stop here"
        );
        Err(BoardError::new(number, cause))
    }

    /// A line of words stands where a header should. Above the first header that is a title, and in a collection
    /// above any.
    fn not_numbers(
        &mut self,
        grammar: &Grammar,
        number: usize,
        line: &[u8],
    ) -> Result<(), BoardError> {
        let fault = BoardError::new(number, self.expected_header(line));
        let is_lettered = line.iter().any(|&byte| grammar.alphabet.is_label(byte.into()));
        let is_prose = !self.layout.is_contest() && grammar.is_title(line);
        let as_row = grammar.width_as_row(line).err().map(|fault| fault.at(number));
        if !self.has_begun && !is_prose && as_row.is_some() {
            self.misspelt = self.misspelt.take().or_else(|| self.as_misspelt(&fault, line));
        }
        let title = match as_row {
            _ if self.has_begun && is_prose => fault,
            Some(as_row) if !self.has_begun => as_row,
            None if !self.has_begun && is_lettered && self.lettered_titles < LONGEST_TITLE => {
                self.lettered_titles += 1;
                fault
            }
            None if self.boards_read > 0 => return Err(self.surplus_row(number)),
            _ => return Err(self.title.take().unwrap_or(fault)),
        };
        self.title.get_or_insert(title);
        Ok(())
    }

    /// What is wrong with a line as a header, if it begins as one and is about as long.
    fn as_misspelt(&self, fault: &BoardError, line: &[u8]) -> Option<BoardError> {
        let text = String::from_utf8_lossy(line);
        let words: Vec<_> = plain_words(&text).collect();
        let letters = text.chars().filter(|it| it.is_alphabetic()).count();
        let is_near = words.len() <= self.layout.header.numbers() + 1
            && words[0].starts_with(|it: char| it.is_ascii_digit())
            && text.chars().all(|it| {
                it.is_alphanumeric() || it == '×' || !it.is_ascii_graphic() || ",;\"".contains(it)
            })
            && letters <= 2;
        let stray = words.iter().find(|word| !is_number(word)).filter(|_| is_near)?;
        Some(BoardError::new(
            fault.line,
            format!("{}: `{}` is not a whole number", fault.cause, excerpt(stray)),
        ))
    }

    fn expected_header(&self, line: &[u8]) -> String {
        format!(
            "expected the header `{}`, found `{}`",
            self.layout.header.describe(),
            quoted_line(line)
        )
    }

    fn is_last_line(&self, line: &[u8]) -> bool {
        let line = String::from_utf8_lossy(line);
        self.layout.ends.as_ref().is_some_and(|ends| plain_words(ends).eq(plain_words(&line)))
    }

    /// Whether a line after a board is a row, and can be nothing else.
    fn is_surplus_row(&self, grammar: &Grammar, line: &[u8]) -> bool {
        let is_row = match numbers(line) {
            Ok(Some(found)) if found.len() <= self.layout.header.numbers() => {
                found.len() == 1 && self.cols > 3 && line.trim_ascii().len() == self.cols
            }
            Ok(None) => {
                grammar.width(line, Spelling::Packed).is_ok()
                    && !grammar.is_title(line)
                    && !grammar.is_ruling(line)
            }
            _ => true,
        };
        is_row && !self.is_last_line(line)
    }

    fn surplus_row(&self, line: usize) -> BoardError {
        let header = self.body.line;
        BoardError::new(
            line,
            format!("the board has more rows than the header on line {header} says"),
        )
    }
}

/// A line between boards without its comment, unless nothing is left.
#[inline]
fn content<'a>(grammar: &Grammar, number: usize, line: &'a [u8]) -> Option<&'a [u8]> {
    let Commented::Text(line) = grammar.uncommented(line) else { return None };
    let is_frame = || grammar.is_ruling(line) && grammar.width(line, Spelling::Words).is_err();
    (!grammar.alphabet.is_blank(line) && !is_excel_hint(number, line) && !is_frame())
        .then_some(line)
}
