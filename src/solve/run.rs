//! One engine on one program.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::{Listener, Progress};
use crate::engine::{Engine, Observer, Request};
use crate::program::{Assignment, Claim, Limit, Objective, Outcome, Program};

/// A trace is thinned to half when it has this many points.
const LONGEST_TRACE: usize = 2000;

pub(super) struct Run {
    pub outcome: Outcome,
    pub time: Duration,
    pub trace: Vec<Progress>,
}

impl Run {
    /// The run of an engine that had no turn.
    pub fn stopped(limit: Limit) -> Self {
        Claim::Stopped { limit, best: None, bound: None }.into()
    }

    pub fn is_proved(&self) -> bool {
        matches!(self.outcome.claim, Claim::Optimal(_) | Claim::Infeasible)
    }

    pub fn wants_time(&self) -> bool {
        matches!(self.outcome.claim, Claim::Stopped { limit: Limit::Time, .. })
    }
}

impl From<Claim> for Run {
    fn from(claim: Claim) -> Self {
        Self { outcome: claim.into(), time: Duration::ZERO, trace: Vec::new() }
    }
}

/// Who wants to know of an engine's progress.
#[derive(Clone, Default)]
pub(super) struct Audience {
    pub trace: bool,
    pub listener: Option<Listener>,
}

/// Runs an engine, which began at `started`. A panic becomes its failure.
pub(super) fn run(
    engine: &dyn Engine,
    program: &Program,
    request: Request<'_>,
    audience: &Audience,
    started: Instant,
) -> Run {
    let recorder =
        Recorder { audience, objective: program.objective(), started, state: Mutex::default() };
    let is_watched = audience.trace || audience.listener.is_some();
    let request = Request { observer: is_watched.then_some(&recorder), ..request };
    let outcome = catch_unwind(AssertUnwindSafe(|| engine.solve(program, &request)))
        .unwrap_or_else(|panic| {
            let text = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            Claim::Failed(format!("it panicked: {}", text.unwrap_or("no message"))).into()
        });
    let trace = recorder.state.into_inner().unwrap_or_else(PoisonError::into_inner).trace;
    Run { outcome, time: started.elapsed(), trace }
}

struct Recorder<'a> {
    audience: &'a Audience,
    objective: Objective,
    started: Instant,
    state: Mutex<Recorded>,
}

#[derive(Default)]
struct Recorded {
    cost: Option<i64>,
    bound: Option<i64>,
    trace: Vec<Progress>,
}

impl Recorder<'_> {
    fn note(&self, cost: Option<i64>, bound: Option<i64>) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let best = (cost.into_iter().chain(state.cost).min(), bound.max(state.bound));
        if best == (state.cost, state.bound) {
            return;
        }
        (state.cost, state.bound) = best;
        let value = |cost: Option<i64>| cost.map(|cost| self.objective.value(cost));
        let seconds = self.started.elapsed().as_secs_f64();
        let progress = Progress { seconds, value: value(best.0), bound: value(best.1) };
        if self.audience.trace {
            if state.trace.len() == LONGEST_TRACE {
                state.trace = state.trace.iter().copied().step_by(2).collect();
            }
            state.trace.push(progress);
        }
        if let Some(listener) = &self.audience.listener {
            listener(progress);
        }
    }
}

impl Observer for Recorder<'_> {
    fn solution(&self, cost: i64, _: &Assignment) {
        self.note(Some(cost), None);
    }

    fn bound(&self, cost: i64) {
        self.note(None, Some(cost));
    }
}
