//! One attempt at one subproblem: the engines race, and then it is proved or split.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gridproof_host::files::hash;
use gridproof_program::threshold::{Wanted, WithoutCutoff, solve_to};
use gridproof_program::{
    self as program, Assignment, Cancel, Engine, Limit, Program, Request, Unfinished,
    WithoutGraphs, witnessed_bound,
};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::WorkProofs;
use super::best::Best;
use super::fact::{Claim, Fact, NO_SOLUTION, Piece, Symmetries};
use super::slice::Watch;
use super::split::split;
use super::tree::Goal;
use crate::cube::{Cube, floor, restrict};
use crate::proof::{Part, Prover};
use crate::solve::patience::Patience;
use crate::solve::race::{EnginePool, Finish};
use crate::{Error, ErrorKind, Settings, Until};

/// A proof solves its subproblem again and then writes, so it gets this many slices.
const SLICES_FOR_PROOF: u32 = 8;

/// What is the same for all subproblems of a question.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Brief {
    pub question: String,
    pub goal: Goal,
    pub proofs: WorkProofs,
    pub uses_symmetry: bool,
    pub may_split: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Order {
    pub cube: Cube,
    pub slice: Duration,
    /// Whether it goes on past its slice while an engine is ahead with a method that keeps checkpoints.
    pub may_overrun: bool,
    pub threads: usize,
    /// Whether the slower engines get their time after the first has finished.
    pub is_patient: bool,
}

/// What the workers of one process share.
pub(super) struct Workshop {
    pub program: Arc<Program>,
    pub brief: Brief,
    /// Its flag stops the run.
    pub settings: Settings,
    pub limits: Request<'static>,
    pub folder: PathBuf,
    pub best: Arc<Best>,
}

/// What an engine came back with.
#[derive(Default)]
struct Found {
    solution: Option<Assignment>,
    bound: Option<i64>,
    count: Option<BigUint>,
    unfinished: Option<Unfinished>,
    refusal: Option<String>,
}

impl Workshop {
    /// The threads of one worker.
    pub fn pool(&self) -> EnginePool {
        let wrap = |engine: &Arc<dyn Engine>| -> Arc<dyn Engine> {
            Arc::new(WithoutCutoff(WithoutGraphs::where_needed(engine.clone())))
        };
        EnginePool::new(&Settings::with_engines(self.settings.engines.iter().map(wrap).collect()))
    }

    /// The limits of the run, with its flag.
    pub fn request(&self) -> Request<'_> {
        self.limits.with_cancel(Some(&self.settings.cancel))
    }

    pub fn is_stopped(&self) -> bool {
        self.request().should_stop()
    }

    pub fn split(&self, cube: &Cube) -> (Vec<Piece>, Vec<Symmetries>) {
        let best = self.best.get().map(|best| best.1);
        split(&self.program, cube, best.as_ref(), self.brief.uses_symmetry, self.request())
    }

    pub fn proof_folder(&self) -> PathBuf {
        self.folder.join("proofs")
    }

    fn limits_for(&self, time: Duration) -> Request<'static> {
        let end = Instant::now().checked_add(time);
        self.limits.with_deadline(self.limits.deadline.into_iter().chain(end).min())
    }

    /// `hurry` ends its slice early.
    pub fn attempt(&self, pool: &EnginePool, order: &Order, hurry: &Cancel) -> Result<Fact, Error> {
        let (started, goal) = (Instant::now(), self.brief.goal);
        let mut fact = self.race(pool, order, hurry);
        let cost = self.best.cost();
        let families = goal.families_in(&fact.claims, cost);
        // The limits that stood in the way.
        let mut limits: Vec<_> = (fact.claims.iter())
            .filter(|claim| families.len() < goal.families && !families.contains(&claim.family))
            .filter_map(|claim| match claim.unfinished {
                Some(Unfinished::Stopped(limit)) if limit != Limit::Own => Some(limit),
                _ => None,
            })
            .collect();
        let is_solved = limits.is_empty() && !families.is_empty();
        if goal.needs_proof && is_solved && cost != Some(floor(&self.program)) {
            match self.prove(order, cost, hurry) {
                Ok(part) => fact.proof = Some(part),
                Err(error) if let ErrorKind::Stopped(limit) = error.kind() => limits.push(limit),
                Err(error) => return Err(error.after("a subproblem has no proof")),
            }
        }
        fact.interrupted = !limits.is_empty() && self.is_stopped();
        // An engine may have a time limit of its own, against which a longer slice is no help.
        let is_slice_over = hurry.is_cancelled() || started.elapsed() >= order.slice;
        fact.ran_out = !fact.interrupted && is_slice_over && limits.contains(&Limit::Time);
        if !limits.is_empty() && !fact.interrupted && self.brief.may_split {
            (fact.pieces, fact.symmetries) = self.split(&order.cube);
        }
        Ok(Fact { micros: started.elapsed().as_micros() as u64, ..fact })
    }

    fn prove(&self, order: &Order, below: Option<i64>, hurry: &Cancel) -> Result<Part, Error> {
        let settings = Settings { listener: None, cancel: hurry.clone(), ..self.settings.clone() };
        let limits = self.limits_for(order.slice.saturating_mul(SLICES_FOR_PROOF));
        let checking = (self.brief.proofs == WorkProofs::Discard).then(|| self.request());
        let prover = Prover::new(&settings, &self.proof_folder());
        prover.prove_part(
            &self.program,
            (&order.cube, below),
            limits.with_cancel(Some(hurry)),
            checking,
        )
    }

    fn race(&self, pool: &EnginePool, order: &Order, hurry: &Cancel) -> Fact {
        let (engines, goal, known) = (&self.settings.engines, self.brief.goal, self.best.get());
        // Nothing beats the floor, so there a further family can only find a solution of its own.
        let below = known.as_ref().map(|it| it.0.max(floor(&self.program) + 1));
        // The whole program keeps its form, under which the tables find their checkpoints.
        let is_whole = order.cube.is_whole();
        let below = below.filter(|_| !is_whole);
        let has_costs = self.program.costs().iter().any(|&cost| cost != 0);
        let part = Arc::new(restrict(&self.program, &order.cube, below.filter(|_| has_costs)));
        let start = known.filter(|_| is_whole).map(|known| Arc::new(known.1));
        let tables = is_whole.then(|| self.folder.join("tables"));
        let watch = Arc::new(Watch::new(self.best.clone()));
        let observer = watch.clone();
        let work = move |_, engine: &dyn Engine, request: &Request<'_>| {
            let tables = tables.as_ref().map(|tables| tables.join(hash(engine.name())));
            let request = request.with_checkpoints(tables.as_deref()).with_start(start.as_deref());
            match goal.counts_at {
                Some(optimum) => count(engine, &part, optimum, &request),
                None => solve(engine, &part, below, &request.with_observer(Some(&*observer))),
            }
        };
        let until = if order.is_patient {
            self.settings.until
        } else {
            Until::Patience(Some(Duration::ZERO))
        };
        let (mut claims, mut solutions) = (Vec::new(), Vec::new());
        let limits = if order.may_overrun { self.limits } else { self.limits_for(order.slice) };
        let race = |stop: &Cancel| {
            pool.race(
                &Vec::from_iter(0..engines.len()),
                (limits.with_threads(order.threads), stop),
                Patience::for_counting(until),
                work,
                |at, Finish { result, time }| {
                    let found = result.unwrap_or_else(|cause| Unfinished::Failed(cause).into());
                    let is_answer = found.unfinished.is_none();
                    found.solution.iter().for_each(|solution| self.best.offer(solution));
                    claims.push(Claim {
                        engine: engines[at].name().to_owned(),
                        family: engines[at].family(),
                        micros: time.as_micros() as u64,
                        cost: found.solution.as_ref().map(|it| self.program.cost(it)),
                        bound: found.bound,
                        count: found.count.map(|count| count.to_string()),
                        unfinished: found.unfinished,
                        refusal: found.refusal,
                    });
                    solutions.extend(found.solution);
                    is_answer
                },
            )
        };
        watch.run(order.may_overrun.then_some(order.slice), hurry, race);
        let solution =
            solutions.iter().min_by_key(|it| self.program.cost(it)).map(Cube::of_solution);
        Fact { cube: order.cube.clone(), claims, solution, ..Fact::default() }
    }
}

