//! Text on its way in and out.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::archive::Unpacked;
use crate::limits::{MAX_TEXT_BYTES, grouped};

/// The source as UTF-8, unpacked if it is gzip or xz, and whichever encoding its byte-order mark names.
pub fn decoded<R: Read>(source: R) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(Unpacked::new(source))
}

/// The whole of a small text file, with `\n` for every line ending.
pub fn read_file(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    decoded(File::open(path)?).take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_TEXT_BYTES {
        let limit = grouped(MAX_TEXT_BYTES);
        return Err(io::Error::other(format!("it is longer than the limit of {limit} bytes")));
    }
    Ok(with_plain_line_ends(&String::from_utf8_lossy(&bytes)))
}

pub fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// A user's text with its control characters spelt out, so that it cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// The start of a user's text, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => printable(&text[..cut]) + "…",
        None => printable(text),
    }
}

/// An [`excerpt`] of a line of a file, without its padding.
pub fn quoted_line(line: &[u8]) -> String {
    excerpt(String::from_utf8_lossy(line).trim())
}

/// `1 row`, `2 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// The known name that `misspelt` most likely stands for.
pub fn nearest<'a>(misspelt: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let misspelt: String = misspelt.to_lowercase().chars().take(100).collect();
    let distance = |name: &str| strsim::osa_distance(&misspelt, &name.to_lowercase());
    let (distance, name) = known.into_iter().map(|name| (distance(name), name)).min()?;
    (distance <= misspelt.len().max(name.len()).div_ceil(3)).then_some(name)
}

/// A file's name for a message.
pub fn file_name(file: &str) -> String {
    if file == "-" { "<stdin>".into() } else { printable(file) }
}
