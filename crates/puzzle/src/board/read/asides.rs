//! Lines that hold no cells: comments, titles, and the rules between the bands of a board.
//!
//! A row with a slip in it must never pass for one of these, or its board would lose it without a word.

use std::collections::BTreeSet;

use super::Grammar;
use crate::board::BoardError;
use crate::board::row::Spelling;

/// A word has at least so many different letters that are no cells.
const LETTERS_OF_A_WORD: usize = 3;
/// A line that is mostly cells is no title if it has so many.
const CELLS_OF_A_ROW: usize = 12;

const STROKES_OF_A_RULING: usize = 4;

pub(super) type Widths = std::ops::Range<usize>;

/// A line, as far as `#` goes.
pub(super) enum Commented<'a> {
    /// What is left of it.
    Text(&'a [u8]),
    /// All of it is a comment, unless it is a row of one of these widths.
    Comment(Widths),
}

/// Excel takes its delimiter from such a line.
#[inline]
pub(super) fn is_excel_hint(number: usize, line: &[u8]) -> bool {
    number == 1 && line.len() == 5 && line.starts_with(b"sep=")
}

impl Grammar {
    #[inline]
    pub(super) fn uncommented<'a>(&self, line: &'a [u8]) -> Commented<'a> {
        match line.iter().position(|&byte| byte == b'#').filter(|_| self.has_comments) {
            Some(at) => self.cut_comment(line, at),
            None => Commented::Text(line),
        }
    }

    fn cut_comment<'a>(&self, line: &'a [u8], at: usize) -> Commented<'a> {
        let (before, rest) = (&line[..at], String::from_utf8_lossy(&line[at..]));
        let is_whole = self.alphabet.is_blank(before);
        // A square board that has lost a row is no square.
        let is_certain = self.layouts.has_lines || self.has_word(&rest, LETTERS_OF_A_WORD);
        if !is_whole {
            let is_apart = before.last().is_some_and(u8::is_ascii_whitespace);
            let is_comment = is_apart && (is_certain || !self.is_row_with_hashes(&rest));
            return Commented::Text(if is_comment { before } else { line });
        }
        let is_banner = |next: char| next == '#' || next.is_ascii_digit() || next.is_whitespace();
        // A spreadsheet writes `#N/A` in the place of a cell.
        let is_error =
            || !rest[1..].starts_with(char::is_whitespace) && self.extent(&rest).len() > 1;
        if self.layouts.has_lines || is_certain && !is_error() {
            Commented::Comment(0..0)
        } else if rest.chars().all(is_banner) || !self.is_row_with_hashes(&rest) {
            Commented::Comment(self.extent(&rest))
        } else {
            Commented::Text(line)
        }
    }

    /// Whether words follow a line's first `#`.
    pub(super) fn ends_in_prose(&self, line: &[u8]) -> bool {
        let text = String::from_utf8_lossy(line);
        text.split_once('#').is_some_and(|(_, rest)| self.has_word(rest, LETTERS_OF_A_WORD))
    }

    /// Whether a text would be a row if `#` were a tile.
    fn is_row_with_hashes(&self, text: &str) -> bool {
        self.alphabet.ascii().symbols().last().is_none_or(|tile| {
            let row = text.replace('#', char::from(tile).encode_utf8(&mut [0; 4]));
            self.width(row.as_bytes(), Spelling::Packed).is_ok()
        })
    }

    /// How wide a line could be as a row. Where most of its words are cells, the others may be one or none.
    pub(super) fn extent(&self, text: &str) -> Widths {
        let words: Vec<_> = self.alphabet.words(text).collect();
        let cells = words
            .iter()
            .filter(|it| self.width(it.as_bytes(), Spelling::Words).is_ok_and(|it| it == 1))
            .count();
        match words[..] {
            [only] => only.chars().count()..only.chars().count() + 1,
            _ if cells > 1 && 2 * cells >= words.len() => cells..words.len() + 1,
            _ => words.len()..words.len() + 1,
        }
    }

    /// Whether a text has a word of prose. Among labels, that is one in small letters that stands beside other text
    /// or follows a capital.
    fn has_word(&self, text: &str, letters: usize) -> bool {
        let alphabet = &self.alphabet;
        let is_alone = alphabet.words(text).nth(1).is_none();
        text.split(|next: char| !next.is_alphabetic()).any(|word| {
            let is_strange =
                |&letter: &char| !alphabet.is_in_cells(letter) || alphabet.is_label(letter);
            let strange: BTreeSet<_> = word.chars().filter(is_strange).collect();
            let could_be_labels = alphabet.has_labels()
                && (word.chars().skip(1).any(char::is_uppercase)
                    || is_alone && !word.starts_with(char::is_uppercase));
            let has_ideographs = strange.len() > 1 && !word.is_ascii();
            (strange.len() >= letters || has_ideographs) && !could_be_labels
        })
    }

    pub(super) fn is_title(&self, line: &[u8]) -> bool {
        if self.is_stored()
            || !line.iter().any(|&byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
        {
            return false;
        }
        let (text, alphabet) = (String::from_utf8_lossy(line), &self.alphabet);
        let marks = || text.chars().filter(|&next| !alphabet.is_separator(next));
        let cells =
            marks().filter(|&it| alphabet.is_in_cells(it) && !alphabet.is_label(it)).count();
        let letters =
            LETTERS_OF_A_WORD - usize::from(self.layouts.has_lines && !alphabet.has_labels());
        self.has_word(&text, letters) && (cells < CELLS_OF_A_ROW || 2 * cells < marks().count())
    }

    /// What is wrong with an aside, should it turn out to be a row.
    pub(super) fn as_row(&self, number: usize, line: &[u8]) -> BoardError {
        let cause = "this line may be a title or a row; remove it if it is a title";
        let fault = self.width(line, Spelling::Words).err();
        fault.map_or_else(|| BoardError::new(number, cause.into()), |fault| fault.at(number))
    }

    /// Whether a line could be drawn between bands. Where dashes are tiles, it could be a row as well.
    pub(super) fn is_ruling(&self, line: &[u8]) -> bool {
        if !self.layouts.is_ruled {
            return false;
        }
        let text = String::from_utf8_lossy(line);
        let is_stroke =
            |next: char| "-=".contains(next) || ('─'..='╿').contains(&next) && !self.is_bar(next);
        let is_joint =
            |next: char| "+*.:'".contains(next) || next.is_whitespace() || self.is_bar(next);
        text.matches(is_stroke).count() >= STROKES_OF_A_RULING
            && text.chars().all(|next| is_stroke(next) || is_joint(next))
    }
}
