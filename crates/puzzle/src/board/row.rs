//! One line of text as a row of cells.

use super::alphabet::{self, NUMBER};
use super::notation::{is_digits, is_formatted_number, is_number, not_plain, parse_number};
use super::split::{EMPTY_CELL, Margins};
use super::{Alphabet, Board, BoardError, Symbol};
use crate::text::excerpt;

/// Why a line is no row.
pub(super) struct Fault {
    pub cause: String,
    column: Option<usize>,
    unknown: Option<char>,
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Self { cause, column: None, unknown: None }
    }
}

impl Fault {
    pub fn at(self, line: usize) -> BoardError {
        BoardError { line, column: self.column, cause: self.cause, unknown: self.unknown }
    }
}

/// When a line of nothing but digits is a cell for each, and not one number.
#[derive(Clone, Copy)]
pub(super) enum Digits {
    Never,
    Always,
    /// When there are so many of them, or of digits and other cells.
    Exactly(usize),
}

/// The extent of a row.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub width: usize,
    margins: Option<Margins>,
}

impl Row {
    /// Refuses a row that leaves a gap at the edge of a board of `cols` columns. `above` keeps the margins
    /// of the board's rows so far.
    #[inline]
    pub fn check_edges(self, cols: usize, above: &mut Option<Margins>) -> Result<(), Fault> {
        let margins = match self.margins {
            margins if self.width == 1 => {
                margins.or(Some(Margins { before: 0, span: 1, may_be_indented: false }))
            }
            margins => margins.filter(|margins| !margins.may_be_indented),
        };
        let Some(own) = margins else { return Ok(()) };
        let is_first = above.is_none();
        let first = *above.get_or_insert(own);
        let cause = if own.before > first.before || self.width < cols && own.span >= cols {
            EMPTY_CELL
        } else if own.before < first.before
            || self.width > cols && first.span >= self.width && !is_first
        {
            "a cell is empty in the rows above this one"
        } else {
            return Ok(());
        };
        Err(cause.to_owned().into())
    }
}

impl Alphabet {
    /// Whether a line holds no cell.
    #[inline]
    pub(super) fn is_blank(&self, line: &[u8]) -> bool {
        match line.first() {
            None => true,
            Some(&first) if first.is_ascii_digit() || self.ascii().contains(first) => false,
            Some(_) => String::from_utf8_lossy(line).chars().all(|next| self.is_separator(next)),
        }
    }
}

impl Alphabet {
    /// The symbol of the pattern that a word matches, perhaps in another letter case, and the word in that case.
    /// None where it is for the other tiles to read.
    fn patterned(
        &self,
        word: &str,
        has_neighbours: bool,
    ) -> Result<Option<(Symbol, String)>, String> {
        let is_plain = || {
            word.parse().is_ok_and(|only| self.symbol(only).is_some())
                || self.has_numbers() && is_number(word)
        };
        if !self.has_patterns() || is_plain() {
            return Ok(None);
        }
        for spelling in [word.to_owned(), word.to_lowercase(), word.to_uppercase()] {
            let matches: Vec<_> =
                self.patterns().filter(|(_, pattern)| pattern.read(&spelling).is_some()).collect();
            match matches[..] {
                [] => {}
                [(symbol, _)] => return Ok(Some((symbol, spelling))),
                [(_, one), (_, other), ..] => {
                    return Err(format!(
                        "`{}` matches both `{}` and `{}`",
                        excerpt(word),
                        one.text,
                        other.text
                    ));
                }
            }
        }
        if word.chars().count() == 1 {
            return Ok(None);
        }
        let advice = if has_neighbours { "" } else { ", and white space stands between cells" };
        Err(format!(
            "`{}` is no cell; the model's tiles are {}{advice}",
            excerpt(word),
            self.describe()
        ))
    }
}

impl Board {
    /// Appends a line's cells.
    #[inline]
    pub(super) fn push_cells(&mut self, line: &[u8], digits: Digits) -> Result<Row, Fault> {
        if !self.alphabet.is_spaced() && self.alphabet.ascii().contains_all(line) {
            self.symbols.extend_from_slice(line);
            return Ok(Row { width: line.len(), margins: None });
        }
        self.push_words(&String::from_utf8_lossy(line), digits)
    }

    /// Cells with separators around or between them, other letter cases and numbers.
    fn push_words(&mut self, line: &str, digits: Digits) -> Result<Row, Fault> {
        let Self { alphabet, symbols, numbers, parts, .. } = self;
        let (words, margins) = alphabet.split(line)?;
        let (before, is_spaced) = (symbols.len(), words.len() > 1);
        for word in words {
            if let Some((symbol, word)) = alphabet.patterned(word, is_spaced)? {
                symbols.push(symbol);
                numbers.push(parts.get_or_insert_default().intern(&word).into());
                continue;
            }
            let is_run = !is_spaced
                && match digits {
                    Digits::Exactly(count) if word.len() == count => true,
                    _ if !is_digits(word) => alphabet.has_labels() && !is_number(word),
                    Digits::Never | Digits::Exactly(_) => false,
                    Digits::Always => true,
                };
            if alphabet.has_numbers() && !is_run && is_number(word) {
                let number = parse_number(word)?;
                symbols.push(if (0..10).contains(&number) { b'0' + number as u8 } else { NUMBER });
                numbers.push(number);
                continue;
            }
            let has_number = || alphabet.has_numbers() && word.bytes().any(|b| b.is_ascii_digit());
            let is_cells = word.chars().nth(1).is_none() || !is_spaced && (is_run || !has_number());
            for (at, character) in word.char_indices() {
                let symbol = alphabet.symbol(character).ok_or_else(|| {
                    if alphabet.has_numbers() && is_formatted_number(word) {
                        return not_plain(word).into();
                    }
                    let before = word.as_ptr() as usize - line.as_ptr() as usize + at;
                    let fault =
                        unknown_character(alphabet, character, line[..before].chars().count() + 1);
                    // No tile would make a cell of a longer word.
                    Fault { unknown: fault.unknown.filter(|_| is_cells), ..fault }
                })?;
                symbols.push(symbol);
                numbers.extend(alphabet.is_spaced().then(|| alphabet::digit(symbol)));
            }
            if !is_cells {
                let may_run = alphabet.has_labels() || !alphabet.is_spaced();
                let (word, which) = (excerpt(word), if may_run { ", or none" } else { "" });
                return Err(format!(
                    "`{word}` is not one cell; separate all cells of a row{which}"
                )
                .into());
            }
        }
        Ok(Row { width: symbols.len() - before, margins })
    }
}

fn unknown_character(alphabet: &Alphabet, character: char, column: usize) -> Fault {
    if matches!(character, char::REPLACEMENT_CHARACTER | '\0') {
        let cause = format!(
            "column {column} is not text; save the file as UTF-8, or UTF-16 with a byte-order mark"
        );
        return Fault { cause, column: Some(column), unknown: None };
    }
    let (shown, tiles) = (excerpt(&character.to_string()), alphabet.describe());
    let cause =
        format!("unknown character `{shown}` in column {column}; the model's tiles are {tiles}");
    Fault { cause, column: Some(column), unknown: Some(character) }
}
