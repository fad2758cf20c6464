//! How large an input may be. Past one of these, it is refused before memory is spent on it.

pub use gridproof_program::MAX_MAGNITUDE;
pub use gridproof_program::limits::{MAX_ROWS, MAX_TERMS, MAX_VARIABLES, grouped};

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
/// Names, numbers and operators in a model, with each use of a `let` written out.
pub const MAX_EXPRESSIONS: usize = 2_000_000;
/// The numbers that a piece may carry, in absolute value.
pub const MAX_PIECE_NUMBER: i64 = 1_000_000_000;
/// Pieces of a model, each of their turns and reflections counted apart.
pub const MAX_KINDS: usize = 4096;
/// Rows or columns that an offset spans.
pub const MAX_OFFSET: i64 = 1_000_000;
/// Cells and placements visited while one board is grounded.
pub const MAX_GROUNDING_STEPS: u64 = 4_000_000_000;
