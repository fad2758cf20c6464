//! One line of text as a row of cells.

use super::alphabet::{self, NUMBER};
use super::notation::{is_formatted_number, is_number, not_plain, parse_number};
use super::split::{EMPTY_CELL, Margins};
use super::{Alphabet, Board, BoardError, Symbol};
use crate::text::excerpt;

const ADDRESS: &str =
    "this is a web address, and addresses are not read; the file must hold the board's own rows";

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

/// How the cells of a row are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    /// With separators between them. They may run together if no number can be mistaken.
    Words,
    /// The same, but a row without separators has a cell for each digit.
    Packed,
    /// A character for each, whatever separators stand between groups of them.
    Groups,
    /// As a spreadsheet's fields, of which an empty one holds this symbol.
    Fields(Symbol),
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
    /// Whether each byte of a line is a cell.
    #[inline]
    pub(super) fn is_plain_row(&self, line: &[u8]) -> bool {
        !self.is_spaced() && self.ascii().contains_all(line)
    }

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
    /// Appends a line's cells, or none.
    #[inline]
    pub(super) fn push_cells(&mut self, line: &[u8], spelling: Spelling) -> Result<Row, Fault> {
        if self.alphabet.is_plain_row(line) {
            self.symbols.extend_from_slice(line);
            return Ok(Row { width: line.len(), margins: None });
        }
        let (line, before) = (String::from_utf8_lossy(line), self.symbols.len());
        match self.push_words(&line, spelling) {
            Ok(margins) => Ok(Row { width: self.symbols.len() - before, margins }),
            Err(fault) => {
                self.truncate(before);
                Err(if is_address(&line) { ADDRESS.to_owned().into() } else { fault })
            }
        }
    }

    /// Keeps so many cells.
    pub(super) fn truncate(&mut self, cells: usize) {
        self.symbols.truncate(cells);
        self.numbers.truncate(cells);
    }

    /// Cells with separators around or between them, other letter cases and numbers.
    fn push_words(&mut self, line: &str, spelling: Spelling) -> Result<Option<Margins>, Fault> {
        let Self { alphabet, symbols, numbers, parts, .. } = self;
        let (words, margins) = match spelling {
            Spelling::Fields(_) => (alphabet.all_fields(line)?, None),
            _ => alphabet.split(line)?,
        };
        let is_spaced = match spelling {
            Spelling::Words | Spelling::Packed => words.len() > 1,
            Spelling::Groups => false,
            Spelling::Fields(_) => true,
        };
        for word in words {
            if let (Spelling::Fields(symbol), "") = (spelling, word) {
                symbols.push(symbol);
                numbers.extend(alphabet.is_spaced().then(|| alphabet::digit(symbol)));
                continue;
            }
            if let Some((symbol, word)) = alphabet.patterned(word, is_spaced)? {
                symbols.push(symbol);
                numbers.push(parts.get_or_insert_default().intern(&word).into());
                continue;
            }
            let is_run = !is_spaced
                && (spelling != Spelling::Words || alphabet.has_labels() && !is_number(word));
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
        Ok(margins)
    }
}

/// Whether a line is the address of a puzzle on the web, with or without its scheme.
fn is_address(line: &str) -> bool {
    let is_host = |host: &str| host.contains('.') && host.ends_with(char::is_alphabetic);
    line.contains("://")
        || line.contains('?') && line.split_once('/').is_some_and(|it| is_host(it.0))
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
