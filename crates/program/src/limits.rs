//! How large a program may be.

/// Variables of a program.
pub const MAX_VARIABLES: usize = 50_000_000;
/// Rows of a program, duplicates included.
pub const MAX_ROWS: usize = 100_000_000;
/// Terms of a program, duplicate rows included; also the cells that all placements reach together.
pub const MAX_TERMS: usize = 200_000_000;

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl ToString) -> String {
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
