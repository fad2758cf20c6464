//! Buffered text, built from words and numbers without the cost of `format!`.

use std::io::{self, Write};

use gridproof_program::meter::io_error;
use gridproof_program::{Meter, RowId, Var};

use super::Labels;

const CHUNK: usize = 1 << 16;
/// Some readers have a fixed buffer for a name or a line.
const LONGEST_NAME: usize = 60;
const LONGEST_COMMENT: usize = 200;

pub(super) struct Text<'a> {
    out: &'a mut dyn Write,
    meter: Meter<'a>,
    buffer: Vec<u8>,
    label: String,
}

#[derive(Clone, Copy)]
pub(super) enum Subject {
    Variable(Var),
    Row(RowId),
}

impl<'a> Text<'a> {
    pub fn new(out: &'a mut dyn Write, meter: Meter<'a>) -> Self {
        Self { out, meter, buffer: Vec::new(), label: String::new() }
    }

    pub fn put(&mut self, words: &str) -> &mut Self {
        self.buffer.extend_from_slice(words.as_bytes());
        self
    }

    pub fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.put(itoa::Buffer::new().format(number))
    }

    /// A number with its sign, `+` included.
    pub fn signed(&mut self, number: i64) -> &mut Self {
        self.put(if number < 0 { "" } else { "+" }).number(number)
    }

    /// A label, made safe for a comment: it cannot end the line.
    pub fn comment(&mut self, labels: &dyn Labels, subject: Subject) -> &mut Self {
        self.look_up(labels, subject);
        let label = &self.label[..self.label.floor_char_boundary(LONGEST_COMMENT)];
        self.buffer.extend(label.bytes().map(|b| if b.is_ascii_control() { b' ' } else { b }));
        self
    }

    /// A label as the end of an identifier: each of its words after an underscore.
    pub fn suffix(&mut self, labels: &dyn Labels, subject: Subject) -> &mut Self {
        self.look_up(labels, subject);
        let end = self.buffer.len() + LONGEST_NAME;
        for word in self.label.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()) {
            if !word.is_empty() {
                self.buffer.push(b'_');
                self.buffer.extend_from_slice(word);
            }
        }
        self.buffer.truncate(end);
        self
    }

    fn look_up(&mut self, labels: &dyn Labels, subject: Subject) {
        self.label.clear();
        match subject {
            Subject::Variable(var) => labels.variable(var, &mut self.label),
            Subject::Row(row) => labels.row(row, &mut self.label),
        }
    }

    pub fn end_line(&mut self) -> io::Result<()> {
        self.buffer.push(b'\n');
        self.drain()
    }

    /// Hands the text on if there is enough of it.
    #[inline]
    pub fn drain(&mut self) -> io::Result<()> {
        if self.buffer.len() >= CHUNK {
            self.meter.check().map_err(io_error)?;
            self.out.write_all(&self.buffer)?;
            self.buffer.clear();
        }
        Ok(())
    }

    /// A comment line for each variable: `prefix`, its number and its label.
    pub fn legend(&mut self, prefix: &str, labels: &dyn Labels, count: usize) -> io::Result<()> {
        (0..count).try_for_each(|at| {
            let subject = Subject::Variable(Var::new(at));
            self.put(prefix).number(at + 1).put(": ").comment(labels, subject).end_line()
        })
    }

    pub fn finish(self) -> io::Result<()> {
        self.out.write_all(&self.buffer)?;
        self.out.flush()
    }
}
