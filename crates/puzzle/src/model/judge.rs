//! The `judge` statement: a contest's input and output.

use std::sync::Arc;

use super::error::Parsed;
use super::parser::Parser;
use super::tokens::{Class, Token};
use crate::board::{Header, Layout};

const CLAUSES: [&str; 5] = ["header", "ends", "counted", "impossible", "prints"];

#[derive(Clone, Debug)]
enum Part {
    Text(String),
    Board,
    Value,
}

/// What a contest wants printed for each board.
#[derive(Clone, Debug)]
pub struct Judge {
    impossible: String,
    prints: Vec<Part>,
}

impl Default for Judge {
    fn default() -> Self {
        Self { impossible: "-1".into(), prints: vec![Part::Value] }
    }
}

impl Judge {
    /// Appends the answer for a board, which has no value if it is impossible.
    pub fn print(&self, board: usize, value: Option<i64>, out: &mut Vec<u8>) {
        let mut digits = itoa::Buffer::new();
        for part in &self.prints {
            let text = match (part, value) {
                (Part::Text(text), _) => text,
                (Part::Board, _) => digits.format(board),
                (Part::Value, Some(value)) => digits.format(value),
                (Part::Value, None) => &self.impossible,
            };
            out.extend_from_slice(text.as_bytes());
        }
        out.push(b'\n');
    }
}

impl Parser<'_> {
    pub fn judge(&mut self, keyword: Token<'_>) -> Parsed<()> {
        let (mut header, mut ends, mut is_counted) = (None, None, false);
        let mut seen = Vec::new();
        while seen.is_empty() || self.tokens.eat(",") {
            let clause = self.tokens.peek();
            if !CLAUSES.contains(&clause.text) {
                let wanted = "`header`, `ends`, `counted`, `impossible` or `prints`";
                return Err(self.tokens.expected(wanted, &CLAUSES));
            }
            if seen.contains(&clause.text) {
                return Err(clause.fault(format!("`{}` stands twice", clause.text)));
            }
            seen.push(clause.text);
            match self.tokens.advance().text {
                "header" => header = Some(self.header()?),
                "ends" => ends = Some(self.tokens.string("the file's last line")?),
                "counted" => is_counted = true,
                "impossible" => self.model.judge.impossible = self.tokens.string("the answer")?,
                _ => self.model.judge.prints = self.template()?,
            }
        }
        match header {
            Some(header) => {
                self.model.layout =
                    Some(Arc::new(Layout { header, ends, is_counted, is_loose: false }))
            }
            None if ends.is_none() && !is_counted => {}
            None => {
                let help = "add `header size` or `header rows cols`";
                return Err(keyword.fault("`ends` and `counted` need a header").help(help));
            }
        }
        Ok(())
    }

    fn header(&mut self) -> Parsed<Header> {
        let is_square = self.tokens.eat("size");
        if !is_square {
            if !self.tokens.eat("rows") {
                return Err(self.tokens.expected("`size` or `rows cols`", &["size", "rows"]));
            }
            self.tokens.expect("cols")?;
        }
        let mut settings = Vec::new();
        while self.tokens.peek().class == Class::Word && !self.is_at_end_of_statement() {
            let name = self.tokens.advance();
            let param = self.resolve("parameter", name).map_err(|fault| {
                if CLAUSES.contains(&name.text) {
                    fault.help("put a comma before this")
                } else {
                    fault
                }
            })?;
            if self.model.params[param].setting.replace(settings.len()).is_some() {
                return Err(name.fault(format!("`{}` stands twice", name.text)));
            }
            settings.push(name.text.to_owned());
        }
        Ok(Header { is_square, settings })
    }

    fn template(&mut self) -> Parsed<Vec<Part>> {
        let token = self.tokens.peek();
        let template = self.tokens.string("what to print")?;
        let mut pieces = template.split('{');
        let mut parts = vec![Part::Text(pieces.next().unwrap_or_default().to_owned())];
        for piece in pieces {
            let (part, rest) = match piece.split_once('}') {
                Some(("board", rest)) => (Part::Board, rest),
                Some(("value", rest)) => (Part::Value, rest),
                _ => return Err(token.fault("only `{board}` and `{value}` may stand in braces")),
            };
            parts.extend([part, Part::Text(rest.to_owned())]);
        }
        Ok(parts)
    }
}
