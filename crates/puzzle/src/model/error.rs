//! What is wrong with a model, shown at its place.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::text::nearest;

/// A model could not be read, compiled or changed. It displays with the faulty place underlined.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{shown}")]
pub struct ModelError {
    shown: String,
    line: Option<usize>,
    column: Option<usize>,
}

impl ModelError {
    pub(super) fn plain(shown: String) -> Self {
        Self { shown, line: None, column: None }
    }

    pub(super) fn on_line(file: &str, line: usize, cause: &str) -> Self {
        Self { shown: format!("{file}:{line}: {cause}"), line: Some(line), column: None }
    }

    /// The line of the fault, counting from 1, if it lies in a text.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// Its column, counting characters from 1, if it is underlined.
    pub fn column(&self) -> Option<usize> {
        self.column
    }
}

/// A fault at a range of bytes of a text.
#[derive(Debug)]
pub(super) struct Fault {
    span: Range<usize>,
    pub cause: String,
    help: Option<String>,
}

pub(super) type Parsed<T> = Result<T, Fault>;

impl Fault {
    pub fn new(span: Range<usize>, cause: impl Into<String>) -> Self {
        Self { span, cause: cause.into(), help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn in_file(self, file: &str, source: &str) -> ModelError {
        let before = &source[..self.span.start];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&it| it != '\n').count() + 1;
        let place = AnnotationKind::Primary.span(self.span).label(self.help);
        let snippet = Snippet::source(source).path(file).annotation(place);
        let report = [Level::ERROR.no_name().primary_title(self.cause).element(snippet)];
        ModelError {
            shown: Renderer::plain().render(&report),
            line: Some(line),
            column: Some(column),
        }
    }
}

/// Points from a name that is not known to those that are.
pub(super) fn suggest(noun: &str, name: &str, known: &[&str]) -> String {
    match nearest(name, known.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if known.is_empty() => format!("there are no {noun}s"),
        None => format!("the {noun}s are {}", known[..known.len().min(40)].join(", ")),
    }
}
