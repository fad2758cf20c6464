//! The characters that a board may hold, each stored as one byte.

use std::fmt;

use super::pattern::Pattern;

/// An ASCII character itself, a code for one beyond ASCII or for a pattern, or `NUMBER`.
pub type Symbol = u8;

/// Any number that is not a single digit.
pub(super) const NUMBER: Symbol = u8::MAX;
/// What lies outside a board's outline. No tile has it.
pub(super) const OUTSIDE: Symbol = 0;
const FIRST_WIDE: Symbol = 128;

/// The digit that a symbol is, or 0.
pub(super) fn digit(symbol: Symbol) -> i64 {
    if symbol.is_ascii_digit() { i64::from(symbol - b'0') } else { 0 }
}

/// A set of symbols.
#[derive(Clone, PartialEq, Eq)]
pub struct TileSet {
    members: [bool; 256],
    /// The members again, repeated to fill the array, if they fit: comparisons vectorise, look-ups do not.
    few: Option<[Symbol; 4]>,
}

impl TileSet {
    /// Every whole number.
    pub fn numbers() -> Self {
        (b'0'..=b'9').chain([NUMBER]).collect()
    }

    pub fn symbols(&self) -> impl Iterator<Item = Symbol> + '_ {
        (0..=Symbol::MAX).filter(|&symbol| self.contains(symbol))
    }

    /// Whether it takes every whole number, whatever else it takes.
    pub fn has_numbers(&self) -> bool {
        self.contains(NUMBER)
    }

    pub fn is_numeric(&self) -> bool {
        self.symbols().all(|symbol| symbol.is_ascii_digit() || symbol == NUMBER)
    }

    #[inline]
    pub fn contains(&self, symbol: Symbol) -> bool {
        self.members[usize::from(symbol)]
    }

    /// One bit for each of the first 64 symbols: whether it is a member.
    #[inline]
    pub(super) fn mask(&self, symbols: &[Symbol]) -> u64 {
        /// A product with this gathers the lowest bits of eight bytes in the highest byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let (Some(few), Some(whole)) = (self.few, symbols.first_chunk::<64>()) else {
            let backwards = symbols.iter().take(64).rev();
            return backwards.fold(0, |mask, &symbol| mask << 1 | u64::from(self.contains(symbol)));
        };
        if !whole.iter().fold(false, |any, &symbol| any | is_among(symbol, few)) {
            return 0;
        }
        let flags: [u8; 64] = std::array::from_fn(|at| is_among(whole[at], few).into());
        let words = flags.as_chunks().0.iter().rev().map(|&word| u64::from_le_bytes(word));
        words.fold(0, |mask, word| mask << 8 | word.wrapping_mul(GATHER) >> 56)
    }

    /// The place of the first member.
    #[inline]
    pub(super) fn position(&self, symbols: &[Symbol]) -> Option<usize> {
        match self.few {
            Some([a, b, c, d]) if [b, c, d] == [a; 3] => memchr::memchr(a, symbols),
            Some([a, b, c, d]) if d == a || d == b => memchr::memchr3(a, b, c, symbols),
            _ => symbols.iter().position(|&symbol| self.contains(symbol)),
        }
    }

    #[inline]
    pub(super) fn contains_all(&self, symbols: &[Symbol]) -> bool {
        let block = |block: &[Symbol; 16], few| {
            block.iter().fold(true, |all, &symbol| all & is_among(symbol, few))
        };
        match (self.few, symbols.last_chunk()) {
            (Some(few), Some(last)) => {
                symbols.as_chunks().0.iter().all(|whole| block(whole, few)) && block(last, few)
            }
            _ => symbols.iter().all(|&symbol| self.contains(symbol)),
        }
    }
}

#[inline]
fn is_among(symbol: Symbol, [a, b, c, d]: [Symbol; 4]) -> bool {
    (symbol == a) | (symbol == b) | (symbol == c) | (symbol == d)
}

impl FromIterator<Symbol> for TileSet {
    fn from_iter<I: IntoIterator<Item = Symbol>>(symbols: I) -> Self {
        let mut members = [false; 256];
        let mut distinct = Vec::new();
        for symbol in symbols {
            if !std::mem::replace(&mut members[usize::from(symbol)], true) {
                distinct.push(symbol);
            }
        }
        distinct.sort_unstable();
        let few = (1..=4).contains(&distinct.len());
        Self { members, few: few.then(|| std::array::from_fn(|at| distinct[at % distinct.len()])) }
    }
}

impl fmt::Debug for TileSet {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_set().entries(self.symbols().map(char::from)).finish()
    }
}

/// All that a model's tiles allow in a cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alphabet {
    ascii: TileSet,
    wide: Vec<char>,
    numbers: bool,
    /// The letters that only `labels` has, if a tile is of that kind.
    labels: Option<TileSet>,
    /// Their symbols count down from below `NUMBER`.
    patterns: Vec<Pattern>,
    fields: Vec<String>,
    pub(crate) outline: Option<super::Outline>,
}

impl Default for Alphabet {
    fn default() -> Self {
        Self {
            ascii: TileSet::from_iter([]),
            wide: Vec::new(),
            numbers: false,
            labels: None,
            patterns: Vec::new(),
            fields: Vec::new(),
            outline: None,
        }
    }
}

impl Alphabet {
    /// How many characters beyond ASCII there are symbols for.
    pub const MAX_WIDE: usize = (NUMBER - FIRST_WIDE) as usize;

