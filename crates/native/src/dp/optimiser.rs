//! The stages on a task: they give it their bounds and solutions, and prune by its best solution.

use super::checkpoint::Checkpoint;
use super::forest::Forest;
use super::join::Overflow;
use super::proof::ByTables;
use super::semiring::Trail;
use super::table::State;
use super::{Settings, Stages, too_wide};
use crate::task::{Halt, Task};
use crate::thresholds::{MOST_DISFAVOUR, ROOM_PER_BEAM};

/// The search for one optimum, which can take turns with other methods.
pub(crate) struct Optimiser {
    stages: Stages<Trail>,
    checkpoint: Option<Checkpoint>,
    /// How many of the latest beams ended, with a solution in hand, in none that was better.
    vain_beams: u32,
    /// The one that ends the current stage, once that has made its joins.
    beam: Option<Beam>,
}

/// Carries the plan to its end on the least wasteful states alone.
struct Beam {
    forest: Forest<[u32; 2]>,
    /// The states that each table keeps.
    len: usize,
    /// The links that the tables had before it, and the task's cutoff then.
    links: usize,
    cutoff: i64,
}

impl Optimiser {
    pub fn new(task: &mut Task<'_>, settings: Settings) -> Result<Self, Halt> {
        let mut stages = Stages::new(task.problem, settings, task.request)?;
        task.stats.raise("width", stages.estimate.width.into());
        let checkpoint =
            task.request.checkpoints.map(|folder| Checkpoint::new(folder, task, &stages));
        checkpoint.as_ref().and_then(|checkpoint| checkpoint.restore(task, &mut stages));
        Ok(Self { stages, checkpoint, vain_beams: 0, beam: None })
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

    /// Goes on with the current stage for about `work`. Returns the work done, and whether the stage has ended.
    pub fn advance(&mut self, task: &mut Task<'_>, work: u64) -> Result<(u64, bool), Halt> {
        let before = self.stages.allow(work);
        let ended = self.run_stage(task);
        self.stages.record(&mut task.stats.counts().stats);
        self.stages.context.states_made = 0;
        Ok((self.stages.context.joiner.work - before, ended?))
    }

    fn run_stage(&mut self, task: &mut Task<'_>) -> Result<bool, Halt> {
        self.exchange_news(task);
        if self.beam.is_none() && !self.grow(task)? || !self.probe(task) {
            return Ok(false);
        }
        self.exchange_news(task);
        if let Some(checkpoint) = self.checkpoint.as_mut().filter(|_| !task.is_settled()) {
            checkpoint.save(task, &self.stages);
        }
        Ok(true)
    }

    /// Makes the stage's joins, finds new prices and a new plan, and sets up the beam. False if the joins have paused.
    fn grow(&mut self, task: &mut Task<'_>) -> Result<bool, Halt> {
        let request = task.request;
        let grown = self.stages.grow(request, &mut ());
        for state in self.stages.forest.complete_states() {
            self.offer(state, task);
        }
        self.exchange_news(task);
        if !grown? {
            return Ok(false);
        }
        if self.stages.is_over() {
            task.settle(ByTables(self.stages.context.settings));
            return Ok(true);
        }
        self.stages.reprice(request, &mut ());
        self.exchange_news(task);
        if task.is_settled() {
            return Ok(true);
        }
        task.check_time()?;
        self.stages.replan(request);
        task.check_time()?;
        let Stages { context, forest, room, .. } = &self.stages;
        let halvings = self.vain_beams.saturating_sub(1).min(MOST_DISFAVOUR.ilog2());
        let (len, links) =
            ((room / (ROOM_PER_BEAM << halvings)).max(1), context.semiring.pairs.len());
        let begin = || Beam { forest: forest.narrowed(len), len, links, cutoff: task.cutoff() };
        self.beam = context.settings.bounds.then(begin);
        Ok(true)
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

    /// Goes on with the beam, if there is one. False if that has paused.
    fn probe(&mut self, task: &mut Task<'_>) -> bool {
        let Some(mut beam) = self.beam.take() else { return true };
        let Stages { context, plan, pass, .. } = &mut self.stages;
        let (room, request) = ((beam.len, Overflow::Narrow), task.request);
        if !beam.forest.grow(
            (plan, pass),
            context,
            room,
            request.memory_limit / 2,
            request,
            &mut (),
        ) {
            self.beam = Some(beam);
            return false;
        }
        for state in beam.forest.complete_states() {
            self.offer(state, task);
        }
        self.stages.context.semiring.pairs.truncate(beam.links);
        let is_vain = task.cutoff() == beam.cutoff && task.known().best.is_some();
        self.vain_beams = if is_vain { self.vain_beams + 1 } else { 0 };
        true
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
