//! An engine that is written in Python.

use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use gridproof::engine::{self, Cancel, Engine, Family};
use gridproof::program::{Assignment, Claim, Limit, Outcome, Program};
use pyo3::prelude::*;
use serde_json::json;

use crate::arrays::Arrays;
use crate::errors::bad_input;

const POLL: Duration = Duration::from_millis(50);
/// After Ctrl-C an engine has so long to return, and is then left to itself.
const GRACE: Duration = Duration::from_millis(300);

/// What `gridproof.engines` says about an engine.
#[derive(FromPyObject)]
pub struct Declaration {
    name: String,
    family: String,
    backend: Option<String>,
    takes_graphs: bool,
    /// It takes the program's arrays and a [`Request`], to which it gives its [`Reply`].
    solve: Py<PyAny>,
}

pub struct PythonEngine {
    declaration: Arc<Declaration>,
    family: Family,
    /// The flag of the whole job, which no end of a race raises.
    interrupt: Cancel,
}

/// The kind of claim, a byte for each variable, the bound, a reason, and the counters.
type Reply = (String, Option<Vec<u8>>, Option<i64>, String, Vec<(String, u64)>);

enum News {
    Solution(Assignment),
    Bound(i64),
    Reply(Result<Reply, String>),
}

#[pyclass(frozen, module = "gridproof._native")]
pub struct Request {
    deadline: Option<Instant>,
    cancel: Cancel,
    news: Sender<News>,
    #[pyo3(get)]
    memory_limit: usize,
    #[pyo3(get)]
    threads: usize,
    #[pyo3(get)]
    seed: u64,
    #[pyo3(get)]
    start: Option<Vec<u8>>,
}

#[pymethods]
impl Request {
    fn should_stop(&self) -> bool {
        self.cancel.is_cancelled() || self.time_left() == Some(0.0)
    }

    fn time_left(&self) -> Option<f64> {
        self.deadline
            .map(|deadline| deadline.saturating_duration_since(Instant::now()).as_secs_f64())
    }

    fn publish_solution(&self, values: &[u8]) {
        let _ = self.news.send(News::Solution(assignment(values)));
    }

    fn publish_bound(&self, cost: i64) {
        let _ = self.news.send(News::Bound(cost));
    }

    fn reply(&self, reply: Reply) {
        let _ = self.news.send(News::Reply(Ok(reply)));
    }

    fn fail(&self, error: Bound<'_, PyAny>) {
        let _ = self.news.send(News::Reply(Err(format!("it raised {}", PyErr::from_value(error)))));
    }
}

fn assignment(values: &[u8]) -> Assignment {
    values.iter().map(|&value| value != 0).collect::<Vec<_>>().into()
}

impl PythonEngine {
    pub fn new(declaration: Arc<Declaration>, interrupt: Cancel) -> PyResult<Self> {
        let family = serde_json::from_value(json!(declaration.family));
        let family = family
            .map_err(|cause| bad_input(format!("the family of `{}`: {cause}", declaration.name)))?;
        Ok(Self { declaration, family, interrupt })
    }

    /// Calls Python on a thread that can be left behind. It has to be Python's own: at exit the interpreter ends
    /// threads by unwinding them, and a frame of Rust's would turn that into an abort. For the same reason it is
    /// started by `_thread`, which runs no bytecode on this one.
    fn launch(&self, program: &Program, request: Request) -> Result<(), String> {
        let arguments = (Arrays::of(program), request);
        let start = |py: Python<'_>| {
            let call = (self.declaration.solve.bind(py), arguments);
            py.import("_thread")?.call_method1("start_new_thread", call).map(drop)
        };
        Python::try_attach(|py| start(py).map_err(|error| error.to_string()))
            .unwrap_or_else(|| Err("the interpreter is shutting down".into()))
    }
}

impl Engine for PythonEngine {
    fn name(&self) -> &str {
        &self.declaration.name
    }

    fn family(&self) -> Family {
        self.family
    }

    fn backend(&self) -> Option<String> {
        self.declaration.backend.clone()
    }

    fn takes_graphs(&self) -> bool {
        self.declaration.takes_graphs
    }

    fn solve(&self, program: &Program, request: &engine::Request<'_>) -> Outcome {
        let (engine::Request { deadline, memory_limit, threads, seed, .. }, (news, heard)) =
            (*request, channel());
        let start = request.start.map(|start| start.values().iter().map(|&it| it.into()).collect());
        let cancel = request.cancel.cloned().unwrap_or_default();
        if let Err(cause) = self
            .launch(program, Request { deadline, cancel, news, memory_limit, threads, seed, start })
        {
            return Claim::Failed(format!("it got no thread: {cause}")).into();
        }
        let (mut best, mut bound, mut interrupted) = (None, None, None::<Instant>);
        while interrupted.is_none_or(|since| since.elapsed() < GRACE) {
            match heard.recv_timeout(POLL) {
                Ok(News::Solution(found)) => {
                    request.publish_solution(program.cost(&found), best.insert(found))
                }
                Ok(News::Bound(cost)) => request.publish_bound(*bound.insert(cost)),
                Ok(News::Reply(Ok(reply))) => return outcome(reply, request),
                Ok(News::Reply(Err(cause))) => return Claim::Failed(cause).into(),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Claim::Failed("its thread has ended".into()).into();
                }
            }
            interrupted = interrupted.or_else(|| self.interrupt.is_cancelled().then(Instant::now));
        }
        Claim::Stopped { limit: Limit::Time, best, bound }.into()
    }
}

fn outcome(
    (kind, solution, bound, reason, stats): Reply,
    request: &engine::Request<'_>,
) -> Outcome {
    let claim = match (kind.as_str(), solution.as_deref().map(assignment)) {
        ("optimal", Some(best)) => Claim::Optimal(best),
        ("infeasible", None) => Claim::Infeasible,
        ("stopped", best) => Claim::Stopped {
            limit: if request.should_stop() { Limit::Time } else { Limit::Own },
            best,
            bound,
        },
        ("declined", _) => Claim::Declined(reason),
        _ => Claim::Failed(format!("`{kind}` is no outcome, or does not go with its solution")),
    };
    Outcome::from(claim).with_stats(serde_json::from_value(json!(stats)).unwrap_or_default())
}

#[pyfunction]
pub fn engine_names() -> Vec<&'static str> {
    gridproof::frontend::engine_names().collect()
}
