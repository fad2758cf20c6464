//! What the formats' readers share: lines, telling the format, numbers, and the limits.

use std::io::Read;

use gridproof_program::Sense;

use super::{Head, Literal, ProgramFile, ProgramFormat, Role, dimacs, opb, pace};
use crate::board::{BoardError, Lines};
use crate::limits::{MAX_MAGNITUDE, MAX_ROWS, MAX_TERMS, MAX_VARIABLES, grouped};
use crate::text::{counted, excerpt};

/// An error is its cause alone, as it lies on the line that is being read.
pub(super) type Parsed<T = ()> = Result<T, String>;

pub(super) const NO_MEMORY: &str = "the program is past the limit of this process's memory";

/// The reader of one format.
pub(super) trait Syntax {
    /// Takes a line that is neither blank nor a comment.
    fn line(&mut self, line: &[u8], draft: &mut Draft) -> Parsed;

    /// Takes the end of the file.
    fn finish(self: Box<Self>, _draft: &mut Draft) -> Result<(), BoardError> {
        Ok(())
    }
}

/// What a header announces, and on which line.
#[derive(Clone, Copy)]
struct Header {
    line: usize,
    constraints: usize,
}

/// A file as far as it has been read.
pub(super) struct Draft {
    pub file: ProgramFile,
    pub line: usize,
    header: Option<Header>,
}

/// Reads a whole file. Its contents tell the format, which must be the `promised` one if there is one.
pub(crate) fn read(
    source: impl Read + Send,
    promised: Option<ProgramFormat>,
) -> Result<ProgramFile, BoardError> {
    let (heads, literals, weights, names) = Default::default();
    let (format, sense) = (promised.unwrap_or(ProgramFormat::Wcnf), Sense::Minimize);
    let file = ProgramFile { format, sense, num_vars: 0, heads, literals, weights, names };
    let (mut lines, mut draft) = (Lines::new(source), Draft { file, line: 0, header: None });
    let (mut syntax, mut has_comment) = (None, false);
    loop {
        let Some(line) = lines.next_buffered() else {
            if lines.is_exhausted() {
                break;
            }
            lines.fill().map_err(|cause| BoardError::new(draft.line + 1, cause.to_string()))?;
            continue;
        };
        draft.line += 1;
        let line = line.trim_ascii();
        let line = line.strip_suffix(b"\x1a").unwrap_or(line);
        let is_opb = syntax.as_ref().map(|_| draft.file.format == ProgramFormat::Opb);
        let taken = match (line.first(), &mut syntax) {
            (None, _) => Ok(()),
            (Some(b'c'), _) if is_opb != Some(true) && is_comment(line, promised, is_opb) => {
                has_comment = true;
                Ok(())
            }
            (Some(b'*'), _) if is_opb != Some(false) && !opb::is_header(line) => Ok(()),
            (_, None) => (draft.choose_syntax(line, promised))
                .and_then(|chosen| syntax.insert(chosen).line(line, &mut draft)),
            (_, Some(syntax)) => syntax.line(line, &mut draft),
        };
        taken.map_err(|cause| BoardError::new(draft.line, cause))?;
    }
    match syntax {
        Some(syntax) => syntax.finish(&mut draft)?,
        // The MaxSAT Evaluations count a file of comments as a formula.
        None if has_comment && promised == Some(ProgramFormat::Wcnf) => {}
        None => return Err(BoardError::new(1, "the file holds no program".into())),
    }
    draft.check_count().map(|()| draft.file)
}

/// Whether a line that begins with `c` is a comment of the formats other than OPB.
fn is_comment(line: &[u8], promised: Option<ProgramFormat>, is_opb: Option<bool>) -> bool {
    // Before the format is known, `c1: +1 x1 >= 1 ;` must not pass for one.
    is_opb.is_some()
        || promised.map_or(line.get(1).is_none_or(|next| !next.is_ascii_alphanumeric()), |it| {
            it != ProgramFormat::Opb
        })
}

