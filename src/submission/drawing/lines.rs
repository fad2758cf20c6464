//! The lines of a drawing: which of them are rows, and where their cells end.

use std::collections::VecDeque;

use gridproof_puzzle::board::{Board, Cell, FilePart};
use gridproof_puzzle::model::{Look, Model};
use gridproof_puzzle::text::counted;

use crate::render::looks::{Looks, Shown};
use crate::render::notation::{ARROWS, BLANKS, HEXAGON_ARROWS};
use crate::submission::Unreadable;

/// People rule the boxes of a grid of numbers with these, and with the bars.
const RULING: &str = "-=+─┼├┤┬┴┌┐└┘";
const BARS: [char; 2] = ['|', '│'];

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn fault(self, cause: String) -> Unreadable {
        Unreadable { line: Some(self.number), cause }
    }
}

/// The lines that are still to be read, but for blank ones and rulings.
#[derive(Clone)]
pub(super) struct Lines<'a> {
    model: &'a Model,
    rest: VecDeque<Line<'a>>,
    num_boards: usize,
    /// Whether a line of numbers may be a row that says something, so that only a true header is passed over.
    is_strict: bool,
    /// Whether this is a grid of numbers, which people group and rule in their own ways.
    has_digits: bool,
}

/// The lines of a board's file between its header and its tiles, and those after the tiles.
pub(super) fn around_tiles(board: &Board) -> [Vec<String>; 2] {
    let Some(layout) = board.layout() else { return Default::default() };
    let height = |part: &FilePart| part.num_lines([board.rows(), board.cols()]);
    let above = layout.parts.iter().take_while(|part| **part != FilePart::Tiles).map(height).sum();
    let file = board.to_string();
    let mut lines = file.lines().skip(1).map(String::from);
    [lines.by_ref().take(above).collect(), lines.skip(board.rows()).collect()]
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, looks: &Looks<'a>, boards: &[&Board]) -> Result<Self, Unreadable> {
        let model = looks.model;
        let is_taken = |bar: &char| {
            model.alphabet.has(*bar)
                || model.pieces.iter().any(|it| it.look == Some(Look::Sign(*bar)))
        };
        let has_digits =
            looks.has(Shown::Number) && !looks.has(Shown::Line) && !BARS.iter().any(is_taken);
        let (rest, num_boards, is_strict) = (VecDeque::new(), boards.len(), looks.is_framed);
        let mut lines = Self { model, rest, num_boards, is_strict, has_digits };

        let widest = boards.iter().map(|board| board.cols()).max().unwrap_or(0);
        for line in (1..).zip(text.lines()).map(|(number, text)| Line { number, text }) {
            let words = lines.words(line.text);
            let is_ruling = || {
                let marks = || words.iter().flat_map(|word| word.chars());
                marks().all(|mark| RULING.contains(mark)) && marks().count() > widest
            };
            if looks.is_framed && line.text.contains('┏') && line.text.contains('━') {
                let cause = "a picture with a frame may hide pieces, so it is not read; \
                             `solve --format grid` prints a solution that is";
                return Err(line.fault(cause.into()));
            }
            if !(words.is_empty() || has_digits && is_ruling()) {
                lines.rest.push_back(line);
            }
        }
        Ok(lines)
    }

    fn words<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let is_gap = |next| {
            self.model.alphabet.is_separator(next) || self.has_digits && BARS.contains(&next)
        };
        text.split(is_gap).filter(|word| !word.is_empty()).collect()
    }

    /// The next line. A board of digits may stand on one line, which is then cut into its rows.
    pub fn take(&mut self, board: &Board, is_first: bool) -> Option<Line<'a>> {
        let line = self.rest.pop_front()?;
        if let [word] = self.words(line.text)[..]
            && is_first
            && self.has_digits
            && board.cols() > 1
            && word.len() == board.num_cells()
            && word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
        {
            for start in (0..word.len()).step_by(board.cols()).rev() {
                self.rest.push_front(Line { text: &word[start..start + board.cols()], ..line });
            }
            return self.rest.pop_front();
        }
        Some(line)
    }

    /// A row's cells. They may run together if each is one character, and digits also in equal groups.
    pub fn cells(
        &self,
        line: Line<'a>,
        board: &Board,
        row: usize,
    ) -> Result<Vec<(Cell, &'a str)>, String> {
        let (mut words, width) = (self.words(line.text), board.row(row).len());
        let are_groups =
            self.has_digits && words.iter().all(|group| group.len() * words.len() == width);
        if are_groups || words.len() == 1 && width > 1 {
            words = words.into_iter().flat_map(|word| self.characters(word)).collect();
        }
        // Rows may be padded to the square around an outline.
        let is_padding = |&(col, word): &(usize, &str)| {
            !board.has(board.cell(row, col)) && BLANKS.contains(&word)
        };
        if words.len() == board.cols() {
            words =
                words.into_iter().enumerate().filter(|it| !is_padding(it)).map(|it| it.1).collect();
        }
        if words.len() != width {
            let (found, whose) = (
                counted(words.len(), "cell"),
                if self.model.outline().is_some() { "row has" } else { "rows have" },
            );
            return Err(format!("this row has {found}, but the board's {whose} {width}"));
        }
        Ok(board.row(row).zip(words).collect())
    }

    /// Each with its turn.
    fn characters(&self, word: &'a str) -> Vec<&'a str> {
        let is_suffix = |next: char| {
            !self.model.alphabet.has(next)
                && (ARROWS.contains(&next) || HEXAGON_ARROWS.contains(&next) || next == '\'')
        };
        let starts = word.char_indices().filter(|&(at, next)| at == 0 || !is_suffix(next));
        let bounds: Vec<_> = starts.map(|(at, _)| at).chain([word.len()]).collect();
        bounds.windows(2).map(|pair| &word[pair[0]..pair[1]]).collect()
    }

    /// Passes over the board's header and any titles above it, if they come next.
    pub fn skip_header(&mut self, board: &Board) {
        let is_header = |line: Line<'_>| self.is_header(line, board);
        let at = self.rest.iter().position(|&it| is_header(it) || !self.is_aside(it, Some(board)));
        if let Some(at) = at {
            let past = at + usize::from(is_header(self.rest[at]));
            self.rest.drain(..past);
        }
    }

    /// Passes over these lines, if they all come next.
    pub fn skip_all(&mut self, expected: &[String]) {
        let is_same = |(line, expected): (&Line<'_>, &String)| {
            self.words(line.text).concat() == self.words(expected).concat()
        };
        if self.rest.len() >= expected.len() && self.rest.iter().zip(expected).all(is_same) {
            self.rest.drain(..expected.len());
        }
    }

    fn is_header(&self, line: Line<'_>, board: &Board) -> bool {
        let numbers = self.words(line.text).into_iter().map(|word| word.parse().ok());
        let numbers = numbers.collect::<Option<Vec<i64>>>().unwrap_or_default();
        let size = [board.rows() as i64, board.cols() as i64];
        let square = || numbers.strip_prefix(&size[..1]).filter(|_| size[0] == size[1]);
        let settings = self.model.layout.as_ref().map_or(0, |layout| layout.header.settings.len());
        numbers.strip_prefix(&size[..]).or_else(square).is_some_and(|rest| rest.len() <= settings)
    }

    /// Whether a line is a header, a title, or some of the words that `solve` prints. `board` is the one
    /// that it stands before.
    pub fn is_aside(&self, line: Line<'_>, board: Option<&Board>) -> bool {
        let (words, model) = (self.words(line.text), self.model);
        let is_prose = |word: &&str| word.chars().filter(|it| it.is_alphabetic()).count() > 2;
        let is_legend = |entry: &[&str]| match entry {
            [letter, name] => letter.len() == 1 && model.pieces.iter().any(|it| it.name == *name),
            _ => false,
        };
        let is_header = match board {
            _ if !self.is_strict => {
                words.len() <= 8 && words.concat().bytes().all(|byte| byte.is_ascii_digit())
            }
            Some(board) => self.is_header(line, board) || words == [self.num_boards.to_string()],
            None => {
                let ends = model.layout.as_ref().and_then(|layout| layout.ends.as_ref());
                ends.is_some_and(|ends| self.words(ends) == words)
            }
        };
        is_header
            || words.chunks(2).all(is_legend)
            || (words.len() > 1 || line.text.trim_end().ends_with(':'))
                && words.iter().any(is_prose)
    }

    /// The first line after the last board that is no aside.
    pub fn surplus(&self) -> Option<Line<'a>> {
        self.rest.iter().copied().find(|&line| !self.is_aside(line, None))
    }
}
