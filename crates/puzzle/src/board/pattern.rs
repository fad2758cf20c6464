//! Cells that hold numbers among other characters, such as `17,` or `3n`.

use super::notation::{is_number, parse_number};

#[derive(Clone, Debug, PartialEq, Eq)]
enum Token {
    Character(char),
    Field { field: usize, is_optional: bool },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Pattern {
    pub text: String,
    tokens: Vec<Token>,
}

/// A longer pattern could take long to match.
const MOST_FIELDS: usize = 8;

impl Pattern {
    /// Adds the names of its fields that are new to `fields`.
    pub fn parse(text: &str, fields: &mut Vec<String>) -> Result<Self, String> {
        let (mut tokens, mut own, mut rest) = (Vec::new(), Vec::new(), text);
        while let Some(first) = rest.chars().next() {
            let follows_field = matches!(tokens.last(), Some(Token::Field { .. }));
            let follows_digit = matches!(tokens.last(), Some(Token::Character('0'..='9')));
            if follows_field && (first == '{' || first.is_ascii_digit())
                || follows_digit && first == '{'
            {
                return Err(
                    "a field needs a character other than a digit between it and the next number"
                        .into(),
                );
            }
            if first.is_whitespace() || first.is_control() || first == '}' {
                return Err(
                    "a pattern has no white space, and braces only around a field's name".into()
                );
            }
            rest = &rest[first.len_utf8()..];
            if first != '{' {
                tokens.push(Token::Character(first));
                continue;
            }
            let (inner, after) = rest.split_once('}').ok_or("a `{` is not closed")?;
            let name = inner.strip_suffix('?').unwrap_or(inner);
            let is_name = name.starts_with(|it: char| it.is_alphabetic() || it == '_')
                && name.chars().all(|it| it.is_alphanumeric() || it == '_');
            if !is_name || own.contains(&name) || own.len() == MOST_FIELDS {
                return Err(format!(
                    "a pattern has up to {MOST_FIELDS} fields, each with a name of its own, as in `{{n}}`"
                ));
            }
            if !fields.iter().any(|known| known == name) {
                fields.push(name.to_owned());
            }
            let field = fields.iter().take_while(|known| *known != name).count();
            tokens.push(Token::Field { field, is_optional: name != inner });
            own.push(name);
            rest = after;
        }
        if tokens.is_empty() {
            Err("a pattern is not empty".into())
        } else {
            Ok(Self { text: text.to_owned(), tokens })
        }
    }

    pub fn has(&self, character: char) -> bool {
        self.tokens.contains(&Token::Character(character))
    }

    /// The fields that a word has, each with its number, if it matches.
    pub fn read(&self, word: &str) -> Option<Vec<(usize, i64)>> {
        read(&self.tokens, word)
    }
}

fn read(tokens: &[Token], word: &str) -> Option<Vec<(usize, i64)>> {
    let (mut tokens, mut word) = (tokens.iter(), word);
    while let Some(token) = tokens.next() {
        match *token {
            Token::Character(character) => word = word.strip_prefix(character)?,
            Token::Field { field, is_optional } => {
                let sign = usize::from(word.starts_with('-'));
                let (digits, rest) = word
                    .split_at(sign + word[sign..].bytes().take_while(u8::is_ascii_digit).count());
                let number = parse_number(digits).ok().filter(|_| is_number(digits));
                let present = number.and_then(|number| {
                    Some([vec![(field, number)], read(tokens.as_slice(), rest)?].concat())
                });
                return present.or_else(|| read(tokens.as_slice(), word).filter(|_| is_optional));
            }
        }
    }
    word.is_empty().then(Vec::new)
}
