//! A board that the engines have worked on, with all that it takes to ask more about it.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gridproof_program::{Assignment, Claim, Limit, Meter, Objective, Program, Request};
use gridproof_puzzle::board::Board;
use gridproof_puzzle::check::{Crosscheck, Finding, Referee, Status, Verdict, cross_check};
use gridproof_puzzle::ground::Ground;
use gridproof_puzzle::model::{Model, Placement};

use super::engine_run::EngineRun;
use super::patience::Patience;
use super::review::Case;
use super::shuffle::{self, Shuffled};
use super::work::{Whole, Work};
use super::{Answer, Call, EngineReport, PlacedPiece, Setup, Start};
use crate::proof::{Evidence, Proof};
use crate::subject::{Subject, ground_board};
use crate::{Error, Progress, Question, Settings, SolveError, Until};

/// A board with its program and the engines' claims, from [`Solver::decide`](super::Solver::decide).
///
/// It stays valid while its solver goes on to other boards. Each question that is put to it has the
/// solver's time limit anew.
///
/// ```
/// use gridproof::{ExplanationKind, Model, Settings, Solver};
///
/// let model = Model::embedded("lights")?;
/// let (walled_in, open) = (model.board(["###", "#.#", "###"])?, model.board(["#..", "..#"])?);
/// let mut solver = Solver::new(model, Settings::default());
/// let (impossible, possible) = (solver.decide(&walled_in)?, solver.decide(&open)?);
/// assert_eq!(possible.answer().value, Some(2));
/// assert!(possible.svg()?.contains("<svg"));
/// assert!(matches!(impossible.explain()?.kind, ExplanationKind::Conflict { minimal: true, .. }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solved<'b> {
    pub(super) setup: Arc<Setup>,
    pub(super) board: Cow<'b, Board>,
    pub(super) buffers: Box<Buffers>,
    pub(super) shuffled: Option<Arc<Shuffled>>,
    start: Option<Start>,
    /// The start in the engines' variables.
    pub(super) first_solution: Option<Arc<Assignment>>,
    limits: Request<'static>,
    /// Otherwise all questions together end at the deadline of `limits`.
    has_time_for_each_question: bool,
    /// Whether the slower engines were stopped before their time.
    pub(super) is_race_postponed: bool,
    pub(crate) is_certified: bool,
    /// Why a check by certificate has failed, unless another has made up for that.
    pub(crate) uncertified: Option<Error>,
    ground_time: Duration,
    verdict: Verdict,
    pub(super) work: Option<Arc<Work>>,
    /// What its durable run has come to.
    pub(super) whole: Option<Box<Whole>>,
}

/// The part of a result whose memory can serve the next board.
#[derive(Default)]
pub(super) struct Buffers {
    pub ground: Arc<Ground>,
    referee: Referee,
    pub runs: Vec<EngineRun>,
    findings: Vec<Finding>,
    /// For each engine and then the start, the placements of its solution and why its claim was refused.
    reviews: Vec<(Vec<Placement>, Option<String>)>,
}

