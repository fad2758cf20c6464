//! One board from end to end: ground it, run the engines under limits, and check what they say.

mod answer;
mod count;
mod patience;
#[cfg(test)]
mod properties;
mod race;
mod review;
mod run;
mod settings;
mod shuffle;
#[cfg(test)]
mod tests;

pub use answer::{Answer, EngineReport, PlacedPiece, Progress};
pub use count::{Question, Tally, TallyReport};
pub use settings::{Listener, Settings, Until};

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::board::Board;
use crate::check::{Crosscheck, Finding, Referee, Status, Verdict, cross_check};
use crate::engine::cutoff::WithoutCutoff;
use crate::engine::{Engine, Meter, Request};
use crate::ground::Ground;
use crate::model::{Model, Placement, RuleSource};
use crate::program::{Claim, Limit, Objective, Program};
use patience::Patience;
use race::Crew;
use review::Case;
use run::{Audience, Run};
use shuffle::Shuffled;

/// How long the slower engines may delay what follows an answer, when time is limited.
const BRIEF_PATIENCE: Duration = Duration::from_millis(50);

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
    request: Request<'static>,
    shuffled: Option<Shuffled>,
    /// Whether the slower engines were stopped before their time.
    is_race_postponed: bool,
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
        Self::with_prover(model.into(), settings, None)
    }

    /// A `prover` runs as the first engine, and sees the program as it was grounded.
    pub(crate) fn with_prover(
        model: Arc<Model>,
        mut settings: Settings,
        prover: Option<Arc<dyn Engine>>,
    ) -> Self {
        if model.rules.iter().any(|rule| rule.source == RuleSource::Bound) {
            for engine in &mut settings.engines {
                *engine = Arc::new(WithoutCutoff(engine.clone()));
            }
        }
        settings.engines.splice(..0, prover);
        Self {
            model,
            request: Request::default(),
            shuffled: None,
            is_race_postponed: false,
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
        self.decide_until(board, threads, self.settings.until)
    }

    /// For an answer that more work follows. Under a time limit that work goes first, and the slower engines get
    /// the rest of the time in [`confirm`](Self::confirm).
    pub(crate) fn decide_early(
        &mut self,
        board: &Board,
        threads: usize,
    ) -> Result<Verdict, SolveError> {
        let is_brief =
            matches!(self.settings.until, Until::Patience(Some(time)) if time <= BRIEF_PATIENCE);
        if self.settings.time_limit.is_none() || is_brief {
            return self.decide(board, threads);
        }
        let verdict = self.decide_until(board, threads, Until::Patience(Some(BRIEF_PATIENCE)))?;
        self.is_race_postponed = verdict.crosscheck == Crosscheck::Unconfirmed
            || verdict.crosscheck == Crosscheck::Agreed && self.settings.until == Until::AllFinish;
        Ok(verdict)
    }

    /// Gives the engines that [`decide_early`](Self::decide_early) stopped their time.
    pub(crate) fn confirm(&mut self, board: &Board) -> Verdict {
        if std::mem::take(&mut self.is_race_postponed)
            && !self.request().should_stop()
            && self.runs.iter().any(Run::is_proved)
        {
            let mut patience = Patience::new(self.settings.until);
            for (engine, run) in
                self.settings.engines.iter().zip(&self.runs).filter(|(_, run)| run.is_proved())
            {
                patience.note_answer(engine.family(), run.time);
            }
            self.race(patience);
            self.review(board);
        }
        self.verdict
    }

    fn decide_until(
        &mut self,
        board: &Board,
        threads: usize,
        until: Until,
    ) -> Result<Verdict, SolveError> {
        let (model, settings, started) = (&*self.model, &self.settings, Instant::now());
        if !Arc::ptr_eq(board.alphabet(), &model.alphabet) && *board.alphabet() != model.alphabet {
            return Err(SolveError("the board was read for a model with other tiles".into()));
        }
        self.request = Request {
            deadline: settings.time_limit.and_then(|limit| started.checked_add(limit)),
            memory_limit: settings.memory_limit,
            threads: (threads / settings.engines.len().max(1)).max(1),
            seed: settings.seed,
            ..Request::default()
        };
        let request = Request { cancel: Some(&settings.cancel), ..self.request };
        (self.shuffled, self.is_race_postponed) = (None, false);
        let mut stopped = match self.ground.build(model, board, &request) {
            Ok(()) => None,
            Err(halt) => Some(halt.limit().ok_or_else(|| SolveError(halt.to_string()))?),
        };
        if let (Some(seed), None) = (settings.shuffle, stopped) {
            let shuffled = shuffle::shuffled(self.ground.program(), seed, self.meter());
            (self.shuffled, stopped) =
                shuffled.map_or_else(|limit| (None, Some(limit)), |it| (Some(it), None));
        }
        let grounded = Instant::now();
        (self.objective, self.ground_time) = (self.program().objective(), grounded - started);

        self.runs.clear();
        if let (None, [only]) = (stopped, &settings.engines[..]) {
            self.runs.push(run::run(&**only, self.program(), request, &self.audience, grounded));
        } else {
            self.runs.resize_with(settings.engines.len(), || {
                Run::stopped(stopped.unwrap_or(Limit::Time))
            });
            if stopped.is_none() {
                self.race(Patience::new(until));
            }
        }
        self.review(board);
        Ok(self.verdict)
    }

    fn race(&mut self, patience: Patience) {
        let program = self.program().clone();
        let crew = self.crew.get_or_insert_with(|| Crew::new(&self.settings.engines));
        crew.race(
            &program,
            self.request,
            (&self.settings, &self.audience),
            patience,
            &mut self.runs,
        );
    }

    fn review(&mut self, board: &Board) {
        let case = Case::new((&self.model, board), &self.ground, self.shuffled.as_ref());
        self.findings.clear();
        for ((engine, run), (chosen, refusal)) in
            self.settings.engines.iter().zip(&self.runs).zip(&mut self.reviews)
        {
            let finding;
            (finding, *refusal) =
                case.review(engine.family(), &run.outcome, &mut self.referee, chosen);
            self.findings.push(finding);
        }
        self.verdict = cross_check(&self.findings);
    }

    /// The program that the engines see.
    fn program(&self) -> &Arc<Program> {
        self.shuffled.as_ref().map_or(self.ground.program(), |(program, _)| program)
    }

    /// The last board's limits.
    pub(crate) fn request(&self) -> Request<'_> {
        Request { cancel: Some(&self.settings.cancel), ..self.request }
    }

    /// For more work on the last board, beside its program.
    pub(crate) fn meter(&self) -> Meter<'_> {
        let shuffled = self.shuffled.as_ref().map_or(0, |(program, _)| program.bytes());
        Meter::new(self.request(), self.ground.bytes() + shuffled)
    }

    /// The last board's program, which is incomplete if grounding was stopped.
    pub(crate) fn ground(&self) -> &Ground {
        &self.ground
    }

    pub(crate) fn verdict(&self) -> Verdict {
        self.verdict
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
