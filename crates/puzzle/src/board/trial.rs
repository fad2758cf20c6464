//! Which layout a file has. Its first lines are read in each way side by side, until one way is left.

use std::sync::Arc;

use super::parser::Parser;
use super::{Alphabet, Layout};

/// So many lines that fit several layouts are taken for the first of them.
const LONGEST_TRIAL: usize = 10_000;

struct Reading {
    parser: Parser,
    is_alive: bool,
    lines_survived: usize,
    /// Whether its first board has only one row or column, once that is complete.
    is_thin: Option<bool>,
}

pub(super) struct Trial {
    /// The contest's file as the model describes it.
    stated: Reading,
    grid: Reading,
    /// With the other headers that collections of puzzles have.
    loose: Vec<Reading>,
    /// Whether a line with separators between its cells was seen, and one without.
    spacings: [bool; 2],
}

/// The outcome of a trial.
pub(super) struct Choice {
    /// None for bare grids.
    pub layout: Option<Arc<Layout>>,
    /// Names another reading that fits as well.
    pub doubt: Option<&'static str>,
}

impl Reading {
    fn note(&mut self, is_complete: bool) {
        if is_complete {
            let board = &mut self.parser.board;
            self.is_thin.get_or_insert(board.rows == 1 || board.cols == 1);
            board.clear();
        }
    }

    fn feed(&mut self, number: usize, line: &[u8]) {
        let fed = self.parser.feed(number, line);
        self.is_alive = fed.is_ok() && !self.parser.has_stopped;
        self.lines_survived += usize::from(self.is_alive);
        self.note(fed == Ok(true));
    }

    fn finish(&mut self, number: usize) {
        let finished = self.parser.finish(number);
        self.is_alive = finished.is_ok() && self.parser.boards_read > 0;
        self.note(finished == Ok(true));
    }

    fn has_wide_board(&self) -> bool {
        self.is_alive && self.is_thin == Some(false)
    }

    fn chosen(&self, doubt: Option<&'static str>) -> Choice {
        Choice { layout: self.parser.layout.clone(), doubt }
    }
}

impl Trial {
    pub fn new(alphabet: &Arc<Alphabet>, layout: &Arc<Layout>) -> Self {
        let reading = |layout| {
            let parser = Parser::new(alphabet.clone(), layout);
            Reading { parser, is_alive: true, lines_survived: 0, is_thin: None }
        };
        Self {
            stated: reading(Some(layout.clone())),
            // A bare grid has no layers or margins.
            grid: Reading { is_alive: !layout.has_parts(), ..reading(None) },
            loose: layout.loosened().map(|layout| reading(Some(Arc::new(layout)))).collect(),
            spacings: [false; 2],
        }
    }

    fn living(&mut self) -> impl Iterator<Item = &mut Reading> {
        let all = [&mut self.stated, &mut self.grid].into_iter().chain(&mut self.loose);
        all.filter(|reading| reading.is_alive)
    }

    /// The choice, if this line settles it. It never waits past the first board for a loose header's sake.
    pub fn feed(&mut self, number: usize, line: &[u8]) -> Option<Choice> {
        self.living().for_each(|reading| reading.feed(number, line));
        let (alphabet, text) = (&self.grid.parser.board.alphabet, String::from_utf8_lossy(line));
        let is_separator = |next| alphabet.is_separator(next);
        let inner = text.trim_matches(is_separator);
        self.spacings[usize::from(inner.contains(is_separator))] |= !inner.is_empty();

        let mut loose = self.loose.iter().filter(|reading| reading.is_alive).peekable();
        let is_settled = if self.stated.is_alive {
            !self.grid.is_alive && self.stated.parser.has_begun
        } else if self.grid.is_alive {
            loose.peek().is_none() || self.grid.has_wide_board()
        } else {
            loose.peek().is_none() || loose.any(|reading| reading.is_thin.is_some())
        };
        (is_settled || number >= LONGEST_TRIAL).then(|| self.choose())
    }

    /// The choice at the end of the file, after line `number`.
    pub fn finish(&mut self, number: usize) -> Choice {
        self.living().for_each(|reading| reading.finish(number));
        self.choose()
    }

    fn choose(&self) -> Choice {
        let Self { stated, grid, .. } = self;
        // A first line that is spelt unlike the others is no row.
        let may_be_grid = grid.has_wide_board() && self.spacings != [true; 2];
        if stated.is_alive {
            let doubt = "the first line was read as a header, but may be a row; `--input judge` or \
                         `--input grid` says which";
            return stated.chosen(may_be_grid.then_some(doubt));
        }
        let wide = self.loose.iter().find(|reading| reading.has_wide_board());
        if let Some(wide) = wide.filter(|_| !grid.has_wide_board()) {
            return wide.chosen(None);
        }
        if grid.is_alive {
            let doubt = "the first line was read as a row, but may be the board's size; remove it if so, or \
                         else add `--input grid`";
            return grid.chosen(wide.map(|_| doubt));
        }
        // If all have failed, the fault of the one that lasted longest is the likeliest.
        let all = [stated, grid].into_iter().chain(&self.loose);
        let has_parts = stated.parser.layout.as_ref().is_some_and(|layout| layout.has_parts());
        let begun =
            all.filter(|it| it.parser.has_begun || it.parser.layout.is_none() && !has_parts);
        let rank = |it: &&Reading| (it.is_alive && it.is_thin.is_some(), it.lines_survived);
        begun.rev().max_by_key(rank).unwrap_or(if has_parts { stated } else { grid }).chosen(None)
    }
}
