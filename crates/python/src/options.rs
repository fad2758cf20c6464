//! Python's keyword arguments as the library's settings and checks.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use gridproof::engine::Isolation;
use gridproof::frontend::{self, EngineChoice};
use gridproof::{CheckedSolver, Checks, Model, Question, Settings, Slurm, Work, WorkProofs};
use pyo3::prelude::*;

use crate::engine::{Declaration, PythonEngine};
use crate::errors::{self, bad_input, choice};
use crate::job::Reporter;

#[derive(Clone)]
pub enum EngineSpec {
    Named(String),
    Own(Arc<Declaration>),
}

impl FromPyObject<'_, '_> for EngineSpec {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        object.extract().map(Self::Named).or_else(|_| Ok(Self::Own(Arc::new(object.extract()?))))
    }
}

/// The engines, and their limits.
#[derive(Clone)]
pub struct Race {
    pub executable: PathBuf,
    pub engines: Vec<EngineSpec>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<usize>,
    pub patience: Option<Duration>,
    pub threads: Option<NonZero<u16>>,
    pub seed: u64,
    pub shuffle: Option<u64>,
    pub trace: bool,
}

/// `gridproof.Work`.
#[derive(FromPyObject)]
pub struct WorkOptions {
    folder: PathBuf,
    slice: f64,
    slurm: bool,
    sbatch: Vec<String>,
    discard_proofs: bool,
}

/// The checks that are required, the folder for proofs, and the durable work.
pub type CheckOptions = (Vec<String>, Option<PathBuf>, Option<WorkOptions>);

pub fn seconds(name: &str, seconds: Option<f64>) -> PyResult<Option<Duration>> {
    let parsed = seconds.map(|it| frontend::parse_seconds(&it.to_string())).transpose();
    parsed.map_err(|cause| bad_input(format!("{name}: {cause}")))
}

pub fn sizes(text: &str, index: Option<&str>) -> PyResult<gridproof::Sizes> {
    let sizes = text.parse::<gridproof::Sizes>();
    index
        .into_iter()
        .fold(sizes, |sizes, formula| sizes?.indexed_by(formula))
        .map_err(crate::errors::of_library)
}

pub fn question(name: Option<&str>) -> Option<Question> {
    name.map(|name| match name {
        "distinct" => Question::Distinct,
        "unique" => Question::Unique,
        "by_value" => Question::ByValue,
        "common" => Question::Common,
        _ => Question::All,
    })
}

impl Race {
    pub fn settings(&self, model: &Model, reporter: &Reporter) -> PyResult<Settings> {
        let chosen = self.engines.iter().cloned().map(|spec| match spec {
            EngineSpec::Named(name) => Ok(EngineChoice::Named(name)),
            EngineSpec::Own(own) => {
                let engine = Arc::new(PythonEngine::new(own, reporter.cancel.clone())?);
                Ok(EngineChoice::Own(gridproof::engine::WithoutGraphs::beyond_connectivity(engine)))
            }
        });
        let (chosen, isolation) =
            (chosen.collect::<PyResult<Vec<_>>>()?, Isolation::through(&self.executable));
        let mut it =
            frontend::race_of(&chosen, isolation, self.patience).map_err(errors::of_library)?;
        (it.time_limit, it.seed, it.shuffle, it.trace) =
            (self.time_limit, self.seed, self.shuffle, self.trace);
        it.memory_limit = self.memory_limit.unwrap_or(it.memory_limit);
        it.threads = self.threads.map_or(it.threads, |threads| threads.get().into());
        (it.cancel, it.listener) =
            (reporter.cancel.clone(), Some(reporter.slot.listener(model.sense())));
        Ok(it)
    }

    pub fn checked_solver(
        &self,
        model: &Arc<Model>,
        reporter: &Reporter,
        (required, proofs, work): CheckOptions,
    ) -> PyResult<CheckedSolver> {
        let required = required.iter().map(|it| choice("check", it));
        let mut checks = Checks::requiring(required.collect::<PyResult<Vec<_>>>()?);
        let settings = self.settings(model, reporter)?;
        (checks.proofs, checks.work) =
            (proofs, work.map(|it| self.work(it, reporter)).transpose()?);
        CheckedSolver::new(model.clone(), settings, checks).map_err(errors::of_library)
    }

    fn work(&self, options: WorkOptions, reporter: &Reporter) -> PyResult<Work> {
        let (mut work, reporter) = (Work::new(options.folder), reporter.clone());
        work.slice = frontend::parse_slice(&options.slice.to_string()).map_err(bad_input)?;
        work.notes = Some(Arc::new(move |text| _ = reporter.send_text("note", text)));
        if options.discard_proofs {
            work.proofs = WorkProofs::Discard;
        }
        if options.slurm {
            if self.engines.iter().any(|spec| matches!(spec, EngineSpec::Own(_))) {
                return Err(bad_input(
                    "Slurm's tasks run the gridproof command, which knows no engine in Python",
                ));
            }
            work.slurm.insert(Slurm::new(&self.executable)).options = options.sbatch;
        }
        Ok(work)
    }
}
