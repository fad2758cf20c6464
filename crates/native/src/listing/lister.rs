//! The optimal solutions of one part, one at a time.
//!
//! Where nothing costs, a tree with cheap nodes takes turns with a learner and a search on the
//! relaxation, and whichever ends first has seen all solutions. Those two are for a few solutions
//! that are hard to find, and retire when there turn out to be many.
//!
//! A part with graphs, or with variables that tell no solutions apart, is left to the learner.

use gridproof_program::{Limit, Request, Unfinished};
use rustc_hash::FxHashSet;

use crate::learn::Learner;
use crate::problem::index::Index;
use crate::search::{AnyTree, Search, SearchMode, Step};
use crate::settings::Settings;
use crate::symmetry::Stabiliser;
use crate::thresholds::{FAVOUR, PLAINLY_LISTED_VARS, WORK_PER_SLICE};
use crate::tree::plan::Planner;

pub(crate) struct Lister<'a> {
    pub values: Vec<bool>,
    /// That of all its searches.
    pub work: u64,
    index: &'a Index<'a>,
    settings: Settings,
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

pub(crate) fn check_time(request: &Request<'_>) -> Result<(), Unfinished> {
    if request.should_stop() { Err(Unfinished::Stopped(Limit::Time)) } else { Ok(()) }
}

fn planner<'a, 'r>(
    index: &'a Index<'a>,
    settings: &'r Settings,
    request: &'r Request<'r>,
) -> Planner<'a, 'r> {
    Planner { index, settings, request, stabiliser: Stabiliser::default(), mode: SearchMode::Every }
}

fn learner(planner: &Planner<'_, '_>, is_distinguishing: Vec<bool>) -> Learner {
    Learner::new(planner.index.problem, planner.request.memory_limit / 4).listing(is_distinguishing)
}

impl<'a> Lister<'a> {
    pub fn new(
        index: &'a Index<'a>,
        optimum: i64,
        is_distinguishing: Vec<bool>,
        settings: &Settings,
        request: &Request<'_>,
    ) -> Self {
        let (planner, problem, limit) =
            (planner(index, settings, request), index.problem, optimum + 1);
        let needs_learner = problem.has_graphs() || is_distinguishing.contains(&false);
        let tree: AnyTree<'a> = if needs_learner {
            Box::new(learner(&planner, is_distinguishing))
        } else if settings.plain_search_first && problem.num_vars() <= PLAINLY_LISTED_VARS {
            Box::new(planner.plain())
        } else {
            planner.plan(limit, planner.solved_root(limit)).decide(limit, request)
        };
        let pause = tree.work() + if settings.plain_search_first { WORK_PER_SLICE } else { 0 };
        let (is_alone, settings) = (needs_learner || index.has_costs(), *settings);
        Self {
            values: Vec::new(),
            work: 0,
            index,
            settings,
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
    pub fn next(&mut self, request: &Request<'_>) -> Result<bool, Unfinished> {
        self.next_within(request, u64::MAX)
    }

    /// The same, unless its work passes `most` first.
    pub fn next_within(&mut self, request: &Request<'_>, most: u64) -> Result<bool, Unfinished> {
        loop {
            match self.advance(request) {
                Step::Found(_) => return Ok(true),
                Step::Exhausted => return Ok(false),
                Step::Paused if self.work > most => return Err(Unfinished::Stopped(Limit::Own)),
                Step::Paused => check_time(request)?,
            }
        }
    }

    /// Searches until there is a new solution in `values`, or a slice of work is done.
    #[inline]
    pub fn advance(&mut self, request: &Request<'_>) -> Step {
        loop {
            let (search, pause): (&mut dyn Search, _) =
                match self.race.specialists.get_mut(self.race.turn) {
                    Some((search, pause)) => (search.as_mut(), *pause),
                    None => (self.tree.as_mut(), self.pause),
                };
            let before = search.work();
            let step = search.advance(self.limit, pause, &mut self.values);
            self.work += search.work() - before;
            if step == Step::Paused {
                self.pause = self.tree.work() + WORK_PER_SLICE;
                self.race.pass_turn(&planner(self.index, &self.settings, request));
            }
            if !matches!(step, Step::Found(_)) || self.race.is_new(&self.values, request) {
                return step;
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
        let lead = if planner.settings.learning && self.shown.len() <= 2 { FAVOUR } else { 1 };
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
