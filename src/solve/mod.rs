//! One board from end to end: ground it, run the engines under limits, and check what they say.

mod answer;
mod count;
mod engine_run;
mod patience;
#[cfg(test)]
mod properties;
mod race;
mod review;
mod settings;
mod shuffle;
mod solved;
mod start;
#[cfg(test)]
mod tests;
mod work;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use answer::{Answer, EngineReport, Phase, PlacedPiece, Progress};
pub(crate) use count::count_as_text;
pub use count::{Common, Question, Tally, TallyReport};
use gridproof_program::threshold::WithoutCutoff;
use gridproof_program::{Limit, Meter, Request, WithoutGraphs};
use gridproof_puzzle::board::Board;
use gridproof_puzzle::check::Crosscheck;
use gridproof_puzzle::ground::Ground;
use gridproof_puzzle::model::{Model, RuleSource};
use race::EnginePool;
pub use settings::{Listener, Settings, Until};
use solved::Buffers;
pub use solved::Solved;
pub(crate) use start::Start;
pub(crate) use work::{Cube, TASK_COMMAND, fingerprint, restrict, run_task};
pub use work::{Slurm, Work, WorkProofs, WorkReport};

use crate::proof::{Earlier, Prover};
use crate::{Error, ErrorKind, SolveError};

/// How long the slower engines may delay what follows an answer, when time is limited.
const BRIEF_PATIENCE: Duration = Duration::from_millis(50);

/// A board with its program.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub model: &'a Model,
    pub board: &'a Board,
    pub ground: &'a Ground,
}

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
    setup: Arc<Setup>,
    spare: Option<Box<Buffers>>,
    /// For the next board alone.
    start: Option<Start>,
    work: Option<Arc<Work>>,
}

/// What is the same for all boards of a solver.
struct Setup {
    model: Arc<Model>,
    settings: Settings,
    /// It is also the first of the engines.
    prover: Option<Arc<Prover>>,
    pool: EnginePool,
}

impl Solver {
    /// A solver for the boards of `model`.
    pub fn new(model: impl Into<Arc<Model>>, settings: Settings) -> Self {
        Self::with_prover(model.into(), settings, None)
    }

    /// A `prover` races in the place of its own engine, so that a proof needs no second solving.
    pub(crate) fn with_prover(
        model: Arc<Model>,
        mut settings: Settings,
        prover: Option<Prover>,
    ) -> Self {
        settings.engines = settings.engines.into_iter().map(WithoutGraphs::where_needed).collect();
        if model.rules.iter().any(|rule| rule.source == RuleSource::Bound) {
            for engine in &mut settings.engines {
                *engine = Arc::new(WithoutCutoff(engine.clone()));
            }
        }
        let prover = prover.map(Arc::new);
        if let Some(prover) = &prover {
            settings.engines.retain(|engine| engine.name() != Prover::ENGINE);
            settings.engines.insert(0, prover.clone());
        }
        let pool = EnginePool::new(&settings);
        Self {
            setup: Arc::new(Setup { model, settings, prover, pool }),
            spare: None,
            start: None,
            work: None,
        }
    }

    /// Solves a board that was read for this solver's model.
    pub fn solve(&mut self, board: &Board) -> Result<Answer, SolveError> {
        let solved = self.decide(board)?;
        let answer = solved.answer();
        self.recycle(solved);
        Ok(answer)
    }

