//! The `judge` statement: a contest's input and output.

use std::sync::Arc;

use super::error::Parsed;
use super::parser::Parser;
use super::tokens::{Class, Token};
use crate::board::{FilePart, Header, Layout, Margin};

const CLAUSES: [&str; 8] =
    ["header", "ends", "counted", "impossible", "prints", "grid", "line", "lists"];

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
        let (mut seen, mut parts) = (Vec::new(), Vec::new());
        while seen.is_empty() || self.tokens.eat(",") {
            let clause = self.tokens.peek();
            if !CLAUSES.contains(&clause.text) {
                let wanted = "`header`, `grid`, `line`, `lists`, `ends`, `counted`, `impossible` or `prints`";
                return Err(self.tokens.expected(wanted, &CLAUSES));
            }
            let is_named =
                CLAUSES[5..].contains(&clause.text) && self.tokens.ahead(1).class == Class::Word;
            if seen.contains(&clause.text) && !is_named {
                return Err(clause.fault(format!("`{}` stands twice", clause.text)));
            }
            seen.push(if is_named { "" } else { clause.text });
            match self.tokens.advance().text {
                "grid" | "line" | "lists" => {
                    let part = self.file_part(clause.text)?;
                    if parts.contains(&part) {
                        return Err(clause
                            .fault("`grid` stands twice")
                            .help("name a further grid, as in `grid room`"));
                    }
                    parts.push(part);
                }
                "header" => header = Some(self.header()?),
                "ends" => ends = Some(self.tokens.string("the file's last line")?),
                "counted" => is_counted = true,
                "impossible" => self.model.judge.impossible = self.tokens.string("the answer")?,
                _ => self.model.judge.prints = self.template()?,
            }
        }
        if parts.is_empty() {
            parts.push(FilePart::Tiles);
        }
        if !parts.contains(&FilePart::Tiles)
            && self.model.alphabet.is_patterned(self.model.recipe.first_symbols[0])
        {
            return Err(keyword.fault("the model's tiles are not read without a `grid`"));
        }
        match header {
            Some(header) => {
                let blank = self.model.recipe.first_symbols[0];
                self.model.layout =
                    Some(Arc::new(Layout { header, parts, blank, ends, is_counted }))
            }
            None if ends.is_none() && !is_counted && parts == [FilePart::Tiles] => {}
            None => {
                let help = "add `header size` or `header rows cols`";
                return Err(keyword
                    .fault("`ends`, `counted`, layers and margins need a header")
                    .help(help));
            }
        }
        Ok(())
    }

    /// What follows `grid`, `line` or `lists`.
    fn file_part(&mut self, keyword: &str) -> Parsed<FilePart> {
        if keyword == "grid"
            && (self.tokens.peek().class != Class::Word || self.is_at_end_of_statement())
        {
            return Ok(FilePart::Tiles);
        }
        let name = self.name(if keyword == "grid" { "layer" } else { "margin" })?;
        self.check_function_name(name)?;
        if keyword == "grid" {
            self.layers.push(name.text);
            return Ok(FilePart::Layer(name.text.to_owned()));
        }
        self.tokens.expect("per")?;
        let axis = ["row", "col"].iter().position(|word| self.tokens.eat(word));
        let axis = axis.ok_or_else(|| self.tokens.expected("`row` or `col`", &["row", "col"]))?;
        let margin = Margin { axis, has_lists: keyword == "lists" };
        self.margins.push((name.text, margin));
        Ok(FilePart::Margin(name.text.to_owned(), margin))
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
            self.model.params[param].is_optional = self.tokens.eat("?");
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