impl Draft {
    fn choose_syntax(
        &mut self,
        line: &[u8],
        promised: Option<ProgramFormat>,
    ) -> Parsed<Box<dyn Syntax>> {
        let format = match (format_of(line)?, promised) {
            // Collections of MaxSAT instances use this ending too.
            (Some(found @ ProgramFormat::Wcnf), Some(ProgramFormat::Cnf)) => found,
            (Some(found), Some(promised)) if found != promised => {
                let (found, promised) = (found.extension(), promised.extension());
                return Err(format!(
                    "this begins a .{found} file, but the name ends in .{promised}"
                ));
            }
            (Some(format), _) | (None, Some(format)) => format,
            (None, None) if words(line).last() == Some(b"0") => ProgramFormat::Wcnf,
            (None, None) => {
                return Err(format!(
                    "`{}` begins no OPB, CNF or WCNF file, and no `.gr` or `.hgr` file of PACE",
                    quoted(line)
                ));
            }
        };
        self.file.format = format;
        if matches!(format, ProgramFormat::Opb | ProgramFormat::Cnf) {
            self.file.sense = Sense::Satisfy;
        }
        Ok(match format {
            ProgramFormat::Opb => Box::new(opb::Opb::default()),
            ProgramFormat::Cnf | ProgramFormat::Wcnf => Box::new(dimacs::Dimacs::default()),
            ProgramFormat::DominatingSet | ProgramFormat::HittingSet => Box::new(pace::Pace),
        })
    }

    pub fn has_header(&self) -> bool {
        self.header.is_some()
    }

    pub fn header_line(&self) -> Option<usize> {
        self.header.map(|header| header.line)
    }

    pub fn has_statements(&self) -> bool {
        !self.file.heads.is_empty() || !self.file.literals.is_empty()
    }

    /// Takes a header's numbers of variables and of constraints.
    pub fn announce(&mut self, variables: &[u8], constraints: &[u8]) -> Parsed {
        if self.has_header() || self.has_statements() {
            return Err("a file has one header, before all else; are these two files?".into());
        }
        let noun = format!("{}s", self.file.format.statement_noun());
        self.file.num_vars = count(variables, MAX_VARIABLES, "variables")?;
        let constraints = count(constraints, MAX_ROWS, &noun)?;
        self.header = Some(Header { line: self.line, constraints });
        Ok(())
    }

    /// A file that was cut short, or two that were joined, would otherwise pass for another program.
    fn check_count(&self) -> Result<(), BoardError> {
        let found = self.file.num_constraints();
        let Some(Header { line, constraints }) = self.header.filter(|it| it.constraints != found)
        else {
            return Ok(());
        };
        let announced = counted(constraints, self.file.format.statement_noun());
        let doubt = if found < constraints { "is it cut short?" } else { "correct the header" };
        let found = grouped(found);
        let cause = format!("the header announces {announced}, but the file has {found}; {doubt}");
        Err(BoardError::new(line, cause))
    }

    /// Refuses a number that no variable can have.
    pub fn check_range(&self, variable: u128) -> Parsed {
        let noun = if self.file.format.is_pace() { "vertex" } else { "variable" };
        let last = self.file.num_vars;
        if variable == 0 {
            Err(format!("there is no {noun} 0; they count from 1"))
        } else if self.has_header() && variable > last as u128 {
            Err(format!("there is no {noun} {variable}; the header announces {last}"))
        } else if variable > MAX_VARIABLES as u128 {
            Err(past(MAX_VARIABLES, "variables"))
        } else {
            Ok(())
        }
    }

    /// Adds a literal of a numbered variable to the statement that is open.
    pub fn push(&mut self, variable: u128, is_positive: bool, weight: Option<i64>) -> Parsed {
        self.check_range(variable)?;
        self.file.num_vars = self.file.num_vars.max(variable as usize);
        self.push_literal(Literal::new(variable as usize, is_positive), weight)
    }

