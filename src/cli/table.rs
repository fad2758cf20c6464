//! `gridproof table`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;

use gridproof_puzzle::text::{counted, file_name, printable};

use super::progress::Ticker;
use super::puzzle::{ModelArgs, SymmetryArgs};
use super::work::WorkArgs;
use super::{EngineArgs, Exit, Refusal, interrupt, output};
use crate::table::blank_board;
use crate::{
    BFile, CheckedSolver, Checks, Comparison, Error, Faults, Model, Question, Requirement,
    Settings, Sizes, TableFormat, TableLayout, Term,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridproof table queen-domination --size 1..8
  gridproof table queens --size 1..8 --distinct --format bfile
  gridproof table grid-domination --size 4x1..12 --format latex
  gridproof table no-square --size 1..5 --against examples/b227133.txt")]
pub(super) struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// The sizes of the boards, such as `1..20`, `4,6,8` or `8x1..30`
    #[arg(long, value_name = "SIZES")]
    size: Sizes,
    /// Count the optimal solutions
    #[arg(long)]
    count: bool,
    /// Count them up to the turns and reflections of the board
    #[arg(long)]
    distinct: bool,
    /// Count the solutions of each value, optimal or not
    #[arg(long, conflicts_with_all = ["count", "distinct", "against", "proof"])]
    by_value: bool,
    /// A size's n in b-files and for `--against`, such as `rows + 2` or `rows / 2`
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    index: Option<String>,
    /// End the table at the first size that is not proved
    #[arg(long)]
    stop_at_unproved: bool,
    #[command(flatten)]
    symmetries: SymmetryArgs,
    /// What to print
    #[arg(long, value_enum, default_value_t = TableFormat::Text)]
    format: TableFormat,
    /// Compare with this b-file, and fail with exit code 1 on a difference
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Go on until this is met, and fail with exit code 1 if it is not
    #[arg(long, value_enum, value_name = "CHECK")]
    require: Option<Requirement>,
    /// Write each term's certificate to this folder, for VeriPB to check
    #[arg(long, value_name = "DIR", conflicts_with_all = ["count", "distinct"])]
    proof: Option<PathBuf>,
    /// Show progress even where standard error is not a terminal
    #[arg(long)]
    progress: bool,
    #[command(flatten, next_help_heading = "Engines and limits")]
    engines: EngineArgs,
    #[command(flatten, next_help_heading = "Long runs")]
    work: WorkArgs,
}

/// The b-file of `--against`, and how the terms so far stand to it.
struct Published {
    name: String,
    terms: BFile,
    /// Words the terms that differ.
    layout: TableLayout,
    compared: Vec<Comparison>,
}

impl Args {
    pub fn run(mut self) -> Result<Exit, Refusal> {
        if let Some(formula) = &self.index {
            self.size = self.size.indexed_by(formula)?;
        }
        let mut model = self.model.load()?;
        self.symmetries.apply(&mut model)?;
        let model = Arc::new(model);
        let layout = TableLayout::new(self.format, &model, &self.size, self.question())?;
        self.size.iter().take(1).try_for_each(|size| blank_board(&model, size).map(drop))?;
        let (mut published, settings) = (self.published(&model)?, self.engines.settings()?);
        let ticker = Ticker::default();
        let slot = ticker.new_slot();
        let shows_progress = self.progress || io::stderr().is_terminal();
        let listener = shows_progress.then(|| slot.listener(model.sense()));
        let settings = Settings { cancel: interrupt().clone(), listener, ..settings };
        let checks = Checks {
            work: self.work.work()?,
            proofs: self.proof.clone(),
            ..Checks::requiring(self.require)
        };
        let mut solver = CheckedSolver::new(model.clone(), settings, checks)?;
        solver.policy.admit(self.question())?;
        let mut work = || {
            self.print(&layout, published.as_mut(), |number, size| {
                slot.begin(number);
                let row = solver.term(&self.size, size, self.question());
                slot.end();
                row
            })
        };
        if shows_progress { ticker.during(work) } else { work() }
    }

