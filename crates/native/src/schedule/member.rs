//! One subsolver in the scheduler's queue, and the weight that its progress earns it.

use super::table::{Action, Role, Row, TABLE};
use crate::subsolver::{AnySubsolver, Instance, Portfolio, Turn};
use crate::task::{Halt, Tally, Task};
use crate::thresholds::{MOST_DISFAVOUR, PATIENCE};

pub(super) struct Member<'a> {
    /// Its place in the table.
    pub id: usize,
    /// None until it starts, and while it takes a step.
    solver: Option<AnySubsolver<'a>>,
    pub is_running: bool,
    share: f64,
    pub weight: f64,
    /// Each step's work over the weight that it had then.
    clock: f64,
    /// What it costs to start, until it has.
    debt: u64,
    pub last_work: u64,
    work: u64,
    /// Its work at the time of its latest better solution.
    fruitful_work: u64,
    /// The bound that it has proved by itself.
    bound: Option<i64>,
}

/// A member's subsolver for one step, which any thread can take.
pub(super) struct Job<'a> {
    pub id: usize,
    solver: Option<AnySubsolver<'a>>,
    has_improved: bool,
}

impl<'a> Member<'a> {
    pub fn new(id: usize, instance: &Instance, clock: f64) -> Self {
        let (row, (solver, bound, work, is_running)) = (&TABLE[id], Default::default());
        let share = (row.share)(instance);
        let debt = if instance.settings.onsets.has_debts { (row.cost)(instance) } else { 0 };
        Self {
            id,
            solver,
            is_running,
            share,
            weight: share,
            clock,
            debt,
            last_work: 0,
            work,
            fruitful_work: 0,
            bound,
        }
    }

    pub fn row(&self) -> &'static Row {
        &TABLE[self.id]
    }

    /// Setting up cannot pause, so it is earned before it is done.
    pub fn due(&self) -> f64 {
        self.clock + self.debt as f64 / self.weight
    }

    /// The bound that others are measured by. One that expects little of itself sets no standard.
    pub fn standard(&self) -> Option<i64> {
        self.bound.filter(|_| self.share >= 1.0)
    }

    pub fn job(&mut self) -> Job<'a> {
        self.is_running = true;
        Job { id: self.id, solver: self.solver.take(), has_improved: false }
    }

    /// `others` is the best bound that another member has proved by itself.
    pub fn record(
        &mut self,
        job: Job<'a>,
        turn: Turn,
        (others, task): (Option<i64>, &Task<'_>),
        quantum: u64,
    ) {
        if self.work == 0 {
            // It keeps the place that it has waited for.
            self.clock = self.due();
        }
        (self.work, self.last_work) = (self.work + turn.work, turn.work);
        if job.has_improved {
            self.fruitful_work = self.work;
        }
        (self.solver, self.is_running, self.debt) = (job.solver, false, 0);
        (self.share, self.bound) = (turn.share.unwrap_or(self.share), turn.bound.or(self.bound));
        self.weight = self.share * self.progress(others, task);
        // One that had nothing to do waits as if it had worked.
        self.clock += if turn.work == 0 { quantum } else { turn.work } as f64 / self.weight;
    }

    /// A heuristic is judged by its solutions, and any other member by how its bound compares with the others'.
    fn progress(&self, others: Option<i64>, task: &Task<'_>) -> f64 {
        let least = 1.0 / MOST_DISFAVOUR as f64;
        if self.row().role == Role::Heuristic {
            if task.known().best.is_none() {
                return 2.0 * least;
            }
            let is_fruitful = self.work <= PATIENCE * self.fruitful_work;
            return if is_fruitful { 1.0 } else { least };
        }
        let Some(own) = self.bound else { return 1.0 };
        let (own, others) = (own.min(task.cutoff()), others.unwrap_or(0).min(task.cutoff()));
        // Without a solution, the optimum is taken to be near the best bound.
        let near = own.max(others).saturating_add(own.max(others) / 4 + 1);
        let optimum =
            if task.known().best.is_some() { task.cutoff() } else { near.min(task.cutoff()) };
        let gaps = [own, others].map(|bound| (optimum - bound).max(1) as f64);
        (gaps[1] / gaps[0]).powi(4).clamp(least, 1.0)
    }
}

impl<'a> Job<'a> {
    pub fn run(
        &mut self,
        instance: &'a Instance,
        portfolio: Portfolio,
        task: &mut Task<'_>,
        work: u64,
    ) -> Result<Turn, Halt> {
        let (row, cutoff, tally) = (&TABLE[self.id], task.cutoff(), task.stats);
        let actors = std::mem::replace(&mut task.actors, 1 << self.id);
        let before = if row.inner.is_transparent { counted(tally) } else { 0 };
        let ended = self.step(row, (instance, portfolio), task, work);
        (task.actors, self.has_improved) = (actors, task.cutoff() < cutoff);
        if let Ok(turn) = &ended {
            let passed_on = if row.inner.is_transparent { counted(tally) - before } else { 0 };
            tally.counts().work[self.id] += turn.work.saturating_sub(passed_on);
        }
        ended
    }

    fn step(
        &mut self,
        row: &Row,
        (instance, portfolio): (&'a Instance, Portfolio),
        task: &mut Task<'_>,
        work: u64,
    ) -> Result<Turn, Halt> {
        let solver = match (&mut self.solver, row.action) {
            (Some(solver), _) => solver,
            (_, Action::Once(run)) => return Ok(Turn::of(run(instance, task)?).done_if(true)),
            (none, Action::Start(start)) => {
                let inner = Portfolio { rows: portfolio.rows & !row.inner.left_out(), ..portfolio };
                let Some(solver) = start(instance, task, inner)? else {
                    return Ok(Turn::default().done_if(true));
                };
                none.insert(solver)
            }
        };
        solver.step(task, work)
    }
}

fn counted(tally: &Tally) -> u64 {
    tally.counts().work.iter().sum()
}
