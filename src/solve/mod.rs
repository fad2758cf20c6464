//! One board from end to end: ground it, run the engines under limits, and check what they say.

mod answer;
mod call;
mod checking;
mod count;
mod engine_run;
mod patience;
#[cfg(test)]
mod properties;
mod race;
mod racing;
mod review;
mod shuffle;
mod solved;
mod start;
#[cfg(test)]
mod tests;
mod work;

use std::sync::Arc;

pub use answer::{Answer, Check, EngineReport, PlacedPiece};
pub(crate) use call::{Call, Stragglers};
pub(crate) use checking::Effort;
pub use count::{Common, Question, Tally, TallyReport};
pub(crate) use count::{count_as_text, counts_as_text};
use gridproof_program::threshold::WithoutCutoff;
use gridproof_program::{Meter, WithoutGraphs};
use gridproof_puzzle::board::Board;
use gridproof_puzzle::model::{Model, RuleSource};
use race::EnginePool;
use solved::Buffers;
pub use solved::Solved;
pub(crate) use start::Start;
pub use work::{Slurm, Work, WorkProofs};
pub(crate) use work::{TASK_COMMAND, fingerprint, run_task};

use crate::proof::{Earlier, Prover};
use crate::subject::{Subject, with_program};
use crate::{Error, Settings, SolveError};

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
        Self { setup: Arc::new(Setup { model, settings, prover, pool }), spare: None, work: None }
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
        Ok(self.run(board, Call::default())?.with_time_for_each_question())
    }

    /// Every board comes this way. Whatever is asked of the result shares the board's time limit.
    pub(crate) fn run<'b>(
        &mut self,
        board: &'b Board,
        mut call: Call,
    ) -> Result<Solved<'b>, SolveError> {
        call.work = call.work.or_else(|| self.work.clone());
        let buffers = self.spare.take().unwrap_or_default();
        let earlier = call.work.as_ref().and_then(|work| self.earlier_puzzle_of(work, board));
        let Some(Earlier { model, board, .. }) = earlier else {
            return Solved::new(self.setup.clone(), board, buffers, call);
        };
        let Setup { settings, prover, .. } = &*self.setup;
        let (settings, prover, pool) =
            (settings.clone(), prover.clone(), EnginePool::new(settings));
        let setup = Arc::new(Setup { model: Arc::new(model), settings, prover, pool });
        // The start was judged by other rules.
        Ok(Solved::new(setup, &board, buffers, Call { start: None, ..call })?.into_owned())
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
