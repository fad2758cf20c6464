//! Published terms, as the OEIS writes them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use gridproof_puzzle::limits::grouped;
use gridproof_puzzle::text::{self, excerpt, file_name};
use num_bigint::BigInt;

use super::Term;
use crate::{Error, ErrorKind, Status};

const MAX_BYTES: usize = 64 << 20;
/// The time to read a number grows with the square of its length.
const MOST_DIGITS: usize = 100_000;

/// The terms of a b-file: a line `n a(n)` for each, and comments after `#`.
#[derive(Clone, Debug)]
pub struct BFile {
    /// They stay text until they are wanted, since a file can hold very many long ones.
    terms: BTreeMap<i64, String>,
}

/// How a term stands to the published one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Comparison {
    /// It is proved, and the same.
    Same,
    /// It is proved and differs, or its bounds rule the published one out.
    Different,
    /// What is known neither confirms nor refutes the published one.
    Open,
    /// None is published.
    Unlisted,
}

impl BFile {
    /// Reads the text of a b-file. A comma, a semicolon or a tab may stand for the space, and a title or the
    /// columns' names may stand above the terms.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::parse_named("b-file", text)
    }

    /// As [`parse`](Self::parse), from a file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        let (path, mut bytes) = (path.as_ref(), Vec::new());
        File::open(path)
            .and_then(|file| text::decoded(file).take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|cause| Error::cannot("read", path, cause))?;
        let name = file_name(&path.to_string_lossy());
        if bytes.len() > MAX_BYTES {
            let cause = format!("{name}: it is past the limit of {} bytes", grouped(MAX_BYTES));
            return Err(Error::new(ErrorKind::TooLarge, cause));
        }
        Self::parse_named(&name, &String::from_utf8_lossy(&bytes))
    }

    fn parse_named(name: &str, text: &str) -> Result<Self, Error> {
        let mut terms = BTreeMap::new();
        let text = text::with_plain_line_ends(text.trim_start_matches('\u{feff}'));
        for (number, line) in (1..).zip(text.trim_end().trim_end_matches('\u{1a}').lines()) {
            let fault = |cause: String| Error::bad_input(format!("{name}:{number}: {cause}"));
            let fields = fields(line);
            let is_title = || terms.is_empty() && !fields.iter().any(|it| looks_numeric(it));
            let is_prose = || {
                terms.is_empty() && fields[0].starts_with(char::is_alphabetic) && fields.len() > 2
            };
            if fields.is_empty() || is_title() || is_prose() {
                continue;
            }
            let (n, term) = match fields[..] {
                [n, term]
                    if is_integer(term)
                        && let Ok(n) = n.parse::<i64>() =>
                {
                    (n, term)
                }
                _ => {
                    let line = excerpt(line.trim());
                    return Err(fault(format!(
                        "expected n and its term as two whole numbers, not `{line}`"
                    )));
                }
            };
            if term.len() > MOST_DIGITS {
                return Err(fault(format!(
                    "the term has more than {} digits",
                    grouped(MOST_DIGITS)
                )));
            }
            if terms.insert(n, term.to_owned()).is_some_and(|earlier| earlier != term) {
                return Err(fault(format!("n = {n} has another term on an earlier line")));
            }
        }
        if terms.is_empty() {
            return Err(Error::bad_input(format!("{name}: it has no line of the form `n a(n)`")));
        }
        Ok(Self { terms })
    }

    /// The published term at `n`.
    pub fn get(&self, n: usize) -> Option<BigInt> {
        self.terms.get(&n.try_into().ok()?)?.parse().ok()
    }

    /// Holds a term against the published one. The OEIS writes 0 or -1 where there is no solution, so neither
    /// differs from an infeasible size.
    pub fn compare(&self, term: &Term) -> Comparison {
        let Some(published) = term.n.and_then(|n| self.get(n)) else { return Comparison::Unlisted };
        let (least, most) = term.range();
        let is_ruled_out = match term.proved() {
            Some(own) if own == published => return Comparison::Same,
            Some(_) => true,
            None if term.is_count => false,
            None if term.status == Status::Infeasible => {
                ![0.into(), (-1).into()].contains(&published)
            }
            None => {
                least.is_some_and(|least| published < least.into())
                    || most.is_some_and(|most| published > most.into())
            }
        };
        if is_ruled_out { Comparison::Different } else { Comparison::Open }
    }
}

/// A number with thousands separators falls into several, and so its line is refused.
fn fields(line: &str) -> Vec<&str> {
    let line = line.split('#').next().unwrap_or_default();
    let is_separator = |it: char| it.is_whitespace() || matches!(it, ',' | ';' | '"');
    line.split(is_separator).filter(|field| !field.is_empty()).collect()
}

fn looks_numeric(field: &str) -> bool {
    field.trim_start_matches(['-', '+', '−']).starts_with(|it: char| it.is_ascii_digit())
}

fn is_integer(field: &str) -> bool {
    let digits = field.strip_prefix(['-', '+']).unwrap_or(field);
    !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit())
}