    /// Admits a character, unless there is no symbol left for it.
    pub fn add(&mut self, character: char) -> Option<Symbol> {
        if character.is_ascii() {
            self.ascii = self.ascii.symbols().chain([character as Symbol]).collect();
        } else if !self.wide.contains(&character)
            && self.wide.len() + self.patterns.len() < Self::MAX_WIDE
        {
            self.wide.push(character);
        }
        self.exact(character)
    }

    /// Admits the cells that match a pattern, and returns their symbol.
    pub fn add_pattern(&mut self, text: &str) -> Result<Symbol, String> {
        let pattern = Pattern::parse(text, &mut self.fields)?;
        if !self.patterns.contains(&pattern) {
            if self.wide.len() + self.patterns.len() == Self::MAX_WIDE {
                return Err(format!(
                    "the tiles are past the limit of {} patterns and characters beyond ASCII",
                    Self::MAX_WIDE
                ));
            }
            self.patterns.push(pattern.clone());
        }
        Ok(NUMBER
            - 1
            - self.patterns.iter().take_while(|known| **known != pattern).count() as Symbol)
    }

    /// Each pattern with its symbol.
    pub(super) fn patterns(&self) -> impl Iterator<Item = (Symbol, &Pattern)> {
        (0..NUMBER).rev().zip(&self.patterns)
    }

    pub fn has_patterns(&self) -> bool {
        !self.patterns.is_empty()
    }

    pub fn is_patterned(&self, symbol: Symbol) -> bool {
        symbol != NUMBER && usize::from(NUMBER - symbol) <= self.patterns.len()
    }

    /// The names of the patterns' fields.
    pub fn fields(&self) -> &[String] {
        &self.fields
    }

    /// Whether a cell may be longer than one character, so that separators stand between cells.
    #[inline]
    pub fn is_spaced(&self) -> bool {
        self.numbers || !self.patterns.is_empty()
    }

    pub fn add_numbers(&mut self) {
        self.numbers = true;
        self.ascii = self.ascii.symbols().chain(b'0'..=b'9').collect();
    }

    /// Admits the letters that have no symbol so far, and returns them.
    pub fn add_labels(&mut self) -> TileSet {
        let is_free = |letter: &Symbol| self.symbol(char::from(*letter)).is_none();
        let free = || (b'A'..=b'Z').chain(b'a'..=b'z').filter(is_free).collect();
        let letters: TileSet = self.labels.clone().unwrap_or_else(free);
        self.ascii = self.ascii.symbols().chain(letters.symbols()).collect();
        self.labels.insert(letters).clone()
    }

    pub fn has_labels(&self) -> bool {
        self.labels.is_some()
    }

    /// Whether a character is a letter that only `labels` has.
    pub fn is_label(&self, character: char) -> bool {
        character.is_ascii()
            && self.labels.as_ref().is_some_and(|it| it.contains(character as Symbol))
    }

    pub fn has_numbers(&self) -> bool {
        self.numbers
    }

    pub(super) fn has_digits(&self) -> bool {
        (b'0'..=b'9').any(|digit| self.ascii.contains(digit))
    }

    /// The bytes that are their own symbols.
    pub(super) fn ascii(&self) -> &TileSet {
        &self.ascii
    }

    /// Whether a tile names exactly this character, as `labels` does not.
    pub fn has(&self, character: char) -> bool {
        self.exact(character).is_some() && !self.is_label(character)
    }

    fn exact(&self, character: char) -> Option<Symbol> {
        if character.is_ascii() {
            return Some(character as Symbol).filter(|&symbol| self.ascii.contains(symbol));
        }
        self.wide.iter().position(|&known| known == character).map(|at| FIRST_WIDE + at as Symbol)
    }

    /// The symbol of a character, or else of its other letter case.
    pub fn symbol(&self, character: char) -> Option<Symbol> {
        self.exact(character).or_else(|| {
            let (mut upper, mut lower) = (character.to_uppercase(), character.to_lowercase());
            let upper = upper.next().filter(|_| upper.next().is_none());
            let lower = lower.next().filter(|_| lower.next().is_none());
            upper.into_iter().chain(lower).find_map(|other| self.exact(other))
        })
    }

    /// The character of a symbol, unless it stands for a longer number or a pattern.
    pub fn character(&self, symbol: Symbol) -> Option<char> {
        match symbol.checked_sub(FIRST_WIDE) {
            None => Some(char::from(symbol)),
            Some(at) => self.wide.get(usize::from(at)).copied(),
        }
    }

    /// Whether a character is a cell, or may be part of one.
    pub(super) fn is_in_cells(&self, character: char) -> bool {
        self.symbol(character).is_some() || self.patterns.iter().any(|it| it.has(character))
    }

    /// Whether a character stands between cells and is not one.
    pub fn is_separator(&self, character: char) -> bool {
        is_spacing(character)
            && self.exact(character).is_none()
            && !self.patterns.iter().any(|it| it.has(character))
    }

    /// For messages: `` `.` `X` and whole numbers ``.
    pub(super) fn describe(&self) -> String {
        let characters = self.ascii.symbols().map(char::from).chain(self.wide.iter().copied());
        let listed =
            characters.filter(|&it| self.has(it) && !(self.numbers && it.is_ascii_digit()));
        let mut names: Vec<_> = listed.map(|character| format!("`{character}`")).collect();
        names.extend(self.numbers.then(|| "whole numbers".to_owned()));
        names.extend(self.has_labels().then(|| "letters".to_owned()));
        names.extend(self.patterns.iter().map(|pattern| format!("`{}`", pattern.text)));
        names.join(", ")
    }
}

/// White space, what spreadsheets put between cells, a DOS end-of-file mark and invisible marks.
pub(super) fn is_spacing(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, ',' | ';' | '"' | '\u{1a}' | '\u{200b}' | '\u{feff}')
}