    pub fn push_literal(&mut self, literal: Literal, weight: Option<i64>) -> Parsed {
        if self.file.literals.len() == MAX_TERMS {
            return Err(past(MAX_TERMS, "terms"));
        }
        append(&mut self.file.literals, literal)?;
        weight.map_or(Ok(()), |weight| append(&mut self.file.weights, weight))
    }

    /// Ends the statement that began on `line`.
    pub fn close(&mut self, role: Role, line: usize) -> Parsed {
        if self.file.heads.len() > MAX_ROWS {
            return Err(past(MAX_ROWS, "rows"));
        }
        append(&mut self.file.heads, Head { role, line, end: self.file.literals.len() })
    }
}

/// The format that a file's first line shows beyond doubt.
fn format_of(line: &[u8]) -> Parsed<Option<ProgramFormat>> {
    let mut words = words(line);
    let is_opb = || {
        line.starts_with(b"*")
            || [b"min:", b"max:"].iter().any(|&start| line.starts_with(start))
            || line.contains(&b'=') && line.contains(&b';')
            || line.windows(3).any(|it| matches!(it, [b' ' | b'\t' | b'~', b'x', b'1'..=b'9']))
    };
    Ok(Some(match (words.next(), words.next()) {
        (Some(b"p"), Some(b"wcnf")) | (Some(b"h"), _) => ProgramFormat::Wcnf,
        (Some(b"p"), Some(b"cnf")) => ProgramFormat::Cnf,
        (Some(b"p"), Some(b"ds")) => ProgramFormat::DominatingSet,
        (Some(b"p"), Some(b"hs")) => ProgramFormat::HittingSet,
        (Some(b"p"), _) => {
            let known = "the headers are `p cnf`, `p wcnf`, `p ds` and `p hs`";
            return Err(format!("`{}` states a problem that is not read; {known}", quoted(line)));
        }
        (
            Some([b'+' | b'-' | b'0'..=b'9', ..]),
            Some([b'~' | b'_' | b'a'..=b'z' | b'A'..=b'Z', ..]),
        ) if !line.ends_with(b" 0") => ProgramFormat::Opb,
        _ if is_opb() => ProgramFormat::Opb,
        _ => return Ok(None),
    }))
}

fn append<T>(list: &mut Vec<T>, item: T) -> Parsed {
    list.try_reserve(1).map_err(|_| NO_MEMORY)?;
    list.push(item);
    Ok(())
}

pub(super) fn past(limit: usize, noun: &str) -> String {
    format!("the program is past the limit of {} {noun}", grouped(limit))
}

pub(super) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

pub(super) fn quoted(bytes: &[u8]) -> String {
    excerpt(&String::from_utf8_lossy(&bytes[..bytes.len().min(200)]))
}

/// Digits alone. A number too long for the result is past every limit, and counts as the largest.
pub(super) fn natural(word: &[u8]) -> Option<u128> {
    let append = |number: u128, digit: &u8| {
        let digit = digit.is_ascii_digit().then(|| u128::from(digit - b'0'))?;
        Some(number.saturating_mul(10).saturating_add(digit))
    };
    word.iter().try_fold(0, append).filter(|_| !word.is_empty())
}

/// Adds a number to a sum that has to stay within the limit.
pub(super) fn add_magnitude(sum: &mut u128, number: u128, what: &str) -> Parsed<i64> {
    *sum = sum.saturating_add(number);
    if *sum > MAX_MAGNITUDE as u128 {
        return Err(format!("{what} add up to more than the limit of 10^18"));
    }
    Ok(number as i64)
}

fn count(word: &[u8], limit: usize, noun: &str) -> Parsed<usize> {
    let number = natural(word)
        .ok_or_else(|| format!("the header's `{}` is no number of {noun}", quoted(word)))?;
    if number > limit as u128 { Err(past(limit, noun)) } else { Ok(number as usize) }
}
