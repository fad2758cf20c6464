//! Files in which a word names each side and each part of a board, in any order. Other words begin lines that
//! mean nothing here.

use std::sync::Arc;

use super::asides::Commented;
use super::body::Body;
use super::{Found, Grammar};
use crate::board::notation::{numbers, plain_words};
use crate::board::{BoardError, FilePart, Key, Layout};
use crate::text::{counted, quoted_line};

/// What follows a key: the rest of its line for a side, and the next lines for a part.
struct Entry {
    line: usize,
    lines: Vec<(usize, Vec<u8>)>,
}

pub(super) struct Keyed {
    layout: Arc<Layout>,
    /// For each of the model's keys.
    entries: Vec<Option<Entry>>,
    /// The entry that takes the next lines.
    open: Option<usize>,
}

/// The place of the key that begins a line, and the rest of the line.
pub(super) fn key_of<'a>(grammar: &Grammar, line: &'a [u8]) -> Option<(usize, &'a [u8])> {
    let line = line.trim_ascii_start();
    let length =
        line.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
    let (word, rest) = line.split_at(length);
    let at = grammar
        .layouts
        .keys
        .iter()
        .position(|(key, _)| key.as_bytes().eq_ignore_ascii_case(word))?;
    let rest = rest.trim_ascii_start();
    Some((at, rest.strip_prefix(b":").or(rest.strip_prefix(b"=")).unwrap_or(rest)))
}

fn is_blank(line: &[u8]) -> bool {
    plain_words(&String::from_utf8_lossy(line)).next().is_none()
}

impl Keyed {
    pub fn new(grammar: &Grammar, layout: &Arc<Layout>) -> Self {
        Self {
            layout: layout.clone(),
            entries: grammar.layouts.keys.iter().map(|_| None).collect(),
            open: None,
        }
    }

    pub fn feed(
        &mut self,
        grammar: &mut Grammar,
        found: &mut Found,
        number: usize,
        line: &[u8],
    ) -> Result<(), BoardError> {
        let fault = |cause: String| Err(BoardError::new(number, cause));
        let Commented::Text(line) = grammar.uncommented(line) else { return Ok(()) };
        if let Some((at, rest)) = key_of(grammar, line) {
            if self.entries[at].is_some() {
                self.finish(grammar, found)?;
            }
            let (name, key) = &grammar.layouts.keys[at];
            let is_side = matches!(key, Key::Side(_));
            if !is_side && !is_blank(rest) {
                return fault(format!("`{name}` stands on a line of its own"));
            }
            let lines = is_side.then(|| (number, rest.to_vec())).into_iter().collect();
            (self.entries[at], self.open) =
                (Some(Entry { line: number, lines }), (!is_side).then_some(at));
        } else if line.starts_with(b"====") {
            self.finish(grammar, found)?;
        } else if self.is_other_key(grammar, line) {
            self.open = None;
        } else if let Some(entry) = self.open.and_then(|at| self.entries[at].as_mut()) {
            entry.lines.push((number, line.to_vec()));
        } else if !is_blank(line) {
            return fault(format!("`{}` stands under no key", quoted_line(line)));
        }
        Ok(())
    }

    fn is_other_key(&self, grammar: &Grammar, line: &[u8]) -> bool {
        let part = self.open.and_then(|at| match grammar.layouts.keys[at].1 {
            Key::Part(part) => Some(&self.layout.parts[part]),
            Key::Side(_) => None,
        });
        match part {
            Some(FilePart::Tiles | FilePart::Layer(_)) => grammar.is_title(line),
            _ => line.trim_ascii_start().first().is_some_and(u8::is_ascii_alphabetic),
        }
    }

    /// Ends the board, if one has begun.
    pub fn finish(&mut self, grammar: &mut Grammar, found: &mut Found) -> Result<(), BoardError> {
        let Some(first) = self.entries.iter().flatten().map(|entry| entry.line).min() else {
            return Ok(());
        };
        let (layouts, mut body) = (grammar.layouts.clone(), Body::new(grammar, &self.layout));
        let mut take = |wanted: Key| {
            let at = layouts
                .keys
                .iter()
                .position(|it| it.1 == wanted)
                .expect("each side and part has a key");
            let name = &layouts.keys[at].0;
            let entry = self.entries[at].take().map(|entry| (name, entry));
            entry.ok_or_else(|| {
                BoardError::new(first, format!("the board that begins here has no `{name}`"))
            })
        };
        let mut size = [0; 2];
        for (axis, side) in size.iter_mut().enumerate() {
            let (name, Entry { line, lines }) = take(Key::Side(axis))?;
            let only = numbers(&lines[0].1).ok().flatten().filter(|all| all.len() == 1);
            *side = only
                .ok_or_else(|| BoardError::new(line, format!("`{name}` takes one whole number")))?
                [0];
        }
        body.line = first;
        body.begin(size, &[]).map_err(|cause| BoardError::new(first, cause))?;
        for (at, part) in self.layout.parts.iter().enumerate() {
            let (name, entry) = take(Key::Part(at))?;
            for (number, line) in entry.lines_of(name, part, size.map(|side| side as usize))? {
                if !body.feed(grammar, number, &line)? {
                    return Err(BoardError::new(number, body.shortfall()));
                }
            }
        }
        self.open = None;
        body.end(grammar, found)
    }
}

impl Entry {
    /// As many lines as the part has. Where those with text are too few, a blank one is an empty list.
    fn lines_of(
        mut self,
        name: &str,
        part: &FilePart,
        size: [usize; 2],
    ) -> Result<Vec<(usize, Vec<u8>)>, BoardError> {
        let (wanted, filled) =
            (part.num_lines(size), self.lines.iter().filter(|it| !is_blank(&it.1)).count());
        let has_lists = matches!(part, FilePart::Margin(_, margin) if margin.has_lists);
        if filled == wanted {
            self.lines.retain(|it| !is_blank(&it.1));
        } else if has_lists
            && self.lines.get(wanted..).is_some_and(|rest| rest.iter().all(|it| is_blank(&it.1)))
        {
            self.lines.truncate(wanted);
            self.lines.iter_mut().filter(|it| is_blank(&it.1)).for_each(|it| it.1 = b"0".into());
        } else {
            let ([rows, cols], filled) = (size, counted(filled, "line"));
            let cause =
                format!("`{name}` has {filled}, but a board of {rows}x{cols} needs {wanted}");
            return Err(BoardError::new(self.line, cause));
        }
        Ok(self.lines)
    }
}
