//! One board from end to end: ground it, run the engines under limits, and check what they say.

mod answer;
mod count;
#[cfg(test)]
mod properties;
mod race;
mod review;
mod run;
mod settings;
mod shuffle;

pub use answer::{Answer, EngineReport, PlacedPiece, Progress};
pub use count::{Question, Tally, TallyReport};
pub use settings::{Listener, Settings, Until};

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::board::Board;
use crate::check::{Finding, Referee, Status, Verdict, cross_check};
use crate::engine::Request;
use crate::ground::Ground;
use crate::model::{Model, Placement};
use crate::program::{Claim, Limit, Objective};
use race::Crew;
use review::Case;
use run::{Audience, Run};

/// A board cannot be solved under this model: its program would be past a [limit](crate::limits), or it
/// lacks a cell that is given, or it was read for a model with other tiles.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct SolveError(String);

/// Solves the boards of one model. It keeps its buffers and threads from board to board, but no answer.
///
/// ```
/// use gridproof::{Model, Settings, Solver, Status};
///
/// let model = Model::embedded("firenet")?;
/// let board = model.board([".X..", "....", "XX..", "...."])?;
/// let answer = Solver::new(model, Settings::default()).solve(&board)?;
/// assert_eq!((answer.status, answer.value), (Status::Optimal, Some(5)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver {
    model: Arc<Model>,
    settings: Settings,
    audience: Audience,
    crew: Option<Crew>,
    ground: Ground,
    referee: Referee,
    // The rest is about the last board.
    objective: Objective,
    ground_time: Duration,
    runs: Vec<Run>,
    findings: Vec<Finding>,
    /// For each engine, the placements of its solution and why its claim was refused.
    reviews: Vec<(Vec<Placement>, Option<String>)>,
    verdict: Verdict,
}

impl Solver {
    /// A solver for the boards of `model`.
    pub fn new(model: impl Into<Arc<Model>>, settings: Settings) -> Self {
        Self {
            model: model.into(),
            audience: Audience { trace: settings.trace, listener: settings.listener.clone() },
            crew: None,
            ground: Ground::default(),
            referee: Referee::default(),
            objective: Objective::default(),
            ground_time: Duration::ZERO,
            runs: Vec::new(),
            findings: Vec::new(),
            reviews: vec![Default::default(); settings.engines.len()],
            verdict: Verdict::default(),
            settings,
        }
    }

    /// Solves a board that was read for this solver's model.
    pub fn solve(&mut self, board: &Board) -> Result<Answer, SolveError> {
        self.decide(board, self.settings.threads)?;
        Ok(self.answer(board))
    }

    /// Solves a board, and leaves the details to be asked for.
    pub(crate) fn decide(&mut self, board: &Board, threads: usize) -> Result<Verdict, SolveError> {
        let (model, settings, started) = (&*self.model, &self.settings, Instant::now());
        if !Arc::ptr_eq(board.alphabet(), &model.alphabet) && *board.alphabet() != model.alphabet {
            return Err(SolveError("the board was read for a model with other tiles".into()));
        }
        let request = Request {
            deadline: settings.time_limit.and_then(|limit| started.checked_add(limit)),
            memory_limit: settings.memory_limit,
            threads: (threads / settings.engines.len().max(1)).max(1),
            seed: settings.seed,
            ..Request::default()
        };
        let cancellable = Request { cancel: Some(&settings.cancel), ..request };
        let halt = self.ground.build(model, board, &cancellable).err();
        let shuffle = settings.shuffle.filter(|_| halt.is_none()).map(|seed| {
            let (program, moved) = shuffle::shuffled(self.ground.program(), seed);
            (Arc::new(program), moved)
        });
        let program = shuffle.as_ref().map_or(self.ground.program(), |(program, _)| program);
        let grounded = Instant::now();
        (self.objective, self.ground_time) = (program.objective(), grounded - started);

        self.runs.clear();
        match (halt, &settings.engines[..]) {
            (Some(halt), engines) => {
                let limit = halt.limit().ok_or_else(|| SolveError(halt.to_string()))?;
                let stopped = Claim::Stopped { limit, best: None, bound: None };
                self.runs.extend(engines.iter().map(|_| Run::from(stopped.clone())));
            }
            (None, [only]) => {
                self.runs.push(run::run(&**only, program, cancellable, &self.audience, grounded))
            }
            (None, engines) => {
                let crew = self.crew.get_or_insert_with(|| Crew::new(engines));
                crew.race(program, request, settings, &self.audience, &mut self.runs);
            }
        }

        let moved = shuffle.as_ref().map(|(_, moved)| &moved[..]);
        let case = Case { model, board, program, placements: self.ground.placement_list(), moved };
        self.findings.clear();
        for ((engine, run), (chosen, refusal)) in
            settings.engines.iter().zip(&self.runs).zip(&mut self.reviews)
        {
            let finding;
            (finding, *refusal) =
                case.review(engine.family(), &run.outcome, &mut self.referee, chosen);
            self.findings.push(finding);
        }
        self.verdict = cross_check(&self.findings);
        Ok(self.verdict)
    }

