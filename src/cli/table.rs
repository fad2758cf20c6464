//! `gridproof table`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use gridproof_puzzle::text::{counted, file_name, printable};

use super::obstacles::obstacles;
use super::progress::Ticker;
use super::proofs::{Proofs, check_either};
use super::puzzle::{ModelArgs, SymmetryArgs};
use super::solve::Requirement;
use super::work::{self, WorkArgs};
use super::{EngineArgs, Exit, Refusal, interrupt, output};
use crate::table::blank_board;
use crate::{
    Answer, BFile, Board, Comparison, Crosscheck, Error, Model, Question, Settings, Sizes, Solver,
    Status, TableFormat, TableLayout, Tally, Term,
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
    /// Show progress even where standard error is not a terminal
    #[arg(long)]
    progress: bool,
    #[command(flatten, next_help_heading = "Engines and limits")]
    engines: EngineArgs,
    #[command(flatten, next_help_heading = "Long runs")]
    work: WorkArgs,
}

/// A term, and what is wrong with it.
struct Row {
    term: Term,
    faults: Vec<(Exit, String)>,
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
    pub fn run(self) -> Result<Exit, Refusal> {
        let mut model = self.model.load()?;
        self.symmetries.apply(&mut model)?;
        let model = Arc::new(model);
        let layout = TableLayout::new(self.format, &model, &self.size, self.question())?;
        self.size.iter().take(1).try_for_each(|size| blank_board(&model, size).map(drop))?;
        if self.question().is_some() && self.require.is_some_and(|it| it != Requirement::Agreed) {
            return Err("a count has no certificate; `--require agreed` checks it".into());
        }
        let mut published = self.published(&model)?;
        let must_certify = self.require == Some(Requirement::Certified);
        let settings = self.engines.settings(self.require.is_some() && !must_certify)?;
        let (mut proofs, mut durable) =
            (Proofs::new(None, must_certify, &settings)?, self.work.work()?);
        work::check_requirements(durable.as_ref(), self.require.as_slice(), false)?;
        if let Some((proofs, durable)) = proofs.as_mut().zip(durable.as_mut()) {
            proofs.entrust(durable, false)?;
        }
        let ticker = Ticker::default();
        let slot = ticker.new_slot();
        let shows_progress = self.progress || io::stderr().is_terminal();
        let listener = shows_progress.then(|| slot.listener(model.sense()));
        let settings = Settings { cancel: interrupt().clone(), listener, ..settings };
        let mut solver = match &proofs {
            Some(proofs) => proofs.solver(model.clone(), settings),
            None => Solver::new(model.clone(), settings),
        };
        let mut work = || {
            self.print(&layout, published.as_mut(), |number, size| {
                slot.begin(number);
                solver.keep_work(work::within(
                    durable.as_ref(),
                    format_args!("{}x{}", size.0, size.1),
                ));
                let row = blank_board(&model, size)
                    .and_then(|board| self.row(&mut solver, &board, proofs.as_ref()));
                slot.end();
                row
            })
        };
        if shows_progress { ticker.during(work) } else { work() }
    }

    fn question(&self) -> Option<Question> {
        self.distinct.then_some(Question::Distinct).or(self.count.then_some(Question::All))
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
        mut find: impl FnMut(usize, (usize, usize)) -> Result<Row, Error>,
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
            let Row { mut term, mut faults } = match find(number, size) {
                Ok(row) => row,
                Err(cause) => {
                    output::say(format!("error: {rows}x{cols}: {cause}"));
                    exit = exit.max(Exit::from(&cause));
                    continue;
                }
            };
            term.n = self.size.index(size);
            let is_sound = faults.iter().all(|(exit, _)| *exit == Exit::Done);
            if self.format == TableFormat::Bfile && is_sound && term.proved().is_none() {
                faults.push((Exit::Done, "there is no solution, and so no term".into()));
            }
            // A b-file has no column in which to say that a required check is missing.
            let is_heard =
                self.format == TableFormat::Bfile && !is_sound || print(&layout.line(&term))?;
            let difference = published.as_mut().and_then(|published| published.difference(&term));
            faults.extend(difference.map(|words| (Exit::CheckFailed, words)));
            for (own, words) in faults {
                let level = if own == Exit::Done { "warning" } else { "error" };
                output::say(format!("{level}: {rows}x{cols}: {}", printable(&words)));
                exit = exit.max(own);
            }
            if !is_heard {
                return Ok(exit);
            }
        }
        print(layout.foot())?;
        published.inspect(|published| output::say(published.summary()));
        Ok(exit)
    }

    fn row(
        &self,
        solver: &mut Solver,
        board: &Board,
        proofs: Option<&Proofs>,
    ) -> Result<Row, Error> {
        let (threads, started) = (solver.settings().threads, Instant::now());
        let needs_either = self.require == Some(Requirement::Checked);
        let mut solved = match (self.question(), proofs) {
            _ if needs_either => solver.decide_briefly(board, threads)?,
            (None, None) => solver.decide_on(board, threads)?,
            _ => solver.decide_early(board, threads)?,
        };
        let tally = self.question().map(|question| solved.tally(question, None));
        tally.iter().try_for_each(|tally| tally.error.clone().map_or(Ok(()), Err))?;
        let mut receipt = proofs.map(|proofs| proofs.conclude(&mut solved, 1));
        if needs_either {
            receipt = check_either(&mut solved, receipt);
        }
        let answer = solved.summary();
        let term = Term::new(&answer, solved.model().sense(), tally.as_ref(), started.elapsed());
        solver.recycle(solved);
        let mut faults = self.faults(&term, &answer, tally.as_ref());
        faults.extend(receipt.filter(|it| it.exit != Exit::Done).map(|it| (it.exit, it.line)));
        Ok(Row { term, faults })
    }

    fn faults(&self, term: &Term, answer: &Answer, tally: Option<&Tally>) -> Vec<(Exit, String)> {
        let solvers = answer.engines.iter().map(|it| (&it.name, it.status, &it.message));
        let counters =
            tally.iter().flat_map(|it| &it.engines).map(|it| (&it.name, it.status, &it.message));
        let failures = solvers.chain(counters).filter(|engine| engine.1 == Status::Failed);
        let mut faults: Vec<_> = failures
            .map(|(name, _, why)| {
                (Exit::Done, format!("{name} failed: {}", why.as_deref().unwrap_or_default()))
            })
            .collect();
        if term.crosscheck == Crosscheck::Disagreed {
            let claims = tally.map_or(&answer.disagreements, |tally| &tally.disagreements);
            faults
                .push((Exit::CheckFailed, format!("the engines disagreed: {}", claims.join("; "))));
            return faults;
        }
        if !answer.status.is_proved() {
            faults.push((Exit::Unproved, format!("there is no proof: {}", obstacles(answer))));
        } else if tally.is_some_and(|tally| tally.count.is_none()) {
            faults.push((
                Exit::Unproved,
                "no engine found the count; `gridproof count` says why".into(),
            ));
        }
        if self.require == Some(Requirement::Agreed) && term.crosscheck != Crosscheck::Agreed {
            faults
                .push((Exit::CheckFailed, "two families of engines did not prove the term".into()));
        }
        faults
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
