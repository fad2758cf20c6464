//! Numbers as cells hold them, and as spreadsheets format them.

use smallvec::SmallVec;

use super::Alphabet;
use super::alphabet::is_spacing;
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

pub(super) type Numbers = SmallVec<[i64; 4]>;

/// The words of a header or of a file's last line.
pub(super) fn plain_words(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_spacing).filter(|word| !word.is_empty())
}

/// The numbers of a line that holds nothing else.
#[inline]
pub(super) fn numbers(line: &[u8]) -> Result<Option<Numbers>, String> {
    if let [digit @ b'0'..=b'9'] = line {
        return Ok(Some(Numbers::from_slice(&[i64::from(digit - b'0')])));
    }
    let line = String::from_utf8_lossy(line);
    if !plain_words(&line).all(is_number) {
        return Ok(None);
    }
    plain_words(&line).map(parse_number).collect::<Result<_, _>>().map(Some)
}

/// A row whose separators before three digits were taken for those of thousands.
pub(super) struct Joined {
    pub text: String,
    /// Whether each of its numbers then has thousands.
    pub is_all_grouped: bool,
    /// Whether such digits begin with a zero, as no number of their own would.
    pub has_leading_zero: bool,
}

pub(super) fn with_thousands_joined(row: &str) -> Joined {
    let is_mark = |next: char| next != '.' && GROUP_MARKS.contains(&next);
    let (mut numbers, mut has_leading_zero) = (Vec::<(String, bool)>::new(), false);
    for word in row.split(is_mark) {
        let is_group = word.len() == 3 && is_digits(word);
        let takes_it = |(number, is_grouped): &&mut (String, bool)| {
            let most_digits = if word.starts_with('0') { 3 } else { 2 };
            is_group && is_number(number) && (*is_grouped || unsigned(number).len() <= most_digits)
        };
        match numbers.last_mut().filter(takes_it) {
            Some((number, is_grouped)) => {
                *number += word;
                *is_grouped = true;
                has_leading_zero |= word.starts_with('0');
            }
            None => numbers.push((word.to_owned(), false)),
        }
    }
    let is_all_grouped =
        numbers.iter().all(|(number, is_grouped)| *is_grouped || !is_number(number))
            && numbers.iter().any(|it| it.1);
    let texts: Vec<_> = numbers.into_iter().map(|it| it.0).collect();
    Joined { text: texts.join(" "), is_all_grouped, has_leading_zero }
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
