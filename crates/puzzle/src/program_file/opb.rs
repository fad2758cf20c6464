//! OPB: `min: +2 x1 -1 ~x2 ;` and then constraints such as `+1 x1 +1 x2 >= 1 ;`.
//!
//! Beyond the competitions' strict form it takes `<=`, `max:`, any names, any spacing, and the `2*x1` of 2005.

use gridproof_program::{Relation, Sense};

use super::Role;
use super::names::{Naming, as_name, number_in};
use super::read::{Draft, Parsed, Syntax, add_magnitude, natural, quoted, words};
use crate::board::BoardError;

#[derive(Clone, Copy)]
enum Token<'a> {
    Objective(Sense),
    Number { is_negative: bool, size: u128 },
    Literal { is_positive: bool, name: &'a str },
    Times,
    Relation(Relation),
    End,
}

/// What has been read last.
#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Nothing,
    Keyword,
    Weight(i64),
    Term,
    Relation(Relation),
    RightSide(Relation, i64),
}

#[derive(Default)]
pub(super) struct Opb {
    state: State,
    /// Of the statement that is open.
    first_line: usize,
    is_objective: bool,
    magnitude: u128,
    naming: Naming,
}

pub(super) fn is_header(line: &[u8]) -> bool {
    line.strip_prefix(b"*").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"#variable="))
}

/// The word after a key of the header.
fn field<'a>(header: &'a [u8], key: &str) -> Option<&'a [u8]> {
    let start = memchr::memmem::find(header, key.as_bytes())? + key.len();
    words(&header[start..]).next()
}

impl Syntax for Opb {
    fn line(&mut self, line: &[u8], draft: &mut Draft) -> Parsed {
        if is_header(line) {
            let fields = field(line, "#variable=").zip(field(line, "#constraint="));
            let (variables, constraints) =
                fields.ok_or("the header is `* #variable= N #constraint= M`")?;
            return draft.announce(variables, constraints);
        }
        let mut rest = line;
        // A comment may follow a whole statement.
        while !(rest.is_empty() || rest[0] == b'*' && matches!(self.state, State::Nothing)) {
            let (token, length) = token(rest)?;
            self.state = self.take(token, &rest[..length], draft)?;
            rest = rest[length..].trim_ascii_start();
        }
        Ok(())
    }

    fn finish(self: Box<Self>, draft: &mut Draft) -> Result<(), BoardError> {
        let cause = "this statement does not end with `;`; is the file cut short?";
        match self.state {
            State::Nothing => self.naming.finish(draft),
            _ => Err(BoardError::new(self.first_line, cause.into())),
        }
    }
}

impl Opb {
    fn take(&mut self, token: Token<'_>, text: &[u8], draft: &mut Draft) -> Parsed<State> {
        if matches!(self.state, State::Nothing) {
            (self.first_line, self.is_objective, self.magnitude) = (draft.line, false, 0);
        }
        Ok(match (self.state, token) {
            (State::Nothing, Token::Objective(sense)) => {
                if std::mem::replace(&mut draft.file.sense, sense) != Sense::Satisfy {
                    return Err("there is a second objective".into());
                }
                self.is_objective = true;
                State::Keyword
            }
            (
                State::Nothing | State::Keyword | State::Term,
                Token::Number { is_negative, size },
            ) => State::Weight(self.number(is_negative, size)?),
            (State::Weight(_), Token::Times) => self.state,
            (State::Weight(weight), Token::Literal { is_positive, name }) => {
                self.naming.push(name, is_positive, weight, draft)?;
                State::Term
            }
            (State::Keyword | State::Term, Token::End) if self.is_objective => {
                draft.close(Role::Objective, self.first_line)?;
                State::Nothing
            }
            (State::Nothing | State::Term, Token::Relation(relation)) if !self.is_objective => {
                State::Relation(relation)
            }
            (State::Relation(relation), Token::Number { is_negative, size }) => {
                State::RightSide(relation, self.number(is_negative, size)?)
            }
            (State::RightSide(relation, rhs), Token::End) => {
                draft.close(Role::Constraint(relation, rhs), self.first_line)?;
                State::Nothing
            }
            (State::Term, Token::Literal { .. } | Token::Times) => {
                return Err(format!(
                    "`{}` makes a product of variables, and only linear programs are read",
                    quoted(text)
                ));
            }
            _ => return Err(self.unexpected(text, draft.line)),
        })
    }

