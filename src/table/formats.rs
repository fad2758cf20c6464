//! A table as text, line by line.

use std::collections::BTreeMap;

use gridproof_program::Sense;
use num_bigint::BigUint;

use super::{Sizes, Term};
use crate::render::{counts_by_value, duration, symmetric};
use crate::{Error, Model, Question, Status};

const BY_VALUE: &str = "by value";

/// How a table is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum TableFormat {
    /// Columns for people
    Text,
    /// `n a(n)` for each proved term, as the OEIS takes them
    Bfile,
    /// A header, and one record for each size
    Csv,
    /// One line for each size
    Json,
    /// A `tabular` that needs no package
    Latex,
}

/// Writes a table in parts, so that each term can be shown as soon as it is known.
///
/// ```
/// use gridproof::{Model, Settings, Solver, TableFormat, TableLayout};
///
/// let (model, sizes) = (Model::embedded("kings")?, "2..3".parse()?);
/// let layout = TableLayout::new(TableFormat::Bfile, &model, &sizes, None)?;
/// let mut text = layout.head();
/// for term in Solver::new(model, Settings::default()).table(&sizes, None) {
///     text += &layout.line(&term?);
/// }
/// assert_eq!(text + layout.foot(), "2 1\n3 4\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct TableLayout {
    format: TableFormat,
    has_objective: bool,
    is_side_n: bool,
    size_width: usize,
    /// The columns' names, for the optimum and perhaps the count.
    optimum: String,
    count: Option<&'static str>,
    /// The symmetries that solutions must have, in words.
    symmetric: Option<String>,
}

impl TableLayout {
    /// Fails where the format cannot hold these terms.
    pub fn new(
        format: TableFormat,
        model: &Model,
        sizes: &Sizes,
        question: Option<Question>,
    ) -> Result<Self, Error> {
        let has_objective = model.sense() != Sense::Satisfy;
        let count = match question {
            None => None,
            Some(Question::All) => Some("count"),
            Some(Question::Distinct) => Some("distinct"),
            Some(Question::ByValue) if format == TableFormat::Bfile => {
                return Err(Error::bad_input(
                    "a b-file has one number for each size, and so no counts by value",
                ));
            }
            Some(Question::ByValue) => Some(BY_VALUE),
            Some(_) => {
                return Err(Error::bad_input(
                    "a table counts all or distinct solutions, or by value",
                ));
            }
        };
        if format == TableFormat::Bfile && !sizes.are_indexed() {
            return Err(Error::bad_input(
                "a b-file needs square boards, or one side that varies, as in 8x1..30, or an index",
            ));
        }
        if format == TableFormat::Bfile && !has_objective && count.is_none() {
            return Err(Error::bad_input(
                "the model has no objective, so a b-file can only hold its counts",
            ));
        }
        let symmetric = symmetric(model.symmetries());
        let widths = sizes.iter().map(|(rows, cols)| format!("{rows}x{cols}").len());
        Ok(Self {
            format,
            has_objective,
            is_side_n: sizes.is_side_n(),
            size_width: widths.fold("size".len(), usize::max),
            optimum: symmetric.iter().map(|words| format!("{words} ")).collect::<String>()
                + if has_objective { "optimum" } else { "answer" },
            symmetric,
            count,
        })
    }

    /// What comes before the terms.
    pub fn head(&self) -> String {
        match self.format {
            TableFormat::Text => self.columns(["size", &self.optimum, "check", "time"], self.count),
            TableFormat::Csv => {
                let last = if self.count == Some(BY_VALUE) { ",by_value" } else { "" };
                format!("n,rows,cols,status,value,bound,count,check,seconds,symmetric{last}\n")
            }
            TableFormat::Latex => {
                let size = if self.is_side_n { "$n$" } else { "size" };
                let names = latex_row([size, &self.optimum, "check", "time (s)"], self.count);
                let count = if self.count.is_some() { "r" } else { "" };
                format!("\\begin{{tabular}}{{rr{count}lr}}\n\\hline\n{names}\\hline\n")
            }
            TableFormat::Bfile => {
                self.symmetric.iter().map(|words| format!("# Only {words} solutions\n")).collect()
            }
            TableFormat::Json => String::new(),
        }
    }

