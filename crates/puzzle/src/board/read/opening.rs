//! Whether a file has headers, keys or neither. Where digits are tiles, a header may be a row, so the file is read both
//! ways until one of them fails.

use std::sync::Arc;

use super::asides::Commented;
use super::bare::Bare;
use super::doubts::size;
use super::headed::Headed;
use super::keyed::{Keyed, key_of};
use super::{Found, Grammar, Parser};
use crate::board::{BoardError, Layout};

/// A parser, and what it has made of the lines so far.
pub(super) struct Reading {
    pub parser: Parser,
    pub found: Found,
    pub fault: Option<BoardError>,
}

impl Reading {
    fn new(parser: Parser) -> Self {
        Self { parser, found: Found::new(), fault: None }
    }

    fn feed(&mut self, grammar: &mut Grammar, line: (usize, Option<&[u8]>)) {
        if self.fault.is_none() {
            self.fault = self.parser.feed(grammar, &mut self.found, line).err();
        }
    }

    fn has_board(&self) -> bool {
        !self.found.is_empty()
    }
}

pub(super) struct Opening {
    layout: Arc<Layout>,
    headed: Reading,
    /// None where a board has layers or margins.
    bare: Option<Reading>,
    /// The first header's width as a row, if it is one.
    header_width: Option<usize>,
    /// Whether a line of the first board has had no separators between its cells, and whether one has.
    spacings: [bool; 2],
    /// The first header's width if its empty fields are cells. That counts once a later line has some too.
    padded_width: Option<usize>,
}

enum Choice {
    Headed,
    Bare,
    Neither(BoardError),
}

impl Opening {
    pub fn new(grammar: &Grammar, layout: &Arc<Layout>) -> Self {
        Self {
            layout: layout.clone(),
            headed: Reading::new(Parser::Headed(Box::new(Headed::new(grammar, layout)))),
            bare: (!layout.has_parts()).then(|| Reading::new(Parser::Bare(Box::<Bare>::default()))),
            header_width: None,
            spacings: [false; 2],
            padded_width: None,
        }
    }

    fn parser(&self) -> &Headed {
        let Parser::Headed(parser) = &self.headed.parser else { unreachable!("it is made so") };
        parser
    }

    /// The reading to go on with, if this line or the end of the file settles it.
    pub fn feed(
        &mut self,
        grammar: &mut Grammar,
        number: usize,
        line: Option<&[u8]>,
    ) -> Option<Reading> {
        let (had_begun, had_board) = (self.parser().has_begun, self.headed.has_board());
        if !had_begun && line.is_some_and(|line| key_of(grammar, line).is_some()) {
            let mut keyed =
                Reading::new(Parser::Keyed(Box::new(Keyed::new(grammar, &self.layout))));
            keyed.feed(grammar, (number, line));
            return Some(keyed);
        }
        self.headed.feed(grammar, (number, line));
        self.bare.iter_mut().for_each(|bare| bare.feed(grammar, (number, line)));
        if let Some(Commented::Text(line)) = line.map(|line| grammar.uncommented(line))
            && self.parser().has_begun
            && !had_board
        {
            let in_fields = grammar.width_with_empty_fields(line);
            if !had_begun {
                (self.header_width, self.padded_width) =
                    (grammar.width_as_row(line).ok(), in_fields);
            } else if in_fields.is_some() && in_fields == self.padded_width {
                self.header_width = self.header_width.and(in_fields);
            }
            let words = grammar.alphabet.words(&String::from_utf8_lossy(line)).take(2).count();
            self.spacings[usize::from(words > 1 || in_fields.is_some())] |= words > 0;
        }
        let choice = self.choose(grammar, line.is_none())?;
        let rest = Reading::new(Parser::Bare(Box::default()));
        Some(match choice {
            Choice::Headed => std::mem::replace(&mut self.headed, rest),
            Choice::Bare => self.bare.take().unwrap_or(rest),
            Choice::Neither(fault) => Reading { fault: Some(fault), ..rest },
        })
    }

    fn choose(&self, grammar: &Grammar, is_at_end: bool) -> Option<Choice> {
        let (headed, parser) = (&self.headed, self.parser());
        let Some(bare) = &self.bare else {
            return (parser.has_begun || headed.fault.is_some()).then_some(Choice::Headed);
        };
        // A line that is spelt unlike the rows below it is not one of them.
        let may_be_row = match headed.found.front() {
            Some((board, _)) => {
                self.header_width == Some(board.cols()) && self.spacings != [true; 2]
            }
            None if !parser.has_begun => true,
            None => {
                self.header_width.is_some()
                    || headed.fault.is_some() && grammar.alphabet.has_digits()
            }
        };
        match (&headed.fault, &bare.fault) {
            _ if !may_be_row => Some(Choice::Headed),
            (Some(fault), Some(other)) => Some(self.likelier(fault, other)),
            (Some(_), None) => (bare.has_board() || is_at_end).then_some(Choice::Bare),
            (None, _) if !parser.has_begun => bare.has_board().then_some(Choice::Bare),
            (None, Some(_)) => (headed.has_board() || is_at_end).then_some(Choice::Headed),
            (None, None) => (is_at_end || parser.has_stopped).then(|| self.of_both(bare)),
        }
    }

    /// Of two faults, that of the reading which the file bears out.
    fn likelier(&self, fault: &BoardError, other: &BoardError) -> Choice {
        let parser = self.parser();
        let is_unexpected = parser.was_whole && !self.headed.has_board();
        let is_header = parser.is_borne_out
            && (self.header_width.is_none() || is_unexpected || fault.line >= other.line);
        // Where both readings are possible, no board of either is answered.
        match &parser.misspelt {
            Some(misspelt) if misspelt.line == other.line => Choice::Neither(misspelt.clone()),
            _ if is_header
                || parser.has_begun && self.header_width.is_none() && fault.line > other.line =>
            {
                Choice::Neither(fault.clone())
            }
            _ if self.headed.has_board() => Choice::Neither(other.clone()),
            _ => Choice::Bare,
        }
    }

    /// The whole file reads both ways. A header counts for more in the model's own form, over a wide board, or where
    /// further ones fit.
    fn of_both(&self, bare: &Reading) -> Choice {
        let (Some((board, line)), Some((other, _))) =
            (self.headed.found.front(), bare.found.front())
        else {
            return Choice::Headed;
        };
        if self.parser().was_loose && (board.rows() == 1 || board.cols() == 1) {
            return Choice::Bare;
        }
        if other.rows() == 1 || other.cols() == 1 || self.headed.found.len() > bare.found.len() {
            return Choice::Headed;
        }
        let advice = if self.parser().was_loose {
            "write the header in full"
        } else {
            "add `--input judge`"
        };
        let cause = format!(
            "this line may be the header of a board of {}, or the first row of one of {}; {advice} for the first, or \
             add `--input grid`",
            size(board),
            size(other)
        );
        Choice::Neither(BoardError::new(*line, cause))
    }
}
