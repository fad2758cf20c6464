//! The tree search as a subsolver. It searches in rounds, under limits that rise from the bound.

use gridproof_program::Request;

use super::bitsets::Estimate;
use super::branch_and_bound::BranchAndBound;
use super::parallel::Forest;
use super::plan::{Planner, TreeChoice, should_yield};
use super::proof::ByTree;
use crate::problem::index::Index;
use crate::search::{Search, SearchMode, Tree};
use crate::settings::Settings;
use crate::subsolver::{Instance, Portfolio, Started, Subsolver, Turn};
use crate::symmetry::{Stabiliser, Symmetries};
use crate::task::{Halt, Task};
use crate::thresholds::{FAVOUR, MOST_DISFAVOUR, MOST_SYMMETRY_EFFORT, WORK_PER_SLICE};

struct Deepening<'a> {
    instance: &'a Instance,
    index: &'a Index<'a>,
    symmetries: &'a Symmetries,
    settings: &'a Settings,
    /// The relaxation while its root is being solved, on which the choice of trees depends.
    root: Option<BranchAndBound<'a>>,
    rounds: Option<Rounds<'a>>,
    /// The bound that it has proved by itself.
    bound: i64,
    work: u64,
    is_relaxed: bool,
}

pub(super) struct Rounds<'a> {
    trees: TreeChoice<'a>,
    /// Whether there was a solution to choose the trees by.
    had_solution: bool,
    stride: i64,
    /// The work of the last round.
    last_work: u64,
    round: Option<Round<'a>>,
}

/// A search of all that costs less than a limit.
struct Round<'a> {
    limit: i64,
    lead: Forest<'a>,
    challenger: Option<Forest<'a>>,
    estimate: Estimate,
    /// The rival's search once the lead has given way to it, and the work at which it is given up.
    rival: Option<(Forest<'a>, u64)>,
}

pub(crate) fn start<'a>(instance: &'a Instance, task: &mut Task<'_>, _: Portfolio) -> Started<'a> {
    let (index, symmetries) =
        (instance.search_index(task.request)?, instance.symmetries(task, false)?);
    task.stats.raise("symmetries", symmetries.len() as u64);
    let settings = &instance.settings;
    Ok(Some(Box::new(Deepening {
        instance,
        index,
        symmetries,
        settings,
        root: None,
        rounds: None,
        bound: 0,
        work: 0,
        is_relaxed: false,
    })))
}

impl Subsolver for Deepening<'_> {
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
        // The relaxations count their steps on single entries, of which the processor takes several at once.
        let scale = if self.is_relaxed { 2 } else { 1 };
        let (before, work) = (self.work, work.saturating_mul(scale));
        // Each thread has trees of its own.
        let affordable = task.request.memory_limit / Index::bytes_for(self.index.problem).max(1);
        let threads = task.request.threads.min(affordable).max(1);
        while self.work - before < work && !task.is_settled() {
            task.check_time()?;
            if self.work >= MOST_SYMMETRY_EFFORT / FAVOUR {
                self.look_for_more_symmetries(task)?;
            }
            self.rounds.take_if(|rounds| !rounds.had_solution && task.known().best.is_some());
            let Some(rounds) = &mut self.rounds else {
                self.plan(task);
                continue;
            };
            let slice = if threads > 1 { work - (self.work - before) } else { WORK_PER_SLICE };
            let (spent, bound) = rounds.advance(task, (slice, threads));
            (self.work, self.bound) = (self.work + spent, self.bound.max(bound));
            task.raise(self.bound, ByTree(*self.settings, self.work));
        }
        Ok(Turn { bound: Some(self.bound), ..Turn::of((self.work - before) / scale) })
    }
}

impl<'a> Deepening<'a> {
    fn planner<'r>(&self, request: &'r Request<'r>) -> Planner<'a, 'r>
    where
        'a: 'r,
    {
        let (stabiliser, mode) = (Stabiliser::new(self.symmetries), SearchMode::Optimum);
        Planner { index: self.index, settings: self.settings, request, stabiliser, mode }
    }

    /// Starts again if a thorough look finds any.
    fn look_for_more_symmetries(&mut self, task: &Task<'_>) -> Result<(), Halt> {
        let all = self.instance.symmetries(task, true)?;
        if all.len() > self.symmetries.len() {
            task.stats.raise("symmetries", all.len() as u64);
            (self.symmetries, self.root, self.rounds) = (all, None, None);
        }
        Ok(())
    }

    /// Works on the root, and chooses the trees once that is solved.
    fn plan(&mut self, task: &mut Task<'_>) {
        let (planner, limit) = (self.planner(task.request), task.cutoff());
        if self.root.is_none() {
            self.work += 20 * self.index.size();
            self.root = planner.root(limit);
            self.is_relaxed = self.root.is_some();
        }
        if let Some(root) = &mut self.root {
            let before = root.work();
            let is_solved = root.solve_root(limit, before + WORK_PER_SLICE);
            self.work += root.work() - before;
            self.bound = self.bound.max(self.index.round_up(root.root_bound().min(limit)));
            task.raise(self.bound, ByTree(*self.settings, self.work));
            if !is_solved {
                return;
            }
        }
        let (mut trees, had_solution) =
            (planner.plan(limit, self.root.take()), task.known().best.is_some());
        let stride =
            if self.settings.deepening && had_solution { self.index.grain } else { i64::MAX };
        if had_solution {
            trees.adapt(task.known().bound.saturating_add(stride).min(task.aim()));
        }
        self.rounds = Some(Rounds { had_solution, ..Rounds::new(trees, stride) });
    }
}

