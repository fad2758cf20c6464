//! How much room a plot's text takes. The reader's font is unknown, so these are the widths of a wide one.

use gridproof_puzzle::text::printable;

/// In the units of `plotters`, which make letters of 15 pixels.
pub(super) const FONT: (&str, u32) = ("sans-serif", 19);
pub(super) const LINE: i32 = 21;

pub(super) fn width(text: &str) -> i32 {
    let of = |letter| match letter {
        ' ' | '.' | ',' | ':' | 'i' | 'j' | 'l' | 'f' | 't' | '-' | '(' | ')' => 6,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 16,
        'a'..='z' | '0'..='9' | 'µ' => 10,
        ' '..='~' => 13,
        ..'\u{2000}' => 16,
        _ => 20,
    };
    text.chars().map(of).sum()
}

/// A user's text as lines of at most this width, broken between words where it can be.
pub(super) fn wrap(text: &str, room: i32) -> Vec<String> {
    let (text, mut lines, mut line) = (printable(text), Vec::new(), String::new());
    for word in text.split_inclusive([' ', ':', '-']) {
        if !line.is_empty() && width(&line) + width(word.trim_end()) > room {
            lines.push(std::mem::take(&mut line));
        }
        for letter in word.chars() {
            if letter != ' ' && width(&line) + width(letter.encode_utf8(&mut [0; 4])) > room {
                lines.push(std::mem::take(&mut line));
            }
            line.push(letter);
        }
    }
    lines.push(line);
    lines
}
