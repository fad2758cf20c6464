//! Files without headers: where each board begins and ends.

use super::asides::{Commented, Widths, is_excel_hint};
use super::block::{Block, Boards, Kind, Line, Miss};
use super::gaps::{Gap, Gaps};
use super::one_line::FEWEST_CELLS;
use super::{Found, Grammar, InputFormat, no_board};
use crate::board::BoardError;
use crate::limits::MAX_SIDE;

/// A block is first read when it has so many lines or bytes, and again whenever it has doubled, so that a fault or a
/// stream without blank lines does not wait for its end.
const FIRST_LOOK: (usize, usize) = (128, 1 << 24);

/// A comment or a title.
struct Aside {
    /// What is wrong with it as a row.
    fault: BoardError,
    /// A board of one of these widths may have lost it.
    widths: Widths,
    is_title: bool,
}

#[derive(Default)]
pub(super) struct Bare {
    block: Block,
    /// The lines and bytes of the block when it was last read.
    looked_at: (usize, usize),
    /// The block is the first bands of a square with this side. The fault is theirs as a board.
    bands: Option<(usize, Option<BoardError>)>,
    /// Those since the last board.
    asides: Vec<Aside>,
    /// Whether titles stand above the boards, so that one may end a board too.
    has_titles: bool,
    /// Whether each line is a board, until the next blank one.
    is_in_lines: bool,
    has_boards: bool,
    gaps: Gaps,
}

impl Bare {
    pub fn finish(
        &mut self,
        grammar: &mut Grammar,
        found: &mut Found,
        number: usize,
    ) -> Result<(), BoardError> {
        self.end_block(grammar, found, true)?;
        self.gaps.finish(grammar, found)?;
        let is_stray = |aside: &Aside| aside.is_title || !self.has_boards;
        match std::mem::take(&mut self.asides).into_iter().find(is_stray) {
            Some(aside) => Err(aside.fault),
            None if self.has_boards => Ok(()),
            None => Err(no_board(number)),
        }
    }

    pub fn feed(
        &mut self,
        grammar: &mut Grammar,
        found: &mut Found,
        number: usize,
        whole: &[u8],
    ) -> Result<(), BoardError> {
        let is_plain = !whole.is_empty() && grammar.alphabet.is_plain_row(whole);
        if is_plain && !grammar.layouts.has_lines && !grammar.layouts.is_ruled {
            return self.row(grammar, found, (number, whole), Kind::Row);
        }
        let line = match grammar.uncommented(whole) {
            Commented::Text(line) => line,
            Commented::Comment(widths) => return self.comment(grammar, (number, whole), widths),
        };
        if is_excel_hint(number, line) {
            Ok(())
        } else if grammar.alphabet.is_blank(line) {
            self.gap(grammar, found, number, line)
        } else if self.may_be_title(grammar) && grammar.is_title(line) {
            let text = String::from_utf8_lossy(line);
            let widths = if grammar.layouts.has_lines { 0..0 } else { grammar.extent(&text) };
            let aside = || Aside {
                fault: grammar.as_row(number, line),
                widths: widths.clone(),
                is_title: true,
            };
            let (above, below) = (aside(), aside());
            self.asides.extend(self.block.has_text().then_some(above));
            self.end_block(grammar, found, true)?;
            self.asides.push(below);
            self.has_titles = true;
            Ok(())
        } else if grammar.layouts.has_lines && self.is_board(grammar, line) {
            if self.is_caption(grammar) {
                self.block.clear();
            }
            self.end_block(grammar, found, true)?;
            found.push_back((grammar.board_on_line(number, line)?, number));
            (self.is_in_lines, self.has_boards) = (true, true);
            self.asides.clear();
            Ok(())
        } else {
            let kind = if grammar.is_ruling(line) { Kind::Ruling } else { Kind::Row };
            if grammar.layouts.has_lines
                && self.is_caption(grammar)
                && line.trim_ascii().len() > self.block.bytes() + 2
            {
                self.block.clear();
            }
            self.row(grammar, found, (number, line), kind)
        }
    }