impl<'a> Rounds<'a> {
    /// The first limit is `stride` above the bound.
    pub fn new(trees: TreeChoice<'a>, stride: i64) -> Self {
        Self { trees, had_solution: true, stride, last_work: 0, round: None }
    }

    /// Searches for about so much work on so many threads. Returns that work, and the bound that it has shown.
    pub fn advance(&mut self, task: &mut Task<'_>, slice: (u64, usize)) -> (u64, i64) {
        let trees = &mut self.trees;
        let round = self.round.get_or_insert_with(|| {
            let limit = task.known().bound.saturating_add(self.stride).min(task.aim());
            let challenger = trees.challenger.as_ref().map(|_| Forest::default());
            Round {
                limit,
                lead: Forest::default(),
                challenger,
                estimate: Estimate::new(limit),
                rival: None,
            }
        });
        let (before, limit) = (round.work(), round.limit);
        // Another subsolver may have raised the bound to the limit.
        let is_passed = task.known().bound >= limit && !round.lead.is_exhausted;
        // Under a much lower limit the root fixes more, which is worth a new start.
        let root = trees.tree.root_bound();
        let is_loose = root > 0 && (task.cutoff() - root) / 3 < (limit - root) / 5;
        let is_passed = is_passed || is_loose && !round.lead.is_exhausted;
        let is_over = is_passed || round.advance(trees, task, slice);
        let is_refuted = !is_passed && round.forests().any(|forest| forest.is_exhausted);
        let bound = if is_refuted { limit } else { trees.tree.root_bound().min(limit) };
        let spent = round.work() - before;
        if is_over {
            self.end_round();
        }
        (spent, bound.min(task.cutoff()))
    }

    fn end_round(&mut self) {
        let (Some(round), trees) = (self.round.take(), &mut self.trees) else { return };
        trees.tree.restart();
        trees.rival_won = round.rival.is_some();
        if let Some((challenger, own)) = trees.challenger.as_mut().zip(round.challenger) {
            challenger.tree.restart();
            if own.is_exhausted {
                std::mem::swap(&mut trees.tree, &mut challenger.tree);
            }
        }
        // Rounds that grow slowly would repeat each other's work.
        let work = round.lead.work + round.rival.map_or(0, |it| it.0.work);
        if work < 3 * std::mem::replace(&mut self.last_work, work) {
            self.stride = self.stride.saturating_mul(2);
        }
    }
}

impl<'a> Round<'a> {
    fn forests(&self) -> impl Iterator<Item = &Forest<'a>> {
        [&self.lead].into_iter().chain(&self.challenger).chain(self.rival.as_ref().map(|it| &it.0))
    }

    fn work(&self) -> u64 {
        self.forests().map(|forest| forest.work).sum::<u64>() + self.estimate.work
    }

    /// Gives one of the trees a slice, and says whether the round is over.
    fn advance(
        &mut self,
        trees: &mut TreeChoice<'a>,
        task: &mut Task<'_>,
        slice: (u64, usize),
    ) -> bool {
        if let Some((forest, patience)) = &mut self.rival {
            forest.advance(None, task, self.limit, slice);
            if forest.is_exhausted || forest.work <= *patience {
                return forest.is_exhausted;
            }
            // Its estimates are not to be trusted on this problem.
            self.estimate.work += forest.work;
            (self.rival, trees.rival) = (None, None);
            return false;
        }
        if let Some((forest, challenger)) = self.challenger.as_mut().zip(trees.challenger.as_mut())
        {
            // A round is short beside the next, so it pays to find out which would have been quicker.
            let due = if self.lead.is_exhausted {
                self.lead.work
            } else {
                self.lead.work / MOST_DISFAVOUR
            };
            if forest.work < due {
                forest.advance(
                    Some(&mut challenger.tree),
                    task,
                    self.limit,
                    (slice.0.min(due - forest.work), slice.1),
                );
                return forest.is_exhausted;
            }
        }
        if self.lead.is_exhausted {
            return true;
        }
        self.lead.advance(Some(&mut trees.tree), task, self.limit, slice);
        // Where the rival won the last round, it will most likely win this one.
        let bias = if trees.rival_won { 4 } else { 1 };
        if let Some(rival) = trees.rival.as_mut().filter(|_| !self.lead.is_exhausted)
            && should_yield(self.lead.work, bias, rival.as_mut(), &mut self.estimate)
        {
            self.rival = Some((Forest::of(rival.fork()), 40 * bias * self.lead.work));
        }
        false
    }
}