    /// The last board's program, which is incomplete if grounding was stopped.
    pub(crate) fn ground(&self) -> &Ground {
        &self.ground
    }

    /// The value of the last board's best solution.
    pub(crate) fn value(&self) -> Option<i64> {
        self.findings[self.verdict.winner?].cost.map(|cost| self.objective.value(cost))
    }

    /// The last board's best solution.
    pub(crate) fn solution(&self) -> Option<&[Placement]> {
        self.verdict.winner.map(|winner| &self.reviews[winner].0[..])
    }

    /// Whether an engine broke on the last board.
    pub(crate) fn has_failure(&self) -> bool {
        self.findings.iter().any(|finding| finding.status == Status::Failed)
    }

    /// All about the last board, which must be `board`.
    pub(crate) fn answer(&self, board: &Board) -> Answer {
        let placed = |&placement| PlacedPiece::new(&self.model, board, placement);
        let placements = self.solution().unwrap_or_default().iter().map(placed).collect();
        Answer { placements, ..self.summary(board) }
    }

    /// The [`answer`](Self::answer) without its placements.
    pub(crate) fn summary(&self, board: &Board) -> Answer {
        let engines: Vec<_> = (0..self.runs.len()).map(|at| self.report(at)).collect();
        let refusals = engines.iter().zip(&self.reviews).filter_map(|(engine, (_, refusal))| {
            Some(format!("{}: {}", engine.name, refusal.as_ref()?))
        });
        let conflict = self
            .verdict
            .conflict
            .map(|(finder, denier)| contradiction(&engines[finder], &engines[denier]));
        Answer {
            rows: board.rows(),
            cols: board.cols(),
            status: self.verdict.status,
            value: self.value(),
            bound: self.verdict.bound.map(|bound| self.objective.value(bound)),
            placements: Vec::new(),
            crosscheck: self.verdict.crosscheck,
            certified: false,
            disagreements: refusals.chain(conflict).collect(),
            ground_seconds: self.ground_time.as_secs_f64(),
            engines,
        }
    }

    fn report(&self, at: usize) -> EngineReport {
        let (engine, run, finding) =
            (&self.settings.engines[at], &self.runs[at], &self.findings[at]);
        let no_proof;
        let (limit, message) = match &run.outcome.claim {
            Claim::Stopped { limit: Limit::Own, .. } if !finding.status.is_proved() => {
                no_proof = "gave no proof".to_owned();
                (None, Some(&no_proof))
            }
            Claim::Stopped { limit, .. } if !finding.status.is_proved() => (Some(*limit), None),
            Claim::Declined(message) | Claim::Failed(message) => (None, Some(message)),
            _ => (None, None),
        };
        EngineReport {
            name: engine.name().to_owned(),
            family: finding.family,
            backend: engine.backend(),
            status: finding.status,
            value: finding.cost.map(|cost| self.objective.value(cost)),
            bound: finding.bound.map(|bound| self.objective.value(bound)),
            limit,
            message: message.or(self.reviews[at].1.as_ref()).cloned(),
            seconds: run.time.as_secs_f64(),
            stats: EngineReport::counters(&run.outcome.stats),
            trace: run.trace.clone(),
        }
    }
}

fn contradiction(finder: &EngineReport, denier: &EngineReport) -> String {
    let denial = match denier.bound {
        Some(bound) => format!("none is better than {bound}"),
        None => "there is none".to_owned(),
    };
    let value = finder.value.unwrap_or_default();
    format!(
        "{} has a solution of value {value}, but {} says that {denial}",
        finder.name, denier.name
    )
}
