//! DIMACS CNF under `p cnf VARIABLES CLAUSES`, and weighted CNF, whose clauses each begin with a weight.
//!
//! Under the header `p wcnf VARIABLES CLAUSES [TOP]`, a clause whose weight reaches `TOP` is hard.
//! Since 2022 there is no header, and a hard clause has `h` for its weight.

use super::read::{Draft, Parsed, Syntax, add_magnitude, natural, quoted, words};
use super::{ProgramFormat, Role};
use crate::board::BoardError;

const UNENDED: &str = "the clause does not end with 0";

#[derive(Default)]
pub(super) struct Dimacs {
    top: Option<u128>,
    soft_weights: u128,
    /// The clause that still lacks its 0, and its first line.
    open: Option<(Role, usize)>,
    /// SATLIB ends its files with the lines `%` and `0`.
    is_past_end: bool,
}

impl Syntax for Dimacs {
    fn line(&mut self, line: &[u8], draft: &mut Draft) -> Parsed {
        let is_weighted = draft.file.format == ProgramFormat::Wcnf;
        if is_weighted && line.starts_with(b"p") {
            return self.weighted_header(line, draft);
        } else if self.is_past_end {
            let stray = || format!("`{}` follows the `%` that ends the formula", quoted(line));
            return if line == b"0" { Ok(()) } else { Err(stray()) };
        } else if !is_weighted && (line.starts_with(b"p") || !draft.has_header()) {
            return plain_header(line, draft);
        } else if !is_weighted && line == b"%" {
            self.is_past_end = true;
            return Ok(());
        }
        // Only a header's count of clauses would show a 0 too many or too few.
        let (is_free_form, mut has_ended) = (draft.has_header(), false);
        for word in words(line) {
            if !is_weighted {
                self.open.get_or_insert((Role::Clause, draft.line));
            }
            let Some((role, first_line)) = self.open else {
                if has_ended && !is_free_form {
                    return Err(format!("`{}` follows the 0 that ends the clause", quoted(word)));
                }
                self.open = Some((self.role(word)?, draft.line));
                continue;
            };
            let digits = word.strip_prefix(b"-").unwrap_or(word);
            match natural(digits) {
                Some(0) if word == b"0" => {
                    draft.close(role, first_line)?;
                    (self.open, has_ended) = (None, true);
                }
                Some(variable) => draft.push(variable, digits.len() == word.len(), None)?,
                None => return Err(format!("`{}` is no literal such as 3 or -3", quoted(word))),
            }
        }
        if self.open.is_some() && !is_free_form { Err(UNENDED.into()) } else { Ok(()) }
    }

    fn finish(self: Box<Self>, _: &mut Draft) -> Result<(), BoardError> {
        self.open.map_or(Ok(()), |(_, line)| Err(BoardError::new(line, UNENDED.into())))
    }
}

impl Dimacs {
    fn weighted_header(&mut self, line: &[u8], draft: &mut Draft) -> Parsed {
        let malformed = "the header is `p wcnf VARIABLES CLAUSES TOP`";
        let words: Vec<_> = words(line).take(6).collect();
        let [b"p", b"wcnf", variables, clauses, ref top @ ..] = words[..] else {
            return Err(malformed.into());
        };
        self.top = match top {
            [] => None,
            [top] => Some(natural(top).filter(|&top| top > 0).ok_or(malformed)?),
            _ => return Err(malformed.into()),
        };
        if self.top == Some(u128::MAX) {
            return Err("the weight of hard clauses is past the limit of 38 digits".into());
        }
        draft.announce(variables, clauses)
    }

    fn role(&mut self, weight: &[u8]) -> Parsed<Role> {
        match natural(weight) {
            None if weight == b"h" => Ok(Role::Clause),
            None => Err(format!(
                "a clause begins with `h` or a whole weight of at least 0, and not `{}`",
                quoted(weight)
            )),
            Some(weight) if self.top.is_some_and(|top| weight >= top) => Ok(Role::Clause),
            Some(weight) => add_magnitude(&mut self.soft_weights, weight, "the soft weights")
                .map(Role::SoftClause),
        }
    }
}

fn plain_header(line: &[u8], draft: &mut Draft) -> Parsed {
    match words(line).take(5).collect::<Vec<_>>()[..] {
        [b"p", b"cnf", variables, clauses] => draft.announce(variables, clauses),
        _ => Err(format!(
            "expected the header `p cnf VARIABLES CLAUSES`, but found `{}`",
            quoted(line)
        )),
    }
}
