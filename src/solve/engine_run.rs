//! One engine on one program.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use gridproof_program::{Assignment, Claim, Limit, Objective, Outcome, Program};

use crate::engine::{Engine, Observer, Request};
use crate::proof::{Proof, Prover};
use crate::{Error, Listener, Progress};

/// A trace is thinned to half when it has this many points.
const LONGEST_TRACE: usize = 2000;

pub(super) struct EngineRun {
    pub outcome: Outcome,
    pub time: Duration,
    pub trace: Vec<Progress>,
    /// Only a prover's run has one.
    pub proof: Option<Box<Result<Proof, Error>>>,
}

impl EngineRun {
    /// A `prover` runs in the engine's place. The race fills in the time.
    pub fn new(
        engine: &dyn Engine,
        prover: Option<&Prover>,
        program: &Program,
        request: Request<'_>,
        audience: &Audience,
    ) -> Self {
        let is_watched = audience.trace || audience.listener.is_some();
        let recorder = is_watched.then(|| Recorder {
            audience,
            objective: program.objective(),
            started: Instant::now(),
            state: Mutex::default(),
        });
        let request = request.with_observer(recorder.as_ref().map(|it| it as &dyn Observer));
        let (outcome, proof) = match prover.map(|prover| prover.solve_and_prove(program, &request))
        {
            Some((outcome, proof)) => (outcome, Some(Box::new(proof))),
            None => (engine.solve(program, &request), None),
        };
        let recorded =
            recorder.map(|it| it.state.into_inner().unwrap_or_else(PoisonError::into_inner));
        Self { outcome, time: Duration::ZERO, trace: recorded.unwrap_or_default().trace, proof }
    }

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

impl From<Claim> for EngineRun {
    fn from(claim: Claim) -> Self {
        Self { outcome: claim.into(), time: Duration::ZERO, trace: Vec::new(), proof: None }
    }
}

/// Who wants to know of an engine's progress.
#[derive(Clone, Default)]
pub(super) struct Audience {
    pub trace: bool,
    pub listener: Option<Listener>,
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
        let progress =
            Progress { seconds, value: value(best.0), bound: value(best.1), ..Progress::default() };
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
