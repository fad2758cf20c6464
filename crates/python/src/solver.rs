//! The questions about a board, each as a job.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use gridproof::frontend::{self, StoredTable};
use gridproof::{Certificate, ErrorKind, Examined, Faults};
use pyo3::prelude::*;
use serde_json::json;

use crate::board::Board;
use crate::errors::{CheckError, Error, bad_input, choice, of_library};
use crate::job::{Job, Reporter};
use crate::model::Model;
use crate::options::{self, CheckOptions, EngineSpec, Race, seconds};
use crate::source::Source;

#[pyclass(frozen, module = "gridproof._native")]
#[derive(Clone)]
pub struct Solver {
    model: Arc<gridproof::Model>,
    race: Race,
}

/// A result says itself that it is unproved or disputed, so that is an error only where a check was asked for.
fn report(
    (place, faults): (&str, Faults),
    is_proved: bool,
    is_checked: bool,
    reporter: &Reporter,
) -> PyResult<()> {
    for warning in faults.warnings {
        reporter.send_text("warning", format!("{place}{warning}"));
    }
    for error in faults.errors {
        let words = format!("{place}{error}");
        match error.kind() {
            ErrorKind::Refuted if is_checked => return Err(CheckError::new_err(words)),
            ErrorKind::Stopped(_) | ErrorKind::Unproved
                if !is_proved || reporter.cancel.is_cancelled() => {}
            ErrorKind::Refuted | ErrorKind::Stopped(_) | ErrorKind::Unproved => {
                reporter.send_text("warning", words);
            }
            _ => return Err(Error::new_err(words)),
        }
    }
    Ok(())
}

impl Solver {
    /// A job on one board, without checks.
    fn ask(
        &self,
        board: &Board,
        work: impl FnOnce(&mut gridproof::Solver, &gridproof::Board, &Reporter) -> PyResult<()>
        + Send
        + 'static,
    ) -> PyResult<Job> {
        let (Self { model, race }, board) = (self.clone(), board.0.clone());
        Job::start(move |reporter| {
            let settings = race.settings(&model, reporter)?;
            reporter.slot.begin(1);
            work(&mut gridproof::Solver::new(model, settings), &board, reporter)
        })
    }
}

