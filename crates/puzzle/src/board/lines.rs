//! Lines from a stream, whatever ends them, without reading further than asked.

use std::io::{self, Read};

use crate::limits::{MAX_LINE_BYTES, grouped};

pub(super) const HEAD_BYTES: usize = 4 << 10;
const FIRST_CAPACITY: usize = 4 << 10;
const USUAL_CAPACITY: usize = 128 << 10;

pub(crate) struct Lines<'a> {
    source: Box<dyn Read + Send + 'a>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// So many bytes from `start` on are known to hold no line ending.
    searched: usize,
    /// The last line ended in CR, which may be the start of CR LF or of CR CR LF.
    after_return: bool,
    is_exhausted: bool,
    /// The first bytes of the text, up to `HEAD_BYTES`.
    pub head: Vec<u8>,
}

impl<'a> Lines<'a> {
    pub fn new(source: impl Read + Send + 'a) -> Self {
        Self {
            source: Box::new(crate::text::decoded(source)),
            buffer: vec![0; FIRST_CAPACITY],
            start: 0,
            end: 0,
            searched: 0,
            after_return: false,
            is_exhausted: false,
            head: Vec::new(),
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    /// The next line, if all of it has been read from the source.
    #[inline]
    pub fn next_buffered(&mut self) -> Option<&[u8]> {
        if self.after_return {
            self.start += match self.buffer[self.start..self.end] {
                [] | [b'\r'] if !self.is_exhausted => return None,
                [b'\n', ..] => 1,
                [b'\r', b'\n', ..] => 2,
                _ => 0,
            };
            self.after_return = false;
        }
        let rest = &self.buffer[self.start..self.end];
        let Some(found) = find_line_end(&rest[self.searched..]) else {
            self.searched = rest.len();
            if !self.is_exhausted || rest.is_empty() {
                return None;
            }
            (self.start, self.searched) = (self.end, 0);
            return Some(rest);
        };
        let length = std::mem::take(&mut self.searched) + found;
        self.after_return = rest[length] == b'\r';
        self.start += length + 1;
        Some(&rest[..length])
    }

    /// What has been read from the source and not yet handed out.
    pub fn unread(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Reads from the source once, which may block.
    pub fn fill(&mut self) -> io::Result<()> {
        let was_full = self.end == self.buffer.len();
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        if self.end >= MAX_LINE_BYTES {
            let limit = grouped(MAX_LINE_BYTES);
            return Err(io::Error::other(format!("a line is past the limit of {limit} bytes")));
        }
        if self.end == self.buffer.len() || was_full && self.buffer.len() < USUAL_CAPACITY {
            self.buffer.resize(2 * self.buffer.len(), 0);
        }
        match self.source.read(&mut self.buffer[self.end..]) {
            Ok(0) => self.is_exhausted = true,
            Ok(read) => {
                let kept = read.min(HEAD_BYTES - self.head.len());
                self.head.extend_from_slice(&self.buffer[self.end..][..kept]);
                self.end += read;
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

#[inline]
fn find_line_end(bytes: &[u8]) -> Option<usize> {
    // A call of memchr costs more than a short line does.
    let (near, far) = bytes.split_at(bytes.len().min(8));
    let found = near.iter().position(|&byte| byte == b'\n' || byte == b'\r');
    found.or_else(|| memchr::memchr2(b'\n', b'\r', far).map(|at| near.len() + at))
}