impl From<Unfinished> for Found {
    fn from(unfinished: Unfinished) -> Self {
        Self { unfinished: Some(unfinished), ..Self::default() }
    }
}

fn refused(why: &str) -> Found {
    Found { refusal: Some(why.into()), ..Found::default() }
}

/// What an outcome says of the subproblem without the row that admits only costs `below` some amount.
fn review(outcome: program::Outcome, part: &Program, below: Option<i64>) -> Found {
    let (solution, bound, limit) = match outcome.claim {
        program::Claim::Optimal(best) => (Some(best), None, None),
        program::Claim::Infeasible => (None, Some(NO_SOLUTION), None),
        program::Claim::Stopped { limit, best, bound } => (best, bound, Some(limit)),
        program::Claim::Declined(why) => return Unfinished::Declined(why).into(),
        program::Claim::Failed(why) => return Unfinished::Failed(why).into(),
        _ => return Unfinished::Stopped(Limit::Own).into(),
    };
    if solution.as_ref().is_some_and(|solution| !part.accepts(solution)) {
        return refused("its solution of a subproblem breaks a rule");
    }
    let cost = solution.as_ref().map(|solution| part.cost(solution));
    let bound = if limit.is_none() || cost == Some(floor(part)) { cost.or(bound) } else { bound };
    if let Some(witness) = outcome.witness.filter(|_| bound != Some(NO_SOLUTION))
        && witnessed_bound(part, &witness) < bound.map(i128::from)
    {
        return refused("its witness does not prove its bound");
    }
    let bound = bound.map(|bound| bound.min(below.unwrap_or(NO_SOLUTION)));
    Found { solution, bound, unfinished: limit.map(Unfinished::Stopped), ..Found::default() }
}

fn solve(engine: &dyn Engine, part: &Program, below: Option<i64>, request: &Request<'_>) -> Found {
    review(engine.solve(part, request), part, below)
}

/// An engine may count only where it is given the least cost, so it first has to find one of the solutions.
fn count(engine: &dyn Engine, part: &Program, optimum: i64, request: &Request<'_>) -> Found {
    let found = review(solve_to((Wanted::Any, optimum), engine, part, request), part, None);
    let count = match found.solution.map(|solution| part.cost(&solution)) {
        Some(cost) if cost < optimum => return refused("it has a solution that beats the optimum"),
        Some(cost) if cost == optimum => match engine.count(part, optimum, request) {
            Ok(count) if count == BigUint::ZERO => {
                return refused("it counts no solution, but there is one");
            }
            Ok(count) => count,
            Err(unfinished) => return unfinished.into(),
        },
        _ if found.bound > Some(optimum) => BigUint::ZERO,
        _ => return Found { solution: None, bound: None, ..found },
    };
    Found { count: Some(count), ..Found::default() }
}