impl<'b> Solved<'b> {
    pub(super) fn new(
        setup: Arc<Setup>,
        board: &'b Board,
        mut buffers: Box<Buffers>,
        call: Call,
    ) -> Result<Self, SolveError> {
        let (settings, started) = (&setup.settings, Instant::now());
        let (until, is_postponed) = call.until(settings);
        let Call { threads, mut start, work, check, question, .. } = call;
        let (engines, threads) = (settings.engines.len(), threads.unwrap_or(settings.threads));
        let mut limits = settings.request(started).with_threads((threads / engines.max(1)).max(1));
        limits.will_count =
            matches!(question, Some(Question::All | Question::Distinct | Question::ByValue));
        limits.wants_second =
            question == Some(Question::Unique) && engines == 1 && work.is_none() && start.is_none();
        let request = limits.with_cancel(Some(&settings.cancel));
        let ground = Arc::get_mut(&mut buffers.ground).expect("no engine holds it after its race");
        let (mut stopped, mut shuffled) =
            (ground_board(ground, &setup.model, board, &request)?, None);
        if let (Some(seed), None) = (settings.shuffle, stopped) {
            match shuffle::shuffled(ground.program(), seed, Meter::new(request, ground.bytes())) {
                Ok(copy) => shuffled = Some(Arc::new(copy)),
                Err(limit) => stopped = Some(limit),
            }
        }
        let to_fit = start.as_mut().filter(|_| stopped.is_none());
        let first_solution =
            to_fit.and_then(|start| start.fit((&setup.model, board), ground, shuffled.as_deref()));
        if let Some((start, listener)) = start.as_ref().zip(settings.listener.as_ref()) {
            listener(Progress { value: Some(start.value), ..Progress::default() });
        }
        buffers.runs.clear();
        buffers.runs.resize_with(engines, || EngineRun::stopped(stopped.unwrap_or(Limit::Time)));
        buffers.reviews.resize_with(engines, Default::default);
        buffers.reviews.extend(start.iter().map(|start| (start.placements.clone(), None)));
        let mut solved = Self {
            setup,
            board: Cow::Borrowed(board),
            buffers,
            shuffled,
            start,
            first_solution,
            limits,
            has_time_for_each_question: false,
            is_race_postponed: false,
            is_certified: false,
            uncertified: None,
            ground_time: started.elapsed(),
            verdict: Verdict::default(),
            work,
            whole: None,
        };
        match &solved.work {
            _ if stopped.is_some() => solved.review(),
            Some(work) => {
                let start = solved.first_solution.as_deref();
                let (whole, runs) =
                    Whole::find(&solved, work, start, limits).map_err(SolveError)?;
                (solved.whole, solved.buffers.runs) = (Some(whole), runs);
                solved.review();
            }
            None => solved.race(Some(Patience::new(until)), check.map(|effort| (effort, None))),
        }
        solved.is_race_postponed = is_postponed
            && match solved.verdict.crosscheck {
                Crosscheck::Agreed => solved.settings().until == Until::AllFinish,
                crosscheck => crosscheck == Crosscheck::Unconfirmed,
            };
        Ok(solved)
    }

    pub(crate) fn with_time_for_each_question(self) -> Self {
        Self { has_time_for_each_question: true, ..self }
    }

    pub(super) fn into_buffers(mut self) -> Box<Buffers> {
        self.buffers.runs.clear();
        self.buffers
    }

