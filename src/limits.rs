//! How large an input may be. Past one of these, it is refused before memory is spent on it.

pub use crate::program::MAX_MAGNITUDE;

/// Rows of a board, and columns.
pub const MAX_SIDE: usize = 1_000_000;
/// Cells of a board.
pub const MAX_CELLS: usize = 50_000_000;
/// Bytes in one line of a board file.
pub const MAX_LINE_BYTES: usize = 32 << 20;
/// Bytes in a model, or in another file that is read whole.
pub const MAX_TEXT_BYTES: usize = 1 << 20;
/// Brackets, signs and sums inside one another in a model.
pub const MAX_NESTING: usize = 64;
/// Pieces of a model, each of their turns and reflections counted apart.
pub const MAX_KINDS: usize = 4096;
/// Rows or columns that an offset spans.
pub const MAX_OFFSET: i64 = 1_000_000;
/// Variables of a program.
pub const MAX_VARIABLES: usize = 50_000_000;
/// Rows of a program, duplicates included.
pub const MAX_ROWS: usize = 100_000_000;
/// Terms of a program, duplicate rows included; also the cells that all placements reach together.
pub const MAX_TERMS: usize = 200_000_000;
/// Cells and placements visited while one board is grounded.
pub const MAX_GROUNDING_STEPS: u64 = 4_000_000_000;

/// `1234567` as `1,234,567`.
pub(crate) fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (at, digit) in digits.char_indices() {
        if at > 0 && (digits.len() - at).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}
