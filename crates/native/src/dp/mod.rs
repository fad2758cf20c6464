//! Dynamic programming over a tree decomposition.
//!
//! Each variable starts as a table of two states, and tables are joined until one is left. That goes in
//! stages, each with room for larger tables. Between stages, prices on the open constraints give a lower
//! bound and a narrowed copy of the tables gives a solution. The gap between the two prunes the states, and
//! it shrinks as the tables grow, so the widest joins see the fewest states.

mod dominance;
mod field;
mod forest;
mod join;
mod plan;
mod prices;
mod proof;
mod seam;
pub(super) use proof::derive;
mod semiring;
mod table;
mod trie;

use field::Field;
use forest::{Forest, JoinContext, Watcher};
use gridproof_program::{Limit, Request, Stats};
use join::{Joiner, Overflow};
use num_bigint::BigUint;
use plan::{Estimate, JoinOrder, Network};
use prices::{Prices, Schedule};
use semiring::{Counting, Semiring, Trail};
use table::{MAX_WIDTH, State, Table};

use super::certify::Justification;
use super::problem::{Occurrences, Problem};
use super::task::{Halt, Task};
use super::thresholds::Onsets;
use crate::thresholds::{MOST_PLANNING_PER_JOIN, ROOM_PER_BEAM};

pub(super) const NO_GRAPHS: &str = "its tables cannot hold what is connected";

/// A state in a join also takes a place in a hash table and in a trie, and vectors grow by doubling.
const BYTES_PER_JOINED_STATE: usize = 400;

const FROM_NOTHING: Schedule =
    Schedule { rounds: 40, first_temperature: 0.2, last_temperature: 0.02 };
const FROM_LAST_STAGE: Schedule =
    Schedule { rounds: 30, first_temperature: 0.07, last_temperature: 0.015 };

/// The techniques that can be switched off, and where they set in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub dominance: bool,
    pub bounds: bool,
    pub onsets: Onsets,
}

impl Settings {
    /// With all techniques.
    pub fn new(onsets: Onsets) -> Self {
        Self { dominance: true, bounds: true, onsets }
    }
}

/// A dynamic program between two stages.
struct Stages<T: Semiring> {
    settings: Settings,
    context: JoinContext<T>,
    forest: Forest<T::Mark>,
    plan: JoinOrder,
    estimate: Estimate,
    /// The states that a table may have in the next stage.
    room: usize,
    stage: u32,
}

impl<T: Semiring> Stages<T> {
    fn new(problem: &Problem, settings: Settings, request: &Request<'_>) -> Result<Self, Halt> {
        if (problem.num_terms() + 10 * problem.num_vars()) * 40 > request.memory_limit {
            return Err(Halt::Limit(Limit::Memory));
        }
        let occurrences = Occurrences::new(problem);
        let removes_dominated = settings.dominance && !T::KEEPS_ALL;
        let fields = Field::all(problem, &occurrences, removes_dominated);
        let leaves = (0..problem.num_vars())
            .map(|var| Table::leaf::<T>(var, problem, &occurrences, &fields));
        let leaves: Vec<_> = leaves.collect::<Option<_>>().ok_or_else(too_wide)?;
        let network = Network::new(leaves.iter().map(|leaf| &leaf.boundary), &fields);
        let plan = network.first_plan(request).ok_or(Halt::Limit(Limit::Time))?;
        let estimate = network.estimate(&plan);
        let prices = Prices::zero(problem);
        let context = JoinContext {
            target: problem.costs.iter().sum::<i64>() * prices.scale(),
            semiring: T::default(),
            joiner: Joiner::default(),
            states_made: 0,
            largest_table: 0,
            fields,
            prices,
            removes_dominated,
        };
        let forest = Forest::new(leaves, &context);
        Ok(Self {
            settings,
            context,
            forest,
            plan,
            estimate,
            room: settings.onsets.first_room,
            stage: 0,
        })
    }

    /// Makes the joins that fit, and then makes more room.
    fn grow(
        &mut self,
        request: &Request<'_>,
        watcher: &mut impl Watcher<T::Mark>,
    ) -> Result<(), Halt> {
        let held =
            self.forest.num_states() * size_of::<State<T::Mark>>() + self.context.semiring.bytes();
        let budget = request.memory_limit / 2;
        if held > budget || self.room * BYTES_PER_JOINED_STATE > budget {
            return Err(Halt::Limit(Limit::Memory));
        }
        self.forest.grow(
            &self.plan,
            &mut self.context,
            (self.room, Overflow::GiveUp),
            budget,
            request,
            watcher,
        );
        let stands: Vec<bool> = self.forest.tables.iter().map(Option::is_some).collect();
        self.plan = self.plan.rest(&stands);
        self.forest.tables.retain(Option::is_some);
        self.room *= 3;
        self.stage += 1;
        if request.should_stop() { Err(Halt::Limit(Limit::Time)) } else { Ok(()) }
    }

    fn is_over(&self) -> bool {
        self.plan.joins.is_empty() || self.forest.is_dead(&self.context)
    }

    fn reprice(&mut self, request: &Request<'_>, watcher: &mut impl Watcher<T::Mark>) {
        if self.settings.bounds {
            let schedule = if self.stage == 1 { FROM_NOTHING } else { FROM_LAST_STAGE };
            self.forest.reprice(&mut self.context, schedule, request);
            watcher.repriced(&self.context);
            self.forest.prune(&self.context, watcher);
        }
    }

