//! Second readings of boards that were read without fault. Each is a refusal that names both, unless what the model
//! expects rules it out.

use std::collections::BTreeSet;

use super::Grammar;
use super::block::{Line, grid};
use crate::board::notation::{is_digits, with_thousands_joined};
use crate::board::row::Spelling;
use crate::board::{Alphabet, Board, BoardError, Symbol};
use crate::text::{counted, excerpt, quoted_line};

/// The only word of each line.
pub(super) fn lone_words<'a>(
    alphabet: &Alphabet,
    lines: impl Iterator<Item = Line<'a>>,
) -> impl Iterator<Item = String> {
    lines.map(|line| alphabet.words(&String::from_utf8_lossy(line.text)).collect())
}

pub(super) fn size(board: &Board) -> String {
    format!("{}x{}", board.rows(), board.cols())
}

/// Whether these rows are a board, and the model rejects it.
pub(super) fn is_ruled_out<'a>(
    grammar: &mut Grammar,
    rows: impl Iterator<Item = &'a [u8]>,
    spelling: Spelling,
) -> bool {
    let rows: Vec<_> = rows.map(|text| Line::row(1, text)).collect();
    grid(grammar, &rows, spelling).is_ok_and(|other| grammar.check(&other).is_err())
}

#[inline]
pub(super) fn check_grid(
    grammar: &mut Grammar,
    board: &Board,
    rows: &[Line<'_>],
    spelling: Spelling,
) -> Result<(), BoardError> {
    if !grammar.has_doubts() {
        return Ok(());
    }
    match spelling {
        Spelling::Words if board.alphabet.has_numbers() => check_thousands(grammar, board, rows)?,
        Spelling::Fields(_) => check_index(grammar, board, rows[0].number)?,
        _ => {}
    }
    let cause = digits(grammar, board, rows).or_else(|| flattened(grammar, board));
    let cause = cause.or_else(|| mixed_labels(grammar, board, "grid"));
    cause.map_or(Ok(()), |cause| Err(BoardError::new(rows[0].number, cause)))
}

/// A column of numbers may be rows without separators.
fn digits(grammar: &mut Grammar, board: &Board, rows: &[Line<'_>]) -> Option<String> {
    if board.cols() > 1 || !board.alphabet.has_numbers() {
        return None;
    }
    let words: Vec<_> = lone_words(&board.alphabet, rows.iter().copied()).collect();
    let longest =
        words.iter().filter(|word| is_digits(word)).rev().max_by_key(|word| word.len())?;
    let alike = words.iter().filter(|word| word.len() == longest.len()).count();
    let could_be_rows = match longest.len() {
        1 => false,
        2 => alike == words.len() && alike > 1,
        _ => 2 * alike > words.len(),
    };
    let texts = rows.iter().map(|row| row.text);
    (could_be_rows && !is_ruled_out(grammar, texts, Spelling::Packed)).then(|| {
        format!(
            "`{}` may be one number on a board of {}, or a row of {}; `--input grid` or `--input packed` says which",
            excerpt(longest),
            size(board),
            counted(longest.len(), "cell")
        )
    })
}

/// The separator between cells may stand between thousands.
fn check_thousands(
    grammar: &mut Grammar,
    board: &Board,
    rows: &[Line<'_>],
) -> Result<(), BoardError> {
    if board.alphabet.has_labels() || board.cols() == 1 {
        return Ok(());
    }
    let texts: Vec<_> = rows.iter().map(|row| String::from_utf8_lossy(row.text)).collect();
    let words =
        || texts.iter().flat_map(|text| board.alphabet.words(text)).filter(|it| is_digits(it));
    if words().all(|word| word.len() == 3) && words().all(|word| word != "000")
        || words().all(|word| word.len() != 3)
    {
        return Ok(());
    }
    let inner = texts.iter().map(|text| text.trim_matches(|it| board.alphabet.is_separator(it)));
    let joined: Vec<_> = inner.map(with_thousands_joined).collect();
    // A spreadsheet, which pads its rows with delimiters, would have put such numbers in quotes.
    let is_padded = |text: &str| {
        [text.trim().chars().next(), text.trim().chars().last()]
            .iter()
            .flatten()
            .any(|it| ",;".contains(*it))
    };
    let is_throughout =
        joined.iter().all(|row| row.is_all_grouped) && !texts.iter().any(|it| is_padded(it));
    let Some(at) = joined.iter().position(|row| is_throughout || row.has_leading_zero) else {
        return Ok(());
    };
    if is_ruled_out(grammar, joined.iter().map(|row| row.text.as_bytes()), Spelling::Words) {
        return Ok(());
    }
    let cause = format!(
        "`{}` may be {}, or `{}` with thousands separators; write numbers without those, or add `--input grid` for \
         the cells",
        quoted_line(rows[at].text),
        counted(board.cols(), "cell"),
        excerpt(&joined[at].text)
    );
    Err(BoardError::new(rows[at].number, cause))
}

/// Where an empty field is a cell, a table's numbered rows and columns pass for cells too.
fn check_index(grammar: &Grammar, board: &Board, line: usize) -> Result<(), BoardError> {
    let counts_up = |length: usize, cell: &dyn Fn(usize) -> (Symbol, i64)| {
        length > 3 && (2..length).all(|at| cell(at).1 == cell(at - 1).1 + 1)
    };
    let has_index = grammar.layouts.empty_field == Some(board.symbols[0])
        && counts_up(board.cols(), &|col| board.label(board.cell(0, col)))
        && counts_up(board.rows(), &|row| board.label(board.cell(row, 0)));
    let cause = "the first row and column may be cells, or may number the others; remove them, or add `--input grid` \
                 for the cells";
    if has_index { Err(BoardError::new(line, cause.into())) } else { Ok(()) }
}

/// A board may have lost its line breaks.
#[inline]
fn flattened(grammar: &mut Grammar, board: &Board) -> Option<String> {
    let (rows, cols) = (board.rows(), board.cols());
    if grammar.lines_are_rows || rows > 1 && cols > 1 && !has_a_board_on_each_row(board) {
        return None;
    }
    if rows > 1 && cols > 1 {
        let (size, side) = (size(board), cols.isqrt());
        return Some(format!(
            "these lines may be one board of {size}, or a board of {side}x{side} each; `--input grid` or \
             `--input lines` says which"
        ));
    }
    let is_lettered = || board.symbols.iter().all(|&it| board.alphabet.is_label(char::from(it)));
    if rows == 1 && cols > 2 && grammar.expectations.is_none() && is_lettered() {
        return Some(
            "this line may be a title or a board of one row; remove it, or add `--input grid`"
                .into(),
        );
    }
    let (high, wide) = folded(rows * cols)?;
    grammar.check(&Board { rows: high as u32, cols: wide as u32, ..board.clone() }).ok()?;
    let other = if high == wide && rows == 1 {
        "add `--input lines`"
    } else {
        "put each row on a line of its own"
    };
    Some(format!(
        "this may be a board of {}, or one of {high}x{wide} without its line breaks; add `--input grid` for the \
         first, or {other}",
        size(board)
    ))
}

/// The rows and columns of a square with so many cells, or of a small board of ordinary proportions.
fn folded(cells: usize) -> Option<(usize, usize)> {
    if !(16..=100).contains(&cells) {
        return Some((cells.isqrt(), cells.isqrt()))
            .filter(|(side, _)| *side > 2 && side * side == cells);
    }
    let heights = (1..=cells.isqrt()).rev().take_while(|high| cells <= 2 * high * high);
    heights.map(|high| (high, cells / high)).find(|(high, wide)| high * wide == cells)
}

/// Whether each row has as many cells and labels as a square board with a region for each of its rows.
fn has_a_board_on_each_row(board: &Board) -> bool {
    let side = board.cols().isqrt();
    let has_all_labels = |row| {
        let labels = (0..board.cols()).map(|col| board.label(board.cell(row, col)));
        labels.collect::<BTreeSet<_>>().len() == side
    };
    board.alphabet.has_labels()
        && side > 3
        && side * side == board.cols()
        && (0..board.rows()).all(has_all_labels)
}

/// A spreadsheet's column heads, an `X` for a hole and a slip of the shift key all pass for labels. People turn to a
/// second kind of label only when the first has run out.
#[inline]
pub(super) fn mixed_labels(grammar: &Grammar, board: &Board, format: &str) -> Option<String> {
    let is_settled =
        grammar.expectations.is_some() || grammar.lines_are_rows || !grammar.has_doubts();
    if !board.alphabet.has_labels() || is_settled {
        return None;
    }
    let is_label = |it: &Symbol| it.is_ascii_digit() || board.alphabet.is_label(char::from(*it));
    let labels: BTreeSet<_> = board.symbols.iter().copied().filter(is_label).collect();
    let kinds = [(b'0'..=b'9', 9), (b'A'..=b'Z', 24), (b'a'..=b'z', 24)].into_iter();
    let mut unfinished = kinds.filter_map(|(kind, most)| {
        labels.range(kind.clone()).next().filter(|_| labels.range(kind).count() < most)
    });
    let [first, second] = [unfinished.next()?, unfinished.next()?].map(|&it| char::from(it));
    Some(format!(
        "the board mixes labels such as `{first}` and `{second}`, which may all be regions, or partly headings or \
         slips; write labels of one kind, or add `--input {format}` if each is a region"
    ))
}
