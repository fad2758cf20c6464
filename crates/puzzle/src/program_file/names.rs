//! What a file calls its variables: numbers, `x1` and `x2`, or in OPB any names.

use std::cmp::Ordering;
use std::fmt::{self, Display};

use rustc_hash::FxHashMap;

use super::read::{Draft, NO_MEMORY, Parsed, natural, past};
use super::{Literal, ProgramFile, ProgramFormat};
use crate::board::BoardError;
use crate::limits::{MAX_VARIABLES, grouped};
use crate::text::counted;

impl ProgramFile {
    /// The names of its variables, unless these are numbered.
    pub fn names(&self) -> Option<&[Box<str>]> {
        Some(&self.names[..]).filter(|names| !names.is_empty())
    }

    /// The variable at a position, counted from 0, as its users speak of it.
    pub fn variable_name(&self, at: usize) -> impl Display {
        fmt::from_fn(move |out| match self.names.get(at) {
            Some(name) => out.write_str(name),
            None if self.format == ProgramFormat::Opb => write!(out, "x{}", at + 1),
            None => write!(out, "{}", at + 1),
        })
    }

    /// The position of the variable with this name. One that is numbered may be written `7` or `x7`.
    pub fn variable_named(&self, name: &str) -> Option<usize> {
        if let Some(names) = self.names() {
            return names.binary_search_by(|other| natural_order(other, name)).ok();
        }
        let number = name.strip_prefix('x').unwrap_or(name).parse::<usize>().ok()?;
        number.checked_sub(1).filter(|&at| at < self.num_vars)
    }
}

/// Runs of digits compare as numbers, so that `x2` comes before `x10`.
fn natural_order(one: &str, other: &str) -> Ordering {
    fn runs(name: &str) -> impl Iterator<Item = (usize, &[u8])> {
        let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run))
    }
    runs(one).cmp(runs(other))
}

/// The 7 of `x7`. As for VeriPB, `x07` is another variable.
pub(super) fn number_in(name: &[u8]) -> Option<u128> {
    name.strip_prefix(b"x").filter(|digits| !digits.starts_with(b"0")).and_then(natural)
}

/// A comma stands only between brackets, so that `x1,` does not pass for a variable of its own.
pub(super) fn as_name(word: &[u8]) -> Option<&str> {
    let (name, mut depth) = (std::str::from_utf8(word).ok()?, 0_usize);
    for character in name.chars() {
        match character {
            '[' | '(' | '{' => depth += 1,
            ']' | ')' | '}' => depth = depth.checked_sub(1)?,
            ',' if depth > 0 => {}
            _ if character.is_alphanumeric() || "_-^.'#$@".contains(character) => {}
            _ => return None,
        }
    }
    let begins_well = name.starts_with(|first: char| first.is_alphabetic() || first == '_');
    (begins_well && depth == 0).then_some(name)
}

/// The variables of an OPB file that is being read. They are numbered until one of them shows that they are not.
#[derive(Default)]
pub(super) struct Naming {
    /// From then on, each one's number in the order of their first use.
    numbers: FxHashMap<Box<str>, usize>,
    /// The first `xN` that is out of range, which is a fault unless another name follows.
    out_of_range: Option<BoardError>,
}

impl Naming {
    /// Adds a term to the statement that is open.
    pub fn push(
        &mut self,
        name: &str,
        is_positive: bool,
        weight: i64,
        draft: &mut Draft,
    ) -> Parsed {
        if self.numbers.is_empty() {
            match number_in(name.as_bytes()).map(|number| (number, draft.check_range(number))) {
                Some((number, Ok(()))) => return draft.push(number, is_positive, Some(weight)),
                Some((_, Err(cause))) => {
                    self.out_of_range = Some(BoardError::new(draft.line, cause))
                }
                None => {}
            }
            for literal in &mut draft.file.literals {
                let number = self.number(&format!("x{}", literal.index() + 1))?;
                *literal = Literal::new(number, literal.is_positive());
            }
        }
        draft.push_literal(Literal::new(self.number(name)?, is_positive), Some(weight))
    }

    fn number(&mut self, name: &str) -> Parsed<usize> {
        if let Some(&number) = self.numbers.get(name) {
            return Ok(number);
        } else if self.numbers.len() == MAX_VARIABLES {
            return Err(past(MAX_VARIABLES, "variables"));
        }
        self.numbers.try_reserve(1).map_err(|_| NO_MEMORY)?;
        self.numbers.insert(name.into(), self.numbers.len() + 1);
        Ok(self.numbers.len())
    }

    /// Gives the file its names, and numbers them in their natural order.
    pub fn finish(self, draft: &mut Draft) -> Result<(), BoardError> {
        if self.numbers.keys().all(|name| number_in(name.as_bytes()).is_some()) {
            return self.out_of_range.map_or(Ok(()), Err);
        }
        let (found, announced) = (self.numbers.len(), draft.file.num_vars);
        if let Some(line) = draft.header_line().filter(|_| found > announced) {
            let (announced, found) = (counted(announced, "variable"), grouped(found));
            let cause = format!("the header announces {announced}, but the file has {found} names");
            return Err(BoardError::new(line, cause));
        }
        let mut sorted = Vec::from_iter(self.numbers);
        sorted.sort_unstable_by(|one, other| natural_order(&one.0, &other.0));
        let (file, mut renumbered) = (&mut draft.file, vec![0; found]);
        for (new, (name, old)) in (1..).zip(sorted) {
            renumbered[old - 1] = new;
            file.names.push(name);
        }
        for literal in &mut file.literals {
            *literal = Literal::new(renumbered[literal.index()], literal.is_positive());
        }
        file.num_vars = found;
        Ok(())
    }
}
