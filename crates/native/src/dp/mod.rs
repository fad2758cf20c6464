//! Dynamic programming over a tree decomposition.
//!
//! The [`leaves`] are small tables, and tables are joined until one is left. That goes in
//! stages, each with room for larger tables. Between stages, prices on the open fields give a lower
//! bound and a narrowed copy of the tables gives a solution. The gap between the two prunes the states, and
//! it shrinks as the tables grow, so the widest joins see the fewest states.

mod checkpoint;
mod dominance;
mod field;
mod forest;
mod graph_leaves;
mod join;
mod leaves;
mod notes;
pub(crate) mod optimiser;
mod partition;
mod partners;
mod plan;
mod pool;
mod prices;
mod proof;
mod relaxation;
mod seam;
mod semiring;
mod sieve;
mod subsolvers;
mod sweep;
mod table;
#[cfg(test)]
mod tests;
mod trie;
mod vicinity;
mod workers;

use forest::{Forest, JoinContext, Pass, Watcher};
use gridproof_program::{Limit, Request, Stats};
use join::{Joiner, Overflow};
use leaves::{Leaves, Tabulated};
use plan::{Estimate, JoinOrder, Network};
use prices::{Prices, Schedule};
use semiring::Semiring;
pub(crate) use subsolvers::{cost_to_start, first_share, start, start_count};
pub(crate) use sweep::{count_by_cost, start_sweep};
use table::MAX_BITS;
use vicinity::Vicinity;

use crate::problem::{Occurrences, Problem};
use crate::settings::Settings;
use crate::task::Halt;
use crate::thresholds::{NARROW_WIDTH, WIDE_TABULATED_WIDTH};

/// A state in a join also takes a place in a trie, and vectors grow by doubling.
const BYTES_PER_JOINED_STATE: usize = 250;
const BYTES_PER_LEAF_STATE: usize = 160;

const FROM_NOTHING: Schedule =
    Schedule { rounds: 40, first_temperature: 0.2, last_temperature: 0.02 };
const FROM_LAST_STAGE: Schedule =
    Schedule { rounds: 30, first_temperature: 0.07, last_temperature: 0.015 };

