//! Boards as files that the reader takes back.

use std::io::{self, Write};

use super::{Board, Layout};

/// Writes boards one at a time, as bare grids or as a contest's file.
pub struct BoardWriter<'a, W> {
    out: W,
    /// None for bare grids.
    layout: Option<&'a Layout>,
    is_first: bool,
}

impl<'a, W: Write> BoardWriter<'a, W> {
    /// Starts a file that will hold `count` boards.
    pub fn new(mut out: W, layout: Option<&'a Layout>, count: usize) -> io::Result<Self> {
        if layout.is_some_and(|layout| layout.is_counted) {
            writeln!(out, "{count}")?;
        }
        Ok(Self { out, layout, is_first: true })
    }

    /// Writes a board, with `settings` after the size in its header.
    pub fn write(&mut self, board: &Board, settings: &[i64]) -> io::Result<()> {
        let is_first = std::mem::take(&mut self.is_first);
        let Some(Layout { header, .. }) = self.layout else {
            return write!(self.out, "{}{board}", if is_first { "" } else { "\n" });
        };
        if header.is_square && board.rows() != board.cols() {
            return Err(io::Error::other("the contest's format holds only square boards"));
        }
        let mut text = header.line(board, settings) + "\n";
        board.write_parts(&mut text).map_err(io::Error::other)?;
        self.out.write_all(text.as_bytes())
    }

    /// Writes the file's last line, if it has one.
    pub fn finish(mut self) -> io::Result<W> {
        if let Some(ends) = self.layout.and_then(|layout| layout.ends.as_ref()) {
            writeln!(self.out, "{ends}")?;
        }
        Ok(self.out)
    }
}