    /// As [`solve`](Self::solve), but the result keeps the board's program, and can be asked further.
    pub fn decide<'b>(&mut self, board: &'b Board) -> Result<Solved<'b>, SolveError> {
        Ok(self.decide_on(board, self.setup.settings.threads)?.with_time_for_each_question())
    }

    /// Whatever is asked of the result shares the board's time limit.
    pub(crate) fn decide_on<'b>(
        &mut self,
        board: &'b Board,
        threads: usize,
    ) -> Result<Solved<'b>, SolveError> {
        self.decide_until(board, threads, self.setup.settings.until)
    }

    /// For an answer that more work follows. Under a time limit that work goes first, and the slower engines get
    /// the rest of the time in [`Solved::confirm`].
    pub(crate) fn decide_early<'b>(
        &mut self,
        board: &'b Board,
        threads: usize,
    ) -> Result<Solved<'b>, SolveError> {
        let Settings { until, time_limit, .. } = self.setup.settings;
        let is_brief = matches!(until, Until::Patience(Some(time)) if time <= BRIEF_PATIENCE);
        if time_limit.is_none() || is_brief || self.work.is_some() {
            return self.decide_on(board, threads);
        }
        let mut solved = self.decide_briefly(board, threads)?;
        let crosscheck = solved.verdict().crosscheck;
        solved.is_race_postponed = crosscheck == Crosscheck::Unconfirmed
            || crosscheck == Crosscheck::Agreed && until == Until::AllFinish;
        Ok(solved)
    }

    /// Stops the slower engines soon after the first proof.
    pub(crate) fn decide_briefly<'b>(
        &mut self,
        board: &'b Board,
        threads: usize,
    ) -> Result<Solved<'b>, SolveError> {
        self.decide_until(board, threads, Until::Patience(Some(BRIEF_PATIENCE)))
    }

    fn decide_until<'b>(
        &mut self,
        board: &'b Board,
        threads: usize,
        until: Until,
    ) -> Result<Solved<'b>, SolveError> {
        let (buffers, start) = (self.spare.take().unwrap_or_default(), self.start.take());
        let work = self.work.clone();
        let Some(Earlier { model, board, .. }) = self.earlier_puzzle_of_work(board) else {
            return Solved::new(self.setup.clone(), board, buffers, (threads, until), start, work);
        };
        let Setup { settings, prover, .. } = &*self.setup;
        let (settings, prover, pool) =
            (settings.clone(), prover.clone(), EnginePool::new(settings));
        let setup = Arc::new(Setup { model: Arc::new(model), settings, prover, pool });
        // The start was judged by other rules.
        Ok(Solved::new(setup, &board, buffers, (threads, until), None, work)?.into_owned())
    }

    /// The next board, which must be that of `start`, begins from it.
    pub(crate) fn begin_from(&mut self, start: Option<Start>) {
        self.start = start;
    }

    /// Takes a result's buffers for the next board.
    pub(crate) fn recycle(&mut self, solved: Solved<'_>) {
        self.spare = Some(solved.into_buffers());
    }

    pub(crate) fn model(&self) -> &Model {
        &self.setup.model
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.setup.settings
    }

    /// As [`with_program`], for a board of its model.
    pub(crate) fn with_program<T>(
        &self,
        board: &Board,
        work: impl FnOnce(Subject<'_>, Meter<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        with_program((self.model(), board), self.settings(), work)
    }
}

/// Grounds a board for work that needs no engine, and holds both to the limits.
pub(crate) fn with_program<T>(
    (model, board): (&Model, &Board),
    settings: &Settings,
    work: impl FnOnce(Subject<'_>, Meter<'_>) -> Result<T, Error>,
) -> Result<T, Error> {
    let request = settings.request(Instant::now()).with_cancel(Some(&settings.cancel));
    let mut ground = Ground::default();
    let stopped = ground_board(&mut ground, model, board, &request)?;
    let meter = Meter::new(request, ground.bytes());
    match stopped {
        Some(limit) => Err(Error::stopped(&meter, limit)),
        None => work(Subject { model, board, ground: &ground }, meter),
    }
}

/// Fails for a program, which cannot be `treated` so.
pub(crate) fn require_board(model: &Model, treated: &str) -> Result<(), Error> {
    let refusal = || Error::bad_input(format!("only a board can be {treated}, not a program"));
    model.program_file().map_or(Ok(()), |_| Err(refusal()))
}

/// Refuses a board whose cells would mean something else under this model.
pub(crate) fn check_tiles(model: &Model, board: &Board) -> Result<(), SolveError> {
    if model.program_file().is_some_and(|file| (board.rows(), board.cols()) != (1, file.num_vars()))
    {
        return Err(SolveError(Error::bad_input("a program is solved on its `program_board`")));
    }
    if Arc::ptr_eq(board.alphabet(), &model.alphabet) || *board.alphabet() == model.alphabet {
        return Ok(());
    }
    Err(SolveError(Error::bad_input("the board was read for a model with other tiles")))
}

/// The limit of the request that left the program incomplete, if one did.
fn ground_board(
    ground: &mut Ground,
    model: &Model,
    board: &Board,
    request: &Request<'_>,
) -> Result<Option<Limit>, SolveError> {
    check_tiles(model, board)?;
    let Err(halt) = ground.build(model, board, request) else { return Ok(None) };
    let kind = if halt.is_past_limit() { ErrorKind::TooLarge } else { ErrorKind::BadInput };
    halt.limit().map(Some).ok_or_else(|| SolveError(Error::new(kind, halt)))
}