    /// One term's line. In a b-file it is empty unless the term is proved.
    pub fn line(&self, term: &Term) -> String {
        let Term { rows, cols, seconds, .. } = *term;
        let count = self.count.map(|_| match (&term.by_value, &term.count) {
            (Some(counts), _) if self.format == TableFormat::Latex => polynomial(counts),
            (Some(counts), _) => counts_by_value(counts),
            (_, count) => count.as_ref().map_or("?".into(), |it| it.to_string()),
        });
        let (count, check) = (count.as_deref(), term.check_in_words());
        match self.format {
            TableFormat::Text => {
                let (size, optimum) = (format!("{rows}x{cols}"), self.optimum(term));
                self.columns([&size, &optimum, check, &duration(seconds)], count)
            }
            TableFormat::Bfile => term
                .n
                .zip(term.proved())
                .map(|(n, term)| format!("{n} {term}\n"))
                .unwrap_or_default(),
            TableFormat::Csv => {
                let (n, count, status) =
                    (field(term.n), field(term.count.as_ref()), term.status.name());
                let (value, bound) = (field(term.value), field(term.bound));
                let symmetric = Vec::from_iter(term.symmetric.iter().map(|it| it.name())).join(" ");
                let by_value = field(term.by_value.as_ref().map(counts_by_value));
                let last = if self.count == Some(BY_VALUE) {
                    format!(",{by_value}")
                } else {
                    String::new()
                };
                format!(
                    "{n},{rows},{cols},{status},{value},{bound},{count},{check},{seconds:.3},{symmetric}{last}\n"
                )
            }
            TableFormat::Json => serde_json::to_string(term).expect("a term is plain data") + "\n",
            TableFormat::Latex => {
                let size = if self.is_side_n {
                    rows.to_string()
                } else {
                    format!("${rows} \\times {cols}$")
                };
                latex_row([&size, &self.optimum(term), check, &format!("{seconds:.2}")], count)
            }
        }
    }

    /// What comes after the terms.
    pub fn foot(&self) -> &'static str {
        if self.format == TableFormat::Latex { "\\hline\n\\end{tabular}\n" } else { "" }
    }

    /// The optimum, or what is known of it.
    pub(crate) fn optimum(&self, term: &Term) -> String {
        let (plain, latex) = match (term.status, term.range()) {
            (Status::Infeasible, _) => return "infeasible".into(),
            (Status::Optimal, _) if !self.has_objective => return "solved".into(),
            (_, range) if !self.has_objective || range == (None, None) => return "?".into(),
            (Status::Optimal, _) => (field(term.value), field(term.value)),
            (_, (Some(least), Some(most))) => {
                (format!("{least}..{most}"), format!("[{least}, {most}]"))
            }
            (_, (Some(least), None)) => (format!(">= {least}"), format!("\\geq {least}")),
            (_, (None, most)) => (format!("<= {}", field(most)), format!("\\leq {}", field(most))),
        };
        if self.format == TableFormat::Latex { format!("${latex}$") } else { plain }
    }

    /// The count comes last, as nobody knows its width beforehand.
    fn columns(&self, [size, optimum, check, time]: [&str; 4], count: Option<&str>) -> String {
        let (wide, wider) = (self.size_width, self.optimum.len().max(12));
        let count = count.map(|count| format!("  {count}")).unwrap_or_default();
        format!("{size:>wide$}  {optimum:>wider$}  {check:11}  {time:>10}{count}\n")
    }
}

fn field(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn polynomial(counts: &BTreeMap<i64, BigUint>) -> String {
    let term = |(value, count): (&i64, &BigUint)| {
        let factor = if *count == 1_u8.into() { String::new() } else { count.to_string() };
        match value {
            0 => count.to_string(),
            1 => format!("{factor}x"),
            _ => format!("{factor}x^{{{value}}}"),
        }
    };
    format!(
        "${}$",
        counts.iter().map(term).reduce(|sum, next| format!("{sum} + {next}")).unwrap_or("0".into())
    )
}

fn latex_row([size, optimum, check, time]: [&str; 4], count: Option<&str>) -> String {
    let count = count.map(|count| format!(" & {count}")).unwrap_or_default();
    format!("{size} & {optimum}{count} & {check} & {time} \\\\\n")
}