    fn may_be_title(&self, grammar: &Grammar) -> bool {
        !self.block.has_text()
            || self.has_titles
            || grammar.layouts.has_lines && !grammar.alphabet.has_labels()
    }

    fn is_board(&self, grammar: &Grammar, line: &[u8]) -> bool {
        self.is_in_lines
            || grammar.format == Some(InputFormat::Lines)
            || grammar.is_board_on_a_line(line)
    }

    /// Whether the block is one short word, such as the count of a file's squares or the number of one.
    fn is_caption(&self, grammar: &Grammar) -> bool {
        let is_word =
            |text: &[u8]| grammar.alphabet.words(&String::from_utf8_lossy(text)).nth(1).is_none();
        self.block.len() == 1
            && self.block.bytes() < 9
            && self.block.lines().all(|line| is_word(line.text))
    }

    #[inline]
    fn row(
        &mut self,
        grammar: &mut Grammar,
        found: &mut Found,
        (number, line): (usize, &[u8]),
        kind: Kind,
    ) -> Result<(), BoardError> {
        self.block.push(number, line, kind);
        let (lines, bytes) = (self.block.len(), self.block.bytes());
        let has_grown = lines >= FIRST_LOOK.0.max(2 * self.looked_at.0)
            && grammar.layouts.has_lines
            || bytes >= FIRST_LOOK.1.max(2 * self.looked_at.1)
                && grammar.alphabet.outline.is_none()
            || lines == MAX_SIDE + 1;
        if has_grown { self.look_ahead(grammar, found) } else { Ok(()) }
    }

    fn look_ahead(&mut self, grammar: &mut Grammar, found: &mut Found) -> Result<(), BoardError> {
        self.looked_at = (self.block.len(), self.block.bytes());
        match self.as_lines(grammar) {
            Some(Ok(boards)) if boards.len() > boards[0].0.num_cells() => {
                self.is_in_lines = true;
                self.accept(grammar, found, boards)
            }
            Some(Ok(_)) => Ok(()),
            as_lines => match self.block.read(grammar) {
                Err(miss) if miss.size.is_none() => {
                    Err(as_lines.and_then(Result::err).unwrap_or(miss.fault))
                }
                _ => Ok(()),
            },
        }
    }

    fn comment(
        &mut self,
        grammar: &Grammar,
        (number, line): (usize, &[u8]),
        widths: Widths,
    ) -> Result<(), BoardError> {
        if widths.is_empty() {
            return Ok(());
        }
        let is_row_above =
            |it: &mut Aside| !it.is_title && it.fault.line + 1 == number && it.widths == widths;
        // Several lines of one width are a board of walls.
        let is_solid =
            line.trim_ascii().len() > 1 && line.trim_ascii().iter().all(|&byte| byte == b'#');
        if let Some(above) = self.asides.pop_if(|it| is_solid && is_row_above(it)) {
            return Err(above.fault);
        }
        self.asides.push(Aside { fault: grammar.as_row(number, line), widths, is_title: false });
        Ok(())
    }

