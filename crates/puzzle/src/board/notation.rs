//! Numbers as cells hold them, and as spreadsheets format them.

use super::Alphabet;
use crate::limits::MAX_MAGNITUDE;
use crate::text::excerpt;

/// What stands between thousands in some country.
const GROUP_MARKS: [char; 9] =
    [',', '.', '\'', '’', ' ', '\u{a0}', '\u{2007}', '\u{2009}', '\u{202f}'];

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn unsigned(word: &str) -> &str {
    word.strip_prefix('-').unwrap_or(word)
}

pub(super) fn is_number(word: &str) -> bool {
    is_digits(unsigned(word))
}

pub(super) fn parse_number(word: &str) -> Result<i64, String> {
    let number =
        word.parse().ok().filter(|number| (-MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(number));
    number.ok_or_else(|| format!("the number {} is past the limit of 10^18", excerpt(word)))
}

/// `1,200`, `1 200 000` or India's `12,00,000`.
fn has_thousands(text: &str) -> bool {
    let Some(mark) = text.chars().find(|next| GROUP_MARKS.contains(next)) else { return false };
    let groups: Vec<_> = unsigned(text).split(mark).collect();
    let [first, middle @ .., last] = &groups[..] else { return false };
    let all_have = |digits| middle.iter().all(|group| group.len() == digits);
    groups.iter().all(|group| is_digits(group))
        && last.len() == 3
        && (first.len() <= 3 && all_have(3) || mark == ',' && first.len() <= 2 && all_have(2))
}

/// Whether this is one number with marks between its thousands or before its decimals.
pub(super) fn is_formatted_number(text: &str) -> bool {
    let has_decimals = text.rfind([',', '.']).is_some_and(|at| {
        let (whole, mark) = (&text[..at], &text[at..=at]);
        is_digits(&text[at + 1..])
            && (is_number(whole) || has_thousands(whole) && !whole.contains(mark))
    });
    has_decimals || has_thousands(text)
}

pub(super) fn not_plain(text: &str) -> String {
    format!(
        "`{}` is not a plain whole number; write it without thousands separators or decimals",
        excerpt(text)
    )
}

/// What is wrong with a row in which one separator may be part of the numbers that another separates.
pub(super) fn two_readings(alphabet: &Alphabet, row: &str) -> Option<String> {
    let is_separator = |next| alphabet.is_separator(next);
    let mut separators = row.chars().filter(|&next| next != '"' && is_separator(next));
    let first = separators.next()?;
    let mut kinds: Vec<_> = separators.filter(|&next| next != first).collect();
    kinds.first()?;
    kinds.push(first);
    kinds.sort_unstable();
    kinds.dedup();
    // `1,2, 3` is careless typing, but `1,200, 3` may not be.
    let is_list = kinds == [' ', ',']
        && row.split(' ').rev().skip(1).all(|it| it.is_empty() || it.ends_with(','));
    let joined = kinds.into_iter().flat_map(|kind| row.split(kind)).find_map(|field| {
        let text = field.trim_matches(is_separator);
        let is_number = if is_list { has_thousands } else { is_formatted_number };
        (text.contains(is_separator) && is_number(text)).then_some(text)
    })?;
    Some(format!(
        "this row mixes separators, so `{}` may be one number or several; use one separator, and \
         write whole numbers without thousands separators or decimals",
        excerpt(joined)
    ))
}
