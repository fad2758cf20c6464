//! A table that was kept as JSON, as Python keeps it, back in the library's hands to be laid out.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    Answer, Crosscheck, Error, Model, PlacedPiece, Question, Sizes, Status, Symmetry, TableFormat,
    TableLayout, Term,
};

/// The terms of a table, with what they are about.
pub struct StoredTable {
    model: Arc<Model>,
    sizes: Sizes,
    question: Option<Question>,
    pub terms: Vec<Term>,
}

#[derive(Deserialize)]
struct StoredTerm {
    n: Option<usize>,
    rows: usize,
    cols: usize,
    status: Status,
    value: Option<i64>,
    bound: Option<i64>,
    count: Option<String>,
    by_value: Option<Vec<StoredCount>>,
    crosscheck: Crosscheck,
    certified: bool,
    #[serde(default)]
    symmetric: Vec<Symmetry>,
    seconds: f64,
    check: String,
    #[serde(default)]
    placements: Vec<PlacedPiece>,
}

#[derive(Deserialize)]
struct StoredCount {
    value: i64,
    count: String,
}

impl StoredTable {
    /// A term's JSON, with its `check` in a word.
    pub fn store(term: &Term) -> Value {
        let mut fields = json!(term);
        fields["check"] = term.check_in_words().into();
        fields
    }

    pub fn new(
        model: Arc<Model>,
        sizes: Sizes,
        question: Option<Question>,
        terms: &str,
    ) -> Result<Self, Error> {
        let term = |stored: StoredTerm| {
            let StoredTerm {
                n,
                rows,
                cols,
                status,
                value,
                bound,
                crosscheck,
                certified,
                symmetric,
                seconds,
                ..
            } = stored;
            let answer = Answer {
                check: serde_json::from_value(stored.check.into()).ok(),
                rows,
                cols,
                status,
                value,
                bound,
                crosscheck,
                certified,
                symmetric,
                ..Answer::default()
            };
            let count =
                stored.count.map(|count| count.parse()).transpose().map_err(Error::bad_input)?;
            let entry =
                |it: StoredCount| Ok((it.value, it.count.parse().map_err(Error::bad_input)?));
            let by_value = stored
                .by_value
                .map(|all| all.into_iter().map(entry).collect::<Result<_, Error>>())
                .transpose()?;
            let term = Term::new(&answer, model.sense(), None, Duration::ZERO);
            Ok(Term {
                n,
                count,
                by_value,
                seconds,
                placements: stored.placements,
                is_count: question.is_some(),
                ..term
            })
        };
        let terms: Vec<StoredTerm> = serde_json::from_str(terms).map_err(Error::bad_input)?;
        let terms = terms.into_iter().map(term).collect::<Result<_, Error>>()?;
        Ok(Self { model, sizes, question, terms })
    }

    pub fn format(&self, format: TableFormat) -> Result<String, Error> {
        let layout = TableLayout::new(format, &self.model, &self.sizes, self.question)?;
        let lines: String = self.terms.iter().map(|term| layout.line(term)).collect();
        Ok(layout.head() + &lines + layout.foot())
    }
}