#[pymethods]
impl Solver {
    #[new]
    #[pyo3(signature = (model, executable, engines, *, time_limit=None, memory_limit=None, patience=None, threads=None, seed=0, shuffle=None, trace=false))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn new(
        model: &Model,
        executable: String,
        engines: Vec<EngineSpec>,
        time_limit: Option<f64>,
        memory_limit: Option<Bound<'_, PyAny>>,
        patience: Option<f64>,
        threads: Option<NonZero<u16>>,
        seed: u64,
        shuffle: Option<u64>,
        trace: bool,
    ) -> PyResult<Self> {
        let memory_limit =
            memory_limit.map(|it| frontend::parse_memory(&it.to_string())).transpose();
        let memory_limit =
            memory_limit.map_err(|cause| bad_input(format!("memory_limit: {cause}")))?;
        let (time_limit, patience) =
            (seconds("time_limit", time_limit)?, seconds("patience", patience)?);
        let executable = executable.into();
        let race = Race {
            executable,
            engines,
            time_limit,
            memory_limit,
            patience,
            threads,
            seed,
            shuffle,
            trace,
        };
        Ok(Self { model: model.0.clone(), race })
    }

    /// Solves board `number`, or with a `question` counts.
    fn examine(
        &self,
        board: &Board,
        question: Option<&str>,
        checks: CheckOptions,
        number: NonZero<usize>,
        start: Option<Source>,
    ) -> PyResult<Job> {
        let (Self { model, race }, board, question) =
            (self.clone(), board.0.clone(), options::question(question));
        Job::start(move |reporter| {
            let is_checked = !checks.0.is_empty() || checks.1.is_some();
            let mut solver = race.checked_solver(&model, reporter, checks)?;
            reporter.slot.begin(number.get());
            let start = start
                .map(|it| solver.solver().read_start(&board, it.open()?).map_err(of_library))
                .transpose()?;
            let examined = match (question, start) {
                (Some(question), _) => solver.count(&board, number.get(), question),
                (None, Some(start)) => solver.solve_from(&board, number.get(), &start),
                (None, None) => solver.solve(&board, number.get()),
            };
            let Examined { answer, tally, certificate, faults, .. } =
                examined.map_err(of_library)?;
            match (&tally, certificate) {
                (Some(tally), _) => reporter.send("tally", tally),
                (None, None) => reporter.send("answer", &answer),
                (None, Some(Certificate { formula, proof, record, .. })) => {
                    let ([formula, proof, record], mut fields) = (
                        [formula, proof, record].map(|it| it.display().to_string()),
                        json!(answer),
                    );
                    fields["certificate"] =
                        json!({ "formula": formula, "proof": proof, "record": record });
                    reporter.send("answer", &fields)
                }
            };
            report(("", faults), tally.is_none() && answer.status.is_proved(), is_checked, reporter)
        })
    }

    fn list(&self, board: &Board, question: &str) -> PyResult<Job> {
        let question = options::question(Some(question)).unwrap_or_default();
        self.ask(board, move |solver, board, reporter| {
            let visit = |placements| match reporter
                .send("solution", &json!({ "placements": placements }))
            {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            };
            reporter.send("tally", &solver.list(board, question, visit).map_err(of_library)?);
            Ok(())
        })
    }

    fn explain(&self, board: &Board) -> PyResult<Job> {
        self.ask(board, |solver, board, reporter| {
            let solved = solver.decide(board).map_err(of_library)?;
            reporter.send("answer", &solved.answer());
            let explanation = solved.explain().map_err(of_library)?;
            let mut fields = json!(explanation);
            (fields["text"], fields["cut_short"]) =
                (explanation.to_string().into(), explanation.is_cut_short.into());
            reporter.send("explanation", &fields);
            Ok(())
        })
    }

    fn verify(&self, board: &Board, solutions: Source) -> PyResult<Job> {
        self.ask(board, move |solver, board, reporter| {
            reporter.send(
                "judgements",
                &solver.verify_solutions(board, solutions.open()?).map_err(of_library)?,
            );
            Ok(())
        })
    }

    fn verify_certificate(
        &self,
        board: &Board,
        folder: PathBuf,
        number: NonZero<usize>,
    ) -> PyResult<Job> {
        self.ask(board, move |solver, board, reporter| {
            let certificate = Certificate::of_board(folder, number.get());
            let warn = |words: &str| _ = reporter.send_text("warning", words);
            let value =
                gridproof::frontend::verify_certificate(solver, (board, &certificate), warn);
            reporter.send("value", &value.map_err(of_library)?);
            Ok(())
        })
    }

    fn export(&self, board: &Board, format: &str) -> PyResult<Job> {
        let format = choice("format", format)?;
        self.ask(board, move |solver, board, reporter| {
            let mut text = Vec::new();
            solver.export(board, format, &mut text).map_err(of_library)?;
            reporter.send_text("export", String::from_utf8(text).expect("exports are text"));
            Ok(())
        })
    }

    fn table(
        &self,
        sizes: &str,
        index: Option<&str>,
        question: Option<&str>,
        checks: CheckOptions,
        stop_at_unproved: bool,
    ) -> PyResult<Job> {
        let (Self { model, race }, question) = (self.clone(), options::question(question));
        let sizes = options::sizes(sizes, index)?;
        Job::start(move |reporter| {
            let is_checked = !checks.0.is_empty() || checks.1.is_some();
            let mut solver = race.checked_solver(&model, reporter, checks)?;
            for (number, size) in
                (1..).zip(sizes.iter()).take_while(|_| !reporter.cancel.is_cancelled())
            {
                reporter.slot.begin(number);
                let (term, faults) = solver.term(&sizes, size, question).map_err(of_library)?;
                reporter.send("term", &StoredTable::store(&term));
                report((&format!("{}x{}: ", size.0, size.1), faults), false, is_checked, reporter)?;
                if stop_at_unproved && !term.is_settled() {
                    break;
                }
            }
            Ok(())
        })
    }
}