    fn gap(
        &mut self,
        grammar: &mut Grammar,
        found: &mut Found,
        number: usize,
        line: &[u8],
    ) -> Result<(), BoardError> {
        let has_fields = |text: &[u8]| text.iter().any(|byte| b",;\t".contains(byte));
        let is_in_fields =
            self.block.lines().next().is_some_and(|first| has_fields(first.text.trim_ascii()));
        let is_empty_row = has_fields(line) && (is_in_fields || has_fields(line.trim_ascii()));
        let had_text = self.block.has_text();
        if grammar.layouts.has_lines && self.is_caption(grammar) {
            return Ok(());
        }
        // Where boards are square, the rows so far tell whether one has ended.
        if !grammar.layouts.has_lines
            && grammar.width_with_empty_fields(line).is_some()
            && self.block.needs_fields(grammar)
        {
            self.block.push(number, line, Kind::EmptyFields);
            return Ok(());
        }
        self.gaps.next =
            (is_empty_row || is_in_fields).then_some(Gap { line: number, is_empty_row });
        self.end_block(grammar, found, false)?;
        self.is_in_lines = false;
        if had_text == self.block.has_text()
            && has_fields(line)
            && grammar.layouts.empty_field.is_some()
        {
            self.block.push(number, line, Kind::EmptyFields);
        } else if !self.block.has_text() {
            self.block.clear();
            self.asides.retain(|aside| aside.is_title || !self.has_boards);
            self.asides.iter_mut().for_each(|aside| aside.widths = 0..0);
        }
        self.gaps.next = None;
        Ok(())
    }

    /// The reading of each line as a board, if the first one reads so.
    fn as_lines(&self, grammar: &mut Grammar) -> Option<Result<Boards, BoardError>> {
        if !grammar.layouts.has_lines {
            return None;
        }
        let first = self.block.lines().next().filter(|line| line.text.len() >= FEWEST_CELLS)?;
        grammar
            .board_on_line(first.number, first.text)
            .ok()
            .filter(|it| it.num_cells() >= FEWEST_CELLS)?;
        let board =
            |line: Line<'_>| Ok((grammar.board_on_line(line.number, line.text)?, line.number));
        Some(self.block.lines().map(board).collect())
    }

    /// Reads the block, unless it may go on after a gap and is not yet a square.
    fn end_block(
        &mut self,
        grammar: &mut Grammar,
        found: &mut Found,
        is_final: bool,
    ) -> Result<(), BoardError> {
        let is_short = self.bands.as_ref().is_some_and(|&(side, _)| self.block.len() < side);
        if !self.block.has_text() || is_short && !is_final {
            return Ok(());
        }
        let boards = match (self.block.read(grammar), self.as_lines(grammar)) {
            (Ok(boards), Some(Ok(lines))) if grammar.has_doubts() => {
                let (grid, square) = (&boards[0].0, &lines[0].0);
                let cause = format!(
                    "these lines may be one board of {}x{}, or a board of {2}x{2} each; \
                     `--input grid` or `--input lines` says which",
                    grid.rows(),
                    grid.cols(),
                    square.rows()
                );
                return Err(BoardError::new(lines[0].1, cause));
            }
            (Ok(boards), _) => boards,
            (Err(Miss { fault, size: Some([rows, cols]), is_of_shape: true }), as_lines)
                if rows < cols && !is_final =>
            {
                let fault = as_lines.is_none().then_some(fault);
                self.bands.get_or_insert((cols, fault));
                return Ok(());
            }
            (Err(_), Some(Ok(boards))) => boards,
            (Err(miss), Some(Err(fault)))
                if miss.is_of_shape || miss.size.is_none() && fault.line >= miss.fault.line =>
            {
                return Err(fault);
            }
            (Err(miss), _) => {
                let is_too_tall =
                    miss.is_of_shape && miss.size.is_some_and(|[rows, cols]| rows > cols);
                let of_bands = self.bands.take().and_then(|(_, fault)| fault);
                return Err(of_bands.filter(|_| is_too_tall).unwrap_or(miss.fault));
            }
        };
        self.accept(grammar, found, boards)
    }

    fn accept(
        &mut self,
        grammar: &mut Grammar,
        found: &mut Found,
        boards: Boards,
    ) -> Result<(), BoardError> {
        let cols = boards[0].0.cols();
        if let Some(aside) = self.asides.drain(..).find(|aside| aside.widths.contains(&cols)) {
            return Err(aside.fault);
        }
        self.block.clear();
        (self.looked_at, self.bands, self.has_boards) = ((0, 0), None, true);
        boards.into_iter().try_for_each(|board| self.gaps.push(grammar, found, board))
    }
}
