//! One line of text as words: spaced, or the fields that a spreadsheet wrote.

use std::cell::RefCell;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::Alphabet;
use super::notation::{is_formatted_number, not_plain, two_readings};
use crate::text::excerpt;

pub(super) const EMPTY_CELL: &str = "a cell of this row is empty";

/// The first of these that stands between two cells splits the line. A space does so only between quotes, and a bar
/// only where an empty field is a cell.
const DELIMITERS: [char; 5] = [';', ',', '\t', ' ', '|'];

thread_local! {
    /// Building a reader costs as much as reading a hundred rows.
    static READERS: RefCell<[Option<Reader>; 5]> = const { RefCell::new([const { None }; 5]) };
}

/// Where a row's cells lie among the fields of its line.
#[derive(Clone, Copy)]
pub(super) struct Margins {
    /// The empty fields before the first cell.
    pub before: usize,
    /// The fields from the first cell on, empty ones too.
    pub span: usize,
    /// Tabs stand only around the row's text, so they may be indentation.
    pub may_be_indented: bool,
}

/// The words of a line, which are parts of it, and its margins if it has fields.
pub(super) type Split<'a> = (Vec<&'a str>, Option<Margins>);

struct Field<'a> {
    text: &'a str,
    is_quoted: bool,
}

impl Alphabet {
    pub(super) fn split<'a>(&self, line: &'a str) -> Result<Split<'a>, String> {
        let split = match self.delimiter(line) {
            Some(delimiter) => self.split_fields(line, delimiter)?,
            None => (self.words(line).collect(), None),
        };
        let inner = line.trim_matches(|next| self.is_separator(next));
        self.has_numbers().then(|| two_readings(self, inner)).flatten().map_or(Ok(split), Err)
    }

    pub(super) fn words<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> {
        text.split(|next| self.is_separator(next)).filter(|word| !word.is_empty())
    }

    /// Every field of a spreadsheet's row, empty ones too. A comma comes last, as a cell may hold one.
    pub(super) fn all_fields<'a>(&self, line: &'a str) -> Result<Vec<&'a str>, String> {
        let which = [4, 0, 2].into_iter().find(|&at| line.contains(DELIMITERS[at])).unwrap_or(1);
        let framed = line.trim().strip_prefix('|').and_then(|rest| rest.strip_suffix('|'));
        let fields = self.csv_fields(framed.unwrap_or(line), which)?;
        Ok(fields.into_iter().map(|field| field.text).collect())
    }

    fn has_quotes(&self, text: &str) -> bool {
        text.contains('"') && self.is_separator('"')
    }

    /// A place in [`DELIMITERS`].
    fn delimiter(&self, line: &str) -> Option<usize> {
        let first_in = |text: &str, choices: usize| {
            DELIMITERS[..choices].iter().position(|&it| text.contains(it) && self.is_separator(it))
        };
        let is_separator = |next| self.is_separator(next);
        if !self.has_quotes(line) {
            return first_in(line.trim_matches(is_separator), 3).or_else(|| first_in(line, 3));
        }
        let unquoted = line.split('"').step_by(2).collect::<Vec<_>>().join("q");
        let between = first_in(unquoted.trim_matches(is_separator), 4);
        between.or_else(|| first_in(&unquoted, 3)).or(Some(2))
    }

    fn split_fields<'a>(&self, line: &'a str, which: usize) -> Result<Split<'a>, String> {
        let (delimiter, mut fields) = (DELIMITERS[which], self.csv_fields(line, which)?);
        let is_empty = |field: &Field<'_>| field.text.is_empty();
        if delimiter == ' ' {
            fields.retain(|field| field.is_quoted || !is_empty(field));
        }
        let before = fields.iter().take_while(|field| is_empty(field)).count();
        let after = fields[before..].iter().rev().take_while(|field| is_empty(field)).count();
        let filled = &fields[before..fields.len() - after];
        let may_be_indented = delimiter == '\t' && filled.len() == 1;
        let margins = Some(Margins { before, span: fields.len() - before, may_be_indented });

        let mut words = Vec::with_capacity(filled.len());
        for &Field { text, is_quoted } in filled {
            if is_quoted && self.has_numbers() && is_formatted_number(text) {
                return Err(not_plain(text));
            }
            if is_quoted && filled.len() == 1 {
                // A spreadsheet that holds a whole row in one cell.
                let (words, inner) = self.split(text)?;
                return Ok((words, inner.or(margins)));
            }
            if is_quoted && text.contains(|next| self.is_separator(next)) {
                return Err(format!("`{}` is in quotes, but is not one cell", excerpt(text)));
            }
            let is_blank = |part| self.words(part).next().is_none();
            let has_commas = delimiter == ';' && self.is_separator(',');
            if is_blank(text) || has_commas && text.split(',').any(is_blank) {
                return Err(EMPTY_CELL.into());
            }
            words.extend(self.words(text));
        }
        Ok((words, margins))
    }

    /// The fields without their padding and quotes.
    fn csv_fields<'a>(&self, line: &'a str, which: usize) -> Result<Vec<Field<'a>>, String> {
        let delimiter = DELIMITERS[which];
        let is_padding = |next| self.is_separator(next) && !matches!(next, ',' | ';' | '"');
        READERS.with_borrow_mut(|readers| {
            let build = || ReaderBuilder::new().delimiter(delimiter as u8).build();
            let reader = readers[which].get_or_insert_with(build);
            let (mut fields, mut rest) = (Vec::new(), Some(line));
            while let Some(text) = rest {
                let text = text.trim_start_matches(|next| next != delimiter && is_padding(next));
                // A quote that is a tile opens nothing.
                let skipped =
                    text.len() - text.trim_start_matches(|it| it == '"' && self.has(it)).len();
                let end = field_end(reader, &text.as_bytes()[skipped..]).map(|end| skipped + end);
                rest = end.map(|end| &text[end + 1..]);
                fields.push(
                    self.unquote(text[..end.unwrap_or(text.len())].trim_matches(is_padding))?,
                );
            }
            Ok(fields)
        })
    }

    fn unquote<'a>(&self, field: &'a str) -> Result<Field<'a>, String> {
        if !self.has_quotes(field) {
            return Ok(Field { text: field, is_quoted: false });
        }
        let is_padding = |next| next != '"' && self.is_separator(next);
        let inner =
            field.trim_matches(is_padding).strip_prefix('"').and_then(|it| it.strip_suffix('"'));
        match inner.filter(|inner| !inner.contains('"')) {
            Some(inner) => {
                let text =
                    inner.trim_matches(|next: char| next.is_whitespace() && is_padding(next));
                Ok(Field { text, is_quoted: true })
            }
            None => Err(format!("the quotes in `{}` do not enclose one cell", excerpt(field))),
        }
    }
}

/// Where the delimiter after the first field stands, unless that field is the last.
fn field_end(reader: &mut Reader, text: &[u8]) -> Option<usize> {
    reader.reset();
    let (mut read, mut unused) = (0, [0; 32]);
    loop {
        let (result, taken, _) = reader.read_field(&text[read..], &mut unused);
        read += taken;
        match result {
            ReadFieldResult::OutputFull => {}
            ReadFieldResult::Field { record_end: false } => return Some(read - 1),
            _ => return None,
        }
    }
}