    /// The same result with its own copy of the board.
    pub fn into_owned(self) -> Solved<'static> {
        Solved {
            setup: self.setup,
            board: Cow::Owned(self.board.into_owned()),
            buffers: self.buffers,
            shuffled: self.shuffled,
            start: self.start,
            first_solution: self.first_solution,
            limits: self.limits,
            has_time_for_each_question: self.has_time_for_each_question,
            is_race_postponed: self.is_race_postponed,
            is_certified: self.is_certified,
            uncertified: self.uncertified,
            ground_time: self.ground_time,
            verdict: self.verdict,
            work: self.work,
            whole: self.whole,
        }
    }

    pub(super) fn review(&mut self) {
        let Setup { model, settings, .. } = &*self.setup;
        let Buffers { ground, referee, runs, findings, reviews } = &mut *self.buffers;
        let case = Case::new((model, &self.board), ground, self.shuffled.as_deref());
        findings.clear();
        for ((engine, run), (chosen, refusal)) in settings.engines.iter().zip(&*runs).zip(reviews) {
            let finding;
            (finding, *refusal) = case.review(engine.family(), &run.outcome, referee, chosen);
            findings.push(finding);
        }
        findings.extend(
            self.start.iter().map(|start| start.finding(model.sense(), case.program.objective())),
        );
        self.verdict =
            self.whole.as_ref().map_or_else(|| cross_check(findings), |it| it.verdict(findings));
    }

    /// The program that the engines see.
    pub(super) fn program(&self) -> &Arc<Program> {
        self.shuffled.as_deref().map_or(self.buffers.ground.program(), |(program, _)| program)
    }

    fn objective(&self) -> Objective {
        self.program().objective()
    }

    /// The board that it is about.
    pub fn board(&self) -> &Board {
        &self.board
    }

    pub(crate) fn model(&self) -> &Model {
        &self.setup.model
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.setup.settings
    }

    /// Its program is incomplete if grounding was stopped.
    pub(crate) fn subject(&self) -> Subject<'_> {
        Subject { model: self.model(), board: &self.board, ground: &self.buffers.ground }
    }

    /// The limits of a question that is put now, without the flag that cancels it.
    pub(crate) fn limits(&self) -> Request<'static> {
        if !self.has_time_for_each_question {
            return self.limits;
        }
        self.limits.with_deadline(self.settings().request(Instant::now()).deadline)
    }

    /// For a question that is put now, beside the program.
    pub(crate) fn meter(&self) -> Meter<'_> {
        let shuffled = self.shuffled.as_deref().map_or(0, |(program, _)| program.bytes());
        let request = self.limits().with_cancel(Some(&self.settings().cancel));
        Meter::new(request, self.buffers.ground.bytes() + shuffled)
    }

    /// What came of the proof that was written during the race. `None` if there was no prover.
    pub(crate) fn take_proof(&mut self) -> Option<Result<Proof, Error>> {
        let proof = self.buffers.runs.first_mut()?.proof.take().map(|proof| *proof);
        let has_prover = self.setup.prover.is_some();
        has_prover.then(|| proof.unwrap_or_else(|| Err(Error::unproved("no proof was begun"))))
    }

    /// What its durable run has for a certificate, if that was asked for proofs.
    pub(crate) fn evidence(&self) -> Option<&Evidence> {
        self.whole.as_ref()?.evidence.as_ref()
    }

    pub(crate) fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Fails unless the optimum, or that there is no solution, is proved.
    pub(crate) fn require_proof(&self) -> Result<(), Error> {
        match self.verdict.crosscheck {
            Crosscheck::Disagreed => Err(Error::refuted("the engines disagreed")),
            _ if self.verdict.status.is_proved() => Ok(()),
            _ => Err(Error::unproved("the board's answer is not proved")),
        }
    }

    /// The value of the best solution.
    pub(crate) fn value(&self) -> Option<i64> {
        self.buffers.findings[self.verdict.winner?].cost.map(|cost| self.objective().value(cost))
    }

    /// The best solution.
    pub(crate) fn solution(&self) -> Option<&[Placement]> {
        self.verdict.winner.map(|winner| &self.buffers.reviews[winner].0[..])
    }

    /// Whether an engine broke.
    pub(crate) fn has_failure(&self) -> bool {
        self.buffers.findings.iter().any(|finding| finding.status == Status::Failed)
    }

    /// What [`Solver::solve`](super::Solver::solve) returns.
    pub fn answer(&self) -> Answer {
        let placed = |&placement| PlacedPiece::new(self.model(), &self.board, placement);
        let placements = self.solution().unwrap_or_default().iter().map(placed).collect();
        Answer { placements, ..self.summary() }
    }

    /// The [`answer`](Self::answer) without its placements.
    pub(crate) fn summary(&self) -> Answer {
        let engines: Vec<_> = (0..self.buffers.runs.len()).map(|at| self.report(at)).collect();
        let refusals =
            engines.iter().zip(&self.buffers.reviews).filter_map(|(engine, (_, refusal))| {
                Some(format!("{}: {}", engine.name, refusal.as_ref()?))
            });
        let conflict = self.verdict.conflict.map(|(finder, denier)| {
            let name = engines.get(finder).map_or("the start", |engine| &engine.name);
            let cost = self.buffers.findings[finder].cost.unwrap_or_default();
            contradiction(name, self.objective().value(cost), &engines[denier])
        });
        Answer {
            rows: self.board.rows(),
            cols: self.board.cols(),
            status: self.verdict.status,
            value: self.value(),
            bound: self.verdict.bound.map(|bound| self.objective().value(bound)),
            placements: Vec::new(),
            crosscheck: self.verdict.crosscheck,
            certified: self.is_certified,
            check: self.passed_check(),
            unchecked: self.uncertified.as_ref().map(Error::to_string),
            disagreements: refusals
                .chain(conflict)
                .chain(self.whole.iter().flat_map(|it| it.disagreements.clone()))
                .collect(),
            work: self.whole.as_ref().map(|whole| whole.report),
            symmetric: self.model().symmetries().to_vec(),
            start: self.start.as_ref().map(|start| start.value),
            ground_seconds: self.ground_time.as_secs_f64(),
            engines,
        }
    }

    fn report(&self, at: usize) -> EngineReport {
        let (engine, run, finding) =
            (&self.settings().engines[at], &self.buffers.runs[at], &self.buffers.findings[at]);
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
            value: finding.cost.map(|cost| self.objective().value(cost)),
            bound: finding.bound.map(|bound| self.objective().value(bound)),
            limit,
            message: message.or(self.buffers.reviews[at].1.as_ref()).cloned(),
            seconds: run.outcome.own_time.unwrap_or(run.time).as_secs_f64(),
            stats: EngineReport::counters(&run.outcome.stats),
            trace: run.trace.clone(),
        }
    }
}

impl fmt::Debug for Solved<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Solved").field(&self.summary()).finish()
    }
}

fn contradiction(finder: &str, value: i64, denier: &EngineReport) -> String {
    let denial = match denier.bound {
        Some(bound) => format!("none is better than {bound}"),
        None => "there is none".to_owned(),
    };

    format!("{finder} has a solution of value {value}, but {} says that {denial}", denier.name)
}
