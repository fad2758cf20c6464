//! Words, numbers, strings and signs, and a cursor over them.

use std::ops::Range;

use super::error::{Fault, Parsed};
use crate::limits::{MAX_MAGNITUDE, MAX_TEXT_BYTES, grouped};
use crate::text::{excerpt, nearest};

const SIGNS: [&str; 24] = [
    "<=", ">=", "==", "!=", "..", "<", ">", "=", "(", ")", "[", "]", ",", ":", "|", "&", "+", "-",
    "*", "/", "%", "?", "\u{2212}", "°",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Word,
    Number,
    Quoted,
    Sign,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub class: Class,
    /// As written, so a string has its quotes and never equals a word or a sign.
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn fault(self, cause: impl Into<String>) -> Fault {
        Fault::new(self.span(), cause)
    }
}

pub(super) struct Tokens<'a> {
    /// The last one is the end.
    tokens: Vec<Token<'a>>,
    pub at: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str) -> Parsed<Self> {
        if source.len() > MAX_TEXT_BYTES {
            let limit = grouped(MAX_TEXT_BYTES);
            return Err(Fault::new(0..0, format!("the text is past the limit of {limit} bytes")));
        }
        let mut tokens: Vec<Token<'_>> = Vec::new();
        let mut start = 0;
        while let Some(first) = source[start..].chars().next() {
            let rest = &source[start..];
            if first == '#' {
                start += rest.find('\n').unwrap_or(rest.len());
            } else if first.is_whitespace() || matches!(first, '\u{feff}' | '\u{200b}' | '\u{1a}') {
                start += first.len_utf8();
            } else {
                let token = first_token(rest, first, start)?;
                start += token.text.len();
                tokens.push(token);
            }
        }
        let start = tokens.last().map_or(0, |last| last.span().end);
        tokens.push(Token { class: Class::End, text: "", start });
        Ok(Self { tokens, at: 0 })
    }

    pub fn ahead(&self, distance: usize) -> Token<'a> {
        self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    pub fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub fn previous(&self) -> Option<Token<'a>> {
        self.tokens.get(self.at.checked_sub(1)?).copied()
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.at += 1;
        token
    }

    /// From the start of `first` to the end of the last token taken.
    pub fn span_from(&self, first: Token<'_>) -> Range<usize> {
        first.start..self.tokens[self.at.min(self.tokens.len()) - 1].span().end
    }

    /// Takes the next token if it is this word or sign.
    pub fn eat(&mut self, text: &str) -> bool {
        let next = self.peek().text;
        let found = next == text || (next, text) == ("\u{2212}", "-");
        self.at += usize::from(found);
        found
    }

    /// Takes `name(`, so that the word is a keyword only in front of a bracket.
    pub fn eat_call(&mut self, name: &str) -> bool {
        let found = self.peek().text == name && self.ahead(1).text == "(";
        self.at += 2 * usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"), &[])) }
    }

    /// The next token is not `wanted`, and may be a misspelling of one of `words`.
    pub fn expected(&self, wanted: &str, words: &[&str]) -> Fault {
        let token = self.peek();
        let found = match token.class {
            Class::End => "the end of the file".to_owned(),
            _ => format!("`{}`", excerpt(token.text)),
        };
        let fault = token.fault(format!("expected {wanted}, found {found}"));
        match nearest(token.text, words.iter().copied()).filter(|_| token.class == Class::Word) {
            Some(word) => fault.help(format!("did you mean `{word}`?")),
            None => fault,
        }
    }

    pub fn integer(&mut self) -> Parsed<i64> {
        let sign = if self.eat("-") { -1 } else { 1 };
        if self.peek().class != Class::Number {
            return Err(self.expected("a whole number", &[]));
        }
        let token = self.advance();
        let number = token.text.parse::<i64>().ok().filter(|&number| number <= MAX_MAGNITUDE);
        Ok(sign * number.ok_or_else(|| token.fault("this number is past the limit of 10^18"))?)
    }

    /// A string's contents. A backslash that starts no escape stands for itself.
    pub fn string(&mut self, wanted: &str) -> Parsed<String> {
        if self.peek().class != Class::Quoted {
            return Err(self.expected(&format!("{wanted} in double quotes"), &[]));
        }
        let text = self.advance().text;
        let mut characters = text[1..text.len() - 1].chars().peekable();
        let mut contents = String::new();
        while let Some(character) = characters.next() {
            contents.push(
                match characters.next_if(|&next| character == '\\' && "nt\\\"".contains(next)) {
                    Some('n') => '\n',
                    Some('t') => '\t',
                    Some(escaped) => escaped,
                    None => character,
                },
            );
        }
        Ok(contents)
    }
}

fn first_token(rest: &str, first: char, start: usize) -> Parsed<Token<'_>> {
    let token = |class, length: usize| Token { class, text: &rest[..length], start };
    let run = |goes_on: fn(char) -> bool| rest.find(|next| !goes_on(next)).unwrap_or(rest.len());
    if first.is_ascii_digit() {
        return Ok(token(Class::Number, run(|next| next.is_ascii_digit())));
    }
    if first.is_alphabetic() || first == '_' {
        return Ok(token(Class::Word, run(|next| next.is_alphanumeric() || next == '_')));
    }
    if first == '"' {
        let mut is_escaped = false;
        for (at, character) in rest.char_indices().skip(1).take_while(|&(_, next)| next != '\n') {
            if character == '"' && !is_escaped {
                return Ok(token(Class::Quoted, at + 1));
            }
            is_escaped = character == '\\' && !is_escaped;
        }
        return Err(token(Class::Sign, 1).fault("this string is not closed on its line"));
    }
    let is_foreign = ["//", "/*", "&&"].iter().any(|it| rest.starts_with(it));
    if let Some(sign) = SIGNS.iter().find(|sign| rest.starts_with(**sign) && !is_foreign) {
        return Ok(token(Class::Sign, sign.len()));
    }
    let stray = token(Class::Sign, first.len_utf8());
    let fault = stray.fault(format!("unexpected character `{}`", excerpt(stray.text)));
    Err(match first {
        '≠' | '≤' | '≥' => fault.help("numbers are compared with `<=`, `>=`, `==` or `!=`"),
        '!' | '&' => fault.help("conditions are joined with `and`, `or` and `not`"),
        '\'' | '“' | '”' | '„' | '‘' | '’' => {
            fault.help("strings stand in straight double quotes")
        }
        '.' | '/' => fault.help("there are only whole numbers, and comments start with `#`"),
        '\0' | char::REPLACEMENT_CHARACTER => fault.help("save the file as UTF-8"),
        _ => fault,
    })
}