    /// Spends a share of what the next stage may take on a better plan for the remaining joins.
    fn replan(&mut self, request: &Request<'_>) {
        let per_join = (4 * self.room).min(MOST_PLANNING_PER_JOIN);
        let effort =
            ((per_join * self.plan.joins.len()) as u64).min((self.estimate.work / 10.0) as u64);
        let network =
            Network::new(self.forest.standing().map(|table| &table.boundary), &self.context.fields);
        if let Some(better) = network.better_plan(&self.plan, effort, request) {
            (self.plan, self.estimate) = better;
        }
        self.context.joiner.work += effort;
    }

    /// Goes through the stages that are left, for the solutions that cost no more than `most`.
    fn run_to_end(
        &mut self,
        most: i64,
        request: &Request<'_>,
        watcher: &mut impl Watcher<T::Mark>,
    ) -> Result<(), Halt> {
        self.context.target = most * self.context.prices.scale();
        loop {
            self.grow(request, watcher)?;
            if self.is_over() {
                return Ok(());
            }
            self.reprice(request, watcher);
            self.replan(request);
        }
    }

    fn record(&self, stats: &mut Stats) {
        stats.add("states", self.context.states_made);
        stats.raise("stages", self.stage.into());
        stats.raise("largest table", self.context.largest_table as u64);
    }
}

fn too_wide() -> Halt {
    Halt::Declined(format!("it is too wide: a state would need more than {MAX_WIDTH} bits"))
}

/// The search for one optimum, which can take turns with other methods.
pub(super) struct Optimiser(Stages<Trail>);

impl Optimiser {
    pub fn new(task: &mut Task<'_>, settings: Settings) -> Result<Self, Halt> {
        let stages = Stages::new(task.problem, settings, task.request)?;
        task.stats.raise("width", stages.estimate.width.into());
        Ok(Self(stages))
    }

    /// The bits in the widest boundary of its plan.
    pub fn width(&self) -> u32 {
        self.0.estimate.width
    }

    /// Whether its plan can be carried to the end. Otherwise it gives only bounds.
    pub fn fits(&self) -> Result<(), Halt> {
        if self.width() <= MAX_WIDTH { Ok(()) } else { Err(too_wide()) }
    }

    /// Runs one stage, and returns its work in roughly nanoseconds.
    pub fn advance(&mut self, task: &mut Task<'_>) -> Result<u64, Halt> {
        let before = self.0.context.joiner.work;
        let ended = self.run_stage(task);
        self.0.record(task.stats);
        self.0.context.states_made = 0;
        ended.map(|()| self.0.context.joiner.work - before)
    }

    fn run_stage(&mut self, task: &mut Task<'_>) -> Result<(), Halt> {
        let request = task.request;
        self.exchange_news(task);
        let grown = self.0.grow(request, &mut ());
        for state in self.0.forest.complete_states() {
            self.offer(state, task);
        }
        self.exchange_news(task);
        grown?;
        if self.0.is_over() {
            task.settle(Justification::Tables(self.0.settings));
            return Ok(());
        }
        self.0.reprice(request, &mut ());
        self.exchange_news(task);
        if task.is_settled() {
            return Ok(());
        }
        task.check_time()?;
        self.0.replan(request);
        task.check_time()?;
        if self.0.settings.bounds {
            self.probe(task);
            self.exchange_news(task);
        }
        Ok(())
    }

    /// Gives the task the bound, and prunes by the task's best solution.
    fn exchange_news(&mut self, task: &mut Task<'_>) {
        let Stages { context, forest, settings, .. } = &mut self.0;
        let scale = context.prices.scale();
        task.raise(
            forest.bound.saturating_add(scale - 1).div_euclid(scale),
            Justification::Tables(*settings),
        );
        let target = (task.cutoff() - 1) * scale;
        if settings.bounds && target < context.target {
            context.target = target;
            forest.prune(context, &mut ());
        }
    }

    /// Carries the plan to its end on the least wasteful states alone.
    fn probe(&mut self, task: &mut Task<'_>) {
        let Stages { context, forest, plan, room, .. } = &mut self.0;
        let len = *room / ROOM_PER_BEAM;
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
        self.0.context.semiring.pairs.truncate(links);
    }

    fn offer(&self, state: &State<[u32; 2]>, task: &mut Task<'_>) {
        let mut values = vec![false; task.problem.num_vars()];
        self.0.context.semiring.read(state.mark, &mut values);
        for (constraint, field) in task.problem.constraints().zip(&self.0.context.fields) {
            if let Some((lit, _)) = field.repair.filter(|_| !constraint.holds(&values)) {
                values[lit.var()] = lit.is_positive();
            }
        }
        task.offer(&values);
    }
}

/// Settles a task by dynamic programming alone.
pub(super) fn settle(task: &mut Task<'_>, settings: Settings) -> Result<(), Halt> {
    let mut optimiser = Optimiser::new(task, settings)?;
    optimiser.fits()?;
    while !task.is_settled() {
        optimiser.advance(task)?;
    }
    Ok(())
}

/// The number of cheapest solutions of a problem, given that they cost `optimum`.
/// It declines a problem whose plan is wider than `most_width`.
pub(super) fn count(
    problem: &Problem,
    optimum: i64,
    settings: Settings,
    most_width: u32,
    request: &Request<'_>,
) -> Result<BigUint, Halt> {
    let mut stages = Stages::<Counting>::new(problem, settings, request)?;
    if stages.estimate.width > most_width.min(MAX_WIDTH) {
        return Err(too_wide());
    }
    stages.run_to_end(optimum, request, &mut ())?;
    let optima = stages.forest.complete_states().iter().filter(|state| state.cost == optimum);
    Ok(optima.map(|state| &state.mark).sum())
}
