//! One line of text as a row of cells.

use super::alphabet::{self, NUMBER};
use super::{Alphabet, Board, check_size};
use crate::limits::MAX_MAGNITUDE;
use crate::text::{counted, excerpt};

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

impl Board {
    /// Adds a row as wide as those before it.
    pub(super) fn push_row(&mut self, line: &[u8]) -> Result<(), String> {
        let width = self.push_cells(line)?;
        if self.rows > 0 && width != self.cols() {
            let (found, cols) = (counted(width, "cell"), self.cols);
            return Err(format!("this row has {found}, but the rows above it have {cols}"));
        }
        check_size(self.rows() + 1, width)?;
        (self.rows, self.cols) = (self.rows + 1, width as u32);
        Ok(())
    }

    /// Appends a line's cells, and returns how many there were.
    #[inline]
    pub(super) fn push_cells(&mut self, line: &[u8]) -> Result<usize, String> {
        let before = self.symbols.len();
        if !self.alphabet.has_numbers() && self.alphabet.ascii().contains_all(line) {
            self.symbols.extend_from_slice(line);
        } else {
            self.push_words(&String::from_utf8_lossy(line))?;
        }
        Ok(self.symbols.len() - before)
    }

    /// Cells with separators around or between them, other letter cases and numbers.
    fn push_words(&mut self, line: &str) -> Result<(), String> {
        let Self { alphabet, symbols, numbers, .. } = self;
        let is_separator = |character| alphabet.is_separator(character);
        let inner = line.trim_matches(is_separator);
        let is_spaced = inner.contains(is_separator);
        for word in inner.split(is_separator).filter(|word| !word.is_empty()) {
            if alphabet.has_numbers() && is_number(word) {
                let number = parse_number(word)?;
                symbols.push(if (0..10).contains(&number) { b'0' + number as u8 } else { NUMBER });
                numbers.push(number);
                continue;
            }
            for (at, character) in word.char_indices() {
                let symbol = alphabet.symbol(character).ok_or_else(|| {
                    let before = word.as_ptr() as usize - line.as_ptr() as usize + at;
                    unknown_character(alphabet, character, line[..before].chars().count() + 1)
                })?;
                symbols.push(symbol);
                numbers.extend(alphabet.has_numbers().then(|| alphabet::digit(symbol)));
            }
            let has_number = || alphabet.has_numbers() && word.bytes().any(|b| b.is_ascii_digit());
            if word.chars().nth(1).is_some() && (is_spaced || has_number()) {
                let which = if alphabet.has_numbers() { "" } else { ", or none" };
                let word = excerpt(word);
                return Err(format!(
                    "`{word}` is not one cell; separate all cells of a row{which}"
                ));
            }
        }
        let is_delimiter = |character| matches!(character, ',' | ';') && is_separator(character);
        if is_spaced && inner.split(is_delimiter).any(|field| field.chars().all(is_separator)) {
            return Err("a cell of this row is empty".into());
        }
        Ok(())
    }
}

pub(super) fn is_number(word: &str) -> bool {
    let digits = word.strip_prefix('-').unwrap_or(word);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn parse_number(word: &str) -> Result<i64, String> {
    let number =
        word.parse().ok().filter(|number| (-MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(number));
    number.ok_or_else(|| format!("the number {} is past the limit of 10^18", excerpt(word)))
}

fn unknown_character(alphabet: &Alphabet, character: char, column: usize) -> String {
    if matches!(character, char::REPLACEMENT_CHARACTER | '\0') {
        return format!(
            "column {column} is not text; save the file as UTF-8, or UTF-16 with a byte-order mark"
        );
    }
    let (shown, tiles) = (excerpt(&character.to_string()), alphabet.describe());
    format!("unknown character `{shown}` in column {column}; the model's tiles are {tiles}")
}
