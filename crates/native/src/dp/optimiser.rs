//! The stages on a task: they give it their bounds and solutions, and prune by its best solution.

use super::checkpoint::Checkpoint;
use super::join::Overflow;
use super::proof::ByTables;
use super::semiring::Trail;
use super::table::State;
use super::{Settings, Stages, too_wide};
use crate::task::{Halt, Task};
use crate::thresholds::{MOST_BEAM_HALVINGS, ROOM_PER_BEAM};

/// The search for one optimum, which can take turns with other methods.
pub(crate) struct Optimiser {
    stages: Stages<Trail>,
    checkpoint: Option<Checkpoint>,
    /// How many of the latest beams ended, with a solution in hand, in none that was better.
    vain_beams: u32,
}

impl Optimiser {
    pub fn new(task: &mut Task<'_>, settings: Settings) -> Result<Self, Halt> {
        let settings = Settings { tabulates: settings.tabulates && !task.wants_proof, ..settings };
        let mut stages = Stages::new(task.problem, settings, task.request)?;
        task.stats.raise("width", stages.estimate.width.into());
        let folder = task.request.checkpoints.filter(|_| !task.wants_proof);
        let checkpoint = folder.map(|folder| Checkpoint::new(folder, task, &stages));
        checkpoint.as_ref().and_then(|checkpoint| checkpoint.restore(task, &mut stages));
        Ok(Self { stages, checkpoint, vain_beams: 0 })
    }

    /// That of the widest boundary in its plan.
    pub fn width(&self) -> u32 {
        self.stages.estimate.width
    }

    /// The bound that it has proved by itself.
    pub fn bound(&self) -> i64 {
        self.stages.bound()
    }

    /// Whether its plan can be carried to the end. Otherwise it gives only bounds.
    pub fn fits(&self) -> Result<(), Halt> {
        if self.stages.estimate.fits { Ok(()) } else { Err(too_wide()) }
    }

    /// Runs one stage, and returns its work in roughly nanoseconds.
    pub fn advance(&mut self, task: &mut Task<'_>) -> Result<u64, Halt> {
        let before = self.stages.context.joiner.work;
        let ended = self.run_stage(task);
        self.stages.record(&mut task.stats.counts().stats);
        self.stages.context.states_made = 0;
        ended.map(|()| self.stages.context.joiner.work - before)
    }

    fn run_stage(&mut self, task: &mut Task<'_>) -> Result<(), Halt> {
        let request = task.request;
        self.exchange_news(task);
        let grown = self.stages.grow(request, &mut ());
        for state in self.stages.forest.complete_states() {
            self.offer(state, task);
        }
        self.exchange_news(task);
        grown?;
        if self.stages.is_over() {
            task.settle(ByTables(self.stages.context.settings));
            return Ok(());
        }
        self.stages.reprice(request, &mut ());
        self.exchange_news(task);
        if task.is_settled() {
            return Ok(());
        }
        task.check_time()?;
        self.stages.replan(request);
        task.check_time()?;
        if self.stages.context.settings.bounds {
            self.probe(task);
            self.exchange_news(task);
        }
        if let Some(checkpoint) = self.checkpoint.as_mut().filter(|_| !task.is_settled()) {
            checkpoint.save(task, &self.stages);
        }
        Ok(())
    }

    /// Gives the task the bound, and prunes by the task's best solution.
    fn exchange_news(&mut self, task: &mut Task<'_>) {
        task.raise(self.stages.bound(), ByTables(self.stages.context.settings));
        let Stages { context, forest, .. } = &mut self.stages;
        let target = (task.cutoff() - 1) * context.prices.scale();
        if context.settings.bounds && target < context.target {
            context.target = target;
            forest.prune(context, &mut ());
        }
    }

    /// Carries the plan to its end on the least wasteful states alone.
    fn probe(&mut self, task: &mut Task<'_>) {
        let Stages { context, forest, plan, room, .. } = &mut self.stages;
        let (len, cutoff) = (
            (*room / (ROOM_PER_BEAM << self.vain_beams.saturating_sub(1).min(MOST_BEAM_HALVINGS)))
                .max(1),
            task.cutoff(),
        );
        let links = context.semiring.pairs.len();
        let mut beam = forest.narrowed(len);
        beam.grow(
            plan,
            context,
            (len, Overflow::Narrow),
            task.request.memory_limit / 2,
            task.request,
            &mut (),
        );
        for state in beam.complete_states() {
            self.offer(state, task);
        }
        self.stages.context.semiring.pairs.truncate(links);
        let is_vain = task.cutoff() == cutoff && task.known().best.is_some();
        self.vain_beams = if is_vain { self.vain_beams + 1 } else { 0 };
    }

    fn offer(&self, state: &State<[u32; 2]>, task: &mut Task<'_>) {
        let mut values = vec![false; task.problem.num_vars()];
        self.stages.context.semiring.read(state.mark, &mut values);
        for (constraint, field) in task.problem.constraints().zip(&self.stages.context.fields) {
            if let Some((lit, _)) = field.repair.filter(|_| !constraint.holds(&values)) {
                values[lit.var()] = lit.is_positive();
            }
        }
        task.offer(&values);
    }
}