    fn question(&self) -> Option<Question> {
        let asked = [
            (self.by_value, Question::ByValue),
            (self.distinct, Question::Distinct),
            (self.count, Question::All),
        ];
        asked.into_iter().find_map(|(is_asked, question)| is_asked.then_some(question))
    }

    fn published(&self, model: &Model) -> Result<Option<Published>, Refusal> {
        let Some(path) = &self.against else { return Ok(None) };
        let layout = TableLayout::new(TableFormat::Bfile, model, &self.size, self.question())?;
        let (name, terms) = (file_name(&path.to_string_lossy()), BFile::from_file(path)?);
        if !self
            .size
            .iter()
            .filter_map(|size| self.size.index(size))
            .any(|n| terms.get(n).is_some())
        {
            return Err(format!("{name} has no term for any of these sizes").into());
        }
        Ok(Some(Published { name, terms, layout, compared: Vec::new() }))
    }

    /// Prints each size's line as soon as `find` has it.
    fn print(
        &self,
        layout: &TableLayout,
        mut published: Option<&mut Published>,
        mut find: impl FnMut(usize, (usize, usize)) -> Result<(Term, Faults), Error>,
    ) -> Result<Exit, Refusal> {
        let print = |text: &str| {
            let _cleared = output::clear_progress();
            output::print(|out| out.write_all(text.as_bytes()))
        };
        let mut exit = Exit::Done;
        print(&layout.head())?;
        for (number, size @ (rows, cols)) in (1..).zip(self.size.iter()) {
            if interrupt().is_cancelled() {
                output::say(format!("error: interrupted before {rows}x{cols}"));
                exit = exit.max(Exit::Unproved);
                break;
            }
            let (term, mut faults) = match find(number, size) {
                Ok(row) => row,
                Err(cause) => {
                    output::say(format!("error: {rows}x{cols}: {cause}"));
                    exit = exit.max(Exit::from(&cause));
                    if self.stop_at_unproved { break } else { continue }
                }
            };
            let is_sound = faults.errors.is_empty();
            if self.format == TableFormat::Bfile && is_sound && term.proved().is_none() {
                faults.warnings.push("there is no solution, and so no term".into());
            }
            // A b-file has no column in which to say that a required check is missing.
            let is_heard =
                self.format == TableFormat::Bfile && !is_sound || print(&layout.line(&term))?;
            let difference = published.as_mut().and_then(|published| published.difference(&term));
            faults.errors.extend(difference.map(Error::refuted));
            for warning in faults.warnings {
                output::say(format!("warning: {rows}x{cols}: {warning}"));
            }
            for error in faults.errors {
                output::say(format!("error: {rows}x{cols}: {}", printable(&error.to_string())));
                exit = exit.max(Exit::from(&error));
            }
            if !is_heard {
                return Ok(exit);
            } else if self.stop_at_unproved && !(is_sound && term.is_settled()) {
                break;
            }
        }
        print(layout.foot())?;
        published.inspect(|published| output::say(published.summary()));
        Ok(exit)
    }
}

impl Published {
    fn difference(&mut self, term: &Term) -> Option<String> {
        let comparison = self.terms.compare(term);
        self.compared.push(comparison);
        let published = self.terms.get(term.n?).filter(|_| comparison == Comparison::Different)?;
        let own = term.proved().map_or_else(|| self.layout.optimum(term), |own| own.to_string());
        Some(format!("{} has {published}, but the table has {own}", self.name))
    }

    fn summary(&self) -> String {
        let count = |wanted| self.compared.iter().filter(|&&it| it == wanted).count();
        let mut words =
            format!("{}: {} the same", self.name, counted(count(Comparison::Same), "term"));
        for (comparison, name) in [
            (Comparison::Different, "different"),
            (Comparison::Open, "not settled"),
            (Comparison::Unlisted, "not in the file"),
        ] {
            if count(comparison) > 0 {
                words += &format!(", {} {name}", count(comparison));
            }
        }
        words
    }
}