    fn number(&mut self, is_negative: bool, size: u128) -> Parsed<i64> {
        let size = add_magnitude(&mut self.magnitude, size, "the numbers of this statement")?;
        Ok(if is_negative { -size } else { size })
    }

    fn unexpected(&self, text: &[u8], line: usize) -> String {
        let wanted = match self.state {
            State::Nothing => "a term such as `+1 x1`",
            State::Weight(_) => "a variable",
            State::Keyword | State::Term if self.is_objective => "a term such as `+1 x1`, or `;`",
            State::Keyword | State::Term => "a term such as `+1 x1`, or `>=`, `=` or `<=`",
            State::Relation(_) => "a number",
            State::RightSide(..) => "`;`",
        };
        let begun = (self.first_line < line)
            .then(|| format!(", in the statement that begins on line {}", self.first_line));
        format!("expected {wanted}, but found `{}`{}", quoted(text), begun.unwrap_or_default())
    }
}

/// The token that `text` begins with, and its length.
fn token(text: &[u8]) -> Parsed<(Token<'_>, usize)> {
    Ok(match text {
        [b';', ..] => (Token::End, 1),
        [b'*', ..] => (Token::Times, 1),
        [b'>', b'=', ..] => (Token::Relation(Relation::AtLeast), 2),
        [b'<', b'=', ..] => (Token::Relation(Relation::AtMost), 2),
        [b'=', ..] => (Token::Relation(Relation::Equal), 1),
        [b'<' | b'>', ..] => return Err("the relations are `>=`, `=` and `<=`".into()),
        [b'm', b'i', b'n', b':', ..] => (Token::Objective(Sense::Minimize), 4),
        [b'm', b'a', b'x', b':', ..] => (Token::Objective(Sense::Maximize), 4),
        [b'[', ..] | [b's', b'o', b'f', b't', b':', ..] => {
            return Err("soft constraints (WBO) are not read".into());
        }
        [sign @ (b'+' | b'-' | b'0'..=b'9'), rest @ ..] => {
            let start =
                if sign.is_ascii_digit() { 0 } else { text.len() - rest.trim_ascii_start().len() };
            let end = start + word(&text[start..]).len();
            let size = natural(&text[start..end]).ok_or_else(|| {
                format!("`{}` is no whole number; a term is written `+1 x1`", quoted(&text[..end]))
            })?;
            (Token::Number { is_negative: *sign == b'-', size }, end)
        }
        _ => {
            let start = usize::from(text[0] == b'~');
            let end = start + name_length(&text[start..]);
            let name = as_name(&text[start..end]).ok_or_else(|| {
                let found = quoted(&text[..end]);
                format!("`{found}` is no variable; names are such as x1, v501 or a_b[3]")
            })?;
            (Token::Literal { is_positive: start == 0, name }, end)
        }
    })
}

/// The text up to the next space or sign.
fn word(text: &[u8]) -> &[u8] {
    let is_inner = |byte: &&u8| !byte.is_ascii_whitespace() && !b";*+-<=>~".contains(byte);
    &text[..text.iter().take_while(is_inner).count()]
}

/// A name may have a `-` in it, as for VeriPB. But in `x1-2 x3` that is the sign of the next term.
fn name_length(text: &[u8]) -> usize {
    let mut end = word(text).len();
    while let [b'-', rest @ ..] = &text[end..] {
        let (part, after) = rest.split_at(word(rest).len());
        let ends_term =
            after.trim_ascii_start().first().is_some_and(|it| b"0123456789+-<=>;".contains(it));
        let is_weight = part.is_empty() || natural(part).is_some() && !ends_term;
        if is_weight && number_in(&text[..end]).is_some() {
            break;
        }
        end += 1 + part.len();
    }
    end
}
