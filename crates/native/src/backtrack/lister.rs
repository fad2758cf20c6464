//! The optimal solutions of one part, one at a time.
//!
//! Where nothing costs, a tree with cheap nodes takes turns with a learner and a search on the
//! relaxation, and whichever ends first has seen all solutions. Those two are for a few solutions
//! that are hard to find, and retire when there turn out to be many.
//!
//! A part with graphs, or with variables that tell no solutions apart, is left to the learner.

use gridproof_program::{Limit, Request, Unfinished, Var};
use rustc_hash::FxHashSet;

use super::Settings;
use super::index::Index;
use super::learning::Learner;
use super::plan::Planner;
use super::symmetry::Stabiliser;
use super::tree::{AnyTree, Search, SearchMode, Step};
use crate::problem::Lit;
use crate::thresholds::{LEARNING_SHARE, PLAINLY_LISTED_VARS, WORK_PER_SLICE};

pub(super) struct Lister<'a> {
    pub values: Vec<bool>,
    planner: Planner<'a, 'a>,
    limit: i64,
    tree: AnyTree<'a>,
    /// The tree's work at which its turn ends.
    pause: u64,
    /// Whether the tree has no rivals.
    is_alone: bool,
    race: Race<'a>,
}

#[derive(Default)]
struct Race<'a> {
    /// Each with the work at which its turn ends.
    specialists: Vec<(Box<dyn Search + 'a>, u64)>,
    /// The specialist that has the turn. Past the last, the tree has it.
    turn: usize,
    rounds: u64,
    /// The solutions shown before the specialists retired.
    shown: FxHashSet<Vec<bool>>,
    found_by_tree: usize,
    is_over: bool,
}

pub(super) fn check_time(request: &Request<'_>) -> Result<(), Unfinished> {
    if request.should_stop() { Err(Unfinished::Stopped(Limit::Time)) } else { Ok(()) }
}

fn learner(planner: &Planner<'_, '_>, is_distinguishing: Vec<bool>) -> Learner {
    Learner::new(planner.index.problem, planner.request.memory_limit / 4).listing(is_distinguishing)
}

impl<'a> Lister<'a> {
    pub fn new(
        index: &'a Index<'a>,
        optimum: i64,
        distinguishing: Option<&[Var]>,
        settings: &'a Settings,
        request: &'a Request<'a>,
    ) -> Self {
        let (stabiliser, mode, limit) = (Stabiliser::default(), SearchMode::Every, optimum + 1);
        let planner = Planner { index, settings, request, stabiliser, mode };
        let problem = index.problem;
        let tells_apart = |origin: &Lit| {
            distinguishing.is_none_or(|vars| vars.binary_search(&Var::new(origin.var())).is_ok())
        };
        let needs_learner = problem.has_graphs() || !problem.origins.iter().all(tells_apart);
        let tree: AnyTree<'a> = if needs_learner {
            Box::new(learner(&planner, problem.origins.iter().map(tells_apart).collect()))
        } else if settings.plain_search_first && problem.num_vars() <= PLAINLY_LISTED_VARS {
            Box::new(planner.plain())
        } else {
            planner.plan(limit, u64::MAX).decide(limit, request)
        };
        let pause = tree.work() + if settings.plain_search_first { WORK_PER_SLICE } else { 0 };
        let is_alone = needs_learner || index.has_costs();
        Self {
            values: Vec::new(),
            planner,
            limit,
            tree,
            pause,
            is_alone,
            race: Race::new(is_alone),
        }
    }

    pub fn rewind(&mut self) {
        self.tree.restart();
        self.race = Race::new(self.is_alone);
    }

    /// Puts the next solution in `values`. False if there is none.
    pub fn next(&mut self) -> Result<bool, Unfinished> {
        let request = self.planner.request;
        loop {
            let step = match self.race.specialists.get_mut(self.race.turn) {
                Some((search, pause)) => search.advance(self.limit, *pause, &mut self.values),
                None => self.tree.advance(self.limit, self.pause, &mut self.values),
            };
            match step {
                Step::Found(_) if self.race.is_new(&self.values, request) => return Ok(true),
                Step::Found(_) => {}
                Step::Exhausted => return Ok(false),
                Step::Paused => {
                    check_time(request)?;
                    self.pause = self.tree.work() + WORK_PER_SLICE;
                    self.race.pass_turn(&self.planner);
                }
            }
        }
    }
}

impl<'a> Race<'a> {
    fn new(is_over: bool) -> Self {
        Self { is_over, ..Self::default() }
    }

    fn pass_turn(&mut self, planner: &Planner<'a, '_>) {
        if self.turn < self.specialists.len() {
            self.turn += 1;
            return;
        }
        (self.turn, self.rounds) = (0, self.rounds + 1);
        // Each joins once its setting up is small beside the work so far.
        if !self.is_over && self.rounds == 1 && planner.settings.learning {
            let learner = learner(planner, vec![true; planner.index.problem.num_vars()]);
            self.specialists.push((Box::new(learner), 0));
        }
        if !self.is_over && self.rounds == if planner.settings.plain_search_first { 10 } else { 1 }
        {
            self.specialists.extend(planner.simplex().map(|tree| (Box::new(tree) as _, 0)));
        }
        // The learner is the first. It leads until solutions turn up faster than it would take to rule out the rest.
        let lead =
            if planner.settings.learning && self.shown.len() <= 2 { LEARNING_SHARE } else { 1 };
        for ((_, pause), share) in self.specialists.iter_mut().zip([lead, 1]) {
            *pause += share * WORK_PER_SLICE;
        }
    }

    fn is_new(&mut self, values: &[bool], request: &Request<'_>) -> bool {
        if self.is_over {
            return self.shown.is_empty() || !self.shown.contains(values);
        }
        let is_new = self.shown.insert(values.to_vec());
        self.found_by_tree += usize::from(self.turn == self.specialists.len());
        let tree_leads = self.found_by_tree >= 16 && 3 * self.found_by_tree >= self.shown.len();
        let bytes = self.shown.len() * (values.len() + 64);
        if tree_leads || bytes > (request.memory_limit / 8).min(1 << 25) {
            self.is_over = true;
            self.specialists.clear();
        }
        is_new
    }
}