/// A dynamic program between two joins.
struct Stages<T: Semiring> {
    context: JoinContext<T>,
    forest: Forest<T::Mark>,
    plan: JoinOrder,
    pass: Pass,
    /// As the leaves have them.
    lone_nodes: Vec<(usize, u32)>,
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
        let (leaves, plan, estimate) =
            best_start(problem, &occurrences, settings, removes_dominated, request)?;
        if leaves.most_states() * BYTES_PER_LEAF_STATE > request.memory_limit {
            return Err(Halt::Limit(Limit::Memory));
        }
        let (leaves, Leaves { fields, boundaries, lone_nodes, .. }) =
            (leaves.tables::<T>(), leaves);
        let prices = Prices::zero(problem, &fields);
        let room = leaves
            .iter()
            .map(|leaf| leaf.states.len())
            .fold(settings.onsets.first_room, usize::max);
        let context = JoinContext::<T> {
            target: problem.costs.iter().sum::<i64>() * prices.scale(),
            semiring: T::default(),
            joiner: Joiner::new(),
            vicinity: Vicinity::new(boundaries, fields.len()),
            states_made: 0,
            largest_table: 0,
            fields,
            prices,
            removes_dominated,
            settings,
            threads: request.threads,
        };
        let forest = Forest::new(leaves, &context);
        let pass = Pass { next: 0, pause: u64::MAX };
        Ok(Self { context, forest, plan, pass, lone_nodes, estimate, room, stage: 0 })
    }

    /// Has the joins pause after so much more work. Returns the work so far.
    fn allow(&mut self, work: u64) -> u64 {
        self.pass.pause = self.context.joiner.work.saturating_add(work);
        self.context.joiner.work
    }

    /// Makes the joins that fit, and then makes more room. Returns false if it has paused before that.
    fn grow(
        &mut self,
        request: &Request<'_>,
        watcher: &mut impl Watcher<T::Mark>,
    ) -> Result<bool, Halt> {
        self.context.threads = request.threads;
        let held = self.forest.bytes() + self.context.semiring.bytes();
        let budget = request.memory_limit / 2;
        if held > budget || self.room * BYTES_PER_JOINED_STATE > budget {
            return Err(Halt::Limit(Limit::Memory));
        }
        let has_ended = self.forest.grow(
            (&self.plan, &mut self.pass),
            &mut self.context,
            (self.room, Overflow::GiveUp),
            budget,
            request,
            watcher,
        );
        if !has_ended {
            return Ok(false);
        }
        let stands: Vec<bool> = self.forest.tables.iter().map(Option::is_some).collect();
        self.plan = self.plan.rest(&stands);
        self.forest.tables.retain(Option::is_some);
        // The last stage takes what room there is.
        let most = budget / BYTES_PER_JOINED_STATE;
        self.room = if 3 * most > 4 * self.room { most.min(3 * self.room) } else { 3 * self.room };
        self.stage += 1;
        if request.should_stop() { Err(Halt::Limit(Limit::Time)) } else { Ok(true) }
    }

    /// No solution of interest costs less.
    fn bound(&self) -> i64 {
        let scale = self.context.prices.scale();
        self.forest.bound.saturating_add(scale - 1).div_euclid(scale)
    }

    fn is_over(&self) -> bool {
        self.plan.joins.is_empty() || self.forest.is_dead(&self.context)
    }

    fn reprice(&mut self, request: &Request<'_>, watcher: &mut impl Watcher<T::Mark>) {
        if self.context.settings.bounds {
            let schedule = if self.stage == 1 { FROM_NOTHING } else { FROM_LAST_STAGE };
            self.forest.reprice(&mut self.context, schedule, request);
            watcher.repriced(&self.context);
            self.forest.prune(&self.context, watcher);
        }
    }

    /// Spends a share of what the next stage may take on a better plan for the remaining joins.
    fn replan(&mut self, request: &Request<'_>) {
        let effort = 4 * self.room as u64 * self.plan.joins.len() as u64;
        let effort = effort.min((self.estimate.work / 10.0) as u64);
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
        self.aim_at(most);
        while !self.run_stage(request, watcher)? {}
        Ok(())
    }

    fn aim_at(&mut self, most: i64) {
        self.context.target = most * self.context.prices.scale();
    }

    /// Goes on with the stage, and says whether the last one has ended.
    fn run_stage(
        &mut self,
        request: &Request<'_>,
        watcher: &mut impl Watcher<T::Mark>,
    ) -> Result<bool, Halt> {
        if !self.grow(request, watcher)? {
            return Ok(false);
        }
        if self.is_over() {
            return Ok(true);
        }
        self.reprice(request, watcher);
        self.replan(request);
        Ok(false)
    }

    fn record(&self, stats: &mut Stats) {
        stats.add("states", self.context.states_made);
        stats.raise("stages", self.stage.into());
        stats.raise("largest table", self.context.largest_table as u64);
    }
}

fn too_wide() -> Halt {
    Halt::Declined(format!("it is too wide: a state would need more than {MAX_BITS} bits"))
}

/// The leaves whose first plan looks quickest.
fn best_start<'a>(
    problem: &'a Problem,
    occurrences: &'a Occurrences,
    settings: Settings,
    repairs: bool,
    request: &Request<'_>,
) -> Result<(Leaves<'a>, JoinOrder, Estimate), Halt> {
    if problem.has_graphs() && !settings.tabulates {
        return Err(Halt::Declined(
            "without tabulation, its tables cannot hold what is connected".into(),
        ));
    }
    // Flags never have more states than the values that decide them, however much wider they look.
    let has_flags_alone = Tabulated::Counters.saves(problem) == 0;
    let mut best: Option<(Leaves<'a>, JoinOrder, Estimate)> = None;
    for tabulated in Tabulated::worth_trying(problem, settings.tabulates) {
        let is_final = |it: &Estimate| it.width <= NARROW_WIDTH || it.fits && has_flags_alone;
        if best.as_ref().is_some_and(|best| is_final(&best.2)) {
            break;
        }
        let Some(leaves) = Leaves::new(problem, occurrences, tabulated, repairs) else { continue };
        let network = Network::new(leaves.boundaries.iter(), &leaves.fields);
        let plan = network.first_plan(request).ok_or(Halt::Limit(Limit::Time))?;
        let estimate = network.estimate(&plan);
        if best.as_ref().is_none_or(|best| {
            estimate.beats(&best.2)
                && (!has_flags_alone || estimate.fits && estimate.width < WIDE_TABULATED_WIDTH)
        }) {
            best = Some((leaves, plan, estimate));
        }
    }
    best.ok_or_else(too_wide)
}
